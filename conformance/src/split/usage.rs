//! What the way in which a flow uses a value says of it.

use gatherflow_engine::inspect::{ParameterType, Temporal};
use indexmap::IndexSet;
use serde_json::Value as Json;

use super::{Domain, DomainMember, DomainValues, Promise, Query, calendar, courses};
use crate::formula::{Formula, FormulaOp, Name, ResultSort, atoms};

/// Each node that has `part` as an operand, with its position there.
fn uses(part: &Formula, question: &Query) -> Vec<(Formula, usize)> {
    // The atoms also show the uses of a value that a choice passes on.
    let atoms = atoms(question.all(), part);
    let nodes = question.all().chain(&atoms).filter(|formula| formula.mentions(part)).flat_map(Formula::nodes);
    nodes.filter_map(|node| Some((node.clone(), node.operands().iter().position(|operand| operand == part)?))).collect()
}

/// The keys that the flow reads from an object of no declared shape.
pub(super) fn members(object: &Formula, question: &Query) -> Vec<DomainMember> {
    let key =
        |(node, _): (Formula, usize)| if let Some(FormulaOp::Part(key)) = node.op() { Some(key.clone()) } else { None };
    let keys: IndexSet<Name> = uses(object, question).into_iter().filter_map(key).collect();
    keys.into_iter().map(|name| DomainMember { name, domain: Domain::Unknown, promise: Promise::Unknown }).collect()
}

/// The type of a value that none is declared for. `domain_of` gives that of an input which it is compared with.
pub(super) fn inferred(part: &Formula, question: &Query, domain_of: &dyn Fn(&Formula) -> Domain) -> Domain {
    let list = || Domain::List { item: Domain::Unknown.into(), is_distinct: false };
    let (number, boolean) = (|| Domain::declared(&ParameterType::Number), || Domain::declared(&ParameterType::Boolean));
    // The lower the rank, the surer the sign.
    let sign = |(node, position): (Formula, usize)| {
        let other = node.operands().get(1 - position.min(1));
        Some(match (node.op()?, node.name(), position) {
            (FormulaOp::Part(key), ..) if key.parse::<usize>().is_ok() => (5, list()),
            (FormulaOp::Part(key), ..) if &**key != "length" => (0, Domain::Object(Vec::new())),
            (
                FormulaOp::Map(_)
                | FormulaOp::Filter(_)
                | FormulaOp::Any(_)
                | FormulaOp::Sort(..)
                | FormulaOp::Limit(_),
                _,
                0,
            ) => (0, list()),
            (_, "ARRAY_FIND" | "ARRAY_FIND_INDEX" | "JOIN" | "[]", 0) => (0, list()),
            (FormulaOp::Fits(kind), ..) if kind.0 != ParameterType::Text => (3, Domain::declared(&kind.0)),
            (_, "==" | "<" | "<=" | ">" | ">=" | "in", _) if (node.name(), position) != ("in", 1) => {
                let constant = other?.value().map(|it| it.get(0).filter(|_| node.name() == "in").unwrap_or(it));
                match (constant, domain_of(other?)) {
                    (Some(Json::String(_)), _) => (1, Domain::text()),
                    (Some(Json::Number(_)), _) => (2, number()),
                    (Some(Json::Bool(_)), _) => (2, boolean()),
                    (Some(Json::Array(_)), _) => (2, list()),
                    (_, Domain::Scalar(scalar)) if matches!(scalar.values, DomainValues::Numbers { .. }) => {
                        (3, number())
                    }
                    (_, Domain::Scalar(_)) => (4, Domain::text()),
                    _ => (4, if node.name() == "==" { Domain::text() } else { number() }),
                }
            }
            (_, "in", _) | (FormulaOp::Part(_), ..) | (_, "LENGTH" | "size" | "IS_ARRAY", _) => (5, list()),
            (_, "ADD_DAYS", 1) => (3, Domain::declared(&ParameterType::Integer)),
            (_, "FORMAT_CURRENCY" | "ORDINAL" | "IS_NUMBER" | "is number", 0) => (3, number()),
            (FormulaOp::Call(builtin), ..) if builtin.sort() == ResultSort::Arithmetic => (3, number()),
            (FormulaOp::Call(_), ..) => (4, Domain::text()),
            (FormulaOp::Shown(_) | FormulaOp::Present, ..) => (6, Domain::text()),
            (FormulaOp::Truth | FormulaOp::Holds | FormulaOp::Not | FormulaOp::And | FormulaOp::Or, ..) => {
                (7, boolean())
            }
            _ => return None,
        })
    };
    let surest = uses(part, question).into_iter().filter_map(sign).min_by_key(|(rank, _)| *rank);
    surest.map_or_else(Domain::text, |(_, domain)| domain)
}

/// Whether a message or a call counts on its being there.
pub(super) fn is_counted_on(part: &Formula, question: &Query) -> bool {
    let needs =
        |test: &Formula| matches!(test.op(), Some(FormulaOp::Present | FormulaOp::Filled)) && test.mentions(part);
    question.tests.iter().any(needs)
}

/// For a text from a tool that the flow takes for a date or a time.
pub(super) fn as_calendar(
    atoms: &IndexSet<Formula>,
    leaf: &Formula,
    domain_of: &dyn Fn(&Formula) -> Domain,
) -> Option<DomainValues> {
    let uses = atoms.iter().flat_map(Formula::nodes).filter(|node| node.operands().contains(leaf));
    let signs = uses.filter_map(|node| match (node.op()?, node.name()) {
        (FormulaOp::Fits(kind), _) if kind.0 == ParameterType::Date => Some(DomainValues::Days(Temporal::Any)),
        (_, "FORMAT_DATE") if node.operands().first() == Some(leaf) => {
            let has_time = courses::format_of(node).is_some_and(|format| format.contains(['H', 'h', 'm']));
            Some(if has_time { DomainValues::DateTimes(Temporal::Any) } else { DomainValues::Days(Temporal::Any) })
        }
        (_, name) if calendar::takes_date(name, node.operands().iter().position(|it| it == leaf)?) => {
            Some(if name.ends_with("_OPEN") {
                DomainValues::DateTimes(Temporal::Any)
            } else {
                DomainValues::Days(Temporal::Any)
            })
        }
        (_, "SAY") => match node.operands().get(1)?.value()?.as_str()? {
            "date" | "time" | "datetime" => Some(DomainValues::DateTimes(Temporal::Any)),
            _ => None,
        },
        (_, "<" | "<=" | ">" | ">=") => {
            let other = node.operands().iter().find(|operand| *operand != leaf)?;
            match domain_of(other) {
                Domain::Scalar(scalar) if calendar::is_calendar(&scalar.values) => Some(scalar.values),
                _ => calendar::values_like(other.value()?.as_str()?),
            }
        }
        _ => None,
    });
    // Any use of its time of day shows that it has one.
    signs.min_by_key(|values| !matches!(values, DomainValues::DateTimes(_)))
}
