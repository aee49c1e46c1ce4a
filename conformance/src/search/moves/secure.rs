//! Answers to a field of a `SECURE_INPUT`.

use std::sync::Arc;

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{self, SecureField, Wait};
use serde_json::Value as Json;

use super::scene::InputToSplit;
use super::{Gap, Move, MovePurpose, MoveScene, MoveSet};
use crate::analysis::About;
use crate::formula::{Formula, call, printed};
use crate::made_up::{invalid_secure, valid_secure};
use crate::split::{Domain, DomainValues, Promise, Scalar, subject};

/// No field takes more keys.
const MOST_KEYS: u32 = 32;

/// The regexes that every valid answer matches.
fn shapes(field: &SecureField) -> Vec<String> {
    let digits = format!("^[0-9]{{{},{}}}$", field.lengths().start(), MOST_KEYS.min(*field.lengths().end()));
    field.regexes().map(str::to_owned).chain([digits]).collect()
}

/// Only a field that is `NOT_SECRET` can reach a condition, and so have more than one class.
pub(super) fn answers(scene: &MoveScene, field: &SecureField) -> MoveSet {
    let mut question =
        field.saved_as().map(|name| scene.question(About::Variable(&format!("#{name}")))).unwrap_or_default();
    // Each rule of the other version's is one more test.
    if let Some(Wait::Secure(other)) = scene.other.and_then(|(_, session)| inspect::wait(session)) {
        let others = shapes(&other).into_iter().filter(|shape| !shapes(field).contains(shape));
        question.tests.extend(others.map(|shape| call("matches", [&subject(), &Formula::constant(shape)])));
    }
    let key =
        (scene.setting.clone(), format!("{:?} {}", inspect::position(scene.session), field.name()), question.clone());
    MoveSet::clone(&scene.maker.outcomes.get(key, || {
        let (locale, own) = (&scene.locale, field.clone());
        let plain = (0..2).filter_map(|seed| valid_secure(field, seed, locale)).map(Json::from).collect();
        let values = DomainValues::Texts(shapes(field));
        let now = locale.now;
        let reader = Arc::new(move |digits: &Json| own.accepts(&printed(digits), now).then(|| digits.clone()));
        let (domain, description) = (
            Domain::Scalar(Scalar { values, plain, reader: Some(reader) }),
            format!("the secure field `{}`", field.name()),
        );
        let subject = InputToSplit {
            name: field.name(),
            description: description.clone(),
            location: None,
            domain,
            promise: Promise::Certain,
        };
        let (valid, gaps) = scene.split(subject, &question);

        let mut choices =
            MoveSet::from(valid.iter().map(|it| Move::answer(Input::Secure(printed(&it.value)))).collect::<Vec<_>>());
        choices.moves.extend(invalid_secure(field, 0, locale).map(|digits| Move::mistake(Input::Secure(digits))));
        let cancels = field.cancel_answers().take(if scene.other.is_some() { usize::MAX } else { 1 });
        choices.moves.extend(cancels.map(|answer| Move::new(Input::Secure(answer.to_owned()), MovePurpose::Aside)));
        choices.moves.push(Move::silence());
        choices
            .leave_open(gaps.into_iter().chain(
                valid.is_empty().then(|| Gap::new(format!("no valid answer was found to {description}"), None)),
            ));
        choices
    }))
}
