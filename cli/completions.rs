//! `gatherflow completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Arguments;
use crate::exit::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  source <(gatherflow completions bash)
  gatherflow completions fish > ~/.config/fish/completions/gatherflow.fish";

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "gatherflow", &mut script);
        exit::finish(&String::from_utf8_lossy(&script), Exit::Success)
    }
}
