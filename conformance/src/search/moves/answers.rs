//! Replies to a field: one for each class of value, one that is invalid, and one that cannot be read.

use std::sync::Arc;

use gatherflow_engine::inspect::{self, Field, FieldType, Locale, Shape};
use gatherflow_engine::{Input, Session};
use serde_json::{Value as Json, json};

use super::near::Near;
use super::{Gap, Move, MoveMaker, Purpose, Setting, first_of_each};
use crate::analysis::{Needs, number_json};
use crate::samples::{self, Medium, Sample, Sampler};

/// How many ordinary values are tried beside those that conditions name, so that one is surely none of those.
const PLAIN_VALUES: usize = 8;
/// Of these, how many a field shares with those that it is compared with.
const SHARED_VALUES: usize = 2;
/// Neighbouring fields start from different ordinary values, so that a mix-up shows.
const SEEDS: usize = 3;

pub(super) struct Answers {
    /// The typed replies that give a valid value.
    pub(super) valid: Vec<String>,
    /// A valid value of each class.
    values: Vec<Json>,
    moves: Vec<Move>,
    pub(super) gaps: Vec<Gap>,
    /// Set if no valid reply was found, though there may be one.
    pub(super) unanswerable: Option<Gap>,
}

impl MoveMaker {
    pub(super) fn gather_replies(&self, session: &Session) -> Vec<Move> {
        let Some(gathering) = inspect::gathering(session) else { return Vec::new() };
        let asked = gathering.asked().map(|slot| &slot.field);
        let mut moves = asked.map(|field| self.answers(field, session).moves.clone()).unwrap_or_default();
        moves.extend(self.volunteered(&gathering, session));
        let takes_any_text = asked.is_none_or(|field| matches!(field.kind(), FieldType::String | FieldType::Text));
        moves.extend(takes_any_text.then(|| self.mentions(session)).into_iter().flatten());
        moves.extend(asked.is_none().then(|| self.messages(session).plain.clone()));
        moves.extend(asked.map(|field| self.answers_with_digressions(field, session)).unwrap_or_default());
        moves
    }

    /// A digression keeps the answer that comes with it, and may then skip the step's own checks.
    fn answers_with_digressions(&self, field: &Field, session: &Session) -> Vec<Move> {
        let answers = self.answers(field, session);
        let phrases = inspect::cues(session).into_iter().filter_map(|cue| cue.phrases.into_iter().next());
        let with = |phrase: String| answers.valid.iter().map(move |answer| Input::Text(format!("{answer}, {phrase}")));
        phrases.flat_map(with).map(|input| Move::new(input, Purpose::Aside)).collect()
    }

    /// A valid value on each side of every condition that reads the field. None if no condition does.
    pub(crate) fn tested_values(&self, field: &Field, session: &Session) -> Vec<Json> {
        let is_tested = self.analysis.of_variable(field.name()).is_some_and(Needs::is_tested);
        if is_tested { self.answers(field, session).values.clone() } else { Vec::new() }
    }

    pub(super) fn answers(&self, field: &Field, session: &Session) -> Arc<Answers> {
        self.answers.get((Setting::of(session), field.id()), || self.make_answers(field, session))
    }

    fn make_answers(&self, field: &Field, session: &Session) -> Answers {
        let (locale, none) = (&Locale::of(session), Needs::default());
        let (needs, messages) = (self.analysis.of_variable(field.name()).unwrap_or(&none), self.messages(session));
        let sampler = |medium| Sampler { field, medium, locale };
        let is_tested = needs.is_tested() || messages.needs.is_tested();
        let mut found = self.candidates(sampler(Medium::Typed), needs, is_tested);
        // The message that completes a GATHER is also the one that `ON_INPUT` tests.
        let plain = found.first().and_then(|first| samples::text_of(&first.reply)).unwrap_or_default().to_owned();
        let worded = messages.texts.iter().flat_map(|text| [text.clone(), format!("{plain} {text}")]);
        found.extend(worded.filter_map(|text| read(field, Input::Text(text), locale)));
        let keyed = inspect::is_call(session).then(|| self.candidates(sampler(Medium::Keyed), needs, is_tested));
        let first_keyed = keyed.iter().flatten().next().cloned();

        let values: Vec<_> = found.iter().map(|sample| sample.value.clone()).collect();
        let class = |sample: &Sample| {
            let words = samples::text_of(&sample.reply).unwrap_or_default().into();
            (needs.class(&sample.value, locale.now), messages.needs.class(&words, locale.now))
        };
        let chosen = first_of_each(found.into_iter().chain(keyed.into_iter().flatten()), class);
        let valid =
            chosen.iter().filter_map(|it| if let Input::Text(text) = &it.reply { Some(text.clone()) } else { None });
        let mistakes = sampler(Medium::Typed).invalid(self.seed(field)).take(1).chain([samples::unreadable()]);
        let is_exact =
            is_listed(field) || matches!(field.kind(), FieldType::Date | FieldType::DateTime | FieldType::Time);
        Answers {
            valid: valid.collect(),
            values: chosen.iter().map(|sample| sample.value.clone()).collect(),
            gaps: if is_exact { Vec::new() } else { self.unsplit(needs, &values) },
            unanswerable: (chosen.is_empty() && !takes_nothing(field)).then(|| {
                let message = format!("no reply was found that gives `{}` a valid value", field.name());
                Gap::new(message, Some(field.location(&self.program)))
            }),
            moves: (chosen.into_iter().chain(first_keyed).map(|sample| Move::answer(sample.reply)))
                .chain(mistakes.map(Move::mistake))
                .collect(),
        }
    }

    /// Valid replies, the plainest first.
    fn candidates(&self, sampler: Sampler, needs: &Needs, is_tested: bool) -> Vec<Sample> {
        let field = sampler.field;
        let mut plain = sampler.valid(self.seed(field));
        let first = plain.next();
        if !is_tested && first.is_some() {
            return first.into_iter().collect();
        }
        let more = match (is_listed(field), needs.tells_all_apart()) {
            (true, _) => usize::MAX,
            (false, true) => SHARED_VALUES - 1,
            (false, false) => PLAIN_VALUES,
        };
        let plain: Vec<_> = first.iter().cloned().chain(plain.take(more)).collect();
        let example = plain.first().map_or_else(|| "text".into(), |sample| sample.value.clone());
        let near = |needs: &Needs| self.near(needs, sampler.locale);
        let guesses = match field.shape() {
            Shape::Single if field.converts() => converted(sampler, &near(needs)),
            Shape::Single => near(needs).values(&example),
            Shape::List => lists(&plain, &near(needs), needs.items().map(|(position, item)| (position, near(item)))),
            Shape::Range => ranges(&example, |end| needs.member(end).map(near)),
        };
        let named = guesses.iter().filter_map(|guess| sampler.sample(guess));
        first.into_iter().chain(named).chain(plain).collect()
    }

    pub(super) fn near(&self, needs: &Needs, locale: &Locale) -> Near {
        Near::new(needs, |name| {
            let field = self.named.get(name).and_then(|index| self.fields.get(*index));
            let values = field.into_iter().flat_map(|field| {
                let samples = Sampler { field, medium: Medium::Typed, locale }.valid(self.seed(field));
                samples.take(if is_listed(field) { usize::MAX } else { SHARED_VALUES })
            });
            values.map(|sample| sample.value).collect()
        })
    }

    pub(super) fn seed(&self, field: &Field) -> u64 {
        self.named.get(field.name()).filter(|_| !is_listed(field)).map_or(0, |index| (index % SEEDS) as u64)
    }
}

fn read(field: &Field, reply: Input, locale: &Locale) -> Option<Sample> {
    let inspect::Verdict::Valid(value) = field.read(&reply, locale).verdict else { return None };
    Some(Sample { reply, value })
}

/// Every value that it can take is tried.
fn is_listed(field: &Field) -> bool {
    field.kind() == FieldType::Boolean || field.options().len() + field.table().len() > 0
}

/// It is certain that no valid reply was missed. A regex rejects whatever is not text.
fn takes_nothing(field: &Field) -> bool {
    let is_number = matches!(field.kind(), FieldType::Number | FieldType::Integer | FieldType::Currency);
    is_listed(field) || (field.rule().is_some() && (is_number || field.shape() != Shape::Single))
}

/// What to say for the stored numbers to be near the constants, when the field converts its unit.
fn converted(sampler: Sampler, near: &Near) -> Vec<Json> {
    let stored = |said: f64| sampler.sample(&number_json(said))?.value.as_f64();
    let (Some(low), Some(high)) = (stored(100.0), stored(1100.0)) else { return Vec::new() };
    let said = |stored: f64| 100.0 + (stored - low) * 1000.0 / (high - low);
    near.numbers(Some(low)).into_iter().map(|number| number_json((said(number) * 1e4).round() / 1e4)).collect()
}

/// `of_items` has the positions that conditions read.
fn lists(plain: &[Sample], near: &Near, of_items: impl Iterator<Item = (usize, Near)>) -> Vec<Json> {
    let items = plain.iter().filter_map(|sample| sample.value.as_array()).flatten().cloned();
    let items = first_of_each(items, Json::to_string);
    let Some(first) = items.first() else { return Vec::new() };
    let mut lists = near.lists(first);
    lists.extend(near.lengths().into_iter().map(|length| items.iter().take(length).cloned().collect()));
    lists.extend(items.iter().map(|item| json!([item])));
    for (position, near) in of_items {
        for named in near.values(first) {
            let before = items.iter().filter(|item| **item != named).take(position);
            lists.push(before.chain([&named]).cloned().collect());
        }
    }
    lists.push(json!([]));
    lists
}

fn ranges(example: &Json, of_end: impl Fn(&str) -> Option<Near>) -> Vec<Json> {
    let ends = |end: &str| {
        let plain = example.get(end).cloned().unwrap_or_default();
        let named = of_end(end).map(|near| near.values(&plain)).unwrap_or_default();
        [plain].into_iter().chain(named).chain([Json::Null]).collect::<Vec<_>>()
    };
    let (lows, highs) = (ends("low"), ends("high"));
    lows.iter().flat_map(|low| highs.iter().map(move |high| json!({"low": low, "high": high}))).collect()
}
