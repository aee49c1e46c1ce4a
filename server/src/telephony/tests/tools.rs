//! Tool calls during a phone call.

use std::sync::{Arc, Mutex};

use gatherflow_engine::Program;
use tokio::sync::Semaphore;

use super::*;
use crate::service::{OutcomeFuture, ToolCall, ToolRunner};
use crate::tests::eventually;

const CARD: &str = "378282246310005";

/// Takes every call from its first on, and answers once its gate is closed.
#[derive(Clone)]
struct Office {
    first_call: u32,
    arguments: Arc<Mutex<Vec<Json>>>,
    gate: Arc<Semaphore>,
}

impl Office {
    async fn serve(site: &Site) -> (Self, TestServer) {
        Self::serve_from(site, 1).await
    }

    async fn serve_from(site: &Site, first_call: u32) -> (Self, TestServer) {
        let office = Self { first_call, arguments: Arc::default(), gate: Arc::new(Semaphore::new(0)) };
        let runner = Box::new(office.clone());
        (office, site.serve_with(|settings| settings.runners = vec![runner]).await)
    }

    fn calls(&self) -> Vec<Json> {
        self.arguments.lock().unwrap().clone()
    }
}

impl ToolRunner for Office {
    fn takes(&self, _: &Program, call: &ToolCall) -> bool {
        call.id >= self.first_call
    }

    fn run<'a>(&'a self, _: &'a Program, call: &'a ToolCall, _: &'a str) -> OutcomeFuture<'a> {
        self.arguments.lock().unwrap().push(call.args.clone().into());
        Box::pin(async {
            self.gate.acquire().await.unwrap_err();
            Ok(json!({"berth": "C7", "state": "taken"}))
        })
    }
}

fn marina_that_tries_again() -> String {
    MARINA.replace("closed.\"\n      THEN: COMPLETE", "closed.\"\n      THEN: repeat")
}

#[tokio::test]
async fn a_slow_tool_is_waited_for_by_redirects_and_nothing_is_said_or_called_twice() {
    let site = site(MARINA);
    let (office, server) = Office::serve(&site).await;
    choose(&server, "1").await;
    let curlew = [("SpeechResult", "Curlew")];
    let (first, retry) = tokio::join!(twilio(&server, "?turn=2", &curlew), twilio(&server, "?turn=2", &curlew));
    let redirect = format!("<Redirect>{PUBLIC_URL}/twilio/voice?turn=3&amp;wait=1&amp;said=1</Redirect>");
    assert_eq!(first, format!(r#"<Say>Curlew, one moment.</Say><Pause length="1"/>{redirect}"#));
    assert_eq!(retry, first);

    office.gate.close();
    let rest = twilio(&server, "?turn=3&wait=1&said=1", &curlew).await;
    let said = r#"<Say voice="Polly.Joanna">Curlew has berth <say-as interpret-as='characters'>C7</say-as>.</Say>"#;
    assert!(rest.starts_with(said), "{rest}");
    assert_eq!(office.calls(), [json!({"boat": "Curlew"})]);
    assert_eq!(session(&server).await["revision"], 3);
}

#[tokio::test]
async fn a_caller_can_hang_up_while_a_tool_runs() {
    let site = site(MARINA);
    let (_office, server) = Office::serve(&site).await;
    jambonz(&server, "", json!({})).await;
    jambonz(&server, "?turn=1", json!({"reason": "dtmfDetected", "digits": "1"})).await;
    let verbs = jambonz(&server, "?turn=2", json!({"reason": "dtmfDetected", "digits": "77"})).await;
    let redirect =
        json!({"verb": "redirect", "actionHook": format!("{PUBLIC_URL}/jambonz/voice?turn=3&wait=1&said=1")});
    assert_eq!(verbs.as_array().unwrap()[1..], [json!({"verb": "pause", "length": 1}), redirect]);
    jambonz(&server, "?turn=3&wait=1&said=1", json!({"call_status": "completed"})).await;
    assert_eq!(server.get("/v1/sessions/jambonz:j-1").await.json()["turn"]["status"], "abandoned");
}

#[tokio::test]
async fn a_tool_with_no_binding_fails_at_once_and_a_repeat_gets_the_same_reply() {
    let site = site(MARINA);
    let server = site.serve().await;
    choose(&server, "1").await;
    let verbs = twilio(&server, "?turn=2", &[("SpeechResult", "Curlew")]).await;
    assert!(verbs.starts_with("<Say>Curlew, one moment.</Say><Say>The berth list is closed.</Say>"), "{verbs}");
    assert!(verbs.ends_with(HANG_UP));
    assert_eq!(twilio(&server, "?turn=2", &[("SpeechResult", "Curlew")]).await, verbs);
}

#[tokio::test]
async fn a_repeat_gets_the_same_reply_while_the_first_is_still_past_a_tool_with_no_binding() {
    let site = site(&marina_that_tries_again());
    let (office, server) = Office::serve_from(&site, 2).await;
    choose(&server, "1").await;
    let curlew = [("SpeechResult", "Curlew")];
    let repeat = async {
        eventually("the second call began", async || !office.calls().is_empty()).await;
        twilio(&server, "?turn=2", &curlew).await
    };
    let (first, repeat) = tokio::join!(twilio(&server, "?turn=2", &curlew), repeat);
    assert!(first.starts_with("<Say>Curlew, one moment.</Say><Say>The berth list is closed.</Say>"), "{first}");
    assert_has(&first, "?turn=4&amp;wait=1");
    assert_eq!(repeat, first);
    assert_eq!(office.calls().len(), 1);
}

#[tokio::test]
async fn a_first_webhook_that_meets_a_tool_with_no_binding_can_be_repeated_until_the_call_goes_on() {
    let site = site(
        r#"AGENT: Gate
GOAL: "Greet the caller."
TOOLS:
  look_up() -> object
    description: "Find the caller"
FLOW:
  look:
    REASONING: false
    CALL: look_up()
    ON_FAIL: ask
    THEN: ask
  ask:
    REASONING: false
    GATHER: boat
    THEN: COMPLETE
"#,
    );
    let server = site.serve().await;
    let (first, repeat) = tokio::join!(twilio(&server, "", &[]), twilio(&server, "", &[]));
    assert_has(&first, "?turn=2");
    assert_eq!([&repeat, &twilio(&server, "", &[]).await], [&first; 2]);

    twilio(&server, "?turn=2", &[]).await;
    assert_eq!(twilio(&server, "", &[]).await, HANG_UP);
    assert_eq!(session(&server).await["revision"], 3);
}

#[tokio::test]
async fn a_flow_that_loops_on_a_tool_with_no_binding_is_hung_up_on() {
    let site = site(&marina_that_tries_again());
    let server = site.serve().await;
    choose(&server, "1").await;
    let verbs = twilio(&server, "?turn=2", &[("SpeechResult", "Curlew")]).await;
    assert!(verbs.starts_with("<Say>Sorry, something has gone wrong.") && verbs.ends_with(HANG_UP), "{verbs}");
}

#[tokio::test]
async fn a_callers_words_stay_text_in_plain_speech_and_in_ssml() {
    let site = site(MARINA);
    let (office, server) = Office::serve(&site).await;
    office.gate.close();
    choose(&server, "1").await;
    let verbs = twilio(&server, "?turn=2", &[("SpeechResult", "Zoë</Say><Dial>9\u{1}9</Dial><Say> & Co")]).await;
    assert_eq!(verbs.matches(">Zoë&lt;/Say&gt;&lt;Dial&gt;99&lt;/Dial&gt;&lt;Say&gt; &amp; Co").count(), 2, "{verbs}");
}

#[tokio::test]
async fn secure_input_reaches_the_tool_and_neither_a_reply_nor_the_store() {
    let site = site(MARINA);
    let (office, server) = Office::serve(&site).await;
    office.gate.close();
    let question = choose(&server, "2").await;
    assert_has(&question, r#"<Gather input="dtmf" "#);
    assert_has(&question, r##"numDigits="19" finishOnKey="#">"##);
    for _ in 0..2 {
        let verbs = twilio(&server, "?turn=2", &[("Digits", CARD)]).await;
        assert!(verbs.starts_with("<Say>Your dues are paid.</Say>") && !verbs.contains(CARD), "{verbs}");
    }
    assert_eq!(office.calls(), [json!({"card": CARD})]);
    server.stop().await;
    let stored = site.stored_text().await;
    assert!(stored.contains("Your dues are paid.") && !stored.contains(CARD));
}
