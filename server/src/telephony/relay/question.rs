//! A question that waits for its answer, and whether the caller has heard enough of it to give one.

use gatherflow_engine::inspect::{FieldType, Wait, gathering, wait};
use gatherflow_engine::{Event, Input, Session};

use crate::hearing::{QuestionHeard, closing_of, count_said, hearing, plain};
use crate::telephony::query::WebhookQuery;
use crate::telephony::reply::ListenSettings;

pub(super) struct RelayQuestion {
    pub(super) listen: ListenSettings,
    /// Where its answer goes.
    pub(super) next: WebhookQuery,
    /// What says it again.
    pub(super) token: String,
    /// The texts of that.
    pub(super) lines: Vec<String>,
    /// It may not be interrupted.
    pub(super) is_protected: bool,
    /// It follows messages that may not be.
    pub(super) has_protected_lead: bool,
    /// A copy, to try an answer on. Without one, the question is treated as a read-back.
    pub(super) session: Option<Session>,
}

impl RelayQuestion {
    /// Whether it matters that an answer came while it was being spoken.
    pub(super) fn is_guarded(&self) -> bool {
        self.has_protected_lead || self.must_be_heard()
    }

    /// Whether `input` answers it, if the caller interrupted when they had `heard` this much.
    pub(super) fn takes(&self, input: Option<&Input>, heard: &str) -> bool {
        !self.must_be_heard()
            || self.is_heard_in(heard)
            || (!self.is_protected && input.is_some_and(|input| self.is_refused_by(input)))
    }

    pub(super) fn is_heard_in(&self, heard: &str) -> bool {
        let (heard, closing) = (plain(heard), self.session.as_ref().map(closing_of).unwrap_or_default());
        hearing(&self.lines, count_said(&self.lines, 0, &heard), &heard, &closing) == QuestionHeard::Whole
    }

    /// A yes agrees to what the question says, be it the engine's read-back or a flow's own.
    fn must_be_heard(&self) -> bool {
        let asks_for_yes = |session| {
            matches!(wait(session), Some(Wait::Confirmation(_) | Wait::Suggestion | Wait::Approval))
                || asked_boolean(session).is_some()
        };
        self.is_protected || self.session.as_ref().is_none_or(asks_for_yes)
    }

    /// "No, nine" is a fair reason to interrupt. The engine alone knows what is a no, so it is tried on the copy.
    fn is_refused_by(&self, input: &Input) -> bool {
        let Some(mut session) = self.session.clone() else { return false };
        let boolean = asked_boolean(&session);
        session.send(input.clone()).is_ok_and(|turn| {
            let is_no = |field: String| turn.vars.get(&field).is_some_and(|value| *value == false);
            turn.trace.iter().any(is_refusal) || boolean.is_some_and(is_no)
        })
    }
}

/// The name of the yes-or-no field that is asked, if one is.
fn asked_boolean(session: &Session) -> Option<String> {
    let gathering = gathering(session).filter(|_| matches!(wait(session), Some(Wait::Answer)))?;
    gathering.asked().filter(|slot| slot.field.kind() == FieldType::Boolean).map(|slot| slot.field.name().to_owned())
}

fn is_refusal(event: &Event) -> bool {
    match event.name() {
        "read_back_answered" => event
            .details()
            .any(|(key, it)| key == "decision" && matches!(it.as_str(), Some("no" | "mended" | "replaced"))),
        name => matches!(name, "inference_rejected" | "lookup_fuzzy_rejected"),
    }
}
