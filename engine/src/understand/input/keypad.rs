//! Reads the keys of a phone as a field's type.

use crate::language::{Position, is_too_long};
use crate::understand::field::options;
use crate::understand::field::{FieldType, PreparedField, Shape, ValueKind};
use crate::understand::finding::{Caller, Verdict};
use crate::understand::reply::{on_24_hour_clock, without_repeats};
use crate::value::Value;

const UNREADABLE: &str = "keys that are no value of this type";

/// 1 is yes; 2 or 0 is no.
pub(crate) fn yes_or_no_key(keys: &str) -> Option<bool> {
    matches!(keys, "0" | "1" | "2").then_some(keys == "1")
}

impl PreparedField {
    pub(crate) fn read_keys(&self, keys: &str, caller: Caller) -> Verdict {
        match self.spec.shape {
            _ if keys.is_empty() || is_too_long(keys) || self.kind == ValueKind::Nothing => self.rejects(UNREADABLE),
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
            _ if self.format.is_some() => as_typed(Some(keys.to_owned())),
            ValueKind::FreeText | ValueKind::WholeText => Some(self.validate(keys.into())),
            ValueKind::Code if self.spec.pattern.is_none() => Some(self.validate(keys.into())),
            ValueKind::Code => {
                let code = self.code.whole(&self.spec, keys);
                code.map(|code| {
                    self.typed_code(&code, caller).map_or_else(|rejection| rejection, |value| self.validate(value))
                })
            }
            ValueKind::Number if !is_digits && self.spec.kind != FieldType::Integer => as_typed(decimal(keys)),
            _ if !is_digits => None,
            ValueKind::Boolean => yes_or_no_key(keys).map(|yes| self.validate(yes.into())),
            ValueKind::Choice if !self.spec.options.is_empty() => {
                self.option_for(keys).map(|option| self.validate(option))
            }
            ValueKind::Number | ValueKind::Phone | ValueKind::Choice => as_typed(Some(keys.to_owned())),
            ValueKind::Day if self.spec.kind == FieldType::DateTime => self.read_date_and_time(keys, caller),
            ValueKind::Day => as_typed(date(keys)),
            ValueKind::Time => (keys.len() == 4).then(|| self.time_of(keys)),
            ValueKind::Email | ValueKind::Nothing => None,
        };
        verdict.unwrap_or_else(|| self.rejects(UNREADABLE))
    }

    /// Eight digits of a date, and then `HHMM`.
    fn read_date_and_time(&self, keys: &str, caller: Caller) -> Option<Verdict> {
        let (day, time) = keys.split_at_checked(8)?;
        let time = on_24_hour_clock(time)?;
        Some(match self.bare_type().read_whole(&date(day)?, caller).into_value() {
            Ok(day) => self.validate(format!("{}T{time}:00", day.printed()).into()),
            Err(rejection) => rejection,
        })
    }

    /// The option equal to the keys if any option is a number, else the one at that position.
    fn option_for(&self, keys: &str) -> Option<Value> {
        let names = || self.spec.options.iter().map(|option| &option.value);
        if names().any(|name| name.bytes().all(|byte| byte.is_ascii_digit())) {
            return options::stored(&self.spec, names().position(|name| **name == *keys)?);
        }
        let index = self.options.at_position(&self.spec, Position::Nth(keys.parse().ok()?), self.language)?;
        options::stored(&self.spec, index)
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
