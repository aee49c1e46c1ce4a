//! What a search of every conversation has to know of a flow: which values differ, and what can be forgotten.
//!
//! `survey` walks the program, and `tracer` takes each condition and message apart into demands on the places that it
//! reads. `follow` carries those back through assignments, so that each field and tool result has its [`Needs`].
//! `liveness` works out how long each variable matters, and `key` leaves the rest out of a session.

mod calls;
mod demand;
mod follow;
mod hints;
mod key;
mod liveness;
mod messages;
mod needs;
mod outline;
mod rules;
mod survey;
mod tracer;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::expr::Condition;
use crate::input::Start;
use crate::program::{AgentId, Gather, Path, Program};
use crate::session::Session;
use crate::source::{Location, Span};
use crate::time::Timestamp;
use crate::turn::Turn;
use crate::value::{Name, Value};
use demand::{Demand, Level};
pub use hints::Hint;
use liveness::Liveness;
pub use needs::Needs;
use outline::{MESSAGE, Outline, Routine, Site, SiteId, Source, result_of, sites_within};
pub use rules::{RuleError, Rules};
use survey::Survey;
use tracer::Tracer;

/// Stands for the window of earlier messages, which is live while an inferring field lies ahead.
const WINDOW: &str = "#window";
/// Live while an [`Open`] condition lies ahead.
const OPEN: &str = "#open";

/// What the search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// A message matters only if it could print something unset.
    Faults,
    /// So does each choice of words within it.
    Wording,
}

/// A condition that the search may not have seen from every side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Open {
    pub message: String,
    /// None for one of the author's rules.
    pub location: Option<Location>,
}

pub struct Analysis {
    program: Program,
    now: Timestamp,
    rules: Vec<Condition>,
    /// Its members are the variables.
    needs: Needs,
    of_start: Needs,
    changed: BTreeSet<Name>,
    on_message: Vec<(Option<SiteId>, Path, Demand)>,
    open: Vec<(Span, &'static str)>,
    liveness: Liveness,
    sites: Vec<Site>,
    routines: BTreeMap<Routine, Range<usize>>,
    lasting_gathers: Vec<(AgentId, Arc<Gather>)>,
    inferring_gathers: Vec<Arc<Gather>>,
}

impl Analysis {
    /// For conversations that begin with `start`, and that must keep to `rules`.
    pub fn new(program: &Program, start: &Start, Rules(rules): Rules, watch: Watch) -> Self {
        let now = start.now.unwrap_or_default();
        let (outline, tracer) = (Outline::default(), Tracer::new(now));
        let mut survey = Survey { program: &program.0, agent: AgentId(0), watch, outline, tracer };
        survey.program();
        survey.conditions(&rules);
        for (name, value) in &start.vars {
            survey.write(vec![name.as_str().into()], Source::Value(Value::from_json(value).unwrap_or_default()));
        }
        let mut followed = follow::follow(&survey.outline, survey.tracer);
        followed.reads.extend(followed.open.iter().map(|(demand, _)| (demand.site, OPEN.into(), Level::Presence)));
        let mut of_start = Needs::default();
        for (name, needs) in followed.needs.members().filter(|(name, _)| survey.outline.is_left_to_others(name)) {
            of_start.at_mut(&[name.into()]).clone_from(needs);
        }
        let Outline { sites, routines, changed, .. } = survey.outline;

        let agents = program.0.agents.values().enumerate();
        let gathers = agents.flat_map(|(id, agent)| key::gathers(agent).map(move |it| (AgentId(id), Arc::clone(it))));
        let gathers: Vec<_> = gathers.collect();
        let infers = |gather: &Arc<Gather>| gather.fields.values().any(|field| field.infer.is_some());
        Self {
            program: program.clone(),
            now,
            rules,
            needs: followed.needs,
            of_start,
            changed,
            on_message: followed.on_message,
            open: followed.open.iter().map(|(demand, cause)| (demand.span, *cause)).collect(),
            liveness: Liveness::new(&sites, &routines, &followed.reads),
            sites,
            routines,
            inferring_gathers: gathers.iter().map(|(_, gather)| Arc::clone(gather)).filter(infers).collect(),
            lasting_gathers: gathers.into_iter().filter(|(_, gather)| key::keeps_counts(gather)).collect(),
        }
    }

    /// Makes each of two versions of a flow tell apart the values that either does.
    pub fn align(&mut self, other: &mut Self) {
        let own = self.needs.clone();
        self.needs.absorb(&other.needs);
        other.needs.absorb(&own);
    }

    pub fn of_variable(&self, name: &str) -> Option<&Needs> {
        self.needs.member(name)
    }

    pub fn of_result(&self, tool: &str) -> Option<&Needs> {
        self.needs.member(&result_of(tool))
    }

    /// Its members are the variables that only `start.vars` can give.
    pub fn of_start(&self) -> &Needs {
        &self.of_start
    }

    /// Whether the flow itself sets or clears the variable, anywhere.
    pub fn changes(&self, name: &str) -> bool {
        self.changed.contains(name)
    }

    /// Of the user's next message, in the step where `session` stands.
    pub fn of_message(&self, session: &Session) -> Needs {
        let active = &session.state.active;
        let step = active.step.map(|step| Routine::Step(active.agent, step));
        let around = [Routine::Agent(active.agent), Routine::Everywhere];
        let here = sites_within(&self.sites, &self.routines, around.into_iter().chain(step));
        let mut needs = Needs::default();
        let applying = self.on_message.iter().filter(|(site, ..)| site.is_none_or(|site| here.contains(&site)));
        applying.for_each(|(_, path, demand)| needs.at_mut(path).add(demand));
        if let Some(shared) = self.needs.at(&[MESSAGE.into()]).filter(|_| needs.tells_all_apart()) {
            needs.add_hints(shared.hints());
        }
        needs
    }

    /// Those of `names` that something may still read.
    pub fn live_among<'n>(&self, session: &Session, names: impl Iterator<Item = &'n str>) -> BTreeSet<&'n str> {
        let live = self.liveness.of(&session.state.active, &self.program.0);
        names.filter(|name| live.level(name).is_some()).collect()
    }

    /// Whether a field may yet be inferred from the user's next message.
    pub fn may_infer(&self, session: &Session) -> bool {
        !self.inferring_gathers.is_empty() && self.is_live(session, WINDOW)
    }

    /// Whether one of [`Analysis::open`] lies ahead.
    pub fn may_meet_open(&self, session: &Session) -> bool {
        !self.open.is_empty() && self.is_live(session, OPEN)
    }

    fn is_live(&self, session: &Session, name: &str) -> bool {
        let mut activations = session.state.parents.iter().chain([&session.state.active]);
        activations.any(|activation| self.liveness.of(activation, &self.program.0).level(name).is_some())
    }

    /// The conditions that could not be split into classes, in the order of the documents.
    pub fn open(&self) -> Vec<Open> {
        self.open.iter().collect::<BTreeSet<_>>().into_iter().map(|(span, cause)| self.open_at(*span, cause)).collect()
    }

    /// The conditions in `needs` for which `values` were guesses, and all fell on one side.
    pub fn unsplit(&self, needs: &Needs, values: &[Json]) -> Vec<Open> {
        let values: Vec<_> = values.iter().filter_map(|value| Value::from_json(value).ok()).collect();
        let spans = needs.unsplit(&values, self.now).into_iter();
        spans.map(|span| self.open_at(span, "came out the same for every value that was tried")).collect()
    }

    fn open_at(&self, span: Span, cause: &str) -> Open {
        let sources = &self.program.0.sources;
        let rule = self.rules.iter().enumerate().find(|(index, _)| rules::file_of(*index) == span.file);
        let text = rule.map_or_else(|| sources.text(span), |(_, rule)| rule.text());
        Open { message: format!("`{text}` {cause}"), location: rule.is_none().then(|| sources.locate(span)) }
    }

    /// The indices of the rules that do not hold after `turn`.
    pub fn broken_rules(&self, session: &Session, turn: &Turn) -> Vec<usize> {
        rules::broken(&self.rules, session, turn)
    }
}
