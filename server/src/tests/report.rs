//! Reports on stored conversations, and rehearsals of them on new flows.

use serde_json::{Value as Json, json};
use tokio::task::spawn_blocking;

use super::{KENNEL, TALLY, TOLL};
use crate::reload::reload;
use crate::testing::{Site, TestServer};
use crate::{Filter, NewFlows, Report, StoreAccess, rehearse, report};

const CANOE: &str = include_str!("flows/canoe.agent.abl");
const CARD: &str = "5500000000000004";

on_both_stores! {
    each_kind_of_reply_is_counted_where_it_was_made: CANOE,
    a_rehearsal_names_the_first_turn_that_would_differ: CANOE,
}

/// A text is a reply in words. Returns the session's id.
async fn play(server: &TestServer, inputs: Json) -> String {
    let session = server.start(json!({"channel": "voice"})).await;
    for input in inputs.as_array().unwrap() {
        let reply = server.send(&session, if input.is_string() { json!({"text": input}) } else { input.clone() }).await;
        assert_eq!(reply.status, 200, "{input}: {}", reply.text);
    }
    session.rsplit('/').next().unwrap().to_owned()
}

fn access(site: &Site) -> StoreAccess {
    StoreAccess { location: site.config.store.clone(), encryption_keys: site.config.encryption_keys.clone() }
}

async fn report_on(site: &Site) -> Report {
    let access = access(site);
    spawn_blocking(move || report(&access, &Filter::default(), &|| {}).unwrap()).await.unwrap()
}

async fn rehearse_on(site: &Site, flow: &str) -> Json {
    site.write("main.agent.abl", flow);
    let (access, path) = (access(site), site.config.path.clone());
    let rehearsed = move || {
        let new = NewFlows { path: &path, agent: None, minds_words: false };
        rehearse(&access, &Filter::default(), &new, &|| {}).unwrap().json()
    };
    spawn_blocking(rehearsed).await.unwrap()
}

/// These keys of each object of `list`.
fn columns(list: &Json, keys: &[&str]) -> Json {
    list.as_array().unwrap().iter().map(|item| keys.iter().map(|key| item[key].clone()).collect::<Json>()).collect()
}

async fn each_kind_of_reply_is_counted_where_it_was_made(site: Site) {
    let server = site.serve().await;
    let (silence, hangup, held) = (json!({"no_input": true}), json!({"hangup": true}), json!({"tool_result": {}}));
    let timed_out = json!({"tool_error": {"subtype": "tool_timeout"}});
    play(&server, json!(["hire", "2", "yes", held])).await;
    play(&server, json!(["hire", silence, "say that again", "3", "yes", timed_out])).await;
    play(&server, json!(["kayak", "hire", "Heaps.", "4", "no", "5", "yes", held])).await;
    play(&server, json!(["hours", "hire", "heaps", "oodles", "heaps"])).await;
    play(&server, json!(["hire", "6", hangup])).await;
    play(&server, json!([])).await;

    let flow = report_on(&site).await.json()["flows"][0].take();
    let outcomes = json!({"completed": 2, "handed_off": 0, "escalated": 2, "abandoned": 1, "failed": 0, "open": 1});
    assert_eq!((&flow["outcomes"], &flow["unplayable"]), (&outcomes, &json!(0)));
    assert_eq!(columns(&flow["steps"], &["step", "reached"]), json!([["menu", 6], ["size", 5], ["hold", 3]]));
    let counts = ["asked", "tried", "first_try", "not_understood", "read_backs", "read_backs_refused", "silences"];
    assert_eq!(columns(&flow["fields"], &counts), json!([[7, 6, 5, 1, 0, 0, 0], [5, 5, 2, 4, 4, 1, 1]]));
    assert_eq!(columns(&flow["fields"], &["hang_ups", "escalations"]), json!([[0, 0], [1, 1]]));
    let replies = columns(&flow["fields"][1]["replies"], &["text", "count", "turn"]);
    assert_eq!(replies, json!([["heaps", 3, 4], ["oodles", 1, 5]]));
    assert_eq!(columns(&flow["tools"], &["tool", "calls", "errors"]), json!([["hold_canoes", 3, 1]]));
    assert_eq!(flow["tools"][0]["error_kinds"], json!([{"text": "tool_timeout", "count": 1}]));
    assert!(flow["tools"][0]["p95_ms"].is_u64());
}

#[tokio::test]
async fn versions_are_told_apart_and_their_fields_add_up() {
    let site = Site::new(TALLY);
    let server = site.serve().await;
    play(&server, json!(["heaps", "3"])).await;
    site.write("main.agent.abl", &TALLY.replace("  add:", "  sum:").replace("THEN: add", "THEN: sum"));
    reload(&server.service, &site.config).await;
    play(&server, json!(["4", "5"])).await;

    let flow = report_on(&site).await.json()["flows"][0].take();
    assert_eq!(columns(&flow["versions"], &["tried", "first_try"]), json!([[2, 2], [1, 0]]));
    assert_eq!(columns(&flow["fields"], &["field", "asked", "tried", "first_try"]), json!([["crates", 5, 3, 2]]));
    let steps = json!([["open", 2], ["count", 2], ["sum", 1], ["again", 2], ["add", 1]]);
    assert_eq!(columns(&flow["steps"], &["step", "reached"]), steps);
}

#[tokio::test]
async fn no_form_of_the_report_shows_a_secret_or_lets_a_reply_be_markup() {
    let site = Site::new(&KENNEL.replace("type: integer", "type: integer\n        max: 30"));
    let server = site.serve().await;
    let stray = format!("bill {CARD} please");
    let hostile = "<img src=x>\u{1b}[2J";
    play(&server, json!(["Z918", "K918273", "is K918273 in", stray, "try 5500 0000 0000 0005", hostile])).await;

    let report = report_on(&site).await;
    let fields = report.json()["flows"][0]["fields"].take();
    assert_eq!(columns(&fields, &["field", "not_understood"]), json!([["chip", 1], ["nights", 4]]));
    assert_eq!(fields[0]["replies"][0]["text"], Json::Null);
    let session = fields[0]["replies"][0]["session"].as_str().unwrap();
    for form in [report.to_string(), report.html(), report.json().to_string()] {
        let form = form.replace(session, "");
        assert!(["Z918", "918273", "5500", "\u{1b}"].iter().all(|secret| !form.contains(secret)), "{form}");
    }
    assert!(report.html().contains("&lt;img src=x&gt;") && !report.html().contains("<img"));
}

async fn a_rehearsal_names_the_first_turn_that_would_differ(site: Site) {
    let server = site.serve().await;
    play(&server, json!(["hire", "2", "yes", {"tool_result": {}}])).await;
    let many = play(&server, json!(["hire", "7", "yes", {"tool_result": {}}])).await;
    let keys = ["session", "turn", "step", "input", "was", "now"];

    let stricter = rehearse_on(&site, &CANOE.replace("max: 9", "max: 6")).await;
    let expected = json!([[many, 3, "size", "\"7\"", "reads back `canoes`", "asks for `canoes`"]]);
    assert_eq!((columns(&stricter["differences"], &keys), &stricter["alike"]), (expected, &json!(1)));

    let doubled = rehearse_on(&site, &CANOE.replace("count: canoes", "count: MUL(canoes, 2)")).await;
    assert_eq!(doubled["differences"][1]["now"], "calls it with another `count`");

    let reworded = rehearse_on(&site, &CANOE.replace("How many canoes?", "Canoes?")).await;
    assert_eq!((&reworded["different"], &reworded["reworded"]), (&json!(0), &json!(2)));
    let renamed = rehearse_on(&site, &CANOE.replace("menu", "front")).await;
    assert_eq!(renamed["alike"], 2);
}

#[tokio::test]
async fn a_rehearsal_finds_that_whoever_takes_over_would_be_told_less() {
    let telling = |names| format!("{CANOE}\nESCALATE:\n  context_for_human: [{names}]\n");
    let site = Site::new(&telling("canoes"));
    play(&site.serve().await, json!(["hire", "2", "yes", {"tool_error": {}}])).await;
    let less = rehearse_on(&site, &telling("")).await;
    assert_eq!(less["differences"][0]["now"], "passes on or remembers other values");
}

#[tokio::test]
async fn made_up_digits_raise_no_alarm_and_hide_no_change() {
    let site = Site::new(TOLL);
    let server = site.serve().await;
    let paid = json!({"tool_result": {"state": "taken", "ref": "A"}});
    play(&server, json!([{"secure": "1234"}, "say that again", {"secure": CARD}, {"secure": "770001"}, paid])).await;
    let fields = report_on(&site).await.json()["flows"][0]["fields"].take();
    assert_eq!(columns(&fields, &["field", "first_try", "not_understood"]), json!([["card", 0, 1], ["code", 1, 0]]));

    let narrower = TOLL.replace("{ digits: 6..6 }", "{ digits: 6..6 }\n            VALIDATE: [ { regex: \"^7700\" } ]");
    assert_eq!(rehearse_on(&site, &narrower).await["alike"], 1);
    let longer = rehearse_on(&site, &TOLL.replace("6..6", "7..7")).await;
    assert_eq!(columns(&longer["differences"], &["turn", "input"]), json!([[5, "(hidden)"]]));
}

#[tokio::test]
async fn a_stand_in_for_a_stray_secret_raises_no_alarm_and_hides_no_later_change() {
    let bounded = |max| TALLY.replace("type: integer", &format!("type: integer\n        max: {max}"));
    let verdicts = |found: Json| (columns(&found["unknowns"], &["turn"]), columns(&found["differences"], &["turn"]));
    // With no bound the card number is taken for the count. With one it is refused.
    for (flow, expected) in [(TALLY.to_owned(), (json!([[2]]), json!([]))), (bounded(50), (json!([]), json!([[3]])))] {
        let site = Site::new(&flow);
        let server = site.serve().await;
        play(&server, json!([format!("bill it to {CARD}"), "3"])).await;
        assert_eq!(verdicts(rehearse_on(&site, &bounded(2)).await), expected);
    }
}
