//! One conversation, with the laws checked after every turn.

use std::collections::BTreeSet;
use std::fmt;

use gatherflow_engine::{Request, Session};

use super::laws::{Law, LawMemory};
use super::meaning::CallerMove;
use super::observation::{Bytes, Observation, TurnSnapshot};
use super::runner::Summary;
use super::subject::Subject;
use crate::conversation::{Conversation, Player};

/// A law that a conversation broke on its last turn. It prints with the dialogue.
#[derive(Clone)]
pub struct Breach {
    law: Law,
    message: String,
    conversation: Box<Conversation>,
}

impl Breach {
    /// Which one.
    pub fn law(&self) -> Law {
        self.law
    }

    /// What was wrong. It quotes no value.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The conversation, up to the turn that broke the law.
    pub fn conversation(&self) -> &Conversation {
        &self.conversation
    }

    /// Its requests, for [`Subject::check`] or a [`Fixture`](crate::Fixture).
    pub fn requests(&self) -> Vec<Request> {
        self.conversation.exchanges().iter().map(|exchange| exchange.request.clone()).collect()
    }

    pub(super) fn turns(&self) -> usize {
        self.conversation.exchanges().len()
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n{}", self.law.name(), self.message, self.conversation)
    }
}

impl fmt::Debug for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Breach {}

pub(super) struct Audit<'a> {
    subject: &'a Subject,
    conversation: Conversation,
    twin: Player,
    latest: Option<TurnSnapshot>,
    memory: LawMemory,
    broken: Option<(Law, String)>,
    pub(super) summary: Summary,
    pub(super) edges: BTreeSet<usize>,
}

impl<'a> Audit<'a> {
    pub(super) fn new(subject: &'a Subject) -> Self {
        Self {
            subject,
            conversation: Conversation::play(&subject.program, []),
            twin: Player::new(&subject.program),
            latest: None,
            memory: LawMemory::default(),
            broken: None,
            summary: Summary::default(),
            edges: BTreeSet::new(),
        }
    }

    /// None once the conversation has ended, or broken a law.
    pub(super) fn open_turn(&self) -> Option<(&Session, &TurnSnapshot)> {
        let latest = self.latest.as_ref().filter(|latest| latest.wait.is_some() && self.broken.is_none());
        self.conversation.session().zip(latest)
    }

    pub(super) fn latest(&self) -> Option<&TurnSnapshot> {
        self.latest.as_ref()
    }

    pub(super) fn play(&mut self, sent: CallerMove) {
        if self.broken.is_none()
            && let Some(observation) = self.observe(sent)
        {
            self.judge(observation, Law::ALL);
        }
    }

    /// None if the request is refused.
    pub(super) fn observe(&mut self, sent: CallerMove) -> Option<Observation<'a>> {
        let twin = Bytes::of(&self.twin.answer(sent.request.clone()), self.twin.session());
        let answer = self.conversation.send(sent.request.clone()).answer.clone();
        let bytes = Bytes::of(&answer, self.conversation.session());
        let after = TurnSnapshot::new(answer.ok()?, self.conversation.session()?, bytes);
        let before = self.latest.take().filter(|_| !matches!(sent.request, Request::Start(_)));
        let restored = before.as_ref().and_then(|before| before.after_restoring(&self.subject.program, &sent.request));
        Some(Observation { subject: self.subject, sent, before, after, twin, restored })
    }

    pub(super) fn judge(&mut self, observation: Observation, laws: &[Law]) {
        self.memory.note(&observation);
        for &law in laws {
            let tested = self.summary.tested.entry(law).or_default();
            match law.judge(&observation, &self.memory) {
                Ok(applied) => *tested += usize::from(applied),
                Err(message) => self.broken = self.broken.take().or(Some((law, message))),
            }
        }
        self.summary.count_turn(&observation.after);
        self.edges.extend(&observation.after.turn.edges);
        self.latest = Some(observation.after);
    }

    pub(super) fn finish(self) -> Result<Conversation, Breach> {
        match self.broken {
            Some((law, message)) => Err(Breach { law, message, conversation: Box::new(self.conversation) }),
            None => Ok(self.conversation),
        }
    }
}
