//! Standard input, a line at a time, in bounded memory.

use std::io::{self, BufRead, BufReader, Read, StdinLock};

use gatherflow_engine::Refusal;

const MAX_LINE_BYTES: usize = 8 << 20;
const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Lines {
    input: BufReader<StdinLock<'static>>,
    line: Vec<u8>,
}

impl Lines {
    pub(super) fn new() -> Self {
        Self { input: BufReader::with_capacity(BUFFER_BYTES, io::stdin().lock()), line: Vec::new() }
    }

    /// Whether reading the next line may have to wait for it.
    pub(super) fn may_wait(&self) -> bool {
        !self.input.buffer().contains(&b'\n')
    }

    /// The next line, without its line end or a byte-order mark. `None` at the end of the input.
    pub(super) fn read(&mut self) -> io::Result<Option<Result<&str, Refusal>>> {
        self.line.clear();
        if self.input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut self.line)? == 0 {
            return Ok(None);
        }
        if self.line.len() > MAX_LINE_BYTES && self.line.last() != Some(&b'\n') {
            self.input.skip_until(b'\n')?;
            let message = format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20);
            return Ok(Some(Err(Refusal::new("limit_exceeded", message))));
        }
        let text = str::from_utf8(&self.line).map_err(|_| Refusal::new("invalid_json", "the line is not UTF-8"));
        Ok(Some(text.map(|text| text.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']))))
    }
}
