//! How large a value may be.

use super::Value;

pub(crate) const MAX_DEPTH: usize = 64;
pub(crate) const MAX_ITEMS: usize = 100_000;
pub(crate) const MAX_TEXT_CHARS: usize = 100_000;
/// Parts are shared, so without this a value that is small in memory could print as gigabytes.
const MAX_TOTAL_TEXT_BYTES: usize = 4_000_000;

/// The limit that a value is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) enum ValueError {
    Depth,
    Items,
    TextLength,
    TotalText,
    Digits,
}

impl ValueError {
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::Depth => "a value is nested more than 64 levels deep",
            Self::Items => "a value holds more than 100,000 items",
            Self::TextLength => "a string is longer than 100,000 characters",
            Self::TotalText => "a value holds more than 4 MB of text",
            Self::Digits => "a result is too large to keep every digit",
        }
    }
}

/// What a walk over a value has met so far.
#[derive(Default)]
pub(super) struct Tally {
    items: usize,
    text_bytes: usize,
}

impl Tally {
    /// Counts a list or an object that lies within `depth` others.
    pub(super) fn collection(&mut self, items: usize, depth: usize) -> Result<(), ValueError> {
        self.items += items;
        if depth >= MAX_DEPTH {
            return Err(ValueError::Depth);
        }
        if self.items > MAX_ITEMS { Err(ValueError::Items) } else { Ok(()) }
    }

    pub(super) fn text(&mut self, text: &str) -> Result<(), ValueError> {
        self.text_bytes += text.len();
        if text.len() > MAX_TEXT_CHARS && text.chars().nth(MAX_TEXT_CHARS).is_some() {
            return Err(ValueError::TextLength);
        }
        if self.text_bytes > MAX_TOTAL_TEXT_BYTES { Err(ValueError::TotalText) } else { Ok(()) }
    }

    fn value(&mut self, value: &Value, depth: usize) -> Result<(), ValueError> {
        match value {
            Value::Null | Value::Bool(_) | Value::Number(_) => Ok(()),
            Value::Text(text) => self.text(text),
            Value::List(items) => {
                self.collection(items.len(), depth)?;
                items.iter().try_for_each(|item| self.value(item, depth + 1))
            }
            Value::Object(object) => {
                self.collection(object.len(), depth)?;
                object.iter().try_for_each(|(key, item)| self.text(key).and_then(|()| self.value(item, depth + 1)))
            }
            Value::Sensitive(secret) => {
                self.text(&secret.shown)?;
                self.value(&secret.value, depth)
            }
        }
    }
}

/// A value's items and bytes of text together, which is what a walk over it costs.
pub(super) fn weight(value: &Value) -> Result<usize, ValueError> {
    let mut tally = Tally::default();
    tally.value(value, 0)?;
    Ok(tally.items + tally.text_bytes)
}
