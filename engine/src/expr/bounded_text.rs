//! Building a string that cannot outgrow the limit.

use crate::value::{MAX_TEXT_CHARS, ValueError};

#[derive(Clone, Default)]
pub(super) struct BoundedText {
    text: String,
    chars: usize,
}

impl BoundedText {
    pub(super) fn concat<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Result<String, ValueError> {
        let mut built = Self::default();
        pieces.into_iter().try_for_each(|piece| built.push(piece))?;
        Ok(built.text)
    }

    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    /// Adds as much of `piece` as fits, and fails if that is not all of it.
    pub(super) fn push(&mut self, piece: &str) -> Result<(), ValueError> {
        let room = MAX_TEXT_CHARS - self.chars;
        let cut = if piece.len() > room { piece.char_indices().nth(room) } else { None };
        let fitting = cut.and_then(|(end, _)| piece.get(..end)).unwrap_or(piece);
        self.text.push_str(fitting);
        self.chars += fitting.chars().count();
        if cut.is_some() { Err(ValueError::TextLength) } else { Ok(()) }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }
}
