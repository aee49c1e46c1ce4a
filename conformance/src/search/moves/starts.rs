//! The ways in which a caller could start a conversation, as far as the flow tells them apart.

use gatherflow_engine::{Channel, Start};
use indexmap::IndexSet;

use super::scene::{InputToSplit, joined};
use super::{Gap, Move, MoveMaker, MoveScene, MoveSet};
use crate::formula::{Formula, printed};
use crate::split::{Domain, DomainMember, DomainValues, Promise, Scalar, ValueClass, subject};

/// One of these is tried where conditions name only the language that a conversation starts in.
const OTHER_LANGUAGES: [&str; 2] = ["en", "es"];

/// `start` first. Then the same with each class of the variables that the flow expects from its caller, in each language
/// that a condition names, and with `varies_clock` at each time that it tells apart. There may be two versions of the flow.
pub(crate) fn starts_like(makers: &[&MoveMaker], start: &Start, varies_clock: bool) -> MoveSet {
    let begun: Vec<_> =
        makers.iter().filter_map(|maker| Some((*maker, maker.analysis.program.start(start.clone()).ok()?.0))).collect();
    let Some((maker, session)) = begun.last() else { return MoveSet::default() };
    let (scene, mut choices) = (MoveScene::new(maker, session, None), MoveSet::default());
    let mut split = |description: &str, domain, question| {
        let subject = InputToSplit {
            name: "",
            description: description.to_owned(),
            location: None,
            domain,
            promise: Promise::Certain,
        };
        let (classes, gaps) = scene.split(subject, &question);
        choices.leave_open(gaps);
        classes
    };

    let shown: Vec<_> = makers.iter().map(|maker| maker.analysis.shown_from_start()).collect();
    let compared: Vec<_> =
        shown.iter().flatten().copied().filter(|it| !shown.iter().all(|own| own.contains(it))).collect();
    let (names, questions): (Vec<_>, Vec<_>) =
        begun.iter().map(|(it, session)| it.analysis.question_of_variables(start, session, &compared)).unzip();
    let names: IndexSet<_> = names.into_iter().flatten().collect();
    let mut question = questions.into_iter().reduce(joined).unwrap_or_default();
    let assumed = maker.analysis.rules.assumed_of(None, maker.analysis.lowering(), &subject());
    let given = |test: &Formula| {
        start.vars.iter().fold(test.clone(), |test, (name, value)| {
            test.replace(&subject().part(name), &Formula::constant(value.clone()))
        })
    };
    question.assumed = assumed.iter().map(given).collect();
    // A variable that is only printed is still given, if it is assumed to be there.
    let of_assumptions =
        question.assumed.iter().flat_map(|it| it.nodes()).filter_map(|node| node.place()?.1.first().cloned());
    let names: IndexSet<_> = names.into_iter().chain(of_assumptions).collect();
    let members = names.into_iter().map(|name| DomainMember { name, domain: Domain::Unknown, promise: Promise::Rare });
    let members: Vec<_> = members.collect();
    let no_variables = vec![ValueClass { value: serde_json::Map::new().into(), is_unlikely: false }];
    let variables = if members.is_empty() {
        no_variables
    } else {
        split("the set of starting variables", Domain::Object(members), question)
    };

    let mut times = vec![start.now];
    let question = begun
        .iter()
        .map(|(it, session)| it.analysis.question_of_clock(start, session))
        .reduce(joined)
        .unwrap_or_default();
    if varies_clock && question.is_tested() {
        let clock = Scalar { plain: vec![scene.locale.now.to_string().into()], ..Scalar::of(DomainValues::Clock) };
        times.extend(
            split("the clock", Domain::Scalar(clock), question)
                .iter()
                .skip(1)
                .map(|it| printed(&it.value).parse().ok()),
        );
    }
    let mut named: Vec<_> = makers.iter().flat_map(|maker| maker.analysis.languages()).collect();
    if !named.is_empty() && named.iter().all(|tag| scene.locale.tag.starts_with(tag)) {
        named.extend(OTHER_LANGUAGES.into_iter().find(|tag| !scene.locale.tag.starts_with(tag)).map(String::from));
    }
    let others = named.into_iter().filter(|_| start.locale.is_none()).map(Some);
    let tags: IndexSet<_> = [start.locale.clone()].into_iter().chain(others).collect();
    let zones = makers.iter().filter(|_| varies_clock).filter_map(|it| {
        let (text, location) = it.analysis.source_of(it.analysis.test_of_zone()?.origin()?);
        Some(Gap::new(format!("`{text}` tests the time zone, which is not varied: fix it with `--now`"), location))
    });
    choices.leave_open(zones);

    for (now, tag) in times.iter().flat_map(|now| tags.iter().map(move |tag| (now, tag))) {
        for class in &variables {
            let mut start = start.clone();
            (start.now, start.locale) = (*now, tag.clone());
            start.vars.extend(class.value.as_object().cloned().unwrap_or_default());
            choices.moves.push(Move { is_unlikely: class.is_unlikely, ..Move::start(start) });
        }
    }
    choices
}

pub(crate) fn on_other_channel(start: &Start) -> Start {
    let mut other = start.clone();
    other.channel = if start.channel == Channel::Chat { Channel::Voice } else { Channel::Chat };
    other
}
