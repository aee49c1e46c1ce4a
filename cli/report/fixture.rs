//! `gatherflow fixture`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gatherflow_conformance::{is_skipped, printable};
use gatherflow_server::session_fixture;

use crate::exit::{self, Exit, Stop};
use crate::stored::StoreOptions;
use crate::style;

const EXAMPLES: &str = "\
Examples:
  gatherflow fixture twilio:CA5f0e --turn 2
  gatherflow fixture twilio:CA5f0e flows/table-booking --turn 2 --expect 12";

/// How much of a session's id goes into the file's name.
const ID_LENGTH: usize = 8;

/// Keep a stored conversation as a fixture beside its flow
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct MakeFixture {
    /// The session's id
    session: String,

    /// The flow's document or folder [default: the one of its name, here or in a folder here]
    #[arg(value_hint = ValueHint::AnyPath)]
    path: Option<PathBuf>,

    /// The agent that conversations start in
    #[arg(long, value_name = "NAME", requires = "path")]
    agent: Option<String>,

    /// End at this turn. The start is turn 1
    #[arg(long, value_name = "N")]
    turn: Option<usize>,

    /// The value that this turn's reply should give its field, as JSON or text. At a menu, the step it should lead to
    #[arg(long, value_name = "VALUE", requires = "turn")]
    expect: Option<String>,

    #[command(flatten)]
    store: StoreOptions,
}

impl MakeFixture {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let expected = self.expect.map(|text| serde_json::from_str(&text).unwrap_or_else(|_| text.into()));
        let (flow_name, fixture) = session_fixture(&self.store.access()?, &self.session, self.turn, expected)?;
        let id: String = self.session.chars().filter(char::is_ascii_alphanumeric).collect();
        let id = id.get(id.len().saturating_sub(ID_LENGTH)..).unwrap_or_default();
        let name = format!("{flow_name}.{id}{}.ron", self.turn.map(|turn| format!("-{turn}")).unwrap_or_default());
        let flow = self.path.or_else(|| find_flow(&flow_name));
        let folder = flow.as_deref().and_then(|flow| if flow.is_dir() { Some(flow) } else { flow.parent() });
        let file = folder.unwrap_or(Path::new("")).join(name);
        let file = file.strip_prefix(".").unwrap_or(&file);
        if file.exists() {
            return Err(Stop::Usage(format!("{} is there already: delete it to make it again", file.display())));
        }
        if let Some(flow) = &flow {
            fixture.save(file, flow, self.agent.as_deref())?;
        } else {
            let unwritable = |error| Stop::Usage(format!("{}: cannot write it: {error}", file.display()));
            std::fs::write(file, fixture.to_string()).map_err(unwritable)?;
            style::remark(&format!("no one flow here is called {flow_name}: move the fixture beside it"));
        }
        style::remark(
            "sensitive values have stand-ins, but all else is as the user said it: read it before you commit it",
        );
        exit::finish(&format!("{}\n", printable(&file.to_string_lossy())), Exit::Success)
    }
}

/// The one document or folder of this name that is the current folder, or at most two levels below it.
fn find_flow(name: &str) -> Option<PathBuf> {
    let entries = |folder: &Path| {
        let all = folder.read_dir().into_iter().flatten().flatten();
        all.filter(|entry| !is_skipped(&entry.file_name())).map(|entry| entry.path())
    };
    let is_flow = |path: &PathBuf| match path.is_dir() {
        true => path.canonicalize().is_ok_and(|path| path.ends_with(name)),
        false => {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_document = [".abl", ".yaml", ".yml"].iter().any(|ending| file.ends_with(ending));
            path.file_prefix().is_some_and(|stem| stem == name) && is_document && !file.ends_with(".tools.abl")
        }
    };
    let mut level = vec![PathBuf::from(".")];
    for _ in 0..3 {
        let mut found = level.iter().filter(|path| is_flow(path));
        if let Some(flow) = found.next() {
            return found.next().is_none().then(|| flow.clone());
        }
        level = level.iter().flat_map(|folder| entries(folder)).collect();
    }
    None
}
