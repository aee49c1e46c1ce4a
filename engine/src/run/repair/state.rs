//! What a conversation remembers of its requests to the line.

use serde::{Deserialize, Serialize};

use crate::language::{BuiltIn, RepairKind};
use crate::run::variables::is_default;
use crate::turn::Listen;
use crate::value::Name;

/// The request that makes this many in a row of one kind counts as a failed answer.
const MOST_IN_A_ROW: u8 = 3;
/// How long the line waits for a caller who has asked for a moment.
const PAUSE_MS: u32 = 30_000;
/// A session keeps this much of the last messages, so that it stays small.
const MOST_BYTES_KEPT: usize = 4096;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Repairs {
    /// The kind of the latest replies, if they were requests, and how many there were.
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<(RepairKind, u8)>,
    /// The offer or check that the caller has been asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<Check>,
    /// The one that the message in hand answers. A hook may call a tool before that message is read.
    #[serde(skip_serializing_if = "Option::is_none")]
    answered_check: Option<Check>,
    #[serde(skip_serializing_if = "is_default")]
    offered_person: bool,
    #[serde(skip_serializing_if = "is_default")]
    is_paused: bool,
    /// The message in hand came during a pause, so the last words that the caller heard were not the question.
    #[serde(skip_serializing_if = "is_default")]
    came_in_pause: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    last_said: Vec<Name>,
}

/// The offer that follows a request for a person, or the check that follows one to stop.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Check {
    pub(super) kind: RepairKind,
    /// The caller's words may have meant something else, as "cancel" may.
    pub(super) is_guess: bool,
}

/// How a turn's messages relate to the ones before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Said {
    Anew,
    /// The last turn stopped for a tool, so the user hears both as one.
    Continued,
    /// They only follow a silence, and are not worth repeating.
    InPassing,
}

impl Repairs {
    /// What a search must tell apart. The rest decides only whether a request or a silence counts as a failure, or a
    /// person is offered first, and the search reaches those outcomes by other inputs.
    pub(crate) fn key(&self) -> impl Serialize {
        let Self { check, answered_check, run: _, offered_person: _, is_paused: _, came_in_pause: _, last_said: _ } =
            self;
        (check, answered_check)
    }

    pub(crate) fn begin_reply(&mut self) {
        self.answered_check = self.check.take();
        self.came_in_pause = std::mem::take(&mut self.is_paused);
    }

    /// Something else has taken the reply, or the question has been left.
    pub(crate) fn interrupt(&mut self) {
        (self.run, self.check, self.answered_check) = (None, None, None);
        self.came_in_pause = false;
    }

    /// Whether this silence ends a pause that the caller asked for.
    pub(crate) fn end_pause(&mut self) -> bool {
        std::mem::take(&mut self.is_paused)
    }

    /// The offer or check that stands in front of the question.
    pub(crate) fn pending_check(&self) -> Option<BuiltIn> {
        self.check.map(|it| if it.kind == RepairKind::Person { BuiltIn::OfferToGoOn } else { BuiltIn::ConfirmStop })
    }

    pub(crate) fn adjust(&self, listen: &mut Listen) {
        if self.is_paused {
            listen.timeout_ms = PAUSE_MS.max(listen.timeout_ms.saturating_mul(2));
        }
        if self.check.is_some() {
            listen.dtmf.min_digits = 1;
        }
    }

    pub(crate) fn last_said(&self) -> &[Name] {
        &self.last_said
    }

    pub(crate) fn note_said(&mut self, messages: &[String], said: Said) {
        if said == Said::InPassing || self.is_paused || self.check.is_some() {
            return;
        }
        if said == Said::Anew {
            self.last_said.clear();
        }
        self.last_said.extend(messages.iter().map(|message| message.as_str().into()));
        let mut bytes = 0;
        let last_dropped = self.last_said.iter().rposition(|message| {
            bytes += message.len();
            bytes > MOST_BYTES_KEPT
        });
        self.last_said.drain(..last_dropped.map_or(0, |at| at + 1));
    }

    pub(super) fn take_answered_check(&mut self) -> Option<Check> {
        self.answered_check.take()
    }

    pub(super) fn begin_check(&mut self, check: Check) {
        self.check = Some(check);
        self.offered_person |= check.kind == RepairKind::Person;
    }

    pub(super) fn has_offered_person(&self) -> bool {
        self.offered_person
    }

    pub(super) fn pause(&mut self) {
        self.is_paused = true;
    }

    pub(super) fn came_in_pause(&self) -> bool {
        self.came_in_pause
    }

    pub(super) fn follows(&self, kind: RepairKind) -> bool {
        self.run.is_some_and(|(latest, _)| latest == kind)
    }

    /// Counts a request. If it is one too many in a row this gives true, and the count starts again.
    pub(super) fn count(&mut self, kind: RepairKind) -> bool {
        let count = self.run.filter(|_| self.follows(kind)).map_or(1, |(_, count)| count.saturating_add(1));
        self.run = (count < MOST_IN_A_ROW).then_some((kind, count));
        self.run.is_none()
    }

    pub(super) fn end_run(&mut self) {
        self.run = None;
    }
}
