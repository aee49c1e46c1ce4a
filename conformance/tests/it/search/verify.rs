use std::time::Duration;

use gatherflow_conformance::{Conversation, Finding, FindingKind, Search, verify};
use gatherflow_engine::{Program, Status};

use super::{Case, flow};

fn summary(finding: &Finding) -> String {
    let length = if finding.inputs.is_empty() { String::new() } else { format!(" after {}", finding.inputs.len()) };
    format!("{} in {}{length}", finding.kind.name(), finding.step.as_ref().unwrap_or(&finding.agent))
}

#[test]
fn each_flow_gives_just_the_findings_that_it_names() {
    let mut wrong = Vec::new();
    for case in Case::all().into_iter().chain(Case::within("classes")) {
        let verification = verify(&case.program, &case.search(), &case.header("always")).unwrap();
        let open = verification.open.iter().map(|gap| format!("open at line {}", gap.line.unwrap_or_default()));
        let found: Vec<_> = verification.findings.iter().map(summary).chain(open).collect();
        if found != case.header("finds") {
            wrong.push(format!("{}: {found:?} {:?}", case.name, verification.open));
        }
        assert_eq!(verification.complete, verification.open.is_empty());
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_last_turn_of_a_findings_conversation_shows_it() {
    for case in Case::all() {
        for finding in verify(&case.program, &case.search(), &case.header("always")).unwrap().findings {
            let conversation = Conversation::play(&case.program, finding.inputs);
            let Some(turn) = conversation.latest_turn() else { continue };
            let is_shown = match finding.kind {
                FindingKind::UnsetRead => turn.unset_reads.iter().any(|read| read.location.line == finding.line),
                FindingKind::Failure => turn.status == Status::Failed,
                FindingKind::Violation => turn.step == finding.step,
                _ => turn.status == Status::Waiting && turn.step == finding.step,
            };
            assert!(is_shown && conversation.exchanges().iter().all(|it| it.answer.is_ok()), "{}", case.name);
        }
    }
}

/// Each answer is branched on at once, and printed at the end.
fn checklist(items: usize) -> Program {
    let step = |at: usize| {
        let next = at + 1;
        format!(
            "  item_{at}:\n    REASONING: false\n    GATHER:\n      - has_{at}: required\n        type: boolean\n    \
             ON_RESULT:\n      - IF: has_{at} == true\n        THEN: item_{next}\n    THEN: item_{next}\n"
        )
    };
    let (steps, summary): (String, String) = (0..items).map(|at| (step(at), format!("{{{{has_{at}}}}} "))).unzip();
    flow(&format!("{steps}  item_{items}:\n    REASONING: false\n    RESPOND: \"{summary}\"\n    THEN: COMPLETE\n"))
}

#[test]
fn answers_that_no_later_condition_reads_add_states_and_do_not_multiply_them() {
    let states = |items| verify(&checklist(items), &Search::default(), &[]).unwrap().states;
    assert_eq!(states(40), 2 * states(20));
}

#[test]
fn a_search_that_is_cut_short_says_so_and_finds_no_trap_at_its_edge() {
    let (mut by_states, mut by_time) = (Search::default(), Search::default());
    (by_states.max_states, by_time.time) = (5, Some(Duration::ZERO));
    for (search, limit) in [(by_states, "5 states"), (by_time, "0 seconds")] {
        let verification = verify(&checklist(20), &search, &[]).unwrap();
        assert!(!verification.complete && verification.findings.is_empty());
        assert!(verification.open[0].message.ends_with(limit));
    }
}

#[test]
fn only_a_field_with_no_limit_is_noted_as_endless() {
    let notes = |limit: &str| {
        let ask = "    GATHER:\n      - seats: required\n        type: integer\n    THEN: COMPLETE\n";
        let program = flow(&format!("  ask:\n    REASONING: false\n{limit}{ask}"));
        verify(&program, &Search::default(), &[]).unwrap().notes.iter().map(summary).collect::<Vec<_>>()
    };
    assert_eq!(notes(""), ["endless_retry in ask after 2"]);
    assert!(notes("    MAX_ATTEMPTS: 2\n    ON_EXHAUSTED: COMPLETE\n").is_empty());
}

#[test]
fn a_step_that_only_the_other_channel_reaches_is_a_note() {
    let program = flow(
        "  greet:\n    REASONING: false\n    CHECK: channel == \"chat\"\n    ON_FAIL: hold\n    THEN: COMPLETE\n  \
         hold:\n    REASONING: false\n    THEN: COMPLETE\n",
    );
    let verification = verify(&program, &Search::default(), &[]).unwrap();
    assert!(verification.complete && verification.findings.is_empty());
    assert_eq!(verification.notes.iter().map(summary).collect::<Vec<_>>(), ["other_channel in hold"]);
}

#[test]
fn a_rule_that_is_no_expression_is_refused() {
    for rule in ["step = 1", "the caller is happy"] {
        let error = verify(&checklist(1), &Search::default(), &[rule.to_owned()]).unwrap_err();
        assert!(error.to_string().contains(rule));
    }
}
