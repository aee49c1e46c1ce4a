//! What a session would take besides an answer: digressions, buttons, and the outcomes of its call.

use crate::input::{Channel, Press, ToolError};
use crate::language;
use crate::program::{AgentId, Digression, ParameterType, Recovery, StepId};
use crate::run::{Offer, Pending, Question, ShownForm, Wait};
use crate::session::Session;
use crate::source::Location;
use crate::turn::Form;
use crate::understand::IntentSamples;

/// An agent, and its current step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(AgentId, Option<StepId>);

pub fn position(session: &Session) -> Position {
    Position(session.state.active.agent, session.state.active.step)
}

/// Whether it is on the voice channel.
pub fn is_call(session: &Session) -> bool {
    session.state.conversation.environment.channel == Channel::Voice
}

/// Words that start a digression or a sub-intent, or that name an intent.
#[derive(Clone, Debug)]
pub struct Cue {
    /// Any one of them does. An earlier digression may take some of them first.
    pub phrases: Vec<String>,
    pub has_condition: bool,
    /// It has one of the agent's intents, lies between two, or picks one of those. It interrupts nothing.
    pub is_intent: bool,
}

/// In the order in which they are tried.
pub fn cues(session: &Session) -> Vec<Cue> {
    let active = &session.state.active;
    let agent = &session.program.0[active.agent];
    let step = active.step.and_then(|step| agent.step(step)).map(|(_, step)| step);
    let (own, sub_intents) = step.map_or((&[][..], &[][..]), |step| (&step.digressions, &step.sub_intents));
    let cue = |digression: &Digression| Cue {
        phrases: digression.keywords.iter().cloned().chain([digression.intent.replace('_', " ")]).collect(),
        has_condition: digression.condition.is_some(),
        is_intent: false,
    };
    let conversation = &session.state.conversation;
    let language = language::for_locale(&conversation.environment.locale);
    let samples = agent.intents.iter().map(|intents| IntentSamples::of(intents, language));
    let samples = samples.flat_map(|it| it.by_intent.iter().cloned().chain(it.between.clone().map(|text| vec![text])));
    let picks = 1..=conversation.intent_choice.as_ref().map_or(0, |choice| choice.option_count());
    let intents = samples.chain(picks.map(|number| vec![number.to_string()])).filter(|phrases| !phrases.is_empty());
    let intents = intents.map(|phrases| Cue { phrases, has_condition: false, is_intent: true });
    own.iter().chain(&agent.digressions).chain(sub_intents).map(cue).chain(intents).collect()
}

#[derive(Clone, Debug)]
pub struct Button {
    pub press: Press,
    /// The user types its value.
    pub is_input: bool,
    /// False for one that only an earlier message holds.
    pub is_shown: bool,
}

pub fn buttons(session: &Session) -> Vec<Button> {
    let sent = &session.state.conversation.sent;
    let (offers, shown) = (sent.pressable(), sent.shown().0);
    let is_menu = |offer: &Offer| !offer.is_option && offers.clone().any(|it| it.is_option && it.id == offer.id);
    let is_repeat = |offer: &Offer| shown.iter().any(|it| (&it.id, &it.value) == (&offer.id, &offer.value));
    let distinct = offers.clone().enumerate().filter(|&(at, offer)| at < shown.len() || !is_repeat(offer));
    let buttons = distinct.filter(|(_, offer)| !is_menu(offer)).map(|(at, offer)| Button {
        press: Press::new(&offer.id, (offer.is_option || offer.value != offer.id).then(|| offer.value.clone())),
        is_input: !offer.is_fixed && !offer.is_option,
        is_shown: at < shown.len(),
    });
    buttons.collect()
}

/// The ids for which the current step or its agent has a handler.
pub fn handled_ids(session: &Session) -> Vec<&str> {
    let active = &session.state.active;
    let agent = &session.program.0[active.agent];
    let own = active.step.and_then(|step| agent.step(step)).into_iter().flat_map(|(_, step)| &step.button_handlers);
    own.chain(&agent.button_handlers).map(|handler| &*handler.id).collect()
}

/// The `collect_data` form that the next message answers.
pub fn open_form(session: &Session) -> Option<&Form> {
    if let Some(ShownForm::CollectData(form)) = session.state.conversation.sent.shown().1 { Some(form) } else { None }
}

/// The call whose outcome a session waits for.
#[derive(Clone, Debug)]
pub struct PendingCall<'a> {
    pub agent: &'a str,
    pub tool: &'a str,
    /// None if the tool is not declared.
    pub returns: Option<&'a ParameterType>,
    /// One for each type and subtype that a handler names.
    pub caught: Vec<ToolError>,
    /// Where the tool is declared.
    pub location: Option<Location>,
}

pub fn pending_call(session: &Session) -> Option<PendingCall<'_>> {
    let active = &session.state.active;
    let agent = &session.program.0[active.agent];
    let (tool, handlers) = match active.stack.waiting()? {
        Wait::Caller(Pending::Call(site)) | Wait::User(Question::Approval { site, .. }) => match &site.recovery {
            Recovery::Handled { handlers, .. } => (&site.tool, &handlers[..]),
            Recovery::Fixed(_) => (&site.tool, &[][..]),
        },
        Wait::Caller(Pending::SecureCheck { block, .. } | Pending::SecureDelivery(block)) => {
            (&block.input.delivery.tool, &[][..])
        }
        Wait::Caller(Pending::Inquiry(..) | Pending::Intent(..)) | Wait::User(_) => return None,
    };
    let caught = handlers.iter().flat_map(|handler| {
        let catches = &handler.catches;
        // With no type, it is reached by one that no other handler is likely to name.
        let kind = catches.kind.as_deref().unwrap_or("unknown_error");
        let subtypes = catches.subtypes.iter().map(|subtype| Some(subtype.to_string()));
        let subtypes = subtypes.chain(catches.subtypes.is_empty().then_some(None));
        subtypes.map(|subtype| ToolError { kind: Some(kind.to_owned()), subtype, ..ToolError::default() })
    });
    let returns = agent.tools.get(tool).map(|callable| &callable.tool.returns);
    let location = agent.tools.get(tool).map(|callable| session.program.0.sources.locate(callable.tool.span));
    Some(PendingCall { agent: &agent.name, tool, returns, caught: caught.collect(), location })
}
