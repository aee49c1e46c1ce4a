//! The author's own rules, which must hold after every turn.

use gatherflow_engine::inspect::{Rule, Term};

/// A rule that is no expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule `{rule}` cannot be read: {cause}")]
pub(crate) struct RuleError {
    rule: String,
    cause: String,
}

/// None by default.
#[derive(Default)]
pub(crate) struct Rules(pub(super) Vec<(String, Term, Rule)>);

impl Rules {
    pub(crate) fn parse(rules: &[String]) -> Result<Self, RuleError> {
        let parse = |(index, rule): (usize, &String)| {
            let error = |cause| RuleError { rule: rule.clone(), cause };
            Ok((
                rule.trim().to_owned(),
                Term::parse(rule, index).map_err(error)?,
                Rule::parse(rule, index).map_err(error)?,
            ))
        };
        rules.iter().enumerate().map(parse).collect::<Result<_, _>>().map(Self)
    }
}
