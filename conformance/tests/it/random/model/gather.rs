//! Which field is asked, what a reply stores or corrects, and what counts as a failure.

use serde_json::{Value as Json, json};

use super::read_back::{ReadBack, Ruling};
use super::{Model, Wait, names, verdict};
use crate::random::document::{Field, Need, Slot, step_name};
use crate::random::reply::{Mention, Opening, Reply};

/// A field, and the reason.
pub(super) type Failure = (Slot, &'static str);

/// What came of a reply.
#[derive(Default)]
pub(super) struct Reading {
    stored: Vec<Slot>,
    corrected: Vec<Slot>,
    repeated: Vec<Slot>,
    pub(super) failures: Vec<Failure>,
    /// Something was put off to a read-back, so the reply was not in vain.
    pub(super) is_put_off: bool,
}

impl<'a> Model<'a> {
    pub(super) fn is_active(&self, field: &Field) -> bool {
        match &field.need {
            Need::After(slot) => self.has_value(*slot),
            Need::When(condition) => self.holds(condition),
            _ => true,
        }
    }

    pub(super) fn is_open(&self, field: &Field) -> bool {
        self.is_active(field) && !self.has_value(field.slot)
    }

    /// At the top level, an optional field is read only if something marks it out.
    pub(super) fn listens_for(&self, field: &Field) -> bool {
        let is_marked = field.infer.is_some() || field.slot == Slot::Ticket;
        self.is_open(field) && (self.step().is_some() || field.need != Need::Optional || is_marked)
    }

    pub(super) fn missing(&self) -> Vec<&'a Field> {
        let is_needed = |field: &Field| !matches!(field.need, Need::Optional | Need::Defaulted);
        self.fields().iter().filter(|field| self.is_open(field) && is_needed(field)).collect()
    }

    pub(super) fn next_asked(&self) -> Option<Slot> {
        self.missing().iter().find(|field| field.need != Need::ExtractOnly).map(|field| field.slot)
    }

    pub(super) fn is_complete(&self) -> bool {
        match self.step().and_then(|step| step.complete_when.as_ref()) {
            Some(condition) => self.holds(condition),
            None => self.missing().is_empty(),
        }
    }

    pub(super) fn begin_gather(&mut self) {
        self.failures.clear();
        let pending = self.infer();
        if !self.is_complete() && self.step().is_some_and(|step| step.presents) {
            self.say(&format!("{} present", step_name(self.at)));
        }
        if !pending.is_empty() {
            self.doubts.queue(ReadBack { pending, is_inferred: true, was_unclear: false }, true);
        }
        self.complete_or_ask(&[]);
    }

    pub(super) fn complete_or_ask(&mut self, failures: &[Failure]) {
        let read_back = self.next_read_back();
        match (self.step(), read_back) {
            (None, _) if self.completes_by_rule() => {}
            (Some(_), None) if self.is_complete() => self.after_gather(),
            (Some(_), _) if self.leaves_exhausted() => {}
            (_, Some(read_back)) => self.wait_for_user(Wait::Confirmation(read_back)),
            (_, None) => self.ask(failures),
        }
    }

    pub(super) fn ask(&mut self, failures: &[Failure]) {
        let missing = self.missing();
        let asked = self.next_asked();
        self.wait_for_user(Wait::Answer(asked));
        let Some(field) = missing.iter().find(|field| Some(field.slot) == asked) else { return };
        let name = field.slot.name();
        self.trace(
            json!({"event": "dsl_prompt", "field": name, "missingFields": names(missing.iter().map(|it| it.slot))}),
        );
        match failures.iter().find(|(slot, _)| *slot == field.slot) {
            Some(_) if field.has_retry_prompt => return self.say(&format!("retry {name}")),
            Some((_, reason)) => self.say(&format!("gather_{reason}")),
            None => {}
        }
        self.say(&format!("{} {name}", if field.has_prompt { "ask" } else { "gather_prompt" }));
    }

    pub(super) fn answer(&mut self, asked: Option<Slot>, reply: &Reply) {
        let reading = self.read(asked, reply);
        self.settle(asked, reading);
    }

    pub(super) fn settle(&mut self, asked: Option<Slot>, mut reading: Reading) {
        let is_fruitless = reading.stored.is_empty() && reading.corrected.is_empty() && !reading.is_put_off;
        if let Some(slot) = asked.filter(|_| is_fruitless && reading.failures.is_empty()) {
            reading.failures.push((slot, slot.unread()));
        }
        if is_fruitless || !reading.failures.is_empty() {
            self.count_attempt();
        }
        match self.count_failures(&reading.failures) {
            Some(slot) => self.raise_limit(slot, &reading.failures),
            None => self.complete_or_ask(&reading.failures),
        }
    }

    pub(super) fn read(&mut self, asked: Option<Slot>, reply: &Reply) -> Reading {
        let mut candidates = Vec::new();
        for field in self.fields() {
            let found = self.candidate(field, asked, reply);
            candidates.extend(match &reply.alternative {
                Some(other) if asked == Some(field.slot) => Some(self.weigh(field, found.and_then(Result::ok), other)),
                _ => found.map(|value| (field, value, false)),
            });
        }
        let mut reading = Reading::default();
        for (field, value, is_doubtful) in candidates {
            let ruling =
                value.map_or_else(Ruling::Refuse, |value| self.rule(field, value, is_doubtful || reply.is_faint));
            let is_free_text = (field.slot, asked) == (Slot::Town, Some(field.slot));
            let is_used = self.is_sensitive(field.slot) || !(is_free_text || matches!(ruling, Ruling::Refuse(_)));
            if is_used && !reply.is_blank {
                self.use_up(field.slot, self.window.len() - 1);
            }
            self.follow(field.slot, ruling, asked, &mut reading);
        }
        self.announce_corrections(&reading);
        reading
    }

    pub(super) fn follow(&mut self, slot: Slot, ruling: Ruling, asked: Option<Slot>, reading: &mut Reading) {
        let old = self.vars.get(slot.name()).cloned();
        match ruling {
            Ruling::Store(value) | Ruling::ReadBack(value) if old.as_ref() == Some(&value) => {
                reading.repeated.push(slot)
            }
            Ruling::Store(value) => {
                self.store(slot, value);
                if old.is_some() { reading.corrected.push(slot) } else { reading.stored.push(slot) }
            }
            Ruling::ReadBack(value) if self.doubts.takes_free_round(slot) => {
                reading.corrected.extend(self.vars.remove(slot.name()).map(|_| slot));
                reading.is_put_off = true;
                self.trace(json!({"event": "read_back", "field": slot.name()}));
                let read_back = ReadBack { pending: vec![(slot, value)], is_inferred: false, was_unclear: false };
                self.doubts.queue(read_back, asked == Some(slot));
            }
            Ruling::ReadBack(_) => self.fail(slot, "unsure", reading),
            Ruling::Refuse(reason) if old.is_some() || asked == Some(slot) => self.fail(slot, reason, reading),
            Ruling::Refuse(_) => {}
        }
    }

    fn fail(&mut self, slot: Slot, reason: &'static str, reading: &mut Reading) {
        self.vars.remove(slot.name());
        reading.failures.push((slot, reason));
    }

    fn candidate(&self, field: &Field, asked: Option<Slot>, reply: &Reply) -> Option<Result<Json, &'static str>> {
        let slot = field.slot;
        if (slot, asked) == (Slot::Insured, Some(slot)) {
            return verdict(reply).map(|answer| Ok(json!(answer)));
        }
        let Mention { value, is_cued, .. } = reply.mentions.iter().find(|mention| mention.slot == slot)?;
        let is_taken = if self.has_value(slot) {
            // A bare number may be a mistyped code.
            let is_misplaced = slot == Slot::Nights && matches!(asked, Some(Slot::Permit | Slot::Ticket));
            let is_unmistakable = slot != Slot::Town && !is_misplaced;
            let is_marked = is_unmistakable && matches!(reply.opening, Some(Opening::Actually | Opening::No));
            self.step().is_some_and(|step| step.corrections) && self.is_active(field) && (*is_cued || is_marked)
        } else {
            let is_evident = !matches!(slot, Slot::Nights | Slot::Town);
            self.listens_for(field) && (*is_cued || is_evident || asked == Some(slot))
        };
        is_taken.then(|| value.clone())
    }

    pub(super) fn store(&mut self, slot: Slot, value: Json) {
        self.fill(slot, value);
        self.failures.remove(&slot);
    }

    fn announce_corrections(&mut self, reading: &Reading) {
        if reading.corrected.is_empty() {
            return;
        }
        let given = [&*reading.stored, &reading.corrected, &reading.repeated].concat();
        let cleared = self.clear_dependents(&reading.corrected, &given);
        self.trace(json!({"event": "correction", "correctedFields": names(reading.corrected.clone())}));
        let stored: Vec<_> = reading.corrected.iter().copied().filter(|&slot| self.has_value(slot)).collect();
        self.name_fields("gather_correction_applied", &stored);
        if !cleared.is_empty() {
            self.trace(json!({"event": "correction_invalidation", "invalidatedFields": names(cleared.clone())}));
            self.name_fields("gather_correction_dependents_cleared", &cleared);
        }
    }

    /// Returns those that had a value. A field depends only on an earlier one, so one pass follows every chain.
    pub(super) fn clear_dependents(&mut self, changed: &[Slot], spared: &[Slot]) -> Vec<Slot> {
        let (mut stale, mut cleared) = (changed.to_vec(), Vec::new());
        for field in self.fields() {
            if matches!(field.need, Need::After(slot) if stale.contains(&slot)) {
                stale.push(field.slot);
                if !spared.contains(&field.slot) && self.vars.remove(field.slot.name()).is_some() {
                    self.failures.remove(&field.slot);
                    cleared.push(field.slot);
                }
            }
        }
        cleared
    }

    fn name_fields(&mut self, message: &str, slots: &[Slot]) {
        let spoken =
            self.fields().iter().filter(|field| slots.contains(&field.slot) && field.need != Need::ExtractOnly);
        let spoken = names(spoken.map(|field| field.slot));
        if !spoken.is_empty() {
            self.say(&format!("{message} {}", spoken.join(", ")));
        }
    }

    /// Returns the first declared of the fields that reach their limit.
    fn count_failures(&mut self, failures: &[Failure]) -> Option<Slot> {
        let mut first = None;
        let has_failed = |field: &&Field| failures.iter().any(|it| it.0 == field.slot);
        for field in self.fields().iter().filter(has_failed) {
            self.doubts.forget_free_rounds(field.slot);
            let count = *self.failures.entry(field.slot).and_modify(|count| *count += 1).or_insert(1);
            if field.max_retries == Some(count) {
                self.trace(json!({"event": "validation_max_retries", "field": field.slot.name(), "count": count}));
                first = first.or(Some(field.slot));
            }
        }
        first
    }
}
