//! The passes that read one reply, in order.

use smallvec::SmallVec;

use super::assign::assign;
use super::formatted::apply_formats;
use super::menu::apply_menu;
use super::self_repair::apply_self_repair;
use super::settle::ValueResolver;
use super::{ReplyContext, scan};
use crate::language::{
    Amount, AnswerTo, Candidate, Claim, CuedText, Doubt, Evidence, Fit, Meaning, Taker, TextField, TextSearch,
    TokenSpan, Unnamed, only,
};
use crate::understand::field::options;
use crate::understand::field::{FieldType, PreparedField, Shape, ValueKind};
use crate::understand::finding::{Finding, Standing, Verdict};

/// The words of at most this many fields are known beside a value, so that a huge GATHER is read in linear time.
const MOST_FIELDS_CONSULTED: usize = 32;

impl ReplyContext<'_> {
    /// At most one finding a field, in field order.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        if !self.reply.has_words() {
            return Vec::new();
        }
        let is_correcting = self.is_correcting();
        let mut candidates = scan::candidates(self);
        assign(self, &mut candidates, is_correcting);
        let texts = self.cued_texts(&candidates);
        let corrects = texts
            .iter()
            .map(|text| text.field)
            .chain(candidates.iter().filter_map(Candidate::owner))
            .any(|field| self.is_correction(field));
        let takes_text = self.asked().filter(|(_, field)| {
            field.kind == ValueKind::FreeText && field.is_single() && !corrects && !self.situation.digressing
        });
        let text = takes_text
            .and_then(|(index, field)| self.asked_text(self.text_field(index, field), &texts, &mut candidates));
        self.account_for_clauses(&mut candidates);
        let mut findings = Vec::new();
        for (index, field) in self.listening().filter(|&(index, _)| self.may_store(index)) {
            let finding = match field.kind {
                ValueKind::Boolean if self.is_asked(index) && field.is_single() => {
                    self.asked_boolean(index, field, corrects)
                }
                ValueKind::Boolean => self.cued_boolean(index, field),
                ValueKind::FreeText if self.is_asked(index) => {
                    text.clone().map(|text| self.text_finding(index, field, text, Evidence::FreeText))
                }
                ValueKind::FreeText => self.cued_text(index, field, &texts, text.as_ref()),
                ValueKind::WholeText if !self.is_asked(index) => self.cued_text(index, field, &texts, text.as_ref()),
                ValueKind::Number => {
                    self.settled(index, field, &candidates).or_else(|| self.unsaid_count(index, field))
                }
                _ => self.settled(index, field, &candidates),
            };
            findings.extend(finding);
        }
        if let Some(last) = self.last_resort(&findings, corrects) {
            self.add_last_resort(last, &mut findings);
        }
        if !self.inferring.is_empty() {
            self.add_only_number(&candidates, &mut findings);
        }
        apply_self_repair(self, &mut findings);
        apply_formats(self, &mut findings);
        apply_menu(self, &mut findings);
        findings.sort_by_key(|finding| finding.field);
        findings
    }

    /// Judges each value that a field took by the words around it.
    fn account_for_clauses(&self, candidates: &mut [Candidate]) {
        for at in 0..candidates.len() {
            let fit = candidates.get(at).map_or(Fit::Whole, |candidate| self.fit(candidate, candidates));
            candidates.get_mut(at).into_iter().for_each(|candidate| candidate.fit = fit);
        }
    }

    pub(super) fn fit(&self, candidate: &Candidate, all: &[Candidate]) -> Fit {
        let Some((index, field)) = candidate.owner().and_then(|index| Some((index, self.fields.get(index)?))) else {
            return candidate.fit;
        };
        let taker = Taker {
            traits: &field.traits,
            meaning: field.meaning_in(index, candidate).unwrap_or(&candidate.meaning),
            is_asked: self.is_asked(index),
            is_money: field.spec.kind == FieldType::Currency,
            is_whole_number: field.spec.kind == FieldType::Integer,
            converts_units: field.spec.conversion.is_some(),
            is_list: field.spec.shape == Shape::List,
            is_range: field.spec.shape == Shape::Range,
            is_field_word: &|stem| {
                self.fields
                    .iter()
                    .take(MOST_FIELDS_CONSULTED)
                    .chain([field])
                    .any(|field| field.traits.cues.iter().any(|cue| cue == stem))
            },
        };
        let is_guess = matches!(taker.meaning, Meaning::Day(day) if field.guesses_day(*day, self.caller));
        let own = if is_guess { Fit::Doubtful(Doubt::Convention) } else { Fit::Whole };
        own.max(candidate.fit).max(self.language().fit(self.reply, candidate, all, taker))
    }

    fn text_field<'f>(&self, index: usize, field: &'f PreparedField) -> TextField<'f> {
        TextField { index, traits: &field.traits, is_open: self.standing(index) == Standing::Open }
    }

    fn cued_texts(&self, candidates: &[Candidate]) -> Vec<CuedText> {
        let fields: SmallVec<[_; 4]> =
            self.listening_for_cued_text().map(|(index, field)| self.text_field(index, field)).collect();
        if fields.is_empty() { Vec::new() } else { self.language().cued_texts(self.reply, &fields, candidates) }
    }

    /// The words that the asked field takes. Candidates among them are taken back from other fields.
    fn asked_text(&self, field: TextField, cued: &[CuedText], candidates: &mut [Candidate]) -> Option<TokenSpan> {
        let may_store = &|field| self.may_store(field);
        let text = self.language().asked_text(TextSearch { reply: self.reply, field, candidates, cued, may_store })?;
        for candidate in candidates.iter_mut().filter(|candidate| text.contains(&candidate.span.start)) {
            candidate.claim = Claim::Dropped;
        }
        Some(text)
    }

    fn is_correction(&self, field: usize) -> bool {
        self.situation.corrections && self.standing(field) == Standing::Filled && !self.is_asked(field)
    }

    /// Anything but a yes to "Is that right?" sets out to correct, whatever its words.
    fn is_correcting(&self) -> bool {
        if !self.situation.corrections || !self.situation.standings.contains(&Standing::Filled) {
            return false;
        }
        let asks_to_confirm =
            self.asked().is_some_and(|(_, field)| field.kind == ValueKind::Boolean && field.traits.is_confirmation);
        let agrees = || {
            self.language()
                .answer(self.reply, AnswerTo::Check)
                .is_some_and(|answer| answer.yes && answer.is_plain && !answer.is_qualified)
        };
        self.language().announces_correction(self.reply) || (asks_to_confirm && !agrees())
    }

    fn finding(&self, field: usize, words: TokenSpan, evidence: Evidence, verdict: Verdict) -> Finding {
        Finding { field, words: self.reply.bytes(words), evidence, verdict }
    }

    fn settled(&self, index: usize, field: &PreparedField, candidates: &[Candidate]) -> Option<Finding> {
        let given: SmallVec<[_; 4]> = candidates.iter().filter(|candidate| candidate.owner() == Some(index)).collect();
        let mut meant = given.iter().filter(|candidate| !candidate.is_negated || field.spec.shape == Shape::Range);
        // "Not Friday" says nothing of a field that was not asked.
        let first = meant.next().or_else(|| given.first().filter(|_| self.is_asked(index)))?;
        let evidence = match (field.meaning_in(index, first), first.claim) {
            (Some(Meaning::Code { by_pattern: true, .. }), _) => Evidence::Pattern,
            (_, Claim::Taken(_, evidence)) => evidence,
            _ => return None,
        };
        let words = first.span.start..meant.next_back().unwrap_or(first).span.end;
        Some(self.finding(index, words, evidence, ValueResolver { context: self, index, field }.verdict(&given)))
    }

    fn asked_boolean(&self, index: usize, field: &PreparedField, corrects: bool) -> Option<Finding> {
        let answer = self.language().answer(self.reply, AnswerTo::Prompt(&field.traits, &field.spec.prompt))?;
        // "Friday would be fine" changes the day, and approves of nothing yet.
        if answer.yes && corrects && (!answer.is_plain || answer.is_qualified) {
            return None;
        }
        // The "no" of "no insurance" answers the field of that name.
        let is_anothers = |(other, profile): (usize, &PreparedField)| {
            other != index && answer.span.len() == 1 && profile.has_name_cue(self.reply.word(answer.span.end))
        };
        if self.listening_for(ValueKind::Boolean).any(is_anothers) {
            return self.cued_boolean(index, field);
        }
        Some(self.finding(index, answer.span, Evidence::Asked, field.validate(answer.yes.into())))
    }

    fn cued_boolean(&self, index: usize, field: &PreparedField) -> Option<Finding> {
        let named = self.reply.all().filter(|&at| field.is_single() && field.has_name_cue(self.reply.word(at)));
        let mut answers = named.filter_map(|at| self.language().answer(self.reply, AnswerTo::NameAt(at)));
        let first = answers.next()?;
        let is_one_answer = answers.all(|answer| answer.yes == first.yes);
        is_one_answer.then(|| self.finding(index, first.span, Evidence::Cued, field.validate(first.yes.into())))
    }

    fn text_finding(&self, index: usize, field: &PreparedField, words: TokenSpan, evidence: Evidence) -> Finding {
        let fit = self.language().text_fit(self.reply, &words, &field.traits);
        let verdict = match fit {
            Fit::Spoiled => field.rejects("two different values"),
            fit => field.validate(self.language().stored_text(self.reply, &words, &field.traits).into()).given(fit),
        };
        self.finding(index, words, evidence, verdict)
    }

    fn cued_text(
        &self,
        index: usize,
        field: &PreparedField,
        texts: &[CuedText],
        asked_text: Option<&TokenSpan>,
    ) -> Option<Finding> {
        let is_own =
            |text: &&CuedText| text.field == index && asked_text.is_none_or(|asked| !asked.contains(&text.value.start));
        let mut own = texts.iter().filter(is_own).map(|text| text.value.clone());
        let first = own.next()?;
        Some(match own.all(|other| self.reply.slice(other) == self.reply.slice(first.clone())) {
            true => self.text_finding(index, field, first, Evidence::Cued),
            false => self.finding(index, first, Evidence::Cued, field.rejects("two different values")),
        })
    }

    /// What the asked field makes of the reply as a whole, when no candidate reached it.
    fn last_resort(&self, findings: &[Finding], corrects: bool) -> Option<Finding> {
        let (index, field) =
            self.asked().filter(|&(index, _)| findings.iter().all(|finding| finding.field != index))?;
        let is_unanswered = !findings.iter().any(|finding| matches!(finding.verdict, Verdict::Valid { .. }));
        let takes_text = !corrects && !self.situation.digressing;
        let reply = self.reply;
        let (cleaned, is_answer) = self.language().whole_text(reply, &field.traits);
        let is_text = || takes_text && is_answer;
        let (text, whole) = (reply.slice(cleaned.clone()), reply.text().trim());
        let (evidence, verdict) = match (field.kind, field.spec.shape) {
            (ValueKind::Nothing, _) => return None,
            (_, Shape::List) if matches!(self.language().unnamed(reply), Some(Unnamed::Nothing)) => {
                (Evidence::Asked, field.text_list(""))
            }
            (ValueKind::FreeText | ValueKind::WholeText, Shape::List) if is_text() => {
                (Evidence::FreeText, field.text_list(text))
            }
            (_, Shape::List | Shape::Range) => return None,
            (ValueKind::WholeText, _) if takes_text => {
                return Some(self.finding(index, reply.all(), Evidence::FreeText, field.validate(whole.into())));
            }
            _ if !is_unanswered => return None,
            (ValueKind::FreeText, _) if takes_text => (Evidence::Asked, field.rejects("an aside, not an answer")),
            (ValueKind::Choice, _) => (Evidence::Asked, self.unnamed_choice(field, text)?),
            (ValueKind::Code, _) if field.spec.pattern.is_none() && is_text() => {
                let text = if field.spec.kind == FieldType::Password { whole } else { text };
                (Evidence::Asked, field.validate(text.into()))
            }
            _ => return None,
        };
        Some(self.finding(index, cleaned, evidence, verdict))
    }

    /// Text that takes the whole reply displaces uncued values, and is dropped if it would store another field's secret.
    fn add_last_resort(&self, last: Finding, findings: &mut Vec<Finding>) {
        if last.evidence == Evidence::FreeText {
            let is_sensitive = |finding: &Finding| self.fields.get(finding.field).is_some_and(|it| it.spec.sensitive);
            if !is_sensitive(&last) && findings.iter().any(is_sensitive) {
                return;
            }
            findings.retain(|finding| finding.evidence != Evidence::Evident && !is_sensitive(&last));
        }
        findings.push(last);
    }

    /// "None" is 0, and "just me" is one person.
    fn unsaid_count(&self, index: usize, field: &PreparedField) -> Option<Finding> {
        let is_asked = self.is_asked(index);
        let count = self.language().implied_count(self.reply, &field.traits, is_asked);
        let count = count.filter(|count| {
            field.is_single() || !matches!(count.meaning, Meaning::Amount(Amount { value: 0.0, .. }, _))
        })?;
        let claim = Claim::Taken(index, if is_asked { Evidence::Asked } else { Evidence::Cued });
        self.settled(index, field, &[Candidate { claim, ..count }])
    }

    /// An option by its position, or a table entry that the text is close to.
    fn unnamed_choice(&self, field: &PreparedField, cleaned: &str) -> Option<Verdict> {
        let spec = &field.spec;
        if let Some(table) = spec.table.as_deref().filter(|_| spec.options.is_empty()) {
            let near = (!spec.sensitive).then(|| options::nearest(table, cleaned)).flatten();
            return Some(
                near.map_or_else(|| field.rejects("it is not in the table"), |entry| Verdict::Near(entry.into())),
            );
        }
        let Unnamed::Position(position) =
            self.language().unnamed(self.reply).filter(|_| !field.options.holds_number)?
        else {
            return None;
        };
        let option =
            field.options.at_position(spec, position, field.language).and_then(|index| options::stored(spec, index));
        Some(option.map_or_else(|| field.rejects("no option has that position"), |option| field.validate(option)))
    }

    /// The only number in a message goes, as a guess, to the only numeric field that infers.
    fn add_only_number(&self, candidates: &[Candidate], findings: &mut Vec<Finding>) {
        let infers = |&(index, _): &(usize, &PreparedField)| self.inferring.get(index) == Some(&true);
        let Some((index, field)) = only(self.listening_for(ValueKind::Number).filter(infers)) else { return };
        let numbers = candidates
            .iter()
            .filter(|candidate| candidate.meanings().any(|meaning| matches!(meaning, Meaning::Amount(..))));
        let is_usable = |number: &&Candidate| number.claim == Claim::Free && field.meaning_in(index, number).is_some();
        if let Some(number) = only(numbers).filter(is_usable) {
            let mut guess = Candidate { claim: Claim::Taken(index, Evidence::OnlyNumber), ..number.clone() };
            guess.fit = self.fit(&guess, candidates);
            findings.extend(self.settled(index, field, &[guess]));
        }
    }
}
