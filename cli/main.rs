//! The `gatherflow` binary. The commands are in `lib.rs`.

use std::process::ExitCode;

/// A server frees on one thread what it allocated on another, which glibc's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    gatherflow::main(std::env::args_os().collect()).into()
}
