//! Takes expressions apart into demands on the places that they read.

use std::collections::BTreeSet;
use std::sync::Arc;

use gatherflow_engine::Timestamp;
use gatherflow_engine::inspect::{Op, Origin, ParameterType, Read, Term};
use serde_json::Value as Json;

use super::demand::{Check, Demand, Probe, Want};
use super::hints::{self, Hint};
use super::needs::EVERY_ITEM;
use super::terms::{Name, Path, calls, evaluate, name_of, part, places, reads};

const COMPARISONS: [&str; 12] =
    ["==", "!=", "<", "<=", ">", ">=", "in", "not in", "contains", "matches", "startsWith", "endsWith"];
/// Assignments that one probe is followed through. A longer way is most likely a loop.
const MAX_STAGES: usize = 4;

pub(super) struct Tracer<'a> {
    pub(super) now: Timestamp,
    /// The site that is being traced.
    pub(super) site: usize,
    /// The site is an assignment, and not a condition.
    pub(super) is_assigning: bool,
    /// What has been found and not yet followed, each with the site that reads the place.
    pub(super) found: Vec<(usize, Path, Demand)>,
    pub(super) relations: Vec<Relation>,
    /// The demands that the clock or chance decides.
    pub(super) undecided: Vec<(Demand, &'static str)>,
    /// The lists that the enclosing `#each` blocks go through.
    pub(super) lists: Vec<&'a Term>,
    split: BTreeSet<(usize, Origin)>,
}

/// A comparison of two variables.
pub(super) struct Relation {
    pub(super) demand: Demand,
    /// Its sides, and every place that is copied to one.
    pub(super) places: Vec<Path>,
    /// Both sides are plain copies, so values from one shared set cover every outcome.
    pub(super) is_split: bool,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(now: Timestamp) -> Self {
        let (found, relations, undecided, lists, split) = Default::default();
        Self { now, site: 0, is_assigning: false, found, relations, undecided, lists, split }
    }

    pub(super) fn demand(&self, want: Want, hints: Vec<Hint>, span: Origin) -> Demand {
        Demand { want, hints, span, site: self.site, is_direct: !self.is_assigning }
    }

    pub(super) fn read(&mut self, read: &'a Read) {
        match read {
            Read::Condition(term) => self.condition(term),
            Read::Shown(term) => self.ask(term, Want::Mention, Vec::new()),
            Read::Needed(term) => self.ask(term, Want::Presence, Vec::new()),
            Read::Converted(term, kind) => self.ask_to_fit(term, kind),
            Read::Printed(term, texts) => {
                let hints = texts.iter().map(|text| Hint::Equal(text.as_str().into())).collect();
                self.ask(term, Want::Probe(Probe::new(Check::PrintsAs(texts.clone()), true)), hints);
            }
            Read::Items(list, within) => {
                let want = if within.is_some() { Want::Presence } else { Want::Mention };
                self.trace(list, &every_item(&[]), &self.demand(want, Vec::new(), list.origin));
                self.lists.push(list);
                within.iter().flatten().for_each(|read| self.read(read));
                self.lists.pop();
            }
        }
    }

    pub(super) fn condition(&mut self, expr: &'a Term) {
        if matches!(expr.op, Op::Not | Op::And | Op::Or) {
            return expr.operands.iter().for_each(|operand| self.condition(operand));
        }
        if !self.split.insert((self.site, expr.origin)) {
            return;
        }
        match (name_of(expr), expr.operands.as_slice()) {
            ("is set", [operand]) => self.ask(operand, Want::Absence, Vec::new()),
            ("is number", [operand]) => self.ask(operand, Want::Whole, vec![Hint::like_a_number()]),
            (name, [left, right]) if COMPARISONS.contains(&name) => self.comparison(expr, name, left, right),
            _ => self.ask(expr, Want::Probe(Probe::new(Check::Truth, true)), vec![Hint::Truth]),
        }
    }

    pub(super) fn ask(&mut self, expr: &'a Term, want: Want, hints: Vec<Hint>) {
        self.trace(expr, &[], &self.demand(want, hints, expr.origin));
    }

    /// The value of `expr` has to convert to `kind`.
    pub(super) fn ask_to_fit(&mut self, expr: &'a Term, kind: &ParameterType) {
        if let Some(demand) = self.fitting(kind, expr.origin) {
            self.trace(expr, &[], &demand);
        }
    }

    pub(super) fn fitting(&self, kind: &ParameterType, span: Origin) -> Option<Demand> {
        let hint = match kind {
            ParameterType::Number | ParameterType::Integer => Hint::like_a_number(),
            ParameterType::Boolean => Hint::Like(true.into()),
            ParameterType::Date => Hint::like_a_date(self.now),
            _ => return None,
        };
        Some(self.demand(Want::Probe(Probe::new(Check::Fits(kind.clone()), true)), vec![hint], span))
    }

    fn comparison(&mut self, whole: &'a Term, comparison: &str, left: &'a Term, right: &'a Term) {
        let (subject, constant, is_left) = match (self.constant(left), self.constant(right)) {
            (Some(_), Some(_)) => return self.of_constant(whole, &self.demand(Want::Whole, Vec::new(), whole.origin)),
            (None, None) => return self.relate(whole.origin, comparison, [left, right]),
            (None, Some(constant)) => (left, constant, true),
            (Some(constant), None) => (right, constant, false),
        };
        if constant.is_null() && matches!(comparison, "==" | "!=") {
            return self.ask(subject, Want::Absence, Vec::new());
        }
        let mut check = whole.clone();
        if let Some(side) = check.operands.get_mut(usize::from(!is_left)) {
            (side.op, side.operands) = (Op::Path(Vec::new()), Vec::new());
        }
        let hints = hints::of_comparison(comparison, &constant, is_left);
        let probe = Probe::new(Check::Holds(check), hints.is_some());
        self.trace(subject, &[], &self.demand(Want::Probe(probe), hints.unwrap_or_default(), whole.origin));
    }

    fn relate(&mut self, span: Origin, comparison: &str, sides: [&'a Term; 2]) {
        let is_split = matches!(comparison, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let is_order = is_split && !matches!(comparison, "==" | "!=");
        let hints = is_order.then(Hint::like_a_number).into_iter().collect();
        let demand = self.demand(Want::Related(self.relations.len()), hints, span);
        self.relations.push(Relation { demand: demand.clone(), places: Vec::new(), is_split });
        sides.into_iter().for_each(|side| self.trace(side, &[], &demand));
    }

    /// The clock stands still, so `NOW()` is one too.
    fn constant(&self, expr: &Term) -> Option<Json> {
        (!reads(expr) && !calls(expr, "UNIQUE_ID")).then(|| evaluate(expr, &Json::Null, self.now).unwrap_or_default())
    }

    /// Passes `demand`, which is on the part `inner` of the value of `expr`, to the places that give that value.
    pub(super) fn trace(&mut self, expr: &'a Term, inner: &[Name], demand: &Demand) {
        if !reads(expr) {
            self.of_constant(expr, demand);
            let value = self.constant(expr).unwrap_or_default();
            return self.of_value(&value, inner, demand);
        }
        let operands = expr.operands.as_slice();
        match (&expr.op, name_of(expr), operands) {
            (Op::Path(path), ..) => self.of_place([path, inner].concat(), demand),
            (Op::Not | Op::And | Op::Or, ..) | (_, "is set" | "is number", _) => self.decider(expr, demand),
            (_, name, _) if COMPARISONS.contains(&name) => self.decider(expr, demand),
            (Op::Choice, ..) | (_, "IF", _) => {
                let (arms, otherwise) = operands.as_chunks();
                for [condition, value] in arms {
                    self.decider(condition, demand);
                    self.trace(value, inner, demand);
                }
                otherwise.iter().for_each(|value| self.trace(value, inner, demand));
            }
            (Op::Object(keys), ..) if let Some((key, rest)) = inner.split_first() => {
                let named = keys.iter().zip(operands).filter(|(name, _)| *name == key);
                named.for_each(|(_, value)| self.trace(value, rest, demand));
            }
            (Op::List, ..) if let Some((key, rest)) = inner.split_first().filter(|(key, _)| &***key != "length") => {
                let named =
                    operands.iter().enumerate().filter(|(at, _)| &**key == EVERY_ITEM || key.parse() == Ok(*at));
                named.for_each(|(_, item)| self.trace(item, rest, demand));
            }
            (_, "text", _) => self.of_text(expr, demand),
            (_, "[]" | "ARRAY_FIND", [whole, keys @ ..]) => self.of_search(whole, keys, inner, demand),
            (_, "COALESCE" | "FIRST_NON_EMPTY", _) => self.of_alternatives(operands, inner, demand),
            _ => self.of_computed(expr, inner, demand),
        }
    }

    /// A condition that chooses a value matters only as much as that value does.
    fn decider(&mut self, condition: &'a Term, demand: &Demand) {
        if demand.level().is_some() {
            self.condition(condition);
        }
    }

    pub(super) fn of_place(&mut self, path: Path, demand: &Demand) {
        if let (Some(list), Some((root, inner))) = (self.lists.pop(), path.split_first()) {
            let in_item = if &**root == "this" { inner } else { &path };
            self.trace(list, &every_item(in_item), demand);
            self.of_place(path, demand);
            return self.lists.push(list);
        }
        self.found.push((self.site, path, demand.clone()));
    }

    /// A constant needs no splitting, but what it is compared with has to be tried near it.
    pub(super) fn of_value(&mut self, value: &Json, inner: &[Name], demand: &Demand) {
        let value = inner.iter().fold(value.clone(), |value, key| part(&value, key));
        if let Some(relation) = self.relation(demand).filter(|_| !value.is_null()) {
            relation.demand.hints.push(Hint::Bound(value));
        }
    }

    fn of_constant(&mut self, expr: &Term, demand: &Demand) {
        let is_tested = matches!(demand.want, Want::Probe(_) | Want::Whole | Want::Count)
            && !matches!(demand.hints.as_slice(), [Hint::Truth | Hint::Like(_)]);
        if is_tested && calls(expr, "NOW") {
            self.undecided.push((demand.clone(), "depends on the time, and the search keeps one clock"));
        } else if (is_tested || self.relation(demand).is_some()) && calls(expr, "UNIQUE_ID") {
            self.undecided.push((demand.clone(), "depends on `UNIQUE_ID`, and the search keeps one seed"));
        }
    }

    fn relation(&mut self, demand: &Demand) -> Option<&mut Relation> {
        let Want::Related(index) = demand.want else { return None };
        self.relations.get_mut(index)
    }

    fn of_alternatives(&mut self, alternatives: &'a [Term], inner: &[Name], demand: &Demand) {
        let Some((last, earlier)) = alternatives.split_last() else { return };
        for alternative in earlier {
            if demand.level().is_some() {
                self.ask(alternative, Want::Absence, Vec::new());
            }
            if !(matches!(demand.want, Want::Presence) && inner.is_empty()) {
                self.trace(alternative, inner, demand);
            }
        }
        self.trace(last, inner, demand);
    }

    /// Which part of `whole` is found, and whether any is, depends on all of it and on the keys.
    fn of_search(&mut self, whole: &'a Term, keys: impl IntoIterator<Item = &'a Term>, inner: &[Name], on: &Demand) {
        self.trace(whole, &every_item(inner), on);
        let keys: Vec<_> = keys.into_iter().collect();
        if on.level().is_some() {
            let opaque = Demand { hints: Vec::new(), ..on.wanting(Want::Whole) };
            self.trace(whole, &[], &opaque);
            keys.into_iter().for_each(|key| self.trace(key, &[], &opaque));
        }
    }

    /// A template that gives a text. It always gives one, and reports what it lacks as a message does.
    pub(super) fn of_text(&mut self, text: &'a Term, demand: &Demand) {
        if !matches!(demand.want, Want::Mention | Want::Presence | Want::Absence) {
            let opaque = self.opaque(demand);
            text.operands.iter().for_each(|expr| self.trace(expr, &[], &opaque));
        }
    }

    fn of_computed(&mut self, expr: &'a Term, inner: &[Name], demand: &Demand) {
        if !inner.is_empty() && joins(expr) && inner.first().is_some_and(|key| &**key != "length") {
            return expr.operands.iter().for_each(|operand| self.trace(operand, inner, demand));
        }
        self.operand_types(expr, demand);
        let passed = match &demand.want {
            Want::Mention => Demand { hints: Vec::new(), ..demand.clone() },
            Want::Presence | Want::Absence if !may_give_nothing(expr) => {
                Demand { hints: Vec::new(), ..demand.wanting(Want::Presence) }
            }
            Want::Probe(probe) if matches!(*probe.check, Check::Fits(_)) && is_numeric(expr) => {
                Demand { hints: Vec::new(), ..demand.wanting(Want::Presence) }
            }
            Want::Probe(probe) if inner.is_empty() && self.through_stage(expr, probe, demand) => return,
            _ => self.opaque(demand),
        };
        expr.operands.iter().for_each(|operand| self.trace(operand, &[], &passed));
    }

    /// Arithmetic fails on what is no number, and on a divisor of zero.
    fn operand_types(&mut self, expr: &'a Term, demand: &Demand) {
        let like = |hint| Demand { hints: vec![hint], ..demand.wanting(Want::Mention) };
        let has_text = expr.operands.iter().any(|it| !reads(it) && self.constant(it).is_some_and(|it| !it.is_number()));
        match (name_of(expr), expr.operands.first()) {
            ("FORMAT_DATE", Some(first)) => self.trace(first, &[], &like(Hint::like_a_date(self.now))),
            ("FORMAT_CURRENCY" | "ORDINAL", Some(first)) => self.trace(first, &[], &like(Hint::like_a_number())),
            ("JOIN", Some(first)) => self.trace(first, &every_item(&[]), &demand.wanting(Want::Mention)),
            _ => {}
        }
        if is_numeric(expr) && demand.level().is_some() {
            expr.operands.iter().for_each(|operand| self.ask_to_fit(operand, &ParameterType::Number));
            divisor(expr).into_iter().for_each(|divisor| self.condition(divisor));
        } else if is_numeric(expr) || (name_of(expr) == "+" && !has_text) {
            expr.operands.iter().for_each(|operand| self.trace(operand, &[], &like(Hint::like_a_number())));
        }
    }

    /// If `expr` reads one place, the probe moves there and computes it first.
    fn through_stage(&mut self, expr: &'a Term, probe: &Probe, demand: &Demand) -> bool {
        let mut places: BTreeSet<_> = places(expr).into_iter().cloned().collect();
        let is_repeated = probe.stages.iter().any(|stage| stage.origin == expr.origin);
        let (Some(input), None) = (places.pop_first(), places.pop_first()) else { return false };
        if is_repeated || probe.stages.len() >= MAX_STAGES || calls(expr, "UNIQUE_ID") {
            return false;
        }
        let hints = hints::inverted(expr, &demand.hints, self.now);
        let mut probe = Probe { is_split: probe.is_split && hints.is_some(), ..probe.clone() };
        probe.stages.push(Arc::new(expr.clone()));
        let hints = hints.unwrap_or_else(|| demand.hints.clone());
        self.of_place(input, &Demand { hints, ..demand.wanting(Want::Probe(probe)) });
        true
    }

    /// The demand on what goes into a value that cannot be followed any further. Its hints stay, as guesses.
    pub(super) fn opaque(&mut self, demand: &Demand) -> Demand {
        self.relation(demand).into_iter().for_each(|relation| relation.is_split = false);
        demand.wanting(Want::Whole)
    }
}

pub(super) fn every_item(inner: &[Name]) -> Path {
    [EVERY_ITEM.into()].into_iter().chain(inner.iter().cloned()).collect()
}

/// Its parts are those of its operands.
fn joins(expr: &Term) -> bool {
    matches!(name_of(expr), "+" | "OBJECT_MERGE")
}

/// It takes only numbers, and gives one. A `+` may join texts or lists.
fn is_numeric(expr: &Term) -> bool {
    let is_operator = matches!(name_of(expr), "negate" | "-" | "*" | "/" | "%");
    is_operator || matches!(name_of(expr), "ADD" | "SUB" | "MUL" | "DIV" | "MIN" | "MAX" | "ABS" | "ROUND")
}

fn divisor(expr: &Term) -> Option<&Term> {
    expr.operands.get(1).filter(|_| matches!(name_of(expr), "/" | "%" | "DIV"))
}

/// Whether it is null depends on more than the types of its operands.
fn may_give_nothing(expr: &Term) -> bool {
    name_of(expr) == "REGEX_EXTRACT"
}
