//! Why a text does not parse, and what to tell its author.

use std::ops::Range;

use super::token::{ExprToken, TokenKind};
use crate::diagnostic::{Code, Report};
use crate::source::Snippet;

const LONGEST_QUOTED: usize = 40;

/// An error that is not reported yet, because a condition may still turn out to be quoted, or prose.
#[derive(Debug)]
pub(in crate::expr) struct ParseError {
    pub(in crate::expr) code: Code,
    bytes: Range<usize>,
    message: String,
    help: &'static str,
    /// What certainly belongs in place of `bytes`.
    replacement: Option<&'static str>,
    /// Whether plain words could have caused it.
    pub(in crate::expr) may_be_prose: bool,
}

pub(in crate::expr) type ParseResult<T> = Result<T, Box<ParseError>>;

impl ParseError {
    pub(in crate::expr) fn new(
        code: Code,
        bytes: Range<usize>,
        message: impl Into<String>,
        help: &'static str,
    ) -> Box<ParseError> {
        Box::new(ParseError { code, bytes, message: message.into(), help, replacement: None, may_be_prose: false })
    }

    pub(super) fn syntax(bytes: Range<usize>, message: impl Into<String>, help: &'static str) -> Box<ParseError> {
        Self::new(Code::InvalidCelSyntax, bytes, message, help)
    }

    pub(super) fn limit(bytes: Range<usize>, limit: usize, unit: &str) -> Box<ParseError> {
        let message = format!("this expression has more than {limit} {unit}");
        Self::new(Code::CelExpressionLimit, bytes, message, "work out its parts with `SET`, one at a time")
    }

    /// `token` stands where a value should, after the token at `previous`.
    pub(super) fn no_value(token: ExprToken, previous: Range<usize>) -> Box<ParseError> {
        match token.text {
            "" if previous.is_empty() => {
                Self::syntax(0..token.start, "the expression is empty", "write a value or a test, such as `size > 4`")
            }
            "“" | "”" | "‘" | "’" => {
                Self::syntax(token.bytes(), "curly quotes do not make a string", "retype them as straight quotes")
            }
            _ => Self::unexpected(token, previous, "a value"),
        }
    }

    /// `token` stands where `expected` should, after the token at `previous`.
    pub(super) fn unexpected(token: ExprToken, previous: Range<usize>, expected: &str) -> Box<ParseError> {
        let found: String = token.text.chars().take(LONGEST_QUOTED).collect();
        let (bytes, message) = match token.shape {
            TokenKind::End => (previous, format!("expected {expected} after this")),
            TokenKind::UnclosedQuote => (token.bytes(), "this string is never closed".to_owned()),
            _ => (token.bytes(), format!("expected {expected}, found `{found}`")),
        };
        let (help, replacement) = advice(token);
        Box::new(ParseError { code: Code::InvalidCelSyntax, bytes, message, help, replacement, may_be_prose: true })
    }

    pub(in crate::expr) fn report(self, text: &Snippet, report: &mut Report) {
        let span = text.span_of(self.bytes);
        let problem = report.add(self.code, span, self.message).help(self.help);
        // Where escapes or folded lines moved the text, an edit could land beside its target.
        let follows_the_file = text.span().bytes().len() == text.text().len();
        if let Some(replacement) = self.replacement.filter(|_| follows_the_file) {
            problem.fix(span, replacement);
        }
    }
}

fn advice(token: ExprToken) -> (&'static str, Option<&'static str>) {
    match (token.shape, token.text) {
        (_, "===") => ("compare with `==`", Some("==")),
        (_, "!==") => ("compare with `!=`", Some("!=")),
        (_, "and" | "And") => ("write `AND` in capitals", Some("AND")),
        (_, "or" | "Or") => ("write `OR` in capitals", Some("OR")),
        (_, "implies") => ("write `IMPLIES` in capitals", Some("IMPLIES")),
        (_, "=") => ("compare with `==`, `!=`, `<=` or `>=`", None),
        (_, "is" | "IS") => ("write `IS SET` or `IS NOT SET` in capitals, or compare with `==`", None),
        (_, "&" | "|") => ("join tests with `AND`, `OR`, `&&` or `||`", None),
        (_, "#") => ("a comment in an expression begins with `//`", None),
        (_, "{") => ("within an expression, write a variable's name without `{{` and `}}`", None),
        (TokenKind::UnclosedQuote, _) => ("end it with the quote that it begins with", None),
        (TokenKind::End, _) => ("finish the expression", None),
        (TokenKind::Word, _) => ("put text in quotes, and an operator between values; `NOT` is in capitals", None),
        _ => ("check the operators, commas and brackets here", None),
    }
}
