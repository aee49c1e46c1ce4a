//! `SECURE_INPUT` reaches the tool and nothing else.

use gatherflow_conformance::Fixture;
use serde_json::json;

use super::{KENNEL, TOLL, send_keyed};
use crate::testing::{Site, TestServer};

const CARD: &str = "378282246310005";
const MISTYPED: &str = "378282246310006";
const CODE: &str = "905317";

on_both_stores! {
    secure_input_reaches_the_client_and_never_the_store: TOLL,
    on_another_server_a_half_collected_input_starts_again: TOLL,
}

/// Goes as far as the call, by each kind of input that can carry digits.
async fn key_in_card(server: &TestServer) -> String {
    let session = server.start(json!({"channel": "voice"})).await;
    send_keyed(server, &session, "a", json!({"text": MISTYPED})).await;
    send_keyed(server, &session, "b", json!({"dtmf": CARD})).await;
    let call = send_keyed(server, &session, "c", json!({"secure": CODE})).await;
    assert_eq!(call.json()["turn"]["tool"]["args"], json!({"pan": CARD, "code": CODE}));
    assert_eq!(send_keyed(server, &session, "c", json!({"secure": CODE})).await.text, call.text);
    session
}

async fn pay(server: &TestServer, session: &str) {
    let echo = json!({"state": "taken", "ref": "T-81", "card": {"number": CARD}, CODE: true});
    let paid = send_keyed(server, session, "d", json!({"tool_result": echo})).await;
    assert_eq!(paid.json()["turn"]["say"][0], "Paid, reference T-81.");
}

async fn secure_input_reaches_the_client_and_never_the_store(site: Site) {
    let server = site.serve().await;
    let session = key_in_card(&server).await;
    let elsewhere = site.serve().await.get(&session).await.json();
    assert_eq!(elsewhere["turn"]["tool"], json!({"id": 1, "name": "charge"}));
    pay(&server, &session).await;

    assert!(site.has_stored("T-81").await);
    for digits in [CARD, MISTYPED, CODE] {
        assert!(!site.has_stored(digits).await, "{digits}");
    }
}

async fn on_another_server_a_half_collected_input_starts_again(site: Site) {
    let (first, second) = (site.serve().await, site.serve().await);
    let session = first.start(json!({"channel": "voice"})).await;
    assert_eq!(first.say(&session, CARD).await["asking"], "code");
    assert_eq!(second.say(&session, CODE).await["asking"], "card");
    assert_eq!(first.say(&session, CARD).await["asking"], "code");
}

/// The session's fixture, and what it says when it is replayed.
async fn export(server: &TestServer, session: &str) -> (String, Vec<String>) {
    let text = server.get(&format!("{session}/fixture")).await.text;
    let catalog = server.service.catalog();
    let replayed = text.parse::<Fixture>().unwrap().replay(&catalog.choose(None).unwrap().program);
    let said = replayed.exchanges().iter().flat_map(|exchange| exchange.answer.clone().unwrap().say).collect();
    (text, said)
}

#[tokio::test]
async fn a_secure_call_exports_with_made_up_digits_that_take_the_same_path() {
    let site = Site::new(TOLL);
    let server = site.serve().await;
    let session = key_in_card(&server).await;
    pay(&server, &session).await;

    let (text, said) = export(&server, &session).await;
    let asked = "Key in the long number.";
    assert_eq!(said[..4], [asked, asked, "Now the code.", "Paid, reference T-81."]);
    assert!([CARD, MISTYPED, CODE].iter().all(|digits| !text.contains(digits)), "{text}");
}

#[tokio::test]
async fn a_code_with_a_rule_of_its_own_and_a_success_in_digits_export_on_the_same_path() {
    let flow = TOLL.replace("{ digits: 6..6 }", "{ digits: 6..6 }\n            VALIDATE: [ { regex: \"^90\" } ]");
    let site = Site::new(&flow.replace("[state, ref]", "[ref]").replace("\"taken\"", "\"00\""));
    let server = site.serve().await;
    let session = key_in_card(&server).await;
    server.send(&session, json!({"tool_result": {"state": "00", "ref": "T-81"}})).await;

    let (text, said) = export(&server, &session).await;
    assert_eq!(said.last().unwrap(), "Paid, reference T-81.", "{text}");
}

#[tokio::test]
async fn a_sensitive_value_exports_as_a_stand_in() {
    let site = Site::new(KENNEL);
    let server = site.serve().await;
    let session = server.start(json!({})).await;
    server.say(&session, "K740913").await;
    server.say(&session, "2").await;
    server.send(&session, json!({"tool_result": {"run": "B4"}})).await;

    let (text, said) = export(&server, &session).await;
    assert!(said.contains(&"Run B4 is yours.".to_owned()), "{said:?}");
    assert!(!text.contains("740913"), "{text}");
}
