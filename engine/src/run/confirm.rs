//! Values that wait for the user's yes: inferred ones, and near misses in a lookup table.

use super::machine::{Machine, Next};
use super::stack::{Proposal, Reading, Waiting};
use super::state::Medium;
use super::variables::Writer;
use crate::program::Gather;
use crate::turn::Detail;
use crate::understand::{Finding, Situation, Utterance, Verdict, YesNo, yes_or_no, yes_or_no_key};

pub(super) const ACCEPT: &str = "inference_confirmation.accept";
pub(super) const DECLINE: &str = "inference_confirmation.decline";

/// A yes or no, in words, by a key or by one of the two buttons.
pub(super) fn decision(reply: &Utterance, medium: &Medium) -> Option<YesNo> {
    let bare = |yes| YesNo { yes, rest: 0..0 };
    match medium {
        Medium::Words => yes_or_no(reply),
        Medium::Keys => yes_or_no_key(reply.text()).map(bare),
        Medium::Button(id) => Some(bare(&**id == ACCEPT)),
    }
}

impl<'a> Machine<'a> {
    #[cold]
    pub(super) fn ask_to_confirm(&mut self, gather: &'a Gather, pending: &[Proposal]) {
        let shown = |proposal: &Proposal| format!("{}: {}", self.label(&proposal.field), proposal.value.shown());
        let values = pending.iter().map(shown).collect::<Vec<_>>().join(", ");
        self.scratch.voice =
            pending.first().and_then(|first| gather.fields.get(&first.field)).map(|field| &field.voice);
        self.say_built_in("gather_inference_confirmation", &[("fields", values.into())]);
        self.scratch.voice = None;
    }

    #[cold]
    pub(super) fn answer_confirmation(
        &mut self,
        gather: &'a Gather,
        (pending, was_unclear): (Vec<Proposal>, bool),
        reply: &Utterance,
        medium: &Medium,
    ) -> Next {
        let decision = decision(reply, medium);
        let agrees = decision.as_ref().is_some_and(|decision| decision.yes);
        let others = match (pending.first(), medium) {
            (Some(first), Medium::Words) => self.other_values(gather, first, reply),
            _ => Vec::new(),
        };
        // "Yes, on Friday" does not confirm Thursday.
        let contradicts = others.iter().any(|finding| contradicts(gather, finding, &pending));
        let accepted = agrees && !contradicts;
        if decision.is_none() && !contradicts && !was_unclear {
            self.trace("inference_confirmation_interaction").with("decision", "unresolved");
            self.ask_to_confirm(gather, &pending);
            return Next::Wait(Waiting::Confirmation { pending, unclear: true });
        }

        let (word, event) = if accepted { ("accept", "inference_accepted") } else { ("decline", "inference_rejected") };
        self.trace("inference_confirmation_interaction").with("decision", word);
        self.trace(event).with("fields", Detail::names(pending.iter().map(|proposal| &proposal.field)));
        let mut reading = Reading { forgiving: true, ..Reading::default() };
        if accepted {
            for proposal in pending {
                if let Some(field) = gather.fields.get(&proposal.field) {
                    self.accept(field, proposal, Writer::System, &mut reading);
                }
            }
        } else {
            // "No, not lemon" and "no, lemon is wrong" name the value that was refused.
            let fresh: Vec<_> = others.into_iter().filter(|finding| !repeats(gather, finding, &pending)).collect();
            if !fresh.is_empty() {
                self.take_findings(gather, &fresh, false, &mut reading);
            }
        }
        self.settle(gather, reading)
    }

    /// The valid values in an answer to a yes-or-no question about `proposal`.
    fn other_values(&mut self, gather: &'a Gather, proposal: &Proposal, reply: &Utterance) -> Vec<Finding> {
        let (standings, asked) = (self.standings(gather), gather.fields.get_index_of(&proposal.field));
        let decision = yes_or_no(reply);
        // Free text would take any words at all, so it gets only those after a no, or a name with its capital.
        let is_name =
            || reply.text().starts_with(char::is_uppercase) && asked.is_some_and(|it| gather.reader.is_proper(it));
        let digressing = decision.as_ref().map_or_else(|| !is_name(), |decision| decision.yes);
        let rest = decision.map_or(0..reply.text().len(), |decision| decision.rest);
        let words = Utterance::new(reply.text().get(rest.clone()).unwrap_or_default());
        let situation = Situation { standings: &standings, asked, corrections: false, digressing };
        let mut findings = gather.reader.read(&words, situation, self.caller());
        findings.retain(|finding| matches!(finding.verdict, Verdict::Valid { .. }));
        for finding in &mut findings {
            finding.words = rest.start + finding.words.start..rest.start + finding.words.end;
        }
        findings
    }

    #[cold]
    pub(super) fn suggest(&mut self, gather: &'a Gather, proposal: &Proposal) {
        self.scratch.voice = gather.fields.get(&proposal.field).map(|field| &field.voice);
        self.say_built_in("gather_lookup_suggestion", &[("value", proposal.value.clone())]);
        self.scratch.voice = None;
    }

    #[cold]
    pub(super) fn answer_suggestion(
        &mut self,
        gather: &'a Gather,
        proposal: Proposal,
        reply: &Utterance,
        medium: &Medium,
    ) -> Next {
        let agrees = decision(reply, medium).map(|decision| decision.yes);
        let mut entries =
            if *medium == Medium::Words { self.other_values(gather, &proposal, reply) } else { Vec::new() };
        let suggested = std::slice::from_ref(&proposal);
        entries.retain(|finding| agrees != Some(false) || !repeats(gather, finding, suggested));
        let names_entry =
            entries.iter().any(|finding| gather.field(finding.field).is_some_and(|it| *it.name() == proposal.field));
        let mut reading = Reading { forgiving: true, ..Reading::default() };
        match (agrees, gather.fields.get(&proposal.field)) {
            (Some(true), Some(field)) if !names_entry => {
                self.trace("lookup_fuzzy_accepted").with("field", &proposal.field);
                self.store(field, proposal, Writer::User, &mut reading);
            }
            (None, _) if !names_entry => {
                self.count_attempt();
                return self.exhaust_attempts().unwrap_or_else(|| {
                    self.suggest(gather, &proposal);
                    Next::Moved
                });
            }
            _ => {
                let kept = entries.iter().any(|finding| repeats(gather, finding, suggested));
                self.trace(if kept { "lookup_fuzzy_accepted" } else { "lookup_fuzzy_rejected" })
                    .with("field", &proposal.field);
                self.take_findings(gather, &entries, false, &mut reading);
            }
        }
        self.settle(gather, reading)
    }
}

/// Whether the finding's value is the one proposed for its field; None if none is.
fn agreement(gather: &Gather, finding: &Finding, proposals: &[Proposal]) -> Option<bool> {
    let name = gather.field(finding.field)?.name();
    let proposal = proposals.iter().find(|proposal| proposal.field == *name)?;
    Some(matches!(&finding.verdict, Verdict::Valid { value, .. } if value.loosely_equals(&proposal.value)))
}

fn repeats(gather: &Gather, finding: &Finding, proposals: &[Proposal]) -> bool {
    agreement(gather, finding, proposals) == Some(true)
}

fn contradicts(gather: &Gather, finding: &Finding, proposals: &[Proposal]) -> bool {
    agreement(gather, finding, proposals) == Some(false)
}
