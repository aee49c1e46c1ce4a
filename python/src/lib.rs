//! `gatherflow._native`: what the Python package is built on. `python/gatherflow/_native.pyi` declares it.
//!
//! Inputs other than plain text come as the lines of `run --json`, so that one reader checks them and no error quotes one. The engine always
//! runs with the interpreter released.

mod checks;
mod convert;
mod program;
mod session;
mod turn;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic;

use pyo3::prelude::*;

/// The exit status of a Rust binary that panics.
const PANICKED: u8 = 101;

/// Runs the command, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = panic::catch_unwind(|| gatherflow::main(arguments)).unwrap_or(PANICKED);
        // As a binary does on its way out, when there is nobody left to tell of a failure.
        let _ = io::stdout().flush();
        status
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        checks::{is_fixture, replay, verify},
        main,
        program::Program,
        session::Session,
        turn::{ToolCall, Turn},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
