//! Tools with no binding, transfers and hang-ups.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{Client, HIRE, declared, serve};

#[tokio::test]
async fn each_platforms_results_and_failures_are_told_apart() {
    let (_site, server, _) = serve(HIRE).await;
    let (opened, failed) = ("Go to rack 5.", "Ask at the desk.");
    for (result, reply) in [
        (r#"{"rack": "5"}"#, opened),
        ("{'rack': '5', 'lit': True}", opened),
        (r#"{"rack": "5", "error": null}"#, opened),
        (r#"{"error": "jammed"}"#, failed),
        (r#"{"error": {"subtype": "tool_timeout"}}"#, failed),
        (r#""The function `unlock` failed and returned no result.""#, failed),
        ("An internal error occurred", failed),
        ("the rack is jammed", failed),
        ("CANCELLED", failed),
    ] {
        let mut client = Client::named(&server, result).at_read_back().await;
        client.pay().await;
        assert_eq!(client.run("unlock", result).await, reply, "{result}");
        assert_eq!(client.call(), ("end_call".to_owned(), json!({"status": "completed"})));
        assert_eq!(client.run("end_call", "").await, "");
        assert_eq!(client.messages().last().unwrap().get("tool_calls"), None);
    }
}

#[tokio::test]
async fn text_is_the_result_of_a_tool_that_returns_text() {
    let (_site, server, _) = serve(&HIRE.replace("{rack: string}", "string").replace("lock.rack", "lock")).await;
    for rack in ["B5", "1.50", "12E3", "89014103211118510720123"] {
        let mut client = Client::unnamed(&server).at_read_back().await;
        client.pay().await;
        client.run("unlock", rack).await;
        assert_eq!(client.stored().await["turn"]["vars"]["lock"], rack);
    }
}

#[tokio::test]
async fn a_client_with_no_tools_is_told_what_the_flow_needs() {
    let (_site, server, bank) = serve(HIRE).await;
    for (paid, speculative, tool) in [(0, "true", "`gatherflow_continue`"), (1, "false", "`unlock`")] {
        let mut client = Client::named(&server, speculative);
        client.body["tools"].take();
        client.body["metadata"]["speculative"] = speculative.into();
        let mut client = client.at_read_back().await;
        client.add("user", "yes");
        let error = client.response().await["error"].take();
        assert!(error["code"] == "tools_off" && error["message"].as_str().unwrap().contains(tool), "{error}");
        assert_eq!(bank.charges().len(), paid);
    }
}

#[tokio::test]
async fn a_retry_is_held_back_for_its_delay() {
    let handler = "ON_ERROR:\n  tool_error:\n    RETRY: 1\n    RETRY_DELAY: 400\n";
    let on_fail = "    ON_FAIL:\n      RESPOND: \"Ask at the desk.\"\n      THEN: COMPLETE\n";
    let (_site, server, _) = serve(&HIRE.replace("ON_ERROR:\n", handler).replace(on_fail, "")).await;
    let mut client = Client::named(&server, "a").at_read_back().await;
    client.pay().await;
    let failed_at = Instant::now();
    client.run("unlock", r#"{"error": "jammed"}"#).await;
    assert_eq!(client.call().0, "unlock");
    assert!(failed_at.elapsed() >= Duration::from_millis(400));
}

#[tokio::test]
async fn a_call_that_is_still_running_is_waited_for() {
    let (_site, server, _) = serve(HIRE).await;
    let started = r#"{"type": "async_tool", "status": "running", "tool_call_id": "x"}"#;
    for (name, placeholder) in [("a", "IN_PROGRESS"), ("b", started), ("c", "The tool call is still in progress.")] {
        let mut client = Client::named(&server, name).at_read_back().await;
        client.pay().await;
        let id = client.add_result(placeholder);
        client.add("user", "hello?");
        assert_eq!(client.ask().await, json!({"role": "assistant", "content": ""}));
        let result = r#"{"rack": "5"}"#;
        let finished = json!({"type": "async_tool", "status": "finished", "tool_call_id": id, "result": result});
        match name {
            "a" => client.messages().iter_mut().rfind(|it| it["role"] == "tool").unwrap()["content"] = result.into(),
            "b" => client.add("developer", &finished.to_string()),
            _ => client.messages().push(json!({"role": "tool", "tool_call_id": id + "_final", "content": result})),
        }
        assert_eq!(client.play().await, "Go to rack 5.");
    }
}

#[tokio::test]
async fn a_call_that_the_client_dropped_is_asked_for_again_under_its_id() {
    let (_site, server, _) = serve(HIRE).await;
    let mut client = Client::named(&server, "a").at_read_back().await;
    client.pay().await;
    let dropped = client.messages().pop().unwrap();
    assert_eq!(client.guess("hello?").await["tool_calls"], dropped["tool_calls"]);
    client.body["tool_choice"] = "none".into();
    assert_eq!(client.refusal().await, "tools_off");
}

#[tokio::test]
async fn a_call_at_the_start_waits_for_the_client_too() {
    let flow = "AGENT: A\nGOAL: \"g\"\nTOOLS:\n  charge() -> {ref: string}\n    description: \"d\"\nFLOW:\n  pay:\n    \
                REASONING: false\n    CALL: charge()\n    RESPOND: \"Paid, {{ref}}.\"\n    THEN: COMPLETE\n";
    let (_site, server, bank) = serve(flow).await;
    for (paid, mut client) in [Client::named(&server, "a"), Client::unnamed(&server)].into_iter().enumerate() {
        assert_eq!((client.say("hello").await, bank.charges().len()), (String::new(), paid));
        assert_eq!(client.run("gatherflow_continue", "ok").await, "Paid, R1.");
    }
}

#[tokio::test]
async fn a_transfer_is_stored_before_it_goes_out_as_the_tool_that_the_client_declares() {
    let (_site, server, _) = serve(HIRE).await;
    let mut client = Client::unnamed(&server);
    client.body["call"] = json!({"id": "c1"});
    client.body["tools"] = declared(&["gatherflow_continue", "transferCall"]);
    client.body["tools"][1]["function"]["parameters"] = json!({"properties": {"destination": {"enum": ["+1202"]}}});
    client.play().await;
    client.say("purple").await;
    assert_eq!(client.say("green").await, "");
    assert_eq!(client.stored().await["turn"]["status"], "waiting");
    assert!(client.run("gatherflow_continue", "ok").await.starts_with("Let me find someone."));
    assert_eq!(client.call(), ("transferCall".to_owned(), json!({"destination": "+1202"})));
    assert_eq!(client.stored().await["turn"]["status"], "escalated");
    assert!(client.run("transferCall", r#"{"status": "busy"}"#).await.contains("Sorry"));
    assert_eq!(client.call().0, "end_call");
}

#[tokio::test]
async fn the_flow_hears_what_came_of_a_transfer() {
    let step =
        "\n  message:\n    REASONING: false\n    RESPOND: \"It was {{_transfer_status}}.\"\n    THEN: COMPLETE\n";
    let (_site, server, _) =
        serve(&format!("{HIRE}{step}\nESCALATE:\n  on_no_answer: message\n  routing:\n    Queue: desk\n")).await;
    for (result, reply) in [("{'status': 'busy'}", "It was busy."), ("{'status': 'answered'}", ""), ("ringing", "")] {
        let mut client = Client::named(&server, result);
        client.play().await;
        client.say("purple").await;
        client.say("green").await;
        assert_eq!(client.call().1["destination"], "desk");
        assert_eq!(client.run("transfer_call", result).await, reply);
        assert_eq!(client.messages().pop().unwrap().get("tool_calls").is_some(), !reply.is_empty());
        assert_eq!(client.ask().await["content"], reply);
    }
}
