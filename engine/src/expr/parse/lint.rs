//! Warnings that need nothing but the expression. None of them changes its meaning.

use crate::diagnostic::{Code, Edit, Report, RewritePiece, nearest};
use crate::expr::function::Function;
use crate::expr::function::say::KINDS;
use crate::expr::tree::{Expr, MatchPattern};
use crate::source::Span;
use crate::value::Value;

/// `comparison` is all that follows the `NOT`.
pub(super) fn not_binds_first(span: Span, comparison: Span, report: &mut Report) {
    report
        .add(Code::NotPrecedence, span, "`NOT` applies only to the value after it, not to the comparison")
        .help("put the comparison in brackets, as in `NOT (a == b)`")
        .edit(Edit::Rewrite(comparison, vec!["(".into(), RewritePiece::Written(comparison), ")".into()]));
}

pub(super) fn repeated_key(key: &str, span: Span, report: &mut Report) {
    report.add(Code::DuplicateKey, span, format!("`{key}` is given twice, and the last one wins")).help("remove one");
}

pub(super) fn rejected_pattern(pattern: &MatchPattern, span: Span, report: &mut Report) {
    if let Err(cause) = &pattern.regex {
        report
            .add(Code::CelMatchPatternRejected, span, format!("this pattern never matches: {cause}"))
            .help("rewrite it in RE2 syntax, in at most 500 characters");
    }
}

pub(super) fn pattern_without_syntax(pattern: &Expr, report: &mut Report) {
    if literal_text(pattern).is_some_and(|text| !text.contains(|c| r"\^$.|?*+()[]{}".contains(c))) {
        report
            .add(Code::MatchesInfixLiteralAmbiguous, pattern.span, "`matches` finds this text anywhere in the value")
            .help("use `==` for the whole value, `contains` for a part, or `MATCHES(a, b)` to forgive case and spaces");
    }
}

pub(super) fn unknown_method(name: &str, span: Span, report: &mut Report) {
    let message = format!("there is no method `{name}` with these arguments, so evaluating it is an error");
    report.add(Code::CelConditionUnresolvedCall, span, message).help(
        "`contains`, `matches`, `startsWith` and `endsWith` take one argument; \
         `size`, `trim`, `lowerAscii` and `upperAscii` take none",
    );
}

pub(super) fn unresolved_call(name: &str, span: Span, report: &mut Report) {
    let arity = if name == "has" { Some(1..=1) } else { Function::named(name).map(|known| known.arity.clone()) };
    let Some(arity) = arity else {
        let message = format!("there is no function `{name}`, so evaluating it is an error");
        report.add(Code::CelConditionUnresolvedCall, span, message).help(other_spelling(name));
        return;
    };
    let count = match arity.into_inner() {
        (least, usize::MAX) => format!("at least {least}"),
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} or {most}"),
    };
    let message = format!("`{name}` has the wrong number of arguments, so evaluating it is an error");
    report.add(Code::CelConditionUnresolvedCall, span, message).help(format!("give it {count}"));
}

fn other_spelling(name: &str) -> String {
    let letters = name.replace('_', "");
    let operator = ["contains", "startsWith", "endsWith"].into_iter().find(|word| word.eq_ignore_ascii_case(&letters));
    match (operator, nearest(name, Function::names())) {
        (Some(operator), _) => format!("it is an operator: write `a {operator} b`"),
        _ if name == "not" => "write `NOT` in capitals".to_owned(),
        (None, Some(function)) => format!("did you mean `{function}`?"),
        (None, None) => "use a built-in function, or work the value out in a tool".to_owned(),
    }
}

pub(super) fn arguments(function: &Function, arguments: &[Expr], report: &mut Report) {
    super::lint_dates::arguments(function, arguments, report);
    match (function.name, arguments) {
        ("MATCHES", [_, stored, ..]) if literal_text(stored).is_some_and(looks_like_regex) => {
            report
                .add(Code::MatchesFunctionRegexLiteral, stored.span, "`MATCHES(…)` compares two texts, not a regex")
                .help("to test a regex, write `value matches \"pattern\"`");
        }
        ("SAY", [_, kind, ..]) if literal_text(kind).is_some_and(|kind| !KINDS.contains(&&*kind.to_lowercase())) => {
            let help = format!("write one of \"{}\"", KINDS.join("\", \""));
            report.add(Code::InvalidValue, kind.span, "`SAY` has no such kind").help(help);
        }
        ("FORMAT_CURRENCY", [_, _, locale]) if literal_text(locale).is_some_and(|tag| !is_english(tag)) => {
            report
                .add(Code::Ignored, locale.span, "this locale is ignored: amounts are written as in the conversation's")
                .help("remove the argument");
        }
        _ => {}
    }
}

pub(super) fn literal_text(expr: &Expr) -> Option<&str> {
    expr.as_literal().and_then(Value::as_text)
}

/// Dots, plus signs and round brackets alone do not count: addresses and phone numbers have them.
fn looks_like_regex(text: &str) -> bool {
    text.contains(['\\', '^', '|', '*', '[', '{']) || text.ends_with('$') || text.contains(".+") || text.contains("(?")
}

fn is_english(tag: &str) -> bool {
    tag.split(['-', '_']).next().is_some_and(|language| language.eq_ignore_ascii_case("en"))
}
