//! One step. Its parts are lowered in the order that they run, however they are written.

use std::sync::Arc;

use super::{digressions, waits};
use crate::compile::context::Context;
use crate::compile::fields::Definitions;
use crate::compile::lower::branches::Owner;
use crate::compile::lower::calls::Beside;
use crate::compile::lower::facts::StepFacts;
use crate::compile::lower::{Block, Lowering, assignments, branches, calls, handlers, silence};
use crate::compile::words::LANGUAGE_ACTIONS;
use crate::compile::{messages, voice};
use crate::diagnostic::Code;
use crate::program::{Action, Attempts, BlockId, Branch, Checkpoint, EdgeKind, Field, Gather, Message, Recovery, Step};
use crate::syntax::{Keys, Node};
use crate::turn::Traced;
use crate::value::Name;

/// The keys that say what happens when a `CHECK` or a `CALL` fails.
struct FailureKeys<'n> {
    of_check: Option<&'n Node>,
    of_call: Option<&'n Node>,
}

pub(super) fn step(lowering: &mut Lowering, node: &Node, definitions: &Definitions) {
    let Some(declared) = lowering.agent.steps.get(node.key()) else { return };
    let mut step = Step { span: declared.span, node: declared.node, ..Step::default() };
    let mut block = Block::new(format!("step {}", node.key()), step.node, EdgeKind::Then);
    let mut keys = lowering.cx.keys_below(node);
    let first_test = lowering.cx.input_tests.len();
    let first_edge = lowering.graph.edge_count();
    let own_handlers =
        keys.take("ON_ERROR").map_or(0, |handlers| handlers::read_handlers(lowering, handlers, Some(&block)));
    check_reasoning(&mut lowering.cx, node, &mut keys);
    step.voice = voice::of_step(&mut keys, &mut lowering.cx);
    step.attempts = attempts(lowering, &mut keys, &mut block);

    let first_use = lowering.cx.uses.len();
    prepare(lowering, &mut keys, &mut block);
    let check = keys.take("CHECK").map(|check| (check.span(), lowering.cx.condition(check)));
    let early_uses = first_use..lowering.cx.uses.len();
    logs_and_lists(lowering, &mut keys, &mut block);
    let call = calls::take_call(&mut lowering.cx, &mut keys, Beside::NotPortable);
    let failure = failure_keys(&mut lowering.cx, &mut keys, check.is_some(), call.is_some());
    let has_check = check.is_some();
    if let Some((span, condition)) = check {
        lower_check(lowering, span, condition, failure.of_check, &mut block);
    }

    step.gather = waits::step_gather(lowering, &mut keys, definitions, &block).map(Arc::new);
    let respond =
        messages::respond(&mut keys, &mut lowering.cx).map(|message| Arc::new(message.with_step_speech(&step.voice)));
    let is_opening = |message: &&Arc<Message>| {
        call.is_none() && step.gather.as_ref().is_some_and(|gather| !names_own_field(lowering, message, gather))
    };
    let opening = respond.as_ref().filter(is_opening);
    say_results(lowering, opening, &mut block);
    waits::collect(lowering, &mut keys, step.gather.as_ref(), &mut block);

    block.approach.after_gather = true;
    let then = keys.take_any(&["THEN", "GOTO", "TRANSITION"]);
    let ending = ending(lowering, then, &block);
    let site = call.and_then(|call| calls::call_site(lowering, &call, &block));
    let result = site.as_ref().and_then(|site| site.result.clone());
    let has_branches = call_and_results(lowering, site, failure.of_call, ending, &mut keys, &mut block);
    say_results(lowering, respond.as_ref().filter(|_| opening.is_none()), &mut block);
    let listens = waits::listen(lowering, &mut keys, &mut step, respond.clone(), then.is_some(), &mut block);
    block.push(Action::Run(ending));

    interruptions(lowering, &mut keys, &mut step, &block);
    keys.finish_as(Code::UnknownKey, Code::DuplicateStepKey, lowering.cx.report);
    step.input_tests = lowering.cx.input_tests.split_off(first_test);
    step.reads_intent = lowering.cx.uses.iter().skip(first_use).any(|it| &*it.root == "intent");
    lowering.handlers.drain(..own_handlers);
    check_early_reads(&mut lowering.cx, early_uses, step.gather.as_deref(), result.as_ref());
    if then.is_none() {
        check_exit(lowering, node, first_edge);
    }
    let waits = listens || block.actions.iter().any(|action| matches!(action, Action::Gather(_) | Action::Secure(_)));
    let passes_through = !(waits || has_check || has_branches || step.attempts.is_some());
    let listens_in_silence =
        listens && step.gather.is_none() && !block.actions.iter().any(|it| matches!(it, Action::Say(_)));
    let clears_a_field =
        step.gather.as_ref().is_some_and(|it| block.approach.cleared.iter().any(|name| it.fields.contains_key(name)));
    lowering.facts.steps.insert(step.node, StepFacts { passes_through, listens, listens_in_silence, clears_a_field });
    step.body = lowering.add(block);
    lowering.agent.steps.insert(node.key().into(), step);
}

fn check_reasoning(cx: &mut Context, step: &Node, keys: &mut Keys) {
    let reasoning = keys.take("REASONING");
    let reasons = cx.flag(reasoning);
    match reasoning {
        None => drop(
            cx.report
                .add(
                    Code::ReasoningMissing,
                    step.span(),
                    format!("the step `{}` does not say whether it reasons", step.key()),
                )
                .help("add `REASONING: false`"),
        ),
        Some(key) if reasons => drop(
            cx.report
                .add(Code::NeedsModel, key.span(), "no model reasons here: only this step's scripted parts run")
                .help("script the step, and write `REASONING: false`"),
        ),
        Some(_) => {}
    }
    for (key, code) in [("GOAL", Code::GoalOnScriptedStep), ("AVAILABLE_TOOLS", Code::ToolsOnScriptedStep)] {
        if let Some(node) = keys.take(key).filter(|_| !reasons) {
            cx.report
                .add(code, node.span(), format!("`{key}` has no effect on a step that does not reason"))
                .help("remove it");
        }
    }
    const FOR_A_MODEL: [&str; 4] = ["BEHAVIOR", "MAX_TURNS", "STEP_CONSTRAINTS", "CONTEXT_UPDATES"];
    if reasons {
        FOR_A_MODEL.into_iter().for_each(|key| drop(keys.take_all(key)));
    }
    keys.ignore(&FOR_A_MODEL, cx.report);
    keys.ignore(&["MODEL_CONTEXT", "RESOLVE_SIP_DESTINATION"], cx.report);
    keys.ignore(&LANGUAGE_ACTIONS, cx.report);
    keys.withhold(&["GOAL", "AVAILABLE_TOOLS", "PERSONA", "WHEN"]);
    if let Some(persona) = keys.take("PERSONA") {
        cx.report.add(Code::StepPersonaIgnored, persona.span(), "a step's `PERSONA` has no effect").help("remove it");
    }
    if let Some(when) = keys.take("WHEN") {
        cx.report
            .add(Code::FlowStepWhenIgnored, when.span(), "`WHEN` does not skip a step: this step always runs")
            .help("branch with `ON_RESULT`, or use `CHECK` and `ON_FAIL`");
    }
}

/// Reads `MAX_ATTEMPTS` and `ON_EXHAUSTED`, which are checked as the step is entered.
fn attempts(lowering: &mut Lowering, keys: &mut Keys, block: &mut Block) -> Option<Attempts> {
    let (limit, target) = (keys.take("MAX_ATTEMPTS"), keys.take("ON_EXHAUSTED"));
    let number =
        limit.and_then(|limit| limit.word(lowering.cx.report).text().parse().ok()).filter(|&number: &u32| number >= 1);
    let label = number.map(|number| format!("attempt {number}")).unwrap_or_default();
    let mut exhausted = block.child("on_exhausted").via(EdgeKind::OnExhausted, &label);
    target.into_iter().for_each(|target| lowering.go(target, &mut exhausted));
    let Some((limit, target)) = number.zip(target) else {
        let message = "a limit on attempts needs a number and a target";
        lowering
            .report(Code::InvalidFlowStepAttemptContract, limit.or(target)?.span(), message)
            .help("write `MAX_ATTEMPTS: 3` (1 or more) together with `ON_EXHAUSTED: step`");
        return None;
    };
    block.push(Action::CountEntry);
    let target = target.word(lowering.cx.report).text().split_whitespace().next().unwrap_or_default().into();
    Some(Attempts { limit, target, on_exhausted: lowering.add(exhausted) })
}

/// Adds the actions that run before the step asks anything.
fn prepare(lowering: &mut Lowering, keys: &mut Keys, block: &mut Block) {
    assignments::clears(&mut lowering.cx, keys, block);
    assignments::sets(lowering, keys, block);
    keys.take("TRANSFORM").into_iter().for_each(|transform| assignments::transform(lowering, transform, block));
}

fn logs_and_lists(lowering: &mut Lowering, keys: &mut Keys, block: &mut Block) {
    assignments::logs(&mut lowering.cx, keys, block);
    branches::action_lists(lowering, keys, Owner::Step, block);
}

fn failure_keys<'n>(cx: &mut Context, keys: &mut Keys<'n>, has_check: bool, has_call: bool) -> FailureKeys<'n> {
    let (on_fail, on_failure) = (keys.take("ON_FAIL"), keys.take("ON_FAILURE"));
    let of_check = on_fail.or(on_failure).filter(|_| has_check);
    let of_call = on_failure.or(on_fail).filter(|_| has_call);
    let is_used = |key: &&Node| of_check.into_iter().chain(of_call).any(|used| std::ptr::eq(used, *key));
    for unused in on_fail.into_iter().chain(on_failure).filter(|key| !is_used(key)) {
        report_idle_branches(cx, unused, "no `CHECK` or `CALL` of this step leads to it");
    }
    FailureKeys { of_check, of_call }
}

/// Warns of branches that can never run. Their faults are still reported, but they make no edge.
fn report_idle_branches(cx: &mut Context, node: &Node, cause: &str) {
    cx.report
        .add(Code::UnknownKey, node.span(), format!("`{}` never runs: {cause}", node.key()))
        .help("remove it; a field's failures go to `ON_ERROR` or `ON_EXHAUSTED`");
}

/// Adds the `CHECK`, and what follows if it fails.
fn lower_check(
    lowering: &mut Lowering,
    span: crate::source::Span,
    condition: crate::expr::Condition,
    on_fail: Option<&Node>,
    block: &mut Block,
) {
    if on_fail.is_none() {
        let message = "when this `CHECK` is false, the flow stops here and says nothing";
        lowering.report(Code::FlowCheckWithoutOnFail, span, message).help("add `ON_FAIL: step`");
    }
    let step = lowering.graph.node_weight(block.approach.from).map(|node| node.name.clone());
    let failed = block.child("check").with([Action::Trace(Traced::CheckFailed { step }.into())]);
    let branches =
        on_fail.map(|on_fail| branches::branches(lowering, on_fail, EdgeKind::OnFail, &failed)).unwrap_or_default();
    let failed = failed.with([Action::Choose(branches::close(lowering, branches, || None)), Action::Halt]);
    let passed = Branch { condition: Some(condition), body: lowering.add(block.child("checked")) };
    let failed = Branch { condition: None, body: lowering.add(failed) };
    block.push(Action::Choose(vec![passed, failed]));
}

fn say_results(lowering: &mut Lowering, message: Option<&Arc<Message>>, block: &mut Block) {
    if let Some(message) = message {
        lowering.constrain(Checkpoint::Responding, block);
        block.push(Action::Say(message.clone()));
    }
}

/// The block that runs last, and takes the `THEN`.
fn ending(lowering: &mut Lowering, then: Option<&Node>, block: &Block) -> BlockId {
    let mut ending = block.child("then");
    match then {
        Some(target) => lowering.go(target, &mut ending),
        None => ending.push(Action::Rest),
    }
    lowering.add(ending)
}

/// Adds the `CALL` and the branches on its outcome. Returns true if there is any such branch.
fn call_and_results(
    lowering: &mut Lowering,
    site: Option<crate::program::CallSite>,
    on_fail: Option<&Node>,
    ending: BlockId,
    keys: &mut Keys,
    block: &mut Block,
) -> bool {
    let on_success = keys.take("ON_SUCCESS");
    let on_result = keys
        .take("ON_RESULT")
        .map(|node| branches::branches(lowering, node, EdgeKind::OnResult, block))
        .unwrap_or_default();
    for branch in on_result.iter().filter(|branch| !branch.has_target()) {
        let message = "this branch has no target, so the flow rests here and skips `THEN`";
        lowering.report(Code::FlowBranchWithoutThen, branch.span, message).help("give the branch its own `THEN`");
    }
    match site {
        Some(mut site) => {
            if let Some(node) = on_success {
                let branches = branches::branches(lowering, node, EdgeKind::OnSuccess, block);
                let choice = Action::Choose(branches::close(lowering, branches, || None));
                site.on_success = Some(lowering.add(block.child("succeeded").with([choice])));
            }
            if let Recovery::Handled { on_fail: branches, result_sees_failure, .. } = &mut site.recovery {
                let written =
                    on_fail.map(|node| branches::branches(lowering, node, EdgeKind::OnFail, block)).unwrap_or_default();
                *branches = branches::close(lowering, written, || Some(Action::Run(ending)));
                for condition in on_result.iter().filter_map(|branch| branch.condition.as_ref()) {
                    condition.expr().each_path(&mut |path, _| *result_sees_failure |= reads_failure(path));
                }
            }
            block.push(Action::Call(Arc::new(site)));
        }
        None => on_success
            .into_iter()
            .for_each(|node| report_idle_branches(&mut lowering.cx, node, "this step has no `CALL`")),
    }
    let has_results = !on_result.is_empty();
    if has_results {
        block.push(Action::Choose(branches::close(lowering, on_result, || Some(Action::Rest))));
    }
    has_results || on_success.is_some() || on_fail.is_some()
}

fn interruptions(lowering: &mut Lowering, keys: &mut Keys, step: &mut Step, block: &Block) {
    let mut within = block.child("while waiting");
    within.approach.after_gather = false;
    step.digressions =
        keys.take("DIGRESSIONS").map(|list| digressions::digressions(lowering, list, &within)).unwrap_or_default();
    step.sub_intents =
        keys.take("SUB_INTENTS").map(|list| digressions::sub_intents(lowering, list, &within)).unwrap_or_default();
    let on_exhausted = step.voice.on_exhausted().cloned();
    step.silence_exhausted =
        on_exhausted.map(|written| silence::silence_outcome(lowering, Some(&written), within.child("silence")));
}

fn check_early_reads(cx: &mut Context, uses: std::ops::Range<usize>, gather: Option<&Gather>, result: Option<&Name>) {
    let is_later = |name: &Name| {
        result == Some(name) || gather.is_some_and(|it| it.fields.get(name).is_some_and(|it| !it.extract_only))
    };
    for early in cx.uses.get(uses).unwrap_or_default().iter().filter(|early| is_later(&early.root)) {
        let message = format!("this runs before the step gives `{}` its value", early.root);
        cx.report
            .add(Code::FlowReadBeforeWrite, early.span, message)
            .help("read it in `ON_RESULT`, or in the next step");
    }
}

fn check_exit(lowering: &mut Lowering, step: &Node, first_edge: usize) {
    let mut kinds = lowering.graph.raw_edges().iter().skip(first_edge).map(|edge| edge.weight.kind);
    let has_target = kinds.any(|kind| !matches!(kind, EdgeKind::OnError | EdgeKind::Delegate));
    if !has_target && !lowering.has_complete_rules && lowering.facts.unknown_targets == 0 {
        let message = format!("the flow rests at `{}`: it neither ends nor goes on", step.key());
        lowering
            .report(Code::FlowStepNoExit, step.span(), message)
            .help("add `THEN: COMPLETE`, or `THEN` and the next step");
    }
}

/// The top-level fields that only listen in every step are not the step's own.
fn names_own_field(lowering: &Lowering, message: &Message, gather: &Gather) -> bool {
    let is_own = |field: &Field| lowering.top_level_field(field.name()).is_none_or(|shared| shared.span != field.span);
    let mut found = false;
    message
        .each_path(&mut |path, _| found |= path.first().and_then(|root| gather.fields.get(root)).is_some_and(is_own));
    found
}

fn reads_failure(path: &[Name]) -> bool {
    path.iter().any(|part| matches!(&**part, "success" | "error"))
}
