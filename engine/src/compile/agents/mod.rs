//! What an agent says about other agents: routes, handoffs and delegates.

mod delegates;
mod handoffs;
mod routes;

use super::lowering::Lowering;
use crate::diagnostic::Code;
use crate::expr::Condition;
use crate::program::{AgentId, Mapping, NodeId, NodeKind};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};
pub(super) use delegates::DelegateEntry;
pub(super) use routes::RouteEntry;

impl Lowering<'_> {
    /// None for an agent outside the program, which in a folder must be declared remote.
    fn agent_named(&mut self, name: &Snippet, is_remote: bool) -> Option<AgentId> {
        let id = self.roster.starts.get_index_of(name.text()).filter(|_| !is_remote).map(AgentId);
        if id.is_none() && self.roster.is_folder && !is_remote {
            let near = self.cx.report.did_you_mean(name.text(), self.roster.starts.keys().map(|name| &**name));
            let help =
                near.unwrap_or_else(|| "add its document to the folder, or mark the entry `REMOTE: true`".into());
            self.report(
                Code::InvalidHandoffTarget,
                name.span(),
                format!("there is no agent `{}` in this folder", name.text()),
            )
            .help(help);
        }
        self.facts.targets.extend(id);
        id
    }

    fn node_of(&mut self, target: Option<AgentId>, name: &str) -> NodeId {
        let start = target.and_then(|id| self.roster.starts.get_index(id.0)).map(|(_, node)| *node);
        start.unwrap_or_else(|| self.shared_node(NodeKind::Outside, name))
    }

    fn is_remote(&mut self, keys: &mut Keys) -> bool {
        let marks: Vec<_> = ["REMOTE", "ENDPOINT", "LOCATION"].into_iter().filter_map(|key| keys.take(key)).collect();
        keys.ignore(&["PROTOCOL", "EXPERIENCE_MODE", "memory_grants", "ASYNC", "TIMEOUT"], self.cx.report);
        marks.iter().any(|mark| {
            let word = mark.has_value().then(|| mark.word(self.cx.report).text().to_lowercase());
            !matches!(word.as_deref(), Some("false" | "no" | "off" | "local"))
        })
    }

    fn enabled_when(&mut self, keys: &mut Keys) -> Option<Condition> {
        let text = keys.take("ENABLED_WHEN")?.code(self.cx.report);
        let condition = Condition::parse(&text, &mut self.cx.parsing());
        let mut fault = condition.prose();
        condition.expr().each_path(&mut |path, span| {
            fault = fault.or(path.first().filter(|root| matches!(&***root, "intent" | "input")).map(|_| span));
        });
        if let Some(span) = fault {
            self.report(
                Code::EnabledWhenSemanticReference,
                span,
                "`ENABLED_WHEN` may test only variables, not what the user said",
            )
            .help("move this test to `WHEN`");
        }
        Some(condition)
    }

    /// The entries of a map of names, on one line or below, each as its key and its value.
    fn name_pairs(&mut self, node: &Node) -> Vec<(Snippet, Snippet)> {
        let map = node.expanded(self.cx.report);
        let entries = self.cx.lines_below(&map).iter().flat_map(Node::without_dash);
        let pair = |entry: &Node| {
            let value = entry.code(self.cx.report);
            (if entry.key().is_empty() { value.clone() } else { Snippet::new(entry.key(), entry.span()) }, value)
        };
        entries.map(pair).collect()
    }

    /// `child_name: parent_name`.
    fn mapping(&mut self, child: &Snippet, parent: Option<&Snippet>) -> Option<Mapping> {
        let parent = parent.and_then(|parent| self.cx.written_path(&crate::syntax::unquoted(parent)));
        Some(Mapping { child: self.cx.path(child)?, span: child.span(), parent })
    }
}
