//! The body of a request. It is read by hand, because serde's errors quote the value that they refuse.

use gatherflow_engine::Start;
use serde_json::{Value as Json, json};

use super::call_id::ConversationTag;
use super::history::{History, invalid};
use super::progress::Mark;
use super::tools::ClientTools;
use crate::http::Problem;

pub(super) const MAX_NAME_LENGTH: usize = 255;

pub(super) struct ChatRequest {
    pub(super) flow: String,
    pub(super) history: History,
    /// One for each of the history's events.
    pub(super) marks: Vec<Mark>,
    pub(super) tag: ConversationTag,
    /// The client gave the conversation an id. If not, the tag is that of the history's calls, or else new.
    pub(super) is_named: bool,
    /// The client promises that it will not abandon this turn.
    pub(super) is_final: bool,
    pub(super) start: Start,
    pub(super) tools: ClientTools,
    pub(super) streams: bool,
    pub(super) streams_usage: bool,
}

impl ChatRequest {
    pub(super) fn read(body: &Json) -> Result<Self, Problem> {
        let at = |path: &str| body.pointer(path).filter(|value| !value.is_null());
        let flow = at("/model").and_then(Json::as_str).ok_or_else(|| invalid("`model` must be the name of a flow"))?;
        let messages = at("/messages").and_then(Json::as_array).ok_or_else(|| invalid("`messages` must be a list"))?;
        let streams = at("/stream").map_or(Some(false), Json::as_bool);
        let streams = streams.ok_or_else(|| invalid("`stream` must be true or false"))?;
        if at("/n").is_some_and(|count| count.as_f64() != Some(1.0)) {
            return Err(invalid("`n` must be 1: a flow has one reply"));
        }
        if at("/response_format").is_some_and(|format| format.get("type").is_none_or(|kind| kind != "text")) {
            return Err(invalid("`response_format` must be text: a flow replies in its own words"));
        }
        if at("/metadata").is_some_and(|metadata| !metadata.is_object()) {
            return Err(invalid("`metadata` must be an object"));
        }
        let name = name(body)?;
        let mut tag = name.map(|name| ConversationTag::named(flow, name));
        let history = History::read(messages, |it| it.is_of(flow) && tag.get_or_insert_with(|| it.clone()) == it)?;
        let tag = tag.map_or_else(|| ConversationTag::random(flow), Ok)?;
        let is_final = at("/metadata/speculative").is_some_and(|it| it == "false" || *it == false);
        Ok(Self {
            flow: flow.to_owned(),
            marks: history.events.iter().map(Mark::of).collect(),
            history,
            is_named: name.is_some(),
            is_final: is_final && name.is_some(),
            start: start(body, &tag)?,
            tag,
            tools: ClientTools::read(body),
            streams,
            streams_usage: at("/stream_options/include_usage").is_some_and(|it| *it == true),
        })
    }
}

/// The client's own id for the conversation, or else Vapi's for the call. `user` is none: a person may call twice.
fn name(body: &Json) -> Result<Option<&str>, Problem> {
    let is_name = |name: &&str| (1..=MAX_NAME_LENGTH).contains(&name.chars().count());
    match body.pointer("/metadata/conversation_id") {
        None | Some(Json::Null) => Ok(body.pointer("/call/id").and_then(Json::as_str).filter(is_name)),
        Some(given) => given.as_str().filter(is_name).map(Some).ok_or_else(|| {
            invalid(format!("`metadata.conversation_id` must be a string of 1 to {MAX_NAME_LENGTH} characters"))
        }),
    }
}

fn start(body: &Json, tag: &ConversationTag) -> Result<Start, Problem> {
    let setting = |key: &str| body.get("metadata").and_then(|it| it.get(key)).filter(|value| !value.is_null());
    let mut start = Start::from_json(json!({
        "channel": setting("channel").unwrap_or(&"voice".into()),
        "locale": setting("locale"),
        "time_zone": setting("time_zone"),
        "vars": setting("vars"),
        "seed": tag.seed(),
    }))?;
    if let Some(from) = body.pointer("/customer/number").and_then(Json::as_str) {
        let to = body.pointer("/phoneNumber/number").and_then(Json::as_str);
        start.vars.entry("caller").or_insert_with(|| json!({"from": from, "to": to}));
    }
    Ok(start)
}
