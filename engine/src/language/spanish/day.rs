//! Days named by the calendar: dates and weekdays.

use chrono::Weekday;

use super::number::{self, Senses};
use super::{Parsed, clock, cues, holidays, lexicon, money, relative};
use crate::language::interface::{Class, Day, DayBase, Utterance, WhichWeek, Year};
use crate::language::shared::date::{self, skip_joiner, written_year};

/// Any one day, or a period that was offered as one.
pub(super) fn day(reply: &Utterance, at: usize) -> Parsed<Day> {
    if let Some(holiday) = holidays::holiday(reply, at) {
        return Some(holiday);
    }
    let start = reply.skip(at, "el");
    if let Some((base, end)) = nth_weekday(reply, start).or_else(|| date(reply, at)) {
        let name_at = reply.skip_any(end, &[",", "(", ", que es", "que es"]);
        let weekday = weekday_name(reply, name_at).filter(|_| date_after_weekday(reply, name_at + 1).is_none());
        return Some((Day { weekday, ..base.into() }, if weekday.is_some() { name_at + 1 } else { end }));
    }
    if let Some(((weekday, which), end)) = weekday(reply, start) {
        return Some(match date_after_weekday(reply, end) {
            Some((base, end)) => (Day { weekday: Some(weekday), ..base.into() }, end),
            None => (DayBase::Weekday(weekday, which).into(), end),
        });
    }
    relative::near_day(reply, at).or_else(|| period(reply, at).map(|(base, end)| (base.into(), end)))
}

fn date_after_weekday(reply: &Utterance, end: usize) -> Parsed<DayBase> {
    let bare = || bare_day(reply, end).map(|(day, end)| (DayBase::DayOfMonth(day), end));
    date(reply, reply.skip(end, ",")).or_else(bare)
}

fn date(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let start = reply.skip(at, "el");
    let (unsaid_year, start) = match reply.word(start) {
        "proximo" => (Year::Coming, start + 1),
        "pasado" => (Year::Past, start + 1),
        _ => (Year::Unsaid, start),
    };
    let start = reply.skip(start, "dia");
    let full = numeric(reply, start)
        .or_else(|| day_first(reply, start))
        .or_else(|| month_first(reply, start))
        .or_else(|| year_first(reply, start));
    match full {
        Some((DayBase::Date { year: Year::Unsaid, month, day }, end)) => {
            let after = reply.any_phrase(end, &["proximo", "que viene"]).map(|end| (Year::Coming, end));
            let after = after.or_else(|| reply.phrase(end, "pasado").map(|end| (Year::Past, end)));
            let (year, end) = after.unwrap_or((unsaid_year, end));
            Some((DayBase::Date { year, month, day }, end))
        }
        None if unsaid_year != Year::Past => day_alone(reply, at, start),
        full => full,
    }
}

/// "21-04-2016", and "21/4 de 2016".
fn numeric(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    match date::numeric(reply, at)? {
        (DayBase::Numeric { first, second, year: Year::Unsaid }, end) => {
            let (year, end) = year(reply, end);
            Some((DayBase::Numeric { first, second, year }, end))
        }
        whole => Some(whole),
    }
}

/// An ordinal, or a number that is not the start of a time or of a longer number.
fn day_number(reply: &Utterance, at: usize) -> Parsed<u32> {
    number::ordinal(reply, at).or_else(|| {
        let (day, end) = number::small(reply, at).filter(|_| !reply.is(at, "una"))?;
        let goes_on = reply.joins_digits(end, ":") || matches!(reply.class(end), Class::Scale(_));
        (!goes_on && clock::marked_part(reply, end).is_none()).then_some((day, end))
    })
}

/// A number that could be a day of the month, with nothing after it that it could count or belong to.
pub(super) fn bare_day(reply: &Utterance, at: usize) -> Parsed<u32> {
    let (day, end) = day_number(reply, at).filter(|_| !reply.is(at, "un"))?;
    let is_rank = matches!(reply.class(at), Class::Ordinal(_)) && !reply.is(at, "primero");
    let goes_on = lexicon::may_be_noun(reply, end)
        || reply.class(end).is_number()
        || reply.joins_digits(end, ".")
        || reply.joins_digits(end, ",")
        || reply.any_phrase(end, &["de", "del", "%", "por ciento", "y media", "y cuarto"]).is_some();
    ((1..=31).contains(&day) && !is_rank && !goes_on).then_some((day, end))
}

fn month(reply: &Utterance, at: usize) -> Parsed<u32> {
    let Class::Month(month) = reply.class(at) else { return None };
    let has_stop =
        reply.word(at).len() <= 4 && reply.is(at + 1, ".") && (reply.is_digits(at + 2) || reply.is(at + 2, "de"));
    Some((month.into(), at + 1 + usize::from(has_stop)))
}

/// "3 de abril de 2026", "31-dic-1994", "14 del mes que viene", "9 del 8 de 1971".
fn day_first(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let (day, day_end) = day_number(reply, at)?;
    let link_end = reply.skip_any(day_end, &["de", "del"]);
    let is_linked = link_end > day_end;
    if let Some((months, end)) = relative::steps(reply, link_end, "mes").filter(|_| is_linked) {
        return Some((DayBase::InMonth { day, months }, end));
    }
    if let Some(end) = reply.phrase(day_end, "del mes").filter(|&end| !reply.is(end, "de")) {
        return Some((DayBase::DayOfMonth(day), end));
    }
    let numbered = || {
        let (month, end) =
            number::small(reply, link_end).filter(|&(month, _)| is_linked && (1..=12).contains(&month))?;
        let is_date = reply.is(day_end, "del") || year(reply, end).0 != Year::Unsaid;
        (is_date && !lexicon::may_be_noun(reply, end) && self::month(reply, reply.skip(end, "de")).is_none())
            .then_some((month, end))
    };
    let (month, end) = month(reply, skip_joiner(reply, link_end))
        .or_else(|| month(reply, reply.phrase(link_end, "mes de")?))
        .or_else(numbered)?;
    let (year, end) = year(reply, end);
    Some((DayBase::Date { year, month, day }, end))
}

/// "abril 3, 2026", "en mayo, el 3", "el mes que viene el 3".
fn month_first(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let linked = |end: usize| bare_day(reply, reply.skip(reply.phrase(reply.skip(end, ","), "el")?, "dia"));
    if let Some((months, end)) = relative::steps(reply, at, "mes") {
        return linked(end).map(|(day, end)| (DayBase::InMonth { day, months }, end));
    }
    let (month, end) = month(reply, at)?;
    let direct =
        || day_number(reply, skip_joiner(reply, end)).filter(|&(day, end)| day <= 31 && !is_counting(reply, end));
    let (day, end) = linked(end).or_else(direct)?;
    let (year, end) = year(reply, end);
    Some((DayBase::Date { year, month, day }, end))
}

/// "2020/sep/23".
fn year_first(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    date::year_first(reply, at, month, day_number)
}

fn is_counting(reply: &Utterance, at: usize) -> bool {
    cues::counted(reply.word(at)).is_some()
}

/// "el 14", "el día primero", "del 3", whose number starts at `start`.
fn day_alone(reply: &Utterance, at: usize, start: usize) -> Parsed<DayBase> {
    let is_led = start > at || matches!(reply.word_before(at), "del" | "al");
    let (day, end) = bare_day(reply, start).filter(|_| is_led)?;
    Some((DayBase::DayOfMonth(day), end))
}

/// The most marks and hesitations between a date and its year.
const LONGEST_PAUSE: usize = 6;

/// The year after a day and month, if there is one.
pub(super) fn year(reply: &Utterance, at: usize) -> (Year, usize) {
    let joined = skip_joiner(reply, at);
    if let Some(year) = written_year(reply, at + 1).filter(|_| joined > at || reply.is(at, "'")) {
        return (year, at + 2);
    }
    let is_pause = |at: &usize| matches!(reply.word(*at), "," | "." | "…") || lexicon::is_hesitation(reply.word(*at));
    let link_at = at + (at..at + LONGEST_PAUSE).take_while(is_pause).count();
    let link_end = reply.skip_any(link_at, &["de", "del", "en el", "en"]);
    if let Some((years, end)) = relative::steps(reply, link_end, "ano") {
        return (Year::Relative(years), end);
    }
    let start = reply.skip(link_end, "ano");
    let is_other = |end: usize| {
        let is_amount = money::amount(reply, start, Senses::default()).is_some_and(|(amount, _)| amount.is_money);
        is_amount || is_counting(reply, end) || clock::marked_part(reply, end).is_some() || reply.joins_digits(end, ":")
    };
    let typed = reply.digits(start, 4..=4).map(|year| (f64::from(year), start + 1));
    match typed.or_else(|| number::cardinal(reply, start)).filter(|&(_, end)| !is_other(end)) {
        Some((year @ 1500.0..2500.0, end)) if year.fract() == 0.0 => (Year::Full(year as i32), end),
        // "Del 85" is a year, and so is a last number that can be no day or hour.
        Some((year @ 0.0..100.0, end))
            if year.fract() == 0.0
                && !reply.is_any(start, &["un", "una"])
                && !reply.is_any(end, &["a", "de", "al"])
                && !lexicon::may_be_noun(reply, end)
                && (reply.is(link_at, "del") || (year > 31.0 && (reply.is(link_at, "de") || !reply.is_word(end)))) =>
        {
            (Year::TwoDigits(year as i32), end)
        }
        _ => (Year::Unsaid, at),
    }
}

pub(super) fn weekday_name(reply: &Utterance, at: usize) -> Option<Weekday> {
    let Class::Weekday(weekday) = reply.class(at) else { return None };
    // Domingo is also a man, and Santo Domingo a city.
    let is_in_name = |at: usize| {
        reply.is_capitalised(at) && lexicon::may_be_noun(reply, at) && reply.raw(at).contains(char::is_lowercase)
    };
    let is_name = weekday == Weekday::Sun
        && reply.is_capitalised(at)
        && reply.word_before(at) != "el"
        && (is_in_name(at + 1) || matches!(reply.word_before(at), "santo" | "llamo" | "soy" | "senor"));
    (!is_name).then_some(weekday)
}

/// "viernes", "este viernes", "viernes que viene", "viernes de la semana pasada", "la próxima semana el viernes".
fn weekday(reply: &Utterance, at: usize) -> Parsed<(Weekday, WhichWeek)> {
    if let Some((weeks, end)) = relative::steps(reply, at, "semana") {
        let name_at = reply.skip(reply.skip_any(end, &[",", "-"]), "el");
        return Some(((weekday_name(reply, name_at)?, WhichWeek::InWeek(weeks)), name_at + 1));
    }
    let start = reply.skip(at, "dia");
    let (which, name_at) = match (reply.word(start), reply.word(start + 1)) {
        ("este", "proximo") => (WhichWeek::Plain, start + 2),
        ("este", "pasado") => (WhichWeek::Last, start + 2),
        ("este", "mismo") => (WhichWeek::This, start + 2),
        ("este", _) => (WhichWeek::This, start + 1),
        ("proximo" | "siguiente", _) => (WhichWeek::Next, start + 1),
        ("pasado" | "ultimo", _) => (WhichWeek::Last, start + 1),
        _ => (WhichWeek::Plain, start),
    };
    let (weekday, end) = (weekday_name(reply, name_at)?, name_at + 1);
    let in_week = relative::steps(reply, reply.skip_any(end, &["de", ",", "en"]), "semana")
        .map(|(weeks, end)| (WhichWeek::InWeek(weeks), end));
    let coming = || {
        reply
            .any_phrase(end, &["que viene", "que entra", "proximo", "siguiente"])
            .map(|end| (if which == WhichWeek::This { WhichWeek::Plain } else { WhichWeek::Next }, end))
    };
    let past = || {
        reply
            .any_phrase(end, &["pasado", "anterior"])
            .filter(|&end| !reply.is(end, "manana") && !reply.is(end, "el"))
            .map(|end| (WhichWeek::Last, end))
    };
    let (which, end) = in_week.or_else(coming).or_else(past).unwrap_or((which, end));
    Some(((weekday, which), end))
}

/// "primer lunes de mayo", "último viernes de junio".
fn nth_weekday(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let (nth, name_at) = if reply.is(at, "ultimo") { (0, at + 1) } else { number::ordinal(reply, at)? };
    let (weekday, link_end) = (weekday_name(reply, name_at)?, reply.any_phrase(name_at + 1, &["de", "del"])?);
    let nth = u8::try_from(nth).ok()?;
    if let Some((months, end)) = relative::steps(reply, link_end, "mes") {
        return Some((DayBase::NthInMonth { nth, weekday, months }, end));
    }
    let Some((month, end)) = month(reply, link_end) else {
        return reply.any_phrase(link_end, &["mes", "cada mes"]).map(|end| (DayBase::Period, end));
    };
    let (year, end) = year(reply, end);
    Some((DayBase::NthWeekday { nth, weekday, month, year }, end))
}

/// "la semana que viene", "en marzo", "junio de 2027".
fn period(reply: &Utterance, at: usize) -> Parsed<DayBase> {
    let stepped = ["semana", "fin de semana", "mes", "ano"].iter().find_map(|unit| relative::steps(reply, at, unit));
    stepped.map(|(_, end)| (DayBase::Period, end)).or_else(|| {
        let (month, end) = month(reply, at).filter(|_| reply.word(at).len() > 3)?;
        let (year, end) = year(reply, end);
        let is_led = matches!(reply.word_before(at), "en" | "de" | "para" | "durante") && !reply.is_capitalised(end);
        let is_alone =
            (0..at).rev().chain(end..reply.len()).take(8).all(|at| !reply.is_word(at) || reply.is_filler(at));
        (year != Year::Unsaid || is_led || is_alone).then_some((DayBase::Month { year, month }, end))
    })
}
