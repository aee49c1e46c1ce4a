//! What each code means, read from the Markdown files in `explanations/`.
//!
//! An entry is `## CODE`, a line that sums it up, any further paragraphs, and then `diff` blocks: lines marked `-` are
//! only in the wrong example, and lines marked `+` only in the right one. The word after `diff` says what a block holds.
//! It is the name of a [`Wrapper`], which completes it, or `file NAME` for a whole file.

use super::{Code, Severity};
use crate::source::Source;

const SUBJECTS: [&str; 9] = [
    include_str!("explanations/documents.md"),
    include_str!("explanations/expressions.md"),
    include_str!("explanations/fields.md"),
    include_str!("explanations/entities.md"),
    include_str!("explanations/flows.md"),
    include_str!("explanations/lifecycle.md"),
    include_str!("explanations/tools.md"),
    include_str!("explanations/agents.md"),
    include_str!("explanations/voice.md"),
];

const DOCUMENT_NAME: &str = "desk.agent.abl";
const DOCUMENT_HEAD: &str = "AGENT: Desk\nGOAL: \"Help a caller.\"\n";

/// What stands around a fragment to make it part of a document.
struct Wrapper {
    name: &'static str,
    /// Each is one level deeper than the last, and the fragment is below them all.
    openings: &'static [&'static str],
    closing: &'static str,
}

const STEP: &str = "  ask:\n    REASONING: false\n";
const STEP_END: &str = "    THEN: COMPLETE\n";
const FRAMES: [Wrapper; 5] = [
    Wrapper { name: "sections", openings: &[], closing: "" },
    Wrapper { name: "flow", openings: &["FLOW:\n"], closing: "" },
    Wrapper { name: "step", openings: &["FLOW:\n", STEP], closing: STEP_END },
    Wrapper { name: "fields", openings: &["FLOW:\n", STEP, "    GATHER:\n"], closing: STEP_END },
    Wrapper {
        name: "secure",
        openings: &["TOOLS:\n  pay(card: string) -> object\nFLOW:\n", STEP, "    SECURE_INPUT:\n"],
        closing: STEP_END,
    },
];

/// What one code of a [`Diagnostic`](super::Diagnostic) means.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The code, as diagnostics spell it.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The part of the language that it is about, such as `Fields`.
    pub subject: &'static str,
    /// Its meaning, in one line of Markdown.
    pub summary: &'static str,
    /// More Markdown, or nothing.
    pub details: &'static str,
    /// A flow that draws this code: one document, or the files of a folder.
    pub wrong: Vec<Source>,
    /// The same flow put right, with nothing to report.
    pub right: Vec<Source>,
}

/// The explanation of a code, written in any case.
///
/// ```
/// let explanation = gatherflow_engine::explain("e200").unwrap();
/// assert_eq!(explanation.summary, "A step has no `REASONING` key.");
/// ```
pub fn explain(code: &str) -> Option<Explanation> {
    explanations().find(|explanation| explanation.code.eq_ignore_ascii_case(code))
}

/// The explanation of every code, subject by subject.
pub fn explanations() -> impl Iterator<Item = Explanation> {
    SUBJECTS.into_iter().flat_map(|page| {
        let mut entries = page.split("\n## ");
        let subject = entries.next().unwrap_or_default().trim_start_matches('#').trim();
        entries.filter_map(move |entry| read_entry(subject, entry))
    })
}

fn read_entry(subject: &'static str, entry: &'static str) -> Option<Explanation> {
    let mut parts = entry.split("\n```diff ");
    let (name, text) = parts.next()?.split_once('\n')?;
    let code = Code::ALL.iter().find(|code| code.name() == name.trim())?;
    let (summary, details) = text.split_once('\n').unwrap_or((text, ""));
    Some(Explanation {
        code: code.name(),
        severity: code.severity(),
        subject,
        summary: summary.trim(),
        details: details.trim(),
        wrong: example(parts.clone(), '-'),
        right: example(parts, '+'),
    })
}

/// One side of the diffs. All fragments go into one document, which comes first.
fn example<'b>(blocks: impl Iterator<Item = &'b str>, side: char) -> Vec<Source> {
    let (mut fragments, mut files) = (None, Vec::new());
    for block in blocks {
        let mut lines = block.lines().take_while(|line| *line != "```");
        let kind = lines.next().unwrap_or_default();
        let lines = lines.filter_map(|line| line.strip_prefix([' ', side]));
        match FRAMES.iter().find(|frame| frame.name == kind) {
            Some(frame) => {
                let parts = [&frame.openings.concat(), &indented(lines, frame.openings.len()), frame.closing];
                fragments.get_or_insert_with(|| DOCUMENT_HEAD.to_owned()).extend(parts);
            }
            None => files.push(Source::new(kind.trim_start_matches("file "), indented(lines, 0))),
        }
    }
    fragments.map(|text| Source::new(DOCUMENT_NAME, text)).into_iter().chain(files).collect()
}

fn indented<'l>(lines: impl Iterator<Item = &'l str>, levels: usize) -> String {
    let margin = "  ".repeat(levels);
    lines.map(|line| format!("{margin}{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_has_exactly_one_explanation() {
        let mut explained: Vec<_> = explanations().map(|explanation| explanation.code).collect();
        let mut codes: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
        explained.sort_unstable();
        codes.sort_unstable();
        assert_eq!(explained, codes);
        assert_eq!(SUBJECTS.concat().matches("\n## ").count(), codes.len(), "an entry is for no code");
    }
}
