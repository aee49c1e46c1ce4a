//! What a search of every conversation has to know of a flow: which values differ, and what can be forgotten.
//!
//! The engine outlines the program, and `tracer` takes each condition and message apart into demands on the places that it
//! reads. `follow` carries those back through assignments, so that each field and tool result has its [`Needs`].
//! `liveness` works out how long each variable matters, and the key of a session leaves out the rest.

mod demand;
mod follow;
mod hints;
mod liveness;
mod needs;
mod rules;
mod terms;
mod tracer;

use std::collections::BTreeSet;

use gatherflow_engine::inspect::{self, KeyWriter, Origin, Outline, StillRead};
use gatherflow_engine::{Location, Program, Session, Start, Timestamp, Turn};
use serde_json::Value as Json;

use demand::{Demand, Level};
pub(crate) use hints::Hint;
use liveness::{Liveness, sites_within};
pub(crate) use needs::Needs;
pub(crate) use rules::{RuleError, Rules};
use terms::Path;
pub(crate) use terms::number_json;
use tracer::Tracer;

const FAILURE_READERS: [&str; 3] = ["_validation_retries", "_validation_exceeded", "_validation_errors"];
/// Live while an [`Open`] condition lies ahead.
const OPEN: &str = "#open";

/// What the search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    /// A message matters only if it could print something unset.
    Faults,
    /// So does each choice of words within it.
    Wording,
}

/// A condition that the search may not have seen from every side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Open {
    pub(crate) message: String,
    /// None for one of the author's rules.
    pub(crate) location: Option<Location>,
}

pub(crate) struct Analysis {
    program: Program,
    now: Timestamp,
    rules: Rules,
    /// Its members are the variables.
    needs: Needs,
    of_start: Needs,
    on_message: Vec<(Option<usize>, Path, Demand)>,
    open: Vec<(Origin, &'static str)>,
    liveness: Liveness,
    outline: Outline,
    keys: KeyWriter,
}

impl Analysis {
    /// For conversations that begin with `start`, and that must keep to `rules`.
    pub(crate) fn new(program: &Program, start: &Start, rules: Rules, watch: Watch) -> Self {
        let now = start.now.unwrap_or_default();
        let mut outline = Outline::of(program, watch == Watch::Wording);
        start.vars.iter().for_each(|(name, value)| outline.start_with(name, value));
        let mut tracer = Tracer::new(now);
        for (index, site) in outline.sites.iter().enumerate() {
            tracer.site = index;
            site.reads.iter().for_each(|read| tracer.read(read));
        }
        tracer.site = 0;
        rules.0.iter().for_each(|(_, term, _)| tracer.condition(term));
        let mut followed = follow::follow(&outline, tracer);
        followed.reads.extend(followed.open.iter().map(|(demand, _)| (demand.site, OPEN.into(), Level::Presence)));
        let mut of_start = Needs::default();
        for (name, needs) in followed.needs.members().filter(|(name, _)| outline.is_left_to_others(name)) {
            of_start.at_mut(&[name.into()]).clone_from(needs);
        }
        Self {
            program: program.clone(),
            now,
            rules,
            needs: followed.needs,
            of_start,
            on_message: followed.on_message,
            open: followed.open.iter().map(|(demand, cause)| (demand.span, *cause)).collect(),
            liveness: Liveness::new(&outline.sites, &outline.routines, &followed.reads),
            outline,
            keys: KeyWriter::new(program),
        }
    }

    /// Makes each of two versions of a flow tell apart the values that either does.
    pub(crate) fn align(&mut self, other: &mut Self) {
        let own = self.needs.clone();
        self.needs.absorb(&other.needs);
        other.needs.absorb(&own);
    }

    pub(crate) fn of_variable(&self, name: &str) -> Option<&Needs> {
        self.needs.member(name)
    }

    pub(crate) fn of_result(&self, tool: &str) -> Option<&Needs> {
        self.needs.member(&Outline::result_of(tool))
    }

    /// Its members are the variables that only `start.vars` can give.
    pub(crate) fn of_start(&self) -> &Needs {
        &self.of_start
    }

    /// Whether the flow itself sets or clears the variable, anywhere.
    pub(crate) fn changes(&self, name: &str) -> bool {
        self.outline.changed.contains(name)
    }

    /// Of the user's next message, in the step where `session` stands.
    pub(crate) fn of_message(&self, session: &Session) -> Needs {
        let active = inspect::agents(session).next_back();
        let here = sites_within(&self.outline, active.iter().flat_map(|agent| agent.surroundings()));
        let mut needs = Needs::default();
        let applying = self.on_message.iter().filter(|(site, ..)| site.is_none_or(|site| here.contains(&site)));
        applying.for_each(|(_, path, demand)| needs.at_mut(path).add(demand));
        if let Some(shared) = self.needs.at(&[Outline::MESSAGE.into()]).filter(|_| needs.tells_all_apart()) {
            needs.add_hints(shared.hints());
        }
        needs
    }

    /// Those of `names` that something may still read.
    pub(crate) fn live_among<'n>(&self, session: &Session, names: impl Iterator<Item = &'n str>) -> BTreeSet<&'n str> {
        let live = inspect::agents(session).next_back().map(|agent| self.liveness.of(agent));
        names.filter(|name| live.as_ref().is_some_and(|live| live.level(name).is_some())).collect()
    }

    /// Whether a field may yet be inferred from the user's next message.
    pub(crate) fn may_infer(&self, session: &Session) -> bool {
        self.is_live(session, Outline::WINDOW)
    }

    /// Whether one of [`Analysis::open`] lies ahead.
    pub(crate) fn may_meet_open(&self, session: &Session) -> bool {
        !self.open.is_empty() && self.is_live(session, OPEN)
    }

    fn is_live(&self, session: &Session, name: &str) -> bool {
        inspect::agents(session).any(|agent| self.liveness.of(agent).level(name).is_some())
    }

    /// The same for two sessions only if the same inputs lead both the same way.
    pub(crate) fn key(&self, session: &Session) -> Vec<u8> {
        let (mut key, mut lives) = (Vec::new(), Vec::new());
        for agent in inspect::agents(session) {
            for (name, level) in lives.push_mut(self.liveness.of(agent)).iter() {
                match (agent.variable(name), self.needs.member(name)) {
                    (Some(value), Some(needs)) => {
                        key.push(1 + u8::from(agent.is_from_tool(name)));
                        needs.write_class(&value, level, self.now, &mut key);
                    }
                    _ => key.push(0),
                }
            }
        }
        let level = |name| lives.iter().filter_map(|live| live.level(name)).max();
        let ceiling = |name| self.needs.member(name).filter(|needs| needs.is_tested()).map_or(0, Needs::ceiling);
        let reads_failures = FAILURE_READERS.iter().any(|name| level(name).is_some());
        let read = StillRead {
            failures: reads_failures.then(|| ceiling("_validation_retries").max(1)),
            breaks: ceiling("_abl_constraint_fail_count"),
            intent: level("intent").is_some(),
            message: level(Outline::MESSAGE).is_some(),
            inferences: level(Outline::WINDOW).is_some(),
            window: level(Outline::WINDOW) == Some(Level::Value),
        };
        self.keys.write(session, read, &mut key);
        key
    }

    /// The conditions that could not be split into classes, in the order of the documents.
    pub(crate) fn open(&self) -> Vec<Open> {
        self.open.iter().collect::<BTreeSet<_>>().into_iter().map(|(span, cause)| self.open_at(*span, cause)).collect()
    }

    /// The conditions in `needs` for which `values` were guesses, and all fell on one side.
    pub(crate) fn unsplit(&self, needs: &Needs, values: &[Json]) -> Vec<Open> {
        let spans = needs.unsplit(values, self.now).into_iter();
        spans.map(|span| self.open_at(span, "came out the same for every value that was tried")).collect()
    }

    fn open_at(&self, span: Origin, cause: &str) -> Open {
        let rule = span.outside().and_then(|index| self.rules.0.get(index));
        let text = rule.map_or_else(|| span.text(&self.program), |(text, ..)| text);
        Open { message: format!("`{text}` {cause}"), location: rule.is_none().then(|| span.location(&self.program)) }
    }

    /// The indices of the rules that do not hold after `turn`.
    pub(crate) fn broken_rules(&self, session: &Session, turn: &Turn) -> Vec<usize> {
        let rules = self.rules.0.iter().enumerate();
        rules.filter(|(_, (.., rule))| !rule.holds(session, turn)).map(|(index, _)| index).collect()
    }
}
