//! Email addresses that are said aloud.

use super::{Grammar, TokenTest, WordTest, Words};
use crate::language::interface::*;

/// The most plain words in a row that are taken for one name.
const MOST_PLAIN_WORDS: usize = 2;

pub(crate) struct EmailWords {
    /// The name of `@`.
    pub(crate) at: &'static str,
    pub(crate) symbol: fn(&str) -> Option<char>,
    /// Adds the characters that the words from here name, if they are not to be taken as written.
    pub(crate) push_piece: fn(&Utterance, usize, &mut String) -> Option<usize>,
    pub(crate) letter: Grammar<char>,
    pub(crate) introduces_address: WordTest,
    /// Words that may stand directly before an address, and are no part of it.
    pub(crate) leads_to_address: WordTest,
    pub(crate) approves: TokenTest,
    /// What is said about an address in the middle of it: "all lower case".
    pub(crate) remarks: Words,
    /// Words that name characters, and are no numbers or symbols.
    pub(crate) not_plain: Words,
    /// Fillers that are also a zero.
    pub(crate) zero: Words,
    pub(crate) conjunctions: Words,
    /// Function words that addresses often hold.
    pub(crate) also_in_addresses: Words,
    pub(crate) capital: Words,
    pub(crate) repairs: Words,
}

impl EmailWords {
    /// A word that is neither a letter, a number, a symbol nor part of a remark.
    pub(crate) fn is_plain_word(&self, reply: &Utterance, at: usize) -> bool {
        let word = reply.word(at);
        reply.is_letters(at)
            && word.len() > 1
            && (self.symbol)(word).is_none()
            && !reply.class(at).is_number()
            && word != self.at
            && !self.not_plain.contains(&word)
            && !self.is_in_remark(reply, at)
    }

    /// An address is in doubt if it may lack its front or its tail, or hold a remark.
    pub(crate) fn fit(
        &self,
        reply: &Utterance,
        span: &TokenSpan,
        all: &[Candidate],
        is_unknown: impl Fn(usize) -> bool,
    ) -> Fit {
        let is_typed = span.clone().skip(1).all(|at| reply.is_glued(at));
        if self.tidied(reply).is_some_and(|text| text.get(reply.bytes(span.clone())) != Some(reply.slice(span.clone())))
            || (is_typed && !reply.slice(span.clone()).contains('@'))
        {
            return Fit::Doubtful(Doubt::SoundAlike);
        }
        let lead = back(span.start, 1);
        // "John. Smith@example.com" is one address that a recogniser cut in two.
        let lead = if matches!(reply.word(lead), "." | "," | "-") { back(lead, 1) } else { lead };
        let is_set_off = lead + 1 < span.start;
        let is_front = if is_set_off {
            is_unknown(lead) && (0..lead).all(|at| !reply.is_word(at) || reply.is_function_word(at))
        } else {
            !(self.leads_to_address)(reply.word(lead))
        };
        let is_remark = reply.is_filler(lead) || (is_set_off && (self.approves)(reply, lead));
        let is_in_value = covering(all, lead).is_some_and(|other| other.owner().is_some());
        let has_front = (is_front && !is_remark && !is_in_value && self.is_plain_word(reply, lead))
            || (!is_set_off && (reply.is_digits(lead) || reply.word(lead).len() == 1 && reply.is_letters(lead)));
        let has_tail = (self.symbol)(reply.word(span.end)).is_some() && reply.is_letters(span.end)
            || (reply.is(span.end, ".") && reply.word(span.end + 1).len() == 2 && is_unknown(span.end + 1));
        // Two plain words in a row may be one name, or a name and a remark.
        let has_loose_words = !is_typed
            && span.clone().skip(1).any(|at| self.is_plain_word(reply, at - 1) && self.is_plain_word(reply, at));
        // Letters that follow a word may spell it again.
        let is_letter = |at: usize| span.contains(&at) && reply.is_letters(at) && reply.word(at).len() == 1;
        let is_respelled =
            span.clone().any(|at| self.is_plain_word(reply, at) && is_letter(at + 1) && is_letter(at + 2));
        // Whoever says "dot" between words would say it between these two, so one of them is a remark.
        let says_symbols =
            span.clone().take_while(|&at| !reply.is(at, self.at)).any(|at| (self.symbol)(reply.word(at)).is_some());
        if is_respelled || (has_loose_words && says_symbols) {
            return Fit::Spoiled;
        }
        if has_front || has_tail || has_loose_words { Fit::Doubtful(Doubt::UnknownWord) } else { Fit::Whole }
    }

    fn is_in_remark(&self, reply: &Utterance, at: usize) -> bool {
        (at.saturating_sub(3)..=at).any(|start| reply.any_phrase(start, self.remarks).is_some_and(|end| end > at))
    }

    /// What may be an address, and its words.
    pub(crate) fn spoken_email(&self, reply: &Utterance) -> Option<(String, TokenSpan)> {
        let Some(text) = self.tidied(reply) else {
            return self.around_at(reply).or_else(|| self.run_together(reply));
        };
        let tidied = Utterance::in_language(&text, reply.language());
        let (address, span) = self.around_at(&tidied)?;
        Some((address, reply.span_of(tidied.bytes(span))))
    }

    /// The reply with spaces in place of what only sets spelled characters apart, if it has any: a recogniser's hyphens
    /// and commas, and the "as in" of each letter.
    fn tidied(&self, reply: &Utterance) -> Option<String> {
        let is_single = |at: usize| reply.is_word(at) && reply.word(at).len() == 1;
        let is_named =
            |at: usize| reply.is_letters(at) && ((self.symbol)(reply.word(at)).is_some() || reply.is(at, self.at));
        let is_piece = |at: usize| is_single(at) || is_named(at) || reply.class(at).is_number();
        let letter_with_example = |at: usize| (self.letter)(reply, at).filter(|&(_, end)| end > at + 2);
        // In a typed address a hyphen is meant, unless capitals show that it was spelled.
        let is_typed = reply.all().any(|at| reply.is(at, "@"));
        let in_row = |at: usize| is_single(at) && (!is_typed || reply.is_capitalised(at));
        let is_hyphenated = reply
            .all()
            .any(|at| (0..3).all(|nth| in_row(at + 2 * nth)) && reply.is(at + 1, "-") && reply.is(at + 3, "-"));
        // A recogniser writes "two eight" as "2-8". In a domain, a hyphen is more likely meant.
        let local_end = reply.all().rfind(|&at| !is_typed && reply.is(at, self.at)).unwrap_or(0);
        let parts_digits = |at: usize| at < local_end && reply.joins_digits(at, "-");
        let (mut text, mut at, mut follows_piece) = (reply.text().to_owned(), 0, false);
        while at < reply.len() {
            let (kept, end) = match letter_with_example(at) {
                Some((letter, end)) => (Some(letter.to_string()), end),
                None => {
                    let precedes_piece = is_piece(at + 1) || letter_with_example(at + 1).is_some();
                    let is_pause = match reply.word(at) {
                        "-" => (is_hyphenated && follows_piece && precedes_piece) || parts_digits(at),
                        "," => {
                            (follows_piece && precedes_piece)
                                || (reply.is(at + 1, self.at) && !self.is_in_remark(reply, back(at, 1)))
                        }
                        "." => follows_piece && precedes_piece && !reply.is_glued(at + 1),
                        _ => false,
                    };
                    (is_pause.then(String::new), at + 1)
                }
            };
            follows_piece = end > at + 1 || is_piece(at);
            if let Some(kept) = kept {
                let bytes = reply.bytes(at..end);
                text.replace_range(bytes.clone(), &(kept.clone() + &" ".repeat(bytes.len() - kept.len())));
            }
            at = end;
        }
        (text != reply.text()).then_some(text)
    }

    /// An address that a recogniser wrote as one word, with the name of its `@` after its digits: "jo40atmail.test".
    fn run_together(&self, reply: &Utterance) -> Option<(String, TokenSpan)> {
        let is_joint = |&at: &usize| {
            reply.is_glued(at) && reply.is_digits(at - 1) && reply.is_glued(at - 1) && reply.is(at + 1, ".")
        };
        let at = reply.all().rfind(is_joint)?;
        let domain = reply.word(at).strip_prefix(self.at)?;
        let start = (0..at).rfind(|&at| !reply.is_glued(at))?;
        let end = (at..reply.len()).find(|&at| !reply.is_glued(at)).unwrap_or(reply.len());
        let TokenSpan { start, end } = reply.trim(start..end);
        Some((format!("{}@{domain}{}", reply.slice(start..at), reply.slice(at + 1..end)).to_lowercase(), start..end))
    }

    /// The words around the last "at", joined.
    fn around_at(&self, reply: &Utterance) -> Option<(String, TokenSpan)> {
        let at = reply.all().rfind(|&at| reply.is(at, self.at) || reply.is(at, "@"))?;
        let is_part = |at: usize| {
            let is_inner_dot = reply.is(at, ".") && reply.is_glued(at) && reply.is_glued(at + 1);
            reply.is_word(at) || is_inner_dot || (self.symbol)(reply.word(at)).is_some()
        };
        let is_typed = reply.is(at, "@") && reply.is_glued(at);
        let is_local = |&at: &usize| {
            let word = reply.word(at);
            let is_zero = self.zero.contains(&word) && at > 0 && reply.is_word(at - 1);
            let is_between_letters = word == "," && reply.word_before(at).len() == 1 && reply.word(at + 1).len() == 1;
            let sets_off_remark =
                word == "," && at > 0 && !reply.is_filler(back(at, 1)) && self.is_in_remark(reply, at + 1)
                    || word == "," && self.is_in_remark(reply, back(at, 1));
            // Before a typed address, only what is plainly spelled out is part of it.
            let is_other_word = is_typed
                && self.is_plain_word(reply, at)
                && !reply.is_glued(at + 1)
                && (self.symbol)(reply.word(at + 1)).is_none();
            is_between_letters
                || is_zero
                || sets_off_remark
                || self.is_in_remark(reply, at)
                || (is_part(at) && !(self.introduces_address)(word) && !reply.is_filler(at) && !is_other_word)
        };
        let start = at - (0..at).rev().take_while(is_local).count();
        let start = (start..at).find(|&at| !self.is_in_remark(reply, at) && !reply.is(at, ","))?;
        let run_end = (at + 1..reply.len()).find(|&at| !is_part(at)).unwrap_or(reply.len());
        let run_end = (at + 1..run_end).find(|&at| reply.is_any(at, self.conjunctions)).unwrap_or(run_end);
        let last_dot =
            (at + 1..run_end).rfind(|&at| reply.is(at, ".") || (self.symbol)(reply.word(at)) == Some('.'))?;
        let spelled = (last_dot + 1..run_end).take_while(|&at| reply.word(at).len() == 1).count();
        let end = (last_dot + 1 + spelled.max(1)).min(run_end);
        // Grammar among the words, or too many in a row, is a remark that is not known. A symbol before them began the address.
        let is_loose = |at: usize| {
            self.is_plain_word(reply, at)
                && [at + 1, back(at, 1)].iter().any(|&next| {
                    (start..end).contains(&next)
                        && reply.is_word(next)
                        && reply.word(next) != self.at
                        && (self.symbol)(reply.word(next)).is_none()
                        && !self.is_in_remark(reply, next)
                })
        };
        let has_remark = (start..end).any(|at| {
            (is_loose(at) && reply.is_function_word(at) && !reply.is_any(at, self.also_in_addresses))
                || (at..=at + MOST_PLAIN_WORDS).all(|at| at < end && self.is_plain_word(reply, at))
        });
        let has_remark = has_remark || reply.holds(start..end, self.capital);
        let has_lost_front = (0..start)
            .any(|at| reply.is_letters(at) && matches!((self.symbol)(reply.word(at)), Some('.' | '_')))
            && !reply.holds(0..start, self.repairs);
        (!has_remark && !has_lost_front)
            .then(|| (format!("{}@{}", self.join(reply, start..at), self.join(reply, at + 1..end)), start..end))
    }

    fn join(&self, reply: &Utterance, span: TokenSpan) -> String {
        let mut joined = String::new();
        let mut at = span.start;
        while at < span.end {
            if self.is_in_remark(reply, at) {
                at += 1;
                continue;
            }
            let word = reply.word(at);
            let is_letter_o = word == "o" && !joined.ends_with(|last: char| last.is_ascii_digit());
            at = (!is_letter_o).then(|| (self.push_piece)(reply, at, &mut joined)).flatten().unwrap_or_else(|| {
                match (self.symbol)(word) {
                    Some(symbol) => joined.push(symbol),

                    None if word == "," => {}
                    None => joined.push_str(word),
                }
                at + 1
            });
        }
        joined
    }
}
