//! Inputs as JSON. They are read by hand, because serde's errors quote the value, and that may be a card number.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value as Json};

use crate::input::{Channel, Input, Press, Refusal, Speech, Start, ToolError};
use crate::time::Timestamp;
use crate::value::parse_json;

/// One line of `run --json`. A list of these is a whole conversation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// Begin a conversation.
    Start(Start),
    /// Go on with it, at this time if one is given.
    Input(Input, Option<Timestamp>),
}

impl Request {
    /// Reads one JSON object.
    pub fn parse(line: &[u8]) -> Result<Self, Refusal> {
        let json = parse_json(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line));
        Self::from_json(json.map_err(|error| Refusal::new("invalid_json", format!("not JSON: {error}")))?)
    }

    /// As [`Request::parse`], for JSON that is already parsed.
    pub fn from_json(json: Json) -> Result<Self, Refusal> {
        let mut line = Entries::of(json, "an input")?;
        let now = line.timestamp()?;
        let (alternatives, confidence) = (line.texts("alternatives")?, line.number("confidence")?);
        if (!alternatives.is_empty() || confidence.is_some()) && !line.map.contains_key("text") {
            return Err(Refusal::invalid("`alternatives` and `confidence` go only beside `text`"));
        }
        let mut entries = line.map.into_iter();
        let (Some((key, value)), None) = (entries.next(), entries.next()) else {
            return Err(Refusal::invalid(format!("an input holds exactly one of {KINDS}, and perhaps `now`")));
        };
        let input = match (key.as_str(), value) {
            ("start", settings) => {
                let start = Start::from_json(settings)?;
                return Ok(Self::Start(Start { now: start.now.or(now), ..start }));
            }
            ("text", Json::String(text)) => Input::speech(text, alternatives, confidence),
            ("dtmf", Json::String(keys)) => Input::Dtmf(keys),
            ("secure", Json::String(answer)) => Input::Secure(answer),
            ("no_input", Json::Bool(true)) => Input::NoInput,
            ("hangup", Json::Bool(true)) => Input::Hangup,
            ("action", press) => Input::Action(read_press(press)?),
            ("tool_result", result) => Input::ToolResult(result),
            ("tool_error", error) => Input::ToolError(read_tool_error(error)?),
            ("transfer", outcome) => Input::Transfer(outcome.as_str().unwrap_or_default().parse()?),
            ("text" | "dtmf" | "secure", _) => return Err(Refusal::invalid(format!("`{key}` must be a string"))),
            ("no_input" | "hangup", _) => return Err(Refusal::invalid(format!("`{key}` must be true"))),
            _ => return Err(Refusal::invalid(format!("unknown input: expected one of {KINDS}, in lower case"))),
        };
        Ok(Self::Input(input, now))
    }
}

const KINDS: &str =
    "`start`, `text`, `dtmf`, `no_input`, `hangup`, `action`, `secure`, `tool_result`, `tool_error`, `transfer`";

impl Start {
    /// Reads what `start` holds in a JSON line.
    pub fn from_json(json: Json) -> Result<Self, Refusal> {
        let mut settings = Entries::of(json, "`start`")?;
        let channel = match settings.text("channel")? {
            None => Channel::Chat,
            Some(name) => [Channel::Chat, Channel::Voice]
                .into_iter()
                .find(|channel| channel.name().eq_ignore_ascii_case(&name))
                .ok_or_else(|| Refusal::invalid("`channel` must be `chat` or `voice`"))?,
        };
        let seed = settings.take("seed").map_or(Some(0), |seed| read_whole_number(&seed));
        let seed = seed.ok_or_else(|| Refusal::invalid("`seed` must be an integer"))?;
        let vars = settings.take("vars").map(|vars| Entries::of(vars, "`vars`")).transpose()?;
        let start = Self {
            now: settings.timestamp()?,
            time_zone: settings.text("time_zone")?,
            channel,
            locale: settings.text("locale")?,
            seed,
            vars: vars.map(|vars| vars.map).unwrap_or_default(),
            model: settings.flag("model")?,
            intent_model: settings.flag("intent_model")?,
        };
        settings
            .finish("`now`, `time_zone`, `channel`, `locale`, `seed`, `vars`, `model` and `intent_model`")
            .map(|()| start)
    }
}

/// To JSON Schema, and to some languages' encoders, 7.0 is an integer.
fn read_whole_number(number: &Json) -> Option<u64> {
    const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let whole = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < LARGEST_EXACT);
    let signed = number.as_i64().or(whole.map(|whole| whole as i64));
    number.as_u64().or(signed.map(i64::cast_unsigned))
}

fn read_press(json: Json) -> Result<Press, Refusal> {
    let mut entries = Entries::of(json, "`action`")?;
    let id = entries.text("id")?.ok_or_else(|| Refusal::invalid("`action` needs an `id`"))?;
    let press = Press::new(id, entries.text("value")?);
    entries.finish("`id` and `value`").map(|()| press)
}

fn read_tool_error(json: Json) -> Result<ToolError, Refusal> {
    let mut entries = Entries::of(json, "`tool_error`")?;
    let (kind, subtype, message) = (entries.text("type")?, entries.text("subtype")?, entries.text("message")?);
    let read_status = |status: Json| read_whole_number(&status).and_then(|status| u16::try_from(status).ok());
    let not_a_status = || Refusal::invalid("`status` must be an HTTP status, such as 404");
    let status = entries.take("status").map(|status| read_status(status).ok_or_else(not_a_status)).transpose()?;
    entries.finish("`type`, `subtype`, `message` and `status`").map(|()| ToolError { kind, subtype, message, status })
}

/// A JSON object whose keys are taken one by one. A null counts as absent.
struct Entries {
    map: Map<String, Json>,
    what: &'static str,
}

impl Entries {
    fn of(json: Json, what: &'static str) -> Result<Self, Refusal> {
        match json {
            Json::Object(map) => Ok(Self { map, what }),
            _ => Err(Refusal::invalid(format!("{what} must be a JSON object"))),
        }
    }

    fn take(&mut self, key: &str) -> Option<Json> {
        self.map.shift_remove(key).filter(|value| !value.is_null())
    }

    fn text(&mut self, key: &str) -> Result<Option<String>, Refusal> {
        match self.take(key) {
            None => Ok(None),
            Some(Json::String(text)) => Ok(Some(text)),
            Some(_) => Err(Refusal::invalid(format!("`{key}` must be a string"))),
        }
    }

    fn texts(&mut self, key: &str) -> Result<Vec<String>, Refusal> {
        let texts = self.take(key).map_or(Ok(Vec::new()), serde_json::from_value);
        texts.map_err(|_| Refusal::invalid(format!("`{key}` must be a list of strings")))
    }

    fn number(&mut self, key: &str) -> Result<Option<f64>, Refusal> {
        let number = |value: Json| value.as_f64().ok_or_else(|| Refusal::invalid(format!("`{key}` must be a number")));
        self.take(key).map(number).transpose()
    }

    fn flag(&mut self, key: &str) -> Result<bool, Refusal> {
        let flag = self.take(key).map_or(Some(false), |value| value.as_bool());
        flag.ok_or_else(|| Refusal::invalid(format!("`{key}` must be true or false")))
    }

    fn timestamp(&mut self) -> Result<Option<Timestamp>, Refusal> {
        let parsed = self.text("now")?.map(|text| text.parse()).transpose();
        parsed.map_err(|error| Refusal::invalid(format!("`now`: {error}")))
    }

    fn finish(self, known: &str) -> Result<(), Refusal> {
        if self.map.is_empty() { Ok(()) } else { Err(Refusal::invalid(format!("{} takes only {known}", self.what))) }
    }
}

impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_map(None)?;
        match self {
            Self::Start(start) => line.serialize_entry("start", start)?,
            Self::Input(input, now) => {
                match input {
                    Input::Text(text) | Input::Dtmf(text) | Input::Secure(text) => {
                        line.serialize_entry(input.key(), text)
                    }
                    Input::Speech(speech) => write_speech(speech, &mut line),
                    Input::NoInput | Input::Hangup => line.serialize_entry(input.key(), &true),
                    Input::Action(press) => line.serialize_entry(input.key(), press),
                    Input::ToolResult(result) => line.serialize_entry(input.key(), result),
                    Input::ToolError(error) => line.serialize_entry(input.key(), error),
                    Input::Transfer(outcome) => line.serialize_entry(input.key(), outcome),
                }?;
                if let Some(now) = now {
                    line.serialize_entry("now", now)?;
                }
            }
        }
        line.end()
    }
}

fn write_speech<M: SerializeMap>(speech: &Speech, line: &mut M) -> Result<(), M::Error> {
    line.serialize_entry("text", &speech.text)?;
    if !speech.alternatives.is_empty() {
        line.serialize_entry("alternatives", &speech.alternatives)?;
    }
    speech.confidence.map_or(Ok(()), |confidence| line.serialize_entry("confidence", &confidence))
}

impl Serialize for Start {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut settings = serializer.serialize_map(None)?;
        if let Some(now) = &self.now {
            settings.serialize_entry("now", now)?;
        }
        if let Some(time_zone) = &self.time_zone {
            settings.serialize_entry("time_zone", time_zone)?;
        }
        if self.channel != Channel::Chat {
            settings.serialize_entry("channel", &self.channel)?;
        }
        if let Some(locale) = &self.locale {
            settings.serialize_entry("locale", locale)?;
        }
        if self.seed != 0 {
            settings.serialize_entry("seed", &self.seed)?;
        }
        if !self.vars.is_empty() {
            settings.serialize_entry("vars", &self.vars)?;
        }
        if self.model {
            settings.serialize_entry("model", &true)?;
        }
        if self.intent_model {
            settings.serialize_entry("intent_model", &true)?;
        }
        settings.end()
    }
}
