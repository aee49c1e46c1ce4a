//! How a stored conversation stands.

use gatherflow_engine::Status;

use super::sql::{Row, StoreError};

/// How a conversation ended, if it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It waits for its user or for a tool.
    Open,
    /// The flow reached its end.
    Completed,
    /// It was passed to a person.
    Escalated,
    /// It was passed to an agent outside the flow.
    HandedOff,
    /// The user hung up, or the session expired while it was open.
    Abandoned,
    /// The flow could not go on.
    Failed,
}

impl Outcome {
    /// Every outcome.
    pub const ALL: [Self; 6] =
        [Self::Open, Self::Completed, Self::Escalated, Self::HandedOff, Self::Abandoned, Self::Failed];

    /// Its name in the API, on the command line and in the database.
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Completed => "completed",
            Self::Escalated => "escalated",
            Self::HandedOff => "handed_off",
            Self::Abandoned => "abandoned",
            Self::Failed => "failed",
        }
    }

    /// The outcome with this [name](Outcome::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }

    pub(super) fn read(row: &mut Row) -> Result<Self, StoreError> {
        let unknown = || StoreError::Unreadable("its outcome is not one that this release knows".to_owned());
        Self::named(&row.text()?).ok_or_else(unknown)
    }
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        if status.is_final() { Self::named(status.name()).unwrap_or(Self::Failed) } else { Self::Open }
    }
}
