//! A `CALL`: from its arguments to the request, and from the result back into variables.

use super::confirm::decision;
use super::machine::{Machine, Next};
use super::scope::object;
use super::stack::{Call, Fault, Progress, Waiting};
use super::state::{Medium, increment};
use super::variables::Writer;
use crate::expr::Scope;
use crate::program::{COLLECT_DATA, CallSite, Callable, Tool, collect_data_form};
use crate::turn::ToolRequest;
use crate::understand::Utterance;
use crate::value::{Name, Object, Value};

/// Answers that are neither yes nor no, after which a call counts as declined.
const MAX_UNCLEAR_APPROVALS: u32 = 3;
/// A shorter value turns up inside other text by chance.
const SHORTEST_ECHO: usize = 4;

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, site: &'a CallSite) -> Next {
        if let Progress::Calling(call) = &self.active.stack.top.state.progress {
            return self.recover(site, (**call).clone());
        }
        if self.is_fresh() && !self.allows(site.when.as_ref()) {
            return Next::Continue;
        }
        let callable = self.agent.tools.get(&site.tool);
        let arguments = match self.arguments(site, callable.map(|callable| &callable.tool)) {
            Ok(arguments) => arguments,
            Err(fault) => return self.fail_call(site, Call::default(), fault),
        };
        if self.is_fresh()
            && let Some(next) = self.constrain_call(&site.tool, &arguments)
        {
            return next;
        }
        match callable {
            Some(callable) => self.prepare(site, callable, arguments),
            None if &*site.tool == COLLECT_DATA => self.collect_data(site, &arguments),
            None => self.send(site, arguments),
        }
    }

    fn arguments(&mut self, site: &CallSite, tool: Option<&Tool>) -> Result<Object, Fault> {
        let unusable = |name: &str| Fault::invalid_arguments(format!("{name} could not be worked out"));
        let mut given = Object::new();
        for (name, expr) in &site.arguments {
            let value = expr.value(self).ok_or_else(|| unusable(&format!("the argument {name}")))?;
            let is_needed = tool.is_none_or(|tool| tool.parameters.iter().any(|it| it.name == *name && it.required));
            if !value.is_null() {
                given.insert(name.clone(), value);
            } else if is_needed && expr.as_path().is_some() && !self.will_ask_for(site, name) {
                self.printed_unset(expr.span());
            }
        }
        let Some(tool) = tool else { return Ok(given) };
        tool.fill(given, self).map_err(|error| {
            self.error(error);
            unusable("an argument")
        })
    }

    fn will_ask_for(&self, site: &CallSite, parameter: &Name) -> bool {
        self.agent.tools.get(&site.tool).is_some_and(|callable| callable.asks.iter().any(|(name, _)| name == parameter))
    }

    fn prepare(&mut self, site: &'a CallSite, callable: &'a Callable, arguments: Object) -> Next {
        let tool = &callable.tool;
        if let Some(missing) = tool.first_missing(&arguments) {
            let ask = callable.asks.iter().find(|(name, _)| name == missing && !self.has_value(name));
            let Some(&(_, ask)) = ask else {
                return self.fail_call(
                    site,
                    Call::default(),
                    Fault::invalid_arguments(format!("{missing} has no value")),
                );
            };
            self.active.stack.top.state.progress = Progress::Fresh;
            self.active.stack.push(ask);
            return Next::Moved;
        }
        let arguments = match tool.convert(arguments) {
            Ok(arguments) => arguments,
            Err(message) => return self.fail_call(site, Call::default(), Fault::invalid_arguments(message)),
        };
        match tool.process_before(arguments, self) {
            Err(objection) => {
                objection.into_iter().for_each(|message| self.say(message));
                self.halt()
            }
            Ok(arguments) if tool.confirm => {
                self.active.stack.top.state.progress =
                    Progress::Calling(Box::new(Call { arguments, ..Call::default() }));
                self.ask_for_approval(site);
                Next::Wait(Waiting::Approval { unclear: 0 })
            }
            Ok(arguments) => self.send(site, arguments),
        }
    }

    fn current_call(&self) -> Call {
        match &self.active.stack.top.state.progress {
            Progress::Calling(call) => (**call).clone(),
            _ => Call::default(),
        }
    }

    pub(super) fn ask_for_approval(&mut self, site: &CallSite) {
        let arguments = self.current_call().arguments;
        let details: Vec<_> =
            arguments.iter().map(|(name, value)| format!("{}: {}", self.label(name), value.shown())).collect();
        let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        let suffix = format!(" with {}", site.tool.replace('_', " "));
        self.scratch.voice = self.agent.tools.get(&site.tool).map(|callable| &callable.tool.voice);
        self.say_built_in(
            "tool_confirmation_request",
            &[("action_suffix", suffix.into()), ("details", details.into())],
        );
        self.scratch.voice = None;
    }

    pub(super) fn answer_approval(
        &mut self,
        site: &'a CallSite,
        unclear: u32,
        reply: &Utterance,
        medium: &Medium,
    ) -> Next {
        let call = self.current_call();
        match decision(reply, medium).map(|decision| decision.yes) {
            Some(true) => self.send(site, call.arguments),
            None if unclear < MAX_UNCLEAR_APPROVALS - 1 => {
                self.ask_for_approval(site);
                Next::Wait(Waiting::Approval { unclear: unclear + 1 })
            }
            Some(false) | None => self.fail_call(site, call, Fault::of_tool("declined", "the user declined".into())),
        }
    }

    fn collect_data(&mut self, site: &'a CallSite, arguments: &Object) -> Next {
        let fields = arguments.get("fields").cloned().unwrap_or_default();
        match collect_data_form(&fields) {
            Ok(form) => {
                self.conversation.exchange.collect_data = Some(form);
                self.trace("tool_call").with("tool", &site.tool);
                self.succeed(site, object([("fields", fields)]))
            }
            Err(message) => self.fail_call(site, Call::default(), Fault::invalid_arguments(message)),
        }
    }

    pub(super) fn next_call_id(&mut self) -> u32 {
        increment(&mut self.conversation.calls);
        self.conversation.calls
    }

    fn send(&mut self, site: &CallSite, arguments: Object) -> Next {
        let id = self.next_call_id();
        self.request(id, &site.tool, &arguments);
        self.active.stack.top.state.progress = Progress::Calling(Box::new(Call { id, arguments, ..Call::default() }));
        Next::Wait(Waiting::Tool)
    }

    /// Puts a request in the turn. This is the one place where sensitive values leave the engine.
    pub(super) fn request(&mut self, id: u32, name: &str, arguments: &Object) -> &mut ToolRequest {
        self.trace("tool_call").with("tool", name).with("id", id);
        self.turn.tool.insert(ToolRequest {
            id,
            name: name.to_owned(),
            args: arguments.iter().map(|(name, value)| (name.to_string(), value.to_json_revealed())).collect(),
            masked_args: arguments.iter().map(|(name, value)| (name.to_string(), value.to_json())).collect(),
            delay_ms: None,
            secure: false,
        })
    }

    pub(super) fn call_outcome(&mut self, site: &'a CallSite, outcome: Result<Value, Fault>) -> Next {
        let call = self.current_call();
        let secrets: Vec<_> = call.arguments.values().flat_map(Echo::within).collect();
        match outcome {
            Ok(result) => {
                self.trace("tool_result").with("tool", &site.tool).with("id", call.id);
                self.succeed(site, conceal_echoes(result, &secrets))
            }
            Err(fault) => {
                self.fail_call(site, call, Fault { message: conceal_echoes(fault.message, &secrets), ..fault })
            }
        }
    }

    fn succeed(&mut self, site: &CallSite, mut result: Value) -> Next {
        let callable = self.agent.tools.get(&site.tool);
        if let Some(callable) = callable {
            result = callable.tool.process_after(result, self);
        }
        self.turn.took_sensitive |= result.is_sensitive();
        match (&site.result, result.as_object()) {
            (Some(name), _) => self.write_variable(name, result.clone(), Writer::Tool),
            (None, Some(keys)) if callable.is_none_or(|callable| callable.tool.store_result) => {
                keys.iter().for_each(|(name, value)| self.write_variable(name, value.clone(), Writer::Tool));
            }
            (None, _) => {}
        }
        // Pushed in reverse: the tool's own mapping runs first, then the triggers, then ON_SUCCESS.
        let triggers = self.agent.routines.triggers.filter(|_| self.agent.settings.recheck_triggers_after_tools);
        let stack = &mut self.active.stack;
        stack.top.advance();
        site.on_success.into_iter().chain(triggers).for_each(|block| stack.push(block));
        if let Some(mapping) = callable.and_then(|callable| callable.on_result) {
            stack.push_bound(mapping, "result", result);
        }
        Next::Moved
    }
}

/// A sensitive argument, which the tool may repeat in its answer.
struct Echo {
    secret: String,
    shown: String,
}

impl Echo {
    fn within(argument: &Value) -> Vec<Self> {
        match argument {
            Value::List(items) => items.iter().flat_map(Self::within).collect(),
            Value::Object(entries) => entries.values().flat_map(Self::within).collect(),
            Value::Sensitive(_) => {
                let secret = argument.revealed().shown();
                Vec::from_iter((secret.len() >= SHORTEST_ECHO).then(|| Self { secret, shown: argument.shown() }))
            }
            _ => Vec::new(),
        }
    }
}

/// Keeps a sensitive argument sensitive when it comes back in a result or an error.
fn conceal_echoes(value: Value, echoes: &[Echo]) -> Value {
    match &value {
        _ if echoes.is_empty() => value,
        Value::List(items) => items.iter().map(|item| conceal_echoes(item.clone(), echoes)).collect(),
        Value::Object(entries) => {
            let concealed = entries.iter().map(|(key, item)| (key.clone(), conceal_echoes(item.clone(), echoes)));
            concealed.collect::<Object>().into()
        }
        Value::Text(_) | Value::Number(_) => {
            let text = value.shown();
            let shown = echoes.iter().fold(text.clone(), |text, echo| text.replace(&echo.secret, &echo.shown));
            if shown == text { value } else { Value::sensitive(value, shown.into()) }
        }
        _ => value,
    }
}
