//! The points and paths by which an agent ends, or passes the conversation to another.

use super::builder::{Anchor, BlockContext, BlockEnds, OutlineBuilder, Scene};
use super::effects::Effects;
use super::{Effect, WaitSite};
use crate::expr::Condition;
use crate::input::TransferOutcome;
use crate::inspect::{Op, Term};
use crate::program::{
    AgentId, BlockId, CALLER_NAMES, Delegation, Escalate, EscalationReason, HandoffSite, Mapping, Path, RouteOrigin,
    TRANSFER_STATUS,
};
use crate::run::MESSAGE_NAMES;
use crate::source::Span;

pub(super) fn standing_messages(mut effects: Effects) {
    let messages = &effects.agent.messages;
    let catalogues = messages.catalogues.0.iter().map(|(_, catalogue)| &**catalogue).chain([&messages.section]);
    effects.messages(catalogues.flat_map(|catalogue| catalogue.values()));
    effects.voice(&effects.agent.voice);
}

pub(super) fn finish(builder: &mut OutlineBuilder, cx: BlockContext, at: usize) {
    let end = leave(builder, cx, at);
    builder.link_anchor(end, Anchor::Return);
    let ended = builder.after(end);
    let mut effects = builder.effects(ended);
    effects.clear_transient();
    builder.end_turn(ended);
}

/// The point after the `after_agent` hook and the `remember` rules.
fn leave(builder: &mut OutlineBuilder, cx: BlockContext, at: usize) -> usize {
    let end = builder.maybe_run(cx, at, builder.agent(cx.scene).routines.after_agent);
    builder.effects(end).remember();
    end
}

pub(super) fn escalate(builder: &mut OutlineBuilder, cx: BlockContext, escalate: &Escalate, at: usize) {
    let end = leave(builder, cx, at);
    let mut effects = builder.effects(end);
    if let EscalationReason::Written(reason) = &escalate.reason {
        effects.template(reason);
    }
    for path in &effects.agent.human.context {
        effects.push(Effect::Show(Term::path(path, Span::default()), "context".into()));
    }
    for (when, routing) in &effects.agent.human.routing {
        effects.conditions(when);
        effects.texts_within(routing);
        effects.push(Effect::Show(Term::of(routing), "routing".into()));
    }
    builder.end_turn(end);
    await_transfer(builder, cx, builder.agent(cx.scene).human.on_no_answer, end);
}

/// The wait after the transfer at `ended`, and the way on if nobody answers.
fn await_transfer(builder: &mut OutlineBuilder, cx: BlockContext, on_no_answer: Option<BlockId>, ended: usize) {
    let Some(block) = on_no_answer else { return };
    let before = builder.after(ended);
    // The user's last message is gone by then.
    builder.effects(before).push(Effect::Hear);
    let after = builder.after(before);
    let site = WaitSite { agent: cx.scene.agent, step: cx.scene.step, block, action: 0, is_for_user: false };
    builder.note_wait(site, before, after);
    for outcome in TransferOutcome::ALL.into_iter().filter(|outcome| *outcome != TransferOutcome::Answered) {
        let told = builder.after(after);
        let status = Term::constant(&outcome.name().into(), Span::default());
        builder.effects(told).assign(vec![TRANSFER_STATUS.into()], status);
        builder.link_anchor(told, Anchor::Root(block));
    }
}

pub(super) fn hand_off(
    builder: &mut OutlineBuilder,
    cx: BlockContext,
    handoff: &HandoffSite,
    ends: BlockEnds,
    at: usize,
) -> usize {
    let (route, agent) = (&*handoff.route, builder.agent(cx.scene));
    let next = builder.after(at);
    let mut effects = builder.effects(at);
    effects.conditions(&route.when);
    enabled_when(&mut effects, route.enabled_when.as_ref());
    agent.top_level.iter().filter(|_| !agent.has_flow).for_each(|field| effects.field_tests(field));
    builder.run(cx, at, handoff.on_failure, next);
    handoff.handler.iter().for_each(|handler| builder.run_handler(cx, at, handler, next));
    if route.target.is_some() || route.enabled_when.is_some() {
        builder.link_anchor(at, Anchor::Halt);
    }

    let leaving = leave(builder, cx, at);
    let mut effects = builder.effects(leaving);
    route.summary.iter().for_each(|summary| effects.template(summary));
    route.set.iter().for_each(|set| effects.texts_within(&set.value));
    let passed = route.pass.iter().map(|path| {
        let is_message = matches!(&path[..], [name] if MESSAGE_NAMES.contains(&&**name));
        let sources =
            [Term::path(path, route.span)].into_iter().chain(is_message.then(|| Term::variable("turn_input")));
        (path.clone(), Term::apply(Op::FirstPresent, sources.collect()))
    });
    let mut passed: Vec<_> =
        passed.chain(route.set.iter().map(|set| (set.path.clone(), Term::of(&set.value)))).collect();
    let Some(target) = route.target else {
        effects.list.extend(passed.into_iter().map(|(path, value)| Effect::Show(value, path.join(".").into())));
        effects.clear_transient();
        builder.end_turn(leaving);
        await_transfer(builder, cx, route.on_no_answer, leaving);
        return next;
    };
    passed.push((vec!["handoff_from".into()], Term::constant(&(&agent.name).into(), route.span)));
    passed
        .extend(route.summary.iter().map(|summary| (vec!["handoff_summary".into()], Term::text(summary, route.span))));
    let inherit = Effect::Inherit { parent: cx.scene.agent.0, withheld: agent.gathered.iter().cloned().collect() };
    let returned = activate(builder, cx, leaving, target, Some(inherit), passed);
    // A handoff to the agent that waits for this one is a return.
    builder.link_anchor(leaving, Anchor::Return);
    if !route.returns {
        let own = builder.anchor(cx.scene, Anchor::Return);
        builder.link(returned, own);
        return next;
    }

    let back = builder.point(cx.scene);
    builder.link(returned, back);
    let mut effects = builder.effects(back);
    effects.clear_transient();
    effects.reset(&agent.memory.reset_each_activation);
    route.on_return.clear.iter().for_each(|path| effects.clear(path));
    effects.take_from(target.0, vec!["_metadata".into()], Term::variable("_metadata"));
    take_mappings(&mut effects, target, &route.on_return.map);
    let resumed = builder.maybe_run(cx, back, route.on_return.body);
    builder.link(resumed, if handoff.origin == RouteOrigin::Routing { ends.exit } else { next });
    if let Some(step) = builder.step(cx.scene).filter(|_| route.on_return.resume.is_some()) {
        builder.link_anchor(resumed, Anchor::Root(step.body));
    }
    next
}

pub(super) fn delegate(
    builder: &mut OutlineBuilder,
    cx: BlockContext,
    delegation: &Delegation,
    site: WaitSite,
    at: usize,
) -> usize {
    let delegate = &*delegation.delegate;
    let mut effects = builder.effects(at);
    effects.conditions(&delegate.when);
    enabled_when(&mut effects, delegate.enabled_when.as_ref());
    delegate.input.iter().for_each(|(_, value)| effects.texts_within(value));
    let (failed, next) = (builder.after(at), builder.after(at));
    builder.run(cx, failed, [delegation.on_failure], next);
    // The delegate can fail at any point, so this stays ahead for as long as it runs.
    builder.note_wait(site, failed, failed);
    let Some(target) = delegate.target else { return next };

    let shared = CALLER_NAMES.iter().map(|&name| (vec![name.into()], Term::variable(name)));
    let passed = shared.chain(delegate.input.iter().map(|(name, value)| (vec![name.clone()], Term::of(value))));
    let returned = activate(builder, cx, at, target, None, passed.collect());
    let back = builder.point(cx.scene);
    builder.link(returned, back);
    let mut effects = builder.effects(back);
    take_mappings(&mut effects, target, &delegate.returns);
    let returns = delegate.returns.iter().map(|it| (it.child.join(".").into(), Term::path(&it.child, it.span)));
    let response = Term::apply(Op::Unsteered("response".into()), Vec::new());
    let result = Term::object([("response".into(), response), ("returns".into(), Term::object(returns))]);
    effects.take_from(target.0, vec![delegate.result.clone()], result);
    builder.link(back, next);
    builder.link(back, failed);
    for mapping in &delegate.returns {
        builder.effects(returned).decide(Term::path(&mapping.child, mapping.span).under(Op::Present));
    }
    next
}

/// Starts `target` after `from`, and returns the point at which it comes back.
fn activate(
    builder: &mut OutlineBuilder,
    cx: BlockContext,
    from: usize,
    target: AgentId,
    inherit: Option<Effect>,
    passed: Vec<(Path, Term)>,
) -> usize {
    let scene = Scene { agent: target, step: None };
    let begun = builder.point(scene);
    builder.link(from, begun);
    let mut effects = builder.effects(begun);
    effects.begin();
    effects.list.extend(inherit);
    passed.into_iter().for_each(|(path, value)| effects.take_from(cx.scene.agent.0, path, value));
    builder.link_anchor(begun, Anchor::Root(builder.agent(scene).routines.activate));
    builder.anchor(scene, Anchor::Return)
}

fn take_mappings(effects: &mut Effects, child: AgentId, mappings: &[Mapping]) {
    for (path, mapping) in mappings.iter().filter_map(|mapping| Some((mapping.parent.clone()?, mapping))) {
        effects.take_from(child.0, path, Term::path(&mapping.child, mapping.span));
    }
}

/// It is off while it reads an unset value.
fn enabled_when(effects: &mut Effects, condition: Option<&Condition>) {
    let Some(condition) = condition else { return };
    condition.each_required_path(&mut |path| effects.decide(Term::path(path, condition.span()).under(Op::Present)));
    effects.conditions([condition]);
}
