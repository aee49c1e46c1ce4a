//! Cuts the number line at each point where a test can change.

use gatherflow_engine::inspect::ParameterType;
use serde_json::Value as Json;

use super::leaf::{Candidates, Tests};
use crate::formula::{Formula, FormulaOp, FutureInput, Linear, atoms, number_json, to_number};

/// Points that the remainders in one set of tests may cut at.
const MAX_PERIODIC_CUTS: usize = 20_000;
/// Periods are compared as whole multiples of this.
const FINEST_PERIOD: f64 = 1e-4;
/// How far past the outermost cuts the ends of the line are taken to be.
const FAR: f64 = 1_000.0;

/// Where the tests of one unknown can change.
#[derive(Default)]
pub(super) struct Cuts {
    pub(super) points: Vec<f64>,
    /// Each is a point, and the period after which it comes again.
    pub(super) repeating: Vec<(f64, f64)>,
}

/// `run` more whole numbers are tried beside each cut.
pub(super) fn candidates(tests: &Tests, is_whole: bool, run: usize) -> Candidates {
    let (mut cuts, mut found) = (Cuts::default(), Candidates::default());
    for atom in atoms(&tests.formulas, &FutureInput::Leaf.into()) {
        if cuts.add_test(&atom).is_none() {
            cuts.points.extend(atom.nodes().filter_map(|node| node.value()?.as_f64()));
            found.not_split.push(atom);
        }
    }
    let mut points = cuts.unrolled(is_whole).unwrap_or_else(|| {
        found.is_cut_short = true;
        cuts.points
    });
    points.retain(|point| point.is_finite());
    points = points.into_iter().map(tidy).collect();
    points.sort_by(f64::total_cmp);
    points.dedup();

    let mut values = points.clone();
    for point in points.iter().copied().chain(points.is_empty().then_some(0.0)) {
        values.extend((0..=run).flat_map(|step| [point.floor() + 1.0 + step as f64, point.ceil() - 1.0 - step as f64]));
        values.extend([(point * 100.0).floor() + 1.0, (point * 100.0).ceil() - 1.0].map(|cents| cents / 100.0));
    }
    values.extend(points.array_windows().flat_map(|[low, high]| [low.midpoint(*high).round(), low.midpoint(*high)]));
    if tests.tries_ends {
        values
            .extend([points.first().unwrap_or(&0.0).floor() - FAR, points.last().unwrap_or(&0.0).ceil() + FAR + 0.25]);
        values.push(points.last().unwrap_or(&0.0).ceil() + FAR);
    }
    values = values.into_iter().map(tidy).filter(|value| !is_whole || value.fract() == 0.0).collect();
    let decimals =
        |value: f64| [1.0, 10.0, 100.0].iter().take_while(|scale| tidy(value * **scale).fract() != 0.0).count();
    values.sort_by_key(|value| (*value <= 0.0, *value < 0.0, decimals(*value)));
    Candidates { values: values.into_iter().map(number_json).collect(), ..found }
}

/// Drops the error that arithmetic leaves in the last places.
pub(super) fn tidy(number: f64) -> f64 {
    format!("{number:.9}").parse().unwrap_or(number) + 0.0
}

/// What a `ROUND` rounds, and to multiples of what.
pub(super) fn rounding(formula: &Formula) -> Option<(Linear, f64)> {
    let ("ROUND", [value, places @ ..]) = (formula.name(), formula.operands()) else { return None };
    let places = places.first().map_or(Some(0.0), |places| places.value().and_then(to_number))?;
    Some((Linear::of(value)?, 10_f64.powf(-places.trunc())))
}

impl Cuts {
    /// None if the test is not on the list of those that are split.
    pub(super) fn add_test(&mut self, atom: &Formula) -> Option<()> {
        let is_leaf = |side: &Formula| side.is(&FutureInput::Leaf);
        match (atom.op()?, atom.name(), atom.operands()) {
            (FormulaOp::Fits(kind), _, [value]) if kind.0 == ParameterType::Integer => {
                self.add_remainder(value, 1.0, &[])
            }
            (_, _, [value]) if is_leaf(value) && atom.op() != Some(&FormulaOp::Truth) => Some(()),
            (_, "in", [value, list]) => {
                let list = list.value()?;
                let keys = list.as_object().into_iter().flatten().map(|(key, _)| Json::from(key.as_str()));
                let items = list.as_array().into_iter().flatten().cloned().chain(keys);
                self.add(&Linear::of(value)?, &items.filter_map(|item| to_number(&item)).collect::<Vec<_>>())
            }
            // A number is no text to be searched, and is never equal to one that spells none.
            (_, "contains" | "matches" | "startsWith" | "endsWith", [value, _]) if is_leaf(value) => Some(()),
            (_, "MATCHES" | "abl.pii_equal", [one, other, ..]) if is_leaf(one) || is_leaf(other) => {
                self.points.extend(to_number(one.value().or(other.value())?));
                Some(())
            }
            (_, "==" | "<" | "<=" | ">" | ">=", [one, other])
                if let Some((value, constant)) =
                    [(one, other), (other, one)].into_iter().find_map(|it| Some((it.0, it.1.value()?)))
                    && to_number(constant).is_none() =>
            {
                self.add(&Linear::of(value)?, &[])
            }
            _ => self.add(&Linear::of_test(atom)?, &[0.0]),
        }
    }

    /// Adds the points at which `form` can reach or pass any of `targets`.
    fn add(&mut self, form: &Linear, targets: &[f64]) -> Option<()> {
        if form.parts.is_empty() {
            return Some(());
        }
        let Some((part, _)) = form.solve(0.0) else {
            return targets.iter().try_for_each(|target| self.add_rounded_sum(form, *target));
        };
        let roots: Vec<_> = targets.iter().filter_map(|target| Some(form.solve(*target)?.1)).collect();
        let constant = |formula: &Formula| formula.value().and_then(to_number);
        let steps = |unit: f64, offsets: [f64; 4]| {
            roots
                .iter()
                .flat_map(|root| offsets.map(|offset| ((root / unit).floor() + offset) * unit))
                .collect::<Vec<_>>()
        };
        match (part.name(), part.operands()) {
            _ if part.is(&FutureInput::Leaf) => self.points.extend(roots),
            ("ROUND", _) => {
                let (within, unit) = rounding(part)?;
                self.add(&within, &steps(unit, [-1.5, -0.5, 0.5, 1.5]))?;
            }
            ("int", [value]) => self.add(&Linear::of(value)?, &steps(1.0, [-1.0, 0.0, 1.0, 2.0]))?,
            ("%", [value, modulus]) => self.add_remainder(value, constant(modulus)?.abs(), &roots)?,
            ("/" | "DIV", [dividend, divisor]) => {
                let dividend = constant(dividend)?;
                let targets = roots.iter().filter(|root| **root != 0.0).map(|root| dividend / root);
                self.add(&Linear::of(divisor)?, &targets.chain([0.0]).collect::<Vec<_>>())?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Likewise for a sum of the leaf and a rounded multiple of it, such as an amount and its fee.
    fn add_rounded_sum(&mut self, form: &Linear, target: f64) -> Option<()> {
        let leaf: Formula = FutureInput::Leaf.into();
        let (slope, (rounded, weight)) = (form.coefficient(&leaf), form.parts.iter().find(|(part, _)| *part != leaf)?);
        let (within, unit) = rounding(rounded).filter(|_| form.parts.len() == 2 && slope != 0.0)?;
        let share = weight * within.solve(0.0).filter(|(part, _)| **part == leaf).map(|_| within.coefficient(&leaf))?;
        // Where the two nearly cancel, the rounding could move the point by any number of steps.
        let near = (target - form.constant - weight * within.constant)
            / Some(slope + share).filter(|sum| sum.abs() >= share.abs())?;
        let step = ((within.coefficient(&leaf) * near + within.constant) / unit).floor();
        for value in [-2.0, -1.0, 0.0, 1.0, 2.0, 3.0].map(|offset| (step + offset) * unit) {
            self.points.push((target - form.constant - weight * value) / slope);
            self.add(&within, &[value - unit / 2.0])?;
        }
        Some(())
    }

    /// Adds the points at which `value % modulus` starts again, or is one of `remainders`.
    fn add_remainder(&mut self, value: &Formula, modulus: f64, remainders: &[f64]) -> Option<()> {
        let form = Linear::of(value)?;
        let Some((_, zero)) = form.solve(0.0).filter(|(part, _)| part.is(&FutureInput::Leaf)) else {
            return form.parts.is_empty().then_some(());
        };
        self.points.push(zero);
        let period = (form.solve(modulus)?.1 - zero).abs();
        for remainder in remainders.iter().copied().chain([0.0]).filter(|_| period > 0.0) {
            self.repeating.push((form.solve(remainder)?.1, period));
        }
        Some(())
    }

    /// The points, with each repeating one for a common period on both sides of every other. None if they are too many.
    fn unrolled(&self, is_whole: bool) -> Option<Vec<f64>> {
        if self.repeating.is_empty() {
            return Some(self.points.clone());
        }
        let periods = self.repeating.iter().map(|(_, period)| *period).chain(is_whole.then_some(1.0));
        let mut common = 1_u64;
        for period in periods {
            let units =
                Some(tidy(period / FINEST_PERIOD)).filter(|units| units.fract() == 0.0 && *units >= 1.0)? as u64;
            common = (common / greatest_common_divisor(common, units)).checked_mul(units)?;
        }
        let (common, mut points) = (common as f64 * FINEST_PERIOD, self.points.clone());
        for (anchor, (first, period)) in
            self.points.iter().flat_map(|anchor| self.repeating.iter().map(move |it| (anchor, it)))
        {
            let (nearest, reach) = (((anchor - first) / period).round(), (common / period).ceil() as i64 + 1);
            if points.len() as i64 + reach.saturating_mul(2) > MAX_PERIODIC_CUTS as i64 {
                return None;
            }
            points.extend((-reach..=reach).map(|step| first + (nearest + step as f64) * period));
        }
        Some(points)
    }
}

fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
