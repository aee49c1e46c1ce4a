//! What follows a failed `CALL`: the tool's own `on_error`, retries, a failure branch or an `ON_ERROR` handler.

use super::ToolCall;
use crate::program::{BlockId, Branch, Handler, Recovery};
use crate::run::stack::{CallProgress, FlowError, Next, Pending, Progress};
use crate::run::variables::{Writer, object};
use crate::turn::Traced;

impl ToolCall<'_, '_> {
    /// Records a failure. The tool's own `on_error` runs, and then the `CALL` again, which goes to `recover`.
    pub(super) fn fail(&mut self, call: CallProgress, error: FlowError) -> Next {
        let (kind, subtype, tool) = (Some(error.kind.clone()), error.subtype.clone(), Some(self.site.tool.clone()));
        self.scope.trace(Traced::ToolError { kind, subtype, tool });
        self.scope.heard.note_sensitive(error.message.is_sensitive());
        if let Some(name) = &self.site.result {
            let failure = object([("success", false.into()), ("error", error.message.clone())]);
            self.scope.write_variable(name, failure, Writer::Tool);
        }
        let bound = error.value();
        self.stack.stop_waiting();
        self.stack.set_progress(Progress::Calling(Box::new(CallProgress { error: Some(error), ..call })));
        if let Some(mapping) = self.callable().and_then(|callable| callable.on_error) {
            self.stack.push_bound(mapping, "error", bound);
        }
        Next::Moved
    }

    /// `may_handle` is false once handlers have entered too many steps since the user last spoke.
    pub(super) fn recover(&mut self, mut call: CallProgress, may_handle: bool) -> Next {
        let (handlers, on_fail, result_sees_failure) = match &self.site.recovery {
            Recovery::Fixed(block) => return block.map_or(Next::Continue, Next::Run),
            Recovery::Handled { handlers, on_fail, result_sees_failure } => (handlers, on_fail, *result_sees_failure),
        };
        let error = call.error.clone().unwrap_or_default();
        if let Some(handler) = call.handler.and_then(|index| handlers.get(index)) {
            if call.retries < handler.retry.times && error.may_pass() {
                return self.retry(call, handler);
            }
            let branch = (handler.action == Handler::CONTINUE).then(|| self.failure_branch(on_fail, &error)).flatten();
            return self.leave(branch.into_iter().chain([handler.then]), &error);
        }

        let catches = |handler: &Handler| handler.catches.matches(&error.kind, error.subtype.as_deref());
        let chosen = handlers.iter().enumerate().find(|(_, handler)| may_handle && catches(handler));
        // The call's own failure branch outranks the agent's handlers, but not the step's.
        if chosen.is_none_or(|(_, handler)| !handler.is_the_steps) {
            let branch = self.failure_branch(on_fail, &error);
            if branch.is_some() || result_sees_failure {
                return self.leave(branch, &error);
            }
        }
        let Some((index, handler)) = chosen else { return Next::GiveUp(error) };
        self.scope.trace(error.event(Some(handler)));
        call.handler = Some(index);
        self.stack.set_progress(Progress::Calling(Box::new(call)));
        self.stack.push_bound(handler.body, "error", error.value());
        Next::Moved
    }

    fn failure_branch(&mut self, on_fail: &[Branch], error: &FlowError) -> Option<BlockId> {
        self.scope.with_bound("error", error.value(), |scope| scope.choose(on_fail))
    }

    /// Runs these blocks, the last first, and then goes on after the call.
    fn leave(&mut self, blocks: impl IntoIterator<Item = BlockId>, error: &FlowError) -> Next {
        self.stack.advance();
        blocks.into_iter().for_each(|block| self.stack.push_bound(block, "error", error.value()));
        Next::Moved
    }

    fn retry(&mut self, mut call: CallProgress, handler: &Handler) -> Next {
        call.retries += 1;
        let delay_ms = handler.retry.delay_before(call.retries);
        self.scope.trace(Traced::ToolRetry { tool: self.site.tool.clone(), retry: call.retries, delay_ms });
        self.out.request_as(call.id, &self.site.tool, &call.arguments, self.scope).delay_ms = Some(delay_ms);
        self.stack.set_progress(Progress::Calling(Box::new(call)));
        Next::Await(Pending::Call(self.site.clone()))
    }
}
