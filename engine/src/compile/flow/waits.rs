//! The parts of a step that wait for the user: `GATHER`, `SECURE_INPUT` and `ON_INPUT`.

use std::sync::Arc;

use super::buttons;
use crate::compile::context::Context;
use crate::compile::fields::Definitions;
use crate::compile::lower::{Block, Lowering, branches, calls, handlers};
use crate::compile::{messages, secure};
use crate::diagnostic::{Code, NameRole};
use crate::expr::Condition;
use crate::program::{Action, EdgeKind, Gather, Message, MessageWait, Role, Secure, Step};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};

pub(super) fn step_gather(
    lowering: &mut Lowering,
    keys: &mut Keys,
    definitions: &Definitions,
    block: &Block,
) -> Option<Gather> {
    let Some(node) = keys.take("GATHER") else {
        const FOR_A_GATHER: [&str; 4] = ["PRESENT", "PROMPT", "CORRECTIONS", "COMPLETE_WHEN"];
        keys.withhold(&FOR_A_GATHER);
        for key in FOR_A_GATHER.into_iter().filter_map(|key| keys.take(key)) {
            let message = format!("`{}` has no effect in a step with no `GATHER`", key.key());
            lowering.report(Code::UnknownKey, key.span(), message).help("to say something, use `RESPOND`");
        }
        return None;
    };
    let corrections = lowering.cx.flag(keys.take("CORRECTIONS"));
    let mut written = definitions.step_gather(node, corrections, &mut lowering.cx);
    if lowering.may_repeat(definitions.listener_count(), block) {
        definitions.add_listeners(&mut written.fields);
    }
    written.fields.iter().for_each(|field| lowering.note_field(field));
    let mut gather = Gather::new(Role::Step, written.fields);
    lowering.cx.named.extend(gather.fields.keys().cloned());
    gather.corrections = corrections;
    let own_prompt = keys.take("PROMPT").map(|prompt| messages::message(prompt, None, &mut lowering.cx));
    gather.prompt = written.prompt.or(own_prompt);
    gather.present = keys.take("PRESENT").map(|present| messages::message(present, None, &mut lowering.cx));
    gather.controls = messages::controls(keys, &mut lowering.cx);
    let complete_when = keys.take("COMPLETE_WHEN").map(|condition| lowering.cx.condition(condition));
    gather.complete_when = complete_when.map(|it| it.bare_names_mean_is_set(&|name| gather.fields.contains_key(name)));
    handlers::add_field_handlers(lowering, &mut gather, block);

    let is_bounded =
        gather.at_limit.is_some() || block.actions.iter().any(|action| matches!(action, Action::CountEntry));
    for (_, span) in
        gather.fields.values().filter(|field| !is_bounded && !field.is_silent()).filter_map(|it| it.max_retries)
    {
        lowering
            .report(Code::GatherRetriesUnhandled, span, "nothing happens at this limit, so the field is asked for ever")
            .help("add an `ON_ERROR` handler for `validation_error`, or `MAX_ATTEMPTS` and `ON_EXHAUSTED`");
    }
    Some(gather)
}

/// Adds the step's `GATHER` or its `SECURE_INPUT`.
pub(super) fn collect(lowering: &mut Lowering, keys: &mut Keys, gather: Option<&Arc<Gather>>, block: &mut Block) {
    if let Some(attachment) = keys.take("AWAIT_ATTACHMENT") {
        let message = "no file can be sent here, so the step takes `ON_TIMEOUT` at once";
        lowering
            .report(Code::UnsupportedStepKey, attachment.span(), message)
            .help("ask for a reference or a link with `GATHER`");
        if let Some(target) = attachment.child("ON_TIMEOUT").or(keys.take("ON_TIMEOUT")) {
            let mut timeout = block.child("on_timeout").via(EdgeKind::OnTimeout, "no attachment");
            lowering.go(target, &mut timeout);
            block.push(Action::Run(lowering.add(timeout)));
        }
    }
    block.actions.extend(gather.cloned().map(Action::Gather));
    let Some(node) = keys.take("SECURE_INPUT") else { return };
    if gather.is_some() {
        lowering
            .report(Code::InvalidValue, node.span(), "a step cannot have both `GATHER` and `SECURE_INPUT`")
            .help("give each a step");
    }
    secure_input(lowering, node, block);
}

fn secure_input(lowering: &mut Lowering, node: &Node, block: &mut Block) {
    let (input, routes) = secure::read(node, &mut lowering.cx);
    for call in input.fields.iter().flat_map(|field| &field.checks).chain([&input.delivery]) {
        let given = call.arguments.iter().map(|(name, value)| (name, value));
        let left_out =
            NameRole::Tied("a secure call takes an argument from the variable of this name; add it to `WITH`");
        calls::mention_call(lowering, &call.tool, call.span, given, left_out);
        if !call.tool.is_empty() && !lowering.agent.tools.contains_key(&call.tool) {
            calls::report_undeclared_tool(lowering, &call.tool, call.span);
        }
    }
    let mut route = |target: Option<Snippet>, kind: EdgeKind| {
        let mut route = block.child(&format!("secure {}", kind.name())).via(kind, "secure input");
        lowering.go_to(&target?, &mut route);
        Some(lowering.add(route))
    };
    let (on_success, on_fail) =
        (route(routes.on_success, EdgeKind::OnSuccess), route(routes.on_fail, EdgeKind::OnFail));
    let (on_timeout, on_cancel) =
        (route(routes.on_timeout, EdgeKind::OnTimeout), route(routes.on_cancel, EdgeKind::OnCancel));
    let failed =
        Action::Fail { code: "secure_input_failed", message: "the secure input failed, and the step has no ON_FAIL" };
    let on_fail = on_fail.unwrap_or_else(|| lowering.add(block.child("secure failed").with([failed])));
    let (on_timeout, on_cancel) = (on_timeout.unwrap_or(on_fail), on_cancel.unwrap_or(on_fail));
    let on_success = on_success.unwrap_or_else(|| lowering.add(block.child("secure done")));
    block.push(Action::Secure(Arc::new(Secure { input, on_success, on_fail, on_timeout, on_cancel })));
}

/// Adds `ON_INPUT` and the wait for a button. Returns true if the step may wait there.
pub(super) fn listen(
    lowering: &mut Lowering,
    keys: &mut Keys,
    step: &mut Step,
    question: Option<Arc<Message>>,
    has_then: bool,
    block: &mut Block,
) -> bool {
    step.button_handlers =
        keys.take("ON_ACTION").map(|node| buttons::button_handlers(lowering, node, block)).unwrap_or_default();
    let node = keys.take("ON_INPUT");
    let on_input = node.map(|node| branches::branches(lowering, node, EdgeKind::OnInput, block)).unwrap_or_default();
    let on_input = branches::close(lowering, on_input, || Some(Action::CarryOn));
    let exit_when = keys.take("EXIT_WHEN").and_then(|condition| exit_condition(&mut lowering.cx, condition));
    let has_else = on_input.iter().any(|branch| branch.condition.is_none());
    match node {
        Some(node) if step.gather.is_some() => drop(
            lowering
                .report(
                    Code::FlowOnInputGatherOrderAmbiguity,
                    node.span(),
                    "`ON_INPUT` tests only the message that completes the `GATHER`",
                )
                .help("to branch on the answers use `ON_RESULT`; to hear other words use `DIGRESSIONS`"),
        ),
        Some(node) if !has_else && question.is_none() && !has_then => drop(
            lowering
                .report(
                    Code::FlowPromptlessOnInputUnmatchedTrap,
                    node.span(),
                    "a message that matches no branch gets no answer at all",
                )
                .help("add an `ELSE`, or a `RESPOND` to say again"),
        ),
        _ => {}
    }
    let offers_handled =
        |message: &Arc<Message>| lowering.agent.button_handlers.iter().any(|handler| message.offers(&handler.id));
    let has_buttons =
        step.gather.is_none() && (!step.button_handlers.is_empty() || question.as_ref().is_some_and(offers_handled));
    let needs_message = has_buttons || !on_input.is_empty();
    let listens = needs_message || exit_when.is_some();
    if listens {
        block.push(Action::Listen(Arc::new(MessageWait { on_input, exit_when, needs_message, question, has_then })));
    }
    listens
}

fn exit_condition(cx: &mut Context, node: &Node) -> Option<Condition> {
    (!node.word(cx.report).text().eq_ignore_ascii_case("always")).then(|| cx.condition(node))
}
