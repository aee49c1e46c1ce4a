use gatherflow_engine::inspect::{self, Wait};
use gatherflow_engine::{Channel, Session, Start, Status, compile};
use serde_json::json;

use super::*;
use crate::made_up::{invalid_secure, valid_secure};

fn session_in(step: &str) -> Session {
    let flow = format!(
        "AGENT: Desk\nGOAL: \"Ask.\"\nTOOLS:\n  pay(pan: string) -> object\nFLOW:\n  ask:\n    REASONING: false\n{step}"
    );
    let mut start = Start::default();
    start.now = "2027-03-10T09:00:00-05:00".parse().ok();
    start.channel = Channel::Voice;
    compile(&flow).unwrap().start(start).unwrap().0
}

fn asking(properties: &str) -> Session {
    let properties = properties.replace("; ", "\n        ");
    session_in(&format!("    GATHER:\n      - item: required\n        {properties}\n    THEN: COMPLETE\n"))
}

fn with_sampler<T>(session: &Session, medium: ReplyMedium, work: impl FnOnce(Sampler) -> T) -> T {
    let gathering = inspect::gathering(session).unwrap();
    work(Sampler { field: &gathering.asked().unwrap().field, medium, locale: &Locale::of(session) })
}

fn stored(session: &Session, reply: Input) -> Option<Json> {
    let mut session = session.clone();
    session.send(reply).unwrap();
    inspect::revealed_vars(&session).remove("item")
}

fn stored_or_read_back(session: &Session, reply: Input) -> Option<Json> {
    stored(session, reply.clone()).or_else(|| session.clone().send(reply).unwrap().confirming.remove("item"))
}

const KEYABLE: [&str; 13] = [
    "type: string",
    "type: integer",
    "type: currency; DTMF: { digits: 5..6 }",
    "type: boolean",
    "type: date; semantics:;   temporal: past",
    "type: datetime; semantics:;   temporal: future",
    "semantics:;   format: time",
    "type: phone",
    "type: password",
    "options: [small, medium, large]; prompt: \"Large, small or medium?\"",
    "options: [red, green, blue]; list: true",
    r#"validate: "^\d{6}$""#,
    r#"type: date; validate: "^2031""#,
];

const TYPED_ONLY: [&str; 5] = [
    "type: email",
    r#"type: email; validate: "@depot\.example$""#,
    r#"extraction_pattern: "\bref ([A-Z]{2}-\d{3})"; extraction_group: 1"#,
    r#"validate: "(?i)^(ab|é)[a-z]+\d$""#,
    "type: number; range: true",
];

#[test]
fn valid_samples_differ_and_a_session_stores_each() {
    let typed = KEYABLE.iter().chain(&TYPED_ONLY).map(|properties| (properties, ReplyMedium::Typed));
    for (properties, medium) in typed.chain(KEYABLE.iter().map(|properties| (properties, ReplyMedium::Keyed))) {
        let session = asking(properties);
        for seed in [0, 977, u64::MAX] {
            let samples: Vec<_> = with_sampler(&session, medium, |sampler| sampler.valid(seed).take(2).collect());
            assert_eq!(samples.len(), 2, "{properties} {medium:?} {seed}");
            assert_ne!(samples[0].value, samples[1].value);
            for sample in samples {
                assert_eq!(stored_or_read_back(&session, sample.reply), Some(sample.value), "{properties} {medium:?}");
            }
        }
    }
}

#[test]
fn a_chosen_value_is_given_exactly_or_not_at_all() {
    for (properties, value, is_possible) in [
        ("type: number", json!(499.5), true),
        ("type: integer", json!(499.5), false),
        ("options: [small, large]; prompt: \"Large or small?\"", json!("large"), true),
        ("options: [small, large]", json!("huge"), false),
        ("type: date", json!("2027-12-01"), true),
        ("type: date; semantics:;   temporal: past", json!("2027-12-01"), false),
        ("semantics:;   format: time", json!("10:05"), true),
    ] {
        let session = asking(properties);
        for medium in [ReplyMedium::Typed, ReplyMedium::Keyed] {
            let reply = with_sampler(&session, medium, |sampler| {
                sampler.samples(&value).find(|sample| super::is_same(&sample.value, &value)).map(|sample| sample.reply)
            });
            let expected = is_possible.then(|| Some(value.clone()));
            assert_eq!(reply.map(|reply| stored(&session, reply)), expected, "{properties} {medium:?}");
        }
    }
}

#[test]
fn invalid_and_unreadable_replies_store_nothing() {
    for properties in KEYABLE.iter().chain(&TYPED_ONLY) {
        let session = asking(properties);
        assert_eq!(stored(&session, unreadable()), None);
        for medium in [ReplyMedium::Typed, ReplyMedium::Keyed] {
            let replies: Vec<_> = with_sampler(&session, medium, |sampler| sampler.invalid(0).collect());
            let takes_anything = ["type: string", "type: password"].contains(properties);
            assert_eq!(replies.is_empty(), takes_anything, "{properties} {medium:?}");
            assert!(replies.into_iter().all(|reply| stored(&session, reply).is_none()), "{properties}");
        }
    }
}

#[test]
fn secure_answers_pass_or_fail_as_promised() {
    for rules in ["[ luhn ]", r#"[ { date_mmYY: "not_past" } ]"#, r#"[ luhn, { regex: "^4" }, { length: 15..15 } ]"#] {
        let session = session_in(&format!(
            "    SECURE_INPUT:\n      MODE: [dtmf]\n      FIELDS:\n        - card:\n            PROMPT: \"Card?\"\n            \
             VALIDATE: {rules}\n      CALL pay WITH: {{ pan: \"{{{{secure.card}}}}\" }}\n    THEN: COMPLETE\n"
        ));
        let Some(Wait::Secure(field)) = inspect::wait(&session) else { panic!("no secure wait") };
        let locale = Locale::of(&session);
        let status = |answer: Option<String>| session.clone().send(Input::Secure(answer.unwrap())).unwrap().status;
        assert_eq!(status(valid_secure(&field, 1, &locale)), Status::Tool, "{rules}");
        assert_eq!(status(invalid_secure(&field, 1, &locale)), Status::Waiting, "{rules}");
    }
}
