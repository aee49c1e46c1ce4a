//! A `CALL`: from its arguments to the request, and from the result back into variables.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::echo::{Echo, conceal_echoes};
use crate::expr::Scope;
use crate::language::BuiltIn;
use crate::program::{COLLECT_DATA, CallSite, Callable, collect_data_form};
use crate::run::output::{Output, label};
use crate::run::stack::{CallProgress, FlowError, Next, Pending, Progress, Question, Stack};
use crate::run::variables::{FlowScope, Writer, object};
use crate::speech::SpokenAs;
use crate::turn::Traced;
use crate::value::{Name, Object, Value};

/// Answers that are neither yes nor no, after which a call counts as declined.
const MAX_UNCLEAR_APPROVALS: u32 = 3;

/// One `CALL` at work. Its frame is on top of the stack.
pub(crate) struct ToolCall<'s, 'a> {
    pub(crate) site: &'s Arc<CallSite>,
    pub(crate) scope: &'s mut FlowScope<'a>,
    pub(crate) out: &'s mut Output<'a>,
    pub(crate) stack: &'s mut Stack,
}

impl<'a> ToolCall<'_, 'a> {
    /// None if the tool is not declared.
    pub(super) fn callable(&self) -> Option<&'a Callable> {
        self.scope.agent.tools.get(&self.site.tool)
    }

    pub(super) fn call_so_far(&self) -> Option<CallProgress> {
        if let Progress::Calling(call) = &self.stack.top().state.progress { Some((**call).clone()) } else { None }
    }

    /// The arguments, or what comes next if no new call is to be made. `may_handle` is as for [`ToolCall::recover`].
    pub(crate) fn begin(&mut self, may_handle: bool) -> ControlFlow<Next, Object> {
        if let Some(failed) = self.call_so_far() {
            return ControlFlow::Break(self.recover(failed, may_handle));
        }
        if self.stack.is_fresh() && !self.scope.allows(self.site.when.as_ref()) {
            return ControlFlow::Break(Next::Continue);
        }
        match self.arguments() {
            Ok(arguments) => ControlFlow::Continue(arguments),
            Err(what) => ControlFlow::Break(self.refuse(format!("{what} could not be worked out"))),
        }
    }

    /// The error names what could not be evaluated.
    fn arguments(&mut self) -> Result<Object, String> {
        let callable = self.callable();
        let mut given = Object::new();
        for (name, expr) in &self.site.arguments {
            let value = expr.value(self.scope).ok_or_else(|| format!("the argument {name}"))?;
            let is_needed = callable.is_none_or(|callable| {
                callable.tool.parameters.iter().any(|it| it.name == *name && it.required)
                    && callable.asks.iter().all(|(asked, _)| asked != name)
            });
            if !value.is_null() {
                given.insert(name.clone(), value);
            } else if is_needed && expr.as_path().is_some() {
                self.scope.printed_unset(expr.span());
            }
        }
        let Some(callable) = callable else { return Ok(given) };
        callable.tool.fill(given, self.scope).map_err(|error| {
            self.scope.error(error);
            "an argument".to_owned()
        })
    }

    /// Makes the call, or first asks the user for a missing argument or for approval.
    pub(crate) fn make(&mut self, arguments: Object) -> Next {
        let Some(Callable { tool, asks, .. }) = self.callable() else {
            return if &*self.site.tool == COLLECT_DATA { self.collect_data(&arguments) } else { self.send(arguments) };
        };
        if let Some(missing) = tool.first_missing(&arguments) {
            let ask = asks.iter().find(|(name, _)| name == missing && !self.scope.variables.has_value(name));
            let Some(&(_, ask)) = ask else { return self.refuse(format!("{missing} has no value")) };
            self.stack.set_progress(Progress::Fresh);
            self.stack.push(ask);
            return Next::Moved;
        }
        let arguments = match tool.convert(arguments) {
            Ok(arguments) => arguments,
            Err(message) => return self.refuse(message),
        };
        match tool.process_before(arguments, self.scope) {
            Err(objection) => {
                objection.into_iter().for_each(|message| self.out.say(message, self.scope));
                Next::Halt
            }
            Ok(arguments) if tool.confirm => {
                self.stack
                    .set_progress(Progress::Calling(Box::new(CallProgress { arguments, ..CallProgress::default() })));
                self.ask_for_approval(0)
            }
            Ok(arguments) => self.send(arguments),
        }
    }

    fn refuse(&mut self, message: String) -> Next {
        self.fail(CallProgress::default(), FlowError::invalid_arguments(message))
    }

    pub(crate) fn ask_for_approval(&mut self, unclear: u32) -> Next {
        let arguments = self.call_so_far().unwrap_or_default().arguments;
        let in_words = |(name, value): (&Name, &Value)| {
            // Only a date or a time can be told from its value alone.
            let kind = self.scope.program.spoken_as(self.scope.agent, name).unwrap_or(SpokenAs::Moment);
            (label(name, self.scope), self.scope.listener().words(&self.scope.named(value, &kind), &kind))
        };
        let arguments = arguments.iter().map(in_words).collect();
        let question = BuiltIn::ConfirmTool { tool: self.site.tool.to_string(), arguments };
        let voice = self.callable().map(|callable| &callable.tool.voice);
        self.out.in_voice(voice, |out| out.say_built_in(&question, self.scope));
        Next::Ask(Question::Approval { site: self.site.clone(), unclear })
    }

    /// `yes` is None if the reply was neither a yes nor a no.
    pub(crate) fn answer_approval(&mut self, yes: Option<bool>, unclear: u32) -> Next {
        let call = self.call_so_far().unwrap_or_default();
        match yes {
            Some(true) => self.send(call.arguments),
            None if unclear < MAX_UNCLEAR_APPROVALS - 1 => self.ask_for_approval(unclear + 1),
            Some(false) | None => self.fail(call, FlowError::declined()),
        }
    }

    fn collect_data(&mut self, arguments: &Object) -> Next {
        let fields = arguments.get("fields").cloned().unwrap_or_default();
        match collect_data_form(&fields) {
            Ok(form) => {
                self.out.queue_form(form);
                self.scope.trace(Traced::ToolCall { tool: self.site.tool.clone(), id: None });
                self.succeed(object([("fields", fields)]))
            }
            Err(message) => self.refuse(message),
        }
    }

    fn send(&mut self, arguments: Object) -> Next {
        let id = self.out.request(&self.site.tool, &arguments, self.scope).id;
        self.stack.set_progress(Progress::Calling(Box::new(CallProgress { id, arguments, ..CallProgress::default() })));
        Next::Await(Pending::Call(self.site.clone()))
    }

    pub(crate) fn take_outcome(&mut self, outcome: Result<Value, FlowError>) -> Next {
        let call = self.call_so_far().unwrap_or_default();
        let echoes: Vec<_> = call.arguments.values().flat_map(Echo::within).collect();
        match outcome {
            Ok(result) => {
                self.scope.trace(Traced::ToolResult { tool: Some(self.site.tool.clone()), id: Some(call.id) });
                self.succeed(conceal_echoes(result, &echoes))
            }
            Err(mut error) => {
                error.message = conceal_echoes(error.message, &echoes);
                self.fail(call, error)
            }
        }
    }

    fn succeed(&mut self, mut result: Value) -> Next {
        let callable = self.callable();
        let Self { site, scope, stack, .. } = self;
        if let Some(callable) = callable {
            result = callable.tool.process_after(result, *scope);
        }
        scope.heard.note_sensitive(result.is_sensitive());
        match (&site.result, result.as_object()) {
            (Some(name), _) => scope.write_variable(name, result.clone(), Writer::Tool),
            (None, Some(keys)) if callable.is_none_or(|callable| callable.tool.store_result) => {
                keys.iter().for_each(|(name, value)| scope.write_variable(name, value.clone(), Writer::Tool));
            }
            (None, _) => {}
        }
        // Pushed in reverse: the tool's own mapping runs first, then the triggers, then ON_SUCCESS.
        let triggers = scope.agent.routines.triggers.filter(|_| scope.agent.settings.recheck_triggers_after_tools);
        stack.advance();
        site.on_success.into_iter().chain(triggers).for_each(|block| stack.push(block));
        if let Some(mapping) = callable.and_then(|callable| callable.on_result) {
            stack.push_bound(mapping, "result", result);
        }
        Next::Moved
    }
}
