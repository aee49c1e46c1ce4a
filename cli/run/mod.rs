//! `gatherflow run`

#[cfg(feature = "server")]
mod calls;
mod json;
mod keyboard;
mod lines;
mod talk;
mod trace;
mod typed;

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gatherflow_conformance::{Fixture, Mocks};
use gatherflow_engine::{Channel, Program, Request, Severity, Start, Timestamp};

use crate::exit::{Exit, Stop};
use crate::options::read_vars;
use crate::style;
use crate::target::Target;
use talk::{Answerer, Talk};

const EXAMPLES: &str = r#"Examples:
  gatherflow run booking.agent.abl --trace
  gatherflow run line.agent.abl --voice --mocks line.mocks.json --record line.paid.ron
  printf '%s\n' '{"start": {}}' '{"text": "a kayak"}' | gatherflow run booking.agent.abl --json

In a conversation, /help lists what you can do besides answering."#;

/// Hold a conversation with a flow
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    #[command(flatten)]
    target: Target,

    /// For programs: read one JSON input a line, and answer each with one JSON line
    #[arg(long, conflicts_with = "Terminal")]
    #[cfg_attr(feature = "server", arg(conflicts_with = "Outgoing"))]
    json: bool,

    #[command(flatten)]
    terminal: Terminal,

    #[cfg(feature = "server")]
    #[command(flatten)]
    calls: calls::Calls,
}

#[derive(Args)]
#[command(next_help_heading = "Without --json")]
struct Terminal {
    /// Show why each thing happened
    #[arg(long)]
    trace: bool,

    /// Save the conversation as a fixture, with stand-ins for sensitive values
    #[arg(long, value_name = "FILE", value_parser = fixture_path, value_hint = ValueHint::FilePath)]
    record: Option<PathBuf>,

    /// Answer tool calls from this JSON file, instead of by hand
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    mocks: Option<PathBuf>,

    /// Be a phone caller: a line of digits presses those keys, and an empty line is a silence
    #[arg(long)]
    voice: bool,

    /// The caller's clock and time zone, as in 2026-03-10T09:00:00-05:00 [default: the system's]
    #[arg(long, value_name = "TIME")]
    now: Option<Timestamp>,

    /// The conversation's time zone, as in America/Chicago [default: the offset of the clock]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,

    /// Where UNIQUE_ID starts from
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,

    /// The caller's language and region, as in en-GB
    #[arg(long, value_name = "TAG")]
    locale: Option<String>,

    /// Variables that are already known, as a JSON object
    #[arg(long, value_name = "JSON")]
    vars: Option<String>,
}

impl Run {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let program = self.target.compile_to_start()?;
        if self.json { json::serve(&program) } else { self.talk(&program) }
    }

    fn talk(&self, program: &Program) -> Result<Exit, Stop> {
        let options = &self.terminal;
        let mocks = options.mocks.as_deref().map(Mocks::read).transpose()?.unwrap_or_default();
        let (start, answerer) = self.start_and_answerer(program)?;
        mention_warnings(program, &self.target.path);
        let mut talk = Talk::new(program, mocks, answerer, options.trace)?;
        let outcome = talk.hold(start);
        // However it ended, what was said is worth keeping.
        let requests: Vec<Request> = talk.accepted_requests().collect();
        if let Some(path) = options.record.as_ref().filter(|_| !requests.is_empty()) {
            let turns = style::counted(requests.len(), "turn");
            Fixture::record(program, requests).save(path, &self.target.path, self.target.agent.as_deref())?;
            style::remark(&format!("recorded {turns} in {}", path.display()));
        }
        outcome
    }

    #[cfg(feature = "server")]
    fn start_and_answerer(&self, program: &Program) -> Result<(Start, Answerer), Stop> {
        let mut start = self.terminal.start()?;
        let answerer = self.calls.answerer(program, &mut start)?;
        Ok((start, answerer))
    }

    #[cfg(not(feature = "server"))]
    fn start_and_answerer(&self, _: &Program) -> Result<(Start, Answerer), Stop> {
        Ok((self.terminal.start()?, Box::new(|_| None)))
    }
}

impl Terminal {
    fn start(&self) -> Result<Start, Stop> {
        let mut start = Start::default();
        start.now = self.now.or_else(system_time);
        start.channel = if self.voice { Channel::Voice } else { Channel::Chat };
        start.time_zone.clone_from(&self.time_zone);
        start.seed = self.seed;
        start.locale.clone_from(&self.locale);
        start.vars = self.vars.as_deref().map(read_vars).transpose()?.unwrap_or_default();
        Ok(start)
    }
}

/// Checked before the conversation, so that it is not held in vain, and no flow is written over.
fn fixture_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if path.extension().is_none_or(|extension| extension != "ron") || path.is_dir() {
        return Err("a fixture is a file whose name ends in .ron");
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err("its folder does not exist");
    }
    Ok(path)
}

fn mention_warnings(program: &Program, path: &Path) {
    let count = program.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Warning).count();
    if count > 0 {
        style::remark(&format!("{}: see `gatherflow check {}`", style::counted(count, "warning"), path.display()));
    }
}

fn system_time() -> Option<Timestamp> {
    let now = chrono::Local::now();
    Timestamp::from_unix(now.timestamp(), now.offset().local_minus_utc()).ok()
}
