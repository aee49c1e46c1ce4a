use std::fs;

use crate::FERRY;
use crate::sandbox::Sandbox;

const FIXTURE: &str = r#"// A plain sale.
(version: 1, turns: [
	(start: (), say: [ "How many bikes?" ]),   // the opening
	(text: "two", vars: (bikes: 2.0)),
	/* the fare */ (tool_result: {"fare": 90}, say_has: ["90 crowns"], say_lacks: ["pounds"], step: "confirm"),
])"#;

#[test]
fn an_update_changes_what_fails_and_nothing_else() {
    let saved = format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n"));
    let flow = FERRY.replace("many bikes", "many cycles").replace("crowns", "euros").replace("confirm", "offer_it");
    let sandbox = Sandbox::with("a.abl", flow).and("a.ron", &saved);
    sandbox.run("replay a.ron --update").prints("updated a.ron\n1 passed, 0 failed\n");
    let expected = saved.replace("many bikes", "many cycles").replace("90 crowns", "That is 90 euros.");
    assert_eq!(sandbox.read("a.ron"), expected.replace("confirm", "offer_it"));
}

#[test]
fn a_fixture_that_passes_is_not_touched() {
    let sandbox = Sandbox::with("a.abl", FERRY).and("a.ron", FIXTURE);
    let file = fs::File::options().write(true).open(sandbox.path("a.ron")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.run("replay . --update").prints("1 passed, 0 failed\n");
    assert_eq!(fs::metadata(sandbox.path("a.ron")).unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn what_a_fixture_forbids_and_inputs_that_no_longer_fit_are_left_to_its_author() {
    for flow in [FERRY.replace("crowns", "pounds"), FERRY.replace("type: integer", "type: email")] {
        let sandbox = Sandbox::with("a.abl", flow).and("a.ron", FIXTURE);
        sandbox.run("replay . --update").exits(1).prints_parts(&[
            "a.ron:5: turn 3",
            "Not updated",
            "0 passed, 1 failed",
        ]);
        assert_eq!(sandbox.read("a.ron"), FIXTURE);
    }
}
