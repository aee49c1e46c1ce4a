//! Times of day.

use super::lexicon;
use super::{Parsed, clause, number};
use crate::language::interface::{Class, Utterance, back};
use crate::language::shared::clock::{ClockFace, DayPart, SpokenTime, hour_in_parts, with_written_minutes};

word_list! {
    /// Every time that is more than a bare number holds one of these.
    pub(super) is_sign_of_time:
    ":" "am" "pm" "m" "a" "p" "o'clock" "oclock" "clock" "hours" "hrs" "morning" "afternoon" "evening" "night" "noon"
    "midday" "midnight" "mid" "half" "quarter" "quarters" "past" "minutes" "minute" "mins" "min"
}

pub(super) fn day_part(word: &str) -> Option<DayPart> {
    match word {
        "morning" => Some(DayPart::Morning),
        "afternoon" => Some(DayPart::Afternoon),
        "evening" => Some(DayPart::Evening),
        "night" | "tonight" | "tonite" => Some(DayPart::Night),
        _ => None,
    }
}

/// The part of the day that a reply speaks of, if there is just one: "tomorrow evening, say at 7".
pub(super) fn only_day_part(reply: &Utterance) -> Option<DayPart> {
    let is_meant = |&at: &usize| {
        reply.class(at) == Class::Opener && !matches!(reply.word_before(at), "good" | "a" | "per" | "one" | "1")
    };
    let mut parts = reply.all().filter(is_meant).filter_map(|at| day_part(reply.word(at)));
    let first = parts.next()?;
    (parts.all(|part| part == first) && !reply.all().any(|at| reply.class(at) == Class::Negation)).then_some(first)
}

/// The hour that a reply such as "in the evening" or "pm" makes of an hour before noon.
pub(super) fn hour_in_day(reply: &Utterance, hour: u32) -> Option<u32> {
    // The "am" of "I am not sure" is a verb.
    let half = |at| {
        meridiem(reply, at).filter(|_| reply.word_before(at) != "i" && !reply.is(at + 1, "i")).map(|(half, _)| half)
    };
    let meal = |at| match reply.word(at) {
        "breakfast" => Some(DayPart::Morning),
        "dinner" | "supper" => Some(DayPart::Evening),
        _ => None,
    };
    // "I work in the morning" rules the morning out.
    let is_taken = reply.holds(reply.all(), &["i work", "working", "at work", "busy", "away", "asleep"]);
    let is_meant = |&at: &usize| {
        !matches!(reply.word_before(at), "good" | "before" | "after") && !clause::is_negated(reply, at) && !is_taken
    };
    let parts = reply
        .all()
        .filter_map(|at| half(at).or_else(|| day_part(reply.word(at))).or_else(|| meal(at)).filter(|_| is_meant(&at)));
    hour_in_parts(hour, parts)
}

/// "pm", "a.m.", "p m", and the "p" of "9p".
pub(super) fn meridiem(reply: &Utterance, at: usize) -> Parsed<DayPart> {
    let (part, is_whole) = match reply.word(at) {
        "am" => (DayPart::Am, true),
        "pm" => (DayPart::Pm, true),
        "a" => (DayPart::Am, false),
        "p" => (DayPart::Pm, false),
        _ => return None,
    };
    if is_whole {
        return Some((part, at + 1));
    }
    if let Some(end) = reply.any_phrase(at + 1, &[". m", "m"]) {
        // The last stop of "p.m." also ends a sentence, unless a small letter or a digit follows.
        let is_inner_stop = reply.is(end, ".") && reply.is_word(end + 1) && !reply.is_capitalised(end + 1);
        return Some((part, end + usize::from(is_inner_stop)));
    }
    let is_led = matches!(reply.word(back(at, 2)), "at" | ":" | "around" | "by");
    (is_led && reply.is_glued(at) && !reply.is_capitalised(at)).then_some((part, at + 1))
}

/// A time of day. `elsewhere` gives the part of the day that the rest of the reply names.
pub(super) fn time(reply: &Utterance, at: usize, elsewhere: impl Fn() -> Option<DayPart>) -> Parsed<SpokenTime> {
    let (before, start) = leading_part(reply, at).map_or((None, at), |(part, end)| (Some(part), end));
    let (mut face, mut end) = relative_face(reply, start).or_else(|| face(reply, start))?;
    if let Some(after) = reply.any_phrase(end, &["o'clock", "oclock", "o clock", "o ' clock", "o \" clock"]) {
        (face.is_evident, end) = (true, after);
    }
    let end = reply.skip(end, "ish");
    let (half, end) = meridiem(reply, end).map_or((None, end), |(half, end)| (Some(half), end));
    let (after, end) = trailing_part(reply, end, half.is_some() || face.is_evident)
        .map_or((None, end), |(part, end)| (Some(part), end));
    let is_evident = face.is_evident || half.is_some() || after.is_some();
    let runs_on =
        lexicon::may_be_noun(reply, end) || matches!(reply.class(end), Class::Scale(_)) || reply.is(end, "of");
    if !is_evident && (runs_on || face.hour > 24) {
        return None;
    }
    let clock = face.settled(half.or(after).or(before), elsewhere);
    Some((SpokenTime { clock, is_bare: !is_evident && before.is_none() }, end))
}

/// "evening 6:45", "in the morning at 7".
fn leading_part(reply: &Utterance, at: usize) -> Parsed<DayPart> {
    let part = day_part(reply.word(at)).filter(|_| !reply.word(at).starts_with("to"))?;
    let is_counted_or_greeting =
        reply.word_before(at) == "good" || (part == DayPart::Night && !matches!(reply.word_before(at), "at" | "the"));
    let end = at + 1 + usize::from(matches!(reply.word(at + 1), "at" | "around" | "about"));
    (!is_counted_or_greeting).then_some((part, end))
}

/// "in the morning", "at night", "evening".
fn trailing_part(reply: &Utterance, at: usize, is_evident: bool) -> Parsed<DayPart> {
    let name_at = reply.any_phrase(at, &["in the", "in", "at", "of the", "on the"]).unwrap_or(at);
    let part = day_part(reply.word(name_at)).filter(|_| !reply.word(name_at).starts_with("to"))?;
    // In "for 2 in the evening at 7" the evening belongs to the 7.
    let has_own_time = face(reply, reply.skip(name_at + 1, "at"))
        .is_some_and(|(_, end)| !lexicon::may_be_noun(reply, end) && !matches!(reply.class(end), Class::Month(_)));
    let is_counted = name_at == at && (part == DayPart::Night || lexicon::may_be_noun(reply, at + 1));
    (is_evident || !(has_own_time || is_counted)).then_some((part, name_at + 1))
}

fn named_hour(reply: &Utterance, at: usize) -> Parsed<u32> {
    let noon = reply.any_phrase(at, &["noon", "midday", "mid - day", "mid day"]).map(|end| (12, end));
    noon.or_else(|| reply.any_phrase(at, &["midnight", "mid - night", "mid night"]).map(|end| (0, end)))
}

/// "15:30", "8.30", "730", "seven oh five", "noon".
fn face(reply: &Utterance, at: usize) -> Parsed<ClockFace> {
    let is_twelve = matches!(reply.word(at), "12" | "twelve");
    let name_at = if is_twelve { reply.any_phrase(at + 1, &[": 00", "o'clock"]).unwrap_or(at + 1) } else { at };
    if let Some((hour, end)) = named_hour(reply, name_at) {
        return Some((ClockFace { hour, is_24_hour: true, is_evident: true, ..ClockFace::default() }, end));
    }
    if reply.is_digits(at) {
        return written_face(reply, at);
    }
    let after_oh = reply.skip(at, "oh");
    let (hour, end) = number::below_hundred(reply, after_oh)?;
    if reply.is(end, "hundred") && (after_oh > at || hour > 12 || reply.is(end + 1, "hours")) {
        return Some((
            ClockFace { hour, is_24_hour: true, is_evident: reply.is(end + 1, "hours"), ..ClockFace::default() },
            reply.skip(end + 1, "hours"),
        ));
    }
    let minutes = spoken_minutes(reply, reply.skip(end, "-"));
    let (minute, end) = minutes.unwrap_or((0, end));
    Some((ClockFace { hour, minute, is_24_hour: after_oh > at && minutes.is_some(), ..ClockFace::default() }, end))
}

fn spoken_minutes(reply: &Utterance, at: usize) -> Parsed<u32> {
    if matches!(reply.word(at), "oh" | "o" | "zero") {
        return number::small(reply, at + 1).filter(|&(minute, _)| minute < 10);
    }
    number::small(reply, at).filter(|&(minute, end)| {
        (10..60).contains(&minute)
            && !matches!(reply.class(end), Class::Month(_))
            && number::ordinal(reply, at).is_none()
    })
}

fn written_face(reply: &Utterance, at: usize) -> Parsed<ClockFace> {
    let is_24_hour = reply.word(at).starts_with('0');
    let mut face = ClockFace { hour: reply.digits(at, 1..=4)?, is_24_hour, ..ClockFace::default() };
    if reply.word(at).len() > 2 {
        (face.hour, face.minute) = (face.hour / 100, face.hour % 100);
        let is_military = reply.word(at).len() == 4 && matches!(reply.word(at + 1), "hours" | "hrs");
        face.is_24_hour |= is_military;
        face.is_evident = is_military && face.hour < 24;
        return (face.minute < 60).then_some((face, at + 1 + usize::from(is_military)));
    }
    if reply.joins_digits(at + 1, ":") || reply.joins_digits(at + 1, ".") {
        return with_written_minutes(reply, at, face);
    }
    let (minute, end) =
        spoken_minutes(reply, at + 1).filter(|&(_, end)| !reply.joins_digits(end, ":")).unwrap_or((0, at + 1));
    Some((ClockFace { minute, ..face }, end))
}

/// "half past three", "quarter to 7", "twenty minutes past five".
fn relative_face(reply: &Utterance, at: usize) -> Parsed<ClockFace> {
    let start = reply.skip(at, "a");
    let (minutes, link_at, is_named) = match reply.word(start) {
        "half" => (30, start + 1, true),
        "quarter" => (15, start + 1, true),
        "three" if reply.is(start + 1, "quarters") => (45, start + 2, true),
        _ => {
            let (minutes, end) = number::small(reply, at).filter(|&(minutes, _)| (1..60).contains(&minutes))?;
            let has_unit = matches!(reply.word(end), "minutes" | "minute" | "mins" | "min");
            (minutes, end + usize::from(has_unit), has_unit)
        }
    };
    let link_at = reply.skip(link_at, "-");
    if let Some((hour, end)) = number::small(reply, link_at).filter(|&(hour, _)| reply.is(at, "half") && hour <= 12) {
        return Some((ClockFace { hour, minute: 30, ..ClockFace::default() }, end));
    }
    // "Ten to six" is a time, where "5 to 7" and "from five to seven" are ranges.
    let is_usual = is_named
        || (minutes > 12
            && !matches!(reply.word_before(at), "from" | "between")
            && number::small(reply, link_at + 1).is_some_and(|(hour, _)| hour <= 12))
        || (!reply.is_digits(at)
            && matches!(minutes, 5 | 10 | 20 | 25)
            && !matches!(reply.word_before(at), "from" | "between"));
    let is_past = match reply.word(link_at) {
        "past" => true,
        "after" if is_usual => true,
        "to" | "till" | "til" | "before" if is_usual => false,
        _ => return None,
    };
    let (face, end) =
        face(reply, reply.skip(link_at + 1, "-")).filter(|(face, _)| face.minute == 0 && face.hour <= 24)?;
    let is_evident = is_named || is_past || face.is_evident;
    let (minute, less) = if is_past { (minutes, 0) } else { (0, minutes) };
    Some((ClockFace { minute, less, is_evident, ..face }, end))
}

/// Whether a bare number in `at..end` is introduced as a time: "at 7", "at about 7", "10, tonight".
pub(super) fn is_introduced(reply: &Utterance, at: usize, end: usize) -> bool {
    let is_rough = matches!(reply.word_before(at), "around" | "about");
    let is_before_part = reply
        .any_phrase(reply.skip(end, ","), &["tonight", "this morning", "this afternoon", "this evening"])
        .is_some();
    matches!(reply.word_before(at - usize::from(is_rough)), "at" | "@")
        || (is_before_part && reply.word_before(at) != "for")
}
