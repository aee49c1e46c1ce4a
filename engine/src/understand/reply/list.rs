//! Cuts free text into the items of a list.

use crate::language::{ChoiceWord, TokenSpan, Utterance};

/// Commas divide, and so does "and" after the last comma. Before that it is part of an item: "salt and pepper, oil".
pub(super) fn items(text: &Utterance) -> Vec<TokenSpan> {
    let is_comma = |at: usize| text.is(at, ",") && !(text.joins_digits(at, ",") && is_thousands(text, at));
    let last_comma = text.all().rfind(|&at| is_comma(at));
    let (mut items, mut start, mut at, mut is_closed) = (Vec::new(), 0, 0, false);
    while at < text.len() {
        let and = and_at(text, at).filter(|_| !is_closed && last_comma.is_none_or(|comma| comma < at));
        // In "oil, and salt and pepper" the first "and" has already announced the last item.
        is_closed |= and.is_some() && at == start && last_comma.is_some();
        match and.or(is_comma(at).then_some(at + 1)) {
            Some(end) => {
                items.push(start..at);
                (start, at) = (end, end);
            }
            None => at += 1,
        }
    }
    items.push(start..text.len());
    items.retain(|item| !item.is_empty());
    items
}

/// Where the "and" that starts here ends. One that touches its neighbours is part of a name: "AT&T".
fn and_at(text: &Utterance, at: usize) -> Option<usize> {
    match text.language().choice_word(text, at)? {
        (ChoiceWord::And, end) if !(text.is_glued(at) && text.is_glued(end)) => Some(end),
        _ => None,
    }
}

fn is_thousands(text: &Utterance, comma: usize) -> bool {
    text.digits(crate::language::back(comma, 1), 1..=3).is_some() && text.digits(comma + 1, 3..=3).is_some()
}
