//! One flow, exactly as it was when it was loaded.

use std::path::{Path, PathBuf};

use gatherflow_conformance::load;
use gatherflow_engine::{Bundle, Program, Source};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::pace::Pace;
use crate::error::Error;

pub(crate) struct Version {
    /// A digest of all that the program is compiled from.
    pub(crate) id: String,
    /// The name of its folder, or of its file up to the first dot.
    pub(crate) name: String,
    pub(crate) program: Program,
    pub(crate) pace: Pace,
    /// Where it was loaded from. Empty if it came from the store.
    pub(crate) path: PathBuf,
    /// What [`Version::restore`] reads.
    pub(super) stored: String,
}

#[derive(Serialize, Deserialize)]
struct StoredFlow {
    name: String,
    is_folder: bool,
    agent: Option<String>,
    /// Each file's name and text.
    sources: Vec<(String, String)>,
}

impl Version {
    pub(crate) fn load(path: &Path, agent: Option<&str>) -> Result<Self, Error> {
        let flow = load(path, agent)?;
        let program = match flow.compile() {
            Ok(program) => program,
            Err(error) => return Err(Error::Flow { path: path.to_owned(), flow: Box::new(flow), error }),
        };
        let sources = flow.sources().iter().map(|source| (source.name().to_owned(), source.text().to_owned()));
        let (name, agent) = (name_of(path), agent.map(str::to_owned));
        let stored = StoredFlow { name: name.clone(), is_folder: path.is_dir(), agent, sources: sources.collect() };
        Ok(Self { path: path.to_owned(), ..Self::new(name, program, json!(stored).to_string()) })
    }

    /// None if this release cannot read or compile it.
    pub(super) fn restore(stored: String) -> Option<Self> {
        let StoredFlow { name, is_folder, agent, sources } = serde_json::from_str(&stored).ok()?;
        let mut sources = sources.into_iter().map(|(name, text)| Source::new(name, text));
        let mut bundle = if is_folder {
            Bundle::folder(sources.collect())
        } else {
            let document = Bundle::document(sources.next()?);
            sources.fold(document, Bundle::with)
        };
        if let Some(agent) = &agent {
            bundle = bundle.starting_in(agent);
        }
        Some(Self::new(name, bundle.compile().ok()?, stored))
    }

    fn new(name: String, program: Program, stored: String) -> Self {
        let digest: Vec<_> = Sha256::digest(&stored).into_iter().take(16).collect();
        Self { id: hex::encode(digest), name, program, pace: Pace::default(), path: PathBuf::new(), stored }
    }
}

/// What the flow at `path` is called.
pub(crate) fn name_of(path: &Path) -> String {
    // `.` and `..` have no name of their own.
    let path = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().unwrap_or_default() };
    let name = if path.is_dir() { path.file_name() } else { path.file_prefix() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}
