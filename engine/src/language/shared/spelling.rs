//! Codes that are spelled out, or typed in pieces.

use super::digits::DigitWords;
use super::{Grammar, TokenTest, Words};
use crate::language::interface::*;

/// The international spelling alphabet.
#[rustfmt::skip]
pub(crate) const RADIO_WORDS: &[&str] = &[
    "alpha", "alfa", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliet", "juliett",
    "kilo", "lima", "mike", "november", "oscar", "papa", "quebec", "romeo", "sierra", "tango", "uniform", "victor",
    "whiskey", "whisky", "xray", "yankee", "zulu",
];

/// A longest row of the pieces that codes are made of.
pub(crate) struct CodeRun {
    pub(crate) span: TokenSpan,
    /// With no spaces or commas, and spelled letters in capitals.
    pub(crate) joined: String,
}

pub(crate) struct SpellingWords {
    pub(crate) digits: &'static DigitWords,
    /// A letter as a capital: by itself, by its name, or with an example.
    pub(crate) letter: Grammar<char>,
    /// Whether a letter that opens a code is more likely an article.
    pub(crate) is_article: TokenTest,
    /// Characters that are words too.
    pub(crate) stray: Words,
}

impl SpellingWords {
    /// The ways to write the code that starts here: as typed, joined, with the letter O, and without dashes.
    pub(crate) fn codes(&self, reply: &Utterance, at: usize) -> Vec<(TokenSpan, String)> {
        let Some(run) = self.code_run(reply, at, reply.len(), true) else { return Vec::new() };
        let shorter = self
            .without_stray_words(reply, run.span.clone())
            .filter_map(|span| self.code_run(reply, span.start, span.end, true));
        let mut runs: Vec<_> = std::iter::once(run).chain(shorter).collect();
        if (self.is_article)(reply, at) {
            runs.sort_by_key(|run| run.span.start == at);
        }
        let mut codes = Vec::new();
        for CodeRun { span, joined } in runs {
            let with_letter_o = self.code_run(reply, span.start, span.end, false).map(|run| run.joined);
            let without_dashes = joined.replace('-', "");
            let texts =
                [reply.slice(span.clone()).to_owned(), joined].into_iter().chain(with_letter_o).chain([without_dashes]);
            codes.extend(texts.map(|text| (span.clone(), text)));
        }
        codes.extend(typed_in_small_letters(reply, at).map(|span| (span.clone(), reply.slice(span).to_owned())));
        codes.dedup();
        codes
    }

    /// The run that starts here and ends by `limit`. A spoken "o" is a letter or a zero, as `o_is_zero` says.
    pub(crate) fn code_run(&self, reply: &Utterance, at: usize, limit: usize, o_is_zero: bool) -> Option<CodeRun> {
        let mut joined = String::new();
        let mut end = self.push_piece(reply, at, o_is_zero, &mut joined)?;
        while end < limit {
            let kept = joined.len();
            let dash_at = reply.skip(end, ",");
            let is_hesitation = (self.digits.is_hesitation)(reply.word(dash_at)) && reply.is(dash_at + 1, ",");
            let dash_at = if is_hesitation { dash_at + 2 } else { dash_at };
            let is_dash = reply.is(dash_at, "-") || reply.is_any(dash_at, self.digits.dash);
            // A recogniser may write the pause between two groups of digits as a full stop.
            let parts_groups = || {
                reply.is_digits(end - 1) && reply.is_digits(end + 1) && !(self.digits.counts_something)(reply, end + 2)
            };
            let is_dot =
                reply.is(end, ".") && (reply.is_glued(end + 1) || reply.word(end - 1).len() == 1 || parts_groups());
            let next = if is_dash { reply.skip(dash_at + 1, ",") } else { dash_at + usize::from(is_dot) };
            if is_dash {
                joined.push('-');
            }
            match (next < limit).then(|| self.push_piece(reply, next, o_is_zero, &mut joined)).flatten() {
                Some(after) => end = after,
                None => {
                    joined.truncate(kept);
                    break;
                }
            }
        }
        Some(CodeRun { span: at..end, joined })
    }

    fn push_piece(&self, reply: &Utterance, at: usize, o_is_zero: bool, joined: &mut String) -> Option<usize> {
        if !reply.is_word(at) {
            return None;
        }
        let end = typed_word_end(reply, at);
        if (at..end).any(|at| reply.is_digits(at)) {
            joined.push_str(reply.slice(at..end));
            return Some(end);
        }
        let is_exclamation = joined.is_empty() && (self.digits.is_exclamation)(reply, at);
        if (o_is_zero || !reply.is(at, "o"))
            && !is_exclamation
            && let Some(end) = (self.digits.push_group)(reply, at, joined)
        {
            return Some(end);
        }
        let times = (self.digits.repeats)(reply.word(at)).unwrap_or(1);
        if let Some((letter, end)) = (self.letter)(reply, at + usize::from(times > 1)) {
            joined.extend(std::iter::repeat_n(letter, times));
            return Some(end);
        }
        let raw = reply.raw(at);
        (raw.len() <= 4 && raw.bytes().all(|byte| byte.is_ascii_uppercase())).then(|| {
            joined.push_str(raw);
            at + 1
        })
    }

    /// The span without an "a", "I" or "OK" at its start, at its end, and at both: they may be only words.
    pub(crate) fn without_stray_words(&self, reply: &Utterance, span: TokenSpan) -> impl Iterator<Item = TokenSpan> {
        let is_stray = |at: usize| reply.is_any(at, self.stray);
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
}

/// A short reply that is all a code, though some of its pieces look like words: "it's kd19 xrt".
fn typed_in_small_letters(reply: &Utterance, at: usize) -> Option<TokenSpan> {
    const MOST_TOKENS: usize = 12;
    let is_piece = |at: &usize| reply.is_word(*at) && !reply.is_function_word(*at);
    let mut tokens = (reply.len() <= MOST_TOKENS).then(|| reply.all().filter(is_piece))?;
    let span = tokens.clone().next()?..tokens.next_back()? + 1;
    (span.contains(&at) && span.clone().any(|at| reply.is_digits(at))).then_some(span)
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
