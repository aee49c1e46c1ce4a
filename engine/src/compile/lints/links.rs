//! Faults between one agent and another.

use super::{Facts, Subject};
use crate::diagnostic::{Code, Report};
use crate::program::{Agent, AgentId, Mapping};

impl Subject<'_> {
    fn other(&self, id: Option<AgentId>) -> Option<&(Agent, Facts)> {
        self.all.get(id?.0)
    }
}

pub(super) fn undeclared_categories(subject: &Subject, report: &mut Report) {
    let Facts { routes, delegates, categories, .. } = subject.facts;
    let conditions =
        routes.iter().filter_map(|it| it.when.as_ref()).chain(delegates.iter().filter_map(|it| it.when.as_ref()));
    for (category, span) in conditions.flat_map(|when| when.expr().texts_compared_with(&["intent", "category"])) {
        if !categories.contains(&category) {
            report
                .add(Code::UndeclaredIntentCategory, span, format!("no message can have the category `{category}`"))
                .help("declare it under `INTENTS`, with `PATTERNS` under `NLU`");
        }
    }
}

pub(super) fn unknown_return_fields(subject: &Subject, report: &mut Report) {
    let mut check = |target, mappings: &[Mapping], code| {
        let Some((child, facts)) = subject.other(target) else { return };
        let passed_in = |name| {
            subject
                .facts
                .delegates
                .iter()
                .any(|it| it.target == target && it.input.iter().any(|(input, _)| input == name))
        };
        for (mapping, name) in mappings.iter().filter_map(|mapping| Some((mapping, mapping.child.first()?))) {
            if !facts.written.contains(name) && !passed_in(name) {
                report
                    .add(code, mapping.span, format!("`{}` never sets `{name}`", child.name))
                    .help("write `child_name: parent_name`");
            }
        }
    };
    subject
        .facts
        .routes
        .iter()
        .for_each(|route| check(route.target, &route.on_return.map, Code::UnknownHandoffReturnField));
    subject.facts.delegates.iter().for_each(|it| check(it.target, &it.returns, Code::UnknownDelegateReturnField));
}

pub(super) fn delegates_that_cannot_finish(subject: &Subject, report: &mut Report) {
    for delegate in &subject.facts.delegates {
        let Some((child, facts)) = subject.other(delegate.target) else { continue };
        let asked =
            child.steps.values().filter_map(|step| step.gather.as_deref()).flat_map(|gather| gather.fields.values());
        let is_given = |name| delegate.input.iter().any(|(input, _)| input == name);
        for field in asked.filter(|field| field.required && !field.has_default && !is_given(field.name())) {
            report
                .add(
                    Code::DelegateChildGatherInputUnmapped,
                    delegate.span,
                    format!("`{}` needs `{}`, and a delegate cannot ask the user", child.name, field.name()),
                )
                .help("give it a value under `INPUT`");
        }
        if let Some(route) = facts.routes.iter().find(|route| !route.returns) {
            report
                .add(
                    Code::DelegateChildHandoffUnsupported,
                    delegate.span,
                    format!("`{}` may hand off to `{}` and never come back", child.name, route.to),
                )
                .help("hand off to it instead of delegating, or remove its route");
        }
    }
}
