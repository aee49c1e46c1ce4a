//! Voices, recognisers and languages.

use gatherflow_engine::Input;

use super::*;
use crate::telephony::carrier::{CallEvent, Carrier};
use crate::telephony::jambonz::Jambonz;
use crate::telephony::twilio::Twilio;

/// A flow that asks one question, with these lines in its `EXECUTION.voice`.
fn chandlery(voice: &[&str]) -> String {
    let voice: String = voice.iter().map(|line| format!("    {line}\n")).collect();
    format!(
        r#"AGENT: Chandlery
GOAL: "Sell rope."
EXECUTION:
  voice:
    BARGE_IN: allow
{voice}FLOW:
  ask:
    REASONING: false
    GATHER:
      - rope: required
        options: [hemp, nylon]
        prompt: "Which rope?"
    RESPOND: "One {{{{rope}}}}."
    THEN: COMPLETE
"#
    )
}

/// The first webhook of an application whose credentials have labels.
fn ringing(synthesizer: &str) -> Json {
    json!({"defaults": {
        "recognizer": {"vendor": "google", "label": "ears", "language": "en-IE", "fallback_label": "spare"},
        "synthesizer": {"vendor": synthesizer, "label": "mouth", "language": "en-IE", "voice": "Niamh"},
    }})
}

/// The query of the URL that the last verb posts to.
fn next_query(verbs: &Json) -> String {
    let url = verbs.as_array().unwrap().last().unwrap()["actionHook"].as_str().unwrap();
    format!("?{}", url.split_once('?').unwrap().1)
}

#[tokio::test]
async fn jambonz_keeps_its_applications_labels_and_language_for_the_whole_call() {
    let site = site(&chandlery(&["provider: Polly", "voice_id: Amy"]));
    let server = site.serve().await;
    let first = jambonz(&server, "", ringing("aws")).await;
    let second = jambonz(&server, &next_query(&first), json!({"reason": "timeout"})).await;
    for gather in [&first[0], &second[0]] {
        let recognizer =
            json!({"vendor": "default", "label": "ears", "fallbackLabel": "spare", "hints": ["hemp", "nylon"]});
        assert_eq!(gather["recognizer"], recognizer);
        assert_eq!(gather["say"]["synthesizer"], json!({"vendor": "aws", "label": "mouth", "voice": "Amy"}));
    }
}

#[tokio::test]
async fn jambonz_is_given_a_language_to_speak_only_with_a_voice_of_that_language() {
    let google = json!({"vendor": "google", "voice": "en-AU-Standard-A", "language": "en-AU"});
    for (voice, expected) in [(&[][..], Json::Null), (&["voice_id: Google.en-AU-Standard-A"], google)] {
        let site = site(&chandlery(voice));
        let gather = &jambonz(&site.serve().await, "?locale=en_GB", ringing("aws")).await[0];
        assert_eq!((&gather["say"]["synthesizer"], &gather["recognizer"]["language"]), (&expected, &json!("en-GB")));
    }
}

#[tokio::test]
async fn jambonz_gets_a_voice_of_its_own_vendor_for_another_language() {
    let spanish =
        |voice, language| json!({"vendor": "default", "label": "mouth", "voice": voice, "language": language});
    for (vendor, locale, expected) in [
        ("aws", "es", spanish("Lucia", "es-ES")),
        ("google", "es-MX", spanish("es-US-Standard-A", "es-US")),
        ("elevenlabs", "es", Json::Null),
    ] {
        let site = site(&chandlery(&[]));
        let server = site.serve().await;
        let first = jambonz(&server, &format!("?locale={locale}"), ringing(vendor)).await;
        let second = jambonz(&server, &next_query(&first), json!({"reason": "timeout"})).await;
        assert_eq!([&first[0]["say"]["synthesizer"], &second[0]["say"]["synthesizer"]], [&expected; 2]);
    }
}

#[tokio::test]
async fn twilio_gets_ssml_only_for_a_voice_that_takes_it() {
    let ssml = "rope?\"\n        VOICE:\n          SSML: \"<speak>Which <break/> rope?</speak>\"";
    for (voice, query, expected) in [
        ("", "?locale=en-GB", r#"<Say voice="Polly.Amy">Which <break/> rope?</Say>"#),
        ("", "?locale=cy", r#"<Say language="cy-GB">Which rope?</Say>"#),
        ("voice_id: man", "", r#"<Say voice="man">Which rope?</Say>"#),
    ] {
        let site = site(&chandlery(&[voice]).replace("rope?\"", ssml));
        assert_has(&twilio(&site.serve().await, query, &[]).await, expected);
    }
}

#[tokio::test]
async fn twilio_speaks_and_listens_in_the_flows_language() {
    let site = site(&chandlery(&[]).replace("GOAL:", "LANGUAGE: fr\nGOAL:"));
    assert_eq!(twilio(&site.serve().await, "", &[]).await.matches(r#"language="fr-FR""#).count(), 2);
}

#[tokio::test]
async fn speed_reaches_only_a_voice_that_is_known_to_take_ssml() {
    let voices =
        [("", false), ("voice_id: alice", false), ("voice_id: ElevenLabs.x1", false), ("voice_id: Polly.Amy", true)];
    for (voice, is_paced) in voices {
        let site = site(&chandlery(&["speed: 0.8", voice]));
        assert_eq!(twilio(&site.serve().await, "", &[]).await.contains("<prosody"), is_paced, "{voice}");
    }
    for (vendor, is_paced) in [("deepgram", false), ("microsoft", true)] {
        let site = site(&chandlery(&["speed: 0.8"]));
        assert_eq!(jambonz(&site.serve().await, "", ringing(vendor)).await.to_string().contains("<prosody"), is_paced);
    }
}

#[tokio::test]
async fn when_the_recogniser_fails_the_caller_is_offered_the_keypad_and_no_silence_is_counted() {
    // The second is what the redirect after a gather posts.
    for failure in [json!({"reason": "error", "details": "quota"}), json!({})] {
        let site = site(&chandlery(&[]));
        let server = site.serve().await;
        let first = jambonz(&server, "", json!({})).await;
        assert_eq!(first[1]["verb"], "redirect");
        let again = jambonz(&server, &next_query(&first), failure.clone()).await;
        assert_eq!(again[0]["input"], json!(["digits"]));
        assert_eq!(again[0]["say"]["text"], "Sorry, I cannot hear you just now. Please use your keypad. Which rope?");
        assert_eq!(server.get("/v1/sessions/jambonz:j-1").await.json()["revision"], 1);
        let twice = jambonz(&server, &next_query(&again), failure).await;
        assert_eq!(twice[0]["text"], "Sorry, something has gone wrong. Please call again later.");
        let keyed = jambonz(&server, &next_query(&again), json!({"reason": "dtmfDetected", "digits": "2"})).await;
        assert_eq!(keyed[0]["text"], "One nylon.");
    }
}

fn input_in(carrier: &dyn Carrier, body: &str) -> Input {
    match carrier.read(body.as_bytes()).unwrap().event {
        CallEvent::Input(input) => input,
        _ => panic!("no input in {body}"),
    }
}

#[test]
fn a_confidence_is_passed_on_unless_it_stands_for_no_figure() {
    let carrier = Twilio::new(Some(SECRET.into()), None).unwrap();
    for (figure, expected) in
        [("0.31", Some(0.31)), ("1", Some(1.0)), ("0.0", None), ("", None), ("NaN", None), ("87", None)]
    {
        let input = input_in(&carrier, &twilio_form(&[("SpeechResult", "hemp"), ("Confidence", figure)]));
        assert_eq!(input, Input::speech("hemp", Vec::new(), expected), "{figure}");
    }
}

#[test]
fn jambonz_passes_on_as_many_alternatives_as_the_engine_takes() {
    let others: Vec<_> = (0..30).map(|count| format!("{count} hemp")).collect();
    let mut alternatives =
        vec![json!({"transcript": "hemp", "confidence": 0.4}), json!({"transcript": "hemp"}), json!({})];
    alternatives.extend(others.iter().map(|words| json!({"transcript": words, "confidence": 0})));
    for reason in ["speechDetected", "stt-low-confidence"] {
        let body = json!({"call_sid": "j-1", "reason": reason, "speech": {"alternatives": alternatives}});
        let input = input_in(&Jambonz::new(SECRET.into()), &body.to_string());
        assert_eq!(input, Input::speech("hemp", others[..20].to_vec(), Some(0.4)));
    }
}
