//! The input log: a line of `run --json` for each input, but for those that a `SECURE_INPUT` waits for.
//!
//! Of such an input the log keeps only where it led. Reading the log makes up one that leads to the same place.
//! A secret that was said outside its own prompt is logged as the engine's stand-in for it.
//! A tool's outcome has a second line: the milliseconds that the call took.

use std::time::Duration;

use gatherflow_conformance::{Player, secure_stand_ins};
use gatherflow_engine::{Input, Program, Request, Session, Timestamp, ToolError, Turn};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::error::ServiceError;

/// The entry of a commit that gave the engine nothing.
pub(super) const NO_REQUEST: &str = "";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Withheld {
    withheld: Outline,
    now: Option<Timestamp>,
    /// What could be kept of a tool's result. None for an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Map<String, Json>>,
}

/// A turn's status, step, field and messages.
#[derive(PartialEq, Serialize, Deserialize)]
struct Outline(String, Option<String>, Option<String>, Vec<String>);

impl Outline {
    fn of(turn: &Turn) -> Self {
        Self(turn.status.name().to_owned(), turn.step.clone(), turn.asking.clone(), turn.say.clone())
    }

    fn place(&self) -> impl PartialEq {
        let Self(status, step, asking, _) = self;
        (status, step, asking)
    }
}

/// The entry for `request`, which `turn` answered. `secure` says that a `SECURE_INPUT` was waiting for it.
pub(super) fn entry(
    request: &Request,
    turn: &Turn,
    secure: bool,
    took: Option<Duration>,
) -> Result<String, ServiceError> {
    let mut entry = request_line(request, turn, secure)?;
    entry.extend(took.map(|took| format!("\n{}", took.as_millis())));
    Ok(entry)
}

fn request_line(request: &Request, turn: &Turn, secure: bool) -> Result<String, ServiceError> {
    if let (Request::Input(_, now), Some(kept)) = (request, &turn.kept_input) {
        return Ok(serde_json::to_string(&Request::Input(kept.clone(), *now))?);
    }
    let (Request::Input(input, now), true) = (request, secure) else { return Ok(serde_json::to_string(request)?) };
    let withheld = |result| serde_json::to_string(&Withheld { withheld: Outline::of(turn), now: *now, result });
    Ok(match input {
        Input::NoInput | Input::Hangup => serde_json::to_string(request),
        Input::ToolError(_) => serde_json::to_string(&Request::Input(Input::ToolError(ToolError::default()), *now)),
        Input::ToolResult(result) => withheld(Some(without_digits(result, turn))),
        _ => withheld(None),
    }?)
}

/// The requests that `entries` stand for.
pub(super) fn requests(program: &Program, entries: &[String]) -> Result<Vec<Request>, ServiceError> {
    let mut player = Player::new(program);
    let mut requests = Vec::new();
    for entry in entries.iter().filter(|entry| *entry != NO_REQUEST) {
        let entry = entry.lines().next().unwrap_or_default();
        let request = match (serde_json::from_str(entry), player.session()) {
            (Ok(withheld), Some(session)) => stand_in(session, &withheld),
            _ => Request::parse(entry.as_bytes()).map_err(|refusal| ServiceError::Broken(refusal.to_string()))?,
        };
        // A refusal shows in the fixture.
        drop(player.answer(request.clone()));
        requests.push(request);
    }
    Ok(requests)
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

/// The first candidate that gives the same turn. A message may repeat a saved field, so the same place will also do.
fn stand_in(session: &Session, entry: &Withheld) -> Request {
    let try_out = |input: Input| Some((Outline::of(&session.clone().send_at(input.clone(), entry.now).ok()?), input));
    let tried = secure_stand_ins(session, entry.result.clone()).into_iter().filter_map(try_out);
    let best = tried.min_by_key(|(outline, _)| (outline.place() != entry.withheld.place(), *outline != entry.withheld));
    Request::Input(best.map_or(Input::Secure(String::new()), |(_, input)| input), entry.now)
}
