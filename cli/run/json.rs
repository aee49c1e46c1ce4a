//! `gatherflow run --json`: one line in, one line out.

use std::cell::LazyCell;
use std::io::{self, Write};

use gatherflow_conformance::Player;
use gatherflow_engine::{Program, Request};

use super::lines::Lines;
use super::system_time;
use crate::exit::{Exit, Stop};

/// Half of what a pipe holds, so that a write seldom has to wait for the reader.
const BATCH_BYTES: usize = 32 << 10;

pub(super) fn serve(program: &Program) -> Result<Exit, Stop> {
    let mut lines = Lines::new();
    let (mut output, mut answers) = (io::stdout().lock(), Vec::new());
    let mut player = Player::new(program);
    let clock = LazyCell::new(system_time);
    loop {
        if answers.len() >= BATCH_BYTES || lines.may_wait() {
            output.write_all(&answers)?;
            output.flush()?;
            answers.clear();
        }
        let mut request = match lines.read()? {
            None => return Ok(Exit::Success),
            Some(Ok(line)) if line.chars().all(char::is_whitespace) => continue,
            Some(line) => line.and_then(|line| Request::parse(line.as_bytes())),
        };
        if let Ok(Request::Start(start)) = &mut request {
            start.now = start.now.or_else(|| *clock);
        }
        match request.and_then(|request| player.answer(request)) {
            Ok(turn) => serde_json::to_writer(&mut answers, &turn),
            Err(refusal) => serde_json::to_writer(&mut answers, &refusal),
        }
        .map_err(io::Error::from)?;
        answers.push(b'\n');
    }
}
