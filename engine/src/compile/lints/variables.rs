//! Variables that are read and never written, or gathered and never read.

use indexmap::IndexSet;

use super::Subject;
use crate::diagnostic::{Code, Report};
use crate::expr::{KnownNames, check_uses};

pub(super) fn misread_variables(subject: &Subject, report: &mut Report) {
    let facts = subject.facts;
    let declared = KnownNames {
        is_known: &|name| facts.writes_unknown_names || subject.known.contains(name),
        written: &facts.written,
        is_list: &|name| facts.lists.contains(name),
        is_optional_field: &|name| facts.presence.get(name).is_some_and(|&(demanded, _)| !demanded),
        has_default: &|name| facts.presence.get(name).is_some_and(|&(_, defaulted)| defaulted),
    };
    check_uses(&facts.uses, &declared, report);
    if subject.agent.has_flow {
        let is_optional_field = &|name: &str| facts.presence.contains_key(name);
        check_uses(&facts.trigger_uses, &KnownNames { is_optional_field, ..declared }, report);
    }
}

pub(super) fn unused_fields(subject: &Subject, report: &mut Report) {
    let Subject { agent, facts, .. } = subject;
    let dependencies = agent.top_level.iter().flat_map(|field| &field.depends_on);
    let mentions = facts.uses.iter().map(|it| &it.root).chain(&facts.named).chain(dependencies);
    let mut used: IndexSet<&str> = mentions.map(|name| &**name).collect();
    if used.contains("all_fields_gathered") {
        return;
    }
    // A parent may be the one that reads the field.
    for (_, other) in subject.all {
        let returned = other.routes.iter().filter(|it| it.to == agent.name).flat_map(|route| &route.on_return.map);
        let returned = returned
            .chain(other.delegates.iter().filter(|it| it.to == agent.name).flat_map(|delegate| &delegate.returns));
        used.extend(returned.filter_map(|mapping| Some(&**mapping.child.first()?)));
    }
    for field in agent.top_level.iter().filter(|field| field.required && !used.contains(&**field.name())) {
        report
            .add(
                Code::UnusedRequiredGatherField,
                field.span,
                format!("`{}` is required, and nothing reads it", field.name()),
            )
            .help("use it in a condition, a message, a step or a route, or remove it");
    }
}
