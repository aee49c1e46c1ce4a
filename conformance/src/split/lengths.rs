//! The lengths of a list that are worth trying.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::{DomainValues, Query, Scalar, SplitDoubt, Splitter, leaf};
use crate::formula::{Formula, FormulaOp, FutureInput, atoms, call};

/// Items of one list.
const MAX_LENGTH: usize = 200;

/// Every length up to what the positions and searches need, and one of each class that tests of the length make. The
/// plainest comes first.
pub(super) fn of(splitter: &mut Splitter, list: &Formula, question: &Query) -> Vec<usize> {
    let (positions, searches) = items_needed(list, question);
    let whole = Scalar { plain: vec![1.into()], ..Scalar::of(DomainValues::Numbers { is_whole: true }) };
    let tests = Query { tests: tests_of_length(list, question), ..Query::default() };
    let classes = leaf::classes(splitter, "", 0, &whole, &tests, &[]);
    let tested = classes.iter().filter_map(|class| usize::try_from(class.value.as_u64()?).ok());
    let picks = |node: &Formula| node.op() == Some(&FormulaOp::Distinct) && node.mentions(list);
    let is_menu = question.tests.iter().any(|test| test.any(&picks));
    let mut lengths: IndexSet<_> =
        [positions.max(1 + usize::from(is_menu))].into_iter().chain(0..=positions + searches).collect();
    // A filter needs one more item, which it drops, and a position is one less than a length.
    let needs_more = |node: &Formula| {
        let is_search = matches!(node.op(), Some(FormulaOp::Filter(_))) || node.name() == "ARRAY_FIND_INDEX";
        (is_search || node.has(&index())) && node.mentions(list)
    };
    let more = usize::from(question.tests.iter().any(|test| test.any(&needs_more)));
    lengths.extend(tested.flat_map(|length| [length, length + more]));
    splitter.doubts.extend(lengths.iter().any(|length| *length > MAX_LENGTH).then_some(SplitDoubt::TooMany));
    lengths.into_iter().filter(|length| *length <= MAX_LENGTH).collect()
}

fn index() -> FutureInput {
    FutureInput::Engine("@index".into())
}

/// The tests of what is no greater than the length, each with the leaf for that.
fn tests_of_length(list: &Formula, question: &Query) -> Vec<Formula> {
    let (leaf, zero) = (Formula::from(FutureInput::Leaf), Formula::constant(0));
    let is_count = |node: &Formula| {
        let is_length = matches!(node.name(), "LENGTH" | "size" | "ARRAY_FIND_INDEX")
            || node.op() == Some(&FormulaOp::Part("length".into()));
        is_length && node.operands().first().is_some_and(|whole| is_made_of(whole, list))
    };
    let nodes = || question.tests.iter().filter(|test| test.mentions(list)).flat_map(Formula::nodes);
    let counts: IndexSet<_> = nodes().filter(|node| is_count(node)).collect();
    let mut tests = vec![call("<", [&leaf, &zero])];
    for count in &counts {
        // A filter may keep all of the items or none.
        let alone = |other: &Formula, node: &Formula| {
            is_count(node).then(|| if node == *count { &leaf } else { other }.clone())
        };
        for other in [&leaf, &zero].into_iter().take(counts.len()) {
            let counted: Vec<_> = question.tests.iter().map(|test| test.rewrite(&|node| alone(other, node))).collect();
            tests.extend(if counts.len() > 1 { atoms(&counted, &leaf).into_iter().collect() } else { counted });
        }
    }
    let of_index =
        nodes().filter(|node| node.is_boolean() && node.has(&index()) && node.inputs().all(|it| *it == index()));
    tests.extend(of_index.map(|test| test.replace(&index().into(), &leaf)).filter(|test| !test.any(&Formula::is_item)));
    // A limit shows only on a list that is longer.
    let limit_of = |node: &Formula| if let Some(FormulaOp::Limit(limit)) = node.op() { Some(*limit) } else { None };
    let shown = question.tests.iter().filter(|test| matches!(test.op(), Some(FormulaOp::Shown(_))));
    let limits = shown.flat_map(Formula::nodes).filter(|node| is_made_of(node, list)).filter_map(limit_of);
    tests.extend(limits.map(|limit| call("<=", [&leaf, &Formula::constant(limit)])));
    tests
}

/// How many items it takes to fill each position that is read, and how many more to meet each search at once.
fn items_needed(list: &Formula, question: &Query) -> (usize, usize) {
    let nodes = question.tests.iter().chain(&question.shown).filter(|it| it.mentions(list)).flat_map(Formula::nodes);
    let (mut positions, mut searches, mut fewest) = (0, IndexSet::new(), 1);
    for node in nodes {
        let searched = match (node.op(), node.name(), node.operands()) {
            (Some(FormulaOp::Part(key)), _, [whole]) if is_made_of(whole, list) => {
                positions = positions.max(key.parse::<usize>().map_or(0, |at| at.saturating_add(1)));
                continue;
            }
            (_, "==", [whole, other]) if whole == list => {
                positions = positions.max(other.value().and_then(Json::as_array).map_or(0, Vec::len));
                continue;
            }
            // It takes two items to have an order, a choice, or something between them.
            (Some(op), name, [whole, ..])
                if is_made_of(whole, list)
                    && (matches!(op, FormulaOp::Sort(..) | FormulaOp::Map(_)) || name == "JOIN") =>
            {
                fewest = 2;
                continue;
            }
            (_, "in", [_, whole]) | (_, "ARRAY_FIND" | "ARRAY_FIND_INDEX" | "[]", [whole, ..]) => whole,
            (Some(FormulaOp::Filter(_)), _, [whole, _]) => whole,
            _ => continue,
        };
        searches.extend(is_made_of(searched, list).then_some(node));
    }
    (positions, searches.len().max(fewest))
}

/// Whether it is `list`, or what a `TRANSFORM` makes of it.
fn is_made_of(formula: &Formula, list: &Formula) -> bool {
    let is_transform = matches!(
        formula.op(),
        Some(FormulaOp::Map(_) | FormulaOp::Filter(_) | FormulaOp::Sort(..) | FormulaOp::Limit(_) | FormulaOp::Stored)
    );
    formula == list || (is_transform && formula.operands().first().is_some_and(|source| is_made_of(source, list)))
}
