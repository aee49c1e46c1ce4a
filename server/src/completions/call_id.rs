//! The ids of the tool calls that go to the client. A client sends them back unchanged, so they are the one part of a
//! history that the server can be sure it wrote. They hold nothing that a user said.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::service::{ServiceError, SessionId};

const PREFIX: &str = "gf";
const FLOW_DIGITS: usize = 4;
const TAG_DIGITS: usize = 24;
/// A client answers a call well within this many seconds. An older one may be of a session that has since been erased.
const FRESH_SECONDS: i64 = 120;

/// Names one conversation in one flow. It begins with a digest of the flow's name, since a history may span several.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct ConversationTag(String);

impl ConversationTag {
    pub(super) fn named(flow: &str, name: &str) -> Self {
        Self(digest(flow, FLOW_DIGITS) + &digest(&format!("{flow}\n{name}"), TAG_DIGITS - FLOW_DIGITS))
    }

    pub(super) fn random(flow: &str) -> Result<Self, ServiceError> {
        Ok(Self::named(flow, SessionId::random()?.as_str()))
    }

    pub(super) fn is_of(&self, flow: &str) -> bool {
        self.0.starts_with(&digest(flow, FLOW_DIGITS))
    }

    pub(super) fn session(&self) -> Result<SessionId, ServiceError> {
        SessionId::parse(&format!("completion:{}", self.0))
    }

    /// With one seed for all, every caller would be read the same "random" reference.
    pub(super) fn seed(&self) -> u64 {
        Sha256::digest(&self.0).first_chunk().copied().map_or(0, u32::from_be_bytes).into()
    }
}

fn digest(text: &str, digits: usize) -> String {
    hex::encode(Sha256::digest(text)).chars().take(digits).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CallPurpose {
    /// A tool of the flow.
    Tool,
    /// Asks the client to show that it kept the turn.
    Continue,
    /// The same, in a reply that also held the turn's messages.
    ContinueAfterSpeech,
    Transfer,
    End,
}

const LETTERS: [(CallPurpose, &str); 5] = [
    (CallPurpose::Tool, "t"),
    (CallPurpose::Continue, "k"),
    (CallPurpose::ContinueAfterSpeech, "s"),
    (CallPurpose::Transfer, "x"),
    (CallPurpose::End, "z"),
];

/// Written out, it fits the 40 characters that OpenAI allows, in case a model takes the history over.
#[derive(Clone)]
pub(super) struct CallId {
    pub(super) tag: ConversationTag,
    pub(super) purpose: CallPurpose,
    /// For a tool, how many inputs the flow has taken. For the others, how many events the history holds.
    pub(super) number: usize,
    /// In Unix seconds. It is 0 where nothing needs it, so that a retry gets the same id.
    pub(super) issued_at: i64,
}

impl CallId {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (tag, rest) = text.strip_prefix(PREFIX)?.split_at_checked(TAG_DIGITS)?;
        let (letter, rest) = rest.split_at_checked(1)?;
        let (number, issued_at) = rest.split_once('_')?;
        tag.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(Self {
            tag: ConversationTag(tag.to_owned()),
            purpose: LETTERS.iter().find(|(_, own)| *own == letter)?.0,
            number: usize::from_str_radix(number, 16).ok()?,
            issued_at: u32::from_str_radix(issued_at, 16).ok()?.into(),
        })
    }

    pub(super) fn is_continue(&self) -> bool {
        matches!(self.purpose, CallPurpose::Continue | CallPurpose::ContinueAfterSpeech)
    }

    pub(super) fn is_fresh(&self, now: i64) -> bool {
        (now - self.issued_at).abs() <= FRESH_SECONDS
    }
}

impl fmt::Display for CallId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = LETTERS.iter().find(|(purpose, _)| *purpose == self.purpose).map_or("", |(_, letter)| letter);
        write!(f, "{PREFIX}{}{letter}{:x}_{:x}", self.tag.0, self.number, self.issued_at)
    }
}
