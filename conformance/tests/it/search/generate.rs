use gatherflow_conformance::{Coverage, OnMismatch, Search, Verdict, conform, generate, replay};
use gatherflow_engine::Request;
use tempfile::TempDir;

use super::{Case, flow};

#[test]
fn the_fixtures_of_a_closed_search_pass_and_cover_everything() {
    for case in Case::all() {
        let (generated, folder) = (generate(&case.program, &Search::default()).unwrap(), TempDir::new().unwrap());
        for (name, fixture) in generated.fixtures {
            fixture.save(&folder.path().join(name + ".ron"), case.name.as_ref(), None).unwrap();
        }
        let outcomes = replay(&[folder.path().to_owned()], OnMismatch::Fail).unwrap();
        assert!(outcomes.iter().all(|outcome| matches!(outcome.verdict, Verdict::Passed)), "{}", case.name);
        assert!(!generated.open.is_empty() || Coverage::of(&outcomes).percent() == 100.0, "{}", case.name);
    }
}

#[test]
fn the_result_does_not_depend_on_the_number_of_threads() {
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Case::some().iter().map(|it| generate(&it.program, &it.search()).unwrap()).collect::<Vec<_>>())
    };
    assert_eq!(on_threads(1), on_threads(4));
}

#[test]
fn an_unanswered_transfer_is_generated_and_keeps_the_laws() {
    let program = gatherflow_engine::compile(include_str!("flows/unanswered-transfer.agent.abl")).unwrap();
    let generated = generate(&program, &Search::default()).unwrap();
    assert_eq!(generated.edges_missed, []);
    assert!(generated.fixtures.iter().any(|(_, fixture)| fixture.to_string().contains(r#"transfer: "busy""#)));

    let mut plan = conform::Plan::default();
    plan.cases = 48;
    let summary = conform::run(&program, &plan, || {}).unwrap();
    assert!(summary.breaches.is_empty(), "{:?}", summary.breaches);
    assert!(summary.unreached.iter().all(|(_, step)| step != "offer"));
}

#[test]
fn a_retry_limit_gets_a_fixture_though_it_is_no_edge() {
    let program = flow(
        "  ask:\n    REASONING: false\n    GATHER:\n      - pin: required\n        validate: \"^\\d{4}$\"\n        \
         max_retries: 3\n    THEN: COMPLETE\n",
    );
    let fixtures = generate(&program, &Search::default()).unwrap().fixtures;
    let lengths: Vec<_> = fixtures.iter().map(|(name, fixture)| (name.as_str(), fixture.requests().count())).collect();
    assert_eq!(lengths, [("plain", 2), ("pin-limit", 5)]);
}

#[test]
fn an_edge_that_needs_the_callers_variables_or_language_is_given_them() {
    let program = flow(
        "  greet:\n    REASONING: false\n    ON_RESULT:\n      - IF: session.visits > 9 AND language == \"cy\"\n        \
         THEN: ESCALATE\n    THEN: COMPLETE\n",
    );
    let generated = generate(&program, &Search::default()).unwrap();
    let Some(Request::Start(start)) = generated.fixtures[1].1.requests().next() else { panic!("no start") };
    assert!(generated.edges_missed.is_empty());
    assert!(start.vars["visits"].as_u64() > Some(9) && start.locale.as_deref() == Some("cy"));
}

#[test]
fn an_edge_behind_a_test_that_is_not_split_is_left_open() {
    let program = flow(
        "  greet:\n    REASONING: false\n    ON_RESULT:\n      - IF: REPEAT(session.code, 2) == \"abab\"\n        \
         THEN: ESCALATE\n    THEN: COMPLETE\n",
    );
    let generated = generate(&program, &Search::default()).unwrap();
    assert_eq!((generated.edges_missed.len(), generated.open.len()), (1, 1));
}
