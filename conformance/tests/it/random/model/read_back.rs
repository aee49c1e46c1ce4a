//! Whether a value is stored, read back or refused, and what the answer to a read-back does.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::gather::Reading;
use super::{Model, sure_verdict};
use crate::random::document::{Confirmation, Field, Limit, Slot};
use crate::random::reply::{Reply, printed};

/// Read-backs of one field that cost nothing. The next is a failure.
const FREE_ROUNDS: u32 = 6;

#[derive(Clone)]
pub(super) struct ReadBack {
    /// Only inferred values come several at a time.
    pub(super) pending: Vec<(Slot, Json)>,
    pub(super) is_inferred: bool,
    pub(super) was_unclear: bool,
}

pub(super) enum Ruling {
    Store(Json),
    ReadBack(Json),
    Refuse(&'static str),
}

/// What the line has heard in this step, and not stored.
#[derive(Default)]
pub(super) struct Doubts {
    queued: Vec<ReadBack>,
    fields: BTreeMap<Slot, Doubt>,
}

#[derive(Default)]
struct Doubt {
    free_rounds: u32,
    is_weighed: bool,
    runner_up: Option<Json>,
}

impl ReadBack {
    pub(super) fn slot(&self) -> Slot {
        self.pending[0].0
    }

    pub(super) fn is_contradicted_by(&self, reply: &Reply) -> bool {
        reply.mentions.iter().any(|it| it.value.as_ref().is_ok_and(|value| *value != self.pending[0].1))
    }
}

impl Doubts {
    pub(super) fn has_weighed(&self, slot: Slot) -> bool {
        self.fields.get(&slot).is_some_and(|doubt| doubt.is_weighed)
    }

    pub(super) fn queue(&mut self, read_back: ReadBack, is_first: bool) {
        self.queued.retain(|other| other.slot() != read_back.slot());
        self.queued.insert(if is_first { 0 } else { self.queued.len() }, read_back);
    }

    pub(super) fn takes_free_round(&mut self, slot: Slot) -> bool {
        self.of(slot).free_rounds += 1;
        self.of(slot).free_rounds <= FREE_ROUNDS
    }

    pub(super) fn forget_free_rounds(&mut self, slot: Slot) {
        self.of(slot).free_rounds = 0;
    }

    fn refuse(&mut self, slot: Slot, value: &Json) {
        self.of(slot).is_weighed = true;
        self.of(slot).runner_up.take_if(|next| next == value);
    }

    fn of(&mut self, slot: Slot) -> &mut Doubt {
        self.fields.entry(slot).or_default()
    }
}

impl<'a> Model<'a> {
    pub(super) fn rule(&self, field: &Field, value: Json, is_doubtful: bool) -> Ruling {
        match (self.objection(field, &value), field.confirmation) {
            (Some(reason), _) => Ruling::Refuse(reason),
            _ if field.limit == Some(Limit::MustMatch) => Ruling::Store(value),
            (_, how) if is_doubtful && (how == Confirmation::Never || self.is_sensitive(field.slot)) => {
                Ruling::Refuse("unsure")
            }
            (_, how) if is_doubtful || how == Confirmation::Always => Ruling::ReadBack(value),
            _ => Ruling::Store(value),
        }
    }

    fn objection(&self, field: &Field, value: &Json) -> Option<&'static str> {
        let is_first = *value == field.slot.value(false);
        match field.limit? {
            Limit::Min => is_first.then_some("too_low"),
            Limit::Max => (!is_first).then_some("too_high"),
            Limit::MustMatch => (!is_first || !self.document.has_record).then_some("mismatch"),
        }
    }

    /// The likelier of what two transcripts give the asked field, and whether it is in doubt.
    pub(super) fn weigh(
        &mut self,
        field: &'a Field,
        first: Option<Json>,
        second: &Json,
    ) -> (&'a Field, Result<Json, &'static str>, bool) {
        let [first_fits, second_fits] =
            [first.as_ref(), Some(second)].map(|value| value.is_some_and(|it| self.objection(field, it).is_none()));
        let doubt = self.doubts.of(field.slot);
        doubt.is_weighed = true;
        doubt.runner_up = Some(second.clone()).filter(|_| second_fits);
        match first {
            Some(first) if first_fits || !second_fits => (field, Ok(first), field.slot.is_code()),
            None if !second_fits && field.limit == Some(Limit::MustMatch) => (field, Err(field.slot.unread()), true),
            _ => (field, Ok(second.clone()), true),
        }
    }

    /// Also forgets what has ceased to matter.
    pub(super) fn next_read_back(&mut self) -> Option<ReadBack> {
        let mut doubts = std::mem::take(&mut self.doubts);
        doubts.fields.retain(|&slot, _| !self.has_value(slot));
        doubts
            .queued
            .retain(|it| self.is_active(self.field(it.slot())) && !it.pending.iter().any(|it| self.has_value(it.0)));
        self.doubts = doubts;
        (!self.doubts.queued.is_empty()).then(|| self.doubts.queued.remove(0))
    }

    pub(super) fn confirm_heard(&mut self, asked: ReadBack, reply: &Reply) {
        let ((slot, proposed), verdict) = (asked.pending[0].clone(), sure_verdict(reply));
        let differs = asked.is_contradicted_by(reply);
        let is_refused = differs || verdict == Some(false);
        // With no yes or no, the same value again is a new answer.
        let is_new_answer = differs || (verdict.is_none() && reply.mentions.iter().any(|it| it.value.is_ok()));
        let decision = match verdict {
            _ if is_new_answer => "replaced",
            Some(true) => "yes",
            Some(false) => "no",
            None => "unclear",
        };
        self.trace(json!({"event": "read_back_answered", "field": slot.name(), "decision": decision}));
        if is_refused {
            self.doubts.refuse(slot, &proposed);
        }
        let ruling = match verdict {
            // Any remark reads as free text, so that is never stored unasked here.
            _ if is_new_answer => {
                let is_faint = reply.is_faint || slot == Slot::Town;
                return self.answer(Some(slot), &Reply { opening: None, is_faint, ..reply.clone() });
            }
            Some(true) => {
                self.input =
                    Some(proposed.as_bool().map_or(printed(&proposed), |yes| if yes { "yes" } else { "no" }.into()));
                Ruling::Store(proposed)
            }
            Some(false) => self.doubts.of(slot).runner_up.clone().map_or(Ruling::Refuse("refused"), Ruling::ReadBack),
            None if asked.was_unclear || reply.request.is_some() => Ruling::Refuse("unsure"),
            None => {
                self.doubts.queue(ReadBack { was_unclear: true, ..asked }, true);
                return self.complete_or_ask(&[]);
            }
        };
        let mut reading = Reading::default();
        self.follow(slot, ruling, Some(slot), &mut reading);
        self.settle(Some(slot), reading);
    }
}
