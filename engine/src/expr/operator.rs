//! What the arithmetic and comparing operators do with their operands.

use std::cmp::Ordering;

use regex::{Captures, Regex};

use super::bounded_text::BoundedText;
use super::eval::{EvalFailure, EvalResult, Evaluator};
use super::tree::{Arithmetic, Comparison, Expr};
use crate::value::{Decimal, Object, Value, composed};

/// A regex takes longer over a byte than a plain search does.
pub(super) const SEARCH_COST_PER_BYTE: usize = 10;

impl Comparison {
    /// Whether it is one of `<`, `<=`, `>` and `>=`, and holds for sides in this order.
    pub(super) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            _ => false,
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: &Value, right: &Value) -> EvalResult {
        let result = match (operator, left.revealed(), right.revealed()) {
            (Arithmetic::Add, Value::List(a), Value::List(b)) => a.iter().chain(b.iter()).cloned().collect(),
            (Arithmetic::Add, a, b) if a.is_long_number() && b.is_long_number() => {
                return Err(EvalFailure::new("`+` could add or join these two long numbers: use ADD, or a template"));
            }
            (Arithmetic::Add, Value::Text(a), Value::Text(b)) => BoundedText::concat([&**a, &**b])?.into(),
            (Arithmetic::Add, text @ Value::Text(_), Value::Null)
            | (Arithmetic::Add, Value::Null, text @ Value::Text(_)) => text.clone(),
            _ => calculate(operator, self.number(left)?, self.number(right)?)?,
        };
        let result = self.admit(result)?;
        Ok(if left.is_hidden() || right.is_hidden() { result.redacted() } else { result })
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: &Expr, right_expr: &Expr) -> EvalResult<bool> {
        let (left, right) = (self.eval(left)?, self.eval(right_expr)?);
        match comparison {
            Comparison::Equal => self.equal(&left, &right),
            Comparison::NotEqual => self.equal(&left, &right).map(|equal| !equal),
            Comparison::In => self.is_member(&left, &right),
            Comparison::NotIn => self.is_member(&left, &right).map(|member| !member),
            Comparison::Contains => self.search(&left, &right, |text, part| text.contains(part)),
            Comparison::StartsWith => self.search(&left, &right, |text, part| text.starts_with(part)),
            Comparison::EndsWith => self.search(&left, &right, |text, part| text.ends_with(part)),
            Comparison::Matches => self.matches(&left, &right, right_expr),
            Comparison::Less | Comparison::LessOrEqual | Comparison::Greater | Comparison::GreaterOrEqual => {
                self.spend(text_length(&left) + text_length(&right))?;
                let order = left.order(&right).ok_or(EvalFailure::new("values that have no order are compared"))?;
                Ok(comparison.accepts(order))
            }
        }
    }

    pub(super) fn equal(&mut self, left: &Value, right: &Value) -> EvalResult<bool> {
        let is_collection = |value: &Value| matches!(value.revealed(), Value::List(_) | Value::Object(_));
        if is_collection(left) && is_collection(right) {
            self.weigh(left)?;
            self.weigh(right)?;
        }
        self.spend(1 + text_length(left) + text_length(right))?;
        Ok(left.loosely_equals(right))
    }

    fn is_member(&mut self, item: &Value, collection: &Value) -> EvalResult<bool> {
        match collection.revealed() {
            Value::List(members) => {
                for member in members.iter() {
                    if self.equal(item, member)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Value::Object(_) if !item.is_null() => Ok(collection.has_key(&self.revealed_text(item)?)),
            _ => Ok(false),
        }
    }

    /// An unset `part` is found nowhere. As the empty string it would be found everywhere.
    fn search(&mut self, whole: &Value, part: &Value, is_found: fn(&str, &str) -> bool) -> EvalResult<bool> {
        let Some(text) = whole.revealed().as_text().filter(|_| !part.is_null()) else { return Ok(false) };
        self.spend(text.len())?;
        Ok(is_found(&composed(text), &composed(&self.revealed_text(part)?)))
    }

    fn matches(&mut self, subject: &Value, source: &Value, written: &Expr) -> EvalResult<bool> {
        let Some(text) = subject.revealed().as_text().filter(|_| !source.is_null()) else { return Ok(false) };
        let source_text = self.revealed_text(source)?;
        let pattern = self.pattern(written, &source_text)?;
        let Ok(regex) = &pattern.regex else { return Ok(false) };
        self.spend(text.len() * SEARCH_COST_PER_BYTE)?;
        let text = composed(text);
        let Some(captures) = regex.captures(&text) else { return Ok(false) };
        let groups = self.admit(groups(regex, &captures))?;
        self.scope.matched(if subject.is_hidden() || source.is_sensitive() { groups.redacted() } else { groups });
        Ok(true)
    }
}

fn text_length(value: &Value) -> usize {
    value.revealed().as_text().map_or(0, str::len)
}

fn calculate(operator: Arithmetic, left: Decimal, right: Decimal) -> EvalResult {
    Ok(match operator {
        Arithmetic::Divide | Arithmetic::Remainder if right.is_zero() => {
            return Err(EvalFailure::new("division by zero"));
        }
        Arithmetic::Add => left.plus(right),
        Arithmetic::Subtract => left.minus(right),
        Arithmetic::Multiply => left.times(right),
        Arithmetic::Divide => left.over(right),
        Arithmetic::Remainder => left.modulo(right),
    }?)
}

/// The value of `match`: each group under its number, and under its name if it has one.
fn groups(regex: &Regex, captures: &Captures) -> Value {
    let mut groups = Object::new();
    for (number, (group, name)) in captures.iter().zip(regex.capture_names()).enumerate() {
        let text = group.map_or(Value::Null, |group| group.as_str().into());
        groups.insert(number.to_string().into(), text.clone());
        groups.extend(name.map(|name| (name.into(), text)));
    }
    groups.into()
}
