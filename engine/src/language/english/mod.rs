//! Every English word, phrase and grammar.

mod messages;
mod wording;

use super::interface::{BuiltIn, Language, Notice, Wording};
use crate::understand::{self, Utterance, YesNo};

pub(super) struct English;

impl Language for English {
    fn tag(&self) -> &'static str {
        "en"
    }

    fn message(&self, message: &BuiltIn) -> String {
        messages::message(message)
    }

    fn notice(&self, notice: Notice) -> &'static str {
        messages::notice(notice)
    }

    fn page_words(&self) -> &'static [(&'static str, &'static str)] {
        messages::PAGE_WORDS
    }

    fn word(&self, wording: Wording) -> String {
        wording::word(wording)
    }

    fn yes_or_no(&self, reply: &Utterance) -> Option<YesNo> {
        understand::yes_or_no(reply)
    }

    fn preferences(&self, reply: &Utterance) -> Vec<(&'static str, String)> {
        understand::preferences(reply)
    }

    fn spoken_digits(&self, text: &str) -> String {
        understand::spoken_digits(text)
    }
}
