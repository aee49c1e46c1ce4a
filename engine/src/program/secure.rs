//! A `SECURE_INPUT` block: digits that go to one tool and nowhere else.

use std::ops::RangeInclusive;

use chrono::Datelike;
use regex::Regex;

use super::{ByLanguage, Message, Voice};
use crate::expr::Expr;
use crate::source::Span;
use crate::time::Timestamp;
use crate::understand::{CARD_DIGITS, passes_luhn};
use crate::value::{Name, Object, Value};

/// A number this large may have lost its last digits, so no search would find a card number in it.
const LEAST_INEXACT_NUMBER: f64 = 9_007_199_254_740_992.0;

#[derive(Clone, Debug)]
pub(crate) struct SecureInput {
    /// `MODE`: `speech`, `dtmf` or both.
    pub(crate) modes: Vec<&'static str>,
    pub(crate) fields: Vec<SecureField>,
    /// For each field.
    pub(crate) max_attempts: u32,
    pub(crate) cancel: Cancel,
    pub(crate) delivery: SecureCall,
    pub(crate) receipt: Option<Receipt>,
    /// `SUCCESS_WHEN`: keys of the result, each with the texts that mean success.
    pub(crate) success_when: Vec<(Name, Vec<String>)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel {
    pub(crate) key: Option<String>,
    pub(crate) keywords: Vec<String>,
}

/// `AS` and `RESULT_FIELDS`.
#[derive(Clone, Debug)]
pub(crate) struct Receipt {
    pub(crate) variable: Name,
    pub(crate) fields: Vec<Name>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SecureField {
    pub(crate) name: Name,
    pub(crate) prompt: SecurePrompt,
    pub(crate) retry_prompt: Option<SecurePrompt>,
    pub(crate) no_input_prompt: Option<SecurePrompt>,
    /// Set if the field is `NOT_SECRET`.
    pub(crate) save_as: Option<Name>,
    /// `COLLECT`.
    pub(crate) voice: Voice,
    pub(crate) rules: Vec<SecureRule>,
    /// The `CALL` rules of `VALIDATE`.
    pub(crate) checks: Vec<SecureCall>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SecurePrompt {
    pub(crate) by_language: ByLanguage<Message>,
    /// The first one written, for a language that has none.
    pub(crate) otherwise: Message,
}

#[derive(Clone, Debug)]
pub(crate) enum SecureRule {
    Luhn,
    Length(RangeInclusive<u32>),
    Regex(Regex),
    /// A month and a year, `MMYY`, that has not ended.
    NotPast,
}

/// Its arguments are evaluated with `secure` bound to an object of sensitive texts.
#[derive(Clone, Debug, Default)]
pub(crate) struct SecureCall {
    pub(crate) tool: Name,
    pub(crate) span: Span,
    pub(crate) arguments: Vec<(Name, Expr)>,
}

/// Why a field is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SecureOccasion {
    First,
    Retry,
    Silence,
}

impl SecureField {
    pub(crate) fn prompt(&self, occasion: SecureOccasion, locale: &str) -> &Message {
        let special = match occasion {
            SecureOccasion::First => None,
            SecureOccasion::Retry => self.retry_prompt.as_ref(),
            SecureOccasion::Silence => self.no_input_prompt.as_ref(),
        };
        // The plain prompt in the caller's language serves better than a special one in another.
        let spoken = special.into_iter().chain([&self.prompt]).find_map(|prompt| prompt.by_language.pick(locale));
        spoken.unwrap_or(&special.unwrap_or(&self.prompt).otherwise)
    }

    /// Whether it is all digits, fits `digits` and passes each rule that needs no tool.
    pub(crate) fn accepts(&self, digits: &str, now: Timestamp) -> bool {
        self.fault(digits, now).is_none()
    }

    /// The first of those tests that it fails, as the trace names it.
    pub(crate) fn fault(&self, digits: &str, now: Timestamp) -> Option<&'static str> {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some("not_digits");
        }
        if self.voice.digits().is_some_and(|lengths| !fits(digits, &lengths)) {
            return Some("digits");
        }
        self.rules.iter().find(|rule| !rule.holds(digits, now)).map(SecureRule::name)
    }
}

impl SecureRule {
    fn name(&self) -> &'static str {
        match self {
            Self::Luhn => "luhn",
            Self::Length(_) => "length",
            Self::Regex(_) => "regex",
            Self::NotPast => "not_past",
        }
    }

    fn holds(&self, digits: &str, now: Timestamp) -> bool {
        match self {
            Self::Luhn => passes_luhn(digits),
            Self::Length(lengths) => fits(digits, lengths),
            Self::Regex(regex) => regex.is_match(digits),
            Self::NotPast => year_and_month(digits).is_some_and(|expiry| expiry >= (now.0.year(), now.0.month())),
        }
    }
}

impl SecureInput {
    pub(crate) fn is_cancel(&self, raw_answer: &str) -> bool {
        self.cancel.key.as_ref().is_some_and(|key| raw_answer.contains(key))
            || self.cancel.keywords.iter().any(|keyword| holds_phrase(raw_answer, keyword))
    }

    /// Whether the delivery's result meets `SUCCESS_WHEN`.
    pub(crate) fn succeeded(&self, result: &Value) -> bool {
        self.success_when.iter().all(|(key, accepted)| {
            scalar(result, key).is_some_and(|value| accepted.iter().any(|text| *text == value.printed()))
        })
    }

    /// The `AS` variable and its value. `collected` is `None` if the session was restored without its buffer.
    pub(crate) fn receipt(&self, result: &Value, collected: Option<&[&str]>) -> Option<(Name, Value)> {
        let receipt = self.receipt.as_ref()?;
        let listed = receipt.fields.iter().filter_map(|key| Some((key.clone(), scalar(result, key)?.clone())));
        let safe: Object = listed.filter(|(_, value)| !may_echo(value, collected)).collect();
        Some((receipt.variable.clone(), safe.into()))
    }
}

fn scalar<'v>(result: &'v Value, key: &str) -> Option<&'v Value> {
    let value = result.revealed().as_object()?.get(key)?.revealed();
    matches!(value, Value::Bool(_) | Value::Number(_) | Value::Text(_)).then_some(value)
}

/// Whether a field of a result could give away a collected value or a card number.
fn may_echo(value: &Value, collected: Option<&[&str]>) -> bool {
    let text = value.printed();
    let Some(collected) = collected else { return text.contains(char::is_numeric) };
    let is_number_echoed = |number: f64| {
        number.abs() >= LEAST_INEXACT_NUMBER || collected.iter().any(|digits| digits.parse() == Ok(number))
    };
    let ungrouped = text.replace(|mark: char| mark.is_whitespace() || matches!(mark, '-' | '.' | '/'), "");
    value.as_number().is_some_and(is_number_echoed)
        || collected.iter().any(|digits| ungrouped.contains(digits))
        || holds_card_number(&text)
        || holds_card_number(&ungrouped)
}

fn holds_card_number(text: &str) -> bool {
    text.split(|mark: char| !mark.is_ascii_digit()).any(|run| CARD_DIGITS.contains(&run.len()) && passes_luhn(run))
}

fn fits(digits: &str, lengths: &RangeInclusive<u32>) -> bool {
    u32::try_from(digits.len()).is_ok_and(|length| lengths.contains(&length))
}

fn year_and_month(digits: &str) -> Option<(i32, u32)> {
    let (month, year) = digits.split_at_checked(2).filter(|_| digits.len() == 4)?;
    let month = month.parse().ok().filter(|month| (1..=12).contains(month))?;
    Some((2000 + year.parse::<i32>().ok()?, month))
}

/// As whole words, in any case. It makes no copy of the answer, which would have to be wiped.
fn holds_phrase(answer: &str, phrase: &str) -> bool {
    let words = |text| str::split(text, |mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
    let letters = |word| str::chars(word).flat_map(char::to_lowercase);
    let (said, wanted): (Vec<&str>, Vec<&str>) = (words(answer).collect(), words(phrase).collect());
    let is_wanted = |run: &[_]| run.iter().zip(&wanted).all(|(&said, &wanted)| letters(said).eq(letters(wanted)));
    !wanted.is_empty() && said.windows(wanted.len()).any(is_wanted)
}
