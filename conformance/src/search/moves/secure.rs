//! Answers to a field of a `SECURE_INPUT`.

use gatherflow_engine::inspect::{Locale, SecureField};
use gatherflow_engine::{Input, Session};
use serde_json::Value as Json;

use super::near::printed;
use super::{Gap, Move, MoveMaker, Purpose, Setting, Tried, first_of_each};
use crate::analysis::Needs;
use crate::made_up::{invalid_secure, valid_secure};

pub(super) fn secure_answers(maker: &MoveMaker, field: &SecureField, session: &Session) -> Vec<Move> {
    let key = (Setting::of(session), field.name().to_owned());
    maker.secure.get(key, || make_secure_answers(maker, field, &Locale::of(session))).moves.clone()
}

/// Only a field that is `NOT_SECRET` can reach a condition, and so have more than one class.
fn make_secure_answers(maker: &MoveMaker, field: &SecureField, locale: &Locale) -> Tried {
    let none = Needs::default();
    let needs = field.saved_as().and_then(|name| maker.analysis.of_variable(name)).unwrap_or(&none);
    let plain: Vec<Json> = (0..2).filter_map(|seed| valid_secure(field, seed, locale)).map(Json::from).collect();
    let named = plain.first().map(|first| maker.near(needs, locale).values(first)).unwrap_or_default();
    let valid = plain.into_iter().chain(named).filter(|digits| field.accepts(&printed(digits), locale.now));
    let valid = first_of_each(valid, |digits| needs.class(digits, locale.now));

    let mut gaps = maker.unsplit(needs, &valid);
    let unanswerable = || Gap::new(format!("no valid answer was found to the secure field `{}`", field.name()), None);
    gaps.extend(valid.is_empty().then(unanswerable));
    let mut moves: Vec<_> = valid.iter().map(|digits| Move::answer(Input::Secure(printed(digits)))).collect();
    moves.extend(invalid_secure(field, 0, locale).map(|digits| Move::mistake(Input::Secure(digits))));
    moves.extend(field.cancel_answer().map(|answer| Move::new(Input::Secure(answer.to_owned()), Purpose::Aside)));
    moves.push(Move::silence());
    Tried { moves, gaps }
}
