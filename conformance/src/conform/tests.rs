use std::fs;
use std::path::Path;

use gatherflow_engine::{Input, Program, Request, Start, Status, compile};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::*;
use crate::{Fixture, Rules, load};

/// A large order loops, if it is confirmed.
const LOOPING: &str = r#"
AGENT: Orders
GOAL: "Take an order."
FLOW:
  ask:
    REASONING: false
    GATHER:
      - crates: required
        type: integer
      - sure: required
        type: boolean
    THEN: route
  route:
    REASONING: false
    ON_RESULT:
      - IF: crates > 499 AND sure == true
        THEN: review
      - ELSE:
        THEN: COMPLETE
  review:
    REASONING: false
    THEN: route
"#;

fn summary_of(program: &Program, seed: u64, cases: u32) -> Summary {
    run(program, &Plan { seed, cases, ..Plan::default() }, || {}).unwrap()
}

fn example_flows() -> Vec<(Program, Rules)> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../flows")).unwrap();
    let folders = folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    folders.map(|folder| (load(&folder, None).unwrap().compile().unwrap(), Rules::beside(&folder).unwrap())).collect()
}

#[test]
fn every_example_flow_keeps_the_laws_and_every_law_is_put_to_the_test() {
    let summaries: Vec<_> = example_flows()
        .into_iter()
        .map(|(program, rules)| run(&program, &Plan { cases: 64, rules, ..Plan::default() }, || {}).unwrap())
        .collect();
    for summary in &summaries {
        assert!(summary.breaches.is_empty(), "{:?}", summary.breaches);
        assert!(summary.endings.contains_key("completed"));
    }
    for law in Law::ALL {
        assert!(summaries.iter().any(|summary| summary.tested[law] > 0), "{law:?}");
    }
    let of_flows = ["tool call", "digression", "correction", "retry limit", "silence limit", "secure input", "handoff"];
    for sight in of_flows.into_iter().chain(["read-back", "half an answer", "request to the line"]) {
        assert!(summaries.iter().any(|summary| summary.seen.contains_key(sight)), "{sight}");
    }
}

#[test]
fn a_breach_is_shrunk_and_its_fixture_breaks_the_law_again() {
    let program = compile(LOOPING).unwrap();
    let summary = summary_of(&program, 0, 64);
    let [breach] = &summary.breaches[..] else { panic!("{:?}", summary.breaches) };
    assert_eq!(breach.law(), Law::TurnEnds);
    assert!(breach.turns() <= 3, "{breach}");
    let fixture: Fixture = Fixture::record_made_up(&program, breach.requests()).to_string().parse().unwrap();
    assert_eq!(
        Subject::new(&program).check(fixture.requests()).err().map(|again| again.to_string()),
        Some(breach.to_string())
    );
}

#[test]
fn shrinking_leaves_out_every_turn_that_does_not_matter() {
    let subject = Subject::new(&compile(LOOPING).unwrap());
    let mut runner = TestRunner::deterministic();
    let (caller, breach) = std::iter::repeat_with(|| Manner::Babbling.callers().new_tree(&mut runner).unwrap())
        .take(200)
        .find_map(|caller| {
            let breach = subject.talk(&caller.current(), Start::default()).err().filter(|breach| breach.turns() > 6)?;
            Some((caller, breach))
        })
        .unwrap();
    assert!(shrink::shrink(&subject, caller, &Start::default(), breach).turns() <= 3);
}

#[test]
fn a_seed_gives_the_same_run_on_any_number_of_threads() {
    let program = compile(LOOPING).unwrap();
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| summary_of(&program, seed, 32)))
    };
    assert_eq!(on(1, 5), on(4, 5));
    assert_ne!(on(1, 5), on(1, 6));
}

#[test]
fn a_cooperative_caller_is_asked_each_question_once() {
    let subject = Subject::new(&compile(&LOOPING.replace("THEN: review", "THEN: COMPLETE")).unwrap());
    let mut runner = TestRunner::deterministic();
    for _ in 0..16 {
        let caller = Manner::Cooperative.callers().new_tree(&mut runner).unwrap().current();
        let conversation = subject.talk(&caller, Start::default()).unwrap();
        assert_eq!(
            (conversation.exchanges().len(), conversation.latest_turn().unwrap().status),
            (3, Status::Completed)
        );
    }
}

/// As a carrier would that passes on only the first transcript.
fn without_doubt(request: Request) -> Request {
    match request {
        Request::Input(Input::Speech(heard), now) => Request::Input(Input::Text(heard.text), now),
        other => other,
    }
}

#[test]
fn a_misheard_caller_keeps_its_values_only_while_the_line_is_told_of_the_doubt() {
    let subject = Subject::new(&compile(&LOOPING.replace("THEN: review", "THEN: COMPLETE")).unwrap());
    let mut runner = TestRunner::deterministic();
    let mut broken = Vec::new();
    for _ in 0..24 {
        let caller = Manner::Misheard.callers().new_tree(&mut runner).unwrap().current();
        subject.talk(&caller, Start::default()).unwrap();
        broken.extend(subject.audit_call_through(without_doubt, &caller, Start::default()).finish().err());
    }
    assert!(broken.len() > 4 && broken.iter().all(|breach| breach.law() == Law::SaidOrConfirmed), "{broken:?}");
}

#[test]
fn a_hook_that_answers_the_question_just_put_breaks_the_order() {
    let flow = LOOPING.replace("FLOW:", "HOOKS:\n  after_turn:\n    SET: crates = 1\nFLOW:");
    let requests = [Request::Start(Start::default()), Request::Input(crate::samples::unreadable(), None)];
    let breach = Subject::new(&compile(&flow).unwrap()).check(requests).err().unwrap();
    assert_eq!((breach.law(), breach.message()), (Law::AskedInOrder, "`crates` is asked, but has a value"));
}

#[test]
fn callers_reach_a_step_behind_a_computed_value_and_a_result_in_a_list() {
    let flow = LOOPING.replace(
        "    ON_RESULT:\n      - IF: crates > 499 AND sure == true",
        "    CALL: stock\n      AS: found\n    ON_FAIL: COMPLETE\n    \
         ON_RESULT:\n      - IF: crates * 3 == 2331 AND found.bays.0.kind == \"cold\"",
    );
    let program = compile(&flow.replace("false\n    THEN: route", "false\n    THEN: COMPLETE")).unwrap();
    assert_eq!(summary_of(&program, 0, 128).unreached, []);
}

#[test]
fn the_authors_rules_are_laws_while_what_they_assume_is_so() {
    let flow =
        LOOPING.replace("    ON_RESULT:", "    CALL: stock\n      AS: found\n    ON_FAIL: COMPLETE\n    ON_RESULT:");
    let flow = format!("{flow}\nTOOLS:\n  stock() -> {{left: number}}\n");
    let program = compile(&flow.replace("false\n    THEN: route", "false\n    THEN: COMPLETE")).unwrap();
    let held_to = |text: &str| {
        let mut rules = Rules::default();
        rules.read("orders.rules", text).unwrap();
        run(&program, &Plan { cases: 64, rules, ..Plan::default() }, || {})
    };
    let in_stock = "always: VISITED('review') IMPLIES found.left > 0";
    let breaches = held_to(in_stock).unwrap().breaches;
    assert_eq!(breaches.iter().map(Breach::law).collect::<Vec<_>>(), [Law::RulesHold]);
    assert!(breaches[0].message().ends_with("does not hold in `review`"), "{breaches:?}");
    let assuming = held_to(&format!("{in_stock}\nassume stock: result.left > 0")).unwrap();
    assert!(assuming.breaches.is_empty() && assuming.tested[&Law::RulesHold] > 0, "{assuming:?}");
    assert!(held_to("always: step != 'reveiw'").unwrap_err().to_string().contains("reveiw"));
}
