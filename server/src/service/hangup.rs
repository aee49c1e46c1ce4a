//! A hang-up that arrives while the server is making a call with side effects.
//!
//! The engine drops a pending call at a hang-up, and the session would never show whether a payment was taken. So the
//! hang-up is committed only as a mark in the header. The call goes on, on this server or the one that takes it over,
//! and the engine gets its outcome and then the hang-up. No other call is started, and nothing is said.

use gatherflow_engine::{HttpBinding, Session, Turn};

use super::loaded::Loaded;
use super::record::without_messages;
use super::{Answer, IdempotencyKey, Service, ServiceError, log};

impl Loaded {
    /// Whether a hang-up must wait for the call that a server is making.
    pub(super) fn defers_hangup(&self) -> bool {
        let header = &self.record.header;
        header.running.as_ref().is_some_and(|running| match &running.call {
            Some(call) => {
                self.version.program.http_binding(&call.agent, &call.name).is_some_and(HttpBinding::has_side_effects)
            }
            // It carries a `SECURE_INPUT`, or a hang-up is already waiting.
            None => true,
        })
    }
}

/// The answer is still `running`. None if the call's outcome was committed first.
pub(super) async fn defer(
    service: &Service,
    mut loaded: Box<Loaded>,
    key: Option<IdempotencyKey>,
) -> Result<Option<Answer>, ServiceError> {
    let header = &mut loaded.record.header;
    if !header.hung_up {
        header.hung_up = true;
        header.revision += 1;
        header.position += 1;
        header.running.iter_mut().for_each(|running| running.key.clone_from(&key));
        loaded.record.turn = without_messages(&loaded.record.turn)?;
        let before = loaded.record.header.status;
        if !service.write(&mut loaded, before, log::NO_REQUEST, key.as_ref()).await? {
            return Ok(None);
        }
    }
    Ok(Some(service.stored_answer(*loaded)))
}

/// Makes `turn` one that nobody was there for. If the outcome led straight to an ending, the user did not reach it.
pub(super) fn without_user(session: &mut Session, turn: &mut Turn) {
    (turn.say, turn.speak, turn.rich, turn.tool) = Default::default();
    if turn.status.is_final() {
        Turn { status: turn.status, vars: turn.vars, .. } = session.abandon();
        (turn.escalation, turn.handoff, turn.failure, turn.awaits_transfer) = Default::default();
    }
}
