//! Writes a conversation as a fixture, beside its flow.

use std::path::PathBuf;

use axum::http::StatusCode;
use gatherflow_conformance::Fixture;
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
    // A fixture of a version that is no longer on disk would fail at its first replay.
    let flow = &version.path;
    if !Version::load(flow, dev.agent.as_deref()).is_ok_and(|on_disk| on_disk.id == version.id) {
        let detail = "the flow's files differ from the version that was played: mend their errors, and save again";
        return Err(conflict("not_saved", detail.to_owned()));
    }
    let file = format!("{}.{name}.ron", version.name);
    let path = if flow.is_dir() { flow.join(file) } else { flow.with_file_name(file) };
    if path.symlink_metadata().is_ok() {
        return Err(conflict("name_taken", "the flow has a fixture of that name: choose another".to_owned()));
    }
    let saved = Fixture::record(&version.program, requests).save(&path, flow, dev.agent.as_deref());
    saved.map(|()| path).map_err(|error| conflict("not_saved", error.to_string()))
}
