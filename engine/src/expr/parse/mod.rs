//! Text to [`Expr`]. This file holds the entry points and the parser's state; `operators` and `operands` the grammar.

mod error;
mod lint;
pub(super) mod lint_dates;
mod operands;
mod operators;
mod token;

use std::ops::Range;

use super::tree::{Expr, Kind};
use super::uses::{Use, UsePlace, mention_indirect, record_uses};
use crate::diagnostic::Report;
use crate::source::{Snippet, Span};
use crate::value::{Name, Value};
pub(super) use error::{ParseError, ParseResult};
pub(super) use token::is_word_char;
use token::{ExprToken, TokenKind};

const MAX_CHARS: usize = 65_536;
const MAX_NODES: usize = 4_096;
const MAX_LEVELS: usize = 64;

/// Where parsing puts its diagnostics, and the variables that it sees read.
pub(crate) struct Parsing<'a> {
    pub(crate) report: &'a mut Report,
    pub(crate) uses: &'a mut Vec<Use>,
}

/// What a string literal is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strings {
    Plain,
    Templates,
}

impl Expr {
    /// On an error it reports, and gives a null literal.
    pub(crate) fn parse(text: &Snippet, cx: &mut Parsing) -> Expr {
        Self::parse_or_report(text, Strings::Plain, cx)
    }

    /// For `SET` and `WITH`, where string literals are templates.
    pub(crate) fn parse_value(text: &Snippet, cx: &mut Parsing) -> Expr {
        Self::parse_or_report(text, Strings::Templates, cx)
    }

    /// The inside of `tool(a, name: b)`, as values. On an error it reports, and gives none.
    pub(crate) fn parse_arguments(text: &Snippet, cx: &mut Parsing) -> Vec<(Option<Name>, Expr)> {
        let mut parser = ExprParser::new(text, 0, Strings::Templates);
        match parser.whole(|parser| parser.separated("", ExprParser::argument)) {
            Ok(arguments) => {
                parser.accept(arguments.iter().map(|(_, value)| value), UsePlace::Expression, cx);
                arguments
            }
            Err(error) => {
                error.report(text, cx.report);
                Vec::new()
            }
        }
    }

    /// Tells `cx` nothing unless it succeeds.
    pub(super) fn try_parse(text: &Snippet, strings: Strings, cx: &mut Parsing) -> ParseResult<Expr> {
        let mut parser = ExprParser::new(text, 0, strings);
        let expr = parser.whole(ExprParser::expression)?;
        parser.accept([&expr], UsePlace::Expression, cx);
        Ok(expr)
    }

    /// The expression and filters that begin at `start` in a template, and the offset after their `}}`.
    pub(super) fn parse_tag(
        text: &Snippet,
        start: usize,
        place: UsePlace,
        cx: &mut Parsing,
    ) -> ParseResult<(Expr, usize)> {
        let mut parser = ExprParser::new(text, start, Strings::Plain);
        let expr = parser.filtered()?;
        let end = parser.token.start;
        if !parser.rest().starts_with("}}") {
            return Err(parser.unexpected("an operator or `}}`"));
        }
        check_length(text, start..end)?;
        parser.accept([&expr], place, cx);
        Ok((expr, end + "}}".len()))
    }

    fn parse_or_report(text: &Snippet, strings: Strings, cx: &mut Parsing) -> Expr {
        Self::try_parse(text, strings, cx).unwrap_or_else(|error| {
            error.report(text, cx.report);
            Self::literal(Value::Null, text.span())
        })
    }
}

/// What the text stands for, if it is one string literal.
pub(super) fn lone_string(text: &Snippet) -> Option<Snippet> {
    let token = ExprToken::at(text.text(), 0);
    let is_lone = token.shape == TokenKind::Quoted && ExprToken::at(text.text(), token.end()).shape == TokenKind::End;
    is_lone.then(|| token.unquote(text))
}

fn check_length(text: &Snippet, bytes: Range<usize>) -> ParseResult<()> {
    match text.text().get(bytes.clone()).and_then(|written| written.chars().nth(MAX_CHARS)) {
        Some(_) => Err(ParseError::limit(bytes, MAX_CHARS, "characters")),
        None => Ok(()),
    }
}

struct ExprParser<'a> {
    text: &'a Snippet,
    strings: Strings,
    /// The next token, not yet taken.
    token: ExprToken<'a>,
    /// The bytes of the last token taken.
    previous: Range<usize>,
    nodes: usize,
    nesting: usize,
    /// The infix operators whose right operand is being read.
    open_operators: usize,
    /// Held back, like `uses`, until the whole text has parsed.
    report: Report,
    uses: Vec<Use>,
}

impl<'a> ExprParser<'a> {
    fn new(text: &'a Snippet, start: usize, strings: Strings) -> Self {
        let token = ExprToken::at(text.text(), start);
        let (report, uses) = Default::default();
        Self { text, strings, token, previous: start..start, nodes: 0, nesting: 0, open_operators: 0, report, uses }
    }

    fn whole<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        check_length(self.text, 0..self.text.text().len())?;
        let parsed = parse(self)?;
        if self.token.shape == TokenKind::End { Ok(parsed) } else { Err(self.unexpected("an operator")) }
    }

    fn accept<'e>(mut self, parsed: impl IntoIterator<Item = &'e Expr>, place: UsePlace, cx: &mut Parsing) {
        cx.report.problems.append(&mut self.report.problems);
        let (first_use, is_indexed) = (cx.uses.len(), cx.report.index.is_some());
        cx.uses.append(&mut self.uses);
        for expr in parsed {
            record_uses(expr, place, cx);
            if is_indexed {
                mention_indirect(expr, cx.report);
            }
        }
        cx.uses.iter().skip(first_use).for_each(|read| read.mention(cx.report));
    }

    /// The text from the next token on.
    fn rest(&self) -> &'a str {
        self.text.text().get(self.token.start..).unwrap_or_default()
    }

    fn after(&self, token: ExprToken) -> ExprToken<'a> {
        ExprToken::at(self.text.text(), token.end())
    }

    fn take(&mut self) -> ExprToken<'a> {
        self.take_bytes(self.token.text.len())
    }

    /// Takes the next `length` bytes as one token, wherever the tokeniser would have ended it.
    fn take_bytes(&mut self, length: usize) -> ExprToken<'a> {
        let taken = ExprToken { text: self.rest().get(..length).unwrap_or_default(), ..self.token };
        self.previous = taken.bytes();
        self.token = self.after(taken);
        taken
    }

    fn take_if(&mut self, text: &str) -> bool {
        let is_next = self.token.text == text;
        if is_next {
            self.take();
        }
        is_next
    }

    fn require(&mut self, text: &str) -> ParseResult<()> {
        if self.take_if(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn unexpected(&self, expected: &str) -> Box<ParseError> {
        ParseError::unexpected(self.token, self.previous.clone(), expected)
    }

    fn span_from(&self, start: usize) -> Span {
        self.text.span_of(start..self.previous.end)
    }

    /// The node that was written from `start` to the last token taken.
    fn node(&mut self, kind: Kind, start: usize) -> ParseResult<Expr> {
        self.nodes += 1;
        let expr = Expr::new(kind, self.span_from(start));
        if self.nodes > MAX_NODES {
            return Err(ParseError::limit(start..self.previous.end, MAX_NODES, "parts"));
        }
        if expr.levels > MAX_LEVELS {
            return Err(ParseError::limit(start..self.previous.end, MAX_LEVELS, "levels"));
        }
        Ok(expr)
    }

    /// Every recursion that the text can repeat passes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.nesting == MAX_LEVELS {
            return Err(ParseError::limit(self.previous.clone(), MAX_LEVELS, "levels"));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Items with commas between them, and then `close`. An empty `close` is the end of the text.
    fn separated<T>(&mut self, close: &str, item: fn(&mut Self) -> ParseResult<T>) -> ParseResult<Vec<T>> {
        let mut items = Vec::new();
        while !self.take_if(close) {
            items.push(self.nested(item)?);
            if !self.take_if(",") && self.token.text != close {
                let expected = if close.is_empty() { "`,`".to_owned() } else { format!("`,` or `{close}`") };
                return Err(self.unexpected(&expected));
            }
        }
        Ok(items)
    }
}
