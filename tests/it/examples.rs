use crate::sandbox::{Ran, Sandbox};

#[test]
fn the_fixtures_of_the_example_flows_pass() {
    let mut replay = Sandbox::new().command("replay flows");
    Ran::of(replay.current_dir(env!("CARGO_MANIFEST_DIR")), "").exits(0).prints_parts(&[" passed, 0 failed"]);
}
