//! Values found in earlier messages, and their confirmation.

use serde_json::{Value as Json, json};

use super::{Model, Wait, names, verdict};
use crate::random::document::Slot;
use crate::random::reply::{Mention, Reply};

impl Model<'_> {
    /// Stores what needs no confirmation, and returns the rest.
    pub(super) fn infer(&mut self) -> Vec<(Slot, Json)> {
        let open = self.fields().iter().filter(|field| self.is_open(field));
        let found = open.filter_map(|field| {
            let infer = field.infer?;
            let (message, mention) = self.newest_mention(field.slot)?;
            let value = mention.value.clone().ok().filter(|_| confidence(mention) >= Some(infer.confidence))?;
            Some((field.slot, value, message, infer.confirm))
        });
        let mut pending = Vec::new();
        for (slot, value, message, confirm) in found.collect::<Vec<_>>() {
            self.use_up(slot, message);
            if confirm { pending.push((slot, value)) } else { self.store(slot, value) }
        }
        pending
    }

    fn newest_mention(&self, slot: Slot) -> Option<(usize, &Mention)> {
        let mut recent = self.window.iter().enumerate().rev().take(self.document.window);
        recent.find_map(|(index, mentions)| {
            Some((index, mentions.iter().find(|mention| mention.slot == slot && confidence(mention).is_some())?))
        })
    }

    /// Words that filled a field fill no other. A sensitive value takes its message with it.
    pub(super) fn use_up(&mut self, slot: Slot, message: usize) {
        let is_sensitive = self.is_sensitive(slot);
        self.window[message].retain(|mention| !is_sensitive && mention.slot != slot);
    }

    pub(super) fn confirm(&mut self, pending: Vec<(Slot, Json)>, was_unresolved: bool, reply: &Reply) {
        let (first, proposed) = pending[0].clone();
        let differs = reply.mentions.iter().any(|it| it.value.as_ref().is_ok_and(|value| *value != proposed));
        // Any words at all would pass for free text, so that is given anew only after a no.
        let differs = differs && (first != Slot::Town || verdict(reply).is_some());
        let answer = verdict(reply).or((differs || was_unresolved).then_some(false));
        let decision = answer.map_or("unresolved", |is_yes| if is_yes { "accept" } else { "decline" });
        self.trace(json!({"event": "inference_confirmation_interaction", "decision": decision}));
        let fields = names(pending.iter().map(|(slot, _)| *slot));
        match answer {
            None => return self.wait_for_user(Wait::Confirmation { pending, was_unresolved: true }),
            Some(true) => {
                self.trace(json!({"event": "inference_accepted", "fields": fields}));
                pending.into_iter().for_each(|(slot, value)| self.store(slot, value));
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
        (Slot::Guests, false) => Some(0.6),
        (Slot::Town, false) => None,
        (_, false) => Some(0.8),
    }
}
