//! Reads the `FIELDS` of a `SECURE_INPUT`.

use super::call::{CallLine, is_call};
use super::{is_name, written_variable};
use crate::compile::content::by_key;
use crate::compile::context::Context;
use crate::compile::{messages, voice};
use crate::diagnostic::Code;
use crate::pattern;
use crate::program::{ByLanguage, Message, SecureField, SecurePrompt, SecureRule};
use crate::source::Span;
use crate::syntax::{Keys, Node};
use crate::value::Name;

/// More than any caller would key in, and it keeps the checks of one field against the others cheap.
const MAX_FIELDS: usize = 64;

/// A field whose name has one of these words stays secret.
const SECRET_WORDS: &[&str] = &[
    "card",
    "cc",
    "cid",
    "csc",
    "cvc",
    "cvn",
    "cvv",
    "exp",
    "expiration",
    "expiry",
    "pan",
    "passcode",
    "password",
    "pin",
    "security",
];

/// Takes `FIELDS`, and the prompts that the block gives to every field.
pub(super) fn read_all(block: &Node, keys: &mut Keys, cx: &mut Context) -> Vec<SecureField> {
    let mut inherited = SecureField::default();
    take_special_prompts(&mut inherited, keys, cx);
    let written = keys.take("FIELDS").map(|fields| cx.lines_below(fields)).unwrap_or_default();
    if written.is_empty() {
        let help = "add `FIELDS:`, and under it `- card:` with a `PROMPT:`";
        cx.report.add(Code::SecureInputMissingPrompt, block.span(), "this block asks for nothing").help(help);
    }
    if let Some(extra) = written.get(MAX_FIELDS) {
        let message = format!("this block has more than {MAX_FIELDS} fields");
        cx.report.add(Code::LimitExceeded, extra.span(), message).help("split it into several steps");
    }
    let mut fields = Vec::new();
    written.iter().take(MAX_FIELDS).for_each(|node| add_field(node, inherited.clone(), &mut fields, cx));
    fields
}

fn add_field(node: &Node, mut field: SecureField, fields: &mut Vec<SecureField>, cx: &mut Context) {
    let Some((head, level)) = node.without_dash().split_first() else { return Keys::new([node]).finish(cx.report) };
    if !is_name(head.key()) || fields.iter().any(|earlier| *earlier.name == *head.key()) {
        let help = "write `- card:`, with its keys on the lines below";
        cx.report.add(Code::InvalidValue, head.span(), "each field needs a name of its own").help(help);
    }
    let head = &*head.expanded_line(cx.report);
    if head.has_value() && !head.key().is_empty() {
        let message = "what follows the name of a secure field has no effect";
        cx.report
            .add(Code::SecureFieldKeyUnknown, head.value_span(), message)
            .help("write its keys on the lines below");
    }
    let mut keys = Keys::new(head.children().iter().chain(level));
    field.name = head.key().into();
    field.prompt = prompt(keys.take("PROMPT"), head.span(), cx);
    take_special_prompts(&mut field, &mut keys, cx);
    field.voice = keys.take("COLLECT").map(|collect| voice::of_secure_field(collect, cx)).unwrap_or_default();
    let validate = keys.take("VALIDATE").map(|rules| rules.expanded(cx.report));
    let (calls, rules): (Vec<&Node>, Vec<&Node>) = rule_nodes(validate.as_deref()).partition(|rule| is_call(rule));
    field.rules = rules.into_iter().filter_map(|node| rule(node, cx)).collect();
    field.save_as = save_as(&field, &mut keys, cx);
    keys.ignore(&["PROGRESS_PROMPT", "SAFE_DETAILS_AS", "READ_ONCE", "RECORD", "SPEECH_AS", "MODE"], cx.report);
    keys.finish_as(Code::SecureFieldKeyUnknown, Code::DuplicateKey, cx.report);
    // A check may read the field itself, and those before it.
    fields.push(field);
    let check = |node: &Node| Some(CallLine::read(node, cx)?.compile(node.child("WITH"), fields, cx));
    let checks = calls.into_iter().filter_map(check).collect();
    if let Some(field) = fields.last_mut() {
        field.checks = checks;
    }
}

fn take_special_prompts(field: &mut SecureField, keys: &mut Keys, cx: &mut Context) {
    for (key, slot) in [("RETRY_PROMPT", &mut field.retry_prompt), ("NO_INPUT_PROMPT", &mut field.no_input_prompt)] {
        if let Some(node) = keys.take(key) {
            *slot = Some(prompt(Some(node), node.span(), cx));
        }
    }
}

/// A text, `{ template: name }`, or texts by language.
fn prompt(node: Option<&Node>, owner: Span, cx: &mut Context) -> SecurePrompt {
    let by_language = node.map(|node| prompts_by_language(&node.expanded(cx.report), cx)).unwrap_or_default();
    let first = by_language.0.first().map(|(_, message)| message.clone());
    if first.is_none() {
        let help = "write `PROMPT: \"Key in the number.\"`, or `PROMPT: { en: \"...\", fr: \"...\" }`";
        cx.report.add(Code::SecureInputMissingPrompt, owner, "there is no text to ask with").help(help);
    }
    SecurePrompt { by_language, otherwise: first.unwrap_or_default() }
}

fn prompts_by_language(node: &Node, cx: &mut Context) -> ByLanguage<Message> {
    let has_text = |node: &Node, cx: &mut Context| !node.text(cx.report).text().trim().is_empty();
    if node.has_value() {
        let message = has_text(node, cx).then(|| messages::message(node, None, cx));
        return message.map(ByLanguage::for_all).unwrap_or_default();
    }
    let mut keys = Keys::of(node);
    let template = keys.take("template").map(|name| named_prompt(name, cx));
    let texts = by_key(keys.rest(), cx);
    let entry = |text: &Node| has_text(text, cx).then(|| (text.key().into(), messages::message(text, None, cx)));
    let mut prompts = ByLanguage(texts.into_values().filter_map(entry).collect());
    prompts.0.extend(template.into_iter().flat_map(|message| ByLanguage::for_all(message).0));
    prompts
}

/// `template:` names a template, or holds one.
fn named_prompt(node: &Node, cx: &mut Context) -> Message {
    let text = node.text(cx.report);
    if is_name(text.text()) { messages::template(&text, cx) } else { messages::text_or_template(node, cx) }
}

/// Each rule of `VALIDATE`, or the key itself if it holds one word.
fn rule_nodes(validate: Option<&Node>) -> impl Iterator<Item = &Node> {
    let written = validate.map(|node| if node.has_value() { std::slice::from_ref(node) } else { node.children() });
    written.unwrap_or_default().iter().flat_map(Node::without_dash).filter(|node| !node.is("WITH") || node.has_value())
}

fn rule(node: &Node, cx: &mut Context) -> Option<SecureRule> {
    if node.is("length") {
        return voice::range(node, cx).map(SecureRule::Length);
    }
    if node.is("regex") {
        return regex_rule(node, cx);
    }
    let word = node.word(cx.report).text().to_lowercase();
    match word.as_str() {
        "luhn" if node.key().is_empty() || node.is("VALIDATE") => Some(SecureRule::Luhn),
        "not_past" if node.is("date_mmYY") => Some(SecureRule::NotPast),
        _ => {
            let help = "use `luhn`, `{ length: 4..4 }`, `{ regex: \"^9\" }`, `{ date_mmYY: \"not_past\" }` or a `CALL`";
            cx.report.add(Code::InvalidValue, node.span(), "this is not a rule of `VALIDATE`").help(help);
            None
        }
    }
}

fn regex_rule(node: &Node, cx: &mut Context) -> Option<SecureRule> {
    let source = node.text(cx.report);
    let compiled = pattern::compile(source.text()).inspect_err(|error| {
        let help = "write it in RE2 syntax, as in \"^9[0-9]{3}$\"";
        cx.report.add(Code::InvalidValue, source.span(), format!("the pattern is refused: {error}")).help(help);
    });
    compiled.ok().map(SecureRule::Regex)
}

/// Takes `NOT_SECRET` and `SAVE_AS`. Any fault leaves the field secret.
fn save_as(field: &SecureField, keys: &mut Keys, cx: &mut Context) -> Option<Name> {
    let is_on = |mark: &&Node| !["false", "no"].contains(&mark.word(cx.report).text().to_lowercase().as_str());
    let mark = keys.take("NOT_SECRET").filter(is_on);
    let variable = keys.take("SAVE_AS");
    let span = mark.or(variable)?.span();
    let has_card_rule = field.rules.iter().any(|rule| matches!(rule, SecureRule::Luhn | SecureRule::NotPast));
    let (message, help) = match mark.and(variable) {
        None => ("`NOT_SECRET` and `SAVE_AS` come together", "write both, or neither"),
        Some(_) if has_card_rule || has_secret_name(&field.name) => {
            ("a card number, expiry date, security code or PIN is always secret", "remove `NOT_SECRET` and `SAVE_AS`")
        }
        Some(variable) => {
            return Some(written_variable(&variable.word(cx.report), Code::SecureInputInvalidNotSecret, cx));
        }
    };
    cx.report.add(Code::SecureInputInvalidNotSecret, span, message).help(help);
    None
}

/// Whether a word of the name, such as of `new_pin`, `cardNumber` or `cvv2`, is one of [`SECRET_WORDS`].
fn has_secret_name(name: &str) -> bool {
    let mut spaced = String::new();
    for (previous, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    let stems = spaced.split(|mark: char| !mark.is_alphabetic()).map(|word| {
        ["number", "num", "code", "date"].iter().find_map(|ending| word.strip_suffix(ending)).into_iter().chain([word])
    });
    stems.flatten().any(|word| SECRET_WORDS.contains(&word))
}
