//! Days and moments counted from now.

use super::number::{self, Senses};
use super::{Parsed, day, lexicon};
use crate::language::interface::{Day, DayBase, Utterance, Wanted};
use crate::language::shared::length::{LARGEST_COUNT, Length, RelativeTime, length};

const NEAR_DAYS: &[(&[&str], i32)] = &[
    (&["pasado manana", "pasando manana", "dia despues de manana"], 2),
    (&["dia de manana", "proximo dia", "dia siguiente", "siguiente dia"], 1),
    (
        &[
            "dia de hoy",
            "hoy",
            "esta manana",
            "esta tarde",
            "esta noche",
            "esta madrugada",
            "este mediodia",
            "esta misma tarde",
            "esta misma noche",
        ],
        0,
    ),
    (&["dia de ayer", "ayer", "anoche"], -1),
    (&["anteayer", "antier", "antes de ayer", "anteanoche", "antenoche", "dia antes de ayer"], -2),
];

/// "hoy", "esta tarde", "pasado mañana".
pub(super) fn near_day(reply: &Utterance, at: usize) -> Parsed<Day> {
    let start = reply.skip(at, "el");
    let named = NEAR_DAYS.iter().find_map(|&(names, days)| Some((days, reply.any_phrase(start, names)?)));
    let (days, end) = named.or_else(|| is_tomorrow(reply, at).then_some((1, at + 1)))?;
    Some((Day::from_today(days), end))
}

/// "Mañana" is the morning after an article, and as the whole answer to a question about the half of the day.
pub(super) fn is_tomorrow(reply: &Utterance, at: usize) -> bool {
    let answers_half_of_day = || {
        let question = Utterance::in_language(reply.question(), reply.language());
        reply.words(reply.all()).count() <= 2
            && question.holds(question.all(), &["la manana"])
            && question.holds(question.all(), &["la tarde"])
    };
    reply.is(at, "manana")
        && !lexicon::is_determiner(reply.word_before(at))
        && reply.word_before(at) != "media"
        && !answers_half_of_day()
}

/// "esta semana", "el mes que viene", "el año pasado": how many of `unit` from the present one.
pub(super) fn steps(reply: &Utterance, at: usize, unit: &str) -> Parsed<i32> {
    let start = reply.skip_any(at, &["el", "la"]);
    let step = |at: usize| match lexicon::stem(reply.word(at)) {
        "est" | "actual" | "present" => Some(0),
        "proxim" | "siguient" | "entrant" => Some(1),
        "pasad" | "anterior" | "ultim" => Some(-1),
        _ => None,
    };
    let Some(end) = reply.phrase(start, unit) else { return step(start).zip(reply.phrase(start + 1, unit)) };
    let coming = reply.any_phrase(end, &["que viene", "que entra"]).map(|end| (1, end));
    coming.or_else(|| Some((step(end).filter(|_| !reply.word(end).starts_with("est"))?, end + 1)))
}

fn length_of(unit: &str) -> Option<Length> {
    let none = Length::default();
    Some(match unit {
        "ano" | "anos" => Length { months: 12.0, ..none },
        "mes" | "meses" => Length { months: 1.0, ..none },
        "semana" | "semanas" => Length { days: 7.0, ..none },
        "dia" | "dias" => Length { days: 1.0, ..none },
        "hora" | "horas" | "hr" | "hrs" | "h" => Length { seconds: 3600.0, ..none },
        "minuto" | "minutos" | "min" | "mins" => Length { seconds: 60.0, ..none },
        "segundos" | "seg" => Length { seconds: 1.0, ..none },
        _ => return None,
    })
}

/// "tres días", "media hora", "hora y media", "un cuarto de hora".
fn part(reply: &Utterance, at: usize) -> Parsed<(f64, Length)> {
    let unsaid = || reply.is(at + 1, "y").then_some((1.0, at));
    let (count, end) = number::number(reply, at, Senses::default()).or_else(unsaid)?;
    let unit_at = reply.skip(end, "de");
    let unit = length_of(reply.word(unit_at)).filter(|_| (0.0..=LARGEST_COUNT).contains(&count))?;
    let rest = reply.phrase(unit_at + 1, "y").and_then(|start| number::fraction(reply, start));
    let (extra, end) = rest.filter(|&(_, end)| length_of(reply.word(end)).is_none()).unwrap_or((0.0, unit_at + 1));
    Some(((count + extra, unit), end))
}

/// "dentro de 3 días", "hace 2 horas", "dos días después del viernes", "de hoy en una semana".
///
/// With `counts_days`, "3 días desde el 2 de mayo" is a count and a date.
pub(super) fn reckoned(
    reply: &Utterance,
    at: usize,
    Wanted { counts_days, takes_time, .. }: Wanted,
) -> Parsed<RelativeTime> {
    let read = |at| length(reply, at, part, "y");
    if let Some((from, start)) = day::day(reply, at).and_then(|(from, end)| {
        Some((from, reply.any_phrase(reply.skip(end, ","), &["en", "dentro de", "de dentro de"])?))
    }) {
        // "De hoy en ocho" is a week from today, and "en quince" two.
        let weeks = [("ocho", 7.0), ("8", 7.0), ("quince", 14.0), ("15", 14.0)]
            .into_iter()
            .find(|(word, _)| reply.is(start, word));
        let idiom = weeks
            .map(|(_, days)| (Length { days, ..Length::default() }, reply.skip(start + 1, "dias")))
            .filter(|&(_, end)| !lexicon::may_be_noun(reply, end));
        let (length, end) = idiom.or_else(|| read(start)).filter(|(length, _)| length.seconds == 0.0)?;
        return Some((length.counted_from(from, 1.0)?, end));
    }
    // "Ahora" opens many a sentence that is about another time.
    let now = reply
        .any_phrase(at, &["ahora mismo", "ahorita mismo", "ya mismo"])
        .or(reply.phrase(at, "ahora").filter(|&end| end + 1 >= reply.len() && !reply.is_word(end)));
    if let Some(end) = now.filter(|_| takes_time) {
        return Some((RelativeTime::Seconds(0), end));
    }
    let lead_end = reply.skip_any(at, &["en", "dentro de", "de aqui a", "hace"]);
    let (length, end) = read(reply.skip_any(lead_end, &["unos", "unas"]))?;
    let (today, is_led) = (Day::from_today(0), lead_end > at);
    let link = reply.any_phrase(
        end,
        &["a partir de", "a partir del", "desde", "despues de", "despues del", "antes de", "antes del"],
    );
    let (from, sign, end) = match link {
        _ if reply.is(at, "hace") => (today, -1.0, end),
        Some(start) if let Some(end) = reply.any_phrase(start, &["ahora", "ahorita"]) => (today, 1.0, end),
        Some(start) => {
            let is_count = counts_days && !is_led && !reply.is_any(end, &["despues", "antes"]);
            let from = day::day(reply, start).filter(|_| length.seconds == 0.0);
            // A length from something that is no known day names no day either.
            let (from, after) = from.or(is_led.then_some((DayBase::Period.into(), start))).filter(|_| !is_count)?;
            (from, if reply.is(end, "antes") { -1.0 } else { 1.0 }, after)
        }
        None if reply.is(end, "atras") => (today, -1.0, end + 1),
        None if is_led => (today, 1.0, end),
        None => return None,
    };
    let is_figure_of_speech =
        reply.phrase(lead_end, "un minuto").is_some() || (length.seconds > 0.0 && from.base.is_period());
    Some((length.counted_from(from, sign).filter(|_| !is_figure_of_speech)?, end))
}
