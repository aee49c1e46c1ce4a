//! Text that is safe to put in a SIP header or in XML, once it is escaped.

/// `text` with single spaces, and with nothing that would end a SIP header or that XML forbids.
pub(crate) fn one_line(text: &str) -> String {
    let printable = text.replace(|it: char| is_unprintable(it) && !it.is_whitespace(), "");
    printable.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}
