//! Writes a conversation as a fixture, beside its flow.

use std::path::{Path, PathBuf};

use axum::http::StatusCode;
use gatherflow_conformance::{Fixture, load};
use gatherflow_engine::Request;

use super::Workbench;
use crate::flows::Version;
use crate::http::Problem;
use crate::service::ServiceError;

const MAX_NAME_LENGTH: usize = 64;

/// Returns where it is. No file is ever replaced.
pub(super) fn save(dev: &Workbench, version: &Version, requests: Vec<Request>, name: &str) -> Result<PathBuf, Problem> {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_".contains(character);
    if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) || !name.chars().all(is_allowed) {
        let rule = format!("a fixture's name has 1 to {MAX_NAME_LENGTH} letters, digits, `-` and `_`");
        return Err(ServiceError::invalid(rule).into());
    }
    let conflict = |code, detail: String| Problem::new(StatusCode::CONFLICT, code, detail);
    let flow =
        if dev.service.catalog().names().len() == 1 { Some(dev.path.clone()) } else { member(&dev.path, version) };
    let flow =
        flow.ok_or_else(|| conflict("not_saved", "the flow's files have changed: mend them first".to_owned()))?;
    let file = format!("{}.{name}.ron", version.name);
    let path = if flow.is_dir() { flow.join(file) } else { flow.with_file_name(file) };
    if path.symlink_metadata().is_ok() {
        return Err(conflict("name_taken", "the flow has a fixture of that name: choose another".to_owned()));
    }
    let saved = Fixture::record(&version.program, requests).save(&path, &flow, dev.agent.as_deref());
    saved.map(|()| path).map_err(|error| conflict("not_saved", error.to_string()))
}

/// The document or sub-folder that `version` was loaded from, in a folder of flows.
fn member(folder: &Path, version: &Version) -> Option<PathBuf> {
    let is_source = |path: &PathBuf| {
        let name = if path.is_dir() { path.file_name() } else { path.file_prefix() };
        let program = || load(path, None).ok()?.compile().ok();
        name.is_some_and(|name| *name == *version.name)
            && program().is_some_and(|program| program.fingerprint() == version.program.fingerprint())
    };
    folder.read_dir().ok()?.filter_map(|entry| Some(entry.ok()?.path())).find(is_source)
}
