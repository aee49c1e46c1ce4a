//! The formatter. It changes only blanks, and has the compiler confirm that the result means the same.
//!
//! `shape` reads what it must know from the syntax tree, `indent` gives each line its margin, and `spacing` puts blank
//! lines between them.

mod indent;
mod shape;
mod spacing;

use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hasher};

use gatherflow_engine::inspect::{Survey, same_tree};
use gatherflow_engine::{Bundle, Diagnostic, Severity, Source, SyntaxTree};

use crate::text::{BYTE_ORDER_MARK, LINE_ENDS, after};
use shape::DocumentShape;

/// Why a file is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    /// It cannot be read as a tree. Other errors, such as a step that is missing, are no obstacle.
    #[error("line {}: {}", .0.location.line, .0.message)]
    Syntax(Box<Diagnostic>),
    /// It is some other kind of file.
    #[error("this is no flow: it has no `AGENT`, `SUPERVISOR` or `TOOLS` section")]
    NotAFlow,
    /// Its meaning hangs on its odd layout.
    #[error("it would compile differently once laid out; mend the indentation that `gatherflow check` reports")]
    WouldChange,
}

/// The text of a document or a tool library, laid out in the standard way.
///
/// ```
/// use gatherflow_engine::Source;
///
/// let source = Source::new("desk.agent.abl", "AGENT:   Desk\nON_START:\n     # Be brief.\n     RESPOND: Hello  ");
/// assert_eq!(gatherflow_editor::format(&source)?, "AGENT: Desk\n\nON_START:\n  # Be brief.\n  RESPOND: Hello\n");
/// # Ok::<(), gatherflow_editor::FormatError>(())
/// ```
pub fn format(source: &Source) -> Result<String, FormatError> {
    // A loader cuts a file just past the limit. Without its mark, what is left of it could pass for a whole file.
    let is_too_large = source.text().len() > Bundle::MAX_FILE_BYTES;
    let text = if is_too_large { source.text() } else { source.text().trim_start_matches(BYTE_ORDER_MARK) };
    let original = Source::new(source.name(), text);
    let tree = SyntaxTree::parse(&original);
    if let Some(error) = tree.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(FormatError::Syntax(Box::new(error.clone())));
    }
    let survey = survey_of(&original);
    let shape = DocumentShape::of(text, &tree, &survey);
    if !shape.may_be_flow {
        return Err(FormatError::NotAFlow);
    }
    let formatted = spacing::join(&indent::lay_out(text, &shape), line_end(text));
    if formatted != text && !means_the_same(&original, &survey, &Source::new(source.name(), &formatted)) {
        return Err(FormatError::WouldChange);
    }
    Ok(if source.text().starts_with(BYTE_ORDER_MARK) { format!("{BYTE_ORDER_MARK}{formatted}") } else { formatted })
}

fn survey_of(source: &Source) -> Survey {
    Survey::of(&Bundle::document(source.clone()), None)
}

/// That of the first line.
fn line_end(text: &str) -> &'static str {
    let first = text.find(LINE_ENDS).map_or("", |at| after(text, at));
    ["\r\n", "\r"].into_iter().find(|end| first.starts_with(end)).unwrap_or("\n")
}

/// The characters cover comments, the tree covers what only another file uses, and the program covers the rest.
fn means_the_same(original: &Source, survey: &Survey, formatted: &Source) -> bool {
    let visible = |source: &Source| source.text().replace(char::is_whitespace, "");
    visible(original) == visible(formatted)
        && same_tree(original, formatted)
        && digest(survey) == digest(&survey_of(formatted))
}

/// A printed program is far larger than its source, so it is hashed as it is printed.
fn digest(survey: &Survey) -> u64 {
    struct Digest(DefaultHasher);
    impl Write for Digest {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.write(text.as_bytes());
            Ok(())
        }
    }
    let mut digest = Digest(DefaultHasher::new());
    let _ = write!(digest, "{:?}", survey.meaning());
    digest.0.finish()
}
