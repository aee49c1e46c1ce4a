//! Where a keyed or spoken entry ends.

use super::*;

const LOYALTY: &str = r#"AGENT: Loyalty
GOAL: "Find an account."
FLOW:
  ask:
    REASONING: false
    GATHER:
      - account: required
        type: integer
        prompt: "Which account?"
    THEN: COMPLETE
"#;

#[tokio::test]
async fn an_entry_of_no_stated_length_is_cut_neither_at_a_key_nor_at_a_short_pause() {
    let site = site(LOYALTY);
    let server = site.serve().await;
    let verbs = twilio(&server, "", &[]).await;
    assert!(!verbs.contains("numDigits") && verbs.contains(r#"speechTimeout="2""#), "{verbs}");
    let gather = &jambonz(&server, "", json!({})).await[0];
    assert_eq!((gather.get("maxDigits"), &gather["recognizer"]["asrTimeout"]), (None, &json!(1.5)));
}

#[tokio::test]
async fn a_terminator_after_a_full_entry_repeats_the_question_and_the_flow_hears_nothing() {
    let site = site(MARINA);
    let server = site.serve().await;
    let question = choose(&server, "1").await;
    assert_has(&question, "?turn=2&amp;full=1");
    let terminator = [("Digits", ""), ("FinishedOnKey", "*")];
    assert_eq!(twilio(&server, "?turn=2&full=1", &terminator).await, question.replace("&amp;full=1", ""));
    assert_eq!(session(&server).await["revision"], 2);
    // A second one is the caller's answer.
    assert_has(&twilio(&server, "?turn=2", &terminator).await, "<Say>*, one moment.</Say>");
}

#[tokio::test]
async fn a_silence_after_a_full_entry_is_still_a_silence() {
    let site = site(MARINA);
    let server = site.serve().await;
    jambonz(&server, "", json!({})).await;
    jambonz(&server, "?turn=1", json!({"reason": "dtmfDetected", "digits": "1"})).await;
    let late = jambonz(&server, "?turn=2&full=1", json!({"reason": "dtmfDetected", "digits": ""})).await;
    assert_eq!(late[0]["text"], "Which boat?");
    assert_eq!(jambonz(&server, "?turn=2&full=1", json!({"reason": "timeout"})).await[0]["text"], "Are you there?");
}
