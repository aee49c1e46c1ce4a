//! Secrets that stand in a message though nobody asked for them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::language::Utterance;
use crate::understand::{SecretWords, letters_and_digits};
use crate::value::{REDACTED, Value};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Strays(Vec<Stray>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Stray {
    words: String,
    /// Its letters and digits, which a value that is read from the words has too.
    key: String,
}

impl Strays {
    pub(crate) fn new<'s>(reply: &Utterance, found: impl IntoIterator<Item = &'s SecretWords>) -> Self {
        // Each is looked for in the whole text, so once is enough.
        let mut seen = BTreeSet::new();
        let stray = |secret: &SecretWords| {
            let words = reply.text().get(secret.words.clone()).filter(|&words| seen.insert(words))?;
            Some(Stray { words: words.to_owned(), key: secret.key(reply) })
        };
        Self(found.into_iter().filter_map(stray).collect())
    }

    pub(crate) fn written_as(words: Vec<String>) -> Self {
        Self(words.into_iter().map(|words| Stray { key: letters_and_digits(&words), words }).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn masked(&self, text: &str) -> String {
        self.replaced(text, |_| REDACTED.to_owned())
    }

    /// With spaces, byte for byte, so that the other words keep their places.
    pub(super) fn blanked(&self, text: &str) -> String {
        self.replaced(text, |words| " ".repeat(words.len()))
    }

    /// With other digits in the same places, so that the text most likely leads the same way.
    pub(crate) fn disguised(&self, text: &str) -> String {
        self.replaced(text, stand_in)
    }

    /// As [`Strays::disguised`], for a tool's answer, which may have them in another form.
    pub(crate) fn disguised_echo(&self, text: &str) -> String {
        if self.are_reworded_in(&self.masked(text)) { stand_in(text) } else { self.disguised(text) }
    }

    fn are_reworded_in(&self, masked: &str) -> bool {
        let left = letters_and_digits(&masked.replace(REDACTED, " "));
        self.0.iter().any(|stray| stray.is_reworded_in(&left))
    }

    /// The same value, hidden if it holds one of these. A text still shows its other words.
    pub(super) fn screen(&self, value: Value) -> Value {
        match &value {
            _ if self.is_empty() => value,
            Value::List(items) => items.iter().map(|item| self.screen(item.clone())).collect(),
            Value::Object(parts) => {
                Value::Object(Arc::new(parts.iter().map(|(key, it)| (key.clone(), self.screen(it.clone()))).collect()))
            }
            Value::Text(_) | Value::Number(_) => {
                let (printed, shown) = (value.shown(), self.masked(&value.printed()));
                if self.are_reworded_in(&shown) {
                    value.redacted()
                } else if shown != printed {
                    Value::sensitive(value, shown.into())
                } else {
                    value
                }
            }
            _ => value,
        }
    }

    fn replaced(&self, text: &str, replacement: impl Fn(&str) -> String) -> String {
        let mut places: Vec<_> = self.0.iter().flat_map(|stray| stray.places(text)).collect();
        places.sort_by_key(|place| (place.start, Reverse(place.end)));
        let (mut replaced, mut copied) = (String::new(), 0);
        for place in places {
            let start = place.start.max(copied);
            if let Some((before, words)) = text.get(copied..start).zip(text.get(start..place.end)) {
                replaced += before;
                replaced.extend((!words.is_empty()).then(|| replacement(words)));
                copied = place.end;
            }
        }
        replaced + text.get(copied..).unwrap_or_default()
    }
}

fn stand_in(words: &str) -> String {
    if words.contains(char::is_alphabetic) { REDACTED.into() } else { words.replace(char::is_numeric, "1") }
}

impl Stray {
    /// Where its words stand, other than within a longer word or number.
    fn places<'t>(&'t self, text: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
        let cuts_a_run = |at: usize| {
            let sides = text.split_at_checked(at).and_then(|(a, b)| a.chars().next_back().zip(b.chars().next()));
            sides.is_some_and(|(a, b)| (a.is_numeric() && b.is_numeric()) || (a.is_alphabetic() && b.is_alphabetic()))
        };
        let places = text.match_indices(&self.words).map(|(at, words)| at..at + words.len());
        places.filter(move |place| !cuts_a_run(place.start) && !cuts_a_run(place.end))
    }

    /// Whether a value has it in another form: "four oh one" as 401, or a phone number with its prefix.
    fn is_reworded_in(&self, key: &str) -> bool {
        const SHORTEST_PART: usize = 7;
        let is_part = self.key.len() >= SHORTEST_PART && key.contains(&self.key);
        !key.is_empty() && (is_part || key.trim_start_matches('0') == self.key.trim_start_matches('0'))
    }
}
