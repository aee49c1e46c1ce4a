//! `FORMAT_DATE`.

use chrono::{Datelike, Timelike};

use super::FunctionCall;
use super::date::zone_at;
use crate::expr::eval::{EvalFailure, EvalResult};
use crate::language::{Language, Spoken, Wording};
use crate::time::{Moment, Timestamp};

/// The tokens that count within a word too, as in `DDTHH`. Longer ones come first.
const PADDED_TOKENS: [&str; 8] = ["YYYY", "MMMM", "MMM", "MM", "DD", "HH", "mm", "ss"];
/// The letters that may stand alone as text: `a`, and those of `2031-07-05T02:15Z` and `19h05`.
const PLAIN_LETTERS: [&str; 5] = ["a", "A", "T", "Z", "h"];
const COST_PER_BYTE: usize = 4;

enum FormatPiece<'a> {
    Token(&'a str),
    Letters(String),
    Mark(char),
}

pub(super) fn format_date(call: &mut FunctionCall) -> EvalResult {
    let (date, format) = (call.text(0)?, call.text(1)?);
    if date.trim().is_empty() {
        return Ok("".into());
    }
    let zone = zone_at(call, 2)?;
    let moment = Moment::parse(&date, Timestamp::default());
    let mut moment = moment.ok_or(EvalFailure::new("FORMAT_DATE needs an ISO date, time, or date and time"))?;
    if let (Some(day), Some(time), Some(zone)) = (moment.day, moment.time, zone) {
        let local = zone.show(day.and_time(time).and_utc().fixed_offset());
        moment = Moment { day: Some(local.date_naive()), time: Some(local.time()) };
    }
    call.evaluator.spend(format.len() * COST_PER_BYTE)?;
    let mut filled = String::new();
    for piece in pieces(&format) {
        match piece {
            FormatPiece::Token(token) => filled.push_str(&token_text(token, moment, call.evaluator.scope.language())?),
            FormatPiece::Letters(letters) if looks_like_token(&letters) => {
                return Err(EvalFailure::new("FORMAT_DATE has no such token"));
            }
            FormatPiece::Letters(letters) => filled.push_str(&letters),
            FormatPiece::Mark(mark) => filled.push(mark),
        }
    }
    Ok(filled.into())
}

/// The first letters of a format that were meant as a token and are none, such as `yyyy`.
pub(in crate::expr) fn unknown_token(format: &str) -> Option<String> {
    pieces(format).into_iter().find_map(|piece| match piece {
        FormatPiece::Letters(letters) if looks_like_token(&letters) => Some(letters),
        _ => None,
    })
}

/// One letter, alone or repeated, is no word.
fn looks_like_token(letters: &str) -> bool {
    letters.bytes().all(|letter| letter.is_ascii() && letters.as_bytes().first() == Some(&letter))
        && !PLAIN_LETTERS.contains(&letters)
}

/// Short tokens count only as whole words, so that the `a` and `h` of "at the" stay as they are.
fn pieces(format: &str) -> Vec<FormatPiece<'_>> {
    let words = || format.split(|mark: char| !mark.is_alphabetic());
    let has_12_hours = words().any(|word| matches!(word.trim_end_matches(['a', 'A']), "h" | "hh"));
    let is_token = |word: &str| match word {
        "a" | "A" => has_12_hours,
        _ => matches!(word, "YY" | "M" | "D" | "Do" | "ddd" | "dddd" | "H" | "h" | "hh"),
    };
    let mut pieces = Vec::new();
    for piece in format.split_inclusive(|mark: char| !mark.is_alphabetic()) {
        let word = piece.trim_end_matches(|mark: char| !mark.is_alphabetic());
        let clock_part =
            word.strip_suffix(['a', 'A']).filter(|part| has_12_hours && matches!(*part, "h" | "hh" | "mm"));
        let (first, second) = word.split_at(clock_part.map_or(word.len(), str::len));
        let mut rest = piece;
        while let Some(next) = rest.chars().next() {
            let whole = if rest.len() == piece.len() { first } else { second };
            let padded = || PADDED_TOKENS.into_iter().find(|token| rest.starts_with(token));
            let token = Some(whole).filter(|whole| is_token(whole) && rest.starts_with(whole)).or_else(padded);
            match (token, pieces.last_mut()) {
                (Some(token), _) => pieces.push(FormatPiece::Token(token)),
                (None, _) if !next.is_alphabetic() => pieces.push(FormatPiece::Mark(next)),
                (None, Some(FormatPiece::Letters(letters))) => letters.push(next),
                (None, _) => pieces.push(FormatPiece::Letters(next.into())),
            }
            rest = rest.split_at(token.map_or(next.len_utf8(), str::len)).1;
        }
    }
    pieces
}

fn token_text(token: &str, moment: Moment, language: &dyn Language) -> EvalResult<String> {
    let say = |spoken| language.word(Wording::Spoken(spoken));
    let day = || moment.day.ok_or(EvalFailure::new("FORMAT_DATE was given a time, and its format needs a date"));
    let time = moment.time.unwrap_or_default();
    let (is_afternoon, hour_of_12) = time.hour12();
    let padded = |number: u32| format!("{number:0width$}", width = token.len());
    Ok(match token {
        "YYYY" => format!("{:04}", day()?.year()),
        "YY" => padded(day()?.year().unsigned_abs() % 100),
        "MMMM" => say(Spoken::Month(day()?.month())),
        "MMM" => language.word(Wording::ShortMonth(day()?.month())),
        "MM" | "M" => padded(day()?.month()),
        "DD" | "D" => padded(day()?.day()),
        "Do" => language.word(Wording::Ordinal(day()?.day().into())),
        "dddd" | "ddd" => say(Spoken::Weekday { day: day()?.weekday(), is_short: token == "ddd" }),
        "HH" | "H" => padded(time.hour()),
        "hh" | "h" => padded(hour_of_12),
        "mm" => padded(time.minute()),
        "ss" => padded(time.second()),
        "A" => say(Spoken::HalfOfDay { is_afternoon }).to_uppercase(),
        _ => say(Spoken::HalfOfDay { is_afternoon }),
    })
}
