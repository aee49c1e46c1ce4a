//! `gatherflow replay`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use gatherflow_conformance::{OnMismatch, Verdict, printable, replay};

use crate::exit::{self, Exit, Stop};
use crate::style::{self, paint};

const EXAMPLES: &str = "\
Examples:
  gatherflow replay flows/
  gatherflow replay booking.happy.ron --update";

/// Replay fixtures, and show where a flow no longer does what they expect
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Replay {
    /// Fixtures (.ron), folders to search for them, or documents that they lie beside
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// Rewrite the expectations that fail, keeping comments and layout
    #[arg(long)]
    update: bool,
}

impl Replay {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let outcomes = replay(&self.paths, if self.update { OnMismatch::Update } else { OnMismatch::Fail })?;
        let mut output = String::new();
        let mut faults = Vec::new();
        for outcome in &outcomes {
            let (report, exit) = match &outcome.verdict {
                Verdict::Failed(report) => (report.clone(), Exit::Fault),
                Verdict::Unusable(error) => (error.to_string(), Exit::Usage),
                Verdict::Updated => {
                    let path = printable(&outcome.path.to_string_lossy());
                    output += &format!("{} {path}\n", paint(style::GOOD.bold(), "updated"));
                    continue;
                }
                _ => continue,
            };
            output += &failure(&report);
            faults.push(exit);
        }
        let tally = format!("{} passed, {} failed", outcomes.len() - faults.len(), faults.len());
        output += &(paint(if faults.is_empty() { style::GOOD } else { style::BAD }, tally) + "\n");
        exit::finish(&output, faults.into_iter().max().unwrap_or(Exit::Success))
    }
}

fn failure(report: &str) -> String {
    let mut lines = report.lines().map(printable);
    let heading = paint(style::STRONG, lines.next().unwrap_or_default());
    let body = lines.map(|line| match line.chars().next() {
        None => "\n".to_owned(),
        Some('-') => format!("  {}\n", paint(style::BAD, line)),
        Some('+') => format!("  {}\n", paint(style::GOOD, line)),
        Some(_) => format!("  {line}\n"),
    });
    format!("{} {heading}\n{}\n", paint(style::BAD.bold(), "FAILED"), body.collect::<String>())
}
