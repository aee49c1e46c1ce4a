//! The phone routes as a carrier sees them. `tests/carriers` holds the formats to the vendors' own packages.

mod calls;
mod keypad;
mod signatures;
mod speech;
mod tools;
mod transfers;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use reqwest::Method;
use serde_json::{Value as Json, json};
use url::form_urlencoded;

use crate::testing::{Reply, Site, TestServer};

const MARINA: &str = include_str!("marina.agent.abl");
const PUBLIC_URL: &str = "https://marina.example";
pub(super) const SECRET: &str = "known-to-the-carrier";
const HANG_UP: &str = "<Hangup/>";

type Fields<'a> = &'a [(&'a str, &'a str)];

/// Both carriers are on.
pub(super) fn site(flow: &str) -> Site {
    let mut site = Site::new(flow);
    let phone = &mut site.config.phone;
    phone.public_url = Some(PUBLIC_URL.to_owned());
    phone.twilio_auth_token = Some(SECRET.to_owned());
    phone.jambonz_secret = Some(SECRET.to_owned());
    site
}

fn twilio_form(fields: Fields) -> String {
    let mut form = form_urlencoded::Serializer::new(String::new());
    form.extend_pairs([("CallSid", "CA1"), ("From", "+12025550100"), ("To", "+12025550199")]);
    form.extend_pairs(fields).finish()
}

pub(super) fn twilio_signature(secret: &str, url: &str, form: &str) -> String {
    let mut fields: Vec<_> = form_urlencoded::parse(form.as_bytes()).collect();
    fields.sort();
    let signed = fields.iter().fold(url.to_owned(), |signed, (name, value)| signed + name + value);
    let mac = Hmac::<sha1::Sha1>::new_from_slice(secret.as_bytes()).unwrap().chain_update(signed);
    BASE64_STANDARD.encode(mac.finalize().into_bytes())
}

fn jambonz_signature(secret: &str, age: i64, body: &str) -> String {
    let time = chrono::Utc::now().timestamp() - age;
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(format!("{time}.{body}"));
    format!("t={time},v1={}", hex::encode(mac.finalize().into_bytes()))
}

async fn post_twilio(server: &TestServer, path: &str, signature: &str, form: &str) -> Reply {
    Reply::to(server.request(Method::POST, path).header("x-twilio-signature", signature).body(form.to_owned())).await
}

async fn post_jambonz(server: &TestServer, path: &str, signature: &str, body: &str) -> Reply {
    Reply::to(server.request(Method::POST, path).header("jambonz-signature", signature).body(body.to_owned())).await
}

pub(super) async fn signed_twilio(server: &TestServer, path: &str, fields: Fields<'_>) -> Reply {
    let form = twilio_form(fields);
    post_twilio(server, path, &twilio_signature(SECRET, &format!("{PUBLIC_URL}{path}"), &form), &form).await
}

/// The verbs that answer a webhook of Twilio's call `CA1`.
async fn twilio(server: &TestServer, query: &str, fields: Fields<'_>) -> String {
    let reply = signed_twilio(server, &format!("/twilio/voice{query}"), fields).await;
    assert_eq!((reply.status, reply.header("content-type")), (200, "text/xml; charset=utf-8"), "{}", reply.text);
    reply.text.split_once("<Response>").unwrap().1.strip_suffix("</Response>").unwrap().to_owned()
}

/// The verbs that answer a webhook of jambonz's call `j-1`.
async fn jambonz(server: &TestServer, query: &str, mut body: Json) -> Json {
    body["call_sid"] = json!("j-1");
    let (path, body) = (format!("/jambonz/voice{query}"), body.to_string());
    let reply = post_jambonz(server, &path, &jambonz_signature(SECRET, 0, &body), &body).await;
    assert_eq!((reply.status, reply.header("content-type")), (200, "application/json"), "{}", reply.text);
    reply.json()
}

/// Rings through Twilio, and presses a key of the menu.
async fn choose(server: &TestServer, key: &str) -> String {
    twilio(server, "", &[]).await;
    twilio(server, "?turn=1", &[("Digits", key)]).await
}

/// The latest answer of Twilio's call.
async fn session(server: &TestServer) -> Json {
    server.get("/v1/sessions/twilio:CA1").await.json()
}

#[track_caller]
fn assert_has(verbs: &str, part: &str) {
    assert!(verbs.contains(part), "no `{part}` in {verbs}");
}
