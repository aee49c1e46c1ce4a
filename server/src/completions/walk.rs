//! Goes through the new events of a history, and finds the inputs that the client has shown it kept.
//!
//! The user's words are kept once something follows them: a reply that was played, or a call that was run. Until then
//! they are only rehearsed, since the client may be guessing that the user has finished.

use gatherflow_engine::inspect::{Locale, ParameterType, Phrase, tools};
use gatherflow_engine::{Input, Notice, Status, TransferOutcome};

use super::admission::admits;
use super::call_id::CallPurpose;
use super::history::{HistoryCall, HistoryEvent, input_of};
use super::position::WalkPosition;
use super::progress::Mark;
use super::reply::ChatReply;
use super::request::ChatRequest;
use super::tools::function_name;
use crate::hearing::{QuestionHeard, resembles};
use crate::service::tool_failure;

/// Words are read at the stored clock. Once that is this many seconds behind, they must mean the same now.
const CLOCK_SLACK: i64 = 10;

pub(super) struct Walk<'a> {
    pub(super) request: &'a ChatRequest,
    /// In Unix seconds.
    pub(super) now: i64,
    pub(super) position: WalkPosition<'a>,
    pub(super) events: &'a [HistoryEvent],
    /// How many times the user's words were passed over.
    pub(super) passed_over: usize,
}

pub(super) enum WalkStep {
    /// The walk has moved on by this input, which was given at this Unix time.
    Kept(Input, i64),
    Reply(ChatReply),
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        request: &'a ChatRequest,
        now: i64,
        position: WalkPosition<'a>,
        events: &'a [HistoryEvent],
    ) -> Self {
        Self { request, now, position, events, passed_over: 0 }
    }

    pub(super) fn step(&mut self) -> WalkStep {
        while let Some(event) = self.events.first() {
            let step = match event.call() {
                Some(call) => self.take_call(call, &event.heard),
                None => self.take_words(event),
            };
            if let Some(step) = step {
                return step;
            }
        }
        if self.position.turn.tool.as_ref().is_some_and(|tool| tool.args.is_none())
            && let Some(step) = self.keep_outcome(tool_failure("another server collected the secure input"), 0)
        {
            return step;
        }
        self.position.hear(&self.request.history.tail);
        WalkStep::Reply(ChatReply::at(&self.position, self.request, self.now))
    }

    /// None if the call is passed over.
    fn take_call(&mut self, call: &HistoryCall, heard: &str) -> Option<WalkStep> {
        self.position.hear(heard);
        let WalkPosition { turn, progress, version, .. } = &self.position;
        match (call.id.purpose, &turn.tool) {
            (CallPurpose::Tool, Some(tool))
                if call.id.number == progress.inputs && call.name == function_name(&tool.name) =>
            {
                let returns_text =
                    tools(&version.program).get(&tool.name).is_some_and(|it| it.returns == ParameterType::Text);
                let Some(outcome) = call.outcome.for_tool(returns_text) else {
                    return Some(WalkStep::Reply(ChatReply::default()));
                };
                let too_large = tool_failure("the result is too large");
                let playing: Vec<_> = self.position.lines().into_iter().skip(progress.said).collect();
                if let Some(step) = self.keep_outcome(outcome, 1).or_else(|| self.keep_outcome(too_large, 1)) {
                    (self.position.progress.sent, self.position.progress.carried) = (playing.len(), playing);
                    return Some(step);
                }
            }
            (CallPurpose::Transfer, _) if matches!(turn.status, Status::Escalated | Status::HandedOff) => {
                let outcome = call.outcome.for_transfer();
                if let Some(step) = outcome.and_then(|outcome| self.keep_outcome(Input::Transfer(outcome), 1)) {
                    self.position.progress.is_closed = outcome == Some(TransferOutcome::Answered);
                    return Some(step);
                }
                self.close();
                if outcome.is_some_and(|outcome| outcome != TransferOutcome::Answered) {
                    self.apologise();
                }
            }
            (CallPurpose::End, _) if turn.status.is_final() => self.close(),
            _ => {}
        }
        self.pass_over(1);
        None
    }

    /// An outcome is never speculative, since its tool has run.
    fn keep_outcome(&mut self, input: Input, count: usize) -> Option<WalkStep> {
        let time = self.position.progress.earlier_times.get(self.position.progress.marks.len());
        let time = time.copied().unwrap_or(self.now);
        let after = self.position.after(&input, time)?;
        Some(self.keep(input, time, after, count))
    }

    fn close(&mut self) {
        self.position.progress.said = self.position.lines().len();
        self.position.progress.is_closed = true;
    }

    /// The flow has no step for a transfer that fails, so the user is told, and the client is asked to hang up.
    fn apologise(&mut self) {
        let WalkPosition { session, turn, progress, .. } = &mut self.position;
        turn.say.push(Notice::TransferFailed.text(&Locale::of(session).tag).to_owned());
        (turn.status, progress.is_closed) = (Status::Failed, false);
    }

    /// None if the words are passed over, so that the question is asked again.
    fn take_words(&mut self, first: &HistoryEvent) -> Option<WalkStep> {
        let count = utterance_length(self.events);
        let (utterance, later) = self.events.split_at_checked(count)?;
        self.position.progress.sent = 0;
        let hearing = self.position.hear(&first.heard);
        let proof = later.first().and_then(HistoryEvent::call).map(|call| &call.id).filter(|id| id.is_continue());
        let time = match proof {
            Some(id) => id.issued_at,
            None if later.is_empty() && self.request.is_final => self.now,
            None => self.position.progress.time_of(count - 1),
        };
        let answer = |time| self.answer(input_of(utterance)?, hearing, &first.heard, time);
        // A history may begin with another agent's conversation, whose messages this flow never answered.
        let was_answered = |(_, after): &(Input, WalkPosition)| match later.first() {
            Some(next) if hearing == QuestionHeard::Nothing && after.progress.inputs == 1 => {
                next.call().is_some() || resembles(&after.lines(), &next.heard)
            }
            _ => true,
        };
        let Some((input, mut after)) = answer(time).filter(was_answered) else {
            self.leave_unanswered(count);
            return None;
        };
        if !later.is_empty() || self.request.is_final || resembles(&after.lines(), &self.request.history.tail) {
            if proof.is_some_and(|id| id.purpose == CallPurpose::ContinueAfterSpeech) {
                after.progress.sent = after.lines().len();
            }
            return Some(self.keep(input, time, after, count));
        }
        let at_present = || answer(self.now).map(|(_, position)| position);
        let has_drifted = (self.now - time).abs() > CLOCK_SLACK
            && at_present().is_none_or(|it| it.values() != after.values() || it.turn.say != after.turn.say);
        // A client that has hung up sends nothing more, so the last turn could never be stored afterwards.
        let is_last = after.turn.status.is_final() && self.request.tools.can_continue();
        after.progress.marks.extend(utterance.iter().map(Mark::blind));
        Some(WalkStep::Reply(if after.waits_for_server || has_drifted || is_last {
            let lines = at_present().filter(|it| it.waits_for_server).map(|it| it.lines()).unwrap_or_default();
            ChatReply::to_continue(lines, self.request, after.progress.marks.len(), self.now)
        } else {
            ChatReply::at(&after, self.request, self.now)
        }))
    }

    /// The input that the words make and where it leads, if they count as an answer.
    fn answer(
        &self,
        mut input: Input,
        hearing: QuestionHeard,
        heard: &str,
        time: i64,
    ) -> Option<(Input, WalkPosition<'a>)> {
        let before = &self.position;
        if before.turn.status != Status::Waiting || (input == Input::NoInput && hearing != QuestionHeard::Whole) {
            return None;
        }
        let is_cut_short = resembles(&before.unsaid(), heard);
        let answers_another = hearing == QuestionHeard::Nothing && !heard.is_empty() && !is_cut_short;
        if answers_another {
            input = doubted(input);
        }
        let mut after = before.after(&input, time)?;
        if self.rests_on_guessed_time(&input, &after, time) {
            input = doubted(input);
            after = before.after(&input, time)?;
        }
        if !admits(hearing, before, &after.turn, time) {
            return None;
        }
        if hearing == QuestionHeard::Nothing && !is_cut_short {
            after.progress.carried = before.unsaid();
            after.progress.carried.pop();
        }
        Some((input, after))
    }

    /// As "tomorrow" does in a conversation with no id. Its read-back puts the date in the history, where none can move it.
    fn rests_on_guessed_time(&self, input: &Input, after: &WalkPosition, time: i64) -> bool {
        let before = &self.position;
        // If a bare yes does the same, it is the flow that reads the clock.
        let is_flows_doing = || {
            let yes = Input::Text(Locale::of(&before.session).words(Phrase::Yes));
            before.after(&yes, time).is_some_and(|after| before.reads_by_clock(&yes, &after, time))
        };
        before.progress.is_time_guessed()
            && matches!(input, Input::Text(_))
            && before.reads_by_clock(input, after, time)
            && !is_flows_doing()
    }

    fn leave_unanswered(&mut self, count: usize) {
        self.pass_over(count);
        self.passed_over += 1;
        let WalkPosition { turn, progress, .. } = &mut self.position;
        // The user is still on the line, so the client is asked again to hang up.
        progress.is_closed &= matches!(turn.status, Status::Escalated | Status::HandedOff);
    }

    fn pass_over(&mut self, count: usize) {
        let passed = self.events.split_off(..count).unwrap_or_default();
        self.position.progress.marks.extend(passed.iter().map(Mark::blind));
    }

    fn keep(&mut self, input: Input, time: i64, mut after: WalkPosition<'a>, count: usize) -> WalkStep {
        let mark = if after.took_sensitive { Mark::blind } else { Mark::of };
        let progress = &mut after.progress;
        progress.marks.extend(self.events.split_off(..count).unwrap_or_default().iter().map(mark));
        progress.clock = self.now;
        if !progress.is_time_guessed() {
            progress.earlier_times = Vec::new();
        }
        self.position = after;
        WalkStep::Kept(input, time)
    }
}

/// The same words, with any value in them to be read back.
fn doubted(input: Input) -> Input {
    if let Input::Text(text) = input { Input::speech(text, Vec::new(), Some(0.0)) } else { input }
}

/// How many events the user's next utterance spans. Messages with no reply between them are one, even across a request
/// to continue: "yes", and then "no, wait" before anything was said, pays nothing.
fn utterance_length(events: &[HistoryEvent]) -> usize {
    let is_part =
        |event: &&HistoryEvent| event.heard.is_empty() && event.call().is_none_or(|call| call.id.is_continue());
    let following = events.iter().skip(1).take_while(is_part).enumerate();
    following.filter(|(_, event)| event.words().is_some()).last().map_or(1, |(index, _)| index + 2)
}
