//! A stored conversation, held again with the version that it began with.

use std::cell::OnceCell;

use gatherflow_conformance::Masker;
use gatherflow_engine::{Program, Turn};

use crate::service::Replay;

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
