//! `ON_ERROR`: choosing a handler for a failure, retrying, and what follows.

use super::machine::{Machine, Next};
use super::scope::object;
use super::stack::{Call, Fault, Progress, Waiting};
use super::variables::Writer;
use crate::input::ToolError;
use crate::program::{Action, Announcement, BlockId, Branch, CallSite, Catches, Handler, Recovery};
use crate::value::Value;

/// Steps that handlers may enter with no user input between; after that, no handler matches.
const MAX_REENTRIES: u32 = 3;

impl Fault {
    pub(super) fn of_tool(subtype: &str, message: Value) -> Self {
        Self { kind: Catches::TOOL.into(), subtype: Some(subtype.into()), message, field: None }
    }

    pub(super) fn invalid_arguments(message: String) -> Self {
        Self::of_tool("invalid_arguments", message.into())
    }

    /// As expressions read it.
    pub(super) fn value(&self) -> Value {
        object([
            ("type", Value::from(&self.kind)),
            ("subtype", self.subtype.as_ref().into()),
            ("message", self.message.clone()),
            ("field", self.field.as_ref().into()),
        ])
    }

    /// Trying again cannot mend these.
    fn is_final(&self) -> bool {
        matches!(self.subtype.as_deref(), Some("invalid_arguments" | "declined"))
    }
}

impl From<ToolError> for Fault {
    fn from(error: ToolError) -> Self {
        let kind = error.kind.map_or_else(|| Catches::TOOL.to_owned(), |kind| kind.to_lowercase());
        let subtype = error.subtype.map(|subtype| subtype.to_lowercase());
        let (kind, subtype) = match Catches::KINDS.into_iter().find(|known| *known == kind) {
            Some(known) => (known, subtype),
            None => (Catches::TOOL, subtype.or(Some(kind))),
        };
        let message = error.message.unwrap_or_else(|| "the tool failed".to_owned());
        Self { kind: kind.into(), subtype: subtype.map(Into::into), message: message.into(), field: None }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn may_handle(&self) -> bool {
        self.conversation.exchange.reentries < MAX_REENTRIES
    }

    /// Runs a handler whole, for an error that has no retries.
    pub(super) fn handle(&mut self, handler: &Handler, fault: &Fault) {
        self.trace_fault("agent_error_handled", fault).with("action", handler.action);
        self.active.stack.push_bound(handler.then, "error", fault.value());
        self.active.stack.push(handler.body);
    }

    /// Runs a handler's `SET`s at once, so that this turn's triggers see them.
    pub(super) fn run_assignments(&mut self, block: BlockId, fault: &Fault) {
        self.with_bound("error", fault.value(), |machine| {
            for action in &machine.agent[block] {
                if let Action::Set(assignment) = action {
                    machine.assign(assignment);
                }
            }
        });
    }

    fn trace_fault(&mut self, name: &'static str, fault: &Fault) -> &mut crate::turn::Details {
        let event = self.trace(name).with("type", &fault.kind).with("subtype", fault.subtype.as_ref());
        event.with("field", fault.field.as_ref())
    }

    pub(super) fn trace_unhandled(&mut self, fault: &Fault) {
        self.trace_fault("error_unhandled", fault);
    }

    /// A step never announces a success that it did not have.
    pub(super) fn give_up(&mut self, fault: &Fault) -> Next {
        self.trace_unhandled(fault);
        self.announce(Announcement::Error);
        self.halt()
    }

    /// Records a failure. The tool's own `on_error` runs, and then the call again, as [`Machine::recover`].
    pub(super) fn fail_call(&mut self, site: &CallSite, call: Call, fault: Fault) -> Next {
        self.trace_fault("tool_error", &fault).with("tool", &site.tool);
        self.turn.took_sensitive |= fault.message.is_sensitive();
        if let Some(name) = &site.result {
            let failure = object([("success", false.into()), ("error", fault.message.clone())]);
            self.write_variable(name, failure, Writer::Tool);
        }
        let error = fault.value();
        let stack = &mut self.active.stack;
        stack.top.state.waiting = None;
        stack.top.state.progress = Progress::Calling(Box::new(Call { error: Some(fault), ..call }));
        if let Some(mapping) = self.agent.tools.get(&site.tool).and_then(|callable| callable.on_error) {
            stack.push_bound(mapping, "error", error);
        }
        Next::Moved
    }

    pub(super) fn recover(&mut self, site: &'a CallSite, mut call: Call) -> Next {
        let (handlers, on_fail, result_sees_failure) = match &site.recovery {
            Recovery::Fixed(block) => return block.map_or(Next::Continue, Next::Run),
            Recovery::Handled { handlers, on_fail, result_sees_failure } => (handlers, on_fail, *result_sees_failure),
        };
        let fault = call.error.clone().unwrap_or_default();
        if let Some(handler) = call.handler.and_then(|index| handlers.get(index)) {
            if call.retries < handler.retry.times && !fault.is_final() {
                call.retries += 1;
                return self.retry(site, call, handler);
            }
            let branch = (handler.action == Handler::CONTINUE).then(|| self.failure_branch(on_fail, &fault)).flatten();
            return self.leave_call(branch.into_iter().chain([handler.then]), &fault);
        }

        let catches = |handler: &Handler| handler.catches.matches(&fault.kind, fault.subtype.as_deref());
        let chosen = handlers.iter().enumerate().find(|(_, handler)| self.may_handle() && catches(handler));
        // The call's own failure branch outranks the agent's handlers, but not the step's.
        if chosen.is_none_or(|(_, handler)| !handler.is_the_steps) {
            let branch = self.failure_branch(on_fail, &fault);
            if branch.is_some() || result_sees_failure {
                return self.leave_call(branch, &fault);
            }
        }
        let Some((index, handler)) = chosen else { return self.give_up(&fault) };
        self.trace_fault("agent_error_handled", &fault).with("action", handler.action);
        call.handler = Some(index);
        self.active.stack.top.state.progress = Progress::Calling(Box::new(call));
        self.active.stack.push_bound(handler.body, "error", fault.value());
        Next::Moved
    }

    fn failure_branch(&mut self, on_fail: &[Branch], fault: &Fault) -> Option<BlockId> {
        self.with_bound("error", fault.value(), |machine| machine.choose(on_fail))
    }

    /// Goes on after the call, by way of these blocks, last first.
    fn leave_call(&mut self, blocks: impl IntoIterator<Item = BlockId>, fault: &Fault) -> Next {
        self.active.stack.top.advance();
        blocks.into_iter().for_each(|block| self.active.stack.push_bound(block, "error", fault.value()));
        Next::Moved
    }

    fn retry(&mut self, site: &CallSite, call: Call, handler: &Handler) -> Next {
        let delay_ms = handler.retry.delay_before(call.retries);
        self.trace("tool_retry").with("tool", &site.tool).with("retry", call.retries).with("delay_ms", delay_ms);
        self.request(call.id, &site.tool, &call.arguments).delay_ms = Some(delay_ms);
        self.active.stack.top.state.progress = Progress::Calling(Box::new(call));
        Next::Wait(Waiting::Tool)
    }
}
