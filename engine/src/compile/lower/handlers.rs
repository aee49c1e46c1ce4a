//! `ON_ERROR`. A handler is read once; its `THEN` becomes an edge from each step that can raise its error.

use super::targets::EscalationTerms;
use super::{Block, Lowering, OnCallFailure, assignments, branches, handoffs};
use crate::compile::context::Context;
use crate::compile::words::{after_keyword, item_entries};
use crate::diagnostic::{Code, Edit, RewritePiece, nearest};
use crate::program::{
    Action, Announcement, Backoff, BlockId, Catches, Checkpoint, EdgeKind, Entry, EscalationReason, Gather, Handler,
    NodeId, Retry, Role, RouteOrigin,
};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};

const MAX_RETRIES: u32 = 10;

#[derive(Clone)]
pub(crate) struct HandlerEntry {
    span: Span,
    catches: Catches,
    is_the_steps: bool,
    /// Its `SET`s alone.
    assignments: BlockId,
    body: BlockId,
    responds: bool,
    retry: Retry,
    then: Then,
}

#[derive(Clone)]
enum Then {
    /// True if it is written, and not just the default.
    Continue(bool),
    RetryStep,
    Backtrack(NodeId),
    Complete,
    Escalate(EscalationTerms),
    Handoff(Snippet),
}

impl Then {
    fn name(&self) -> &'static str {
        match self {
            Self::Continue(_) => Handler::CONTINUE,
            Self::RetryStep => "retry_step",
            Self::Backtrack(_) => "backtrack",
            Self::Complete => "complete",
            Self::Escalate(_) => "escalate",
            Self::Handoff(_) => "handoff",
        }
    }
}

/// Puts these handlers before those already known, best match first, and returns how many there are.
pub(crate) fn read_handlers(lowering: &mut Lowering, section: &Node, step: Option<&Block>) -> usize {
    let entries = lowering.cx.lines_below(section).iter();
    let mut handlers: Vec<_> = entries.filter_map(|entry| read_handler(lowering, entry, step)).collect();
    handlers.sort_by_key(|handler| handler.catches.rank());
    let count = handlers.len();
    lowering.handlers.splice(..0, handlers);
    count
}

/// `type:` with a block, `type: ACTION`, or `- TYPE: type` with its keys.
fn read_handler(lowering: &mut Lowering, entry: &Node, step: Option<&Block>) -> Option<HandlerEntry> {
    let (kind, mut keys, short_action) = if entry.key().is_empty() {
        let mut keys = Keys::new(item_entries(entry));
        (lowering.cx.required(&mut keys, &["TYPE"], entry)?.word(lowering.cx.report), keys, None)
    } else {
        (Snippet::new(entry.key(), entry.span()), Keys::of(entry), entry.has_value().then_some(entry))
    };
    let subtypes =
        keys.take_any(&["SUBTYPE", "SUBTYPES"]).map(|subtypes| subtypes.list(lowering.cx.report)).unwrap_or_default();
    let subtypes = subtypes.iter().map(|subtype| subtype.text().to_lowercase().into()).collect();
    let catches = Catches { kind: error_type(&mut lowering.cx, &kind, entry), subtypes };
    let name = format!("on_error {}", catches.label());
    let parent =
        step.map_or_else(|| Block::new(&name, lowering.start_node(), EdgeKind::OnError), |step| step.child(&name));
    let mut assignments = parent.child("set");
    assignments::sets(lowering, &mut keys, &mut assignments);
    let assignments = lowering.add(assignments);
    let mut body = parent.with([Action::Run(assignments)]);
    branches::respond(&mut lowering.cx, &mut keys, &mut body);
    let responds = body.ends_by(|last| matches!(last, Action::Say(_)));
    let retry = retry(&mut lowering.cx, &mut keys);
    let then = keys.take("THEN");
    if let Some((short, _)) = short_action.zip(then) {
        lowering
            .report(Code::DuplicateKey, short.value_span(), "the `THEN` below replaces this action")
            .help("remove one of them");
    }
    let action = then.or(short_action);
    let then = handler_action(lowering, action, &mut keys);
    keys.finish(lowering.cx.report);
    let span = action.map_or(kind.span(), Node::value_span);
    Some(HandlerEntry {
        span,
        catches,
        is_the_steps: step.is_some(),
        assignments,
        body: lowering.add(body),
        responds,
        retry,
        then,
    })
}

fn error_type(cx: &mut Context, written: &Snippet, entry: &Node) -> Option<crate::value::Name> {
    let kind = written.text().to_lowercase();
    if kind != "default" && !Catches::KINDS.contains(&kind.as_str()) {
        let help = match kind.as_str() {
            "invalid_input" => "write `validation_error`".to_owned(),
            Catches::MAX_RETRIES | Catches::NO_OPTIONS => format!("write `validation_error`, with `SUBTYPE: {kind}`"),
            _ => match nearest(&kind, Catches::KINDS) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("write `tool_error`, with `SUBTYPE: {kind}`"),
            },
        };
        let message = format!("no error has the type `{kind}`, so this handler never runs");
        cx.report.add(Code::OnErrorHandlerTypeDrift, written.span(), message).help(help).edit(as_subtype(&kind, entry));
    }
    (kind != "default").then(|| kind.into())
}

fn retry(cx: &mut Context, keys: &mut Keys) -> Retry {
    const BACKOFFS: [(&str, Backoff); 3] =
        [("fixed", Backoff::Fixed), ("linear", Backoff::Linear), ("exponential", Backoff::Exponential)];
    let mut whole =
        |key| keys.take(key).and_then(|node| Some((node.whole(0..=u32::MAX, cx.report)?, node.value_span())));
    let (times, delay, max_delay) = (whole("RETRY"), whole("RETRY_DELAY"), whole("RETRY_MAX_DELAY"));
    if let Some((_, span)) = times.filter(|&(times, _)| times > MAX_RETRIES) {
        cx.report
            .add(Code::Ignored, span, format!("a call is tried again at most {MAX_RETRIES} times"))
            .help(format!("write `RETRY: {MAX_RETRIES}`"));
    }
    Retry {
        times: times.map_or(0, |(times, _)| times.min(MAX_RETRIES)),
        delay_ms: delay.map_or(1000, |(delay, _)| delay),
        max_delay_ms: max_delay.map_or(60_000, |(delay, _)| delay),
        backoff: keys.take("RETRY_BACKOFF").and_then(|node| cx.one_of(node, &BACKOFFS)).unwrap_or(Backoff::Fixed),
    }
}

fn handler_action(lowering: &mut Lowering, action: Option<&Node>, keys: &mut Keys) -> Then {
    let Some(action) = action.map(|action| action.word(lowering.cx.report)) else { return Then::Continue(false) };
    let mut target = |rest: Snippet, key| {
        keys.take(key).map(|node| node.word(lowering.cx.report)).or((!rest.text().is_empty()).then_some(rest))
    };
    let word =
        action.text().split(|it: char| it.is_whitespace() || it == ':').next().unwrap_or_default().to_uppercase();
    let rest = after_keyword(&action, &word).unwrap_or_default();
    let fault = match (word.as_str(), rest.text()) {
        ("CONTINUE", "") => return Then::Continue(true),
        ("RETRY_STEP", "") => return Then::RetryStep,
        ("COMPLETE", "") => return Then::Complete,
        ("ESCALATE", _) => return Then::Escalate(lowering.escalation(&rest)),
        ("HANDOFF", _) => match target(rest, "HANDOFF_TARGET") {
            Some(agent) => {
                handoffs::route_to(lowering, &agent);
                return Then::Handoff(agent);
            }
            None => ("`HANDOFF` names no agent".to_owned(), "write `THEN: HANDOFF Agent`"),
        },
        ("BACKTRACK", _) => match target(rest, "BACKTRACK_TO") {
            Some(step) => {
                lowering.mention_step(&step);
                let node = lowering.step_node(step.text());
                node.is_none().then(|| lowering.report_unknown_step(&step, Code::OnErrorActionInvalid));
                return node.map_or(Then::Continue(true), Then::Backtrack);
            }
            None => ("`BACKTRACK` names no step".to_owned(), "add `BACKTRACK_TO: step`"),
        },
        _ => (
            format!("`{}` is not something that a handler can do", action.text()),
            "use `CONTINUE`, `RETRY_STEP`, `COMPLETE`, `ESCALATE`, `HANDOFF Agent`, or `BACKTRACK` with `BACKTRACK_TO: step`",
        ),
    };
    lowering.report(Code::OnErrorActionInvalid, action.span(), fault.0).help(fault.1);
    Then::Continue(true)
}

/// Gives a GATHER the handlers of the errors that it can raise.
pub(crate) fn add_field_handlers(lowering: &mut Lowering, gather: &mut Gather, block: &Block) {
    gather.at_limit = limit_handler(lowering, gather, block);
    let catches =
        |it: &&HandlerEntry| gather.has_menu && it.catches.matches(Catches::VALIDATION, Some(Catches::NO_OPTIONS));
    let entry = lowering.handlers.iter().find(catches).cloned();
    gather.without_options = entry.map(|entry| handler(lowering, &entry, Catches::NO_OPTIONS, block));
}

/// The handler for a field of `gather` that reaches `max_retries`.
fn limit_handler(lowering: &mut Lowering, gather: &Gather, block: &Block) -> Option<Handler> {
    let (_, span) = gather.fields.values().find_map(|field| field.max_retries)?;
    let entry = lowering
        .handlers
        .iter()
        .find(|it| it.catches.matches(Catches::VALIDATION, Some(Catches::MAX_RETRIES)))?
        .clone();
    let Role::TopLevel { inline } = gather.role else {
        return Some(handler(lowering, &entry, Catches::MAX_RETRIES, block));
    };
    if entry.responds || !matches!(entry.then, Then::Continue(false)) {
        let runs = if inline {
            "no part of the handler runs"
        } else {
            "only the handler's `SET` runs, not its `RESPOND` or `THEN`"
        };
        lowering
            .report(Code::GatherHandlerNotRun, span, format!("with no FLOW, {runs} at this limit"))
            .help("gather the field in a FLOW step, or have the `SET` fire a `COMPLETE` rule or an `ESCALATE` trigger");
    }
    let HandlerEntry { catches, assignments, retry, .. } = entry;
    Some(Handler {
        catches,
        is_the_steps: false,
        body: assignments,
        retry,
        action: Handler::CONTINUE,
        then: assignments,
    })
}

/// The handlers that a call's failure could reach.
pub(crate) fn call_handlers(lowering: &mut Lowering, block: &Block) -> Vec<Handler> {
    if !lowering.may_repeat(lowering.handlers.len(), block) {
        return Vec::new();
    }
    let is_for_calls = |entry: &&HandlerEntry| {
        let is_tools =
            |kind| Catches::KINDS.contains(&kind) && ![Catches::VALIDATION, Catches::ROUTING].contains(&kind);
        block.approach.failures == OnCallFailure::Handled && entry.catches.kind.as_deref().is_none_or(is_tools)
    };
    let entries: Vec<_> = lowering.handlers.iter().filter(is_for_calls).cloned().collect();
    entries.iter().map(|entry| handler(lowering, entry, Catches::TOOL, block)).collect()
}

pub(crate) fn routing_handler(lowering: &mut Lowering, block: &Block) -> Option<Handler> {
    let entry = lowering.handlers.iter().find(|entry| entry.catches.matches(Catches::ROUTING, None))?.clone();
    (block.approach.failures != OnCallFailure::Unhandled).then(|| handler(lowering, &entry, Catches::ROUTING, block))
}

/// A handler as it applies to errors of kind `raised`, where `block` runs.
fn handler(lowering: &mut Lowering, entry: &HandlerEntry, raised: &'static str, block: &Block) -> Handler {
    let key = (block.approach.from, raised, entry.body);
    if let Some(handler) = lowering.lowered_handlers.get(&key) {
        return handler.clone();
    }
    let is_field = [Catches::MAX_RETRIES, Catches::NO_OPTIONS].contains(&raised);
    let label = if is_field { raised.to_owned() } else { entry.catches.label() };
    let mut then = block.child(&format!("after {label}")).via(EdgeKind::OnError, &label);
    then.approach.failures = OnCallFailure::Unhandled;
    if !is_field && !entry.responds && matches!(entry.then, Then::Continue(_) | Then::RetryStep) {
        then.push(Action::Announce(Announcement::Error));
    }
    match entry.then.clone() {
        Then::Continue(_) => lowering.stay(entry.span, &mut then),
        Then::RetryStep if is_field => {
            lowering.stay(entry.span, &mut then);
            then.push(Action::AskByPrompt);
        }
        Then::RetryStep => lowering.reenter(Entry::Checked, entry.span, &mut then),
        Then::Backtrack(step) => lowering.enter(step, Entry::Checked, entry.span, &mut then),
        Then::Complete => {
            lowering.constrain(Checkpoint::Completing, &mut then);
            lowering.finish(entry.span, &mut then);
        }
        Then::Escalate(mut escalation) => {
            escalation.reason = escalation.reason.or(is_field.then_some(EscalationReason::FailedField));
            lowering.escalate(escalation, entry.span, &mut then);
        }
        Then::Handoff(agent) => {
            handoffs::hand_off_to(lowering, &agent, RouteOrigin::Named, &mut then);
            then.push(Action::Reenter(Entry::Checked));
        }
    }
    let HandlerEntry { catches, is_the_steps, body, retry, .. } = entry.clone();
    let handler = Handler { catches, is_the_steps, body, retry, action: entry.then.name(), then: lowering.add(then) };
    lowering.lowered_handlers.insert(key, handler.clone());
    handler
}

/// Puts a handler that is named for a known subtype under that subtype's type.
fn as_subtype(subtype: &str, handler: &Node) -> Option<Edit> {
    let kind = match subtype {
        Catches::MAX_RETRIES | Catches::NO_OPTIONS => Catches::VALIDATION,
        "tool_timeout" | "rate_limit" | "auth_failure" | "network_error" => Catches::TOOL,
        _ => return None,
    };
    let is_plain_block =
        !handler.is_item() && !handler.has_value() && handler.child("SUBTYPE").or(handler.child("SUBTYPES")).is_none();
    let first_key = handler.children().first().filter(|_| is_plain_block)?.span();
    let pieces = vec![kind.into(), ":".into(), RewritePiece::LevelWith(first_key), "SUBTYPE: ".into(), subtype.into()];
    Some(Edit::Rewrite(handler.line().span(), pieces))
}
