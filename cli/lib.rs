//! The `gatherflow` command: arguments and terminal output, one module a command.
//!
//! It is a library only so that the Python package can hold it too. Programs use `gatherflow-engine`.

#![forbid(unsafe_code)]

mod check;
mod completions;
mod conform;
mod diagnostics;
mod diff;
mod exit;
mod explain;
mod fmt;
mod generate;
mod graph;
mod lsp;
mod new;
mod options;
#[cfg(feature = "server")]
mod outgoing;
#[cfg(feature = "server")]
mod phone;
mod progress;
mod replay;
#[cfg(feature = "server")]
mod report;
mod run;
mod search;
#[cfg(feature = "server")]
mod serve;
#[cfg(feature = "server")]
mod sessions;
#[cfg(feature = "server")]
mod stored;
mod style;
mod target;
mod verify;
#[cfg(feature = "server")]
mod webhook;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  gatherflow check booking.agent.abl
  gatherflow run booking.agent.abl --record booking.happy.ron
  gatherflow replay .

Exit status: 0 success; 1 the flow or a fixture is at fault; 2 the call is.";

/// Check, run and test scripted conversations written in ABL
#[derive(Parser)]
#[command(name = "gatherflow", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Check(check::Check),
    Fmt(fmt::Fmt),
    Explain(explain::Explain),
    Run(run::Run),
    Replay(replay::Replay),
    Verify(verify::Verify),
    Generate(generate::Generate),
    Diff(diff::Diff),
    Conform(conform::Conform),
    Graph(graph::Graph),
    #[cfg(feature = "server")]
    Serve(serve::Serve),
    Lsp(lsp::Lsp),
    #[cfg(feature = "server")]
    Sessions(sessions::SessionsCommand),
    #[cfg(feature = "server")]
    Report(report::Report),
    #[cfg(feature = "server")]
    Fixture(report::MakeFixture),
    #[cfg(feature = "server")]
    Rehearse(report::Rehearse),
    Completions(completions::Completions),
}

/// Runs the command and gives its exit status. It takes over the process, and ends it after help or a usage error.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let outcome = match Arguments::parse_from(arguments).command {
        Command::New(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Fmt(command) => command.execute(),
        Command::Explain(command) => command.execute(),
        Command::Run(command) => command.execute(),
        Command::Replay(command) => command.execute(),
        Command::Verify(command) => command.execute(),
        Command::Generate(command) => command.execute(),
        Command::Diff(command) => command.execute(),
        Command::Conform(command) => command.execute(),
        Command::Graph(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Serve(command) => command.execute(),
        Command::Lsp(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Sessions(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Report(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Fixture(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Rehearse(command) => command.execute(),
        Command::Completions(command) => command.execute(),
    };
    outcome.unwrap_or_else(exit::Stop::report) as u8
}
