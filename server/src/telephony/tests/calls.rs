//! From the first ring to the hang-up.

use futures_util::future::join_all;

use super::*;

const NOBODY: &str = "<Say>Sorry, nobody can take your call just now. Please call again later.</Say><Hangup/>";

#[tokio::test]
async fn a_call_starts_a_voice_session_and_only_an_interruptible_message_is_nested() {
    let site = site(MARINA);
    let server = site.serve().await;
    let gather = concat!(
        r#"<Say>Calls are recorded.</Say><Gather input="dtmf speech" action="https://marina.example/twilio/voice?turn=1" "#,
        r##"actionOnEmptyResult="true" timeout="5" numDigits="1" finishOnKey="#" language="en-US" "##,
        r#"hints="berth,dues,staff,rescue,tides" speechTimeout="auto" profanityFilter="false">"#,
        "<Say>What do you need?</Say></Gather>",
    );
    assert_eq!(twilio(&server, "", &[("CallStatus", "ringing")]).await, gather);
}

#[tokio::test]
async fn the_flow_knows_both_numbers() {
    let site = site(&MARINA.replace("Calls are recorded.", "{{caller.from}} rang {{caller.to}}."));
    assert_has(&twilio(&site.serve().await, "", &[]).await, "<Say>+12025550100 rang +12025550199.</Say>");
}

#[tokio::test]
async fn a_fields_settings_reach_jambonz_and_a_lone_terminator_is_that_key() {
    let site = site(MARINA);
    let server = site.serve().await;
    jambonz(&server, "", json!({})).await;
    let speech = json!({"reason": "speechDetected", "speech": {"alternatives": [{"transcript": "a berth"}]}});
    let recognizer = json!({
        "vendor": "deepgram", "language": "en-GB", "hints": ["Salt & Pepper", "Curlew"], "model": "nova-2", "asrTimeout": 1.2,
    });
    let gather = json!({
        "verb": "gather", "input": ["speech", "digits"], "actionHook": "https://marina.example/jambonz/voice?turn=2",
        "timeout": 2.5, "minDigits": 1, "maxDigits": 6, "finishOnKey": "*", "interDigitTimeout": 1.5,
        "recognizer": recognizer,
    });
    let redirect = json!({"verb": "redirect", "actionHook": gather["actionHook"]});
    assert_eq!(
        jambonz(&server, "?turn=1", speech).await,
        json!([{"verb": "say", "text": "Which boat?"}, gather, redirect])
    );
    let verbs = jambonz(&server, "?turn=2", json!({"reason": "dtmfDetected", "digits": ""})).await;
    assert_eq!(verbs[0]["text"], "*, one moment.");
}

#[tokio::test]
async fn the_first_url_chooses_the_flow_and_the_locale() {
    let mut site = site(MARINA);
    site.write("yard.agent.abl", &MARINA.replace("Marina", "Yard").replace("What do you need?", "Boatyard."));
    site.config.path.pop();
    let server = site.serve().await;
    assert_has(&twilio(&server, "?flow=pier", &[]).await, "<Say>Sorry, something has gone wrong.");
    let verbs = twilio(&server, "?flow=yard&locale=en_gb", &[]).await;
    assert_has(&verbs, r#"<Say language="en-GB">Boatyard.</Say>"#);
    assert_has(&verbs, "?turn=1&amp;locale=en-GB");
}

#[tokio::test]
async fn silence_and_keys_that_no_flow_reads_are_asked_again_until_the_flow_gives_up() {
    let site = site(MARINA);
    let server = site.serve().await;
    assert_has(&choose(&server, "A").await, "<Say>Are you there?</Say></Gather>");
    let silence = [("Digits", ""), ("SpeechResult", "")];
    assert_eq!(twilio(&server, "?turn=2", &silence).await, "<Say>Goodbye.</Say><Hangup/>");
}

#[tokio::test]
async fn a_repeat_gets_the_same_reply_on_any_server_and_is_applied_once() {
    let site = site(MARINA);
    let (server, other) = (site.serve().await, site.serve().await);
    for (query, fields) in [("", [("CallStatus", "ringing")]), ("?turn=1", [("Digits", "1")])] {
        let replies = join_all([&server, &server, &other].map(|server| twilio(server, query, &fields))).await;
        assert_has(&replies[0], "<Gather");
        assert_eq!(replies, vec![twilio(&other, query, &[("Digits", "2")]).await; 3]);
    }
    assert_eq!(session(&server).await["revision"], 2);
}

#[tokio::test]
async fn an_unknown_call_or_a_turn_that_is_not_the_last_is_hung_up_on_and_changes_nothing() {
    let site = site(MARINA);
    let server = site.serve().await;
    assert_eq!(twilio(&server, "?turn=1", &[("Digits", "1")]).await, HANG_UP);
    assert_eq!(session(&server).await["code"], "unknown_session");
    choose(&server, "1").await;
    twilio(&server, "?turn=2", &[]).await;
    let before = session(&server).await;
    for query in ["", "?turn=1", "?turn=2&wait=1", "?turn=4", "?turn=4294967295", "?turn=x"] {
        assert_eq!(twilio(&server, query, &[("Digits", "1")]).await, HANG_UP, "{query}");
    }
    assert_eq!(session(&server).await, before);
}

#[tokio::test]
async fn only_a_final_status_hangs_up_and_only_once() {
    let site = site(MARINA);
    let server = site.serve().await;
    let report = async |status| {
        assert_eq!(signed_twilio(&server, "/twilio/status", &[("CallStatus", status)]).await.status, 204);
        let session = session(&server).await;
        (session["revision"].as_u64(), session["turn"]["status"].as_str().map(str::to_owned))
    };
    assert_eq!(report("completed").await, (None, None));
    twilio(&server, "", &[]).await;
    assert_eq!(report("in-progress").await, (Some(1), Some("waiting".to_owned())));
    for _ in 0..2 {
        assert_eq!(report("completed").await, (Some(2), Some("abandoned".to_owned())));
    }
    assert_eq!(twilio(&server, "?turn=1", &[("Digits", "1")]).await, HANG_UP);
}

#[tokio::test]
async fn an_escalation_or_a_handoff_dials_the_configured_destination() {
    let destinations = [
        ("3", "+1 (202) 555-0143", "<Number>+12025550143</Number>"),
        (
            "4",
            "SIP:a@b?x=1&y=2",
            "<Sip>sip:a@b?x=1&amp;y=2&amp;X-Gatherflow-Session=twilio%3ACA1&amp;X-Gatherflow-Agent=Coastguard</Sip>",
        ),
    ];
    for (key, destination, noun) in destinations {
        let mut site = site(MARINA);
        site.config.phone.transfer_to = Some(destination.to_owned());
        site.config.phone.no_whisper = true;
        let server = site.serve().await;
        let dial = format!(
            r#"<Dial action="{PUBLIC_URL}/twilio/voice?turn=2" timeout="30" callerId="+12025550100">{noun}</Dial>"#
        );
        assert_has(&choose(&server, key).await, &dial);
        assert_eq!(twilio(&server, "?turn=2", &[("DialCallStatus", "completed")]).await, HANG_UP);
        assert_eq!(twilio(&server, "?turn=2", &[("DialCallStatus", "no-answer")]).await, NOBODY);
        assert_eq!(session(&server).await["revision"], 2);
    }
}

#[tokio::test]
async fn a_transfer_for_a_caller_with_no_number_comes_from_the_called_number_or_the_configured_one() {
    for (configured, expected) in [(None, "+12025550199"), (Some("+1 202 555 0111"), "+12025550111")] {
        let mut site = site(MARINA);
        site.config.phone.transfer_to = Some("+12025550143".to_owned());
        site.config.phone.caller_id = configured.map(str::to_owned);
        let server = site.serve().await;
        twilio(&server, "", &[]).await;
        let verbs = twilio(&server, "?turn=1", &[("From", "anonymous"), ("Digits", "3")]).await;
        assert_has(&verbs, &format!(r#"callerId="{expected}""#));
    }
}

#[tokio::test]
async fn with_no_destination_an_escalation_apologises() {
    let site = site(MARINA);
    assert_has(&choose(&site.serve().await, "3").await, NOBODY);
}

#[tokio::test]
async fn a_full_store_apologises_with_a_200() {
    let mut site = site(MARINA);
    site.config.max_sessions = 0;
    let apology = json!({"verb": "say", "text": "Sorry, something has gone wrong. Please call again later."});
    assert_eq!(jambonz(&site.serve().await, "", json!({})).await, json!([apology, {"verb": "hangup"}]));
}
