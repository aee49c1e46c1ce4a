//! Which flows a `PATH` holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use gatherflow_conformance::load;
use gatherflow_engine::{Bundle, NodeKind, Source};

use super::Version;
use crate::error::Error;

/// Flows by name.
#[derive(Default)]
pub(crate) struct Catalog {
    flows: BTreeMap<String, Arc<Version>>,
    /// For a start that names none.
    default: Option<Arc<Version>>,
}

impl Catalog {
    /// A folder is several flows if each document and sub-folder in it compiles alone and names no agent of another.
    /// Anything else is one flow, so nobody can start in the middle of a flow that has several agents.
    pub(crate) fn load(path: &Path, agent: Option<&str>) -> Result<Self, Error> {
        let whole = Version::load(path, agent);
        let members = if path.is_dir() && agent.is_none() { members(path)? } else { BTreeSet::new() };
        if members.len() < 2 {
            return Self::of_one(whole?);
        }
        let entry = whole.as_ref().ok().and_then(|whole| whole.program.entry_agent().ok());
        let versions = members.iter().map(|member| Version::load(&path.join(member), None).and_then(startable));
        match versions.collect::<Result<Vec<_>, _>>() {
            Ok(versions) if !are_independent(&versions) => Self::of_one(whole?),
            Ok(versions) => Self::of_several(versions, entry),
            Err(_) if entry.is_some() => Self::of_one(whole?),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn choose(&self, name: Option<&str>) -> Option<&Arc<Version>> {
        name.map_or(self.default.as_ref(), |name| self.flows.get(name))
    }

    pub(crate) fn version(&self, id: &str) -> Option<&Arc<Version>> {
        self.versions().find(|version| version.id == id)
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.flows.keys().cloned().collect()
    }

    pub(crate) fn versions(&self) -> impl Iterator<Item = &Arc<Version>> {
        self.flows.values()
    }

    fn of_one(version: Version) -> Result<Self, Error> {
        let version = Arc::new(startable(version)?);
        Ok(Self { flows: [(version.name.clone(), Arc::clone(&version))].into(), default: Some(version) })
    }

    /// `entry` is the agent that `run` starts in, given the whole folder.
    fn of_several(versions: Vec<Version>, entry: Option<&str>) -> Result<Self, Error> {
        let mut flows = BTreeMap::new();
        for version in versions {
            if let Some(twin) = flows.insert(version.name.clone(), Arc::new(version)) {
                return Err(Error::Setup(format!("two flows are both called `{}`: rename one", twin.name)));
            }
        }
        let default = flows.values().find(|version| version.program.entry_agent().ok() == entry).cloned();
        Ok(Self { flows, default })
    }
}

fn startable(version: Version) -> Result<Version, Error> {
    match version.program.entry_agent() {
        Ok(_) => Ok(version),
        Err(refusal) => Err(Error::Setup(format!("{}: {refusal}", version.name))),
    }
}

/// The names in `folder` that are or hold a document. None if they share a message catalogue, or are too many to list.
fn members(folder: &Path) -> Result<BTreeSet<String>, Error> {
    let flow = load(folder, None)?;
    let names = flow.sources().iter().map(Source::name).filter(|name| !name.to_lowercase().ends_with(".tools.abl"));
    let members: BTreeSet<_> = names.filter_map(|name| name.split('/').next()).map(str::to_owned).collect();
    let is_one = members.contains("locales") || flow.sources().len() > Bundle::MAX_DOCUMENTS;
    Ok(if is_one { BTreeSet::new() } else { members })
}

fn are_independent(versions: &[Version]) -> bool {
    let nodes: Vec<_> = versions.iter().flat_map(|version| version.program.graph().nodes).collect();
    let agents: BTreeSet<_> = nodes.iter().map(|node| &node.agent).collect();
    !nodes.iter().any(|node| node.kind == NodeKind::Outside && agents.contains(&node.name))
}
