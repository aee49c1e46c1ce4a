//! The `HOOKS` section.

use crate::compile::lower::calls::Beside;
use crate::compile::lower::{Block, Hooks, Lowering, OnCallFailure, assignments, branches, calls, handoffs};
use crate::compile::words::LANGUAGE_ACTIONS;
use crate::diagnostic::Code;
use crate::expr::Condition;
use crate::program::{Action, Announcement, BlockId, Branch, EdgeKind, RouteOrigin};
use crate::syntax::{Keys, Node};
use crate::turn::Traced;

const AFTER_AGENT: &str = "after_agent";
const BEFORE_TURN: &str = "before_turn";
const ON_SILENCE: &str = "on_no_input_exhausted";

pub(crate) fn read_hooks(lowering: &mut Lowering, section: &Node) {
    let mut keys = lowering.cx.keys_below(section);
    let mut hook = |name| keys.take(name).map(|node| hook(lowering, name, node));
    let hooks = Hooks {
        before_agent: hook("before_agent"),
        after_agent: hook(AFTER_AGENT),
        before_turn: hook(BEFORE_TURN),
        after_turn: hook("after_turn"),
        on_no_input_exhausted: hook(ON_SILENCE),
    };
    lowering.hooks = hooks;
    keys.ignore(&["on_caller_hold_limit"], lowering.cx.report);
    keys.finish(lowering.cx.report);
}

fn hook(lowering: &mut Lowering, name: &'static str, node: &Node) -> BlockId {
    let lines = lowering.cx.lines_below(node).iter();
    let mut keys = Keys::new(lines.filter(|line| !branches::skip_language_action(&mut lowering.cx, line)));
    let mut block = lowering.anywhere(&format!("hook {name}"), EdgeKind::NoInput);
    block.push(Action::Trace(Traced::Hook { hook: name.into() }.into()));
    let is_critical = lowering.cx.flag(keys.take("CRITICAL"));
    let mut stop = block.child("critical").with([Action::Announce(Announcement::Error)]);
    // These two run while the agent is ending, which a failed call must not undo.
    if ![AFTER_AGENT, ON_SILENCE].contains(&name) {
        stop.push(Action::KeepWaiting);
    }
    block.approach.failures = OnCallFailure::Skipped(is_critical.then(|| lowering.add(stop)));
    calls::calls(lowering, &mut keys, Beside::NotPortable, &mut block);
    assignments::sets(lowering, &mut keys, &mut block);

    let speech: Vec<_> = ["WHEN", "RESPOND"].into_iter().filter_map(|key| node.child(key)).collect();
    let mut branches: Vec<_> =
        keys.take_all("WHEN").into_iter().map(|when| hook_branch(lowering, name, when, &block)).collect();
    let mut plain = block.child("respond");
    branches::respond(&mut lowering.cx, &mut keys, &mut plain);
    branches.extend(lowering.add_unless_empty(plain).map(|body| Branch { condition: None, body }));
    match (name, speech.first()) {
        (ON_SILENCE, Some(key)) => drop(
            lowering
                .report(Code::NoInputHookRespondUnsupported, key.span(), "this hook cannot speak")
                .help("put the words in the silence policy's `exhausted_message`"),
        ),
        (AFTER_AGENT, Some(key)) => drop(
            lowering
                .report(Code::Ignored, key.span(), "`after_agent` runs when the agent has ended, so this is never said")
                .help("say it in the last step, or in a `COMPLETE` rule"),
        ),
        _ => block.push(Action::Choose(branches)),
    }
    if let Some(agent) = (name == ON_SILENCE).then(|| keys.take("HANDOFF")).flatten() {
        let agent = agent.word(lowering.cx.report);
        handoffs::hand_off_to(lowering, &agent, RouteOrigin::Named, &mut block);
    }
    keys.ignore(&LANGUAGE_ACTIONS, lowering.cx.report);
    keys.finish(lowering.cx.report);
    lowering.add(block)
}

fn hook_branch(lowering: &mut Lowering, hook: &str, when: &Node, parent: &Block) -> Branch {
    let text = when.code(lowering.cx.report);
    let condition = Condition::parse(&text, &mut lowering.cx.parsing());
    if let Some(prose) = condition.prose() {
        lowering
            .report(Code::HookWhenBranchInvalidCel, prose, "this is no condition, so in a hook it always holds")
            .help("test a variable, as in `visits > 1`");
    }
    let mut body = parent.child("when");
    let mut keys = Keys::of(when);
    branches::respond(&mut lowering.cx, &mut keys, &mut body);
    keys.finish(lowering.cx.report);
    if hook == BEFORE_TURN && !lowering.agent.has_flow {
        body.actions.extend(lowering.agent.routines.triggers.map(Action::Run).into_iter().chain([Action::KeepWaiting]));
    }
    Branch { condition: condition.prose().is_none().then_some(condition), body: lowering.add(body) }
}
