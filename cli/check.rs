//! `gatherflow check`

use std::io;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use gatherflow_conformance::{Flow, load};
use gatherflow_engine::{Diagnostic, Severity};

use crate::exit::{self, Exit, Stop};
use crate::{diagnostics, style};

/// One fix can uncover another, or stand in its way.
const MAX_FIX_PASSES: usize = 8;

const EXAMPLES: &str = "\
Examples:
  gatherflow check booking.agent.abl
  gatherflow check desk/ --deny-warnings
  gatherflow check desk/ --fix";

/// Report every problem in a flow
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// A document (.abl or .yaml), or a folder of them
    #[arg(value_hint = ValueHint::AnyPath)]
    path: PathBuf,

    /// Print the problems as one JSON array
    #[arg(long)]
    json: bool,

    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,

    /// First make the fixes that are certain, in place
    #[arg(long)]
    fix: bool,
}

impl Check {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        if self.fix {
            self.make_fixes()?;
        }
        let (flow, found) = self.examine()?;
        let output = if self.json {
            serde_json::to_string(&found).map_err(io::Error::from)? + "\n"
        } else {
            diagnostics::report(&self.path, &flow, &found)
        };
        let denied = if self.deny_warnings { Severity::Warning } else { Severity::Error };
        let is_at_fault = found.iter().any(|diagnostic| diagnostic.severity >= denied);
        exit::finish(&output, if is_at_fault { Exit::Fault } else { Exit::Success })
    }

    fn examine(&self) -> Result<(Flow, Vec<Diagnostic>), Stop> {
        let flow = load(&self.path, None)?;
        let found = match flow.compile() {
            Ok(program) => program.diagnostics().to_vec(),
            Err(error) => error.diagnostics().to_vec(),
        };
        Ok((flow, found))
    }

    fn make_fixes(&self) -> Result<(), Stop> {
        let mut fixed = 0;
        for _ in 0..MAX_FIX_PASSES {
            let (flow, found) = self.examine()?;
            match flow.fix(&found)? {
                0 => break,
                made => fixed += made,
            }
        }
        if fixed > 0 {
            style::remark(&format!("fixed {}", style::counted(fixed, "problem")));
        }
        Ok(())
    }
}
