//! Requests to the line, at each kind of question.

use gatherflow_engine::Status;
use serde_json::json;

use crate::call::{Call, folder, program};
use crate::read_back::asking;

const ORDER: &str = r#"
FLOW:
  ask:
    MAX_ATTEMPTS: 2
    ON_EXHAUSTED: ESCALATE with REASON: "Too many tries"
    PRESENT: "Firewood line."
    GATHER:
      - village: required
        prompt: "Which village?"
      - crates: required
        type: integer
        min: 1
        max: 8
        prompt: "How many crates?"
      - wood: required
        options: [ash, oak, kiln_dried]
        prompt: "Which wood?"
    THEN: more
  more:
    GATHER:
      - is_done: required
        type: boolean
        prompt: "Anything else?"
    THEN: COMPLETE
"#;

const OFFER: &str = "I can pass you to a person, but it may be quicker with me. Shall we carry on?";
const CHECK: &str = "Do you want to stop here?";
const CANNOT: &str = "Sorry, I cannot go back to that from here.";

fn one_field(keys: &str) -> Call {
    let keys = keys.replace("; ", "\n        ");
    Call::voice(&format!("FLOW:\n  ask:\n    GATHER:\n      - it: required\n        {keys}\n    THEN: COMPLETE"))
}

#[test]
fn a_repeat_gives_all_the_last_messages_and_not_the_ones_about_waiting() {
    let opening = ["Firewood line.", "Which village?"];
    let mut call = Call::voice(ORDER);
    call.text("pardon?").says(&opening).holds(json!({})).asks("village");
    assert_eq!(call.event("repair")["kind"], "repeat");
    call.text("hold on").silence().silence().text("come again").says(&opening);
}

#[test]
fn a_repeat_spans_a_tool_call() {
    let flow = "TOOLS:\n  look() -> object\nFLOW:\n  a:\n    RESPOND: Checking.\n    THEN: b\n  b:\n    CALL: look\n    \
                THEN: c\n  c:\n    GATHER:\n      - it: required\n        prompt: Name?\n    THEN: COMPLETE";
    Call::chat(flow).result(json!({})).text("what?").says(&["Checking.", "Name?"]);
}

#[test]
fn a_pause_is_longer_and_its_silence_counts_nothing() {
    let mut call = Call::voice(ORDER);
    call.text("Tarbet")
        .text("one moment")
        .says(&["Of course. Take your time."])
        .has("/listen/timeout_ms", json!(30_000));
    call.silence().says(&["How many crates?"]).does_not_trace("no_input").has("/listen/timeout_ms", json!(5000));
    call.silence().traces("no_input").text("wait, it's three").holds(json!({"village": "Tarbet", "crates": 3}));
    Call::voice(ORDER).text("hang on").text("okay, I'm back").says(&["Which village?"]).holds(json!({}));
}

#[test]
fn help_says_what_the_field_takes() {
    let mut call = Call::voice(ORDER);
    call.text("Tarbet").text("no idea").says(&["I need a number, 1 to 8.", "How many crates?"]);
    call.text("2").text("what are the choices").says(&["You can choose ash, oak or kiln dried.", "Which wood?"]);
    one_field("prompt: Code?; help: It is on the lid.").text("help").says(&["It is on the lid.", "Code?"]);
}

#[test]
fn going_back_clears_the_last_answer_or_the_one_that_is_named() {
    let filled = || {
        let mut call = Call::chat(ORDER);
        call.text("Tarbet").text("3");
        call
    };
    filled().text("go back").asks("crates").text("go back").asks("village").text("go back").mentions(CANNOT);
    filled().text("sorry, the village was wrong").asks("village").text("Luss").asks("wood");
    filled().text("Tarbet is wrong").asks("village");
    filled().text("let's start again").asks("village").text("Luss").asks("crates");
    filled().text("oak").text("no, my last answer was wrong").says(&[CANNOT, "Anything else?"]);
    filled().text("oak").text("I gave you the wrong village").says(&[CANNOT, "Anything else?"]);
}

#[test]
fn a_complaint_with_the_new_value_is_a_correction() {
    let mut call = Call::chat(&ORDER.replace("    PRESENT:", "    CORRECTIONS: true\n    PRESENT:"));
    call.text("Tarbet").text("3").text("please change the crates to 5").does_not_trace("repair");
}

#[test]
fn going_back_clears_what_depends_on_the_answer() {
    let flow = "FLOW:\n  ask:\n    GATHER:\n      - make: required\n      - model: required\n        \
                depends_on: [make]\n        activation: progressive\n      - colour: required\n    THEN: COMPLETE";
    let mut call = Call::chat(flow);
    call.text("Saab").text("Turbo").text("change my make").asks("make").text("Volvo").asks("model");
}

#[test]
fn a_person_is_offered_once() {
    let asked = || {
        let mut call = Call::voice(ORDER);
        call.text("get me a human").says(&[OFFER]).asks("village");
        call
    };
    asked().text("no").escalates("caller_request");
    asked().keys("0").escalates("caller_request");
    asked().text("yes").says(&["Which village?"]).text("agent").escalates("caller_request");
    asked().text("let's carry on").says(&["Which village?"]);
    asked().text("Tarbet").asks("crates");
    asked().silence().mentions(OFFER).text("say again").says(&[OFFER]).keys("2").is(Status::Escalated);
}

#[test]
fn the_zero_key_asks_for_a_person_only_where_it_is_no_answer() {
    one_field("type: integer").keys("0").holds(json!({"it": 0}));
    for keys in ["type: integer; min: 1", "options: [red, blue]", "type: date", "type: string"] {
        one_field(keys).keys("0").says(&[OFFER]);
    }
}

#[test]
fn stopping_is_checked_and_its_yes_is_no_answer_to_the_question() {
    one_field("type: boolean").text("okay bye").says(&[CHECK]).text("yes").is(Status::Abandoned).holds(json!({}));
    one_field("type: boolean; prompt: Pay?")
        .text("goodbye")
        .text("no")
        .says(&["Pay?"])
        .text("no")
        .is(Status::Completed);
    one_field("type: boolean").text("no thanks, goodbye").holds(json!({"it": false}));
    Call::chat(ORDER).text("I'm done").text("okay").asks("village").text("bye").text("okay").is(Status::Abandoned);
    Call::chat(ORDER).text("quit").text("bye").is(Status::Abandoned);
}

#[test]
fn every_third_request_in_a_row_is_a_failure() {
    let mut call = Call::chat(ORDER);
    for request in ["help", "help", "pardon", "pardon", "hold on", "hold on", "hold on", "help", "help"] {
        call.text(request).asks("village");
    }
    call.text("help").escalates("Too many tries");
}

#[test]
fn a_valid_answer_wins() {
    let rows = [
        ("options: [billing, help]", "help please", json!("help")),
        ("validate: ^(front|back)$", "back", json!("back")),
        ("prompt: Front or back?", "back", json!("back")),
        ("type: integer; prompt: How many minutes?", "one minute", json!(1)),
        ("prompt: Your job?", "manager", json!("manager")),
        ("type: integer", "let me see, twelve", json!(12)),
        ("type: text", "I have to speak to someone about my roof", json!("I have to speak to someone about my roof")),
        ("type: text", "my bill is wrong", json!("my bill is wrong")),
    ];
    for (keys, reply, value) in rows {
        one_field(keys).text(reply).holds(json!({"it": value})).does_not_trace("repair");
    }
    one_field("options: [post, agent]").text("can I talk to an agent").does_not_trace("repair");
}

#[test]
fn a_value_within_a_request_is_no_answer() {
    let rows = [
        ("type: integer", "one more time"),
        ("type: boolean", "yeah, hang on"),
        ("options: [check, card]", "let me check"),
        ("options: [first, second]", "just a second"),
        ("type: text", "could you repeat that please"),
        ("type: passcode", "let me find my notebook"),
        ("type: string", "hang on, the dog is barking"),
        ("type: string", "a lorry went past, what was that"),
        ("type: string", "this is useless get me a real person"),
    ];
    for (keys, reply) in rows {
        one_field(keys).text(reply).asks("it").traces("repair");
    }
}

#[test]
fn the_flows_own_branches_win_but_its_else_does_not() {
    let flow = "FLOW:\n  menu:\n    RESPOND: Well?\n    ON_INPUT:\n      - IF: input contains \"agent\"\n        \
                RESPOND: Mine.\n        THEN: COMPLETE\n      - IF: input != \"\"\n        THEN: COMPLETE\n      \
                - ELSE:\n        THEN: COMPLETE";
    Call::chat(flow).text("agent!").mentions("Mine.");
    Call::chat(flow).text("say that again").says(&["Well?"]).text("operator").says(&[OFFER]);
    let digression = "  global_digressions:\n    - INTENT: help\n      RESPOND: Mine.\n      RESUME: true";
    Call::chat(&format!("{ORDER}{digression}")).text("help").mentions("Mine.").does_not_trace("repair");
}

#[test]
fn a_request_neither_approves_a_call_nor_declines_it() {
    let flow = "TOOLS:\n  pay(sum: number) -> object\n    confirm: always\nFLOW:\n  ask:\n    GATHER:\n      \
                - sum: required\n        type: currency\n    CALL: pay(sum)\n    THEN: COMPLETE";
    let mut call = Call::voice(flow);
    call.text("$20")
        .mentions("20 dollars")
        .text("ok hold on")
        .is(Status::Waiting)
        .text("sorry?")
        .mentions("20 dollars");
    call.text("the sum is wrong").asks("sum").text("$30").text("yes").calls("pay", json!({"sum": 30}));
}

#[test]
fn a_secure_question_takes_requests_too() {
    let flow = "TOOLS:\n  check(pin: string) -> object\nFLOW:\n  ask:\n    SECURE_INPUT:\n      MODE: [dtmf, speech]\n      FIELDS:\n        \
                pin:\n          PROMPT: PIN?\n          COLLECT: { digits: 4 }\n      \
                CALL: check WITH: { pin: \"{{secure.pin}}\" }\n      ON_SUCCESS: COMPLETE\n      ON_FAIL: ESCALATE";
    let mut call = Call::voice(flow);
    call.text("repeat that").says(&["PIN?"]).text("hang on").silence().says(&["PIN?"]).text("help").asks("pin");
    call.keys("0").says(&[OFFER]).keys("1").says(&["PIN?"]).keys("4417").is(Status::Tool);
}

#[test]
fn a_kind_can_be_off_or_go_to_a_step() {
    let flow = format!("CONVERSATION:\n  repair:\n    person: more\n    stop: off{ORDER}");
    Call::chat(&flow).text("operator").asks("is_done").traces("repair");
    Call::chat(&flow).text("goodbye").does_not_trace("repair");
    Call::chat(&format!("CONVERSATION:\n  repair: off{ORDER}")).text("help").does_not_trace("repair");
    let edges = program(&flow).graph().edges.into_iter().filter(|edge| edge.kind == "repair");
    let edges: Vec<_> = edges.map(|edge| (edge.label, edge.is_built_in)).collect();
    assert_eq!(edges, [("person".to_owned(), false), ("repeat, wait, help, back".to_owned(), true)]);
}

#[test]
fn a_supervisors_own_intent_wins() {
    let desk = "SUPERVISOR: Desk\nINTENTS:\n  agent: \"Wants the letting agent\"\nHANDOFF:\n  - TO: Lets\n    \
                WHEN: intent.category == \"agent\"";
    let program = folder(&[desk, &format!("AGENT: Lets{ORDER}")]);
    Call::on(&program, |_| {}).text("agent").is_with("Lets");
    Call::on(&program, |_| {}).text("operator").says(&[OFFER]).text("no").escalates("caller_request");
}

#[test]
fn an_okay_after_a_pause_answers_nothing() {
    let paused = || {
        let mut call = Call::voice(&asking("- agreed: required\n  type: boolean\n  prompt: Shall I charge it?"));
        call.text("hang on");
        call
    };
    paused().text("okay, thanks").says(&["Shall I charge it?"]).holds(json!({}));
    paused().silence().text("okay").holds(json!({"agreed": true}));
    paused().text("yes").holds(json!({"agreed": true}));
}

#[test]
fn the_first_digits_can_be_taken_back() {
    let half_given = || {
        let mut call =
            Call::voice(&asking("- meter: required\n  validate: \"^\\d{6}$\"\n  semantics:\n    format: digits"));
        call.text("123");
        call
    };
    half_given().text("sorry, 124").holds(json!({})).text("567").holds(json!({"meter": "124567"}));
    half_given().text("start again").text("321").holds(json!({})).text("567").holds(json!({"meter": "321567"}));
}

#[test]
fn looking_to_do_something_asks_for_no_pause() {
    Call::chat(ORDER).text("I'm looking to buy some logs").does_not_trace("repair");
}

#[test]
fn a_job_title_is_not_the_callers_name() {
    Call::chat(&asking("- name: required")).text("supervisor").traces("repair").holds(json!({}));
}

#[test]
fn a_yes_may_repeat_the_verb_of_its_question() {
    let flow = asking("- agreed: required\n  type: boolean\n  prompt: Shall I cancel your order?");
    Call::chat(&flow).text("yes, cancel it").holds(json!({"agreed": true}));
}

#[test]
fn a_request_in_the_middle_of_an_answer_is_a_passing_remark() {
    Call::chat(&asking("- born: required\n  type: date"))
        .text("May 5th, let me see, 1984")
        .holds(json!({"born": "1984-05-05"}));
    Call::chat(&asking("- town: required")).text("Leeds, my mistake, it's York").holds(json!({"town": "York"}));
}
