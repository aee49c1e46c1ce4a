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
  gatherflow verify bank/ --always 'step != "pay" OR signed_in == true'"#;

/// Search every conversation for traps, unset variables and broken rules
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Verify {
    #[command(flatten)]
    target: Target,

    /// A rule that must hold after every turn. It sees the variables, `step` and `status`
    #[arg(long, value_name = "EXPR")]
    always: Vec<String>,

    /// Write each finding's conversation as a fixture in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    save: Option<PathBuf>,

    /// For programs: print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    search: SearchOptions,
}

impl Verify {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let program = self.target.compile_to_start()?;
        let run = |search: &Search| Ok((verify(&program, search, &self.always)?, search.clone()));
        let (verification, search) = self.search.run(self.json, run)?;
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
        exit::finish(&output, if verification.findings.is_empty() { Exit::Success } else { Exit::Fault })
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
