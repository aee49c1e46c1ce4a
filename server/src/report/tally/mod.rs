//! Adds conversations up, one at a time. What is kept grows with the flows and the hours, not with the conversations.

mod commonest;
mod funnel;
mod questions;
mod tools;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use chrono::{DateTime, Local};
pub(super) use commonest::{Commonest, shortened};
use funnel::Funnel;
use gatherflow_engine::Graph;
pub(super) use questions::{HIDDEN, QuestionTally};
use tools::ToolTally;

use super::played::Played;
use super::replies::AwaitedQuestion;
use crate::service::Log;
use crate::store::Outcome;

pub(super) const HOUR: i64 = 60 * 60;

/// So many of so many.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    pub(super) count: u64,
    pub(super) of: u64,
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.of += other.of;
    }
}

impl Share {
    pub(super) fn percent(self) -> Option<f64> {
        (self.of > 0).then(|| 100.0 * self.count as f64 / self.of as f64)
    }
}

/// A count for each of [`Outcomes::ALL`].
#[derive(Clone, Copy, Default)]
pub(super) struct Outcomes([u64; 6]);

impl Outcomes {
    pub(super) const ALL: [Outcome; 6] = [
        Outcome::Completed,
        Outcome::HandedOff,
        Outcome::Escalated,
        Outcome::Abandoned,
        Outcome::Failed,
        Outcome::Open,
    ];
    pub(super) const LOSSES: [Outcome; 3] = [Outcome::Escalated, Outcome::Abandoned, Outcome::Failed];

    fn add(&mut self, outcome: Outcome) {
        self.0.iter_mut().zip(Self::ALL).for_each(|(count, own)| *count += u64::from(own == outcome));
    }

    pub(super) fn add_all(&mut self, others: &Self) {
        self.0.iter_mut().zip(others.0).for_each(|(count, other)| *count += other);
    }

    /// Those that occurred.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Outcome, u64)> {
        Self::ALL.into_iter().zip(self.0).filter(|(_, count)| *count > 0)
    }

    pub(super) fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub(super) fn share(&self, outcome: Outcome) -> Share {
        Share { count: self.iter().find(|(own, _)| *own == outcome).map_or(0, |(_, count)| count), of: self.total() }
    }
}

pub(super) struct VersionTally {
    pub(super) graph: Graph,
    pub(super) outcomes: Outcomes,
    pub(super) first_try: Share,
    /// When its first and last conversations began, in Unix milliseconds.
    pub(super) first: i64,
    pub(super) last: i64,
}

#[derive(Default)]
pub(super) struct FlowTally {
    pub(super) outcomes: Outcomes,
    /// By the hour in which they began, counted on this machine's wall clock.
    pub(super) hours: BTreeMap<i64, Outcomes>,
    /// Conversations that could not be replayed, and so count only in the outcomes.
    pub(super) unplayable: u64,
    pub(super) funnel: Funnel,
    pub(super) tools: BTreeMap<String, ToolTally>,
    pub(super) escalations: Commonest<()>,
    versions: BTreeMap<String, VersionTally>,
    questions: BTreeMap<AwaitedQuestion, QuestionTally>,
}

impl FlowTally {
    pub(super) fn add(&mut self, log: &Log) {
        let (summary, program) = (&log.summary, &log.version.program);
        let (outcome, began) = (summary.outcome, summary.started_at);
        let version = self.versions.entry(log.version.id.clone()).or_insert_with(|| VersionTally {
            graph: program.graph(),
            outcomes: Outcomes::default(),
            first_try: Share::default(),
            first: began,
            last: began,
        });
        (version.first, version.last) = (version.first.min(began), version.last.max(began));
        let hour = local_time(began).naive_local().and_utc().timestamp().div_euclid(HOUR);
        for outcomes in [&mut self.outcomes, &mut version.outcomes, self.hours.entry(hour).or_default()] {
            outcomes.add(outcome);
        }
        let Some(replay) = log.faithful_replay() else {
            self.unplayable += 1;
            return;
        };
        let played = Played::new(program, &replay);
        self.funnel.add(&played, &version.graph, outcome);
        version.first_try += questions::add(&mut self.questions, &played, &version.graph, summary);
        tools::add(&mut self.tools, &played);
        let escalation = replay.conversation.latest_turn().and_then(|turn| turn.escalation.as_ref());
        if let Some(escalation) = escalation.filter(|_| outcome == Outcome::Escalated) {
            self.escalations.add(&played.masker().text(&escalation.reason), || ());
        }
    }

    /// With their ids, the one that was used last first.
    pub(super) fn versions(&self) -> Vec<(&String, &VersionTally)> {
        let mut versions: Vec<_> = self.versions.iter().collect();
        versions.sort_by_key(|(_, version)| Reverse(version.last));
        versions
    }

    /// That of the version which was used last.
    pub(super) fn graph(&self) -> Option<&Graph> {
        self.versions().first().map(|(_, version)| &version.graph)
    }

    /// In the order in which conversations come to them.
    pub(super) fn questions(&self) -> Vec<(&AwaitedQuestion, &QuestionTally)> {
        let mut questions: Vec<_> = self.questions.iter().collect();
        questions.sort_by_key(|(_, tally)| tally.place);
        questions
    }

    pub(super) fn first_try(&self) -> Share {
        let mut all = Share::default();
        self.versions.values().for_each(|version| all += version.first_try);
        all
    }

    /// When the first and the last conversation began.
    pub(super) fn period(&self) -> (i64, i64) {
        let times = || self.versions.values().flat_map(|version| [version.first, version.last]);
        (times().min().unwrap_or_default(), times().max().unwrap_or_default())
    }
}

pub(super) fn local_time(unix_ms: i64) -> DateTime<Local> {
    DateTime::from_timestamp_millis(unix_ms).unwrap_or_default().into()
}
