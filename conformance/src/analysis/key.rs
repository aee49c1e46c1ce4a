//! The key of a session: the same for two only if the same inputs lead both the same way.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use gatherflow_engine::Session;
use gatherflow_engine::inspect::{self, SetAside, StillRead};
use indexmap::IndexSet;

use super::propagate::Live;
use super::steps::SAID;
use super::terms::{INTENT, LATER_INTENT, is_shown};
use super::{Analysis, VariableValues};
use crate::formula::{Formula, FormulaOp, FormulaVariable, Name, write_key};

/// A session with more variables than this is tidied.
const MOST_VARIABLES: usize = 24;
const FAILURE_READERS: [&str; 3] = ["_validation_retries", "_validation_exceeded", "_validation_errors"];

#[derive(Clone, Hash)]
pub(crate) struct StateKey {
    pub(crate) situation: Vec<u8>,
    /// The counts of failures, where only the fields' own limits read them.
    pub(crate) counts: Vec<u8>,
}

impl StateKey {
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        write_key(self, &mut bytes);
        bytes
    }
}

/// Answers that will only be printed, kept outside the session. Every input copies the session, so a long flow would
/// otherwise take time by the square of its length.
#[derive(Clone, Default)]
pub(crate) struct Shelf {
    rows: Option<Arc<ShelfRow>>,
    /// The formulas that say that these are set.
    present: Live,
}

struct ShelfRow {
    variables: Vec<SetAside>,
    earlier: Option<Arc<ShelfRow>>,
}

impl Shelf {
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_none()
    }

    pub(crate) fn put_back(&self, session: &mut Session) {
        let rows = std::iter::successors(self.rows.as_deref(), |row| row.earlier.as_deref());
        rows.flat_map(|row| &row.variables).for_each(|variable| variable.put_back(session));
    }
}

impl Analysis {
    pub(crate) fn key(&self, session: &Session, shelf: &Shelf) -> StateKey {
        let (live, mut key) = (self.live_at(session, false), Vec::new());
        let values = self.values(session, &live);
        let mut present = FixedBitSet::clone(&shelf.present);
        present.intersect_with(&live);
        let decides = |formula: &Formula| !is_shown(formula) || formula.op() == Some(&FormulaOp::Shown(SAID.into()));
        for (id, residual) in self.residuals(&live, &values, decides) {
            if id < self.survey.fields.len() {
                present.grow_and_insert(id);
            } else {
                write_key(&(id, residual), &mut key);
            }
        }
        // The bits come in long runs, so only where a word differs from the last is written.
        let words = [0].iter().chain(present.as_slice()).zip(present.as_slice().iter().chain([&0])).enumerate();
        write_key(&usize::MAX, &mut key);
        words.filter(|(_, (last, word))| last != word).for_each(|(at, (_, word))| write_key(&(at, word), &mut key));
        write_key(&usize::MAX, &mut key);

        for agent in inspect::agents(session) {
            let own = values.0.keys().filter(|variable| variable.agent == Some(agent.number()));
            let marked =
                own.map(|variable| (variable, agent.is_from_tool(&variable.name), agent.is_sensitive(&variable.name)));
            let is_tested = |variable| self.live_on(variable, &live).any(|id| !is_shown(self.terms.get(id)));
            write_key(
                &marked
                    .filter(|(variable, tool, secret)| (*tool || *secret) && is_tested(*variable))
                    .collect::<Vec<_>>(),
                &mut key,
            );
        }
        let [failures, breaks] = self.ceilings;
        let read = StillRead {
            failures: FAILURE_READERS.iter().any(|name| self.is_ahead(&live, name)).then_some(failures),
            breaks: if self.is_ahead(&live, "_abl_constraint_fail_count") { breaks } else { 0 },
            intent: self.is_ahead(&live, INTENT),
            inferences: self.survey.inferred.values().any(|(id, _)| live.contains(*id)),
        };
        write_key(&self.lacks_later_intent(session, &live), &mut key);
        let mut counts = Vec::new();
        self.keys.write(session, read, &mut key, &mut counts);
        StateKey { situation: key, counts }
    }

    /// Whether the intent of the user's next message can decide anything.
    pub(crate) fn reads_intent(&self, session: &Session) -> bool {
        let live = self.live_at(session, true);
        self.is_ahead(&live, INTENT) || self.lacks_later_intent(session, &live)
    }

    /// A message can replace an intent with any other, but cannot take it away.
    fn lacks_later_intent(&self, session: &Session, live: &Live) -> bool {
        self.is_ahead(live, LATER_INTENT) && inspect::read(session, &[INTENT.into()]).iter().all(|it| it.is_null())
    }

    /// What the values that lie ahead and leave the flow come to, as far as `session` decides them.
    pub(crate) fn shown_ahead(&self, session: &Session) -> IndexSet<Formula> {
        let live = self.live_at(session, false);
        self.residuals(&live, &self.values(session, &live), is_shown).map(|(_, residual)| residual).collect()
    }

    /// Drops the variables that nothing will read, and shelves the answers that will only be printed.
    pub(crate) fn tidy(&self, session: &mut Session, shelf: &mut Shelf) {
        // A handoff copies variables, so with several agents all must stay.
        let only = inspect::agents(session).next().filter(|_| self.outline.agents.len() == 1);
        let names: Vec<Name> = only.iter().flat_map(|agent| agent.names().cloned()).collect();
        if names.len() <= MOST_VARIABLES {
            return;
        }
        let (live, mut variables) = (self.live_at(session, false), Vec::new());
        for name in names {
            let variable = FormulaVariable::of(0, &name);
            match *self.live_on(&variable, &live).take(2).collect::<Vec<_>>() {
                [] => drop(SetAside::take(session, &name)),
                [id] if id < self.survey.fields.len()
                    && !self.changes(&name)
                    && !self.survey.copied.contains(&variable) =>
                {
                    let Some(taken) = SetAside::take(session, &name) else { continue };
                    variables.push(taken);
                    Arc::make_mut(&mut shelf.present).grow_and_insert(id);
                }
                _ => {}
            }
        }
        if !variables.is_empty() {
            shelf.rows = Some(Arc::new(ShelfRow { variables, earlier: shelf.rows.take() }));
        }
    }

    fn live_on(&self, variable: &FormulaVariable, live: &Live) -> impl Iterator<Item = usize> {
        self.terms.of_variable(variable).iter().copied().filter(|id| live.contains(*id))
    }

    /// What is left of each wanted formula, unless that is what would be left with no variable set.
    fn residuals(
        &self,
        live: &Live,
        values: &VariableValues,
        is_wanted: impl Fn(&Formula) -> bool,
    ) -> impl Iterator<Item = (usize, Formula)> {
        let ids: BTreeSet<_> = values.0.keys().flat_map(|variable| self.live_on(variable, live)).collect();
        ids.into_iter().filter(move |id| is_wanted(self.terms.get(*id))).filter_map(|id| {
            let formula = self.terms.get(id);
            let baseline = self.baselines.get(id)?.get_or_init(|| formula.bind(&|_| Some(Formula::null())));
            Some((id, values.put_into(formula))).filter(|(_, residual)| residual != baseline)
        })
    }
}
