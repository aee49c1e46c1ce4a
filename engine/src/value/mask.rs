//! How a sensitive field's value is shown.

use super::{Name, Value};

/// What is shown in place of a sensitive value.
pub const REDACTED: &str = "[REDACTED]";

/// A field's `sensitive_display`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mask {
    #[default]
    Redact,
    /// Shows the name of this field.
    Replace(Name),
    Partial {
        show_first: usize,
        show_last: usize,
        with: char,
        pii: Option<PiiType>,
    },
}

/// The kind of personal data, which decides the shape that a partial mask keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PiiType {
    Email,
    Phone,
    Ssn,
    CreditCard,
    Address,
    Name,
    Custom,
}

impl PiiType {
    pub(crate) fn named(word: &str) -> Option<PiiType> {
        Some(match word {
            "email" => Self::Email,
            "phone" => Self::Phone,
            "ssn" => Self::Ssn,
            "credit_card" => Self::CreditCard,
            "address" => Self::Address,
            "name" => Self::Name,
            "custom" => Self::Custom,
            _ => return None,
        })
    }
}

impl Mask {
    pub(crate) fn hide(&self, value: Value) -> Value {
        let shown = self.display(value.revealed());
        Value::sensitive(value, shown.into())
    }

    fn display(&self, value: &Value) -> String {
        match (self, value) {
            (Self::Replace(field), _) => format!("[{}]", field.to_uppercase()),
            (Self::Redact, _) | (_, Value::List(_) | Value::Object(_)) => REDACTED.to_owned(),
            (&Self::Partial { show_first, show_last, with, pii }, _) => {
                mask_shaped(&value.printed(), (show_first, show_last), with, pii)
            }
        }
    }
}

fn mask_shaped(text: &str, (first, last): (usize, usize), with: char, pii: Option<PiiType>) -> String {
    match (pii, text.rsplit_once('@')) {
        (Some(PiiType::Email), Some((mailbox, domain))) if !mailbox.is_empty() => {
            format!("{}@{domain}", mask_middle(mailbox, (first, 0), with))
        }
        (Some(PiiType::Phone | PiiType::Ssn | PiiType::CreditCard), _) if text.contains(char::is_numeric) => {
            mask_counted(text, (first, last), with, char::is_numeric)
        }
        _ => mask_middle(text, (first, last), with),
    }
}

/// Hides all but the given numbers of first and last characters. If that would hide nothing, hides everything.
pub(crate) fn mask_middle(text: &str, kept: (usize, usize), with: char) -> String {
    mask_counted(text, kept, with, |_| true)
}

fn mask_counted(text: &str, (first, last): (usize, usize), with: char, counts: fn(char) -> bool) -> String {
    let total = text.chars().filter(|&c| counts(c)).count();
    let hidden = if first.saturating_add(last) < total { first..total - last } else { 0..total };
    let mut positions = 0..total;
    let mut is_hidden = |c: char| counts(c) && positions.next().is_some_and(|at| hidden.contains(&at));
    text.chars().map(|c| if is_hidden(c) { with } else { c }).collect()
}
