//! Tools that are declared for a model to call.

use indexmap::IndexSet;

use super::Subject;
use crate::diagnostic::{Code, Report};
use crate::program::Action;

/// Upstream, an agent with no FLOW hands its tools to a model. Here it would say its `COMPLETE` text with none called.
pub(super) fn called_only_by_a_model(subject: &Subject, report: &mut Report) {
    let agent = subject.agent;
    if agent.has_flow {
        return;
    }
    let sites = agent.blocks.values().flatten();
    let called: IndexSet<_> =
        sites.filter_map(|action| if let Action::Call(site) = action { Some(&site.tool) } else { None }).collect();
    for (name, callable) in agent.tools.iter().filter(|(name, _)| !called.contains(name)) {
        let message =
            format!("`{}` has no `FLOW`, so only a model would call `{name}`: it is never called", agent.name);
        let help = format!("add a `FLOW` with a step that has `CALL: {name}`, or remove the tool");
        report.add(Code::NeedsModel, callable.tool.span, message).help(help);
    }
}
