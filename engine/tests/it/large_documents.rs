//! What keeps the cost of a report in step with the size of the document.

use crate::problems::{alone, diagnostics};

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn every_slip_is_reported_and_the_first_get_a_suggestion() {
    let templates = numbered(2_000, |number| format!("  greeting_{number}: \"Hello.\"\n"));
    // All but the first are too short to be compared letter by letter, which keeps the test quick.
    let others = numbered(200, |number| format!("  m{number}: TEMPLATE(x)\n"));
    let slip = |key| format!("  {key}: TEMPLATE(greting_1999)\n");
    let found = diagnostics(&alone(&format!("TEMPLATES:\n{templates}MESSAGES:\n{}{others}{}", slip("a"), slip("z"))));
    assert_eq!(found.len(), 202);
    assert_eq!(found.first().unwrap().help.as_deref(), Some("did you mean `greeting_1999`?"));
    assert_eq!(found.last().unwrap().help.as_deref(), Some("add it to `TEMPLATES:`"));
}

#[test]
fn several_problems_on_one_line_each_have_their_own_column() {
    let found = diagnostics(&alone("MESSAGES:\n  a: é{{x}}ü{{y}}€{{z}}\n  b: ñññññññññññññññññññññññ{{x}}"));
    let places: Vec<_> = found.iter().map(|it| (it.location.line, it.location.column)).collect();
    assert_eq!(places, [(3, 9), (3, 15), (3, 21), (4, 31)]);
}

#[test]
fn only_the_first_missing_inputs_of_a_delegate_are_reported() {
    let fields = numbered(30, |number| format!("      - f{number}: required\n"));
    let [child] = alone(&format!("AGENT: Child\nFLOW:\n  ask:\n    GATHER:\n{fields}    THEN: COMPLETE"));
    let [parent] = alone("DELEGATE:\n  - AGENT: Child");
    assert_eq!(diagnostics(&[parent, child]).len(), 20);
}
