//! Stand-ins for the inputs of a `SECURE_INPUT`, which no log keeps.

use gatherflow_engine::inspect::{self, Locale, Phrase, Wait};
use gatherflow_engine::{Input, Session};
use serde_json::{Map, Value as Json};

use crate::made_up::{invalid_secure, valid_secure};
use crate::samples::REQUESTS;

/// A flow that saves a field may go several ways with it.
const VALID_ANSWERS: u64 = 8;

/// Made-up inputs for each way in which the session can go on. `kept` is what a log kept of a tool's result.
pub fn secure_stand_ins(session: &Session, kept: Option<Map<String, Json>>) -> Vec<Input> {
    match (inspect::wait(session), kept) {
        // The code that means success may have been among the digits that were left out.
        (Some(Wait::SecureDelivery(success)), Some(kept)) => {
            let completed = success.into_iter().chain(kept.clone()).collect();
            vec![Input::ToolResult(kept.into()), Input::ToolResult(completed)]
        }
        (_, Some(kept)) => vec![Input::ToolResult(kept.into())],
        (Some(Wait::Secure(field)), None) => {
            let locale = &Locale::of(session);
            let valid = (0..VALID_ANSWERS).filter_map(|seed| valid_secure(&field, seed, locale));
            let others =
                invalid_secure(&field, 0, locale).into_iter().chain(field.cancel_answers().next().map(str::to_owned));
            // The user may also make a request to the line, and answer its check.
            let phrases = REQUESTS.into_iter().map(Phrase::Request).chain([Phrase::Yes, Phrase::No]);
            valid.chain(others).chain(phrases.map(|phrase| locale.words(phrase))).map(Input::Secure).collect()
        }
        (
            None
            | Some(
                Wait::Answer
                | Wait::Confirmation(_)
                | Wait::Suggestion
                | Wait::Approval
                | Wait::Message
                | Wait::Transfer,
            ),
            None,
        )
        | (Some(Wait::Tool | Wait::Lookup | Wait::SecureCheck | Wait::SecureDelivery(_)), None) => Vec::new(),
    }
}
