//! Values that the user gives without being asked: for an optional field, ahead of a question, as a correction, several to
//! a message, or for a later step to infer.

use std::collections::BTreeSet;
use std::sync::Arc;

use gatherflow_engine::inspect::{self, Field, Gathering, Locale, Phrase, Slot};
use gatherflow_engine::{Input, Request};
use serde_json::Value as Json;

use super::answers::{self, Answers};
use super::{Gap, Gaps, Move, MoveMaker, MoveScene, MoveSet, answer};
use crate::analysis::About;
use crate::formula::{Formula, call};
use crate::split::subject;

/// Messages with several values that are tried in one state.
const MAX_COMBINATIONS: usize = 256;
const JOINERS: [&str; 3] = [", ", "; ", ". "];

/// The replies that give one field a value while another is asked.
pub(super) struct Remarks {
    field: Field,
    /// For each class of value, the first wording that the field takes, if any.
    wordings: Vec<(Json, Option<String>)>,
}

/// One value, and the ways to say it among others.
#[derive(Clone)]
struct VolunteeredValue {
    field: String,
    value: Json,
    words: String,
    /// As a line of a form.
    labelled: Option<String>,
}

/// A field that its GATHER will ask for is given early only if something could read it before then.
pub(super) fn remarks(scene: &MoveScene, gathering: &Gathering) -> MoveSet {
    let asked = gathering.asked().map(|slot| slot.field.id());
    let is_read_early = |name| {
        let other = scene.other.into_iter().map(|(maker, session)| (&maker.analysis, session));
        [(&scene.maker.analysis, scene.session)]
            .into_iter()
            .chain(other)
            .any(|(it, session)| it.is_read_early(session, name))
    };
    let (mut choices, mut by_field) = (MoveSet::default(), Vec::new());
    for slot in gathering.slots.iter().filter(|slot| slot.is_active && Some(slot.field.id()) != asked) {
        let may_matter = match (slot.is_filled, is_ever_asked(&slot.field)) {
            (true, _) => gathering.takes_corrections,
            (false, true) => is_read_early(slot.field.name()),
            (false, false) => slot.field.takes_replies(),
        };
        let Some(answers) = may_matter.then(|| answers_to(scene, slot)) else { continue };
        // Two versions may differ in whether they take a remark at all.
        let is_told_apart = if slot.is_filled { answers.samples.len() > 1 } else { answers.is_read };
        if is_told_apart || scene.other.is_some() {
            let own = remarks_on(scene, gathering, slot, &answers);
            choices.moves.extend(own.iter().map(|remark| Move::aside(&remark.words)));
            choices.gaps.extend_from_slice(&answers.choices.gaps);
            choices.is_open |= answers.choices.is_open;
            by_field.extend((!slot.is_filled).then_some(own));
        }
    }
    if let Some(slot) = gathering.asked().filter(|_| !by_field.is_empty()) {
        by_field.insert(0, remarks_on(scene, gathering, slot, &answers::of(scene, &slot.field)));
    }
    choices.add(&together(scene, gathering, by_field));
    choices
}

/// A correction shows how two versions differ only if it gives another value.
fn answers_to(scene: &MoveScene, slot: &Slot) -> Arc<Answers> {
    let stored = inspect::agents(scene.session).next_back().and_then(|agent| agent.variable(slot.field.name()));
    let compared = stored.filter(|_| scene.other.is_some()).map(|it| call("==", [&subject(), &Formula::constant(it)]));
    answers::with_tests(scene, &slot.field, compared)
}

fn remarks_on(scene: &MoveScene, gathering: &Gathering, slot: &Slot, answers: &Answers) -> Vec<VolunteeredValue> {
    let field = &slot.field;
    let opened = |words: String| if slot.is_filled { scene.locale.words(Phrase::Correction(&words)) } else { words };
    let standings = gathering.slots.iter().map(|slot| (slot.is_active, slot.is_filled)).collect();
    let key =
        (scene.setting.clone(), field.id(), answers.typed().map(|(text, _)| text.to_owned()).collect(), standings);
    let remarks = scene.maker.remarks.get(key, || {
        let wording = |(text, value): (&str, &Json)| {
            let mut wordings = wordings(field, text, &scene.locale).into_iter().map(opened);
            (
                value.clone(),
                wordings.find(|words| gathering.values_in(words, &scene.locale).get(field.name()) == Some(value)),
            )
        };
        Remarks { field: field.clone(), wordings: answers.typed().map(wording).collect() }
    });
    let remark = |((text, _), (value, words)): ((&str, _), &(Json, Option<String>))| {
        let is_in_form = !scene.setting.is_call && !slot.is_filled && is_ever_asked(field);
        let labelled = is_in_form.then(|| format!("{}: {text}", field.name().replace('_', " ")));
        let words = words.clone().or_else(|| labelled.clone())?;
        Some(VolunteeredValue { field: field.name().to_owned(), value: value.clone(), words, labelled })
    };
    answers.typed().zip(&remarks.wordings).filter_map(remark).collect()
}

/// Values that leave the GATHER waiting can as well be given one by one. Those that each lead away are given together.
fn together(scene: &MoveScene, gathering: &Gathering, mut by_field: Vec<Vec<VolunteeredValue>>) -> MoveSet {
    let leads_away = |remark: &VolunteeredValue| {
        let request = Request::Input(Input::text(&remark.words), None);
        let Ok((session, turn)) = answer(&scene.maker.analysis.program, Some(scene.session), &request) else {
            return false;
        };
        let after = inspect::gathering(&session).filter(|after| {
            after.slots.first().map(|it| it.field.id()) == gathering.slots.first().map(|it| it.field.id())
        });
        !turn.edges.is_empty() || after.is_none()
    };
    if by_field.len() < 2 {
        return MoveSet::default();
    }
    by_field.iter_mut().for_each(|remarks| remarks.retain(leads_away));
    let (combinations, mut is_whole) = combinations(&by_field);
    let mut choices = MoveSet::default();
    for remarks in combinations {
        let gives_all = |words: &String| {
            let values = gathering.values_in(words, &scene.locale);
            remarks.iter().all(|remark| values.get(&remark.field) == Some(&remark.value))
        };
        let parts: Vec<_> = remarks.iter().map(|remark| remark.words.as_str()).collect();
        let form =
            || Some(remarks.iter().map(|remark| remark.labelled.as_deref()).collect::<Option<Vec<_>>>()?.join(", "));
        let words = JOINERS.iter().map(|joiner| parts.join(joiner)).find(gives_all).or_else(form);
        is_whole &= words.is_some();
        choices.moves.extend(words.map(Move::aside));
    }
    let first = gathering.slots.first().filter(|_| !is_whole);
    let message = "several answers to one message can end this GATHER, and not every combination of them was tried";
    choices.leave_open(first.map(|slot| Gap::new(message, scene.location_of(&slot.field))));
    choices
}

/// Each choice of one item from each of two or more groups. False if they were too many.
pub(super) fn combinations<T: Clone>(groups: &[Vec<T>]) -> (Vec<Vec<T>>, bool) {
    let (mut all, mut is_whole) = (vec![Vec::new()], true);
    for group in groups {
        let with = |chosen: &Vec<T>| {
            group.iter().map(|item| [&chosen[..], std::slice::from_ref(item)].concat()).collect::<Vec<_>>()
        };
        all.extend(all.iter().flat_map(with).collect::<Vec<_>>());
        is_whole &= all.len() <= MAX_COMBINATIONS;
        all.truncate(MAX_COMBINATIONS);
    }
    all.retain(|chosen| chosen.len() > 1);
    (all, is_whole)
}

/// The fields that only a remark can fill, and that have a value for which none was found.
pub(super) fn never_given(maker: &MoveMaker) -> Gaps {
    let remarks = maker.remarks.values();
    let all = || {
        remarks.iter().flat_map(|it| {
            it.wordings.iter().map(move |(value, words)| (&it.field, value.to_string(), words.is_some()))
        })
    };
    let given: BTreeSet<_> =
        all().filter(|(.., is_given)| *is_given).map(|(field, value, _)| (field.id(), value)).collect();
    let missed =
        all().filter(|(field, value, _)| !is_ever_asked(field) && !given.contains(&(field.id(), value.clone())));
    let gap = |(field, ..): (&Field, _, _)| {
        let location = field.location(&maker.analysis.program);
        let message = format!("`{}` is never asked, and no remark was found for some of its values", field.name());
        Gap::new(message, Some((location.file, location.line)))
    };
    missed.map(gap).collect()
}

/// Messages from which a later step can infer its fields. With `answers`, they come after each of those.
pub(super) fn mentions(scene: &MoveScene, answers: Option<&Answers>) -> MoveSet {
    let (mut choices, mut essential, mut messages) = (MoveSet::default(), Vec::new(), Vec::new());
    let inferring = |(maker, session): (&MoveMaker, _)| {
        let (program, ahead) = (&maker.analysis.program, maker.analysis.inferred_ahead(session));
        ahead.into_iter().map(|(_, field)| (field.way_of_reading(), field.history_window(program))).collect::<Vec<_>>()
    };
    let is_changed = scene.other.is_some_and(|other| inferring(other) != inferring((scene.maker, scene.session)));
    for (variable, field) in scene.maker.analysis.inferred_ahead(scene.session) {
        let own = answers::with_question(scene, field, scene.question(About::Inferred(variable)), None);
        let mention = |(text, value): (&str, &Json)| {
            wordings(field, text, &scene.locale)
                .into_iter()
                .find(|words| field.inferred_from(words, &scene.locale).as_ref() == Some(value))
        };
        let found: Vec<_> = own.typed().filter_map(mention).collect();
        // A field that is asked for gets every value that way too.
        if !is_ever_asked(field) {
            choices.leave_open(own.choices.gaps.iter().cloned());
            let message =
                format!("`{}` is only inferred, and no message was found for some of its values", field.name());
            let is_partial = !found.is_empty() && found.len() < own.samples.len();
            choices.leave_open(is_partial.then(|| Gap::new(message, scene.location_of(field))));
            essential.push(found.clone());
        }
        messages.extend(found.into_iter().filter(|_| answers.is_none() || !is_ever_asked(field) || is_changed));
    }
    let (combinations, is_whole) = combinations(&essential);
    messages.extend(combinations.iter().map(|mentions| mentions.join(", ")));
    choices.leave_open(
        (!is_whole).then(|| Gap::new("the fields that are inferred have too many combinations to try", None)),
    );
    let openings =
        answers.map_or(vec![String::new()], |answers| answers.typed().map(|(text, _)| format!("{text}, ")).collect());
    choices.moves.extend(
        openings.iter().flat_map(|opening| messages.iter().map(move |it| Move::aside(format!("{opening}{it}")))),
    );
    choices
}

fn is_ever_asked(field: &Field) -> bool {
    field.is_needed() && !field.is_silent()
}

fn wordings(field: &Field, value: &str, locale: &Locale) -> [String; 4] {
    let label = field.name().replace('_', " ");
    [
        locale.words(Phrase::Stated { label: &label, value }),
        format!("{value} {label}"),
        format!("{label} {value}"),
        value.to_owned(),
    ]
}
