//! Users' text, made safe to show.

/// `text` with each character that would steer a terminal, reorder a line or break an XML file written as its escape.
/// A tab is two spaces.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push_str("  "),
            _ if is_unprintable(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
