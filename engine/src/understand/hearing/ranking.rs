//! Ranks values by how well they explain the guesses of every attempt.
//!
//! A value's cost in one attempt is that of the guess that explains it best, plus the distance between their parts.
//! Costs add up over attempts, so what two attempts agree on outranks what either has alone. A part counts at most
//! `MISMATCH` against a value, so one attempt that was misheard altogether does not outvote the others. An earlier
//! attempt counts for a quarter less, since it has already failed once.

use crate::language::Cost;
use crate::understand::formats::{FormatReader, Guess, MISMATCH};

/// How many forms of each part are tried.
const MOST_FORMS: usize = 12;
/// Taking the parts of a value from different transcripts of one attempt.
const MIXED: Cost = 12;

pub(super) struct Ranked {
    pub(super) parts: Vec<String>,
    /// Over all attempts.
    pub(super) cost: Cost,
    /// In the latest attempt, not counting the parts that it did not give.
    pub(super) latest_cost: Cost,
}

/// One form of one part, with its distance from each guess of each attempt.
struct RankedText<'a> {
    text: &'a str,
    distances: Vec<Vec<Cost>>,
}

/// Every value that can be made of the parts heard, likeliest first. Of two as likely, the later one is first.
pub(super) fn rank(reader: &FormatReader, attempts: &[Vec<Guess>]) -> Vec<Ranked> {
    let Some(latest) = attempts.last() else { return Vec::new() };
    let part_count = latest.first().map_or(0, |guess| guess.parts.len());
    let forms: Vec<_> = (0..part_count).map(|part| forms(reader, attempts, part)).collect();
    let mut values: Vec<Vec<&RankedText>> = vec![Vec::new()];
    for forms in &forms {
        values =
            values.iter().flat_map(|value| forms.iter().map(|form| [value.as_slice(), &[form]].concat())).collect();
    }
    let ranked = |value: Vec<&RankedText>| {
        let parts: Vec<String> = value.iter().map(|form| form.text.to_owned()).collect();
        let weighed = |attempt: usize, cost: Cost| if attempt + 1 < attempts.len() { cost - cost / 4 } else { cost };
        let costs = attempts.iter().enumerate().map(|(at, guesses)| weighed(at, cost_in(at, guesses, &value)));
        let cost = costs.fold(reader.unlikeliness(&parts), Cost::saturating_add);
        Ranked { parts, cost, latest_cost: cost_of_given_parts(attempts.len() - 1, latest, &value) }
    };
    let mut ranked: Vec<_> = values.into_iter().map(ranked).collect();
    ranked.sort_by_key(|value| (value.cost, value.latest_cost));
    ranked
}

fn forms<'a>(reader: &FormatReader, attempts: &'a [Vec<Guess>], part: usize) -> Vec<RankedText<'a>> {
    let mut guesses: Vec<&Guess> = attempts.iter().rev().flatten().collect();
    guesses.sort_by_key(|guess| guess.cost);
    let mut forms: Vec<RankedText> = Vec::new();
    for (guess, text) in guesses.into_iter().filter_map(|guess| Some((guess, guess.parts.get(part)?))) {
        if Guess::is_whole_part(text) && forms.iter().all(|form| reader.distance(guess, part, form.text) > 0) {
            let distances = |guesses: &Vec<Guess>| guesses.iter().map(|it| reader.distance(it, part, text)).collect();
            forms.push(RankedText { text, distances: attempts.iter().map(distances).collect() });
        }
    }
    let cost = |form: &RankedText| {
        attempts.iter().enumerate().map(|(at, guesses)| cost_in(at, guesses, &[form])).sum::<Cost>()
    };
    forms.sort_by_cached_key(cost);
    forms.truncate(MOST_FORMS);
    forms
}

impl RankedText<'_> {
    fn distance(&self, attempt: usize, guess: usize) -> Cost {
        self.distances.get(attempt).and_then(|distances| distances.get(guess)).copied().unwrap_or(MISMATCH)
    }
}

fn cost_in(attempt: usize, guesses: &[Guess], value: &[&RankedText]) -> Cost {
    let explained = |forms: &[&RankedText]| {
        let cost = |(at, guess): (usize, &Guess)| {
            guess.cost + forms.iter().map(|form| form.distance(attempt, at)).sum::<Cost>()
        };
        guesses.iter().enumerate().map(cost).min().unwrap_or(0)
    };
    let floor = explained(&[]);
    let mixed: Cost = value.iter().map(|&form| explained(&[form]) - floor).sum();
    explained(value).min(floor + mixed + MIXED)
}

fn cost_of_given_parts(attempt: usize, guesses: &[Guess], value: &[&RankedText]) -> Cost {
    let cost = |(at, guess): (usize, &Guess)| {
        let given = value.iter().zip(&guess.parts).filter(|(_, part)| !part.is_empty());
        guess.cost + given.map(|(form, _)| form.distance(attempt, at)).sum::<Cost>()
    };
    guesses.iter().enumerate().map(cost).min().unwrap_or(Cost::MAX)
}
