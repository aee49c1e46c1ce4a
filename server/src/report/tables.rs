//! The report's tables and sentences, which the terminal and the page both show.

use super::replies::AwaitedQuestion;
use super::tally::{FlowTally, HIDDEN, QuestionTally, Share, local_time};
use super::{Report, counted};
use crate::store::Outcome;

/// How many of a question's replies, and of other texts, are listed.
pub(super) const LISTED: usize = 10;
const VERSION_LENGTH: usize = 8;

pub(super) enum TableCell {
    Text(String),
    Count(u64),
    /// With whether more is better.
    Share(Share, bool),
    Milliseconds(Option<u64>),
}

impl TableCell {
    pub(super) fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Share(Share { of: 0, .. }, _) | Self::Milliseconds(None) => "-".to_owned(),
            Self::Share(share, _) => format!("{} ({}/{})", percent(*share), share.count, share.of),
            Self::Milliseconds(Some(time @ ..1000)) => format!("{time} ms"),
            Self::Milliseconds(Some(time)) => format!("{:.1} s", *time as f64 / 1000.0),
        }
    }
}

pub(super) struct ReportTable {
    pub(super) headings: &'static [&'static str],
    pub(super) rows: Vec<Vec<TableCell>>,
}

/// Only all is 100%, and only none is 0%.
pub(super) fn percent(share: Share) -> String {
    match share.percent() {
        None => "-".to_owned(),
        Some(percent) if percent > 0.0 && percent < 1.0 => "<1%".to_owned(),
        Some(percent) if percent > 99.0 && percent < 100.0 => ">99%".to_owned(),
        Some(percent) => format!("{}%", percent.round()),
    }
}

pub(super) fn outcome_label(outcome: Outcome) -> String {
    outcome.name().replace('_', " ")
}

pub(super) fn period((first, last): (i64, i64)) -> String {
    let (first, last) = (local_time(first), local_time(last));
    let end = if first.date_naive() == last.date_naive() { "%H:%M" } else { "%-d %b %Y %H:%M" };
    format!("{} to {}", first.format("%-d %b %Y %H:%M"), last.format(end))
}

/// With its agent's name, if the flow has several.
fn qualified(flow: &FlowTally, agent: &str, name: &str) -> String {
    let is_alone = flow.graph().is_some_and(|graph| graph.nodes.iter().all(|node| node.agent == agent));
    if is_alone || agent == name { name.to_owned() } else { format!("{agent}.{name}") }
}

pub(super) fn question_label(flow: &FlowTally, question: &AwaitedQuestion) -> String {
    qualified(flow, &question.agent, &question.name) + if question.is_field { "" } else { " (step)" }
}

pub(super) fn quoted(reply: &str) -> String {
    if reply == HIDDEN { reply.to_owned() } else { format!("\"{reply}\"") }
}

/// The questions that had replies which were not understood, the one with the most first.
pub(super) fn misunderstood(flow: &FlowTally) -> Vec<(&AwaitedQuestion, &QuestionTally)> {
    let mut questions = flow.questions();
    questions.retain(|(_, tally)| tally.not_understood > 0);
    questions.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.not_understood));
    questions
}

pub(super) fn steps(flow: &FlowTally) -> ReportTable {
    let steps = flow.graph().map(|graph| flow.funnel.steps(graph)).unwrap_or_default();
    let rows = steps.into_iter().map(|step| {
        let reached = Share { count: step.tally.reached, of: flow.funnel.total() };
        let ended = [Outcome::Abandoned, Outcome::Escalated, Outcome::Failed, Outcome::Open];
        let ended = ended.map(|outcome| TableCell::Count(step.tally.endings.share(outcome).count));
        [TableCell::Text(qualified(flow, step.agent, step.name)), TableCell::Share(reached, true)]
            .into_iter()
            .chain(ended)
            .collect()
    });
    ReportTable { headings: &["Step", "Reached", "Abandoned", "Escalated", "Failed", "Open"], rows: rows.collect() }
}

pub(super) fn questions(flow: &FlowTally) -> ReportTable {
    let rows = flow.questions().into_iter().map(|(question, tally)| {
        vec![
            TableCell::Text(question_label(flow, question)),
            TableCell::Count(tally.asked),
            TableCell::Share(tally.first_try, true),
            TableCell::Count(tally.not_understood),
            TableCell::Share(tally.refused, false),
            TableCell::Count(tally.silences),
            TableCell::Count(tally.hang_ups),
            TableCell::Count(tally.escalations),
        ]
    });
    let headings =
        &["Field", "Asked", "First try", "Not understood", "Read-backs refused", "Silences", "Hang-ups", "Escalated"];
    ReportTable { headings, rows: rows.collect() }
}

pub(super) fn tools(flow: &FlowTally) -> ReportTable {
    let rows = flow.tools.iter().map(|(name, tool)| {
        let kinds = tool.error_kinds.top(3).into_iter().map(|kind| format!("{} {}", kind.count, kind.text));
        vec![
            TableCell::Text(name.clone()),
            TableCell::Count(tool.calls),
            TableCell::Share(Share { count: tool.errors, of: tool.calls }, false),
            TableCell::Count(tool.hang_ups),
            TableCell::Milliseconds(tool.percentile(50)),
            TableCell::Milliseconds(tool.percentile(95)),
            TableCell::Milliseconds(tool.percentile(100)),
            TableCell::Text(kinds.collect::<Vec<_>>().join(", ")),
        ]
    });
    let headings = &["Tool", "Calls", "Errors", "Hang-ups", "Median", "95% within", "Slowest", "Kinds of error"];
    ReportTable { headings, rows: rows.collect() }
}

pub(super) fn escalations(flow: &FlowTally) -> ReportTable {
    let reasons = flow.escalations.top(LISTED).into_iter();
    let rows = reasons.map(|reason| vec![TableCell::Text(reason.text.clone()), TableCell::Count(reason.count)]);
    ReportTable { headings: &["Reason for escalating", "Conversations"], rows: rows.collect() }
}

/// It has no rows if there is just one.
pub(super) fn versions(flow: &FlowTally) -> ReportTable {
    let versions = flow.versions();
    let rows = versions.iter().filter(|_| versions.len() > 1).map(|(id, version)| {
        vec![
            TableCell::Text(id.chars().take(VERSION_LENGTH).collect()),
            TableCell::Text(period((version.first, version.last))),
            TableCell::Count(version.outcomes.total()),
            TableCell::Share(version.outcomes.share(Outcome::Completed), true),
            TableCell::Share(version.outcomes.share(Outcome::Escalated), false),
            TableCell::Share(version.first_try, true),
        ]
    });
    let headings = &["Version", "Used", "Conversations", "Completed", "Escalated", "First try"];
    ReportTable { headings, rows: rows.collect() }
}

/// What the figures leave out.
pub(super) fn notes(report: &Report) -> Vec<String> {
    let unplayable = report.flows.values().map(|flow| flow.unplayable).sum();
    let is_exact = |flow: &FlowTally| flow.questions().iter().all(|(_, tally)| tally.replies.is_exact);
    let notes = [
        (unplayable, "conversation", "counted only in the outcomes: the log does not replay to the same end"),
        (report.unreadable, "session", "could not be read: the key is another, or the flow no longer compiles"),
        (report.open_chats, "open chat", "left out. A chat counts once it has ended, if the server has --keep"),
    ];
    let notes = notes.into_iter().filter(|(count, ..)| *count > 0);
    let mut notes: Vec<_> = notes.map(|(count, noun, what)| format!("{} {what}.", counted(count, noun))).collect();
    if !report.flows.values().all(is_exact) {
        notes.push("There were so many different replies that their counts may be too low.".to_owned());
    }
    notes
}
