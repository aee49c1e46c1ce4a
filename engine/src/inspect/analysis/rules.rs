//! The author's own rules, which must hold after every turn.

use crate::diagnostic::{Report, Severity};
use crate::expr::{Bound, Condition, Parsing};
use crate::run::Machine;
use crate::session::Session;
use crate::source::{Snippet, Span};
use crate::turn::Turn;
use crate::value::Value;

/// A rule that is no expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule `{rule}` cannot be read: {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
}

/// None by default.
#[derive(Default)]
pub struct Rules(pub(super) Vec<Condition>);

impl Rules {
    pub fn parse(rules: &[String]) -> Result<Self, RuleError> {
        rules.iter().enumerate().map(|(index, rule)| parse(index, rule)).collect::<Result<_, _>>().map(Self)
    }
}

/// The file that the spans of rule number `index` are in. No source has that number.
pub(super) fn file_of(index: usize) -> u32 {
    u32::MAX - index as u32
}

fn parse(index: usize, rule: &str) -> Result<Condition, RuleError> {
    let mut report = Report::default();
    let text = Snippet::new(rule, Span::new(file_of(index), 0..rule.len()));
    let condition = Condition::parse(&text, &mut Parsing { report: &mut report, uses: &mut Vec::new() });
    let fault = report.problems.into_iter().find(|problem| problem.code.severity() == Severity::Error);
    let cause = fault.map(|fault| fault.help.into_iter().fold(fault.message, |cause, help| format!("{cause}; {help}")));
    let prose = || condition.prose().map(|_| "it is prose; write an expression such as `step != \"pay\"`".to_owned());
    match cause.or_else(prose) {
        Some(cause) => Err(RuleError { rule: rule.to_owned(), cause }),
        None => Ok(condition),
    }
}

/// The indices of those that do not hold after `turn`.
pub(super) fn broken(rules: &[Condition], session: &Session, turn: &Turn) -> Vec<usize> {
    if rules.is_empty() {
        return Vec::new();
    }
    // Testing a condition can change the state, so it is done on a copy.
    let (mut state, mut secrets) = (session.state.clone(), Vec::new());
    let mut machine = Machine::new(&session.program.0, &mut state, &mut secrets);
    let names = [("step", Value::from(turn.step.as_deref())), ("status", turn.status.name().into())];
    let scope = &mut Bound { outer: &mut machine, names: &names };
    rules.iter().enumerate().filter(|(_, rule)| !rule.holds(scope)).map(|(index, _)| index).collect()
}
