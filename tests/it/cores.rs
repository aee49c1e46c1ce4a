//! The commands that use every core give the same bytes on any number of them.

use std::collections::BTreeMap;
use std::fs;

use crate::FERRY;
use crate::sandbox::{Ran, Sandbox};

const SPIN: &str = include_str!("flows/spin.agent.abl");

/// Runs a command on one thread and on four, and compares what it prints and what it leaves in `out`.
#[track_caller]
fn assert_same_on_one_and_four(sandbox: impl Fn() -> Sandbox, arguments: &str, status: i32, least_files: usize) {
    let [one, four] = ["1", "4"].map(|threads| {
        let sandbox = sandbox().and("out/.keep", "");
        let ran = Ran::of(sandbox.command(arguments).env("RAYON_NUM_THREADS", threads), "");
        let output = ran.exits(status).remarks(&[]).output();
        let entries = fs::read_dir(sandbox.path("out")).unwrap().map(Result::unwrap);
        let files = entries.map(|entry| (entry.file_name(), fs::read_to_string(entry.path()).unwrap()));
        (output, files.collect::<BTreeMap<_, _>>())
    });
    assert!(!one.0.is_empty() && one.1.len() > least_files, "{one:?}");
    assert_eq!(one, four);
}

#[test]
fn replay_reports_in_one_order() {
    let add = |sandbox: Sandbox, bikes: u32| {
        let turns = format!(r#"(start: ()), (text: "{bikes}", vars: {{"bikes": {}}})"#, bikes % 20);
        sandbox.and(&format!("a.{bikes}.ron"), format!("(version: 1, turns: [{turns}])"))
    };
    let sandbox = || (1..60).fold(Sandbox::with("a.abl", FERRY), add);
    assert_same_on_one_and_four(sandbox, "replay . --coverage --junit out/junit.xml --lcov out/lcov.info", 1, 2);
}

#[test]
fn conform_counts_and_shrinks_alike() {
    assert_same_on_one_and_four(|| Sandbox::with("a.abl", SPIN), "conform a.abl --cases 48 --save out", 1, 1);
}

#[test]
fn generate_writes_the_same_fixtures() {
    let booking = include_str!("../../flows/table-booking/booking.agent.abl");
    assert_same_on_one_and_four(|| Sandbox::with("a.abl", booking), "generate a.abl --out out", 0, 3);
}
