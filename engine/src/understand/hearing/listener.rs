//! Hears one attempt at a field of any type, and decides what to propose.

use super::ranking::{Ranked, rank};
use super::sound_alike::{respelled_as_options, with_codes_in_capitals};
use super::{HeardSoFar, Hearing, Transcripts};
use crate::language::{Cost, SURE, Utterance};
use crate::understand::field::{FieldType, Format, PreparedField, ValueKind};
use crate::understand::finding::{Caller, Finding, Verdict};
use crate::understand::formats::{Earlier, FormatReader, Guess, Missing, cheapest};
use crate::understand::reply::{has_value, without_words_of_others};
use crate::value::Value;

const MOST_ALTERNATIVES: usize = 20;
/// How many guesses of one attempt are kept.
const MOST_GUESSES: usize = 16;
/// A longer value is free text, which is not worth keeping as evidence.
const LONGEST_KEPT: usize = 128;
/// Another value that costs less than this much more is a rival to the best.
const NEAR: Cost = 18;
/// A value that the latest attempt gives no better than this is not worth the caller's time to refuse.
const WORTH_OFFERING: Cost = 40;

/// A reading that is in doubt, or that needed a sound-alike.
const UNSURE: Cost = SURE + 1;

/// What it costs that a transcript is not the recogniser's first.
pub(super) fn rank_cost(rank: usize) -> Cost {
    if rank == 0 { 0 } else { 5 + 2 * rank.min(MOST_ALTERNATIVES) as Cost }
}

pub(crate) struct FieldListener<'a> {
    pub(super) reader: FormatReader<'a>,
    index: usize,
}

impl<'a> FieldListener<'a> {
    pub(crate) fn new(index: usize, field: &'a PreparedField, caller: Caller<'a>, is_spoken: bool) -> Self {
        Self { reader: FormatReader { field, caller, is_spoken }, index }
    }

    pub(crate) fn hear(&self, heard: Transcripts, findings: &[Finding], so_far: &mut HeardSoFar) -> Hearing {
        let transcripts = self.guesses(heard, findings, so_far.earlier());
        let own = transcripts.first().cloned().unwrap_or_default();
        if let Some(long) = own.iter().find(|guess| guess.parts.concat().len() > LONGEST_KEPT) {
            so_far.conclude(None, Vec::new());
            let value = self.value(&long.parts).filter(|value| !so_far.is_refused(value));
            return value.map_or(Hearing::Nothing, |value| Hearing::Value { value, is_doubtful: long.cost > SURE });
        }
        let plain = self.plain_readings(&transcripts);
        let guesses = pooled(transcripts);
        // This attempt was read as the rest of the opening, whose characters must not count twice.
        let opening = so_far.earlier().opening;
        let continues = |guess: &Guess| guess.cost <= SURE && guess.parts.concat().starts_with(opening);
        if !opening.is_empty() && own.iter().any(continues) {
            so_far.forget_attempts();
        }
        let mut ranked = Vec::new();
        if !guesses.is_empty() {
            so_far.add_attempt(guesses);
            let valued = |ranked: Ranked| Some((self.value(&ranked.parts)?, ranked));
            ranked.extend(rank(&self.reader, so_far.attempts()).into_iter().filter_map(valued).take(2 * MOST_GUESSES));
        }
        let offers = offers(&ranked, so_far);
        let is_plain = offers.first().is_some_and(|(_, best)| best.latest_cost < NEAR);
        if let Some(half) = (!is_plain).then(|| self.half(heard.text, &own, so_far)).flatten() {
            return half;
        }
        let Some((value, best)) = offers.first() else {
            so_far.conclude(ranked.first().map(|(_, best)| best.parts.clone()), Vec::new());
            return Hearing::Nothing;
        };
        let is_doubtful = !self.is_sure(best, &own, &plain, so_far);
        so_far.conclude(Some(best.parts.clone()), offers.iter().skip(1).map(|(value, _)| value.clone()).collect());
        Hearing::Value { value: value.clone(), is_doubtful }
    }

    /// The proposed value with the change that the reply asks for.
    pub(crate) fn mend(&self, proposed: &Value, reply: &Utterance) -> Option<Value> {
        let field = self.reader.field;
        let is_spelled_out =
            matches!(field.kind, ValueKind::Day | ValueKind::Code | ValueKind::Email | ValueKind::Phone);
        if !field.is_single() || !(field.format.is_some() || is_spelled_out || self.reader.is_name()) {
            return None;
        }
        // A whole new code may look like a part of the old one. Any digits are a whole run of digits.
        let has_shape = field.format == Some(Format::PostalCode) || field.kind != ValueKind::FreeText;
        let is_whole = || matches!(field.read_whole(reply.text(), self.reader.caller), Verdict::Valid { .. });
        if has_shape && field.kind != ValueKind::Day && is_whole() {
            return None;
        }
        let mended = self.reader.mended(proposed.revealed().as_text()?, reply, reply.all());
        mended.into_iter().find_map(|text| field.check(&text.into(), self.reader.caller).into_value().ok())
    }

    /// The guesses of each transcript, the first one first.
    pub(super) fn guesses(&self, heard: Transcripts, findings: &[Finding], earlier: Earlier) -> Vec<Vec<Guess>> {
        let alternatives = heard.alternatives.iter().take(MOST_ALTERNATIVES).map(|text| self.utterance(text));
        if self.reader.field.format.is_some() {
            let rest = without_words_of_others(heard.text, findings, self.index);
            let own = findings.iter().find(|finding| finding.field == self.index && has_value(&finding.verdict));
            let text = own.and_then(|own| rest.get(own.words.clone())).unwrap_or(&rest);
            let replies = std::iter::once(self.utterance(text)).chain(alternatives);
            return replies.map(|reply| self.reader.guesses(&reply, earlier)).collect();
        }
        let own = findings.iter().find(|finding| finding.field == self.index).map(|finding| &finding.verdict);
        let first = self.continued(heard.text, earlier.opening).as_ref().and_then(guess_of).or_else(|| guess_of(own?));
        let first = first.or_else(|| self.by_sound(heard.text));
        let others = alternatives.map(|reply| self.read(&reply));
        std::iter::once(first).chain(others).map(Vec::from_iter).collect()
    }

    fn read(&self, reply: &Utterance) -> Option<Guess> {
        guess_of(&self.reader.field.read_reply(reply, self.reader.caller)?.verdict)
    }

    /// What a spoken reply gives when it is written as the field's options or codes are.
    fn by_sound(&self, text: &str) -> Option<Guess> {
        let (field, reply) = (self.reader.field, self.reader.is_spoken.then(|| self.utterance(text))?);
        let respelled = match field.kind {
            ValueKind::Code if field.spec.kind != FieldType::Password => with_codes_in_capitals(&reply),
            _ => respelled_as_options(field, &reply)?,
        };
        self.read(&self.utterance(&respelled)).map(|guess| Guess { cost: guess.cost + UNSURE, ..guess })
    }

    /// The number that these digits complete.
    fn continued(&self, text: &str, opening: &str) -> Option<Verdict> {
        let rest = (!opening.is_empty()).then(|| self.reader.digits(&self.utterance(text))).flatten()?;
        let is_restarted = rest.starts_with(opening) && rest.len() > opening.len();
        (!is_restarted).then(|| self.reader.field.read_whole(&format!("{opening}{rest}"), self.reader.caller))
    }

    fn utterance<'t>(&self, text: &'t str) -> Utterance<'t> {
        Utterance::in_language(text, self.reader.field.language)
    }

    pub(super) fn value(&self, parts: &[String]) -> Option<Value> {
        match self.reader.field.format {
            Some(_) => self.reader.value(parts),
            None => serde_json::from_str(parts.first()?).ok(),
        }
    }

    /// Keeps what the first transcript plainly gives of a value, if it gives only some.
    pub(super) fn half(&self, text: &str, own: &[Guess], so_far: &mut HeardSoFar) -> Option<Hearing> {
        let (missing, parts, opening) = match self.opening(text, so_far.earlier().opening) {
            Some(opening) => (Missing::Rest, Vec::new(), opening),
            None => {
                let guess = own.iter().find(|guess| !guess.is_whole() && guess.cost < NEAR)?;
                let parts = with_earlier_half(&guess.parts, so_far.earlier());
                (self.reader.missing(&parts).or_else(|| self.reader.missing(&guess.parts))?, parts, String::new())
            }
        };
        Some(if so_far.keep_half(missing, parts, opening) { Hearing::Part(missing) } else { Hearing::Nothing })
    }

    /// Typed, a number that is too short is a mistake. Spoken, it may be a pause that was taken for its end.
    fn opening(&self, text: &str, before: &str) -> Option<String> {
        let FormatReader { field, caller, is_spoken } = self.reader;
        let is_number = matches!(field.kind, ValueKind::Phone | ValueKind::Code) && field.is_single();
        let may_pause = match field.format {
            Some(format) => is_spoken || format == Format::Digits,
            None => is_spoken && is_number,
        };
        let is_valid = |digits: &str| has_value(&field.read_whole(digits, caller));
        let reply = may_pause.then(|| self.utterance(text))?;
        self.reader.opening(&reply, before, is_valid).or_else(|| self.reader.opening(&reply, "", is_valid))
    }

    /// What each of the recogniser's better transcripts most plainly says.
    fn plain_readings(&self, transcripts: &[Vec<Guess>]) -> Vec<Guess> {
        let mut plain = Vec::new();
        for (rank, guesses) in transcripts.iter().enumerate() {
            let cost = |guess: &Guess| guess.cost + self.reader.unlikeliness(&guess.parts);
            let least = guesses.iter().map(cost).min().unwrap_or(0);
            let is_plain = |guess: &&Guess| cost(guess) <= least + SURE && guess.cost + rank_cost(rank) < NEAR;
            plain.extend(guesses.iter().filter(is_plain).cloned());
        }
        plain
    }

    /// Whether the first transcript plainly gave the value, and nothing near it speaks for another.
    fn is_sure(&self, best: &Ranked, own: &[Guess], plain: &[Guess], so_far: &HeardSoFar) -> bool {
        let is_same = |guess: &Guess, part: usize| {
            best.parts.get(part).is_some_and(|meant| self.reader.distance(guess, part, meant) == 0)
        };
        let gives = |guess: &Guess, part: usize| guess.cost <= SURE && is_same(guess, part);
        let parts = || 0..best.parts.len();
        let before = so_far.attempts().split_last().map_or(&[][..], |(_, before)| before);
        let was_given = |part: usize| before.iter().flatten().any(|guess| gives(guess, part));
        let is_unsaid = |guess: &Guess, part: usize| guess.parts.get(part).is_some_and(String::is_empty);
        let was_kept = |part: usize| so_far.earlier().missing.is_some() && was_given(part);
        let is_given =
            own.iter().any(|it| parts().all(|part| gives(it, part) || is_unsaid(it, part) && was_kept(part)));
        let is_rival = |other: &Guess| {
            let is_open = self.value(&other.parts).is_some_and(|value| !so_far.is_refused(&value));
            is_open && parts().any(|part| !is_same(other, part))
        };
        let field = self.reader.field;
        let is_code_or_name = match field.format {
            Some(format) => format != Format::BirthDate,
            None => {
                self.reader.is_name() || matches!(field.kind, ValueKind::Code | ValueKind::Email | ValueKind::Phone)
            }
        };
        is_given && (!is_code_or_name || !plain.iter().any(is_rival) || parts().all(was_given))
    }
}

/// A value of any type as a guess of one part, which is its saved form.
fn guess_of(verdict: &Verdict) -> Option<Guess> {
    let (value, cost) = match verdict {
        Verdict::Valid { value, .. } => (value, 0),
        Verdict::Doubtful { value, .. } => (value, UNSURE),
        _ => return None,
    };
    Some(Guess::new(vec![serde_json::to_string(value).ok()?], cost))
}

/// The guesses of all transcripts as one attempt's: the best whole ones, and the best that has only some parts.
fn pooled(transcripts: Vec<Vec<Guess>>) -> Vec<Guess> {
    let costed = |(rank, guesses): (usize, Vec<Guess>)| {
        guesses.into_iter().map(move |guess| Guess { cost: guess.cost + rank_cost(rank), ..guess })
    };
    let guesses = transcripts.into_iter().enumerate().flat_map(costed);
    let (whole, partial) = guesses.filter(|it| it.parts.concat().len() <= LONGEST_KEPT).partition(Guess::is_whole);
    [cheapest(whole, MOST_GUESSES), cheapest(partial, 1)].concat()
}

/// The values to propose, in order. Each further attempt costs the caller more, so more is proposed in its place.
fn offers<'r>(ranked: &'r [(Value, Ranked)], so_far: &HeardSoFar) -> Vec<&'r (Value, Ranked)> {
    let attempts = so_far.attempts().len();
    let is_open = |(value, it): &&(Value, Ranked)| {
        !so_far.is_refused(value) && it.latest_cost < WORTH_OFFERING + NEAR * Cost::from(attempts > 2)
    };
    let mut open = ranked.iter().filter(is_open);
    let Some(first) = open.next() else { return Vec::new() };
    let is_near = |(_, other): &&(Value, Ranked)| other.cost < first.1.cost + NEAR * attempts as Cost;
    std::iter::once(first).chain(open.filter(is_near).take(attempts)).collect()
}

/// These parts, with those that they lack taken from the half that was kept.
pub(super) fn with_earlier_half(parts: &[String], earlier: Earlier) -> Vec<String> {
    let kept = earlier.parts.iter().filter(|_| earlier.missing.is_some()).map(Some).chain(std::iter::repeat(None));
    let filled = |(part, kept): (&String, Option<&String>)| kept.filter(|_| part.is_empty()).unwrap_or(part).clone();
    parts.iter().zip(kept).map(filled).collect()
}
