//! A history holds every secret that was said, and is sent again with each request.

use serde_json::{Value as Json, json};

use super::{Client, HIRE, serve};
use crate::completions::progress::HistoryProgress;
use crate::service::SessionId;

const TOLL: &str = include_str!("../../tests/flows/toll.agent.abl");
const CARD: &str = "4242424242424242";

async fn marks(client: &Client<'_>) -> Json {
    let id = SessionId::parse(client.session.as_ref().unwrap().rsplit('/').next().unwrap()).unwrap();
    let (_, _, note) = client.server.service.look(&id).await.unwrap();
    json!(serde_json::from_str::<HistoryProgress>(&note).unwrap().marks)
}

#[tokio::test]
async fn a_secure_input_reaches_its_tool_and_not_even_a_digest_is_stored() {
    let (site, server, bank) = serve(TOLL).await;
    for mut client in [Client::named(&server, "a"), Client::unnamed(&server)] {
        client.play().await;
        client.add("user", "DTMF: 42424242");
        assert_eq!(client.say("DTMF: 42424242#").await, "Now the code.");
        client.say("DTMF: 737737").await;
        assert_eq!(client.run("gatherflow_continue", "ok").await, "Paid, reference R1.");
        assert_eq!(bank.charges().last(), Some(&json!({"pan": CARD, "code": "737737"})));
        assert!(marks(&client).await.as_array().unwrap().iter().take(3).all(|mark| mark[0].is_null()));
    }
    assert!(!site.has_stored("42424242").await && !site.has_stored("737737").await);
}

#[tokio::test]
async fn a_server_that_lacks_the_first_digits_asks_for_them_again() {
    let (site, server, bank) = serve(TOLL).await;
    let other = bank.serve(&site).await;
    let mut client = Client::named(&server, "a");
    client.play().await;
    client.say(CARD).await;
    client.guess("737").await;
    client.server = &other;
    assert_eq!(client.say("737737").await, "Key in the long number.");
    assert!(bank.charges().is_empty() && !site.has_stored("737737").await);
}

#[tokio::test]
async fn a_stray_card_number_is_in_no_mark_id_or_error() {
    let (site, server, _) = serve(HIRE).await;
    let mut client = Client::named(&server, CARD);
    client.play().await;
    client.say(&format!("my card is {CARD}")).await;
    client.say("purple").await;
    let id = client.add_result("{}");
    client.play().await;
    assert!(marks(&client).await[0][0].is_null() && !id.contains("4242") && !site.has_stored(CARD).await);
    for key in ["model", "messages", "metadata", "stream", "n"] {
        let mut client = client.clone();
        client.body[key] = CARD.into();
        let error = client.response().await["error"].take();
        assert!(error.is_object() && !error.to_string().contains(CARD), "{error}");
    }
}
