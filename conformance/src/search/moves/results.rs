//! What a tool may answer: each class of result that its declared type allows, and each failure that the flow tells apart.

use gatherflow_engine::inspect::{self, Outline, ParameterType, PendingCall};
use gatherflow_engine::{Input, ToolError};
use serde_json::Value as Json;

use super::scene::InputToSplit;
use super::{Move, MoveScene, MoveSet};
use crate::analysis::About;
use crate::formula::{Formula, FormulaOp, apply, call};
use crate::split::{Domain, DomainMember, DomainValues, Promise, Query, Scalar, subject};

const ERROR_TYPES: [&str; 6] =
    ["tool_error", "timeout_error", "validation_error", "routing_error", "llm_error", "unknown_error"];
/// What the engine says for a failure with no message.
const NO_MESSAGE: &str = "the tool failed";

/// The results, the likeliest first, and then the failures.
pub(super) fn outcomes(scene: &MoveScene) -> MoveSet {
    let Some(call) = inspect::pending_call(scene.session) else { return MoveSet::default() };
    let (mut of_result, mut of_error) =
        (scene.question(About::Variable(Outline::RESULT)), scene.question(About::Variable(Outline::ERROR)));
    let analysis = &scene.maker.analysis;
    of_result.assumed = analysis.rules.assumed_of(Some(call.tool), analysis.lowering(), &subject());
    of_error.tests.extend(call.caught.iter().map(is_caught));
    let key = |part: &str, question: &Query| {
        (scene.setting.clone(), format!("{} {} {part}", call.agent, call.tool), question.clone())
    };
    let mut choices =
        MoveSet::clone(&scene.maker.outcomes.get(key("result", &of_result), || results(scene, &call, &of_result)));
    choices.add(&scene.maker.outcomes.get(key("error", &of_error), || failures(scene, &call, of_error.clone())));
    choices
}

fn results(scene: &MoveScene, call: &PendingCall, question: &Query) -> MoveSet {
    let is_read = question.all().any(|formula| formula.mentions(&subject()));
    let domain = match call.returns {
        None | Some(ParameterType::Any) if !is_read => Domain::Object(Vec::new()),
        declared => declared.map_or(Domain::Unknown, Domain::declared),
    };
    let (description, location) =
        (format!("the result of `{}`", call.tool), call.location.clone().map(|it| (it.file, it.line)));
    let (classes, gaps) = scene
        .split(InputToSplit { name: "result", description, location, domain, promise: Promise::Required }, question);
    let moves =
        classes.into_iter().map(|it| Move { is_unlikely: it.is_unlikely, ..Move::answer(Input::ToolResult(it.value)) });
    let mut choices = MoveSet::from(moves.collect::<Vec<_>>());
    choices.leave_open(gaps);
    choices
}

/// The test by which a handler takes a failure.
fn is_caught(caught: &ToolError) -> Formula {
    let is = |key, value: &Option<String>| {
        value.as_ref().map(|it| call("==", [&subject().part(key), &Formula::constant(it.to_lowercase())]))
    };
    apply(FormulaOp::And, is("type", &caught.kind).into_iter().chain(is("subtype", &caught.subtype)).collect())
}

fn failures(scene: &MoveScene, pending: &PendingCall, mut question: Query) -> MoveSet {
    let member =
        |name: &str, scalar, promise| DomainMember { name: name.into(), domain: Domain::Scalar(scalar), promise };
    let with_plain = |values, plain: Json| Scalar { plain: vec![plain], ..Scalar::of(values) };
    let domain = Domain::Object(vec![
        member("type", Scalar::listed(ERROR_TYPES.map(Json::from).into()), Promise::Certain),
        member("subtype", with_plain(DomainValues::Texts(vec!["^[^A-Z]+$".into()]), "other".into()), Promise::Rare),
        member("message", with_plain(DomainValues::Texts(Vec::new()), NO_MESSAGE.into()), Promise::Certain),
        member("status", with_plain(DomainValues::Numbers { is_whole: true }, 500.into()), Promise::Rare),
    ]);
    let status = subject().part("status");
    if question.tests.iter().any(|test| test.mentions(&status)) {
        let is_http =
            vec![call("<=", [&Formula::constant(100), &status]), call("<", [&status, &Formula::constant(600)])];
        question.assumed.push(apply(
            FormulaOp::Or,
            vec![status.under(FormulaOp::Present).under(FormulaOp::Not), apply(FormulaOp::And, is_http)],
        ));
    }
    let (description, location) =
        (format!("a failure of `{}`", pending.tool), pending.location.clone().map(|it| (it.file, it.line)));
    let (classes, gaps) = scene
        .split(InputToSplit { name: "error", description, location, domain, promise: Promise::Certain }, &question);
    let moves = classes.into_iter().map(|class| {
        let text = |key: &str| class.value.get(key).and_then(Json::as_str).map(str::to_owned);
        let mut error = ToolError::default();
        (error.kind, error.subtype, error.message) =
            (text("type"), text("subtype"), text("message").filter(|it| it != NO_MESSAGE));
        error.status = class.value.get("status").and_then(|status| status.as_u64()?.try_into().ok());
        Move { is_unlikely: class.is_unlikely, ..Move::mistake(Input::ToolError(error)) }
    });
    let mut choices = MoveSet::from(moves.collect::<Vec<_>>());
    choices.leave_open(gaps);
    choices
}
