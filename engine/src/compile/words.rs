//! Small phrases within a value, such as `HANDOFF Billing` or `a > 1 BEFORE calling pay`.

use crate::source::Snippet;
use crate::syntax::Node;

/// Upstream's actions that switch the language. They may stand in any list of actions, and have no effect here.
pub(super) const LANGUAGE_ACTIONS: [&str; 2] = ["SET_INTERACTION_LANGUAGE", "CLEAR_INTERACTION_LANGUAGE"];

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_character)
}

/// What follows `keyword` and an optional colon, if `text` begins with that word in any case.
pub(super) fn after_keyword(text: &Snippet, keyword: &str) -> Option<Snippet> {
    let (head, rest) = text.text().split_at_checked(keyword.len())?;
    let is_word = head.eq_ignore_ascii_case(keyword) && !rest.starts_with(is_name_character);
    let rest = rest.trim_start();
    is_word.then(|| text.part(rest.strip_prefix(':').unwrap_or(rest).trim()))
}

/// What stands before and after the first `keyword` outside quotes. `matches` decides whether case counts.
pub(super) fn split_at_keyword(
    text: &Snippet,
    keyword: &str,
    matches: fn(&str, &str) -> bool,
) -> (Snippet, Option<Snippet>) {
    let whole = text.text();
    let (mut quote, mut previous) = (None, ' ');
    for (at, character) in whole.char_indices() {
        match quote {
            Some(open) if character == open && previous != '\\' => quote = None,
            Some(_) => {}
            None if character == '"' || (character == '\'' && !previous.is_alphanumeric()) => quote = Some(character),
            None if previous.is_whitespace()
                && whole.get(at..at + keyword.len()).is_some_and(|word| matches(word, keyword)) =>
            {
                let (before, rest) = whole.split_at_checked(at).unwrap_or_default();
                if !rest.get(keyword.len()..).is_some_and(|rest| rest.starts_with(is_name_character)) {
                    return (text.part(before.trim_end()), after_keyword(&text.part(rest), keyword));
                }
            }
            None => {}
        }
        previous = character;
    }
    (text.clone(), None)
}

/// The keys of a list item. Lines further in than its first key belong to the item, unless that key needs them.
pub(super) fn item_entries(item: &Node) -> Vec<&Node> {
    item.entries(|first| {
        first.is("CALL") || first.is("SET") || first.is("TRANSFORM") || !(first.has_value() || first.is("ELSE"))
    })
}

/// Whether a line is this word alone, as `- RESUME` is.
pub(super) fn is_bare(node: &Node, word: &str) -> bool {
    node.key().is_empty()
        && !node.is_item()
        && node.raw().split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}
