//! Makes a fixture of a conversation.

mod candidates;
mod masker;
mod rewrite;
mod secrets;
mod stand_in;
mod withheld;
mod words;

use gatherflow_engine::{Program, Request, Status, Turn};
use serde_json::{Map, Value as Json, json};

use crate::conversation::Conversation;
use crate::fixture::{Expectation, Fixture, FixtureTurn, TurnKey};
pub use masker::Masker;
use secrets::{RecordedSecrets, possible_cards_in};
pub use withheld::secure_stand_ins;

/// The same conversation with stand-ins for its secrets, if there are some that take the same path.
pub(crate) fn with_other_secrets(program: &Program, requests: &[Request]) -> Option<Conversation> {
    let disguise =
        stand_in::disguise(program, requests, RecordedSecrets::new()).filter(|disguise| disguise.parts_at.is_none())?;
    Some(Conversation::play(program, disguise.requests))
}

impl Fixture {
    /// Records a real conversation, which begins with a start.
    ///
    /// Each sensitive or secure value is replaced by a stand-in of the same shape, chosen so that the conversation takes
    /// the same path. A comment says so, and says where the path differs if no such stand-in was found.
    pub fn record(program: &Program, requests: Vec<Request>) -> Self {
        Self::record_hiding(program, requests, RecordedSecrets::new())
    }

    /// As [`Fixture::record`], for words that whoever gets the fixture did not say. A number as long as a card's is replaced
    /// too, in case it is one that was misheard, unless the path depends on it.
    #[doc(hidden)]
    pub fn record_stored(program: &Program, requests: Vec<Request>) -> Self {
        let suspects = possible_cards_in(&requests);
        Self::record_hiding(program, requests, suspects)
    }

    fn record_hiding(program: &Program, requests: Vec<Request>, suspects: RecordedSecrets) -> Self {
        let Some(disguise) = stand_in::disguise(program, &requests, suspects) else {
            return Self::record_made_up(program, requests);
        };
        let fixture = Self::record_made_up(program, disguise.requests)
            .with_comment("Sensitive and secure values were replaced by stand-ins of the same shape.");
        match disguise.parts_at {
            None => fixture,
            Some(index) => fixture.with_comment(format!(
                "No stand-in was found that takes the same path: from turn {} this differs from the real conversation.",
                index + 1
            )),
        }
    }

    /// Records requests just as they are. Only for values that are nobody's, such as generated ones.
    pub fn record_made_up(program: &Program, requests: Vec<Request>) -> Self {
        let conversation = Conversation::play(program, requests);
        let mut previous = None;
        let mut turns = Vec::new();
        for exchange in conversation.exchanges() {
            let expectations = match &exchange.answer {
                Ok(turn) => {
                    let goes_on = !matches!(exchange.request, Request::Start(_));
                    describe(turn, previous.replace(turn).filter(|_| goes_on))
                }
                Err(refusal) => vec![Expectation { key: TurnKey::Refused, value: refusal.code().into() }],
            };
            turns.push(FixtureTurn { request: exchange.request.clone(), expectations });
        }
        Self { turns, ..Self::default() }
    }

    /// Keeps only so many turns.
    #[doc(hidden)]
    pub fn up_to(mut self, turns: usize) -> Self {
        self.turns.truncate(turns);
        self
    }

    /// Expects of the last turn only that `field` has this value, or with no field that it is at this step.
    #[doc(hidden)]
    pub fn expecting(mut self, field: Option<&str>, value: Json) -> Self {
        let expectation = match field {
            Some(field) => Expectation { key: TurnKey::Vars, value: json!({field: value}) },
            None => Expectation { key: TurnKey::Step, value },
        };
        if let Some(last) = self.turns.last_mut() {
            last.expectations = vec![expectation];
        }
        self
    }
}

/// What a reader would want to know of a turn: what is said, what comes next, and what changed since `previous`.
fn describe(turn: &Turn, previous: Option<&Turn>) -> Vec<Expectation> {
    let status_is_implied = turn.status == Status::Tool || (turn.status == Status::Waiting && turn.asking.is_some());
    let is_new_agent = previous.is_some_and(|previous| previous.agent != turn.agent);
    let changed = changed_vars(previous.map_or(&Map::new(), |previous| &previous.vars), &turn.vars);
    let entries = [
        (TurnKey::Say, json!(turn.say)),
        (TurnKey::Status, json!((!status_is_implied).then_some(turn.status))),
        (TurnKey::Agent, json!(is_new_agent.then_some(&turn.agent))),
        (TurnKey::Asking, json!(turn.asking)),
        (TurnKey::Confirming, json!((!turn.confirming.is_empty()).then_some(&turn.confirming))),
        (TurnKey::Vars, json!((!changed.is_empty()).then_some(changed))),
        (TurnKey::Tool, json!(turn.tool.as_ref().map(|call| json!({"name": call.name, "args": call.args})))),
        (TurnKey::Escalation, json!(turn.escalation)),
        (TurnKey::Failure, json!(turn.failure.as_ref().map(|failure| json!({"code": failure.code})))),
        (TurnKey::Handoff, json!(turn.handoff)),
        (TurnKey::Remember, json!((!turn.remember.is_empty()).then_some(&turn.remember))),
    ];
    entries.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| Expectation { key, value }).collect()
}

fn changed_vars(before: &Map<String, Json>, after: &Map<String, Json>) -> Map<String, Json> {
    let set = after.iter().filter(|&(name, value)| before.get(name) != Some(value));
    let cleared = before.keys().filter(|name| !after.contains_key(*name)).map(|name| (name, &Json::Null));
    set.chain(cleared).map(|(name, value)| (name.clone(), value.clone())).collect()
}

#[cfg(test)]
mod tests {
    use gatherflow_engine::{Start, compile};

    use super::*;

    const FLOW: &str = r#"AGENT: Parcels
GOAL: "Find a parcel."
FLOW:
  ask:
    REASONING: false
    GATHER:
      - parcel: required
        validate: "^9400\d{12}$"
        max_retries: 5
        prompt: "What is the parcel's number?"
    THEN: COMPLETE
"#;

    fn stored(reply: Json) -> String {
        let requests = vec![Request::Start(Start::default()), Request::from_json(reply).unwrap()];
        Fixture::record_stored(&compile(FLOW).unwrap(), requests).to_string()
    }

    #[test]
    fn a_card_number_with_one_wrong_digit_is_not_in_a_stored_conversations_fixture() {
        for (reply, telling) in [
            (json!({"text": "my card is 5105 1051 0510 5107"}), "0510"),
            (json!({"text": "5105, 1051, 0510, 5107"}), "0510"),
            (json!({"text": "5, 1, 0, 5, 1, 0, 5, 1, 0, 5, 1, 0, 5, 1, 0, 7"}), "5, 1, 0"),
            (json!({"text": "five one oh five 1051 0510 5107 please"}), "0510"),
            (json!({"text": "pardon", "alternatives": ["5105105105105107"]}), "0510"),
        ] {
            let fixture = stored(reply);
            assert!(!fixture.contains(telling) && !fixture.contains("differs"), "{fixture}");
        }
    }

    #[test]
    fn a_long_number_stays_if_no_other_takes_the_same_path() {
        let fixture = stored(json!({"text": "9400777788889991"}));
        assert!(fixture.contains("9400777788889991") && !fixture.contains("stand-in"), "{fixture}");
    }
}
