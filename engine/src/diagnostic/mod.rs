//! What the compiler has to say about a document.

mod codes;
mod edit;
mod explain;
mod index;

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::source::{DocumentForm, Location, SourceMap, Span};
pub(crate) use codes::Code;
pub(crate) use edit::{Edit, RewritePiece};
pub use explain::{Explanation, explain, explanations};
pub(crate) use index::{NameIndex, Noted};
pub use index::{NameKind, NameRole};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Valid, but with no effect here.
    Note,
    /// The flow runs, perhaps not as its author meant.
    Warning,
    /// Nothing runs.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One problem in a document. It serialises as an entry of `check --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable name of this kind of problem.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// Where it starts.
    #[serde(flatten)]
    pub location: Location,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The bytes of the source's text to underline.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// An edit that is certain to give what the author meant.
    #[serde(skip)]
    pub fix: Option<Fix>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { file, line, column } = &self.location;
        write!(f, "{file}:{line}:{column}: {}[{}]: {}", self.severity, self.code, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// An edit to the text of the source that a [`Diagnostic`] is in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The bytes to replace.
    pub bytes: Range<usize>,
    /// What to put there.
    pub replacement: String,
}

/// A diagnostic whose span has not been turned into a line and column yet.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) code: Code,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) edit: Option<Edit>,
}

impl Problem {
    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Offers `check --fix` an edit. Only for one that is certain.
    pub(crate) fn fix(&mut self, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.edit(Edit::Replace(span, replacement.into()))
    }

    /// As [`Problem::fix`], for any kind of edit, or none.
    pub(crate) fn edit(&mut self, edit: impl Into<Option<Edit>>) -> &mut Self {
        self.edit = edit.into();
        self
    }
}

/// The most names compared for "did you mean" in one compilation, which keeps its cost linear.
const MOST_COMPARISONS: usize = 200_000;

/// Collects problems, so that one run shows them all.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) problems: Vec<Problem>,
    /// Only for an editor.
    pub(crate) index: Option<Box<NameIndex>>,
    comparisons: usize,
}

impl Report {
    pub(crate) fn add(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        self.problems.push_mut(Problem { code, span, message: message.into(), help: None, edit: None })
    }

    /// Suggests the declared name that is nearest to a misspelt one.
    pub(crate) fn did_you_mean<'a>(
        &mut self,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        let affordable = known.into_iter().take(MOST_COMPARISONS - self.comparisons);
        let meant = nearest(written, affordable.inspect(|_| self.comparisons += 1))?;
        Some(format!("did you mean `{meant}`?"))
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.code.severity() == Severity::Error)
    }

    /// Sorted by place and code. A line that is read twice, as an inherited field is, reports once.
    pub(crate) fn finish(mut self, sources: &SourceMap, form_of: fn(&str) -> DocumentForm) -> Vec<Diagnostic> {
        self.problems.sort_by_key(|problem| (problem.span.file, problem.span.bytes().start, problem.code.name()));
        self.problems.dedup_by(|a, b| (a.span, a.code, &a.message) == (b.span, b.code, &b.message));
        let files: Vec<_> = sources.sources().map(|(_, file)| (file.text(), form_of(file.text()))).collect();
        let locations = sources.locate_in_order(self.problems.iter().map(|problem| problem.span));
        let located = self.problems.into_iter().zip(locations).map(|(problem, location)| Diagnostic {
            code: problem.code.name(),
            severity: problem.code.severity(),
            message: problem.message,
            location,
            help: problem.help,
            bytes: problem.span.bytes(),
            fix: files.get(problem.span.file as usize).and_then(|&(text, form)| problem.edit?.into_fix(text, form)),
        });
        located.collect()
    }
}

/// The known word that `written` is most likely a misspelling of. For declared names, see [`Report::did_you_mean`].
pub(crate) fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    if written.len() > LONGEST_COMPARED {
        return None;
    }
    let written = written.to_lowercase();
    let tolerance = (written.len() / 3).max(1);
    let similar = known.into_iter().filter(|word| word.len().abs_diff(written.len()) <= tolerance);
    let scored = similar.map(|word| (strsim::osa_distance(&written, &word.to_lowercase()), word));
    scored.filter(|&(distance, _)| distance <= tolerance).min_by_key(|&(distance, _)| distance).map(|(_, word)| word)
}
