//! Finds what a sensitive field would accept, in a reply to some other question.

use std::ops::{Range, RangeInclusive};

use chrono::Datelike;
use regex::Regex;

use super::pieces::{Piece, Pieces, bytes_of, joined};
use crate::language::{Evidence, Utterance};
use crate::understand::{Caller, FieldSpec, FieldType, Finding, Reader, Situation, Standing, Verdict};

/// Shorter numbers are counts, ages and the keys of menus.
pub(super) const FEWEST_DIGITS: usize = 3;
/// How many values of one field are looked for in one reply.
const MOST_VALUES: usize = 8;

/// The digits that a field takes.
#[derive(Debug)]
pub(crate) struct DigitShape {
    pub(crate) lengths: RangeInclusive<usize>,
    pub(crate) rules: Vec<Regex>,
}

impl DigitShape {
    fn fits(&self, digits: &str) -> bool {
        digits.len() >= FEWEST_DIGITS
            && self.lengths.contains(&digits.len())
            && self.rules.iter().all(|rule| rule.is_match(digits))
    }

    pub(super) fn find(&self, reply: &Utterance, pieces: &Pieces, mut report: impl FnMut(Range<usize>)) {
        let gap = |a: &Piece, b: &Piece| reply.text().get(a.bytes.end..b.bytes.start).unwrap_or_default();
        for number in pieces.each_number() {
            let parts = number.chunk_by(|a, b| !matches!(gap(a, b), ", " | ". "));
            for part in std::iter::once(number).chain(parts) {
                // A point, a slash or a comma between digits makes an amount or a date.
                let is_row = part.array_windows().all(|[a, b]| !matches!(gap(a, b), "." | "/" | ","));
                if is_row && (self.fits(&joined(part)) || part.iter().all(|piece| self.fits(&piece.key))) {
                    report(bytes_of(part));
                }
            }
        }
    }
}

/// A sensitive field that listens to every reply.
#[derive(Debug)]
pub(super) struct Listener {
    kind: FieldType,
    reader: Reader,
}

impl Listener {
    pub(super) fn new(field: FieldSpec) -> Self {
        Self { kind: field.kind, reader: Reader::new(vec![field]) }
    }

    /// Reports each value's words, and whether the reply names the field beside them.
    pub(super) fn find(&self, reply: &Utterance, caller: Caller, mut report: impl FnMut(Range<usize>, bool)) {
        let situation = Situation { standings: &[Standing::Open], asked: None, corrections: false, digressing: false };
        let mut next = self.reader.read(reply, situation, caller).pop();
        let mut rest = String::new();
        for _ in 0..MOST_VALUES {
            let Some(finding) = next else { return };
            if self.is_secret(&finding, caller) {
                report(finding.words.clone(), finding.evidence == Evidence::Cued);
            }
            if rest.is_empty() {
                rest = reply.text().to_owned();
            }
            rest.replace_range(finding.words.clone(), &" ".repeat(finding.words.len()));
            next = self.reader.read(&Utterance::in_language(&rest, reply.language()), situation, caller).pop();
        }
    }

    fn is_secret(&self, finding: &Finding, caller: Caller) -> bool {
        match (self.kind, &finding.verdict) {
            _ if matches!(finding.evidence, Evidence::Cued | Evidence::Pattern) => true,
            // Any amount or time would do for these, and so says nothing of the secret one.
            (FieldType::Number | FieldType::Integer | FieldType::Currency | FieldType::Time, _) => false,
            (FieldType::Date | FieldType::DateTime, Verdict::Valid { value, .. }) => {
                is_years_ago(&value.printed(), caller)
            }
            (FieldType::Date | FieldType::DateTime, _) => false,
            _ => true,
        }
    }
}

/// A date of birth lies years back, and the day of a booking or a claim does not.
fn is_years_ago(date: &str, caller: Caller) -> bool {
    let year = date.get(..4).and_then(|year| year.parse::<i32>().ok());
    year.is_some_and(|year| year < caller.now.0.year() - 1)
}
