//! Numbers in words and in digits.

use super::{Parsed, cues, lexicon, money, units};
use crate::language::interface::{Class, Utterance, back};
use crate::language::shared::number::{LARGEST, UNREADABLE, shift, written};

/// What the listening fields make of words that have two senses.
#[derive(Clone, Copy, Default)]
pub(super) struct Senses {
    /// "300K" and "5M" end in units.
    pub(super) measures: bool,
    /// "Tres cuartos" are rooms.
    pub(super) counts_rooms: bool,
}

/// A signed number, or NaN for one that cannot be read.
pub(super) fn number(reply: &Utterance, at: usize, senses: Senses) -> Parsed<f64> {
    let start = after_minus(reply, at);
    let (value, end) = unsigned(reply, start, senses)?;
    let value = if value > LARGEST { UNREADABLE } else { value };
    Some((if start > at && value != 0.0 { -value } else { value }, end))
}

/// The "menos" of "al menos 3" is no sign, nor is a hyphen that touches the word before it.
pub(super) fn after_minus(reply: &Utterance, at: usize) -> usize {
    let before = back(at, 1);
    let is_sign = match reply.word(at) {
        "menos" => at == 0 || matches!(reply.word(before), "es" | "son" | "de" | "a" | ":") || reply.is_filler(before),
        "-" => at == 0 || (reply.is_glued(at + 1) && !reply.is_digits(before) && !reply.is_glued(at)),
        _ => false,
    };
    at + usize::from(is_sign)
}

fn unsigned(reply: &Utterance, at: usize, senses: Senses) -> Parsed<f64> {
    let part = |at| {
        fraction(reply, at).filter(|&(_, end)| !senses.counts_rooms || !reply.word_before(end).starts_with("cuarto"))
    };
    if let Some((part, end)) = part(at) {
        return Some(scaled(reply, (part, reply.skip(end, "de"))).unwrap_or((part, end)));
    }
    let (whole, end) = digit_row(reply, at).or_else(|| cardinal(reply, at))?;
    let part_at = reply.skip_any(end, &["y", "con"]);
    let read = match part(part_at).filter(|&(part, _)| part < 1.0 && (part_at > end || reply.is_digits(end))) {
        // The half of "un millón y medio" is half a million.
        Some((part, part_end)) => {
            (whole + part * scaled(reply, (1.0, end - 1)).map_or(1.0, |(unit, _)| unit), part_end)
        }
        None if reply.phrase(end, "y pico").is_some() || reply.any_phrase(end, &["y tantos", "y algo"]).is_some() => {
            (UNREADABLE, end + 2)
        }
        None => with_decimals(reply, whole, end).unwrap_or((whole, end)),
    };
    let (value, end) = scaled(reply, read).unwrap_or(read);
    Some(
        abbreviated_scale(reply, end)
            .filter(|_| !senses.measures)
            .map_or((value, end), |power| (shift(value, power), end + 1)),
    )
}

fn scaled(reply: &Utterance, (value, at): (f64, usize)) -> Parsed<f64> {
    match reply.class(at) {
        Class::Scale(3) if reply.class(at + 1) == Class::Scale(6) => Some((shift(value, 9), at + 2)),
        Class::Scale(power) => Some((shift(value, power), at + 1)),
        _ => Some((value * group_size(reply.word(at))?, at + 1)),
    }
}

fn group_size(word: &str) -> Option<f64> {
    match word {
        "docena" | "docenas" | "doc" | "dz" | "dzs" => Some(12.0),
        "decena" | "decenas" => Some(10.0),
        "centenar" | "centenares" | "centena" | "centenas" | "cientos" => Some(100.0),
        "millar" | "millares" => Some(1000.0),
        _ => None,
    }
}

fn abbreviated_scale(reply: &Utterance, at: usize) -> Option<u8> {
    let is_in_code = reply.is_glued(at + 1) && reply.is_digits(at + 1);
    match reply.raw(at) {
        _ if is_in_code || !reply.is_digits(back(at, 1)) => None,
        "k" | "K" => Some(3),
        "M" | "MM" | "mill" | "mdp" | "mdd" => Some(6),
        _ => None,
    }
}

/// The power of ten that a word of scale, or its abbreviation, stands for.
pub(super) fn scale_named(reply: &Utterance, at: usize) -> Option<u8> {
    match reply.class(at) {
        Class::Scale(power) => Some(power),
        _ => abbreviated_scale(reply, at),
    }
}

/// "dos cero cinco": two or more single digits in a row.
fn digit_row(reply: &Utterance, at: usize) -> Parsed<f64> {
    let digit = |at: usize| match (reply.class(at), reply.class(at + 1)) {
        (Class::Small(digit), next) if !matches!(next, Class::Scale(_)) => char::from_digit(digit.into(), 10),
        _ => None,
    };
    let row: String = (at..).map_while(digit).collect();
    (row.len() > 1).then(|| (row.parse().unwrap_or(UNREADABLE), at + row.len()))
}

/// "coma cero tres", "punto cinco", and the "con cincuenta" that counts nothing of its own.
fn with_decimals(reply: &Utterance, whole: f64, at: usize) -> Parsed<f64> {
    let start = reply.any_phrase(at, &["coma", "punto", "con"])?;
    let zeros =
        (start..).take_while(|&at| reply.class(at) == Class::Small(0) && reply.class(at + 1).is_number()).count();
    let from = start + zeros;
    let typed = || reply.is_digits(from).then(|| (reply.word(from).to_owned(), from + 1));
    let said =
        || digit_row(reply, from).or_else(|| below_million(reply, from)).map(|(value, end)| (value.to_string(), end));
    let (digits, end) = typed().or_else(said)?;
    let is_own_count = reply.is(at, "con")
        && (lexicon::may_be_noun(reply, end)
            && !money::is_currency_name(reply.word(end))
            && units::unit_at(reply, end).is_none()
            || reply.is(from, "un")
            || reply.is(from, "una"));
    (!is_own_count).then(|| (format!("{whole}.{}{digits}", "0".repeat(zeros)).parse().unwrap_or(UNREADABLE), end))
}

/// "medio", "tres cuartos", "dos quintas partes", "4/5".
pub(super) fn fraction(reply: &Utterance, at: usize) -> Parsed<f64> {
    if reply.joins_digits(at + 1, "/") {
        let (above, below) = (reply.digits(at, 1..=4)?, reply.digits(at + 2, 1..=4).filter(|&below| below > 0)?);
        return Some((f64::from(above) / f64::from(below), at + 3));
    }
    match reply.word(at) {
        "medio" | "media" => return Some((0.5, at + 1)),
        "cuarto" if reply.word_before(at) == "y" || reply.is(at + 1, "de") => return Some((0.25, at + 1)),
        _ => {}
    }
    let (count, end) = cardinal(reply, at)?;
    let name = if count == 1.0 { reply.word(end) } else { reply.word(end).strip_suffix('s')? };
    let parts = denominator(name)?;
    // "Una tercera persona" is no fraction.
    let is_rank = lexicon::may_be_noun(reply, end + 1) && !reply.word(end + 1).starts_with("parte");
    (!is_rank).then(|| (count / parts, reply.skip_any(end + 1, &["parte", "partes"])))
}

/// "tercio", "quinta", "doceavo", "centésima".
fn denominator(name: &str) -> Option<f64> {
    let cardinal = |stem: &str| match lexicon::classify(stem) {
        Class::Small(parts @ 11..) | Class::Tens(parts) => Some(f64::from(parts)),
        _ => None,
    };
    match name.strip_suffix(['o', 'a'])? {
        "medi" => Some(2.0),
        "terci" => Some(3.0),
        "centesim" => Some(100.0),
        "milesim" => Some(1e3),
        "millonesim" => Some(1e6),
        "billonesim" => Some(1e12),
        stem if let Some(count) = stem.strip_suffix("av").filter(|&count| count != "oct") => {
            cardinal(count).or_else(|| cardinal(stem.strip_suffix('v')?))
        }
        _ => lexicon::rank(name).filter(|&parts| parts > 2).map(f64::from),
    }
}

/// "tres millones cuarenta y siete", "1,5 millones", "1.250".
pub(super) fn cardinal(reply: &Utterance, at: usize) -> Parsed<f64> {
    let (mut group, mut end) =
        below_million(reply, at).or_else(|| matches!(reply.word(at), "millon").then_some((1.0, at)))?;
    let (mut total, mut ceiling) = (0.0, u8::MAX);
    while let Class::Scale(power @ 6..) = reply.class(end) {
        if power >= ceiling {
            return Some((UNREADABLE, end + 1));
        }
        (total, ceiling, end) = (total + shift(group, power), power, end + 1);
        (group, end) = remainder(reply, end, power, below_million).unwrap_or((0.0, end));
    }
    Some((total + group, end))
}

fn below_million(reply: &Utterance, at: usize) -> Parsed<f64> {
    let is_vague = matches!(reply.word_before(at), "varios" | "varias" | "algunos" | "pocos" | "tantos");
    let bare = || reply.is(at, "mil").then_some((if is_vague { UNREADABLE } else { 1.0 }, at));
    let (count, end) = below_thousand(reply, at).or_else(bare)?;
    if reply.class(end) != Class::Scale(3) {
        return Some((count, end));
    }
    let (rest, end) = remainder(reply, end + 1, 3, below_thousand).unwrap_or((0.0, end + 1));
    Some((shift(count, 3) + rest, end))
}

/// What follows a scale, unless it starts another number, as in "entre mil y dos mil".
fn remainder(reply: &Utterance, at: usize, power: u8, read: fn(&Utterance, usize) -> Parsed<f64>) -> Parsed<f64> {
    let start = reply.skip(at, "y");
    read(reply, start).filter(|&(rest, end)| {
        let starts_another =
            matches!(reply.class(end), Class::Scale(again) if again == power || (again > power && start > at));
        let is_between = start > at && reply.holds(at.saturating_sub(4)..at, &["entre"]);
        rest < shift(1.0, power)
            && !starts_another
            && !is_between
            && !money::is_cents(reply.word(end))
            && (start == at || fraction(reply, start).is_none())
    })
}

fn below_thousand(reply: &Utterance, at: usize) -> Parsed<f64> {
    let (count, end) = match reply.class(at) {
        Class::Digits | Class::Mark => written(reply, at, is_alone)?,
        Class::Hundreds(_)
            if reply.word_before(at) == "por" && reply.is(at, "ciento") && !reply.class(at + 1).is_number() =>
        {
            return None;
        }
        Class::Hundreds(hundreds) => {
            let (rest, end) = small(reply, at + 1).filter(|_| !reply.is(at, "cien")).unwrap_or((0, at + 1));
            (f64::from(u32::from(hundreds) * 100 + rest), end)
        }
        _ if reply.phrase(at, "un par").is_some() => (2.0, at + 2),
        _ => below_hundred(reply, at).map(|(count, end)| (f64::from(count), end))?,
    };
    Some(group_size(reply.word(end)).map_or((count, end), |size| (count * size, end + 1)))
}

/// Whether groups of digits that end here are one number. "2 100 gramos" may be two.
fn is_alone(reply: &Utterance, end: usize) -> bool {
    !lexicon::may_be_noun(reply, end) || money::is_currency_name(reply.word(end))
}

/// Zero to ninety-nine in words.
pub(super) fn below_hundred(reply: &Utterance, at: usize) -> Parsed<u32> {
    match reply.class(at) {
        Class::Small(10)
            if reply.is(at + 1, "y")
                && let Class::Small(unit @ 6..=9) = reply.class(at + 2)
                && !reply.is_any(back(at, 1), &["las", "entre"]) =>
        {
            Some(((10 + unit).into(), at + 3))
        }
        Class::Small(value) => Some((value.into(), at + 1)),
        Class::Tens(tens) => {
            let unit = lexicon::unit_named(reply.word(at + 2)).filter(|_| reply.is(at + 1, "y"));
            Some(unit.map_or((tens.into(), at + 1), |unit| ((tens + unit).into(), at + 3)))
        }
        _ => matches!(reply.word(at), "un" | "una").then_some((1, at + 1)),
    }
}

/// Zero to ninety-nine in words or digits.
pub(super) fn small(reply: &Utterance, at: usize) -> Parsed<u32> {
    reply.digits(at, 1..=2).map(|value| (value, at + 1)).or_else(|| below_hundred(reply, at))
}

/// "tercero", "vigésimo primero", "3.º", "1ro", "2da".
pub(super) fn ordinal(reply: &Utterance, at: usize) -> Parsed<u32> {
    match (reply.class(at), reply.class(at + 1)) {
        (Class::Ordinal(tens @ (10 | 20 | 30)), Class::Ordinal(unit @ 1..=9)) => Some(((tens + unit).into(), at + 2)),
        (Class::Ordinal(value), _) => Some((value.into(), at + 1)),
        (Class::Digits, _) => {
            let suffix = reply.skip(at + 1, ".");
            let is_degrees = reply.is(suffix, "°") && !reply.is(suffix + 1, "de");
            let has_suffix = reply.is_glued(suffix) && marks_rank(reply.word(suffix)) && !is_degrees;
            Some((reply.digits(at, 1..=3).filter(|_| has_suffix)?, suffix + 1))
        }
        _ => None,
    }
}

word_list! { marks_rank: "º" "ª" "°" "o" "er" "ro" "ra" "ero" "era" "do" "da" "to" "ta" "mo" "ma" "vo" "va" "no" "na" }

/// Whether the number in `at..end` is really an article, a pronoun, an idiom or part of a code ("B12").
pub(super) fn is_no_quantity(reply: &Utterance, at: usize, end: usize) -> bool {
    let (before, next) = (reply.word_before(at), reply.word(end));
    let is_in_code = (reply.is_glued(at) && reply.is_letters(at - 1))
        || (reply.joins_digits(back(at, 1), "-") && reply.is_letters(back(at, 2)))
        || (reply.is_glued(end)
            && reply.is_letters(end)
            && (reply.is_glued(end + 1) && reply.is_digits(end + 1) || !units::may_touch_digits(next)));
    let is_limited = matches!(before, "solo" | "solamente" | "unicamente" | "nomas") || matches!(next, "solo" | "sola");
    let is_word = match reply.word(at) {
        _ if end > at + 1 => false,
        "un" | "una" if !reply.is_word(end) || reply.is_filler(end) => reply.is(at, "un"),
        "un" | "una" => {
            (!is_limited || matches!(next, "poco" | "pregunta" | "duda" | "cosa"))
                && cues::counted(next).is_none()
                && units::unit_at(reply, end).is_none()
        }
        "uno" => matches!(before, "cada" | "algun") || matches!(next, "que" | "mas" | "de") && !is_limited,
        "medio" | "media" | "cuarto" => {
            lexicon::is_determiner(before)
                || matches!(before, "en" | "por")
                || lexicon::may_be_noun(reply, end)
                    && cues::counted(next).is_none()
                    && units::unit_at(reply, end).is_none()
        }
        "mil" => matches!(next, "gracias" | "disculpas" | "perdones"),
        _ => false,
    };
    is_in_code || is_word
}

/// Whether a number that ends here counts the noun after it.
pub(super) fn counts_something(reply: &Utterance, end: usize) -> bool {
    lexicon::may_be_noun(reply, end)
}
