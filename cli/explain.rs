//! `gatherflow explain`

use anstyle::Style;
use clap::Args;
use gatherflow_engine::{Explanation, Source, explain, explanations};

use crate::exit::{self, Exit, Stop};
use crate::style::{BAD, FAINT, GOOD, PLAIN, STRONG, paint};

/// How alike, from 0 to 1, a code must be to be suggested.
const LEAST_LIKENESS: f64 = 0.5;

const EXAMPLES: &str = "\
Examples:
  gatherflow explain E200
  gatherflow explain flow_step_no_exit
  gatherflow explain";

/// Say what a diagnostic means, with a wrong and a right example
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Explain {
    /// The code that `check` gave, in any case. With none, all are listed
    code: Option<String>,
}

impl Explain {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let output = match self.code {
            Some(code) => page(&explain(&code).ok_or_else(|| unknown(&code))?),
            None => list(),
        };
        exit::finish(&output, Exit::Success)
    }
}

fn list() -> String {
    let all: Vec<_> = explanations().collect();
    let subjects = all.chunk_by(|a, b| a.subject == b.subject).map(|codes| {
        let heading = codes.first().map_or("", |first| first.subject);
        let lines = codes.iter().map(|it| format!("  {:<7}  {}: {}\n", it.severity.to_string(), it.code, it.summary));
        format!("{}\n{}", paint(STRONG, heading), lines.collect::<String>())
    });
    subjects.collect::<Vec<_>>().join("\n")
}

fn page(explanation: &Explanation) -> String {
    let Explanation { code, severity, summary, details, wrong, right, .. } = explanation;
    let paragraphs = [
        format!("{}: {summary}\n", paint(STRONG, format!("{severity}[{code}]"))),
        details.lines().map(|line| format!("{line}\n")).collect(),
        example("Wrong", BAD, wrong, right),
        example("Right", GOOD, right, wrong),
    ];
    paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The lines that the `other` example lacks are in `colour`.
fn example(title: &str, colour: Style, files: &[Source], other: &[Source]) -> String {
    let mut text = format!("{}\n", paint(colour.bold(), format!("{title}:")));
    for (file, counterpart) in files.iter().zip(other) {
        text += "\n";
        if files.len() > 1 {
            text += &format!("    {}\n", paint(FAINT, format!("# {}", file.name())));
        }
        for line in file.text().lines() {
            let is_shared = counterpart.text().lines().any(|same| same == line);
            text += &format!("    {}\n", paint(if is_shared { PLAIN } else { colour }, line));
        }
    }
    text
}

fn unknown(code: &str) -> Stop {
    let written = code.to_uppercase();
    let likeness = |known: &str| match known.contains(&written) {
        true => 1.0,
        false => strsim::normalized_damerau_levenshtein(&written, known),
    };
    let scored = explanations().map(|known| (likeness(known.code), known.code));
    let nearest = scored.filter(|&(score, _)| score >= LEAST_LIKENESS).min_by(|a, b| b.0.total_cmp(&a.0));
    let suggestion = nearest.map(|(_, known)| format!("did you mean `{known}`? ")).unwrap_or_default();
    Stop::Usage(format!("there is no code `{code}`: {suggestion}`gatherflow explain` lists them all"))
}
