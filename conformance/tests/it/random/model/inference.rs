//! Values found in earlier messages, and their confirmation.

use serde_json::{Value as Json, json};

use super::read_back::{ReadBack, Ruling};
use super::{Model, Wait, names, sure_verdict};
use crate::random::document::{Limit, Slot};
use crate::random::reply::{Mention, Reply};

impl Model<'_> {
    /// Stores what needs no confirmation, and returns the rest.
    pub(super) fn infer(&mut self) -> Vec<(Slot, Json)> {
        let open = self.fields().iter().filter(|field| self.is_open(field));
        let found = open.filter_map(|field| {
            let infer = field.infer?;
            let (message, mention) = self.newest_mention(field.slot)?;
            let value = mention.value.clone().ok().filter(|_| confidence(mention) >= Some(infer.confidence))?;
            Some((field, value, message, infer.confirm && field.limit != Some(Limit::MustMatch)))
        });
        let mut pending = Vec::new();
        for (field, value, message, confirm) in found.collect::<Vec<_>>() {
            self.use_up(field.slot, message);
            match self.rule(field, value, self.window[message].is_faint) {
                Ruling::Store(value) if !confirm => self.store(field.slot, value),
                Ruling::Store(value) | Ruling::ReadBack(value) => pending.push((field.slot, value)),
                Ruling::Refuse(_) => {}
            }
        }
        pending
    }

    fn newest_mention(&self, slot: Slot) -> Option<(usize, &Mention)> {
        let mut recent = self.window.iter().enumerate().rev().take(self.document.window);
        recent.find_map(|(index, message)| {
            Some((index, message.unused.iter().find(|mention| mention.slot == slot && confidence(mention).is_some())?))
        })
    }

    /// Words that filled a field fill no other. A sensitive value takes its message with it.
    pub(super) fn use_up(&mut self, slot: Slot, message: usize) {
        let is_sensitive = self.is_sensitive(slot);
        self.window[message].unused.retain(|mention| !is_sensitive && mention.slot != slot);
    }

    pub(super) fn confirm_inferred(&mut self, asked: ReadBack, reply: &Reply) {
        let (first, differs) = (asked.slot(), asked.is_contradicted_by(reply));
        let answer = if differs { Some(false) } else { sure_verdict(reply).or(asked.was_unclear.then_some(false)) };
        let decision = answer.map_or("unresolved", |is_yes| if is_yes { "accept" } else { "decline" });
        self.trace(json!({"event": "inference_confirmation_interaction", "decision": decision}));
        let fields = names(asked.pending.iter().map(|(slot, _)| *slot));
        match answer {
            None => return self.wait_for_user(Wait::Confirmation(ReadBack { was_unclear: true, ..asked })),
            Some(true) => {
                self.trace(json!({"event": "inference_accepted", "fields": fields}));
                asked.pending.into_iter().for_each(|(slot, value)| self.store(slot, value));
            }
            Some(false) => {
                self.trace(json!({"event": "inference_rejected", "fields": fields}));
                // A no that names the refused value does not give it again.
                if differs {
                    self.read(Some(first), &Reply { opening: None, ..reply.clone() });
                }
            }
        }
        self.complete_or_ask(&[]);
    }
}

fn confidence(mention: &Mention) -> Option<f64> {
    match (mention.slot, mention.is_cued) {
        (Slot::Ticket, _) => Some(1.0),
        (_, true) => Some(0.9),
        (Slot::Nights, false) => Some(0.6),
        (Slot::Town, false) => None,
        (_, false) => Some(0.8),
    }
}
