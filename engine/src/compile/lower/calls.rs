//! `CALL`, and what a declared tool does after each outcome.

use std::sync::Arc;

use super::{Block, Lowering, OnCallFailure, assignments, branches, handlers};
use crate::compile::content::by_key;
use crate::compile::context::Context;
use crate::compile::tools::DeclaredTool;
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::expr::Expr;
use crate::program::{
    Action, BlockId, COLLECT_DATA, CallSite, Callable, EdgeKind, Field, Gather, Recovery, Role, collect_data_form,
};
use crate::source::{Snippet, Span};
use crate::syntax::{DocumentForm, Keys, Node};
use crate::value::{Name, Value};

/// Its name, the place to report it at, and its value.
type Argument = (Name, Span, Expr);

/// A `CALL` key, with the `WITH` and `AS` that stand beside it.
pub(crate) struct WrittenCall<'n> {
    pub(crate) node: &'n Node,
    beside: Vec<&'n Node>,
}

/// What to make of a `WITH` or `AS` that stands beside its `CALL` in the line form, and not under it.
#[derive(Clone, Copy)]
pub(crate) enum Beside {
    Fine,
    NotPortable,
    Error,
}

impl<'n> WrittenCall<'n> {
    pub(crate) fn alone(node: &'n Node) -> Self {
        Self { node, beside: Vec::new() }
    }
}

pub(crate) fn take_call<'n>(cx: &mut Context, keys: &mut Keys<'n>, rule: Beside) -> Option<WrittenCall<'n>> {
    let node = keys.take_any(&["CALL", "call_spec"])?;
    let beside: Vec<_> = ["WITH", "AS"].into_iter().filter_map(|key| keys.take(key)).collect();
    for stray in beside.iter().filter(|stray| stray.form() == DocumentForm::Lines) {
        let code = match rule {
            Beside::Fine => continue,
            Beside::NotPortable => Code::NotPortable,
            Beside::Error => Code::CallKeyMisplaced,
        };
        cx.report
            .add(code, stray.span(), format!("`{}` stands beside its `CALL`", stray.key()))
            .help("indent it under `CALL`");
    }
    Some(WrittenCall { node, beside })
}

/// Takes a block's `CALL`, if it has one, and adds it with no branches of its own.
pub(crate) fn calls(lowering: &mut Lowering, keys: &mut Keys, rule: Beside, block: &mut Block) {
    let site = take_call(&mut lowering.cx, keys, rule).and_then(|call| call_site(lowering, &call, block));
    block.actions.extend(site.map(|site| Action::Call(Arc::new(site))));
}

pub(crate) fn call_site(lowering: &mut Lowering, call: &WrittenCall, block: &Block) -> Option<CallSite> {
    let mut keys = Keys::new(call.node.children().iter().chain(call.beside.iter().copied()));
    let head =
        if call.node.has_value() { Some(call.node) } else { lowering.cx.required(&mut keys, &["tool"], call.node) };
    let (with, result, when) = (keys.take("WITH"), keys.take("AS"), keys.take("WHEN"));
    keys.finish(lowering.cx.report);
    let head = head?.word(lowering.cx.report);
    let (tool, mut arguments) = call_head(lowering, &head)?;
    arguments.extend(with.map(|with| named_arguments(&mut lowering.cx, with)).unwrap_or_default());
    let result = result.and_then(|result| result_name(&mut lowering.cx, result));
    check_arguments(lowering, &tool, head.span(), &arguments, result.is_none());
    let given = arguments.iter().map(|(name, _, value)| (name, value));
    mention_call(lowering, &tool, head.span(), given, NameRole::LeftOut);
    let recovery = match block.approach.failures {
        OnCallFailure::Skipped(instead) => Recovery::Fixed(instead),
        _ => Recovery::Handled {
            handlers: handlers::call_handlers(lowering, block),
            on_fail: Vec::new(),
            result_sees_failure: false,
        },
    };
    let arguments = arguments.into_iter().map(|(name, _, value)| (name, value)).collect();
    Some(CallSite {
        tool,
        arguments,
        result,
        when: when.map(|when| lowering.cx.condition(when)),
        on_success: None,
        recovery,
    })
}

/// `tool`, or `tool(a, name: b)`.
fn call_head(lowering: &mut Lowering, head: &Snippet) -> Option<(Name, Vec<Argument>)> {
    let (name, inside) = match head.text().split_once('(') {
        Some((name, rest)) => (name.trim(), rest.strip_suffix(')')),
        None => (head.text(), Some("")),
    };
    let is_tool_name = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it));
    let Some(inside) = inside.filter(|_| is_tool_name) else {
        lowering
            .report(Code::InvalidValue, head.span(), "this is not a call")
            .help("write `CALL: tool`, or `CALL: tool(name: value)`");
        return None;
    };
    let listed = if inside.trim().is_empty() {
        Vec::new()
    } else {
        Expr::parse_arguments(&head.part(inside), &mut lowering.cx.parsing())
    };
    let parameters = lowering.agent.tools.get(name).map(|callable| &callable.tool.parameters);
    let named = listed.into_iter().enumerate().map(|(position, (written, value))| {
        let inferred = match parameters {
            Some(parameters) => parameters.get(position).map(|parameter| parameter.name.clone()),
            None => value.as_path().and_then(|path| path.last().cloned()),
        };
        if let Some(name) = inferred.as_ref().filter(|_| written.is_none() && parameters.is_none()) {
            let role = NameRole::Tied("an undeclared tool gets an argument of this name");
            lowering.cx.report.mention_variable(role, name, value.span());
        }
        (written.or(inferred).unwrap_or_else(|| format!("argument_{}", position + 1).into()), value.span(), value)
    });
    Some((name.into(), named.collect()))
}

fn named_arguments(cx: &mut Context, with: &Node) -> Vec<Argument> {
    let with = with.expanded_line(cx.report);
    let entries = by_key(cx.lines_below(&with), cx);
    entries.into_iter().map(|(name, entry)| (name, entry.span(), cx.value(entry))).collect()
}

fn result_name(cx: &mut Context, node: &Node) -> Option<Name> {
    let word = node.word(cx.report);
    let mut path = cx.written_path(&word)?;
    if path.len() > 1 {
        cx.report
            .add(Code::InvalidValue, word.span(), "`AS` takes a plain name")
            .help("copy the result into a path with `SET`");
    }
    path.pop()
}

fn check_arguments(lowering: &mut Lowering, tool: &Name, span: Span, arguments: &[Argument], spreads_result: bool) {
    let Some(callable) = lowering.agent.tools.get(tool) else {
        if &**tool == COLLECT_DATA {
            return check_form(&mut lowering.cx, span, arguments);
        }
        lowering.facts.writes_unknown_names |= spreads_result;
        return report_undeclared_tool(lowering, tool, span);
    };
    let is_parameter = |name: &Name| lowering.parameters.contains(&(tool.clone(), name.clone()));
    for (name, span, _) in arguments.iter().filter(|(name, ..)| !is_parameter(name)) {
        lowering.cx.report.offer(*span, callable.tool.parameters.iter().map(|known| &*known.name));
        let near = lowering.cx.report.did_you_mean(name, callable.tool.parameters.iter().map(|known| &*known.name));
        let help = near.unwrap_or_else(|| "add it to the tool's signature".to_owned());
        let message = format!("`{tool}` has no parameter `{name}`, so it is not sent");
        lowering.cx.report.add(Code::ToolUnknownArgument, *span, message).help(help);
    }
    if spreads_result && callable.tool.store_result && lowering.spreading_tools.insert(tool.clone()) {
        let computed = callable.tool.process.result_keys.iter().map(|(key, _)| key);
        for key in callable.tool.result_keys().into_iter().flatten().chain(computed) {
            let role = NameRole::Tied("a call with no `AS` stores a key of its result under this name");
            lowering.cx.report.mention_variable(role, key, span);
            lowering.cx.written.insert(key.clone());
        }
        lowering.facts.writes_unknown_names |= callable.tool.result_keys().is_none();
    }
}

/// Tells an editor of a call, and of the variables that fill its required parameters. `left_out` is the role of one
/// whose argument is not given.
pub(crate) fn mention_call<'a>(
    lowering: &mut Lowering,
    tool: &str,
    span: Span,
    given: impl Iterator<Item = (&'a Name, &'a Expr)>,
    left_out: NameRole,
) {
    let report = &mut *lowering.cx.report;
    report.mention_within(NameKind::Tool, NameRole::Read, tool, span);
    let Some(callable) = lowering.agent.tools.get(tool).filter(|_| report.index.is_some()) else { return };
    let given: std::collections::BTreeMap<_, _> = given.collect();
    for parameter in callable.tool.parameters.iter().filter(|it| it.required && it.default.is_null()) {
        let role = match given.get(&parameter.name).copied().or(parameter.value.as_ref()) {
            None => left_out,
            Some(value) if value.as_path().is_some_and(|path| path == [parameter.name.clone()]) => continue,
            Some(value) if value.as_constant().is_some_and(|constant| !constant.is_null()) => continue,
            Some(_) => NameRole::Tied("a call falls back on the variable of this name when its argument is unset"),
        };
        report.mention_variable(role, &parameter.name, span);
    }
}

pub(crate) fn report_undeclared_tool(lowering: &mut Lowering, tool: &str, span: Span) {
    let near = lowering.cx.report.did_you_mean(tool, lowering.agent.tools.keys().map(|name| &**name));
    let help = near.unwrap_or_else(|| "declare it under `TOOLS`".to_owned());
    lowering
        .report(Code::ToolUndeclared, span, format!("the tool `{tool}` is not declared, so its arguments go unchecked"))
        .help(help);
}

fn check_form(cx: &mut Context, span: Span, arguments: &[Argument]) {
    let fields = arguments.iter().find(|(name, ..)| &**name == "fields");
    let (span, fields) = fields.map_or((span, Some(Value::Null)), |(_, span, fields)| (*span, fields.as_constant()));
    if let Some(Err(fault)) = fields.map(|fields| collect_data_form(&fields)) {
        cx.report
            .add(Code::CollectDataInvalid, span, fault)
            .help("give `fields` a list such as `[{label: \"Email\", type: \"email\"}]`");
    }
}

/// Makes the tools known to calls, and returns the blocks that [`tool_outcomes`] lowers later.
pub(crate) fn declare_tools<'n>(
    lowering: &mut Lowering,
    declarations: Vec<DeclaredTool<'n>>,
) -> Vec<[Option<&'n Node>; 2]> {
    let declare = |DeclaredTool { tool, on_result, on_error }| {
        lowering.parameters.extend(tool.parameters.iter().map(|parameter| (tool.name.clone(), parameter.name.clone())));
        lowering
            .agent
            .tools
            .insert(tool.name.clone(), Callable { tool, on_result: None, on_error: None, asks: Vec::new() });
        [on_result, on_error]
    };
    declarations.into_iter().map(declare).collect()
}

pub(crate) fn tool_outcomes(lowering: &mut Lowering, outcomes: Vec<[Option<&Node>; 2]>) {
    for (index, [on_result, on_error]) in outcomes.into_iter().enumerate() {
        let Some((name, callable)) = lowering.agent.tools.get_index(index) else { continue };
        let required = callable.tool.parameters.iter().filter(|parameter| parameter.required);
        let askable = required.filter_map(|parameter| lowering.top_level_field(&parameter.name));
        let (name, askable): (_, Vec<_>) =
            (name.clone(), askable.filter(|field| !field.is_silent()).cloned().collect());
        let asks = askable
            .into_iter()
            .map(|field| (field.name().clone(), argument_question(lowering, &name, field)))
            .collect();
        let on_result = on_result.map(|node| tool_outcome(lowering, node, &name, EdgeKind::OnSuccess));
        let on_error = on_error.map(|node| tool_outcome(lowering, node, &name, EdgeKind::OnFail));
        if let Some((_, callable)) = lowering.agent.tools.get_index_mut(index) {
            (callable.on_result, callable.on_error, callable.asks) = (on_result, on_error, asks);
        }
    }
}

fn tool_outcome(lowering: &mut Lowering, node: &Node, tool: &str, kind: EdgeKind) -> BlockId {
    let mut block = lowering.anywhere(&format!("tool {tool}/{}", kind.name()), kind).via(kind, tool);
    let mut keys = lowering.cx.keys_below(node);
    assignments::sets(lowering, &mut keys, &mut block);
    branches::action_lists(lowering, &mut keys, branches::Owner::Step, &mut block);
    keys.finish(lowering.cx.report);
    lowering.add(block)
}

fn argument_question(lowering: &mut Lowering, tool: &str, field: Field) -> BlockId {
    let mut block = lowering.anywhere(&format!("tool {tool}/ask {}", field.name()), EdgeKind::OnError);
    ask_aside(lowering, vec![field], &mut block);
    lowering.add(block)
}

/// Asks for these fields now, whatever their own settings say about when.
pub(crate) fn ask_aside(lowering: &mut Lowering, fields: Vec<Field>, block: &mut Block) {
    let needed = |field| Field {
        required: true,
        has_default: false,
        activation: crate::program::Activation::Always,
        extract_only: false,
        unread: false,
        ..field
    };
    let mut gather = Gather::new(Role::Aside, fields.into_iter().map(needed).collect());
    handlers::add_field_handlers(lowering, &mut gather, block);
    block.push(Action::Gather(Arc::new(gather)));
}
