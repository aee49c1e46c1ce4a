//! Expressions as plain trees. The engine's own evaluator still applies each function.

use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use super::outline::Outline;
use crate::diagnostic::{Report, Severity};
use crate::expr::{
    self, Arithmetic, Bound, Comparison, Condition, EvalError, Expr, Kind, Logic, Parsing, Scope, Template, Test,
};
use crate::program::{ParameterType, Program};
use crate::source::{Location, Snippet, Span};
use crate::time::Timestamp;
use crate::value::{Name, Value};

/// A longer run of `+` or `*` stays one function, so that no tree is deep enough to overflow the stack.
const LONGEST_RUN: usize = 64;

#[derive(Clone, Debug)]
pub struct Term {
    pub op: Op,
    pub operands: Vec<Term>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Op {
    Constant(Json),
    /// True if it was written `session.NAME`, which no item of an `#each` hides.
    Variable(Name, bool),
    /// A key, a position or `length`.
    Part(Name),
    List,
    /// The operands are the values of these keys.
    Object(Vec<Name>),
    Not,
    And,
    Or,
    /// Each condition with its value, and then the last value.
    Choice,
    Call(Function),
    /// `IS SET`, as a flow writes it.
    IsSet,

    // The rest say what the engine does by itself.
    /// It is not null.
    Present,
    /// It is neither null nor the empty text.
    Filled,
    /// It is null, or converts to this type.
    Fits(ParameterType),
    /// It can be evaluated, and counts as true.
    Holds,
    /// The first operand that is not null.
    FirstPresent,
    /// In lower case and without closing punctuation, as `ON_INPUT` tries a message again.
    Plain,
    /// The second operand, in which this name stands for the first.
    Let(Name),
    /// These three take a list, and a term in which the name stands for each item in turn.
    Map(Name),
    Filter(Name),
    Any(Name),
    /// By the part at this path, and whether in descending order.
    Sort(Vec<Name>, bool),
    Limit(usize),
    /// A value that the engine makes of what is said.
    Unsteered(Name),
}

/// A built-in function or an operator.
#[derive(Clone)]
pub struct Function {
    name: &'static str,
    body: Arc<Expr>,
    /// The place at which the body reads each operand.
    parameters: Arc<[Vec<Name>]>,
}

/// Where something is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin(pub(super) Span);

impl Origin {
    /// The number that [`Term::parse`] was given, if it is in no document.
    pub fn outside(self) -> Option<usize> {
        (self.0.file > u32::MAX / 2).then(|| (u32::MAX - self.0.file) as usize)
    }

    pub fn text(self, program: &Program) -> &str {
        program.0.sources.text(self.0)
    }

    pub fn location(self, program: &Program) -> Location {
        program.0.sources.locate(self.0)
    }
}

impl Term {
    /// Reads a condition that is in no document. `number` tells it from others.
    pub fn parse(text: &str, number: usize) -> Result<Self, String> {
        parse_condition(text, number).map(|condition| Self::of(condition.expr()))
    }

    pub(super) fn apply(op: Op, operands: Vec<Term>) -> Self {
        let mut origins = operands.iter().map(|operand| operand.origin);
        Self { op, origin: origins.find(|origin| *origin != Origin::default()).unwrap_or_default(), operands }
    }

    pub(super) fn under(self, op: Op) -> Self {
        Self::apply(op, vec![self])
    }

    /// The term, with `name` standing for `value`.
    pub(super) fn given(self, name: &str, value: &Term) -> Self {
        Self { origin: self.origin, op: Op::Let(name.into()), operands: vec![value.clone(), self] }
    }

    pub(super) fn variable(name: &str) -> Self {
        Self::path(&[name.into()], Span::default())
    }

    pub(super) fn path(names: &[Name], span: Span) -> Self {
        Self::qualified_path(names, false, span)
    }

    fn qualified_path(names: &[Name], through_session: bool, span: Span) -> Self {
        let Some((root, keys)) = names.split_first() else { return Self::constant(&Value::Null, span) };
        let root = Self { op: Op::Variable(root.clone(), through_session), operands: Vec::new(), origin: Origin(span) };
        keys.iter().fold(root, |whole, key| whole.under(Op::Part(key.clone())))
    }

    pub(super) fn object(entries: impl IntoIterator<Item = (Name, Term)>) -> Self {
        let (keys, values) = entries.into_iter().unzip();
        Self::apply(Op::Object(keys), values)
    }

    pub(super) fn condition(condition: &Condition) -> Self {
        Self::of(condition.expr()).given("input", &Self::variable(Outline::FRESH_INPUT))
    }

    pub(super) fn compare(comparison: Comparison, left: Term, right: Term) -> Self {
        let written = Expr::literal(Value::Null, right.origin.0);
        let kind = Kind::Compare(comparison, parameter(&written, 0).into(), parameter(&written, 1).into());
        let op = Op::Call(Function::new(comparison_name(comparison), kind, &written));
        Self { op, origin: right.origin, operands: vec![left, right] }
    }

    pub(super) fn text(template: &Template, span: Span) -> Self {
        Self::of(&Expr::text(template.clone(), span))
    }

    pub(super) fn reads(&self, name: &str) -> bool {
        matches!(&self.op, Op::Variable(own, _) if &**own == name) || self.operands.iter().any(|it| it.reads(name))
    }

    pub(super) fn constant(value: &Value, span: Span) -> Self {
        Self { op: Op::Constant(value.to_json_revealed()), operands: Vec::new(), origin: Origin(span) }
    }

    pub(super) fn of(expr: &Expr) -> Self {
        let origin = Origin(expr.span());
        let node = |op, operands| Self { op, operands, origin };
        let call = |name, kind| node(Op::Call(Function::new(name, kind, expr)), operands_of(expr));
        let hole = |index| Box::new(parameter(expr, index));
        match &expr.kind {
            Kind::Literal(_) | Kind::Pattern(_) => Self::constant(&expr.as_constant().unwrap_or_default(), origin.0),
            Kind::Prose => Self::constant(&false.into(), origin.0),
            Kind::Path(path) => Self::qualified_path(&path.names, path.through_session, origin.0),
            Kind::Text(template) => template.lone_placeholder().map_or_else(|| Self::whole("text", expr), Self::of),
            Kind::List(_) => node(Op::List, operands_of(expr)),
            Kind::Object(entries) => {
                node(Op::Object(entries.iter().map(|it| it.0.clone()).collect()), operands_of(expr))
            }
            Kind::Not(_) => node(Op::Not, operands_of(expr)),
            Kind::Logic(Logic::And, _) => node(Op::And, operands_of(expr)),
            Kind::Logic(Logic::Or, _) => node(Op::Or, operands_of(expr)),
            Kind::Logic(Logic::Implies, _) => {
                let mut premises = operands_of(expr);
                let conclusion = premises.pop();
                let denied = premises.into_iter().map(|premise| node(Op::Not, vec![premise]));
                node(Op::Or, denied.chain(conclusion).collect())
            }
            Kind::Choice(..) => node(Op::Choice, operands_of(expr)),
            Kind::Index(..) => call("[]", Kind::Index(hole(0), hole(1))),
            Kind::Negate(_) => call("negate", Kind::Negate(hole(0))),
            Kind::Test(Test::Number, _) => call("is number", Kind::Test(Test::Number, hole(0))),
            Kind::Test(Test::Set, _) => node(Op::IsSet, operands_of(expr)),
            Kind::Test(Test::NotSet, _) => node(Op::Not, vec![node(Op::IsSet, operands_of(expr))]),
            Kind::Compare(it, ..) => call(comparison_name(*it), Kind::Compare(*it, hole(0), hole(1))),
            Kind::Arithmetic(_, rest) if rest.len() > LONGEST_RUN => Self::whole("arithmetic", expr),
            Kind::Arithmetic(first, rest) => rest.iter().fold(Self::of(first), |left, (operator, right)| {
                let kind = Kind::Arithmetic(hole(0), vec![(*operator, *hole(1))]);
                let function = Function::new(operator_name(*operator), kind, expr);
                let origin = Origin(first.span().to(right.span()));
                Self { op: Op::Call(function), operands: vec![left, Self::of(right)], origin }
            }),
            Kind::Call(function, arguments) => {
                let holes = (0..arguments.len()).map(|index| *hole(index)).collect();
                call(function.map_or("unknown", |function| function.name), Kind::Call(*function, holes))
            }
        }
    }

    /// `expr` as one function of the places that it reads.
    fn whole(name: &'static str, expr: &Expr) -> Self {
        let mut places = Vec::new();
        expr.each_path(&mut |names, _| {
            let is_key = |key: &&Name| &***key != "length" && key.parse::<usize>().is_err();
            places.push(names.iter().take_while(is_key).cloned().collect::<Vec<_>>());
        });
        // A whole is bound after its parts, and so replaces them.
        places.sort_by(|one, other| other.cmp(one));
        places.dedup();
        let mut operands: Vec<_> = places.iter().map(|place| Self::path(place, expr.span())).collect();
        // The body needs no more. These show an analysis whether the text depends on the clock or on chance.
        if let Kind::Text(template) = &expr.kind {
            template.each_expr(&mut |part| operands.extend(part.as_path().is_none().then(|| Self::of(part))));
        }
        let function = Function { name, body: Arc::new(expr.clone()), parameters: places.into() };
        Self { op: Op::Call(function), operands, origin: Origin(expr.span()) }
    }
}

fn parse_condition(text: &str, number: usize) -> Result<Condition, String> {
    let mut report = Report::default();
    let snippet = Snippet::new(text, Span::new(u32::MAX - number as u32, 0..text.len()));
    let condition = Condition::parse(&snippet, &mut Parsing { report: &mut report, uses: &mut Vec::new() });
    match report.problems.into_iter().find(|problem| problem.code.severity() == Severity::Error) {
        Some(error) => Err(error.help.into_iter().fold(error.message, |cause, help| format!("{cause}; {help}"))),
        None if condition.prose().is_some() => Err("it is prose; write an expression such as `step != \"pay\"`".into()),
        None => Ok(condition),
    }
}

fn operands_of(expr: &Expr) -> Vec<Term> {
    let mut operands = Vec::new();
    expr.each_operand(&mut |operand| operands.push(Term::of(operand)));
    operands
}

fn parameter_name(index: usize) -> Vec<Name> {
    vec![format!("#{index}").into()]
}

/// What stands for an operand of `expr` in its function's body. A regex stays, so that it is compiled only once.
fn parameter(expr: &Expr, index: usize) -> Expr {
    let mut operands = Vec::new();
    expr.each_operand(&mut |operand| operands.push(operand));
    match operands.get(index) {
        Some(&operand) if matches!(operand.kind, Kind::Pattern(_)) => operand.clone(),
        _ => with_kind(
            Kind::Path(expr::VariablePath { names: parameter_name(index), through_session: false }),
            expr.span(),
        ),
    }
}

fn with_kind(kind: Kind, span: Span) -> Expr {
    let mut expr = Expr::literal(Value::Null, span);
    expr.kind = kind;
    expr
}

fn comparison_name(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
        Comparison::In => "in",
        Comparison::NotIn => "not in",
        Comparison::Contains => "contains",
        Comparison::Matches => "matches",
        Comparison::StartsWith => "startsWith",
        Comparison::EndsWith => "endsWith",
    }
}

fn operator_name(operator: Arithmetic) -> &'static str {
    match operator {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply => "*",
        Arithmetic::Divide => "/",
        Arithmetic::Remainder => "%",
    }
}

impl Function {
    fn new(name: &'static str, kind: Kind, written: &Expr) -> Self {
        let body = with_kind(kind, written.span());
        let mut count = 0;
        body.each_operand(&mut |_| count += 1);
        Self { name, body: Arc::new(body), parameters: (0..count).map(parameter_name).collect() }
    }

    /// Such as `LOWER`, `<=` or `[]`. A text with placeholders is `text`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// None if it cannot be evaluated.
    pub fn apply(&self, operands: &[Json], now: Timestamp) -> Option<Json> {
        let mut names: Vec<(&str, Value)> = Vec::new();
        for (place, operand) in self.parameters.iter().zip(operands) {
            let (root, inner) = place.split_first()?;
            if names.last().is_none_or(|(last, _)| *last != &**root) {
                names.push((root, Value::Null));
            }
            names.last_mut()?.1.set_path(inner, Value::from_json(operand).ok()?);
        }
        let value = self.body.eval(&mut Bound { outer: &mut ClockScope(now), names: &names });
        value.ok().map(|value| value.to_json_revealed())
    }
}

/// A flow's regex in the syntax of the regex crate. None if it is refused.
pub fn translated_regex(source: &str) -> Option<String> {
    crate::pattern::compile(source).ok().map(|regex| regex.as_str().to_owned())
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A scope with nothing in it but the time.
struct ClockScope(Timestamp);

impl Scope for ClockScope {
    fn variable(&mut self, _: &str) -> Value {
        Value::Null
    }

    fn locale_text(&mut self, _: &str) -> Value {
        Value::Null
    }

    fn now(&self) -> Timestamp {
        self.0
    }

    fn next_random(&mut self) -> u64 {
        0
    }

    fn matched(&mut self, _: Value) {}

    fn error(&mut self, _: EvalError) {}

    fn printed_unset(&mut self, _: Span) {}
}
