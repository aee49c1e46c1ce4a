//! Any language that is not built in. Only what needs no words is read, and every word beside it is unknown.

use super::DEFAULT;
use super::interface::*;
use super::shared::clock::{ClockFace, with_written_minutes};
use super::shared::digits::DigitWords;
use super::shared::number::{UNREADABLE, mark_before_three_digits, written};
use super::shared::spelling::SpellingWords;
use super::shared::{Parsed, clause, date, money, quantities};

/// What a form or a button sends for no and for yes.
const ANSWERS: [&str; 2] = ["✗ 0", "✓ 1"];

const DIGITS: DigitWords = DigitWords {
    push_group: |reply, at, digits| reply.is_digits(at).then(|| digits.push_str(reply.word(at))).map(|()| at + 1),
    repeats: |_| None,
    counts_something: |_, _| false,
    is_exclamation: |_, _| false,
    is_hesitation: |_| false,
    plus: &[],
    dash: &[],
};

const SPELLING: SpellingWords = SpellingWords {
    digits: &DIGITS,
    letter: |reply, at| {
        Some((reply.word(at).parse().ok().filter(char::is_ascii_alphabetic)?.to_ascii_uppercase(), at + 1))
    },
    is_article: |_, _| false,
    stray: &[],
};

/// It speaks as the default language does, where the flow has no words of its own.
#[derive(Debug)]
pub(super) struct Wordless;

fn quantity(reply: &Utterance, at: usize, wanted: Wanted) -> Parsed<Meaning> {
    let day = || {
        let compact = || Some((date::compact(reply, at).filter(|_| wanted.asks_for_day)?, at + 1));
        let (day, end) = date::numeric(reply, at).map(|(base, end)| (base.into(), end)).or_else(compact)?;
        Some((Meaning::Day(day), end))
    };
    let time = || {
        let hour = reply.digits(at, 1..=2).filter(|_| reply.joins_digits(at + 1, ":"))?;
        let (face, end) = with_written_minutes(reply, at, ClockFace { hour, ..ClockFace::default() })?;
        Some((Meaning::Time { clock: face.at(hour), is_bare: false }, end))
    };
    quantities::stamp(reply, at).or_else(day).or_else(time).or_else(|| amount(reply, at))
}

fn amount(reply: &Utterance, at: usize) -> Parsed<Meaning> {
    let is_negative = at == 0 && reply.is(at, "-");
    let signed = at + usize::from(is_negative);
    let start = signed + usize::from(money::is_symbol(reply.word(signed)));
    let (value, end) = written(reply, start, |_, _| true)?;
    let value = if mark_before_three_digits(reply, &(start..end)).is_some() { UNREADABLE } else { value };
    let has_symbol_after = money::is_symbol(reply.word(end));
    let amount = Amount {
        value: if is_negative { 0.0 - value } else { value },
        is_money: start > signed || has_symbol_after,
        unit: None,
    };
    Some((Meaning::Amount(amount, None), end + usize::from(has_symbol_after)))
}

impl Language for Wordless {
    fn tag(&self) -> &'static str {
        "und"
    }

    fn message(&self, message: &BuiltIn) -> String {
        DEFAULT.message(message)
    }

    fn notice(&self, notice: Notice) -> &'static str {
        DEFAULT.notice(notice)
    }

    fn page_words(&self) -> &'static [(&'static str, &'static str)] {
        static WORDS: std::sync::LazyLock<Vec<(&str, &str)>> = std::sync::LazyLock::new(|| {
            let [no, yes] = ANSWERS;
            let own = |&(key, text)| {
                (
                    key,
                    match key {
                        "yes" => yes,
                        "no" => no,
                        _ => text,
                    },
                )
            };
            DEFAULT.page_words().iter().map(own).collect()
        });
        &WORDS
    }

    fn word(&self, wording: Wording) -> String {
        let [no, yes] = ANSWERS;
        match wording {
            Wording::YesOrNo(true) | Wording::Reply(Phrase::Yes) => yes.into(),
            Wording::YesOrNo(false) | Wording::Reply(Phrase::No) => no.into(),
            Wording::Reply(Phrase::Between(low, high)) => format!("{low} - {high}"),
            Wording::Reply(Phrase::Stated { value, .. } | Phrase::Correction(value)) => value.into(),
            Wording::Reply(_) => String::new(),
            _ => DEFAULT.word(wording),
        }
    }

    fn ends_clause(&self, reply: &Utterance, at: usize) -> bool {
        reply.is_any(at, &[",", ";"]) || clause::ends_sentence(reply, at, |_| false)
    }

    fn quantities(&self, reply: &Utterance, wanted: Wanted) -> Vec<Candidate> {
        let (mut found, mut at) = (Vec::new(), 0);
        while at < reply.len() {
            let read = quantity(reply, at, wanted).map(|(meaning, end)| Candidate::new(at..end, meaning));
            at = read.as_ref().map_or(at + 1, |candidate| candidate.span.end);
            found.extend(read);
        }
        found
    }

    fn spellings(&self, reply: &Utterance, at: usize, kind: Spelled) -> Vec<(TokenSpan, String)> {
        match kind {
            Spelled::Code => SPELLING.codes(reply, at),
            Spelled::Phone => DIGITS.phones(reply, at),
        }
    }

    /// Any word outside the values may be a "not", a "half" or a "pm".
    fn fit(&self, reply: &Utterance, _: &Candidate, all: &[Candidate], taker: Taker) -> Fit {
        let is_shaped = matches!(taker.meaning, Meaning::Email(_) | Meaning::Phone { .. } | Meaning::Code { .. });
        // The limit keeps a reply of thousands of values from taking quadratic time.
        const MOST_TOKENS: usize = 100;
        let has_unknown_word =
            reply.len() > MOST_TOKENS || reply.all().any(|at| reply.is_letters(at) && covering(all, at).is_none());
        if has_unknown_word && !is_shaped { Fit::Doubtful(Doubt::UnknownWord) } else { Fit::Whole }
    }

    fn relation(&self, reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Relation {
        let link = match second.start.saturating_sub(first.end) {
            0 => Some(Link::Together),
            1 if reply.is(first.end, "-") => Some(Link::Stretch),
            _ => None,
        };
        Relation { link, ..Relation::default() }
    }

    fn unnamed(&self, reply: &Utterance) -> Option<Unnamed> {
        let position = reply.digits(only(reply.trim(reply.all()))?, 1..=2)?;
        Some(Unnamed::Position(Position::Nth(position as usize)))
    }

    fn answer(&self, reply: &Utterance, to: AnswerTo) -> Option<Answer> {
        let at = only(reply.trim(reply.all()))
            .filter(|&at| reply.is_any(at, &["1", "0"]) && !matches!(to, AnswerTo::NameAt(_)))?;
        Some(Answer { yes: reply.is(at, "1"), span: at..at + 1, is_plain: true, is_qualified: false })
    }

    fn spoken_digits(&self, text: &str) -> String {
        DIGITS.spoken_digits(text, &Self)
    }
}
