//! What stored conversations tell of a flow: where its users fail, and what a new version would change.
//!
//! Nothing is stored for this but the input log. Each conversation is held again, a page of sessions at a time, and the
//! engine's trace says what happened.

mod json;
mod page;
mod played;
mod rehearsal;
mod replies;
mod tables;
mod tally;
mod text;

use std::collections::BTreeMap;
use std::path::Path;

use gatherflow_conformance::Fixture;
use gatherflow_engine::Status;
pub use rehearsal::Rehearsal;
use serde_json::Value as Json;
use tally::FlowTally;

use crate::access::StoreAccess;
use crate::error::Error;
use crate::flows::Catalog;
use crate::service::{Log, ServiceError, SessionId, unix_ms};
use crate::sessions::Sessions;
use crate::store::{Filter, Outcome, is_path};

/// What [`report`] found. It prints as tables for a terminal. No form of it holds a sensitive value.
pub struct Report {
    flows: BTreeMap<String, FlowTally>,
    unreadable: u64,
    /// Unless a server keeps them, the chats that end are erased, so those that remain are no fair sample.
    open_chats: u64,
    made_at: i64,
    store_option: String,
}

impl Report {
    /// As `report --json` prints it.
    pub fn json(&self) -> Json {
        json::report(self)
    }

    /// One page with charts, which needs no other file and no network.
    pub fn html(&self) -> String {
        page::page(self)
    }

    fn fixture_command(&self, session: &str, turn: usize) -> String {
        fixture_command(session, turn, &self.store_option)
    }
}

/// Adds up the conversations that `filter` finds. `progress` is called after each.
///
/// Like the other functions here it starts a Tokio runtime, so it panics if it is called from asynchronous code.
pub fn report(access: &StoreAccess, filter: &Filter, progress: &dyn Fn()) -> Result<Report, Error> {
    let (mut flows, mut open_chats) = (BTreeMap::<_, FlowTally>::new(), 0);
    let unreadable = for_each_log(access, filter, progress, &mut |log| {
        if log.summary.is_chat() && log.summary.outcome == Outcome::Open {
            open_chats += 1;
        } else {
            flows.entry(log.version.name.clone()).or_default().add(log);
        }
    })?;
    Ok(Report { flows, unreadable, open_chats, made_at: unix_ms(), store_option: store_option(access) })
}

/// The flows that a [`rehearse`] tries.
pub struct NewFlows<'a> {
    /// As [`Config::path`](crate::Config::path).
    pub path: &'a Path,
    /// As [`Config::agent`](crate::Config::agent).
    pub agent: Option<&'a str>,
    /// Whether a conversation that differs only in its words counts as different.
    pub minds_words: bool,
}

/// Gives each conversation that `filter` finds to the new flow of its name. If `filter` names a flow and there is just
/// one new flow, that is its new version whatever it is called.
pub fn rehearse(
    access: &StoreAccess,
    filter: &Filter,
    new: &NewFlows,
    progress: &dyn Fn(),
) -> Result<Rehearsal, Error> {
    let catalog = Catalog::load(new.path, new.agent)?;
    let only = catalog.choose(None).filter(|_| filter.flow.is_some() && catalog.names().len() == 1);
    let mut rehearsal = Rehearsal::new(new.minds_words, store_option(access));
    rehearsal.unreadable = for_each_log(access, filter, progress, &mut |log| {
        rehearsal.add(log, only.or(catalog.choose(Some(&log.version.name))).map(|version| &**version));
    })?;
    Ok(rehearsal)
}

/// A session's flow's name, and its conversation as a fixture with stand-ins for its sensitive values.
///
/// With `turn`, it ends at that turn, or after the tool calls that follow it. With `expected` too, all that is expected
/// of that turn is this value for the field that was asked, or this step after a question that has no field.
pub fn session_fixture(
    access: &StoreAccess,
    id: &str,
    turn: Option<usize>,
    expected: Option<Json>,
) -> Result<(String, Fixture), Error> {
    let sessions = Sessions::open(access)?;
    let log = sessions.wait(async { sessions.archive.log(&SessionId::parse(id)?).await })?;
    let refused = |message: String| Error::Setup(message);
    let replay = log.faithful_replay().ok_or_else(|| refused(ServiceError::Unplayable.to_string()))?;
    let exchanges = replay.conversation.exchanges();
    // All of it is recorded, since a later turn may show that an earlier one held a secret.
    let fixture = replay.fixture(&log.version.program);
    let Some(turn) = turn else { return Ok((log.version.name.clone(), fixture)) };
    let turns: Vec<_> = exchanges.iter().filter_map(|exchange| exchange.answer.as_ref().ok()).collect();
    if !(1..=turns.len()).contains(&turn) {
        return Err(refused(format!("--turn: the session has turns 1 to {}", turns.len())));
    }
    let asked = turn.checked_sub(2).and_then(|before| turns.get(before)).filter(|it| it.status == Status::Waiting);
    let fixture = match (expected, asked) {
        (None, _) => {
            let calls = turns.iter().skip(turn - 1).take_while(|it| it.status == Status::Tool).count();
            fixture
                .up_to(turn + calls)
                .with_comment(format!("Turn {turn} has what happened: change it to what should."))
        }
        (Some(expected), Some(asked)) => fixture.up_to(turn).expecting(asked.asking.as_deref(), expected),
        (Some(_), None) => return Err(refused(format!("--expect: turn {turn} is no reply to a question"))),
    };
    Ok((log.version.name.clone(), fixture))
}

/// Returns how many sessions could not be read.
fn for_each_log(
    access: &StoreAccess,
    filter: &Filter,
    progress: &dyn Fn(),
    visit: &mut dyn FnMut(&Log),
) -> Result<u64, Error> {
    let sessions = Sessions::open(access)?;
    sessions.wait(async {
        let (mut after, mut unreadable) = (None, 0);
        loop {
            let page = sessions.archive.logs(filter, after.as_ref()).await?;
            for log in page.items {
                log.map_or_else(|_| unreadable += 1, |log| visit(&log));
                progress();
            }
            let Some(next) = page.next else { return Ok(unreadable) };
            after = Some(next);
        }
    })
}

/// How a command names this store. A URL may hold a password, so it is left to `GATHERFLOW_STORE`.
fn store_option(access: &StoreAccess) -> String {
    let path = &access.location;
    if !is_path(path) || *path == crate::config::Config::new("").store {
        String::new()
    } else if path.chars().all(|character| character.is_ascii_alphanumeric() || "/._-".contains(character)) {
        format!(" --store={path}")
    } else {
        format!(" --store='{}'", path.replace('\'', r"'\''"))
    }
}

fn fixture_command(session: &str, turn: usize, store_option: &str) -> String {
    format!("gatherflow fixture {session} --turn {turn}{store_option}")
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
