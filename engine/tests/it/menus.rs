//! Options from data.

use gatherflow_engine::{Input, Press, Start, Status};
use serde_json::{Value, json};

use crate::call::{Call, program};

const FLOW: &str = r#"
FLOW:
  ask:
    REASONING: false
    GATHER:
      - pick: required
        prompt: "I have {{SAY(_options, 'list')}}."
        options_from: session.items
        option_label: "{{label}}"
        option_value: id
        option_requests: [later, earlier, other]
    THEN: COMPLETE
"#;

const SLOTS: &[&str] = &["Tuesday at 3 pm", "Wednesday at 10 am", "Wednesday at 4 pm"];
const DATED: &[&str] = &[
    "Friday the 13th of March at 9:30 am with Dr Okafor",
    "Thursday the 12th of March at 1 pm with Dr Lind",
    "Thursday the 2nd of April at 9 am with Dr Lind",
];
const ACCOUNTS: &[&str] = &["Checking", "Checking Plus", "Savings ending 4417", "First class saver"];
const MEDICINES: &[&str] = &["Metformin 500 mg", "Lisinopril 10 mg", "Calcium and vitamin D"];

/// The items are stored as `a`, `b` and so on. It is Monday 9 March.
fn start(labels: &[&str]) -> Start {
    let items = labels.iter().zip('a'..).map(|(label, id)| json!({"id": id, "label": label}));
    let mut start = Start::default();
    start.now = "2026-03-09T08:00:00-05:00".parse().ok();
    start.vars.insert("items".into(), items.collect());
    start
}

/// Each row is some replies with ` / ` between them, and what comes of the last: a stored value, `?` and the one that
/// is read back, the question that asks between some, or `-` for a failure. The session is restored before each reply.
#[track_caller]
fn picks(flow: &str, labels: &[&str], rows: &[(&str, &str)]) {
    let program = program(flow);
    let outcome = |replies: &str| {
        let (mut session, mut turn) = program.start(start(labels)).unwrap();
        for reply in replies.split(" / ") {
            session = program.restore(&session.save()).unwrap();
            turn =
                session.send(reply.strip_prefix('#').map_or(Input::text(reply), |it| Input::Dtmf(it.into()))).unwrap();
        }
        let plain = |value: &Value| value.to_string().replace(['"', '[', ']'], "");
        match (turn.vars.get("pick"), turn.confirming.get("pick")) {
            (Some(stored), _) => plain(stored),
            (_, Some(proposed)) => format!("?{}", plain(proposed)),
            _ => turn.say.into_iter().find(|said| said.starts_with("Which is it")).unwrap_or_else(|| "-".to_owned()),
        }
    };
    let wrong: Vec<_> = rows.iter().map(|(replies, expected)| (replies, expected, outcome(replies))).collect();
    let wrong: Vec<_> = wrong.into_iter().filter(|(_, expected, found)| *expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const WEDNESDAY: &str = "Which is it, Wednesday at 10 am or Wednesday at 4 pm?";

#[test]
fn a_label_a_position_or_a_part_picks_an_item() {
    let rows = [
        ("wednesday at 10 am", "b"),
        ("The Tuesday one, please", "a"),
        ("at three", "a"),
        ("can I have the ten o'clock", "b"),
        ("tomorrow works for me", "a"),
        ("Wednesday afternoon", "c"),
        ("the morning one", "b"),
        ("I'll take the second one", "b"),
        ("number three", "c"),
        ("the last one", "c"),
        ("the middle one", "b"),
        ("the one before last", "b"),
        ("as late as possible", "c"),
        ("could I have Tuesday?", "a"),
        ("the earliest you have", "a"),
        ("the later one on Wednesday", "c"),
        ("Wednesday, the earlier one", "b"),
        ("Tuesday, sorry, I mean Wednesday at four", "c"),
        ("I can't do Wednesday, so Tuesday", "a"),
        ("#2", "b"),
    ];
    picks(FLOW, SLOTS, &rows);
    let rows = [
        ("the one with doctor Okafor", "a"),
        ("the 12th", "b"),
        ("the soonest", "b"),
        ("in April", "c"),
        ("half past nine", "a"),
        ("the nine thirty one", "a"),
        ("the one at one", "b"),
        ("the second one", "b"),
        ("the Friday one", "a"),
        ("Lind in the morning", "c"),
    ];
    picks(FLOW, DATED, &rows);
    let rows =
        [("checking", "a"), ("checking plus", "b"), ("my savings", "c"), ("four four one seven", "c"), ("saver", "d")];
    picks(FLOW, ACCOUNTS, &rows);
    picks(FLOW, &SLOTS[..1], &[("yes, that's fine", "a"), ("no", "other")]);
}

#[test]
fn words_that_fit_several_ask_between_those() {
    let rows = [
        ("Wednesday", WEDNESDAY),
        ("not Tuesday", WEDNESDAY),
        ("Tuesday at three doesn't work", WEDNESDAY),
        ("ten or four", WEDNESDAY),
        ("Wednesday / the one at four", "c"),
        ("Wednesday / the first one", "b"),
        ("Wednesday / the later one", "c"),
        ("Wednesday / actually Tuesday", "a"),
        ("Wednesday / Wednesday", "-"),
        ("Wednesday / #2", "?c"),
        ("Wednesday / #3", "c"),
        ("3", "Which is it, Tuesday at 3 pm or Wednesday at 4 pm?"),
    ];
    picks(FLOW, SLOTS, &rows);
    picks(FLOW, DATED, &[("the second", &format!("Which is it, {} or {}?", DATED[1], DATED[2]))]);
    picks(FLOW, ACCOUNTS, &[("first", "Which is it, Checking or First class saver?")]);
    picks(
        FLOW,
        &["Ann Lee", "Ann Lee"],
        &[("Ann Lee", "Which is it, Ann Lee (1) or Ann Lee (2)?"), ("Ann Lee (2)", "b")],
    );
}

#[test]
fn a_pick_in_doubt_is_read_back() {
    let rows = [
        ("not Wednesday", "?a"),
        ("I'm away on Tuesday", "?a"),
        ("Tuesday with Dr Smith", "?a"),
        ("is the Tuesday one a video call?", "?a"),
        ("did you say Tuesday", "?a"),
        ("which doctor is on Tuesday", "?a"),
        ("say the last one again", "?c"),
        ("Tuesday?", "?a"),
        ("Friday or Tuesday", "?a"),
        ("next Tuesday", "?a"),
        ("after three", "?c"),
        ("the later one", "?c"),
        ("whichever", "?a"),
        ("2", "?b"),
        ("Wednesday at ten, sorry, at three", "?a"),
        ("not Wednesday / yes", "a"),
        ("not Wednesday / no, the last one", "c"),
        ("the fifth one", "-"),
        ("one second", "-"),
        ("let me speak to someone else", "-"),
        ("say that one more time", "-"),
        ("no, goodbye", "-"),
        ("can I let you know later", "-"),
        ("I'll decide later", "-"),
        ("The Tuesday 1.", "a"),
        ("The 2nd 1.", "b"),
    ];
    picks(FLOW, SLOTS, &rows);
    picks(FLOW, DATED, &[("Friday at nine", "other"), ("Okafer", "?a")]);
}

#[test]
fn a_request_for_more_never_picks() {
    let rows = [
        ("anything later?", "later"),
        ("do you have a later one", "later"),
        ("don't you have anything later", "later"),
        ("anything later on Tuesday?", "later"),
        ("Tuesday is too soon", "later"),
        ("how about Friday", "later"),
        ("Thursday or Friday maybe", "later"),
        ("anything after five", "later"),
        ("is there anything sooner", "earlier"),
        ("none of those work", "other"),
        ("what else have you got", "other"),
        ("not Tuesday or Wednesday", "other"),
        ("Tuesday at four", "other"),
        ("Wednesday / anything later", "later"),
        ("#4", "later"),
    ];
    picks(FLOW, SLOTS, &rows);
    let refused: Vec<_> = rows.iter().map(|&(reply, _)| (reply, "-")).collect();
    picks(&FLOW.replace("option_requests: [later, earlier, other]", ""), SLOTS, &refused);
}

#[test]
fn a_list_takes_each_item_that_is_named() {
    let rows = [
        ("Metformin and lisinopril", "a,b"),
        ("lisinopril metformin", "b,a"),
        ("the first and the third", "a,c"),
        ("calcium and vitamin D and the metformin too", "c,a"),
        ("all of them", "a,b,c"),
        ("everything except the lisinopril", "a,c"),
        ("metformin but not lisinopril", "a"),
        ("metformin and aspirin", "?a"),
        ("metformin 850", "?a"),
        ("the first two", "a,b"),
        ("first, lisinopril", "?a,b"),
        ("not the metformin, the other two", "b,c"),
        ("I need more metformin", "a"),
        ("I still have metformin, I need lisinopril", "?a,b"),
        ("both", "-"),
        ("none", ""),
        ("none of them", ""),
        ("that's all", ""),
        ("#1*3", "a,c"),
    ];
    picks(&FLOW.replace("option_requests: [later, earlier, other]", "list: true"), MEDICINES, &rows);
}

#[test]
fn items_are_picked_in_spanish_too() {
    let flow = format!("LANGUAGE: es-US\n{FLOW}");
    let slots =
        ["el martes a las 3 de la tarde", "el miércoles a las 10 de la mañana", "el miércoles a las 4 de la tarde"];
    let rows = [
        ("la del martes", "a"),
        ("la dos", "b"),
        ("la penúltima", "b"),
        ("el miércoles / la más tarde", "c"),
        ("dijo el martes", "?a"),
        ("el otro martes", "?a"),
        ("¿el martes?", "?a"),
        ("¿no tiene algo más tarde?", "later"),
        ("algo más tarde, digo, más temprano", "earlier"),
        ("algo más tarde, digo, la del martes", "a"),
    ];
    picks(&flow, &slots, &rows);
    let flow = flow.replace("option_requests: [later, earlier, other]", "list: true");
    picks(&flow, MEDICINES, &[("las dos primeras", "a,b"), ("metformin y lisinopril", "a,b")]);
}

#[test]
fn and_divides_any_list() {
    let flow = |keys| {
        format!(
            "FLOW:\n  ask:\n    GATHER:\n      - pick: required\n        list: true\n        {keys}\n    THEN: COMPLETE"
        )
    };
    let rows = [
        ("Metformin and lisinopril", "Metformin,lisinopril"),
        ("salt and pepper, oil and rice", "salt and pepper,oil,rice"),
        ("oil, and salt and pepper", "oil,salt and pepper"),
        ("M&Ms as well as two hundred and ten eggs", "M&Ms,two hundred and ten eggs"),
    ];
    picks(&flow(""), &[], &rows);
    picks(&flow("options: [ham, egg]"), &[], &[("ham and egg", "ham,egg"), ("ham and anchovies", "?ham")]);
}

#[test]
fn the_prompt_the_form_the_hints_and_the_keypad_follow_the_list() {
    let (flow, labels) = (program(FLOW), ["Mon, 9 am", "Tue, 2 pm"]);
    let mut chat = Call::on(&flow, |it| *it = start(&labels));
    chat.says(&["I have Mon, 9 am or Tue, 2 pm."]);
    chat.has(
        "/form/fields/0/options",
        json!([labels[0], labels[1], "something later", "something earlier", "something else"]),
    );
    chat.text("I have Mon, 9 am or Tue, 2 pm.: Tue, 2 pm").has("/vars/pick", json!("b"));
    let mut call = Call::on(&flow, |it| {
        *it = start(&labels);
        it.channel = gatherflow_engine::Channel::Voice;
    });
    call.has("/listen/hints/1", json!("9 am")).has("/listen/dtmf/max_digits", json!(1));
    call.text("not Monday").mentions("Tue, 2 pm").keys("1").has("/vars/pick", json!("b"));
}

#[test]
fn a_button_may_carry_the_value_and_a_whole_item_may_be_stored() {
    let buttons = "    ACTIONS:\n      - id: b\n        type: button\n        label: Soonest\n    THEN: COMPLETE";
    let mut call = Call::on(&program(&FLOW.replace("    THEN: COMPLETE", buttons)), |it| *it = start(SLOTS));
    call.send(Input::Action(Press::new("b", None))).has("/vars/pick", json!("b"));
    let mut call = Call::on(&program(&FLOW.replace("option_value: id", "")), |it| *it = start(SLOTS));
    call.text("not Wednesday").text("yes").has("/vars/pick", json!({"id": "a", "label": SLOTS[0]}));
}

#[test]
fn a_list_with_nothing_to_choose_raises_no_options() {
    let handled = |then: &str| {
        format!(
            "ON_ERROR:\n  - TYPE: validation_error\n    SUBTYPE: no_options\n    RESPOND: \"Full.\"\n    {then}\n{FLOW}"
        )
    };
    for items in [json!([]), json!(null), json!("text"), json!([{"label": "no id"}]), json!([{"id": 1}])] {
        Call::knowing(&handled("THEN: COMPLETE"), json!({"items": items})).mentions("Full.").is(Status::Completed);
    }
    Call::chat(&handled("THEN: CONTINUE")).says(&["Full."]).text("hello").says(&["Full."]);
    Call::chat(&handled("SET: items = [{id: 1, label: \"Noon\"}]")).says(&["Full.", "I have Noon."]);
    Call::chat(FLOW).traces("error_unhandled").is(Status::Waiting);
}
