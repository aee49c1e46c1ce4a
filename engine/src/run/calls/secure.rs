//! `SECURE_INPUT`: digits that reach a tool's arguments and nothing else.

use std::sync::Arc;

use zeroize::Zeroizing;

use crate::expr::{Bound, Scope};
use crate::input::Channel;
use crate::program::{BlockId, Secure, SecureCall, SecureField, SecureOccasion};
use crate::run::output::{Keyed, Output, voice_layers, without_terminator};
use crate::run::stack::{Next, Pending, Question};
use crate::run::variables::{FlowScope, Writer};
use crate::turn::Traced;
use crate::value::{Mask, Name, Object, Value};

/// The answers so far, in field order. They live beside the session, in memory only.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<Zeroizing<String>>);

impl Secrets {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn wipe(&mut self) {
        self.0.clear();
    }
}

/// One `SECURE_INPUT` at work.
pub(crate) struct SecureEntry<'s, 'a> {
    pub(crate) block: &'s Arc<Secure>,
    pub(crate) secrets: &'s mut Secrets,
    pub(crate) scope: &'s mut FlowScope<'a>,
    pub(crate) out: &'s mut Output<'a>,
}

impl<'s> SecureEntry<'s, '_> {
    pub(crate) fn begin(&mut self) -> Next {
        self.secrets.wipe();
        if self.scope.environment.channel == Channel::Chat { self.fail() } else { self.ask_next() }
    }

    /// The field at `index`, if it is called `name`. It is not in a restored session, which has lost its answers.
    fn field(&self, index: Option<usize>, name: &Name) -> Option<&'s SecureField> {
        self.block.input.fields.get(index?).filter(|field| field.name == *name)
    }

    fn ask_next(&mut self) -> Next {
        match self.block.input.fields.get(self.secrets.len()) {
            Some(field) => self.ask(field, SecureOccasion::First, 0),
            None => self.send(&self.block.input.delivery, Pending::SecureDelivery(self.block.clone())),
        }
    }

    fn ask(&mut self, field: &SecureField, occasion: SecureOccasion, failures: u32) -> Next {
        let prompt = field.prompt(occasion, &self.scope.environment.locale);
        self.out.in_voice([&field.voice], |out| out.say(prompt, self.scope));
        Next::Ask(Question::Secure { block: self.block.clone(), field: field.name.clone(), failures })
    }

    /// `answer` is None for a silence.
    pub(crate) fn answer(&mut self, field: &Name, failures: u32, answer: Option<&str>) -> Next {
        self.scope.heard.note_sensitive(answer.is_some());
        if answer.is_some_and(|answer| self.block.input.is_cancel(answer)) {
            return self.leave("cancel", self.block.on_cancel);
        }
        let Some(field) = self.field(Some(self.secrets.len()), field) else { return self.begin() };
        let layers = voice_layers([&field.voice], self.scope);
        let Some(Keyed::Keys(answer)) = answer.map(|answer| without_terminator(answer.trim(), &layers, None)) else {
            return self.fail_field(field, SecureOccasion::Silence, "empty", failures);
        };
        let digits = Zeroizing::new(self.scope.language().spoken_digits(answer));
        if let Some(fault) = field.fault(&digits, self.scope.now()) {
            return self.fail_field(field, SecureOccasion::Retry, fault, failures);
        }
        self.secrets.0.push(digits);
        self.check(field, failures, 0)
    }

    /// Asks the tool of rule number `check`, or goes on if there are no more.
    fn check(&mut self, field: &SecureField, failures: u32, check: usize) -> Next {
        if let Some(call) = field.checks.get(check) {
            let (block, field) = (self.block.clone(), field.name.clone());
            return self.send(call, Pending::SecureCheck { block, field, failures, check });
        }
        if let (Some(name), Some(digits)) = (&field.save_as, self.secrets.0.last()) {
            self.scope.write_variable(name, digits.as_str().into(), Writer::User);
        }
        self.ask_next()
    }

    fn fail_field(
        &mut self,
        field: &SecureField,
        occasion: SecureOccasion,
        reason: &'static str,
        failures: u32,
    ) -> Next {
        self.scope.trace(Traced::SecureRefused { field: field.name.clone(), reason });
        let failures = failures.saturating_add(1);
        match occasion {
            _ if failures < self.block.input.max_attempts => self.ask(field, occasion, failures),
            SecureOccasion::Silence => self.leave("timeout", self.block.on_timeout),
            SecureOccasion::First | SecureOccasion::Retry => self.fail(),
        }
    }

    fn send(&mut self, call: &SecureCall, pending: Pending) -> Next {
        let Some(arguments) = self.arguments(call) else { return self.fail() };
        self.out.request(&call.tool, &arguments, self.scope).secure = true;
        Next::Await(pending)
    }

    /// None if they do not fit the tool.
    fn arguments(&mut self, call: &SecureCall) -> Option<Object> {
        let answers = self.block.input.fields.iter().zip(&self.secrets.0);
        let answers: Object =
            answers.map(|(field, digits)| (field.name.clone(), Mask::Redact.hide(digits.as_str().into()))).collect();
        let scope = &mut Bound { outer: self.scope, names: &[("secure", answers.into())] };
        let given = call.arguments.iter().map(|(name, value)| Some((name.clone(), value.value(scope)?)));
        let given = given.collect::<Option<_>>()?;
        let Some(tool) = self.scope.agent.tools.get(&call.tool).map(|callable| &callable.tool) else {
            return Some(given);
        };
        let filled = tool.fill(given, self.scope).ok().filter(|filled| tool.first_missing(filled).is_none())?;
        tool.convert(filled).ok()
    }

    /// Takes a check's `result`, which is None if its tool failed.
    pub(crate) fn checked(&mut self, field: &Name, failures: u32, check: usize, result: Option<Value>) -> Next {
        self.note_outcome(result.is_some());
        let Some(field) = self.field(self.secrets.len().checked_sub(1), field) else { return self.begin() };
        if result.is_some_and(|result| result.get("valid") == Value::Bool(true)) {
            return self.check(field, failures, check.saturating_add(1));
        }
        self.secrets.0.pop();
        self.fail_field(field, SecureOccasion::Retry, "call", failures)
    }

    /// Takes the delivery's `result`, likewise.
    pub(crate) fn delivered(&mut self, result: Option<Value>) -> Next {
        self.note_outcome(result.is_some());
        let Some(result) = result else { return self.fail() };
        let collected: Vec<_> = self.secrets.0.iter().map(|digits| digits.as_str()).collect();
        let collected = (!collected.is_empty()).then_some(&collected[..]);
        if let Some((name, receipt)) = self.block.input.receipt(&result, collected) {
            self.scope.write_variable(&name, receipt, Writer::Tool);
        }
        if self.block.input.succeeded(&result) { self.leave("success", self.block.on_success) } else { self.fail() }
    }

    fn note_outcome(&mut self, has_result: bool) {
        self.scope.heard.note_sensitive(true);
        let failed = Traced::ToolError { kind: None, subtype: None, tool: None };
        self.scope.trace(if has_result { Traced::ToolResult { tool: None, id: None } } else { failed });
    }

    fn fail(&mut self) -> Next {
        self.leave("fail", self.block.on_fail)
    }

    fn leave(&mut self, outcome: &'static str, route: BlockId) -> Next {
        self.secrets.wipe();
        self.scope.trace(Traced::SecureInput { outcome });
        Next::Run(route)
    }
}
