//! How far Twilio has got with what it was given to say.
//!
//! Its speaker events tell. Until one has come, the length of the text gives an estimate, which only ever sets timers.

use std::time::{Duration, Instant};

/// A slow voice's pace.
const PER_CHARACTER: Duration = Duration::from_millis(80);
const SYNTHESIS: Duration = Duration::from_millis(700);
/// Speech that is reported to play for this much longer than its estimate has lost its last event.
const OVERRUN: Duration = Duration::from_secs(30);
/// Two pieces of speech may have a gap between them.
const GAP: Duration = Duration::from_millis(400);

#[derive(PartialEq)]
enum PlaybackState {
    Queued,
    Playing,
    Done(Instant),
    /// The caller interrupted, having heard this much.
    Cut(Instant, String),
}

pub(super) struct Playback {
    state: PlaybackState,
    is_reported: bool,
    estimated_end: Instant,
}

impl Playback {
    pub(super) fn new(now: Instant) -> Self {
        Self { state: PlaybackState::Done(now.checked_sub(GAP).unwrap_or(now)), is_reported: false, estimated_end: now }
    }

    /// `text` is to be spoken after whatever is still playing.
    pub(super) fn add(&mut self, text: &str, now: Instant) {
        if !self.is_under_way(now) {
            (self.state, self.estimated_end) = (PlaybackState::Queued, now);
        }
        let length = PER_CHARACTER.saturating_mul(text.chars().count().try_into().unwrap_or(u32::MAX));
        self.estimated_end = self.estimated_end.max(now) + SYNTHESIS + length;
    }

    pub(super) fn report(&mut self, is_speaking: bool, now: Instant) {
        self.is_reported = true;
        match (&self.state, is_speaking) {
            (PlaybackState::Queued | PlaybackState::Done(_), true) => self.state = PlaybackState::Playing,
            (PlaybackState::Playing, false) => self.state = PlaybackState::Done(now),
            _ => {}
        }
    }

    pub(super) fn cut(&mut self, heard: String, now: Instant) {
        self.state = PlaybackState::Cut(now, heard);
    }

    /// The caller has answered, so speech that is only thought to be playing is over.
    pub(super) fn settle(&mut self, now: Instant) {
        if !self.is_reported {
            self.state = PlaybackState::Done(now);
        }
    }

    /// When the speech ended, or is to be taken as ended.
    pub(super) fn end(&self) -> Instant {
        match &self.state {
            PlaybackState::Queued => self.estimated_end,
            PlaybackState::Playing => self.estimated_end + OVERRUN,
            PlaybackState::Done(at) => *at + GAP,
            PlaybackState::Cut(at, _) => *at,
        }
    }

    /// What was heard of the speech, if it was interrupted.
    pub(super) fn heard(&self) -> Option<&str> {
        if let PlaybackState::Cut(_, heard) = &self.state { Some(heard) } else { None }
    }

    pub(super) fn is_under_way(&self, now: Instant) -> bool {
        matches!(self.state, PlaybackState::Queued | PlaybackState::Playing) && now < self.end()
    }

    /// Twilio is known not to have begun.
    pub(super) fn is_waiting(&self, now: Instant) -> bool {
        self.is_reported && self.state == PlaybackState::Queued && self.is_under_way(now)
    }

    /// Twilio is known to be speaking.
    pub(super) fn is_playing(&self, now: Instant) -> bool {
        self.state == PlaybackState::Playing && self.is_under_way(now)
    }
}
