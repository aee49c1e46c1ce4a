//! What whoever takes over is told. All of it comes from a turn, in which sensitive values are masked.

use gatherflow_engine::inspect::REDACTED;
use gatherflow_engine::{Escalation, Handoff};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::{Destination, one_line};

/// Twilio takes fewer than 1,024 characters of headers in a SIP URI (its error 21227).
const MAX_HEADERS_SIZE: usize = 1023;
/// A longer reason or summary is cut, so that it leaves room for the variables.
const MAX_REASON_LENGTH: usize = 120;
/// About half a minute of speech, through which the caller waits.
const MAX_WHISPER_LENGTH: usize = 450;
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// An escalation, or a handoff to a remote agent.
#[derive(Deserialize)]
pub(crate) struct Transfer {
    escalation: Option<Escalation>,
    handoff: Option<Handoff>,
    /// The flow goes on if it is told, by `Input::Transfer`, that nobody answered.
    #[serde(default, rename = "awaits_transfer")]
    pub(crate) awaits_outcome: bool,
    #[serde(default)]
    trace: Vec<TraceEvent>,
}

#[derive(Deserialize)]
struct TraceEvent {
    event: String,
}

impl Transfer {
    /// The transfer with which the conversation has ended, given its latest turn as JSON.
    pub(crate) fn of(turn: &str) -> Option<Self> {
        serde_json::from_str(turn).ok().filter(|it: &Self| it.escalation.is_some() || it.handoff.is_some())
    }

    /// Whether that turn is the one that asks for it. Later turns only repeat the ending.
    pub(crate) fn is_new(&self) -> bool {
        self.trace.iter().any(|traced| matches!(traced.event.as_str(), "escalation" | "handoff"))
    }

    /// The name of its queue or remote agent.
    pub(crate) fn target(&self) -> Option<String> {
        self.handoff.as_ref().map(|handoff| handoff.to.clone()).or_else(|| self.routing("queue"))
    }

    /// What to say to whoever answers: the `whisper` of the flow's `routing`, or else the reason and the variables.
    pub(crate) fn whisper(&self) -> String {
        let sentences = match self.routing("whisper") {
            Some(own) => vec![cut(&own, MAX_WHISPER_LENGTH - 1)],
            None => {
                let told = self.variables().filter(|(_, value)| !value.is_empty() && value != REDACTED);
                let facts = told.map(|(name, value)| format!("{}: {value}", name.replace(['_', '.'], " ")));
                // The engine's own reasons are codes, such as `caller_request`.
                self.reason().map(|reason| reason.replace('_', " ")).into_iter().chain(facts).collect()
            }
        };
        // A voice would read out each star of a mask.
        let sentences = sentences.iter().map(|sentence| sentence.replace('*', "")).map(|sentence| {
            let sentence = sentence.trim();
            format!("{sentence}{}", if sentence.ends_with(['.', '!', '?']) { "" } else { "." })
        });
        fitting(sentences, MAX_WHISPER_LENGTH, |sentence| sentence.chars().count()).join(" ")
    }

    /// The headers of the INVITE to `to`, in the session of that id. A number gets none: they would go to its trunk.
    pub(crate) fn sip_headers(&self, session: &str, to: &Destination) -> SipHeaders {
        let Destination::Sip(uri) = to else { return SipHeaders::default() };
        let escalation = self.escalation.as_ref();
        let known = [
            ("Session", Some(session.to_owned())),
            (if escalation.is_some() { "Queue" } else { "Agent" }, self.target()),
            ("Priority", escalation.map(|escalation| escalation.priority.clone())),
            ("Reason", self.reason()),
            ("Tags", escalation.map(|escalation| escalation.tags.join(","))),
        ];
        let known = known.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let as_token = |name: &str| name.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        let variables = self.variables().map(|(name, value)| (format!("Var-{}", as_token(name)), value));
        let headers = known.chain(variables).map(|(name, value)| (format!("X-Gatherflow-{name}"), one_line(&value)));
        let room = MAX_HEADERS_SIZE.saturating_sub(uri.split_once('?').map_or(0, |(_, own)| own.len()));
        SipHeaders(fitting(headers.filter(|(_, value)| !value.is_empty()), room, |header| in_uri(header).len() + 1))
    }

    fn reason(&self) -> Option<String> {
        let reason = self.escalation.as_ref().map(|escalation| &escalation.reason);
        let reason = reason.or_else(|| self.handoff.as_ref()?.summary.as_ref())?;
        Some(cut(reason, MAX_REASON_LENGTH)).filter(|reason| !reason.is_empty())
    }

    fn variables(&self) -> impl Iterator<Item = (&str, String)> {
        let context = self.escalation.iter().flat_map(|escalation| &escalation.context);
        let all = context.chain(self.handoff.iter().flat_map(|handoff| &handoff.vars));
        all.map(|(name, value)| (name.as_str(), text(value)))
    }

    fn routing(&self, key: &str) -> Option<String> {
        let routing: &Map<_, _> = &self.escalation.as_ref()?.routing;
        let (_, value) = routing.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?;
        Some(text(value)).filter(|value| !value.trim().is_empty())
    }
}

/// Names, each with a value that is on one line.
#[derive(Default)]
pub(crate) struct SipHeaders(pub(crate) Vec<(String, String)>);

impl SipHeaders {
    /// `uri` with these after any headers of its own.
    pub(crate) fn added_to(&self, uri: &str) -> String {
        self.0.iter().fold(uri.to_owned(), |uri, header| {
            format!("{uri}{}{}", if uri.contains('?') { '&' } else { '?' }, in_uri(header))
        })
    }
}

fn in_uri((name, value): &(String, String)) -> String {
    format!("{name}={}", utf8_percent_encode(value, ESCAPED_IN_URI))
}

/// The items that there is still room for, in order. Half a value would be a wrong value, so none is cut.
fn fitting<T>(items: impl Iterator<Item = T>, mut room: usize, size: impl Fn(&T) -> usize) -> Vec<T> {
    items.filter(|item| room.checked_sub(size(item)).inspect(|left| room = *left).is_some()).collect()
}

/// As many whole words of `text` as fit.
fn cut(text: &str, length: usize) -> String {
    let mut used = 0;
    let fits = |word: &&str| {
        used += word.chars().count() + 1;
        used <= length + 1
    };
    text.split_whitespace().take_while(fits).collect::<Vec<_>>().join(" ")
}

fn text(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Json::Object(entries) => {
            entries.iter().map(|(key, value)| format!("{key} {}", text(value))).collect::<Vec<_>>().join(", ")
        }
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn escalation(reason: &str, context: Json) -> Transfer {
        Transfer::of(&json!({"escalation": {"reason": reason, "priority": "low", "context": context}}).to_string())
            .unwrap()
    }

    #[test]
    fn a_value_that_does_not_fit_is_left_out_whole_and_later_ones_are_kept() {
        let transfer = escalation(&"ebb ".repeat(125), json!({"log": "潮".repeat(500), "berth": 12}));
        assert_eq!(transfer.whisper(), format!("{}ebb. berth: 12.", "ebb ".repeat(29)));
        for own in [0, 600, 1000] {
            let uri = format!("sip:desk@example.com?X-Own={}", "a".repeat(own));
            let whole = transfer.sip_headers("call", &Destination::Sip(uri.clone())).added_to(&uri);
            assert!(whole.split_once('?').unwrap().1.len() < 1024 && !whole.contains("Var-log"));
            assert_eq!(whole.ends_with("&X-Gatherflow-Var-berth=12"), own < 1000);
        }
    }

    #[test]
    fn a_whisper_reads_lists_and_records_and_skips_the_stars_of_a_mask() {
        let context = json!({"card_number": "****4242", "boats": ["Curlew", "Tern"], "owner.home": {"town": "Rye"}});
        let whisper = "Why? card number: 4242. boats: Curlew, Tern. owner home: town Rye.";
        assert_eq!(escalation("Why?", context).whisper(), whisper);
    }

    #[test]
    fn a_whisper_says_a_code_as_words_and_skips_what_tells_nothing() {
        let context = json!({"pin": "[REDACTED]", "boat": null, "berth": 12});
        assert_eq!(escalation("caller_request", context).whisper(), "caller request. berth: 12.");
    }
}
