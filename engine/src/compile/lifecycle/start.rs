//! The `ON_START` section.

use crate::compile::calls::Beside;
use crate::compile::flow::Owner;
use crate::compile::lowering::{Block, Failures, Lowering};
use crate::compile::words::LANGUAGE_ACTIONS;
use crate::diagnostic::Code;
use crate::program::{Action, BlockId, Branch, EdgeKind, Origin};
use crate::syntax::{Keys, Node};

impl Lowering<'_> {
    pub(in crate::compile) fn on_start(&mut self, section: &Node) -> BlockId {
        let mut block =
            Block::new("on_start", self.start_node(), EdgeKind::Route).with([Action::Trace("dsl_on_start", None)]);
        block.way.failures = Failures::Skipped(None);
        let mut keys = self.cx.keys_below(section);
        for set in keys.take_all("SET") {
            if !set.has_value() && set.children().is_empty() {
                self.report(Code::StartSetEmpty, set.span(), "this `SET` assigns nothing")
                    .help("write `SET: name = value`, or remove it");
            }
            self.set(set, &mut block);
        }
        self.calls(&mut keys, Beside::Error, &mut block);
        if let Some(when) = keys.take("WHEN") {
            self.report(Code::StartWhenIgnored, when.span(), "`WHEN` is ignored here")
                .help("indent it under `CALL`, or use `BRANCHES`");
        }
        let delegate = keys.take("DELEGATE").map(|agent| agent.word(self.cx.report));
        let mut delegation = block.child("delegate");
        if let Some(agent) = delegate {
            self.delegate_to(&agent, &mut delegation);
        }
        let delegation = self.add(delegation);

        let items = keys.take("BRANCHES").map(|branches| self.cx.items(branches)).unwrap_or_default();
        let mut branches: Vec<_> =
            (1..).zip(items).map(|(number, (item, _))| self.start_branch(number, item, delegation, &block)).collect();
        let mut otherwise = block.child("welcome");
        self.respond(&mut keys, &mut otherwise);
        if let Some(agent) = keys.take("HANDOFF").map(|agent| agent.word(self.cx.report)) {
            self.hand_off_to(&agent, Origin::Start, &mut otherwise);
        }
        branches.push(Branch { condition: None, body: self.add(otherwise.with([Action::Run(delegation)])) });
        keys.ignore(&LANGUAGE_ACTIONS, self.cx.report);
        keys.finish(self.cx.report);
        self.add(block.with([Action::Choose(branches)]))
    }

    fn start_branch(&mut self, number: u32, item: &Node, delegation: BlockId, parent: &Block) -> Branch {
        let (condition, mut keys): (_, Keys) = self.branch_condition(item);
        let label = condition.as_ref().map_or("else", |condition| condition.text());
        let mut body = parent.child(&format!("branch {number}")).via(EdgeKind::Route, label);
        for key in ["SET", "CALL"].into_iter().flat_map(|key| keys.take_all(key)) {
            self.report(
                Code::StartBranchActionMisplaced,
                key.span(),
                format!("`{}` cannot stand directly in this branch", key.key()),
            )
            .help("list it under the branch's `DO`");
        }
        self.respond(&mut keys, &mut body);
        let welcomes = !body.actions.is_empty();
        self.action_lists(&mut keys, Owner::Start, &mut body);
        keys.finish(self.cx.report);
        body.push(Action::Run(delegation));
        // A branch's welcome ends the turn. With no FLOW the next message is read as a reply; else it starts the flow.
        if welcomes {
            body.push(if self.agent.has_flow { Action::Pause } else { Action::Halt });
        }
        Branch { condition, body: self.add(body) }
    }
}
