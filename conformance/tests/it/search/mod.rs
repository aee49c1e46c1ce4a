//! The search of every conversation. Each file in `flows/` says at its top how it is verified, and what that finds.
//! Those in `classes/` take longer to split, so they are only verified.

mod conditions;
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

    /// For a test of something that does not depend on the flow.
    fn some() -> Vec<Self> {
        Self::all().into_iter().step_by(5).collect()
    }

    fn within(folder: &str) -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/search").join(folder);
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let path = entry.unwrap().path();
            let (name, text) = (path.display().to_string(), fs::read_to_string(&path).unwrap());
            Self { program: compile(&text).unwrap_or_else(|error| panic!("{name}: {error}")), name, text }
        };
        let mut cases: Vec<_> = fs::read_dir(folder).unwrap().map(read).collect();
        cases.sort_by(|one, other| one.name.cmp(&other.name));
        cases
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

/// The steps `s0`, `s1` and so on, each of which leads to the next. `top` stands before the `FLOW`.
fn chain(top: &str, steps: &[impl AsRef<str>]) -> Program {
    let step = |(at, body): (usize, &str)| {
        let next = if at + 1 < steps.len() { format!("s{}", at + 1) } else { "COMPLETE".to_owned() };
        format!("  s{at}:\n    REASONING: false\n    {}\n    THEN: {next}\n", body.replace('\n', "\n    "))
    };
    let steps: String = steps.iter().map(AsRef::as_ref).enumerate().map(step).collect();
    let text = format!("AGENT: Desk\nGOAL: \"Help.\"\n{top}FLOW:\n{steps}");
    compile(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn flow(steps: &str) -> Program {
    compile(&format!("AGENT: Desk\nGOAL: \"Help.\"\nFLOW:\n{steps}")).unwrap()
}
