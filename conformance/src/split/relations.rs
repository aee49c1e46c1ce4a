//! Turns tests of a value against future inputs into tests of that value alone.
//!
//! For `amount + fee > balance`, with `balance` in hand and `amount` known to be tested against 500, what matters of the
//! balance is which side of `500 + fee` it lies on.

use std::collections::BTreeSet;

use gatherflow_engine::inspect::{ParameterType, Temporal};
use indexmap::IndexSet;
use serde_json::Value as Json;

use super::leaf::{Tests, plain_values, representatives};
use super::{Domain, DomainValues, Scalar, SplitDoubt, Splitter, calendar, numbers, texts};
use crate::formula::{Formula, FormulaOp, FutureInput, HashableType, Linear, atoms, call, to_number};
use crate::made_up::today;

/// Inputs in a chain of comparisons that is followed.
const MAX_CHAIN: usize = 3;
const MAX_FORMS: usize = 300;
const MAX_JOINT_ATOMS: usize = 2_000;

/// `asked` hold the leaf. `context` says what is asked of the other inputs.
pub(super) fn tests_of_leaf(
    splitter: &mut Splitter,
    own: &Scalar,
    asked: &[&Formula],
    context: &[Formula],
    depth: usize,
) -> Tests {
    let leaf: Formula = FutureInput::Leaf.into();
    let (whole, mixed): (Vec<&Formula>, Vec<_>) = asked.iter().partition(|test| has_few_outcomes(test));
    let mut tests = Tests::of(whole.into_iter().cloned().collect());
    let mut pending = atoms(mixed, &leaf);
    let (mut forms, mut next) = (Vec::new(), 0);
    while let Some(atom) = pending.get_index(next).cloned() {
        next += 1;
        let futures = future_places(&atom);
        let is_steered =
            atom.inputs().all(|input| !matches!(input, FutureInput::Engine(_) | FutureInput::Unsteered(_)));
        let is_exact = match (futures.first(), atom.op()) {
            (None, _) if has_few_outcomes(&atom) => {
                tests.formulas.push(atom.clone());
                true
            }
            // Two values of a class show whether two versions print the same straight line.
            (_, Some(FormulaOp::Shown(_))) => {
                tests.tries_ends = true;
                tests.formulas.extend(where_it_bends(own, &atom));
                let is_straight = |value: &Formula| {
                    Linear::of(value).is_some_and(|it| it.parts.iter().all(|it| it.0.place().is_some()))
                };
                atom.operands().iter().all(|value| is_straight(value) || texts::is_respelling(value))
            }
            (None, _) => false,
            _ if !is_steered || pending.len() > MAX_JOINT_ATOMS => false,
            _ if is_always_whole(splitter, own, &atom) => true,
            _ if let Some(form) = linear_form(splitter, own, &atom) => {
                forms.push((atom.clone(), form));
                true
            }
            (Some(first), _) => {
                let listed = futures.iter().find(
                    |it| matches!(splitter.domain_of(it), Domain::Scalar(it) if it.values == DomainValues::Listed),
                );
                let (more, is_exact) =
                    without_future(splitter, own, &atom, listed.unwrap_or(first), context, depth, &mut tests);
                pending.extend(atoms(&more, &leaf));
                is_exact
            }
        };
        splitter.doubts.extend((!is_exact).then_some(SplitDoubt::NotSplit(atom)));
    }
    for cut in eliminate(splitter, forms, context, &mut tests) {
        tests.formulas.extend(["<", "=="].map(|name| call(name, [&leaf, &Formula::number(cut)])));
    }
    tests
}

/// Tests that give the leaf a value on which each function that shows it has an effect.
fn where_it_bends(own: &Scalar, shown: &Formula) -> Vec<Formula> {
    let leaf: Formula = FutureInput::Leaf.into();
    let moduli = shown.nodes().filter(|node| node.name() == "%").filter_map(|node| node.operands().last());
    match own.values {
        DomainValues::Texts(_) => texts::would_change(shown, &leaf),
        DomainValues::Numbers { .. } => {
            moduli.filter(|it| it.value().is_some()).map(|it| call("<", [&leaf, it])).collect()
        }
        _ => Vec::new(),
    }
}

/// The tests of the clock. An input that is compared with it is split later, by where it stands. So the clock has to move
/// only for an input that other tests hold within bounds, and then past the ends of each of its classes.
pub(super) fn tests_of_clock(splitter: &mut Splitter, asked: &[&Formula], context: &[Formula]) -> Tests {
    let (leaf, mut tests): (Formula, _) = (FutureInput::Leaf.into(), Tests::of(Vec::new()));
    let (mut pending, mut next) = (atoms(asked.iter().copied(), &leaf), 0);
    while let Some(atom) = pending.get_index(next).cloned() {
        next += 1;
        match future_places(&atom).first() {
            _ if atom.is_type_test() && !atom.any(&|node| node.name() == "NEXT_OPEN") => {}
            _ if matches!(atom.op(), Some(FormulaOp::Shown(_))) || pending.len() > MAX_JOINT_ATOMS => {
                tests.tries_ends = true;
                splitter.doubts.insert(SplitDoubt::NotSplit(atom));
            }
            None => tests.formulas.push(atom),
            Some(future) => {
                let Domain::Scalar(other) = splitter.domain_of(future) else { continue };
                let own = atoms_of_future(future, context).into_iter().filter(|it| future_places(it).len() == 1);
                let own = Tests { tries_ends: true, ..Tests::of(own.map(|it| it.replace(future, &leaf)).collect()) };
                let values = match other.values {
                    DomainValues::Listed => other.plain,
                    _ if own.formulas.is_empty() || other.reader.is_none() => continue,
                    _ => representatives(splitter, &other, &own, &[]),
                };
                let with_each: Vec<_> =
                    values.into_iter().map(|it| atom.replace(future, &Formula::constant(it))).collect();
                pending.extend(atoms(&with_each, &leaf));
            }
        }
    }
    tests
}

/// Whether it comes to one of a few formulas for any value of the leaf, none of which holds that value.
fn has_few_outcomes(formula: &Formula) -> bool {
    let is_alone = || formula.inputs().all(|input| *input == FutureInput::Leaf);
    match formula.op() {
        _ if !formula.has(&FutureInput::Leaf) => true,
        _ if (formula.is_boolean() || formula.name().starts_with("MATCH_")) && is_alone() => true,
        Some(FormulaOp::Choice) => formula.operands().iter().all(has_few_outcomes),
        Some(
            FormulaOp::Not | FormulaOp::And | FormulaOp::Or | FormulaOp::Holds | FormulaOp::Truth | FormulaOp::List,
        ) => formula.operands().iter().all(has_few_outcomes),
        _ => false,
    }
}

/// The outermost parts of it that are future inputs, or parts of them.
fn future_places(formula: &Formula) -> IndexSet<Formula> {
    match formula.place() {
        Some((FutureInput::Leaf, _)) => IndexSet::new(),
        Some(_) => [formula.clone()].into(),
        None => formula.operands().iter().flat_map(future_places).collect(),
    }
}

fn is_whole(domain: &Domain) -> bool {
    let Domain::Scalar(scalar) = domain else { return false };
    scalar.values == DomainValues::Numbers { is_whole: true }
        || (scalar.values == DomainValues::Listed && scalar.plain.iter().all(Json::is_i64))
}

/// Whether it asks if a product of whole numbers is whole.
fn is_always_whole(splitter: &Splitter, own: &Scalar, atom: &Formula) -> bool {
    let is_whole_part = |node: &Formula| match node.value() {
        Some(value) => value.is_i64(),
        None => node.place().is_some() || matches!(node.name(), "+" | "-" | "*" | "ADD" | "SUB" | "MUL"),
    };
    atom.op() == Some(&FormulaOp::Fits(HashableType(ParameterType::Integer)))
        && is_whole(&Domain::Scalar(own.clone()))
        && atom.nodes().skip(1).all(is_whole_part)
        && future_places(atom).iter().all(|place| is_whole(&splitter.domain_of(place)))
}

/// What the atom compares with zero, if that is a sum of multiples of numbers.
fn linear_form(splitter: &Splitter, own: &Scalar, atom: &Formula) -> Option<Linear> {
    let form = Linear::of_test(atom).filter(|_| matches!(own.values, DomainValues::Numbers { .. }))?;
    let own_weight = form.coefficient(&FutureInput::Leaf.into()).abs();
    let is_free_number = |(part, weight): &(Formula, f64)| {
        let is_length =
            matches!(part.name(), "LENGTH" | "size") && part.operands().iter().all(|it| it.place().is_some());
        let domain = splitter.domain_of(part);
        // Whether `2 * whole == leaf` can hold depends on more than where the leaf lies.
        let needs_a_multiple = atom.name() == "==" && (is_length || is_whole(&domain)) && weight.abs() > own_weight;
        let is_number = match &domain {
            Domain::Scalar(it) if it.values == DomainValues::Listed => {
                it.plain.iter().all(|it| to_number(it).is_some())
            }
            _ => part.place().is_some() || is_length,
        };
        part.is(&FutureInput::Leaf) || (is_number && !needs_a_multiple && !part.has(&FutureInput::Leaf))
    };
    form.parts.iter().all(is_free_number).then_some(form)
}

/// The atoms of `context` that test a future input, and not the leaf.
fn atoms_of_future(place: &Formula, context: &[Formula]) -> Vec<Formula> {
    let is_test =
        |atom: &Formula| atom != place && !atom.is_type_test() && !matches!(atom.op(), Some(FormulaOp::Shown(_)));
    atoms(context, place).into_iter().filter(|atom| is_test(atom) && !atom.has(&FutureInput::Leaf)).collect()
}

/// The values of the leaf at which the forms' zeros meet, whatever the future inputs are. This is Fourier-Motzkin.
fn eliminate(
    splitter: &mut Splitter,
    forms: Vec<(Formula, Linear)>,
    context: &[Formula],
    tests: &mut Tests,
) -> Vec<f64> {
    let Some((blamed, _)) = forms.first().cloned() else { return Vec::new() };
    let (compared, mut forms): (Vec<_>, Vec<_>) = forms.into_iter().unzip();
    let parts_of = |form: &Linear| {
        form.parts.iter().map(|it| it.0.clone()).filter(|it| !it.is(&FutureInput::Leaf)).collect::<Vec<_>>()
    };
    let mut futures: IndexSet<_> = forms.iter().flat_map(parts_of).collect();
    let (mut next, mut is_exact) = (0, true);
    while let Some(future) = futures.get_index(next).cloned() {
        next += 1;
        let at = |value: f64| Linear { parts: vec![(future.clone(), 1.0)], constant: -value };
        match splitter.domain_of(&future) {
            Domain::Scalar(it) if it.values == DomainValues::Listed => {
                forms.extend(it.plain.iter().filter_map(to_number).map(at))
            }
            Domain::Scalar(it) => tests.preferred.extend(it.plain.into_iter().take(1).filter(|it| it.is_string())),
            _ => forms.extend(future.place().is_none().then(|| at(0.0))),
        }
        for atom in atoms_of_future(&future, context) {
            let is_sum = |form: &Linear| form.parts.iter().all(|(part, _)| part.place().is_some() || *part == future);
            match Linear::of_test(&atom).filter(is_sum) {
                Some(form) => futures.extend(parts_of(forms.push_mut(form))),
                None if let Some(tests_of_remainder) = remainders(&atom, &future, &forms, compared.len()) => {
                    tests.formulas.extend(tests_of_remainder);
                    tests.tries_ends = true;
                }
                None => is_exact = false,
            }
        }
    }
    // Each form comes with the forms that it was made of. With `n` inputs gone, no more than `n + 1` meet at a corner.
    let mut made: Vec<_> = forms.into_iter().enumerate().map(|(index, form)| (form, BTreeSet::from([index]))).collect();
    for (gone, future) in futures.iter().enumerate() {
        let (with, mut rest): (Vec<_>, Vec<_>) =
            made.into_iter().partition(|(form, _)| form.coefficient(future) != 0.0);
        for (index, (one, sources)) in with.iter().enumerate() {
            for (other, more) in with.iter().take(index) {
                let form = one.clone().plus(other, -one.coefficient(future) / other.coefficient(future));
                let Some((_, lead)) = form.parts.first().filter(|_| sources.union(more).count() <= gone + 2) else {
                    continue;
                };
                let form = form.clone().times(lead.recip());
                match rest.iter_mut().find(|(known, _)| *known == form) {
                    // Two sets of forms gave this one. Keeping only those in both ensures that it is not pruned.
                    Some((_, known)) => *known = &*known & &(sources | more),
                    None => rest.push((form, sources | more)),
                }
            }
            if rest.len() > MAX_FORMS {
                is_exact = false;
                break;
            }
        }
        made = rest;
    }
    let forms: Vec<_> = made.into_iter().map(|(form, _)| form).collect();
    splitter.doubts.extend((!is_exact).then_some(SplitDoubt::NotSplit(blamed)));
    let mut cuts: Vec<_> = forms.iter().filter_map(|form| Some(numbers::tidy(form.solve(0.0)?.1))).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    // There may be no whole number for a future input between two values that lie close.
    tests.tries_ends |= !cuts.is_empty()
        && futures.iter().any(|future| future.place().is_none() || is_whole(&splitter.domain_of(future)));
    cuts
}

/// For a test of a remainder of `future`: that test of each value at which `future` meets the leaf. The first `compared`
/// of `forms` hold the leaf. A third input in one of those can move the meeting point by itself.
fn remainders(atom: &Formula, future: &Formula, forms: &[Linear], compared: usize) -> Option<Vec<Formula>> {
    let leaf: Formula = FutureInput::Leaf.into();
    let [left, right] = atom.operands() else { return None };
    let mut tests = Vec::new();
    for form in forms.iter().take(compared).filter(|form| form.parts.len() == 2 && form.coefficient(future) != 0.0) {
        let form = form.clone().times(-form.coefficient(future).recip());
        let scaled = call("*", [&leaf, &Formula::number(form.coefficient(&leaf))]);
        let meeting = call("+", [&scaled, &Formula::number(form.constant)]);
        tests.extend(["<", "=="].map(|name| call(name, [left, right]).replace(future, &meeting)));
    }
    (atom.any(&|node| node.name() == "%") && future_places(atom).len() == 1).then_some(tests)
}

/// Tests of the leaf that stand for `atom`, with a value of each class of `future` put in. True if they do so exactly.
fn without_future(
    splitter: &mut Splitter,
    own: &Scalar,
    atom: &Formula,
    future: &Formula,
    context: &[Formula],
    depth: usize,
    tests: &mut Tests,
) -> (Vec<Formula>, bool) {
    let leaf: Formula = FutureInput::Leaf.into();
    let with_each = |values: &[Json]| {
        values.iter().map(|it| atom.replace(future, &Formula::constant(it.clone()))).collect::<Vec<_>>()
    };
    let mut other = match splitter.domain_of(future) {
        Domain::Scalar(scalar) if scalar.values == DomainValues::Listed => return (with_each(&scalar.plain), true),
        Domain::Scalar(scalar) if scalar.reader.is_some() || !calendar::is_calendar(&own.values) => scalar,
        _ => Scalar::of(own.values.clone()),
    };
    let mut asked = atoms_of_future(future, context);
    let is_order = matches!(atom.name(), "<" | "<=" | ">" | ">=");
    let (is_dated, is_equality) =
        (calendar::is_relation(atom) && calendar::is_calendar(&own.values), texts::is_equality(atom));
    // A date that must lie on one side of today has an end there.
    if let DomainValues::Days(side) | DomainValues::DateTimes(side) = other.values
        && side != Temporal::Any
        && !is_equality
    {
        asked.extend(today(splitter.locale).map(|today| call("<", [future, &Formula::constant(today.to_string())])));
    }
    let is_free_order = is_order && asked.is_empty() && atom.operands().iter().all(|side| side.place().is_some());
    let is_sloped = is_order && matches!(own.values, DomainValues::Numbers { .. }) && is_rounded_sum(atom);
    let is_exact = future_places(atom).len() == 1
        && (is_equality || is_dated || is_free_order || is_sloped)
        && (asked.is_empty() || depth < MAX_CHAIN);
    tests.preferred.extend(other.plain.iter().take(2).cloned());
    let needs_ends = is_sloped || (is_dated && !is_equality);
    tests.tries_ends |= needs_ends && !asked.is_empty();

    let mut more = Vec::new();
    if atom.name().starts_with("MATCH") && own.reader.is_none() {
        // A record with nothing in it matches nothing.
        more.push(leaf.under(FormulaOp::Filled));
    }
    if is_equality && matches!(own.values, DomainValues::Texts(_)) {
        more.extend(could_equal(atom, &other.values));
    }
    if let (DomainValues::Texts(shapes), Some(_)) = (&other.values, &own.reader) {
        more.extend(
            shapes
                .iter()
                .filter(|_| is_equality)
                .map(|shape| call("matches", [&leaf, &Formula::constant(shape.as_str())])),
        );
    }
    if is_exact && asked.is_empty() {
        return (more, true);
    }
    let as_leaf: Vec<_> = asked.iter().map(|test| test.replace(future, &leaf)).collect();
    if atom.name() == "==" && atom.operands().iter().all(|side| side.place().is_some()) {
        // Where the two are equal, whatever is asked of the other is asked of the leaf.
        return ([more, as_leaf].concat(), true);
    }
    if other.plain.is_empty() {
        other.plain = plain_values(splitter, "value", 0, &other.values, &IndexSet::new());
    }
    if depth < MAX_CHAIN {
        let others: Vec<_> = context.iter().flat_map(|it| without(it, [&leaf, future])).collect();
        let mut its_tests = tests_of_leaf(splitter, &other, &as_leaf.iter().collect::<Vec<_>>(), &others, depth + 1);
        its_tests.tries_ends |= needs_ends;
        more.extend(with_each(&representatives(splitter, &other, &its_tests, &[])));
    }
    (more, is_exact)
}

/// Whether it compares sums of inputs and of rounded multiples of them, so that the ends of a class stand for all of it.
fn is_rounded_sum(atom: &Formula) -> bool {
    let is_of_inputs = |form: &Linear| form.parts.iter().all(|(part, _)| part.place().is_some());
    let is_part =
        |part: &Formula| part.place().is_some() || numbers::rounding(part).is_some_and(|it| is_of_inputs(&it.0));
    Linear::of_test(atom).is_some_and(|form| form.parts.iter().all(|(part, _)| is_part(part)))
}

/// Tests of a text that say whether any of `others` can be equal to it, in the way that `equality` asks.
fn could_equal(equality: &Formula, others: &DomainValues) -> Vec<Formula> {
    let (own, other): (Vec<_>, Vec<_>) =
        equality.operands().iter().take(2).partition(|side| side.has(&FutureInput::Leaf));
    let (Some(own), Some(other)) = (own.first(), other.first()) else { return Vec::new() };
    match others {
        DomainValues::Numbers { .. } => vec![call("matches", [own, &Formula::constant("^[1-9][0-9]{0,8}$")])],
        DomainValues::Texts(_) if equality.name() == "==" => texts::would_change(other, own),
        _ => Vec::new(),
    }
}

/// The largest parts of a test that hold none of `inputs`.
fn without(test: &Formula, inputs: [&Formula; 2]) -> Vec<Formula> {
    match test.op() {
        _ if !inputs.iter().any(|input| test.mentions(input)) => vec![test.clone()],
        Some(FormulaOp::Not | FormulaOp::And | FormulaOp::Or | FormulaOp::Holds | FormulaOp::Choice) => {
            test.operands().iter().flat_map(|operand| without(operand, inputs)).collect()
        }
        _ => Vec::new(),
    }
}
