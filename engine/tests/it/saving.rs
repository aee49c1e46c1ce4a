use gatherflow_engine::{Input, Request, RestoreError, Status};

use crate::call::{Call, program};

const BEFORE: &str = "FLOW:\n  ask:\n    GATHER: town, street\n    THEN: COMPLETE";

fn saved() -> String {
    Call::chat(BEFORE).text("Leith").session.save()
}

#[test]
fn a_session_goes_on_in_a_flow_that_was_edited_around_it() {
    let after =
        "FLOW:\n  greet:\n    THEN: ask\n  ask:\n    SET: n = 1\n    GATHER: town, street, door\n    THEN: COMPLETE";
    let turn = program(after).restore(&saved()).unwrap().send(Input::text("Mill Lane")).unwrap();
    assert_eq!((turn.asking.as_deref(), &turn.vars["town"]), (Some("door"), &"Leith".into()));
}

#[test]
fn a_session_says_what_no_longer_fits() {
    let error = |flow: &str| program(flow).restore(&saved()).unwrap_err().to_string();
    assert!(error(&BEFORE.replace("ask:", "where:")).ends_with("it no longer has the step `ask`"));
    assert!(error("FLOW:\n  ask:\n    THEN: COMPLETE").contains("the `gather` in `step ask`"));
    assert!(error(&format!("AGENT: Other\n{BEFORE}")).ends_with("the agent `Test`"));
}

#[test]
fn a_later_format_is_named_as_such() {
    let later = saved().replace("\"version\":1", "\"version\":2,\"more\":true");
    assert_eq!(program(BEFORE).restore(&later).unwrap_err(), RestoreError::Version(2));
}

#[test]
fn a_damaged_session_is_refused_without_quoting_it() {
    let error = program(BEFORE).restore(&saved().replace("\"chat\"", "\"Leith\"")).unwrap_err();
    assert!(matches!(error, RestoreError::Malformed { .. }) && !error.to_string().contains("Leith"));
}

#[test]
fn a_session_does_not_grow_with_the_conversation() {
    let mut call = Call::chat(
        "FLOW:\n  ask:\n    GATHER:\n      - n: required\n        type: integer\n        infer: true\n    THEN: COMPLETE",
    );
    // The count of failures has two digits both times.
    let mut size_after = |replies| (0..replies).map(|_| call.text("blue").session.save().len()).max();
    assert_eq!(size_after(10), size_after(50));
}

/// `sessions.jsonl` holds what format version 1 saved after each line of `inputs.jsonl`. None of the three may change.
#[test]
fn every_session_of_format_1_opens_and_goes_on_to_the_same_end() {
    let garage = gatherflow_engine::compile(include_str!("format-1/garage.agent.abl")).unwrap();
    let inputs: Vec<_> = include_str!("format-1/inputs.jsonl").lines().collect();
    let sessions: Vec<_> = include_str!("format-1/sessions.jsonl").lines().collect();
    assert_eq!(sessions.len(), inputs.len());
    for (done, saved) in (1..).zip(sessions) {
        let mut session = garage.restore(saved).unwrap();
        let mut said = Vec::new();
        for line in &inputs[done..] {
            let Request::Input(input, _) = Request::parse(line.as_bytes()).unwrap() else { panic!("a second start") };
            said = session.send(input).unwrap().say;
        }
        assert_eq!(session.status(), Status::Completed, "after input {done}");
        if done < inputs.len() {
            assert_eq!(
                said,
                ["Bay 3 for **123, 2 tyres, at Northfield on 2026-06-05. Paid: true."],
                "after input {done}"
            );
        }
    }
}

#[test]
fn a_saved_count_at_its_largest_does_not_overflow() {
    let flow = "FLOW:\n  ask:\n    GATHER: town\n    MAX_ATTEMPTS: 2\n    ON_EXHAUSTED: COMPLETE\n    THEN: COMPLETE";
    let saved = Call::chat(flow).session.save().replace(r#""ask":0"#, &format!(r#""ask":{}"#, u32::MAX));
    assert_eq!(program(flow).restore(&saved).unwrap().send(Input::text("?")).unwrap().status, Status::Completed);
}
