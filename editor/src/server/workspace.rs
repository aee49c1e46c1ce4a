//! The open documents, their flows, and what is known of each flow as it now stands.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gatherflow_engine::Diagnostic;
use serde_json::Value as Json;

use super::protocol;
use crate::features::names::FlowNames;
use crate::features::verify::Remark;
use crate::flow::{Files, Project};
use crate::text::LineIndex;

/// More than this many in one file help nobody, and slow an editor down.
const MOST_DIAGNOSTICS: usize = 1_000;

/// One version of a flow. Any change to a file makes a new one, so nothing here can be stale.
pub(super) struct Snapshot {
    pub(super) project: Project,
    diagnostics: OnceCell<Vec<Diagnostic>>,
    names: OnceCell<FlowNames>,
    remarks: RefCell<Vec<Remark>>,
}

impl Snapshot {
    pub(super) fn diagnostics(&self, file: usize) -> impl Iterator<Item = &Diagnostic> {
        let name = self.project.source(file).map(|source| source.name());
        let all = self.diagnostics.get_or_init(|| self.project.diagnostics());
        all.iter().filter(move |diagnostic| Some(&*diagnostic.location.file) == name).take(MOST_DIAGNOSTICS)
    }

    pub(super) fn names(&self) -> &FlowNames {
        self.names.get_or_init(|| FlowNames::of(&self.project))
    }
}

/// What the client has said of a document that it has open.
pub(super) struct OpenDocument {
    /// As the client spells it.
    pub(super) uri: String,
    pub(super) version: Json,
}

#[derive(Default)]
pub(super) struct Workspace {
    pub(super) files: Files,
    pub(super) open: BTreeMap<PathBuf, OpenDocument>,
    snapshots: Vec<Rc<Snapshot>>,
}

impl Workspace {
    pub(super) fn uri_of(&self, path: &Path) -> String {
        self.open.get(path).map_or_else(|| protocol::uri_of(path), |document| document.uri.clone())
    }

    /// The flow of a file, and the file's number in it.
    pub(super) fn snapshot(&mut self, path: &Path) -> Option<(Rc<Snapshot>, usize)> {
        let project = Project::of(path, &mut self.files)?;
        let file = project.number_of(path)?;
        if let Some(known) = self.snapshots.iter().find(|known| known.project == project) {
            return Some((known.clone(), file));
        }
        let (diagnostics, names, remarks) = Default::default();
        Some((self.snapshots.push_mut(Rc::new(Snapshot { project, diagnostics, names, remarks })).clone(), file))
    }

    /// They are dropped if the flow has changed since the search began.
    pub(super) fn add_remarks(&mut self, project: &Project, remarks: Vec<Remark>) {
        if let Some(snapshot) = self.snapshots.iter().find(|known| known.project == *project) {
            snapshot.remarks.replace(remarks);
        }
    }

    /// The diagnostics of every file of every flow that has a file open. Older snapshots are forgotten.
    pub(super) fn diagnostics(&mut self) -> BTreeMap<PathBuf, Vec<Json>> {
        let (mut by_file, mut current) = (BTreeMap::new(), Vec::new());
        for path in self.open.keys().cloned().collect::<Vec<_>>() {
            let Some((snapshot, _)) = (!by_file.contains_key(&path)).then(|| self.snapshot(&path)).flatten() else {
                continue;
            };
            for (file, source) in snapshot.project.sources().enumerate() {
                let (lines, remarks) = (LineIndex::new(source.text()), snapshot.remarks.borrow());
                let compiled = snapshot.diagnostics(file).map(|diagnostic| protocol::diagnostic(&lines, diagnostic));
                let here = remarks.iter().filter(|remark| remark.file == source.name());
                let searched = here.map(|remark| protocol::remark(source.text(), &lines, remark));
                by_file.insert(snapshot.project.path_of(source), compiled.chain(searched).collect());
            }
            current.push(snapshot);
        }
        self.snapshots = current;
        by_file
    }
}
