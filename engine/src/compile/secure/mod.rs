//! Reads a `SECURE_INPUT` block.

mod call;
mod field;
#[cfg(test)]
mod tests;

use call::{CallLine, is_call};
use indexmap::IndexSet;

use super::context::Context;
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::program::{Cancel, Receipt, SecureCall, SecureInput};
use crate::source::{Snippet, Span};
use crate::syntax::{DocumentForm, Keys, Node};
use crate::value::Name;

const DEFAULT_MAX_ATTEMPTS: u32 = 3;
/// In the order that `listen` gives them.
const MODES: [&str; 2] = ["speech", "dtmf"];
/// The variable that holds the collected values, in a `WITH` only.
const ROOT: &str = "secure";

/// The steps that each outcome leads to, as written.
#[derive(Debug, Default)]
pub(super) struct SecureRoutes {
    pub(super) on_success: Option<Snippet>,
    pub(super) on_fail: Option<Snippet>,
    pub(super) on_timeout: Option<Snippet>,
    pub(super) on_cancel: Option<Snippet>,
}

pub(super) fn read(node: &Node, cx: &mut Context) -> (SecureInput, SecureRoutes) {
    if node.form() == DocumentForm::Yaml {
        let help = "write this agent as an `.abl` file";
        cx.report.add(Code::InvalidValue, node.span(), "`SECURE_INPUT` has no YAML form").help(help);
    }
    let first_use = cx.uses.len();
    let (mut calls, others): (Vec<&Node>, Vec<&Node>) = cx.lines_below(node).iter().partition(|child| is_call(child));
    let call = calls.pop();
    for earlier in calls {
        let message = "the values go to one tool, and a later `CALL` replaces this one";
        cx.report.add(Code::DuplicateKey, earlier.span(), message).help("remove one of them");
    }
    // What belongs to the call may be written under it or beside it.
    let mut keys = Keys::new(call.map(Node::children).unwrap_or_default().iter().chain(others));
    let fields = field::read_all(node, &mut keys, cx);
    let line = call.and_then(|call| CallLine::read(call, cx));
    let input = SecureInput {
        modes: modes(keys.take("MODE"), node, cx),
        max_attempts: max_attempts(keys.take("MAX_ATTEMPTS"), cx),
        cancel: keys.take("CANCEL").map(|node| cancel(node, cx)).unwrap_or_default(),
        receipt: receipt(line.as_ref(), &mut keys, cx),
        success_when: keys.take("SUCCESS_WHEN").map(|node| success_when(node, cx)).unwrap_or_default(),
        delivery: match (line, keys.take("WITH")) {
            (Some(line), with) => line.compile(with, &fields, cx),
            (None, _) => no_delivery(call.unwrap_or(node).span(), cx),
        },
        fields,
    };
    let [on_success, on_fail, on_timeout, on_cancel] =
        ["ON_SUCCESS", "ON_FAIL", "ON_TIMEOUT", "ON_CANCEL"].map(|key| route(keys.take(key)?, cx));
    keys.ignore(&["PROGRESS_PROMPT", "SAFE_DETAILS_AS", "READ_ONCE", "RECORD", "SPEECH_AS"], cx.report);
    keys.finish_as(Code::SecureInputKeyUnknown, Code::DuplicateKey, cx.report);
    refuse_references_since(first_use, cx);
    (input, SecureRoutes { on_success, on_fail, on_timeout, on_cancel })
}

/// Reports each `secure.x` outside the `WITH` of a `SECURE_INPUT`. Call it once the whole agent is read.
pub(super) fn refuse_references(cx: &mut Context) {
    if !cx.written.contains(ROOT) {
        refuse_references_since(0, cx);
    }
}

fn refuse_references_since(first_use: usize, cx: &mut Context) {
    for span in take_references(first_use, cx) {
        cx.report
            .add(Code::SecureInputPromptSecureReference, span, "a secure value can only be given to a tool")
            .help("use it in the block's `CALL ... WITH:`; to say a value, mark it `NOT_SECRET` with a `SAVE_AS`");
    }
}

/// Removes the later reads of `secure.x`, so that no lint takes them for reads of a variable.
fn take_references(first_use: usize, cx: &mut Context) -> Vec<Span> {
    let references = cx.uses.extract_if(first_use.., |read| &*read.root == ROOT);
    references.map(|read| read.span).collect()
}

fn no_delivery(span: Span, cx: &mut Context) -> SecureCall {
    cx.report
        .add(Code::SecureInputMissingDeliverTool, span, "no tool is given the collected values")
        .help("write `CALL pay WITH: { card: \"{{secure.card}}\" }`");
    SecureCall::default()
}

fn max_attempts(node: Option<&Node>, cx: &mut Context) -> u32 {
    node.and_then(|node| node.whole(1..=u32::MAX, cx.report)).unwrap_or(DEFAULT_MAX_ATTEMPTS)
}

fn modes(node: Option<&Node>, block: &Node, cx: &mut Context) -> Vec<&'static str> {
    let written = node.map(|node| node.list(cx.report)).unwrap_or_default();
    let is = |word: &Snippet, mode: &str| word.text().eq_ignore_ascii_case(mode);
    let unknown = written.iter().find(|word| !MODES.iter().any(|mode| is(word, mode)));
    if written.is_empty() || unknown.is_some() {
        let span = unknown.map_or(node.unwrap_or(block).span(), Snippet::span);
        cx.report
            .add(Code::SecureInputInvalidMode, span, "`MODE` must say how the digits are given")
            .help("write `MODE: [dtmf]`, `MODE: [speech]` or `MODE: [dtmf, speech]`");
    }
    MODES.into_iter().filter(|mode| written.iter().any(|word| is(word, mode))).collect()
}

fn cancel(node: &Node, cx: &mut Context) -> Cancel {
    let node = node.expanded(cx.report);
    let mut keys = Keys::of(&node);
    let key = keys.take("dtmf_key").map(|key| key.word(cx.report));
    let keywords = keys.take("keywords").map(|keywords| keywords.list(cx.report)).unwrap_or_default();
    keys.finish_as(Code::SecureInputKeyUnknown, Code::DuplicateKey, cx.report);
    let bad_key = key.as_ref().filter(|key| !matches!(key.text().as_bytes(), [b'0'..=b'9' | b'*' | b'#']));
    if let Some(span) = bad_key.map(Snippet::span).or(node.has_value().then(|| node.value_span())) {
        let help = "write `CANCEL: { dtmf_key: \"*\", keywords: [cancel] }`";
        cx.report.add(Code::VoiceInvalidValue, span, "`CANCEL` takes one key of the keypad, or words").help(help);
    }
    Cancel {
        key: key.map(|key| key.text().to_owned()),
        keywords: keywords.iter().map(|keyword| keyword.text().to_owned()).collect(),
    }
}

fn receipt(line: Option<&CallLine>, keys: &mut Keys, cx: &mut Context) -> Option<Receipt> {
    let variable = keys.take("AS").map(|name| name.word(cx.report)).or_else(|| line?.variable.clone());
    let listed = keys.take("RESULT_FIELDS");
    let span = variable.as_ref().map(Snippet::span).or(listed.map(Node::span))?;
    let written = listed.map(|listed| listed.list(cx.report)).unwrap_or_default();
    let mut fields = IndexSet::<Name>::new();
    for field in &written {
        if field.text().contains('.') || !fields.insert(field.text().into()) {
            report_contract(field.span(), "`RESULT_FIELDS` names top-level keys of the result, each once", cx);
        }
    }
    let Some(variable) = variable.filter(|_| !fields.is_empty()) else {
        report_contract(span, "`AS` and `RESULT_FIELDS` come together", cx);
        return None;
    };
    let variable = written_variable(&variable, Code::SecureInputInvalidResultContract, cx);
    Some(Receipt { variable, fields: fields.into_iter().collect() })
}

fn success_when(node: &Node, cx: &mut Context) -> Vec<(Name, Vec<String>)> {
    let node = node.expanded(cx.report);
    let test = |entry: &Node| {
        let accepted = if entry.is_list() { entry.list(cx.report) } else { vec![entry.word(cx.report)] };
        (entry.key().into(), accepted.iter().map(|text| text.text().to_owned()).collect())
    };
    let tests: Vec<(Name, Vec<String>)> = node.children().iter().map(test).collect();
    let is_blank = |(key, accepted): &(Name, Vec<String>)| key.is_empty() || accepted.iter().all(String::is_empty);
    if tests.is_empty() || tests.iter().any(is_blank) {
        report_contract(node.span(), "`SUCCESS_WHEN` takes keys of the result, each with a text or a list", cx);
    }
    tests
}

fn report_contract(span: Span, message: &str, cx: &mut Context) {
    let help = "write `AS: receipt`, `RESULT_FIELDS: [state, ref]` and `SUCCESS_WHEN: { state: \"ok\" }`";
    cx.report.add(Code::SecureInputInvalidResultContract, span, message).help(help);
}

/// The variable of an `AS` or a `SAVE_AS`. `code` is for one that is no name.
fn written_variable(name: &Snippet, code: Code, cx: &mut Context) -> Name {
    if !is_name(name.text()) {
        cx.report.add(code, name.span(), "this is not the name of a variable").help("use letters, digits and `_`");
    }
    cx.check_mutable(name.text(), name);
    cx.report.mention(NameKind::Variable, NameRole::Written, name);
    let name = Name::from(name.text());
    cx.written.insert(name.clone());
    name
}

fn is_name(text: &str) -> bool {
    let is_letter = |mark: char| mark.is_alphabetic() || mark == '_';
    text.starts_with(is_letter) && text.chars().all(|mark| is_letter(mark) || mark.is_ascii_digit())
}

fn route(node: &Node, cx: &mut Context) -> Option<Snippet> {
    let help = "name a step, and put what should be said in that step";
    for below in node.children() {
        let message = format!("`{}` takes only the name of a step, so this line is skipped", node.key());
        cx.report.add(Code::SecureInputKeyUnknown, below.span(), message).help(help);
    }
    let step = node.has_value().then(|| node.word(cx.report)).filter(|step| !step.text().is_empty());
    if step.is_none() {
        let message = format!("`{}` leads nowhere", node.key());
        cx.report.add(Code::SecureInputEmptyOutcomeRoute, node.span(), message).help(help);
    }
    step
}
