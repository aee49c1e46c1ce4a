//! Which flows a `PATH` holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use gatherflow_conformance::load;
use gatherflow_engine::{Bundle, NodeKind, Source};

use super::{Version, name_of};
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

    /// As `load`, but what does not load stays as it is here. Each fault comes with its flow's name, or with none if it
    /// keeps every flow back.
    pub(crate) fn reload(&self, path: &Path, agent: Option<&str>) -> (Self, Vec<(Option<String>, Error)>) {
        let error = match Self::load(path, agent) {
            Ok(catalog) => return (catalog, Vec::new()),
            Err(error) => error,
        };
        let unchanged =
            |error| (Self { flows: self.flows.clone(), default: self.default.clone() }, vec![(None, error)]);
        if self.flows.len() < 2 {
            return unchanged(error);
        }
        let known = |_| self.versions().map(|version| version.path.clone()).collect();
        let paths: Vec<_> = members(path).map_or_else(known, |names| names.iter().map(|it| path.join(it)).collect());
        let (mut flows, mut faults) = (BTreeMap::new(), Vec::new());
        for member in paths {
            let name = name_of(&member);
            match Version::load(&member, None).and_then(startable) {
                Ok(version) => _ = flows.insert(name, Arc::new(version)),
                Err(error) => {
                    flows.extend(self.flows.get(&name).map(|old| (name.clone(), Arc::clone(old))));
                    faults.push((Some(name), error));
                }
            }
        }
        if faults.is_empty() {
            return unchanged(error);
        }
        let default = self.default.as_ref().and_then(|old| flows.get(&old.name)).cloned();
        (Self { flows, default }, faults)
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
