use crate::sandbox::Sandbox;
use crate::{CLOCK, FERRY};

#[test]
fn dot_is_the_default() {
    insta::assert_snapshot!(Sandbox::with("a.abl", FERRY).run("graph a.abl").output());
}

#[test]
fn each_agent_of_a_folder_has_a_frame() {
    insta::assert_snapshot!(Sandbox::with("a.abl", FERRY).and("b.abl", CLOCK).run("graph . --format mermaid").output());
}

#[test]
fn a_condition_stays_text() {
    let branch = "ON_RESULT:\n      - IF: day == \"<b>]\"\n        THEN: COMPLETE\n    THEN: tell";
    let sandbox = Sandbox::with("a.abl", CLOCK.replace("THEN: tell", branch));
    sandbox.run("graph a.abl").prints_parts(&[r#"day == \"<b>]\""];"#]);
    sandbox.run("graph a.abl --format mermaid").prints_parts(&["day == #34;#60;b#62;#93;#34;\"|"]);
}

#[test]
fn svg_is_a_finished_picture() {
    insta::assert_snapshot!(Sandbox::with("a.abl", FERRY).run("graph a.abl --format svg").output());
}
