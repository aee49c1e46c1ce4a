//! Amounts whose unit stands among their words: "an hour and a half", "5 feet 10 inches".

use super::{Parsed, cues, number, units};
use crate::language::interface::{Amount, Counted, Unit, Utterance, back};

/// With `measures`, some field converts units.
pub(super) fn compound(reply: &Utterance, at: usize, measures: bool) -> Parsed<Amount> {
    let is_unit = |at| {
        if measures {
            units::unit_named(reply.word(at)).is_some()
        } else {
            cues::counted(reply.word(at)).is_some_and(Counted::is_time)
        }
    };
    let is_one = matches!(reply.word(at), "a" | "an") && is_unit(at + 1);
    let (whole, end) = match () {
        _ if is_one => (1.0, at + 1),
        _ if is_unit(at) => (1.0, at),
        _ => number::number(reply, at, measures)?,
    };
    // "Half an hour", "three quarters of a mile".
    let unit_at = if whole < 1.0 { reply.skip(reply.skip(reply.skip(end, "of"), "an"), "a") } else { end };
    if !is_unit(unit_at) {
        return None;
    }
    let unit = units::unit_named(reply.word(unit_at)).filter(|_| measures);
    let after_pause = reply.skip(unit_at + 1, ",");
    let rest_at =
        reply.any_phrase(after_pause, &["and then another", "and another", "and", "plus", "&"]).unwrap_or(after_pause);
    let fraction = number::fraction(reply, rest_at)
        .filter(|&(part, end)| part < 1.0 && rest_at > unit_at + 1 && !is_unit(reply.skip(reply.skip(end, "an"), "a")));
    let (value, end) = match fraction.or_else(|| smaller_part(reply, rest_at, unit?)) {
        Some((part, end)) => (whole + part, end),
        // "A second" is a moment, and "an hour" an amount only for a field that measures.
        None if measures
            && (unit_at > end
                || (is_one
                    && !reply.is(unit_at, "second")
                    && !reply.is(unit_at, "minute")
                    && !reply.is(unit_at, "sec")
                    && !reply.class(back(at, 1)).is_number()
                    && units::unit_named(reply.word_before(at)).is_none())) =>
        {
            (whole, unit_at + 1)
        }
        None => return None,
    };
    Some((Amount { value, is_money: false, unit }, end))
}

/// The "10 inches" of "5 feet 10 inches", as a part of the larger unit. After feet and hours its own may go unsaid.
fn smaller_part(reply: &Utterance, at: usize, larger: Unit) -> Parsed<f64> {
    let (count, end) = number::number(reply, at, true)?;
    let usual = [(Unit::FOOT, Unit::INCH), (Unit::HOUR, Unit::MINUTE)].into_iter().find(|&(unit, _)| unit == larger);
    let unsaid = usual.filter(|_| !number::counts_something(reply, end)).map(|(_, smaller)| (smaller, end));
    let (smaller, end) = units::unit_named(reply.word(end)).map(|unit| (unit, end + 1)).or(unsaid)?;
    Some((count * smaller.share_of(larger).filter(|&share| share < 1.0)?, end))
}
