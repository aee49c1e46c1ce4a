//! Gives a message its intent before anything else reads it.
//!
//! A request that lies between intents is held while the model or the caller says which. The question that waits stays
//! on the stack meanwhile, and then reads the request as if it had just been made.

mod model;
mod setting;

use serde::{Deserialize, Serialize};
use setting::AskedFor;

use super::heard::{Medium, UserMessage};
use super::output::{Output, text_of};
use super::stack::Question;
use super::variables::FlowScope;
use crate::expr::Scope;
use crate::language::{BuiltIn, Extent, RepairKind, Spoken, Utterance, Wording};
use crate::turn::{ByField, Traced};
use crate::understand::{IntentMatch, Intents, picked};
use crate::value::{Name, Value};

/// How many scores the trace shows.
const SCORES_SHOWN: usize = 3;

/// A request, and the intents that the caller has been asked to choose between.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IntentChoice {
    request: UserMessage,
    intents: Vec<Name>,
    /// It has been asked twice, and is not asked again.
    is_repeated: bool,
}

pub(crate) enum Routed {
    /// The question is to read this message, whose `intent` is settled.
    Read(UserMessage),
    /// The caller has been asked to choose.
    Asked,
    /// The model has been asked about this message.
    Consulting(UserMessage),
}

/// Deals with one message at `question`.
pub(crate) struct Router<'s, 'a> {
    pub(crate) question: &'s Question,
    pub(crate) choice: &'s mut Option<Box<IntentChoice>>,
    /// A sensitive field is open, so no words go to a model.
    pub(crate) awaits_secret: bool,
    pub(crate) scope: &'s mut FlowScope<'a>,
    pub(crate) out: &'s mut Output<'a>,
}

impl IntentChoice {
    pub(crate) fn option_count(&self) -> usize {
        self.intents.len()
    }

    pub(crate) fn ask(&self, scope: &mut FlowScope, out: &mut Output) {
        let labels: Vec<_> = self.offered(scope).into_iter().map(|(_, label)| label).collect();
        let intents = scope.language().word(Wording::Spoken(Spoken::Either(&labels)));
        out.say_built_in(&BuiltIn::ChooseIntent { intents }, scope);
    }

    /// Each intent with what the caller hears it called.
    fn offered(&self, scope: &mut FlowScope) -> Vec<(Name, String)> {
        let agent = scope.agent;
        let mut label = |name: &Name| {
            let description = agent.intents.as_ref().and_then(|it| it.named(name)?.description.as_deref());
            let locale = &scope.environment.locale;
            let translation = || agent.messages.translation(description?, locale);
            match agent.messages.named(&format!("intent_label_{name}"), locale).or_else(translation) {
                Some(message) => text_of(message, scope).trim_end_matches('.').to_owned(),
                None => description.map_or_else(|| name.replace('_', " "), |it| it.trim_end_matches('.').to_owned()),
            }
        };
        self.intents.iter().map(|name| (name.clone(), label(name))).collect()
    }
}

impl Router<'_, '_> {
    /// `answers_check`: the line has just asked whether to go on or to stop.
    pub(crate) fn route(&mut self, message: UserMessage, reply: &Utterance, answers_check: bool) -> Routed {
        let choice = self.choice.take();
        let Some(intents) = &self.scope.agent.intents else { return Routed::Read(message) };
        let found = if message.medium == Medium::Words { intents.classify(reply) } else { IntentMatch::default() };
        if !message.sensitive && (!found.scores.is_empty() || found.intents.len() > 1) {
            self.trace(if found.scores.is_empty() { "keywords" } else { "examples" }, &found);
        }
        let is_open = !answers_check && self.begin_request(&message, reply);
        if let Some(choice) = choice {
            return self.answer_choice(*choice, message, reply, &found);
        }
        if !is_open {
            return read_as(message, found.only().filter(|_| found.is_certain));
        }
        if self.consults_model(intents, &message, reply, &found) {
            return Routed::Consulting(message);
        }
        self.settle(message, &found)
    }

    /// Goes on with the model's answer. If that is of no use, the message is routed as it would be with no model.
    pub(crate) fn resume(&mut self, message: UserMessage, answer: &Value) -> Routed {
        let Some(intents) = &self.scope.agent.intents else { return Routed::Read(message) };
        let by_model = model::read_answer(answer, intents).inspect(|found| self.trace("model", found));
        let found = by_model.unwrap_or_else(|| intents.classify(&self.scope.tokenise(&message.text)));
        self.settle(message, &found)
    }

    /// Whether the message is a request in the caller's own words. A question that asks anew forgets the last intent.
    fn begin_request(&mut self, message: &UserMessage, reply: &Utterance) -> bool {
        let setting = AskedFor::of(self.question, self.scope);
        if setting == AskedFor::NewRequest {
            *self.scope.intent = None;
        }
        setting != AskedFor::Answer && !setting::is_spoken_for(message, reply, self.scope, self.out)
    }

    fn consults_model(
        &mut self,
        intents: &Intents,
        message: &UserMessage,
        reply: &Utterance,
        found: &IntentMatch,
    ) -> bool {
        let environment = &self.scope.environment;
        let is_doubtful = !found.is_certain && (!found.scores.is_empty() || !found.intents.is_empty());
        let is_for_line = || found.intents.is_empty() && line_request(reply).is_some();
        (environment.model || environment.intent_model)
            && is_doubtful
            && !is_for_line()
            && model::ask(intents, message, self.awaits_secret, self.scope, self.out)
    }

    fn settle(&mut self, message: UserMessage, found: &IntentMatch) -> Routed {
        // A secret is not held over for another turn.
        if found.intents.len() < 2 || message.sensitive {
            return read_as(message, found.only());
        }
        self.ask(IntentChoice { request: message, intents: found.intents.clone(), is_repeated: false })
    }

    fn ask(&mut self, choice: IntentChoice) -> Routed {
        choice.ask(self.scope, self.out);
        *self.choice = Some(choice.into());
        Routed::Asked
    }

    fn answer_choice(
        &mut self,
        choice: IntentChoice,
        message: UserMessage,
        reply: &Utterance,
        found: &IntentMatch,
    ) -> Routed {
        let is_button = message.is_pressed || matches!(message.medium, Medium::Button(_));
        if let Some(intent) = picked(&choice.offered(self.scope), reply, found).filter(|_| !is_button) {
            self.scope.trace(Traced::IntentChosen { intent: intent.clone() });
            self.scope.heard.note_sensitive(message.sensitive);
            return read_as(choice.request, Some(intent));
        }
        let says_yes = || reply.language().yes_or_no(reply).is_some_and(|answer| answer.yes);
        match line_request(reply) {
            _ if found.only().is_some() || is_button => {}
            Some(RepairKind::Repeat | RepairKind::Wait | RepairKind::Help) => *self.choice = Some(choice.into()),
            None if !choice.is_repeated && !message.sensitive && (found.intents.len() > 1 || says_yes()) => {
                return self.ask(IntentChoice { is_repeated: true, ..choice });
            }
            _ => {}
        }
        read_as(message, found.only())
    }

    fn trace(&mut self, by: &'static str, found: &IntentMatch) {
        let rounded =
            |(name, score): &(Name, f32)| (name.clone(), Value::from((f64::from(*score) * 100.0).round() / 100.0));
        let scores =
            ByField(found.scores.iter().filter(|(_, score)| *score > 0.0).take(SCORES_SHOWN).map(rounded).collect());
        self.scope.trace(Traced::IntentScores { by, intents: found.intents.clone(), scores });
    }
}

fn read_as(message: UserMessage, intent: Option<&Name>) -> Routed {
    Routed::Read(UserMessage { intent: intent.cloned(), ..message })
}

/// What the reply asks of the line, if it does nothing else.
fn line_request(reply: &Utterance) -> Option<RepairKind> {
    reply.language().line_request(reply).filter(|request| request.extent == Extent::Whole).map(|request| request.kind)
}
