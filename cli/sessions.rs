//! `gatherflow sessions`

use std::num::NonZeroUsize;

use chrono::{DateTime, Local};
use clap::{Args, Subcommand};
use gatherflow_conformance::printable;
use gatherflow_server::{Caller, Cursor, Error, Sessions, Summary};

use crate::exit::{self, Exit, Stop};
use crate::stored::{FilterOptions, StoreOptions, caller};
use crate::style::{self, FAINT, counted, paint};

const AFTER_HELP: &str = "\
Examples:
  gatherflow sessions list --since 1d --outcome escalated
  gatherflow sessions list --caller '(415) 555-0123'
  gatherflow sessions show 01a2ad3e...
  gatherflow sessions erase --caller +14155550123

Environment:
  GATHERFLOW_STORE           In place of --store, for a URL that holds a password
  GATHERFLOW_ENCRYPTION_KEY  The server's keys [default for SQLite: the key in FILE.key]";

/// How many sessions are read from the store at once.
const PAGE: usize = 500;

/// List, read and erase the conversations in a server's store
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct SessionsCommand {
    #[command(flatten)]
    store: StoreOptions,

    #[command(subcommand)]
    action: SessionsAction,
}

#[derive(Subcommand)]
enum SessionsAction {
    /// List sessions, newest first
    List(List),
    /// Print what was said in one, with sensitive values hidden
    Show {
        /// The session's id
        id: String,

        /// Print JSON, as the API gives it
        #[arg(long)]
        json: bool,
    },
    /// Erase sessions for good, with the notices about them that are yet to be delivered
    Erase {
        /// The sessions' ids
        #[arg(required_unless_present = "caller", conflicts_with = "caller")]
        ids: Vec<String>,

        /// Every session of this caller's
        #[arg(long, value_name = "NUMBER")]
        caller: Option<String>,
    },
}

#[derive(Args)]
struct List {
    #[command(flatten)]
    filter: FilterOptions,

    /// The most to list
    #[arg(long, value_name = "N", default_value = "50")]
    limit: NonZeroUsize,

    /// Go on from where an earlier list stopped
    #[arg(long, value_name = "PLACE", value_parser = |text: &str| Cursor::parse(text).ok_or("no list ended there"))]
    after: Option<Cursor>,

    /// Print a line of JSON for each, as the API gives it
    #[arg(long)]
    json: bool,
}

impl SessionsCommand {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let sessions = Sessions::open(&self.store.access()?).map_err(stop)?;
        match self.action {
            SessionsAction::List(list) => list.print(&sessions),
            SessionsAction::Show { id, json } => show(&sessions, &id, json),
            SessionsAction::Erase { ids, caller: number } => {
                erase(&sessions, &ids, number.as_deref().map(caller).transpose()?)
            }
        }
    }
}

impl List {
    fn print(self, sessions: &Sessions) -> Result<Exit, Stop> {
        let (filter, mut after, mut left) = (self.filter.filter()?, self.after, self.limit.get());
        let mut width = None;
        loop {
            let page = sessions.list(&filter, after.as_ref(), left.min(PAGE)).map_err(stop)?;
            let Some(widest) = page.items.iter().map(|summary| summary.flow.chars().count().max(4)).max() else {
                if width.is_none() {
                    style::remark("No session matches.");
                }
                return Ok(Exit::Success);
            };
            if width.is_none() && !self.json {
                style::print(&paint(FAINT, row(["STARTED", "FLOW", "OUTCOME", "TURNS", "CALLER", "ID"], widest)))?;
            }
            let width = *width.get_or_insert(widest);
            let line =
                |summary: &Summary| if self.json { format!("{}\n", summary.to_json()) } else { row_of(summary, width) };
            style::print(&page.items.iter().map(line).collect::<String>())?;
            (left, after) = (left - page.items.len(), page.next);
            match &after {
                None => return Ok(Exit::Success),
                Some(_) if left > 0 => {}
                Some(next) => {
                    style::remark(&format!("There are more: raise --limit, or go on with --after {next}"));
                    return Ok(Exit::Success);
                }
            }
        }
    }
}

fn show(sessions: &Sessions, id: &str, json: bool) -> Result<Exit, Stop> {
    let transcript = sessions.transcript(id).map_err(stop)?;
    if json {
        return exit::finish(&format!("{}\n", transcript.to_json()), Exit::Success);
    }
    let summary = &transcript.summary;
    let from = summary.caller.as_ref().map(|caller| format!(", from {}", caller.masked())).unwrap_or_default();
    let (began, last) = (local_time(summary.started_at), local_time(summary.updated_at));
    let heading = format!("{}, {}{from}, {began} to {last}", printable(&summary.flow), summary.outcome.name());
    let lines: String = transcript.lines.iter().map(|(_, line)| format!("{line}\n")).collect();
    exit::finish(&format!("{}\n{lines}", paint(FAINT, heading)), Exit::Success)
}

fn erase(sessions: &Sessions, ids: &[String], caller: Option<Caller>) -> Result<Exit, Stop> {
    let erased = caller.map_or_else(|| sessions.erase(ids), |caller| sessions.erase_caller(&caller)).map_err(stop)?;
    if erased.is_still_in_log {
        style::remark(
            "Another program is reading the file, so its log still holds them. Run this again when it has done.",
        );
    }
    let unknown: Vec<_> = ids.iter().filter(|id| !erased.sessions.contains(id)).collect();
    unknown.iter().for_each(|id| style::complain(&format!("no session has the id {id}")));
    let exit = if unknown.is_empty() { Exit::Success } else { Exit::Usage };
    exit::finish(&format!("Erased {}.\n", counted(erased.sessions.len(), "session")), exit)
}

fn row_of(summary: &Summary, flow_width: usize) -> String {
    let (started, turns) = (local_time(summary.started_at), summary.revision.to_string());
    let caller = summary.caller.as_ref().map_or_else(|| "-".to_owned(), Caller::masked);
    row([&started, &printable(&summary.flow), summary.outcome.name(), &turns, &caller, &summary.id], flow_width)
}

fn row([started, flow, outcome, turns, caller, id]: [&str; 6], flow_width: usize) -> String {
    format!("{started:<19}  {flow:<flow_width$}  {outcome:<10}  {turns:>5}  {caller:<7}  {id}\n")
}

fn local_time(unix_ms: i64) -> String {
    let time = DateTime::from_timestamp_millis(unix_ms).unwrap_or_default().with_timezone(&Local);
    time.format("%Y-%m-%d %H:%M:%S").to_string()
}

fn stop(error: Error) -> Stop {
    Stop::Usage(error.to_string())
}
