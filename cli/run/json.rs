//! `gatherflow run --json`: one line in, one line out.

use std::cell::LazyCell;
use std::io::{self, BufWriter, Write};

use gatherflow_conformance::Player;
use gatherflow_engine::{Program, Request};

use super::lines::{BUFFER_BYTES, Lines};
use super::system_time;
use crate::exit::{Exit, Stop};

pub(super) fn serve(program: &Program) -> Result<Exit, Stop> {
    let mut lines = Lines::new();
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let mut player = Player::new(program);
    let clock = LazyCell::new(system_time);
    loop {
        if lines.may_wait() {
            output.flush()?;
        }
        let mut request = match lines.read()? {
            None => return Ok(Exit::Success),
            Some(Ok(line)) if line.trim().is_empty() => continue,
            Some(line) => line.and_then(|line| Request::parse(line.as_bytes())),
        };
        if let Ok(Request::Start(start)) = &mut request {
            start.now = start.now.or_else(|| *clock);
        }
        let written = match request.and_then(|request| player.answer(request)) {
            Ok(turn) => serde_json::to_writer(&mut output, &turn),
            Err(refusal) => serde_json::to_writer(&mut output, &refusal),
        };
        written.map_err(io::Error::from)?;
        output.write_all(b"\n")?;
    }
}
