use crate::sandbox::Sandbox;

#[test]
fn a_code_in_any_case_gives_its_meaning_and_both_examples() {
    insta::assert_snapshot!(Sandbox::new().run("explain invalid_handoff_target").output());
}

#[test]
fn with_no_code_all_are_listed_by_subject() {
    Sandbox::new().run("explain").prints_parts(&["Documents", "error    SYNTAX_ERROR: ", "Voice", "warning  W210: "]);
}

#[test]
fn an_unknown_code_suggests_the_nearest_and_exits_2() {
    Sandbox::new().run("explain FLOW_STEP_NO_EXTI").exits(2).remarks(&["did you mean `FLOW_STEP_NO_EXIT`?"]);
    Sandbox::new().run("explain reentry").exits(2).remarks(&["did you mean `FLOW_REENTRY_WITHOUT_CLEAR`?"]);
    Sandbox::new().run("explain zzz").exits(2).remarks(&["no code `zzz`: `gatherflow explain` lists"]);
}
