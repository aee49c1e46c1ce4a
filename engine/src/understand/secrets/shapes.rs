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
    /// It takes only values of some form, so one that it takes is likely its own.
    has_rule: bool,
    reader: Reader,
}

impl SensitiveListener {
    pub(super) fn new(field: FieldSpec) -> Self {
        let (name, has_rule) = (field.name.to_lowercase().replace('_', " "), field.rule.is_some());
        Self { kind: field.kind, name, has_rule, reader: Reader::new(vec![field]) }
    }

    /// Reports each value's words.
    pub(super) fn find(&self, reply: &Utterance, caller: Caller, mut report: impl FnMut(Range<usize>, Clue)) {
        for words in reply.all().filter_map(|at| self.labelled(reply, at)) {
            let is_own = self.has_rule
                && self.read_alone(reply, vec![words.clone()], caller).any(|it| it.verdict.value().is_some());
            report(words, if is_own { Clue::Labelled } else { Clue::Named });
        }
        let secrets_among = |places| self.read_alone(reply, places, caller).filter(|it| self.is_secret(it, caller));
        if self.is_date() {
            secrets_among(dates::in_bare_digits(reply)).for_each(|finding| report(finding.words, Clue::Likeness));
        }
        let mentioned: Vec<_> = secrets_among(self.mentions(reply)).collect();
        mentioned.iter().for_each(|finding| report(finding.words.clone(), self.clue(finding)));
        let mut next = self.reader.read(reply, UNASKED, caller).pop();
        let mut rest = String::new();
        for _ in 0..MOST_VALUES {
            let Some(finding) = next else { return };
            // Two dates give no value, and span all that lies between them.
            let is_too_wide = self.is_date()
                && finding.verdict.value().is_none()
                && mentioned.iter().any(|date| finding.words.contains(&date.words.start));
            if self.is_secret(&finding, caller) && !is_too_wide {
                report(finding.words.clone(), self.clue(&finding));
            }
            if rest.is_empty() {
                rest = reply.text().to_owned();
            }
            rest.replace_range(finding.words.clone(), &" ".repeat(finding.words.len()));
            next = self.reader.read(&Utterance::in_language(&rest, reply.language()), UNASKED, caller).pop();
        }
    }

    /// Each date that the conversation holds as a secret, however it is written now. "Today" gives none away.
    pub(super) fn repeated_dates(&self, reply: &Utterance, known: &KnownSecrets, caller: Caller) -> Vec<SecretWords> {
        if !self.is_date() {
            return Vec::new();
        }
        let cued = self.reader.read(reply, UNASKED, caller).pop().filter(|it| it.evidence == Evidence::Cued);
        let repeat = |Finding { words, verdict, .. }| {
            let key = Some(letters_and_digits(&verdict.value()?.printed())).filter(|key| known.holds(key))?;
            let is_cued = cued.as_ref().is_some_and(|it| it.words == words);
            let said = SecretWords { words, clue: if is_cued { Clue::Labelled } else { Clue::Known }, value_key: None };
            let has_year = said.key(reply).contains(key.get(2..4)?);
            has_year.then_some(SecretWords { value_key: Some(key), ..said })
        };
        let numbers = Pieces::of(reply).each_number().map(bytes_of).take(MOST_GROUPS).collect();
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

    fn clue(&self, finding: &Finding) -> Clue {
        let is_told_by_form = self.is_date() || self.kind == FieldType::Phone;
        if is_told_by_form || finding.evidence == Evidence::Cued { Clue::Named } else { Clue::Shape }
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
