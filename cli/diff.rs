//! `gatherflow diff`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gatherflow_conformance::{Comparison, Conversation, Difference, DifferenceKind, Exchange, diff, printable};
use gatherflow_engine::Program;

use crate::exit::{self, Exit, Stop};
use crate::search::{self, SearchOptions};
use crate::style::{self, paint};
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  gatherflow diff live/booking.agent.abl booking.agent.abl
  gatherflow diff live/ next/ --channel voice

Exit status: 0 the search is complete and found no difference; 1 it found one, or a flow has errors; 2 the call is at
fault; 3 it found none, and is not complete.";

/// Show the shortest conversations on which two versions of a flow behave differently
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Diff {
    /// The flow as it is: a document, or a folder of them
    #[arg(value_hint = ValueHint::AnyPath)]
    old: PathBuf,

    /// The flow as it would be
    #[arg(value_hint = ValueHint::AnyPath)]
    new: PathBuf,

    /// The agent that conversations start in
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,

    /// Exit with 0, and not 3, if nothing is found and the search is not complete
    #[arg(long)]
    allow_open: bool,

    /// For programs: print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    search: SearchOptions,
}

impl Diff {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let compile = |path: &Path| Target { path: path.to_owned(), agent: self.agent.clone() }.compile_to_start();
        let (old, new) = (compile(&self.old)?, compile(&self.new)?);
        let comparison = self.search.run(&self.new, |search| diff(&old, &new, search))?;
        let output = match self.json {
            true => search::json_line(serde_json::to_string(&comparison))?,
            false => report(&old, &new, &comparison),
        };
        exit::finish(&output, search::exit(!comparison.differences.is_empty(), comparison.complete, self.allow_open))
    }
}

fn report(old: &Program, new: &Program, comparison: &Comparison) -> String {
    let (mut shown, mut counts) = (String::new(), Vec::new());
    for differences in comparison.differences.chunk_by(|one, other| one.kind == other.kind) {
        let is_wording = differences.iter().any(|difference| difference.kind == DifferenceKind::Wording);
        let kind = if is_wording { "wording" } else { "behaviour" };
        shown += &format!("{}\n", paint(style::PLAIN.bold(), format!("In {kind}:")));
        shown.extend(differences.iter().map(|difference| side_by_side(old, new, difference) + "\n"));
        counts.push(format!("{} in {kind}", style::counted(differences.len(), "difference")));
    }
    let count = if counts.is_empty() { "no differences".to_owned() } else { counts.join(", ") };
    let extent = search::extent(comparison.complete, comparison.states);
    format!("{shown}{}{count}; {extent}\n", search::open_lines(&comparison.open))
}

/// What both versions say alike, and then the last answer of each.
fn side_by_side(old: &Program, new: &Program, difference: &Difference) -> String {
    let [old, new] = [old, new].map(|program| Conversation::play(program, difference.inputs.clone()));
    let Some((last, earlier)) = old.exchanges().split_last() else { return String::new() };
    let shared = earlier.iter().flat_map(|it| it.request_line().into_iter().chain(it.answer_lines()));
    let mut output = search::dialogue(shared.chain(last.request_line()), "  ");
    let [before, after] = [&old, &new].map(|it| it.exchanges().last().map(Exchange::answer_lines).unwrap_or_default());
    if before != after {
        return output
            + &paint(style::BAD, search::dialogue(before, "- "))
            + &paint(style::GOOD, search::dialogue(after, "+ "));
    }
    output += &search::dialogue(before, "  ");
    for change in &difference.changes {
        output += &paint(style::BAD, printable(&format!("- {}: {}", change.key, change.old)) + "\n");
        output += &paint(style::GOOD, printable(&format!("+ {}: {}", change.key, change.new)) + "\n");
    }
    output
}
