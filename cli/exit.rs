//! How a command ends.

use std::io::{self, ErrorKind};

use gatherflow_conformance::FileError;

use crate::style;

/// The exit status. The first three go from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Success = 0,
    /// The flow or a fixture is at fault.
    Fault = 1,
    /// The call is at fault.
    Usage = 2,
    /// A search found nothing, and was not complete.
    Open = 3,
}

/// Why a command cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stop {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot read the input or write the output: {0}")]
    Stream(#[from] io::Error),
    /// The flow has errors, which have been shown.
    #[error("the flow does not compile")]
    Errors,
}

impl Stop {
    pub(crate) fn report(self) -> Exit {
        match &self {
            Self::Stream(error) if error.kind() == ErrorKind::BrokenPipe => Exit::Success,
            Self::Errors => Exit::Fault,
            _ => {
                style::complain(&self.to_string());
                Exit::Usage
            }
        }
    }
}

/// Prints the whole output of a command. A reader that has gone away does not change its verdict.
pub(crate) fn finish(output: &str, exit: Exit) -> Result<Exit, Stop> {
    match style::print(output) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(exit),
    }
}
