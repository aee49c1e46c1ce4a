//! Takes expressions apart into demands on the places that they read.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::demand::{Check, Demand, Probe, SUBJECT, Stage, Want, evaluate};
use super::hints::{self, Hint, reads};
use super::needs::EVERY_ITEM;
use super::outline::SiteId;
use crate::expr::{self, Arithmetic, Comparison, Expr, Kind, Template, Test};
use crate::program::{ParameterType, Path};
use crate::source::Span;
use crate::time::Timestamp;
use crate::value::{Name, Value};

/// Assignments that one probe is followed through. A longer way is most likely a loop.
const MAX_STAGES: usize = 4;

pub(super) struct Tracer<'a> {
    pub(super) now: Timestamp,
    /// The site that is being traced.
    pub(super) site: SiteId,
    /// The site is an assignment, and not a condition.
    pub(super) is_assigning: bool,
    /// What has been found and not yet followed, each with the site that reads the place.
    pub(super) found: Vec<(SiteId, Path, Demand)>,
    pub(super) relations: Vec<Relation>,
    /// The demands that the clock or chance decides.
    pub(super) undecided: Vec<(Demand, &'static str)>,
    /// The lists that the enclosing `#each` blocks go through.
    pub(super) lists: Vec<&'a Expr>,
    split: BTreeSet<(SiteId, Span)>,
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
        Self { now, site: SiteId(0), is_assigning: false, found, relations, undecided, lists, split }
    }

    pub(super) fn demand(&self, want: Want, hints: Vec<Hint>, span: Span) -> Demand {
        Demand { want, hints, span, site: self.site, is_direct: !self.is_assigning }
    }

    pub(super) fn condition(&mut self, expr: &'a Expr) {
        let span = expr.span();
        if !self.split.insert((self.site, span)) {
            return;
        }
        match &expr.kind {
            Kind::Not(_) | Kind::Logic(..) => expr.each_operand(&mut |operand| self.condition(operand)),
            Kind::Test(Test::Set | Test::NotSet, operand) => self.ask(operand, Want::Absence, Vec::new()),
            Kind::Test(Test::Number, operand) => self.ask(operand, Want::Whole, vec![Hint::like_a_number()]),
            Kind::Compare(comparison, left, right) => self.comparison(expr, *comparison, left, right),
            _ => self.ask(expr, Want::Probe(Probe::new(Check::Truth, true)), vec![Hint::Truth]),
        }
    }

    pub(super) fn ask(&mut self, expr: &'a Expr, want: Want, hints: Vec<Hint>) {
        self.trace(expr, &[], &self.demand(want, hints, expr.span()));
    }

    /// The value of `expr` has to convert to `kind`.
    pub(super) fn ask_to_fit(&mut self, expr: &'a Expr, kind: &ParameterType) {
        if let Some(demand) = self.fitting(kind, expr.span()) {
            self.trace(expr, &[], &demand);
        }
    }

    pub(super) fn fitting(&self, kind: &ParameterType, span: Span) -> Option<Demand> {
        let hint = match kind {
            ParameterType::Number | ParameterType::Integer => Hint::like_a_number(),
            ParameterType::Boolean => Hint::Like(true.into()),
            ParameterType::Date => Hint::like_a_date(self.now),
            _ => return None,
        };
        Some(self.demand(Want::Probe(Probe::new(Check::Fits(kind.clone()), true)), vec![hint], span))
    }

    fn comparison(&mut self, whole: &'a Expr, comparison: Comparison, left: &'a Expr, right: &'a Expr) {
        let (subject, constant, is_left) = match (self.constant(left), self.constant(right)) {
            (Some(_), Some(_)) => return self.of_constant(whole, &self.demand(Want::Whole, Vec::new(), whole.span())),
            (None, None) => return self.relate(whole.span(), comparison, [left, right]),
            (None, Some(constant)) => (left, constant, true),
            (Some(constant), None) => (right, constant, false),
        };
        if constant.is_null() && matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            return self.ask(subject, Want::Absence, Vec::new());
        }
        let mut check = whole.clone();
        if let Kind::Compare(_, left, right) = &mut check.kind {
            let hole = expr::Path { names: vec![SUBJECT.into()], through_session: false };
            (if is_left { left } else { right }).kind = Kind::Path(hole);
        }
        let hints = hints::of_comparison(comparison, &constant, is_left);
        let probe = Probe::new(Check::Holds(check), hints.is_some());
        self.trace(subject, &[], &self.demand(Want::Probe(probe), hints.unwrap_or_default(), whole.span()));
    }

    fn relate(&mut self, span: Span, comparison: Comparison, sides: [&'a Expr; 2]) {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let is_split = matches!(comparison, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual);
        let is_order = is_split && !matches!(comparison, Equal | NotEqual);
        let hints = is_order.then(Hint::like_a_number).into_iter().collect();
        let demand = self.demand(Want::Related(self.relations.len()), hints, span);
        self.relations.push(Relation { demand: demand.clone(), places: Vec::new(), is_split });
        sides.into_iter().for_each(|side| self.trace(side, &[], &demand));
    }

    /// The clock stands still, so `NOW()` is one too.
    fn constant(&self, expr: &Expr) -> Option<Value> {
        (!reads(expr) && !calls(expr, "UNIQUE_ID")).then(|| evaluate(expr, &[], self.now).unwrap_or_default())
    }

    /// Passes `demand`, which is on the part `inner` of the value of `expr`, to the places that give that value.
    pub(super) fn trace(&mut self, expr: &'a Expr, inner: &[Name], demand: &Demand) {
        if !reads(expr) {
            self.of_constant(expr, demand);
            let value = self.constant(expr).unwrap_or_default();
            return self.of_value(&value, inner, demand);
        }
        match &expr.kind {
            Kind::Path(path) => self.of_place([&path.names, inner].concat(), demand),
            Kind::Text(template) => match template.lone_placeholder() {
                Some(only) => self.trace(only, inner, demand),
                None => self.of_text(template, demand),
            },
            Kind::Not(_) | Kind::Logic(..) | Kind::Test(..) | Kind::Compare(..) => self.decider(expr, demand),
            Kind::Choice(arms, otherwise) => {
                for (condition, value) in arms {
                    self.decider(condition, demand);
                    self.trace(value, inner, demand);
                }
                self.trace(otherwise, inner, demand);
            }
            Kind::Object(entries) if let Some((key, rest)) = inner.split_first() => {
                let named = entries.iter().filter(|(name, _)| name == key);
                named.for_each(|(_, value)| self.trace(value, rest, demand));
            }
            Kind::List(items) if let Some((key, rest)) = inner.split_first().filter(|(key, _)| &***key != "length") => {
                let named = items.iter().enumerate().filter(|(at, _)| &**key == EVERY_ITEM || key.parse() == Ok(*at));
                named.for_each(|(_, item)| self.trace(item, rest, demand));
            }
            Kind::Index(whole, key) => self.of_search(whole, [&**key], inner, demand),
            Kind::Call(Some(function), arguments) => match (function.name, arguments.as_slice()) {
                ("IF", [condition, values @ ..]) => {
                    self.decider(condition, demand);
                    values.iter().for_each(|value| self.trace(value, inner, demand));
                }
                ("COALESCE" | "FIRST_NON_EMPTY", _) => self.of_alternatives(arguments, inner, demand),
                ("ARRAY_FIND", [list, keys @ ..]) => self.of_search(list, keys, inner, demand),
                _ => self.of_computed(expr, inner, demand),
            },
            _ => self.of_computed(expr, inner, demand),
        }
    }

    /// A condition that chooses a value matters only as much as that value does.
    fn decider(&mut self, condition: &'a Expr, demand: &Demand) {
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
    pub(super) fn of_value(&mut self, value: &Value, inner: &[Name], demand: &Demand) {
        let value = inner.iter().fold(value.clone(), |value, key| value.get(key));
        if let Some(relation) = self.relation(demand).filter(|_| !value.is_null()) {
            relation.demand.hints.push(Hint::Bound(value.to_json_revealed()));
        }
    }

    fn of_constant(&mut self, expr: &Expr, demand: &Demand) {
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

    fn of_alternatives(&mut self, alternatives: &'a [Expr], inner: &[Name], demand: &Demand) {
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
    fn of_search(&mut self, whole: &'a Expr, keys: impl IntoIterator<Item = &'a Expr>, inner: &[Name], on: &Demand) {
        self.trace(whole, &every_item(inner), on);
        let keys: Vec<_> = keys.into_iter().collect();
        if on.level().is_some() {
            let opaque = Demand { hints: Vec::new(), ..on.wanting(Want::Whole) };
            self.trace(whole, &[], &opaque);
            keys.into_iter().for_each(|key| self.trace(key, &[], &opaque));
        }
    }

    /// A template that gives a text. It always gives one, and reports what it lacks as a message does.
    pub(super) fn of_text(&mut self, template: &'a Template, demand: &Demand) {
        if !matches!(demand.want, Want::Mention | Want::Presence | Want::Absence) {
            let opaque = self.opaque(demand);
            template.each_expr(&mut |expr| self.trace(expr, &[], &opaque));
        }
    }

    fn of_computed(&mut self, expr: &'a Expr, inner: &[Name], demand: &Demand) {
        if !inner.is_empty() && joins(expr) && inner.first().is_some_and(|key| &**key != "length") {
            return expr.each_operand(&mut |operand| self.trace(operand, inner, demand));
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
        expr.each_operand(&mut |operand| self.trace(operand, &[], &passed));
    }

    /// Arithmetic fails on what is no number, and on a divisor of zero.
    fn operand_types(&mut self, expr: &'a Expr, demand: &Demand) {
        let like = |hint| Demand { hints: vec![hint], ..demand.wanting(Want::Mention) };
        let mut has_text = false;
        expr.each_operand(&mut |it| has_text |= it.as_constant().is_some_and(|value| value.as_number().is_none()));
        match &expr.kind {
            Kind::Call(Some(function), arguments) if let Some(first) = arguments.first() => match function.name {
                "FORMAT_DATE" => self.trace(first, &[], &like(Hint::like_a_date(self.now))),
                "FORMAT_CURRENCY" | "ORDINAL" => self.trace(first, &[], &like(Hint::like_a_number())),
                "JOIN" => self.trace(first, &every_item(&[]), &demand.wanting(Want::Mention)),
                _ => {}
            },
            _ => {}
        }
        if is_numeric(expr) && demand.level().is_some() {
            expr.each_operand(&mut |operand| self.ask_to_fit(operand, &ParameterType::Number));
            divisors(expr).into_iter().for_each(|divisor| self.condition(divisor));
        } else if is_numeric(expr) || (matches!(expr.kind, Kind::Arithmetic(..)) && !has_text) {
            expr.each_operand(&mut |operand| self.trace(operand, &[], &like(Hint::like_a_number())));
        }
    }

    /// If `expr` reads one place, the probe moves there and computes it first.
    fn through_stage(&mut self, expr: &'a Expr, probe: &Probe, demand: &Demand) -> bool {
        let mut places = BTreeSet::new();
        expr.each_path(&mut |names, _| places.extend([names.to_vec()]));
        let is_repeated = probe.stages.iter().any(|stage| stage.expr.span() == expr.span());
        let (Some(input), None) = (places.pop_first(), places.pop_first()) else { return false };
        if is_repeated || probe.stages.len() >= MAX_STAGES || calls(expr, "UNIQUE_ID") {
            return false;
        }
        let hints = hints::inverted(expr, &input, &demand.hints, self.now);
        let mut probe = Probe { is_split: probe.is_split && hints.is_some(), ..probe.clone() };
        probe.stages.push(Arc::new(Stage { expr: expr.clone(), input: input.clone() }));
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

fn function_of(expr: &Expr) -> Option<&'static str> {
    if let Kind::Call(Some(function), _) = &expr.kind { Some(function.name) } else { None }
}

fn calls(expr: &Expr, name: &str) -> bool {
    let mut found = false;
    expr.walk(&mut |node| match &node.kind {
        Kind::Text(template) => template.each_expr(&mut |inner| found |= calls(inner, name)),
        _ => found |= function_of(node) == Some(name),
    });
    found
}

/// Its parts are those of its operands.
fn joins(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Arithmetic(..)) || function_of(expr) == Some("OBJECT_MERGE")
}

/// It takes only numbers, and gives one. A `+` may join texts or lists.
fn is_numeric(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Negate(_) => true,
        Kind::Arithmetic(_, rest) => rest.iter().any(|(operator, _)| *operator != Arithmetic::Add),
        _ => matches!(function_of(expr), Some("ADD" | "SUB" | "MUL" | "DIV" | "MIN" | "MAX" | "ABS" | "ROUND")),
    }
}

fn divisors(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Arithmetic(_, rest) => {
            let dividing = rest.iter().filter(|(it, _)| matches!(it, Arithmetic::Divide | Arithmetic::Remainder));
            dividing.map(|(_, divisor)| divisor).collect()
        }
        Kind::Call(Some(function), arguments) if function.name == "DIV" => arguments.iter().skip(1).collect(),
        _ => Vec::new(),
    }
}

/// Whether it is null depends on more than the types of its operands.
fn may_give_nothing(expr: &Expr) -> bool {
    function_of(expr) == Some("REGEX_EXTRACT")
}
