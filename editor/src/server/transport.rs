//! Reads the client's messages.

use std::io::{self, BufRead, ErrorKind, Read};

use lsp_server::{Message, RequestId};
use serde_json::Value as Json;

/// Room for the largest file that compiles, with every byte of it escaped.
const MAX_MESSAGE_BYTES: usize = 64 << 20;
const MAX_HEADER_BYTES: u64 = 1 << 10;

/// A body that is no message, after which reading can go on. If it has an id, the client is waiting for an answer.
pub(super) struct Malformed(pub(super) Option<RequestId>);

/// None at the end of the input.
///
/// `Message::read` would allocate whatever length it is told, and quote a bad body in its error.
pub(super) fn read(input: &mut dyn BufRead) -> io::Result<Option<Result<Message, Malformed>>> {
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
    replace_lone_surrogates(&mut body);
    let id = || serde_json::from_value(serde_json::from_slice::<Json>(&body).ok()?.get("id")?.clone()).ok();
    Ok(Some(serde_json::from_slice(&body).map_err(|_| Malformed(id()))))
}

/// An editor's text may hold half an emoji, which a `String` cannot. To drop that change would leave the server with an
/// old text, and its edits in the wrong places. U+FFFD is as wide.
fn replace_lone_surrogates(json: &mut [u8]) {
    const ESCAPE_BYTES: usize = r"\uD83D".len();
    let unit_at = |json: &[u8], at: usize| {
        u16::from_str_radix(str::from_utf8(json.get(at..at + ESCAPE_BYTES)?).ok()?.strip_prefix(r"\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(skipped) = json.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += skipped;
        match (unit_at(json, at), unit_at(json, at + ESCAPE_BYTES)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += ESCAPE_BYTES,
            (Some(0xD800..=0xDFFF), _) => json.iter_mut().skip(at).zip(br"\uFFFD").for_each(|(old, new)| *old = *new),
            _ => {}
        }
        // Past the escaped character too, which may be a backslash.
        at += 2;
    }
}
