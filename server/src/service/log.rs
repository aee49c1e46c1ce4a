//! The input log: a line of `run --json` for each input, but for the answers to a `SECURE_INPUT`.
//!
//! Of such an answer the log keeps only where it led. Reading the log makes up digits that lead to the same place.

use gatherflow_engine::{Input, Program, Request, Session, Timestamp, ToolError, Turn};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::error::ServiceError;

/// The most keys that a field can collect.
const MAX_DIGITS: usize = 32;
/// An expiry date, the usual ways to cancel, and an answer that no field takes.
const OTHER_STAND_INS: [&str; 6] = ["1268", "*", "#", "cancel", "stop", "x"];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Withheld {
    withheld: Json,
    now: Option<Timestamp>,
}

/// The entry for `request`, which `turn` answered. `secure` says that a `SECURE_INPUT` was waiting for it.
pub(super) fn entry(request: &Request, turn: &Turn, secure: bool) -> Result<String, ServiceError> {
    let (Request::Input(input, now), true) = (request, secure) else { return Ok(serde_json::to_string(request)?) };
    let kept = match input {
        Input::NoInput | Input::Hangup => input.clone(),
        Input::ToolResult(result) => Input::ToolResult(without_digits(result, turn).into()),
        Input::ToolError(_) => Input::ToolError(ToolError::default()),
        _ => return Ok(serde_json::to_string(&Withheld { withheld: outline(turn), now: *now })?),
    };
    Ok(serde_json::to_string(&Request::Input(kept, *now))?)
}

/// The requests that `entries` stand for.
pub(super) fn requests(program: &Program, entries: &[String]) -> Result<Vec<Request>, ServiceError> {
    let mut session = None;
    let mut requests = Vec::new();
    for entry in entries {
        let request = match (serde_json::from_str(entry), &session) {
            (Ok(withheld), Some(session)) => stand_in(session, &withheld),
            _ => Request::parse(entry.as_bytes()).map_err(|refusal| ServiceError::Broken(refusal.to_string()))?,
        };
        match (request.clone(), &mut session) {
            (Request::Start(start), _) => session = Some(program.start(start)?.0),
            // A refusal shows in the fixture.
            (Request::Input(input, now), Some(session)) => drop(session.send_at(input, now)),
            _ => {}
        }
        requests.push(request);
    }
    Ok(requests)
}

fn outline(turn: &Turn) -> Json {
    json!([turn.status, turn.step, turn.asking, turn.say])
}

/// A tool may echo the digits that it was sent, so a field with any is kept only if the flow was allowed to see it.
fn without_digits(result: &Json, turn: &Turn) -> Map<String, Json> {
    let is_kept = |&(name, value): &(&String, &Json)| {
        let has_digit = format!("{name}{value}").contains(char::is_numeric);
        !has_digit || turn.vars.values().any(|variable| variable.get(name) == Some(value))
    };
    let fields = result.as_object().into_iter().flatten();
    fields.filter(is_kept).map(|(name, value)| (name.clone(), value.clone())).collect()
}

fn stand_in(session: &Session, entry: &Withheld) -> Request {
    let numbers = (1..=MAX_DIGITS).map(luhn_number);
    let mut candidates = numbers.chain(OTHER_STAND_INS.map(str::to_owned)).map(Input::Secure);
    let leads_there = |input: &Input| {
        session.clone().send_at(input.clone(), entry.now).is_ok_and(|turn| outline(&turn) == entry.withheld)
    };
    Request::Input(candidates.find(leads_there).unwrap_or_else(|| Input::Secure(String::new())), entry.now)
}

/// `...4242`, which passes the Luhn check when its first digit makes up the sum.
fn luhn_number(length: usize) -> String {
    let from_the_right = "24".chars().cycle().take(length - 1);
    let sum: usize = from_the_right.clone().map(|digit| if digit == '2' { 2 } else { 8 }).sum();
    let missing = (10 - sum % 10) % 10;
    // In an even place the digit is doubled, and `missing` is even.
    let first = if length.is_multiple_of(2) { missing / 2 } else { missing };
    format!("{first}{}", from_the_right.collect::<String>().chars().rev().collect::<String>())
}
