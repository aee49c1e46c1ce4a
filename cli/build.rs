//! Gives a release build for Linux the order of code in `layout.ld`.

use std::env;
use std::process::{Command, Stdio};

fn main() {
    println!("cargo::rerun-if-changed=cli/layout.ld");
    let script = format!("-T{}/cli/layout.ld", setting("CARGO_MANIFEST_DIR"));
    if setting("PROFILE") == "release" && setting("CARGO_CFG_TARGET_OS") == "linux" && linker_takes(&script) {
        println!("cargo::rustc-link-arg-bins={script}");
    }
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Links this very file with the argument, since mold and gold refuse such a script.
fn linker_takes(argument: &str) -> bool {
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.args([file!(), "--edition=2024", "--target", &setting("TARGET"), "--out-dir", &setting("OUT_DIR")]);
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg(format!("-Clink-arg={argument}")).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
}
