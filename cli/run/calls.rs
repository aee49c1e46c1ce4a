//! The real calls that a conversation in the terminal makes, on request.

use clap::Args;
use gatherflow_engine::{Program, Start};
use gatherflow_server::ToolCaller;

use super::talk::Answerer;
use crate::exit::Stop;
use crate::outgoing::Outgoing;

#[derive(Args)]
pub(super) struct Calls {
    /// Call HTTP tools and lookup tables for real, as `serve` does, unless a mock answers
    #[arg(long, conflicts_with = "json", help_heading = "Outgoing calls")]
    call_tools: bool,

    #[command(flatten)]
    outgoing: Outgoing,
}

impl Calls {
    /// Opts `start` in to the model, if there is one.
    pub(super) fn answerer(&self, program: &Program, start: &mut Start) -> Result<Answerer, Stop> {
        let mut config = self.outgoing.config()?;
        config.call_tools = self.call_tools;
        start.model = config.model.is_some();
        start.intent_model = config.embedding_model.is_some();
        let caller = ToolCaller::new(&config).map_err(|error| Stop::Usage(error.to_string()))?;
        let program = program.clone();
        Ok(Box::new(move |turn| caller.call(&program, turn)))
    }
}
