//! Decides which words go to fields that have no type, options or pattern.

use super::calendar::Base;
use super::candidate::{Candidate, Claim, Meaning, covering};
use super::english::cues::Role;
use super::english::names::Names;
use super::english::traits::Naming;
use super::english::{aside, clause, cleaning, relative};
use super::profile::{Kind, Profile};
use super::reading::{Reading, only};
use super::utterance::Span;
use super::{Evidence, Standing};

/// Words that a cue gave to a free-text field.
pub(super) struct CuedText {
    pub(super) field: usize,
    /// The cue and the value.
    pub(super) words: Span,
    pub(super) value: Span,
}

/// Runs a search for the field's name that keeps off days, times and other fields' values.
fn with_names<T>(reading: &Reading, field: &Profile, candidates: &[Candidate], search: impl FnOnce(&Names) -> T) -> T {
    let is_taken =
        |at| covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some() || is_dated(candidate));
    search(&Names { reply: reading.reply, traits: &field.traits, is_taken: &is_taken })
}

fn is_dated(candidate: &Candidate) -> bool {
    candidate.meaning.is_calendar()
        && !matches!(candidate.meaning, Meaning::Day(day) if day.base == Base::Period && candidate.span.len() == 1)
}

/// "My town is Hull", "from Leeds to York": every value that a cue gives to a free-text field.
pub(super) fn cued(reading: &Reading, candidates: &[Candidate]) -> Vec<CuedText> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < reading.reply.len() && reading.listening_for(Kind::FreeText).next().is_some() {
        found.extend(stated(reading, candidates, at));
        if found.last().is_none_or(|text| text.words.end <= at) {
            add_journey(reading, candidates, at, &mut found);
        }
        at = found.last().map_or(0, |text| text.words.end).max(at + 1);
    }
    found
}

fn stated(reading: &Reading, candidates: &[Candidate], at: usize) -> Option<CuedText> {
    let reply = reading.reply;
    let statement = |at, test: fn(&Profile, &str) -> bool| {
        let fields = reading.listening_for(Kind::FreeText);
        only(fields.filter_map(|(index, field)| {
            Some((index, field, cleaning::statement(reply, at, |word| test(field, word))?))
        }))
    };
    let cued_at = |at| statement(at, Profile::has_name_cue).or_else(|| statement(at, Profile::has_cue));
    let (index, field, start) = cued_at(at)?;
    let ends_value = |at: usize| {
        let is_other_value = covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some());
        clause::ends_clause(reply, at) || is_other_value || cued_at(at).is_some()
    };
    let end = (start..reply.len()).find(|&at| ends_value(at)).unwrap_or(reply.len());
    let mut value = cleaning::clean(reply, start..end, &field.traits);
    while value.len() > 1
        && end < reply.len()
        && !clause::ends_clause(reply, end)
        && clause::is_slight(reply.word(value.end - 1))
    {
        value.end -= 1;
    }
    if field.traits.naming != Naming::Open {
        let run = with_names(reading, field, candidates, |names| names.run(value.start));
        value = run.filter(|run| run.end >= value.end || clause::is_slight(reply.word(run.end))).unwrap_or(value);
    }
    let is_wrapped = !value.is_empty() && with_names(reading, field, candidates, |names| names.is_wrapped(&value));
    let is_answer = !value.is_empty()
        && !is_wrapped
        && clause::negation(reply, start).is_none()
        && !aside::is_aside(reply, &value, &field.traits);
    is_answer.then(|| CuedText { field: index, words: at..value.end, value })
}

/// "From X to Y" in any case, or "from" or "to" before capitalised words.
fn add_journey(reading: &Reading, candidates: &[Candidate], at: usize, found: &mut Vec<CuedText>) {
    let fields = || reading.listening_for(Kind::FreeText);
    let Some((_, any_field)) =
        fields().find(|(_, field)| field.traits.naming == Naming::Place).or_else(|| fields().next())
    else {
        return;
    };
    let leg = |at, any_case| with_names(reading, any_field, candidates, |names| names.after_preposition(at, any_case));
    let opening =
        || with_names(reading, any_field, candidates, |names| names.opening_leg()).map(|value| (Role::From, value));
    let Some((role, value)) = leg(at, true).or_else(|| (at == 0).then(opening).flatten()) else { return };
    let with_role = |role| {
        let loosely = || {
            only(fields().filter(|(_, field)| field.traits.role == Some(role) && field.traits.naming == Naming::Place))
        };
        only(fields().filter(|(_, field)| field.firm_role() == Some(role))).or_else(loosely).map(|(index, _)| index)
    };
    let onward = leg(value.end, true).filter(|(next, _)| (role, *next) == (Role::From, Role::To));
    let mut give = |field: Option<usize>, lead: usize, value: Span| {
        found.extend(field.map(|field| CuedText { field, words: lead..value.end, value }))
    };
    if let Some((_, destination)) = onward {
        let mut open = fields().filter(|&(index, field)| {
            reading.standing(index) == Standing::Open && field.traits.naming != Naming::OwnName
        });
        let ends = match (with_role(Role::From), with_role(Role::To)) {
            (None, None) => open.next().zip(open.next()).map(|((from, _), (to, _))| (from, to)).unzip(),
            ends => ends,
        };
        give(ends.0, at, value.clone());
        give(ends.1, value.end, destination);
    } else if leg(at, false).is_some() && !clause::is_negated(reading.reply, at) {
        give(with_role(role), at, value);
    }
}

/// The search for the asked field's text.
pub(super) struct AskedText<'a> {
    pub(super) reading: &'a Reading<'a>,
    pub(super) index: usize,
    pub(super) field: &'a Profile,
    pub(super) cued: &'a [CuedText],
}

impl AskedText<'_> {
    /// The words that the field takes. Candidates among them are taken back from other fields.
    pub(super) fn take(&self, candidates: &mut [Candidate]) -> Option<Span> {
        let (reply, traits) = (self.reading.reply, &self.field.traits);
        let clauses = self.clauses(candidates);
        let skipped = clauses
            .iter()
            .take(clauses.len().saturating_sub(1))
            .take_while(|clause| aside::is_preamble(reply, clause))
            .count();
        let (first, later) = clauses.get(skipped..)?.split_first()?;
        let cleaned = cleaning::clean(reply, first.clone(), traits);
        let own = || self.cued.iter().filter(|text| text.field == self.index);
        let is_cued_later = own().any(|text| text.words.start > cleaned.start) && traits.naming != Naming::Open;
        // In "Oh, bother. We are late" the small letters show that the first words are no name.
        let is_remark = traits.naming.is_proper()
            && !later.is_empty()
            && reply.is_capitalised(0)
            && !reply.slice(cleaned.clone()).contains(|letter: char| letter.is_uppercase() || letter.is_numeric())
            && cleaned.start == first.start
            && aside::is_aside(reply, later.first()?, traits)
            && !aside::is_preamble(reply, later.first()?);
        if cleaned.is_empty() || is_remark || is_cued_later || self.is_out_of_turn(first, &cleaned, candidates) {
            return match own().next() {
                Some(_) => only(own()).map(|text| text.value.clone()),
                None => self.search(candidates),
            };
        }
        if with_names(self.reading, self.field, candidates, |names| {
            names.is_wrapped(&cleaned) || names.is_other_end(first.start)
        }) {
            // A title may itself read like a sentence.
            let name = self.search(candidates);
            if name.is_some() || traits.naming != Naming::Title {
                return name;
            }
        }
        let value = self.extent(first, &cleaned, later, candidates);
        for candidate in candidates.iter_mut().filter(|candidate| value.contains(&candidate.span.start)) {
            candidate.claim = Claim::Dropped;
        }
        Some(value)
    }

    /// The reply's clauses. A mark inside a value ends none.
    fn clauses(&self, candidates: &[Candidate]) -> Vec<Span> {
        let mut clauses: Vec<Span> = Vec::new();
        for clause in clause::clauses(self.reading.reply) {
            match clauses.last_mut() {
                Some(last) if covering(candidates, last.end).is_some() => last.end = clause.end,
                _ => clauses.push(clause),
            }
        }
        clauses
    }

    fn others_text_in(&self, clause: &Span) -> bool {
        let from = self.cued.partition_point(|text| text.words.start < clause.start);
        self.cued
            .iter()
            .skip(from)
            .take_while(|text| text.words.start < clause.end)
            .any(|text| text.field != self.index)
    }

    fn is_out_of_turn(&self, clause: &Span, cleaned: &Span, candidates: &[Candidate]) -> bool {
        let reply = self.reading.reply;
        let values = || candidates.iter().filter(|candidate| clause.contains(&candidate.span.start));
        let is_telling = |candidate: &Candidate| match (&candidate.meaning, candidate.claim) {
            (_, Claim::Free | Claim::Dropped) => false,
            (_, Claim::Taken(field, _)) if !self.reading.may_store(field) => false,
            (_, Claim::Taken(_, Evidence::Cued))
            | (Meaning::Amount(..) | Meaning::Email(_) | Meaning::Phone { .. }, _) => true,
            _ => {
                candidate.meanings().any(|meaning| matches!(meaning, Meaning::Code { by_pattern: true, .. }))
                    || reply.words(candidate.span.clone()).any(relative::is_tomorrow)
            }
        };
        // A name is never only a date, though "April" and "Wednesday Addams" are names.
        let is_value = |at| {
            covering(candidates, at).is_some_and(|candidate| {
                candidate.owner().is_some() || (self.field.traits.naming.is_proper() && is_dated(candidate))
            })
        };
        let holds_day = self.field.traits.naming.is_proper()
            && !reply.is_digits(cleaned.start)
            && values().any(|candidate| {
                is_dated(candidate)
                    && (candidate.span.len() > 1
                        || candidate.span.start > cleaned.start && !reply.is_capitalised(cleaned.start))
            });
        let is_only_values = cleaned.clone().any(is_value)
            && cleaned.clone().all(|at| is_value(at) || !reply.is_word(at) || clause::is_slight(reply.word(at)));
        is_only_values
            || holds_day
            || aside::is_aside(reply, cleaned, &self.field.traits)
            || values().any(is_telling)
            || self.others_text_in(clause)
    }

    /// Looks for the answer among the words that other fields left.
    fn search(&self, candidates: &[Candidate]) -> Option<Span> {
        let traits = &self.field.traits;
        let is_taken = |at| {
            let is_value =
                covering(candidates, at).is_some_and(|candidate| candidate.owner().is_some() || is_dated(candidate));
            let next_text = self.cued.get(self.cued.partition_point(|text| text.words.end <= at));
            is_value || next_text.is_some_and(|text| text.field != self.index && text.words.contains(&at))
        };
        let names = Names { reply: self.reading.reply, traits, is_taken: &is_taken };
        let by_role = || {
            let has_others = candidates.iter().any(|candidate| candidate.owner().is_some()) || !self.cued.is_empty();
            let legs = self
                .reading
                .reply
                .all()
                .filter(|&at| !clause::is_negated(self.reading.reply, at))
                .filter_map(|at| names.after_preposition(at, true));
            let is_trusted = has_others || (traits.is_role_firm && traits.naming != Naming::Place);
            only(legs.filter(|(role, _)| is_trusted && Some(*role) == traits.role)).map(|(_, value)| value)
        };
        if traits.naming == Naming::Open { by_role() } else { names.best().or_else(by_role) }
    }

    /// From the first clause up to a later one that is an aside, or that another field took from.
    fn extent(&self, first: &Span, cleaned: &Span, later: &[Span], candidates: &[Candidate]) -> Span {
        let (reply, traits) = (self.reading.reply, &self.field.traits);
        let run = with_names(self.reading, self.field, candidates, |names| names.run(cleaned.start));
        let run = run.filter(|run| traits.naming.is_proper() && run.end >= cleaned.end);
        let ends_answer = |clause: &&Span| {
            let from = candidates.partition_point(|candidate| candidate.span.start < clause.start);
            let mut values = candidates.iter().skip(from).take_while(|candidate| candidate.span.start < clause.end);
            let leaves_name = run.is_some()
                && !reply.is_digits(cleaned.start)
                && !reply.is_word(clause.start - 1)
                && !reply.is_capitalised(clause.start);
            let is_new_sentence = traits.naming.is_proper() && clause::ends_sentence(reply, clause.start - 1);
            let is_taken = values.any(|candidate| candidate.owner().is_some()) || self.others_text_in(clause);
            is_taken || leaves_name || is_new_sentence || aside::is_aside(reply, clause, traits)
        };
        let kept = later.iter().take_while(|clause| !ends_answer(clause)).count();
        let end = if kept == later.len() {
            reply.len()
        } else {
            later.get(..kept).and_then(<[Span]>::last).unwrap_or(first).end
        };
        cleaning::clean(reply, first.start..end.max(run.map_or(0, |run| run.end)), traits)
    }
}
