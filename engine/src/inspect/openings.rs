//! What a user could say or press, other than the answer to a field.

use serde_json::Value as Json;

use super::Survey;
use crate::input::Press;
use crate::session::Session;

#[derive(Clone, Debug, Default)]
pub struct Openings {
    /// The buttons and choices on offer.
    pub presses: Vec<Press>,
    /// The constants and regexes that the waiting step compares `input` with.
    pub expected: Vec<Json>,
    /// Phrases that name an intent of the agent.
    pub intents: Vec<String>,
    /// Phrases that start a digression or a sub-intent.
    pub digressions: Vec<String>,
}

impl Openings {
    pub fn of(session: &Session) -> Self {
        let active = &session.state.active;
        let agent = &session.program.0[active.agent];
        let mut survey = Survey::default();
        agent[active.stack.top.block].get(active.stack.top.next).inspect(|action| survey.action(action, agent));
        let step = active.step.and_then(|step| agent.step(step));
        let own = step.into_iter().flat_map(|(_, step)| step.digressions.iter().chain(&step.sub_intents));
        let keywords = own.chain(&agent.digressions).map(|it| it.keywords.first().map_or(&*it.intent, String::as_str));
        let offers = session.state.conversation.offers.iter();
        Self {
            presses: offers.map(|offer| Press::new(&offer.id, Some(offer.value.clone()))).collect(),
            expected: survey.reads.remove(&["input".to_owned()][..]).unwrap_or_default(),
            intents: agent.intents.iter().flat_map(|intents| intents.phrases()).collect(),
            digressions: keywords.map(|keyword| keyword.replace('_', " ")).collect(),
        }
    }
}
