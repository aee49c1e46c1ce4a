//! A field's `min` and `max`.

use std::cmp::Ordering;

use crate::expr::{EvalError, Expr, Scope};
use crate::time::{Moment, Timestamp};
use crate::value::Value;

/// Both ends are allowed. One whose expression has no value sets no limit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    pub(crate) min: Option<Expr>,
    pub(crate) max: Option<Expr>,
}

/// Why a value is outside its bounds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OutOfBounds {
    /// With the value of `min`.
    Below(Value),
    /// With the value of `max`.
    Above(Value),
    /// A bound failed, or is of another type than the value. The scope has been told.
    Unchecked,
}

impl Bounds {
    pub(crate) fn is_empty(&self) -> bool {
        self.min.is_none() && self.max.is_none()
    }

    /// Checks a value in its stored form: each item of a list, and both ends of a range.
    pub(crate) fn check(&self, value: &Value, scope: &mut dyn Scope) -> Result<(), OutOfBounds> {
        let items: Vec<&Value> = match value.revealed() {
            Value::List(items) => items.iter().collect(),
            Value::Object(ends) => ends.values().filter(|end| !end.is_null()).collect(),
            single => vec![single],
        };
        for (expr, wrong_side) in [(&self.min, Ordering::Less), (&self.max, Ordering::Greater)] {
            let Some(expr) = expr else { continue };
            let bound = expr.value(scope).ok_or(OutOfBounds::Unchecked)?;
            for item in items.iter().filter(|_| !bound.is_null()) {
                match compare_with_bound(item, &bound, scope.now()) {
                    Some(side) if side != wrong_side => {}
                    Some(Ordering::Less) => return Err(OutOfBounds::Below(bound)),
                    Some(_) => return Err(OutOfBounds::Above(bound)),
                    None => {
                        scope.error(EvalError { span: expr.span(), message: "this bound is not of its field's type" });
                        return Err(OutOfBounds::Unchecked);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Dates and times are compared by the parts that both have, so `"09:00"` bounds the time of a `datetime`.
pub(crate) fn compare_with_bound(value: &Value, bound: &Value, now: Timestamp) -> Option<Ordering> {
    match (value.revealed(), bound.revealed()) {
        (Value::Number(_), Value::Number(_) | Value::Text(_)) => value.order(bound),
        (Value::Text(value), Value::Text(bound)) => Moment::parse(value, now)?.compare(Moment::parse(bound, now)?),
        _ => None,
    }
}
