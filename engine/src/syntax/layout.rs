//! Edits that lay a value out the other way, for the keys that the line form reads in one shape only.

use super::Node;
use super::scan::{inside_brackets, split_key, split_list};
use crate::diagnostic::{Edit, RewritePiece};

impl Node {
    /// Turns the `- item` lines below the key into `[a, b]`.
    pub(crate) fn list_on_one_line(&self) -> Option<Edit> {
        let (mut words, mut last) = (Vec::new(), None);
        for item in &self.children {
            let entry = item.subject();
            let is_one_word = item.is_item && entry.key.is_empty() && entry.children.is_empty();
            words.push(Some(entry.raw()).filter(|word| is_one_word && is_plain_item(word))?);
            last = Some(entry.line.span());
        }
        let text = format!("{}: [{}]", self.key(), words.join(", "));
        Some(Edit::Rewrite(self.span().to(last?), vec![RewritePiece::Text(text)]))
    }

    /// Turns `{ key: value }` into one `key: value` a line below the key.
    pub(crate) fn map_on_own_lines(&self) -> Option<Edit> {
        let value = self.line.part(self.raw());
        let inside = inside_brackets(value.text()).ok()?.filter(|_| value.text().starts_with('{'))?;
        let mut pieces = vec![RewritePiece::Text(format!("{}:", self.key()))];
        for entry in split_list(&value.part(inside)) {
            split_key(entry.text())?;
            pieces.extend([RewritePiece::Below(self.span()), entry.text().into()]);
        }
        (pieces.len() > 1).then(|| Edit::Rewrite(self.line.span(), pieces))
    }
}

/// Whether it reads the same between the commas of a list as it does alone.
pub(crate) fn is_plain_item(text: &str) -> bool {
    !text.is_empty() && text.trim() == text && text.chars().all(|it| it.is_alphanumeric() || " _-.".contains(it))
}
