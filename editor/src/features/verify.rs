//! `verify`'s findings, as remarks on lines.

use std::time::Duration;

use gatherflow_conformance::{Conversation, Finding, Search, verify};
use gatherflow_engine::{Channel, NodeKind, Program, Severity};

use crate::flow::Project;

/// A larger search would take too much of a laptop's memory to run on every save.
const MOST_STATES: usize = 50_000;
const MOST_DIALOGUE_LINES: usize = 30;

/// The search that runs when a file is saved.
#[derive(Clone, Copy, Debug)]
pub struct VerifyOnSave {
    /// Which conversations it searches.
    pub channel: Channel,
    /// It stops after this long, with what it has found.
    pub time: Duration,
}

pub(crate) struct Remark {
    /// As the project names it.
    pub(crate) file: String,
    /// From 1.
    pub(crate) line: usize,
    pub(crate) severity: Severity,
    pub(crate) code: &'static str,
    pub(crate) message: String,
}

/// There are none for a flow that does not compile, or that has no agent.
pub(crate) fn remarks(project: &Project, saved: usize, options: VerifyOnSave) -> Vec<Remark> {
    let Ok(program) = project.program(saved) else { return Vec::new() };
    let Some(start) = program.graph().nodes.into_iter().find(|node| node.kind == NodeKind::Start) else {
        return Vec::new();
    };
    let about_the_search = |severity, code, message| Remark {
        file: start.location.file.clone(),
        line: start.location.line,
        severity,
        code,
        message,
    };
    let mut search = Search::default();
    (search.start.channel, search.time, search.max_states) = (options.channel, Some(options.time), MOST_STATES);
    let outcome = project.read_rules().map_err(|error| error.to_string()).and_then(|rules| {
        search.rules = rules;
        verify(&program, &search, &[]).map_err(|error| error.to_string())
    });
    let verification = match outcome {
        Ok(verification) => verification,
        Err(cause) => {
            return vec![about_the_search(Severity::Warning, "not_verified", format!("cannot verify: {cause}"))];
        }
    };
    let faults = verification.findings.iter().map(|finding| remark(&program, finding, Severity::Warning));
    let notes = verification.notes.iter().map(|note| remark(&program, note, Severity::Note));
    // With nothing said, a search that was cut short would look like a proof.
    let open = verification.open.first().map(|gap| {
        let message = format!("the search is not complete, so there may be more to find: {}", gap.message);
        about_the_search(Severity::Note, "open", message)
    });
    faults.chain(notes).chain(open).collect()
}

fn remark(program: &Program, finding: &Finding, severity: Severity) -> Remark {
    let conversation = Conversation::play(program, finding.inputs.clone());
    let lines = conversation.exchanges().iter().flat_map(|it| it.request_line().into_iter().chain(it.answer_lines()));
    let mut dialogue: Vec<_> = lines.map(|line| line.to_string()).collect();
    if dialogue.len() > MOST_DIALOGUE_LINES {
        dialogue.splice(..=dialogue.len() - MOST_DIALOGUE_LINES, ["…".to_owned()]);
    }
    dialogue.insert(0, finding.message.clone());
    Remark {
        file: finding.file.clone(),
        line: finding.line,
        severity,
        code: finding.kind.name(),
        message: dialogue.join("\n"),
    }
}
