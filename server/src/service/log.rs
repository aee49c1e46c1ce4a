//! The input log: a line of `run --json` for each input, but for those that a `SECURE_INPUT` waits for.
//!
//! Of such an input the log keeps only where it led. Reading the log makes up one that leads to the same place.
//! A secret that was said outside its own prompt is logged as the engine's stand-in for it.
//! An entry may have a second line, its [`Notes`].

use std::cmp::Reverse;
use std::iter;
use std::time::Duration;

use gatherflow_conformance::{Conversation, Fixture, secure_stand_ins};
use gatherflow_engine::inspect::REDACTED;
use gatherflow_engine::{Input, Program, Request, Session, Timestamp, ToolError, Turn};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use sha2::{Digest, Sha256};

use super::error::ServiceError;

/// The entry of a commit that gave the engine nothing.
pub(super) const NO_REQUEST: &str = "";
const MADE_UP_DATE: &str = "1111-11-11";

#[derive(Default, Serialize, Deserialize)]
struct Notes {
    /// Of a tool's outcome: how long the call took.
    #[serde(skip_serializing_if = "Option::is_none")]
    took_ms: Option<u64>,
    /// Of a stand-in: where the real input led.
    #[serde(skip_serializing_if = "Option::is_none")]
    led_to: Option<Place>,
    /// Of a stand-in: the real words with their secrets masked, in case its digits are read as an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    masked: Option<String>,
    /// Of an input that was not kept as it came: its turn's [`course`].
    #[serde(skip_serializing_if = "Option::is_none")]
    course: Option<String>,
    /// Of a user's input that was kept as it came: a sensitive field took it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_secret: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Withheld {
    withheld: Outline,
    now: Option<Timestamp>,
    /// What could be kept of a tool's result. None for an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Map<String, Json>>,
}

/// A turn's status, step and field.
type Place = (String, Option<String>, Option<String>);

/// A turn's place and messages.
#[derive(PartialEq, Serialize, Deserialize)]
struct Outline(String, Option<String>, Option<String>, Vec<String>);

impl Outline {
    fn of(turn: &Turn) -> Self {
        let (status, step, asking) = place_of(turn);
        Self(status, step, asking, turn.say.clone())
    }
}

fn place_of(turn: &Turn) -> Place {
    (turn.status.name().to_owned(), turn.step.clone(), turn.asking.clone())
}

/// A digest of the names of a turn's events. It tells a refused entry from a request that got the same words.
fn course(turn: &Turn) -> String {
    let digest = turn.trace.iter().fold(Sha256::new(), |digest, event| digest.chain_update(event.name()));
    hex::encode(digest.finalize().into_iter().take(4).collect::<Vec<_>>())
}

/// The entry for `request`, which `turn` answered. `secure` says that a `SECURE_INPUT` was waiting for it.
pub(super) fn entry(
    request: &Request,
    turn: &Turn,
    secure: bool,
    took: Option<Duration>,
) -> Result<String, ServiceError> {
    let line = request_line(request, turn, secure)?;
    let is_replaced = secure || turn.kept_input.is_some();
    let is_outcome = matches!(request, Request::Input(Input::ToolResult(_) | Input::ToolError(_), _));
    let is_secret = turn.took_sensitive && !is_replaced && !is_outcome;
    if took.is_none() && !is_replaced && !is_secret {
        return Ok(line);
    }
    let notes = Notes {
        is_secret,
        took_ms: took.and_then(|took| took.as_millis().try_into().ok()),
        course: is_replaced.then(|| course(turn)),
        led_to: turn.kept_input.as_ref().map(|_| place_of(turn)),
        masked: turn.shown_input.clone().filter(|_| matches!(turn.kept_input, Some(Input::Text(_) | Input::Speech(_)))),
    };
    Ok(format!("{line}\n{}", serde_json::to_string(&notes)?))
}

fn request_line(request: &Request, turn: &Turn, secure: bool) -> Result<String, ServiceError> {
    if let (Request::Input(_, now), Some(kept)) = (request, &turn.kept_input) {
        return Ok(serde_json::to_string(&Request::Input(kept.clone(), *now))?);
    }
    let (Request::Input(input, now), true) = (request, secure) else { return Ok(serde_json::to_string(request)?) };
    let withheld = |result| serde_json::to_string(&Withheld { withheld: Outline::of(turn), now: *now, result });
    Ok(match input {
        Input::NoInput | Input::Hangup => serde_json::to_string(request),
        Input::ToolError(_) => serde_json::to_string(&Request::Input(Input::ToolError(ToolError::default()), *now)),
        Input::ToolResult(result) => withheld(Some(without_digits(result, turn))),
        _ => withheld(None),
    }?)
}

/// A tool may echo the digits that it was sent, so a field with any is kept only if the flow was allowed to see it.
fn without_digits(result: &Json, turn: &Turn) -> Map<String, Json> {
    let is_kept = |&(name, value): &(&String, &Json)| {
        let has_digit = format!("{name}{value}").contains(char::is_numeric);
        !has_digit || turn.vars.values().any(|variable| variable.get(name) == Some(value))
    };
    let fields = result.as_object().into_iter().flatten();
    fields.filter(is_kept).map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// A log, played again.
pub(crate) struct Replay {
    pub(crate) conversation: Conversation,
    /// One for each of its exchanges.
    pub(crate) entries: Vec<Entry>,
    /// An input was refused, a secret was not taken for one, or a stand-in did not lead where the real input did.
    pub(crate) has_strayed: bool,
    /// The user left during a call with side effects. See [`super::hangup`].
    pub(crate) has_deferred_hangup: bool,
}

pub(crate) struct Entry {
    pub(crate) origin: Origin,
    pub(crate) took_ms: Option<u64>,
    /// The user had left before it came.
    pub(crate) follows_hangup: bool,
}

/// Where an exchange's request comes from.
pub(crate) enum Origin {
    AsSent,
    /// It held a secret that nobody had asked for. If it was words, these are the real ones with that masked.
    StandIn(Option<String>),
    /// It is made up.
    Withheld(Withheld),
}

impl Replay {
    pub(crate) fn of(program: &Program, entries: &[String]) -> Result<Self, ServiceError> {
        let conversation = Conversation::play(program, []);
        let mut replay = Self { conversation, entries: Vec::new(), has_strayed: false, has_deferred_hangup: false };
        for entry in entries {
            if entry == NO_REQUEST {
                replay.has_deferred_hangup = true;
            } else {
                replay.play(entry)?;
            }
        }
        Ok(replay)
    }

    /// With stand-ins for its sensitive values. A request that is refused is among its turns.
    pub(crate) fn fixture(&self, program: &Program) -> Fixture {
        Fixture::record_stored(program, self.conversation.exchanges().iter().map(|it| it.request.clone()).collect())
    }

    fn play(&mut self, entry: &str) -> Result<(), ServiceError> {
        let (line, notes) = entry.split_once('\n').unwrap_or((entry, "{}"));
        let Notes { took_ms, led_to, masked, course, is_secret } = serde_json::from_str(notes)?;
        let parse = || Request::parse(line.as_bytes()).map_err(|refusal| ServiceError::Broken(refusal.to_string()));
        let (request, origin) = match (serde_json::from_str::<Withheld>(line), &led_to, self.conversation.session()) {
            (Ok(withheld), _, Some(session)) => (withheld.best_stand_in(session, &course), Origin::Withheld(withheld)),
            (_, Some(place), Some(session)) => {
                (kept_or_masked(session, parse()?, masked.clone(), (place, &course)), Origin::StandIn(masked))
            }
            _ => (parse()?, Origin::AsSent),
        };
        let exchange = self.conversation.send(request);
        self.has_strayed |= is_secret && !exchange.is_secret;
        self.has_strayed |= !exchange.answer.as_ref().is_ok_and(|turn| match &origin {
            Origin::Withheld(withheld) => withheld.led_to(turn),
            _ => led_to.is_none_or(|place| place == place_of(turn)),
        });
        self.entries.push(Entry { origin, took_ms, follows_hangup: self.has_deferred_hangup });
        Ok(())
    }
}

impl Withheld {
    /// Made-up requests for each way in which `session` can go on.
    pub(crate) fn stand_ins(&self, session: &Session) -> impl Iterator<Item = Request> + use<> {
        let now = self.now;
        secure_stand_ins(session, self.result.clone()).into_iter().map(move |input| Request::Input(input, now))
    }

    /// Whether the real input led to the place of `turn`.
    pub(crate) fn led_to(&self, turn: &Turn) -> bool {
        let Outline(status, step, asking, _) = &self.withheld;
        (&**status, step, asking) == (turn.status.name(), &turn.step, &turn.asking)
    }

    /// The first that gives the same turn. A message may repeat a saved field, so the same place will also do.
    fn best_stand_in(&self, session: &Session, real_course: &Option<String>) -> Request {
        let tried = self.stand_ins(session).filter_map(|request| Some((try_out(session, &request)?, request)));
        let best = tried.min_by_key(|(turn, _)| {
            (!self.led_to(turn), Some(course(turn)) != *real_course, Outline::of(turn) != self.withheld)
        });
        best.map_or(Request::Input(Input::Secure(String::new()), self.now), |(_, request)| request)
    }
}

/// Whichever goes most as the `real` input did: to its place, and then by its course. The secret may have had no part in
/// the answer, have spoiled it or have been the date that was asked for, so each of those is tried too.
fn kept_or_masked(
    session: &Session,
    kept: Request,
    masked: Option<String>,
    real: (&Place, &Option<String>),
) -> Request {
    let (Request::Input(_, now), Some(masked)) = (&kept, masked) else { return kept };
    let others =
        [masked.clone(), masked.replace(REDACTED, " "), REDACTED.to_owned(), masked.replace(REDACTED, MADE_UP_DATE)];
    let others = others.map(|text| Request::Input(Input::Text(text), *now));
    let likeness = |request: &Request| {
        Reverse(try_out(session, request).map(|turn| (place_of(&turn) == *real.0, Some(course(&turn)) == *real.1)))
    };
    iter::once(kept.clone()).chain(others).min_by_key(likeness).unwrap_or(kept)
}

fn try_out(session: &Session, request: &Request) -> Option<Turn> {
    let Request::Input(input, now) = request else { return None };
    session.clone().send_at(input.clone(), *now).ok()
}
