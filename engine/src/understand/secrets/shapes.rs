//! Finds what a sensitive field would accept, in a reply to some other question.

use std::ops::{Range, RangeInclusive};

use regex::Regex;

use super::dates::{self, DATE_DIGITS};
use super::pieces::{Piece, Pieces, bytes_of, joined};
use super::{Clue, KnownSecrets, SecretWords};
use crate::language::{Evidence, Utterance, WordKind};
use crate::understand::{
    Caller, FieldSpec, FieldType, Finding, Reader, Situation, Standing, Verdict, letters_and_digits,
};

/// Shorter numbers are counts, ages and the keys of menus.
pub(super) const FEWEST_DIGITS: usize = 3;
/// How many values of one field are looked for in one reply.
const MOST_VALUES: usize = 8;
/// How many groups of one number are tried as the last of a value.
const MOST_GROUPS: usize = 24;
const UNASKED: Situation =
    Situation { standings: &[Standing::Open], asked: None, corrections: false, digressing: false };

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
                let digits = joined(part);
                // A point, a slash or a comma between a few digits makes an amount or a date.
                let is_row = digits.len() > DATE_DIGITS
                    || part.array_windows().all(|[a, b]| !matches!(gap(a, b), "." | "/" | ","));
                let are_several = || part.iter().all(|piece| self.fits(&piece.key)) || self.fits_one_end(part, &digits);
                if is_row && (self.fits(&digits) || are_several()) {
                    report(bytes_of(part));
                }
            }
        }
    }

    /// Whether it is a long value and then some other number, or the reverse, as in "219-09-9999 6142".
    fn fits_one_end(&self, number: &[Piece], digits: &str) -> bool {
        let fits = |own: &str, other: &str| own.len() > DATE_DIGITS && other.len() >= FEWEST_DIGITS && self.fits(own);
        let mut cut = 0;
        number.iter().take(MOST_GROUPS).any(|piece| {
            cut += piece.key.len();
            digits.split_at_checked(cut).is_some_and(|(first, last)| fits(first, last) || fits(last, first))
        })
    }
}

/// A sensitive field that listens to every reply.
#[derive(Debug)]
pub(super) struct SensitiveListener {
    kind: FieldType,
    /// The words of its name, as a phrase.
    name: String,
    reader: Reader,
}

impl SensitiveListener {
    pub(super) fn new(field: FieldSpec) -> Self {
        Self { kind: field.kind, name: field.name.to_lowercase().replace('_', " "), reader: Reader::new(vec![field]) }
    }

    /// Reports each value's words.
    pub(super) fn find(
        &self,
        reply: &Utterance,
        known: &KnownSecrets,
        caller: Caller,
        mut report: impl FnMut(Range<usize>, Clue),
    ) {
        reply.all().filter_map(|at| self.labelled(reply, at)).for_each(|words| report(words, Clue::Labelled));
        let secrets_among = |places| self.read_alone(reply, places, caller).filter(|it| self.is_secret(it, caller));
        if self.is_date() {
            // They may as well be some code, so the open question has first claim on them.
            secrets_among(dates::in_bare_digits(reply)).for_each(|finding| report(finding.words, Clue::Shape));
        }
        secrets_among(self.mentions(reply)).for_each(|it| report(it.words.clone(), self.clue(&it, reply, known)));
        let mut next = self.reader.read(reply, UNASKED, caller).pop();
        let mut rest = String::new();
        for _ in 0..MOST_VALUES {
            let Some(finding) = next else { return };
            if self.is_secret(&finding, caller) {
                // Two dates give no value, and span all that lies between them. A label belongs to the first.
                let has_several = self.is_date() && finding.verdict.value().is_none();
                let first = has_several.then(|| dates::first_of_several(reply, &finding.words)).flatten();
                report(first.unwrap_or(finding.words.clone()), self.clue(&finding, reply, known));
            }
            if rest.is_empty() {
                rest = reply.text().to_owned();
            }
            rest.replace_range(finding.words.clone(), &" ".repeat(finding.words.len()));
            next = self.reader.read(&Utterance::in_language(&rest, reply.language()), UNASKED, caller).pop();
        }
    }

    /// Each date that the conversation holds as a secret, however it is written now.
    pub(super) fn repeated_dates(&self, reply: &Utterance, known: &KnownSecrets, caller: Caller) -> Vec<SecretWords> {
        if !self.is_date() {
            return Vec::new();
        }
        let numbers = Pieces::of(reply).each_number().map(bytes_of).take(MOST_GROUPS).collect();
        let repeat = |finding: Finding| {
            let key = known_key(&finding, known)?;
            Some(SecretWords { words: finding.words, clue: Clue::Known, value_key: Some(key) })
        };
        self.read_alone(reply, [dates::days(reply), numbers].concat(), caller).filter_map(repeat).collect()
    }

    fn is_date(&self) -> bool {
        matches!(self.kind, FieldType::Date | FieldType::DateTime)
    }

    /// What the field would make of the words at each of these places, if they were its whole answer.
    fn read_alone(
        &self,
        reply: &Utterance,
        places: Vec<Range<usize>>,
        caller: Caller,
    ) -> impl Iterator<Item = Finding> {
        places.into_iter().filter_map(move |words| {
            let alone = Utterance::in_language(reply.text().get(words.clone())?, reply.language());
            let finding = self.reader.read(&alone, Situation { asked: Some(0), ..UNASKED }, caller).pop()?;
            Some(Finding { words, ..finding })
        })
    }

    fn clue(&self, finding: &Finding, reply: &Utterance, known: &KnownSecrets) -> Clue {
        let is_cued = finding.evidence == Evidence::Cued;
        // A cue may be no more than the word "date", which any other date has too.
        let is_own = || known_key(finding, known).is_some() || reply.holds(reply.all(), &[&self.name]);
        if self.is_date() && is_cued && is_own() {
            Clue::Labelled
        } else if is_cued || self.is_date() || self.kind == FieldType::Phone {
            Clue::Named
        } else {
            Clue::Shape
        }
    }

    /// Words that the field would take only if it were asked and they stood alone. "Not 9 March 1974" answers nothing,
    /// and still gives the date away.
    fn mentions(&self, reply: &Utterance) -> Vec<Range<usize>> {
        match self.kind {
            FieldType::Date | FieldType::DateTime => dates::days(reply),
            FieldType::Email => Vec::from_iter(reply.language().spoken_email(reply).map(|(_, span)| reply.bytes(span))),
            _ => Vec::new(),
        }
    }

    /// The code that follows the field's name here, whether or not the field would take it: "password: 0tter&9".
    fn labelled(&self, reply: &Utterance, at: usize) -> Option<Range<usize>> {
        let after = reply.phrase(at, &self.name)?;
        let is_link = |at| reply.is_letters(at) && reply.language().word_kind(reply.word(at)) != WordKind::Content;
        let start = (after..after + 3).find(|&at| !matches!(reply.word(at), ":" | "=") && !is_link(at))?;
        let end = (start + 1..start + MOST_GROUPS).find(|&at| !reply.is_glued(at))?;
        let span = reply.trim(start..end);
        let code = reply.slice(span.clone());
        (code.len() >= FEWEST_DIGITS && code.contains(char::is_numeric)).then(|| reply.bytes(span))
    }

    fn is_secret(&self, finding: &Finding, caller: Caller) -> bool {
        match (self.kind, &finding.verdict) {
            _ if matches!(finding.evidence, Evidence::Cued | Evidence::Pattern) => true,
            // Any amount or time would do for these, and so says nothing of the secret one.
            (FieldType::Number | FieldType::Integer | FieldType::Currency | FieldType::Time, _) => false,
            (FieldType::Date | FieldType::DateTime, Verdict::Valid { value, .. } | Verdict::Doubtful { value, .. }) => {
                dates::is_years_ago(value, caller)
            }
            (FieldType::Email, Verdict::Rejected { .. } | Verdict::Part(_)) if finding.evidence == Evidence::Asked => {
                false
            }
            (FieldType::Date | FieldType::DateTime, _) => false,
            _ => true,
        }
    }
}

/// The letters and digits of the finding's value, if the user has already given it as a secret.
fn known_key(finding: &Finding, known: &KnownSecrets) -> Option<String> {
    Some(letters_and_digits(&finding.verdict.value()?.printed())).filter(|key| known.holds(key))
}
