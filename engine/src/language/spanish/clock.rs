//! Times of day.

use super::{Parsed, clause, lexicon, number, relative};
use crate::language::interface::{Class, Utterance, back};
use crate::language::shared::clock::{ClockFace, DayPart, SpokenTime, hour_in_parts, with_written_minutes};

fn part_named(word: &str) -> Option<DayPart> {
    match word {
        "madrugada" => Some(DayPart::Am),
        "manana" => Some(DayPart::Morning),
        "tarde" => Some(DayPart::Afternoon),
        "noche" | "anoche" => Some(DayPart::Night),
        _ => None,
    }
}

/// The part of the day that this token names. "Tarde" is also "late", and "una noche" is a count.
pub(super) fn day_part(reply: &Utterance, at: usize) -> Option<DayPart> {
    let before = reply.word_before(at);
    let follows_day =
        matches!(reply.class(back(at, 1)), Class::Weekday(_)) || matches!(before, "hoy" | "manana" | "ayer");
    let is_meant = match reply.word(at) {
        "anoche" | "madrugada" => true,
        "manana" => matches!(before, "la" | "esta" | "misma"),
        _ => matches!(before, "la" | "esta" | "misma" | "de") || follows_day,
    };
    part_named(reply.word(at)).filter(|_| is_meant)
}

/// The part of the day that a reply speaks of, if there is just one: "mañana por la tarde, a las 7".
pub(super) fn only_day_part(reply: &Utterance) -> Option<DayPart> {
    let mut parts = reply.all().filter_map(|at| Some((at, day_part(reply, at)?)));
    let (at, first) = parts.next()?;
    let is_ruled_out = clause::is_negated(reply, at) || reply.class(at + 1) == Class::Negation;
    (parts.all(|(_, part)| part == first) && !is_ruled_out).then_some(first)
}

/// The hour that a reply such as "de la tarde" or "pm" makes of an hour before noon.
pub(super) fn hour_in_day(reply: &Utterance, hour: u32) -> Option<u32> {
    let part = |at| match reply.word(at) {
        "desayuno" | "desayunar" | "temprano" => Some(DayPart::Morning),
        "cena" | "cenar" => Some(DayPart::Evening),
        "mediodia" => Some(DayPart::Pm).filter(|_| hour <= 3),
        "manana" if relative::is_tomorrow(reply, at) && reply.words(reply.all()).count() > 2 => None,
        "tarde" if matches!(reply.word_before(at), "mas" | "muy") => None,
        word => part_named(word).or_else(|| meridiem(reply, at).map(|(half, _)| half)),
    };
    let is_meant = |&at: &usize| !clause::is_negated(reply, at) && reply.class(at + 1) != Class::Negation;
    hour_in_parts(hour, reply.all().filter_map(|at| part(at).filter(|_| is_meant(&at))))
}

/// "pm", "a. m.", "p m".
fn meridiem(reply: &Utterance, at: usize) -> Parsed<DayPart> {
    let morning = reply.any_phrase(at, &["am", "a . m", "a m"]).map(|end| (DayPart::Am, end));
    let (part, end) = morning.or_else(|| Some((DayPart::Pm, reply.any_phrase(at, &["pm", "p . m", "p m"])?)))?;
    // The last stop of "p. m." also ends a sentence, unless a small letter or a digit follows.
    let is_inner_stop = reply.is(end, ".") && reply.is_word(end + 1) && !reply.is_capitalised(end + 1);
    Some((part, end + usize::from(is_inner_stop)))
}

/// The words after an hour that place it in the day: "pm", "de la tarde", "del mediodía".
pub(super) fn marked_part(reply: &Utterance, at: usize) -> Parsed<DayPart> {
    let noon = || reply.any_phrase(at, &["del mediodia", "del medio dia", "de mediodia"]).map(|end| (DayPart::Pm, end));
    let named = || {
        let name_at = reply.any_phrase(at, &["de la", "de"])?;
        Some((day_part(reply, name_at)?, name_at + 1))
    };
    meridiem(reply, at).or_else(noon).or_else(named)
}

/// A time of day. `elsewhere` gives the part of the day that the rest of the reply names.
///
/// With `may_be_count`, the "diez" of "diez para las ocho" is left to count people.
pub(super) fn time(
    reply: &Utterance,
    at: usize,
    may_be_count: bool,
    elsewhere: impl Fn() -> Option<DayPart>,
) -> Parsed<SpokenTime> {
    let (mut face, mut end) = minutes_first(reply, at, may_be_count).or_else(|| face(reply, at))?;
    let mut part = None;
    // These come in any order: "8 menos cuarto de la tarde", "8 pm menos cuarto".
    loop {
        if let Some((next, after)) = marked_part(reply, end) {
            (part, face.is_evident, end) = (part.or(Some(next)), true, after);
        } else if let Some(after) = reply.phrase(end, "en punto").or_else(|| hours_word(reply, at, end, &face)) {
            (face.is_evident, end) = (true, after);
        } else if let Some(with_minutes) = said_minutes(reply, at, end, face) {
            (face, end) = with_minutes;
        } else {
            break;
        }
    }
    let runs_on = lexicon::may_be_noun(reply, end) && (!is_introduced(reply, at) || reply.word(end).ends_with('s'))
        || matches!(reply.class(end), Class::Scale(_))
        || matches!(reply.class(reply.skip(end, "de")), Class::Month(_));
    if !face.is_evident && (runs_on || face.hour > 24) {
        return None;
    }
    // "Las doce de la mañana" is noon, and "las doce del día" too.
    face.is_24_hour |= face.hour == 12 && part == Some(DayPart::Morning);
    face.hour %= if face.minute == 0 && face.hour == 24 { 24 } else { u32::MAX };
    let is_bare = !face.is_evident && !is_introduced(reply, at);
    Some((SpokenTime { clock: face.settled(part, elsewhere), is_bare }, end))
}

/// The "horas" of "las 15 horas" and of "15:30 h". "Dos horas" is a length.
fn hours_word(reply: &Utterance, start: usize, at: usize, face: &ClockFace) -> Option<usize> {
    reply
        .any_phrase(at, &["horas", "hora", "hrs", "hr", "hs", "h"])
        .filter(|&end| !reply.is_any(end, &["de", "del"]) || !reply.is(at, "hora"))
        .filter(|_| {
            !reply.is(at, "hora")
                && (face.is_evident || is_introduced(reply, start) || (face.hour > 12 && reply.word(at).len() <= 3))
        })
}

/// "las 7", "15:30", "8.30", "20h30", "1140", "mediodía".
fn face(reply: &Utterance, at: usize) -> Parsed<ClockFace> {
    let start = reply.skip_any(at, &["las", "la", "el"]);
    for (names, hour) in [(["mediodia", "medio dia"], 12), (["medianoche", "media noche"], 0)] {
        if let Some(end) = reply.any_phrase(start, &names) {
            return Some((ClockFace { hour, is_24_hour: true, is_evident: true, ..ClockFace::default() }, end));
        }
    }
    if reply.is(at, "el") || reply.is_any(start, &["un", "uno"]) {
        return None;
    }
    let Some(hour) = reply.digits(start, 1..=4) else {
        let (hour, end) = number::below_hundred(reply, start)?;
        // In "las veinte y cinco" the five are minutes.
        let (hour, end) = if hour > 24 && reply.is(start, "veinte") { (20, start + 1) } else { (hour, end) };
        return Some((ClockFace { hour, ..ClockFace::default() }, end));
    };
    let face = ClockFace { hour, is_24_hour: reply.word(start).starts_with('0'), ..ClockFace::default() };
    if reply.word(start).len() > 2 {
        return (hour % 100 < 60).then_some((ClockFace { hour: hour / 100, minute: hour % 100, ..face }, start + 1));
    }
    if [":", ".", "h", "'"].iter().any(|mark| reply.joins_digits(start + 1, mark)) {
        let (face, end) = with_written_minutes(reply, start, face)?;
        return Some((ClockFace { is_evident: !reply.is(start + 1, "."), ..face }, end));
    }
    Some((face, start + 1))
}

/// "y media", "y veinte", "con diez", "treinta", "menos cuarto", after the hour that starts at `start`.
fn said_minutes(reply: &Utterance, start: usize, at: usize, face: ClockFace) -> Parsed<ClockFace> {
    if face.minute > 0 || face.less > 0 {
        return None;
    }
    let link_end = reply.skip_any(at, &["y", "con", "menos", "cero"]);
    let named = [("media", 30), ("cuarto", 15), ("un cuarto", 15), ("tres cuartos", 45)];
    let named = named
        .into_iter()
        .find_map(|(name, minutes)| Some((minutes, reply.phrase(link_end, name)?)))
        .filter(|_| link_end > at);
    let (minutes, end) = named.or_else(|| {
        let (minutes, number_end) =
            number::small(reply, link_end).filter(|_| !reply.is_any(link_end, &["un", "una"]))?;
        let end = reply.skip_any(number_end, &["minutos", "minuto", "min"]);
        let is_other = lexicon::may_be_noun(reply, end)
            && marked_part(reply, end).is_none()
            && !reply.is_any(end, &["horas", "hrs"])
            || matches!(reply.class(reply.skip(end, "de")), Class::Month(_) | Class::Scale(_))
            || (reply.is_glued(end) && reply.is_glued(end + 1));
        let is_usual = end > number_end || reply.is_any(start, &["las", "la"]) || minutes % 5 == 0;
        let is_second_end = reply.is(at, "y") && reply.word_before(start) == "entre";
        let least = if link_end > at { 1 } else { 10 };
        ((least..60).contains(&minutes) && is_usual && !is_other && !is_second_end).then_some((minutes, end))
    })?;
    let (minute, less) = if reply.is(at, "menos") { (0, minutes) } else { (minutes, 0) };
    Some((ClockFace { minute, less, ..face }, end))
}

/// "cuarto para las ocho", "diez para la una", "20 minutos pasadas las 8".
fn minutes_first(reply: &Utterance, at: usize, may_be_count: bool) -> Parsed<ClockFace> {
    let quarter = reply.any_phrase(at, &["un cuarto", "cuarto"]).map(|end| (15, end));
    let (minutes, number_end) =
        quarter.or_else(|| number::small(reply, at)).filter(|&(minutes, _)| (1..60).contains(&minutes))?;
    let link_at = reply.skip_any(number_end, &["minutos", "minuto", "min"]);
    let is_named = quarter.is_some() || link_at > number_end;
    let is_counted = may_be_count || matches!(reply.word_before(at), "para" | "somos" | "seremos" | "el" | "dia");
    let past = reply
        .any_phrase(link_at, &["pasados de", "pasadas de", "pasadas", "pasados", "despues de"])
        .filter(|_| is_named);
    let to = || {
        reply
            .any_phrase(link_at, &["para", "pa", "antes de"])
            .filter(|_| is_named || (matches!(minutes, 5 | 10 | 15 | 20 | 25) && !is_counted))
    };
    let hour_at = past.or_else(to).filter(|&hour_at| reply.is_any(hour_at, &["las", "la"]))?;
    let (face, end) = face(reply, hour_at).filter(|(face, _)| face.minute == 0)?;
    let (minute, less) = if past.is_some() { (minutes, 0) } else { (0, minutes) };
    Some((ClockFace { minute, less, is_evident: true, ..face }, end))
}

/// Whether the words that start here can only be a time: "a las 7", "sobre la una".
fn is_introduced(reply: &Utterance, at: usize) -> bool {
    reply.is_any(at, &["las", "la"])
        && reply.is_any(
            back(at, 1),
            &["a", "sobre", "hacia", "para", "son", "de", "desde", "hasta", "entre", "pasadas", "tipo"],
        )
}
