//! Each law holds on a real turn, and breaks when that turn is doctored as a faulty engine would have made it.

use gatherflow_engine::inspect::Wait;
use gatherflow_engine::{Channel, Input, Request, Start, Status, compile};
use serde_json::{Value as Json, json};

use super::Law;
use crate::conform::Subject;
use crate::conform::audit::Audit;
use crate::conform::meaning::{CallerMove, FieldAnswer};
use crate::conform::observation::{Observation, RevealedEvent, TurnSnapshot};

const DEPOT: &str = r#"
AGENT: Depot
GOAL: "Book a collection."
TOOLS:
  pay(card: string) -> object
FLOW:
  who:
    REASONING: false
    GATHER:
      - badge: required
        validate: "^\d{6}$"
        max_retries: 2
        sensitive: true
      - size: required
        options: [small, large]
      - crates: required
        type: integer
        activation:
          when: "size == 'large'"
      - note: required
        type: text
    THEN: when
  when:
    REASONING: false
    GATHER:
      - day: required
        type: date
        infer: true
        infer_confirm: false
    THEN: card
  card:
    REASONING: false
    SECURE_INPUT:
      MODE: [dtmf]
      MAX_ATTEMPTS: 2
      FIELDS:
        - number:
            PROMPT: "Card?"
            VALIDATE: [ luhn ]
        - code:
            PROMPT: "Code?"
      CALL pay WITH: { card: "{{secure.number}}" }
      ON_FAIL: who
    THEN: COMPLETE
"#;

const LOCKERS: &str = r#"
AGENT: Lockers
GOAL: "Rent a locker."
ON_START:
  SET: issued = TO_STRING(40000 + 417)
FLOW:
  rent:
    REASONING: false
    GATHER:
      - weeks: required
        type: integer
        max: 8
        max_retries: 3
        confirmation: always
      - pass: required
        validate: "^\d{5}$"
        must_match: issued
      - name: required
    THEN: COMPLETE
"#;

const CARD: &str = "4000056655665556";
const TO_THE_CARD: [&str; 3] = ["730915", "small", "come on June 9"];

fn phone_call() -> Request {
    let mut start = Start::default();
    start.channel = Channel::Voice;
    Request::Start(start)
}

/// `last` is put to the law as it is, and then after each doctoring.
struct Trial {
    flow: &'static str,
    law: Law,
    earlier: Vec<Input>,
    last: Input,
}

fn trial(law: Law, earlier: &[&str], last: Input) -> Trial {
    Trial { flow: DEPOT, law, earlier: earlier.iter().map(|&text| Input::text(text)).collect(), last }
}

fn locker_trial(law: Law, earlier: &[&str], last: Input) -> Trial {
    Trial { flow: LOCKERS, ..trial(law, earlier, last) }
}

impl Trial {
    fn judge(&self, doctor: impl FnOnce(&mut Observation)) -> Result<(), String> {
        let subject = Subject::new(&compile(self.flow).unwrap());
        let mut audit = Audit::new(&subject);
        audit.play(phone_call().into());
        self.earlier.iter().for_each(|input| audit.play(input.clone().into()));
        let mut seen = audit.observe(CallerMove::from(self.last.clone())).unwrap();
        doctor(&mut seen);
        // Each law is asked alone, since one fault may break several.
        audit.judge(seen, &[self.law]);
        audit.finish().map(drop).map_err(|breach| breach.message().to_owned())
    }

    #[track_caller]
    fn breaks(self, words: &str, doctor: impl FnOnce(&mut Observation)) -> Self {
        assert_eq!(self.judge(|_| {}), Ok(()));
        let message = self.judge(doctor).expect_err("the law held");
        assert!(message.contains(words), "{message}");
        self
    }

    #[track_caller]
    fn holds(self, doctor: impl FnOnce(&mut Observation)) -> Self {
        assert_eq!(self.judge(doctor), Ok(()));
        self
    }
}

fn event<'a>(moment: &'a mut TurnSnapshot, name: &str) -> &'a mut RevealedEvent {
    moment.events.iter_mut().rfind(|event| event.name == name).unwrap()
}

fn add_event(moment: &mut TurnSnapshot, name: &'static str, details: &Json) {
    moment.events.push(RevealedEvent { name, details: details.as_object().unwrap().clone() });
}

fn set_failures(moment: &mut TurnSnapshot, failures: u32) {
    moment.gathering.as_mut().unwrap().slots[0].failures = failures;
}

#[test]
fn a_second_session_must_give_the_same_bytes() {
    trial(Law::SameBytes, &[], Input::text("730915"))
        .breaks("another answer", |seen| seen.twin.answer.push(' '))
        .breaks("another state", |seen| seen.twin.saved.push(' '));
}

#[test]
fn a_restored_session_must_open_and_go_on_alike() {
    trial(Law::SaveAndRestore, &["730915"], Input::text("small")).breaks("does not open", |seen| {
        seen.restored = Some(Err("malformed".to_owned()));
    });
    // A format that forgets the count of failures lets the limit pass.
    trial(Law::SaveAndRestore, &["1234567"], Input::text("2345678")).breaks("another answer", |seen| {
        let before = seen.before.as_mut().unwrap();
        before.bytes.saved = before.bytes.saved.replace(r#""count":1"#, r#""count":0"#);
        seen.restored = before.after_restoring(&seen.subject.program, &seen.sent.request);
    });
}

#[test]
fn only_a_half_given_secure_input_may_be_lost_by_restoring() {
    let earlier = [&TO_THE_CARD[..], &[CARD]].concat();
    trial(Law::SaveAndRestore, &earlier, Input::text("123")).breaks("another answer", |seen| {
        seen.before.as_mut().unwrap().holds_secure_input = false;
    });
}

#[test]
fn the_first_missing_field_must_be_the_one_asked() {
    let asking = |name: &'static str| move |seen: &mut Observation| seen.after.turn.asking = Some(name.to_owned());
    trial(Law::AskedInOrder, &[], Input::text("730915"))
        .breaks("`badge` is asked, but has a value", asking("badge"))
        .breaks("`crates` is asked, but is not active", asking("crates"))
        .breaks("`size` is the first missing", asking("note"))
        .breaks("`size` is the first missing", |seen| seen.after.turn.asking = None)
        .breaks("`size` is the first missing", |seen| {
            event(&mut seen.after, "dsl_prompt").details["field"] = json!("note");
        });
}

#[test]
fn a_stored_value_must_pass_its_validation() {
    let extracting =
        |value: Json| move |seen: &mut Observation| event(&mut seen.after, "dsl_collect").details["extracted"] = value;
    trial(Law::StoredIsValid, &[], Input::text("730915"))
        .breaks("`badge` was given", extracting(json!({"badge": "73091"})))
        .breaks("`size` was given", extracting(json!({"size": "huge"})))
        .breaks("`crates` was given", extracting(json!({"crates": 2.5})))
        .breaks("`day` was given", extracting(json!({"day": "2026-02-30"})))
        .breaks("`badge` holds", |seen| seen.after.vars["badge"] = json!(730_915));
    trial(Law::StoredIsValid, &[], Input::text("1234567"))
        .breaks("though the reply was rejected", |seen| drop(seen.after.vars.insert("badge".into(), json!("1234567"))));
}

#[test]
fn a_retry_limit_must_fire_on_the_nth_failure_and_no_other() {
    let fire =
        |seen: &mut Observation| add_event(&mut seen.after, "validation_max_retries", &json!({"field": "badge"}));
    let hold_fire = |seen: &mut Observation| seen.after.events.retain(|event| event.name != "validation_max_retries");
    trial(Law::ExactLimit, &[], Input::text("1234567"))
        .breaks("fired at a count of 1", fire)
        .breaks("should be 1, but is 0", |seen| set_failures(&mut seen.after, 0));
    trial(Law::ExactLimit, &["1234567"], Input::text("...")).breaks("did not fire on failure 2", hold_fire);
    trial(Law::ExactLimit, &["1234567", "2345678"], Input::text("3456789")).breaks("fired at a count of 3", fire);
    trial(Law::ExactLimit, &["1234567"], Input::NoInput)
        .breaks("should be 1, but is 2", |seen| set_failures(&mut seen.after, 2));
    trial(Law::ExactLimit, &["1234567"], Input::text("large")).breaks("fired at a count of 1", fire);
    trial(Law::ExactLimit, &["730915", "small"], Input::text("ring twice")).breaks("brings failures with it", |seen| {
        seen.after.events.retain(|event| !event.is_inference());
        set_failures(&mut seen.after, 1);
    });
}

#[test]
fn secure_attempts_must_run_out_on_the_nth_failure() {
    trial(Law::ExactLimit, &TO_THE_CARD, Input::Secure("4000056655665557".into()))
        .breaks("fired at a count of 1", |seen| seen.after.wait = None);
    trial(Law::ExactLimit, &[&TO_THE_CARD[..], &["1"]].concat(), Input::NoInput).breaks(
        "did not fire on failure 2",
        |seen| {
            seen.after.events.clear();
            seen.after.wait = seen.before.as_ref().unwrap().wait.clone();
        },
    );
}

#[test]
fn an_inferred_value_must_come_from_within_the_window() {
    let infer = |seen: &mut Observation| {
        add_event(
            &mut seen.after,
            "dsl_collect",
            &json!({"mode": "prior_turn_inference", "extracted": {"day": "2026-06-09"}}),
        );
    };
    trial(Law::InferenceWindow, &["730915", "June 9 2026, small"], Input::text("ring twice")).holds(infer);
    trial(Law::InferenceWindow, &["730915", "June 9 2026", "small"], Input::text("ring twice"))
        .breaks("last 2 messages", infer);
    trial(Law::InferenceWindow, &["730915 on June 9 2026"], Input::text("small")).breaks("last 2 messages", infer);
}

#[test]
fn a_sensitive_value_must_not_show() {
    let saying = |text: &'static str| move |seen: &mut Observation| seen.after.turn.say.push(text.to_owned());
    trial(Law::SecretsHidden, &["730915"], Input::text("small"))
        .breaks("`badge` shows in a message", saying("Badge 730915."))
        .breaks("`badge` shows in a message", saying("Badge 7 3 0, 9 1 5."))
        .breaks("`badge` is not masked", |seen| seen.after.turn.vars["badge"] = json!("730915"))
        .breaks("shows in `vars`", |seen| drop(seen.after.turn.vars.insert("copy".into(), json!([730_915]))))
        .holds(saying("Order 17309152."));
    trial(Law::SecretsHidden, &[], Input::text("73091")).breaks("shows in a message", saying("73091 is too short."));
    // The user said it again, in the open.
    trial(Law::SecretsHidden, &["730915", "small"], Input::text("gate 730915")).holds(saying("Gate 730915."));
}

#[test]
fn a_secure_value_must_not_be_saved() {
    trial(Law::SecretsHidden, &TO_THE_CARD, Input::Secure(CARD.into()))
        .breaks("`number` shows in the saved session", |seen| {
            seen.after.bytes.saved = json!({"buffer": [CARD]}).to_string()
        });
    trial(Law::SecretsHidden, &[&TO_THE_CARD[..], &[CARD]].concat(), Input::text("123")).breaks(
        "masked arguments",
        |seen| {
            let call = seen.after.turn.tool.as_mut().unwrap();
            call.masked_args = call.args.clone();
        },
    );
}

#[test]
fn a_secret_that_the_flow_comes_upon_by_itself_is_no_leak() {
    let flow = DEPOT.replace(
        "    THEN: when",
        "    THEN: sum\n  sum:\n    REASONING: false\n    SET: total = 700000 + 30915\n    THEN: when",
    );
    let requests = TO_THE_CARD.map(|text| Request::Input(Input::text(text), None));
    let subject = Subject::new(&compile(&flow).unwrap());
    let conversation = subject.check([phone_call()].into_iter().chain(requests)).unwrap();
    assert_eq!(conversation.latest_turn().unwrap().vars["total"], 730_915);
}

#[test]
fn a_turn_must_say_truly_what_it_waits_for() {
    trial(Law::TurnEnds, &[], Input::text("730915"))
        .breaks("`completed`", |seen| seen.after.turn.status = Status::Completed)
        .breaks("`waiting`", |seen| seen.after.wait = None)
        .breaks("`waiting`", |seen| seen.after.wait = Some(Wait::Tool));
}

#[test]
fn what_a_caller_gives_must_be_stored_and_kept() {
    let meaning = |value: &'static str| {
        move |seen: &mut Observation| {
            seen.sent.gives = vec![(seen.subject.fields_named("size")[0].clone(), json!(value))]
        }
    };
    trial(Law::StoredAsGiven, &["730915"], Input::text("small"))
        .holds(meaning("small"))
        .breaks("`size` does not hold", meaning("large"))
        .breaks("`size` does not hold", |seen| {
            meaning("small")(seen);
            seen.after.vars.remove("size");
        })
        .breaks("`badge` changed", |seen| seen.after.vars["badge"] = json!("111111"));
}

#[test]
fn a_value_that_is_read_back_must_be_shown_and_be_the_one_given() {
    locker_trial(Law::AskedInOrder, &[], Input::text("4"))
        .breaks("is not `confirming`", |seen| seen.after.turn.confirming.clear())
        .breaks("no value waits", |seen| seen.after.wait = Some(Wait::Answer));
    let giving = |weeks: u32| {
        move |seen: &mut Observation| {
            seen.sent.gives = vec![(seen.subject.fields_named("weeks")[0].clone(), json!(weeks))]
        }
    };
    locker_trial(Law::StoredAsGiven, &[], Input::text("4")).holds(giving(4)).breaks("does not hold", giving(5));
    locker_trial(Law::StoredAsGiven, &["4", "yes"], Input::text("go back"))
        .breaks("`weeks` changed", |seen| event(&mut seen.after, "repair").details["kind"] = json!("help"));
}

#[test]
fn only_a_refusal_or_a_third_request_may_count_as_a_failure() {
    let counting = |failures| move |seen: &mut Observation| set_failures(&mut seen.after, failures);
    for (earlier, last, failures) in [
        (&[][..], "4", 0),
        (&[], "3 or 4", 0),
        (&["4"], "no", 1),
        (&["4"], "no, 5", 0),
        (&["4"], "bananas", 0),
        (&["4"], "", 1),
        (&["4"], " ", 1),
        (&["4", "bananas"], "bananas", 1),
        (&["pardon?"], "pardon?", 0),
        (&["pardon?", "pardon?"], "pardon?", 1),
    ] {
        locker_trial(Law::ExactLimit, earlier, Input::text(last)).breaks("count of failures", counting(1 - failures));
    }
}

#[test]
fn a_stored_value_must_be_within_its_bounds_and_on_file() {
    locker_trial(Law::StoredIsValid, &["4"], Input::text("yes")).breaks("outside its `min` and `max`", |seen| {
        seen.before.as_mut().unwrap().allowed.get_mut("weeks").unwrap().bounds[1] = Some(json!(3));
    });
    locker_trial(Law::StoredIsValid, &["4", "yes"], Input::text("40417")).breaks("not the one on file", |seen| {
        event(&mut seen.after, "dsl_collect").details["extracted"] = json!({"pass": "40418"});
    });
}

#[test]
fn the_value_on_file_must_not_be_said() {
    locker_trial(Law::SecretsHidden, &["4", "yes"], Input::text("40418"))
        .breaks("on file for `pass`", |seen| seen.after.turn.say.push("Did you mean 4 0 4 1 7?".to_owned()));
}

#[test]
fn a_stored_value_must_have_been_said_or_confirmed() {
    let meaning =
        |way: fn(Input) -> CallerMove| move |seen: &mut Observation| seen.sent = way(seen.input().unwrap().clone());
    locker_trial(Law::SaidOrConfirmed, &["4"], Input::text("yes"))
        .holds(meaning(CallerMove::confirming))
        .breaks("did not say yes", meaning(CallerMove::aside));
    locker_trial(Law::SaidOrConfirmed, &["4", "yes", "40417"], Input::text("operator"))
        .holds(meaning(CallerMove::aside))
        .breaks("`name` was given", |seen| {
            meaning(CallerMove::aside)(seen);
            seen.after.vars.insert("name".into(), json!("Operator"));
        });
    let naming = |name: &'static str| {
        move |seen: &mut Observation| {
            let answer = FieldAnswer { field: "name".into(), value: json!(name), words: name.into(), rest: None };
            seen.sent = CallerMove::answering(seen.input().unwrap().clone(), answer);
        }
    };
    locker_trial(Law::SaidOrConfirmed, &["4", "yes", "40417"], Input::text("Alan"))
        .holds(naming("Alan"))
        .breaks("`name` was given", naming("Ellen"));
}
