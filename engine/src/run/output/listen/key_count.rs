//! How many keys an answer has, when the flow does not say.

use crate::understand::{FieldSpec, FieldType, Shape};
use crate::value::parse_number;

const MOST_ONE_KEY_OPTIONS: usize = 9;
/// Room for a quantity, a date with its time, or a position in a menu.
const USUAL_KEYS: u32 = 12;
/// Room for any card, account or telephone number. It is also the most that `digits` can ask for.
const LONG_KEYS: u32 = 32;

pub(super) fn takes_one_key(field: &FieldSpec) -> bool {
    let is_short_menu = (1..=MOST_ONE_KEY_OPTIONS).contains(&field.options.len())
        && field.options.iter().all(|option| parse_number(&option.value).is_none());
    field.shape == Shape::Single
        && (field.kind == FieldType::Boolean || (field.kind == FieldType::Enum && is_short_menu))
}

/// The most keys that the asked field, or a field of a `SECURE_INPUT`, is likely to need.
pub(super) fn most_keys(asked: Option<&FieldSpec>, is_secure: bool) -> u32 {
    let Some(field) = asked else { return if is_secure { LONG_KEYS } else { USUAL_KEYS } };
    match field.kind {
        _ if field.shape == Shape::List => LONG_KEYS,
        FieldType::String | FieldType::Text | FieldType::Pattern | FieldType::Password | FieldType::Phone => {
            field.longest_match().unwrap_or(LONG_KEYS)
        }
        FieldType::Enum => {
            let numbers = field.options.iter().filter(|option| option.value.bytes().all(|it| it.is_ascii_digit()));
            numbers.filter_map(|option| u32::try_from(option.value.len()).ok()).fold(USUAL_KEYS, u32::max)
        }
        _ => USUAL_KEYS,
    }
}
