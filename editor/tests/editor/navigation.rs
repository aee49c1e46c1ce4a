use serde_json::{Value as Json, json};

use crate::client::Client;
use crate::{FERRY, FERRY_YAML, STATION};

fn places(client: &mut Client, method: &str, name: &str, place: &str) -> Vec<String> {
    let found = client.ask(method, name, place, json!({})).unwrap();
    client.places(&found)
}

#[test]
fn each_kind_of_name_leads_to_its_definition() {
    let client = &mut Client::with(&[("f.abl", FERRY)]);
    for (place, definition) in [
        ("THEN: pri‸ce", "f.abl:20 price"),
        ("for {{riders‸}}", "f.abl:15 riders"),
        ("{{‸quote.price", "f.abl:25 quote"),
        ("CALL: ‸fare", "f.abl:5 fare"),
        ("TEMPLATE(‸farewell", "f.abl:8 farewell"),
    ] {
        assert_eq!(places(client, "definition", "f.abl", place), [definition]);
    }
    assert_eq!(client.ask("definition", "f.abl", "many ri‸ders", json!({})), Ok(Json::Null));

    let client = &mut Client::with(&STATION);
    assert_eq!(places(client, "definition", "desk.agent.abl", "TO: ‸Lockers"), ["agents/lockers.agent.abl:1 Lockers"]);
    assert_eq!(places(client, "definition", "agents/lockers.agent.abl", "‸unlock("), ["lockers.tools.abl:2 unlock"]);
    assert_eq!(places(client, "definition", "desk.rules", "\"‸open"), ["agents/lockers.agent.abl:8 open"]);
}

#[test]
fn references_leave_out_prose_and_parameters() {
    let client = &mut Client::with(&[("f.abl", FERRY), ("y/f.yaml", FERRY_YAML)]);
    let in_lines = [8, 15, 24, 26].map(|line| format!("f.abl:{line} riders"));
    assert_eq!(places(client, "references", "f.abl", "- ‸riders"), in_lines);
    let in_yaml = [9, 16, 18, 19].map(|line| format!("y/f.yaml:{line} riders"));
    assert_eq!(places(client, "references", "y/f.yaml", "name: ‸riders"), in_yaml);
    let uses = client.ask("references", "f.abl", "‸leave:", json!({"context": {"includeDeclaration": false}})).unwrap();
    assert_eq!(client.places(&uses), ["f.abl:27 leave"]);
}

#[test]
fn hover_shows_a_definition_with_its_comment_and_explains_a_diagnostic() {
    let mut client = Client::with(&[("f.abl", FERRY.replace("THEN: leave", "THEN: gone"))]);
    let mut hover = |place| client.ask("hover", "f.abl", place, json!({})).unwrap()["contents"]["value"].clone();
    let field = "# Children count too.\n- riders: required\n  type: integer\n  prompt: \"How many riders?\"";
    assert_eq!(hover("for {{‸riders"), format!("variable `riders`, at `f.abl:15`\n\n```abl\n{field}\n```"));
    assert!(hover("‸gone").as_str().unwrap().contains("does not declare\n\n---\n\n`DANGLING_STEP_REF`: "));
}

#[test]
fn hover_says_what_a_key_means_where_it_stands() {
    let handler = "ON_ERROR:\n  - TYPE: default\n    THEN: COMPLETE\n";
    let text = FERRY.replace("  ask:", "  tools:") + handler;
    let mut client = Client::with(&[("f.abl", &*text), ("y/f.yaml", FERRY_YAML)]);
    for (file, place, expected) in [
        ("f.abl", "‸FLOW", Some("key `FLOW`\n\nThe steps.")),
        ("f.abl", "GATHER‸:", Some("Asks for these fields")),
        ("f.abl", "ty‸pe: integer", Some("The kind of answer")),
        ("f.abl", "‸TYPE: default", Some("The error that this handles")),
        ("f.abl", "‸THEN: price", Some("Where to go next")),
        ("f.abl", "default\n    ‸THEN", Some("`RETRY_STEP`")),
        ("f.abl", "‸AS: quote", Some("The variable for the result")),
        ("y/f.yaml", "‸prompt:", Some("The question")),
        ("y/f.yaml", "‸reasoning:", Some("Write `false`")),
        ("f.abl", "type: ‸integer", None),
    ] {
        let hover = client.ask("hover", file, place, json!({})).unwrap();
        let shown = hover["contents"]["value"].as_str();
        assert!(
            expected.map_or(shown.is_none(), |it| shown.is_some_and(|shown| shown.contains(it))),
            "{place}: {hover}"
        );
    }
}

#[test]
fn the_outline_nests_fields_in_steps_in_sections() {
    fn drawn(symbols: &Json) -> String {
        let draw =
            |it: &Json| format!("{}({})", it["name"].as_str().unwrap(), drawn(&it["children"])).replace("()", "");
        symbols.as_array().unwrap().iter().map(draw).collect::<Vec<_>>().join(" ")
    }
    let mut client = Client::with(&[("f.abl", FERRY), ("y/f.yaml", FERRY_YAML)]);
    let mut outline = |name| drawn(&client.ask("documentSymbol", name, "", json!({})).unwrap());
    assert_eq!(outline("f.abl"), "Ferry GOAL TOOLS(fare) TEMPLATES(farewell) FLOW(ask(riders) price leave)");
    assert_eq!(outline("y/f.yaml"), "Ferry goal flow(ask(riders) price)");
}
