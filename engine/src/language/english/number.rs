//! Numbers in digits and in words.

use super::lexicon;
use super::{Parsed, digits, money, units};
use crate::language::interface::{Class, Utterance, back};
pub(super) use crate::language::shared::number::shift;
use crate::language::shared::number::{LARGEST, UNREADABLE};

/// A signed number, or NaN for one that cannot be read. With `measures`, "300K" and "5M" end in units.
pub(super) fn number(reply: &Utterance, at: usize, measures: bool) -> Parsed<f64> {
    let start = after_minus(reply, at);
    let (value, end) = unsigned(reply, start, measures)?;
    let value = if value > LARGEST { UNREADABLE } else { value };
    Some((if start > at && value != 0.0 { -value } else { value }, end))
}

/// A hyphen that touches the word before it, or that follows a number, is no sign.
pub(super) fn after_minus(reply: &Utterance, at: usize) -> usize {
    let before = back(at, 1);
    let is_sign = match reply.word(at) {
        "minus" | "negative" => !reply.class(before).is_number(),
        "-" if at == 0 => true,
        "-" => reply.is_glued(at + 1) && !reply.is_digits(before) && !(reply.is_glued(at) && reply.is_word(before)),
        _ => false,
    };
    at + usize::from(is_sign)
}

fn unsigned(reply: &Utterance, at: usize, measures: bool) -> Parsed<f64> {
    if let Some(row) = digit_row(reply, at) {
        return Some(with_decimals(reply, row));
    }
    let (value, end) = match fraction(reply, at) {
        Some((part, end)) => scaled(reply, (part, reply.skip(reply.skip(end, "of"), "a"))).unwrap_or((part, end)),
        None => mixed_number(reply, at)?,
    };
    Some(abbreviated_scale(reply, end, measures).map_or((value, end), |power| (shift(value, power), end + 1)))
}

fn mixed_number(reply: &Utterance, at: usize) -> Parsed<f64> {
    let starts_at_point = reply.is(at, "point") && !lexicon::is_determiner(reply.word_before(at));
    let whole = if starts_at_point { (0.0, at) } else { cardinal(reply, at)? };
    let (value, end) = with_decimals(reply, whole);
    let part_at = reply.skip(end, "and");
    let read = fraction(reply, part_at)
        .filter(|(part, _)| *part < 1.0 && (part_at > end || reply.is_digits(end) || !reply.word(end).is_ascii()));
    // The half of "a million and a half" is half a million.
    let unit = scaled(reply, (1.0, back(end, 1))).map_or(1.0, |(unit, _)| unit);
    let read = read.map_or((value, end), |(part, end)| (value + part * unit, end));
    (read.1 > at).then(|| scaled(reply, read).unwrap_or(read))
}

fn scaled(reply: &Utterance, (value, at): (f64, usize)) -> Parsed<f64> {
    match reply.class(at) {
        Class::Scale(power) => Some((shift(value, power), at + 1)),
        _ if matches!(reply.word(at), "mil" | "mill") && !reply.is_digits(back(at, 1)) => {
            Some((shift(value, 6), at + 1))
        }
        _ if reply.is(at, "grand") && value < 1.0 => Some((shift(value, 3), at + 1)),
        _ => is_dozen(reply.word(at)).then_some((value * 12.0, at + 1)),
    }
}

/// The power of ten that a word of scale, or its abbreviation, stands for.
pub(super) fn scale_named(reply: &Utterance, at: usize) -> Option<u8> {
    match (reply.class(at), reply.word(at)) {
        (Class::Scale(power), _) => Some(power),
        (_, "k" | "grand") => Some(3),
        (_, "m" | "mm" | "mil" | "mill" | "mn" | "mln") => Some(6),
        (_, "b" | "bn" | "bln") => Some(9),
        _ => None,
    }
}

fn abbreviated_scale(reply: &Utterance, at: usize, measures: bool) -> Option<u8> {
    let follows_number = reply.class(back(at, 1)).is_number() || reply.phrase(back(at, 3), "and a half").is_some();
    if !follows_number || (reply.is_glued(at + 1) && reply.is_digits(at + 1)) {
        return None;
    }
    match reply.raw(at) {
        "k" | "K" if !measures => Some(3),
        "M" | "MM" if !measures => Some(6),
        "mil" | "mn" | "mln" => Some(6),
        "B" if reply.is_glued(at) && reply.word(at - 1).len() == 1 && reply.is(back(at, 2), ".") => Some(9),
        "bn" | "bln" => Some(9),
        _ => None,
    }
}

/// "two oh five", "double four": two or more single digits in a row.
fn digit_row(reply: &Utterance, at: usize) -> Parsed<f64> {
    if !matches!(reply.class(at), Class::Small(_)) && !matches!(reply.word(at), "double" | "triple") {
        return None;
    }
    let (mut row, mut end) = (String::new(), at);
    while let Some(((digit, times), after)) = digits::spoken_digit(reply, end) {
        if matches!(reply.class(after), Class::Scale(_)) {
            break;
        }
        row.extend(std::iter::repeat_n(digit, times));
        end = after;
    }
    (row.len() > 1).then(|| (row.parse().unwrap_or(UNREADABLE), end))
}

fn with_decimals(reply: &Utterance, (whole, at): (f64, usize)) -> (f64, usize) {
    let decimals = reply.phrase(at, "point").and_then(|start| digits::digit_groups(reply, start));
    decimals.map_or((whole, at), |(decimals, end)| (format!("{whole}.{decimals}").parse().unwrap_or(UNREADABLE), end))
}

/// "half", "three quarters", "4/5".
pub(super) fn fraction(reply: &Utterance, at: usize) -> Parsed<f64> {
    if reply.joins_digits(at + 1, "/") {
        let (above, below) = (reply.digits(at, 1..=3)?, reply.digits(at + 2, 1..=3).filter(|&below| below > 0)?);
        return Some((f64::from(above) / f64::from(below), at + 3));
    }
    let (count, end) = match reply.word(at) {
        "half" | "½" => return Some((0.5, at + 1)),
        "¼" => return Some((0.25, at + 1)),
        "¾" => return Some((0.75, at + 1)),
        "quarter"
            if !reply.class(back(at, 1)).is_number()
                && matches!(reply.word(at + 1), "of" | "a" | "million" | "mil" | "billion") =>
        {
            return Some((0.25, at + 1));
        }
        "a" => (1, at + 1),
        _ => small(reply, at)?,
    };
    let name_at = reply.skip(end, "-");
    let name = reply.word(name_at);
    // "Three quarter million", "two and three quarter hours".
    let describes_next =
        name == "quarter" && (matches!(reply.class(name_at + 1), Class::Scale(_)) || reply.word_before(at) == "and");
    let name = if count == 1 || describes_next { name } else { name.strip_suffix('s')? };
    let parts = match (name, lexicon::classify(name)) {
        ("half" | "halve", _) => 2,
        ("quarter", _) => 4,
        // "A third person" is no fraction.
        (_, Class::Ordinal(parts @ 3..)) if count > 1 || !lexicon::may_be_noun(reply, name_at + 1) => parts,
        _ => return None,
    };
    Some((f64::from(count) / f64::from(parts), name_at + 1))
}

/// "four thousand and twelve", "1.5 million", "1,250".
pub(super) fn cardinal(reply: &Utterance, at: usize) -> Parsed<f64> {
    let (mut group, mut end) = hundreds(reply, at)?;
    let (mut total, mut ceiling) = (0.0, u8::MAX);
    while let Class::Scale(power @ 3..) = reply.class(end) {
        if power >= ceiling {
            return Some((UNREADABLE, end + 1));
        }
        (total, ceiling, end) = (total + shift(group, power), power, end + 1);
        let start = reply.skip(reply.skip(end, ","), "and");
        let next = hundreds(reply, start).filter(|&(next, after)| {
            let is_bare_after_comma =
                reply.is(end, ",") && next < 100.0 && !matches!(reply.class(after), Class::Scale(_));
            let starts_another = matches!(reply.class(after), Class::Scale(again) if again >= power);
            next < 1000.0 && !is_bare_after_comma && !starts_another && !money::is_cents(reply.word(after))
        });
        (group, end) = next.unwrap_or((0.0, end));
    }
    Some((total + group, end))
}

fn hundreds(reply: &Utterance, at: usize) -> Parsed<f64> {
    let multiplies = |at| matches!(reply.class(at), Class::Scale(_)) || reply.is(at, "dozen");
    let (count, end) = match reply.class(at) {
        Class::Digits | Class::Mark => written(reply, at)?,
        _ if reply.is(at, "a") && multiplies(at + 1) => (1.0, at + 1),
        _ if multiplies(at) && is_vague(reply.word_before(at)) => (UNREADABLE, at),
        _ if multiplies(at) => (1.0, at),
        _ => below_hundred(reply, at).map(|(count, end)| (f64::from(count), end))?,
    };
    let scale_at = reply.skip(end, "-");
    if is_dozen(reply.word(scale_at)) {
        return Some((count * 12.0, scale_at + 1));
    }
    if reply.class(scale_at) != Class::Scale(2) {
        return Some((count, end));
    }
    let rest_at = reply.skip(reply.skip(scale_at + 1, "-"), "and");
    let rest = small(reply, rest_at).filter(|&(_, after)| {
        reply.class(after) != Class::Scale(2) && !money::is_cents(reply.word(after)) && !reply.joins_digits(after, ":")
    });
    let (rest, end) = rest.unwrap_or((0, scale_at + 1));
    Some((shift(count, 2) + f64::from(rest), end))
}

word_list! { is_dozen: "dozen" "dozens" }
word_list! { is_vague: "few" "couple" "several" "some" "many" "of" }

/// Zero to ninety-nine in words.
pub(super) fn below_hundred(reply: &Utterance, at: usize) -> Parsed<u32> {
    match reply.class(at) {
        Class::Small(value) => Some((value.into(), at + 1)),
        Class::Tens(tens) => {
            let unit_at = reply.skip(at + 1, "-");
            match reply.class(unit_at) {
                Class::Small(unit @ 1..=9) => Some(((tens + unit).into(), unit_at + 1)),
                _ => Some((tens.into(), at + 1)),
            }
        }
        _ => None,
    }
}

/// Zero to ninety-nine in words or digits.
pub(super) fn small(reply: &Utterance, at: usize) -> Parsed<u32> {
    reply.digits(at, 1..=2).map(|value| (value, at + 1)).or_else(|| below_hundred(reply, at))
}

/// Digits, with commas in groups of three and a decimal point.
fn written(reply: &Utterance, at: usize) -> Parsed<f64> {
    let mut end;
    let mut is_sound = true;
    if reply.is_digits(at) {
        end = spaced_thousands(reply, at);
        while reply.joins_digits(end, ",") {
            is_sound &= reply.word(end + 1).len() == 3 && reply.word(at).len() <= 3;
            end += 2;
        }
    } else if reply.is(at, ".") && reply.is_digits(at + 1) && reply.is_glued(at + 1) {
        let ends_something = reply.is_glued(at) && (reply.is_word(at - 1) || reply.is(at - 1, "."));
        end = (!ends_something).then_some(at + 2)?;
    } else {
        return None;
    }
    while reply.joins_digits(end, ".") || reply.joins_digits(end, ",") {
        is_sound &= reply.is(end, ".");
        end += 2;
    }
    let value = match end - at {
        1 => reply.word(at).parse(),
        _ => reply.slice(at..end).replace(|mark: char| mark == ',' || mark.is_whitespace(), "").parse(),
    };
    Some((value.ok().filter(|_| is_sound).unwrap_or(UNREADABLE), end))
}

/// The end of "1 234 567" or "12 000". "2 100 watt bulbs" holds two numbers.
fn spaced_thousands(reply: &Utterance, at: usize) -> usize {
    const MOST_GROUPS: usize = 5;
    let groups = (at + 1..=at + MOST_GROUPS).take_while(|&group| reply.digits(group, 3..=3).is_some()).count();
    let end = at + 1 + groups;
    let is_money = money::leading_mark(reply, back(at, 1)).is_some() || money::ends_amount(reply, end);
    let is_alone = !counts_something(reply, end) && !reply.is_digits(back(at, 1));
    let is_one_number =
        reply.word(at).len() <= 3 && (groups > 1 || reply.word(at + 1).starts_with('0') || is_money || is_alone);
    at + 1 + if is_one_number && !reply.is_digits(at + 1 + groups) { groups } else { 0 }
}

/// "3rd", "third", "twenty-first".
pub(super) fn ordinal(reply: &Utterance, at: usize) -> Parsed<u32> {
    match reply.class(at) {
        Class::Ordinal(value) => Some((value.into(), at + 1)),
        Class::Tens(tens) => {
            let unit_at = reply.skip(at + 1, "-");
            let Class::Ordinal(unit @ 1..=9) = reply.class(unit_at) else { return None };
            Some(((tens + unit).into(), unit_at + 1))
        }
        Class::Digits => {
            let has_suffix = match reply.word(at + 1) {
                "th" | "nd" => true,
                "st" | "rd" => reply.is_glued(at + 1),
                _ => false,
            };
            Some((reply.digits(at, 1..=4).filter(|_| has_suffix)?, at + 2))
        }
        _ => None,
    }
}

/// Whether the number in `at..end` is really a pronoun, an idiom or part of a code ("B12").
pub(super) fn is_no_quantity(reply: &Utterance, at: usize, end: usize) -> bool {
    let glued_before = reply.is_glued(at) && reply.is_letters(at - 1);
    let hyphened = reply.joins_digits(back(at, 1), "-") && reply.is_letters(back(at, 2));
    // The first number of "5ft10" or "2x4" is only a part.
    let runs_on = || reply.is_glued(end + 1) && reply.is_digits(end + 1);
    let glued_after =
        reply.is_glued(end) && reply.is_letters(end) && (runs_on() || !units::may_touch_digits(reply.word(end)));
    let is_single_word = end == at + 1;
    glued_before
        || hyphened
        || glued_after
        || (is_single_word && reply.is(at, "one") && is_pronoun_one(reply, at))
        || (is_single_word && reply.is(at, "half") && lexicon::may_be_noun(reply, end))
}

word_list! { picks_one_out:
    "that" "this" "the" "which" "another" "other" "any" "no" "each" "every" "some" "either" "next" "last" "same"
    "different" "new" "good" "nice" "better" "cheaper" "right" "wrong"
}

word_list! { seeks: "find" "search" "finding" "suggest" "recommend" "locate" "pick" "choose" }

fn is_pronoun_one(reply: &Utterance, at: usize) -> bool {
    let next_at = reply.skip(at + 1, "-");
    let (before, next) = (reply.word_before(at), reply.word(next_at));
    if matches!(next, "way" | "moment" | "sec" | "second" | "another") || reply.phrase(next_at, "more thing").is_some()
    {
        return true;
    }
    if lexicon::may_be_noun(reply, next_at) && (super::cues::is_counted(next) || !picks_one_out(before)) {
        return false;
    }
    let is_described = |steps: usize| {
        let is_adjective = |at| reply.is_letters(at) && !lexicon::is_function_word(reply.word(at));
        let start = back(at, steps + 1);
        matches!(reply.word(start), "the" | "that" | "this" | "a" | "an") && (start + 1..at).all(is_adjective)
    };
    let seeker = if before == "me" { reply.word(back(at, 2)) } else { before };
    let is_request_to_change = matches!(reply.word(back(at, 2)), "make" | "change");
    let is_placed = matches!(next, "in" | "near" | "that" | "that's" | "which" | "where" | "with" | "around" | "from");
    let is_sought =
        matches!(before, "for" | "me") && reply.holds(at.saturating_sub(3)..at, &["look", "looking", "search"]);
    (picks_one_out(before) && !is_request_to_change)
        || is_described(1)
        || is_described(2)
        || seeks(seeker)
        || (is_placed && is_sought)
        || matches!(next, "that" | "which" | "where")
        || (next == "of" && !matches!(reply.word(next_at + 1), "us" | "each" | "them" | "those" | "these"))
}

/// Whether a number that ends here counts the noun after it.
pub(super) fn counts_something(reply: &Utterance, end: usize) -> bool {
    lexicon::may_be_noun(reply, end) || super::cues::counted_after(reply, end).is_some()
}

/// Rules out, cheaply, the "a", "the" and "in" that open no number, day or time.
pub(super) fn may_open(reply: &Utterance, at: usize) -> bool {
    let next = reply.word(at + 1);
    match reply.word(at) {
        "the" | "in" => reply.class(at + 1) != Class::Other || matches!(next, "week" | "month" | "current"),
        "a" | "an" => {
            reply.class(at + 1) != Class::Other
                || super::relative::is_unit(next)
                || matches!(next, "dollar" | "buck" | "euro" | "grand" | "pound")
        }
        _ => true,
    }
}
