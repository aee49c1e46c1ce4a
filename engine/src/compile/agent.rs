//! One document, from its sections to an [`Agent`](crate::program::Agent). Each part is lowered after the parts that it names.

use std::sync::Arc;

use super::catalogues::Catalogues;
use super::fields::{self, Definitions};
use super::flow::buttons;
use super::lifecycle::{constraints, endings, hooks, memory, repair, start};
use super::lower::{Block, Lowering};
use super::lower::{calls, delegates, handlers, handoffs, routes, silence};
use super::sections::Sections;
use super::{flow, messages, tools, voice};
use crate::program::{Action, BlockId, CALLER_NAMES, Checkpoint, EdgeKind, Entry, Gather, Role};
use crate::source::Snippet;
use crate::syntax::Node;

/// What the documents of a program share.
pub(super) struct Shared<'n> {
    pub(super) catalogues: Catalogues,
    /// The name and `TOOLS` section of each tool library.
    pub(super) libraries: Vec<(&'n str, &'n Node)>,
}

pub(super) fn document<'n>(lowering: &mut Lowering, sections: &Sections<'n>, file: &str, shared: &Shared<'n>) {
    let section = |name| sections.get(name);
    lowering.agent.has_flow = section("FLOW").is_some();
    lowering.agent.is_supervisor = section("SUPERVISOR").is_some();
    lowering.has_constraints = section("CONSTRAINTS").is_some();
    lowering.has_complete_rules = section("COMPLETE").is_some_and(|rules| !rules.children().is_empty());

    let definitions = declarations(lowering, sections, shared);
    let timeout = lowering.agent.settings.tool_timeout_ms;
    let declared = section("TOOLS").map(|it| tools::read(it, file, &shared.libraries, timeout, &mut lowering.cx));
    let tool_outcomes = calls::declare_tools(lowering, declared.unwrap_or_default());
    let outline = section("FLOW").map(|flow| flow::outline(lowering, flow));
    if outline.is_none() {
        flow::add_step(lowering, "GATHER", section("GATHER").map_or(lowering.agent.span, Node::span));
    }

    routes::read_routes(lowering, section("HANDOFF"), section("RETURN_HANDLERS"));
    section("ROUTING").inspect(|rules| routes::read_routing(lowering, rules));
    section("DELEGATE").inspect(|delegates| delegates::read_delegates(lowering, delegates));
    section("ON_ERROR").map(|handlers| handlers::read_handlers(lowering, handlers, None));
    lowering.agent.routines.triggers = section("ESCALATE").and_then(|it| endings::escalate_section(lowering, it));
    section("HOOKS").inspect(|hooks| hooks::read_hooks(lowering, hooks));
    if let Some(handlers) = section("ACTION_HANDLERS") {
        let anywhere = lowering.anywhere("action_handlers", EdgeKind::OnAction);
        lowering.agent.button_handlers = buttons::button_handlers(lowering, handlers, &anywhere);
    }
    outline.as_ref().inspect(|outline| flow::flow(lowering, outline, &definitions));
    definitions.top_level.iter().for_each(|field| lowering.note_field(field));
    section("CONSTRAINTS").inspect(|rules| constraints::constraints(lowering, rules));
    section("MEMORY").inspect(|memory| memory::memory(lowering, memory));
    calls::tool_outcomes(lowering, tool_outcomes);
    lowering.agent.routines.complete_rules = section("COMPLETE").map(|rules| endings::complete_rules(lowering, rules));
    let on_start = section("ON_START").map(|start| start::on_start(lowering, start));

    turn_routines(lowering);
    start_routines(lowering, outline.and_then(|outline| outline.entry).as_ref(), on_start);
    repair::lower(lowering, section("CONVERSATION"));
    lowering.agent.input_tests = std::mem::take(&mut lowering.cx.input_tests);
    super::secure::refuse_references(&mut lowering.cx);
    lowering.agent.unlisted = CALLER_NAMES.into_iter().filter(|name| !lowering.cx.written.contains(*name)).collect();
    lowering.facts.categories = definitions.categories;
    lowering.agent.intents = (!lowering.facts.categories.is_empty()).then_some(definitions.intents);
    lowering.agent.tables = definitions.tables;
}

/// The sections that others draw on, and that have no actions.
fn declarations<'n>(lowering: &mut Lowering, sections: &Sections<'n>, shared: &Shared) -> Definitions<'n> {
    let (cx, section) = (&mut lowering.cx, |name| sections.get(name));
    let (settings, speaking) = sections.settings(cx);
    lowering.agent.settings = settings;
    section("TEMPLATES").inspect(|templates| messages::read_templates(templates, cx));
    lowering.agent.messages =
        messages::read_messages(section("MESSAGES"), &lowering.agent.name, &shared.catalogues, cx);
    lowering.agent.voice = voice::of_agent(section("CONVERSATION"), speaking, cx);
    let written = fields::FieldSections {
        gather: section("GATHER"),
        entities: section("ENTITIES"),
        nlu: section("NLU"),
        lookup_tables: section("LOOKUP_TABLES"),
        intents: section("INTENTS"),
        has_flow: lowering.agent.has_flow,
    };
    let definitions = Definitions::read(written, cx);
    lowering.agent.top_level = definitions.top_level.clone();
    lowering.top_level_names = definitions.top_level.iter().map(|field| field.name().clone()).collect();
    definitions
}

/// A block that takes no edge.
fn routine(lowering: &mut Lowering, name: &str, actions: impl IntoIterator<Item = Action>) -> Block {
    Block::new(name, lowering.start_node(), EdgeKind::Start).with(actions)
}

/// What runs around each input, and on the way to completion.
fn turn_routines(lowering: &mut Lowering) {
    let (hooks, triggers) = (lowering.hooks, lowering.agent.routines.triggers);
    let check = |checkpoint| lowering.has_constraints.then_some(Action::Constrain(checkpoint));
    let (after, on_entry, on_completing) =
        (check(Checkpoint::Turn), check(Checkpoint::Turn), check(Checkpoint::Completing));
    let before = routine(lowering, "before_reading", hooks.before_turn.into_iter().chain(triggers).map(Action::Run));
    lowering.agent.routines.before_reading =
        (!before.actions.is_empty()).then(|| lowering.add(before.with([Action::Read])));
    let after = routine(lowering, "after_reading", triggers.map(Action::Run).into_iter().chain(after));
    lowering.agent.routines.after_reading = lowering.add_unless_empty(after);
    let on_entry = routine(lowering, "entry_check", on_entry);
    lowering.agent.routines.entry_check = lowering.add_unless_empty(on_entry);
    (lowering.agent.routines.after_turn, lowering.agent.routines.after_agent) = (hooks.after_turn, hooks.after_agent);
    let halted = routine(lowering, "halted", [Action::Pause, Action::Reenter(Entry::Checked)]);
    lowering.agent.routines.halted = lowering.add(halted);

    let written = lowering.agent.voice.on_exhausted().cloned();
    let silence = if written.is_some() {
        lowering.anywhere("silence", EdgeKind::NoInput)
    } else {
        routine(lowering, "silence", [])
    };
    lowering.agent.routines.silence_exhausted = silence::silence_outcome(lowering, written.as_ref(), silence);

    let (routes, rules) =
        (handoffs::routing(lowering).map(Action::Run), lowering.agent.routines.complete_rules.map(Action::Run));
    let completion = if lowering.agent.has_flow {
        [routes, on_completing, rules, Some(Action::Finish(None))]
    } else {
        top_level_loop(lowering, routes, rules);
        [None, on_completing, lowering.agent.routines.complete_rules.map(Action::Run), Some(Action::Finish(None))]
    };
    let completion = routine(lowering, "completion", completion.into_iter().flatten());
    lowering.agent.routines.completion = lowering.add(completion);
}

/// The one step of an agent with no FLOW. Each reply starts it again from the top.
fn top_level_loop(lowering: &mut Lowering, routes: Option<Action>, rules: Option<Action>) {
    let mut block = lowering.anywhere("gather", EdgeKind::Then).with(routes);
    delegates::watch_delegates(lowering, &mut block);
    let mut gather =
        Gather::new(Role::TopLevel { inline: lowering.agent.settings.inline_gather }, lowering.agent.top_level.clone());
    handlers::add_field_handlers(lowering, &mut gather, &block);
    let gather = Arc::new(gather);
    let body = lowering.add(block.with(rules).with([Action::Gather(gather.clone())]));
    if let Some((_, step)) = lowering.agent.steps.first_mut() {
        (step.body, step.gather) = (body, Some(gather));
    }
}

fn start_routines(lowering: &mut Lowering, entry: Option<&Snippet>, on_start: Option<BlockId>) {
    let mut enter = routine(lowering, "enter", []);
    match (entry, lowering.agent.steps.first()) {
        (Some(entry), _) => lowering.go_to(entry, &mut enter),
        (None, Some((_, only))) => lowering.enter(only.node, Entry::Checked, only.span, &mut enter),
        (None, None) => {}
    }
    let enter = lowering.add(enter);
    lowering.agent.routines.enter = enter;
    let before_agent = lowering.hooks.before_agent;
    let start =
        routine(lowering, "start", [before_agent, on_start, Some(enter)].into_iter().flatten().map(Action::Run));
    lowering.agent.routines.start = lowering.add(start);
    let checks = lowering.agent.routines.after_reading.filter(|_| !lowering.agent.has_flow);
    let activate =
        routine(lowering, "activate", [before_agent, checks, Some(enter)].into_iter().flatten().map(Action::Run));
    lowering.agent.routines.activate = lowering.add(activate);

    if let (Some(entry), Some(_)) = (entry, lowering.facts.non_terminal_rule) {
        let mut restart = lowering
            .anywhere("restart", EdgeKind::CompleteRule)
            .via(EdgeKind::CompleteRule, "not terminal")
            .with([Action::Pause]);
        lowering.go_to(entry, &mut restart);
        lowering.agent.routines.restart = lowering.add(restart);
    }
}
