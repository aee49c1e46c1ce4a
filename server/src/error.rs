//! Why a server did not start.

use std::path::PathBuf;

use gatherflow_conformance::{FileError, Flow};
use gatherflow_engine::CompileError;

/// Why a server did not start. No message holds a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A flow has errors.
    #[error("{}: the flow does not compile", path.display())]
    #[non_exhaustive]
    Flow {
        /// Where it is.
        path: PathBuf,
        /// Its sources.
        flow: Box<Flow>,
        /// Its diagnostics.
        error: CompileError,
    },
    /// A flow's file cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// A setting is wrong, or the address or the store cannot be used. The message says which, and what to do.
    #[error("{0}")]
    Setup(String),
}
