//! Whole numbers keep their digits, and money is exact.

use gatherflow_engine::{Request, parse_json};
use serde_json::{Value, json};

use crate::call::Call;

const REFUND: &str = r#"
TOOLS:
  find() -> object
  refund(text: string, whole?: integer) -> object
FLOW:
  look:
    CALL: find
      AS: order
    THEN: ask
  ask:
    GATHER:
      - sure: required
        type: boolean
        prompt: "Refund {{order.id}}, not {{order.id + 1}}?"
    THEN: pay
  pay:
    CALL: refund
      WITH:
        text: order.id
        whole: order.short
    THEN: COMPLETE
"#;

fn printed(expression: &str) -> String {
    let flow = format!("FLOW:\n  only:\n    RESPOND: \"={{{{{expression}}}}}\"\n    THEN: COMPLETE");
    Call::chat(&flow).turn.say.concat().replace('=', "")
}

#[test]
fn a_long_id_reaches_messages_saved_sessions_and_tools_whole() {
    for (id, next) in [
        ("9007199254740993", "9007199254740994"),
        ("-9223372036854775807", "-9223372036854775806"),
        ("18446744073709551615", "18446744073709551616"),
        ("314159265358979323846264338327", "314159265358979323846264338328"),
    ] {
        let line = format!(r#"{{"tool_result": {{"id": {id}, "short": 9007199254740995.0}}}}"#);
        let Ok(Request::Input(result, _)) = Request::parse(line.as_bytes()) else { panic!("{line}") };
        Call::chat(REFUND)
            .send(result)
            .says(&[&format!("Refund {id}, not {next}?")])
            .text("yes")
            .calls("refund", json!({"text": id, "whole": 9_007_199_254_740_995_u64}));
    }
}

#[test]
fn json_keeps_every_digit_and_leaves_strings_alone() {
    let json = br#"["\" 123456789012345678901", -123456789012345678901, 12345678901234567.89, 0.5, 1.5e300]"#;
    let expected = json!(["\" 123456789012345678901", "-123456789012345678901", "12345678901234567.89", 0.5, 1.5e300]);
    assert_eq!(parse_json::<Value>(json).unwrap(), expected);
    assert!(parse_json::<Value>(b"{123456789012345678901: 1}").is_err());
}

#[test]
fn arithmetic_is_decimal() {
    for (expression, expected) in [
        ("19.99 * 100 == 1999", "true"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("int(4.35 * 100)", "435"),
        ("1.1 - 1 <= 0.1", "true"),
        ("0.3 / 0.1 == 3", "true"),
        ("0.3 % 0.1", "0"),
        ("1 / 3 * 3 == 1", "true"),
        ("100 / 7 * 7 == 100", "true"),
        ("ROUND(1.15 * 1.5, 2)", "1.73"),
        ("ROUND(-2.5)", "-3"),
        ("ROUND(1250, -2)", "1300"),
        ("ROUND(0.004, 2)", "0"),
        ("12345678901234.56 + 0.01", "12345678901234.57"),
        ("FORMAT_CURRENCY(9007199254740993, 'USD')", "$9,007,199,254,740,993.00"),
        ("FORMAT_CURRENCY(-0.045, 'USD')", "-$0.05"),
    ] {
        assert_eq!(printed(expression), expected, "{expression}");
    }
}

#[test]
fn long_numbers_are_compared_and_calculated_in_full_or_not_at_all() {
    for (expression, expected) in [
        ("9007199254740993 == 9007199254740992", "false"),
        ("9007199254740993 == '9007199254740992'", "false"),
        ("'100000000000000000000001' > '99999999999999999999999'", "true"),
        ("MAX(9007199254740993, 9007199254740992)", "9007199254740993"),
        ("1234567890123456789 % 1000", "789"),
        ("int(1234567890123456789 / 10)", "123456789012345678"),
        ("ADD(100000000000000000000001, 100000000000000000000001)", "200000000000000000000002"),
        ("100000000000000000000001 + 100000000000000000000001", ""),
        ("1234567890123456789 / 7", ""),
    ] {
        assert_eq!(printed(expression), expected, "{expression}");
    }
}

#[test]
fn a_long_number_that_the_caller_gives_is_kept_or_asked_for_again() {
    let flow = "FLOW:\n  ask:\n    GATHER:\n      - meter: required\n        type: integer\n        prompt: \"Meter?\"\n    THEN: COMPLETE";
    let meter = json!({"meter": 7_234_567_890_123_456_789_u64});
    Call::voice(flow).keys("7234567890123456789#").holds(meter.clone());
    Call::chat(flow).text("it is 723456789012345678901").asks("meter").text("it is 7234567890123456789").holds(meter);
}

#[test]
fn an_integer_parameter_takes_a_whole_number_of_any_length() {
    let id = "314159265358979323846264338327";
    let mut call = Call::chat(REFUND);
    call.result(json!({"id": 1, "short": id})).text("yes").calls("refund", json!({"text": "1", "whole": id}));
}
