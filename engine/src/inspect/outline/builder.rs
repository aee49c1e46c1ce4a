//! Lays out the points, and the paths that the interpreter takes by itself: into a step, round a wait, after a halt.

use std::collections::BTreeMap;

use super::effects::Effects;
use super::{Effect, Outline, Point, WaitPoints, WaitSite, agents};
use crate::inspect::Term;
use crate::program::{Agent, AgentId, BlockId, Branch, Compiled, Handler, Step, StepId};
use crate::source::Span;

/// Past this depth, or this many points in a step, all callers share one copy of a block. That adds paths and loses none.
const MAX_DEPTH: usize = 8;
const MAX_POINTS_OF_STEP: usize = 2_000;

/// An agent, and its current step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scene {
    pub(super) agent: AgentId,
    pub(super) step: Option<StepId>,
}

/// How a block came to run.
#[derive(Clone, Copy)]
pub(super) struct BlockContext {
    pub(super) scene: Scene,
    /// Where the wait beneath it goes on, if there is one.
    pub(super) resume: Option<usize>,
    depth: usize,
}

/// A point that a scene has only one of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Anchor {
    /// The step is entered.
    Enter,
    /// The turn is cut short.
    Halt,
    /// A halt may lead to the step's GATHER.
    Gather,
    /// Any of the step's waits goes on.
    Resume,
    /// The messages that the agent may say at any point.
    Messages,
    /// The agent returns to whichever waits for it.
    Return,
    /// This block replaces the whole stack.
    Root(BlockId),
}

enum Task {
    Anchor(Scene, Anchor, usize),
    Block(BlockContext, BlockId, BlockEnds),
}

/// The first point of a copy of a block, and the point that follows its last action.
#[derive(Clone, Copy)]
pub(super) struct BlockEnds {
    pub(super) first: usize,
    pub(super) exit: usize,
}

pub(super) struct OutlineBuilder<'a> {
    pub(super) program: &'a Compiled,
    wording: bool,
    outline: Outline,
    tasks: Vec<Task>,
    anchors: BTreeMap<(Scene, Anchor), usize>,
    shared: BTreeMap<(Scene, BlockId), BlockEnds>,
    sizes: BTreeMap<Scene, usize>,
    /// By point.
    scenes: Vec<Scene>,
}

impl BlockContext {
    pub(super) fn of(scene: Scene) -> Self {
        Self { scene, resume: None, depth: 0 }
    }

    /// For what runs on top of a wait. A wait within that would repeat every interruption within every other.
    pub(super) fn above(self, resume: usize) -> Self {
        Self { resume: Some(resume), depth: if self.resume.is_some() { MAX_DEPTH } else { self.depth }, ..self }
    }
}

impl<'a> OutlineBuilder<'a> {
    pub(super) fn build(program: &'a Compiled, wording: bool) -> Outline {
        let outline = Outline { agents: program.agents.keys().cloned().collect(), ..Outline::default() };
        let (tasks, anchors, shared, sizes, scenes) = Default::default();
        let mut builder = Self { program, wording, outline, tasks, anchors, shared, sizes, scenes };
        let Ok(agent) = program.entry.clone() else { return builder.outline };
        let scene = Scene { agent, step: None };
        let first = builder.point(scene);
        builder.effects(first).begin();
        builder.outline.start = builder.after(first);
        builder.link_anchor(builder.outline.start, Anchor::Root(program[agent].routines.start));
        while let Some(task) = builder.tasks.pop() {
            match task {
                Task::Anchor(scene, anchor, at) => builder.fill_anchor(scene, anchor, at),
                Task::Block(context, block, ends) => builder.fill_block(context, block, ends),
            }
        }
        builder.outline
    }

    pub(super) fn agent(&self, scene: Scene) -> &'a Agent {
        &self.program[scene.agent]
    }

    pub(super) fn step(&self, scene: Scene) -> Option<&'a Step> {
        self.agent(scene).step(scene.step?).map(|(_, step)| step)
    }

    pub(super) fn point(&mut self, scene: Scene) -> usize {
        let agent = self.agent(scene);
        let step = scene.step.filter(|_| agent.has_flow).and_then(|id| agent.step(id)).map(|(name, _)| name.clone());
        *self.sizes.entry(scene).or_default() += 1;
        self.scenes.push(scene);
        self.outline.points.push(Point { agent: scene.agent.0, step, effects: Vec::new(), next: Vec::new() });
        self.outline.points.len() - 1
    }

    #[expect(clippy::indexing_slicing, reason = "points are only ever added")]
    fn scene_of(&self, at: usize) -> Scene {
        self.scenes[at]
    }

    /// A new point that follows `at`.
    pub(super) fn after(&mut self, at: usize) -> usize {
        let next = self.point(self.scene_of(at));
        self.link(at, next);
        next
    }

    pub(super) fn link(&mut self, from: usize, to: usize) {
        self.outline.points.get_mut(from).into_iter().for_each(|point| point.next.push(to));
    }

    #[expect(clippy::indexing_slicing, reason = "points are only ever added")]
    pub(super) fn effects(&mut self, at: usize) -> Effects<'_> {
        let scene = self.scene_of(at);
        let (agent, list) = (self.agent(scene), &mut self.outline.points[at].effects);
        Effects { agent, agent_id: scene.agent.0, wording: self.wording, list }
    }

    pub(super) fn anchor(&mut self, scene: Scene, anchor: Anchor) -> usize {
        let scene =
            if matches!(anchor, Anchor::Messages | Anchor::Return) { Scene { step: None, ..scene } } else { scene };
        self.anchors.get(&(scene, anchor)).copied().unwrap_or_else(|| {
            let at = self.point(scene);
            self.anchors.insert((scene, anchor), at);
            self.tasks.push(Task::Anchor(scene, anchor, at));
            at
        })
    }

    pub(super) fn link_anchor(&mut self, from: usize, anchor: Anchor) {
        let to = self.anchor(self.scene_of(from), anchor);
        self.link(from, to);
    }

    /// Adds a path from `from`, through each of `blocks`, to `to`.
    pub(super) fn run(&mut self, cx: BlockContext, from: usize, blocks: impl IntoIterator<Item = BlockId>, to: usize) {
        for block in blocks {
            let is_shared = cx.depth >= MAX_DEPTH || self.sizes.get(&cx.scene) > Some(&MAX_POINTS_OF_STEP);
            let first = if is_shared {
                let ends = self.shared_copy(cx.scene, block);
                self.link(ends.exit, to);
                ends.first
            } else {
                let first = self.point(cx.scene);
                self.tasks.push(Task::Block(
                    BlockContext { depth: cx.depth + 1, ..cx },
                    block,
                    BlockEnds { first, exit: to },
                ));
                first
            };
            self.link(from, first);
        }
    }

    /// The point after `from` and, perhaps, `block`.
    pub(super) fn maybe_run(&mut self, cx: BlockContext, from: usize, block: Option<BlockId>) -> usize {
        let to = self.after(from);
        self.run(cx, from, block, to);
        to
    }

    pub(super) fn run_handler(&mut self, cx: BlockContext, from: usize, handler: &Handler, to: usize) {
        let between = self.point(cx.scene);
        self.run(cx, from, [handler.body], between);
        self.run(cx, between, [handler.then], to);
    }

    pub(super) fn run_branches(&mut self, cx: BlockContext, from: usize, branches: &[Branch], to: usize) {
        self.run(cx, from, branches.iter().map(|branch| branch.body), to);
    }

    fn shared_copy(&mut self, scene: Scene, block: BlockId) -> BlockEnds {
        self.shared.get(&(scene, block)).copied().unwrap_or_else(|| {
            let ends = BlockEnds { first: self.point(scene), exit: self.point(scene) };
            let resume = Some(self.anchor(scene, Anchor::Resume));
            self.shared.insert((scene, block), ends);
            self.tasks.push(Task::Block(BlockContext { scene, resume, depth: MAX_DEPTH }, block, ends));
            ends
        })
    }

    pub(super) fn note_wait(&mut self, site: WaitSite, before: usize, after: usize) {
        self.outline.waits.entry(site).or_default().push(WaitPoints { before, after });
    }

    /// Adds a wait for the user, with all that may interrupt it. `asking` is where its question is said. Returns the
    /// points before and after the user's message.
    pub(super) fn wait_for_user(&mut self, cx: BlockContext, site: WaitSite, asking: usize) -> WaitPoints {
        let (agent, step) = (self.agent(cx.scene), self.step(cx.scene));
        let routines = &agent.routines;
        let (turn_end, heard) = (self.point(cx.scene), self.point(cx.scene));
        let above = cx.above(heard);
        self.link(asking, turn_end);
        self.run(above, asking, routines.after_turn, turn_end);
        self.end_turn(turn_end);
        let before = self.after(turn_end);
        self.effects(before).push(Effect::Hear);
        self.link(before, heard);
        self.link(heard, turn_end);
        self.note_wait(WaitSite { is_for_user: true, ..site }, before, heard);
        let any_wait = self.anchor(cx.scene, Anchor::Resume);
        self.link(any_wait, heard);

        let silence = step.and_then(|step| step.silence_exhausted).unwrap_or(routines.silence_exhausted);
        let exhausted = step.and_then(|step| step.attempts.as_ref()).map(|attempts| attempts.on_exhausted);
        let hooks = [routines.before_reading, routines.after_reading, Some(silence.block), exhausted];
        let requests = agent.repairs.values().filter_map(|policy| policy.block());
        self.run(above, heard, hooks.into_iter().flatten().chain(requests), heard);
        let own = step.into_iter().flat_map(|step| step.digressions.iter().chain(&step.sub_intents));
        for digression in own.chain(&agent.digressions) {
            self.effects(heard).conditions(&digression.condition);
            self.run(above, heard, [digression.body], heard);
        }
        for button in step.into_iter().flat_map(|step| &step.button_handlers).chain(&agent.button_handlers) {
            let pressed = self.after(heard);
            let id = Term::constant(&(&button.id).into(), Span::default());
            let action = Term::object([("id".into(), id), ("value".into(), Term::variable("turn_input"))]);
            self.effects(pressed).may_assign(vec!["_action".into()], action);
            self.effects(pressed).conditions(&button.condition);
            self.run(above, pressed, [button.body], heard);
        }
        WaitPoints { before, after: heard }
    }

    pub(super) fn end_turn(&mut self, at: usize) {
        let step = self.step(self.scene_of(at));
        let mut effects = self.effects(at);
        step.into_iter().for_each(|step| effects.voice(&step.voice));
        effects.remember();
        effects.push(Effect::Moment(None));
        self.link_anchor(at, Anchor::Messages);
    }

    fn fill_anchor(&mut self, scene: Scene, anchor: Anchor, at: usize) {
        let (agent, cx) = (self.agent(scene), BlockContext::of(scene));
        match anchor {
            Anchor::Enter => {
                let mut effects = self.effects(at);
                effects.assign(vec![Outline::FRESH_INPUT.into()], Term::constant(&"".into(), Span::default()));
                effects.push(Effect::Moment(None));
                effects.reset(&agent.memory.reset_each_step);
                let checked = self.maybe_run(cx, at, agent.routines.entry_check);
                let body = self.step(scene).map_or(agent.routines.enter, |step| step.body);
                self.link_anchor(checked, Anchor::Root(body));
            }
            // An agent with no FLOW has one step, and a halt at its start leads there.
            Anchor::Halt if !agent.has_flow && scene.step.is_none() => {
                let entered = self.anchor(Scene { step: Some(StepId(0)), ..scene }, Anchor::Enter);
                self.link(at, entered);
            }
            Anchor::Halt => {
                self.link_anchor(at, Anchor::Gather);
                self.link_anchor(at, Anchor::Root(agent.routines.halted));
            }
            Anchor::Resume => self.link_anchor(at, Anchor::Halt),
            Anchor::Messages => agents::standing_messages(self.effects(at)),
            Anchor::Root(block) => {
                let exit = self.anchor(scene, Anchor::Halt);
                self.tasks.push(Task::Block(cx, block, BlockEnds { first: at, exit }));
            }
            // What leads on from these is added by the actions that they lead to.
            Anchor::Gather | Anchor::Return => {}
        }
    }
}
