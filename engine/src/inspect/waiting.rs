//! What a session waits for, and how far its GATHER has got.

use serde_json::{Map, Value as Json};

use super::fields::{Field, fields_at};
use super::secure::SecureField;
use crate::program::{Activation, Role, SecureInput};
use crate::run::{self, Inquiry, Pending, ProposalOrigin, Question};
use crate::session::Session;
use crate::turn::Event;

#[derive(Clone)]
pub enum Wait {
    /// A reply to the GATHER that [`gathering`] describes.
    Answer,
    /// A yes or no to these values, which were inferred or are being read back.
    Confirmation(Map<String, Json>),
    /// A yes or no to a table's entry.
    Suggestion,
    /// A yes or no to a tool call.
    Approval,
    /// Any message.
    Message,
    Secure(Box<SecureField>),
    /// The outcome of a `CALL`, or of a request to the model.
    Tool,
    /// `{"found": true}`, or anything else for a miss.
    Lookup,
    /// `{"valid": true}`, or anything else for a failure.
    SecureCheck,
    /// The outcome of a `SECURE_INPUT`'s call. A result with these entries meets `SUCCESS_WHEN`.
    SecureDelivery(Map<String, Json>),
    /// What came of the transfer with which the conversation has ended.
    Transfer,
}

/// The GATHER that a session waits in, for the user or for a lookup.
#[derive(Clone)]
pub struct Gathering {
    /// In declaration order.
    pub slots: Vec<Slot>,
    pub takes_corrections: bool,
    /// It is neither an agent's own, nor asked on the side for a constraint or a call.
    pub is_of_step: bool,
}

/// A field, as it stands in a session.
#[derive(Clone)]
pub struct Slot {
    pub field: Field,
    pub is_active: bool,
    pub is_filled: bool,
    /// Since it was last valid, if it counts them.
    pub failures: u32,
}

impl Gathering {
    pub fn slot(&self, name: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.field.name() == name)
    }

    /// The first missing field that is not silent.
    pub fn asked(&self) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.is_asked_for())
    }
}

impl Slot {
    /// It is asked, now or when the fields before it have values.
    pub fn is_asked_for(&self) -> bool {
        self.is_active && !self.is_filled && self.field.is_needed() && !self.field.is_silent()
    }
}

/// None once the conversation has ended for good.
pub fn wait(session: &Session) -> Option<Wait> {
    if session.awaits_transfer() {
        return Some(Wait::Transfer);
    }
    Some(match session.state.active.stack.waiting()? {
        run::Wait::User(question) => match question {
            Question::Field(_) => Wait::Answer,
            Question::Confirm(_, read_back) if read_back.origin() == ProposalOrigin::NearEntry => Wait::Suggestion,
            Question::Confirm(_, read_back) => Wait::Confirmation(
                read_back
                    .values()
                    .iter()
                    .map(|proposal| (proposal.field.to_string(), proposal.value.to_json_revealed()))
                    .collect(),
            ),
            Question::Approval { .. } => Wait::Approval,
            Question::Buttons(_) | Question::Rest | Question::Pause => Wait::Message,
            Question::Secure { block, field, failures } => {
                Wait::Secure(SecureField::named(&block.input, field, *failures)?.into())
            }
        },
        run::Wait::Caller(pending) => match pending {
            Pending::Call(_) | Pending::Intent(..) | Pending::Inquiry(_, Inquiry::Model(_)) => Wait::Tool,
            Pending::Inquiry(_, Inquiry::Lookup(_)) => Wait::Lookup,
            Pending::SecureCheck { .. } => Wait::SecureCheck,
            Pending::SecureDelivery(block) => Wait::SecureDelivery(successful_result(&block.input)),
        },
    })
}

/// What the session's latest turn has in `asks_sensitive`, which its JSON leaves out.
pub fn asks_sensitive(session: &Session) -> bool {
    let Some(run::Wait::User(question)) = session.state.active.stack.waiting() else { return false };
    run::evaluate(&session.program.0, &session.state, |scope| question.is_sensitive(question.field(scope), scope))
}

fn successful_result(input: &SecureInput) -> Map<String, Json> {
    input
        .success_when
        .iter()
        .filter_map(|(key, texts)| Some((key.to_string(), texts.first()?.as_str().into())))
        .collect()
}

/// None if the session does not wait in a GATHER.
pub fn gathering(session: &Session) -> Option<Gathering> {
    let (program, active) = (&*session.program.0, &session.state.active);
    let (top, gather) = (active.stack.top(), active.stack.waiting()?.gather()?);
    let is_active = |field: &Field| {
        matches!(field.compiled().activation, Activation::Always)
            || run::evaluate(program, &session.state, |scope| scope.is_active(field.compiled()))
    };
    let filled =
        gather.has_menu.then(|| run::evaluate(program, &session.state, |scope| run::with_menus(gather, scope)));
    let fields = fields_at(program, active.agent, top.block, top.next).into_iter();
    let slots = fields.map(|field| filled.iter().fold(field, Field::within)).map(|field| Slot {
        is_active: is_active(&field),
        is_filled: active.data.vars.has_value(field.name()),
        failures: active.data.failures.count(field.name()),
        field,
    });
    Some(Gathering {
        slots: slots.collect(),
        takes_corrections: gather.corrections,
        is_of_step: gather.role == Role::Step,
    })
}

/// How many of its `MAX_ATTEMPTS` the current step has used, and how many it has. None if it has no limit.
pub fn step_attempts(session: &Session) -> Option<(u32, u32)> {
    let active = &session.state.active;
    let (name, step) = session.program.0[active.agent].step(active.step?)?;
    let used = active.data.attempts.iter().find(|(step, _)| *step == name).map_or(0, |(_, count)| *count);
    Some((used, step.attempts.as_ref()?.limit))
}

/// The active agent's variables, with no value masked.
pub fn revealed_vars(session: &Session) -> Map<String, Json> {
    session.state.active.data.vars.iter().map(|(name, value)| (name.to_string(), value.to_json_revealed())).collect()
}

/// An event's other keys, with no value masked.
pub fn revealed_details(event: &Event) -> Map<String, Json> {
    event.revealed_details()
}
