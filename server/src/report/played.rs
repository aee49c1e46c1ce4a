//! A stored conversation, held again with the version that it began with.

use std::cell::OnceCell;

use gatherflow_conformance::Masker;
use gatherflow_engine::{Program, Status, Turn};

use crate::service::{Log, Replay};

pub(super) struct Played<'a> {
    program: &'a Program,
    pub(super) replay: &'a Replay,
    /// Made when it is first needed, since it may cost another replay.
    masker: OnceCell<Masker<'a>>,
}

impl<'a> Played<'a> {
    pub(super) fn new(program: &'a Program, replay: &'a Replay) -> Self {
        Self { program, replay, masker: OnceCell::new() }
    }

    pub(super) fn masker(&self) -> &Masker<'a> {
        self.masker.get_or_init(|| Masker::new(self.program, &self.replay.conversation))
    }

    pub(super) fn turns(&self) -> impl Iterator<Item = &'a Turn> + use<'a> {
        self.replay.conversation.exchanges().iter().filter_map(|exchange| exchange.answer.as_ref().ok())
    }
}

/// None if the log does not lead where the session went, as after an upgrade that reads a reply in another way. Its
/// replies would then be put to other questions than they answered, and a secret might be taken for a plain answer.
pub(super) fn faithful_replay(log: &Log) -> Option<Replay> {
    let replay = Replay::of(&log.version.program, &log.entries).ok().filter(|replay| !replay.has_strayed)?;
    let last = replay.conversation.latest_turn()?;
    let ends_alike = match log.status {
        Status::Waiting => last.status == Status::Waiting && last.asking == log.asking,
        // The flow went on to its next stop with nobody there.
        Status::Abandoned | Status::Tool if replay.has_deferred_hangup => true,
        status => last.status == status,
    };
    ends_alike.then_some(replay)
}
