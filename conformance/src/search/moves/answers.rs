//! Replies to a field: one for each class of value, one that is invalid, and one that cannot be read.

use std::sync::Arc;

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{self, Field, FieldType, Locale, Shape, Verdict};
use indexmap::IndexMap;
use serde_json::Value as Json;

use super::domains::{self, is_listed, reply_for, written_shapes};
use super::scene::InputToSplit;
use super::{Gap, Move, MoveScene, MoveSet, menus, messages, volunteers};
use crate::analysis::About;
use crate::formula::{Formula, FormulaOp, apply, call};
use crate::samples::{self, ReplyMedium, Sample, Sampler};
use crate::split::{Promise, Query, subject};

/// Ordinary values that are tried beside those which tests lead to. A list needs more, since its items differ.
const PLAIN_VALUES: usize = 4;
const PLAIN_ITEMS: usize = 12;
/// Replies on which two readers of different types, or of different days, may disagree.
const PROBES: [&str; 12] = [
    "2.5",
    "-3",
    "0",
    "1000000",
    "$4.75",
    "2 and 3",
    "yes",
    "Marlow",
    "7:30 pm",
    "1990-04-15",
    "2040-04-15",
    "03/04/2031",
];

pub(super) struct Answers {
    /// A valid reply of each class.
    pub(super) samples: Vec<Sample>,
    /// Those, and the mistakes.
    pub(super) choices: MoveSet,
    /// Something ahead reads the field.
    pub(super) is_read: bool,
}

impl Answers {
    /// The replies that are typed, each with its value.
    pub(super) fn typed(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.samples
            .iter()
            .filter_map(|it| if let Input::Text(text) = &it.reply { Some((text.as_str(), &it.value)) } else { None })
    }
}

pub(super) fn at_gather(scene: &MoveScene) -> MoveSet {
    let Some(gathering) = inspect::gathering(scene.session) else { return MoveSet::default() };
    let asked = gathering.asked().map(|slot| (&slot.field, of(scene, &slot.field)));
    let mut choices = asked.as_ref().map(|(_, answers)| answers.choices.clone()).unwrap_or_default();
    choices.add(&volunteers::remarks(scene, &gathering));
    let Some((field, answers)) = asked else {
        choices.add(&volunteers::mentions(scene, None));
        choices.moves.push(Move::answer(Input::Text(messages::of(scene).plain.clone())));
        return choices;
    };
    choices.add(&volunteers::mentions(scene, Some(&*answers).filter(|_| !takes_any_text(field))));
    // A digression keeps the answer that comes with it, and may then skip the step's own checks.
    for phrase in messages::cue_phrases(scene).into_iter().filter_map(|(phrases, _)| phrases.into_iter().next()) {
        choices.moves.extend(answers.typed().map(|(answer, _)| Move::aside(format!("{answer}, {phrase}"))));
    }
    choices
}

fn takes_any_text(field: &Field) -> bool {
    matches!(field.kind(), FieldType::String | FieldType::Text) && !is_listed(field) && field.shape() == Shape::Single
}

pub(super) fn of(scene: &MoveScene, field: &Field) -> Arc<Answers> {
    with_tests(scene, field, None)
}

/// Split by one more test than the flow has.
pub(super) fn with_tests(scene: &MoveScene, field: &Field, test: Option<Formula>) -> Arc<Answers> {
    let other = scene.counterpart(field);
    let about = |name| {
        if takes_any_text(field) && field.pattern().is_none() { About::Both(name) } else { About::Variable(name) }
    };
    let mut question = scene.question_of_both(about(field.name()), about(other.as_ref().unwrap_or(field).name()));
    question.tests.extend(test);
    // A rule of the other version's is one more test.
    let shapes = other.iter().flat_map(written_shapes).filter(|shape| written_shapes(field).all(|own| own != *shape));
    question.tests.extend(shapes.map(|shape| call("matches", [&subject(), &Formula::constant(shape)])));
    // A time as a bound of a date and time bounds only its time of day.
    if field.kind() == FieldType::DateTime {
        let time = call(
            "SUBSTRING",
            [&subject(), &Formula::constant("YYYY-MM-DDT".len()), &Formula::constant("YYYY-MM-DDTHH:MM".len())],
        );
        let bounds = field
            .bounds(scene.session)
            .into_iter()
            .flatten()
            .filter(|it| it.as_str().is_some_and(|it| !it.contains('-')));
        question
            .tests
            .extend(bounds.map(Formula::constant).flat_map(|it| [call("<", [&time, &it]), call("<", [&it, &time])]));
    }
    with_question(scene, field, question, other)
}

pub(super) fn with_question(scene: &MoveScene, field: &Field, question: Query, other: Option<Field>) -> Arc<Answers> {
    let (messages, floor) = (messages::of(scene), field.min_confidence(&scene.maker.analysis.program));
    let picks = menus::picks(scene, field);
    let offered =
        picks.0.iter().map(|it| (samples::text_of(&it.reply).unwrap_or_default().to_owned(), it.value.clone()));
    let questions = [question.clone(), messages.question.clone()];
    let key = (scene.setting.clone(), field.id(), questions, other.as_ref().map(Field::id), offered.collect());
    scene.maker.answers.get(key, || {
        let (locale, is_read) = (&scene.locale, question.is_tested());
        let sampler = |medium| Sampler { field, medium, locale };
        let (mut found, gaps) =
            if field.menu().is_some() { picks } else { valid_replies(scene, field, question.clone()) };
        // The message that completes a GATHER is also the one that `ON_INPUT` tests.
        let typed: Vec<_> =
            found.iter().filter_map(|sample| samples::text_of(&sample.reply)).map(str::to_owned).collect();
        for text in &messages.texts {
            let with_answers = typed.iter().flat_map(|answer| [format!("{answer} {text}"), format!("{text} {answer}")]);
            found.extend(
                [text.clone()]
                    .into_iter()
                    .chain(with_answers)
                    .filter_map(|words| sampler(ReplyMedium::Typed).read(Input::Text(words))),
            );
        }
        let mut classes = IndexMap::new();
        for sample in found {
            let words = samples::text_of(&sample.reply).unwrap_or_default().into();
            classes.entry((question.class_of(&sample.value), messages.question.class_of(&words))).or_insert(sample);
        }
        let samples: Vec<_> = classes.into_values().collect();

        let keyed = samples.first().filter(|_| scene.setting.is_call).and_then(|first| {
            sampler(ReplyMedium::Keyed)
                .sample(&first.value)
                .or_else(|| sampler(ReplyMedium::Keyed).valid(domains::seed(field)).next())
        });
        let mut choices: MoveSet =
            samples.iter().chain(&keyed).map(|it| Move::answer(it.reply.clone())).collect::<Vec<_>>().into();
        choices.moves.extend(
            sampler(ReplyMedium::Typed)
                .invalid(domains::seed(field))
                .take(1)
                .chain([samples::unreadable()])
                .map(Move::mistake),
        );
        if scene.setting.is_call || other.is_some() {
            let just_below = Some(floor - 0.01).filter(|confidence| *confidence >= 0.0);
            choices.moves.extend(
                typed
                    .first()
                    .into_iter()
                    .flat_map(|words| uncertain(field, words, just_below, locale))
                    .map(Move::answer),
            );
        }
        if other.is_some_and(|other| other.way_of_reading() != field.way_of_reading()) {
            choices.moves.extend(every_listed_reply(field, scene.setting.is_call).map(Move::answer));
        }
        choices.leave_open(gaps);
        // It is still called a trap, since that is far the likeliest cause.
        if samples.is_empty() && !takes_nothing(field) {
            let message = format!("no reply was found that gives `{}` a valid value", field.name());
            choices.gaps.push(Gap::new(message, scene.location_of(field)));
        }
        Answers { samples, choices, is_read }
    })
}

/// A reply for each class of value.
fn valid_replies(scene: &MoveScene, field: &Field, mut question: Query) -> (Vec<Sample>, Vec<Gap>) {
    question.tests.retain(|test| {
        !matches!(test.op(), Some(FormulaOp::Filled | FormulaOp::Present | FormulaOp::IsSet))
            || test.operands() != [subject()]
    });
    let (locale, sampler) = (&scene.locale, Sampler { field, medium: ReplyMedium::Typed, locale: &scene.locale });
    if !question.is_tested()
        && let Some(plain) = sampler.valid(domains::seed(field)).next()
    {
        return (vec![plain], Vec::new());
    }
    if field.shape() == Shape::Range {
        let [low, high] = ["low", "high"].map(|end| subject().part(end));
        let has_both = apply(FormulaOp::And, vec![low.under(FormulaOp::Present), high.under(FormulaOp::Present)]);
        let has_one = apply(FormulaOp::Or, vec![low.under(FormulaOp::Present), high.under(FormulaOp::Present)]);
        question.assumed.push(apply(FormulaOp::Choice, vec![has_both, call("<=", [&low, &high]), has_one]));
    }
    let count = if field.shape() == Shape::List { PLAIN_ITEMS } else { PLAIN_VALUES };
    let (description, location) = (format!("`{}`", field.name()), scene.location_of(field));
    let domain = domains::of_field(scene, field, count);
    let (classes, mut gaps) = scene.split(
        InputToSplit { name: field.name(), description, location, domain, promise: Promise::Certain },
        &question,
    );

    let mut found = Vec::new();
    for class in classes {
        let reply = reply_for(field, &class.value, locale, scene.setting.is_call);
        let is_right =
            |it: &Sample| it.value == class.value || question.class_of(&it.value) == question.class_of(&class.value);
        let is_empty = class.value.as_array().is_some_and(Vec::is_empty);
        if !reply.as_ref().is_some_and(is_right)
            && !is_empty
            && field.shape() != Shape::Single
            && field.rule().is_none()
        {
            let message = format!("no reply was found that gives `{}` the value {}", field.name(), class.value);
            gaps.push(Gap::new(message, scene.location_of(field)));
        }
        found.extend(reply);
    }
    (found, gaps)
}

/// The words as a recogniser gives them when it is unsure, which are read back, and half of them, which is followed up.
fn uncertain(field: &Field, words: &str, confidence: Option<f64>, locale: &Locale) -> impl Iterator<Item = Input> {
    let halves = words.match_indices(' ').filter_map(|(at, _)| words.get(..at)).map(Input::text);
    let half = halves.into_iter().find(|half| field.read(half, locale).verdict == Verdict::Partial);
    [Input::speech(words, Vec::new(), confidence)].into_iter().chain(half)
}

/// Each option, synonym and entry, each position, and a few values of each type.
fn every_listed_reply(field: &Field, is_call: bool) -> impl Iterator<Item = Input> {
    let options =
        field.options().flat_map(|(option, synonyms)| [option].into_iter().chain(synonyms.iter().map(String::as_str)));
    let entries = field.table().flat_map(|entry| {
        let mut slip = entry.to_owned();
        slip.pop();
        [entry.to_owned(), entry.to_uppercase(), slip]
    });
    let keys = (1..=9).filter(move |_| is_call).map(|key| Input::Dtmf(key.to_string()));
    options.chain(PROBES).map(str::to_owned).chain(entries).map(Input::Text).chain(keys)
}

/// It is certain that no valid reply was missed. A regex rejects whatever is not text.
fn takes_nothing(field: &Field) -> bool {
    let is_number = matches!(field.kind(), FieldType::Number | FieldType::Integer | FieldType::Currency);
    is_listed(field) || (field.rule().is_some() && (is_number || field.shape() != Shape::Single))
}
