//! What a field of a `SECURE_INPUT` asks for.

use std::ops::RangeInclusive;

use crate::program::{self, SecureInput, SecureRule};
use crate::time::Timestamp;

#[derive(Clone)]
pub struct SecureField {
    input: SecureInput,
    field: program::SecureField,
    /// The wrong answers and silences that it has had.
    pub failures: u32,
}

impl SecureField {
    pub(super) fn named(input: &SecureInput, name: &str, failures: u32) -> Option<Self> {
        let field = input.fields.iter().find(|field| &*field.name == name)?.clone();
        Some(Self { input: input.clone(), field, failures })
    }

    pub fn name(&self) -> &str {
        &self.field.name
    }

    /// It is not `NOT_SECRET`.
    pub fn is_secret(&self) -> bool {
        self.field.save_as.is_none()
    }

    /// The variable that it is saved in, if it is `NOT_SECRET`.
    pub fn saved_as(&self) -> Option<&str> {
        self.field.save_as.as_deref()
    }

    /// The lengths that `digits` and every `length` rule allow.
    pub fn lengths(&self) -> RangeInclusive<u32> {
        let ruled = self.field.rules.iter().filter_map(|rule| match rule {
            SecureRule::Length(lengths) => Some(lengths.clone()),
            _ => None,
        });
        let limits = ruled.chain(self.field.voice.digits());
        limits.fold(1..=u32::MAX, |all, one| *all.start().max(one.start())..=*all.end().min(one.end()))
    }

    pub fn needs_luhn(&self) -> bool {
        self.field.rules.iter().any(|rule| matches!(rule, SecureRule::Luhn))
    }

    /// It takes an `MMYY` that has not passed.
    pub fn is_expiry(&self) -> bool {
        self.field.rules.iter().any(|rule| matches!(rule, SecureRule::NotPast))
    }

    /// In the syntax of the regex crate.
    pub fn regexes(&self) -> impl Iterator<Item = &str> {
        self.field.rules.iter().filter_map(|rule| match rule {
            SecureRule::Regex(regex) => Some(regex.as_str()),
            _ => None,
        })
    }

    /// The block's `MAX_ATTEMPTS`.
    pub fn max_attempts(&self) -> u32 {
        self.input.max_attempts
    }

    /// The answers that take `ON_CANCEL`.
    pub fn cancel_answers(&self) -> impl Iterator<Item = &str> {
        self.input.cancel.key.iter().chain(&self.input.cancel.keywords).map(String::as_str)
    }

    pub fn cancels(&self, answer: &str) -> bool {
        self.input.is_cancel(answer)
    }

    /// Whether the digits pass every rule that needs no tool.
    pub fn accepts(&self, digits: &str, now: Timestamp) -> bool {
        self.field.accepts(digits, now)
    }
}
