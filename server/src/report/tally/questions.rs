//! How users fared at each question.

use std::collections::BTreeMap;

use gatherflow_engine::{Graph, Status};

use super::commonest::Commonest;
use super::{Outcome, Share};
use crate::report::played::Played;
use crate::report::replies::{AwaitedQuestion, ReplyVerdict, replies};
use crate::store::Summary;

/// What stands for a reply that may hold a sensitive value.
pub(crate) const HIDDEN: &str = "(hidden)";

#[derive(Default)]
pub(crate) struct QuestionTally {
    /// Putting it again for want of an answer is the same asking.
    pub(crate) asked: u64,
    /// Of the askings that got a try, those that needed no second.
    pub(crate) first_try: Share,
    pub(crate) not_understood: u64,
    /// Of the read-backs that got a yes or a no.
    pub(crate) refused: Share,
    pub(crate) silences: u64,
    pub(crate) hang_ups: u64,
    /// Those that followed anything but an answer that was taken.
    pub(crate) escalations: u64,
    pub(crate) replies: Commonest<ReplyExample>,
    /// The earliest exchange of any conversation that asks it, to sort by.
    pub(super) place: Option<usize>,
}

/// Where a reply that was not understood can be found.
pub(crate) struct ReplyExample {
    pub(crate) session: String,
    /// As in a fixture, where the start is turn 1.
    pub(crate) turn: usize,
    pub(crate) reason: String,
}

/// A question that has been asked, and has not got its answer.
#[derive(Default)]
struct Asking {
    is_tried: bool,
    has_stumbled: bool,
}

/// Returns the conversation's own share of first tries.
pub(super) fn add(
    tallies: &mut BTreeMap<AwaitedQuestion, QuestionTally>,
    played: &Played,
    graph: &Graph,
    summary: &Summary,
) -> Share {
    let (mut open, mut first_tries) = (BTreeMap::new(), Share::default());
    for reply in replies(&played.replay.conversation, graph) {
        let (tally, asking) = ask(tallies, &mut open, &reply.question, reply.index);
        let is_answered = matches!(reply.verdict, ReplyVerdict::Taken | ReplyVerdict::Confirmed);
        let is_try = !matches!(reply.verdict, ReplyVerdict::Silence | ReplyVerdict::HangUp | ReplyVerdict::Aside);
        let first_try =
            Share { count: (is_answered && !asking.has_stumbled).into(), of: (is_try && !asking.is_tried).into() };
        tally.first_try += first_try;
        first_tries += first_try;
        asking.is_tried |= is_try;
        asking.has_stumbled |= is_try && !is_answered && reply.verdict != ReplyVerdict::Proposed;
        let is_replaced =
            reply.verdict == ReplyVerdict::Refused && AwaitedQuestion::of(reply.next).as_ref() != Some(&reply.question);
        tally.escalations += u64::from(reply.next.status == Status::Escalated && !is_answered);
        match reply.verdict {
            ReplyVerdict::Confirmed => tally.refused += Share { count: 0, of: 1 },
            ReplyVerdict::Refused => tally.refused += Share { count: 1, of: 1 },
            ReplyVerdict::Silence => tally.silences += 1,
            ReplyVerdict::HangUp => tally.hang_ups += 1,
            ReplyVerdict::NotUnderstood(reason) => {
                tally.not_understood += 1;
                let example = || ReplyExample { session: summary.id.clone(), turn: reply.index + 1, reason };
                tally.replies.add(played.masker().reply(reply.index).as_deref().unwrap_or(HIDDEN), example);
            }
            ReplyVerdict::Taken | ReplyVerdict::Proposed | ReplyVerdict::Incomplete | ReplyVerdict::Aside => {}
        }
        if is_answered || is_replaced {
            open.remove(&reply.question);
        }
    }
    if let Some(unanswered) = played.replay.conversation.latest_turn().and_then(AwaitedQuestion::of) {
        let (tally, _) = ask(tallies, &mut open, &unanswered, played.replay.entries.len());
        // A session that timed out has no hang-up in its log.
        tally.hang_ups += u64::from(summary.outcome == Outcome::Abandoned);
    }
    first_tries
}

fn ask<'a>(
    tallies: &'a mut BTreeMap<AwaitedQuestion, QuestionTally>,
    open: &'a mut BTreeMap<AwaitedQuestion, Asking>,
    question: &AwaitedQuestion,
    index: usize,
) -> (&'a mut QuestionTally, &'a mut Asking) {
    let tally = tallies.entry(question.clone()).or_default();
    tally.asked += u64::from(!open.contains_key(question));
    tally.place = Some(tally.place.map_or(index, |place| place.min(index)));
    (tally, open.entry(question.clone()).or_default())
}
