//! Conditions that hold for few inputs. A complete search has to find those, and to find none where there are none.

use gatherflow_conformance::{FindingKind, Search, Verification, verify};

use super::chain;

const DAY: &str = "type: date";
const WHOLE: &str = "type: integer";
const HOURS: &str = r#"{zone: "Europe/Oslo", mon_fri: "08:00-16:10", holidays: ["05-17"]}"#;

fn ask(name: &str, settings: &str) -> String {
    format!("GATHER:\n  - {name}: required\n    {}", settings.replace('\n', "\n    "))
}

fn look() -> String {
    "CALL: look\n  AS: got\nON_FAIL: COMPLETE".to_owned()
}

/// The step behind `condition` prints something unset.
fn behind(returns: &str, steps: &[String], condition: &str) -> Verification {
    let test = format!("ON_RESULT:\n  - IF: NOT ({condition})\n    THEN: COMPLETE");
    let steps = [steps, &[test, "RESPOND: \"{{session.probe}}\"".to_owned()]].concat();
    let top =
        format!("TOOLS:\n  look() -> {returns}\n    description: \"Look\"\nON_ERROR:\n  validation_error: ESCALATE\n");
    verify(&chain(&top, &steps), &Search::default(), &[]).unwrap()
}

#[track_caller]
fn assert_finds(kind: FindingKind, returns: &str, steps: &[String], condition: &str) {
    let verification = behind(returns, steps, condition);
    let kinds: Vec<_> = verification.findings.iter().map(|finding| finding.kind).collect();
    assert!(verification.complete && kinds == [kind], "{condition}: {verification:?}");
}

#[track_caller]
fn assert_met(returns: &str, steps: &[String], condition: &str) {
    assert_finds(FindingKind::UnsetRead, returns, steps, condition);
}

#[test]
fn a_number_is_split_by_what_is_asked_of_one_that_it_is_compared_with() {
    assert_met("any", &[ask("a", WHOLE), ask("b", WHOLE)], "a == b AND b % 4 == 3 AND a > 60");
    assert_met("{left: number}", &[look(), ask("a", "type: currency")], "a + ROUND(a * 0.03, 2) > got.left");
}

#[test]
fn a_text_is_split_by_what_could_be_equal_to_it() {
    assert_met("{pin: integer}", &[ask("a", "type: string"), look()], "a == got.pin");
    assert_met("{code: string}", &[look(), ask("a", "type: string")], "UPPER(a) == got.code");
}

#[test]
fn a_tools_text_may_have_spaces_and_marks() {
    assert_met("{code: string}", &[look()], r#"TRIM(got.code) == "k" AND got.code != "k""#);
    assert_met("{code: string}", &[look()], r#"got.code contains "/""#);
}

#[test]
fn a_list_is_as_long_as_a_position_or_a_filter_needs() {
    let returns = "{rows: {size: integer}[]}";
    assert_met(returns, &[look()], r#"ARRAY_FIND_INDEX(got.rows, "size", 4) > 1"#);
    let filter = "TRANSFORM: got.rows AS row INTO small\n  FILTER: row.size < 9".to_owned();
    assert_met(returns, &[look(), filter], "LENGTH(got.rows) - LENGTH(small) > 2");
    assert_met("any", &[ask("a", "list: true")], "LENGTH(a) > 9");
}

#[test]
fn a_pick_is_followed_back_to_the_list_that_it_is_made_from() {
    let returns = "{rows: {name: string, size: integer}[]}";
    let pick =
        |more: &str| [look(), ask("a", &format!("options_from: got.rows\noption_label: \"{{{{name}}}}\"\n{more}"))];
    assert_met(returns, &pick(""), "a.size > 70 AND got.rows.0.size < 5");
    assert_met(returns, &pick("option_value: size"), "a == 7");
    assert_met(returns, &pick("option_requests: [later]"), r#"a == "later""#);
    assert_met(returns, &pick("list: true"), "LENGTH(a) > 2");
    assert_finds(FindingKind::Unreachable, returns, &pick(""), "a.size > 5 AND a.size < 3");
}

#[test]
fn dates_are_split_by_age_weekday_and_distance() {
    let born = [ask("a", "type: date\nsemantics:\n  format: birth_date")];
    assert_met("any", &born, r#"YEARS_BETWEEN(a, TODAY()) == 67 AND WEEKDAY(a) == "friday""#);
    assert_finds(FindingKind::Unreachable, "any", &born, "DAYS_BETWEEN(TODAY(), a) > 0");
    assert_met(
        "any",
        &[ask("a", DAY), ask("b", "type: date\nsemantics:\n  temporal: future")],
        "DAYS_BETWEEN(b, a) > 40",
    );
    assert_met("{at: string}", &[look()], r#"FORMAT_DATE(got.at, "HH") > 21"#);
}

#[test]
fn the_clock_moves_past_opening_hours_and_the_bounds_of_an_answer() {
    assert_met("any", &[], &format!(r#"IS_OPEN({HOURS}) AND LOCAL_TIME("Europe/Oslo") > "16:08""#));
    assert_met(
        "any",
        &[],
        &format!(r#"NOT IS_OPEN({HOURS}) AND WEEKDAY() == "wednesday" AND LOCAL_TIME() == "10:00""#),
    );
    assert_met("any", &[ask("a", "type: integer\nmin: 1\nmax: 2")], r#"TO_NUMBER(FORMAT_DATE(NOW(), "HH")) + a > 20"#);
}

#[test]
fn the_caller_may_give_what_the_flow_only_defaults_or_reads_from_the_session() {
    assert_met("any", &[r#"SET: plan = COALESCE(plan, "basic")"#.to_owned()], r#"plan == "family""#);
    assert_met("any", &["SET: known = true".to_owned()], r#"language != "en""#);
    assert_finds(
        FindingKind::Unreachable,
        "any",
        &["SET: was = known".to_owned(), "SET: known = true".to_owned()],
        "was",
    );
}

#[test]
fn replies_are_in_the_language_that_the_flow_has_changed_to() {
    let steps =
        ["SET: language = \"es\"".to_owned(), ask("a", "type: boolean"), ask("b", "type: integer\nrange: true")];
    assert_met("any", &steps, r#"language == "es" AND a AND b.low IS NOT SET"#);
}

#[test]
fn a_loop_that_changes_a_value_without_end_is_given_up() {
    let lap =
        format!("CLEAR: [a]\nSET: laps = laps + 1\n{}\nON_RESULT:\n  - IF: a\n    THEN: s1", ask("a", "type: boolean"));
    let verification = behind("any", &["SET: laps = 0".to_owned(), lap], "laps % 5 == 0");
    assert_eq!(verification.findings[0].kind, FindingKind::UnsetRead);
    assert_eq!(verification.open[0].message, "a loop changes `laps` without end");
}
