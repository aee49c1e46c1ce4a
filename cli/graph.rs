//! `gatherflow graph`

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use gatherflow_conformance::{Coverage, OnMismatch, Verdict, dot, mermaid, replay, svg};
use gatherflow_engine::Program;

use crate::exit::{self, Exit, Stop};
use crate::style;
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  gatherflow graph booking.agent.abl --format svg > booking.svg
  gatherflow graph desk/ --format mermaid --coverage desk/";

/// Draw a flow's steps and the ways between them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Graph {
    #[command(flatten)]
    target: Target,

    /// The language to draw it in
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: PictureFormat,

    /// Colour it by what these fixtures take (green) and miss (red)
    #[arg(long, num_args = 1.., value_name = "FIXTURES", value_hint = ValueHint::AnyPath)]
    coverage: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum PictureFormat {
    #[default]
    Dot,
    Mermaid,
    Svg,
}

impl Graph {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let program = if self.target.agent.is_some() { self.target.compile_to_start() } else { self.target.compile() }?;
        if !self.coverage.is_empty() {
            return self.draw_coverage(&program);
        }
        let picture = match self.format {
            PictureFormat::Dot => dot(&program.graph()),
            PictureFormat::Mermaid => mermaid(&program.graph()),
            PictureFormat::Svg => svg(&program.graph()),
        };
        exit::finish(&picture, Exit::Success)
    }

    fn draw_coverage(&self, program: &Program) -> Result<Exit, Stop> {
        let outcomes = replay(&self.coverage, OnMismatch::Fail)?;
        let mut exit = Exit::Success;
        for outcome in outcomes.iter().filter(|outcome| !matches!(outcome.verdict, Verdict::Passed)) {
            style::complain(&format!("{} fails, so covers nothing; see `gatherflow replay`", outcome.path.display()));
            exit = Exit::Fault;
        }
        let coverage = Coverage::of(&outcomes);
        let picture = match self.format {
            PictureFormat::Dot => coverage.dot(program),
            PictureFormat::Mermaid => coverage.mermaid(program),
            PictureFormat::Svg => coverage.svg(program),
        };
        let path = self.target.path.display();
        let no_fixture =
            || Stop::Usage(format!("none of these fixtures is for {path}; name the flow that they replay"));
        exit::finish(&picture.ok_or_else(no_fixture)?, exit)
    }
}
