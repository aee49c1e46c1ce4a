//! How far into its client's history a session is. It is committed with each input, as the session's note.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::history::{EventKind, HistoryEvent};
use crate::hearing::plain;

/// How many events before a place are compared, to tell it from others like it.
const LOOK_BACK: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct HistoryProgress {
    /// One for each event that has been dealt with.
    pub(super) marks: Vec<Mark>,
    /// How many inputs they came to.
    pub(super) inputs: usize,
    /// The Unix time at which the next words are read. Being stored, it is the same when they are first answered and
    /// when they are committed, on any server.
    pub(super) clock: i64,
    /// The time of each event from before the conversation was stored.
    pub(super) earlier_times: Vec<i64>,
    /// Messages of earlier turns that the user has yet to hear.
    pub(super) carried: Vec<String>,
    /// How many of those and of the turn's own messages have been heard.
    pub(super) said: usize,
    /// How many went out beside a tool call, and may still be playing. The user's next words show if they were heard.
    pub(super) sent: usize,
    /// The client has had the call that transfers or hangs up.
    pub(super) is_closed: bool,
}

/// Short digests of an event's own text, and of what was heard before it. Words that may be secret have none.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Mark(Option<u16>, u16);

impl Mark {
    pub(super) fn of(event: &HistoryEvent) -> Self {
        match &event.kind {
            EventKind::Words(words) => Self(Some(digest(&plain(words))), digest(&event.heard)),
            // Pipecat adds a reply's text to its history when that has been spoken, which may be after its call.
            EventKind::Call(call) => Self(Some(digest(&call.id.to_string())), 0),
        }
    }

    /// For an event that the engine has not found to be free of secrets.
    pub(super) fn blind(event: &HistoryEvent) -> Self {
        let mark = Self::of(event);
        Self(mark.0.filter(|_| event.words().is_none()), mark.1)
    }

    fn is_like(self, seen: Self) -> bool {
        self.0.map_or(self.1 == seen.1, |own| Some(own) == seen.0)
    }

    fn is_same(self, seen: Self) -> bool {
        self.is_like(seen) && self.1 == seen.1
    }
}

fn digest(text: &str) -> u16 {
    Sha256::digest(text).first_chunk().copied().map_or(0, u16::from_be_bytes)
}

impl HistoryProgress {
    /// The `events` that follow those already dealt with. None if they stop short of those, or depart from them.
    /// `seen` has the mark of each.
    pub(super) fn new_events<'e>(&self, events: &'e [HistoryEvent], seen: &[Mark]) -> Option<&'e [HistoryEvent]> {
        let pairs = || self.marks.iter().zip(seen);
        if seen.len() >= self.marks.len() && pairs().all(|(mark, seen)| mark.is_like(*seen)) {
            return events.get(self.marks.len()..);
        }
        // The client may have dropped older messages. Of two places that fit as well, the later applies nothing twice.
        let fit = |end: usize| {
            let back = self.marks.iter().rev().zip(seen.iter().take(end).enumerate().rev()).take(LOOK_BACK);
            back.take_while(|(mark, (at, seen))| mark.is_same(**seen) || (*at == 0 && mark.is_like(**seen))).count()
        };
        let (fit, end) = (1..=seen.len()).map(|end| (fit(end), end)).max()?;
        let from_start = pairs().take_while(|(mark, seen)| mark.is_same(**seen)).count();
        events.get(end..).filter(|_| fit >= from_start.max(1) && from_start < seen.len())
    }

    /// Whether the next event is from before the conversation was stored, so that its time is only a guess.
    pub(super) fn is_time_guessed(&self) -> bool {
        self.marks.len() < self.earlier_times.len()
    }

    /// When the event that is `ahead` of those dealt with was said.
    pub(super) fn time_of(&self, ahead: usize) -> i64 {
        self.earlier_times.get(self.marks.len() + ahead).copied().unwrap_or(self.clock)
    }
}
