//! Targets: a step, `COMPLETE` or `ESCALATE`. Each becomes an edge of the graph.

use super::{Block, Lowering};
use crate::compile::words::{after_keyword, split_at_keyword};
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::expr::Template;
use crate::program::{
    Action, BlockId, Checkpoint, EdgeKind, Entry, Escalate, EscalationReason, NodeId, NodeKind, TRANSFER_STATUS,
};
use crate::source::{Snippet, Span};
use crate::syntax::{Node, unquoted};

const SHORTEST_REASON: usize = 5;

/// What an escalation says of itself.
#[derive(Clone)]
pub(crate) struct EscalationTerms {
    pub(crate) reason: Option<EscalationReason>,
    pub(crate) priority: &'static str,
    pub(crate) tags: Vec<String>,
}

impl Default for EscalationTerms {
    fn default() -> Self {
        Self { reason: None, priority: "medium", tags: Vec::new() }
    }
}

impl EscalationTerms {
    pub(crate) fn because(reason: &str) -> Self {
        Self { reason: Some(EscalationReason::Written(Template::plain(reason))), ..Self::default() }
    }
}

impl Lowering<'_> {
    pub(crate) fn go(&mut self, node: &Node, block: &mut Block) {
        let target = node.word(self.cx.report);
        self.go_to(&target, block);
    }

    /// A step of exactly that name wins over an ending.
    pub(crate) fn go_to(&mut self, target: &Snippet, block: &mut Block) {
        self.go_with_entry(target, Entry::Checked, block);
    }

    pub(crate) fn go_with_entry(&mut self, target: &Snippet, entry: Entry, block: &mut Block) {
        self.mention_step(target);
        self.cx.report.offer(target.span(), ["COMPLETE", "ESCALATE"]);
        if let Some(step) = self.step_node(target.text()) {
            self.enter(step, entry, target.span(), block);
        } else if target.text().eq_ignore_ascii_case("COMPLETE") {
            self.complete(target.span(), block);
        } else if let Some(rest) = after_keyword(target, "ESCALATE") {
            let escalation = self.escalation(&rest);
            self.escalate(escalation, target.span(), block);
        } else {
            self.report_unknown_step(target, Code::DanglingStepRef);
        }
    }

    pub(crate) fn step_node(&self, name: &str) -> Option<NodeId> {
        self.agent.steps.get(name).filter(|_| self.agent.has_flow).map(|step| step.node)
    }

    /// An ending is no mention. A name that is neither is one when it is reported.
    pub(crate) fn mention_step(&mut self, name: &Snippet) {
        if self.step_node(name.text()).is_some() {
            self.cx.report.mention(NameKind::Step, NameRole::Read, name);
        }
    }

    pub(crate) fn report_unknown_step(&mut self, name: &Snippet, code: Code) {
        self.cx.report.mention(NameKind::Step, NameRole::Read, name);
        self.facts.unknown_targets += 1;
        let known = self.agent.steps.keys().map(|name| &**name).chain(["COMPLETE", "ESCALATE"]);
        let near = self.cx.report.did_you_mean(name.text(), known);
        let help = near.unwrap_or_else(|| "name a step of this FLOW, `COMPLETE` or `ESCALATE`".to_owned());
        self.report(code, name.span(), format!("there is no step `{}`", name.text())).help(help);
    }

    pub(crate) fn enter(&mut self, step: NodeId, entry: Entry, span: Span, block: &mut Block) {
        let edge = self.edge(block, step, span);
        block.push(Action::Go { edge, entry });
    }

    /// Enters the current step again, whichever that is.
    pub(crate) fn reenter(&mut self, entry: Entry, span: Span, block: &mut Block) {
        let from = block.approach.from;
        if self.graph.node_weight(from).is_some_and(|node| node.step.is_some()) {
            self.enter(from, entry, span, block);
        } else {
            self.stay(span, block);
            block.push(Action::Reenter(entry));
        }
    }

    pub(crate) fn stay(&mut self, span: Span, block: &mut Block) {
        let edge = self.edge(block, block.approach.from, span);
        block.push(Action::Stay(edge));
    }

    /// Completes by way of the routes and the `COMPLETE` rules.
    pub(crate) fn complete(&mut self, span: Span, block: &mut Block) {
        let node = self.shared_node(NodeKind::Complete, "COMPLETE");
        self.enter(node, Entry::Checked, span, block);
    }

    /// Completes with no route or rule consulted.
    pub(crate) fn finish(&mut self, span: Span, block: &mut Block) {
        let node = self.shared_node(NodeKind::Complete, "COMPLETE");
        let edge = self.edge(block, node, span);
        block.push(Action::Finish(Some(edge)));
    }

    pub(crate) fn constrain(&self, checkpoint: Checkpoint, block: &mut Block) {
        block.actions.extend(self.has_constraints.then_some(Action::Constrain(checkpoint)));
    }

    pub(crate) fn escalate(&mut self, escalation: EscalationTerms, span: Span, block: &mut Block) {
        let node = self.shared_node(NodeKind::Escalate, "ESCALATE");
        let EscalationTerms { reason, priority, tags } = escalation;
        let reason =
            reason.unwrap_or_else(|| EscalationReason::Written(Template::plain("Escalated via flow step transition")));
        let edge = self.edge(block, node, span);
        block.push(Action::Escalate(Box::new(Escalate { edge, reason, priority, tags })));
    }

    /// The block that goes to `target` when nobody answers the transfer to `from`.
    pub(crate) fn on_no_answer(&mut self, name: String, from: NodeId, target: &Node) -> BlockId {
        self.cx.written.insert(TRANSFER_STATUS.into());
        let (mut block, target) = (Block::new(name, from, EdgeKind::OnNoAnswer), target.word(self.cx.report));
        // The constraint that led to the transfer may still be broken.
        self.go_with_entry(&target, Entry::Unchecked, &mut block);
        self.add(block)
    }

    /// Reads what follows the word `ESCALATE`: `[with REASON:] "text" [PRIORITY: level]`.
    pub(crate) fn escalation(&mut self, text: &Snippet) -> EscalationTerms {
        let (before, priority) = split_at_keyword(text, "PRIORITY", str::eq_ignore_ascii_case);
        let skip = |text: Snippet, keyword| after_keyword(&text, keyword).unwrap_or(text);
        // The priority may come first.
        let (priority, later_reason) =
            priority.map(|it| split_at_keyword(&it, "REASON", str::eq_ignore_ascii_case)).unzip();
        let reason = later_reason.flatten().unwrap_or_else(|| skip(skip(before, "with"), "REASON"));
        let reason = reason.part(reason.text().trim_end_matches(','));
        let level = priority.map(|it| it.part(it.text().split([' ', ',']).next().unwrap_or_default()));
        EscalationTerms {
            reason: (!reason.text().is_empty()).then(|| self.reason(&unquoted(&reason))),
            priority: level.map_or("medium", |level| self.priority(&unquoted(&level))),
            tags: Vec::new(),
        }
    }

    pub(crate) fn reason(&mut self, text: &Snippet) -> EscalationReason {
        if text.text().trim().chars().count() < SHORTEST_REASON {
            let message = "this reason is too short to help whoever takes over";
            self.report(Code::InvalidEscalationReason, text.span(), message)
                .help("say in a few words why the conversation is escalated");
        }
        EscalationReason::Written(Template::parse(text, &mut self.cx.parsing()))
    }

    pub(crate) fn priority(&mut self, level: &Snippet) -> &'static str {
        const LEVELS: [&str; 4] = ["critical", "high", "medium", "low"];
        let by_number = level.text().parse().ok().map(|number: usize| LEVELS.get(number).copied().unwrap_or("low"));
        by_number.or(LEVELS.into_iter().find(|word| word.eq_ignore_ascii_case(level.text()))).unwrap_or_else(|| {
            let message = format!("`{}` is no priority, so it counts as `medium`", level.text());
            self.report(Code::UnknownPriority, level.span(), message)
                .help("write `low`, `medium`, `high` or `critical`");
            "medium"
        })
    }
}
