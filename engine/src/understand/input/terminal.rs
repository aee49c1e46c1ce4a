//! The codes that come along with text copied from a terminal.

use std::borrow::Cow;

const ESCAPE: char = '\u{1b}';

/// Drops each control sequence, such as the colour `ESC [ 3 1 m`, whose digits are none of the user's.
pub(crate) fn without_terminal_codes(text: &str) -> Cow<'_, str> {
    let Some((before, rest)) = text.split_once(ESCAPE) else { return text.into() };
    let mut kept = before.to_owned();
    for part in rest.split(ESCAPE) {
        match after_sequence(part) {
            Some(after) => kept.push_str(after),
            None => kept.extend(std::iter::once(ESCAPE).chain(part.chars())),
        }
    }
    kept.into()
}

/// What follows `[`, the parameters and the one character that ends them.
fn after_sequence(text: &str) -> Option<&str> {
    let ending = text.strip_prefix('[')?.trim_start_matches(|parameter| matches!(parameter, '0'..='?'));
    ending.strip_prefix(|last| matches!(last, '@'..='~'))
}
