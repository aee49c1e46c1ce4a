use crate::sandbox::Sandbox;

#[test]
fn the_starter_is_clean_and_its_fixture_passes() {
    let sandbox = Sandbox::new();
    sandbox.run("new repairs").exits(0).prints_parts(&["gatherflow run repairs/starter.agent.abl"]);
    sandbox.run("check repairs --json").exits(0).prints("[]\n");
    sandbox.run("replay repairs").exits(0).prints_parts(&["1 passed, 0 failed"]);
}

#[test]
fn nothing_is_written_over() {
    let sandbox = Sandbox::with("starter.happy.ron", "mine");
    sandbox.run("new .").exits(2).remarks(&["already has a starter.happy.ron"]);
    assert_eq!(sandbox.read("starter.happy.ron"), "mine");
    assert!(!sandbox.path("starter.agent.abl").exists());
}
