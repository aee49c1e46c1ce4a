//! What an expression can see of a session, and tell it.

use super::{EvalError, Template};
use crate::language::{self, Language};
use crate::source::Span;
use crate::speech::SpokenAs;
use crate::time::Timestamp;
use crate::value::Value;

/// The messages that `recent_input` holds.
pub(crate) const RECENT_MESSAGES: usize = 3;

pub(crate) trait Scope {
    /// A flow or system variable, or null. `session.x` arrives as `x`, except `session.channel` and
    /// `session.interaction`, which arrive under those whole names.
    fn variable(&mut self, name: &str) -> Value;

    /// `locale.KEY`.
    fn locale_text(&mut self, key: &str) -> Value;

    fn now(&self) -> Timestamp;

    /// The conversation's locale, whose region gives the currency of a spoken amount.
    fn locale(&self) -> &str {
        ""
    }

    /// The language that numbers and dates are written in.
    fn language(&self) -> &'static dyn Language {
        language::for_locale(self.locale())
    }

    /// What a catalogue of the conversation's locale has for this text or option.
    fn translation(&self, _written: &str) -> Option<&Template> {
        None
    }

    /// The value, with its options by their names in the conversation's locale.
    fn named(&self, value: &Value, kind: &SpokenAs) -> Value {
        match value {
            _ if *kind != SpokenAs::Option => value.clone(),
            Value::List(options) => options.iter().map(|option| self.named(option, kind)).collect(),
            Value::Text(option) if let Some(name) = self.translation(option).and_then(Template::as_constant) => {
                name.into()
            }
            _ => value.clone(),
        }
    }

    /// How a message says this variable, if not in its stored form.
    fn spoken_as(&self, _variable: &str) -> Option<SpokenAs> {
        None
    }

    /// [`split_mix`] on the session's state.
    fn next_random(&mut self) -> u64;

    /// A `matches` held, and these are its groups.
    fn matched(&mut self, groups: Value);

    fn error(&mut self, error: EvalError);

    /// A placeholder that is a plain path printed nothing, because it has no value.
    fn printed_unset(&mut self, span: Span);

    /// The work that is left to all the expressions of this turn, if they have a limit together.
    fn fuel(&mut self) -> Option<&mut usize> {
        None
    }
}

/// A scope in which `names` hide the variables of `outer`.
pub(crate) struct Bound<'a> {
    pub(crate) outer: &'a mut dyn Scope,
    pub(crate) names: &'a [(&'a str, Value)],
}

impl Scope for Bound<'_> {
    fn variable(&mut self, name: &str) -> Value {
        match self.names.iter().find(|(bound, _)| *bound == name) {
            Some((_, value)) => value.clone(),
            None => self.outer.variable(name),
        }
    }

    fn locale_text(&mut self, key: &str) -> Value {
        self.outer.locale_text(key)
    }

    fn now(&self) -> Timestamp {
        self.outer.now()
    }

    fn locale(&self) -> &str {
        self.outer.locale()
    }

    fn translation(&self, written: &str) -> Option<&Template> {
        self.outer.translation(written)
    }

    fn spoken_as(&self, variable: &str) -> Option<SpokenAs> {
        self.outer.spoken_as(variable).filter(|_| self.names.iter().all(|(bound, _)| *bound != variable))
    }

    fn next_random(&mut self) -> u64 {
        self.outer.next_random()
    }

    fn matched(&mut self, groups: Value) {
        self.outer.matched(groups);
    }

    fn error(&mut self, error: EvalError) {
        self.outer.error(error);
    }

    fn printed_unset(&mut self, span: Span) {
        self.outer.printed_unset(span);
    }

    fn fuel(&mut self) -> Option<&mut usize> {
        self.outer.fuel()
    }
}

/// The next number of a SplitMix64 sequence.
pub(crate) fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mut mixed = *state;
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
