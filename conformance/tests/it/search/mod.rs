//! The search of every conversation. Each file in `flows/` says at its top how it is verified, and what that finds.
//! Those in `classes/` take longer to split, so they are only verified.

mod diff;
mod generate;
mod rules;
mod scale;
mod soundness;
mod verify;

use std::fs;
use std::path::Path;

use gatherflow_conformance::Search;
use gatherflow_engine::{Channel, Program, compile};

struct Case {
    name: String,
    text: String,
    program: Program,
}

impl Case {
    fn all() -> Vec<Self> {
        Self::within("flows")
    }

    fn within(folder: &str) -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/search").join(folder);
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let path = entry.unwrap().path();
            let (name, text) = (path.display().to_string(), fs::read_to_string(&path).unwrap());
            Self { program: compile(&text).unwrap_or_else(|error| panic!("{name}: {error}")), name, text }
        };
        fs::read_dir(folder).unwrap().map(read).collect()
    }

    /// What follows each `# key: `.
    fn header(&self, key: &str) -> Vec<String> {
        self.text.lines().filter_map(|line| line.strip_prefix(&format!("# {key}: "))).map(str::to_owned).collect()
    }

    fn search(&self) -> Search {
        let mut search = Search::default();
        search.start.channel = if self.header("channel") == ["voice"] { Channel::Voice } else { Channel::Chat };
        search.start.vars = self.header("vars").first().map(|it| serde_json::from_str(it).unwrap()).unwrap_or_default();
        search
    }
}

fn flow(steps: &str) -> Program {
    compile(&format!("AGENT: Desk\nGOAL: \"Help.\"\nFLOW:\n{steps}")).unwrap()
}
