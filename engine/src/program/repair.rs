//! What an agent does when a caller asks something of the line itself.

use std::collections::BTreeMap;

use super::{BlockId, EdgeId};
use crate::language::RepairKind;

/// `CONVERSATION.repair`, with its defaults. A kind that is switched off has no entry.
pub(crate) type RepairPolicies = BTreeMap<RepairKind, RepairPolicy>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum RepairPolicy {
    /// Stays at the question, along this loop.
    Stay(EdgeId),
    /// Offers once to go on, and then runs this block.
    Escalate(BlockId),
    /// Checks, and then ends the conversation along this edge.
    Abandon(EdgeId),
    /// Runs this block, which goes to the flow's own target.
    Target(BlockId),
}

impl RepairPolicy {
    pub(crate) fn block(self) -> Option<BlockId> {
        match self {
            Self::Escalate(block) | Self::Target(block) => Some(block),
            Self::Stay(_) | Self::Abandon(_) => None,
        }
    }
}
