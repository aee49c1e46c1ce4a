//! `gatherflow new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::exit::{self, Exit, Stop};

const EXAMPLES: &str = "\
Example:
  gatherflow new repairs && gatherflow run repairs";

const FLOW: &str = "starter.agent.abl";
const FILES: [(&str, &str); 2] = [
    (FLOW, include_str!("starter/starter.agent.abl")),
    ("starter.happy.ron", include_str!("starter/starter.happy.ron")),
];

/// Write a starter flow, with a fixture
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// The folder to write it in; it is made if it does not exist
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let folder = self.folder.display();
        if let Some((name, _)) = FILES.iter().find(|(name, _)| self.folder.join(name).exists()) {
            return Err(Stop::Usage(format!("{folder} already has a {name}: choose another folder")));
        }
        write_files(&self.folder).map_err(|error| Stop::Usage(format!("cannot write to {folder}: {error}")))?;
        let flow = self.folder.join(FLOW).display().to_string();
        let flow = if flow.contains(' ') { format!("\"{flow}\"") } else { flow };
        exit::finish(&format!("Wrote a flow and a fixture. Talk to it: gatherflow run {flow}\n"), Exit::Success)
    }
}

fn write_files(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    FILES.iter().try_for_each(|(name, text)| File::create_new(folder.join(name))?.write_all(text.as_bytes()))
}
