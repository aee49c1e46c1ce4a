//! Follows the tutorial as a reader would: saves its files, runs its commands, and looks for the output that it shows.

use std::path::Path;
use std::process::Command;

use crate::sandbox::{Sandbox, assert_has_in_order};

#[test]
fn the_tutorials_commands_do_what_it_says() {
    let page = include_str!("../../docs/tutorial.md").replace('\r', "");
    let parts: Vec<_> = page.split("\n```").collect();
    let (mut sandbox, mut commands) = (Sandbox::new(), 0);
    for [prose, fence] in parts.as_chunks().0 {
        match fence.split_once('\n').unwrap() {
            ("abl", flow) => sandbox = sandbox.and(prose.rsplit('`').nth(1).unwrap(), flow),
            ("console", session) => {
                for exchange in format!("\n{session}").split("\n$ ").skip(1) {
                    let lines: Vec<_> = exchange.lines().collect();
                    follow(&sandbox, lines[0], &lines[1..]);
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    assert!(commands >= 8, "only {commands} commands were found");
}

fn follow(sandbox: &Sandbox, command: &str, shown: &[&str]) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_gatherflow")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let output =
        Command::new("sh").args(["-c", command]).current_dir(sandbox.path("")).env("PATH", path).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let finds_fault = shown.iter().any(|line| line.starts_with("unset_read"));
    assert_eq!(output.status.code(), Some(finds_fault.into()), "{command}\n{printed}");
    assert_has_in_order(&printed, shown);
}
