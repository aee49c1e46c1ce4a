//! The tree that both spellings of the language parse to.

use std::sync::Arc;

use regex::Regex;

use super::Template;
use super::function::Function;
use crate::pattern::{self, PatternError};
use crate::source::Span;
use crate::value::{Name, Object, Value};

/// An expression. A run of one level's operators is one node, so the parser's limit on levels bounds every recursion.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: Kind,
    pub(super) span: Span,
    /// The levels of operators below and at this node.
    pub(super) levels: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Literal(Value),
    /// A literal that is used as a regex. Its value is its source.
    Pattern(Arc<MatchPattern>),
    /// A string literal with tags, in a `SET` or `WITH`.
    Text(Template),
    /// Words that only a model could judge. They never hold.
    Prose,
    Path(VariablePath),
    List(Vec<Expr>),
    Object(Vec<(Name, Expr)>),
    /// `whole[key]`, unless it is part of a [`VariablePath`].
    Index(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Test(Test, Box<Expr>),
    /// The first operand, then each operator with its right operand.
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Logic(Logic, Vec<Expr>),
    /// `a ? b : c ? d : e`: each condition with its value, then the last value.
    Choice(Vec<(Expr, Expr)>, Box<Expr>),
    /// The function is `None` if its name is unknown or it does not take that many arguments.
    Call(Option<&'static Function>, Vec<Expr>),
}

/// A variable, and the keys that are read from it.
#[derive(Clone, Debug)]
pub(crate) struct VariablePath {
    /// The variable first.
    pub(crate) names: Vec<Name>,
    /// It was written `session.x`: no document need declare it, and no `#each` item hides it.
    pub(crate) through_session: bool,
}

#[derive(Debug)]
pub(crate) struct MatchPattern {
    pub(crate) source: Arc<str>,
    pub(super) regex: Result<Regex, PatternError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Set,
    NotSet,
    Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Contains,
    Matches,
    StartsWith,
    EndsWith,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Logic {
    And,
    Or,
    /// Every operand but the last is a premise.
    Implies,
}

impl MatchPattern {
    pub(super) fn new(source: &str) -> Arc<MatchPattern> {
        Arc::new(MatchPattern { source: source.into(), regex: pattern::compile(source) })
    }
}

impl VariablePath {
    /// The path as it was written, with any `session` prefix resolved.
    pub(super) fn new(mut names: Vec<Name>) -> VariablePath {
        let written: Vec<&str> = names.iter().take(4).map(|name| &**name).collect();
        let (prefix, root): (usize, Name) = match written.as_slice() {
            ["session", "data", "values", name] => (4, (*name).into()),
            ["session", own @ ("channel" | "interaction"), ..] => (2, format!("session.{own}").into()),
            ["session", name, ..] => (2, (*name).into()),
            _ => return VariablePath { names, through_session: false },
        };
        names.splice(..prefix, [root]);
        VariablePath { names, through_session: true }
    }
}

impl Expr {
    pub(super) fn new(kind: Kind, span: Span) -> Expr {
        let mut expr = Expr { kind, span, levels: 0 };
        let mut levels = 0;
        expr.each_operand(&mut |operand| levels = levels.max(operand.levels + 1));
        expr.levels = levels;
        expr
    }

    pub(crate) fn literal(value: Value, span: Span) -> Expr {
        Self::new(Kind::Literal(value), span)
    }

    pub(crate) fn list(items: Vec<Expr>, span: Span) -> Expr {
        Self::new(Kind::List(items), span)
    }

    pub(crate) fn object(entries: Vec<(Name, Expr)>, span: Span) -> Expr {
        Self::new(Kind::Object(entries), span)
    }

    /// As a string literal in a `SET`.
    pub(crate) fn text(template: Template, span: Span) -> Expr {
        match template.as_constant() {
            Some(text) => Self::literal(text.into(), span),
            None => Self::new(Kind::Text(template), span),
        }
    }

    /// Each text that `path` is tested against with `==`, `!=` or `IN`.
    pub(crate) fn texts_compared_with(&self, path: &[&str]) -> Vec<(Name, Span)> {
        let is_path = |side: &Expr| matches!(&side.kind, Kind::Path(it) if it.names.iter().map(|name| &**name).eq(path.iter().copied()));
        let mut texts = Vec::new();
        self.walk(&mut |expr| {
            let Kind::Compare(Comparison::Equal | Comparison::NotEqual | Comparison::In | Comparison::NotIn, a, b) =
                &expr.kind
            else {
                return;
            };
            let Some(other) = is_path(a).then_some(b).or(is_path(b).then_some(a)) else { return };
            let constant = other.as_constant().unwrap_or_default();
            let values = constant.as_list().unwrap_or(std::slice::from_ref(&constant));
            texts.extend(values.iter().filter_map(Value::as_text).map(|text| (text.into(), other.span)));
        });
        texts
    }

    pub(crate) fn span(&self) -> Span {
        self.span
    }

    /// The path that it is, or that its one placeholder is.
    pub(crate) fn as_path(&self) -> Option<Vec<Name>> {
        match &self.kind {
            Kind::Text(template) => template.lone_placeholder()?.as_path(),
            _ => self.path_names().map(<[Name]>::to_vec),
        }
    }

    pub(super) fn path_names(&self) -> Option<&[Name]> {
        match &self.kind {
            Kind::Path(path) => Some(&path.names),
            _ => None,
        }
    }

    /// The value of a literal, or of a list or object of them.
    pub(crate) fn as_constant(&self) -> Option<Value> {
        match &self.kind {
            Kind::Literal(value) => Some(value.clone()),
            Kind::Pattern(pattern) => Some(Value::from(&pattern.source)),
            Kind::List(items) => items.iter().map(Self::as_constant).collect(),
            Kind::Object(entries) => {
                let constants = entries.iter().map(|(key, value)| Some((key.clone(), value.as_constant()?)));
                constants.collect::<Option<Object>>().map(Value::from)
            }
            _ => None,
        }
    }

    pub(super) fn as_literal(&self) -> Option<&Value> {
        match &self.kind {
            Kind::Literal(value) => Some(value),
            _ => None,
        }
    }

    /// Every variable path that it may read, in written order.
    pub(crate) fn each_path(&self, visit: &mut dyn FnMut(&[Name], Span)) {
        self.walk(&mut |expr| match &expr.kind {
            Kind::Path(path) => visit(&path.names, expr.span),
            Kind::Text(template) => template.each_path(visit),
            _ => {}
        });
    }

    /// This node and all below it, parents first. It does not enter a [`Kind::Text`].
    pub(crate) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.each_operand(&mut |operand| operand.walk(visit));
    }

    /// The nodes directly below this one, in written order.
    pub(crate) fn each_operand<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            Kind::Literal(_) | Kind::Pattern(_) | Kind::Text(_) | Kind::Prose | Kind::Path(_) => {}
            Kind::Not(operand) | Kind::Negate(operand) | Kind::Test(_, operand) => visit(operand),
            Kind::Index(left, right) | Kind::Compare(_, left, right) => {
                visit(left);
                visit(right);
            }
            Kind::List(operands) | Kind::Logic(_, operands) | Kind::Call(_, operands) => {
                operands.iter().for_each(visit);
            }
            Kind::Object(entries) => entries.iter().for_each(|(_, value)| visit(value)),
            Kind::Arithmetic(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, operand)| visit(operand));
            }
            Kind::Choice(arms, otherwise) => {
                for (condition, value) in arms {
                    visit(condition);
                    visit(value);
                }
                visit(otherwise);
            }
        }
    }
}
