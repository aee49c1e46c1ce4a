use std::fs;

use gatherflow_conformance::{FindingKind, Fixture, OnMismatch, Rules, Search, Verdict, Verification, replay, verify};
use gatherflow_engine::{Input, Program, Request, compile};
use tempfile::TempDir;

use super::chain;

/// A member who is in a hurry hears the balance unchecked, and one who asks twice is refunded twice.
const LIBRARY: &str = r#"AGENT: Library
GOAL: "Settle a fine."
TOOLS:
  find_member(card: string) -> {found: boolean, name?: string}
    description: "Look up a card"
  refund(amount: number) -> {ref: string}
    description: "Pay back"
ON_ERROR:
  default: ESCALATE
FLOW:
  open:
    REASONING: false
    GATHER:
      - rushed: required
        type: boolean
    ON_RESULT:
      - IF: rushed == true
        THEN: balance
    THEN: card
  card:
    REASONING: false
    GATHER:
      - card: required
    CALL: find_member(card)
      AS: member
    ON_RESULT:
      - IF: member.found == true
        RESPOND: "Hello, {{member.name}}."
        THEN: balance
    THEN: COMPLETE
  balance:
    REASONING: false
    RESPOND: "You have overpaid."
    THEN: claim
  claim:
    REASONING: false
    CLEAR: [amount, again]
    GATHER:
      - amount: required
        type: currency
    CALL: refund(amount)
    THEN: more
  more:
    REASONING: false
    GATHER:
      - again: required
        type: boolean
    ON_RESULT:
      - IF: again == true
        THEN: claim
    THEN: COMPLETE
"#;
const NAMED: &str = "assume find_member: result.found == true IMPLIES result.name IS SET\n";

fn library() -> Program {
    compile(LIBRARY).unwrap()
}

fn held_to(rules: &str) -> Result<Verification, String> {
    let mut search = Search::default();
    search.rules.read("library.rules", rules).map_err(|error| error.to_string())?;
    verify(&library(), &search, &[]).map_err(|error| error.to_string())
}

/// Each finding's step, and the length of its conversation.
fn broken(rule: &str) -> Vec<(String, usize)> {
    let verification = held_to(&format!("{NAMED}{rule}")).unwrap();
    assert!(verification.complete, "{:?}", verification.open);
    assert!(verification.findings.iter().all(|finding| finding.kind == FindingKind::Violation));
    verification.findings.into_iter().map(|finding| (finding.step.unwrap(), finding.inputs.len())).collect()
}

#[test]
fn an_assumption_leaves_out_the_results_that_break_it() {
    assert_eq!(held_to("").unwrap().findings[0].kind, FindingKind::UnsetRead);
    assert_eq!(broken(""), []);
}

#[test]
fn a_rule_is_tested_in_a_step_that_the_turn_only_passes_through() {
    assert_eq!(broken("always: step == \"balance\" IMPLIES member.found == true"), [("balance".to_owned(), 2)]);
}

#[test]
fn a_rule_reads_the_arguments_of_each_call() {
    let rule = "always: tool.name == \"refund\" IMPLIES tool.args.amount <= 75.5";
    assert_eq!(broken(rule), [("claim".to_owned(), 3)]);
}

#[test]
fn a_rule_reads_the_conversation_so_far() {
    assert_eq!(broken("always: CALLS(\"refund\") < 3"), [("claim".to_owned(), 9)]);
    assert_eq!(broken("always: SAID('overpaid') IMPLIES VISITED(\"card\")"), [("claim".to_owned(), 2)]);
    assert_eq!(broken("always: VISITED(\"more\") IMPLIES CALLS(\"refund\") > 0"), []);
}

#[test]
fn a_goal_must_stay_within_so_many_turns_of_every_wait() {
    assert_eq!(broken("reach within 2: status == \"completed\""), []);
    assert_eq!(broken("reach within 1: status == \"completed\""), [("open".to_owned(), 1)]);
    assert_eq!(broken("reach within 9: asking == \"card\""), [("claim".to_owned(), 2)]);
}

#[test]
fn a_rule_that_names_what_the_flow_lacks_is_refused_with_its_line() {
    let lacks = [
        ("always: step != \"clam\"", "did you mean `claim`"),
        ("always: status IN [\"waiting\", \"done\"]", "`done`"),
        ("always: agent == \"Museum\"", "`Museum`"),
        ("always: asking != \"pin\"", "`pin`"),
        ("always: tool.name != \"charge\"", "`charge`"),
        ("always: tool.args.sum < 5", "`tool.args.sum`"),
        ("always: signed_in == true", "`signed_in`"),
        ("always: NOT VISITED(\"pay\")", "`pay`"),
        ("always: CALLS(\"pay\") == 0", "`pay`"),
        ("assume find_member: result.age > 0", "`result.age`"),
        ("assume find: result.found", "`find`"),
        ("always: member.fuond == true", "`fuond`"),
        ("always: tool.name == \"refund\" IMPLIES tool.args.card IS SET", "its tool does not take"),
        ("always: tool != \"refund\"", "`tool.name`"),
        ("always: NOT visited(\"card\")", "does not exist"),
        ("repeatable: refnud", "did you mean `refund`"),
        ("never: rushed", "must begin with"),
    ];
    for (rule, cause) in lacks {
        let error = held_to(&format!("# First.\n{rule}")).unwrap_err();
        assert!(error.starts_with("library.rules:2: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_rule_that_says_nothing_of_the_flow_is_noted() {
    let notes = |rule: &str| {
        let notes = held_to(&format!("{NAMED}always: {rule}")).unwrap().notes.into_iter();
        notes.filter(|note| note.kind == FindingKind::VacuousRule).map(|note| note.message).collect::<String>()
    };
    assert!(notes("step != \"card\" OR step != \"claim\"").contains("can never be false"));
    assert!(notes("(step == \"card\" AND rushed == true) IMPLIES card IS SET").contains("premise is never met"));
    assert!(notes("NOT SAID(\"overpayed\")").contains("no document holds"));
    assert_eq!(notes("step == \"card\" IMPLIES rushed == false"), "");
}

#[test]
fn a_tool_with_side_effects_is_called_once_for_an_answer_unless_it_is_repeatable() {
    let top = "TOOLS:\n  text(to: string) -> string\n    description: \"Text\"\n    type: http\n    method: POST\n    \
               endpoint: \"https://desk.example/texts\"\n";
    let calls = ["one", "two"].map(|to| format!("CALL: text\n  WITH:\n    to: \"{to}\"\nON_FAIL: COMPLETE"));
    let kinds = |rules: &str| {
        let mut search = Search::default();
        search.rules.read("desk.rules", rules).unwrap();
        verify(&chain(top, &calls), &search, &[]).unwrap().findings.iter().map(|it| it.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(""), [FindingKind::Violation]);
    assert_eq!(kinds("repeatable: text"), []);
}

#[test]
fn rules_beside_a_flow_are_read_as_users_save_them_and_fail_a_fixture_that_breaks_one() {
    let folder = TempDir::new().unwrap();
    let flow = folder.path().join("library.agent.abl");
    fs::write(&flow, LIBRARY).unwrap();
    fs::write(
        folder.path().join("library.rules"),
        "\u{feff}# Privacy\r  ALWAYS: step != \"balance\"\r\n    OR member.found\r\n",
    )
    .unwrap();
    let requests = [Request::Start(Search::default().start), Request::Input(Input::text("yes"), None)];
    for path in [&flow, folder.path()] {
        let rules = Rules::beside(path).unwrap();
        let broken = rules.first_broken(&library(), &requests).unwrap();
        assert_eq!((broken.request, broken.place.as_str()), (1, "balance"));
        assert_eq!(rules.first_broken(&library(), &requests[..1]), None);
    }

    Fixture::record(&library(), requests.into()).save(&folder.path().join("rushed.ron"), &flow, None).unwrap();
    let outcomes = replay(&[folder.path().to_owned()], OnMismatch::Update).unwrap();
    assert!(matches!(&outcomes[0].verdict, Verdict::Failed(cause) if cause.contains("turn 2: the rule")));
}
