//! A formula as a sum of multiples of its parts.

use super::{Formula, FormulaOp, to_number};

/// Smaller coefficients come of rounding.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Linear {
    /// Each part that is no sum or multiple, once, with its coefficient.
    pub(crate) parts: Vec<(Formula, f64)>,
    pub(crate) constant: f64,
}

impl Linear {
    /// None if it holds a constant that is no number.
    pub(crate) fn of(formula: &Formula) -> Option<Self> {
        if let Some(value) = formula.value() {
            return Some(Self { parts: Vec::new(), constant: to_number(value)? });
        }
        let factor = |formula: &Formula| formula.value().and_then(to_number);
        Some(match (formula.name(), formula.operands()) {
            ("+" | "ADD", [left, right]) => Self::of(left)?.plus(&Self::of(right)?, 1.0),
            ("-" | "SUB", [left, right]) => Self::of(left)?.plus(&Self::of(right)?, -1.0),
            ("negate", [operand]) => Self::of(operand)?.times(-1.0),
            ("TO_NUMBER" | "double", [operand]) => Self::of(operand)?,
            ("", [operand]) if formula.op() == Some(&FormulaOp::Stored) => Self::of(operand)?,
            ("*" | "MUL", [left, right]) if let Some(by) = factor(right) => Self::of(left)?.times(by),
            ("*" | "MUL", [left, right]) if let Some(by) = factor(left) => Self::of(right)?.times(by),
            ("/" | "DIV", [left, right]) if let Some(by) = factor(right).filter(|by| *by != 0.0) => {
                Self::of(left)?.times(by.recip())
            }
            _ => Self { parts: vec![(formula.clone(), 1.0)], constant: 0.0 },
        })
    }

    /// What a test compares with zero. None if it is no comparison of numbers.
    pub(crate) fn of_test(test: &Formula) -> Option<Self> {
        match (test.name(), test.operands()) {
            ("==" | "<" | "<=" | ">" | ">=", [left, right]) => Some(Self::of(left)?.plus(&Self::of(right)?, -1.0)),
            ("", [operand]) if test.op() == Some(&FormulaOp::Truth) => Self::of(operand),
            _ => None,
        }
    }

    pub(crate) fn coefficient(&self, part: &Formula) -> f64 {
        self.parts.iter().find(|(own, _)| own == part).map_or(0.0, |(_, coefficient)| *coefficient)
    }

    /// The value of its only part at which it equals `target`, with that part.
    pub(crate) fn solve(&self, target: f64) -> Option<(&Formula, f64)> {
        let [(part, coefficient)] = self.parts.as_slice() else { return None };
        Some((part, (target - self.constant) / coefficient))
    }

    /// It, and `times` of `other`.
    pub(crate) fn plus(mut self, other: &Self, times: f64) -> Self {
        self.constant += times * other.constant;
        for (part, coefficient) in &other.parts {
            match self.parts.iter_mut().find(|(own, _)| own == part) {
                Some((_, own)) => *own += times * coefficient,
                None => self.parts.push((part.clone(), times * coefficient)),
            }
        }
        self.parts.retain(|(_, coefficient)| coefficient.abs() > NEGLIGIBLE);
        self
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        Self::default().plus(&self, factor)
    }
}
