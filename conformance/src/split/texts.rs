//! Candidates for a text: each test becomes a few machines, and their product gives a text for each joint outcome.

use std::collections::{BTreeSet, HashMap};

use gatherflow_engine::inspect::{ParameterType, translated_regex};
use indexmap::IndexSet;
use regex::{Regex, escape};
use serde_json::Value as Json;

use super::automata::{Machine, TextAlphabet, product};
use super::leaf::{Candidates, Tests};
use super::numbers::{Cuts, tidy};
use crate::formula::{CLOSING, Formula, FormulaOp, FutureInput, ResultSort, atoms, call, printed, to_number};

/// A constant that is searched for the text may be no longer than this.
const MAX_SEARCHED: usize = 64;
const PHONE_DIGITS: usize = 10;

/// One thing that a test needs to know of a text.
enum Feature {
    Regex(String),
    Letters(usize),
    Words(usize),
    Order(String),
    Number(f64),
}

/// What is done to a text before it is tested.
#[derive(Clone)]
enum TextChange {
    Lower,
    Upper,
    Trim,
    Unclose,
    /// Only the letters from here, and up to there.
    Part(usize, Option<usize>),
    Without(char),
    Only(fn(&char) -> bool),
}

/// What decides one atom. The changes apply last first.
struct Probe {
    changes: Vec<TextChange>,
    features: Vec<Feature>,
    /// The atom holds if its one regex matches.
    is_direct: bool,
}

pub(super) fn candidates(tests: &Tests, shapes: &[String]) -> Candidates {
    let leaf: Formula = FutureInput::Leaf.into();
    let all = atoms(&tests.formulas, &leaf);
    let constants: Vec<_> = all.iter().flat_map(Formula::nodes).filter_map(Formula::value).flat_map(texts_in).collect();
    let alphabet = TextAlphabet::with(constants.iter().chain(shapes).flat_map(|text| text.chars()));
    let (mut found, mut machines, mut owners) = (Candidates::default(), Vec::new(), Vec::new());
    for atom in &all {
        match probe(atom).and_then(|probe| Some((probe.machines(&alphabet)?, probe.is_direct))) {
            Some((own, is_direct)) => {
                owners.extend(own.iter().map(|_| (atom, is_direct)));
                machines.extend(own);
            }
            None => found.not_split.push(atom.clone()),
        }
    }
    let required: Vec<_> = shapes.iter().filter_map(|shape| Machine::regex(&alphabet, shape)).collect();

    let (mut outcomes, mut known) = (IndexSet::new(), HashMap::new());
    let still_needed = |held: &BTreeSet<usize>| {
        let held: Vec<_> =
            held.iter().filter_map(|index| owners.get(*index)).filter(|it| it.1).map(|it| it.0).collect();
        let decide = |test: &Formula| test.rewrite(&|node| held.contains(&node).then(|| Formula::constant(true)));
        let (outcome, _) = outcomes.insert_full(tests.formulas.iter().map(decide).collect::<Vec<_>>());
        let needed = known.entry(outcome).or_insert_with(|| {
            let left = atoms(outcomes.get_index(outcome).into_iter().flatten(), &leaf);
            owners
                .iter()
                .enumerate()
                .filter(|(_, (atom, _))| left.contains(*atom))
                .map(|(index, _)| index)
                .collect::<Vec<_>>()
        });
        (outcome, needed.clone())
    };
    let (made, is_whole) = product(&alphabet, &required, &machines, still_needed);
    found.is_cut_short = !is_whole || required.len() < shapes.len();

    // These read better than the shortest texts, and a reader with a format of its own is likelier to take them.
    let regexes: Vec<_> = shapes.iter().filter_map(|shape| Regex::new(shape).ok()).collect();
    let is_regex = |text: &String| {
        all.iter().any(|atom| {
            atom.name().contains("matches")
                && atom.operands().get(1).and_then(Formula::value) == Some(&text.as_str().into())
        })
    };
    let natural = constants.iter().filter(|text| !is_regex(text)).flat_map(|text| [text.clone(), with_slip(text)]);
    let natural = natural.filter(|text| !text.contains('\\') && regexes.iter().all(|regex| regex.is_match(text)));
    Candidates { values: natural.chain(made).map(Json::from).collect(), ..found }
}

fn texts_in(value: &Json) -> Vec<String> {
    match value {
        Json::Array(items) => items.iter().flat_map(texts_in).collect(),
        Json::Object(members) => members.keys().cloned().collect(),
        Json::String(text) => vec![text.clone()],
        _ => Vec::new(),
    }
}

/// The keys of objects, and their values too.
pub(super) fn all_texts_in(value: &Json) -> Vec<String> {
    let members = value.as_object().into_iter().flatten().flat_map(|(_, member)| all_texts_in(member));
    texts_in(value).into_iter().chain(members).collect()
}

/// Each number gives another.
pub(super) fn made_up_word(number: usize) -> String {
    const SYLLABLES: [&str; 6] = ["bar", "kel", "mon", "dri", "vos", "tam"];
    let places = [1, SYLLABLES.len(), SYLLABLES.len().pow(2)];
    places.iter().filter_map(|place| SYLLABLES.get(number / place % SYLLABLES.len()).copied()).collect()
}

/// With its last letter or digit changed for another.
fn with_slip(text: &str) -> String {
    let mut slipped = text.to_owned();
    let last = slipped.pop().map(|last| match last {
        '9' | 'z' | 'Z' => char::from(last as u8 - 1),
        _ if last.is_ascii_alphanumeric() => char::from(last as u8 + 1),
        _ => last,
    });
    slipped.extend(last);
    slipped
}

/// Whether it is an input, but for its case or its spaces.
pub(super) fn is_respelling(formula: &Formula) -> bool {
    match (formula.name(), formula.operands()) {
        ("LOWER" | "UPPER" | "TRIM" | "TO_STRING" | "string", [text]) => is_respelling(text),
        ("REPLACE", [text, old, new]) => {
            old.value().is_some_and(|old| printed(old).chars().count() == 1)
                && new.value().is_some_and(|new| new == "")
                && is_respelling(text)
        }
        _ => formula.place().is_some(),
    }
}

/// For each function within `formula`, the test of whether it would change `text`.
pub(super) fn would_change(formula: &Formula, text: &Formula) -> Vec<Formula> {
    let matches = |regex: &str| call("matches", [text, &Formula::constant(regex)]);
    let test = |node: &Formula| match (node.name(), node.operands()) {
        ("LOWER", _) => Some(matches("[A-Z]")),
        ("UPPER", _) => Some(matches("[a-z]")),
        ("TRIM", _) => Some(matches("^ | $")),
        ("REPLACE", [_, old, _]) => old.value().map(|_| call("contains", [text, old])),
        ("SUBSTRING" | "PAD_START" | "PAD_END", operands) => {
            let length = operands.iter().rfind(|it| it.value().is_some_and(Json::is_number))?;
            Some(call("<", [length, &call("LENGTH", [text])]))
        }
        _ => None,
    };
    formula.nodes().filter_map(test).collect()
}

/// Whether it asks if two inputs are the same, or nearly.
pub(super) fn is_equality(atom: &Formula) -> bool {
    let (sides, kind) = atom.operands().split_at_checked(2).unwrap_or_default();
    matches!(atom.name(), "==" | "MATCHES" | "MATCH_SCORE" | "MATCH_RESULT" | "abl.pii_equal")
        && sides.iter().all(is_respelling)
        && kind.iter().all(|kind| kind.value().is_some())
}

/// The changes that turn the leaf into this formula, outermost first. None if one of them is not followed.
fn changes(formula: &Formula) -> Option<Vec<TextChange>> {
    let count = |formula: &Formula| formula.value().and_then(to_number).map(|count| count as usize);
    let change = match (formula.name(), formula.operands()) {
        _ if formula.is(&FutureInput::Leaf) => return Some(Vec::new()),
        ("LOWER", [_]) => Some(TextChange::Lower),
        ("UPPER", [_]) => Some(TextChange::Upper),
        ("TRIM", [_]) => Some(TextChange::Trim),
        ("REGEX_REPLACE", [_, old, new]) if old.value()? == CLOSING && new.value()? == "" => Some(TextChange::Unclose),
        ("TO_STRING" | "string", [_]) => None,
        ("SUBSTRING", [_, start]) => Some(TextChange::Part(count(start)?, None)),
        ("SUBSTRING", [_, start, end]) => Some(TextChange::Part(count(start)?, Some(count(end)?))),
        ("REPLACE", [_, old, new]) if new.value()? == "" => {
            Some(TextChange::Without(old.value()?.as_str()?.parse().ok()?))
        }
        _ => return None,
    };
    Some(change.into_iter().chain(changes(formula.operands().first()?)?).collect())
}

/// None if the test is not on the list of those that are split.
fn probe(atom: &Formula) -> Option<Probe> {
    let operands = atom.operands();
    let Some((position, mut changes)) =
        operands.iter().take(2).enumerate().find_map(|(at, it)| Some((at, changes(it)?)))
    else {
        return measured(atom);
    };
    let constant = || operands.get(1 - position)?.value();
    let (text, regex) = (|| constant().map(printed), |source: String| vec![Feature::Regex(source)]);
    let features = match (atom.op()?, atom.name(), position) {
        (FormulaOp::Truth, ..) => regex("^(false)?$".into()),
        (FormulaOp::Filled | FormulaOp::HasContent, ..) => regex("^$".into()),
        (FormulaOp::Fits(kind), ..) => match kind.0 {
            ParameterType::Number | ParameterType::Integer => {
                ["^-?[0-9]+$", r"^-?[0-9]+\.[1-9]$"].map(|it| Feature::Regex(it.into())).into()
            }
            ParameterType::Boolean => regex("^(true|false)$".into()),
            ParameterType::Date => regex("^20[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9])$".into()),
            ParameterType::Text | ParameterType::Any => Vec::new(),
            ParameterType::Object(_) | ParameterType::List(_) => regex(r"^(\[\]|\{\})$".into()),
        },
        (_, "IS_STRING" | "IS_NUMBER" | "IS_ARRAY" | "is number", _) => Vec::new(),
        (_, "==", _) => equal_to(std::slice::from_ref(constant()?)),
        (_, "in", 0) => match constant()? {
            Json::Array(items) => equal_to(items),
            object => equal_to(&texts_in(object).into_iter().map(Json::from).collect::<Vec<_>>()),
        },
        (_, "<" | "<=" | ">" | ">=", _) => {
            let order = constant()?.as_str().map(|text| Feature::Order(text.to_owned()));
            order.into_iter().chain(to_number(constant()?).map(Feature::Number)).collect()
        }
        (_, "contains", 0) => regex(escape(&text()?)),
        (_, "startsWith", 0) => regex(format!("^{}", escape(&text()?))),
        (_, "endsWith", 0) => regex(format!("{}$", escape(&text()?))),
        (_, "matches" | "abl.matches_pattern" | "abl.not_matches_pattern", 0) => {
            translated_regex(&text()?).map(regex).unwrap_or_default()
        }
        (_, name @ ("contains" | "startsWith" | "endsWith"), _) => {
            let letters: Vec<_> = Some(text()?).filter(|text| text.len() <= MAX_SEARCHED)?.chars().collect();
            let ranges = (0..=letters.len()).flat_map(|start| (start..=letters.len()).map(move |end| start..end));
            let ranges = ranges.filter(|it| {
                (name != "startsWith" || it.start == 0) && (name != "endsWith" || it.end == letters.len())
            });
            equal_to(
                &ranges
                    .filter_map(|range| Some(letters.get(range)?.iter().collect::<String>().into()))
                    .collect::<Vec<_>>(),
            )
        }
        (_, name @ ("MATCHES" | "MATCH_SCORE" | "MATCH_RESULT" | "abl.pii_equal"), _) => {
            let kind = operands.get(2).map_or(Some(String::new()), |kind| kind.value().map(printed))?;
            let keeps: fn(&char) -> bool = match kind.as_str() {
                "digits" | "phone" => char::is_ascii_digit,
                _ if name == "abl.pii_equal" || kind == "email" || kind == "exact" => |letter| !letter.is_whitespace(),
                _ => |letter| letter.is_alphanumeric(),
            };
            changes.splice(..0, [TextChange::Only(keeps), TextChange::Lower]);
            likeness(
                text()?.to_lowercase().chars().filter(keeps).collect(),
                kind == "phone",
                name.starts_with("MATCH_"),
            )
        }
        _ => return None,
    };
    let is_search = matches!(atom.name(), "contains" | "startsWith" | "matches" | "abl.matches_pattern");
    Some(Probe { changes, features, is_direct: is_search && position == 0 })
}

fn equal_to(values: &[Json]) -> Vec<Feature> {
    let (numbers, texts): (Vec<_>, Vec<_>) = values.iter().partition(|value| value.is_number());
    let any = texts.iter().map(|text| escape(&printed(text))).collect::<Vec<_>>().join("|");
    let any = (!texts.is_empty()).then(|| Feature::Regex(format!("^(?:{any})$")));
    any.into_iter().chain(numbers.into_iter().filter_map(Json::as_f64).map(Feature::Number)).collect()
}

/// Whether a text is the same as `record`, or has nothing to compare; and with `slips`, whether it is one slip away.
fn likeness(mut record: Vec<char>, is_phone: bool, slips: bool) -> Vec<Feature> {
    let start = if is_phone && record.len() >= PHONE_DIGITS { "" } else { "^" };
    record.drain(..if is_phone { record.len().saturating_sub(PHONE_DIGITS) } else { 0 });
    let part = |from: usize, to: usize| escape(&record.iter().take(to).skip(from).collect::<String>());
    let edits = (0..=record.len()).flat_map(|at| {
        let (head, end) = (part(0, at), record.len());
        let swapped = format!("{head}{}{}{}", part(at + 1, at + 2), part(at, at + 1), part(at + 2, end));
        [format!("{head}.?{}", part(at + 1, end)), format!("{head}.{}", part(at, end)), swapped]
    });
    let near = slips.then(|| format!("{start}(?:{})$", edits.collect::<Vec<_>>().join("|")));
    [format!("{start}{}$", part(0, record.len()))]
        .into_iter()
        .chain(near)
        .chain(slips.then(|| "^$".into()))
        .map(Feature::Regex)
        .collect()
}

/// For a test of a number that is made of the text: its length, or what it spells.
fn measured(atom: &Formula) -> Option<Probe> {
    let is_measure = |node: &&Formula| {
        let is_numeric = matches!(node.op(), Some(FormulaOp::Call(it)) if matches!(it.sort(), ResultSort::Arithmetic | ResultSort::Count));
        (is_numeric || matches!(node.op(), Some(FormulaOp::Part(_))))
            && node.operands().iter().any(|it| changes(it).is_some())
    };
    let node = atom.nodes().find(is_measure)?;
    let text = node.operands().iter().find(|operand| changes(operand).is_some())?;
    let is_count = matches!(node.name(), "" | "LENGTH" | "size" | "abl.word_count");
    let measure: Formula = FutureInput::Subject(vec!["#measure".into()]).into();
    let test = Some(atom.replace(if is_count { node } else { text }, &measure))
        .filter(|test| !test.has(&FutureInput::Leaf))?;
    let mut cuts = Cuts::default();
    cuts.add_test(&test.replace(&measure, &FutureInput::Leaf.into())).filter(|()| cuts.repeating.is_empty())?;
    let feature = |cut: f64| match node.name() {
        "abl.word_count" => Feature::Words(cut as usize),
        _ if is_count => Feature::Letters(cut as usize),
        _ => Feature::Number(tidy(cut)),
    };
    Some(Probe { changes: changes(text)?, features: cuts.points.into_iter().map(feature).collect(), is_direct: false })
}

impl Probe {
    fn machines(&self, alphabet: &TextAlphabet) -> Option<Vec<Machine>> {
        let machine = |feature: &Feature| {
            let plain = match feature {
                Feature::Regex(regex) => Machine::regex(alphabet, regex),
                Feature::Letters(count) => Machine::count(alphabet, *count, false),
                Feature::Words(count) => Machine::count(alphabet, *count, true),
                Feature::Order(text) => Machine::order(alphabet, text),
                Feature::Number(number) => Machine::number(alphabet, *number),
            };
            self.changes.iter().try_fold(plain?, |machine, change| match *change {
                TextChange::Lower => machine.after(alphabet, 0, |letter, _| letter.to_lowercase().next()),
                TextChange::Upper => machine.after(alphabet, 0, |letter, _| letter.to_uppercase().next()),
                TextChange::Trim => machine.trimmed(alphabet),
                TextChange::Unclose => machine.unclosed(alphabet),
                TextChange::Without(dropped) => {
                    machine.after(alphabet, 0, |letter, _| Some(letter).filter(|it| *it != dropped))
                }
                TextChange::Only(keeps) => machine.after(alphabet, 0, |letter, _| Some(letter).filter(keeps)),
                TextChange::Part(start, end) => {
                    let is_within = |at: usize| at >= start && end.is_none_or(|end| at < end);
                    machine.after(alphabet, end.unwrap_or(0).max(start), |letter, at| {
                        Some(letter).filter(|_| is_within(at))
                    })
                }
            })
        };
        self.features.iter().map(machine).collect()
    }
}
