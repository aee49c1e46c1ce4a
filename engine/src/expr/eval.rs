//! Evaluation, within a fixed amount of work.

use std::sync::Arc;

use super::Scope;
use super::tree::{Arithmetic, Expr, Kind, Logic, MatchPattern, Test, VariablePath};
use crate::source::Span;
use crate::value::{Decimal, Name, Object, Value, ValueError};

/// The work that one expression or message may do. A unit is about one byte or one item, read or built.
const FUEL: usize = 20_000_000;
const NODE_COST: usize = 10;
const PATTERN_COST: usize = 200_000;

/// Why an expression has no value. It never holds a value, so it is safe to trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EvalError {
    pub(crate) span: Span,
    pub(crate) message: &'static str,
}

/// An error being propagated. It gets the span of the innermost node that fails.
#[derive(Clone, Copy, Debug)]
pub(super) struct EvalFailure {
    span: Option<Span>,
    message: &'static str,
}

pub(super) type EvalResult<T = Value> = Result<T, EvalFailure>;

impl EvalFailure {
    pub(super) const fn new(message: &'static str) -> Self {
        Self { span: None, message }
    }

    pub(super) fn within(self, span: Span) -> EvalError {
        EvalError { span: self.span.unwrap_or(span), message: self.message }
    }
}

impl From<ValueError> for EvalFailure {
    fn from(error: ValueError) -> Self {
        Self::new(error.message())
    }
}

impl Expr {
    pub(crate) fn eval(&self, scope: &mut dyn Scope) -> Result<Value, EvalError> {
        Evaluator::run(scope, |evaluator| evaluator.eval(self)).map_err(|failure| failure.within(self.span))
    }

    /// As [`Expr::eval`], telling the scope of an error.
    pub(crate) fn value(&self, scope: &mut dyn Scope) -> Option<Value> {
        self.eval(scope).map_err(|error| scope.error(error)).ok()
    }
}

/// One pass of an `#each`.
pub(super) struct Round {
    pub(super) item: Value,
    pub(super) index: usize,
}

pub(super) struct Evaluator<'a> {
    pub(super) scope: &'a mut dyn Scope,
    /// The innermost is last.
    pub(super) rounds: Vec<Round>,
    fuel: usize,
    /// So that a computed pattern within `#each` is compiled once.
    last_pattern: Option<Arc<MatchPattern>>,
}

impl<'a> Evaluator<'a> {
    /// Does `work` on one expression's share of the scope's fuel.
    pub(super) fn run<T>(scope: &'a mut dyn Scope, work: impl FnOnce(&mut Self) -> T) -> T {
        let fuel = scope.fuel().map_or(FUEL, |left| FUEL.min(*left));
        let mut evaluator = Self { scope, rounds: Vec::new(), fuel, last_pattern: None };
        let result = work(&mut evaluator);
        if let Some(left) = evaluator.scope.fuel() {
            *left = left.saturating_sub(fuel - evaluator.fuel);
        }
        result
    }

    pub(super) fn spend(&mut self, work: usize) -> EvalResult<()> {
        self.fuel = self.fuel.saturating_sub(work);
        if self.is_spent() { Err(EvalFailure::new("the expression or message takes too much work")) } else { Ok(()) }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.fuel == 0
    }

    /// Spends the fuel for one walk over `value`, and refuses it if it is past the limits.
    pub(super) fn weigh(&mut self, value: &Value) -> EvalResult<()> {
        let weight = value.weight();
        self.spend(weight.unwrap_or(FUEL / 10))?;
        Ok(weight.map(drop)?)
    }

    /// Returns a newly built value if it is within the limits, else an error.
    pub(super) fn admit(&mut self, value: Value) -> EvalResult {
        self.weigh(&value)?;
        Ok(value)
    }

    pub(super) fn number(&mut self, value: &Value) -> EvalResult<Decimal> {
        self.spend(value.revealed().as_text().map_or(0, str::len))?;
        let problem = || match value.revealed().is_long_number() {
            true => "a number with more than 38 digits is used in arithmetic",
            false => "a value that is not a number is used as one",
        };
        value.to_exact().ok_or_else(|| EvalFailure::new(problem()))
    }

    /// The value printed with nothing masked. The caller must keep what comes of it sensitive.
    pub(super) fn revealed_text(&mut self, value: &Value) -> EvalResult<Arc<str>> {
        self.weigh(value)?;
        if let Value::Text(text) = value.revealed() {
            return Ok(text.clone());
        }
        let printed = value.fully_revealed().shown();
        self.spend(printed.len())?;
        Ok(printed.into())
    }

    /// The regex that `expr` gave as `source`.
    pub(super) fn pattern(&mut self, expr: &Expr, source: &str) -> EvalResult<Arc<MatchPattern>> {
        if let Kind::Pattern(compiled) = &expr.kind {
            return Ok(compiled.clone());
        }
        if let Some(compiled) = self.last_pattern.as_ref().filter(|last| *last.source == *source) {
            return Ok(compiled.clone());
        }
        self.spend(PATTERN_COST)?;
        Ok(self.last_pattern.insert(MatchPattern::new(source)).clone())
    }

    pub(super) fn eval(&mut self, expr: &Expr) -> EvalResult {
        let outcome = self.spend(NODE_COST).and_then(|()| self.node(expr));
        outcome.map_err(|failure| EvalFailure { span: failure.span.or(Some(expr.span)), ..failure })
    }

    pub(super) fn holds(&mut self, expr: &Expr) -> EvalResult<bool> {
        Ok(self.eval(expr)?.is_truthy())
    }

    fn node(&mut self, expr: &Expr) -> EvalResult {
        match &expr.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Pattern(pattern) => Ok(Value::from(&pattern.source)),
            Kind::Text(template) => template.evaluate(self),
            Kind::Prose => Ok(false.into()),
            Kind::Path(path) => self.path(path),
            Kind::List(items) => self.list(items),
            Kind::Object(entries) => self.object(entries),
            Kind::Index(whole, key) => self.index(whole, key),
            Kind::Not(operand) => self.holds(operand).map(|holds| Value::Bool(!holds)),
            Kind::Negate(operand) => self.negation(operand),
            Kind::Test(test, operand) => self.eval(operand).map(|value| passes(*test, &value).into()),
            Kind::Arithmetic(first, rest) => self.arithmetic_run(first, rest),
            Kind::Compare(comparison, left, right) => self.compare(*comparison, left, right).map(Value::Bool),
            Kind::Logic(logic, operands) => self.logic(*logic, operands).map(Value::Bool),
            Kind::Choice(arms, otherwise) => self.choice(arms, otherwise),
            Kind::Call(Some(function), arguments) => function.call(arguments, self),
            Kind::Call(None, _) => Err(EvalFailure::new("no function has this name and this many arguments")),
        }
    }

    fn path(&mut self, path: &VariablePath) -> EvalResult {
        let Some((root, keys)) = path.names.split_first() else { return Ok(Value::Null) };
        self.spend(root.len() * (self.rounds.len() + 1))?;
        let local = if path.through_session { None } else { self.each_name(root) };
        let is_catalogue = local.is_none() && !path.through_session && &**root == "locale" && !keys.is_empty();
        let start = local.unwrap_or_else(|| self.scope.variable(root));
        let value = keys.iter().try_fold(start, |whole, key| self.part(&whole, key))?;
        Ok(if is_catalogue && value.is_null() { self.scope.locale_text(&keys.join(".")) } else { value })
    }

    pub(super) fn each_name(&self, name: &str) -> Option<Value> {
        let innermost = self.rounds.last()?;
        match name {
            "this" => Some(innermost.item.clone()),
            "@index" => Some(Value::count(innermost.index)),
            _ => {
                let has_key = |item: &Value| item.revealed().as_object().is_some_and(|keys| keys.contains_key(name));
                self.rounds.iter().rfind(|round| has_key(&round.item)).map(|round| round.item.get(name))
            }
        }
    }

    pub(super) fn part(&mut self, whole: &Value, key: &str) -> EvalResult {
        self.spend(1 + key.len() + whole.revealed().as_text().map_or(0, str::len))?;
        Ok(whole.get(key))
    }

    fn index(&mut self, whole: &Expr, key: &Expr) -> EvalResult {
        let (whole, key) = (self.eval(whole)?, self.eval(key)?);
        let part = match key.revealed() {
            plain @ (Value::Text(_) | Value::Number(_) | Value::Bool(_)) => self.part(&whole, &plain.printed())?,
            _ => Value::Null,
        };
        // The chosen part would reveal a sensitive key, so it is sensitive too.
        if key.is_hidden() { self.admit(part).map(Value::redacted) } else { Ok(part) }
    }

    fn list(&mut self, items: &[Expr]) -> EvalResult {
        let list = items.iter().map(|item| self.eval(item)).collect::<EvalResult>()?;
        self.admit(list)
    }

    fn object(&mut self, entries: &[(Name, Expr)]) -> EvalResult {
        let mut object = Object::with_capacity(entries.len());
        for (key, value) in entries {
            object.insert(key.clone(), self.eval(value)?);
        }
        self.admit(object.into())
    }

    fn negation(&mut self, operand: &Expr) -> EvalResult {
        let value = self.eval(operand)?;
        self.arithmetic(Arithmetic::Subtract, &Value::count(0), &value)
    }

    fn arithmetic_run(&mut self, first: &Expr, rest: &[(Arithmetic, Expr)]) -> EvalResult {
        let mut result = self.eval(first)?;
        for (operator, operand) in rest {
            let right = self.eval(operand)?;
            result = self.arithmetic(*operator, &result, &right)?;
        }
        Ok(result)
    }

    fn logic(&mut self, logic: Logic, operands: &[Expr]) -> EvalResult<bool> {
        let Some((last, earlier)) = operands.split_last() else { return Ok(false) };
        for operand in earlier {
            match (logic, self.holds(operand)?) {
                (Logic::And, false) => return Ok(false),
                (Logic::Or, true) | (Logic::Implies, false) => return Ok(true),
                _ => {}
            }
        }
        self.holds(last)
    }

    fn choice(&mut self, arms: &[(Expr, Expr)], otherwise: &Expr) -> EvalResult {
        for (condition, value) in arms {
            if self.holds(condition)? {
                return self.eval(value);
            }
        }
        self.eval(otherwise)
    }
}

fn passes(test: Test, value: &Value) -> bool {
    match test {
        Test::Set => !value.is_null(),
        Test::NotSet => value.is_null(),
        Test::Number => value.revealed().as_number().is_some(),
    }
}
