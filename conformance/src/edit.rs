//! Changes to a text that leave its other bytes alone.

use std::ops::Range;

/// One change.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The bytes to replace.
    pub bytes: Range<usize>,
    /// What to put there.
    pub replacement: String,
}

/// The edited text, and how many edits were made. One that overlaps or repeats an earlier one is left out.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> (String, usize) {
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    edits.dedup();
    let mut edited = String::with_capacity(text.len());
    let (mut copied, mut made) = (0, 0);
    for Edit { bytes, replacement } in edits {
        if let (Some(before), Some(_)) = (text.get(copied..bytes.start), text.get(bytes.clone())) {
            edited.extend([before, &replacement]);
            copied = bytes.end;
            made += 1;
        }
    }
    edited.extend(text.get(copied..));
    (edited, made)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_overlaps_repeats_or_splits_a_character_is_left_out() {
        let edits = [(4..4, "+"), (0..2, "X"), (1..3, "Y"), (4..4, "+"), (5..6, "Z")];
        let edits = edits.map(|(bytes, text)| Edit { bytes, replacement: text.into() });
        assert_eq!(apply("abcdé", edits.into()), ("Xcd+é".into(), 2));
    }
}
