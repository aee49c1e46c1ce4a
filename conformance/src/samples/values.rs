//! Values that a field might take. Whether it does is for its reader to say.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use gatherflow_engine::inspect::{Field, FieldType, Locale, Shape, Temporal};
use serde_json::{Value as Json, json};

use crate::made_up::{Dice, text_from, today};

const NAMES: [&str; 8] = ["Marlow", "Ferris", "Quenby", "Oakhurst", "Tolland", "Wexcombe", "Birchley", "Dunmore"];
const FIRST_NAMES: [&str; 3] = ["Ada", "Tomas", "Ingrid"];
/// Four of each shape. The field's reader takes those of its region.
const POSTAL_CODES: [[&str; 4]; 7] = [
    ["20500", "02134", "10118", "30309"],
    ["LS2 9JT", "B50 1XN", "EH1 2NG", "CF10 3RB"],
    ["K1A 0B1", "M5V 3L9", "H2Y 1C6", "V6C 3E1"],
    ["D02 X285", "T12 K8AF", "H91 E2K3", "V94 T9PX"],
    ["1012 JS", "2511 CS", "3011 AD", "9712 CP"],
    ["2600", "3000", "4217", "6151"],
    ["110001", "400032", "560025", "700016"],
];
const PLAIN_NUMBERS: [u32; 8] = [2, 3, 4, 1, 5, 12, 40, 250];

/// Guess number `index`, in the stored form. The first ones are the plainest.
pub(super) fn guess(field: &Field, index: u64, locale: &Locale) -> Option<Json> {
    let single = |offset| guess_single(field, index.wrapping_add(offset), locale);
    match field.shape() {
        Shape::Single => single(0),
        Shape::List => (0..=index % 2).map(single).collect(),
        Shape::Range => Some(json!({"low": single(0)?, "high": single(1)?})),
    }
}

fn guess_single(field: &Field, index: u64, locale: &Locale) -> Option<Json> {
    let listed = nth(field.options().map(|(option, _)| option), index).or_else(|| nth(field.table(), index));
    if let Some(listed) = listed {
        return Some(listed.into());
    }
    let dice = &mut Dice::new(index);
    let plain = of_format(field, index, locale, dice).or_else(|| of_type(field, index, locale, dice))?;
    let plain = within_bounds(field, plain, index)?;
    let regexes: Vec<_> = field.pattern().into_iter().chain(field.rule()).collect();
    let Some(regex) = dice.pick(&regexes) else { return Some(plain) };
    let made = text_from(regex, dice)?;
    // A rule may describe only how a value starts or ends, or be met by any ordinary one.
    let plain_text = plain.as_str().unwrap_or_default();
    Some(match (field.kind(), index % 4) {
        (FieldType::Email, 1) => format!("{}{made}", plain_text.split('@').next()?).into(),
        (FieldType::Email, 2) => format!("{}@{made}", plain_text.split('@').next()?).into(),
        (FieldType::Phone | FieldType::Date | FieldType::DateTime, 1 | 2) => {
            made.chars().chain(plain_text.chars().skip(made.chars().count())).collect::<String>().into()
        }
        (FieldType::Email | FieldType::Phone | FieldType::Date | FieldType::DateTime | FieldType::Text, 3) => plain,
        _ => made.into(),
    })
}

fn of_format(field: &Field, index: u64, locale: &Locale, dice: &mut Dice) -> Option<Json> {
    let named = |words: &[&str]| words.iter().any(|word| field.name().to_lowercase().contains(word));
    Some(match field.format() {
        Some("postal_code") => {
            nth(nth(POSTAL_CODES.into_iter(), index)?.into_iter(), index / POSTAL_CODES.len() as u64)?.into()
        }
        Some("person_name") => {
            format!("{} {}", nth(FIRST_NAMES.into_iter(), index)?, nth(NAMES.into_iter(), index)?).into()
        }
        Some("digits") if field.digits().is_none() => dice.digits(6).into(),
        // The reader takes a date for a birth date by its field's name too.
        format
            if format == Some("birth_date")
                || (field.kind() == FieldType::Date && named(&["birth", "dob", "born"])) =>
        {
            day(locale, -(12_000 + 397 * (index % 40).cast_signed()))?.into()
        }
        _ => return None,
    })
}

/// `plain` if the field's `min` and `max` allow it, and else a value that counts in from the one that it breaks.
fn within_bounds(field: &Field, plain: Json, index: u64) -> Option<Json> {
    let [min, max] = field.constant_bounds();
    let is_before = |one: &Json, other: &Json| match (one.as_str(), other.as_str()) {
        (Some(one), Some(other)) => one.len() == other.len() && one < other,
        _ => one.as_f64().zip(other.as_f64()).is_some_and(|(one, other)| one < other),
    };
    let is_low = |value: &Json| min.as_ref().is_some_and(|min| is_before(value, min));
    let is_high = |value: &Json| max.as_ref().is_some_and(|max| is_before(max, value));
    let (bound, step) = match (is_low(&plain), is_high(&plain)) {
        (true, _) => (min.as_ref()?, (index % 8).cast_signed()),
        (_, true) => (max.as_ref()?, -(index % 8).cast_signed()),
        _ => return Some(plain),
    };
    let moved: Json = match (bound.as_i64(), bound.as_str()) {
        (Some(number), _) => number.saturating_add(step).into(),
        (_, Some(text)) if let Ok(day) = text.parse::<NaiveDate>() => {
            day.checked_add_signed(TimeDelta::days(step))?.to_string().into()
        }
        (_, Some(text)) if let Ok(time) = NaiveTime::parse_from_str(text, "%H:%M") => {
            (time + TimeDelta::minutes(15 * step)).format("%H:%M").to_string().into()
        }
        _ => bound.clone(),
    };
    Some(if is_low(&moved) || is_high(&moved) { bound.clone() } else { moved })
}

fn of_type(field: &Field, index: u64, locale: &Locale, dice: &mut Dice) -> Option<Json> {
    let keyed = field.digits().map(|lengths| {
        let length = dice.within(*lengths.start()..=*lengths.end().min(&(lengths.start() + 3)));
        dice.digits(length)
    });
    let name = nth(NAMES.into_iter(), index)?;
    let time = format!("{}:{}", 13 + index % 7, if index.is_multiple_of(2) { "30" } else { "15" });
    Some(match field.kind() {
        FieldType::Number | FieldType::Integer | FieldType::Currency => match keyed {
            Some(digits) => digits.parse::<u64>().ok()?.into(),
            None => number(index, dice).into(),
        },
        FieldType::Boolean => index.is_multiple_of(2).into(),
        FieldType::Date => day(locale, days_away(field, index, dice))?.into(),
        FieldType::DateTime => format!("{}T{time}:00", day(locale, days_away(field, index, dice))?).into(),
        FieldType::Time => time.into(),
        FieldType::Email => format!("{}@example.com", name.to_lowercase()).into(),
        // These are kept for fiction.
        FieldType::Phone => format!("+120255501{:02}", index.wrapping_add(42) % 100).into(),
        _ if keyed.is_some() => keyed.into(),
        FieldType::Password => format!("{name}{}", dice.digits(4)).into(),
        _ => name.into(),
    })
}

/// Past the plain ones, each number of digits is equally likely.
fn number(index: u64, dice: &mut Dice) -> u32 {
    let plain = usize::try_from(index).ok().and_then(|index| PLAIN_NUMBERS.get(index));
    plain.copied().unwrap_or_else(|| {
        let places = dice.within(1..=5);
        dice.within(1..=10_u32.pow(places) - 1)
    })
}

fn days_away(field: &Field, index: u64, dice: &mut Dice) -> i64 {
    let days = if index < 8 { 2 + index.cast_signed() } else { dice.within(1..=60).into() };
    match field.temporal() {
        Temporal::Past if index % 4 == 3 => -days - 30 * 365,
        Temporal::Past => -days,
        _ => days,
    }
}

/// The date that many days from today.
pub(super) fn day(locale: &Locale, days: i64) -> Option<String> {
    Some(today(locale)?.checked_add_signed(TimeDelta::try_days(days)?)?.to_string())
}

/// The index wraps around.
fn nth<T>(mut items: impl ExactSizeIterator<Item = T>, index: u64) -> Option<T> {
    items.nth(index.checked_rem(items.len() as u64)?.try_into().ok()?)
}
