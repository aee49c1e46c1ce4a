//! `SECURE_INPUT`: digits that reach a tool's arguments and nothing else.

use zeroize::Zeroizing;

use super::listen::{Keyed, without_terminator};
use super::machine::{Machine, Next};
use super::stack::Waiting;
use super::variables::Writer;
use crate::expr::Bound;
use crate::input::Channel;
use crate::program::{Action, BlockId, Occasion, Secure, SecureCall, SecureField};
use crate::understand::spoken_digits;
use crate::value::{Mask, Object, Value};

/// The answers so far, in field order. It lives beside the session, in memory only.
pub(crate) type Secrets = Vec<Zeroizing<String>>;

impl<'a> Machine<'a> {
    #[cold]
    pub(super) fn begin_secure(&mut self, secure: &'a Secure) -> Next {
        self.secrets.clear();
        if self.conversation.channel == Channel::Chat {
            return self.leave_secure("fail", secure.on_fail);
        }
        self.next_secure_field(secure)
    }

    fn next_secure_field(&mut self, secure: &'a Secure) -> Next {
        match secure.input.fields.get(self.secrets.len()) {
            Some(field) => self.ask_secure(field, Occasion::First, 0),
            None if self.send_secure(secure, &secure.input.delivery) => Next::Wait(Waiting::SecureDelivery),
            None => self.leave_secure("fail", secure.on_fail),
        }
    }

    fn ask_secure(&mut self, field: &'a SecureField, occasion: Occasion, failures: u32) -> Next {
        self.scratch.voice = Some(&field.voice);
        self.say(field.prompt(occasion, &self.conversation.locale));
        self.scratch.voice = None;
        Next::Wait(Waiting::Secure { field: field.name.clone(), failures })
    }

    /// `answer` is None for a silence.
    #[cold]
    pub(super) fn answer_secure(&mut self, answer: Option<&str>) -> Next {
        self.turn.took_sensitive = answer.is_some();
        let (Some(Waiting::Secure { field, failures }), Some(Action::Secure(secure))) =
            (self.active.stack.top.state.waiting.take(), self.current_action())
        else {
            return self.halt();
        };
        if answer.is_some_and(|answer| secure.input.is_cancel(answer)) {
            return self.leave_secure("cancel", secure.on_cancel);
        }
        // A restored session has lost its earlier answers.
        let Some(field) = secure.input.fields.get(self.secrets.len()).filter(|next| next.name == field) else {
            return self.begin_secure(secure);
        };
        let layers = self.layers_under(Some(&field.voice));
        let Some(Keyed::Keys(answer)) = answer.map(|answer| without_terminator(answer.trim(), &layers, None)) else {
            return self.fail_secure_field(secure, field, Occasion::Silence, failures);
        };
        let digits = Zeroizing::new(spoken_digits(answer));
        if !field.accepts(&digits, self.conversation.now) {
            return self.fail_secure_field(secure, field, Occasion::Retry, failures);
        }
        self.secrets.push(digits);
        self.check_secure_field(secure, field, failures, 0)
    }

    /// Asks the tool of rule number `check`, or goes on if there are no more.
    fn check_secure_field(&mut self, secure: &'a Secure, field: &'a SecureField, failures: u32, check: usize) -> Next {
        match field.checks.get(check) {
            Some(call) if self.send_secure(secure, call) => {
                Next::Wait(Waiting::SecureCheck { field: field.name.clone(), failures, check })
            }
            Some(_) => self.leave_secure("fail", secure.on_fail),
            None => {
                if let (Some(name), Some(digits)) = (&field.save_as, self.secrets.last()) {
                    self.write_variable(name, digits.as_str().into(), Writer::User);
                }
                self.next_secure_field(secure)
            }
        }
    }

    fn fail_secure_field(
        &mut self,
        secure: &Secure,
        field: &'a SecureField,
        occasion: Occasion,
        failures: u32,
    ) -> Next {
        let failures = failures.saturating_add(1);
        match occasion {
            _ if failures < secure.input.max_attempts => self.ask_secure(field, occasion, failures),
            Occasion::Silence => self.leave_secure("timeout", secure.on_timeout),
            _ => self.leave_secure("fail", secure.on_fail),
        }
    }

    /// False if the arguments do not fit the tool.
    fn send_secure(&mut self, secure: &Secure, call: &SecureCall) -> bool {
        let answers = secure.input.fields.iter().zip(self.secrets.iter());
        let answers: Object =
            answers.map(|(field, digits)| (field.name.clone(), Mask::Redact.hide(digits.as_str().into()))).collect();
        let scope = &mut Bound { outer: self, names: &[("secure", answers.into())] };
        let given = call.arguments.iter().map(|(name, value)| Some((name.clone(), value.value(scope)?)));
        let mut arguments: Option<Object> = given.collect();
        if let Some(callable) = self.agent.tools.get(&call.tool) {
            let filled = arguments.and_then(|given| callable.tool.fill(given, self).ok());
            arguments = filled
                .filter(|it| callable.tool.first_missing(it).is_none())
                .and_then(|it| callable.tool.convert(it).ok());
        }
        let Some(arguments) = arguments else { return false };
        let id = self.next_call_id();
        self.request(id, &call.tool, &arguments).secure = true;
        true
    }

    /// `result` is None if the tool failed.
    pub(super) fn secure_outcome(&mut self, secure: &'a Secure, waiting: Waiting, result: Option<Value>) -> Next {
        self.turn.took_sensitive = true;
        self.trace(if result.is_some() { "tool_result" } else { "tool_error" });
        let Waiting::SecureCheck { field, failures, check } = waiting else { return self.delivered(secure, result) };
        let checked = self.secrets.len().checked_sub(1).and_then(|index| secure.input.fields.get(index));
        let Some(field) = checked.filter(|checked| checked.name == field) else { return self.begin_secure(secure) };
        if result.is_some_and(|result| result.get("valid") == Value::Bool(true)) {
            return self.check_secure_field(secure, field, failures, check.saturating_add(1));
        }
        self.secrets.pop();
        self.fail_secure_field(secure, field, Occasion::Retry, failures)
    }

    fn delivered(&mut self, secure: &Secure, result: Option<Value>) -> Next {
        let Some(result) = result else { return self.leave_secure("fail", secure.on_fail) };
        let collected: Vec<_> = self.secrets.iter().map(|digits| digits.as_str()).collect();
        let collected = (!collected.is_empty()).then_some(&collected[..]);
        if let Some((name, receipt)) = secure.input.receipt(&result, collected) {
            self.write_variable(&name, receipt, Writer::Tool);
        }
        if secure.input.succeeded(&result) {
            self.leave_secure("success", secure.on_success)
        } else {
            self.leave_secure("fail", secure.on_fail)
        }
    }

    fn leave_secure(&mut self, outcome: &str, route: BlockId) -> Next {
        self.secrets.clear();
        self.trace("secure_input").with("outcome", outcome);
        Next::Run(route)
    }
}
