//! The user's side of a GATHER: a reply is read, its values stored, and its failures counted.

use std::hint::cold_path;
use std::slice;

use indexmap::{IndexMap, IndexSet};

use super::machine::{Machine, Next};
use super::stack::{Fault, Proposal, Reading, Waiting};
use super::state::{Medium, Stage};
use super::variables::{ORIGINAL, Writer};
use crate::program::{Action, Catches, Field, Gather, Role};
use crate::turn::{Detail, Details};
use crate::understand::{Caller, Evidence, Finding, Reason, Situation, Standing, Utterance, Verdict, preferences};
use crate::value::{Name, Object, Value};

impl<'a> Machine<'a> {
    pub(super) fn caller(&self) -> Caller<'_> {
        Caller { now: self.conversation.now, locale: &self.conversation.locale }
    }

    pub(super) fn answer(&mut self, gather: &'a Gather, reply: &Utterance, medium: &Medium) -> Next {
        let standings = self.standings(gather);
        let asked = self.asked(gather);
        let mut reading = Reading { asked: asked.map(|(_, field)| field.name().clone()), ..Reading::default() };
        let form_findings =
            (*medium == Medium::Words).then(|| self.read_form(gather, reply.text(), &standings)).flatten();
        let from_form = form_findings.is_some();
        let mut findings = match (form_findings, medium) {
            (Some(findings), _) => findings,
            (None, Medium::Keys) => {
                asked.map(|asked| self.read_keys(gather, asked, reply.text())).into_iter().collect()
            }
            (None, _) => self.read_words(gather, reply, &standings, asked.map(|(index, _)| index)),
        };
        if *medium == Medium::Words
            && !from_form
            && let Some(wait) = self.consult_on_reply(gather, reply.text(), &mut findings)
        {
            return wait;
        }
        self.take_findings(gather, &findings, from_form, &mut reading);
        if matches!(gather.role, Role::TopLevel { .. }) && gather.fields.values().any(|field| field.has_preferences) {
            reading.changed |= self.note_preferences(reply);
        }
        self.settle(gather, reading)
    }

    fn read_words(
        &self,
        gather: &Gather,
        reply: &Utterance,
        standings: &[Standing],
        asked: Option<usize>,
    ) -> Vec<Finding> {
        let situation = Situation { standings, asked, corrections: gather.corrections, digressing: false };
        gather.reader.read(reply, situation, self.caller())
    }

    /// Whether a message holds a sensitive value, found out before hooks, triggers or a digression can repeat it.
    pub(super) fn holds_secret(&mut self, text: &str, medium: &Medium) -> bool {
        let Some(Action::Gather(gather)) = self.current_action() else { return false };
        if !gather.fields.values().any(|field| self.is_sensitive(field)) {
            return false;
        }
        let answers_secret = self.waiting_field().is_some_and(|field| self.is_sensitive(field));
        if answers_secret || *medium != Medium::Words {
            return answers_secret;
        }
        let (standings, asked) = (self.standings(gather), self.asked(gather).map(|(index, _)| index));
        let findings = self.read_form(gather, text, &standings);
        let findings = findings.unwrap_or_else(|| self.read_words(gather, &Utterance::new(text), &standings, asked));
        findings.iter().filter_map(|finding| gather.field(finding.field)).any(|field| self.is_sensitive(field))
    }

    /// Keeps the typed values of a message that a digression took.
    #[cold]
    pub(super) fn overhear(&mut self, gather: &'a Gather, reply: &Utterance) {
        let (standings, asked) = (self.standings(gather), self.asked(gather).map(|(index, _)| index));
        let situation = Situation { standings: &standings, asked, corrections: false, digressing: true };
        let findings = gather.reader.read(reply, situation, self.caller());
        if !findings.is_empty() {
            self.take_findings(gather, &findings, false, &mut Reading { forgiving: true, ..Reading::default() });
        }
    }

    #[inline(never)]
    fn read_keys(&self, gather: &Gather, (index, field): (usize, &Field), keys: &str) -> Finding {
        let fits =
            field.voice.digits().is_none_or(|digits| u32::try_from(keys.len()).is_ok_and(|n| digits.contains(&n)));
        let verdict = if fits {
            gather.reader.read_keys(index, keys, self.caller())
        } else {
            Verdict::Rejected { reason: gather.reader.usual_reason(index), why: "too few or too many keys" }
        };
        Finding { field: index, words: 0..keys.len(), evidence: Evidence::Asked, verdict }
    }

    pub(super) fn take_findings(
        &mut self,
        gather: &'a Gather,
        findings: &[Finding],
        from_form: bool,
        reading: &mut Reading,
    ) {
        let with_fields = || findings.iter().filter_map(|finding| Some((finding, gather.field(finding.field)?)));
        if with_fields().any(|(_, field)| self.is_sensitive(field)) {
            self.conceal_message();
        }
        for (finding, field) in with_fields() {
            let name = field.name();
            match &finding.verdict {
                Verdict::Valid { value, before_conversion } => {
                    if finding.evidence != Evidence::FreeText {
                        self.spend_latest(finding.words.clone());
                    }
                    let proposal = self.proposal(field, value, *before_conversion);
                    self.accept(field, proposal, Writer::User, reading);
                }
                Verdict::Near(entry) if !reading.forgiving => {
                    reading.suggestion = Some(self.proposal(field, entry, None))
                }
                Verdict::Rejected { reason, .. }
                    if from_form || reading.asked.as_ref() == Some(name) || self.has_value(name) =>
                {
                    if field.spec.table.is_some() {
                        self.trace("lookup_validation_failed").with("field", name);
                    }
                    self.reject(name, *reason, reading);
                }
                Verdict::Near(_) | Verdict::Rejected { .. } => {}
            }
        }
        self.trace_findings(gather, findings, reading);
    }

    /// Its own flag, or that of a field of its name in another step.
    pub(super) fn is_sensitive(&self, field: &Field) -> bool {
        field.mask.is_some() || self.agent.guards.get(field.name()).is_some_and(|guard| guard.mask.is_some())
    }

    pub(super) fn proposal(&self, field: &Field, value: &Value, before_conversion: Option<f64>) -> Proposal {
        let mask = field.mask.as_ref().or_else(|| self.agent.guards.get(field.name())?.mask.as_ref());
        let value = mask.map_or_else(|| value.clone(), |mask| mask.hide(value.clone()));
        Proposal { field: field.name().clone(), value, before_conversion }
    }

    /// Stores a valid value, unless the model has to judge it or the caller has to look it up first.
    pub(super) fn accept(&mut self, field: &Field, proposal: Proposal, writer: Writer, reading: &mut Reading) {
        if self.is_judged(field) {
            reading.unjudged.push(proposal);
        } else {
            self.accept_judged(field, proposal, writer, reading);
        }
    }

    pub(super) fn accept_judged(&mut self, field: &Field, proposal: Proposal, writer: Writer, reading: &mut Reading) {
        if field.lookup.is_some() {
            reading.lookups.push(proposal);
        } else {
            self.store(field, proposal, writer, reading);
        }
    }

    pub(super) fn store(&mut self, field: &Field, proposal: Proposal, writer: Writer, reading: &mut Reading) {
        let Proposal { field: name, value, before_conversion } = proposal;
        reading.given.push(name.clone());
        match self.active.data.vars.get(&name).filter(|old| old.is_filled()) {
            Some(old) if old.loosely_equals(&value) => return,
            Some(_) => reading.corrected.push(name.clone()),
            None => {}
        }
        reading.changed = true;
        self.active.data.failures.shift_remove(&name);
        if let Some(number) = before_conversion {
            cold_path();
            let original = self.proposal(field, &number.into(), None).value;
            self.write(&[ORIGINAL.into(), name.clone()], original, Writer::System);
        }
        if field.names_pii_pattern {
            self.trace("pii_pattern_ref_unresolved").with("field", &name);
        }
        self.write_variable(&name, value, writer);
    }

    /// A rejected correction also clears the field, so that it is asked again.
    #[cold]
    pub(super) fn reject(&mut self, field: &Name, reason: Reason, reading: &mut Reading) {
        if !reading.forgiving {
            self.active.data.vars.shift_remove(field);
            reading.failed.push((field.clone(), reason.name().into()));
        }
    }

    /// Says which words gave which value, and why others gave none.
    fn trace_findings(&mut self, gather: &Gather, findings: &[Finding], reading: &Reading) {
        let message = self.conversation.exchange.message.as_ref();
        let text = message.filter(|message| !message.sensitive).map(|message| &message.text);
        let mut extracted: Vec<(Name, Value)> = Vec::with_capacity(findings.len());
        let mut readings = Vec::with_capacity(findings.len());
        for (finding, field) in findings.iter().filter_map(|finding| Some((finding, gather.field(finding.field)?))) {
            let record = readings.push_mut(Details::default());
            record.with("field", field.name()).with("by", Detail::Word(finding.evidence.name()));
            match &finding.verdict {
                Verdict::Valid { value, .. } => {
                    let Proposal { field, value, .. } = self.proposal(field, value, None);
                    extracted.push((field, value));
                    record.with("words", text.and_then(|text| text.get(finding.words.clone())))
                }
                Verdict::Near(_) => record.with("refused", "only close to an entry of the table"),
                Verdict::Rejected { why, .. } => record.with("refused", *why),
            };
        }
        if let (Some(asked), true) = (&reading.asked, findings.is_empty()) {
            let record = readings.push_mut(Details::default());
            record.with("field", asked).with("refused", "the reply holds no value of its kind");
        }
        let mode = match gather.role {
            Role::TopLevel { inline: true } => "inline_gather",
            Role::TopLevel { inline: false } => "reasoning_gather",
            Role::Step | Role::Aside => "gather",
        };
        let event = self.trace("dsl_collect").with("mode", Detail::Word(mode));
        event.with("extracted", Detail::ByField(extracted.into()));
        if !reading.failed.is_empty() {
            cold_path();
            let errors: Object = reading.failed.iter().map(|(field, reason)| (field.clone(), reason.into())).collect();
            event.with("_validation_errors", errors);
        }
        event.with("appliedFields", Detail::names(&reading.given)).with("readings", Detail::Records(readings.into()));
    }

    #[cold]
    fn note_preferences(&mut self, reply: &Utterance) -> bool {
        let stated = if self.message_text().is_sensitive() { Vec::new() } else { preferences(reply) };
        for (list, preference) in &stated {
            let (path, preference) = (["preferences".into(), (*list).into()], Value::from(preference.as_str()));
            let known = self.read_path(&path);
            let known = known.as_list().unwrap_or_default();
            if !known.contains(&preference) {
                self.write(&path, known.iter().cloned().chain([preference]).collect(), Writer::System);
            }
        }
        !stated.is_empty()
    }

    /// Finishes with a reply, once its lookups are done. The GATHER then runs again, to ask or to go on.
    pub(super) fn settle(&mut self, gather: &'a Gather, mut reading: Reading) -> Next {
        if let Some(wait) = self.consult_on_rules(gather, &mut reading) {
            return wait;
        }
        if let Some(proposal) = reading.lookups.first() {
            self.request_lookup(gather, proposal);
            return Next::Wait(Waiting::Lookup(Box::new(reading)));
        }
        self.set_stage(Stage::Gathered);
        if !reading.corrected.is_empty() {
            self.acknowledge_corrections(gather, &reading);
        }
        if let Some(proposal) = reading.suggestion {
            self.trace("lookup_fuzzy_confirmation_requested").with("field", &proposal.field);
            self.suggest(gather, &proposal);
            return Next::Wait(Waiting::Suggestion(proposal));
        }
        let unanswered = !reading.changed && !reading.forgiving;
        if unanswered
            && reading.failed.is_empty()
            && let Some((index, name, _)) = reading.asked.as_ref().and_then(|asked| gather.fields.get_full(asked))
        {
            reading.failed.push((name.clone(), gather.reader.usual_reason(index).name().into()));
        }
        if gather.role == Role::Step && (unanswered || !reading.failed.is_empty()) {
            self.count_attempt();
        }
        self.scratch.unanswered = unanswered;
        self.ask_or_go_on(gather);
        self.scratch.failed.clear();
        if !reading.failed.is_empty() {
            self.count_failures(gather, reading.failed);
        }
        Next::Moved
    }

    #[cold]
    fn acknowledge_corrections(&mut self, gather: &'a Gather, reading: &Reading) {
        let cleared = self.clear_dependents(gather, reading);
        self.trace("correction").with("correctedFields", Detail::names(&reading.corrected));
        if !cleared.is_empty() {
            self.trace("correction_invalidation").with("invalidatedFields", Detail::names(&cleared));
        }
        for (key, placeholder, fields) in [
            ("gather_correction_applied", "fields", &reading.corrected),
            ("gather_correction_dependents_cleared", "cleared_fields", &cleared),
        ] {
            let is_spoken_of = |name: &&Name| gather.fields.get(*name).is_some_and(|field| !field.extract_only);
            let labels = self.labels(fields.iter().filter(is_spoken_of));
            if labels.is_filled() {
                self.say_built_in(key, &[(placeholder, labels)]);
            }
        }
    }

    /// Clears what depends on a corrected field, through any chain, unless the reply gave it again.
    fn clear_dependents(&mut self, gather: &Gather, reading: &Reading) -> Vec<Name> {
        let mut dependents = IndexMap::<&Name, Vec<&Name>>::new();
        for (name, field) in &gather.fields {
            field.depends_on.iter().for_each(|needed| dependents.entry(needed).or_default().push(name));
        }
        let mut stale: IndexSet<&Name> = reading.corrected.iter().collect();
        let mut next = 0;
        while let Some(&changed) = stale.get_index(next) {
            stale.extend(dependents.get(changed).into_iter().flatten().copied());
            next += 1;
        }
        let is_cleared = |name: &&Name| stale.contains(name) && !reading.given.contains(name) && self.has_value(name);
        let cleared: Vec<_> = gather.fields.keys().filter(is_cleared).cloned().collect();
        cleared.iter().for_each(|name| self.clear(slice::from_ref(name)));
        cleared
    }

    /// Counts each failure, and raises `max_retries_exceeded` for the first field that has just reached its limit.
    #[cold]
    fn count_failures(&mut self, gather: &'a Gather, failed: Vec<(Name, Name)>) {
        let mut first_at_limit: Option<(usize, &Name)> = None;
        for (name, reason) in &failed {
            let Some((index, name, field)) = gather.fields.get_full(name) else { continue };
            let failures = self.active.data.failures.entry(name.clone()).or_default();
            failures.reason = reason.clone();
            failures.count = failures.count.saturating_add(field.has_rule.into());
            if let Some((limit, _)) = field.max_retries.filter(|&(limit, _)| limit == failures.count) {
                failures.exceeded = true;
                self.trace("validation_max_retries").with("field", name).with("count", limit).with("limit", limit);
                first_at_limit = first_at_limit.into_iter().chain([(index, name)]).min();
            }
        }
        self.scratch.failed = failed;
        let Some((_, field)) = first_at_limit else { return };
        let fault = Fault {
            kind: Catches::VALIDATION.into(),
            subtype: Some(Catches::MAX_RETRIES.into()),
            message: format!("Validation failed for {field}").into(),
            field: Some(field.clone()),
        };
        match (&gather.at_limit, gather.role) {
            (_, Role::TopLevel { inline: true }) => {}
            (Some(handler), Role::TopLevel { .. }) => self.run_assignments(handler.body, &fault),
            (Some(handler), _) => self.handle(handler, &fault),
            (None, _) => self.trace_unhandled(&fault),
        }
    }
}
