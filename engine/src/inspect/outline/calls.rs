//! What a call reads and writes.

use super::survey::{Survey, place};
use super::{Outline, Read, Routine};
use crate::expr::Expr;
use crate::inspect::Term;
use crate::program::{CallSite, Callable, Parameter, Recovery, Secure, SecureCall, Tool, Unmet};
use crate::value::Name;

impl<'a> Survey<'a> {
    pub(super) fn call(&mut self, site: &'a CallSite) {
        let callable = self.program[self.agent].tools.get(&site.tool);
        let tool = callable.map(|callable| &callable.tool);
        self.conditions(&site.when);
        self.arguments(&site.arguments, tool);
        self.runs(site.on_success);
        match &site.recovery {
            Recovery::Fixed(block) => self.runs(*block),
            Recovery::Handled { handlers, on_fail, .. } => {
                self.handlers(handlers);
                self.branches(on_fail);
            }
        }
        self.changes(site.result.as_slice());
        let result = self.result(&site.tool, tool);
        callable.into_iter().for_each(|callable| self.after_call(callable, &result));
        match (&site.result, tool.and_then(Tool::result_keys)) {
            (Some(name), _) => self.write(vec![name.clone()], place(vec![result])),
            (None, _) if tool.is_some_and(|tool| !tool.store_result) => {}
            (None, None) => self.outline.spreads.push((self.site, result)),
            (None, Some(keys)) => {
                let computed = tool.into_iter().flat_map(|tool| &tool.process.result_keys).map(|(key, _)| key);
                for key in keys.chain(computed) {
                    self.write(vec![key.clone()], place(vec![result.clone(), key.clone()]));
                }
            }
        }
    }

    /// The place of the tool's result.
    fn result(&mut self, name: &str, tool: Option<&Tool>) -> Name {
        let place = Outline::result_of(name);
        self.outline.results.insert(place.clone(), tool.map(|tool| tool.returns.clone()).unwrap_or_default());
        place
    }

    fn after_call(&mut self, callable: &'a Callable, result: &Name) {
        self.runs(callable.on_result.into_iter().chain(callable.on_error));
        self.runs(callable.asks.iter().map(|(_, block)| *block));
        self.outline.mappings.extend(callable.on_result.map(|it| (Routine::Block(self.agent.0, it.0), result.clone())));
        for (key, value) in &callable.tool.process.result_keys {
            self.compute(vec![result.clone(), key.clone()], value);
            self.write(vec!["result".into()], place(vec![result.clone()]));
        }
    }

    fn arguments(&mut self, arguments: &'a [(Name, Expr)], tool: Option<&'a Tool>) {
        for (name, value) in arguments {
            self.argument(name, value, tool);
        }
        let Some(tool) = tool else { return };
        for parameter in &tool.parameters {
            parameter.value.iter().for_each(|value| self.argument(&parameter.name, value, Some(tool)));
            if parameter.required && arguments.iter().all(|(name, _)| *name != parameter.name) {
                self.variable_as_argument(parameter, tool);
            }
        }
        for (name, value) in &tool.process.arguments {
            self.read(Read::Needed(Term::of(value)));
            self.bind_argument(name, Term::of(value), Some(tool));
        }
        self.conditions(&tool.process.requirements);
        if let Unmet::SayAndHalt(message) = &tool.process.on_fail {
            self.messages([&**message]);
        }
    }

    fn argument(&mut self, name: &Name, value: &'a Expr, tool: Option<&'a Tool>) {
        let parameter = tool.and_then(|tool| tool.parameters.iter().find(|parameter| parameter.name == *name));
        let may_be_left_out = parameter.is_some_and(|it| !it.required) && value.as_path().is_some();
        self.texts_within(value);
        self.read(if may_be_left_out { Read::Shown(Term::of(value)) } else { Read::Needed(Term::of(value)) });
        parameter.into_iter().for_each(|parameter| self.read(Read::Converted(Term::of(value), parameter.kind.clone())));
        self.bind_argument(name, Term::of(value), tool);
    }

    fn variable_as_argument(&mut self, parameter: &Parameter, tool: &'a Tool) {
        let variable = vec![parameter.name.clone()];
        self.looks_for(&variable, tool.span);
        self.read(Read::Converted(Term::path(variable.clone(), tool.span), parameter.kind.clone()));
        self.bind_argument(&parameter.name, place(variable), Some(tool));
    }

    /// Constraints read an argument under `tool_args`, and `process` under `params` or by its bare name.
    fn bind_argument(&mut self, name: &Name, source: Term, tool: Option<&Tool>) {
        if tool.is_some_and(|tool| !(tool.process.arguments.is_empty() && tool.process.requirements.is_empty())) {
            self.write(vec!["params".into(), name.clone()], source.clone());
            self.write(vec![name.clone()], source.clone());
        }
        self.write(vec!["tool_args".into(), name.clone()], source);
    }

    pub(super) fn secure(&mut self, secure: &'a Secure) {
        let input = &secure.input;
        self.runs([secure.on_success, secure.on_fail, secure.on_timeout, secure.on_cancel]);
        for field in &input.fields {
            for prompt in [&field.prompt].into_iter().chain(&field.retry_prompt).chain(&field.no_input_prompt) {
                self.messages(prompt.by_language.0.iter().map(|(_, message)| message).chain([&prompt.otherwise]));
            }
            field.checks.iter().for_each(|check| drop(self.secure_call(check)));
            self.outline.unbounded.extend(field.save_as.clone());
        }
        let result = self.secure_call(&input.delivery);
        for (key, texts) in &input.success_when {
            self.read(Read::Printed(Term::path(vec![result.clone(), key.clone()], input.delivery.span), texts.clone()));
        }
        let Some(receipt) = &input.receipt else { return };
        for key in &receipt.fields {
            self.write(vec![receipt.variable.clone(), key.clone()], place(vec![result.clone(), key.clone()]));
        }
    }

    fn secure_call(&mut self, call: &'a SecureCall) -> Name {
        let tool = self.program[self.agent].tools.get(&call.tool).map(|callable| &callable.tool);
        self.arguments(&call.arguments, tool);
        self.result(&call.tool, tool)
    }
}
