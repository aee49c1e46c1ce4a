//! Sensitive arguments that a tool repeats in its answer.

use indexmap::IndexSet;
use serde_json::Value as Json;

use crate::input::Input;
use crate::run::heard::Strays;
use crate::run::variables::FlowScope;
use crate::understand::letters_and_digits;
use crate::value::{Object, REDACTED, Value, parse_json};

/// A shorter value turns up inside other text by chance.
const SHORTEST_ECHO: usize = 4;

/// A sensitive argument, or the secret among the words of one, which the tool may repeat in its answer.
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
        let parts = redacted_words(argument).into_iter().map(|words| (words, REDACTED.to_owned()));
        let secrets = sensitive_texts(argument).into_iter().chain(parts);
        let secrets: IndexSet<_> = secrets.filter(|(secret, _)| secret.len() >= SHORTEST_ECHO).collect();
        secrets.into_iter().map(|(secret, shown)| Self { key: letters_and_digits(&secret), secret, shown }).collect()
    }
}

/// Each sensitive part of `value`, as it is and as it is shown.
fn sensitive_texts(value: &Value) -> Vec<(String, String)> {
    match value {
        Value::List(items) => items.iter().flat_map(sensitive_texts).collect(),
        Value::Object(entries) => entries.values().flat_map(sensitive_texts).collect(),
        Value::Sensitive(_) => vec![(value.revealed().shown(), value.shown())],
        _ => Vec::new(),
    }
}

/// What each [`REDACTED`] in the display of `value` stands for.
fn redacted_words(value: &Value) -> Vec<String> {
    let texts = sensitive_texts(value);
    let parts = texts.iter().filter_map(|(text, shown)| redacted_parts(text, shown)).flatten();
    parts.filter(|part| !matches!(*part, "" | REDACTED)).map(str::to_owned).collect()
}

/// None if `shown` hides `text` in another way.
fn redacted_parts<'t>(text: &'t str, shown: &str) -> Option<Vec<&'t str>> {
    let (first, others) = shown.split_once(REDACTED)?;
    let (mut rest, mut parts) = (text.strip_prefix(first)?, Vec::new());
    let mut plain: Vec<_> = others.split(REDACTED).collect();
    let last = plain.pop()?;
    for between in plain {
        let (part, after) = rest.split_once(between)?;
        parts.push(part);
        rest = after;
    }
    parts.push(rest.strip_suffix(last)?);
    Some(parts)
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

/// A tool's `outcome` with stand-ins for the stray secrets that it repeats from `arguments`, if it repeats any.
///
/// Their message was kept with stand-ins too, so whoever reads the inputs again could not tell that these are secrets.
pub(crate) fn without_stray_echoes(outcome: &Input, arguments: &Object, scope: &FlowScope) -> Option<Input> {
    let mut words: Vec<_> = arguments.values().flat_map(redacted_words).collect();
    let guards = scope.agent.guards.iter().filter(|(_, guard)| guard.mask.is_some() || !guard.hidden.is_empty());
    for (declared, _) in guards.filter_map(|(name, _)| scope.variables.get(name)).flat_map(sensitive_texts) {
        words.retain(|words| *words != declared);
    }
    let strays = Some(Strays::written_as(words)).filter(|strays| !strays.is_empty())?;
    let mut kept = outcome.clone();
    match &mut kept {
        Input::ToolResult(result) => disguise(result, &strays),
        Input::ToolError(error) => error.message = error.message.as_ref().map(|text| strays.disguised_echo(text)),
        _ => {}
    }
    (kept != *outcome).then_some(kept)
}

fn disguise(json: &mut Json, strays: &Strays) {
    match json {
        Json::String(text) => *text = strays.disguised_echo(text),
        Json::Number(number) => {
            let digits = strays.disguised_echo(&number.to_string());
            *json = parse_json(digits.as_bytes()).unwrap_or(Json::String(digits));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| disguise(item, strays)),
        Json::Object(entries) => {
            entries.values_mut().for_each(|item| disguise(item, strays));
            *entries = std::mem::take(entries).into_iter().map(|(key, item)| (strays.disguised(&key), item)).collect();
        }
        Json::Null | Json::Bool(_) => {}
    }
}
