//! `gatherflow generate`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use gatherflow_conformance::{generate, printable};

use crate::exit::{self, Exit, Stop};
use crate::search::{self, SearchOptions};
use crate::style;
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  gatherflow generate booking.agent.abl --out fixtures/
  gatherflow replay fixtures/ --coverage --fail-under 100";

/// Write fixtures that take every edge and meet every retry limit
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Generate {
    #[command(flatten)]
    target: Target,

    /// The folder to write them in
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,

    #[command(flatten)]
    search: SearchOptions,
}

impl Generate {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let program = self.target.compile_to_start()?;
        let generated = self.search.run(&self.target.path, |search| generate(&program, search))?;
        let named = generated.fixtures.into_iter().map(|(name, fixture)| (format!("{name}.generated"), fixture));
        let paths = self.target.save_fixtures(named, &self.out)?;
        let mut output: String = paths.iter().map(|path| printable(&path.to_string_lossy()) + "\n").collect();
        let why = if generated.open.is_empty() { "no conversation can take" } else { "no way was found to take" };
        for edge in &generated.edges_missed {
            let place = &edge.location;
            output += &(printable(&format!("{}:{}: {why} this edge", place.file, place.line)) + "\n");
        }
        output += &search::open_lines(&generated.open);
        let (fixtures, edges) = (style::counted(paths.len(), "fixture"), generated.edges_taken);
        output +=
            &format!("{fixtures} for {edges} of {}\n", style::counted(edges + generated.edges_missed.len(), "edge"));
        exit::finish(&output, Exit::Success)
    }
}
