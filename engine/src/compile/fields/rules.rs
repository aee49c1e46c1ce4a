//! What a value is checked against: options, `validate` and regexes.

use std::sync::Arc;

use indexmap::IndexSet;
use regex::Regex;

use super::{FieldPlace, Written, keyword};
use crate::compile::words::is_name;
use crate::diagnostic::{Code, Edit, Report, RewritePiece};
use crate::pattern::{self, PatternError};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Node, is_plain_item, split_list, unquoted};
use crate::understand::{Choice, Choices};

#[derive(Clone, Debug)]
pub(super) enum Validate {
    Values(Choices),
    /// Its faults are reported only once it is known to be used as a regex, since a model is given prose here.
    Text(Arc<RuleText>),
    /// Not one line of text. The field is unvalidated.
    Malformed,
}

#[derive(Debug)]
pub(super) struct RuleText {
    pub(super) text: Snippet,
    regex: Result<Regex, PatternError>,
}

/// `validation_process`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValidationProcess {
    Regex,
    Code,
    Model,
}

impl Validate {
    pub(super) fn read(node: &Node, place: FieldPlace, report: &mut Report) -> Self {
        let is_structured =
            node.is_inline() || (node.form() == DocumentForm::Yaml && (node.is_list() || !node.children().is_empty()));
        if is_structured || node.is_block() || !node.has_value() {
            return Self::malformed(node, place, is_structured, report);
        }
        let text = if node.raw().starts_with("enum(") { node.word(report) } else { node.text(report) };
        if let Some(values) = text.text().strip_prefix("enum(").and_then(|rest| rest.strip_suffix(')')) {
            let items = split_list(&text.part(values));
            let quoted = items.iter().filter(|&item| node.form() == DocumentForm::Lines && unquoted(item) != *item);
            report_quoted_options(&quoted.cloned().collect::<Vec<_>>(), report);
            return Self::Values(choices(&items.iter().map(unquoted).collect::<Vec<_>>()));
        }
        if text.text().is_empty() {
            return Self::malformed(node, place, false, report);
        }
        Self::Text(Arc::new(RuleText { regex: pattern::compile_safe(text.text()), text }))
    }

    fn malformed(node: &Node, place: FieldPlace, is_structured: bool, report: &mut Report) -> Self {
        let code = match (place, is_structured) {
            (FieldPlace::Step, true) => Code::ValidateNotText,
            (FieldPlace::Step, false) => Code::ValidateNotOneLine,
            _ => Code::UnknownFieldKey,
        };
        let message = format!("`{}` takes one line of text, so this field is not validated", node.key());
        report.add(code, node.span(), message).help("write a quoted regex, or `enum(a, b)`, after the colon");
        Self::Malformed
    }
}

impl RuleText {
    pub(super) fn regex(&self, report: &mut Report) -> Option<Regex> {
        if looks_like_call(self.text.text()) {
            let message = "`validate` has no function but `enum(...)`, so this is read as a regex";
            let help = "use the field's `type`, a regex, or a condition in `ON_RESULT`";
            report.add(Code::GatherValidateNotAFunction, self.text.span(), message).help(help);
        }
        checked(&self.text, self.regex.clone(), report)
    }
}

/// `min(1)` or `email()`, but not `grade(A|B)`.
fn looks_like_call(text: &str) -> bool {
    let Some((name, arguments)) = text.strip_suffix(')').and_then(|rest| rest.split_once('(')) else { return false };
    let is_function = name.starts_with(|first: char| first.is_ascii_lowercase()) && is_name(name);
    is_function && !arguments.starts_with(['?', '\\', '[']) && !arguments.contains('|')
}

pub(super) fn process(node: &Node, report: &mut Report) -> Option<Written<ValidationProcess>> {
    const PROCESSES: &[(&str, ValidationProcess)] =
        &[("REGEX", ValidationProcess::Regex), ("CODE", ValidationProcess::Code), ("LLM", ValidationProcess::Model)];
    let process = keyword(node, PROCESSES, Code::InvalidValue, "", report)?;
    let (code, message, help) = match process {
        ValidationProcess::Regex => return Some(Written::at(node, process)),
        ValidationProcess::Code => (
            Code::GatherValidateCodeIgnored,
            "`CODE` runs nothing, so every value is accepted",
            "use a regex, or test the value in `ON_RESULT`",
        ),
        ValidationProcess::Model => (
            Code::NeedsModel,
            "without a model, `LLM` accepts every value",
            "use a regex, or give `serve` or `run` a model with `--model-url` and `--model`",
        ),
    };
    report.add(code, node.value_span(), message).help(help);
    Some(Written::at(node, process))
}

pub(super) fn options(node: &Node, report: &mut Report) -> Choices {
    report_quoted_options(&node.quoted_items(), report);
    choices(&node.list(report))
}

/// The distinct values, with no synonyms.
pub(super) fn choices(values: &[Snippet]) -> Choices {
    let distinct: IndexSet<&str> = values.iter().map(Snippet::text).collect();
    distinct.into_iter().map(|value| Choice { value: value.into(), synonyms: Vec::new() }).collect()
}

/// The quoted options of one list are reported, and fixed, together.
fn report_quoted_options(options: &[Snippet], report: &mut Report) {
    let Some((first, last)) = options.first().zip(options.last()) else { return };
    let mut pieces = vec![unquoted(first).text().into()];
    for [previous, option] in options.array_windows() {
        pieces.extend([RewritePiece::Written(previous.span().between(option.span())), unquoted(option).text().into()]);
    }
    let needs_no_quotes = options.iter().all(|option| is_plain_item(unquoted(option).text()));
    let message = "these quotes are removed here, but upstream keeps them and never matches the option";
    report
        .add(Code::GatherOptionQuoted, first.span(), message)
        .help("leave them out, or list one `- option` a line")
        .edit(needs_no_quotes.then(|| Edit::Rewrite(first.span().to(last.span()), pieces)));
}

/// An `extraction_pattern`, or an entity's `PATTERN`.
pub(super) fn extraction_pattern(node: &Node, report: &mut Report) -> Option<Regex> {
    let text = node.text(report);
    if let Some(anchor) = first_anchor(text.text()) {
        let message = "an anchored pattern does not find a value inside a sentence";
        let help = "remove `^` and `$`, and put the anchored regex in `validate`";
        report.add(Code::AnchoredExtractionPattern, text.span_of(anchor..anchor + 1), message).help(help);
    }
    if text.text().is_empty() { None } else { checked(&text, pattern::compile_safe(text.text()), report) }
}

/// Reports what is wrong with a regex and with the way it is written.
fn checked(text: &Snippet, regex: Result<Regex, PatternError>, report: &mut Report) -> Option<Regex> {
    check_backslashes(text, report);
    let refused = |error| {
        let help = "write a plain regex, with no lookaround, backreference or repeat of a repeat";
        report.add(Code::UnsafeRegex, text.span(), format!("this regex is refused: {error}")).help(help);
    };
    regex.map_err(refused).ok()
}

fn check_backslashes(regex: &Snippet, report: &mut Report) {
    let text = regex.text();
    let is_escapable = |next: &u8| next.is_ascii_alphabetic() || *next == b'.';
    let pairs = text.match_indices(r"\\").map(|(at, _)| at);
    let doubled: Vec<usize> = pairs.filter(|at| text.as_bytes().get(at + 2).is_some_and(is_escapable)).collect();
    let Some(&first) = doubled.first() else { return };
    let message = r"a regex is not unescaped, so `\\` matches a backslash";
    let problem = report.add(Code::GatherRegexDoubleBackslash, regex.span_of(first..first + 3), message);
    problem.help(r"write one backslash, as in `\d`");
    let is_as_written = regex.span().bytes().len() == text.len();
    if is_as_written {
        let kept = text.char_indices().filter(|(at, _)| doubled.binary_search(at).is_err());
        problem.fix(regex.span(), kept.map(|(_, letter)| letter).collect::<String>());
    }
}

/// The first `^` or `$` that is neither escaped nor in a class.
fn first_anchor(regex: &str) -> Option<usize> {
    let mut bytes = regex.bytes().enumerate();
    let mut in_class = false;
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' => in_class = true,
            b']' => in_class = false,
            b'^' | b'$' if !in_class => return Some(at),
            _ => {}
        }
    }
    None
}
