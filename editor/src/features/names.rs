//! Where each step, variable, tool, template and agent is declared and used.

use gatherflow_engine::inspect::{Mention, NameKind, NameRole, Survey};

use super::rules;
use crate::flow::Project;

/// Every mention in a flow and its rules, in the order of the files.
pub(crate) struct FlowNames {
    pub(crate) all: Vec<Mention>,
    /// The file and first byte of each key that a block knows, in order.
    keys: Vec<(usize, usize)>,
}

impl FlowNames {
    pub(crate) fn of(project: &Project) -> Self {
        let numbered = (project.bundle.sources().len()..).zip(&project.rules);
        let in_rules = numbered.flat_map(|(file, source)| rules::mentions(file, source.text()));
        let survey = Survey::of(&project.bundle, None);
        Self { all: survey.mentions.into_iter().chain(in_rules).collect(), keys: survey.keys }
    }

    pub(crate) fn is_key(&self, file: usize, start: usize) -> bool {
        self.keys.binary_search(&(file, start)).is_ok()
    }

    /// The name that the cursor is in, or just after.
    pub(crate) fn at(&self, file: usize, offset: usize) -> Option<&Mention> {
        let is_here = |it: &&Mention| it.file == file && (it.bytes.start..=it.bytes.end).contains(&offset);
        self.all.iter().filter(is_here).find(|it| is_spelled(it))
    }

    /// Those of the same thing. Variables pass from agent to agent by name, so they belong to the whole flow.
    pub(crate) fn like<'n>(&'n self, mention: &'n Mention) -> impl Iterator<Item = &'n Mention> + Clone {
        self.all.iter().filter(move |other| other.name == mention.name && shares_scope(mention, other))
    }

    /// Where it is declared, or failing that given a value. Those in its own document win.
    pub(crate) fn definitions<'n>(&'n self, mention: &'n Mention) -> Vec<&'n Mention> {
        let rank = |other: &Mention| match other.role {
            NameRole::Declared => Some((0, other.agent != mention.agent)),
            NameRole::Written => Some((1, other.agent != mention.agent)),
            _ => None,
        };
        let best = self.like(mention).filter_map(rank).min();
        self.like(mention).filter(|other| best.is_some() && rank(other) == best).collect()
    }
}

/// Whether the two would be one thing if they had one name.
pub(crate) fn shares_scope(a: &Mention, b: &Mention) -> bool {
    let is_per_agent = matches!(a.kind, NameKind::Step | NameKind::Template);
    let is_other_agent = is_per_agent && a.agent.zip(b.agent).is_some_and(|(a, b)| a != b);
    a.kind == b.kind && b.role != NameRole::Local && !is_other_agent
}

/// Whether its bytes are the name, and stand for the thing of that name.
pub(crate) fn is_spelled(mention: &Mention) -> bool {
    !matches!(mention.role, NameRole::Local | NameRole::LeftOut | NameRole::Tied(_))
}

pub(crate) fn noun(kind: NameKind) -> &'static str {
    match kind {
        NameKind::Agent => "agent",
        NameKind::Step => "step",
        NameKind::Tool => "tool",
        NameKind::Template => "template",
        NameKind::Variable => "variable",
    }
}
