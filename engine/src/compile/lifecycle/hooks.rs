//! The `HOOKS` section.

use crate::compile::calls::Beside;
use crate::compile::lowering::{Block, Failures, Lowering};
use crate::compile::words::LANGUAGE_ACTIONS;
use crate::diagnostic::Code;
use crate::expr::Condition;
use crate::program::{Action, Announcement, BlockId, Branch, EdgeKind, Origin};
use crate::syntax::{Keys, Node};

#[derive(Clone, Copy, Default)]
pub(in crate::compile) struct Hooks {
    pub(in crate::compile) before_agent: Option<BlockId>,
    pub(in crate::compile) after_agent: Option<BlockId>,
    pub(in crate::compile) before_turn: Option<BlockId>,
    pub(in crate::compile) after_turn: Option<BlockId>,
    pub(in crate::compile) on_no_input_exhausted: Option<BlockId>,
}

const AFTER_AGENT: &str = "after_agent";
const BEFORE_TURN: &str = "before_turn";
const ON_SILENCE: &str = "on_no_input_exhausted";

impl Lowering<'_> {
    pub(in crate::compile) fn read_hooks(&mut self, section: &Node) {
        let mut keys = self.cx.keys_below(section);
        let mut hook = |name| keys.take(name).map(|node| self.hook(name, node));
        let hooks = Hooks {
            before_agent: hook("before_agent"),
            after_agent: hook(AFTER_AGENT),
            before_turn: hook(BEFORE_TURN),
            after_turn: hook("after_turn"),
            on_no_input_exhausted: hook(ON_SILENCE),
        };
        self.hooks = hooks;
        keys.ignore(&["on_caller_hold_limit"], self.cx.report);
        keys.finish(self.cx.report);
    }

    fn hook(&mut self, name: &'static str, node: &Node) -> BlockId {
        let lines = self.cx.lines_below(node).iter();
        let mut keys = Keys::new(lines.filter(|line| !self.skip_language_action(line)));
        let mut block = self.anywhere(&format!("hook {name}"), EdgeKind::NoInput);
        block.push(Action::Trace("hook_executed", Some(("hook", name.into()))));
        let is_critical = self.cx.flag(keys.take("CRITICAL"));
        let mut stop = block.child("critical").with([Action::Announce(Announcement::Error)]);
        // These two run while the agent is ending, which a failed call must not undo.
        if ![AFTER_AGENT, ON_SILENCE].contains(&name) {
            stop.push(Action::KeepWaiting);
        }
        block.way.failures = Failures::Skipped(is_critical.then(|| self.add(stop)));
        self.calls(&mut keys, Beside::NotPortable, &mut block);
        self.sets(&mut keys, &mut block);

        let speech: Vec<_> = ["WHEN", "RESPOND"].into_iter().filter_map(|key| node.child(key)).collect();
        let mut branches: Vec<_> =
            keys.take_all("WHEN").into_iter().map(|when| self.hook_branch(name, when, &block)).collect();
        let mut plain = block.child("respond");
        self.respond(&mut keys, &mut plain);
        branches.extend(self.add_unless_empty(plain).map(|body| Branch { condition: None, body }));
        match (name, speech.first()) {
            (ON_SILENCE, Some(key)) => drop(
                self.report(Code::NoInputHookRespondUnsupported, key.span(), "this hook cannot speak")
                    .help("put the words in the silence policy's `exhausted_message`"),
            ),
            (AFTER_AGENT, Some(key)) => drop(
                self.report(
                    Code::Ignored,
                    key.span(),
                    "`after_agent` runs when the agent has ended, so this is never said",
                )
                .help("say it in the last step, or in a `COMPLETE` rule"),
            ),
            _ => block.push(Action::Choose(branches)),
        }
        if let Some(agent) = (name == ON_SILENCE).then(|| keys.take("HANDOFF")).flatten() {
            let agent = agent.word(self.cx.report);
            self.hand_off_to(&agent, Origin::Named, &mut block);
        }
        keys.ignore(&LANGUAGE_ACTIONS, self.cx.report);
        keys.finish(self.cx.report);
        self.add(block)
    }

    fn hook_branch(&mut self, hook: &str, when: &Node, parent: &Block) -> Branch {
        let text = when.code(self.cx.report);
        let condition = Condition::parse(&text, &mut self.cx.parsing());
        if let Some(prose) = condition.prose() {
            self.report(Code::HookWhenBranchInvalidCel, prose, "this is no condition, so in a hook it always holds")
                .help("test a variable, as in `visits > 1`");
        }
        let mut body = parent.child("when");
        let mut keys = Keys::of(when);
        self.respond(&mut keys, &mut body);
        keys.finish(self.cx.report);
        if hook == BEFORE_TURN && !self.agent.has_flow {
            body.actions.extend(self.agent.routines.triggers.map(Action::Run).into_iter().chain([Action::KeepWaiting]));
        }
        Branch { condition: condition.prose().is_none().then_some(condition), body: self.add(body) }
    }
}
