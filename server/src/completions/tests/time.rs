//! Words are read at the time they were said, however much later they are committed or played again.

use std::sync::Arc;

use super::{Bank, Client, Conversations, HIRE, HOW_MANY, TWO, serve};
use crate::testing::{Site, TestServer};

/// The start of 2 March 2031, in UTC.
const MIDNIGHT: i64 = 1_930_176_000;

async fn serve_in_utc(flow: &str) -> (Site, TestServer, Bank) {
    let (mut site, bank) = (Site::new(flow), Bank::default());
    site.config.time_zone = Some("UTC".to_owned());
    let server = bank.serve(&site).await;
    (site, server, bank)
}

impl Client<'_> {
    fn set_clock(&mut self, seconds_past_midnight: i64) {
        let endpoint =
            self.clock.take().map_or_else(|| Conversations::new(Arc::clone(&self.server.service)), |it| it.0);
        self.clock = Some((endpoint, MIDNIGHT + seconds_past_midnight));
    }

    /// The next request goes to a server that remembers nothing.
    fn change_server(&mut self, seconds_past_midnight: i64) {
        self.clock = None;
        self.set_clock(seconds_past_midnight);
    }
}

#[tokio::test]
async fn tomorrow_does_not_move_at_midnight() {
    let (_site, server, bank) = serve_in_utc(HIRE).await;
    let mut client = Client::named(&server, "a");
    client.set_clock(-40);
    client.play().await;
    client.set_clock(-5);
    assert_eq!(client.say("tomorrow").await, HOW_MANY);
    client.change_server(5);
    assert_eq!(client.say("two").await, TWO);
    client.pay().await;
    assert_eq!(bank.charges()[0]["day"], "2031-03-02");
}

#[tokio::test]
async fn words_that_come_after_midnight_are_read_on_the_new_day() {
    let (_site, server, bank) = serve_in_utc(HIRE).await;
    let mut client = Client::named(&server, "a");
    client.set_clock(-40);
    client.play().await;
    client.set_clock(40);
    assert_eq!(client.say("tomorrow").await, "");
    assert_eq!(client.run("gatherflow_continue", "ok").await, HOW_MANY);
    client.say("two").await;
    client.pay().await;
    assert_eq!(bank.charges()[0]["day"], "2031-03-03");
}

#[tokio::test]
async fn with_no_id_another_callers_words_never_move_a_day() {
    let (_site, server, bank) = serve_in_utc(HIRE).await;
    let mut first = Client::unnamed(&server);
    first.set_clock(-5);
    first.play().await;
    let mut second = first.clone();
    assert!(first.say("tomorrow").await.contains("2nd of March"));
    assert_eq!(first.say("yes").await, HOW_MANY);

    // This server has heard the words only from a caller on the next day.
    let (mut elsewhere, mut moved) = (second.clone(), first.clone());
    elsewhere.change_server(5);
    elsewhere.say("tomorrow").await;
    moved.clock = elsewhere.clock;
    let asked_again = moved.say("two").await;
    assert!(asked_again.contains("of March"), "{asked_again}");

    second.set_clock(5);
    assert!(second.say("tomorrow").await.contains("3rd of March"));
    assert_eq!(second.say("yes").await, HOW_MANY);
    for (mut client, day) in [(first, "2031-03-02"), (second, "2031-03-03")] {
        client.set_clock(10);
        assert_eq!(client.say("two").await, TWO);
        client.pay().await;
        assert_eq!(bank.charges().last().unwrap()["day"], day);
    }
}

#[tokio::test]
async fn with_no_id_a_flow_may_fill_a_field_from_the_clock() {
    let flow = HIRE.replace("    RESPOND: \"One moment.\"", "    SET: day = NOW()\n    RESPOND: \"One moment.\"");
    let (_site, server, _) = serve_in_utc(&flow).await;
    let mut client = Client::unnamed(&server);
    client.set_clock(100);
    assert_eq!(client.at_read_back().await.say("yes").await, "One moment.");
}

#[tokio::test]
async fn with_no_id_a_read_back_shows_the_day() {
    let flow = HIRE.replace("type: date", "type: date\n        confirmation: always");
    let (_site, server, _) = serve_in_utc(&flow).await;
    let mut client = Client::unnamed(&server);
    client.set_clock(100);
    client.play().await;
    client.say("tomorrow").await;
    client.change_server(110);
    assert_eq!(client.say("yes").await, HOW_MANY);
}

#[tokio::test]
async fn each_caller_has_a_reference_of_their_own_that_never_changes() {
    let flow = "AGENT: A\nGOAL: \"g\"\nFLOW:\n  draw:\n    REASONING: false\n    SET: code = UNIQUE_ID(8)\n    THEN: ask\n  \
                ask:\n    REASONING: false\n    GATHER:\n      - n: required\n        type: integer\n        \
                prompt: \"How many?\"\n    RESPOND: \"{{code}} {{n}}\"\n    THEN: COMPLETE\n";
    let (_site, server, _) = serve(flow).await;
    let mut codes = Vec::new();
    for name in ["a", "a", "b"] {
        let mut client = Client::named(&server, name);
        client.play().await;
        codes.push(client.say("two").await);
    }
    assert!(codes[0] == codes[1] && codes[1] != codes[2], "{codes:?}");
    let mut client = Client::unnamed(&server);
    client.play().await;
    client.add("user", "two");
    assert_eq!(client.refusal().await, "needs_conversation_id");
}
