//! The grammar's operands: literals, paths and calls.

use std::collections::BTreeSet;

use super::token::{ExprToken, TokenKind, word_length};
use super::{ExprParser, ParseError, ParseResult, Parsing, Strings, lint};
use crate::expr::Template;
use crate::expr::function::Function;
use crate::expr::tree::{Comparison, Expr, Kind, Test, VariablePath};
use crate::value::{Name, Value};

impl<'a> ExprParser<'a> {
    pub(super) fn operand(&mut self) -> ParseResult<Expr> {
        let start = self.token.start;
        let mut expr = if self.take_if("(") {
            let inner = self.nested(Self::expression)?;
            self.require(")")?;
            inner
        } else {
            let kind = self.primary()?;
            self.node(kind, start)?
        };
        while matches!(self.token.text, "." | "[") {
            let kind = if self.take().text == "." { self.member(expr) } else { self.index(expr) };
            expr = self.node(kind?, start)?;
        }
        Ok(expr)
    }

    /// `value` or `name: value`.
    pub(super) fn argument(&mut self) -> ParseResult<(Option<Name>, Expr)> {
        let name = match self.after(self.token).text {
            ":" => Some(self.key()?),
            "=" if self.token.shape == TokenKind::Word => {
                let name = self.token.text.into();
                self.take();
                self.take();
                Some(name)
            }
            _ => None,
        };
        Ok((name, self.expression()?))
    }

    fn primary(&mut self) -> ParseResult<Kind> {
        match (self.token.shape, self.token.text) {
            (TokenKind::Number, _) => self.number(),
            (TokenKind::Quoted, _) => Ok(self.string()),
            (TokenKind::Word, word) if !matches!(word, "AND" | "OR" | "IMPLIES") => self.word(),
            _ if self.take_if("[") => self.separated("]", Self::expression).map(Kind::List),
            _ if self.take_if("{") => self.object(),
            _ if self.is_at_regex() => self.regex_literal(),
            _ => Err(ParseError::no_value(self.token, self.previous.clone())),
        }
    }

    fn number(&mut self) -> ParseResult<Kind> {
        let token = self.take();
        let too_large = || ParseError::syntax(token.bytes(), "this number is too large", "put it in quotes, as text");
        Ok(Kind::Literal(Value::written_number(token.text).ok_or_else(too_large)?))
    }

    fn string(&mut self) -> Kind {
        let text = self.take().unquote(self.text);
        if self.strings == Strings::Plain {
            return Kind::Literal(text.text().into());
        }
        let template = Template::parse(&text, &mut Parsing { report: &mut self.report, uses: &mut self.uses });
        Expr::text(template, text.span()).kind
    }

    fn object(&mut self) -> ParseResult<Kind> {
        let entries = self.separated("}", |parser| Ok((parser.token, parser.key()?, parser.expression()?)))?;
        let mut seen = BTreeSet::new();
        for (written, key, _) in &entries {
            if !seen.insert(key) {
                lint::repeated_key(key, self.text.span_of(written.bytes()), &mut self.report);
            }
        }
        Ok(Kind::Object(entries.into_iter().map(|(_, key, value)| (key, value)).collect()))
    }

    /// A key and its colon.
    fn key(&mut self) -> ParseResult<Name> {
        let key = match self.token.shape {
            TokenKind::Word | TokenKind::Number => self.take().text.into(),
            TokenKind::Quoted => self.take().unquote(self.text).text().into(),
            _ => return Err(self.unexpected("a key")),
        };
        self.require(":")?;
        Ok(key)
    }

    fn word(&mut self) -> ParseResult<Kind> {
        let word = self.take();
        match word.text {
            "true" | "false" => Ok(Kind::Literal((word.text == "true").into())),
            "null" | "undefined" => Ok(Kind::Literal(Value::Null)),
            name if self.take_if("(") => self.call(word, name),
            "abl" if self.is_at_method() => {
                self.take();
                let name = self.take();
                self.take();
                self.call(name, &format!("abl.{}", name.text))
            }
            root => Ok(self.path(root)),
        }
    }

    fn is_at_method(&self) -> bool {
        self.token.text == "." && self.after(self.after(self.token)).text == "("
    }

    fn path(&mut self, root: &str) -> Kind {
        let mut names = vec![root.into()];
        while let Some(name) = self.take_path_step() {
            names.push(name);
        }
        Kind::Path(VariablePath::new(names))
    }

    /// `.name`, `.0`, `[0]` or `["name"]`.
    fn take_path_step(&mut self) -> Option<Name> {
        if !matches!(self.token.text, "." | "[") {
            return None;
        }
        let key = self.after(self.token);
        if self.token.text == "." {
            let is_key = matches!(key.shape, TokenKind::Word | TokenKind::Number) && !self.is_at_method();
            return is_key.then(|| {
                self.take();
                self.take_member_name().text.into()
            });
        }
        let close = Some(self.after(key)).filter(|close| close.text == "]")?;
        let name = match key.shape {
            TokenKind::Number => Value::written_number(key.text)?.shown().into(),
            TokenKind::Quoted if !key.text.contains("{{") => key.unquote(self.text).text().into(),
            _ => return None,
        };
        self.take_bytes(close.end() - self.token.start);
        Some(name)
    }

    /// After a dot, `0.1` is two keys and `2nd` is one.
    fn take_member_name(&mut self) -> ExprToken<'a> {
        self.take_bytes(word_length(self.rest()))
    }

    fn index(&mut self, whole: Expr) -> ParseResult<Kind> {
        let key = self.nested(Self::expression)?;
        self.require("]")?;
        Ok(Kind::Index(Box::new(whole), Box::new(key)))
    }

    fn member(&mut self, whole: Expr) -> ParseResult<Kind> {
        if !matches!(self.token.shape, TokenKind::Word | TokenKind::Number) {
            return Err(self.unexpected("a key"));
        }
        let name = self.take_member_name();
        if self.take_if("(") {
            return self.method(whole, name);
        }
        let key = Expr::literal(name.text.into(), self.span_from(name.start));
        Ok(Kind::Index(Box::new(whole), Box::new(key)))
    }

    fn method(&mut self, receiver: Expr, name: ExprToken) -> ParseResult<Kind> {
        let mut arguments = self.separated(")", Self::expression)?;
        if let Some(comparison) = comparing_method(name.text)
            && arguments.len() == 1
            && let Some(mut right) = arguments.pop()
        {
            if comparison == Comparison::Matches {
                self.compile_pattern(&mut right);
            }
            return Ok(Kind::Compare(comparison, Box::new(receiver), Box::new(right)));
        }
        let function = Function::method(name.text).filter(|_| arguments.is_empty());
        if function.is_none() {
            lint::unknown_method(name.text, self.text.span_of(name.bytes()), &mut self.report);
        }
        arguments.insert(0, receiver);
        Ok(Kind::Call(function, arguments))
    }

    fn call(&mut self, written: ExprToken, name: &str) -> ParseResult<Kind> {
        let mut arguments = self.separated(")", Self::expression)?;
        if name == "has"
            && arguments.len() == 1
            && let Some(tested) = arguments.pop()
        {
            return Ok(Kind::Test(Test::Set, Box::new(tested)));
        }
        let function = Function::named(name).filter(|function| function.arity.contains(&arguments.len()));
        match function {
            Some(function) => lint::arguments(function, &arguments, &mut self.report),
            None => lint::unresolved_call(name, self.text.span_of(written.bytes()), &mut self.report),
        }
        if let Some(pattern) = arguments.get_mut(1).filter(|_| function.is_some_and(Function::takes_pattern)) {
            self.compile_pattern(pattern);
        }
        Ok(Kind::Call(function, arguments))
    }
}

fn comparing_method(name: &str) -> Option<Comparison> {
    match name {
        "contains" => Some(Comparison::Contains),
        "matches" => Some(Comparison::Matches),
        "startsWith" => Some(Comparison::StartsWith),
        "endsWith" => Some(Comparison::EndsWith),
        _ => None,
    }
}
