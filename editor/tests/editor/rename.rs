use serde_json::json;

use crate::client::Client;
use crate::{DESK, FERRY, FERRY_YAML, STATION};

fn renamed(text: &str, place: &str, new: &str) -> Result<String, String> {
    let mut client = Client::with(&[("f.abl", text)]);
    let edit = client.ask("rename", "f.abl", place, json!({"newName": new}))?;
    Ok(client.after(&edit).remove("f.abl").unwrap())
}

/// In `marked`, each `§` is a name that changes from `old` to `new`. Where `old` is written out, it must stay.
#[track_caller]
fn check(marked: &str, old: &str, new: &str) {
    let text = marked.replace('§', old);
    let place = format!("{}‸", marked.split('§').next().unwrap());
    assert_eq!(renamed(&text, &place, new), Ok(marked.replace('§', new)));
}

#[test]
fn a_field_changes_in_expressions_and_templates_and_not_in_prose() {
    let marked = FERRY.replace("{{riders}}", "{{§}}").replace("- riders", "- §").replace(": riders", ": §");
    check(&marked, "riders", "party");
    check(&marked.replace('\n', "\r\n"), "riders", "n");
    let in_yaml = FERRY_YAML.replace("{{riders", "{{§").replace("{{ riders", "{{ §").replace(": riders", ": §");
    check(&in_yaml, "riders", "party");
}

#[test]
fn a_variable_changes_wherever_the_language_can_name_it() {
    let marked = r#"AGENT: Scales
GOAL: "Weigh the load."
MESSAGES:
  gather_field_label_§: "load"
MEMORY:
  session:
    - §
CONSTRAINTS:
  - REQUIRE: § < 900
    ON_FAIL:
      COLLECT: [§]
ON_ERROR:
  - TYPE: validation_error
    RESPOND: "{{error.field == '§' ? 'The load' : 'It'}} failed {{_validation_retries.§}} times."
ESCALATE:
  context_for_human: [§]
FLOW:
  load:
    REASONING: false
    CLEAR: [§]
    GATHER:
      - §: required
        type: number
      - axles: required
        type: integer
        max: § / 2
        depends_on: [§]
        activation: progressive
    THEN: sum
  sum:
    REASONING: false
    SET:
      § = session.§ + session.data.values.§
      note = {load: §, text: "load\t\"{{§}}\""}
    TRANSFORM: session.list AS load INTO heavy
      FILTER: load.kilos > session.§
      SORT_BY: load desc
    RESPOND: "{{#if §}}{{note.load}} {{'load'}}{{/if}}{{#each heavy}}{{session.§}}{{/each}}"
    THEN: COMPLETE
"#;
    check(marked, "load", "cargo");
}

#[test]
fn steps_tools_and_templates_change_with_their_uses() {
    let with_list =
        FERRY.replace("FLOW:\n", "ON_ERROR:\n  - TYPE: default\n    THEN: BACKTRACK §\nFLOW:\n  steps: ask -> §\n");
    check(&with_list.replace("THEN: price", "THEN: §").replace("  price:\n", "  §:\n"), "price", "quote");
    check(&FERRY.replace("  ask:", "  §:"), "ask-first", "ask");
    check(&FERRY.replace("fare(", "§(").replace("CALL: fare", "CALL: §"), "fare", "get_fare");
    check(&FERRY.replace("farewell", "§"), "farewell", "bye");
}

#[test]
fn an_argument_that_was_taken_from_the_variable_is_written_out() {
    let implicit = FERRY.replace("      WITH:\n        riders: riders\n", "");
    assert!(renamed(&implicit, "- ‸riders", "party").unwrap().contains("CALL: fare(riders: party)\n"));
    let second =
        implicit.replace("fare(riders", "fare(deck: string, riders").replace("CALL: fare", "CALL: fare(\"top\")");
    assert!(renamed(&second, "- ‸riders", "party").unwrap().contains("CALL: fare(\"top\", riders: party)\n"));
}

#[test]
fn other_agents_catalogues_and_rules_change_too() {
    let mut client = Client::with(&STATION);
    for (file, place, old, kept) in [
        ("desk.agent.abl", "‸ticket:", "ticket", &["Which ticket", "Qué ticket", "The ticket"][..]),
        ("lockers.tools.abl", "‸unlock", "unlock", &[]),
        ("agents/lockers.agent.abl", "‸open:", "open", &["is open", "opened"]),
        ("desk.agent.abl", "‸Lockers", "Lockers", &[]),
    ] {
        let edit = client.ask("rename", file, place, json!({"newName": "NEW"})).unwrap();
        let after = client.after(&edit);
        for (name, text) in STATION {
            let expected =
                kept.iter().fold(text.replace(old, "NEW"), |text, kept| text.replace(&kept.replace(old, "NEW"), kept));
            assert_eq!(after[name], expected);
        }
    }
}

#[test]
fn a_step_is_renamed_in_its_own_agent_unless_a_rule_means_anothers_too() {
    let two = format!("{FERRY}{}", FERRY.replace("AGENT: Ferry", "AGENT: Barge"));
    let first_only = two.replacen("THEN: leave", "THEN: part", 1).replacen("leave:", "part:", 1);
    assert_eq!(renamed(&two, "‸leave:", "part"), Ok(first_only));
    let mut client = Client::with(&[("f.abl", &*two), ("f.rules", "always: step != \"leave\"")]);
    let refusal = client.ask("rename", "f.abl", "‸leave:", json!({"newName": "part"})).unwrap_err();
    assert!(refusal.contains("at f.rules:1, a rule also means"), "{refusal}");
}

#[test]
fn a_label_may_move_among_the_sorted_keys_of_a_catalogue() {
    let labels = r#"{"gather_field_label_riders": "viajeros", "gather_field_label_deck": "cubierta"}"#;
    let mut client = Client::with(&[("f.abl", FERRY), ("locales/es/_shared.json", labels)]);
    let edit = client.ask("rename", "f.abl", "- ‸riders", json!({"newName": "crew"})).unwrap();
    assert_eq!(client.after(&edit)["locales/es/_shared.json"], labels.replace("riders", "crew"));
}

#[test]
fn a_name_that_is_invalid_taken_or_reserved_is_refused() {
    for (place, new, reason) in [
        ("- ‸riders", "2nd", "is no name"),
        ("- ‸riders", "a b", "is no name"),
        ("- ‸riders", "", "is no name"),
        ("- ‸riders", "quote", "already in use, at f.abl:25"),
        ("- ‸riders", "input", "already means something"),
        ("- ‸riders", "null", "already means something"),
        ("- ‸riders", "maximum", "a hint to the kind of answer"),
        ("‸ask:", "leave", "already in use"),
        ("‸ask:", "Complete", "already means something"),
        ("‸ask:", "entry_point", "would do something else"),
        ("many ‸riders", "people", "only a step"),
    ] {
        let refusal = renamed(FERRY, place, new).unwrap_err();
        assert!(refusal.contains(reason), "{new}: {refusal}");
    }
}

#[test]
fn a_name_that_more_depends_on_is_refused() {
    let transform = "TRANSFORM: session.seats AS party INTO free\n      FILTER: party.size > riders\n    THEN: leave";
    for (part, changed, place, reason) in [
        ("THEN: leave", "THEN: gone", "- ‸riders", "mend the error at f.abl:27"),
        ("THEN: leave", transform, "- ‸riders", "would do something else"),
        ("{{quote.price}}", "{{#each quote}}{{riders}}{{/each}}", "- ‸riders", "may be a key of the item"),
        ("{{quote.price}}", "{{session.tier}}", "‸tier", "comes from outside"),
        ("      AS: quote", "    SET: price = 0", "SET: ‸price", "a call with no `AS`"),
        ("      AS: quote", "    SET: language = \"es\"", "‸language", "the engine has a variable"),
        (
            "\n\nTEMPLATES",
            "\n    type: http\n    method: GET\n    endpoint: \"https://example.com\"\n    auth: bearer\nTEMPLATES",
            "‸fare(",
            "auth_profile",
        ),
    ] {
        let refusal = renamed(&FERRY.replace(part, changed), place, "party").unwrap_err();
        assert!(refusal.contains(reason), "{changed}: {refusal}");
    }
}

fn renamed_rules(rules: &str, place: &str, new: &str) -> Result<String, String> {
    let mut client = Client::with(&[("f.abl", FERRY), ("f.rules", rules)]);
    let edit = client.ask("rename", "f.abl", place, json!({"newName": new}))?;
    Ok(client.after(&edit).remove("f.rules").unwrap())
}

#[test]
fn a_rule_changes_only_where_it_means_the_thing() {
    for (marked, place) in [
        (r#"always: "§" == step || step == "ask" && "leave" != quote.pier.name"#, "‸leave"),
        ("always: step NOT IN [\n  'ask',\n  # 'leave'\n  '§'] OR VISITED('§') OR step IS SET", "‸leave"),
        (r#"always: SAID("a \" riders") OR session.data.values.§ > 0"#, "- ‸riders"),
        ("always: asking == '§' IMPLIES tool.args.riders != §", "- ‸riders"),
    ] {
        let (_, old) = place.split_once('‸').unwrap();
        assert_eq!(renamed_rules(&marked.replace('§', old), place, "n"), Ok(marked.replace('§', "n")));
    }
}

#[test]
fn a_rename_that_could_change_what_a_rule_holds_is_refused() {
    for (rules, place, new, reason) in [
        ("always: step.startsWith('le') IMPLIES riders > 0", "‸leave:", "part", "at f.rules:1, a rule tests"),
        ("always: tool.name contains 'far'", "‸fare(", "cost", "a rule tests"),
        ("always: riders IS SET", "- ‸riders", "status", "would do something else"),
        ("always: nope > 1", "‸leave:", "part", "mend the rules first"),
    ] {
        let refusal = renamed_rules(rules, place, new).unwrap_err();
        assert!(refusal.contains(reason), "{rules}: {refusal}");
    }
}

#[test]
fn agents_that_share_a_catalogue_or_rules_change_together() {
    let barge = FERRY.replace("AGENT: Ferry", "AGENT: Barge");
    let catalogue = r#"{"Safe trip, all {{riders}} of you.": "Buen viaje a los {{riders}}."}"#;
    for (name, text) in [("locales/es/_shared.json", catalogue), ("all.rules", "always: riders != 0")] {
        let mut client = Client::with(&[("ferry.abl", FERRY), ("barge.abl", &barge), (name, text)]);
        let edit = client.ask("rename", "ferry.abl", "- ‸riders", json!({"newName": "party"})).unwrap();
        let after = client.after(&edit);
        assert_eq!(after[name], text.replace("riders", "party"));
        assert_eq!(after["barge.abl"], after["ferry.abl"].replace("AGENT: Ferry", "AGENT: Barge"));
    }
}

#[test]
fn an_agent_with_its_own_catalogue_is_refused_by_the_files_name() {
    let mut client = Client::with(&[("f.abl", FERRY), ("locales/es/ferry.json", "{}")]);
    let refusal = client.ask("prepareRename", "f.abl", "‸Ferry", json!({})).unwrap_err();
    assert!(refusal.contains("locales/es/ferry.json is named after it"), "{refusal}");
}

#[test]
fn a_name_that_a_handoff_treats_otherwise_is_refused() {
    let with_note = format!("{DESK}ON_START:\n  SET: note = 1\n");
    for (place, new, reason) in [
        ("‸note", "_note", "leaves behind"),
        ("‸note", "handoff_note", "leaves behind"),
        ("‸ticket:", "query", "last message"),
    ] {
        let refusal = renamed(&with_note, place, new).unwrap_err();
        assert!(refusal.contains(reason), "{new}: {refusal}");
    }
    assert_eq!(renamed(&with_note, "‸note", "query"), Ok(with_note.replace("note", "query")));
}
