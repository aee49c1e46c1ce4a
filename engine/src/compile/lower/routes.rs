//! The `HANDOFF`, `ROUTING` and `RETURN_HANDLERS` sections.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Block, Lowering, agents, assignments, branches};
use crate::compile::content::by_key;
use crate::compile::context::Context;
use crate::compile::messages;
use crate::compile::words::after_keyword;
use crate::diagnostic::Code;
use crate::expr::Condition;
use crate::program::{Action, BlockId, EdgeKind, Message, OnReturn, ResumeIntent, Route};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Keys, Node, unquoted};
use crate::value::{Name, Value};

/// The messages that `HISTORY: auto` keeps when there is no summary.
const AUTO_HISTORY: usize = 5;

#[derive(Clone)]
pub(crate) struct RouteEntry {
    pub(crate) route: Arc<Route>,
    pub(crate) priority: Option<f64>,
    pub(crate) on_failure: Option<OnFailure>,
    /// False for the route made up for a target that `HANDOFF` does not list.
    pub(crate) is_declared: bool,
}

/// The `ON_FAILURE` of a route or a delegate.
#[derive(Clone)]
pub(crate) enum OnFailure {
    Continue,
    Respond(Arc<Message>),
    Escalate,
}

pub(crate) fn read_routes(lowering: &mut Lowering, section: Option<&Node>, return_handlers: Option<&Node>) {
    let lines = return_handlers.map(|handlers| lowering.cx.lines_below(handlers)).unwrap_or_default();
    let handlers = by_key(lines.iter().filter(|line| !line.key().is_empty()), &mut lowering.cx);
    for (item, mut keys) in section.map(|routes| lowering.cx.items(routes)).unwrap_or_default() {
        let Some(to) = lowering.cx.required(&mut keys, &["TO", "AGENT"], item) else { continue };
        let to = to.word(lowering.cx.report);
        let is_remote = agents::is_remote(&mut lowering.cx, &mut keys);
        let mut route = plain_route(lowering, &to, is_remote);
        route.when = route_condition(lowering, &mut keys);
        route.enabled_when = agents::enabled_when(&mut lowering.cx, &mut keys);
        route.returns = lowering.cx.flag(keys.take_any(&["RETURN", "EXPECT_RETURN"]));
        route_context(&mut lowering.cx, &mut keys, &mut route);
        on_return(lowering, &mut keys, &handlers, &mut route);
        route.on_no_answer = keys.take("ON_NO_ANSWER").and_then(|target| on_no_answer(lowering, target, &route));
        let on_failure =
            keys.take("ON_FAILURE").and_then(|action| on_failure(&mut lowering.cx, action, Code::InvalidValue));
        add_route(lowering, route, on_failure, keys);
    }
    note_idle_return_handlers(lowering, lines);
}

pub(crate) fn read_routing(lowering: &mut Lowering, section: &Node) {
    for (item, mut keys) in lowering.cx.items(section) {
        let then = keys.take("THEN").map(|then| then.word(lowering.cx.report));
        let Some(to) = then.and_then(|then| after_keyword(&then, "ROUTE_TO")) else {
            lowering
                .report(Code::Ignored, item.span(), "only a rule with `THEN: ROUTE_TO Agent` has an effect")
                .help("use `HANDOFF`");
            continue;
        };
        let route = Route { when: route_condition(lowering, &mut keys), ..plain_route(lowering, &to, false) };
        keys.take("NAME");
        keys.take_prose("DESCRIPTION", lowering.cx.report);
        keys.ignore(&["FLAGS", "CONSTRAINTS"], lowering.cx.report);
        add_route(lowering, route, None, keys);
    }
}

pub(crate) fn plain_route(lowering: &mut Lowering, to: &Snippet, is_remote: bool) -> Route {
    lowering.cx.written.insert("handoff_summary".into());
    Route {
        to: to.text().into(),
        span: to.span(),
        target: agents::agent_named(lowering, to, is_remote),
        ..Route::default()
    }
}

fn add_route(lowering: &mut Lowering, route: Route, on_failure: Option<OnFailure>, mut keys: Keys) {
    let priority = keys.take("PRIORITY").and_then(|priority| priority.number(lowering.cx.report));
    keys.finish(lowering.cx.report);
    lowering.first_routes.entry(route.to.clone()).or_insert(lowering.routes.len());
    lowering.routes.push(RouteEntry { route: Arc::new(route), priority, on_failure, is_declared: true });
}

fn on_no_answer(lowering: &mut Lowering, target: &Node, route: &Route) -> Option<BlockId> {
    if route.target.is_some() {
        lowering
            .report(Code::Ignored, target.span(), format!("`{}` is in this program, so it always answers", route.to))
            .help("remove this line, or mark the route `REMOTE: true`");
        return None;
    }
    let outside = agents::node_of(lowering, None, &route.to);
    Some(lowering.on_no_answer(format!("no answer from {}", route.to), outside, target))
}

/// None for a fallback.
fn route_condition(lowering: &mut Lowering, keys: &mut Keys) -> Option<Condition> {
    let when = lowering.cx.condition(keys.take("WHEN")?);
    (when.expr().as_constant() != Some(Value::Bool(true))).then(|| lowering.once_answered(when))
}

fn route_context(cx: &mut Context, keys: &mut Keys, route: &mut Route) {
    let context = keys.take("CONTEXT").map(|context| context.expanded_line(cx.report));
    let lines = context.as_ref().map_or(&[][..], |context| cx.lines_below(context));
    let (miscased, lines): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line.key().contains(char::is_uppercase));
    for key in miscased {
        let lower = key.key().to_lowercase();
        let message = format!("`{}` is ignored: keys under `CONTEXT` are lower case", key.key());
        cx.report
            .add(Code::HandoffContextKeyCase, key.span(), message)
            .help(format!("write `{lower}`"))
            .fix(key.span(), lower);
    }
    let mut context = Keys::new(lines);
    let mut take = |key| context.take(key).or(keys.take(key));
    let (pass, summary, history) = (take("pass"), take("summary"), take("history"));
    let names = pass.map(|pass| pass.list(cx.report)).unwrap_or_default();
    route.pass = names.iter().filter_map(|name| cx.path(name)).collect();
    cx.named.extend(route.pass.iter().filter_map(|path| path.first().cloned()));
    cx.written.extend(route.pass.iter().filter_map(|path| path.first().cloned()));
    route.summary = summary.map(|summary| cx.template(summary));
    route.history = history.and_then(|history| read_history(cx, history, route.summary.is_some()));
    route.set = context.take("set").map(|set| cx.assignments(set)).unwrap_or_default();
    context.ignore(&["memory_grants", "grant_memory"], cx.report);
    context.finish(cx.report);
}

/// None keeps every message.
fn read_history(cx: &mut Context, node: &Node, has_summary: bool) -> Option<usize> {
    let mut keys = Keys::of(node);
    let mode = if node.has_value() { Some(node) } else { keys.take("mode") };
    let count = keys.take("count").and_then(|count| count.whole(0..=u32::MAX, cx.report));
    keys.finish(cx.report);
    match (mode.map(|mode| mode.word(cx.report).text().to_lowercase()).as_deref(), count) {
        (Some("full"), _) => None,
        (Some("none" | "summary_only"), _) => Some(0),
        (Some("auto"), _) => Some(if has_summary { 0 } else { AUTO_HISTORY }),
        (Some("last_n"), Some(count)) => Some(count as usize),
        _ => {
            let message = "this is not understood, so the target sees the full history";
            cx.report
                .add(Code::HandoffHistoryIgnored, node.value_span(), message)
                .help(
                    "write `full`, `none`, `summary_only` or `auto`, or `mode: last_n` and `count` on the lines below",
                )
                .edit(node.map_on_own_lines());
            None
        }
    }
}

fn on_return(lowering: &mut Lowering, route_keys: &mut Keys, handlers: &IndexMap<Name, &Node>, route: &mut Route) {
    let Some(node) = route_keys.take("ON_RETURN") else { return };
    if !route.returns {
        let message = "this route never returns, so `ON_RETURN` never runs";
        lowering.report(Code::HandoffOnReturnWithoutReturn, node.span(), message).help("add `RETURN: true`");
    }
    let node = node.expanded_line(lowering.cx.report);
    let mut keys = Keys::of(&node);
    let short = node.has_value().then_some(&*node);
    let mut word = |node: Option<&Node>| node.map(|node| node.word(lowering.cx.report));
    let (short, action, handler) = (word(short), word(keys.take("action")), word(keys.take("handler")));
    let find = |name: &Snippet| handlers.get(name.text()).copied();
    if let Some(name) = handler.as_ref().filter(|name| find(name).is_none()) {
        lowering
            .report(Code::InvalidValue, name.span(), format!("there is no return handler `{}`", name.text()))
            .help("declare it under `RETURN_HANDLERS`");
    }
    let action = action.or(short.clone().filter(|short| find(short).is_none()));
    let mut resumes = action.is_some_and(|action| resumes_intent(&mut lowering.cx, &action));
    let pairs = keys
        .take("MAP")
        .or(route_keys.take("MAP"))
        .map(|map| agents::name_pairs(&mut lowering.cx, map))
        .unwrap_or_default();
    let map =
        pairs.iter().filter_map(|(child, parent)| agents::mapping(&mut lowering.cx, child, Some(parent))).collect();
    let mut body = Block::new(format!("return from {}", route.to), lowering.start_node(), EdgeKind::Route);
    assignments::sets(lowering, &mut keys, &mut body);
    let mut clear = Vec::new();
    if let Some(handler) = handler.or(short).as_ref().and_then(find) {
        lowering.facts.return_handlers.insert(handler.key().into());
        let mut keys = lowering.cx.keys_below(handler);
        clear = keys.take("CLEAR").map(|names| lowering.cx.cleared_paths(names)).unwrap_or_default();
        assignments::sets(lowering, &mut keys, &mut body);
        branches::respond(&mut lowering.cx, &mut keys, &mut body);
        resumes |= lowering.cx.flag(keys.take("RESUME_INTENT"));
        lowering.cx.flag(keys.take("CONTINUE"));
        keys.finish(lowering.cx.report);
    }
    let with_last =
        keys.take("resume_with").is_some_and(|it| it.word(lowering.cx.report).text() != "original_handoff_utterance");
    keys.finish(lowering.cx.report);
    let resume = resumes.then_some(if with_last { ResumeIntent::OfLastMessage } else { ResumeIntent::AtHandoff });
    route.on_return = OnReturn { clear, map, body: lowering.add_unless_empty(body), resume };
}

/// A return handler is read by the route that names it, so no other is ever looked at.
fn note_idle_return_handlers(lowering: &mut Lowering, handlers: &[Node]) {
    for handler in handlers {
        if !lowering.facts.return_handlers.contains(handler.key()) {
            lowering
                .report(Code::Ignored, handler.span(), "no route names this handler, so it never runs")
                .help("name it in a route's `ON_RETURN`, or remove it");
        }
    }
}

fn resumes_intent(cx: &mut Context, action: &Snippet) -> bool {
    let word = action.text().to_lowercase();
    if !["continue", "resume_intent"].contains(&word.as_str()) {
        let message = format!("`{word}` is no action or handler, so it runs as `continue`");
        cx.report
            .add(Code::UnsupportedHandoffOnReturnAction, action.span(), message)
            .help("write `continue`, `resume_intent`, or a name from `RETURN_HANDLERS`");
    }
    word == "resume_intent"
}

pub(crate) fn on_failure(cx: &mut Context, node: &Node, fault: Code) -> Option<OnFailure> {
    let text = node.code(cx.report);
    let quoted = (node.is_quoted() && node.form() == DocumentForm::Lines).then(|| text.clone());
    if let Some(words) = after_keyword(&text, "RESPOND").or(quoted) {
        return Some(OnFailure::Respond(Arc::new(messages::inline(&unquoted(&words), cx))));
    }
    match text.text().to_uppercase().as_str() {
        "CONTINUE" => Some(OnFailure::Continue),
        "ESCALATE" => Some(OnFailure::Escalate),
        _ => {
            cx.report
                .add(fault, text.span(), "this is not something to do on a failure")
                .help("write `CONTINUE`, `ESCALATE` or `RESPOND \"text\"`");
            None
        }
    }
}

impl OnFailure {
    pub(crate) fn words(&self) -> Option<Action> {
        if let Self::Respond(message) = self { Some(Action::Say(message.clone())) } else { None }
    }
}
