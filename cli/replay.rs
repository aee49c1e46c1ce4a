//! `gatherflow replay`

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gatherflow_conformance::{Coverage, OnMismatch, Verdict, junit, printable, replay};

use crate::exit::{self, Exit, Stop};
use crate::style::{self, paint};

const EXAMPLES: &str = "\
Examples:
  gatherflow replay flows/
  gatherflow replay flows/ --fail-under 100 --junit results.xml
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

    /// Show the steps and edges that no passing fixture takes
    #[arg(long)]
    coverage: bool,

    /// As --coverage, and fail if under this share of the edges is taken
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,

    /// Write the coverage as an LCOV tracefile
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    lcov: Option<PathBuf>,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    junit: Option<PathBuf>,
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
        let shows_coverage = self.coverage || self.fail_under.is_some();
        let coverage = (shows_coverage || self.lcov.is_some()).then(|| Coverage::of(&outcomes));
        output.extend(coverage.iter().filter(|_| shows_coverage).map(ToString::to_string));
        let tally = format!("{} passed, {} failed", outcomes.len() - faults.len(), faults.len());
        output += &(paint(if faults.is_empty() { style::GOOD } else { style::BAD }, tally) + "\n");
        if let Some(shortfall) = coverage.as_ref().and_then(|coverage| self.shortfall(coverage)) {
            output += &(paint(style::BAD, shortfall) + "\n");
            faults.push(Exit::Fault);
        }
        let exit = exit::finish(&output, faults.into_iter().max().unwrap_or(Exit::Success))?;
        if let Some(path) = &self.junit {
            write(path, &junit(&outcomes)?)?;
        }
        if let (Some(path), Some(coverage)) = (&self.lcov, &coverage) {
            write(path, &coverage.lcov())?;
        }
        Ok(exit)
    }

    fn shortfall(&self, coverage: &Coverage) -> Option<String> {
        let least = self.fail_under.filter(|&least| coverage.percent() < least)?;
        Some(format!("{}% of edges were taken, which is under {least}%", coverage.percent()))
    }
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

fn write(path: &Path, report: &str) -> Result<(), Stop> {
    fs::write(path, report).map_err(|error| Stop::Usage(format!("{}: cannot write it: {error}", path.display())))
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
