//! Who may post a webhook.

use super::*;
use crate::PhoneConfig;

#[tokio::test]
async fn a_carrier_is_off_until_it_has_a_secret() {
    let mut site = site(MARINA);
    site.config.phone.twilio_auth_token = None;
    let server = site.serve().await;
    for path in ["/twilio/voice", "/twilio/status"] {
        signed_twilio(&server, path, &[]).await.is_problem(404, "unknown_route");
    }
    assert_eq!(jambonz(&server, "", json!({})).await[1]["verb"], "gather");
}

#[tokio::test]
async fn a_bad_setting_is_named_before_a_store_is_made() {
    type Mistake = fn(&mut PhoneConfig);
    let mistakes: [(Mistake, &str); 5] = [
        (|phone| phone.public_url = None, "need --public-url"),
        (|phone| phone.public_url = Some("marina.example".into()), "--public-url must"),
        (|phone| phone.public_url = Some("https://marina.example/?a=1".into()), "--public-url must"),
        (|phone| phone.transfer_to = Some("555 0100".into()), "--transfer-to must"),
        (|phone| phone.jambonz_secret = Some(" ".into()), "GATHERFLOW_JAMBONZ_SECRET is empty"),
    ];
    for (mistake, message) in mistakes {
        let mut site = site(MARINA);
        mistake(&mut site.config.phone);
        assert_has(&site.refusal().await, message);
        assert!(!site.path("sessions.db").exists());
    }
}

#[tokio::test]
async fn twilios_signature_covers_the_secret_the_url_and_every_field() {
    let site = site(MARINA);
    let server = site.serve().await;
    twilio(&server, "", &[]).await;
    let form = twilio_form(&[("Digits", "1"), ("CallStatus", "completed"), ("Unknown", "")]);
    for path in ["/twilio/voice?turn=1", "/twilio/status"] {
        let url = format!("{PUBLIC_URL}{path}");
        let forged = [
            String::new(),
            "not base64".to_owned(),
            twilio_signature("a guess", &url, &form),
            twilio_signature(SECRET, &format!("{PUBLIC_URL}/twilio/voice?turn=2"), &form),
            twilio_signature(SECRET, &format!("http://{}{path}", server.address), &form),
            twilio_signature(SECRET, &url, &form.replace("&Unknown=", "")),
        ];
        for signature in forged {
            post_twilio(&server, path, &signature, &form).await.is_problem(403, "bad_signature");
        }
        server.post(path, json!({})).await.is_problem(403, "bad_signature");
    }
    assert_eq!(session(&server).await["revision"], 1);
}

#[tokio::test]
async fn the_public_url_is_signed_with_its_path_and_with_or_without_its_port() {
    let mut site = site(MARINA);
    site.config.phone.public_url = Some("https://marina.example:8443/ivr/".to_owned());
    let server = site.serve().await;
    let form = twilio_form(&[]);
    for origin in ["https://marina.example:8443", "https://marina.example"] {
        let signature = twilio_signature(SECRET, &format!("{origin}/ivr/twilio/voice"), &form);
        let reply = post_twilio(&server, "/twilio/voice", &signature, &form).await;
        assert_has(&reply.text, r#"action="https://marina.example:8443/ivr/twilio/voice?turn=1""#);
    }
}

#[tokio::test]
async fn jambonzs_signature_covers_the_secret_the_body_and_a_recent_time() {
    let site = site(MARINA);
    let server = site.serve().await;
    let body = r#"{"call_sid": "j-1"}"#;
    let forged = [
        String::new(),
        jambonz_signature("a guess", 0, body),
        jambonz_signature(SECRET, 0, "{}"),
        jambonz_signature(SECRET, 400, body),
        jambonz_signature(SECRET, -400, body),
        jambonz_signature(SECRET, 0, body).replace("v1", "v0"),
    ];
    for signature in forged {
        post_jambonz(&server, "/jambonz/voice", &signature, body).await.is_problem(403, "bad_signature");
    }
    server.get("/v1/sessions/jambonz:j-1").await.is_problem(404, "unknown_session");

    let second_of_two = jambonz_signature(SECRET, 200, body).replace("v1", "v1=00ff,v1");
    assert_eq!(post_jambonz(&server, "/jambonz/voice", &second_of_two, body).await.status, 200);
}
