//! Reads `CALL tool WITH: { ... } AS: name`, the one place where a secure value may be named.

use super::{ROOT, is_name, take_references};
use crate::compile::content::{by_key, sole_placeholder};
use crate::compile::context::Context;
use crate::diagnostic::Code;
use crate::expr::Expr;
use crate::program::{SecureCall, SecureField};
use crate::source::{Snippet, Span};
use crate::syntax::{Node, unquoted, without_comment};
use crate::value::Name;

const CALL: &str = "CALL";

/// The parts of the line.
pub(super) struct CallLine {
    tool: Snippet,
    with: Option<Node>,
    pub(super) variable: Option<Snippet>,
}

pub(super) fn is_call(node: &Node) -> bool {
    let head = if node.key().is_empty() { node.raw() } else { node.key() };
    head.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(CALL))
}

impl CallLine {
    /// `None` if it names no tool.
    pub(super) fn read(node: &Node, cx: &mut Context) -> Option<CallLine> {
        let line = without_comment(&node.line(), cx.report);
        let after_call = line.text().get(CALL.len()..)?.trim_start_matches(':').trim_start();
        let (tool, rest) = after_call.split_once(char::is_whitespace).unwrap_or((after_call, ""));
        let (with, last) = rest.split_at(rest.rfind('}').map_or(0, |closing| closing + 1));
        let with = (!with.is_empty()).then(|| Node::from_line(line.part(with.trim())));
        let last = (!last.trim().is_empty()).then(|| Node::from_line(line.part(last.trim())));
        let is_well_formed = with.iter().all(|with| with.is("WITH")) && last.iter().all(|last| last.is("AS"));
        if !is_well_formed || tool.contains('(') {
            let help = "write `CALL pay WITH: { card: \"{{secure.card}}\" }`";
            cx.report.add(Code::SyntaxError, line.span(), "this is not a tool and its arguments").help(help);
        }
        let variable = last.filter(|_| is_well_formed).map(|last| last.word(cx.report));
        let with = with.filter(|_| is_well_formed);
        (!tool.is_empty()).then(|| CallLine { tool: line.part(tool), with, variable })
    }

    /// `with_below` is a `WITH` on a line of its own. `known` are the fields collected by the time of the call.
    pub(super) fn compile(self, with_below: Option<&Node>, known: &[SecureField], cx: &mut Context) -> SecureCall {
        let lists = self.with.iter().chain(with_below);
        let arguments = lists.flat_map(|with| arguments(&with.expanded(cx.report), known, cx)).collect();
        SecureCall { tool: self.tool.text().into(), span: self.tool.span(), arguments }
    }
}

fn arguments(with: &Node, known: &[SecureField], cx: &mut Context) -> Vec<(Name, Expr)> {
    if with.has_value() {
        let help = "write `WITH: { card: \"{{secure.card}}\" }`";
        cx.report.add(Code::InvalidValue, with.value_span(), "`WITH` takes named arguments").help(help);
    }
    by_key(with.children(), cx).into_iter().map(|(name, node)| (name, argument(node, known, cx))).collect()
}

fn argument(node: &Node, known: &[SecureField], cx: &mut Context) -> Expr {
    let first_use = cx.uses.len();
    let value = cx.value(node);
    let mut whole_references = Vec::new();
    find_whole_references(node, &mut whole_references, cx);
    take_references(first_use, cx);
    value.each_path(&mut |names, span| {
        if names.first().is_none_or(|root| &**root != ROOT) {
            return;
        }
        let is_within = |whole: &Span| whole.bytes().contains(&span.bytes().start);
        let later = whole_references.partition_point(|whole| whole.bytes().end <= span.bytes().start);
        if !whole_references.get(later).is_some_and(is_within) {
            cx.report
                .add(Code::SecureEmbeddedPlaceholder, span, "a secure value must be the whole of an argument")
                .help("write `card: \"{{secure.card}}\"`, and let the tool join it to anything else");
        } else if let Some(field) = names.get(1).filter(|field| known.iter().all(|known| known.name != **field)) {
            report_unknown_field(field, span, known, cx);
        }
    });
    value
}

/// The values, at any depth and in order, that are just `"{{secure.x}}"` or `secure.x`.
fn find_whole_references(node: &Node, found: &mut Vec<Span>, cx: &mut Context) {
    if !node.has_value() {
        return node.children().iter().for_each(|child| find_whole_references(child, found, cx));
    }
    let code = node.code(cx.report);
    let text = unquoted(&code);
    let is_padded = text.text() != text.text().trim();
    let path = sole_placeholder(&text).filter(|_| !is_padded).unwrap_or(text);
    if path.text().split_once('.').is_some_and(|(root, field)| root == ROOT && is_name(field)) {
        found.push(code.span());
    }
}

fn report_unknown_field(field: &str, span: Span, known: &[SecureField], cx: &mut Context) {
    let near = cx.report.did_you_mean(field, known.iter().map(|field| &*field.name));
    let help = near.unwrap_or_else(|| "name one of the block's `FIELDS` that is asked before this call".to_owned());
    cx.report.add(Code::SecureUnknownField, span, format!("no field `{field}` has been collected here")).help(help);
}
