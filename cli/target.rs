//! The flow that a command works on.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use gatherflow_conformance::load;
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
}
