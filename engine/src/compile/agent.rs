//! One document, from its sections to an [`Agent`]. Each part is lowered after the parts that it names.

use std::sync::Arc;

use super::catalogues::Catalogues;
use super::fields::{self, Definitions};
use super::lowering::{Block, Lowering};
use super::sections::Sections;
use super::{messages, tools, voice};
use crate::expr::Condition;
use crate::program::{Action, BlockId, CALLER_NAMES, Checkpoint, EdgeKind, Entry, Field, Gather, Role, Writers};
use crate::source::Snippet;
use crate::syntax::Node;
use crate::understand::Shape;

/// What the documents of a program share.
pub(super) struct Shared<'n> {
    pub(super) catalogues: Catalogues,
    /// The name and `TOOLS` section of each tool library.
    pub(super) libraries: Vec<(&'n str, &'n Node)>,
}

impl Lowering<'_> {
    pub(super) fn document<'n>(&mut self, sections: &Sections<'n>, file: &str, shared: &Shared<'n>) {
        let section = |name| sections.get(name);
        self.agent.has_flow = section("FLOW").is_some();
        self.agent.is_supervisor = section("SUPERVISOR").is_some();
        self.has_constraints = section("CONSTRAINTS").is_some();
        self.has_complete_rules = section("COMPLETE").is_some_and(|rules| !rules.children().is_empty());

        let definitions = self.declarations(sections, shared);
        let timeout = self.agent.settings.tool_timeout_ms;
        let declared = section("TOOLS").map(|it| tools::read(it, file, &shared.libraries, timeout, &mut self.cx));
        let tool_outcomes = self.declare_tools(declared.unwrap_or_default());
        let outline = section("FLOW").map(|flow| self.outline(flow));
        if outline.is_none() {
            self.add_step("GATHER", section("GATHER").map_or(self.agent.span, Node::span));
        }

        self.read_routes(section("HANDOFF"), section("RETURN_HANDLERS"));
        section("ROUTING").inspect(|rules| self.read_routing(rules));
        section("DELEGATE").inspect(|delegates| self.read_delegates(delegates));
        section("ON_ERROR").map(|handlers| self.read_handlers(handlers, None));
        self.agent.routines.triggers = section("ESCALATE").and_then(|it| self.escalate_section(it));
        section("HOOKS").inspect(|hooks| self.read_hooks(hooks));
        if let Some(handlers) = section("ACTION_HANDLERS") {
            let anywhere = self.anywhere("action_handlers", EdgeKind::OnAction);
            self.agent.button_handlers = self.button_handlers(handlers, &anywhere);
        }
        outline.as_ref().inspect(|outline| self.flow(outline, &definitions));
        definitions.top_level.iter().for_each(|field| self.note_field(field));
        section("CONSTRAINTS").inspect(|rules| self.constraints(rules));
        section("MEMORY").inspect(|memory| self.memory(memory));
        self.tool_outcomes(tool_outcomes);
        self.agent.routines.complete_rules = section("COMPLETE").map(|rules| self.complete_rules(rules));
        let on_start = section("ON_START").map(|start| self.on_start(start));

        self.turn_routines();
        self.start_routines(outline.and_then(|outline| outline.entry).as_ref(), on_start);
        super::secure::refuse_references(&mut self.cx);
        self.agent.unlisted = CALLER_NAMES.into_iter().filter(|name| !self.cx.written.contains(*name)).collect();
        self.facts.categories = definitions.categories;
        self.agent.intents = (!self.facts.categories.is_empty()).then_some(definitions.intents);
        self.agent.tables = definitions.tables;
    }

    /// The sections that others draw on, and that have no actions.
    fn declarations<'n>(&mut self, sections: &Sections<'n>, shared: &Shared) -> Definitions<'n> {
        let (cx, section) = (&mut self.cx, |name| sections.get(name));
        let (settings, speaking) = sections.settings(cx);
        self.agent.settings = settings;
        section("TEMPLATES").inspect(|templates| messages::read_templates(templates, cx));
        self.agent.messages = messages::read_messages(section("MESSAGES"), &self.agent.name, &shared.catalogues, cx);
        self.agent.voice = voice::of_agent(section("CONVERSATION"), speaking, cx);
        let written = fields::Sections {
            gather: section("GATHER"),
            entities: section("ENTITIES"),
            nlu: section("NLU"),
            lookup_tables: section("LOOKUP_TABLES"),
            intents: section("INTENTS"),
            has_flow: self.agent.has_flow,
        };
        let definitions = Definitions::read(written, cx);
        self.agent.top_level = definitions.top_level.clone();
        self.top_level_names = definitions.top_level.iter().map(|field| field.name().clone()).collect();
        definitions
    }

    /// A field that is sensitive or restricted in one place is so throughout its agent.
    pub(super) fn note_field(&mut self, field: &Field) {
        let name = field.name();
        self.agent.gathered.insert(name.clone());
        if field.spec.shape == Shape::List {
            self.facts.lists.insert(name.clone());
        }
        let is_restricted = field.writers != Writers::default();
        if field.mask.is_some() || is_restricted {
            let guard = self.agent.guards.entry(name.clone()).or_default();
            guard.mask = guard.mask.take().or_else(|| field.mask.clone());
            if guard.writers == Writers::default() {
                guard.writers = field.writers;
            }
            self.agent.tracks_provenance |= is_restricted;
        }
        let always_has_value = field.required && matches!(field.activation, crate::program::Activation::Always);
        self.facts.note_presence(name, always_has_value, field.has_default);
        if self.has_constraints && !self.fields.contains_key(name) {
            self.fields.insert(name.clone(), field.clone());
        }
    }

    /// With no FLOW, rules are tried before the first question. There `fee < 50` must not take a missing fee for 0.
    pub(super) fn once_answered(&self, condition: Condition) -> Condition {
        let is_asked = |name: &str| self.top_level_field(name).is_some_and(|field| field.required);
        if self.agent.has_flow { condition } else { condition.bounds_need_a_value(&is_asked) }
    }

    /// A block that takes no edge.
    fn routine(&mut self, name: &str, actions: impl IntoIterator<Item = Action>) -> Block {
        Block::new(name, self.start_node(), EdgeKind::Start).with(actions)
    }

    /// What runs around each input, and on the way to completion.
    fn turn_routines(&mut self) {
        let (hooks, triggers) = (self.hooks, self.agent.routines.triggers);
        let check = |checkpoint| self.has_constraints.then_some(Action::Constrain(checkpoint));
        let (after, on_entry, on_completing) =
            (check(Checkpoint::Turn), check(Checkpoint::Turn), check(Checkpoint::Completing));
        let before = self.routine("before_reading", hooks.before_turn.into_iter().chain(triggers).map(Action::Run));
        self.agent.routines.before_reading =
            (!before.actions.is_empty()).then(|| self.add(before.with([Action::Read])));
        let after = self.routine("after_reading", triggers.map(Action::Run).into_iter().chain(after));
        self.agent.routines.after_reading = self.add_unless_empty(after);
        let on_entry = self.routine("entry_check", on_entry);
        self.agent.routines.entry_check = self.add_unless_empty(on_entry);
        (self.agent.routines.after_turn, self.agent.routines.after_agent) = (hooks.after_turn, hooks.after_agent);
        let halted = self.routine("halted", [Action::Pause, Action::Reenter(Entry::Checked)]);
        self.agent.routines.halted = self.add(halted);

        let written = self.agent.voice.on_exhausted().cloned();
        let silence =
            if written.is_some() { self.anywhere("silence", EdgeKind::NoInput) } else { self.routine("silence", []) };
        self.agent.routines.silence_exhausted = self.silence_outcome(written.as_ref(), silence);

        let (routes, rules) = (self.routing().map(Action::Run), self.agent.routines.complete_rules.map(Action::Run));
        let completion = if self.agent.has_flow {
            [routes, on_completing, rules, Some(Action::Finish(None))]
        } else {
            self.top_level_loop(routes, rules);
            [None, on_completing, self.agent.routines.complete_rules.map(Action::Run), Some(Action::Finish(None))]
        };
        let completion = self.routine("completion", completion.into_iter().flatten());
        self.agent.routines.completion = self.add(completion);
    }

    /// The one step of an agent with no FLOW. Each reply starts it again from the top.
    fn top_level_loop(&mut self, routes: Option<Action>, rules: Option<Action>) {
        let mut block = self.anywhere("gather", EdgeKind::Then).with(routes);
        self.watch_delegates(&mut block);
        let mut gather =
            Gather::new(Role::TopLevel { inline: self.agent.settings.inline_gather }, self.agent.top_level.clone());
        gather.at_limit = self.limit_handler(&gather, &block);
        let gather = Arc::new(gather);
        let body = self.add(block.with(rules).with([Action::Gather(gather.clone())]));
        if let Some((_, step)) = self.agent.steps.first_mut() {
            (step.body, step.gather) = (body, Some(gather));
        }
    }

    fn start_routines(&mut self, entry: Option<&Snippet>, on_start: Option<BlockId>) {
        let mut enter = self.routine("enter", []);
        match (entry, self.agent.steps.first()) {
            (Some(entry), _) => self.go_to(entry, &mut enter),
            (None, Some((_, only))) => self.enter(only.node, Entry::Checked, only.span, &mut enter),
            (None, None) => {}
        }
        let enter = self.add(enter);
        self.agent.routines.enter = enter;
        let before_agent = self.hooks.before_agent;
        let start = self.routine("start", [before_agent, on_start, Some(enter)].into_iter().flatten().map(Action::Run));
        self.agent.routines.start = self.add(start);
        let checks = self.agent.routines.after_reading.filter(|_| !self.agent.has_flow);
        let activate =
            self.routine("activate", [before_agent, checks, Some(enter)].into_iter().flatten().map(Action::Run));
        self.agent.routines.activate = self.add(activate);

        if let (Some(entry), Some(_)) = (entry, self.facts.lingers) {
            let mut restart = self
                .anywhere("restart", EdgeKind::CompleteRule)
                .via(EdgeKind::CompleteRule, "not terminal")
                .with([Action::Pause]);
            self.go_to(entry, &mut restart);
            self.agent.routines.restart = self.add(restart);
        }
    }
}
