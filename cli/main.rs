//! The `gatherflow` binary. The commands are in `lib.rs`.

use std::process::ExitCode;

fn main() -> ExitCode {
    gatherflow::main(std::env::args_os().collect()).into()
}
