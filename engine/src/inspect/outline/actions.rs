//! The points and paths of each action.

use super::builder::{Anchor, BlockContext, BlockEnds, OutlineBuilder, Scene};
use super::{Effect, WaitPoints, WaitSite, agents, calls};
use crate::inspect::fields::fields_at;
use crate::inspect::{Op, Term};
use crate::program::{Action, BlockId, Checkpoint, ConstraintScope, Demand, Gather, MessageWait, Role};
use crate::value::Name;

impl OutlineBuilder<'_> {
    pub(super) fn fill_block(&mut self, cx: BlockContext, block: BlockId, ends: BlockEnds) {
        let mut at = ends.first;
        for (index, action) in self.agent(cx.scene)[block].iter().enumerate() {
            let site =
                WaitSite { agent: cx.scene.agent, step: cx.scene.step, block, action: index, is_for_user: false };
            let Some(next) = self.action(cx, action, site, ends, at) else { return };
            at = next;
        }
        self.link(at, ends.exit);
    }

    /// Nothing follows `at` yet. Returns a point of which the same holds, if the block can go on after the action.
    fn action(
        &mut self,
        cx: BlockContext,
        action: &Action,
        site: WaitSite,
        ends: BlockEnds,
        at: usize,
    ) -> Option<usize> {
        let (routines, step) = (&self.agent(cx.scene).routines, self.step(cx.scene));
        match action {
            Action::Set(assignment) => self.effects(at).compute(assignment.path.clone(), &assignment.value),
            Action::Clear(paths) => paths.iter().for_each(|path| self.effects(at).clear(path)),
            Action::Transform(transform) => self.effects(at).transform(transform),
            Action::Log { message, .. } => self.effects(at).template(message),
            Action::Say(message) => self.effects(at).messages([&**message]),
            Action::Announce(_) | Action::Trace(..) | Action::AskByPrompt | Action::Stay(_) => {}
            Action::Run(block) => {
                let next = self.point(cx.scene);
                self.run(cx, at, [*block], next);
                return Some(next);
            }
            Action::Choose(branches) => {
                self.effects(at).choose(branches, false);
                let next = self.point(cx.scene);
                self.run_branches(cx, at, branches, next);
                if branches.iter().all(|branch| branch.condition.is_some()) {
                    self.link(at, next);
                }
                return Some(next);
            }
            Action::Constrain(checkpoint) => {
                let is_responding = *checkpoint == Checkpoint::Responding;
                let scope = if is_responding { ConstraintScope::Responding } else { ConstraintScope::Always };
                let check = self.after(at);
                self.constrain(cx, check, &scope, None, check);
                return Some(self.after(check));
            }
            Action::CountEntry => {
                let exhausted = step.and_then(|step| step.attempts.as_ref()).map(|attempts| attempts.on_exhausted);
                return Some(self.maybe_run(cx, at, exhausted));
            }
            Action::Gather(gather) => return Some(self.gather(cx, gather, site, ends, at)),
            Action::Secure(secure) => return Some(calls::secure(self, cx, secure, site, at)),
            Action::Call(call) => return Some(calls::call(self, cx, call, site, at)),
            Action::Listen(listen) => return Some(self.listen(cx, listen, site, at)),
            Action::Rest => {
                let again = self.after(at);
                let asking = self.maybe_run(cx, again, routines.complete_rules);
                let heard = self.wait_for_user(cx, site, asking).after;
                self.link(heard, again);
                return None;
            }
            Action::Pause => {
                let asking = self.after(at);
                let heard = self.wait_for_user(cx, site, asking).after;
                return Some(self.after(heard));
            }
            Action::Read | Action::Resume | Action::KeepWaiting | Action::CarryOn => {
                let resume = cx.resume.unwrap_or_else(|| self.anchor(cx.scene, Anchor::Halt));
                self.link(at, resume);
                return None;
            }
            Action::Halt => {
                self.link_anchor(at, Anchor::Halt);
                return None;
            }
            Action::Linger(_) => {
                let has_flow = self.agent(cx.scene).has_flow;
                self.link_anchor(at, if has_flow { Anchor::Root(routines.restart) } else { Anchor::Halt });
                return Some(self.after(at));
            }
            Action::Go { edge, .. } => {
                match self.program.target(*edge).and_then(|node| node.step) {
                    Some(step) => {
                        let leaving = self.maybe_run(cx, at, routines.complete_rules);
                        let entered = self.anchor(Scene { step: Some(step), ..cx.scene }, Anchor::Enter);
                        self.link(leaving, entered);
                    }
                    None => self.link_anchor(at, Anchor::Root(routines.completion)),
                }
                return None;
            }
            Action::Reenter(_) => {
                self.link_anchor(at, Anchor::Enter);
                return None;
            }
            Action::Finish(_) | Action::Fail { .. } => {
                agents::finish(self, cx, at);
                return None;
            }
            Action::Once(_) => {
                self.link(at, ends.exit);
                return Some(self.after(at));
            }
            Action::Escalate(escalate) => {
                agents::escalate(self, cx, escalate, at);
                return None;
            }
            Action::Handoff(handoff) => return Some(agents::hand_off(self, cx, handoff, ends, at)),
            Action::Delegate(delegation) => return Some(agents::delegate(self, cx, delegation, site, at)),
        }
        Some(at)
    }

    /// Checks at `at` the constraints of one scope. One that breaks runs its block, and then `again`.
    pub(super) fn constrain(
        &mut self,
        cx: BlockContext,
        at: usize,
        scope: &ConstraintScope,
        args: Option<&Term>,
        again: usize,
    ) {
        for rule in self.agent(cx.scene).constraints.iter().filter(|rule| rule.scope == *scope) {
            if rule.demand == Demand::Warn {
                continue;
            }
            let needs = rule.needs.iter().map(|path| Term::path(path, rule.condition.span()).under(Op::Present));
            let when = rule.when.iter().map(|when| Term::condition(when).under(Op::Holds));
            let tested = Term::apply(Op::And, needs.chain(when).chain([Term::condition(&rule.condition)]).collect());
            self.effects(at).decide(args.into_iter().fold(tested, |tested, args| tested.given("tool_args", args)));
            self.run(cx, at, [rule.on_fail].into_iter().chain(rule.limit.map(|(_, block)| block)), again);
        }
    }

    /// Every path through it may fill its fields. For a field that has a value already, that changes nothing.
    fn gather(&mut self, cx: BlockContext, gather: &Gather, site: WaitSite, ends: BlockEnds, at: usize) -> usize {
        let fields = fields_at(self.program, site.agent, site.block, site.action);
        let answers = |corrects| fields.iter().map(move |field| Effect::Answer { field: field.clone(), corrects });
        let entry = self.after(at);
        let inferred = fields.iter().filter(|field| field.infers()).map(|field| Effect::Infer(field.clone()));
        self.effects(at).list.extend(inferred);
        self.effects(entry).list.extend(answers(false));
        let check = self.after(entry);
        let mut effects = self.effects(check);
        gather.fields.values().for_each(|field| effects.field_tests(field));
        effects.conditions(&gather.complete_when);

        if gather.has_menu {
            gather.without_options.iter().for_each(|it| self.run_handler(cx.above(check), check, it, check));
            self.link_anchor(check, Anchor::Halt);
        }

        let asking = self.after(check);
        let mut effects = self.effects(asking);
        for field in gather.fields.values() {
            effects.messages(field.prompt.iter().chain(&field.retry_prompt).chain(&field.help));
            effects.voice(&field.voice);
        }
        effects.messages(gather.present.iter().chain(&gather.prompt));
        gather.controls.iter().for_each(|controls| effects.rich(controls));
        let wait = self.wait_for_user(cx, site, asking);
        self.effects(wait.before).list.extend(answers(gather.corrections));
        // A lookup holds a value that is not stored yet.
        self.note_wait(site, wait.before, wait.after);
        self.note_wait(site, wait.after, wait.after);

        // With `COMPLETE_WHEN` it can end while some fields are still open.
        self.link(wait.after, if gather.complete_when.is_some() { check } else { entry });
        gather.at_limit.iter().for_each(|it| self.run_handler(cx.above(wait.after), wait.after, it, wait.after));
        if self.step(cx.scene).is_some_and(|step| step.body == site.block) {
            let halted = self.anchor(cx.scene, Anchor::Gather);
            self.link(halted, asking);
        }
        if matches!(gather.role, Role::TopLevel { .. }) {
            let preferences = Term::apply(Op::Unsteered(Name::from("preferences")), Vec::new());
            if gather.fields.values().any(|field| field.has_preferences) {
                self.effects(wait.before).may_assign(vec!["preferences".into()], preferences);
            }
            self.link(wait.after, ends.first);
        }
        self.after(check)
    }

    fn listen(&mut self, cx: BlockContext, listen: &MessageWait, site: WaitSite, at: usize) -> usize {
        let (check, agent) = (self.point(cx.scene), self.agent(cx.scene));
        self.effects(check).choose(&listen.on_input, true);
        let checked = self.after(check);
        self.effects(checked).conditions(&listen.exit_when);
        // On arrival, the branches test only a message that some GATHER has read.
        let has_gather = self.step(cx.scene).is_some_and(|step| step.gather.is_some());
        let may_gather = has_gather || !agent.constraints.is_empty() || !agent.top_level.is_empty();
        self.link(at, if may_gather { check } else { checked });
        let asking = self.after(checked);
        self.effects(asking).messages(listen.question.as_deref());
        let WaitPoints { before, after: heard } = self.wait_for_user(cx, site, asking);
        self.effects(before).list.insert(0, Effect::AnyMessage);
        self.link(heard, check);
        // The user may go back to the GATHER.
        self.link_anchor(heard, Anchor::Gather);
        self.run_branches(cx.above(heard), check, &listen.on_input, heard);
        self.after(checked)
    }
}
