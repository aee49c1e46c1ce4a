//! The author's own rules: what must always hold, what must stay within reach, and what may be assumed of a tool.

mod file;
mod monitor;
mod names;

use std::sync::LazyLock;

use gatherflow_engine::inspect::{self, Origin, Term};
use regex::{Captures, Regex};

use crate::formula::{Formula, FormulaOp, FutureInput, Name, TermLowering, apply};
pub use monitor::BrokenRule;
pub(crate) use monitor::{Monitor, RuleHistory, Verdicts};

/// What a rule reads besides the flow's variables.
const RULE_NAMES: [&str; 5] = ["step", "agent", "status", "asking", "tool"];
/// The stem of the names that stand for a rule's `VISITED`, `CALLS` and `SAID`.
const FACT: &str = "fact__";

/// A string, which is skipped, or a question about the conversation so far.
static HISTORY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let string = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#;
    Regex::new(&format!(r"{string}|\b(VISITED|CALLS|SAID)\(\s*({string})\s*\)")).ok()
});

/// A file, and a line of it.
pub(crate) type FileLine = (String, usize);

/// Rules that a flow is held to. There are none by default.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    list: Vec<Rule>,
    facts: Vec<Fact>,
    /// The tools that may be called more than once for one answer, each with where that is written.
    repeatable: Vec<(String, FileLine)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) kind: RuleKind,
    pub(crate) text: String,
    /// None if it was not read from a file.
    pub(crate) location: Option<FileLine>,
    pub(crate) term: Term,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum RuleKind {
    Always,
    /// From every wait, some answers make it hold within this many turns of the user's.
    Reach(usize),
    /// It holds of each result of this tool, or with none, of the variables that a conversation starts with.
    Assume(Option<String>),
}

/// Something about the conversation so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Visited(String),
    Calls(String),
    Said(String),
}

/// A rule that cannot be read, or that names something which its flow lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}the rule `{rule}` {cause}")]
pub struct RuleError {
    place: String,
    rule: String,
    cause: String,
}

impl RuleError {
    fn new(rule: &str, location: Option<&FileLine>, cause: String) -> Self {
        let place = location.map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
        Self { place, rule: rule.to_owned(), cause }
    }
}

impl Rule {
    /// Whether the name stands for a `VISITED`, a `CALLS` or a `SAID`.
    pub(crate) fn is_history(name: &str) -> bool {
        name.starts_with(FACT)
    }

    /// For `a IMPLIES b`, or `NOT a OR b`: that `a` holds.
    fn premise(&self, lowering: TermLowering, bound: &[(Name, Formula)]) -> Option<Formula> {
        let denial = self
            .term
            .operands
            .first()
            .filter(|_| matches!(self.term.op, inspect::Op::Or) && self.kind == RuleKind::Always)?;
        Some(lowering.lower(denial, bound).under(FormulaOp::Not).under(FormulaOp::Holds))
    }
}

fn calls_unknown(term: &Term) -> bool {
    matches!(&term.op, inspect::Op::Call(function) if function.name() == "unknown")
        || term.operands.iter().any(calls_unknown)
}

impl Rules {
    /// Adds an expression that must hold on entering each step, at each call, and after each turn.
    pub fn always(&mut self, expression: &str) -> Result<(), RuleError> {
        self.add(RuleKind::Always, expression, None)
    }

    /// Adds an expression that some answers must be able to make true within `turns`, from every point.
    pub fn reach(&mut self, expression: &str, turns: usize) -> Result<(), RuleError> {
        self.add(RuleKind::Reach(turns), expression, None)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty() && self.repeatable.is_empty()
    }

    pub(crate) fn lets_repeat(&self, tool: &str) -> bool {
        self.repeatable.iter().any(|(own, _)| own == tool)
    }

    fn add(&mut self, kind: RuleKind, text: &str, location: Option<FileLine>) -> Result<(), RuleError> {
        let name_fact = |found: &Captures| {
            let argument = found.get(2).and_then(|argument| Term::parse(&format!("[{}]", argument.as_str()), 0).ok());
            let argument = argument.and_then(|list| match &list.operands.first()?.op {
                inspect::Op::Constant(text) => text.as_str().map(str::to_owned),
                _ => None,
            });
            let fact = match (found.get(1).map(|function| function.as_str()), argument) {
                (Some("VISITED"), Some(step)) => Fact::Visited(step),
                (Some("CALLS"), Some(tool)) => Fact::Calls(tool),
                (Some(_), Some(text)) => Fact::Said(text),
                _ => return found.get_match().as_str().to_owned(),
            };
            let known = self.facts.iter().position(|other| *other == fact);
            format!(
                "{FACT}{}",
                known.unwrap_or_else(|| {
                    self.facts.push(fact);
                    self.facts.len() - 1
                })
            )
        };
        let plain = HISTORY.as_ref().map_or(text.into(), |history| history.replace_all(text, name_fact));
        let unreadable = |cause| RuleError::new(text, location.as_ref(), format!("cannot be read: {cause}"));
        let term = Term::parse(&plain, self.list.len()).map_err(unreadable)?;
        if calls_unknown(&term) {
            let help = "`VISITED`, `CALLS` and `SAID` are in capitals, and each takes one text in quotes";
            return Err(RuleError::new(
                text,
                location.as_ref(),
                format!("calls a function that does not exist; {help}"),
            ));
        }
        self.list.push(Rule { kind, text: text.trim().to_owned(), location, term });
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &Rule)> {
        self.list.iter().enumerate()
    }

    pub(crate) fn get(&self, index: usize) -> Option<&Rule> {
        self.list.get(index)
    }

    /// Only the assumptions.
    pub(crate) fn assumptions(&self) -> Self {
        let mut assumptions = Self::default();
        for rule in self.list.iter().filter(|rule| matches!(rule.kind, RuleKind::Assume(_))) {
            // It has been read once already.
            drop(assumptions.add(rule.kind.clone(), &rule.text, rule.location.clone()));
        }
        assumptions
    }

    pub(crate) fn source_of(&self, index: usize) -> (String, Option<FileLine>) {
        self.get(index).map(|rule| (rule.text.clone(), rule.location.clone())).unwrap_or_default()
    }

    /// Each `VISITED`, `CALLS` and `SAID` that the rule reads, with its number.
    pub(crate) fn facts_in(&self, rule: &Formula) -> Vec<(usize, &Fact)> {
        let numbers = rule.variables().filter_map(|variable| variable.name.strip_prefix(FACT)?.parse().ok());
        numbers.filter_map(|number: usize| Some((number, self.facts.get(number)?))).collect()
    }

    pub(crate) fn texts_listened_for(&self) -> impl Iterator<Item = &str> {
        self.facts.iter().filter_map(|fact| if let Fact::Said(text) = fact { Some(text.as_str()) } else { None })
    }

    /// What must hold of a tool's result, or with no tool of the starting variables. `subject` stands for that.
    pub(crate) fn assumed_of(&self, tool: Option<&str>, lowering: TermLowering, subject: &Formula) -> Vec<Formula> {
        let own = self.list.iter().filter(|rule| matches!(&rule.kind, RuleKind::Assume(it) if it.as_deref() == tool));
        let part = |name: &str| if tool.is_some() { subject.clone() } else { subject.part(name) };
        own.map(|rule| {
            lowering.lower(&rule.term, &[]).bind(&|it| it.agent.map(|_| part(&it.name))).under(FormulaOp::Holds)
        })
        .collect()
    }

    /// What the rules come to in one step, perhaps at a call, each with where it is written.
    pub(crate) fn tests_at(
        &self,
        lowering: TermLowering,
        agent: &str,
        step: Option<&str>,
        call: Option<&(Name, Term)>,
    ) -> Vec<(Formula, Origin)> {
        if self.is_empty() {
            return Vec::new();
        }
        let tool = call.map_or_else(Formula::null, |(name, arguments)| {
            apply(
                FormulaOp::Object(vec!["name".into(), "args".into()]),
                vec![Formula::constant(&**name), lowering.lower(arguments, &[])],
            )
        });
        let known = [("agent", Formula::constant(agent)), ("step", Formula::constant(step)), ("tool", tool)];
        let kept =
            (0..self.facts.len()).map(|index| format!("{FACT}{index}")).chain(["status", "asking"].map(String::from));
        let kept = kept.map(|name| (Name::from(name), FutureInput::Engine("#turn".into()).into()));
        let bound: Vec<_> = known.into_iter().map(|(name, value)| (name.into(), value)).chain(kept).collect();
        let tested = self.list.iter().filter(|rule| !matches!(rule.kind, RuleKind::Assume(_)));
        let tests = tested.flat_map(|rule| {
            let whole = lowering.lower(&rule.term, &bound).under(FormulaOp::Holds);
            [whole].into_iter().chain(rule.premise(lowering, &bound)).map(|test| (test, rule.term.origin))
        });
        tests.collect()
    }
}
