//! `gatherflow graph`

use clap::{Args, ValueEnum};
use gatherflow_conformance::{dot, mermaid};

use crate::exit::{self, Exit, Stop};
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  gatherflow graph booking.agent.abl | dot -Tsvg > booking.svg
  gatherflow graph desk/ --format mermaid";

/// Draw a flow's steps and the ways between them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Graph {
    #[command(flatten)]
    target: Target,

    /// The language to draw it in
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Dot,
    Mermaid,
}

impl Graph {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let program = if self.target.agent.is_some() { self.target.compile_to_start() } else { self.target.compile() }?;
        let picture = match self.format {
            Format::Dot => dot(&program.graph()),
            Format::Mermaid => mermaid(&program.graph()),
        };
        exit::finish(&picture, Exit::Success)
    }
}
