//! The ways in which a caller could start a conversation, as far as the flow tells them apart.

use gatherflow_engine::inspect::Locale;
use gatherflow_engine::{Channel, Start};

use super::near::{constant_of, printed};
use super::{Gap, MoveMaker};
use crate::analysis::Needs;

/// `start` first. Then the same on the other channel, in each language that a condition names, and with each class
/// of the variables that the flow expects from its caller.
pub(crate) fn starts_like(maker: &MoveMaker, start: &Start) -> (Vec<Start>, Vec<Gap>) {
    let locale = &Locale { now: start.now.unwrap_or_default(), tag: "en-US".to_owned() };
    let expected = maker.analysis.of_start().members().filter(|(name, _)| !start.vars.contains_key(*name));
    let expected: Vec<_> = expected.collect();
    let (objects, mut gaps) = maker.objects_of(&expected, "the set of starting variables", locale);
    let unbounded = expected.iter().filter(|(_, needs)| has_no_classes(needs));
    gaps.extend(unbounded.map(|(name, _)| Gap::new(format!("the caller's `{name}` could have any value"), None)));

    let mut starts = vec![start.clone()];
    for vars in objects.iter().filter_map(|object| object.as_object()).filter(|vars| !vars.is_empty()) {
        starts.push_mut(start.clone()).vars.extend(vars.clone());
    }
    let tags: Vec<_> = [start.locale.clone()].into_iter().chain(languages(maker).map(Some)).collect();
    let in_each_language = |start: Start| {
        tags.iter().map(move |tag| {
            let mut start = start.clone();
            start.locale.clone_from(tag);
            start
        })
    };
    let on_both_channels = |start: Start| [start.clone(), on_other_channel(&start)];
    (starts.into_iter().flat_map(in_each_language).flat_map(on_both_channels).collect(), gaps)
}

fn languages(maker: &MoveMaker) -> impl Iterator<Item = String> {
    let current = maker.analysis.of_variable("session.interaction").and_then(|it| it.member("current"));
    let parts = ["language", "locale"].map(|key| current.and_then(|current| current.member(key)));
    let tested = [maker.analysis.of_variable("language")].into_iter().chain(parts).flatten();
    tested.flat_map(|needs| needs.hints()).filter_map(constant_of).map(printed)
}

fn has_no_classes(needs: &Needs) -> bool {
    needs.tells_all_apart() || needs.members().any(|(_, member)| has_no_classes(member))
}

pub(crate) fn on_other_channel(start: &Start) -> Start {
    let mut other = start.clone();
    other.channel = if start.channel == Channel::Chat { Channel::Voice } else { Channel::Chat };
    other
}
