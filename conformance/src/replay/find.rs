//! Finds fixtures, and the flow of each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use gatherflow_engine::Bundle;
use rayon::prelude::*;

use crate::files::{self, FileError};
use crate::fixture::Fixture;
use crate::flow::read_member;

pub(super) const HOW_TO_NAME_A_FLOW: &str = "Put a fixture beside its flow, or give it `flow: \"relative/path\"`.";

/// Each fixture once. A path that leads to none is an error.
pub(super) fn fixtures(paths: &[PathBuf]) -> Result<Vec<PathBuf>, FileError> {
    let mut fixtures = Vec::new();
    for path in paths {
        fixtures.extend(fixtures_at(path)?);
    }
    let real_paths: Vec<_> = fixtures.par_iter().map(|path| files::real_path(path).into_os_string()).collect();
    let mut seen = BTreeSet::new();
    Ok(fixtures.into_iter().zip(real_paths).filter_map(|(path, real)| seen.insert(real).then_some(path)).collect())
}

fn fixtures_at(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_folder = fs::metadata(path).map_err(|error| FileError::unreadable(path, &error))?.is_dir();
    let (mut found, pattern) = if is_folder {
        (files::files_in(path, usize::MAX)?, "`*.ron` file in this folder".to_owned())
    } else if is_fixture(path) {
        return Ok(vec![path.to_owned()]);
    } else {
        let mut siblings = files::files_in(files::folder_of(path), 1)?;
        siblings.retain(|sibling| stem(sibling) == stem(path));
        (siblings, format!("`{}.*.ron` file beside it", stem(path)))
    };
    found.retain(|path| is_fixture(path));
    if found.is_empty() {
        let cause = format!("no fixture found: there is no {pattern}; `gatherflow run --record` makes one");
        return Err(FileError::new(path, cause));
    }
    Ok(found)
}

fn is_fixture(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name, up to its first dot.
fn stem(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}

/// Knows the documents beside some fixtures, having listed each folder once.
pub(super) struct FlowFinder {
    /// By folder and stem.
    documents: BTreeMap<(PathBuf, String), Vec<PathBuf>>,
}

impl FlowFinder {
    pub(super) fn beside(fixtures: &[PathBuf]) -> Self {
        let folders: BTreeSet<_> = fixtures.iter().map(|path| files::folder_of(path)).collect();
        let mut documents = BTreeMap::<_, Vec<_>>::new();
        for folder in folders {
            // What cannot be read is reported when a flow is loaded from it.
            for path in files::files_in(folder, 1).unwrap_or_default().into_iter().filter(|path| may_start(path)) {
                documents.entry((folder.to_owned(), stem(&path))).or_default().push(path);
            }
        }
        Self { documents }
    }

    /// The path that the fixture names; else the document that shares its stem; else its folder.
    pub(super) fn flow_of(&self, path: &Path, fixture: &Fixture) -> Result<PathBuf, String> {
        let folder = files::folder_of(path);
        if let Some(flow) = &fixture.flow {
            // One spelling for each flow, so that it is compiled once.
            return Ok(files::real_path(&folder.join(flow)));
        }
        match self.documents.get(&(folder.to_owned(), stem(path))).map(Vec::as_slice) {
            Some([document]) => Ok(document.clone()),
            Some([one, other, ..]) => {
                Err(format!("it could be for {} or {}; say which with `flow: \"...\"`", name(one), name(other)))
            }
            _ => Ok(folder.to_owned()),
        }
    }
}

/// A document that a conversation could start in.
fn may_start(path: &Path) -> bool {
    let name = name(path);
    let is_document = |member: Option<Bundle>| member.is_some_and(|member| member.has_document());
    !name.to_lowercase().ends_with(".tools.abl") && read_member(path, &name).map_or(true, is_document)
}
