//! The grammar's operators, by precedence climbing.

use super::token::{closing_slash, word_length};
use super::{ExprParser, MAX_LEVELS, ParseError, ParseResult, lint};
use crate::diagnostic::Code;
use crate::expr::function::Function;
use crate::expr::tree::{Arithmetic, Comparison, Expr, Kind, Logic, MatchPattern, Test};
use crate::value::Value;

const COMPARISONS: [(&str, Comparison); 11] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<", Comparison::Less),
    ("<=", Comparison::LessOrEqual),
    (">", Comparison::Greater),
    (">=", Comparison::GreaterOrEqual),
    ("in", Comparison::In),
    ("contains", Comparison::Contains),
    ("matches", Comparison::Matches),
    ("startsWith", Comparison::StartsWith),
    ("endsWith", Comparison::EndsWith),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Infix {
    Logic(Logic),
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

impl Infix {
    /// Higher binds tighter.
    fn precedence(self) -> u8 {
        match self {
            Self::Logic(Logic::Implies) => 1,
            Self::Logic(Logic::Or) => 2,
            Self::Logic(Logic::And) => 3,
            Self::Compare(_) => 4,
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => 5,
            Self::Arithmetic(_) => 6,
        }
    }
}

impl ExprParser<'_> {
    pub(super) fn expression(&mut self) -> ParseResult<Expr> {
        let start = self.token.start;
        let mut arms = Vec::new();
        let mut last = self.tighter_than(0)?;
        while self.take_if("?") {
            arms.push((last, self.nested(Self::expression)?));
            self.require(":")?;
            last = self.tighter_than(0)?;
        }
        if arms.is_empty() { Ok(last) } else { self.node(Kind::Choice(arms, Box::new(last)), start) }
    }

    /// An expression with a template's filters, which are calls written after it.
    pub(super) fn filtered(&mut self) -> ParseResult<Expr> {
        let start = self.token.start;
        let mut expr = self.expression()?;
        while self.take_if("|") {
            let filter = self.take();
            if !matches!(filter.text, "upper" | "lower") {
                let help = "the filters are `upper` and `lower`; for more, call a function, such as `COALESCE(a, b)`";
                return Err(ParseError::new(Code::TemplateSyntax, filter.bytes(), "unknown filter", help));
            }
            expr = self.node(Kind::Call(Function::named(&filter.text.to_uppercase()), vec![expr]), start)?;
        }
        Ok(expr)
    }

    fn tighter_than(&mut self, precedence: u8) -> ParseResult<Expr> {
        let start = self.token.start;
        let mut left = self.prefixed()?;
        while let Some(infix) = self.infix().filter(|infix| infix.precedence() > precedence) {
            // The finished node would be too deep anyway. Failing early keeps the recursion shallow.
            if self.open_operators == MAX_LEVELS {
                return Err(ParseError::limit(self.token.bytes(), MAX_LEVELS, "levels"));
            }
            self.open_operators += 1;
            let kind = match infix {
                Infix::Logic(logic) => self.logic_run(left, logic),
                Infix::Compare(comparison) => self.comparison(left, comparison, start),
                Infix::Arithmetic(_) => self.arithmetic_run(left, infix.precedence()),
            };
            self.open_operators -= 1;
            left = self.node(kind?, start)?;
        }
        Ok(left)
    }

    fn infix(&self) -> Option<Infix> {
        let word = self.token.text;
        Some(match word {
            "IMPLIES" => Infix::Logic(Logic::Implies),
            "OR" | "||" => Infix::Logic(Logic::Or),
            "AND" | "&&" => Infix::Logic(Logic::And),
            "+" => Infix::Arithmetic(Arithmetic::Add),
            "-" => Infix::Arithmetic(Arithmetic::Subtract),
            "*" => Infix::Arithmetic(Arithmetic::Multiply),
            "/" => Infix::Arithmetic(Arithmetic::Divide),
            "%" => Infix::Arithmetic(Arithmetic::Remainder),
            _ if word.eq_ignore_ascii_case("not") && self.after(self.token).text.eq_ignore_ascii_case("in") => {
                Infix::Compare(Comparison::NotIn)
            }
            _ => Infix::Compare(COMPARISONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?.1),
        })
    }

    fn logic_run(&mut self, first: Expr, logic: Logic) -> ParseResult<Kind> {
        let infix = Infix::Logic(logic);
        let mut operands = vec![first];
        while self.infix() == Some(infix) {
            self.take();
            operands.push(self.tighter_than(infix.precedence())?);
        }
        Ok(Kind::Logic(logic, operands))
    }

    fn arithmetic_run(&mut self, first: Expr, precedence: u8) -> ParseResult<Kind> {
        let mut rest = Vec::new();
        while let Some(Infix::Arithmetic(operator)) = self.infix().filter(|infix| infix.precedence() == precedence) {
            self.take();
            rest.push((operator, self.tighter_than(precedence)?));
        }
        Ok(Kind::Arithmetic(Box::new(first), rest))
    }

    fn comparison(&mut self, left: Expr, comparison: Comparison, start: usize) -> ParseResult<Kind> {
        self.take();
        if comparison == Comparison::NotIn {
            self.take();
        }
        let mut right = self.tighter_than(Infix::Compare(comparison).precedence())?;
        let written = self.text.text().get(start..).unwrap_or_default();
        if let (Kind::Not(_), Some(negated)) = (&left.kind, written.strip_prefix("NOT").or(written.strip_prefix('!'))) {
            let comparison = self.span_from(self.text.text().len() - negated.trim_start().len());
            lint::not_binds_first(left.span, comparison, &mut self.report);
        }
        if comparison == Comparison::Matches {
            lint::pattern_without_syntax(&right, &mut self.report);
            self.compile_pattern(&mut right);
        }
        if matches!(self.infix(), Some(Infix::Compare(_))) {
            let help = "join two comparisons with `AND`, as in `1 < n AND n < 5`";
            return Err(ParseError::syntax(self.token.bytes(), "comparisons do not chain", help));
        }
        Ok(Kind::Compare(comparison, Box::new(left), Box::new(right)))
    }

    fn prefixed(&mut self) -> ParseResult<Expr> {
        let operator = self.token;
        if !matches!(operator.text, "NOT" | "!" | "-") {
            return self.tested();
        }
        self.take();
        let operand = self.nested(Self::prefixed)?;
        let kind = match (operator.text, operand.as_literal()) {
            ("-", Some(Value::Number(number))) if let Ok(negated) = number.exact().negated().to_value() => {
                Kind::Literal(negated)
            }
            ("-", _) => Kind::Negate(Box::new(operand)),
            _ => Kind::Not(Box::new(operand)),
        };
        self.node(kind, operator.start)
    }

    fn tested(&mut self) -> ParseResult<Expr> {
        let start = self.token.start;
        let mut expr = self.operand()?;
        while let Some(test) = self.take_test() {
            expr = self.node(Kind::Test(test, Box::new(expr)), start)?;
        }
        Ok(expr)
    }

    fn take_test(&mut self) -> Option<Test> {
        if self.token.text != "IS" {
            return self.take_if("is_number").then_some(Test::Number);
        }
        let second = self.after(self.token);
        let (test, last) = if second.text == "NOT" { (Test::NotSet, self.after(second)) } else { (Test::Set, second) };
        (last.text == "SET").then(|| {
            self.take_bytes(last.end() - self.token.start);
            test
        })
    }

    /// Whether the next token opens a regex literal: it follows `matches` or `matches(`.
    pub(super) fn is_at_regex(&self) -> bool {
        if self.token.text != "/" {
            return false;
        }
        let before = self.text.text().get(..self.previous.end).unwrap_or_default();
        let before = before.strip_suffix('(').unwrap_or(before);
        let last_word = before.get(before.len().saturating_sub("matches".len())..);
        last_word.is_some_and(|word| word.eq_ignore_ascii_case("matches"))
    }

    pub(super) fn regex_literal(&mut self) -> ParseResult<Kind> {
        let opening = self.token;
        let rest = self.rest().get(1..).unwrap_or_default();
        let Some((source, after)) = closing_slash(rest).and_then(|end| rest.split_at_checked(end)) else {
            return Err(ParseError::syntax(opening.bytes(), "this regex is never closed", "end it with `/`"));
        };
        let after = after.get(1..).unwrap_or_default();
        let flags = after.get(..word_length(after)).unwrap_or_default();
        let literal = self.take_bytes(source.len() + flags.len() + "//".len());
        let pattern = match flags {
            "" => MatchPattern::new(source),
            "i" => MatchPattern::new(&format!("(?i){source}")),
            _ => return Err(ParseError::syntax(literal.bytes(), "unknown regex flag", "the only flag is `i`")),
        };
        lint::rejected_pattern(&pattern, self.span_from(opening.start), &mut self.report);
        Ok(Kind::Pattern(pattern))
    }

    /// Compiles `expr` now if it is a string literal, so that no turn has to.
    pub(super) fn compile_pattern(&mut self, expr: &mut Expr) {
        if let Some(Value::Text(source)) = expr.as_literal() {
            let pattern = MatchPattern::new(source);
            lint::rejected_pattern(&pattern, expr.span, &mut self.report);
            expr.kind = Kind::Pattern(pattern);
        }
    }
}
