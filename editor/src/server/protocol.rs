//! The protocol's JSON for places, edits, diagnostics and kinds.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gatherflow_conformance::{Edit, apply_edits};
use gatherflow_engine::inspect::NameKind;
use gatherflow_engine::{Diagnostic, Severity};
use serde_json::{Value as Json, json};
use url::Url;

use crate::features::completion::CandidateKind;
use crate::features::verify::Remark;
use crate::text::{LineIndex, slice};

static NULL: Json = Json::Null;

/// The part at a JSON pointer, or null.
pub(super) fn part<'j>(json: &'j Json, pointer: &str) -> &'j Json {
    json.pointer(pointer).unwrap_or(&NULL)
}

/// A document that is no file, such as an untitled one, gets a relative path of one part.
pub(super) fn path_of(uri: &str) -> PathBuf {
    let path = Url::parse(uri).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    path.unwrap_or_else(|| uri.replace(['/', '\\'], "_").into())
}

pub(super) fn uri_of(path: &Path) -> String {
    Url::from_file_path(path).map(String::from).unwrap_or_default()
}

pub(super) fn offset(lines: &LineIndex, position: &Json) -> Option<usize> {
    let number = |key| usize::try_from(position.get(key)?.as_u64()?).ok();
    Some(lines.offset((number("line")?, number("character")?)))
}

/// The text after one change. Whole texts are asked for, but a part must never be taken for the whole.
pub(super) fn changed(text: String, change: &Json) -> Option<String> {
    let replacement = part(change, "/text").as_str()?.to_owned();
    if part(change, "/range").is_null() {
        return Some(replacement);
    }
    let lines = LineIndex::new(&text);
    let bytes = offset(&lines, part(change, "/range/start"))?..offset(&lines, part(change, "/range/end"))?;
    Some(apply_edits(&text, vec![Edit { bytes, replacement }]).0)
}

pub(super) fn range(lines: &LineIndex, bytes: Range<usize>) -> Json {
    let position = |(line, character)| json!({"line": line, "character": character});
    json!({"start": position(lines.position(bytes.start)), "end": position(lines.position(bytes.end))})
}

pub(super) fn text_edit(lines: &LineIndex, edit: &Edit) -> Json {
    json!({"range": range(lines, edit.bytes.clone()), "newText": edit.replacement})
}

pub(super) fn diagnostic(lines: &LineIndex, diagnostic: &Diagnostic) -> Json {
    let help = diagnostic.help.iter().map(|help| format!("\n{help}"));
    json!({
        "range": range(lines, diagnostic.bytes.clone()),
        "severity": severity(diagnostic.severity),
        "code": diagnostic.code,
        "source": "gatherflow",
        "message": diagnostic.message.clone() + &help.collect::<String>(),
    })
}

pub(super) fn remark(text: &str, lines: &LineIndex, remark: &Remark) -> Json {
    let line = lines.range(remark.line.saturating_sub(1));
    json!({
        "range": range(lines, line.end - slice(text, line.clone()).trim_start().len()..line.end),
        "severity": severity(remark.severity),
        "code": remark.code,
        "source": "gatherflow verify",
        "message": remark.message,
    })
}

fn severity(severity: Severity) -> u8 {
    match severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    }
}

/// The protocol's `CompletionItemKind`, and a word to show beside the label.
pub(super) fn completion_kind(kind: CandidateKind) -> (u8, &'static str) {
    match kind {
        CandidateKind::Key => (10, "key"),
        CandidateKind::Word => (20, "value"),
        CandidateKind::Name(NameKind::Agent) => (7, "agent"),
        CandidateKind::Name(NameKind::Step) => (2, "step"),
        CandidateKind::Name(NameKind::Tool) => (3, "tool"),
        CandidateKind::Name(NameKind::Template) => (21, "template"),
        CandidateKind::Name(NameKind::Variable) => (6, "variable"),
        CandidateKind::Member => (5, "key of the result"),
        CandidateKind::Function => (3, "function"),
        CandidateKind::SystemVariable => (6, "system variable"),
    }
}

/// The protocol's `SymbolKind`. None is a section.
pub(super) fn symbol_kind(kind: Option<NameKind>) -> u8 {
    match kind {
        None => 3,
        Some(NameKind::Agent) => 5,
        Some(NameKind::Step) => 6,
        Some(NameKind::Variable) => 8,
        Some(NameKind::Tool) => 12,
        Some(NameKind::Template) => 14,
    }
}

pub(super) fn capabilities() -> Json {
    json!({
        "capabilities": {
            // A change brings the whole text, so the two sides cannot drift apart.
            "textDocumentSync": {"openClose": true, "change": 1, "save": {"includeText": false}},
            "completionProvider": {"triggerCharacters": ["{", "."]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        },
        "serverInfo": {"name": "gatherflow", "version": env!("CARGO_PKG_VERSION")},
    })
}
