//! Values in messages, on voice.

use gatherflow_engine::Channel;
use serde_json::json;

use crate::call::{Call, folder};

fn flow(keys: &str, message: &str) -> String {
    let field = format!("      - it: required\n        {}", keys.replace("; ", "\n        "));
    format!("FLOW:\n  ask:\n    GATHER:\n{field}\n    THEN: tell\n  tell:\n    RESPOND: {message}\n    THEN: COMPLETE")
}

#[test]
fn a_field_is_spoken_on_voice_and_stored_as_before() {
    let flow = flow("type: date", "On {{it}}, or {{TO_STRING(it)}}.");
    Call::voice(&flow)
        .text("June 5th")
        .mentions("On Friday the 5th of June, or 2026-06-05.")
        .holds(json!({"it": "2026-06-05"}));
    Call::chat(&flow).text("June 5th").mentions("On 2026-06-05,");
}

#[test]
fn an_amount_is_given_no_second_currency() {
    let flow = flow("type: currency", "A {{it}}; B ${{it}}; C {{it}} euros.");
    Call::voice(&flow).text("12.50").mentions("A 12 dollars 50; B $12.5; C 12.5 euros.");
}

#[test]
fn the_items_of_a_list_are_spoken() {
    let flow = flow("type: currency; list: true", "All {{it}}; {{#each it}}[{{this}}]{{/each}}");
    Call::voice(&flow).text("$3 and $4").mentions("All 3 dollars and 4 dollars; [3 dollars][4 dollars]");
}

#[test]
fn say_as_gets_the_stored_form() {
    let flow =
        flow("type: date", "x\n    VOICE:\n      SSML: <speak>{{it}} <say-as f='{{it}}'>{{it}}</say-as></speak>");
    let ssml = "<speak>Friday the 5th of June <say-as f='2026-06-05'>2026-06-05</say-as></speak>";
    Call::voice(&flow).text("June 5th").has("/speak/0/ssml", json!(ssml));
}

#[test]
fn a_sensitive_value_stays_masked() {
    let flow = flow("type: date; sensitive: true", "On {{it}} {{SAY(it, 'date')}}");
    Call::voice(&flow).text("June 5th").never_shows("June").never_shows("06-05");
}

#[test]
fn a_value_that_is_passed_to_another_agent_is_still_spoken() {
    let first = "AGENT: First\nGATHER:\n  day:\n    type: date\nHANDOFF:\n  - TO: Second\n    WHEN: day IS SET\n    \
                 CONTEXT:\n      pass: [day]";
    let second = "AGENT: Second\nFLOW:\n  tell:\n    RESPOND: On {{day}}.\n    THEN: COMPLETE";
    let mut call = Call::on(&folder(&[first, second]), |start| start.channel = Channel::Voice);
    call.text("June 5th").mentions("On Friday the 5th of June.");
}
