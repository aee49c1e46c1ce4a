//! Splits one number, date or text.

use std::cmp::Ordering;

use gatherflow_engine::inspect::ParameterType;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::{
    DomainValues, Query, Scalar, SplitDoubt, Splitter, ValueClass, calendar, numbers, relations, texts, usage,
};
use crate::formula::{Formula, FormulaOp, FutureInput, atoms, is_truthy, number_json, printed};

/// How many values of a class are put to a field's reader before the class is given up.
const TRIES: usize = 8;
/// A range of whole numbers no longer than this is tried in full, where neighbours may differ.
const SMALL_RANGE: usize = 12;
const PLAIN_NUMBER: u32 = 20;

/// Values that meet every class of some atoms, but for those atoms that are not on the list of what is split.
#[derive(Default)]
pub(super) struct Candidates {
    pub(super) values: Vec<Json>,
    pub(super) not_split: Vec<Formula>,
    pub(super) is_cut_short: bool,
}

/// Tests of the leaf alone.
pub(super) struct Tests {
    /// Two values are in one class if all of these simplify alike.
    pub(super) formulas: Vec<Formula>,
    /// Values within a class may still differ, so its ends are tried too.
    pub(super) tries_ends: bool,
    /// Values that a related input can have.
    pub(super) preferred: Vec<Json>,
}

impl Tests {
    pub(super) fn of(formulas: Vec<Formula>) -> Self {
        Self { formulas, tries_ends: false, preferred: Vec::new() }
    }

    pub(super) fn class_of(&self, value: &Json) -> Vec<Formula> {
        let (leaf, value) = (FutureInput::Leaf.into(), Formula::constant(value.clone()));
        self.formulas.iter().map(|test| test.replace(&leaf, &value)).collect()
    }
}

/// One value of each class of [`FutureInput::Leaf`] in `question`, none of them among `taken`. The plain values differ with
/// its `position` in a list, so that a user can tell the items apart.
pub(super) fn classes(
    splitter: &mut Splitter,
    name: &str,
    position: u16,
    scalar: &Scalar,
    question: &Query,
    taken: &[Json],
) -> Vec<ValueClass> {
    let leaf: Formula = FutureInput::Leaf.into();
    let asked: Vec<_> = question.tests.iter().chain(&question.assumed).filter(|it| it.mentions(&leaf)).collect();
    if scalar.values == DomainValues::Listed {
        let free = scalar.plain.iter().filter(|value| !taken.contains(value));
        let count = if asked.is_empty() { 1 } else { usize::MAX };
        return free.take(count).map(|value| ValueClass { value: value.clone(), is_unlikely: false }).collect();
    }
    let used = atoms(question.all(), &leaf);
    let mut scalar = scalar.clone();
    let is_free_text = scalar.reader.is_none() && matches!(scalar.values, DomainValues::Texts(_));
    if is_free_text && let Some(values) = usage::as_calendar(&used, &leaf, &|place| splitter.domain_of(place)) {
        scalar.values = values;
    }
    let context: Vec<_> = question.tests.iter().chain(&question.assumed).cloned().collect();
    let mut tests = match scalar.values {
        DomainValues::Clock => relations::tests_of_clock(splitter, &asked, &context),
        _ => relations::tests_of_leaf(splitter, &scalar, &asked, &context, 0),
    };
    // The first item of a list shows how two versions print an item.
    let is_shown = |test: &&Formula| matches!(test.op(), Some(FormulaOp::Shown(_)));
    tests.tries_ends &= position == 0 || !asked.iter().any(is_shown);
    if scalar.plain.is_empty() {
        scalar.plain = plain_values(splitter, name, position, &scalar.values, &used);
    }
    let is_unlikely = |value: &Json| scalar.reader.is_none() && is_unexpected(value, &used);
    let values = representatives(splitter, &scalar, &tests, taken);
    values.into_iter().map(|value| ValueClass { is_unlikely: is_unlikely(&value), value }).collect()
}

pub(super) fn representatives(splitter: &mut Splitter, scalar: &Scalar, tests: &Tests, taken: &[Json]) -> Vec<Json> {
    let found = match &scalar.values {
        _ if tests.formulas.is_empty() && !tests.tries_ends && scalar.plain.len() > taken.len() => {
            Candidates::default()
        }
        DomainValues::Listed => Candidates::default(),
        DomainValues::Numbers { is_whole } => {
            numbers::candidates(tests, *is_whole, taken.len().max(usize::from(tests.tries_ends) * SMALL_RANGE))
        }
        DomainValues::Texts(shapes) => texts::candidates(tests, shapes),
        values => calendar::candidates(tests, values, splitter.locale),
    };
    splitter.doubts.extend(found.not_split.into_iter().map(SplitDoubt::NotSplit));
    splitter.doubts.extend(found.is_cut_short.then_some(SplitDoubt::TooMany));

    let preferred = tests.preferred.iter().filter_map(|value| converted(value, &scalar.values));
    let plain = scalar.plain.iter().cloned();
    // A tool's record is given a value that the user can give too.
    let first: Vec<_> =
        if scalar.reader.is_none() { preferred.chain(plain).collect() } else { plain.chain(preferred).collect() };
    let has_run_out = matches!(scalar.values, DomainValues::Texts(_)) && taken.len() >= scalar.plain.len().max(1);
    let another = has_run_out.then(|| texts::made_up_word(taken.len()).into());
    let all: IndexSet<_> =
        first.into_iter().chain(found.values).chain(another).filter(|value| !taken.contains(value)).collect();
    let mut by_class: IndexMap<_, Vec<_>> = IndexMap::new();
    all.into_iter().for_each(|value| by_class.entry(tests.class_of(&value)).or_default().push(value));

    let mut chosen = IndexSet::new();
    let plainest = by_class.first().map(|(class, _)| class.clone()).unwrap_or_default();
    for (class, members) in by_class {
        let stored = |value: &Json| scalar.reader.as_ref().map_or_else(|| Some(value.clone()), |read| read(value));
        let given = |value: &Json| stored(value).filter(|stored| stored == value || tests.class_of(stored) == class);
        let overlaid = members.iter().take(TRIES).flat_map(|member| overlays(member, scalar));
        let mut overlaid = overlaid.filter(|value| tests.class_of(value) == class && !taken.contains(value));
        let Some(first) = members.iter().take(TRIES).find_map(given).or_else(|| overlaid.find_map(|it| given(&it)))
        else {
            // A reader that refuses a date or a number refuses its whole class, but it may take another text.
            let is_misread = members.iter().take(TRIES).any(|value| stored(value).is_some());
            let differing =
                tests.formulas.iter().zip(class.iter().zip(&plainest)).find(|(_, (own, other))| own != other);
            let is_doubtful = is_misread || matches!(scalar.values, DomainValues::Texts(_));
            splitter
                .doubts
                .extend(differing.filter(|_| is_doubtful).map(|(test, _)| SplitDoubt::NoReply(test.clone())));
            continue;
        };
        chosen.insert(first);
        if tests.tries_ends {
            chosen.extend(ends(members, &scalar.values).iter().filter_map(given));
        }
    }
    chosen.into_iter().collect()
}

/// A plain text that begins with `text`, and one that ends with it, for a reader that wants a shape of its own.
fn overlays(text: &Json, scalar: &Scalar) -> Vec<Json> {
    let plain = scalar.plain.first().and_then(Json::as_str).filter(|_| matches!(scalar.values, DomainValues::Texts(_)));
    let Some((text, plain)) = text.as_str().zip(plain) else { return Vec::new() };
    let (head, tail) = (plain.get(..plain.len().saturating_sub(text.len())), plain.get(text.len()..));
    let overlays = [tail.map(|tail| format!("{text}{tail}")), head.map(|head| format!("{head}{text}"))];
    overlays.into_iter().flatten().map(Json::from).collect()
}

/// The lowest and the highest, or all of a short run of whole numbers.
fn ends(mut members: Vec<Json>, values: &DomainValues) -> Vec<Json> {
    if matches!(values, DomainValues::Texts(_)) {
        return members.into_iter().take(2).collect();
    }
    let order = |one: &Json, other: &Json| one.as_f64().zip(other.as_f64()).map(|(one, other)| one.total_cmp(&other));
    members.sort_by(|one, other| {
        order(one, other).unwrap_or_else(|| one.as_str().partial_cmp(&other.as_str()).unwrap_or(Ordering::Equal))
    });
    let span = members.first().and_then(Json::as_i64).zip(members.last().and_then(Json::as_i64));
    let is_short = span.is_some_and(|(low, high)| high.abs_diff(low) <= SMALL_RANGE as u64);
    if is_short && *values == (DomainValues::Numbers { is_whole: true }) {
        return members;
    }
    members.first().into_iter().chain(members.last()).cloned().collect()
}

/// `value` as one of `values`, if it can be.
fn converted(value: &Json, values: &DomainValues) -> Option<Json> {
    match values {
        DomainValues::Numbers { is_whole } => {
            printed(value).parse::<f64>().ok().filter(|number| !is_whole || number.fract() == 0.0).map(number_json)
        }
        DomainValues::Texts(_) => Some(printed(value).into()),
        _ => value
            .as_str()
            .and_then(calendar::values_like)
            .filter(|like| calendar::is_same_kind(like, values))
            .map(|_| value.clone()),
    }
}

pub(super) fn plain_values(
    splitter: &Splitter,
    name: &str,
    position: u16,
    values: &DomainValues,
    used: &IndexSet<Formula>,
) -> Vec<Json> {
    match values {
        DomainValues::Listed => Vec::new(),
        DomainValues::Numbers { .. } => vec![(PLAIN_NUMBER + u32::from(position)).into()],
        DomainValues::Texts(_) => {
            // What a condition names is most often the way on, so it comes first.
            let named =
                used.iter().filter(|atom| atom.name() == "==").filter_map(|atom| atom.operands().get(1)?.value());
            let named = named.filter(|text| text.as_str().is_some_and(|text| !text.is_empty())).take(1).cloned();
            let which = if position == 0 { "some".to_owned() } else { texts::made_up_word(position.into()) };
            let ordinary = [format!("{which} {}", name.replace('_', " ")), PLAIN_NUMBER.to_string(), true.to_string()];
            named.chain(ordinary.map(Json::from)).collect()
        }
        values => calendar::plain(values, splitter.locale, position),
    }
}

/// A tool's text is empty or no number, where the flow takes it to be otherwise and never asks.
fn is_unexpected(value: &Json, used: &IndexSet<Formula>) -> bool {
    let Some(text) = value.as_str() else { return false };
    let with =
        |value: &Json, atom: &Formula| atom.replace(&FutureInput::Leaf.into(), &Formula::constant(value.clone()));
    let needs_type =
        |atom: &&Formula| matches!(atom.op(), Some(FormulaOp::Fits(kind)) if kind.0 != ParameterType::Text);
    let asks = |atom: &Formula| {
        let is_question = atom.op() == Some(&FormulaOp::Truth)
            || atom.any(&|it| it.name() == "LENGTH" || it.op() == Some(&FormulaOp::Part("length".into())));
        let finds_marks = matches!(atom.name(), "==" | "in" | "contains" | "startsWith" | "endsWith" | "matches")
            && !text.is_empty()
            && with(value, atom).value().is_some_and(is_truthy);
        is_question
            || finds_marks
            || atom
                .any(&|it| it.value().is_some_and(|it| it == "" || it.as_array().is_some_and(|it| it.contains(value))))
    };
    used.iter().filter(needs_type).any(|atom| with(value, atom).value().is_some_and(|fits| !is_truthy(fits)))
        || (!text.contains(char::is_alphanumeric) && !used.iter().any(asks))
}
