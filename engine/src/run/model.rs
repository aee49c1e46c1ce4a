//! A model's help with a GATHER, in a conversation that began with one. Each question is a request, like a tool call.
//!
//! The model only proposes. A reply or a window is read when its answer comes, just as it would have been without,
//! and a proposal counts only if it quotes the user and passes the field's checks. A failure is an answer of null.

mod describe;

use std::ops::Range;

use super::infer::{confidence, unspent};
use super::lookup::writer_after_wait;
use super::machine::{Machine, Next};
use super::stack::{Consultation, Frame, Proposal, Reading, Waiting};
use super::state::Medium;
use crate::program::{Action, Field, Gather};
use crate::understand::{Evidence, Finding, Reason, Shape, Standing, Utterance, Verdict};
use crate::value::{Object, Value};

impl<'a> Machine<'a> {
    /// Goes on with what was waiting for the model.
    pub(super) fn finish_consultation(&mut self, gather: &'a Gather, waiting: Consultation, answer: Value) -> Next {
        let next = match waiting {
            Consultation::Window => {
                self.scratch.model_answer = Some(answer);
                return Next::Moved;
            }
            Consultation::Reply => {
                self.scratch.model_answer = Some(answer);
                let message = self.conversation.exchange.message.clone().unwrap_or_default();
                self.answer(gather, &Utterance::new(&message.text), &Medium::Words)
            }
            Consultation::Judgement(reading) => self.finish_judgement(gather, *reading, &answer),
        };
        self.after_reading(next)
    }

    /// Lets the model amend the recognisers' `findings`. The wait for it, if it has yet to be asked.
    pub(super) fn consult_on_reply(
        &mut self,
        gather: &'a Gather,
        reply: &str,
        findings: &mut Vec<Finding>,
    ) -> Option<Next> {
        if !self.conversation.model || !reply.contains(char::is_alphanumeric) {
            return None;
        }
        let answer = self.scratch.model_answer.take();
        let asked = self.asked(gather).map(|(index, _)| index);
        let wanted = self.wanted_from_reply(gather, asked, findings);
        if let Some(answer) = answer {
            self.merge_proposals(gather, &wanted, &answer, reply, findings);
            return None;
        }
        if wanted.is_empty() || self.withholds(gather) {
            return None;
        }
        self.request_values("model:read", gather, (&wanted, asked), [reply].into_iter().collect());
        Some(Next::Wait(Waiting::Model(Consultation::Reply)))
    }

    /// The open `llm` fields, and the `hybrid` ones that the recognisers have no value for. The asked one is first.
    #[cold]
    fn wanted_from_reply(&mut self, gather: &Gather, asked: Option<usize>, findings: &[Finding]) -> Vec<usize> {
        let standings = self.standings(gather);
        let is_found = |index| findings.iter().any(|finding| finding.field == index && is_valid(finding));
        let is_wanted = |&(index, (field, standing)): &(usize, (&Field, Standing))| {
            standing == Standing::Open && (field.model_use.reads || (field.model_use.assists && !is_found(index)))
        };
        let fields = gather.fields.values().zip(standings).enumerate();
        let mut wanted: Vec<_> = fields.filter(is_wanted).map(|(index, _)| index).collect();
        wanted.sort_by_key(|&index| Some(index) != asked);
        wanted
    }

    fn merge_proposals(
        &mut self,
        gather: &Gather,
        wanted: &[usize],
        answer: &Value,
        reply: &str,
        findings: &mut Vec<Finding>,
    ) {
        for &index in wanted {
            let is_taken = |words: &Range<usize>| {
                let mut others = findings.iter().filter(|it| it.field != index && it.evidence != Evidence::FreeText);
                others.any(|it| is_valid(it) && it.words.start <= words.start && words.end <= it.words.end)
            };
            let locate = |quote: &str| Some(((), places(reply, quote).find(|words| !is_taken(words))?));
            if let Some(((), finding)) = self.check_proposal(gather, index, answer, locate) {
                findings.retain(|other| other.field != index);
                findings.push(finding);
            }
        }
        findings.sort_by_key(|finding| finding.field);
    }

    /// Asks what the window says about the inferring fields that the recognisers find nothing for.
    pub(super) fn consult_on_window(&mut self, gather: &'a Gather) -> Option<Next> {
        let may_ask = self.conversation.model && self.scratch.model_answer.is_none();
        if !may_ask || self.wanted_from_window(gather, &[]).is_empty() || self.withholds_for(gather, false) {
            return None;
        }
        // The search spends words, and is made again when the model has answered.
        let window = self.conversation.window.clone();
        let found = self.search_window(gather);
        let (wanted, messages) = (self.wanted_from_window(gather, &found), self.shareable_window());
        self.conversation.window = window;
        if wanted.is_empty() || messages.is_empty() {
            return None;
        }
        self.request_values("model:infer", gather, (&wanted, None), messages.iter().map(|(_, it)| it.trim()).collect());
        Some(Next::Wait(Waiting::Model(Consultation::Window)))
    }

    /// Adds the model's proposals, if it has answered, to what the recognisers `found`.
    pub(super) fn add_model_inferences(&mut self, gather: &Gather, found: &mut Vec<(usize, Proposal)>) {
        let Some(answer) = self.scratch.model_answer.take() else { return };
        for index in self.wanted_from_window(gather, found) {
            let messages = self.shareable_window();
            let locate = |quote: &str| {
                messages.iter().rev().find_map(|(position, text)| Some((*position, places(text, quote).next()?)))
            };
            if let Some((position, finding)) = self.check_proposal(gather, index, &answer, locate)
                && let (Some(field), Verdict::Valid { value, before_conversion }) =
                    (gather.field(index), finding.verdict)
            {
                found.push((index, self.proposal(field, &value, before_conversion)));
                self.spend(position, finding.words, false);
            }
        }
        found.sort_by_key(|&(index, _)| index);
    }

    #[cold]
    fn wanted_from_window(&mut self, gather: &Gather, found: &[(usize, Proposal)]) -> Vec<usize> {
        let is_wanted = |&(index, field): &(usize, &Field)| {
            field.infer.is_some_and(|inference| inference.confidence <= confidence(Evidence::Model))
                && field.spec.shape == Shape::Single
                && !field.spec.patterns_only
                && found.iter().all(|&(other, _)| other != index)
                && !self.has_value(field.name())
                && self.is_active(field)
        };
        gather.fields.values().enumerate().filter(is_wanted).map(|(index, _)| index).collect()
    }

    /// What is left of the messages that the model may see, oldest first, each with its place in the window.
    fn shareable_window(&self) -> Vec<(usize, String)> {
        let window = &self.conversation.window;
        let recent = window.iter().enumerate().skip(window.len().saturating_sub(self.agent.settings.history_window));
        let texts = recent.filter(|(_, heard)| !heard.withheld).map(|(position, heard)| (position, unspent(heard)));
        texts.filter(|(_, text)| text.contains(char::is_alphanumeric)).collect()
    }

    /// The model's value for one field, if it stands. `locate` says in which message, and where, the user said a quote.
    fn check_proposal<M>(
        &mut self,
        gather: &Gather,
        index: usize,
        answer: &Value,
        locate: impl FnOnce(&str) -> Option<(M, Range<usize>)>,
    ) -> Option<(M, Finding)> {
        let name = gather.field(index)?.name();
        let proposal = answer.get(name);
        let value = Some(without_nulls(proposal.get("value"))).filter(Value::is_filled)?;
        let place = proposal.get("words").as_text().and_then(locate);
        let why = match (place, gather.reader.check(index, &value, self.caller())) {
            (None, _) => "it quotes no free words of the user's",
            (_, Verdict::Near(_)) => "only close to an entry of the table",
            (_, Verdict::Rejected { why, .. }) => why,
            (Some((message, words)), verdict) => {
                return Some((message, Finding { field: index, words, evidence: Evidence::Model, verdict }));
            }
        };
        self.trace("model_proposal_refused").with("field", name).with("reason", why);
        None
    }

    fn request_values(&mut self, name: &str, gather: &Gather, fields: (&[usize], Option<usize>), messages: Value) {
        let arguments = describe::request(gather, fields, messages, self.caller());
        let id = self.next_call_id();
        self.request(id, name, &arguments);
    }

    /// Whether the field's values go to the model before they are stored.
    pub(super) fn is_judged(&self, field: &Field) -> bool {
        self.conversation.model && field.model_use.judges.is_some()
    }

    /// Asks about the next value that awaits a judgement. Those that may not be sent pass, as they do with no model.
    pub(super) fn consult_on_rules(&mut self, gather: &'a Gather, reading: &mut Reading) -> Option<Next> {
        while let Some(proposal) = reading.unjudged.first() {
            let field = gather.fields.get(&proposal.field)?;
            if !self.withholds(gather) && !proposal.value.is_sensitive() {
                let arguments = describe::judgement(field, proposal.value.clone());
                let id = self.next_call_id();
                self.request(id, "model:judge", &arguments);
                return Some(Next::Wait(Waiting::Model(Consultation::Judgement(Box::new(std::mem::take(reading))))));
            }
            let proposal = reading.unjudged.remove(0);
            self.accept_judged(field, proposal, writer_after_wait(field), reading);
        }
        None
    }

    fn finish_judgement(&mut self, gather: &'a Gather, mut reading: Reading, answer: &Value) -> Next {
        let proposal = (!reading.unjudged.is_empty()).then(|| reading.unjudged.remove(0));
        if let Some((field, proposal)) = proposal.and_then(|it| Some((gather.fields.get(&it.field)?, it))) {
            if answer.get("valid") == Value::Bool(false) {
                self.trace("model_validation_failed").with("field", field.name());
                self.reject(field.name(), Reason::InvalidValue, &mut reading);
            } else {
                self.accept_judged(field, proposal, writer_after_wait(field), &mut reading);
            }
        }
        self.settle(gather, reading)
    }

    /// Whether a message that comes now must never reach the model, though it may stay in the window.
    pub(super) fn hears_in_private(&self) -> bool {
        let is_private = |frame: &Frame| match self.agent[frame.block].get(frame.next) {
            Some(Action::Gather(gather)) => frame.state.waiting.is_some() && self.awaits_secret(gather),
            _ => false,
        };
        self.conversation.model && self.active.stack.frames().any(is_private)
    }

    /// Whether the user's message may hold a sensitive value. The trace then says why the model was not asked.
    #[cold]
    fn withholds(&mut self, gather: &Gather) -> bool {
        let is_sensitive = self.message_text().is_sensitive();
        self.withholds_for(gather, is_sensitive)
    }

    fn withholds_for(&mut self, gather: &Gather, is_sensitive: bool) -> bool {
        let withholds = is_sensitive || self.awaits_secret(gather);
        if withholds {
            self.trace("model_withheld");
        }
        withholds
    }

    /// Whether a sensitive field has yet to be given, or could be corrected.
    fn awaits_secret(&self, gather: &Gather) -> bool {
        let could_change = |field: &Field| gather.corrections || !self.has_value(field.name());
        gather.fields.values().any(|field| self.is_sensitive(field) && could_change(field))
    }
}

fn is_valid(finding: &Finding) -> bool {
    matches!(finding.verdict, Verdict::Valid { .. })
}

/// Where `quote` stands in `text` as whole words, whatever the case of its ASCII letters.
fn places(text: &str, quote: &str) -> impl Iterator<Item = Range<usize>> {
    let (text, quote) = (text.to_ascii_lowercase(), quote.trim().to_ascii_lowercase());
    let is_word = |letter: char| letter.is_ascii_alphanumeric();
    let stands_alone = |words: &Range<usize>| {
        !text.get(..words.start).is_some_and(|before| before.ends_with(is_word))
            && !text.get(words.end..).is_some_and(|after| after.starts_with(is_word))
    };
    let has_words = quote.contains(char::is_alphanumeric);
    let matches = text.match_indices(&quote).take_while(|_| has_words).map(|(at, _)| at..at + quote.len());
    matches.filter(stands_alone).collect::<Vec<_>>().into_iter()
}

/// A range may have null for its open end.
fn without_nulls(value: Value) -> Value {
    let Some(ends) = value.as_object() else { return value };
    ends.clone().into_iter().filter(|(_, end)| !end.is_null()).collect::<Object>().into()
}
