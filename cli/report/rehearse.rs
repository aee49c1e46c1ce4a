//! `gatherflow rehearse`

use clap::Args;
use gatherflow_server::{NewFlows, rehearse};

use super::counting;
use crate::exit::{self, Exit, Stop};
use crate::stored::{FilterOptions, StoreOptions};
use crate::style;
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  gatherflow rehearse flows/ --since 7d
  gatherflow rehearse draft.agent.abl --flow booking

Exit status: 0 no conversation would go differently; 1 one would, or a flow has errors; 2 the call is at fault; 3 there
was none to compare.";

/// Replay stored conversations on new flows, and list those that would go differently. No tool is called
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Rehearse {
    #[command(flatten)]
    target: Target,

    #[command(flatten)]
    store: StoreOptions,

    #[command(flatten)]
    filter: FilterOptions,

    /// Also list a conversation in which only the flow's words differ
    #[arg(long)]
    wording: bool,

    /// For programs: print one JSON object
    #[arg(long)]
    json: bool,
}

impl Rehearse {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let (access, filter) = (self.store.access()?, self.filter.filter()?);
        let new = NewFlows { path: &self.target.path, agent: self.target.agent.as_deref(), minds_words: self.wording };
        let rehearsal = counting(|progress| rehearse(&access, &filter, &new, progress))?;
        let exit = match (rehearsal.different(), rehearsal.compared()) {
            (0, 0) => Exit::Open,
            (0, _) => Exit::Success,
            _ => Exit::Fault,
        };
        let exit =
            exit::finish(&if self.json { format!("{}\n", rehearsal.json()) } else { rehearsal.to_string() }, exit)?;
        if exit == Exit::Open {
            style::remark("there was no conversation to compare");
        }
        Ok(exit)
    }
}
