//! Expressions that decide something, with their quoted and prose forms.

use std::sync::Arc;

use super::parse::{ParseResult, Strings, is_word_char, lone_string};
use super::tree::{Comparison, Expr, Kind, Logic, Test};
use super::uses::path_compared_with;
use super::{Parsing, Scope};
use crate::source::{Snippet, Span};
use crate::value::{Name, Value};

const CAPITAL_OPERATORS: [&str; 10] =
    ["AND", "OR", "NOT", "IMPLIES", "IS", "IN", "CONTAINS", "MATCHES", "STARTSWITH", "ENDSWITH"];

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    expr: Expr,
    text: Arc<str>,
    span: Span,
}

impl Condition {
    /// Prose is not reported here, because what it means depends on the section: see [`Condition::prose`].
    pub(crate) fn parse(text: &Snippet, cx: &mut Parsing) -> Condition {
        let (read, parsed) = match lone_string(text) {
            Some(inside) => read(inside, cx),
            None => match (read(text.clone(), cx), within_outer_quotes(text)) {
                ((_, Err(_)), Some(inside)) => read(inside, cx),
                (as_written, _) => as_written,
            },
        };
        let mut expr = parsed.unwrap_or_else(|error| {
            if error.may_be_prose && is_prose(read.text()) {
                return Expr::new(Kind::Prose, text.span());
            }
            error.report(&read, cx.report);
            Expr::literal(Value::Null, text.span())
        });
        rewrite_terms(&mut expr, &mut |term| {
            if matches!(term.kind, Kind::Literal(Value::Text(_))) {
                term.kind = Kind::Prose;
            }
        });
        Condition { expr, text: text.text().trim().into(), span: text.span() }
    }

    /// Its first part that is prose, which never holds.
    pub(crate) fn prose(&self) -> Option<Span> {
        self.find(|kind| matches!(kind, Kind::Prose)).map(Expr::span)
    }

    pub(crate) fn expr(&self) -> &Expr {
        &self.expr
    }

    pub(crate) fn span(&self) -> Span {
        self.span
    }

    /// As it was written.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// For `COMPLETE_WHEN`, where an answer of `false` or `0` is still an answer.
    pub(crate) fn bare_names_mean_is_set(mut self, is_field: &dyn Fn(&str) -> bool) -> Condition {
        rewrite_terms(&mut self.expr, &mut |term| {
            if matches!(term.path_names(), Some([name]) if is_field(name)) {
                *term = Expr::new(Kind::Test(Test::Set, Box::new(term.clone())), term.span);
            }
        });
        self
    }

    /// Makes each `<`, `<=`, `>` and `>=` of such a field false while the field is unset.
    pub(crate) fn bounds_need_a_value(mut self, is_field: &dyn Fn(&str) -> bool) -> Condition {
        use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
        rewrite_terms(&mut self.expr, &mut |term| {
            let Kind::Compare(Less | LessOrEqual | Greater | GreaterOrEqual, left, right) = &term.kind else { return };
            let reads_field =
                |side: &Expr| side.path_names().and_then(<[Name]>::first).is_some_and(|root| is_field(root));
            let fields = [left, right].into_iter().filter(|side| reads_field(side));
            let mut terms: Vec<_> =
                fields.map(|field| Expr::new(Kind::Test(Test::Set, field.clone()), term.span)).collect();
            if !terms.is_empty() {
                terms.push(term.clone());
                *term = Expr::new(Kind::Logic(Logic::And, terms), term.span);
            }
        });
        self
    }

    /// The variables whose values it compares, and does not just test for being set.
    pub(crate) fn compared_variables(&self) -> Vec<Name> {
        let mut names = Vec::new();
        self.expr.walk(&mut |expr| {
            if let Kind::Compare(_, left, right) = &expr.kind {
                names.extend([left, right].into_iter().filter_map(|side| side.path_names()?.first().cloned()));
            }
        });
        names
    }

    /// Whether it uses `IS SET`, `IS NOT SET` or `has()`.
    pub(crate) fn tests_presence(&self) -> bool {
        self.find(|kind| matches!(kind, Kind::Test(Test::Set | Test::NotSet, _))).is_some()
    }

    /// Whether it is alternatives with no `AND` among them. `a IMPLIES b` is `NOT a OR b`.
    pub(crate) fn is_only_or_terms(&self) -> bool {
        let has_and = self.find(|kind| matches!(kind, Kind::Logic(Logic::And, _))).is_some();
        matches!(self.expr.kind, Kind::Logic(..)) && !has_and
    }

    /// The paths that it reads other than by `IS NOT SET`, `== null` or `!= true`.
    pub(crate) fn each_required_path(&self, visit: &mut dyn FnMut(&[Name])) {
        each_required_path(&self.expr, visit);
    }

    /// `None` if it cannot be evaluated, which it has then told the scope.
    pub(crate) fn test(&self, scope: &mut dyn Scope) -> Option<bool> {
        self.expr.value(scope).map(|value| value.is_truthy())
    }

    pub(crate) fn holds(&self, scope: &mut dyn Scope) -> bool {
        self.test(scope) == Some(true)
    }

    fn find(&self, is_wanted: fn(&Kind) -> bool) -> Option<&Expr> {
        let mut first = None;
        self.expr.walk(&mut |expr| first = first.or(is_wanted(&expr.kind).then_some(expr)));
        first
    }
}

fn read(text: Snippet, cx: &mut Parsing) -> (Snippet, ParseResult<Expr>) {
    let parsed = Expr::try_parse(&text, Strings::Plain, cx);
    (text, parsed)
}

fn within_outer_quotes(text: &Snippet) -> Option<Snippet> {
    let written = text.text().trim();
    let inside = ['"', '\''].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote))?;
    Some(text.part(inside))
}

fn is_prose(text: &str) -> bool {
    let has_call = text.split('(').rev().skip(1).any(|before| before.ends_with(is_word_char));
    let has_operator = text.contains(['=', '<', '>', '&', '|'])
        || text.split(|c| !is_word_char(c)).any(|word| CAPITAL_OPERATORS.contains(&word));
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    words.count() > 1 && !has_call && !has_operator
}

/// Visits the parts that are taken as true or false: the whole, or the operands of its logical operators.
fn rewrite_terms(expr: &mut Expr, rewrite: &mut dyn FnMut(&mut Expr)) {
    match &mut expr.kind {
        Kind::Logic(_, terms) => terms.iter_mut().for_each(|term| rewrite_terms(term, rewrite)),
        Kind::Not(term) => rewrite_terms(term, rewrite),
        _ => rewrite(expr),
    }
}

fn each_required_path(expr: &Expr, visit: &mut dyn FnMut(&[Name])) {
    let may_be_unset = match &expr.kind {
        Kind::Test(Test::NotSet, tested) => tested.path_names(),
        Kind::Compare(Comparison::Equal, left, right) => path_compared_with(&Value::Null, left, right),
        Kind::Compare(Comparison::NotEqual, left, right) => path_compared_with(&Value::Bool(true), left, right),
        _ => None,
    };
    if let Some(names) = expr.path_names() {
        visit(names);
    } else if may_be_unset.is_none() {
        expr.each_operand(&mut |operand| each_required_path(operand, visit));
    }
}
