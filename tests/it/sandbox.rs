//! Runs the real program in a temporary folder. Unless a test says otherwise, it must exit 0 and print nothing.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

pub(crate) struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        Self::new().and(name, content)
    }

    pub(crate) fn and(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gatherflow"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    pub(crate) fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(&mut self.command(arguments), input)
    }
}

/// What a run left. Whatever the test has not looked at is checked when this is dropped.
pub(crate) struct Ran {
    status: Option<i32>,
    expected_status: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let output = command.stdin(stdin).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), expected_status: 0, stdout, stderr }
    }

    pub(crate) fn exits(mut self, status: i32) -> Self {
        self.expected_status = status;
        self
    }

    #[track_caller]
    pub(crate) fn prints(mut self, text: &str) -> Self {
        assert_eq!(std::mem::take(&mut self.stdout), text, "stderr: {}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn prints_parts(mut self, parts: &[&str]) -> Self {
        assert_has_in_order(&std::mem::take(&mut self.stdout), parts);
        self
    }

    /// Standard error has these parts, in order.
    #[track_caller]
    pub(crate) fn remarks(mut self, parts: &[&str]) -> Self {
        assert_has_in_order(&std::mem::take(&mut self.stderr), parts);
        self
    }

    pub(crate) fn output(mut self) -> String {
        std::mem::take(&mut self.stdout)
    }

    pub(crate) fn json_lines(self) -> Vec<Json> {
        self.output().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Drop for Ran {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!((self.status, &*self.stdout, &*self.stderr), (Some(self.expected_status), "", ""));
        }
    }
}

#[track_caller]
pub(crate) fn assert_has_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?}, or out of order, in:\n{text}")).1;
    }
}
