//! Who called: a phone number however it is written, or another address.

use std::fmt;

use gatherflow_engine::Start;
use rlibphonenumber::PhoneNumber;
use serde_json::Value as Json;

const MAX_LENGTH: usize = 256;
/// Every way of writing a number ends in the same digits, and few numbers share this many.
const ENDING_DIGITS: usize = 6;
const SHOWN_DIGITS: usize = 4;
/// What carriers give for a withheld number. These are many people, who must not be erased as one.
const WITHHELD: [&str; 6] = ["anonymous", "blocked", "private", "restricted", "unavailable", "unknown"];
/// Five of those words as a keypad spells them, which is how Twilio may give them.
const WITHHELD_NUMBERS: [&str; 5] = ["+266696687", "+2562533", "+7378742833", "+86282452253", "+8656696"];

/// A caller's number, or an address such as `client:ana`. It is personal data, so `Debug` shows it masked.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caller(String);

impl Caller {
    /// Reads `+1 415-555-0123`, `(415) 555 0123`, `sip:+14155550123@host` and the like. Any other text is an address,
    /// which matches only itself, in either case. None if it names nobody, as `anonymous` does, or is over 256 bytes.
    pub fn parse(text: &str) -> Option<Self> {
        // A number that is copied from a contact card comes between marks of direction.
        let is_mark = |it| matches!(it, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let text = text.replace(is_mark, "").trim().to_lowercase();
        let in_uri = ["tel:", "sip:", "sips:"].iter().find_map(|scheme| text.strip_prefix(scheme));
        let user = in_uri.and_then(|rest| rest.split(['@', ';']).next()).unwrap_or(&text);
        if user.is_empty() || text.len() > MAX_LENGTH || WITHHELD.contains(&user) {
            return None;
        }
        // An extension names someone only together with its host.
        let number = dialled(user).filter(|number| number.len() > ENDING_DIGITS || !text.contains('@'));
        Some(Self(number.unwrap_or(text))).filter(|caller| !WITHHELD_NUMBERS.contains(&caller.as_str()))
    }

    /// The `caller.from` that a conversation begins with.
    pub(crate) fn of(start: &Start) -> Option<Self> {
        match start.vars.get("caller")?.get("from")? {
            Json::String(text) => Self::parse(text),
            Json::Number(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    /// Only the last four digits of a number, and nothing of a short one or of an address.
    pub fn masked(&self) -> String {
        let long = self.digits().filter(|digits| digits.len() > ENDING_DIGITS);
        format!("***{}", long.map_or("", |digits| last(digits, SHOWN_DIGITS)))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn from_stored(text: String) -> Self {
        Self(text)
    }

    pub(super) fn has_country(&self) -> bool {
        self.0.starts_with('+')
    }

    /// What is hashed for the index. Callers that match have the same.
    pub(super) fn ending(&self) -> &str {
        self.digits().map_or(&self.0, |digits| last(digits, ENDING_DIGITS))
    }

    /// Whether the two can be one line: they are equal, or one is the other as it is dialled in its own country.
    pub(super) fn matches(&self, other: &Self) -> bool {
        match (self.digits(), other.digits()) {
            (Some(own), Some(others)) => own == others || self.is_dialled_as(other) || other.is_dialled_as(self),
            _ => self == other,
        }
    }

    fn is_dialled_as(&self, other: &Self) -> bool {
        let (Some(digits), false) = (self.digits(), other.has_country()) else { return false };
        // Some carriers leave out the plus.
        let whole =
            PhoneNumber::parse(format!("+{digits}"), None).ok().filter(|it| self.has_country() || it.is_valid());
        let Some(whole) = whole else { return false };
        let national = whole.get_national_significant_number();
        let at_home = whole.get_region_code().and_then(|region| PhoneNumber::parse(&other.0, Some(region)).ok());
        other.0.strip_prefix("011") == Some(digits)
            || other.0.strip_prefix('0').unwrap_or(&other.0) == national
            || at_home.is_some_and(|it| {
                it.country_code == whole.country_code && it.get_national_significant_number() == national
            })
    }

    fn digits(&self) -> Option<&str> {
        Some(self.0.strip_prefix('+').unwrap_or(&self.0)).filter(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
    }
}

impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.masked())
    }
}

/// The digits of a number, after a plus if they begin with its country's code.
fn dialled(text: &str) -> Option<String> {
    let is_separator =
        |it: char| it.is_whitespace() || matches!(it, '-' | '.' | '/' | '(' | ')' | '\u{2010}'..='\u{2015}');
    let plain = text.replace(is_separator, "");
    let without_trunk = text.replace("(0)", "").replace(is_separator, "");
    let international = without_trunk.strip_prefix('+').or_else(|| without_trunk.strip_prefix("00"));
    let (plus, digits) = international.map_or(("", plain.as_str()), |digits| ("+", digits));
    (!digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit())).then(|| format!("{plus}{digits}"))
}

fn last(digits: &str, count: usize) -> &str {
    digits.get(digits.len().saturating_sub(count)..).unwrap_or(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_one(first: &str, second: &str) -> bool {
        let [first, second] = [first, second].map(|text| Caller::parse(text).unwrap());
        assert_eq!(first.matches(&second), second.matches(&first));
        first.matches(&second) && first.ending() == second.ending()
    }

    #[test]
    fn a_number_matches_however_it_is_written() {
        let spellings: [&[&str]; 5] = [
            &["+14155550123", "+1 (415) 555\u{2011}0123", "(415) 555-0123", "1.415.555.0123", "001 415 555 0123"],
            &[
                "+14155550123",
                "tel:+1-415-555-0123",
                "SIP:4155550123@pbx.example;x=1",
                "\u{202a}+1 415 555 0123\u{202c}",
            ],
            &["+442079460100", "020 7946 0100", "+44 (0)20 7946 0100", "442079460100", "0044 20 7946 0100"],
            &["+442079460100", "011 44 20 7946 0100"],
            &["+74951234567", "8 (495) 123-45-67"],
        ];
        for group in spellings {
            for (first, second) in group.iter().flat_map(|first| group.iter().map(move |second| (first, second))) {
                assert!(are_one(first, second), "{first} and {second}");
            }
        }
        assert!(are_one("client:Ana", " CLIENT:ana"));
    }

    #[test]
    fn numbers_that_only_end_alike_are_different_callers() {
        for other in ["+12125550123", "+444155550123", "555 0123", "(212) 555-0123", "client:4155550123"] {
            assert!(!are_one("+14155550123", other), "{other}");
        }
        assert!(!are_one("sip:1001@a.example", "sip:1001@b.example"));
    }

    #[test]
    fn a_withheld_number_is_nobody_and_a_mask_shows_four_digits_at_most() {
        for text in ["", " ", "Anonymous", "sip:anonymous@anonymous.invalid", "tel:", "+266696687", &"1".repeat(257)] {
            assert_eq!(Caller::parse(text), None);
        }
        let masks = ["+14155550123", "1001", "client:ana"].map(|text| format!("{:?}", Caller::parse(text).unwrap()));
        assert_eq!(masks, ["***0123", "***", "***"]);
    }
}
