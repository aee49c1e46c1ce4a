//! Reads the client's messages.

use std::io::{self, BufRead, ErrorKind, Read};

use lsp_server::Message;

/// Room for the largest file that compiles, with every byte of it escaped.
const MAX_MESSAGE_BYTES: usize = 64 << 20;
const MAX_HEADER_BYTES: u64 = 1 << 10;

/// None at the end of the input, and an inner error for a body that is no message, after which reading can go on.
///
/// `Message::read` would allocate whatever length it is told, and quote a bad body in its error.
pub(super) fn read(input: &mut dyn BufRead) -> io::Result<Option<serde_json::Result<Message>>> {
    let invalid = |cause: &str| io::Error::new(ErrorKind::InvalidData, cause);
    let mut length = None;
    loop {
        let mut header = String::new();
        if input.take(MAX_HEADER_BYTES).read_line(&mut header)? == 0 {
            return Ok(None);
        }
        match header.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some((name, _)) if name.eq_ignore_ascii_case("Content-Type") => {}
            None if header.trim().is_empty() => break,
            _ => return Err(invalid("this is not the Language Server Protocol; have an editor start this command")),
        }
    }
    let length = length.filter(|&length| length <= MAX_MESSAGE_BYTES);
    let mut body = vec![0; length.ok_or_else(|| invalid("a message needs a Content-Length of at most 64 MiB"))?];
    input.read_exact(&mut body)?;
    Ok(Some(serde_json::from_slice(&body)))
}
