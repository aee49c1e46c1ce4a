//! The engine does what the model foretells, turn by turn.

use std::cell::RefCell;
use std::collections::BTreeSet;

use gatherflow_engine::{Event, Input, Program, Start, ToolError, Turn};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::document::{Document, MARK, message};
use super::forms::write;
use super::model::{Model, Observed};
use super::reply::{Outcome, Script, scripts};
use super::strategy::documents;
use super::tree::Form;
use super::{check, compiled};

/// The events that the model foretells, and which of their keys.
const EVENTS: [(&str, &[&str]); 14] = [
    ("flow_step_enter", &["step"]),
    ("flow_check_failed", &[]),
    ("flow_step_attempts_exhausted", &["step"]),
    ("dsl_prompt", &["field", "missingFields"]),
    ("validation_max_retries", &["field", "count"]),
    ("agent_error_handled", &["type"]),
    ("inference_confirmation_interaction", &["decision"]),
    ("inference_accepted", &["fields"]),
    ("inference_rejected", &["fields"]),
    ("read_back", &["field"]),
    ("read_back_answered", &["field", "decision"]),
    ("repair", &["kind"]),
    ("correction", &["correctedFields"]),
    ("correction_invalidation", &["invalidatedFields"]),
];

const STATUSES: [&str; 7] = ["abandoned", "waiting", "tool", "completed", "escalated", "handed_off", "failed"];

/// The built-in messages that show a rule at work.
const MESSAGES: [&str; 8] = [
    "gather_too_low",
    "gather_too_high",
    "gather_mismatch",
    "gather_unsure",
    "gather_refused",
    "repair_wait",
    "repair_cannot_go_back",
    "repair_person_offer",
];

/// The inputs that a script comes to on a document, and each turn that the model expects, the first included.
pub(super) fn foretell(document: &Document, script: &Script) -> (Vec<Input>, Vec<Observed>) {
    let mut model = Model::start(document);
    let (mut inputs, mut turns) = (Vec::new(), vec![model.observe()]);
    for (action, outcome) in script {
        match turns.last().unwrap().status {
            "waiting" => {
                let reply = action.reply(&model.situation());
                inputs.push(reply.input());
                model.hear(&reply);
            }
            "tool" => {
                inputs.push(tool_input(*outcome));
                model.end_call(*outcome);
            }
            _ => break,
        }
        turns.push(model.observe());
    }
    (inputs, turns)
}

fn tool_input(outcome: Outcome) -> Input {
    let Outcome::Failure(subtype) = outcome else { return Input::ToolResult(json!({})) };
    let mut error = ToolError::default();
    error.subtype = subtype.map(str::to_owned);
    Input::ToolError(error)
}

fn observe(turn: Turn) -> Observed {
    Observed {
        status: turn.status.name(),
        step: turn.step,
        asking: turn.asking,
        confirming: turn.confirming,
        vars: turn.vars.into_iter().filter(|(_, value)| !value.is_null()).collect(),
        say: turn.say.into_iter().filter(|message| message.starts_with(MARK)).collect(),
        delay_ms: turn.tool.and_then(|call| call.delay_ms),
        trace: turn.trace.iter().filter_map(foretold_part).collect(),
    }
}

fn foretold_part(event: &Event) -> Option<Json> {
    let (name, keys) = EVENTS.iter().find(|(name, _)| *name == event.name())?;
    let details = event.details().filter(|(key, _)| keys.contains(key));
    Some([("event", json!(name))].into_iter().chain(details).collect())
}

/// Fails with the conversation up to the first turn that differs.
fn compare(program: &Program, inputs: &[Input], expected: &[Observed]) -> Result<(), String> {
    let (mut session, mut turn) = program.start(Start::default()).unwrap();
    let mut dialogue = String::new();
    for (index, expected) in expected.iter().enumerate() {
        dialogue += &format!("  {:?}\n", turn.say);
        let found = observe(turn);
        if found != *expected {
            return Err(format!("{dialogue}model:  {}\nengine: {}", json!(expected), json!(found)));
        }
        let Some(input) = inputs.get(index) else { break };
        dialogue += &match input {
            Input::Text(words) => format!("> {words}\n"),
            Input::Speech(heard) => format!("> {} {:?} {:?}\n", heard.text, heard.alternatives, heard.confidence),
            Input::ToolError(error) => format!("> {error:?}\n"),
            _ => format!("> {input:?}\n"),
        };
        turn = session.send(input.clone()).unwrap();
    }
    Ok(())
}

#[test]
fn the_engine_agrees_with_the_model() {
    let seen = RefCell::new(BTreeSet::new());
    check(400, (documents(), vec(scripts(), 1..=8)), |(document, scripts)| {
        let text = write(&document, Form::Line);
        let program = compiled(&text)?;
        for script in &scripts {
            let (inputs, turns) = foretell(&document, script);
            compare(&program, &inputs, &turns).map_err(|cause| TestCaseError::fail(format!("\n{text}\n{cause}\n")))?;
            let events = turns.iter().flat_map(|turn| &turn.trace).filter_map(|event| event["event"].as_str());
            seen.borrow_mut().extend(turns.iter().flat_map(|turn| &turn.say).cloned());
            seen.borrow_mut().extend(events.chain(turns.iter().map(|turn| turn.status)).map(str::to_owned));
        }
        Ok(())
    });
    let names = EVENTS.map(|(name, _)| name).into_iter().chain(STATUSES).map(str::to_owned);
    for name in names.chain(MESSAGES.map(message)) {
        assert!(seen.borrow().contains(&name), "no conversation came to `{name}`, so agreement on it means nothing");
    }
}
