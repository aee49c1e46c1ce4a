use serde_json::json;

use crate::client::{Client, applied};
use crate::{DESK, FERRY, FERRY_YAML, LOCKERS, STATION};

const FILE: &str = "ferry.agent.abl";

#[test]
fn unsaved_text_is_checked_with_columns_in_utf_16_whatever_the_line_ends() {
    let mut client = Client::with(&[(FILE, FERRY)]);
    let wrong = FERRY.replace("for {{riders}}", "for {{ridrs}}");
    for text in [wrong.replace('\n', "\r\n"), format!("\u{feff}{wrong}"), wrong] {
        client.edit(FILE, &text);
        let messages = client.sees(FILE, &["UNDEFINED_TEMPLATE_VAR ridrs"]);
        assert_eq!(messages, ["nothing declares or sets `ridrs`\ndid you mean `riders`?"]);
    }
    client.close(FILE);
    client.sees(FILE, &[]);
}

#[test]
fn a_quick_fix_is_the_compilers_or_its_guess_at_a_spelling() {
    let mut client = Client::empty();
    for (right, wrong, is_certain) in [
        ("REASONING: false\n    GATHER", "REASONING: no\n    GATHER", true),
        ("THEN: leave", "THEN: leav", false),
        ("THEN: leave", "THEN: lea-ve", false),
        ("type: integer", "type: intger", false),
        ("prompt:", "promt:", false),
        ("{{quote.price}}", "{{quot.price}}", false),
    ] {
        client.edit(FILE, &FERRY.replace(right, wrong));
        let actions = client.ask("codeAction", FILE, wrong, json!({})).unwrap();
        assert_eq!(
            (&*client.after(&actions[0]["edit"])[FILE], &actions[0]["isPreferred"]),
            (FERRY, &json!(is_certain))
        );
    }
}

#[test]
fn an_edit_to_one_file_shows_in_the_others_of_its_flow() {
    let mut client = Client::with(&STATION);
    client.edit("agents/lockers.agent.abl", LOCKERS);
    client.sees("agents/lockers.agent.abl", &[]);
    client.edit("desk.agent.abl", &DESK.replace("ticket", "token"));
    client.sees("agents/lockers.agent.abl", &["UNDEFINED_CONDITION_VAR ticket", "UNDEFINED_TEMPLATE_VAR ticket"]);
    client.close("desk.agent.abl");
    client.write("lockers.tools.abl", "\u{feff}TOOLS: 1\n  unlock(code: string)\n");
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    client.sees("lockers.tools.abl", &["INVALID_VALUE 1"]);
    client.sees("agents/lockers.agent.abl", &[]);
}

#[test]
fn flows_that_only_lie_side_by_side_stay_apart() {
    let copies = ["old", "new"].map(|folder| STATION.map(|(name, text)| (format!("{folder}/{name}"), text)));
    let mut client = Client::with(copies.as_flattened());
    for name in ["ferry.agent.abl", "barge.agent.abl"] {
        client.write(name, &FERRY.replace("riders", "ticket"));
    }
    let found = client.ask("references", "ferry.agent.abl", "- ‸ticket", json!({})).unwrap();
    assert_eq!(client.places(&found), [8, 15, 24, 26].map(|line| format!("ferry.agent.abl:{line} ticket")));
    let found = client.ask("references", "new/desk.agent.abl", "ticket:", json!({})).unwrap();
    let places = client.places(&found);
    assert!(places.iter().all(|place| place.starts_with("new/")), "{places:?}");
    assert!(places.contains(&"new/agents/lockers.agent.abl:11 ticket".to_owned()));
}

#[test]
fn another_programs_locales_and_rules_are_not_the_flows() {
    let mut client = Client::with(&[("locales/en/menu.json", r#"{"file": {"open": "Open"}}"#), ("flows/f.abl", FERRY)]);
    client.write("storage.rules", "rules_version = '2';");
    let edit = client.ask("rename", "flows/f.abl", "‸leave:", json!({"newName": "part"})).unwrap();
    assert_eq!(client.after(&edit)["flows/f.abl"], FERRY.replace("leave", "part"));
}

#[test]
fn an_untitled_document_is_checked_and_another_programs_yaml_is_not() {
    let mut client = Client::empty();
    client.edit("compose.yaml", "services: [");
    client.edit("untitled:Untitled-1", &FERRY_YAML.replace("then: price", "then: nowhere"));
    client.sees("untitled:Untitled-1", &["DANGLING_STEP_REF nowhere"]);
    assert_eq!(client.ask("documentSymbol", "compose.yaml", "", json!({})), Ok(json!(null)));
}

#[test]
fn saving_verifies_and_the_findings_go_when_the_text_changes() {
    let mut client = Client::with(&[("ferry.rules", "always: step != \"leave\"")]);
    client.edit(FILE, FERRY);
    client.sees(FILE, &[]);
    client.tell_of("didSave", FILE);
    let messages = client.sees(FILE, &["violation leave:", "endless_retry ask:"]);
    assert!(messages[0].starts_with("`step != \"leave\"` does not hold\n") && messages[0].contains("How many riders?"));
    client.edit(FILE, &format!("# Moved down.\n{FERRY}"));
    client.sees(FILE, &[]);

    client.write("ferry.rules", "always: step != \"left\"");
    client.tell_of("didSave", FILE);
    assert!(client.sees(FILE, &["not_verified AGENT: Ferry"])[0].contains("names the step `left`"));
}

#[test]
fn a_flow_with_no_first_agent_is_verified_from_the_one_that_was_saved() {
    let barge = "AGENT: Barge\nGOAL: Wave.\nFLOW:\n  wave:\n    REASONING: false\n    THEN: COMPLETE\n";
    let mut client = Client::with(&[("barge.abl", barge), ("all.rules", "always: step != \"leave\"")]);
    client.edit(FILE, FERRY);
    client.tell_of("didSave", FILE);
    client.sees(FILE, &["violation leave:", "endless_retry ask:"]);
}

#[test]
fn formatting_is_one_edit_of_the_lines_that_differ() {
    let mut client = Client::empty();
    let untidy = FERRY.replace("    THEN: price", "    THEN:   price  ");
    client.edit(FILE, &untidy);
    let edits = client.ask("formatting", FILE, "", json!({})).unwrap();
    assert_eq!((&edits[0]["newText"], &*applied(&untidy, &edits)), (&json!("    THEN: price\n"), FERRY));
    client.edit(FILE, "agent: [");
    assert!(client.ask("formatting", FILE, "", json!({})).unwrap_err().contains("not valid YAML"));
}

#[test]
fn every_request_is_answered_at_every_stage_of_typing() {
    let mut client = Client::empty();
    for text in [FERRY.replace('\n', "\r\n"), FERRY_YAML.to_owned()] {
        for (end, _) in text.char_indices().step_by(7) {
            let position = client.edit(FILE, &format!("{}‸", text.get(..end).unwrap()));
            for method in ["completion", "hover", "definition", "references", "documentSymbol", "codeAction"] {
                client.ask_at(method, FILE, position.clone(), json!({})).unwrap();
            }
            for method in ["rename", "formatting"] {
                let _ = client.ask_at(method, FILE, position.clone(), json!({"newName": "other"}));
            }
        }
    }
    let far = json!({"line": 4_000_000_000_u32, "character": 9});
    client.ask_at("hover", FILE, far, json!({})).unwrap();
    assert!(client.ask_at("hover", FILE, json!({"line": -1}), json!({})).unwrap_err().contains("position"));
    assert!(client.request("textDocument/moniker", json!({})).unwrap_err().contains("no method"));
}
