//! What a session would say, for a client that shows more, or other, than the turn's messages.

use crate::language::{self, BuiltIn};
use crate::run::{evaluate, explanation};
use crate::session::Session;
use crate::value::Value;

/// Why `field`, of the GATHER that waits, refused a value. `reason` is as the trace names it.
pub fn refusal(session: &Session, field: &str, reason: &str) -> Option<String> {
    let field = session.state.active.stack.waiting()?.gather()?.fields.get(field)?;
    let reason = serde_json::from_value(reason.into()).ok()?;
    Some(evaluate(&session.program.0, &session.state, |scope| explanation(field, reason, scope)))
}

/// The built-in messages that take for granted that a person can be fetched.
pub struct Promises {
    pub escalation: String,
    pub offer_to_go_on: String,
}

pub fn promises(locale: &str) -> Promises {
    let language = language::for_locale(locale);
    Promises {
        escalation: language.message(&BuiltIn::Escalation { reason: Value::Null, priority: Value::Null }),
        offer_to_go_on: language.message(&BuiltIn::OfferToGoOn),
    }
}
