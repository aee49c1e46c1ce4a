//! Walks every action of a program, noting what it reads, writes and runs.

use super::{Outline, Read, Routine, Site, Write};
use crate::expr::{Condition, Expr, Kind};
use crate::inspect::Term;
use crate::program::{
    Action, Activation, Agent, AgentId, Assignment, BlockId, Branch, ButtonHandler, Compiled, Delegation, Digression,
    Field, Gather, Handler, Handoff, Mapping, Path, Reason, Step, Transform, Writers,
};
use crate::run::MESSAGE_NAMES;
use crate::source::Span;
use crate::understand::{FieldType, Shape};
use crate::value::Name;

/// Its methods for calls and for messages are in the files beside this one.
pub(super) struct Survey<'a> {
    pub(super) program: &'a Compiled,
    pub(super) agent: AgentId,
    /// The site that is being surveyed.
    pub(super) site: usize,
    pub(super) wording: bool,
    pub(super) outline: Outline,
}

impl<'a> Survey<'a> {
    pub(super) fn program(&mut self) {
        self.routine(Routine::Everywhere, Self::next_site);
        for (id, agent) in self.program.agents.values().enumerate() {
            self.agent = AgentId(id);
            self.routine(Routine::Agent(id), |survey| survey.whole_agent(agent));
            for (index, step) in agent.steps.values().enumerate() {
                self.routine(Routine::Step(id, index), |survey| survey.step(step));
            }
            for (index, actions) in agent.blocks.values().enumerate() {
                self.routine(Routine::Block(id, index), |it| actions.iter().for_each(|at| it.action(at)));
            }
        }
        self.site = 0;
        self.write(vec!["_action".into(), "value".into()], place(vec![Outline::MESSAGE.into()]));
    }

    fn routine(&mut self, routine: Routine, sites: impl FnOnce(&mut Self)) {
        let start = self.outline.sites.len();
        sites(self);
        self.outline.routines.insert(routine, start..self.outline.sites.len());
    }

    fn next_site(&mut self) {
        self.site = self.outline.sites.len();
        self.outline.sites.push(Site::default());
    }

    fn edit_site(&mut self, edit: impl FnOnce(&mut Site)) {
        self.outline.sites.get_mut(self.site).map(edit);
    }

    pub(super) fn runs(&mut self, blocks: impl IntoIterator<Item = BlockId>) {
        let agent = self.agent;
        self.edit_site(|site| site.runs.extend(blocks.into_iter().map(|block| Routine::Block(agent.0, block.0))));
    }

    pub(super) fn overwrites(&mut self, path: &[Name]) {
        let guards = &self.program[self.agent].guards;
        if let [name] = path
            && guards.get(name).is_none_or(|guard| guard.writers == Writers::default())
        {
            self.edit_site(|site| site.overwrites.push(name.clone()));
        }
    }

    pub(super) fn read(&mut self, read: Read) {
        self.edit_site(|site| site.reads.push(read));
    }

    pub(super) fn write(&mut self, target: Path, value: Term) {
        self.outline.assigned.extend(target.first().cloned());
        self.add_write(Write { site: self.site, target, value, is_item: false });
    }

    fn add_write(&mut self, write: Write) {
        let Some(root) = write.target.first().cloned() else { return };
        self.outline.writes.entry(root).or_default().push(write);
    }

    pub(super) fn changes(&mut self, path: &[Name]) {
        self.outline.changed.extend(path.first().cloned());
    }

    /// A text with placeholders reports those that are unset, wherever its value goes.
    pub(super) fn compute(&mut self, target: Path, value: &'a Expr) {
        self.texts_within(value);
        self.write(target, Term::of(value));
    }

    pub(super) fn conditions(&mut self, conditions: impl IntoIterator<Item = &'a Condition>) {
        conditions.into_iter().for_each(|condition| self.read(Read::Condition(Term::of(condition.expr()))));
    }

    /// The engine looks at whether this has a value.
    pub(super) fn looks_for(&mut self, path: &[Name], span: Span) {
        self.read(Read::Needed(Term::path(path.to_vec(), span)));
    }

    pub(super) fn branches(&mut self, branches: &'a [Branch]) {
        self.conditions(branches.iter().filter_map(|branch| branch.condition.as_ref()));
        self.runs(branches.iter().map(|branch| branch.body));
    }

    pub(super) fn handlers(&mut self, handlers: impl IntoIterator<Item = &'a Handler>) {
        self.runs(handlers.into_iter().flat_map(|handler| [handler.body, handler.then]));
    }

    fn interruptions(&mut self, digressions: impl Iterator<Item = &'a Digression>, buttons: &'a [ButtonHandler]) {
        let digressions = digressions.map(|digression| (&digression.condition, digression.body));
        for (condition, body) in digressions.chain(buttons.iter().map(|button| (&button.condition, button.body))) {
            self.conditions(condition);
            self.runs([body]);
        }
    }

    fn whole_agent(&mut self, agent: &'a Agent) {
        self.next_site();
        let it = &agent.routines;
        let optional =
            [it.before_reading, it.after_reading, it.triggers, it.entry_check, it.after_turn, it.after_agent];
        self.runs(optional.into_iter().chain([it.complete_rules]).flatten());
        self.runs([it.completion, it.silence_exhausted.block]);
        if agent.blocks.values().flatten().any(|action| matches!(action, Action::Linger(_))) {
            self.runs([it.restart]);
        }
        self.runs(agent.repairs.values().filter_map(|policy| policy.block()));
        self.interruptions(agent.digressions.iter(), &agent.button_handlers);
        for rule in &agent.constraints {
            self.conditions([&rule.condition].into_iter().chain(&rule.when));
            self.runs([rule.on_fail].into_iter().chain(rule.limit.map(|(_, block)| block)));
        }
        let memory = &agent.memory;
        for (path, value) in memory.initial.iter().chain(&memory.reset_each_step).chain(&memory.reset_each_activation) {
            let value = Term::constant(value, agent.span);
            self.add_write(Write { site: self.site, target: path.clone(), value, is_item: false });
        }
        memory.reset_each_step.iter().chain(&memory.reset_each_activation).for_each(|(path, _)| self.changes(path));
        self.outline.changed.extend(agent.top_level.iter().filter(|it| it.transient).map(|it| it.name().clone()));
        for rule in &memory.remember {
            self.changes(&rule.path);
            self.conditions(&rule.when);
            self.compute(rule.path.clone(), &rule.value);
        }
        for (when, routing) in &agent.human.routing {
            self.conditions(when);
            self.texts_within(routing);
        }
        agent.top_level.iter().for_each(|field| self.activation(field));
        let catalogues = agent.messages.catalogues.0.iter().map(|(_, catalogue)| &**catalogue);
        self.messages(catalogues.chain([&agent.messages.section]).flat_map(|catalogue| catalogue.values()));
        self.voice(&agent.voice);
    }

    fn step(&mut self, step: &'a Step) {
        self.next_site();
        self.interruptions(step.digressions.iter().chain(&step.sub_intents), &step.button_handlers);
        self.runs(step.attempts.as_ref().map(|attempts| attempts.on_exhausted));
        self.runs(step.silence_exhausted.map(|outcome| outcome.block).into_iter().chain([step.body]));
        self.voice(&step.voice);
    }

    fn action(&mut self, action: &'a Action) {
        self.next_site();
        match action {
            Action::Set(assignment) => {
                self.assignment(assignment);
                self.changes(&assignment.path);
                self.overwrites(&assignment.path);
            }
            Action::Clear(paths) => {
                paths.iter().for_each(|path| self.changes(path));
                let cleared = paths.iter().filter(|path| path.len() == 1).flatten().cloned();
                self.edit_site(|site| site.overwrites.extend(cleared));
            }
            Action::Transform(transform) => self.transform(transform),
            Action::Log { message, .. } => self.template(message),
            Action::Say(message) => self.messages([&**message]),
            Action::Run(block) => self.runs([*block]),
            Action::Choose(branches) => self.branches(branches),
            Action::Gather(gather) => self.gather(gather),
            Action::Secure(secure) => self.secure(secure),
            Action::Call(site) => self.call(site),
            Action::Listen(listen) => {
                self.branches(&listen.on_input);
                self.conditions(&listen.exit_when);
                self.messages(listen.question.as_deref());
            }
            Action::Go { edge, .. } => {
                let step =
                    self.program.target(*edge).and_then(|node| node.step).map(|it| Routine::Step(self.agent.0, it.0));
                self.edit_site(|site| {
                    *site = Site { runs: step.into_iter().collect(), leaves: true, ..Site::default() }
                });
            }
            Action::Escalate(escalate) => {
                if let Reason::Written(reason) = &escalate.reason {
                    self.template(reason);
                }
            }
            Action::Handoff(handoff) => self.handoff(handoff),
            Action::Delegate(delegation) => self.delegation(delegation),
            // These stay within the step, or run what the agent may run at any point. Both are always counted as live.
            Action::Announce(_)
            | Action::Trace(..)
            | Action::Constrain(_)
            | Action::CountEntry
            | Action::Rest
            | Action::Pause
            | Action::Read
            | Action::Resume
            | Action::KeepWaiting
            | Action::CarryOn
            | Action::AskByPrompt
            | Action::Halt
            | Action::Linger(_)
            | Action::Stay(_)
            | Action::Reenter(_)
            | Action::Finish(_)
            | Action::Fail { .. } => {}
        }
    }

    fn assignment(&mut self, assignment: &'a Assignment) {
        self.compute(assignment.path.clone(), &assignment.value);
    }

    fn transform(&mut self, transform: &'a Transform) {
        let value = Term::of(&transform.source);
        self.outline.assigned.insert(transform.item.clone());
        self.read(Read::Items(value.clone(), None));
        self.add_write(Write { site: self.site, target: vec![transform.item.clone()], value, is_item: true });
        self.conditions(&transform.filter);
        // Under a `MAP` too, its length is that of the source, less what the filter drops.
        self.write(transform.into.clone(), Term::of(&transform.source));
        transform.map.iter().for_each(|map| self.compute([&transform.into[..], &["*".into()]].concat(), map));
        self.changes(&transform.into);
        self.overwrites(&transform.into);
    }

    fn gather(&mut self, gather: &'a Gather) {
        for field in gather.fields.values() {
            let spec = &field.spec;
            let is_listed = spec.kind == FieldType::Boolean || !spec.options.is_empty() || spec.table.is_some();
            if !is_listed || spec.shape != Shape::Single {
                self.outline.unbounded.insert(field.name().clone());
            }
            self.outline.fields.insert(field.name().clone());
            self.activation(field);
            self.messages(field.prompt.iter().chain(&field.retry_prompt));
            self.voice(&field.voice);
            if field.infer.is_some() {
                self.looks_for(&[Outline::WINDOW.into()], field.span);
            }
        }
        self.messages(gather.present.iter().chain(&gather.prompt));
        gather.controls.iter().for_each(|controls| self.rich(controls));
        self.conditions(&gather.complete_when);
        self.handlers(&gather.at_limit);
    }

    fn activation(&mut self, field: &'a Field) {
        let decides_a_question = field.required && !field.has_default;
        for name in field.depends_on.iter().chain(decides_a_question.then(|| field.name())) {
            self.looks_for(std::slice::from_ref(name), field.span);
        }
        if let Activation::When(condition) = &field.activation {
            self.conditions([condition]);
        }
    }

    fn handoff(&mut self, handoff: &'a Handoff) {
        let route = &*handoff.route;
        self.conditions(route.when.iter().chain(&route.enabled_when));
        route.set.iter().for_each(|assignment| self.assignment(assignment));
        for path in route.pass.iter().filter(|path| matches!(&path[..], [name] if MESSAGE_NAMES.contains(&&**name))) {
            self.write(path.clone(), place(vec![Outline::MESSAGE.into()]));
        }
        if let Some(summary) = &route.summary {
            self.template(summary);
            self.write(vec!["handoff_summary".into()], Term::whole("text", &Expr::text(summary.clone(), route.span)));
        }
        self.runs(handoff.on_failure.into_iter().chain(route.on_return.body));
        self.handlers(&handoff.handler);
        self.child(route.target, &route.on_return.map, None);
    }

    fn delegation(&mut self, delegation: &'a Delegation) {
        let delegate = &*delegation.delegate;
        self.conditions(delegate.when.iter().chain(&delegate.enabled_when));
        delegate.input.iter().for_each(|(name, value)| self.compute(vec![name.clone()], value));
        self.runs([delegation.on_failure]);
        self.child(delegate.target, &delegate.returns, Some(&delegate.result));
    }

    /// Variables keep their names from one agent to the next, so only those that are mapped need a write.
    fn child(&mut self, agent: Option<AgentId>, returns: &'a [Mapping], result: Option<&Name>) {
        if let Some(agent) = agent {
            let activate = Routine::Block(agent.0, self.program[agent].routines.activate.0);
            self.edit_site(|site| site.runs.extend([Routine::Agent(agent.0), activate]));
        }
        let site = std::mem::replace(&mut self.site, 0);
        for mapping in returns {
            self.looks_for(&mapping.child, mapping.span);
            let in_result = result.map(|name| vec![name.clone(), "returns".into(), mapping.child.join(".").into()]);
            for target in mapping.parent.iter().cloned().chain(in_result) {
                self.write(target, place(mapping.child.clone()));
            }
        }
        self.site = site;
    }

    pub(super) fn texts_within(&mut self, expr: &'a Expr) {
        expr.walk(&mut |node| match &node.kind {
            Kind::Text(template) if template.lone_placeholder().is_none() => self.template(template),
            _ => {}
        });
    }
}

pub(super) fn place(path: Path) -> Term {
    Term::path(path, Span::default())
}
