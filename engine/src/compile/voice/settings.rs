//! Readers of single voice settings, whose faults have codes of their own.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::compile::content::by_key;
use crate::compile::context::Context;
use crate::diagnostic::Code;
use crate::syntax::{Keys, Node};
use crate::value::Name;

/// A block of keys, whether they are written below it or in braces.
pub(super) fn block<'n>(node: &'n Node, cx: &mut Context) -> Cow<'n, Node> {
    let node = node.expanded(cx.report);
    if node.has_value() {
        invalid(&node, "a block of keys", "write one `key: value` a line below it, or `{ key: value }`", cx);
    }
    node
}

pub(super) fn name(node: &Node, cx: &mut Context) -> Option<Name> {
    let word = node.word(cx.report);
    if word.text().is_empty() {
        invalid(node, "a name", "write one after the colon, or remove the key", cx);
        return None;
    }
    Some(word.text().into())
}

pub(super) fn whole(node: &Node, range: RangeInclusive<u32>, cx: &mut Context) -> Option<u32> {
    let number = node.word(cx.report).text().parse().ok().filter(|number| range.contains(number));
    if number.is_none() {
        invalid(node, "a whole number", &format!("write one from {} to {}", range.start(), range.end()), cx);
    }
    number
}

/// What the written word means, in any case.
pub(super) fn choice<T: Copy>(node: &Node, choices: &[(&str, T)], code: Code, cx: &mut Context) -> Option<T> {
    let written = node.word(cx.report);
    cx.report.offer(written.span(), choices.iter().map(|&(word, _)| word));
    let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(written.text()));
    if chosen.is_none() {
        let words: Vec<String> = choices.iter().map(|(word, _)| format!("\"{word}\"")).collect();
        let message = format!("`{}` does not take this value here", node.key());
        cx.report.add(code, node.value_span(), message).help(format!("write one of {}", words.join(", ")));
    }
    chosen.map(|&(_, meaning)| meaning)
}

pub(super) fn invalid(node: &Node, expected: &str, help: &str, cx: &mut Context) {
    cx.report.add(Code::VoiceInvalidValue, node.value_span(), format!("`{}` takes {expected}", node.key())).help(help);
}

/// Ends a block that upstream fills with many keys that have no effect here.
pub(super) fn ignore_rest(mut keys: Keys, cx: &mut Context) {
    for node in by_key(keys.rest(), cx).into_values() {
        let help = "check its spelling, or remove it unless the flow also runs upstream";
        cx.report.add(Code::Ignored, node.span(), format!("`{}` has no effect here", node.key())).help(help);
    }
    keys.finish(cx.report);
}
