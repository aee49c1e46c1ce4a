//! A conversation that its client has given no id.
//!
//! Nothing tells it from another with the same words, so it is not stored, and each request plays it again from the
//! start. The id of its first tool call then names it. Since a history holds neither the time nor the random seed, it is
//! played with several of each, and refused if they matter.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use gatherflow_engine::Start;
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::position::{LONG_AGO, WalkPosition};
use super::progress::HistoryProgress;
use super::reply::ChatReply;
use super::request::ChatRequest;
use super::walk::{Walk, WalkStep};
use crate::flows::Version;
use crate::hearing::plain;
use crate::http::Problem;
use crate::service::{Recent, Service, ServiceError, SessionId};

const MAX_REMEMBERED: NonZeroUsize = NonZeroUsize::new(50_000).unwrap();
const REMEMBERED_FOR: Duration = Duration::from_secs(60 * 60);

/// The first and the last Unix time at which this server answered each history, by a digest of the user's words in it.
/// They may be another caller's, so no value rests on them: one that depends on the time is read back.
pub(super) struct AnswerTimes(Recent<[i64; 2]>);

impl AnswerTimes {
    pub(super) fn new() -> Self {
        Self(Recent::new(MAX_REMEMBERED, REMEMBERED_FOR))
    }

    /// The earliest and the latest time of each event. Notes that the last is being answered `now`.
    fn of(&self, request: &ChatRequest, now: i64) -> Result<Vec<[i64; 2]>, ServiceError> {
        let (history, mut digest, mut times) = (&request.history, Sha256::new_with_prefix(&request.flow), Vec::new());
        for (count, event) in (1..).zip(&history.events) {
            digest.update(format!("\n{}", plain(event.words().unwrap_or_default())));
            let key = SessionId::parse(&hex::encode(digest.clone().finalize()))?;
            let known = self.0.get(&key);
            times.push(match event.call() {
                Some(call) => [call.id.issued_at; 2],
                None if count == history.events.len() && history.tail.is_empty() => {
                    self.0.keep(&key, [known.map_or(now, |[first, _]| first), now]);
                    [now; 2]
                }
                None => known.unwrap_or([now - LONG_AGO, now]),
            });
        }
        Ok(times)
    }
}

/// What to do with a conversation that is not in the store.
pub(super) enum Beginning {
    Reply(ChatReply),
    Store(Box<Start>, HistoryProgress),
}

/// One playing of the history.
struct Play {
    beginning: Beginning,
    /// What the flow held after the last input that was kept.
    values: Json,
    passed_over: usize,
}

pub(super) fn replay(
    service: &Service,
    version: &Arc<Version>,
    request: &ChatRequest,
    times: &AnswerTimes,
    now: i64,
) -> Result<Beginning, Problem> {
    let times = times.of(request, now)?;
    let play = |pick: fn(&[i64; 2]) -> i64, seed| {
        let earlier_times: Vec<_> = times.iter().map(pick).collect();
        let mut start = service.prepared(request.start.clone(), earlier_times.first().copied().unwrap_or(now));
        start.seed = seed;
        play(
            service,
            version,
            request,
            start,
            HistoryProgress { clock: now, earlier_times, ..HistoryProgress::default() },
            now,
        )
    };
    let seed = request.start.seed;
    let late = play(|times| times[1], seed)?;
    // A call's id holds the seed.
    if request.history.calls().next().is_none() && !late.agrees_with(&play(|times| times[1], seed + 1)?) {
        return Err(needs_id("an earlier turn drew a random value"));
    }
    if times.iter().all(|[first, last]| first == last) {
        return Ok(late.beginning);
    }
    let early = play(|times| times[0], seed)?;
    // A date that was read back shows when it was said: at the wrong time, the yes to it is passed over.
    if late.agrees_with(&early) || late.passed_over < early.passed_over {
        Ok(late.beginning)
    } else if early.passed_over < late.passed_over {
        Ok(early.beginning)
    } else {
        Err(needs_id("this server does not know when an earlier turn was said"))
    }
}

fn play(
    service: &Service,
    version: &Arc<Version>,
    request: &ChatRequest,
    start: Start,
    progress: HistoryProgress,
    now: i64,
) -> Result<Play, Problem> {
    let position = WalkPosition::opening(service, version, start.clone(), progress.clone())?;
    let mut walk = Walk::new(request, now, position, &request.history.events);
    let store = Beginning::Store(Box::new(start), progress);
    let beginning = loop {
        if walk.position.waits_for_server {
            break before_server_call(&walk)?.map_or(store, Beginning::Reply);
        }
        if let WalkStep::Reply(reply) = walk.step() {
            let is_named_now = request.history.calls().next_back().is_some_and(|call| call.id.is_fresh(now));
            break if is_named_now { store } else { Beginning::Reply(reply) };
        }
    };
    Ok(Play { beginning, values: walk.position.values(), passed_over: walk.passed_over })
}

/// None if the client has just asked to continue. Any older history may have had its call made, and then been erased.
fn before_server_call(walk: &Walk) -> Result<Option<ChatReply>, Problem> {
    let mut calls = walk.events.iter().filter_map(|event| event.call()).peekable();
    if calls.peek().is_some() {
        let is_new = calls.all(|call| call.id.is_continue() && call.id.is_fresh(walk.now));
        return if is_new { Ok(None) } else { Err(ServiceError::UnknownSession.into()) };
    }
    if walk.events.iter().any(|event| !event.heard.is_empty()) {
        return Err(needs_id("the flow calls a tool on the server, and the client left out `gatherflow_continue`"));
    }
    Ok(Some(ChatReply::to_continue(Vec::new(), walk.request, walk.request.history.events.len(), walk.now)))
}

impl Play {
    /// Values that differ do no harm until they are said, sent or stored.
    fn agrees_with(&self, other: &Self) -> bool {
        let is_same_reply = |one: &ChatReply, other: &ChatReply| {
            let [one, other] = [one, other].map(|it| (&it.lines, it.call.as_ref().map(|it| (&it.name, &it.arguments))));
            one == other
        };
        self.values == other.values
            || matches!((&self.beginning, &other.beginning), (Beginning::Reply(a), Beginning::Reply(b)) if is_same_reply(a, b))
    }
}

fn needs_id(cause: &str) -> Problem {
    let detail =
        format!("{cause}: send a `metadata.conversation_id`, new for each conversation, with all its requests");
    Problem::new(StatusCode::CONFLICT, "needs_conversation_id", detail)
}
