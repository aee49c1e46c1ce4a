//! `gatherflow verify`

use std::path::PathBuf;

use anstyle::Style;
use clap::{Args, ValueHint};
use gatherflow_conformance::{Conversation, Finding, Search, Verification, printable, verify};
use gatherflow_engine::Program;

use crate::exit::{self, Exit, Stop};
use crate::search::{self, SearchOptions};
use crate::style::{self, paint};
use crate::target::Target;

const EXAMPLES: &str = r#"Examples:
  gatherflow verify booking.agent.abl
  gatherflow verify line.agent.abl --channel voice --save findings/
  gatherflow verify bank/ --always 'step != "pay" OR signed_in == true'
  gatherflow verify bank/ --reach 'status == "escalated"' --within 3

Rules are also read from the `.rules` files beside the flow.

Exit status: 0 the search is complete and found nothing; 1 it found a fault; 2 the call or a rule is at fault; 3 it
found nothing, and is not complete."#;

/// Search every conversation for traps, unset variables and broken rules
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Verify {
    #[command(flatten)]
    target: Target,

    /// A rule that must hold on entering each step, at each call and after each turn
    #[arg(long, value_name = "EXPR")]
    always: Vec<String>,

    /// Something that some answers must be able to make true, from every point
    #[arg(long, value_name = "EXPR", requires = "within")]
    reach: Vec<String>,

    /// How many of the user's turns `--reach` may take
    #[arg(long, value_name = "N", requires = "reach")]
    within: Option<usize>,

    /// Write each finding's conversation as a fixture in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    save: Option<PathBuf>,

    /// Exit with 0, and not 3, if nothing is found and the search is not complete
    #[arg(long)]
    allow_open: bool,

    /// For programs: print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    search: SearchOptions,
}

impl Verify {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let program = self.target.compile_to_start()?;
        let run = |search: &Search| {
            let mut search = search.clone();
            self.reach.iter().try_for_each(|goal| search.rules.reach(goal, self.within.unwrap_or_default()))?;
            Ok((verify(&program, &search, &self.always)?, search))
        };
        let (verification, search) = self.search.run(&self.target.path, run)?;
        if let Some(folder) = &self.save {
            let shown = verification.findings.iter().filter(|finding| !finding.inputs.is_empty());
            let fixtures = shown.enumerate().map(|(index, finding)| {
                let fixture = search.record(&program, finding.inputs.clone());
                let comment = format!("This shows a fault, as the flow stood when it was found: {}", finding.message);
                (format!("{}-{}", index + 1, finding.kind.name()), fixture.with_comment(comment))
            });
            let saved = self.target.save_fixtures(fixtures, folder)?;
            style::remark(&format!("saved {} in {}", style::counted(saved.len(), "fixture"), folder.display()));
        }
        let output = match self.json {
            true => search::json_line(serde_json::to_string(&verification))?,
            false => report(&program, &verification),
        };
        exit::finish(&output, search::exit(!verification.findings.is_empty(), verification.complete, self.allow_open))
    }
}

fn report(program: &Program, verification: &Verification) -> String {
    let mut output = String::new();
    for finding in &verification.findings {
        let conversation = Conversation::play(program, finding.inputs.clone());
        let lines =
            conversation.exchanges().iter().flat_map(|it| it.request_line().into_iter().chain(it.answer_lines()));
        output += &format!("{}\n{}\n", heading(finding, style::BAD.bold()), search::dialogue(lines, "  "));
    }
    output.extend(verification.notes.iter().map(|note| format!("note: {}\n", heading(note, style::PLAIN))));
    output += &search::open_lines(&verification.open);
    let (count, colour) = match (verification.findings.len(), verification.complete) {
        (0, complete) => ("no findings".to_owned(), if complete { style::GOOD } else { style::MACHINE }),
        (count, _) => (style::counted(count, "finding"), style::BAD),
    };
    output + &paint(colour, format!("{count}; {}", search::extent(verification.complete, verification.states))) + "\n"
}

fn heading(finding: &Finding, colour: Style) -> String {
    let place = finding.step.as_ref().unwrap_or(&finding.agent);
    let rest = printable(&format!("in {place} ({}:{}): {}", finding.file, finding.line, finding.message));
    format!("{} {rest}", paint(colour, finding.kind.name()))
}
