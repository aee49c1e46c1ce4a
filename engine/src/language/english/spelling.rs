//! Codes that are spelled out, or typed in pieces.

use super::{digits, lexicon};
use crate::language::interface::{Span, Utterance};

#[rustfmt::skip]
pub(super) const RADIO_WORDS: &[&str] = &[
    "alpha", "alfa", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliet", "juliett",
    "kilo", "lima", "mike", "november", "oscar", "papa", "quebec", "romeo", "sierra", "tango", "uniform", "victor",
    "whiskey", "whisky", "xray", "yankee", "zulu",
];

/// A longest row of the pieces that codes are made of.
pub(super) struct CodeRun {
    pub(super) span: Span,
    /// With no spaces or commas, and spelled letters in capitals.
    pub(super) joined: String,
}

/// The ways to write the code that starts here: as typed, joined, with the letter O, and without dashes.
pub(super) fn codes(reply: &Utterance, at: usize) -> Vec<(Span, String)> {
    let Some(run) = code_run(reply, at, reply.len(), true) else { return Vec::new() };
    let shorter =
        without_stray_words(reply, run.span.clone()).filter_map(|span| code_run(reply, span.start, span.end, true));
    let mut runs: Vec<_> = std::iter::once(run).chain(shorter).collect();
    if is_article(reply, at) {
        runs.sort_by_key(|run| run.span.start == at);
    }
    let mut codes = Vec::new();
    for CodeRun { span, joined } in runs {
        let with_letter_o = code_run(reply, span.start, span.end, false).map(|run| run.joined);
        let without_dashes = joined.replace('-', "");
        let texts =
            [reply.slice(span.clone()).to_owned(), joined].into_iter().chain(with_letter_o).chain([without_dashes]);
        codes.extend(texts.map(|text| (span.clone(), text)));
    }
    codes.extend(typed_in_small_letters(reply, at).map(|span| (span.clone(), reply.slice(span).to_owned())));
    codes.dedup();
    codes
}

/// A short reply that is all a code, though some of its pieces look like words: "it's kd19 xrt".
fn typed_in_small_letters(reply: &Utterance, at: usize) -> Option<Span> {
    const MOST_TOKENS: usize = 12;
    let is_piece = |at: &usize| reply.is_word(*at) && !lexicon::is_function_word(reply.word(*at));
    let mut tokens = (reply.len() <= MOST_TOKENS).then(|| reply.all().filter(is_piece))?;
    let span = tokens.clone().next()?..tokens.next_back()? + 1;
    (span.contains(&at) && span.clone().any(|at| reply.is_digits(at))).then_some(span)
}

/// Whether this "a" is written unlike the code after it, which has capitals or is typed in pieces: "a M1 1AE".
fn is_article(reply: &Utterance, at: usize) -> bool {
    let is_typed = reply.is_letters(at + 1) && reply.is_glued(at + 2) && reply.is_digits(at + 2);
    let is_small = reply.raw(at) == "a" && reply.is_capitalised(at + 1);
    reply.is(at, "a") && (is_small || is_typed && (at == 0 || reply.raw(at) == "a"))
}

/// The run that starts here and ends by `limit`. A spoken "o" is a letter or a zero, as `o_is_zero` says.
pub(super) fn code_run(reply: &Utterance, at: usize, limit: usize, o_is_zero: bool) -> Option<CodeRun> {
    let mut joined = String::new();
    let mut end = push_piece(reply, at, o_is_zero, &mut joined)?;
    while end < limit {
        let kept = joined.len();
        let dash_at = reply.skip(end, ",");
        let is_dash = matches!(reply.word(dash_at), "-" | "dash" | "hyphen");
        let is_dot = reply.is(end, ".") && (reply.is_glued(end + 1) || reply.word(end - 1).len() == 1);
        let next = if is_dash { reply.skip(dash_at + 1, ",") } else { dash_at + usize::from(is_dot) };
        if is_dash {
            joined.push('-');
        }
        match (next < limit).then(|| push_piece(reply, next, o_is_zero, &mut joined)).flatten() {
            Some(after) => end = after,
            None => {
                joined.truncate(kept);
                break;
            }
        }
    }
    Some(CodeRun { span: at..end, joined })
}

fn push_piece(reply: &Utterance, at: usize, o_is_zero: bool, joined: &mut String) -> Option<usize> {
    if !reply.is_word(at) {
        return None;
    }
    let end = typed_word_end(reply, at);
    if (at..end).any(|at| reply.is_digits(at)) {
        joined.push_str(reply.slice(at..end));
        return Some(end);
    }
    let is_exclamation = reply.is(at, "oh") && joined.is_empty() && reply.is(at + 1, ",");
    if (o_is_zero || !reply.is(at, "o"))
        && !is_exclamation
        && let Some(end) = digits::push_group(reply, at, joined)
    {
        return Some(end);
    }
    let times = match reply.word(at) {
        "double" => 2,
        "triple" => 3,
        _ => 1,
    };
    if let Some((letter, end)) = letter(reply, at + usize::from(times > 1)) {
        joined.extend(std::iter::repeat_n(letter, times));
        return Some(end);
    }
    let raw = reply.raw(at);
    (raw.len() <= 4 && raw.bytes().all(|byte| byte.is_ascii_uppercase())).then(|| {
        joined.push_str(raw);
        at + 1
    })
}

/// The end of a word such as "KR2087" or "ab-12_c". The look ahead for a digit is short, so that reading stays linear.
fn typed_word_end(reply: &Utterance, at: usize) -> usize {
    const LOOK_AHEAD: usize = 16;
    let (mut end, mut has_digit) = (at + 1, reply.is_digits(at));
    while reply.is_glued(end) && (has_digit || end < at + LOOK_AHEAD) {
        let is_link = matches!(reply.word(end), "-" | "_" | "/") && reply.is_glued(end + 1) && reply.is_word(end + 1);
        if !reply.is_word(end) && !is_link {
            break;
        }
        has_digit |= reply.is_digits(end);
        end += 1;
    }
    end
}

/// "k", "kilo", "K as in kilo", "K for king".
pub(super) fn letter(reply: &Utterance, at: usize) -> Option<(char, usize)> {
    if let Some(end) = reply.any_phrase(at, &["x - ray", "x ray"]) {
        return Some(('X', end));
    }
    let word = reply.word(at);
    let first = word.chars().next().filter(char::is_ascii_alphabetic)?;
    if word.len() > 1 {
        return RADIO_WORDS.contains(&word).then_some((first.to_ascii_uppercase(), at + 1));
    }
    let example_at =
        reply.any_phrase(at + 1, &["as in", "for", "like"]).filter(|&at| reply.word(at).starts_with(first));
    Some((first.to_ascii_uppercase(), example_at.map_or(at + 1, |at| at + 1)))
}

/// The span without an "a", "I" or "OK" at its start, at its end, and at both: they may be only words.
pub(super) fn without_stray_words(reply: &Utterance, span: Span) -> impl Iterator<Item = Span> {
    let is_stray = |at: usize| matches!(reply.word(at), "a" | "i" | "ok" | "oh");
    let is_apart = |at: usize| !reply.is_glued(at) || reply.is(at, ",");
    let start = (is_stray(span.start) && is_apart(span.start + 1)).then_some(span.start + 1);
    let end = (is_stray(span.end - 1) && is_apart(span.end - 1)).then_some(span.end - 1);
    let spans = [
        start.map(|start| start..span.end),
        end.map(|end| span.start..end),
        start.zip(end).map(|(start, end)| start..end),
    ];
    spans.into_iter().flatten().filter(|span| span.start < span.end).map(|span| reply.trim(span))
}
