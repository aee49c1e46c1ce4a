//! The `HANDOFF`, `ROUTING` and `RETURN_HANDLERS` sections.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::compile::content::by_key;
use crate::compile::lowering::{Block, Lowering};
use crate::compile::messages;
use crate::compile::words::after_keyword;
use crate::diagnostic::Code;
use crate::expr::Condition;
use crate::program::{Action, EdgeKind, Message, OnReturn, ResumeIntent, Route};
use crate::source::Snippet;
use crate::syntax::{Form, Keys, Node, unquoted};
use crate::value::{Name, Value};

/// The messages that `HISTORY: auto` keeps when there is no summary.
const AUTO_HISTORY: usize = 5;

#[derive(Clone)]
pub(in crate::compile) struct RouteEntry {
    pub(in crate::compile) route: Arc<Route>,
    pub(super) priority: Option<f64>,
    pub(super) on_failure: Option<OnFailure>,
    /// False for the route made up for a target that `HANDOFF` does not list.
    pub(super) is_declared: bool,
}

/// The `ON_FAILURE` of a route or a delegate.
#[derive(Clone)]
pub(super) enum OnFailure {
    Continue,
    Respond(Arc<Message>),
    Escalate,
}

impl Lowering<'_> {
    pub(in crate::compile) fn read_routes(&mut self, section: Option<&Node>, return_handlers: Option<&Node>) {
        let lines = return_handlers.map(|handlers| self.cx.lines_below(handlers)).unwrap_or_default();
        let handlers = by_key(lines.iter().filter(|line| !line.key().is_empty()), &mut self.cx);
        for (item, mut keys) in section.map(|routes| self.cx.items(routes)).unwrap_or_default() {
            let Some(to) = self.cx.required(&mut keys, &["TO", "AGENT"], item) else { continue };
            let to = to.word(self.cx.report);
            let is_remote = self.is_remote(&mut keys);
            let mut route = self.plain_route(&to, is_remote);
            route.when = self.route_condition(&mut keys);
            route.enabled_when = self.enabled_when(&mut keys);
            route.returns = self.cx.flag(keys.take_any(&["RETURN", "EXPECT_RETURN"]));
            self.route_context(&mut keys, &mut route);
            self.on_return(&mut keys, &handlers, &mut route);
            let on_failure = keys.take("ON_FAILURE").and_then(|action| self.on_failure(action, Code::InvalidValue));
            self.add_route(route, on_failure, keys);
        }
        self.note_idle_return_handlers(lines);
    }

    pub(in crate::compile) fn read_routing(&mut self, section: &Node) {
        for (item, mut keys) in self.cx.items(section) {
            let then = keys.take("THEN").map(|then| then.word(self.cx.report));
            let Some(to) = then.and_then(|then| after_keyword(&then, "ROUTE_TO")) else {
                self.report(Code::Ignored, item.span(), "only a rule with `THEN: ROUTE_TO Agent` has an effect")
                    .help("use `HANDOFF`");
                continue;
            };
            let route = Route { when: self.route_condition(&mut keys), ..self.plain_route(&to, false) };
            keys.take("NAME");
            keys.take_prose("DESCRIPTION", self.cx.report);
            keys.ignore(&["FLAGS", "CONSTRAINTS"], self.cx.report);
            self.add_route(route, None, keys);
        }
    }

    pub(super) fn plain_route(&mut self, to: &Snippet, is_remote: bool) -> Route {
        self.cx.written.insert("handoff_summary".into());
        Route { to: to.text().into(), span: to.span(), target: self.agent_named(to, is_remote), ..Route::default() }
    }

    fn add_route(&mut self, route: Route, on_failure: Option<OnFailure>, mut keys: Keys) {
        let priority = keys.take("PRIORITY").and_then(|priority| priority.number(self.cx.report));
        keys.finish(self.cx.report);
        self.first_routes.entry(route.to.clone()).or_insert(self.routes.len());
        self.routes.push(RouteEntry { route: Arc::new(route), priority, on_failure, is_declared: true });
    }

    /// None for a fallback.
    fn route_condition(&mut self, keys: &mut Keys) -> Option<Condition> {
        let when = self.cx.condition(keys.take("WHEN")?);
        (when.expr().as_constant() != Some(Value::Bool(true))).then(|| self.once_answered(when))
    }

    fn route_context(&mut self, keys: &mut Keys, route: &mut Route) {
        let context = keys.take("CONTEXT").map(|context| context.expanded_line(self.cx.report));
        let lines = context.as_ref().map_or(&[][..], |context| self.cx.lines_below(context));
        let (miscased, lines): (Vec<_>, Vec<_>) =
            lines.iter().partition(|line| line.key().contains(char::is_uppercase));
        for key in miscased {
            let lower = key.key().to_lowercase();
            self.report(
                Code::HandoffContextKeyCase,
                key.span(),
                format!("`{}` is ignored: keys under `CONTEXT` are lower case", key.key()),
            )
            .help(format!("write `{lower}`"))
            .fix(key.span(), lower);
        }
        let mut context = Keys::new(lines);
        let mut take = |key| context.take(key).or(keys.take(key));
        let (pass, summary, history) = (take("PASS"), take("SUMMARY"), take("HISTORY"));
        let names = pass.map(|pass| pass.list(self.cx.report)).unwrap_or_default();
        route.pass = names.iter().filter_map(|name| self.cx.path(name)).collect();
        self.cx.named.extend(route.pass.iter().filter_map(|path| path.first().cloned()));
        self.cx.written.extend(route.pass.iter().filter_map(|path| path.first().cloned()));
        route.summary = summary.map(|summary| self.cx.template(summary));
        route.history = history.and_then(|history| self.history(history, route.summary.is_some()));
        route.set = context.take("set").map(|set| self.cx.assignments(set)).unwrap_or_default();
        context.ignore(&["memory_grants", "grant_memory"], self.cx.report);
        context.finish(self.cx.report);
    }

    /// None keeps every message.
    fn history(&mut self, node: &Node, has_summary: bool) -> Option<usize> {
        let mut keys = Keys::of(node);
        let mode = if node.has_value() { Some(node) } else { keys.take("mode") };
        let count = keys.take("count").and_then(|count| count.whole(0..=u32::MAX, self.cx.report));
        keys.finish(self.cx.report);
        match (mode.map(|mode| mode.word(self.cx.report).text().to_lowercase()).as_deref(), count) {
            (Some("full"), _) => None,
            (Some("none" | "summary_only"), _) => Some(0),
            (Some("auto"), _) => Some(if has_summary { 0 } else { AUTO_HISTORY }),
            (Some("last_n"), Some(count)) => Some(count as usize),
            _ => {
                self.report(
                    Code::HandoffHistoryIgnored,
                    node.value_span(),
                    "this is not understood, so the target sees the full history",
                )
                .help(
                    "write `full`, `none`, `summary_only` or `auto`, or `mode: last_n` and `count` on the lines below",
                )
                .edit(node.map_on_own_lines());
                None
            }
        }
    }

    fn on_return(&mut self, route_keys: &mut Keys, handlers: &IndexMap<Name, &Node>, route: &mut Route) {
        let Some(node) = route_keys.take("ON_RETURN") else { return };
        if !route.returns {
            self.report(
                Code::HandoffOnReturnWithoutReturn,
                node.span(),
                "this route never returns, so `ON_RETURN` never runs",
            )
            .help("add `RETURN: true`");
        }
        let node = node.expanded_line(self.cx.report);
        let mut keys = Keys::of(&node);
        let short = node.has_value().then_some(&*node);
        let mut word = |node: Option<&Node>| node.map(|node| node.word(self.cx.report));
        let (short, action, handler) = (word(short), word(keys.take("action")), word(keys.take("handler")));
        let find = |name: &Snippet| handlers.get(name.text()).copied();
        if let Some(name) = handler.as_ref().filter(|name| find(name).is_none()) {
            self.report(Code::InvalidValue, name.span(), format!("there is no return handler `{}`", name.text()))
                .help("declare it under `RETURN_HANDLERS`");
        }
        let action = action.or(short.clone().filter(|short| find(short).is_none()));
        let mut resumes = action.is_some_and(|action| self.resumes_intent(&action));
        let pairs = keys.take("MAP").or(route_keys.take("MAP")).map(|map| self.name_pairs(map)).unwrap_or_default();
        let map = pairs.iter().filter_map(|(child, parent)| self.mapping(child, Some(parent))).collect();
        let mut body = Block::new(format!("return from {}", route.to), self.start_node(), EdgeKind::Route);
        self.sets(&mut keys, &mut body);
        let mut clear = Vec::new();
        if let Some(handler) = handler.or(short).as_ref().and_then(find) {
            self.facts.return_handlers.insert(handler.key().into());
            let mut keys = self.cx.keys_below(handler);
            clear = keys.take("CLEAR").map(|names| self.cx.cleared_paths(names)).unwrap_or_default();
            self.sets(&mut keys, &mut body);
            self.respond(&mut keys, &mut body);
            resumes |= self.cx.flag(keys.take("RESUME_INTENT"));
            self.cx.flag(keys.take("CONTINUE"));
            keys.finish(self.cx.report);
        }
        let with_last =
            keys.take("resume_with").is_some_and(|it| it.word(self.cx.report).text() != "original_handoff_utterance");
        keys.finish(self.cx.report);
        let resume = resumes.then_some(if with_last { ResumeIntent::OfLastMessage } else { ResumeIntent::AtHandoff });
        route.on_return = OnReturn { clear, map, body: self.add_unless_empty(body), resume };
    }

    /// A return handler is read by the route that names it, so no other is ever looked at.
    fn note_idle_return_handlers(&mut self, handlers: &[Node]) {
        for handler in handlers {
            if !self.facts.return_handlers.contains(handler.key()) {
                self.report(Code::Ignored, handler.span(), "no route names this handler, so it never runs")
                    .help("name it in a route's `ON_RETURN`, or remove it");
            }
        }
    }

    fn resumes_intent(&mut self, action: &Snippet) -> bool {
        let word = action.text().to_lowercase();
        if !["continue", "resume_intent"].contains(&word.as_str()) {
            self.report(
                Code::UnsupportedHandoffOnReturnAction,
                action.span(),
                format!("`{word}` is no action or handler, so it runs as `continue`"),
            )
            .help("write `continue`, `resume_intent`, or a name from `RETURN_HANDLERS`");
        }
        word == "resume_intent"
    }

    pub(super) fn on_failure(&mut self, node: &Node, fault: Code) -> Option<OnFailure> {
        let text = node.code(self.cx.report);
        let quoted = (node.is_quoted() && node.form() == Form::Lines).then(|| text.clone());
        if let Some(words) = after_keyword(&text, "RESPOND").or(quoted) {
            return Some(OnFailure::Respond(Arc::new(messages::inline(&unquoted(&words), &mut self.cx))));
        }
        match text.text().to_uppercase().as_str() {
            "CONTINUE" => Some(OnFailure::Continue),
            "ESCALATE" => Some(OnFailure::Escalate),
            _ => {
                self.report(fault, text.span(), "this is not something to do on a failure")
                    .help("write `CONTINUE`, `ESCALATE` or `RESPOND \"text\"`");
                None
            }
        }
    }
}

impl OnFailure {
    pub(super) fn words(&self) -> Option<Action> {
        if let Self::Respond(message) = self { Some(Action::Say(message.clone())) } else { None }
    }
}
