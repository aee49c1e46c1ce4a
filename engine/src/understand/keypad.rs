//! Reads the keys of a phone as a field's type.

use super::english::clock::on_24_hour_clock;
use super::english::option_words::Position;
use super::profile::{Kind, Profile};
use super::settle::without_repeats;
use super::{Caller, FieldType, Shape, Verdict, is_too_long, options};
use crate::value::Value;

const UNREADABLE: &str = "keys that are no value of this type";

/// 1 is yes; 2 or 0 is no.
pub(crate) fn yes_or_no_key(keys: &str) -> Option<bool> {
    matches!(keys, "0" | "1" | "2").then_some(keys == "1")
}

impl Profile {
    pub(super) fn read_keys(&self, keys: &str, caller: Caller) -> Verdict {
        match self.spec.shape {
            _ if keys.is_empty() || is_too_long(keys) || self.kind == Kind::Nothing => self.rejects(UNREADABLE),
            Shape::Single => self.read_item(keys, caller),
            Shape::List => self.read_list(keys, caller).map_or_else(|rejection| rejection, |list| self.validate(list)),
            Shape::Range => self.rejects(UNREADABLE),
        }
    }

    /// `*` stands between the items.
    fn read_list(&self, keys: &str, caller: Caller) -> Result<Value, Verdict> {
        let items = keys.split('*').filter(|item| !item.is_empty());
        let values: Vec<_> =
            items.map(|item| self.item().read_item(item, caller).into_value()).collect::<Result<_, _>>()?;
        if values.is_empty() { Err(self.rejects(UNREADABLE)) } else { Ok(without_repeats(values)) }
    }

    fn read_item(&self, keys: &str, caller: Caller) -> Verdict {
        let as_typed = |text: Option<String>| text.map(|text| self.read_whole(&text, caller));
        let is_digits = keys.bytes().all(|key| key.is_ascii_digit());
        let verdict = match self.kind {
            Kind::FreeText | Kind::WholeText => Some(self.validate(keys.into())),
            Kind::Code if self.spec.pattern.is_none() => Some(self.validate(keys.into())),
            Kind::Code => {
                let code = self.code.whole(&self.spec, keys);
                code.map(|code| {
                    self.typed_code(&code, caller).map_or_else(|rejection| rejection, |value| self.validate(value))
                })
            }
            Kind::Number if !is_digits && self.spec.kind != FieldType::Integer => as_typed(decimal(keys)),
            _ if !is_digits => None,
            Kind::Boolean => yes_or_no_key(keys).map(|yes| self.validate(yes.into())),
            Kind::Choice if !self.spec.options.is_empty() => self.option_for(keys).map(|option| self.validate(option)),
            Kind::Number | Kind::Phone | Kind::Choice => as_typed(Some(keys.to_owned())),
            Kind::Day if self.spec.kind == FieldType::DateTime => as_typed(
                keys.split_at_checked(8).and_then(|(day, time)| Some(format!("{} {}", date(day)?, clock(time)?))),
            ),
            Kind::Day => as_typed(date(keys)),
            Kind::Time => as_typed(clock(keys)),
            Kind::Email | Kind::Nothing => None,
        };
        verdict.unwrap_or_else(|| self.rejects(UNREADABLE))
    }

    /// The option equal to the keys if any option is a number, else the one at that position.
    fn option_for(&self, keys: &str) -> Option<Value> {
        let names = || self.spec.options.iter().map(|option| &option.value);
        if names().any(|name| name.bytes().all(|byte| byte.is_ascii_digit())) {
            return names().find(|name| ***name == *keys).map(Value::from);
        }
        let index = self.options.at_position(&self.spec, Position::Nth(keys.parse().ok()?))?;
        options::stored(&self.spec, index).map(Value::from)
    }
}

/// One `*` is the decimal point.
fn decimal(keys: &str) -> Option<String> {
    let (whole, decimals) = keys.split_once('*')?;
    let is_digits = whole.bytes().chain(decimals.bytes()).all(|key| key.is_ascii_digit());
    (is_digits && keys.len() > 1).then(|| format!("0{whole}.{decimals}0"))
}

fn date(keys: &str) -> Option<String> {
    let (first, second, year) = (keys.get(..2)?, keys.get(2..4)?, keys.get(4..)?);
    match year.len() {
        0 => Some(format!("{first}/{second}")),
        2 | 4 => Some(format!("{first}/{second}/{year}")),
        _ => None,
    }
}

/// `HHMM` on the 24-hour clock, written so that 10:30 is not ambiguous.
fn clock(keys: &str) -> Option<String> {
    (keys.len() == 4).then(|| on_24_hour_clock(keys))
}
