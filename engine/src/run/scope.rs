//! What expressions can read: the flow's variables, and the system's.

use super::machine::Machine;
use super::state::{Medium, Stage};
use crate::expr::{Condition, EvalError, RECENT_MESSAGES, Scope, split_mix};
use crate::input::Channel;
use crate::source::Span;
use crate::time::Timestamp;
use crate::turn::UnsetRead;
use crate::value::{Mask, Name, Object, Value};

/// Catalogue texts may name each other, but not for ever.
const MAX_LOCALE_DEPTH: u32 = 3;
/// Faults of one kind reported in a turn; a loop can raise the same one thousands of times.
const MAX_REPORTED: usize = 1000;

impl Machine<'_> {
    /// None if it cannot be evaluated.
    pub(super) fn test(&mut self, condition: &Condition) -> Option<bool> {
        let outer = std::mem::replace(&mut self.scratch.in_condition, true);
        let truth = condition.test(self);
        self.scratch.in_condition = outer;
        truth
    }

    pub(super) fn holds(&mut self, condition: &Condition) -> bool {
        self.test(condition) == Some(true)
    }

    /// True if there is no condition.
    pub(super) fn allows(&mut self, condition: Option<&Condition>) -> bool {
        condition.is_none_or(|condition| self.holds(condition))
    }

    /// Does `work` with `name` bound to `value`.
    pub(super) fn with_bound<T>(&mut self, name: &str, value: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        self.active.stack.push_bound(self.active.stack.top.block, name, value);
        let result = work(self);
        self.active.stack.pop();
        result
    }

    /// The value at a path, as an expression would read it.
    pub(super) fn read_path(&mut self, path: &[Name]) -> Value {
        path.split_first().map_or(Value::Null, |(root, rest)| descend(self.variable(root), rest))
    }

    pub(super) fn message_text(&self) -> Value {
        match &self.conversation.exchange.message {
            Some(message) if message.sensitive => Mask::Redact.hide(Value::from(&message.text)),
            Some(message) => Value::from(&message.text),
            None => Value::from(""),
        }
    }

    fn system_variable(&mut self, name: &str) -> Value {
        let message = self.conversation.exchange.message.as_ref();
        let failures = &self.active.data.failures;
        match name {
            "turn_input" => self.message_text(),
            "recent_input" => self.recent_input(),
            "input_transcript" => {
                let spoken = message.is_some_and(|message| message.medium == Medium::Words);
                if spoken && self.conversation.channel == Channel::Voice { self.message_text() } else { Value::Null }
            }
            "channel" | "session.channel" => self.conversation.channel.name().into(),
            "language" => self.language().into(),
            "session.interaction" => self.interaction(),
            "all_fields_gathered" => {
                let fields = &self.agent.top_level;
                // A field's `when` may read this very name, so it is false while it is being worked out.
                let outer = std::mem::replace(&mut self.scratch.judging_fields, true);
                let gathered = !outer && !fields.iter().any(|field| self.is_missing(field));
                self.scratch.judging_fields = outer;
                gathered.into()
            }
            "intent" => (self.active.data.intent.as_ref())
                .map_or(Value::Null, |category| object([("category", category.into()), ("confidence", 0.5.into())])),
            "_missing" | "_missingList" => {
                let names: Vec<_> = self.scratch.missing.iter().map(|field| &**field.name()).collect();
                names.join(", ").into()
            }
            "_validation_retries" => {
                let counted = failures.iter().filter(|(_, failures)| failures.count > 0);
                counted.map(|(field, failures)| (field.clone(), failures.count.into())).collect::<Object>().into()
            }
            "_validation_exceeded" => failures.iter().filter(|(_, it)| it.exceeded).map(|(field, _)| field).collect(),
            "_validation_errors" => {
                failures.iter().map(|(field, it)| (field.clone(), Value::from(&it.reason))).collect::<Object>().into()
            }
            _ => self.active.stack.bound(name).cloned().unwrap_or_default(),
        }
    }

    fn recent_input(&self) -> Value {
        let window = &self.conversation.window;
        let recent = window.iter().skip(window.len().saturating_sub(RECENT_MESSAGES));
        recent.map(|heard| &*heard.text).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ").into()
    }

    fn language(&self) -> &str {
        self.conversation.locale.split(['-', '_']).next().unwrap_or_default()
    }

    fn interaction(&self) -> Value {
        let current = object([
            ("language", self.language().into()),
            ("locale", Value::from(&self.conversation.locale)),
            ("timezone", self.conversation.now.0.offset().to_string().into()),
        ]);
        object([("current", current)])
    }
}

impl Scope for Machine<'_> {
    fn variable(&mut self, name: &str) -> Value {
        match name {
            "input" => {
                let message = self.conversation.exchange.message.as_ref();
                let spent = message.is_some_and(|message| message.stage == Stage::Spent);
                if spent && self.scratch.in_condition { "".into() } else { self.message_text() }
            }
            "match" => self.conversation.exchange.matched.clone(),
            // A tool's own mapping must see this call's result, whatever an earlier call stored under the name.
            "result" if let Some(result) = self.active.stack.bound(name) => result.clone(),
            _ => self.active.data.vars.get(name).cloned().unwrap_or_else(|| self.system_variable(name)),
        }
    }

    fn locale_text(&mut self, key: &str) -> Value {
        let (messages, locale) = (&self.agent.messages, self.conversation.locale.clone());
        let Some(message) = messages.named(key, &locale).filter(|_| self.scratch.locale_depth < MAX_LOCALE_DEPTH)
        else {
            return Value::Null;
        };
        self.scratch.locale_depth += 1;
        let text = messages.text_of(message, &locale).render(self);
        self.scratch.locale_depth -= 1;
        text.into()
    }

    fn now(&self) -> Timestamp {
        self.conversation.now
    }

    fn next_random(&mut self) -> u64 {
        split_mix(&mut self.conversation.random)
    }

    fn matched(&mut self, groups: Value) {
        self.conversation.exchange.matched = groups;
    }

    fn error(&mut self, error: EvalError) {
        if !self.scratch.quiet && self.turn.trace.len() < MAX_REPORTED {
            let line = self.program.sources.line(error.span);
            self.trace("expression_error").with("line", line).with("message", error.message);
        }
    }

    fn fuel(&mut self) -> Option<&mut usize> {
        Some(&mut self.fuel)
    }

    fn printed_unset(&mut self, span: Span) {
        if !self.scratch.quiet && self.turn.unset_reads.len() < MAX_REPORTED {
            self.turn.unset_reads.push(UnsetRead {
                agent: self.agent.name.to_string(),
                step: self.step_name().map(ToString::to_string),
                path: self.program.sources.text(span).to_owned(),
                location: self.program.sources.locate(span),
            });
        }
    }
}

pub(super) fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    let set = entries.into_iter().filter(|(_, value)| !value.is_null());
    set.map(|(key, value)| (key.into(), value)).collect::<Object>().into()
}

pub(super) fn descend(value: Value, path: &[Name]) -> Value {
    path.iter().fold(value, |value, key| value.get(key))
}
