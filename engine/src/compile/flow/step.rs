//! One step. Its parts are lowered in the order that they run, however they are written.

use std::sync::Arc;

use super::Owner;
use crate::compile::calls::Beside;
use crate::compile::fields::Definitions;
use crate::compile::lints::StepFacts;
use crate::compile::lowering::{Block, Lowering};
use crate::compile::words::LANGUAGE_ACTIONS;
use crate::compile::{messages, voice};
use crate::diagnostic::Code;
use crate::program::{Action, Attempts, BlockId, Branch, Checkpoint, EdgeKind, Field, Gather, Message, Recovery, Step};
use crate::syntax::{Keys, Node};
use crate::value::Name;

/// The keys that say what happens when a `CHECK` or a `CALL` fails.
struct FailureKeys<'n> {
    of_check: Option<&'n Node>,
    of_call: Option<&'n Node>,
}

impl Lowering<'_> {
    pub(super) fn step(&mut self, node: &Node, definitions: &Definitions) {
        let Some(declared) = self.agent.steps.get(node.key()) else { return };
        let mut step = Step { span: declared.span, node: declared.node, ..Step::default() };
        let mut block = Block::new(format!("step {}", node.key()), step.node, EdgeKind::Then);
        let mut keys = self.cx.keys_below(node);
        let first_edge = self.graph.edge_count();
        let own_handlers = keys.take("ON_ERROR").map_or(0, |handlers| self.read_handlers(handlers, Some(&block)));
        self.check_reasoning(node, &mut keys);
        step.voice = voice::of_step(&mut keys, &mut self.cx);
        step.attempts = self.attempts(&mut keys, &mut block);

        let first_use = self.cx.uses.len();
        self.prepare(&mut keys, &mut block);
        let check = keys.take("CHECK").map(|check| (check.span(), self.cx.condition(check)));
        let early_uses = first_use..self.cx.uses.len();
        self.logs_and_lists(&mut keys, &mut block);
        let call = self.take_call(&mut keys, Beside::NotPortable);
        let failure = self.failure_keys(&mut keys, check.is_some(), call.is_some());
        let has_check = check.is_some();
        if let Some((span, condition)) = check {
            self.check(span, condition, failure.of_check, &mut block);
        }

        step.gather = self.step_gather(&mut keys, definitions, &block).map(Arc::new);
        let respond =
            messages::respond(&mut keys, &mut self.cx).map(|message| Arc::new(message.with_step_speech(&step.voice)));
        let is_opening = |message: &&Arc<Message>| {
            call.is_none() && step.gather.as_ref().is_some_and(|gather| !self.names_own_field(message, gather))
        };
        let opening = respond.as_ref().filter(is_opening);
        self.say_results(opening, &mut block);
        self.collect(&mut keys, step.gather.as_ref(), &mut block);

        block.way.after_gather = true;
        let then = keys.take_any(&["THEN", "GOTO", "TRANSITION"]);
        let ending = self.ending(then, &block);
        let site = call.and_then(|call| self.call_site(&call, &block));
        let result = site.as_ref().and_then(|site| site.result.clone());
        let has_branches = self.call_and_results(site, failure.of_call, ending, &mut keys, &mut block);
        self.say_results(respond.as_ref().filter(|_| opening.is_none()), &mut block);
        let listens = self.listen(&mut keys, &mut step, respond.clone(), then.is_some(), &mut block);
        block.push(Action::Run(ending));

        self.interruptions(&mut keys, &mut step, &block);
        keys.finish_as(Code::UnknownKey, Code::DuplicateStepKey, self.cx.report);
        self.handlers.drain(..own_handlers);
        self.check_early_reads(early_uses, step.gather.as_deref(), result.as_ref());
        if then.is_none() {
            self.check_exit(node, first_edge);
        }
        let waits =
            listens || block.actions.iter().any(|action| matches!(action, Action::Gather(_) | Action::Secure(_)));
        let passes_through = !(waits || has_check || has_branches || step.attempts.is_some());
        let listens_in_silence =
            listens && step.gather.is_none() && !block.actions.iter().any(|it| matches!(it, Action::Say(_)));
        let clears_a_field =
            step.gather.as_ref().is_some_and(|it| block.way.cleared.iter().any(|name| it.fields.contains_key(name)));
        self.facts.steps.insert(step.node, StepFacts { passes_through, listens, listens_in_silence, clears_a_field });
        step.body = self.add(block);
        self.agent.steps.insert(node.key().into(), step);
    }

    fn check_reasoning(&mut self, step: &Node, keys: &mut Keys) {
        let reasoning = keys.take("REASONING");
        let reasons = self.cx.flag(reasoning);
        match reasoning {
            None => drop(
                self.report(
                    Code::ReasoningMissing,
                    step.span(),
                    format!("the step `{}` does not say whether it reasons", step.key()),
                )
                .help("add `REASONING: false`"),
            ),
            Some(key) if reasons => drop(
                self.report(Code::NeedsModel, key.span(), "no model reasons here: only this step's scripted parts run")
                    .help("script the step, and write `REASONING: false`"),
            ),
            Some(_) => {}
        }
        for (key, code) in [("GOAL", Code::GoalOnScriptedStep), ("AVAILABLE_TOOLS", Code::ToolsOnScriptedStep)] {
            if let Some(node) = keys.take(key).filter(|_| !reasons) {
                self.report(code, node.span(), format!("`{key}` has no effect on a step that does not reason"))
                    .help("remove it");
            }
        }
        const FOR_A_MODEL: [&str; 4] = ["BEHAVIOR", "MAX_TURNS", "STEP_CONSTRAINTS", "CONTEXT_UPDATES"];
        if reasons {
            FOR_A_MODEL.into_iter().for_each(|key| drop(keys.take_all(key)));
        }
        keys.ignore(&FOR_A_MODEL, self.cx.report);
        keys.ignore(&["MODEL_CONTEXT", "RESOLVE_SIP_DESTINATION"], self.cx.report);
        keys.ignore(&LANGUAGE_ACTIONS, self.cx.report);
        if let Some(persona) = keys.take("PERSONA") {
            self.report(Code::StepPersonaIgnored, persona.span(), "a step's `PERSONA` has no effect").help("remove it");
        }
        if let Some(when) = keys.take("WHEN") {
            self.report(Code::FlowStepWhenIgnored, when.span(), "`WHEN` does not skip a step: this step always runs")
                .help("branch with `ON_RESULT`, or use `CHECK` and `ON_FAIL`");
        }
    }

    /// Part 1.
    fn attempts(&mut self, keys: &mut Keys, block: &mut Block) -> Option<Attempts> {
        let (limit, target) = (keys.take("MAX_ATTEMPTS"), keys.take("ON_EXHAUSTED"));
        let number =
            limit.and_then(|limit| limit.word(self.cx.report).text().parse().ok()).filter(|&number: &u32| number >= 1);
        let label = number.map(|number| format!("attempt {number}")).unwrap_or_default();
        let mut exhausted = block.child("on_exhausted").via(EdgeKind::OnExhausted, &label);
        target.into_iter().for_each(|target| self.go(target, &mut exhausted));
        let Some((limit, target)) = number.zip(target) else {
            self.report(
                Code::InvalidFlowStepAttemptContract,
                limit.or(target)?.span(),
                "a limit on attempts needs a number and a target",
            )
            .help("write `MAX_ATTEMPTS: 3` (1 or more) together with `ON_EXHAUSTED: step`");
            return None;
        };
        block.push(Action::CountEntry);
        let target = target.word(self.cx.report).text().split_whitespace().next().unwrap_or_default().into();
        Some(Attempts { limit, target, on_exhausted: self.add(exhausted) })
    }

    /// Part 2, as far as it cannot see the step's own answers.
    fn prepare(&mut self, keys: &mut Keys, block: &mut Block) {
        self.clears(keys, block);
        self.sets(keys, block);
        keys.take("TRANSFORM").into_iter().for_each(|transform| self.transform(transform, block));
    }

    fn logs_and_lists(&mut self, keys: &mut Keys, block: &mut Block) {
        self.logs(keys, block);
        self.action_lists(keys, Owner::Step, block);
    }

    fn failure_keys<'n>(&mut self, keys: &mut Keys<'n>, has_check: bool, has_call: bool) -> FailureKeys<'n> {
        let (on_fail, on_failure) = (keys.take("ON_FAIL"), keys.take("ON_FAILURE"));
        let of_check = on_fail.or(on_failure).filter(|_| has_check);
        let of_call = on_failure.or(on_fail).filter(|_| has_call);
        let is_used = |key: &&Node| of_check.into_iter().chain(of_call).any(|used| std::ptr::eq(used, *key));
        for unused in on_fail.into_iter().chain(on_failure).filter(|key| !is_used(key)) {
            self.report_idle_branches(unused, "no `CHECK` or `CALL` of this step leads to it");
        }
        FailureKeys { of_check, of_call }
    }

    /// Warns of branches that can never run. Their faults are still reported, but they make no edge.
    fn report_idle_branches(&mut self, node: &Node, cause: &str) {
        self.report(Code::UnknownKey, node.span(), format!("`{}` never runs: {cause}", node.key()))
            .help("remove it; a field's failures go to `ON_ERROR` or `ON_EXHAUSTED`");
    }

    /// Part 3.
    fn check(
        &mut self,
        span: crate::source::Span,
        condition: crate::expr::Condition,
        on_fail: Option<&Node>,
        block: &mut Block,
    ) {
        if on_fail.is_none() {
            self.report(
                Code::FlowCheckWithoutOnFail,
                span,
                "when this `CHECK` is false, the flow stops here and says nothing",
            )
            .help("add `ON_FAIL: step`");
        }
        let step = self.graph.node_weight(block.way.from).map(|node| ("step", node.name.clone()));
        let failed = block.child("check").with([Action::Trace("flow_check_failed", step)]);
        let branches = on_fail.map(|on_fail| self.branches(on_fail, EdgeKind::OnFail, &failed)).unwrap_or_default();
        let failed = failed.with([Action::Choose(self.close(branches, || None)), Action::Halt]);
        let passed = Branch { condition: Some(condition), body: self.add(block.child("checked")) };
        let failed = Branch { condition: None, body: self.add(failed) };
        block.push(Action::Choose(vec![passed, failed]));
    }

    fn say_results(&mut self, message: Option<&Arc<Message>>, block: &mut Block) {
        if let Some(message) = message {
            self.constrain(Checkpoint::Responding, block);
            block.push(Action::Say(message.clone()));
        }
    }

    /// Part 10.
    fn ending(&mut self, then: Option<&Node>, block: &Block) -> BlockId {
        let mut ending = block.child("then");
        match then {
            Some(target) => self.go(target, &mut ending),
            None => ending.push(Action::Rest),
        }
        self.add(ending)
    }

    /// Parts 6 and 7. True if the step has any branch there.
    fn call_and_results(
        &mut self,
        site: Option<crate::program::CallSite>,
        on_fail: Option<&Node>,
        ending: BlockId,
        keys: &mut Keys,
        block: &mut Block,
    ) -> bool {
        let on_success = keys.take("ON_SUCCESS");
        let on_result =
            keys.take("ON_RESULT").map(|node| self.branches(node, EdgeKind::OnResult, block)).unwrap_or_default();
        for branch in on_result.iter().filter(|branch| !branch.has_target()) {
            self.report(
                Code::FlowBranchWithoutThen,
                branch.span,
                "this branch has no target, so the flow rests here and skips `THEN`",
            )
            .help("give the branch its own `THEN`");
        }
        match site {
            Some(mut site) => {
                if let Some(node) = on_success {
                    let branches = self.branches(node, EdgeKind::OnSuccess, block);
                    let choice = Action::Choose(self.close(branches, || None));
                    site.on_success = Some(self.add(block.child("succeeded").with([choice])));
                }
                if let Recovery::Handled { on_fail: branches, result_sees_failure, .. } = &mut site.recovery {
                    let written = on_fail.map(|node| self.branches(node, EdgeKind::OnFail, block)).unwrap_or_default();
                    *branches = self.close(written, || Some(Action::Run(ending)));
                    for condition in on_result.iter().filter_map(|branch| branch.condition.as_ref()) {
                        condition.expr().each_path(&mut |path, _| *result_sees_failure |= reads_failure(path));
                    }
                }
                block.push(Action::Call(Box::new(site)));
            }
            None => on_success.into_iter().for_each(|node| self.report_idle_branches(node, "this step has no `CALL`")),
        }
        let has_results = !on_result.is_empty();
        if has_results {
            block.push(Action::Choose(self.close(on_result, || Some(Action::Rest))));
        }
        has_results || on_success.is_some() || on_fail.is_some()
    }

    fn interruptions(&mut self, keys: &mut Keys, step: &mut Step, block: &Block) {
        let mut within = block.child("while waiting");
        within.way.after_gather = false;
        step.digressions = keys.take("DIGRESSIONS").map(|list| self.digressions(list, &within)).unwrap_or_default();
        step.sub_intents = keys.take("SUB_INTENTS").map(|list| self.sub_intents(list, &within)).unwrap_or_default();
        let on_exhausted = step.voice.on_exhausted().cloned();
        step.silence_exhausted =
            on_exhausted.map(|written| self.silence_outcome(Some(&written), within.child("silence")));
    }

    fn check_early_reads(&mut self, uses: std::ops::Range<usize>, gather: Option<&Gather>, result: Option<&Name>) {
        let is_later = |name: &Name| {
            result == Some(name) || gather.is_some_and(|it| it.fields.get(name).is_some_and(|it| !it.extract_only))
        };
        for early in self.cx.uses.get(uses).unwrap_or_default().iter().filter(|early| is_later(&early.root)) {
            self.cx
                .report
                .add(
                    Code::FlowReadBeforeWrite,
                    early.span,
                    format!("this runs before the step gives `{}` its value", early.root),
                )
                .help("read it in `ON_RESULT`, or in the next step");
        }
    }

    fn check_exit(&mut self, step: &Node, first_edge: usize) {
        let mut kinds = self.graph.raw_edges().iter().skip(first_edge).map(|edge| edge.weight.kind);
        let has_target = kinds.any(|kind| !matches!(kind, EdgeKind::OnError | EdgeKind::Delegate));
        if !has_target && !self.has_complete_rules && self.facts.unknown_targets == 0 {
            self.report(
                Code::FlowStepNoExit,
                step.span(),
                format!("the flow rests at `{}`: it neither ends nor goes on", step.key()),
            )
            .help("add `THEN: COMPLETE`, or `THEN` and the next step");
        }
    }

    /// The top-level fields that only listen in every step are not the step's own.
    fn names_own_field(&self, message: &Message, gather: &Gather) -> bool {
        let is_own = |field: &Field| self.top_level_field(field.name()).is_none_or(|shared| shared.span != field.span);
        let mut found = false;
        message.each_path(&mut |path, _| {
            found |= path.first().and_then(|root| gather.fields.get(root)).is_some_and(is_own)
        });
        found
    }
}

fn reads_failure(path: &[Name]) -> bool {
    path.iter().any(|part| matches!(&**part, "success" | "error"))
}
