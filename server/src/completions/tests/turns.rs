//! A turn is applied once, and only if it was kept.

use std::time::Duration;

use futures_util::future::join_all;
use gatherflow_engine::inspect::split_mix;
use serde_json::json;

use super::{Bank, Client, DAY, GREETING, HIRE, HOW_MANY, TWO, serve};
use crate::service::SessionId;
use crate::testing::Site;

#[tokio::test]
async fn an_abandoned_turn_leaves_no_trace() {
    let (site, server, bank) = serve(HIRE).await;
    let mut client = Client::named(&server, "a");
    client.play().await;
    let before = site.stored_text().await;
    for words in ["purple", "purple", "purple", "operator", "May 1st 2099"] {
        client.guess(words).await;
    }
    assert_eq!(site.stored_text().await, before);
    assert_eq!(client.say(DAY).await, HOW_MANY);
    assert_eq!(client.guess("twenty").await["content"], "I heard 20. Is that right?");
    assert_eq!(client.say("twenty two").await, "I heard 22. Is that right?");
    assert_eq!(client.guess("yes").await["tool_calls"][0]["function"]["name"], "gatherflow_continue");
    assert_eq!(client.say("yes, sorry, no, two").await, TWO);
    assert!(bank.charges().is_empty());
    assert!(!server.get("/metrics").await.text.contains("retries_total{flow=\"main\",field=\"day\"}"));
}

async fn racing_retries_on_two_servers_pay_once(site: Site) {
    let bank = Bank::default();
    let servers = [bank.serve(&site).await, bank.serve(&site).await];
    for (paid, client) in [(1, Client::named(&servers[0], "a")), (2, Client::unnamed(&servers[0]))] {
        let mut client = client.at_read_back().await;
        client.say("yes").await;
        client.add_result("ok");
        let retries = servers.iter().cycle().take(8).map(|server| Client { server, ..client.clone() });
        let replies = join_all(retries.map(async |mut retry| retry.ask().await)).await;
        assert!(replies.iter().all(|reply| reply["tool_calls"][0]["function"]["name"] == "unlock"), "{replies:?}");
        assert_eq!(bank.charges(), vec![json!({"bikes": 2, "day": "2099-03-09"}); paid]);
    }
}

#[tokio::test]
async fn racing_retries_pay_once_on_sqlite() {
    racing_retries_on_two_servers_pay_once(Site::new(HIRE)).await;
}

#[tokio::test]
async fn racing_retries_pay_once_on_postgres() {
    if let Some(site) = crate::tests::postgres::site(HIRE).await {
        racing_retries_on_two_servers_pay_once(site).await;
    }
}

#[tokio::test]
async fn callers_with_the_same_words_have_a_session_each() {
    let (_site, server, bank) = serve(HIRE).await;
    let mut sessions = std::collections::BTreeSet::new();
    let named = ["a", "b"].map(|name| Client::named(&server, name));
    for mut client in named.into_iter().chain([Client::unnamed(&server), Client::unnamed(&server)]) {
        client.body["user"] = "the same person".into();
        let mut client = client.at_read_back().await;
        client.pay().await;
        sessions.insert(client.session.unwrap());
    }
    assert_eq!((sessions.len(), bank.charges().len()), (4, 4));
}

#[tokio::test]
async fn a_yes_that_is_taken_back_before_any_reply_pays_nothing() {
    let (_site, server, bank) = serve(HIRE).await;
    let mut client = Client::named(&server, "a").at_read_back().await;
    client.say("yes").await;
    client.messages().last_mut().unwrap()["content"].take();
    client.add_result("CANCELLED");
    assert_eq!(client.say("sorry, no, three").await, "I heard 3. Is that right?");
    assert!(bank.charges().is_empty());
}

#[tokio::test]
async fn a_client_that_never_speculates_needs_no_extra_call() {
    let (_site, server, bank) = serve(HIRE).await;
    let mut client = Client::named(&server, "a");
    client.body["metadata"]["speculative"] = "false".into();
    let client = client.at_read_back().await;
    assert_eq!(client.stored().await["revision"], 3);
    let first = client.guess("yes").await;
    assert_eq!((&first["content"], &first), (&json!("One moment."), &client.guess("yes").await));
    assert_eq!(bank.charges().len(), 1);
}

#[tokio::test]
async fn a_history_that_goes_back_or_elsewhere_is_refused() {
    let (_site, server, _) = serve(HIRE).await;
    let mut client = Client::named(&server, "a").at_read_back().await;
    client.guess("no").await;
    assert_eq!(Client::named(&server, "a").refusal().await, "history_out_of_step");
    client.messages()[4]["content"] = "five".into();
    client.add("user", "yes");
    assert_eq!(client.refusal().await, "history_out_of_step");
}

#[tokio::test]
async fn an_erased_conversation_is_not_played_again() {
    let (_site, server, bank) = serve(HIRE).await;
    for client in [Client::named(&server, "a"), Client::unnamed(&server)] {
        let mut client = client.at_read_back().await;
        client.pay().await;
        server.request(reqwest::Method::DELETE, client.session.as_ref().unwrap()).send().await.unwrap();
        client.add_result("{}");
        assert_eq!(client.refusal().await, "unknown_session");
    }
    assert_eq!(bank.charges().len(), 2);
}

#[tokio::test]
async fn the_id_of_a_conversation_that_has_expired_begins_a_new_one_and_the_old_is_still_kept() {
    let (mut site, bank) = (Site::new(HIRE), Bank::default());
    site.config.keep = Some(Duration::from_secs(3600));
    let server = bank.serve(&site).await;
    let mut kept = Vec::new();
    // The tenth is the first whose number sorts before an earlier one's.
    for _ in 0..11 {
        let mut client = Client::named(&server, "a").at_read_back().await;
        client.pay().await;
        let session = client.session.clone().unwrap();
        server.service.delete(&SessionId::parse(session.rsplit('/').next().unwrap()).unwrap()).await.unwrap();
        client.add_result("{}");
        assert_eq!(client.refusal().await, "unknown_session");
        assert!(!kept.contains(&session), "{session}");
        kept.push(session);
    }
    assert_eq!(bank.charges().len(), kept.len());

    let mut client = Client::named(&server, "a").at_read_back().await;
    let live = client.session.clone();
    for session in kept {
        assert!(server.get(&format!("{session}/transcript")).await.text.contains(DAY));
        assert_eq!(server.request(reqwest::Method::DELETE, &session).send().await.unwrap().status(), 204);
    }
    client.pay().await;
    assert_eq!(client.session, live);
}

#[tokio::test]
async fn what_was_said_to_another_agent_is_not_an_answer() {
    let (_site, server, _) = serve(HIRE).await;
    for mut client in [Client::named(&server, "a"), Client::unnamed(&server)] {
        client.add("assistant", "When did you last ride?");
        client.add("user", "May 1st 2099");
        client.add("assistant", "Shall I put you through to the hire desk?");
        assert_eq!(client.say("yes").await, GREETING);
        assert_eq!(client.say(DAY).await, HOW_MANY);
    }
}

/// Each request may be guessed at first, sent twice, sent to either server, and cut to its last messages.
#[tokio::test]
async fn no_mix_of_retries_guesses_and_truncation_changes_what_is_stored() {
    let (site, bank) = (Site::new(HIRE), Bank::default());
    let servers = [bank.serve(&site).await, bank.serve(&site).await];
    let script = ["pardon", "hmm", DAY, "pardon", "three", "no", "two", "pardon", "yes"];
    let mut stored = Vec::new();
    for mut seed in 0..8 {
        let is_calm = seed == 0;
        let mut client = Client::named(&servers[0], &seed.to_string());
        let mut roll = |sides: usize| if is_calm { 0 } else { split_mix(&mut seed) as usize % sides };
        let mut said = vec![client.play().await];
        for words in script {
            for _ in 0..roll(3) {
                client.server = &servers[roll(2)];
                client.guess([words, "yes", "nine", "operator"][roll(4)]).await;
            }
            said.push(client.say(words).await);
            let surplus = client.messages().len().saturating_sub(5);
            client.messages().drain(..surplus * roll(2));
        }
        client.run("gatherflow_continue", "ok").await;
        let mut answer = client.stored().await;
        stored.push((said, answer["revision"].take(), answer["turn"]["vars"].take()));
    }
    assert!(stored.iter().all(|it| *it == stored[0]), "{stored:#?}");
    assert_eq!((&stored[0].1, bank.charges().len()), (&json!(1 + script.len()), 8));
}
