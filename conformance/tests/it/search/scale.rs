//! States grow with the size of a flow, and not with the combinations of its answers.

#[path = "../../../benches/verify/flows.rs"]
mod flows;

use gatherflow_conformance::{FindingKind, Search, verify};
use gatherflow_engine::compile;

fn states(text: &str) -> usize {
    let verification = verify(&compile(text).unwrap(), &Search::default(), &[]).unwrap();
    assert!(verification.complete && verification.findings.is_empty(), "{verification:?}");
    verification.states
}

#[test]
fn twice_the_flow_has_about_twice_the_states() {
    for write in [flows::menu, flows::screening, flows::stock_take] {
        assert!(states(&write(8)) * 10 <= states(&write(4)) * 22);
    }
}

#[test]
fn summed_scores_have_a_state_for_each_total_so_far() {
    assert!(states(&flows::scores(6)) <= states(&flows::scores(3)) * 5);
}

#[test]
fn answers_that_are_set_aside_in_a_long_flow_still_count_as_set() {
    let skipping = flows::stock_take(15).replacen("        THEN: step_3", "        THEN: step_4", 1);
    let findings = verify(&compile(&skipping).unwrap(), &Search::default(), &[]).unwrap().findings;
    assert!(findings.iter().all(|finding| finding.kind == FindingKind::UnsetRead));
    let messages: Vec<_> = findings.iter().map(|finding| finding.message.as_str()).collect();
    assert_eq!(messages, ["`code_3` has no value here", "`count_3` has no value here"]);
}
