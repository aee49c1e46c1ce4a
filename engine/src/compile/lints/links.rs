//! Faults between one agent and another.

use indexmap::{IndexMap, IndexSet};

use super::{Facts, Subject};
use crate::diagnostic::{Code, Report};
use crate::program::{Agent, AgentId, Mapping, Route};
use crate::value::Name;

/// The missing inputs of one delegate that are reported. Many delegates that each miss many would flood the report.
const MOST_MISSING_INPUTS: usize = 20;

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
    let delegates = subject.facts.delegates.iter();
    let inputs: IndexSet<_> = delegates.flat_map(|it| it.input.iter().map(|(name, _)| (it.target, name))).collect();
    let mut check = |target, mappings: &[Mapping], code| {
        let Some((child, facts)) = subject.other(target) else { return };

        for (mapping, name) in mappings.iter().filter_map(|mapping| Some((mapping, mapping.child.first()?))) {
            if !facts.written.contains(name) && !inputs.contains(&(target, name)) {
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

/// What would keep an agent from finishing as a delegate.
struct DelegateNeeds<'a> {
    answers: IndexSet<&'a Name>,
    one_way_route: Option<&'a Route>,
}

impl<'a> DelegateNeeds<'a> {
    fn of(agent: &'a Agent, facts: &'a Facts) -> Self {
        let gathers = agent.steps.values().filter_map(|step| step.gather.as_deref());
        let asked = gathers.flat_map(|gather| gather.fields.values());
        Self {
            answers: asked.filter(|field| field.required && !field.has_default).map(|field| field.name()).collect(),
            one_way_route: facts.routes.iter().map(|route| &**route).find(|route| !route.returns),
        }
    }
}

pub(super) fn delegates_that_cannot_finish(subject: &Subject, report: &mut Report) {
    let mut needs_by_agent = IndexMap::new();
    for delegate in &subject.facts.delegates {
        let Some((child, facts)) = subject.other(delegate.target) else { continue };
        let needs = needs_by_agent.entry(delegate.target).or_insert_with(|| DelegateNeeds::of(child, facts));
        let given: IndexSet<&Name> = delegate.input.iter().map(|(name, _)| name).collect();
        for missing in needs.answers.difference(&given).take(MOST_MISSING_INPUTS) {
            let message = format!("`{}` needs `{missing}`, and a delegate cannot ask the user", child.name);
            report
                .add(Code::DelegateChildGatherInputUnmapped, delegate.span, message)
                .help("give it a value under `INPUT`");
        }
        if let Some(route) = needs.one_way_route {
            let message = format!("`{}` may hand off to `{}` and never come back", child.name, route.to);
            report
                .add(Code::DelegateChildHandoffUnsupported, delegate.span, message)
                .help("hand off to it instead of delegating, or remove its route");
        }
    }
}
