//! The edits that `check --fix` makes. They keep the file's own line ends and indentation.

use std::ops::Range;

use super::Fix;
use crate::source::{DocumentForm, Span};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Fixes that lay out lines look this far along one, which keeps many fixes on a huge line linear.
const LONGEST_LINE: usize = 4_096;

/// An edit as the compiler describes it. It becomes a [`Fix`] once the file's text is known.
#[derive(Debug)]
pub(crate) enum Edit {
    Replace(Span, String),
    /// For the line form only: in YAML the result might need quoting.
    Rewrite(Span, Vec<RewritePiece>),
    /// Moves a trailing comment to a line of its own, above.
    LiftComment(Span),
}

/// A part of a rewritten text.
#[derive(Debug)]
pub(crate) enum RewritePiece {
    Text(String),
    /// What the file holds here.
    Written(Span),
    /// Ends the line, and indents the next to where this span begins.
    LevelWith(Span),
    /// Ends the line, and indents the next one level further than this span.
    Below(Span),
}

impl From<&str> for RewritePiece {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Edit {
    /// None where the result would not be certain.
    pub(super) fn into_fix(self, text: &str, form: DocumentForm) -> Option<Fix> {
        match (self, form) {
            (Self::Replace(span, replacement), _) => Some(Fix { bytes: span.bytes(), replacement }),
            (_, DocumentForm::Yaml) => None,
            (Self::Rewrite(span, pieces), _) => rewrite(text, span.bytes(), &pieces),
            (Self::LiftComment(span), _) => lift_comment(text, span.bytes()),
        }
    }
}

fn rewrite(text: &str, bytes: Range<usize>, pieces: &[RewritePiece]) -> Option<Fix> {
    let replaced = text.get(bytes.clone())?;
    // An escape moves the spans after it, and a comment between the lines would be lost.
    let has_escape = before_on_line(text, bytes.start)?.contains('\\') || replaced.contains('\\');
    let has_comment = replaced.contains(LINE_ENDS) && (replaced.contains('#') || replaced.contains("//"));
    if has_escape || has_comment {
        return None;
    }
    let mut replacement = String::new();
    for piece in pieces {
        match piece {
            RewritePiece::Text(words) => replacement += words,
            RewritePiece::Written(span) => replacement += text.get(span.bytes())?,
            RewritePiece::LevelWith(span) => replacement += &new_line(text, span.bytes().start)?,
            RewritePiece::Below(span) => {
                let line = new_line(text, span.bytes().start)?;
                replacement.extend([line.as_str(), if line.contains('\t') { "\t" } else { "  " }]);
            }
        }
    }
    Some(Fix { bytes, replacement })
}

fn lift_comment(text: &str, bytes: Range<usize>) -> Option<Fix> {
    let (comment, after) = (text.get(bytes.clone())?, text.get(bytes.end..)?.trim_start_matches([' ', '\t']));
    if comment.contains(LINE_ENDS) || !(after.is_empty() || after.starts_with(LINE_ENDS)) {
        return None;
    }
    let kept = before_on_line(text, bytes.start)?.trim_start();
    let start = bytes.start - kept.len();
    Some(Fix { bytes: start..bytes.end, replacement: [comment, &new_line(text, start)?, kept.trim_end()].concat() })
}

/// What stands before `at` on its line.
fn before_on_line(text: &str, at: usize) -> Option<&str> {
    let nearby = text.get(text.ceil_char_boundary(at.saturating_sub(LONGEST_LINE))..at)?;
    match nearby.rsplit_once(LINE_ENDS) {
        Some((_, line)) => Some(line),
        None => (nearby.len() == at).then(|| nearby.trim_start_matches('\u{feff}')),
    }
}

/// The file's line end, and the margin that leads to `at`. Only blanks and dashes may stand before `at`.
fn new_line(text: &str, at: usize) -> Option<String> {
    let margin = before_on_line(text, at)?.replace('-', " ");
    let head = text.get(..text.floor_char_boundary(LONGEST_LINE))?;
    let end = ["\r\n", "\r"].into_iter().find(|end| head.contains(end)).unwrap_or("\n");
    margin.trim().is_empty().then(|| format!("{end}{margin}"))
}
