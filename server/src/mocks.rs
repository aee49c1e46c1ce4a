//! Answers tool calls from mocks files, for `--mocks` and `--dev`.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gatherflow_conformance::{Mocks, UsedMocks};
use gatherflow_engine::{Input, Program, ToolError};
use lru::LruCache;

use crate::config::{Config, MockSource};
use crate::error::Error;
use crate::flows::{Catalog, name_of};
use crate::service::{OutcomeFuture, ToolCall, ToolRunner};

const SUFFIX: &str = ".mocks.json";
const MAX_SESSIONS: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();

/// The files are read for each call, so an edit counts at once.
pub(crate) struct MockFiles {
    flows: PathBuf,
    source: MockSource,
}

impl MockFiles {
    /// None if the server uses no mocks.
    pub(crate) fn of(config: &Config) -> Option<Self> {
        let source = config.mocks.clone().or(config.dev.then_some(MockSource::BesideFlows))?;
        Some(Self { flows: config.path.clone(), source })
    }

    /// Refuses a file that cannot be used, and `--mocks` with nothing to read.
    pub(crate) fn check(config: &Config, catalog: &Catalog) -> Result<(), Error> {
        let Some(files) = Self::of(config) else { return Ok(()) };
        let mut count = 0;
        for flow in catalog.versions() {
            count += files.read(&flow.name)?.len();
        }
        if count == 0 && config.mocks.is_some() {
            return Err(Error::Setup(format!(
                "--mocks: no flow has a NAME{SUFFIX} beside it; add one, or name a file"
            )));
        }
        Ok(())
    }

    /// Those of the first of the flow's files that names `tool`.
    pub(crate) fn for_tool(&self, flow: &str, tool: &str) -> Result<Option<Mocks>, Error> {
        Ok(self.read(flow)?.into_iter().find(|mocks| mocks.names(tool)))
    }

    fn read(&self, flow: &str) -> Result<Vec<Mocks>, Error> {
        let paths = match &self.source {
            MockSource::File(path) => vec![path.clone()],
            MockSource::BesideFlows => (self.beside(flow))
                .map_err(|error| Error::Setup(format!("cannot look for the mocks of `{flow}`: {error}")))?,
        };
        paths.iter().map(|path| Ok(Mocks::read(path)?)).collect()
    }

    fn beside(&self, flow: &str) -> io::Result<Vec<PathBuf>> {
        let (own_folder, name) = (self.flows.join(flow), format!("{flow}{SUFFIX}"));
        if own_folder.is_dir() {
            return files_in(&own_folder);
        }
        let file = match self.flows.is_dir() {
            true if name_of(&self.flows) == flow => return files_in(&self.flows),
            true => self.flows.join(name),
            false => self.flows.with_file_name(name),
        };
        Ok(Vec::from_iter(file.exists().then_some(file)))
    }
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    let is_mocks = |name: &str| name.ends_with(SUFFIX) && !name.starts_with('.');
    paths.retain(|path| path.file_name().is_some_and(|name| is_mocks(&name.to_string_lossy())));
    paths.sort();
    Ok(paths)
}

/// A tool that the mocks name is never really called, even if no mock fits or the file has since been broken.
pub(crate) struct MockTools {
    files: MockFiles,
    /// By session.
    used: Mutex<LruCache<String, UsedMocks>>,
}

impl MockTools {
    pub(crate) fn new(files: MockFiles) -> Self {
        Self { files, used: Mutex::new(LruCache::sparse(MAX_SESSIONS)) }
    }

    fn answer(&self, call: &ToolCall, session: &str) -> Result<Input, String> {
        let mocks = self.files.for_tool(&call.flow, &call.name).map_err(|error| error.to_string())?;
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let used = used.get_or_insert_mut(session.to_owned(), UsedMocks::default);
        mocks.and_then(|it| it.answer_after(used, &call.name, &call.args)).ok_or("no mock fits its arguments".into())
    }
}

impl ToolRunner for MockTools {
    fn takes(&self, _: &Program, call: &ToolCall) -> bool {
        !matches!(self.files.for_tool(&call.flow, &call.name), Ok(None))
    }

    fn run<'a>(&'a self, _: &'a Program, call: &'a ToolCall, idempotency_key: &'a str) -> OutcomeFuture<'a> {
        let session = idempotency_key.rsplit_once('-').map_or(idempotency_key, |(session, _)| session);
        Box::pin(async move {
            match self.answer(call, session) {
                Ok(Input::ToolResult(result)) => Ok(result),
                Ok(Input::ToolError(error)) => Err(error),
                unusable => {
                    tracing::warn!(flow = call.flow, tool = call.name, error = unusable.err(), "a mocked call failed");
                    let mut error = ToolError::default();
                    error.message = Some("no mock answers the call".to_owned());
                    Err(error)
                }
            }
        })
    }
}
