//! Turns the text of a file, in the line form or the YAML form, into one tree of [`Node`]s.
//!
//! The tree knows no section and no key. The compiler walks it with [`Keys`], and says how each value is to be read
//! by the reader that it calls: [`Node::text`], [`Node::code`], [`Node::list`] and so on.

mod concrete;
mod guards;
mod inline;
mod keys;
mod layout;
mod line_form;
mod lines;
mod node;
mod readers;
mod scan;
#[cfg(test)]
mod tests;
mod yaml;

use crate::diagnostic::{Code, Report};
pub(crate) use crate::source::DocumentForm;
use crate::source::Span;
pub use concrete::{SyntaxKind, SyntaxNode, SyntaxTree};
pub(crate) use keys::{Keys, report_duplicate};
pub(crate) use layout::is_plain_item;
pub(crate) use lines::pasting_help;
pub(crate) use node::Node;
pub(crate) use scan::{report_comment, split_list, unquoted, without_comment};

pub(crate) const MAX_FILE_BYTES: usize = 8 * 1024 * 1024;
pub(crate) const MAX_DOCUMENTS: usize = 1_000;
/// Levels of indentation, or of brackets.
const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 1_000_000;

/// An agent, a supervisor or a tool library.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) form: DocumentForm,
    /// The top-level nodes, in order.
    pub(crate) sections: Vec<Node>,
}

impl Document {
    /// Reports the lines that sit under a value which was read, and that nothing looked at. Call it after compiling.
    ///
    /// A reader cannot do this itself, because some keys have both a value and children.
    pub(crate) fn report_unread(&self, report: &mut Report) {
        self.sections.iter().for_each(|section| section.report_unread(report));
    }
}

/// The documents of a file. There are none if it is past a limit or is not valid YAML, and then that is reported.
pub(crate) fn parse(file: u32, text: &str, report: &mut Report) -> Vec<Document> {
    let parsed = parse_partly(file, text, report);
    // Compiling a part of a file would report all that the rest declares as missing.
    if parsed.is_whole { parsed.documents } else { Vec::new() }
}

/// As much of a file as could be read.
#[derive(Default)]
struct ParsedFile {
    documents: Vec<Document>,
    is_whole: bool,
}

fn parse_partly(file: u32, text: &str, report: &mut Report) -> ParsedFile {
    match form_of(text) {
        _ if is_too_large(file, text, report) => ParsedFile::default(),
        DocumentForm::Lines => line_form::parse(file, text, report),
        DocumentForm::Yaml => yaml::parse(file, text, report),
    }
}

/// Reports a file that is past the limit of size.
pub(crate) fn is_too_large(file: u32, text: &str, report: &mut Report) -> bool {
    let is_too_large = text.len() > MAX_FILE_BYTES;
    if is_too_large {
        let message = format!("this file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        report.add(Code::LimitExceeded, Span::new(file, 0..0), message).help("split it into several files");
    }
    is_too_large
}

/// Whether a YAML file in a folder is a document, rather than some other tool's file.
pub(crate) fn looks_like_document(yaml_text: &str) -> bool {
    lines::split(yaml_text)
        .any(|line| line.indent == 0 && ["agent:", "supervisor:"].iter().any(|key| line.text.starts_with(key)))
}

/// Whether upstream would find this step's header.
pub(crate) fn step_header_is_portable(step: &Node) -> bool {
    step.portable_header
}

/// A file whose first key is in lower case is YAML.
pub(crate) fn form_of(text: &str) -> DocumentForm {
    let first_key = lines::split(text).filter(|line| !line.is_skipped()).find_map(|line| line.text.split_once(':'));
    match first_key.and_then(|(key, _)| key.chars().find(|letter| letter.is_alphabetic())) {
        Some(letter) if letter.is_lowercase() => DocumentForm::Yaml,
        _ => DocumentForm::Lines,
    }
}

fn report_too_deep(span: Span, report: &mut Report) {
    let message = format!("this is nested more than {MAX_DEPTH} levels deep");
    report.add(Code::LimitExceeded, span, message).help("use fewer levels of indentation or brackets");
}

fn report_too_many_nodes(span: Span, report: &mut Report) {
    let message = format!("this document holds more than {MAX_NODES} keys and values");
    report.add(Code::LimitExceeded, span, message).help("split it into several agents");
}
