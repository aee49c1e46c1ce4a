//! How a test of one date runs along the calendar: it changes once, or it repeats, or neither is known.

use crate::formula::{Formula, FutureInput, Linear, call};

const WEEK: i64 = 7;
/// Four years hold each day of the year.
const LEAP_CYCLE: i64 = 4 * 365 + 1;

pub(super) fn format_of(format_date: &Formula) -> Option<&str> {
    format_date.operands().get(1)?.value()?.as_str()
}

/// Whether it asks only if the leaf is there, or is a value that it names.
pub(super) fn is_identity(atom: &Formula) -> bool {
    (matches!(atom.name(), "" | "==" | "in" | "abl.pii_equal") || atom.name().starts_with("MATCH"))
        && atom.operands().iter().all(|side| side.is(&FutureInput::Leaf) || side.value().is_some())
}

/// Tests that each change at most once, and that decide `atom` but for the days which it names.
pub(super) fn steady_tests(atom: &Formula) -> Option<Vec<Formula>> {
    match (atom.name(), atom.operands()) {
        _ if is_identity(atom) => Some(Vec::new()),
        ("==" | "<" | "<=" | ">" | ">=", [left, right]) if only_operand(atom).is_some_and(is_monotone) => {
            Some(vec![call("<", [left, right]), call("<=", [left, right])])
        }
        _ => None,
    }
}

/// The operand that holds the leaf, if just one does.
fn only_operand(formula: &Formula) -> Option<&Formula> {
    let mut holding = formula.operands().iter().filter(|operand| operand.has(&FutureInput::Leaf));
    holding.next().filter(|_| holding.next().is_none())
}

/// Whether it is the leaf, or a fixed time from it.
fn is_shifted(formula: &Formula) -> bool {
    formula.is(&FutureInput::Leaf)
        || (matches!(formula.name(), "NOW" | "TODAY" | "ADD_DAYS") && only_operand(formula).is_some_and(is_shifted))
}

/// Whether it only rises with the leaf, or only falls.
fn is_monotone(formula: &Formula) -> bool {
    let of_date = only_operand(formula).is_some_and(is_shifted);
    match formula.name() {
        _ if is_shifted(formula) => true,
        "DAYS_BETWEEN" | "YEARS_BETWEEN" => of_date,
        "FORMAT_DATE" => of_date && matches!(format_of(formula), Some("YYYY" | "YYYY-MM" | "YYYY-MM-DD" | "YYYYMMDD")),
        "SUBSTRING" => of_date && formula.operands().get(1) == Some(&Formula::constant(0)),
        _ => Linear::of(formula)
            .is_some_and(|form| form.solve(0.0).is_some_and(|(part, _)| part != formula && is_monotone(part))),
    }
}

/// The number of days within which it has come out in every way that it can, but on the days which it names.
pub(super) fn period(formula: &Formula) -> Option<i64> {
    let of_date = only_operand(formula).is_some_and(is_shifted);
    match formula.name() {
        _ if formula.is(&FutureInput::Leaf) => None,
        "WEEKDAY" | "LOCAL_TIME" | "IS_OPEN" if of_date => Some(WEEK),
        "FORMAT_DATE" if of_date => match format_of(formula)? {
            format if !format.contains(['Y', 'M', 'D']) => Some(WEEK),
            format => (!format.contains(['Y', 'd'])).then_some(LEAP_CYCLE),
        },
        "SUBSTRING" if of_date => {
            (formula.operands().get(1)?.value()?.as_u64()? >= "YYYY-MM-DD".len() as u64).then_some(WEEK)
        }
        _ => formula.operands().iter().try_fold(0, |longest, operand| join(longest, period(operand)?)),
    }
}

/// The period of two tests together. A day of the year takes many years to meet each day of the week.
pub(super) fn join(one: i64, other: i64) -> Option<i64> {
    (one == other || one.min(other) == 0).then_some(one.max(other))
}
