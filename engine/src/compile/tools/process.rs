//! A tool's `process:` block.

use std::collections::BTreeSet;

use super::block;
use crate::compile::context::Context;
use crate::compile::messages;
use crate::diagnostic::{Code, NameRole};
use crate::expr::{Condition, Expr};
use crate::program::{Parameter, Process, Unmet};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Keys, Node, unquoted};
use crate::value::Name;

pub(super) fn read(node: &Node, parameters: &[Parameter], cx: &mut Context) -> Process {
    let stages = block(node, cx.report);
    let mut keys = Keys::of(&stages);
    let mut process = keys.take("before").map(|stage| before(stage, parameters, cx)).unwrap_or_default();
    process.result_keys = keys.take("after").map(|stage| after(stage, cx)).unwrap_or_default();
    keys.finish(cx.report);
    process
}

/// The expression of a key that takes nothing else, where quotes around the whole of it are only a wrapping.
pub(super) fn expression(node: &Node, cx: &mut Context) -> Expr {
    if !node.is_quoted() || node.raw().contains("{{") {
        return cx.value(node);
    }
    let code = node.code(cx.report);
    if node.form() == DocumentForm::Yaml {
        return Expr::parse_value(&code, &mut cx.parsing());
    }
    let inner = unquoted(&code);
    let quote = code.text().get(..1).unwrap_or_default();
    let escaped_quote = format!("\\{quote}");
    let text = if inner.text().replace(&escaped_quote, "").contains(quote) {
        // `"a" + "b"` only begins and ends with a quote.
        code.clone()
    } else {
        Snippet::new(inner.text().replace(&escaped_quote, quote), inner.span())
    };
    Expr::parse_value(&text, &mut cx.parsing())
}

fn before(node: &Node, parameters: &[Parameter], cx: &mut Context) -> Process {
    let stage = block(node, cx.report);
    let mut keys = Keys::of(&stage);
    let first_use = cx.uses.len();
    let arguments = keys.take("params").map(|params| computed(params, cx)).unwrap_or_default();
    let requirements = keys.take("require").map(|require| requirements(require, cx)).unwrap_or_default();
    let names = parameters.iter().map(|parameter| &parameter.name).chain(arguments.iter().map(|(name, _)| name));
    let names: BTreeSet<&Name> = names.collect();
    // Arguments are not the agent's variables, so the lints on those must not see them.
    for argument in cx.uses.extract_if(first_use.., |read| names.contains(&read.root)) {
        argument.mention_as(NameRole::Local, cx.report);
    }
    let on_fail = keys.take("on_fail").map(|on_fail| unmet(on_fail, cx)).unwrap_or_default();
    keys.ignore(&["use"], cx.report);
    keys.finish(cx.report);
    Process { arguments, requirements, on_fail, result_keys: Vec::new() }
}

fn after(node: &Node, cx: &mut Context) -> Vec<(Name, Expr)> {
    let stage = block(node, cx.report);
    let mut keys = Keys::of(&stage);
    let result_keys = keys.take("result").map(|result| computed(result, cx)).unwrap_or_default();
    keys.ignore(&["on_fail", "use"], cx.report);
    keys.finish(cx.report);
    result_keys
}

fn computed(node: &Node, cx: &mut Context) -> Vec<(Name, Expr)> {
    let block = block(node, cx.report);
    let (entries, strays): (Vec<&Node>, Vec<&Node>) = block.children().iter().partition(|line| !line.key().is_empty());
    Keys::new(strays).finish(cx.report);
    entries.into_iter().map(|entry| (entry.key().into(), expression(entry, cx))).collect()
}

fn requirements(node: &Node, cx: &mut Context) -> Vec<Condition> {
    let list = node.expanded_line(cx.report);
    if !list.is_list() {
        return vec![cx.condition(&list)];
    }
    let condition = |item: &Node| match item.children() {
        // The colon of `a ? b : c` was taken for a key's.
        [entry] if !entry.key().is_empty() => cx.condition_from(&entry.line()),
        _ => cx.condition(item),
    };
    list.children().iter().map(condition).collect()
}

/// `reask("text")` and its kin. Anything else is the text itself.
fn unmet(node: &Node, cx: &mut Context) -> Unmet {
    let written = node.word(cx.report);
    let call = written.text().strip_suffix(')').and_then(|call| call.split_once('('));
    let (action, argument) = call.unwrap_or((written.text(), ""));
    let text = match action.trim_end().to_lowercase().as_str() {
        "warn" => return Unmet::GoOn,
        "use_original" => return Unmet::UseOriginal,
        "block" | "reask" | "fallback" => unquoted(&written.part(argument.trim())),
        other if call.is_some() && !other.contains(' ') => {
            let help = "write `reask(\"text\")`, `block(\"text\")`, `warn(\"text\")` or `use_original`";
            cx.report.add(Code::InvalidValue, written.span(), format!("`on_fail` cannot be `{action}`")).help(help);
            return Unmet::Halt;
        }
        _ => written.clone(),
    };
    if text.text().is_empty() { Unmet::Halt } else { Unmet::SayAndHalt(Box::new(messages::inline(&text, cx))) }
}
