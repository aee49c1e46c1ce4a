//! Sensitive arguments that a tool repeats in its answer.

use crate::understand::letters_and_digits;
use crate::value::{Object, Value};

/// A shorter value turns up inside other text by chance.
const SHORTEST_ECHO: usize = 4;

/// A sensitive argument, which the tool may repeat in its answer.
pub(super) struct Echo {
    secret: String,
    key: String,
    shown: String,
}

impl Echo {
    /// Whether a text with these letters and digits is the secret with other spaces, marks or letter case.
    fn is_regrouped_in(&self, key: &str) -> bool {
        const SHORTEST_WITHIN: usize = 7;
        (self.key.len() >= SHORTEST_ECHO && key == self.key)
            || (self.key.len() >= SHORTEST_WITHIN && key.contains(&self.key))
    }

    pub(super) fn within(argument: &Value) -> Vec<Self> {
        match argument {
            Value::List(items) => items.iter().flat_map(Self::within).collect(),
            Value::Object(entries) => entries.values().flat_map(Self::within).collect(),
            Value::Sensitive(_) => {
                let secret = argument.revealed().shown();
                Vec::from_iter((secret.len() >= SHORTEST_ECHO).then(|| Self {
                    key: letters_and_digits(&secret),
                    secret,
                    shown: argument.shown(),
                }))
            }
            _ => Vec::new(),
        }
    }
}

/// Keeps a sensitive argument sensitive when it comes back in a result or an error.
pub(super) fn conceal_echoes(value: Value, echoes: &[Echo]) -> Value {
    match &value {
        _ if echoes.is_empty() => value,
        Value::List(items) => items.iter().map(|item| conceal_echoes(item.clone(), echoes)).collect(),
        Value::Object(entries) => {
            let concealed = entries.iter().map(|(key, item)| (key.clone(), conceal_echoes(item.clone(), echoes)));
            concealed.collect::<Object>().into()
        }
        Value::Text(_) | Value::Number(_) => {
            let text = value.shown();
            let shown = echoes.iter().fold(text.clone(), |text, echo| text.replace(&echo.secret, &echo.shown));
            let left = letters_and_digits(&shown);
            if echoes.iter().any(|echo| echo.is_regrouped_in(&left)) {
                value.redacted()
            } else if shown == text {
                value
            } else {
                Value::sensitive(value, shown.into())
            }
        }
        _ => value,
    }
}
