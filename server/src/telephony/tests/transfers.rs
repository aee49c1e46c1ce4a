//! Destinations, the context that goes with a transfer, and what follows one that nobody answers.

use super::*;
use crate::webhook::tests::Receiver;

const CHANDLERY: &str = include_str!("chandlery.agent.abl");
const ACCOUNT: &str = "31415926";
const ASKED_AGAIN: &str = "Shall we call back?";

fn chandlery(destinations: &[(&str, &str)]) -> Site {
    let mut site = site(CHANDLERY);
    site.config.phone.destinations = destinations.iter().map(|&(name, to)| (name.into(), to.into())).collect();
    site
}

fn staffed() -> Site {
    chandlery(&[("sales", "sip:sales@pbx.example"), ("repairs", "+12025550150"), ("Coastguard", "+12025550151")])
}

/// Answers the menu through Twilio. The transfer is at turn 4.
async fn ask_for(server: &TestServer, key: &str, boat: &str) -> String {
    choose(server, key).await;
    twilio(server, "?turn=2", &[("Digits", ACCOUNT)]).await;
    twilio(server, "?turn=3", &[("SpeechResult", boat)]).await
}

/// What is said on the second leg of Twilio's call.
async fn whisper(server: &TestServer, turn: u32) -> String {
    let leg = [("ParentCallSid", "CA1"), ("CallSid", "CA2")];
    signed_twilio(server, &format!("/twilio/whisper?turn={turn}"), &leg).await.text
}

#[tokio::test]
async fn each_queue_and_remote_agent_has_its_destination_and_its_whisper() {
    let expected = [
        ("1", ">sip:sales@pbx.example?", "<Say>Wants sales. boat: Curlew. account: 26.</Say></Response>"),
        ("2", ">+12025550150</Number>", "<Say>Curlew needs a repair.</Say></Response>"),
        ("3", ">+12025550151</Number>", "<Say>In trouble. boat: Curlew.</Say></Response>"),
    ];
    for (key, destination, said) in expected {
        let site = staffed();
        let server = site.serve().await;
        let verbs = ask_for(&server, key, "Curlew").await;
        assert_has(&verbs, &format!(r#" url="{PUBLIC_URL}/twilio/whisper?turn=4"{destination}"#));
        assert!(!verbs.contains(ACCOUNT));
        assert_has(&whisper(&server, 4).await, said);
        assert_has(&whisper(&server, 3).await, "<Response></Response>");
    }
}

#[tokio::test]
async fn a_queue_with_nowhere_to_go_stops_the_start_unless_there_is_a_default() {
    let mut site = chandlery(&[("sales", "+12025550149")]);
    assert_has(&site.refusal().await, "no destination for `Coastguard` in main, `Repairs` in main");
    site.config.phone.transfer_to = Some("+12025550143".to_owned());
    site.config.phone.no_whisper = true;
    assert_has(&ask_for(&site.serve().await, "2", "Curlew").await, "<Number>+12025550143</Number>");

    let site = staffed();
    site.write("main.agent.abl", &CHANDLERY.replace("queue: sales", r#"queue: "{{need}}""#));
    assert_has(&site.refusal().await, "the queue that is a template in main");
    assert_has(&chandlery(&[("sales", "+1202555"), ("Sales", "+1202556")]).refusal().await, "`Sales` twice");
}

#[tokio::test]
async fn an_unanswered_transfer_goes_on_once_however_often_it_is_reported() {
    let outcomes: [(Fields, _); 4] = [
        (&[("DialCallStatus", "busy")], "busy"),
        (&[("DialCallStatus", "no-answer")], "no_answer"),
        (&[("DialCallStatus", "failed")], "failed"),
        (&[("DialCallStatus", "completed"), ("DialBridged", "false")], "no_answer"),
    ];
    for (fields, cause) in outcomes {
        let site = staffed();
        let (server, other) = (site.serve().await, site.serve().await);
        ask_for(&server, "1", "Curlew").await;
        let verbs = twilio(&other, "?turn=4", fields).await;
        assert_has(&verbs, &format!("Nobody came: {cause}. {ASKED_AGAIN}"));
        assert_eq!(twilio(&server, "?turn=4", fields).await, verbs);
        assert_eq!(twilio(&server, "?turn=5", &[("Digits", "1")]).await, "<Say>Goodbye.</Say><Hangup/>");
    }
}

#[tokio::test]
async fn after_an_answer_or_a_hang_up_nothing_dials_again_or_goes_on() {
    for fields in [[("DialCallStatus", "completed")], [("CallStatus", "completed")]] {
        let site = staffed();
        let server = site.serve().await;
        ask_for(&server, "1", "Curlew").await;
        assert_eq!(twilio(&server, "?turn=4", &fields).await, HANG_UP);
        assert_eq!(twilio(&server, "?turn=4", &[("DialCallStatus", "busy")]).await, HANG_UP);
        let turn = &session(&server).await["turn"];
        assert_eq!((&turn["status"], &turn["awaits_transfer"]), (&json!("escalated"), &Json::Null));
    }
}

/// A staffed site that posts its endings.
async fn reporting() -> (Receiver, Site) {
    let ((receiver, posting), mut site) = (Receiver::start().await, staffed());
    (site.config.webhook, site.config.outgoing) = (posting.config.webhook, posting.config.outgoing);
    (receiver, site)
}

/// Stops the server. The bodies of its webhooks, in order of their types.
async fn posted(server: TestServer, mut receiver: Receiver) -> Vec<Json> {
    server.stop().await;
    let mut bodies: Vec<_> = std::iter::from_fn(|| receiver.posts.try_recv().ok()).map(|(_, body)| body).collect();
    bodies.sort_by_key(|body| body["type"].to_string());
    bodies
}

#[tokio::test]
async fn a_caller_who_hangs_up_before_being_connected_is_reported_once_whichever_callback_comes_first() {
    let dials: [(Fields, _); 4] = [
        (&[("DialCallStatus", "no-answer")], true),
        (&[("DialCallStatus", "canceled")], true),
        (&[("DialCallStatus", "completed"), ("DialBridged", "false")], true),
        (&[("DialCallStatus", "completed"), ("DialBridged", "true")], false),
    ];
    let routes = [
        ["voice?turn=4", "status", "voice?turn=4"],
        ["status", "voice?turn=4", "voice?turn=4"],
        ["relay?turn=4", "relay?turn=4", "status"],
    ];
    for ((dial, is_abandoned), routes) in dials.into_iter().flat_map(|dial| routes.map(|routes| (dial, routes))) {
        let (receiver, site) = reporting().await;
        let server = site.serve().await;
        ask_for(&server, "1", "Curlew").await;
        for route in routes {
            let mut fields = vec![("CallStatus", "completed")];
            fields.extend(dial.iter().filter(|_| route != "status"));
            let reply = signed_twilio(&server, &format!("/twilio/{route}"), &fields).await;
            assert!(reply.status == 204 || reply.text.contains(&format!("<Response>{HANG_UP}")), "{reply:?}");
        }
        assert_eq!(session(&server).await["turn"]["status"], "escalated");
        let bodies = posted(server, receiver).await;
        let mut expected = vec!["conversation.escalated"];
        expected.extend(is_abandoned.then_some("transfer.abandoned"));
        assert_eq!(Vec::from_iter(bodies.iter().map(|body| &body["type"])), expected, "{dial:?} {routes:?}");
        for body in bodies {
            assert_eq!(body["data"]["escalation"]["routing"]["queue"], "sales");
            assert!(!body.to_string().contains(ACCOUNT), "{body}");
        }
    }
}

#[tokio::test]
async fn jambonz_reports_it_too_and_a_flow_needs_no_step_for_an_unanswered_transfer() {
    let cases = [("completed", "ringing", true), ("completed", "completed", false), ("in-progress", "ringing", false)];
    for (call, dial, is_abandoned) in cases {
        let (receiver, site) = reporting().await;
        let flow: Vec<_> = CHANDLERY.lines().filter(|line| !line.to_lowercase().contains("on_no_answer")).collect();
        site.write("main.agent.abl", &flow.join("\n"));
        let server = site.serve().await;
        jambonz(&server, "", json!({})).await;
        for (turn, digits) in [(1, "2"), (2, ACCOUNT), (3, "77")] {
            jambonz(&server, &format!("?turn={turn}"), json!({"reason": "dtmfDetected", "digits": digits})).await;
        }
        jambonz(&server, "?turn=4", json!({"call_status": call, "dial_call_status": dial})).await;
        let bodies = posted(server, receiver).await;
        let mut expected = vec!["conversation.escalated"];
        expected.extend(is_abandoned.then_some("transfer.abandoned"));
        assert_eq!(Vec::from_iter(bodies.iter().map(|body| &body["type"])), expected, "{call} {dial}");
    }
}

#[tokio::test]
async fn with_no_destination_the_flow_hears_that_the_transfer_failed() {
    let site = chandlery(&[]);
    assert_has(&ask_for(&site.serve().await, "1", "Curlew").await, &format!("Nobody came: failed. {ASKED_AGAIN}"));
    assert_has(&ask_for(&chandlery(&[]).serve().await, "3", "Curlew").await, "nobody can take your call");
}

#[tokio::test]
async fn a_flow_that_only_dials_again_is_stopped() {
    let site = staffed();
    let server = site.serve().await;
    let (mut verbs, mut dials) = (ask_for(&server, "3", "Curlew").await, 0);
    while let Some((_, action)) = verbs.split_once(r#"<Dial action="https://marina.example/twilio/voice"#) {
        let query = action.split('"').next().unwrap().replace("&amp;", "&");
        verbs = twilio(&server, &query, &[("DialCallStatus", "failed")]).await;
        dials += 1;
        assert!(dials <= 5);
    }
    assert_eq!(dials, 5);
    assert_has(&verbs, "nobody can take your call");
}

#[tokio::test]
async fn a_jambonz_dial_has_failed_with_no_status_and_rung_out_with_one_that_is_not_final() {
    for (status, cause) in [(None, "failed"), (Some("ringing"), "no_answer"), (Some("early-media"), "no_answer")] {
        let site = staffed();
        let server = site.serve().await;
        jambonz(&server, "", json!({})).await;
        for (turn, digits) in [(1, "1"), (2, ACCOUNT), (3, "77")] {
            jambonz(&server, &format!("?turn={turn}"), json!({"reason": "dtmfDetected", "digits": digits})).await;
        }
        let verbs = jambonz(&server, "?turn=4", json!({"dial_call_status": status})).await;
        assert_has(&verbs.to_string(), &format!("Nobody came: {cause}."));
    }
}
