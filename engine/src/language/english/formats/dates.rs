//! Reads words as the days, months and years of a date that a recogniser may have cut anywhere.

use super::characters::HOMOPHONE;
use super::{frame, sounds};
use crate::language::english::{digits, lexicon, number};
use crate::language::interface::{Class, Cost, DatePart, Span, Step, Traits, Utterance};

const STRAY_WORD: Cost = 12;
/// A number or a month that the recogniser made up.
const STRAY_PART: Cost = 40;

pub(super) fn steps(reply: &Utterance, span: Span) -> Vec<Step<DatePart>> {
    let core = frame::core(reply, span.clone(), &Traits::default(), |at| group(reply, at).is_some());
    let mut steps = Vec::new();
    for at in span.clone() {
        let mut add = |end: usize, part: Option<DatePart>, cost: Cost| {
            if end <= span.end {
                steps.push(Step { tokens: at..end, symbols: part.into_iter().collect(), cost });
            }
        };
        if !core.contains(&at) {
            add(at + 1, None, 0);
            continue;
        }
        if let Class::Month(month) = reply.class(at) {
            add(at + 1, Some(DatePart::Month(month.into())), 0);
            add(at + 1, None, STRAY_PART);
        } else if let Some((day, end)) = number::ordinal(reply, at) {
            add(end, Some(DatePart::Ordinal(day)), 0);
            add(end, None, STRAY_PART);
        } else if let Some((digits, end, cost)) = group(reply, at) {
            if let Some((sum, end, extra)) = with_units(reply, &digits, end) {
                add(end, Some(DatePart::Digits(sum.to_string())), cost + extra);
            }
            // "11:00" is an eleven that was taken for a time.
            if let Some(end) = reply.phrase(end, ": 00") {
                add(end, Some(DatePart::Digits(digits.clone())), HOMOPHONE);
            }
            add(end, None, if cost > 0 || reply.is(at, "oh") { STRAY_WORD } else { STRAY_PART });
            add(end, Some(DatePart::Digits(digits)), cost);
        } else if reply.class(at) != Class::Negation {
            add(at + 1, None, if is_link(reply, at) { 0 } else { STRAY_WORD });
        }
    }
    steps
}

/// A group of digits, its end and its cost.
fn group(reply: &Utterance, at: usize) -> Option<(String, usize, Cost)> {
    let mut digits = String::new();
    if let Some(end) = digits::push_group(reply, at, &mut digits) {
        return Some((digits, end, 0));
    }
    let word = reply.word(at);
    let mut sounds_like = sounds::homophone(word).into_iter().chain(sounds::near_homophones(word).iter().copied());
    let digit = sounds_like.find(|text| text.parse::<u8>().is_ok()).filter(|_| word != "it")?;
    Some((digit.to_owned(), at + 1, HOMOPHONE))
}

/// A round number and the rest of it, which a recogniser wrote apart: "1940 1", "2000 and 11", "20 4".
fn with_units(reply: &Utterance, round: &str, end: usize) -> Option<(u32, usize, Cost)> {
    let (room, cost) = match round.as_bytes() {
        b"2000" | b"1900" => (100, 0),
        [b'1', b'9', b'2'..=b'9', b'0'] | [b'2', b'0', b'2'..=b'9', b'0'] => (10, 0),
        [b'2'..=b'9', b'0'] => (10, 2 * HOMOPHONE),
        _ => return None,
    };
    let start = if room == 100 { reply.skip(end, "and") } else { end };
    let (units, end, extra) = match number::ordinal(reply, start) {
        Some((units, end)) => (units, end, HOMOPHONE),
        None => group(reply, start).and_then(|(digits, end, cost)| Some((digits.parse().ok()?, end, cost)))?,
    };
    (1..room).contains(&units).then_some((round.parse::<u32>().ok()? + units, end, cost + extra))
}

fn is_link(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    !reply.is_word(at)
        || lexicon::is_filler(word)
        || matches!(reply.class(at), Class::Weekday(_))
        || matches!(word, "of" | "the" | "in" | "on" | "day" | "month" | "year" | "slash" | "dash" | "dot" | "stroke")
}
