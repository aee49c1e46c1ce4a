//! A turn as JSON, written straight from the session.
//!
//! Copying the variables into a [`Turn`] and passing every key through serde costs as much as running the flow. So the
//! parts that most turns have are written here, and serde_json keeps the rest, with all escaping and all numbers.
//! The bytes are those that serialising the [`Turn`] gives, and every conversation in the tests checks that.

use serde::Serialize;

use super::event::{Detail, Details, Event};
use super::{Form, FormField, Turn};
use crate::value::{Masked, Name, Value};

/// The parts of a turn that the session holds anyway.
pub(crate) struct Position<'a, Vars> {
    pub(crate) agent: &'a str,
    pub(crate) step: Option<&'a str>,
    pub(crate) asking: Option<&'a str>,
    pub(crate) vars: Vars,
}

impl<'a, Vars: Iterator<Item = (&'a Name, &'a Value)>> Position<'a, Vars> {
    pub(crate) fn copy_into(self, turn: &mut Turn) {
        turn.agent = self.agent.to_owned();
        turn.step = self.step.map(str::to_owned);
        turn.asking = self.asking.map(str::to_owned);
        turn.vars = self.vars.map(|(name, value)| (String::from(&**name), value.to_json())).collect();
    }

    /// Appends what `turn` would serialise as, once this was copied into it.
    pub(crate) fn write_with(self, turn: &Turn, json: &mut Vec<u8>) {
        #[rustfmt::skip]
        let Turn {
            say, status, tool, escalation, failure, handoff, remember, rich, speak, listen, form, trace,
            agent: _, step: _, asking: _, vars: _, asks_sensitive: _, took_sensitive: _, edges: _, unset_reads: _,
        } = turn;
        let mut out = Writer(json);
        out.raw(r#"{"say":"#).list(say, |out, text| out.text(text));
        out.raw(r#","status":""#).raw(status.name()).raw(r#"","agent":"#).text(self.agent);
        if let Some(step) = self.step {
            out.raw(r#","step":"#).text(step);
        }
        if let Some(field) = self.asking {
            out.raw(r#","asking":"#).text(field);
        }
        out.raw(r#","vars":"#).values(self.vars);
        out.optional("tool", tool.as_ref());
        out.optional("escalation", escalation.as_ref());
        out.optional("failure", failure.as_ref());
        out.optional("handoff", handoff.as_ref());
        out.optional("remember", non_empty(remember));
        out.optional("rich", non_empty(rich));
        out.optional("speak", non_empty(speak));
        out.optional("listen", listen.as_ref());
        if let Some(Form { fields }) = form {
            out.raw(r#","form":{"fields":"#).list(fields, Writer::form_field);
            out.raw("}");
        }
        out.raw(r#","trace":"#).list(trace, Writer::event);
        out.raw("}");
    }
}

fn non_empty<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}

/// Tests several bytes at once. The last group overlaps the one before, so that none is left over.
fn needs_escape(text: &[u8]) -> bool {
    fn holds_one(bytes: &[u8]) -> bool {
        bytes.iter().fold(false, |found, &byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\'))
    }
    match (text.last_chunk::<8>(), text.first_chunk::<4>().zip(text.last_chunk::<4>())) {
        (Some(last), _) => holds_one(last) || text.as_chunks::<8>().0.iter().any(|group| holds_one(group)),
        (None, Some((first, last))) => holds_one([*first, *last].as_flattened()),
        (None, None) => holds_one(text),
    }
}

struct Writer<'a>(&'a mut Vec<u8>);

impl Writer<'_> {
    /// Only for punctuation and the engine's own names, which need no escape.
    #[inline]
    fn raw(&mut self, json: &'static str) -> &mut Self {
        self.0.extend_from_slice(json.as_bytes());
        self
    }

    fn text(&mut self, text: &str) {
        if needs_escape(text.as_bytes()) {
            return self.serialised(text);
        }
        self.raw("\"").0.extend_from_slice(text.as_bytes());
        self.raw("\"");
    }

    #[inline(never)]
    fn serialised(&mut self, part: &(impl Serialize + ?Sized)) {
        // Only a key that is not a string can fail, and there is none.
        let _ = serde_json::to_writer(&mut *self.0, part);
    }

    fn optional(&mut self, key: &'static str, part: Option<&(impl Serialize + ?Sized)>) {
        if let Some(part) = part {
            self.raw(",\"").raw(key).raw("\":").serialised(part);
        }
    }

    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.raw(",");
            }
            write(self, item);
        }
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.raw("[").separated(items, write);
        self.raw("]");
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.text(text),
            _ => self.serialised(&Masked(value)),
        }
    }

    fn values<'v>(&mut self, values: impl Iterator<Item = (&'v Name, &'v Value)>) {
        self.raw("{").separated(values, |out, (name, value)| {
            out.text(name);
            out.raw(":").value(value);
        });
        self.raw("}");
    }

    fn form_field(&mut self, FormField { label, kind, options, multiple }: &FormField) {
        self.raw(r#"{"label":"#).text(label);
        self.raw(r#","type":"#).serialised(kind);
        if !options.is_empty() {
            self.raw(r#","options":"#).list(options, |out, option| out.text(option));
        }
        self.optional("multiple", multiple.then_some(&true));
        self.raw("}");
    }

    fn event(&mut self, event: &Event) {
        self.raw(r#"{"event":""#).raw(event.name()).raw("\"");
        for entry in &event.details.0 {
            self.raw(",").detail(entry);
        }
        self.raw("}");
    }

    fn record(&mut self, record: &Details) {
        self.raw("{").separated(&record.0, Self::detail);
        self.raw("}");
    }

    fn detail(&mut self, (key, detail): &(&'static str, Detail)) {
        self.raw("\"").raw(key).raw("\":");
        match detail {
            Detail::Value(value) => self.value(value),
            Detail::Word(word) => {
                self.raw("\"").raw(word).raw("\"");
            }
            Detail::Names(names) => self.list(names, |out, name| out.text(name)),
            Detail::ByField(values) => self.values(values.iter().map(|(field, value)| (field, value))),
            Detail::Records(records) => self.list(records, Self::record),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_character_at_any_place_is_written_as_serde_json_writes_it() {
        for character in ('\0'..='\u{80}').chain(['é', '\u{2028}', '😀']) {
            for (before, after) in (0..20).flat_map(|before| (0..10).map(move |after| (before, after))) {
                let text = format!("{}{character}{}", "a".repeat(before), "z".repeat(after));
                let mut json = Vec::new();
                Writer(&mut json).text(&text);
                assert_eq!(json, serde_json::to_vec(&text).unwrap(), "{text:?}");
            }
        }
    }
}
