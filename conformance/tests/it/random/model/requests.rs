//! Requests to the line, and the checks that two of them lead to.

use serde_json::json;

use super::{Model, Wait, names, sure_verdict, verdict};
use crate::random::document::{Field, Need};
use crate::random::reply::{Opening, Reply, Request};

/// This request of one kind in a row is a failed answer.
const ONE_TOO_MANY: u32 = 3;

#[derive(Default)]
pub(super) struct Line {
    in_a_row: Option<(Request, u32)>,
    /// The request that the caller is being asked about.
    check: Option<Request>,
    has_offered_person: bool,
    is_paused: bool,
    last_said: Vec<String>,
    /// The last turn stopped for a tool, so the caller hears it and the next as one.
    is_mid_turn: bool,
}

impl Line {
    pub(super) fn is_at_check(&self) -> bool {
        self.check.is_some()
    }

    pub(super) fn note_said(&mut self, messages: &[String], awaits_tool: bool) {
        if !self.is_paused && self.check.is_none() {
            self.last_said.retain(|_| self.is_mid_turn);
            self.last_said.extend_from_slice(messages);
        }
        self.is_mid_turn = awaits_tool;
    }

    /// Whether it is one too many, after which the count starts again.
    fn count(&mut self, request: Request) -> bool {
        let count = self.in_a_row.filter(|it| it.0 == request).map_or(1, |(_, count)| count + 1);
        self.in_a_row = (count < ONE_TOO_MANY).then_some((request, count));
        self.in_a_row.is_none()
    }
}

impl Model<'_> {
    /// False if the reply is for the question that waits.
    pub(super) fn takes_as_request(&mut self, reply: &Reply) -> bool {
        let is_filler = reply.opening == Some(Opening::Actually) && reply.mentions.is_empty();
        let is_back = std::mem::take(&mut self.line.is_paused) && is_filler;
        match (self.line.check.take(), reply.request, sure_verdict(reply)) {
            _ if is_back => {
                self.line.in_a_row = None;
                self.ask_again(false);
            }
            (Some(check), Some(request), _) if check == request => self.end_check(check, true),
            (check, Some(request), _) => self.grant(request, check, reply),
            (Some(check), None, Some(is_yes)) => self.end_check(check, is_yes == (check == Request::Stop)),
            (Some(check), None, None) if verdict(reply).is_some() => self.end_check(check, false),
            _ => {
                self.line.in_a_row = None;
                return false;
            }
        }
        true
    }

    fn grant(&mut self, request: Request, check: Option<Request>, reply: &Reply) {
        self.trace(json!({"event": "repair", "kind": request.kind()}));
        let is_one_too_many = self.line.count(request);
        match (request, self.document.on_person) {
            (Request::Person, Some(target)) => self.take(target),
            (Request::Person, None) if self.line.has_offered_person => self.escalate("caller_request"),
            (Request::Person | Request::Stop, _) => {
                self.line.has_offered_person |= request == Request::Person;
                self.line.check = Some(request);
                self.ask_again(false);
            }
            _ if is_one_too_many => self.take_answer(reply),
            (Request::Back, _) => self.go_back(),
            (Request::Wait, _) => {
                (self.line.check, self.line.is_paused) = (check, true);
                self.say("repair_wait");
            }
            _ if check.is_some() => {
                self.line.check = check;
                self.ask_again(false);
            }
            (Request::Repeat, _) => self.ask_again(true),
            (Request::Help, _) => {
                match self.wait {
                    Wait::Answer(Some(slot)) if self.field(slot).has_help => self.say(&format!("help {}", slot.name())),
                    _ => self.say("repair_help"),
                }
                self.ask_again(false);
            }
        }
    }

    fn end_check(&mut self, check: Request, is_leaving: bool) {
        self.line.in_a_row = None;
        if !is_leaving {
            return self.ask_again(false);
        }
        self.trace(json!({"event": "repair", "kind": check.kind()}));
        if check == Request::Person {
            return self.escalate("caller_request");
        }
        self.say("repair_stopped");
        self.wait = Wait::Ended("abandoned");
    }

    /// The last messages lead in to the question, if that is asked for or the question has no words of its own.
    fn ask_again(&mut self, with_lead_in: bool) {
        let first = self.turn.say.len();
        match (self.line.check, &self.wait) {
            (Some(Request::Person), _) => self.say("repair_person_offer"),
            (Some(_), _) => self.say("repair_stop_check"),
            (None, Wait::Answer(Some(_))) => self.ask(&[]),
            (None, Wait::Input) => self.respond(),
            _ => {}
        }
        // The question of a read-back is built in, and so is not among the messages that the model foretells.
        let has_words = self.turn.say.len() > first || matches!(self.wait, Wait::Confirmation(_));
        if with_lead_in || !has_words {
            let unsaid: Vec<_> = self.line.last_said.iter().filter(|it| !self.turn.say.contains(it)).cloned().collect();
            self.turn.say.splice(first..first, unsaid);
        }
    }

    /// At a read-back, the answer that goes is the one that was never stored.
    fn go_back(&mut self) {
        if let Wait::Answer(asked) = self.wait {
            let is_answered = |field: &&Field| {
                self.has_value(field.slot)
                    && !matches!(field.need, Need::Optional | Need::Defaulted | Need::ExtractOnly)
            };
            let earlier = self.fields().iter().take_while(|field| Some(field.slot) != asked).filter(is_answered).last();
            let Some(field) = earlier.or_else(|| self.fields().iter().rfind(is_answered)) else {
                self.say("repair_cannot_go_back");
                return self.ask_again(false);
            };
            self.vars.remove(field.slot.name());
            self.failures.remove(&field.slot);
            let cleared = self.clear_dependents(&[field.slot], &[]);
            if !cleared.is_empty() {
                self.trace(json!({"event": "correction_invalidation", "invalidatedFields": names(cleared)}));
            }
        }
        self.line.in_a_row = None;
        self.complete_or_ask(&[]);
    }
}
