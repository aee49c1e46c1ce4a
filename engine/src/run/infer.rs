//! The window of earlier messages, and inference from it.

use std::ops::Range;

use super::machine::Machine;
use super::stack::{Proposal, Reading};
use super::state::{Heard, Medium};
use super::variables::Writer;
use crate::program::Gather;
use crate::turn::Detail;
use crate::understand::{Evidence, Utterance, Verdict};
use crate::value::Object;

impl<'a> Machine<'a> {
    /// Adds the user's message to the window, if the program ever looks back.
    pub(super) fn hear(&mut self) {
        let withheld = self.hears_in_private();
        let Some(message) = self.conversation.exchange.message.as_mut() else { return };
        if self.program.window == 0 || message.medium != Medium::Words || !message.text.contains(char::is_alphanumeric)
        {
            return;
        }
        message.in_window = true;
        let text = if message.sensitive { "".into() } else { message.text.clone() };
        self.conversation.window.push_back(Heard { text, spent: Vec::new(), withheld });
        self.trim_window(self.program.window);
    }

    pub(super) fn trim_window(&mut self, length: usize) {
        let window = &mut self.conversation.window;
        window.drain(..window.len().saturating_sub(length));
    }

    fn latest_heard(&mut self) -> Option<&mut Heard> {
        let in_window = self.conversation.exchange.message.as_ref()?.in_window;
        self.conversation.window.back_mut().filter(|_| in_window)
    }

    /// These bytes of the user's message filled a field, so no other field may infer from them.
    pub(super) fn spend_latest(&mut self, words: Range<usize>) {
        if let Some(heard) = self.latest_heard().filter(|heard| !heard.text.is_empty()) {
            heard.spent.push(words);
        }
    }

    /// The user's message holds a sensitive value: mask it wherever it is read, and blank it in the window.
    #[cold]
    pub(super) fn conceal_message(&mut self) {
        self.turn.took_sensitive = true;
        if let Some(heard) = self.latest_heard() {
            *heard = Heard::default();
        }
        if let Some(message) = &mut self.conversation.exchange.message {
            message.sensitive = true;
        }
    }

    /// Stores what earlier messages say about the open fields, and returns the values that the user must confirm first.
    pub(super) fn infer(&mut self, gather: &'a Gather) -> Vec<Proposal> {
        if self.conversation.window.is_empty() || gather.fields.values().all(|field| field.infer.is_none()) {
            return Vec::new();
        }
        let (mut pending, mut reading, mut extracted) = (Vec::new(), Reading::default(), Object::new());
        let mut found = self.search_window(gather);
        self.add_model_inferences(gather, &mut found);
        for (index, proposal) in found {
            let Some(field) = gather.field(index) else { continue };
            extracted.insert(proposal.field.clone(), proposal.value.clone());
            // The caller is asked to judge a value or look it up only once the user has agreed to it.
            if field.lookup.is_some() || self.is_judged(field) || field.infer.is_some_and(|inference| inference.confirm)
            {
                pending.push(proposal);
            } else {
                self.store(field, proposal, Writer::System, &mut reading);
            }
        }
        if !extracted.is_empty() {
            let event = self.trace("dsl_collect").with("mode", "prior_turn_inference").with("extracted", extracted);
            event.with("appliedFields", Detail::names(&reading.given));
            event.with("pendingFields", Detail::names(pending.iter().map(|proposal| &proposal.field)));
        }
        pending
    }

    /// For each inferring field, the newest message with a candidate decides. In field order.
    #[inline(never)]
    pub(super) fn search_window(&mut self, gather: &'a Gather) -> Vec<(usize, Proposal)> {
        let standings = self.standings(gather);
        let is_open = |machine: &mut Self, field| machine.is_active(field) && !machine.has_value(field.name());
        let mut inferring: Vec<_> =
            gather.fields.values().map(|field| field.infer.is_some() && is_open(self, field)).collect();
        let mut found = Vec::new();
        let length = self.conversation.window.len();
        for position in (0..length).rev().take(self.agent.settings.history_window) {
            let Some(text) = self.conversation.window.get(position).map(unspent) else { continue };
            for finding in gather.reader.infer(&Utterance::new(&text), &standings, &inferring, self.caller()) {
                let undecided = inferring.get_mut(finding.field).is_some_and(std::mem::take);
                let (Some(field), Verdict::Valid { value, before_conversion }) =
                    (gather.field(finding.field), &finding.verdict)
                else {
                    continue;
                };
                if !undecided || field.infer.is_none_or(|inference| confidence(finding.evidence) < inference.confidence)
                {
                    continue;
                }
                found.push((finding.field, self.proposal(field, value, *before_conversion)));
                self.spend(position, finding.words, self.is_sensitive(field));
            }
        }
        found.sort_by_key(|&(index, _)| index);
        found
    }

    pub(super) fn spend(&mut self, position: usize, words: Range<usize>, sensitive: bool) {
        if sensitive && position + 1 == self.conversation.window.len() {
            self.conceal_message();
        }
        self.turn.took_sensitive |= sensitive;
        match self.conversation.window.get_mut(position) {
            Some(heard) if sensitive => *heard = Heard::default(),
            Some(heard) => heard.spent.push(words),
            None => {}
        }
    }
}

pub(super) fn confidence(evidence: Evidence) -> f64 {
    match evidence {
        Evidence::Pattern => 1.0,
        Evidence::Cued => 0.9,
        Evidence::Evident | Evidence::Model => 0.8,
        Evidence::OnlyNumber => 0.6,
        Evidence::Asked | Evidence::FreeText => -1.0,
    }
}

/// The message with its spent words turned to spaces, byte for byte, so that the other words keep their places.
pub(crate) fn unspent(heard: &Heard) -> String {
    let mut bytes = heard.text.as_bytes().to_vec();
    for words in &heard.spent {
        bytes.get_mut(words.clone()).unwrap_or_default().fill(b' ');
    }
    String::from_utf8(bytes).unwrap_or_default()
}
