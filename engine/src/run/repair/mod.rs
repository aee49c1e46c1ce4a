//! Requests to the line: to repeat, to wait, for help, to go back, for a person, or to stop.
//!
//! The language finds a request, `contest` says whether an answer outranks it, and this acts on it. The question that
//! waits stays on the stack throughout, so an offer or a check is only a note of how to read the next reply.

mod back;
mod contest;
mod help;
mod state;

use std::sync::Arc;

use state::Check;
pub(crate) use state::{Repairs, Said};

use super::gather::{Unsettled, yes_or_no};
use super::heard::Medium;
use super::output::Output;
use super::stack::{Question, Stack};
use super::variables::FlowScope;
use crate::expr::Scope;
use crate::input::Channel;
use crate::language::{AnswerTo, BuiltIn, Extent, LineRequest, RepairKind, RequestDetail, Utterance, WordKind};
use crate::program::{BlockId, EdgeId, Gather, RepairPolicy};
use crate::turn::Traced;

const OPERATOR_KEY: &str = "0";

/// What the interpreter does once a reply has been taken as a request, or as the answer to a check.
pub(crate) enum RepairNext {
    KeepWaiting,
    AskAgain,
    /// Say the last messages again.
    SayAgain,
    /// Count it as a reply that gave nothing.
    Failure,
    Run(BlockId),
    /// A field was cleared, and the stack stands at its GATHER.
    Gather(Arc<Gather>),
    Abandon(EdgeId),
}

/// Deals with one reply to `question`.
pub(crate) struct Repairer<'s, 'a> {
    pub(crate) question: &'s Question,
    pub(crate) repairs: &'s mut Repairs,
    pub(crate) scope: &'s mut FlowScope<'a>,
    pub(crate) out: &'s mut Output<'a>,
    pub(crate) stack: &'s mut Stack,
    pub(crate) edges: &'s mut Vec<usize>,
    pub(crate) unsettled: &'s mut Unsettled,
}

impl Repairer<'_, '_> {
    /// None if the reply is for the question.
    pub(crate) fn take(&mut self, reply: &Utterance, medium: &Medium) -> Option<RepairNext> {
        let asked = self.repairs.take_answered_check();
        let check = asked.map(|check| check.kind);
        let request = self.request(reply, medium, check.is_some());
        let is_leaving = asked.and_then(|check| self.is_leaving(check, reply, medium));
        let own_words = request.as_ref().map_or(0..reply.text().len(), |request| reply.bytes(request.clause.clone()));
        let is_resuming = request.as_ref().is_some_and(|request| request.detail == RequestDetail::Resume);
        let outcome = match (check, request.as_ref().map(|request| request.kind)) {
            (Some(check), _) if is_resuming => self.end_check(check, false),
            (Some(RepairKind::Stop), None | Some(RepairKind::Stop)) if is_leaving == Some(false) => {
                self.end_check(RepairKind::Stop, false)
            }
            (Some(check), Some(kind)) if check == kind => self.end_check(check, true),
            (_, Some(_)) => request.and_then(|request| self.act(&request, reply, asked)),
            (Some(check), None) => is_leaving.and_then(|is_leaving| self.end_check(check, is_leaving)),
            (None, None) => None,
        };
        match outcome {
            // No field may later infer a number from "one moment".
            Some(_) => self.scope.heard.spend(own_words),
            None => self.repairs.end_run(),
        }
        outcome
    }

    /// None if the reply is neither a yes nor a no. An unclear yes ends no call, and must not reach the question.
    fn is_leaving(&self, check: Check, reply: &Utterance, medium: &Medium) -> Option<bool> {
        let Some(answer) = yes_or_no(reply, medium, None, self.scope) else {
            return reply.language().yes_or_no(reply).filter(|_| *medium == Medium::Words).map(|_| false);
        };
        // A call is not ended on a guess and a mere "okay".
        let is_filler = |word| reply.language().word_kind(word) == WordKind::Filler;
        let is_weak = check.is_guess && reply.words(reply.all()).all(is_filler);
        // The offer of a person asks whether to go on, and the other check whether to stop.
        Some(if check.kind == RepairKind::Stop { answer.yes && !is_weak } else { !answer.yes })
    }

    fn request(&mut self, reply: &Utterance, medium: &Medium, is_at_check: bool) -> Option<LineRequest> {
        let request = match medium {
            // After "take your time", an "okay" answers that, and not the question before it.
            Medium::Words if self.repairs.came_in_pause() && !is_at_check && only_acknowledges(reply) => {
                whole_reply(reply, RepairKind::Repeat, RequestDetail::Resume)
            }
            Medium::Words => self.scope.language().line_request(reply)?,
            Medium::Keys if reply.text() == OPERATOR_KEY && self.scope.environment.channel == Channel::Voice => {
                whole_reply(reply, RepairKind::Person, RequestDetail::None)
            }
            Medium::Keys | Medium::Button(_) => return None,
        };
        let applies = match request.detail {
            RequestDetail::Resume if is_at_check => return Some(request),
            RequestDetail::Resume => self.repairs.follows(RepairKind::Wait),
            _ => self.scope.agent.repairs.contains_key(&request.kind),
        };
        (applies && !contest::answer_wins(&request, reply, medium, self.question, self.scope, self.out))
            .then_some(request)
    }

    /// `check` is the one that the caller made this request at, if any.
    fn act(&mut self, request: &LineRequest, reply: &Utterance, check: Option<Check>) -> Option<RepairNext> {
        let kind = request.kind;
        if request.detail == RequestDetail::Resume {
            self.repairs.end_run();
            return Some(RepairNext::AskAgain);
        }
        let policy = *self.scope.agent.repairs.get(&kind)?;
        self.scope.trace(Traced::Repair { kind: kind.name() });
        let is_one_too_many = self.repairs.count(kind);
        match policy {
            RepairPolicy::Target(block) => return Some(RepairNext::Run(block)),
            RepairPolicy::Escalate(block) if self.repairs.has_offered_person() => return Some(RepairNext::Run(block)),
            RepairPolicy::Escalate(_) | RepairPolicy::Abandon(_) => {
                self.repairs.begin_check(Check { kind, is_guess: request.extent == Extent::Ambiguous });
                return Some(RepairNext::AskAgain);
            }
            RepairPolicy::Stay(edge) => self.edges.push(edge.index()),
        }
        if is_one_too_many {
            return Some(RepairNext::Failure);
        }
        if let Some(check) = check.filter(|_| kind != RepairKind::Back) {
            self.repairs.begin_check(check);
        }
        Some(match kind {
            RepairKind::Wait => {
                self.repairs.pause();
                self.say(&BuiltIn::TakeYourTime);
                RepairNext::KeepWaiting
            }
            RepairKind::Back => self.go_back(request, reply),
            _ if check.is_some() => RepairNext::AskAgain,
            RepairKind::Help => {
                help::say(self.question, self.scope, self.out);
                RepairNext::AskAgain
            }
            RepairKind::Repeat | RepairKind::Person | RepairKind::Stop => RepairNext::SayAgain,
        })
    }

    fn go_back(&mut self, request: &LineRequest, reply: &Utterance) -> RepairNext {
        // Half an answer is the latest thing that the caller gave.
        let asked = self.question.field(self.scope).filter(|_| !matches!(request.detail, RequestDetail::About(_)));
        if asked.is_some_and(|field| self.unsettled.drop_part(field.name())) {
            return RepairNext::AskAgain;
        }
        let Some(gather) = back::clear(&request.detail, reply, self.question, self.scope, self.stack) else {
            self.say(&BuiltIn::CannotGoBack);
            return RepairNext::AskAgain;
        };
        // Going back through several fields is progress, and ends by itself.
        self.repairs.end_run();
        RepairNext::Gather(gather)
    }

    fn end_check(&mut self, check: RepairKind, is_leaving: bool) -> Option<RepairNext> {
        self.repairs.end_run();
        if !is_leaving {
            return Some(RepairNext::AskAgain);
        }
        self.scope.trace(Traced::Repair { kind: check.name() });
        match *self.scope.agent.repairs.get(&check)? {
            RepairPolicy::Abandon(edge) => {
                self.say(&BuiltIn::Goodbye);
                Some(RepairNext::Abandon(edge))
            }
            policy => policy.block().map(RepairNext::Run),
        }
    }

    fn say(&mut self, message: &BuiltIn) {
        self.out.say_built_in(message, self.scope);
    }
}

fn whole_reply(reply: &Utterance, kind: RepairKind, detail: RequestDetail) -> LineRequest {
    LineRequest { kind, extent: Extent::Whole, core: reply.all(), words: reply.all(), clause: reply.all(), detail }
}

/// Whether the reply is only filler and thanks, with no plain yes.
fn only_acknowledges(reply: &Utterance) -> bool {
    let language = reply.language();
    reply.has_words()
        && reply.words(reply.all()).all(|word| language.word_kind(word) <= WordKind::Courtesy)
        && language.answer(reply, AnswerTo::Check).is_none_or(|answer| !answer.is_plain)
}
