//! What a language must do, and the plain types that it does it with.

mod message;

pub use message::Notice;
pub(crate) use message::{BuiltIn, Reason, Wording};

use crate::understand::{Utterance, YesNo};

/// Reads a user's words, and words what the engine says.
pub(crate) trait Language: Sync {
    /// The first part of its locales: the `en` of `en-GB`.
    fn tag(&self) -> &'static str;

    /// A built-in message. An empty one is not said.
    fn message(&self, message: &BuiltIn) -> String;

    /// What the server says on its own account.
    fn notice(&self, notice: Notice) -> &'static str;

    /// The words of the chat page, by key. Every language has the same keys.
    fn page_words(&self) -> &'static [(&'static str, &'static str)];

    /// A value or a phrase, for use inside a message.
    fn word(&self, wording: Wording) -> String;

    /// The yes or no of a reply.
    fn yes_or_no(&self, reply: &Utterance) -> Option<YesNo>;

    /// Each like or dislike that a reply states: the list that it adds to, and its subject.
    fn preferences(&self, reply: &Utterance) -> Vec<(&'static str, String)>;

    /// A secret with its digit words as digits, less its spaces and dashes. It leaves no copy in memory.
    fn spoken_digits(&self, text: &str) -> String;
}
