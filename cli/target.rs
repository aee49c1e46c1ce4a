//! The flow that a command works on.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gatherflow_conformance::{Fixture, load};
use gatherflow_engine::Program;

use crate::exit::Stop;
use crate::{diagnostics, style};

#[derive(Args)]
pub(crate) struct Target {
    /// A document (.abl or .yaml), or a folder of them
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(crate) path: PathBuf,

    /// The agent that conversations start in
    #[arg(long, value_name = "NAME")]
    pub(crate) agent: Option<String>,
}

impl Target {
    /// Shows the flow's problems if it has an error.
    pub(crate) fn compile(&self) -> Result<Program, Stop> {
        let flow = load(&self.path, self.agent.as_deref())?;
        flow.compile().map_err(|error| {
            style::print_aside(&diagnostics::report(&self.path, &flow, error.diagnostics()));
            Stop::Errors
        })
    }

    /// As `compile`, for a command that holds conversations and so needs a first agent.
    pub(crate) fn compile_to_start(&self) -> Result<Program, Stop> {
        let program = self.compile()?;
        program.entry_agent().map_err(|refusal| Stop::Usage(refusal.to_string()))?;
        Ok(program)
    }

    /// Writes each fixture as `STEM.NAME.ron` in `folder`, which is made if need be. The stem is the flow's.
    pub(crate) fn save_fixtures(
        &self,
        fixtures: impl Iterator<Item = (String, Fixture)>,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, Stop> {
        let unusable = |error| Stop::Usage(format!("cannot make the folder {}: {error}", folder.display()));
        std::fs::create_dir_all(folder).map_err(unusable)?;
        let flow = self.path.canonicalize()?;
        let file_name = flow.file_name().unwrap_or_default().to_string_lossy();
        let stem = file_name.split('.').find(|part| !part.is_empty()).unwrap_or("flow");
        let save = |(name, fixture): (String, Fixture)| {
            let path = folder.join(format!("{stem}.{name}.ron"));
            fixture.save(&path, &self.path, self.agent.as_deref())?;
            Ok(path)
        };
        fixtures.map(save).collect()
    }
}
