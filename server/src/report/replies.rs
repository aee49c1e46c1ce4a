//! What became of each reply in a conversation, read from its trace.

use gatherflow_conformance::Conversation;
use gatherflow_engine::{Graph, Input, Request, Status, Turn};
use serde_json::Value as Json;

/// What a turn waits for an answer to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AwaitedQuestion {
    pub(super) agent: String,
    /// The field's, or the step's if it asks for none, as a menu does not.
    pub(super) name: String,
    pub(super) is_field: bool,
}

impl AwaitedQuestion {
    /// None if the turn does not wait for the user.
    pub(super) fn of(turn: &Turn) -> Option<Self> {
        (turn.status == Status::Waiting).then(|| Self {
            agent: turn.agent.clone(),
            name: turn.asking.as_ref().or(turn.step.as_ref()).unwrap_or(&turn.agent).clone(),
            is_field: turn.asking.is_some(),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ReplyVerdict {
    Taken,
    /// Its value is being read back.
    Proposed,
    /// A yes to a read-back.
    Confirmed,
    /// A no to a read-back, with or without another value.
    Refused,
    /// It was understood, and is not enough: a day without its time, or either of two options.
    Incomplete,
    /// With the reason.
    NotUnderstood(String),
    Silence,
    HangUp,
    /// It was no try at the question: a request to the line, a digression, or another field's value.
    Aside,
}

/// One input of the user's.
pub(super) struct UserReply<'a> {
    /// Of its exchange.
    pub(super) index: usize,
    pub(super) question: AwaitedQuestion,
    pub(super) verdict: ReplyVerdict,
    /// The first turn after it that waits for no tool, if there is one yet.
    pub(super) next: &'a Turn,
}

/// The replies that were made to a question, in order.
pub(super) fn replies<'a>(conversation: &'a Conversation, graph: &Graph) -> Vec<UserReply<'a>> {
    let exchanges = conversation.exchanges();
    let turns: Vec<_> = exchanges.iter().map_while(|exchange| exchange.answer.as_ref().ok()).collect();
    let (mut replies, mut is_at_check) = (Vec::new(), false);
    for (asking, (index, exchange)) in turns.iter().zip(exchanges.iter().enumerate().skip(1)) {
        let (Some(question), Request::Input(input, _)) = (AwaitedQuestion::of(asking), &exchange.request) else {
            continue;
        };
        let later = turns.get(index..).unwrap_or_default();
        let calls = later.iter().take_while(|turn| turn.status == Status::Tool).count();
        let answers = later.get(..=calls).unwrap_or(later);
        let Some(&next) = answers.last() else { continue };
        let reading = Reading::of(answers, AwaitedQuestion::of(next).as_ref() == Some(&question));
        let verdict = match input {
            Input::Hangup => ReplyVerdict::HangUp,
            Input::NoInput => ReplyVerdict::Silence,
            _ if reading.has(&["no_input", "no_input_exhausted"]) => ReplyVerdict::Silence,
            _ if asking.listen.as_ref().is_some_and(|listen| listen.secure) => reading.of_secure(is_at_check),
            _ if question.is_field => reading.of_field(&question.name),
            _ if is_at_check => ReplyVerdict::Aside,
            _ => reading.of_menu(answers.iter().flat_map(|turn| &turn.edges).next().map(|&edge| is_else(graph, edge))),
        };
        if verdict != ReplyVerdict::Silence {
            is_at_check = !is_at_check && reading.begins_check();
        }
        replies.push(UserReply { index, question, verdict, next });
    }
    replies
}

fn is_else(graph: &Graph, edge: usize) -> bool {
    graph.edges.get(edge).is_some_and(|edge| edge.label == "else")
}

/// The events from a reply until its step is left.
struct Reading {
    events: Vec<Json>,
    is_asked_again: bool,
}

impl Reading {
    fn of(turns: &[&Turn], is_asked_again: bool) -> Self {
        let events = turns.iter().flat_map(|turn| &turn.trace).take_while(|event| event.name() != "flow_step_exit");
        let events = events.filter_map(|event| serde_json::to_value(event).ok());
        Self { events: events.filter(|event| !is(event, "mode", "prior_turn_inference")).collect(), is_asked_again }
    }

    fn named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Json> {
        self.events.iter().filter(|event| names.iter().any(|name| is(event, "event", name)))
    }

    fn has(&self, names: &[&str]) -> bool {
        self.named(names).next().is_some()
    }

    fn has_with(&self, names: &[&str], key: &str, values: &[&str]) -> bool {
        self.named(names).any(|event| values.iter().any(|value| is(event, key, value)))
    }

    fn is_aside(&self) -> bool {
        self.has(&["repair", "digression", "sub_intent"])
    }

    /// The line now asks whether the user really wants a person, or to stop.
    fn begins_check(&self) -> bool {
        self.is_asked_again && self.has_with(&["repair"], "kind", &["person", "stop"])
    }

    fn got_nowhere(&self) -> bool {
        self.is_asked_again || self.has(&["validation_max_retries", "flow_step_attempts_exhausted"])
    }

    fn of_field(&self, field: &str) -> ReplyVerdict {
        const READ_BACK: [&str; 2] = ["read_back", "lookup_fuzzy_confirmation_requested"];
        let decided = |decisions| {
            self.has_with(&["read_back_answered", "inference_confirmation_interaction"], "decision", decisions)
        };
        let about_field = |names| self.has_with(names, "field", &[field]);
        let collected = |key| self.named(&["dsl_collect"]).filter_map(move |event| event.get(key));
        let readings = || collected("readings").filter_map(Json::as_array).flatten();
        let own_reading = readings().find(|reading| is(reading, "field", field));
        let refusal = own_reading.and_then(|reading| reading.get("refused")?.as_str());
        let missed = |usual: &str| ReplyVerdict::NotUnderstood(refusal.unwrap_or(usual).to_owned());
        let has_failed = about_field(&["lookup_validation_failed", "model_validation_failed"])
            || collected("_validation_errors").any(|errors| errors.get(field).is_some());
        let is_stored = collected("extracted").any(|values| values.get(field).is_some())
            || collected("appliedFields").filter_map(Json::as_array).flatten().any(|name| name == field);
        let gives_other_field = readings().any(|it| !is(it, "field", field) && it.get("refused").is_none());

        if decided(&["no", "mended", "replaced", "decline"]) || self.has(&["lookup_fuzzy_rejected"]) {
            ReplyVerdict::Refused
        } else if decided(&["yes", "accept"]) || self.has(&["lookup_fuzzy_accepted"]) {
            if has_failed { ReplyVerdict::Incomplete } else { ReplyVerdict::Confirmed }
        } else if self.is_aside() && !is_stored {
            ReplyVerdict::Aside
        } else if decided(&["unclear", "unresolved"]) {
            ReplyVerdict::NotUnderstood("neither a yes nor a no to the read-back".to_owned())
        } else if has_failed {
            missed("its value did not pass the field's check")
        } else if about_field(&READ_BACK) {
            ReplyVerdict::Proposed
        } else if about_field(&["follow_up"]) {
            ReplyVerdict::Incomplete
        } else if is_stored {
            ReplyVerdict::Taken
        } else if self.has(&["dsl_collect"]) && !gives_other_field && self.got_nowhere() {
            missed("it added nothing")
        } else {
            ReplyVerdict::Aside
        }
    }

    fn of_secure(&self, is_at_check: bool) -> ReplyVerdict {
        if self.has_with(&["secure_input_refused"], "reason", &["empty"]) {
            ReplyVerdict::Silence
        } else if self.has(&["secure_input_refused"]) {
            // The entry is made up, so the rule that it breaks may not be the one that the real entry broke.
            ReplyVerdict::NotUnderstood("it broke a rule of the secure field".to_owned())
        } else if is_at_check || self.is_aside() || self.has_with(&["secure_input"], "outcome", &["cancel"]) {
            ReplyVerdict::Aside
        } else {
            ReplyVerdict::Taken
        }
    }

    /// `took_else` is None if the reply took no edge.
    fn of_menu(&self, took_else: Option<bool>) -> ReplyVerdict {
        let is_ambiguous = |event: &Json| event.get("intents").and_then(|intents| intents.get(1)).is_some();
        if self.is_aside() {
            ReplyVerdict::Aside
        } else if took_else.is_none() && self.is_asked_again && self.named(&["intent_scores"]).any(is_ambiguous) {
            ReplyVerdict::Incomplete
        } else if self.has(&["flow_input_unmatched", "flow_step_attempts_exhausted"])
            || (self.is_asked_again && took_else != Some(false) && !self.has(&["tool_call"]))
        {
            ReplyVerdict::NotUnderstood("no branch or route takes it".to_owned())
        } else {
            ReplyVerdict::Taken
        }
    }
}

fn is(object: &Json, key: &str, value: &str) -> bool {
    object.get(key).is_some_and(|found| found == value)
}
