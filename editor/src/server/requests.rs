//! The answer to each request about a document.

use std::collections::BTreeMap;

use gatherflow_conformance::Edit;
use gatherflow_engine::inspect::{Mention, NameRole};
use lsp_server::ErrorCode;
use serde_json::{Map, Value as Json, json};

use super::protocol::{self, part};
use super::workspace::{Snapshot, Workspace};
use crate::features::outline::{OutlineHeading, outline};
use crate::features::{completion, fixes, hover, keys, names, rename};
use crate::format::format;
use crate::text::{LineIndex, slice};

/// A refusal, which the editor shows.
pub(super) type RequestError = (ErrorCode, String);
type RequestResult = Result<Json, RequestError>;

struct DocumentRequest<'r> {
    workspace: &'r Workspace,
    snapshot: &'r Snapshot,
    file: usize,
    lines: LineIndex<'r>,
    params: &'r Json,
}

pub(super) fn answer(workspace: &mut Workspace, method: &str, params: &Json) -> RequestResult {
    let handler: fn(&DocumentRequest) -> RequestResult = match method.strip_prefix("textDocument/").unwrap_or_default()
    {
        "completion" => complete,
        "hover" => describe,
        "definition" => definitions,
        "references" => references,
        "documentHighlight" => highlights,
        "prepareRename" => prepare_rename,
        "rename" => rename,
        "documentSymbol" => symbols,
        "formatting" => formatting,
        "codeAction" => quick_fixes,
        _ => return Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
    };
    let uri = part(params, "/textDocument/uri").as_str().ok_or_else(|| lacks("textDocument.uri"))?;
    let Some((snapshot, file)) = workspace.snapshot(&protocol::path_of(uri)) else { return Ok(Json::Null) };
    handler(&DocumentRequest {
        workspace,
        snapshot: &snapshot,
        file,
        lines: LineIndex::new(snapshot.project.text(file)),
        params,
    })
}

fn lacks(what: &str) -> RequestError {
    (ErrorCode::InvalidParams, format!("the request has no valid `{what}`"))
}

fn refused(reason: impl ToString) -> RequestError {
    (ErrorCode::RequestFailed, reason.to_string())
}

impl DocumentRequest<'_> {
    fn offset(&self, pointer: &str) -> Result<usize, RequestError> {
        protocol::offset(&self.lines, part(self.params, pointer)).ok_or_else(|| lacks(pointer.trim_start_matches('/')))
    }

    fn mention(&self) -> Result<Option<&Mention>, RequestError> {
        Ok(self.snapshot.names().at(self.file, self.offset("/position")?))
    }

    fn to_rename(&self) -> Result<&Mention, RequestError> {
        self.mention()?.ok_or_else(|| refused("only a step, a variable, a tool, a template or an agent can be renamed"))
    }

    /// Calls `make` with the URI and the lines of each item's file, which are worked out once.
    fn in_files<T>(&self, items: Vec<(usize, T)>, mut make: impl FnMut(&str, &LineIndex, T)) {
        let (project, mut files) = (&self.snapshot.project, BTreeMap::new());
        for (file, item) in items {
            let Some(source) = project.source(file) else { continue };
            let locate = || (self.workspace.uri_of(&project.path_of(source)), LineIndex::new(source.text()));
            let (uri, lines) = files.entry(file).or_insert_with(locate);
            make(uri, lines, item);
        }
    }

    fn locations<'m>(&self, mentions: impl IntoIterator<Item = &'m Mention>) -> Json {
        let mut locations = Vec::new();
        self.in_files(mentions.into_iter().map(|it| (it.file, it.bytes.clone())).collect(), |uri, lines, bytes| {
            locations.push(json!({"uri": uri, "range": protocol::range(lines, bytes)}));
        });
        locations.into()
    }

    fn workspace_edit(&self, edits: Vec<(usize, Edit)>) -> Json {
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        self.in_files(edits, |uri, lines, edit| {
            changes.entry(uri.to_owned()).or_default().push(protocol::text_edit(lines, &edit));
        });
        json!({"changes": changes.into_iter().map(|(uri, edits)| (uri, edits.into())).collect::<Map<_, _>>()})
    }
}

fn complete(request: &DocumentRequest) -> RequestResult {
    let (word, candidates) =
        completion::complete(&request.snapshot.project, request.file, request.offset("/position")?);
    let range = protocol::range(&request.lines, word);
    let item = |(rank, candidate): (usize, completion::CompletionItem)| {
        let (kind, detail) = protocol::completion_kind(candidate.kind);
        json!({
            "label": candidate.label,
            "kind": kind,
            "detail": detail,
            "sortText": format!("{rank:06}"),
            "textEdit": {"range": range, "newText": candidate.inserted},
        })
    };
    Ok(candidates.into_iter().enumerate().map(item).collect())
}

fn describe(request: &DocumentRequest) -> RequestResult {
    let (snapshot, offset) = (request.snapshot, request.offset("/position")?);
    let name = request.mention()?.map(|mention| hover::of_name(&snapshot.project, snapshot.names(), mention));
    let name = name.or_else(|| keys::describe(document(request)?, snapshot.names(), request.file, offset));
    let here = snapshot.diagnostics(request.file).filter(|diagnostic| diagnostic.bytes.contains(&offset));
    let parts: Vec<_> = name.into_iter().chain(here.filter_map(hover::of_diagnostic)).collect();
    Ok((!parts.is_empty())
        .then(|| json!({"contents": {"kind": "markdown", "value": parts.join("\n\n---\n\n")}}))
        .into())
}

fn definitions(request: &DocumentRequest) -> RequestResult {
    Ok(request.mention()?.map(|mention| request.locations(request.snapshot.names().definitions(mention))).into())
}

fn references(request: &DocumentRequest) -> RequestResult {
    let wants_declarations = part(request.params, "/context/includeDeclaration") != false;
    let is_wanted = |mention: &&Mention| wants_declarations || mention.role != NameRole::Declared;
    Ok(request.mention()?.map(|it| request.locations(request.snapshot.names().like(it).filter(is_wanted))).into())
}

fn highlights(request: &DocumentRequest) -> RequestResult {
    let all = request.mention()?.into_iter().flat_map(|mention| request.snapshot.names().like(mention));
    let here = all.filter(|mention| mention.file == request.file && names::is_spelled(mention));
    Ok(here.map(|mention| json!({"range": protocol::range(&request.lines, mention.bytes.clone())})).collect())
}

fn prepare_rename(request: &DocumentRequest) -> RequestResult {
    let mention = request.to_rename()?;
    rename::check_renamable(&request.snapshot.project, request.snapshot.names(), mention).map_err(refused)?;
    Ok(protocol::range(&request.lines, mention.bytes.clone()))
}

fn rename(request: &DocumentRequest) -> RequestResult {
    let new = part(request.params, "/newName").as_str().ok_or_else(|| lacks("newName"))?;
    let edits = rename::rename(&request.snapshot.project, request.snapshot.names(), request.to_rename()?, new);
    Ok(request.workspace_edit(edits.map_err(refused)?))
}

fn symbols(request: &DocumentRequest) -> RequestResult {
    fn symbol(text: &str, lines: &LineIndex, heading: &OutlineHeading) -> Json {
        json!({
            "name": slice(text, heading.name.clone()),
            "kind": protocol::symbol_kind(heading.kind),
            "range": protocol::range(lines, heading.whole.clone()),
            "selectionRange": protocol::range(lines, heading.name.clone()),
            "children": heading.children.iter().map(|child| symbol(text, lines, child)).collect::<Json>(),
        })
    }
    let Some(source) = document(request) else { return Ok(Json::Null) };
    Ok(outline(source).iter().map(|heading| symbol(source.text(), &request.lines, heading)).collect())
}

/// None for a catalogue or a file of rules.
fn document<'r>(request: &DocumentRequest<'r>) -> Option<&'r gatherflow_engine::Source> {
    request.snapshot.project.bundle.sources().get(request.file).filter(|source| !source.name().ends_with(".json"))
}

/// One edit, from the first line that differs to the last, so that marks on the others stay where they are.
fn formatting(request: &DocumentRequest) -> RequestResult {
    let Some(source) = document(request) else { return Ok(Json::Null) };
    let (old, new) = (source.text(), format(source).map_err(|error| refused(format!("not formatted: {error}")))?);
    let same = |pairs: &mut dyn Iterator<Item = (&str, &str)>| -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    };
    let start = same(&mut old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let [old_rest, new_rest] = [old, &new].map(|text| slice(text, start..text.len()));
    let kept = same(&mut old_rest.split_inclusive('\n').rev().zip(new_rest.split_inclusive('\n').rev()));
    let edit = Edit { bytes: start..old.len() - kept, replacement: slice(&new, start..new.len() - kept).to_owned() };
    Ok((old != new).then(|| protocol::text_edit(&request.lines, &edit)).into_iter().collect())
}

/// Those of the lines that the range touches, since a cursor is seldom on the underline itself.
fn quick_fixes(request: &DocumentRequest) -> RequestResult {
    let line_of = |offset| request.lines.line_of(offset);
    let (first, last) = (line_of(request.offset("/range/start")?), line_of(request.offset("/range/end")?));
    let all = request.snapshot.diagnostics(request.file);
    let here = all.filter(|it| line_of(it.bytes.start) <= last && first <= line_of(it.bytes.end));
    let actions = here.filter_map(|diagnostic| {
        let fix = fixes::quick_fix(diagnostic, request.snapshot.project.text(request.file))?;
        Some(json!({
            "title": fix.title,
            "kind": "quickfix",
            "isPreferred": fix.is_certain,
            "diagnostics": [protocol::diagnostic(&request.lines, diagnostic)],
            "edit": request.workspace_edit(vec![(request.file, fix.edit)]),
        }))
    });
    Ok(actions.collect())
}
