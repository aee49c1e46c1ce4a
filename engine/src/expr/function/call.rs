//! A function's arguments. Reading a sensitive one makes the result sensitive, so no function has to remember to.

use std::borrow::Cow;
use std::sync::Arc;

use super::Function;
use crate::expr::eval::{EvalResult, Evaluator};
use crate::expr::operator::SEARCH_COST_PER_BYTE;
use crate::expr::tree::{Expr, MatchPattern};
use crate::value::{Decimal, Value, composed};

pub(super) struct FunctionCall<'a, 'scope> {
    pub(super) evaluator: &'a mut Evaluator<'scope>,
    written: &'a [Expr],
    values: Vec<Value>,
    read_sensitive: bool,
}

impl Function {
    pub(in crate::expr) fn call(&self, written: &[Expr], evaluator: &mut Evaluator) -> EvalResult {
        let values = written.iter().map(|argument| evaluator.eval(argument)).collect::<EvalResult<_>>()?;
        let mut call = FunctionCall { evaluator, written, values, read_sensitive: false };
        let result = (self.run)(&mut call)?;
        let result = call.evaluator.admit(result)?;
        Ok(if call.read_sensitive && !matches!(result, Value::Bool(_)) { result.redacted() } else { result })
    }
}

impl FunctionCall<'_, '_> {
    pub(super) fn argument_count(&self) -> usize {
        self.values.len()
    }

    /// The argument as it is, still masked, to be handed on or tested.
    pub(super) fn passed(&self, at: usize) -> Value {
        self.values.get(at).cloned().unwrap_or_default()
    }

    /// What the argument is. Its parts keep their own masks.
    pub(super) fn revealed(&mut self, at: usize) -> Value {
        let value = self.passed(at);
        self.read_sensitive |= value.is_hidden();
        value.revealed().clone()
    }

    pub(super) fn number(&mut self, at: usize) -> EvalResult<Decimal> {
        let value = self.revealed(at);
        self.evaluator.number(&value)
    }

    /// A length or position: rounded toward zero, and never negative.
    pub(super) fn count(&mut self, at: usize) -> EvalResult<usize> {
        Ok(self.number(at)?.to_float() as usize)
    }

    pub(super) fn text(&mut self, at: usize) -> EvalResult<Arc<str>> {
        self.print(&self.passed(at))
    }

    /// A text that is searched, or searched for.
    pub(super) fn searched_text(&mut self, at: usize) -> EvalResult<Arc<str>> {
        let text = self.text(at)?;
        Ok(if let Cow::Owned(composed) = composed(&text) { composed.into() } else { text })
    }

    pub(super) fn print(&mut self, value: &Value) -> EvalResult<Arc<str>> {
        let text = self.evaluator.revealed_text(value)?;
        self.read_sensitive |= value.is_sensitive();
        Ok(text)
    }

    /// Marks the result as sensitive if `value` is, for a result that is derived from it.
    pub(super) fn depends_on(&mut self, value: &Value) -> EvalResult<()> {
        self.evaluator.weigh(value)?;
        self.read_sensitive |= value.is_sensitive();
        Ok(())
    }

    /// An argument that is left out or null is `None`.
    pub(super) fn optional<T>(
        &mut self,
        at: usize,
        read: fn(&mut Self, usize) -> EvalResult<T>,
    ) -> EvalResult<Option<T>> {
        if self.passed(at).is_null() { Ok(None) } else { read(self, at).map(Some) }
    }

    /// The first argument, and the regex in the second that is to search it.
    pub(super) fn text_and_pattern(&mut self) -> EvalResult<(Arc<str>, Arc<MatchPattern>)> {
        let (text, source) = (self.searched_text(0)?, self.text(1)?);
        self.evaluator.spend(text.len() * SEARCH_COST_PER_BYTE)?;
        let pattern = match self.written.get(1) {
            Some(written) => self.evaluator.pattern(written, &source)?,
            None => MatchPattern::new(&source),
        };
        Ok((text, pattern))
    }

    /// Leaves the result unmasked, even if an argument that was read is sensitive.
    pub(super) fn disclose(&mut self) {
        self.read_sensitive = false;
    }
}
