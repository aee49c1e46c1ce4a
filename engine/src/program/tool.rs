//! A declared tool, and what happens to the arguments and the result of a call to it.

use super::{HttpBinding, Message, ParameterType, Voice};
use crate::expr::{Bound, Condition, EvalError, Expr, Scope};
use crate::source::Span;
use crate::value::{Name, Object, Value};

#[derive(Clone, Debug)]
pub(crate) struct Tool {
    pub(crate) name: Name,
    /// Its name, where it is declared.
    pub(crate) span: Span,
    pub(crate) parameters: Vec<Parameter>,
    /// The user must agree before each call.
    pub(crate) confirm: bool,
    /// By `effect` or `side_effects`.
    pub(crate) has_side_effects: bool,
    pub(crate) store_result: bool,
    pub(crate) voice: Voice,
    pub(crate) process: Process,
    /// The paths of `RESULT_SECRETS`.
    pub(crate) result_secrets: Vec<Vec<Name>>,
    /// Results are not checked against it.
    pub(crate) returns: ParameterType,
    /// Set if the server can make the call itself.
    pub(crate) binding: Option<HttpBinding>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) required: bool,
    pub(crate) kind: ParameterType,
    pub(crate) value: Option<Expr>,
    /// Null if there is none.
    pub(crate) default: Value,
}

/// The `process` block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Process {
    /// `before.params`.
    pub(crate) arguments: Vec<(Name, Expr)>,
    pub(crate) requirements: Vec<Condition>,
    pub(crate) on_fail: Unmet,
    /// `after.result`.
    pub(crate) result_keys: Vec<(Name, Expr)>,
}

/// What `process.before` does when a requirement does not hold.
#[derive(Clone, Debug, Default)]
pub(crate) enum Unmet {
    #[default]
    Halt,
    SayAndHalt(Box<Message>),
    GoOn,
    /// Goes on without the computed arguments.
    UseOriginal,
}

impl Tool {
    /// The keys of its return type, if that names them.
    pub(crate) fn result_keys(&self) -> Option<impl Iterator<Item = &Name>> {
        let ParameterType::Object(members) = &self.returns else { return None };
        (!members.is_empty()).then(|| members.iter().map(|member| &member.name))
    }

    /// The arguments in declared order. Null counts as not given, and a name that is no parameter is dropped.
    pub(crate) fn fill(&self, mut given: Object, scope: &mut dyn Scope) -> Result<Object, EvalError> {
        let mut arguments = Object::new();
        for parameter in &self.parameters {
            let argument = match given.swap_remove(&parameter.name) {
                Some(argument) if !argument.is_null() => argument,
                _ => parameter.fallback(scope)?,
            };
            if !argument.is_null() {
                arguments.insert(parameter.name.clone(), argument);
            }
        }
        Ok(arguments)
    }

    /// The first required parameter that is unset or `""`.
    pub(crate) fn first_missing(&self, arguments: &Object) -> Option<&Name> {
        let required = self.parameters.iter().filter(|parameter| parameter.required);
        required.map(|parameter| &parameter.name).find(|name| !arguments.get(*name).is_some_and(Value::is_filled))
    }

    /// Gives each argument its parameter's type. The error never holds the value.
    pub(crate) fn convert(&self, mut arguments: Object) -> Result<Object, String> {
        for Parameter { name, kind, .. } in &self.parameters {
            if let Some(argument) = arguments.get_mut(name) {
                let wrong_type = || format!("the argument `{name}` of `{}` does not fit the type `{kind}`", self.name);
                *argument = kind.convert(argument).ok_or_else(wrong_type)?;
            }
        }
        Ok(arguments)
    }

    /// The arguments to send. An error means that the call halts, after its message if it has one.
    pub(crate) fn process_before(&self, arguments: Object, scope: &mut dyn Scope) -> Result<Object, Option<&Message>> {
        if self.process.arguments.is_empty() && self.process.requirements.is_empty() {
            return Ok(arguments);
        }
        let mut computed = arguments.clone();
        let mut is_met = true;
        for (name, expr) in &self.process.arguments {
            match self.with_arguments(&computed, scope, |scope| expr.value(scope)) {
                Some(Value::Null) => drop(computed.shift_remove(name)),
                Some(value) => drop(computed.insert(name.clone(), value)),
                None => is_met = false,
            }
        }
        let all_hold = |scope: &mut dyn Scope| self.process.requirements.iter().all(|rule| rule.holds(scope));
        if is_met && self.with_arguments(&computed, scope, all_hold) {
            return Ok(computed);
        }
        match &self.process.on_fail {
            Unmet::GoOn => Ok(computed),
            Unmet::UseOriginal => Ok(arguments),
            Unmet::Halt => Err(None),
            Unmet::SayAndHalt(message) => Err(Some(message)),
        }
    }

    /// The result with its secrets made sensitive and, if it is an object, with its computed keys.
    pub(crate) fn process_after(&self, result: Value, scope: &mut dyn Scope) -> Value {
        // Secrets are hidden first, so that what is computed from one is sensitive too.
        let mut result = self.hide_secrets(result);
        if self.process.result_keys.is_empty() || result.revealed().as_object().is_none() {
            return result;
        }
        for (key, expr) in &self.process.result_keys {
            let computed = expr.value(&mut Bound { outer: scope, names: &[("result", result.clone())] });
            let Some(value) = computed else { continue };
            let mut extended = result.clone();
            extended.set_path(std::slice::from_ref(key), value);
            match extended.check_limits() {
                Ok(()) => result = extended,
                Err(limit) => scope.error(EvalError { span: expr.span(), message: limit.message() }),
            }
        }
        self.hide_secrets(result)
    }

    /// Runs `read` where each argument is both `params.NAME` and `NAME`.
    fn with_arguments<T>(
        &self,
        arguments: &Object,
        scope: &mut dyn Scope,
        read: impl FnOnce(&mut dyn Scope) -> T,
    ) -> T {
        let mut names = vec![("params", Value::from(arguments.clone()))];
        names.extend(arguments.iter().map(|(name, value)| (&**name, value.clone())));
        read(&mut Bound { outer: scope, names: &names })
    }

    fn hide_secrets(&self, result: Value) -> Value {
        self.result_secrets.iter().fold(result, |result, path| hidden_at(&result, path))
    }
}

impl Parameter {
    /// What it takes when the call gives it nothing.
    fn fallback(&self, scope: &mut dyn Scope) -> Result<Value, EvalError> {
        let computed = self.value.as_ref().map(|expr| expr.eval(scope)).transpose()?;
        Ok(match computed {
            Some(value) if !value.is_null() => value,
            _ if self.required && self.default.is_null() => scope.variable(&self.name),
            _ => self.default.clone(),
        })
    }
}

/// `value` with the part at `path` made sensitive. A key that meets a list applies to each of its items.
fn hidden_at(value: &Value, path: &[Name]) -> Value {
    let Some((key, rest)) = path.split_first() else {
        return value.clone().redacted();
    };
    let hide_if = |is_named: bool, part: &Value| if is_named { hidden_at(part, rest) } else { part.clone() };
    match (value, key.parse::<usize>()) {
        (Value::List(items), Ok(position)) => {
            items.iter().enumerate().map(|(at, item)| hide_if(at == position, item)).collect()
        }
        (Value::List(items), Err(_)) => items.iter().map(|item| hidden_at(item, path)).collect(),
        (Value::Object(object), _) => {
            object.iter().map(|(name, part)| (name.clone(), hide_if(name == key, part))).collect::<Object>().into()
        }
        _ => value.clone(),
    }
}
