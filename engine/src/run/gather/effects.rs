//! What one reply does to a GATHER's fields: the values that it stores, corrects and fails.

use std::slice;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::language::BuiltIn;
use crate::program::{Field, Gather, Role};
use crate::run::output::{Output, label};
use crate::run::variables::{FlowScope, ORIGINAL, Writer};
use crate::turn::{ByField, FieldReading, Traced};
use crate::understand::{Evidence, Finding, Reason, Verdict};
use crate::value::{Name, Object, Value};

/// A value that is not stored yet. It is already masked if its field is sensitive.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Proposal {
    pub(crate) field: Name,
    pub(crate) value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    before_conversion: Option<f64>,
}

impl Proposal {
    pub(super) fn new(field: &Field, value: &Value, before_conversion: Option<f64>, scope: &FlowScope) -> Self {
        Self { field: field.name().clone(), value: masked(field, value, scope), before_conversion }
    }
}

fn masked(field: &Field, value: &Value, scope: &FlowScope) -> Value {
    scope.mask_of(field).map_or_else(|| value.clone(), |mask| mask.hide(value.clone()))
}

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
    suggestion: Option<Proposal>,
}

impl ReplyEffects {
    pub(super) fn of_answer(asked: Option<&Field>) -> Self {
        Self { asked: asked.map(|field| field.name().clone()), ..Self::default() }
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

    pub(super) fn take_suggestion(&mut self) -> Option<Proposal> {
        self.suggestion.take()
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

    pub(super) fn take_findings(
        &mut self,
        gather: &Gather,
        findings: &[Finding],
        is_form: bool,
        scope: &mut FlowScope,
    ) {
        let with_fields = || findings.iter().filter_map(|finding| Some((finding, gather.field(finding.field)?)));
        if with_fields().any(|(_, field)| scope.is_sensitive(field)) {
            scope.heard.conceal();
        }
        let (mut extracted, mut readings) = (Vec::new(), Vec::new());
        for (finding, field) in with_fields() {
            let name = field.name();
            let by = Some(finding.evidence.name());
            let reading = readings.push_mut(FieldReading { field: name.clone(), by, ..FieldReading::default() });
            match &finding.verdict {
                Verdict::Valid { value, before_conversion } => {
                    if finding.evidence != Evidence::FreeText {
                        scope.heard.spend(finding.words.clone());
                    }
                    let message = scope.heard.message().filter(|message| !message.sensitive);
                    reading.words = message.and_then(|it| it.text.get(finding.words.clone())).map(str::to_owned);
                    let proposal = Proposal::new(field, value, *before_conversion, scope);
                    extracted.push((name.clone(), proposal.value.clone()));
                    self.accept(field, proposal, Writer::User, scope);
                }
                Verdict::Near(entry) => {
                    reading.refused = Some("only close to an entry of the table");
                    if !self.forgiving {
                        self.suggestion = Some(Proposal::new(field, entry, None, scope));
                    }
                }
                Verdict::Doubtful { .. } | Verdict::Either(..) | Verdict::Part(_) => {
                    reading.refused = Some("it is not sure");
                    if self.asked.as_ref() == Some(name) {
                        self.reject(name, gather.reader.usual_reason(finding.field), scope);
                    }
                }
                Verdict::Rejected { reason, why } => {
                    reading.refused = Some(why);
                    if is_form || self.asked.as_ref() == Some(name) || scope.variables.has_value(name) {
                        if field.spec.table.is_some() {
                            scope.trace(Traced::LookupFailed { field: name.clone() });
                        }
                        self.reject(name, *reason, scope);
                    }
                }
            }
        }
        if let Some(field) = self.asked.clone().filter(|_| findings.is_empty()) {
            let refused = Some("the reply holds no value of its kind");
            readings.push(FieldReading { field, refused, ..FieldReading::default() });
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
    fn reject(&mut self, field: &Name, reason: Reason, scope: &mut FlowScope) {
        if !self.forgiving {
            scope.variables.remove(field);
            self.failed.push((field.clone(), reason));
        }
    }

    /// Takes the model's judgement of the first unjudged value. Only `valid: false` fails it.
    pub(super) fn take_judgement(&mut self, gather: &Gather, answer: &Value, scope: &mut FlowScope) {
        let Some((field, proposal)) = take_first(&mut self.unjudged, gather) else { return };
        if answer.get("valid") == Value::Bool(false) {
            scope.trace(Traced::ModelValidationFailed { field: proposal.field });
            self.reject(field.name(), Reason::InvalidValue, scope);
        } else {
            self.accept_judged(field, proposal, writer_after_wait(field), scope);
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
        let mut tell = |names: &[Name], message: fn(Vec<String>) -> BuiltIn| {
            let is_spoken_of = |name: &&Name| gather.fields.get(*name).is_some_and(|field| !field.extract_only);
            let labels: Vec<_> = names.iter().filter(is_spoken_of).map(|name| label(name, scope)).collect();
            if !labels.is_empty() {
                out.say_built_in(&message(labels), scope);
            }
        };
        tell(&self.corrected, |fields| BuiltIn::Corrected { fields });
        tell(&cleared, |fields| BuiltIn::DependentsCleared { fields });
    }

    /// Clears what depends on a corrected field, through any chain, unless the reply gave it again.
    fn clear_dependents(&self, gather: &Gather, scope: &mut FlowScope) -> Vec<Name> {
        let mut dependents = IndexMap::<&Name, Vec<&Name>>::new();
        for (name, field) in &gather.fields {
            field.depends_on.iter().for_each(|needed| dependents.entry(needed).or_default().push(name));
        }
        let mut stale: IndexSet<&Name> = self.corrected.iter().collect();
        let mut next = 0;
        while let Some(&changed) = stale.get_index(next) {
            stale.extend(dependents.get(changed).into_iter().flatten().copied());
            next += 1;
        }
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
