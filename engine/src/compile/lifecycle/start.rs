//! The `ON_START` section.

use crate::compile::lower::branches::Owner;
use crate::compile::lower::calls::Beside;
use crate::compile::lower::{Block, Lowering, OnCallFailure, assignments, branches, calls, delegates, handoffs};
use crate::compile::words::LANGUAGE_ACTIONS;
use crate::diagnostic::Code;
use crate::program::{Action, BlockId, Branch, EdgeKind, RouteOrigin};
use crate::syntax::{Keys, Node};
use crate::turn::Traced;

pub(crate) fn on_start(lowering: &mut Lowering, section: &Node) -> BlockId {
    let mut block =
        Block::new("on_start", lowering.start_node(), EdgeKind::Route).with([Action::Trace(Traced::OnStart.into())]);
    block.approach.failures = OnCallFailure::Skipped(None);
    let mut keys = lowering.cx.keys_below(section);
    for set in keys.take_all("SET") {
        if !set.has_value() && set.children().is_empty() {
            lowering
                .report(Code::StartSetEmpty, set.span(), "this `SET` assigns nothing")
                .help("write `SET: name = value`, or remove it");
        }
        assignments::set(lowering, set, &mut block);
    }
    calls::calls(lowering, &mut keys, Beside::Error, &mut block);
    if let Some(when) = keys.take("WHEN") {
        lowering
            .report(Code::StartWhenIgnored, when.span(), "`WHEN` is ignored here")
            .help("indent it under `CALL`, or use `BRANCHES`");
    }
    let delegate = keys.take("DELEGATE").map(|agent| agent.word(lowering.cx.report));
    let mut delegation = block.child("delegate");
    if let Some(agent) = delegate {
        delegates::delegate_to(lowering, &agent, &mut delegation);
    }
    let delegation = lowering.add(delegation);

    let items = keys.take("BRANCHES").map(|branches| lowering.cx.items(branches)).unwrap_or_default();
    let mut branches: Vec<_> =
        (1..).zip(items).map(|(number, (item, _))| start_branch(lowering, number, item, delegation, &block)).collect();
    let mut otherwise = block.child("welcome");
    branches::respond(&mut lowering.cx, &mut keys, &mut otherwise);
    if let Some(agent) = keys.take("HANDOFF").map(|agent| agent.word(lowering.cx.report)) {
        handoffs::hand_off_to(lowering, &agent, RouteOrigin::Start, &mut otherwise);
    }
    branches.push(Branch { condition: None, body: lowering.add(otherwise.with([Action::Run(delegation)])) });
    keys.ignore(&LANGUAGE_ACTIONS, lowering.cx.report);
    keys.finish(lowering.cx.report);
    lowering.add(block.with([Action::Choose(branches)]))
}

fn start_branch(lowering: &mut Lowering, number: u32, item: &Node, delegation: BlockId, parent: &Block) -> Branch {
    let (condition, mut keys): (_, Keys) = branches::branch_condition(&mut lowering.cx, item);
    let label = condition.as_ref().map_or("else", |condition| condition.text());
    let mut body = parent.child(&format!("branch {number}")).via(EdgeKind::Route, label);
    for key in ["SET", "CALL"].into_iter().flat_map(|key| keys.take_all(key)) {
        let message = format!("`{}` cannot stand directly in this branch", key.key());
        lowering.report(Code::StartBranchActionMisplaced, key.span(), message).help("list it under the branch's `DO`");
    }
    branches::respond(&mut lowering.cx, &mut keys, &mut body);
    let welcomes = !body.actions.is_empty();
    branches::action_lists(lowering, &mut keys, Owner::Start, &mut body);
    keys.finish(lowering.cx.report);
    body.push(Action::Run(delegation));
    // A branch's welcome ends the turn. With no FLOW the next message is read as a reply; else it starts the flow.
    if welcomes {
        body.push(if lowering.agent.has_flow { Action::Pause } else { Action::Halt });
    }
    Branch { condition, body: lowering.add(body) }
}
