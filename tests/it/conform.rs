use crate::FERRY;
use crate::sandbox::Sandbox;

const SPIN: &str = include_str!("flows/spin.agent.abl");

#[test]
fn a_sound_flow_passes_and_the_default_seed_is_fixed() {
    let sandbox = Sandbox::with("ferry.agent.abl", FERRY);
    let run = |options: &str| sandbox.run(&format!("conform ferry.agent.abl --cases 16 {options}"));
    run("").prints_parts(&[
        "same_bytes",
        "held on",
        "completed",
        "tool call",
        "16 conversations",
        "seed 0: no law broken",
    ]);
    assert_eq!(run("").output(), run("--seed 0").output());
}

#[test]
fn a_breach_exits_1_and_is_saved_as_a_fixture_that_replays() {
    let sandbox = Sandbox::with("spin.agent.abl", SPIN);
    sandbox
        .run("conform spin.agent.abl --cases 16 --channel chat --save out/failures")
        .exits(1)
        .prints_parts(&["FAILED turn_ends", "`route`", "flow> Small or large?", "large", "end> failed", "1 law broken"])
        .remarks(&["saved", "turn_ends.seed-0.ron"]);
    sandbox.run("replay out").prints("1 passed, 0 failed\n");
}

#[test]
fn vars_reach_the_conversation() {
    Sandbox::with("spin.agent.abl", SPIN)
        .run(r#"conform spin.agent.abl --cases 4 --vars {"size":"small"}"#)
        .prints_parts(&["completed 4", "never entered", "Spin.review", "4 turns"]);
}

#[test]
fn a_run_that_is_out_of_time_says_how_far_it_got() {
    Sandbox::with("ferry.agent.abl", FERRY)
        .run("conform ferry.agent.abl --cases 4000000000 --time 0")
        .prints_parts(&["1 conversation (time ran out before 4000000000)"]);
}

#[test]
fn a_bad_option_exits_2() {
    let sandbox = Sandbox::with("spin.agent.abl", SPIN);
    for (option, cause) in [
        ("--channel fax", "chat or voice"),
        ("--time soon", "seconds"),
        ("--cases 0", "--cases"),
        ("--vars [1]", "JSON object"),
    ] {
        sandbox.run(&format!("conform spin.agent.abl {option}")).exits(2).remarks(&[cause]);
    }
}
