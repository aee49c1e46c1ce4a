//! What `verify`, `generate` and `diff` share: their options, their progress, and parts of their reports.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use clap::Args;
use gatherflow_conformance::{Gap, Line, Rules, Search, SearchError, printable};
use gatherflow_engine::{Channel, Timestamp};
use indicatif::ProgressBar;

use crate::exit::{Exit, Stop};
use crate::options;
use crate::style::{self, paint};

/// Between two lines of progress, where there is no terminal to show it on.
const PROGRESS_SECONDS: u64 = 10;

#[derive(Args)]
#[command(next_help_heading = "The search")]
pub(crate) struct SearchOptions {
    /// chat or voice
    #[arg(long, default_value = "chat", value_parser = options::channel)]
    channel: Channel,

    /// Variables that the conversation starts with, as a JSON object. Others that it tests are varied
    #[arg(long, value_name = "JSON")]
    vars: Option<String>,

    /// The caller's clock and time zone [default: each time that the flow tells apart, from a fixed day]
    #[arg(long, value_name = "TIME")]
    now: Option<Timestamp>,

    /// The caller's language and region, as in en-GB
    #[arg(long, value_name = "TAG")]
    locale: Option<String>,

    /// Stop at this many states, with what has been found
    #[arg(long, value_name = "N", default_value_t = Search::default().max_states)]
    max_states: usize,

    /// Stop after this long, with what has been found
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    time: Option<Duration>,
}

impl SearchOptions {
    /// Runs a search. It takes the rules that lie beside `flow`, and shows on standard error how far it has got.
    pub(crate) fn run<T>(&self, flow: &Path, work: impl FnOnce(&Search) -> Result<T, SearchError>) -> Result<T, Stop> {
        let mut search = Search::default();
        search.start.channel = self.channel;
        search.start.vars = self.vars.as_deref().map(options::read_vars).transpose()?.unwrap_or_default();
        search.start.now = self.now.or(search.start.now);
        (search.varies_clock, search.rules) = (self.now.is_none(), Rules::beside(flow)?);
        search.start.locale.clone_from(&self.locale);
        (search.max_states, search.time) = (self.max_states, self.time);
        let (progress, began, lines) = (ProgressBar::new_spinner(), Instant::now(), AtomicU64::new(0));
        let shown = progress.clone();
        search.on_progress = Some(Arc::new(move |states| {
            let (message, due) = (format!("searching: {states} states"), began.elapsed().as_secs() / PROGRESS_SECONDS);
            if shown.is_hidden() && lines.fetch_max(due, Ordering::Relaxed) < due {
                style::remark(&message);
            }
            shown.set_message(message);
        }));
        let outcome = work(&search);
        progress.finish_and_clear();
        outcome.map_err(|error| Stop::Usage(error.to_string()))
    }
}

/// A search that found nothing shows nothing unless it is complete.
pub(crate) fn exit(found_any: bool, complete: bool, allow_open: bool) -> Exit {
    match (found_any, complete || allow_open) {
        (true, _) => Exit::Fault,
        (false, true) => Exit::Success,
        (false, false) => Exit::Open,
    }
}

/// A line for each thing that the search left open.
pub(crate) fn open_lines(gaps: &[Gap]) -> String {
    let line = |gap: &Gap| {
        let place = gap.file.as_ref().zip(gap.line).map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
        format!("{} {}\n", paint(style::MACHINE.bold(), "open:"), printable(&format!("{place}{}", gap.message)))
    };
    gaps.iter().map(line).collect()
}

/// How far a search got, for the last line of a report.
pub(crate) fn extent(complete: bool, states: usize) -> String {
    let verdict = if complete { "complete" } else { "not complete" };
    format!("the search is {verdict} ({})", style::counted(states, "state"))
}

/// Lines of a dialogue, each after `margin`.
pub(crate) fn dialogue(lines: impl IntoIterator<Item = Line>, margin: &str) -> String {
    let rows = |line: Line| line.to_string().lines().map(|row| format!("{margin}{row}\n")).collect::<String>();
    lines.into_iter().map(rows).collect()
}

/// A whole report as one JSON line.
pub(crate) fn json_line(report: serde_json::Result<String>) -> Result<String, Stop> {
    Ok(report.map_err(std::io::Error::from)? + "\n")
}
