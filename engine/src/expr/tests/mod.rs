//! Each test parses a text and evaluates it in a [`World`].

mod conditions;
mod dates;
mod diagnostics;
mod functions;
mod limits;
mod operators;
mod secrets;
mod templates;

use serde_json::{Value as Json, json};

use super::*;
use crate::diagnostic::{Code, Report};
use crate::source::{Snippet, Span};
use crate::time::Timestamp;
use crate::value::{Mask, Value};

#[derive(Default)]
struct World {
    variables: Value,
    random: u64,
    errors: Vec<EvalError>,
    unset: Vec<Span>,
}

impl Scope for World {
    fn variable(&mut self, name: &str) -> Value {
        self.variables.get(name)
    }

    fn locale_text(&mut self, key: &str) -> Value {
        format!("<{key}>").into()
    }

    fn now(&self) -> Timestamp {
        "2031-07-04T22:15:09-04:00".parse().unwrap()
    }

    fn next_random(&mut self) -> u64 {
        split_mix(&mut self.random)
    }

    fn matched(&mut self, groups: Value) {
        self.variables.set_path(&["match".into()], groups);
    }

    fn error(&mut self, error: EvalError) {
        self.errors.push(error);
    }

    fn printed_unset(&mut self, span: Span) {
        self.unset.push(span);
    }
}

impl World {
    fn with(variables: Json) -> World {
        World { variables: Value::from_json(&variables).unwrap(), ..World::default() }
    }

    fn hiding(mut self, name: &str, secret: Json, mask: &Mask) -> World {
        self.variables.set_path(&[name.into()], mask.hide(Value::from_json(&secret).unwrap()));
        self
    }

    fn eval(&mut self, source: &str) -> Result<Value, EvalError> {
        valid(source, Expr::parse_value).eval(self)
    }

    #[track_caller]
    fn gives(&mut self, rows: &[(&str, Json)]) {
        for (source, expected) in rows {
            assert_eq!(self.eval(source).map(|value| value.to_json()).as_ref(), Ok(expected), "{source}");
        }
    }

    #[track_caller]
    fn decides(&mut self, expected: bool, sources: &[&str]) {
        sources.iter().for_each(|source| self.gives(&[(source, json!(expected))]));
    }

    #[track_caller]
    fn fails(&mut self, cause: &str, sources: &[&str]) {
        for source in sources {
            let message = self.eval(source).err().map(|error| error.message);
            assert!(message.is_some_and(|message| message.contains(cause)), "{source}: {message:?}");
        }
    }

    fn render(&mut self, source: &str) -> String {
        valid(source, Template::parse).render(self)
    }

    #[track_caller]
    fn says(&mut self, rows: &[(&str, &str)]) {
        rows.iter().for_each(|(source, expected)| assert_eq!(self.render(source), *expected, "{source}"));
    }
}

type Parse<T> = fn(&Snippet, &mut Parsing) -> T;

/// Parses within an agent that has `size`, the list `tags`, the optional `age` and `colour` with a default.
fn parse<T>(source: &str, parse: Parse<T>) -> (T, Report) {
    let (mut report, mut uses) = Default::default();
    let text = Snippet::new(source, Span::new(0, 0..source.len()));
    let parsed = parse(&text, &mut Parsing { report: &mut report, uses: &mut uses });
    let declared = KnownNames {
        is_known: &|name| ["size", "tags", "age", "colour"].contains(&name),
        written: &indexmap::IndexSet::new(),
        is_list: &|name| name == "tags",
        is_optional_field: &|name| name == "age",
        has_default: &|name| name == "colour",
    };
    check_uses(&uses, &declared, &mut report);
    (parsed, report)
}

#[track_caller]
fn valid<T>(source: &str, parser: Parse<T>) -> T {
    let (parsed, report) = parse(source, parser);
    assert!(!report.has_errors(), "{source}: {report:?}");
    parsed
}

/// Each problem's code, and the text that it underlines.
fn problems<T>(source: &str, parser: Parse<T>) -> Vec<(Code, &str)> {
    let (_, report) = parse(source, parser);
    report.problems.iter().map(|problem| (problem.code, underlined(source, problem.span))).collect()
}

fn underlined(source: &str, span: Span) -> &str {
    source.get(span.bytes()).unwrap()
}
