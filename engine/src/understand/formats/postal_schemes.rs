//! The shapes of each region's postal codes.

use super::guess::LOST;
use crate::language::Cost;

/// What it costs that a code has the right shape, but letters that the region does not use.
const UNUSED: Cost = 26;

pub(super) struct PostalScheme {
    /// `A` is a letter, `9` a digit and `X` either. The first is the usual one.
    shapes: &'static [&'static str],
    /// The length of the second half, and what is written before it.
    second_half: Option<(usize, &'static str)>,
    /// How many things about a code are not in use. Such a code is still taken, since the lists grow.
    oddities: fn(&str) -> u16,
}

const fn digits(shapes: &'static [&'static str]) -> PostalScheme {
    PostalScheme { shapes, second_half: None, oddities: |_| 0 }
}

const UNITED_STATES: PostalScheme = digits(&["99999", "999999999"]);
const FOUR_DIGITS: PostalScheme = digits(&["9999"]);
const FIVE_DIGITS: PostalScheme = digits(&["99999"]);
const SIX_DIGITS: PostalScheme = digits(&["999999"]);
const NETHERLANDS: PostalScheme = PostalScheme { shapes: &["9999AA"], second_half: Some((2, " ")), oddities: |_| 0 };
const ANYWHERE: PostalScheme = digits(&["XXXXX", "XXX", "XXXX", "XXXXXX", "XXXXXXX", "XXXXXXXX"]);

const BRITAIN: PostalScheme = PostalScheme {
    shapes: &["AA99AA", "A99AA", "A9X9AA", "AA9X9AA"],
    second_half: Some((3, " ")),
    oddities: |code| {
        let area = code.split(|character: char| character.is_ascii_digit()).next().unwrap_or_default();
        let is_area = area.contains(LOST) || BRITISH_AREAS.split(' ').any(|listed| listed == area);
        u16::from(!is_area) + u16::from(code.chars().rev().take(2).any(|letter| "CIKMOV".contains(letter)))
    },
};

const CANADA: PostalScheme = PostalScheme {
    shapes: &["A9A9A9"],
    second_half: Some((3, " ")),
    oddities: |code| u16::from(code.contains(['D', 'F', 'I', 'O', 'Q', 'U']) || code.starts_with(['W', 'Z'])),
};

const IRELAND: PostalScheme = PostalScheme {
    shapes: &["A99XXXX", "D6WXXXX"],
    second_half: Some((4, " ")),
    oddities: |code| u16::from(code.contains(['B', 'G', 'I', 'J', 'L', 'M', 'O', 'Q', 'S', 'U', 'Z'])),
};

/// Royal Mail's postcode areas, with those of the Crown Dependencies and the forces.
const BRITISH_AREAS: &str = "AB AL B BA BB BD BF BH BL BN BR BS BT CA CB CF CH CM CO CR CT CV CW DA DD DE DG DH DL DN \
    DT DY E EC EH EN EX FK FY G GL GU GY HA HD HG HP HR HS HU HX IG IM IP IV JE KA KT KW KY L LA LD LE LL LN LS LU M ME \
    MK ML N NE NG NN NP NR NW OL OX PA PE PH PL PO PR RG RH RM S SA SE SG SK SL SM SN SO SP SR SS ST SW SY TA TD TF TN \
    TQ TR TS TW UB W WA WC WD WF WN WR WS WV YO ZE";

impl PostalScheme {
    /// A locale with no region is taken to be American, as it is for phone numbers and dates.
    pub(super) fn of(region: Option<&str>) -> &'static Self {
        match region.unwrap_or("US").to_ascii_uppercase().as_str() {
            "US" | "PR" => &UNITED_STATES,
            "GB" | "UK" | "GG" | "IM" | "JE" => &BRITAIN,
            "CA" => &CANADA,
            "IE" => &IRELAND,
            "NL" => &NETHERLANDS,
            "AU" | "NZ" | "ZA" | "AT" | "BE" | "CH" | "DK" | "NO" => &FOUR_DIGITS,
            "ES" | "MX" | "DE" | "FR" | "IT" => &FIVE_DIGITS,
            "IN" | "SG" | "CO" => &SIX_DIGITS,
            _ => &ANYWHERE,
        }
    }

    pub(super) fn has_letters(&self) -> bool {
        self.shapes.iter().any(|shape| shape.contains(['A', 'X']))
    }

    /// Whether the shape says enough to put right a character that does not fit it.
    pub(super) fn has_halves(&self) -> bool {
        self.second_half.is_some()
    }

    /// The lengths of the codes that start with these characters.
    pub(super) fn lengths(&self, start: &[char]) -> impl Iterator<Item = usize> {
        let fits = |(&character, class): (&char, char)| match class {
            _ if character == LOST => true,
            'A' => character.is_ascii_alphabetic(),
            '9' => character.is_ascii_digit(),
            'X' => character.is_ascii_alphanumeric(),
            literal => character == literal,
        };
        let starts = move |shape: &&&str| shape.len() >= start.len() && start.iter().zip(shape.chars()).all(fits);
        self.shapes.iter().filter(starts).map(|shape| shape.len())
    }

    pub(super) fn is_code(&self, code: &[char]) -> bool {
        self.lengths(code).any(|length| length == code.len()) && code.iter().any(char::is_ascii_digit)
    }

    pub(super) fn unlikeliness(&self, code: &str) -> Cost {
        UNUSED * (self.oddities)(code)
    }

    pub(super) fn halves(&self, code: &str) -> Vec<String> {
        let halves = self.second_half.and_then(|(length, _)| code.split_at_checked(code.len().checked_sub(length)?));
        halves.map_or_else(|| vec![code.to_owned()], |(first, second)| vec![first.to_owned(), second.to_owned()])
    }

    pub(super) fn written(&self, halves: &[String]) -> String {
        let code = halves.join(self.second_half.map_or("", |(_, separator)| separator));
        // ZIP+4.
        match code.split_at_checked(5).filter(|_| self.shapes == UNITED_STATES.shapes && code.len() > 5) {
            Some((zip, extension)) => format!("{zip}-{extension}"),
            None => code,
        }
    }
}
