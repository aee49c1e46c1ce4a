//! `gatherflow report`, and the other commands that replay stored conversations.

mod fixture;
mod rehearse;

use std::path::PathBuf;

use clap::{Args, ValueHint};
pub(crate) use fixture::MakeFixture;
use gatherflow_server::report;
pub(crate) use rehearse::Rehearse;

use crate::exit::{self, Exit, Stop};
use crate::stored::{FilterOptions, StoreOptions};
use crate::{progress, style};

const EXAMPLES: &str = "\
Examples:
  gatherflow report --since 7d
  gatherflow report --flow table-booking --html report.html

Environment: GATHERFLOW_STORE and GATHERFLOW_ENCRYPTION_KEY, as for serve.";

/// Show how stored conversations ended, and where their users had trouble
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Report {
    #[command(flatten)]
    store: StoreOptions,

    #[command(flatten)]
    filter: FilterOptions,

    /// Write it as one web page with charts, in place of the tables
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,

    /// For programs: print one JSON object
    #[arg(long)]
    json: bool,
}

impl Report {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let (access, filter) = (self.store.access()?, self.filter.filter()?);
        let report = counting(|progress| report(&access, &filter, progress))?;
        if let Some(path) = &self.html {
            let unwritable = |error| Stop::Usage(format!("{}: cannot write it: {error}", path.display()));
            std::fs::write(path, report.html()).map_err(unwritable)?;
            style::remark(&format!("wrote {}", path.display()));
        }
        let output = match (self.json, self.html) {
            (true, _) => format!("{}\n", report.json()),
            (false, None) => report.to_string(),
            (false, Some(_)) => String::new(),
        };
        exit::finish(&output, Exit::Success)
    }
}

/// Shows on a terminal how many conversations `work` has read.
fn counting<T>(work: impl FnOnce(&dyn Fn()) -> T) -> T {
    let counter = progress::counter("conversations");
    work(&|| counter.inc(1))
}
