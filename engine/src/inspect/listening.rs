//! How the active agent listens, and the words that it would understand.

use super::fields::{Field, Locale};
use crate::language::{self, BuiltIn, Phrase, Wording};
use crate::session::Session;

/// Below this confidence, a reply to the field, or to a question about none, is in doubt.
pub fn min_confidence(session: &Session, field: Option<&Field>) -> f64 {
    session.program.0[session.state.active.agent].min_confidence(field.map(Field::compiled))
}

/// Whether it takes requests to the line of this kind, such as `repeat`.
pub fn takes_request(session: &Session, kind: &str) -> bool {
    session.program.0[session.state.active.agent].repairs.keys().any(|taken| taken.name() == kind)
}

impl Locale {
    /// What a user says for this in the conversation's language. It is empty if no words for it are read.
    pub fn words(&self, phrase: Phrase) -> String {
        language::for_locale(&self.tag).word(Wording::Reply(phrase))
    }

    /// What the built-in read-back says after its value.
    pub fn read_back_closing(&self) -> String {
        let read_back = BuiltIn::ReadBack { field: String::new(), value: "\0".to_owned() };
        let message = language::for_locale(&self.tag).message(&read_back);
        message.split_once('\0').map(|(_, closing)| closing.to_owned()).unwrap_or_default()
    }
}
