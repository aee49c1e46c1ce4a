//! A stored conversation as people read it, and the JSON that the API and the command line share.

use chrono::{DateTime, SecondsFormat};
use gatherflow_conformance::{Line, Masker, Speaker};
use gatherflow_engine::{Request, Timestamp};
use serde_json::{Value as Json, json};

use super::archive::Log;
use super::error::ServiceError;
use super::log::{Origin, Replay};
use crate::store::{Caller, Outcome, Summary};

/// What was said in a conversation, with sensitive values hidden.
#[derive(Debug)]
#[non_exhaustive]
pub struct Transcript {
    /// Whose it is.
    pub summary: Summary,
    /// Each with the time of its turn, by the session's clock.
    pub lines: Vec<(Option<Timestamp>, Line)>,
}

impl Transcript {
    pub(super) fn new(log: Log) -> Result<Self, ServiceError> {
        let Some(Replay { conversation, entries, .. }) = log.safe_replay()? else {
            let line = Line::new(Speaker::Aside, format!("(hidden: {})", ServiceError::Unplayable));
            return Ok(Self { summary: log.summary, lines: vec![(None, line)] });
        };
        let (exchanges, mut lines) = (conversation.exchanges(), Vec::new());
        let mut masker = Masker::new(&log.version.program, &conversation);
        for (index, entry) in entries.iter().enumerate() {
            if let Origin::StandIn(shown) = &entry.origin {
                masker.note_stand_in(index, shown.as_deref());
            }
        }
        for (exchange, own_lines) in exchanges.iter().zip(masker.lines()) {
            let at = match &exchange.request {
                Request::Start(start) => start.now,
                Request::Input(_, now) => *now,
                _ => None,
            };
            lines.extend(own_lines.into_iter().map(|line| (at, line)));
        }
        // Only inputs are stored, so what the flow said is worked out again.
        let last = exchanges.last().and_then(|exchange| exchange.answer.as_ref().ok());
        let has_same_end = last.is_some_and(|turn| turn.status == log.status);
        if log.summary.outcome == Outcome::Abandoned && !log.status.is_final() {
            lines.push((None, Line::new(Speaker::End, "abandoned: the session expired")));
        } else if !has_same_end {
            lines.push((None, Line::new(Speaker::Aside, format!("(in fact it was left as {})", log.status.name()))));
        }
        Ok(Self { summary: log.summary, lines })
    }

    /// As the API gives it.
    pub fn to_json(&self) -> Json {
        let line = |(at, line): &(_, Line)| json!({"at": at, "speaker": name(line.speaker()), "text": line.text()});
        json!({"session": self.summary.to_json(), "lines": Vec::from_iter(self.lines.iter().map(line))})
    }
}

impl Summary {
    /// As the API gives it, with the caller masked.
    pub fn to_json(&self) -> Json {
        let time = |unix_ms| {
            DateTime::from_timestamp_millis(unix_ms).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Millis, true)
        };
        json!({
            "id": self.id,
            "flow": self.flow,
            "version": self.version,
            "outcome": self.outcome.name(),
            "started_at": time(self.started_at),
            "updated_at": time(self.updated_at),
            "revision": self.revision,
            "caller": self.caller.as_ref().map(Caller::masked),
        })
    }
}

fn name(speaker: Speaker) -> &'static str {
    match speaker {
        Speaker::Flow => "flow",
        Speaker::User => "user",
        Speaker::Call => "call",
        Speaker::Tool => "tool",
        Speaker::End => "end",
        _ => "aside",
    }
}
