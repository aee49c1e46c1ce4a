//! Phone numbers and typed email addresses.

use std::ops::Range;

use rlibphonenumber::{NumberLengthType, PHONE_NUMBER_UTIL, PhoneNumber, PhoneNumberFormat, PhoneNumberType, Region};

/// Fewer digits are no phone number anywhere, and are not worth loading the rules of every region for.
pub(super) const FEWEST_PHONE_DIGITS: usize = 6;
const MOST_PHONE_DIGITS: usize = 20;

/// The number in E.164, if these digits are a possible one when dialled from the region.
pub(super) fn e164(digits: &str, region: Option<&str>) -> Option<String> {
    if !(FEWEST_PHONE_DIGITS..=MOST_PHONE_DIGITS).contains(&digits.len()) {
        return None;
    }
    let region = region.and_then(|region| region.to_ascii_uppercase().parse().ok()).unwrap_or(Region::US);
    let possible = |digits: &str| {
        let number = PhoneNumber::parse(digits, Some(region)).ok()?;
        let is_possible = matches!(number.is_possible_with_reason(), Ok(NumberLengthType::IsPossible));
        // Short service numbers make the first digits of an ordinary one look possible.
        let length =
            PHONE_NUMBER_UTIL.is_possible_number_for_type_with_reason(&number, PhoneNumberType::FixedLineOrMobile);
        let is_ordinary = matches!(length, Ok(NumberLengthType::IsPossible));
        (is_possible && (is_ordinary || number.is_valid()))
            .then(|| number.format_as(PhoneNumberFormat::E164).into_owned())
    };
    // 011 also starts national numbers, as in Leeds.
    match (digits.strip_prefix("00"), digits.strip_prefix("011")) {
        (Some(rest), _) => possible(&format!("+{rest}")).or_else(|| possible(digits)),
        (_, Some(rest)) => possible(digits).or_else(|| possible(&format!("+{rest}"))),
        _ => possible(digits),
    }
}

fn is_local_character(character: char) -> bool {
    let is_accented_latin = character.is_alphabetic() && ('\u{c0}'..='\u{24f}').contains(&character);
    character.is_ascii_alphanumeric()
        || is_accented_latin
        || matches!(character, '.' | '_' | '-' | '+' | '\'' | '’' | '%')
}

fn is_domain_character(character: char) -> bool {
    is_local_character(character) && !matches!(character, '_' | '+' | '\'' | '’' | '%')
}

/// `local@domain.tld`, and nothing else.
pub(super) fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.split_once('@') else { return false };
    let is_label = |label: &str| {
        !label.is_empty() && !label.starts_with('-') && !label.ends_with('-') && label.chars().all(is_domain_character)
    };
    let has_ending =
        domain.rsplit_once('.').is_some_and(|(_, ending)| ending.len() > 1 && ending.chars().all(char::is_alphabetic));
    has_ending
        && domain.split('.').all(is_label)
        && local.split('.').all(|part| !part.is_empty() && part.chars().all(is_local_character))
}

/// The bytes of each address in the text.
pub(super) fn typed_emails(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('@').filter_map(|(at, _)| {
        let (before, after) = (text.get(..at)?, text.get(at + 1..)?);
        let outside = (before.trim_end_matches(is_local_character), after.trim_start_matches(is_domain_character));
        let local = before.get(outside.0.len()..)?.trim_start_matches(['.', '\'', '’', '-']);
        let domain = after.get(..after.len() - outside.1.len())?.trim_end_matches(['.', '-']);
        let bytes = at - local.len()..at + 1 + domain.len();
        (!outside.0.ends_with('@') && !outside.1.starts_with('@') && is_email(text.get(bytes.clone())?))
            .then_some(bytes)
    })
}
