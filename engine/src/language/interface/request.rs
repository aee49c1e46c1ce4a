//! What a caller asks of the line itself, in place of an answer.

use serde::{Deserialize, Serialize};

use super::TokenSpan;

/// Of two requests in one reply, the one listed first here is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RepairKind {
    Person,
    Back,
    Repeat,
    Help,
    Stop,
    Wait,
}

impl RepairKind {
    pub(crate) const ALL: [Self; 6] = [Self::Repeat, Self::Wait, Self::Help, Self::Back, Self::Person, Self::Stop];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Its key in `CONVERSATION.repair`, and its name in the trace.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::Back => "back",
            Self::Repeat => "repeat",
            Self::Help => "help",
            Self::Stop => "stop",
            Self::Wait => "wait",
        }
    }
}

/// A request, as a language found it in a reply. Whether it outranks an answer is not the language's to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LineRequest {
    pub(crate) kind: RepairKind,
    pub(crate) extent: Extent,
    /// The few words at its heart: "speak to someone".
    pub(crate) core: TokenSpan,
    /// All the words that make the request. A number among them is no answer: "one moment".
    pub(crate) words: TokenSpan,
    /// Those words, with any remark that runs on from them.
    pub(crate) clause: TokenSpan,
    pub(crate) detail: RequestDetail,
}

/// How much of a reply a request accounts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// Other words stand beside it, which may be an answer.
    Part,
    /// Its own words may be an answer: "cancel", "five minutes".
    Ambiguous,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum RequestDetail {
    #[default]
    None,
    /// These tokens say which answer to go back to.
    About(Vec<usize>),
    /// Back to the first question.
    FromStart,
    /// "I'm ready", "carry on". It is a request only after a pause or at a check.
    Resume,
}

/// What a question takes, for a caller who asks for help.
#[derive(Clone, Debug)]
pub(crate) enum Accepted {
    /// The options in words, and whether there are more than these.
    OneOf {
        choices: String,
        has_more: bool,
    },
    YesOrNo,
    Number,
    Amount,
    Day,
    DayAndTime,
    Time,
    BirthDate,
    Phone,
    Email,
    PostalCode,
    Name,
    Digits,
    Code,
    Words,
}
