//! What must not change a conversation: the form of its document, a second run, or being stored between turns.

use gatherflow_engine::{Input, Program, Start};
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;

use super::agreement::foretell;
use super::document::Document;
use super::forms::write;
use super::reply::scripts;
use super::strategy::documents;
use super::tree::Form;
use super::{check, compiled};

fn for_any_conversation(test: impl Fn(&Document, &[Input]) -> TestCaseResult) {
    check(150, (documents(), scripts()), |(document, script)| test(&document, &foretell(&document, &script).0));
}

/// Each turn as JSON, and the session saved after it. Given `restore_on`, each turn is taken on a restored session.
fn play(program: &Program, inputs: &[Input], restore_on: Option<&Program>) -> (Vec<String>, Vec<String>) {
    let (mut session, first) = program.start(Start::default()).unwrap();
    let (mut turns, mut saved) = (vec![serde_json::to_string(&first).unwrap()], vec![session.save()]);
    for input in inputs {
        if let Some(program) = restore_on {
            session = program.restore(&session.save()).unwrap();
        }
        turns.push(serde_json::to_string(&session.send(input.clone())).unwrap());
        saved.push(session.save());
    }
    (turns, saved)
}

#[test]
fn the_line_form_and_yaml_behave_alike() {
    for_any_conversation(|document, inputs| {
        let [line, yaml] = [Form::Line, Form::Yaml].map(|form| compiled(&write(document, form)));
        let [line, yaml] = [line?, yaml?];
        prop_assert_eq!(play(&line, inputs, None).0, play(&yaml, inputs, None).0);
        let edges = |program: &Program| program.graph().edges.into_iter().map(|edge| edge.id).collect::<Vec<_>>();
        prop_assert_eq!(edges(&line), edges(&yaml));
        Ok(())
    });
}

#[test]
fn neither_a_second_run_nor_saving_between_turns_changes_a_byte() {
    for_any_conversation(|document, inputs| {
        let text = write(document, Form::Line);
        let (one, other) = (compiled(&text)?, compiled(&text)?);
        let first_run = play(&one, inputs, None);
        prop_assert_eq!(&first_run, &play(&other, inputs, None), "a second run");
        prop_assert_eq!(&first_run, &play(&one, inputs, Some(&other)), "restored before each turn");
        Ok(())
    });
}

#[test]
fn a_turn_written_straight_to_json_has_the_bytes_of_a_serialised_one() {
    for_any_conversation(|document, inputs| {
        let (mut session, _) = compiled(&write(document, Form::Line))?.start(Start::default()).unwrap();
        for input in inputs {
            let mut json = Vec::new();
            let _ = session.clone().send_into(input.clone(), None, &mut json);
            let serialised = session.send(input.clone()).map(|turn| serde_json::to_string(&turn).unwrap());
            prop_assert_eq!(String::from_utf8(json).unwrap(), serialised.unwrap_or_default());
        }
        Ok(())
    });
}
