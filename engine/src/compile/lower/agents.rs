//! What an agent says about other agents: routes, handoffs and delegates.

use super::Lowering;
use crate::compile::context::Context;
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::expr::Condition;
use crate::program::{AgentId, Mapping, NodeId, NodeKind};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};

/// None for an agent outside the program, which in a folder must be declared remote.
pub(super) fn agent_named(lowering: &mut Lowering, name: &Snippet, is_remote: bool) -> Option<AgentId> {
    let id = lowering.roster.starts.get_index_of(name.text()).filter(|_| !is_remote).map(AgentId);
    if id.is_none() && lowering.roster.is_folder && !is_remote {
        let near = lowering.cx.report.did_you_mean(name.text(), lowering.roster.starts.keys().map(|name| &**name));
        let help = near.unwrap_or_else(|| "add its document to the folder, or mark the entry `REMOTE: true`".into());
        let message = format!("there is no agent `{}` in this folder", name.text());
        lowering.report(Code::InvalidHandoffTarget, name.span(), message).help(help);
    }
    if !is_remote {
        lowering.cx.report.mention(NameKind::Agent, NameRole::Read, name);
    }
    lowering.facts.targets.extend(id);
    id
}

pub(super) fn node_of(lowering: &mut Lowering, target: Option<AgentId>, name: &str) -> NodeId {
    let start = target.and_then(|id| lowering.roster.starts.get_index(id.0)).map(|(_, node)| *node);
    start.unwrap_or_else(|| lowering.shared_node(NodeKind::Outside, name))
}

pub(super) fn is_remote(cx: &mut Context, keys: &mut Keys) -> bool {
    let marks: Vec<_> = ["REMOTE", "ENDPOINT", "LOCATION"].into_iter().filter_map(|key| keys.take(key)).collect();
    keys.ignore(&["PROTOCOL", "EXPERIENCE_MODE", "memory_grants", "ASYNC", "TIMEOUT"], cx.report);
    marks.iter().any(|mark| {
        let word = mark.has_value().then(|| mark.word(cx.report).text().to_lowercase());
        !matches!(word.as_deref(), Some("false" | "no" | "off" | "local"))
    })
}

pub(super) fn enabled_when(cx: &mut Context, keys: &mut Keys) -> Option<Condition> {
    let text = keys.take("ENABLED_WHEN")?.code(cx.report);
    let condition = Condition::parse(&text, &mut cx.parsing());
    let mut fault = condition.prose();
    condition.expr().each_path(&mut |path, span| {
        fault = fault.or(path.first().filter(|root| matches!(&***root, "intent" | "input")).map(|_| span));
    });
    if let Some(span) = fault {
        let message = "`ENABLED_WHEN` may test only variables, not what the user said";
        cx.report.add(Code::EnabledWhenSemanticReference, span, message).help("move this test to `WHEN`");
    }
    Some(condition)
}

/// The entries of a map of names, on one line or below, each as its key and its value.
pub(super) fn name_pairs(cx: &mut Context, node: &Node) -> Vec<(Snippet, Snippet)> {
    let map = node.expanded(cx.report);
    let entries = cx.lines_below(&map).iter().flat_map(Node::without_dash);
    let pair = |entry: &Node| {
        let value = entry.code(cx.report);
        (if entry.key().is_empty() { value.clone() } else { Snippet::new(entry.key(), entry.span()) }, value)
    };
    entries.map(pair).collect()
}

/// `child_name: parent_name`.
pub(super) fn mapping(cx: &mut Context, child: &Snippet, parent: Option<&Snippet>) -> Option<Mapping> {
    let parent = parent.and_then(|parent| cx.written_path(&crate::syntax::unquoted(parent)));
    Some(Mapping { child: cx.path(child)?, span: child.span(), parent })
}
