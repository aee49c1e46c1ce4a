//! What must be true of every turn of every flow.
//!
//! Each law is a function of an [`Observation`]. Where it cannot tell what should have happened, as when the flow itself
//! sets a field, it passes the turn over and does not guess.

mod consent;
mod ending;
mod inference;
mod limits;
mod order;
mod own_rules;
mod repetition;
mod secrecy;
mod storage;
#[cfg(test)]
mod tests;
mod validity;

use gatherflow_engine::Request;

use super::observation::Observation;

/// Whether the turn put the law to the test, or else what broke it.
type LawRuling = Result<bool, String>;

/// A rule that is checked after every turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Law {
    /// The same inputs give the same bytes.
    SameBytes,
    /// Saving and restoring between two turns changes nothing, a half-given `SECURE_INPUT` aside.
    SaveAndRestore,
    /// Fields are asked in order, and never when filled or inactive.
    AskedInOrder,
    /// A stored value passes its field's validation, and a rejected one is not stored.
    StoredIsValid,
    /// `max_retries`, and a `SECURE_INPUT`'s `MAX_ATTEMPTS`, fire on exactly the Nth failure.
    ExactLimit,
    /// An inferred value comes from the user's last few messages.
    InferenceWindow,
    /// A sensitive or secure value shows only in a tool's arguments.
    SecretsHidden,
    /// Every turn comes to a wait or an ending.
    TurnEnds,
    /// A cooperative caller's values are the ones stored, and only a correction changes them.
    StoredAsGiven,
    /// No value is stored that the caller neither said nor confirmed, however it hesitates or is misheard.
    SaidOrConfirmed,
    /// The `always` rules that the author has written hold.
    RulesHold,
}

impl Law {
    pub(super) const ALL: &[Self] = &[
        Self::SameBytes,
        Self::SaveAndRestore,
        Self::AskedInOrder,
        Self::StoredIsValid,
        Self::ExactLimit,
        Self::InferenceWindow,
        Self::SecretsHidden,
        Self::TurnEnds,
        Self::StoredAsGiven,
        Self::SaidOrConfirmed,
        Self::RulesHold,
    ];

    /// A stable name, such as `same_bytes`.
    pub fn name(self) -> &'static str {
        match self {
            Self::SameBytes => "same_bytes",
            Self::SaveAndRestore => "save_and_restore",
            Self::AskedInOrder => "asked_in_order",
            Self::StoredIsValid => "stored_is_valid",
            Self::ExactLimit => "exact_limit",
            Self::InferenceWindow => "inference_window",
            Self::SecretsHidden => "secrets_hidden",
            Self::TurnEnds => "turn_ends",
            Self::StoredAsGiven => "stored_as_given",
            Self::SaidOrConfirmed => "said_or_confirmed",
            Self::RulesHold => "rules_hold",
        }
    }

    pub(super) fn judge(self, seen: &Observation, memory: &LawMemory) -> LawRuling {
        match self {
            Self::SameBytes => repetition::same_bytes(seen),
            Self::SaveAndRestore => repetition::save_and_restore(seen),
            Self::AskedInOrder => order::asked_in_order(seen),
            Self::StoredIsValid => validity::stored_is_valid(seen),
            Self::ExactLimit => limits::exact_limit(seen, &memory.streak),
            Self::InferenceWindow => inference::within_window(seen, &memory.messages),
            Self::SecretsHidden => secrecy::secrets_hidden(seen, &memory.secrets, &memory.requests),
            Self::TurnEnds => ending::turn_ends(seen),
            Self::StoredAsGiven => storage::stored_as_given(seen, &memory.doubted),
            Self::SaidOrConfirmed => consent::said_or_confirmed(seen, &memory.said),
            Self::RulesHold => own_rules::rules_hold(&memory.watcher),
        }
    }
}

/// What the laws keep of a conversation, up to and including the turn that is judged.
#[derive(Default)]
pub(super) struct LawMemory {
    requests: Vec<Request>,
    messages: inference::SentMessages,
    secrets: secrecy::WatchedSecrets,
    said: consent::SaidInEarnest,
    doubted: storage::Doubted,
    streak: limits::Streak,
    watcher: own_rules::Watcher,
}

impl LawMemory {
    pub(super) fn note(&mut self, seen: &Observation) {
        if seen.before.is_none() {
            *self = Self::default();
        }
        self.requests.push(seen.sent.request.clone());
        self.messages.note(seen);
        self.secrets.note(seen);
        self.said.note(seen);
        self.doubted.note(seen);
        self.streak.note(seen);
        self.watcher.note(seen);
    }
}
