//! Whether words count as the answer to a question that the user did not hear out.
//!
//! They are tried on a copy of the session, beside a yes and some nonsense. What each does tells the kind of question,
//! whatever its field, its flow's branches or its language.

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{Locale, Phrase};
use serde_json::Value as Json;

use super::position::{ShownTurn, WalkPosition};
use crate::hearing::QuestionHeard;

const NONSENSE: &str = "qqq";
/// To these the answer is the question again. After `wait`, a yes would confirm a value that was never heard.
const REQUESTS_TO_REPEAT: [&str; 2] = ["repeat", "wait"];

/// `after` is where the words lead from `before`, at the Unix time `time`.
pub(super) fn admits(hearing: QuestionHeard, before: &WalkPosition, after: &ShownTurn, time: i64) -> bool {
    if hearing == QuestionHeard::Whole {
        return true;
    }
    let try_out = |words: String| before.after(&Input::Text(words), time).map(|position| position.turn);
    let yes = try_out(Locale::of(&before.session).words(Phrase::Yes));
    let (Some(yes), Some(nonsense)) = (yes, try_out(NONSENSE.to_owned())) else { return false };
    let is_opening = before.progress.inputs == 0;
    let before = &before.turn;
    let is_understood = |turn: &ShownTurn| place(turn) != place(before) && place(turn) != place(&nonsense);
    let asks_consent = is_understood(&yes) || !before.confirming.is_empty();
    if hearing == QuestionHeard::Part && !asks_consent {
        true
    } else if let Some(request) = request(after) {
        !REQUESTS_TO_REPEAT.contains(&request)
    } else if !asks_consent && (is_opening || hearing == QuestionHeard::Earlier) {
        is_understood(after) && !answers(before, &nonsense)
    } else {
        only_corrects(before, after)
    }
}

/// Where a turn stands, apart from the values that it holds.
fn place(turn: &ShownTurn) -> impl PartialEq {
    let names: [Vec<_>; 2] = [&turn.vars, &turn.confirming].map(|values| values.keys().collect());
    (turn.status, &turn.agent, &turn.step, &turn.asking, turn.tool.as_ref().map(|tool| &tool.name), names)
}

/// The request to the line that the turn took, such as `person`.
fn request(turn: &ShownTurn) -> Option<&str> {
    let is_request = |event: &&Json| event.get("event").is_some_and(|name| name == "repair");
    turn.trace.iter().find(is_request)?.get("kind")?.as_str()
}

fn value<'t>(turn: &'t ShownTurn, field: &str) -> Option<&'t Json> {
    turn.confirming.get(field).or_else(|| turn.vars.get(field))
}

/// Whether the field that was asked for has gained a value.
fn answers(before: &ShownTurn, after: &ShownTurn) -> bool {
    before.asking.as_ref().is_some_and(|field| value(before, field).is_none() && value(after, field).is_some())
}

/// Whether a value was changed, with none confirmed and the question not answered.
fn only_corrects(before: &ShownTurn, after: &ShownTurn) -> bool {
    let is_changed = |field: &String| value(after, field).is_some_and(|new| Some(new) != value(before, field));
    let is_confirmed = before.confirming.iter().any(|(field, proposed)| after.vars.get(field) == Some(proposed));
    let is_same_gather = before.asking.is_some() && after.asking.is_some() && before.step == after.step;
    let is_corrected = before.vars.keys().chain(before.confirming.keys()).any(is_changed);
    is_same_gather && is_corrected && !is_confirmed && !answers(before, after)
}
