//! What one reply does to a GATHER's fields: the values that it stores, corrects and fails.

use std::slice;

use serde::{Deserialize, Serialize};

use super::policy::{Ruling, ValueSource, rule};
use super::proposal::{Proposal, ProposalOrigin, ReadBack, masked};
use super::unsettled::{FollowUp, Unsettled};
use crate::language::{BuiltIn, Evidence, Reason};
use crate::program::{Field, Gather, Role};
use crate::run::output::{Output, label};
use crate::run::variables::{FlowScope, ORIGINAL, Writer};
use crate::turn::{ByField, Traced, TracedReading};
use crate::understand::{Finding, Missing};
use crate::value::{Name, Object, Value};

/// What one reply has done so far. It is saved while a value waits for a lookup or for the model.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ReplyEffects {
    asked: Option<Name>,
    /// The reply cannot fail a field: it answers a confirmation, or a digression took it.
    forgiving: bool,
    /// The fields that it gave a valid value, new or not.
    given: Vec<Name>,
    changed: bool,
    corrected: Vec<Name>,
    failed: Vec<(Name, Reason)>,
    lookups: Vec<Proposal>,
    /// Values that the model must check against their fields' rules, before any lookup.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unjudged: Vec<Proposal>,
    /// The reply answers a form, so every field of it was asked.
    #[serde(skip)]
    is_form: bool,
    /// Format 1 kept a table's near entry here while other values were looked up.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<Proposal>,
}

impl ReplyEffects {
    pub(super) fn of_answer(asked: Option<&Field>) -> Self {
        Self { asked: asked.map(|field| field.name().clone()), ..Self::default() }
    }

    pub(super) fn of_form(asked: Option<&Field>) -> Self {
        Self { is_form: true, ..Self::of_answer(asked) }
    }

    pub(super) fn forgiving() -> Self {
        Self { forgiving: true, ..Self::default() }
    }

    pub(super) fn mark_changed(&mut self) {
        self.changed = true;
    }

    pub(crate) fn lookups(&self) -> &[Proposal] {
        &self.lookups
    }

    pub(crate) fn unjudged(&self) -> &[Proposal] {
        &self.unjudged
    }

    pub(super) fn queue_saved_suggestion(&mut self, unsettled: &mut Unsettled, scope: &mut FlowScope) {
        if let Some(entry) = self.suggestion.take() {
            self.read_back(entry, ProposalOrigin::NearEntry, "near_entry", unsettled, scope);
        }
    }

    pub(super) fn is_unanswered(&self) -> bool {
        !self.changed && !self.forgiving
    }

    /// A reply that did nothing fails the field that was asked.
    pub(super) fn into_failures(self, gather: &Gather) -> Vec<(Name, Reason)> {
        if !self.is_unanswered() || !self.failed.is_empty() {
            return self.failed;
        }
        let asked = self.asked.and_then(|name| Some((gather.fields.get_index_of(&name)?, name)));
        Vec::from_iter(asked.map(|(index, name)| (name, gather.reader.usual_reason(index))))
    }

    /// Does with each finding what the policy says, and traces it.
    pub(super) fn take_findings(
        &mut self,
        gather: &Gather,
        findings: Vec<Finding>,
        source: ValueSource,
        unsettled: &mut Unsettled,
        scope: &mut FlowScope,
    ) {
        if findings.iter().filter_map(|finding| gather.field(finding.field)).any(|field| scope.is_sensitive(field)) {
            scope.heard.conceal();
        }
        let (mut extracted, mut readings) = (Vec::new(), Vec::new());
        if let Some(field) = self.asked.as_ref().filter(|_| findings.is_empty() && !self.changed) {
            let refused = Some("the reply holds no value of its kind");
            readings.push(TracedReading { field: field.clone(), refused, ..TracedReading::default() });
        }
        for Finding { field: index, words, evidence, verdict } in findings {
            let Some(field) = gather.field(index) else { continue };
            let ruling = rule(gather, (index, field), verdict, source, scope);
            let mut reading =
                TracedReading { field: field.name().clone(), by: Some(evidence.name()), ..TracedReading::default() };
            match &ruling {
                Ruling::Refuse(_, why) => reading.refused = Some(why),
                Ruling::Suggest(_) => reading.refused = Some("only close to an entry of the table"),
                Ruling::Store(_) | Ruling::ReadBack(..) | Ruling::FollowUp(_) => {
                    let message = scope.heard.message().filter(|message| !message.sensitive);
                    reading.words = message.and_then(|message| message.text.get(words.clone())).map(str::to_owned);
                    if evidence != Evidence::FreeText {
                        scope.heard.spend(words);
                    }
                }
            }
            if let Ruling::Store(proposal) = &ruling {
                extracted.push((proposal.field.clone(), proposal.value.clone()));
            }
            readings.push(reading);
            self.follow(field, ruling, unsettled, scope);
        }
        let mode = match gather.role {
            Role::TopLevel { inline: true } => "inline_gather",
            Role::TopLevel { inline: false } => "reasoning_gather",
            Role::Step | Role::Aside => "gather",
        };
        let errors = self.failed.iter().map(|(field, reason)| (field.clone(), reason.name().into()));
        let errors = (!self.failed.is_empty()).then(|| ByField(errors.collect()));
        let (extracted, applied) = (ByField(extracted), self.given.clone());
        scope.trace(Traced::Collect { mode, extracted, errors, applied, pending: None, readings: Some(readings) });
    }

    fn follow(&mut self, field: &Field, ruling: Ruling, unsettled: &mut Unsettled, scope: &mut FlowScope) {
        let name = field.name();
        let was_asked = self.is_form || self.asked.as_ref() == Some(name);
        match ruling {
            Ruling::Store(proposal) => self.accept(field, proposal, Writer::User, scope),
            Ruling::ReadBack(proposal, why) => {
                let origin = if self.asked.as_ref() == Some(name) {
                    ProposalOrigin::Answer
                } else {
                    ProposalOrigin::Volunteered
                };
                self.read_back(proposal, origin, why, unsettled, scope);
            }
            Ruling::Suggest(_) if self.forgiving => {}
            Ruling::Suggest(entry) => self.read_back(entry, ProposalOrigin::NearEntry, "near_entry", unsettled, scope),
            Ruling::FollowUp(FollowUp::Rest { part, .. }) => {
                self.follow_up(name, FollowUp::Rest { part, is_volunteered: !was_asked }, unsettled, scope);
            }
            Ruling::FollowUp(follow_up) => self.follow_up(name, follow_up, unsettled, scope),
            Ruling::Refuse(reason, _) if was_asked || scope.variables.has_value(name) => {
                if field.spec.table.is_some() {
                    scope.trace(Traced::LookupFailed { field: name.clone() });
                }
                self.reject(name, reason, scope);
            }
            Ruling::Refuse(..) => {}
        }
    }

    /// Queues a value for the user to confirm. `reason` is for the trace.
    pub(super) fn read_back(
        &mut self,
        proposal: Proposal,
        origin: ProposalOrigin,
        reason: &'static str,
        unsettled: &mut Unsettled,
        scope: &mut FlowScope,
    ) {
        let field = proposal.field.clone();
        if scope.variables.get(&field).is_some_and(|old| old.loosely_equals(&proposal.value)) {
            return self.given.push(field);
        }
        if !unsettled.take_free_round(&field) {
            return self.reject(&field, Reason::Unsure, scope);
        }
        self.reopen(&field, scope);
        unsettled.queue(ReadBack::new(vec![proposal], origin), self.asked.as_ref() == Some(&field));
        scope.trace(if origin == ProposalOrigin::NearEntry {
            Traced::EntrySuggested { field }
        } else {
            Traced::ReadBack { field, reason }
        });
    }

    pub(super) fn ask_for_rest(
        &mut self,
        field: &Field,
        missing: Missing,
        unsettled: &mut Unsettled,
        scope: &mut FlowScope,
    ) {
        self.follow_up(field.name(), FollowUp::Missing(missing), unsettled, scope);
    }

    /// A follow-up that makes no progress counts as no answer.
    fn follow_up(&mut self, field: &Name, follow_up: FollowUp, unsettled: &mut Unsettled, scope: &mut FlowScope) {
        let kind = if matches!(follow_up, FollowUp::Choice(..)) { "choice" } else { "rest" };
        if unsettled.keep_follow_up(field, follow_up) {
            self.reopen(field, scope);
            scope.trace(Traced::FollowUp { field: field.clone(), kind });
        }
    }

    /// The field's new value is on its way. An old one goes at once, since the user has taken it back.
    fn reopen(&mut self, field: &Name, scope: &mut FlowScope) {
        self.changed = true;
        if scope.variables.has_value(field) {
            scope.variables.remove(field);
            self.corrected.push(field.clone());
        }
    }

    /// Stores a valid value, unless the model has to judge it or the caller has to look it up first.
    pub(super) fn accept(&mut self, field: &Field, proposal: Proposal, writer: Writer, scope: &mut FlowScope) {
        if is_judged(field, scope) {
            self.unjudged.push(proposal);
        } else {
            self.accept_judged(field, proposal, writer, scope);
        }
    }

    fn accept_judged(&mut self, field: &Field, proposal: Proposal, writer: Writer, scope: &mut FlowScope) {
        if field.lookup.is_some() {
            self.lookups.push(proposal);
        } else {
            self.store(field, proposal, writer, scope);
        }
    }

    pub(super) fn store(&mut self, field: &Field, proposal: Proposal, writer: Writer, scope: &mut FlowScope) {
        let Proposal { field: name, value, before_conversion } = proposal;
        self.given.push(name.clone());
        match scope.variables.get(&name).filter(|old| old.is_filled()) {
            Some(old) if old.loosely_equals(&value) => return,
            Some(_) => self.corrected.push(name.clone()),
            None => {}
        }
        self.changed = true;
        scope.failures.forget(|failed| *failed == name);
        if let Some(number) = before_conversion {
            scope.write(&[ORIGINAL.into(), name.clone()], masked(field, &number.into(), scope), Writer::System);
        }
        if field.names_pii_pattern {
            scope.trace(Traced::PiiPatternUnresolved { field: name.clone() });
        }
        scope.write_variable(&name, value, writer);
    }

    /// A rejected correction also clears the field, so that it is asked again.
    pub(super) fn reject(&mut self, field: &Name, reason: Reason, scope: &mut FlowScope) {
        if !self.forgiving {
            scope.variables.remove(field);
            self.failed.push((field.clone(), reason));
        }
    }

    /// Takes the judgement of the first unjudged value. `is_valid` is None if the model gave no clear answer.
    pub(super) fn take_judgement(&mut self, gather: &Gather, is_valid: Option<bool>, scope: &mut FlowScope) {
        let Some((field, proposal)) = take_first(&mut self.unjudged, gather) else { return };
        match is_valid {
            Some(true) => self.accept_judged(field, proposal, writer_after_wait(field), scope),
            Some(false) => {
                scope.trace(Traced::ModelValidationFailed { field: proposal.field });
                self.reject(field.name(), Reason::InvalidValue, scope);
            }
            None => self.reject(field.name(), Reason::Unsure, scope),
        }
    }

    /// Asks the caller to look up the next value that needs it. False if none does.
    pub(super) fn request_lookup(&self, gather: &Gather, scope: &mut FlowScope, out: &mut Output) -> bool {
        let Some(proposal) = self.lookups.first() else { return false };
        let Some(lookup) = gather.fields.get(&proposal.field).and_then(|it| it.lookup.as_ref()) else { return false };
        let mut arguments = Object::from([("value".into(), proposal.value.clone())]);
        arguments.extend(lookup.field.as_ref().map(|field| ("field".into(), field.into())));
        out.request(&format!("lookup:{}", lookup.table), &arguments, scope);
        true
    }

    /// Takes the result of that lookup. Anything but `found: true` is a miss.
    pub(super) fn take_lookup(&mut self, gather: &Gather, result: &Value, scope: &mut FlowScope) {
        let Some((field, mut proposal)) = take_first(&mut self.lookups, gather) else { return };
        if result.get("found") != Value::Bool(true) {
            scope.trace(Traced::LookupFailed { field: proposal.field });
            return self.reject(field.name(), Reason::InvalidValue, scope);
        }
        let matched = result.get("matched_value");
        if matched.is_filled() {
            proposal.value = masked(field, &matched, scope);
        }
        self.store(field, proposal, writer_after_wait(field), scope);
    }

    pub(super) fn acknowledge_corrections(&self, gather: &Gather, scope: &mut FlowScope, out: &mut Output) {
        if self.corrected.is_empty() {
            return;
        }
        let cleared = self.clear_dependents(gather, scope);
        scope.trace(Traced::Correction { fields: self.corrected.clone() });
        if !cleared.is_empty() {
            scope.trace(Traced::DependentsCleared { fields: cleared.clone() });
        }
        // A correction that is still to be read back has changed nothing yet.
        let stored: Vec<_> = self.corrected.iter().filter(|name| scope.variables.has_value(name)).cloned().collect();
        let mut tell = |names: &[Name], message: fn(Vec<String>) -> BuiltIn| {
            let is_spoken_of = |name: &&Name| gather.fields.get(*name).is_some_and(|field| !field.extract_only);
            let labels: Vec<_> = names.iter().filter(is_spoken_of).map(|name| label(name, scope)).collect();
            if !labels.is_empty() {
                out.say_built_in(&message(labels), scope);
            }
        };
        tell(&stored, |fields| BuiltIn::Corrected { fields });
        tell(&cleared, |fields| BuiltIn::DependentsCleared { fields });
    }

    /// Clears what depends on a corrected field, through any chain, unless the reply gave it again.
    fn clear_dependents(&self, gather: &Gather, scope: &mut FlowScope) -> Vec<Name> {
        let stale = gather.with_dependents(&self.corrected);
        let is_cleared =
            |name: &&Name| stale.contains(name) && !self.given.contains(name) && scope.variables.has_value(name);
        let cleared: Vec<_> = gather.fields.keys().filter(is_cleared).cloned().collect();
        cleared.iter().for_each(|name| scope.clear(slice::from_ref(name)));
        cleared
    }
}

/// Whether the field's values go to the model before they are stored.
pub(super) fn is_judged(field: &Field, scope: &FlowScope) -> bool {
    scope.environment.model && field.model_use.judges.is_some()
}

fn take_first<'g>(proposals: &mut Vec<Proposal>, gather: &'g Gather) -> Option<(&'g Field, Proposal)> {
    let proposal = (!proposals.is_empty()).then(|| proposals.remove(0))?;
    Some((gather.fields.get(&proposal.field)?, proposal))
}

/// Who stores a value that had to wait for the caller. If the user may not give it, it must have been inferred.
fn writer_after_wait(field: &Field) -> Writer {
    if field.writers.user_input { Writer::User } else { Writer::System }
}
