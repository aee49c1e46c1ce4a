//! The entries of a turn's trace. `docs/trace.md` lists them, and a test holds it to this file.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value as Json};

use crate::value::{Masked, Name, Value};

/// One entry of a turn's trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Event(pub(crate) Traced);

/// A detail's key in JSON, which is its name unless another is given.
macro_rules! key {
    ($detail:ident) => {
        stringify!($detail)
    };
    ($detail:ident $key:literal) => {
        $key
    };
}

/// Declares each event once: its variant, its name and its details. A detail marked `?` is left out when it is `None`.
macro_rules! events {
    (@write $map:ident, $key:expr, $value:ident) => { $map.serialize_entry($key, $value)? };
    (@write $map:ident, $key:expr, $value:ident ?) => {
        if let Some(value) = $value {
            $map.serialize_entry($key, value)?
        }
    };
    ($($variant:ident $name:literal $({ $($detail:ident $($key:literal)?: $type:ty $([$mark:tt])?),* })?)*) => {
        /// What happened, with its details.
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum Traced {
            $($variant $({ $($detail: $type),* })?),*
        }

        impl Traced {
            #[cfg(test)]
            const ALL: &[(&str, &[&str])] = &[$(($name, &[$($(key!($detail $($key)?)),*)?])),*];

            fn name_and_keys(&self) -> (&'static str, &'static [&'static str]) {
                match self {
                    $(Self::$variant { .. } => ($name, &[$($(key!($detail $($key)?)),*)?])),*
                }
            }

            fn write_details<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
                match self {
                    $(Self::$variant $({ $($detail),* })? => {
                        $($(events!(@write map, key!($detail $($key)?), $detail $($mark)?);)*)?
                    })*
                }
                Ok(())
            }
        }
    };
}

/// One of the engine's own words.
type Keyword = &'static str;

events! {
    OnStart "dsl_on_start"
    StepEnter "flow_step_enter" { step: Name }
    StepExit "flow_step_exit" { step: Name }
    Transition "flow_transition" { from: Name, to: Name, via: Keyword, branch: Option<u32> [?] }
    CheckFailed "flow_check_failed" { step: Option<Name> [?] }
    AttemptsExhausted "flow_step_attempts_exhausted" { step: Name, attempts: u32, target: Name }
    InputUnmatched "flow_input_unmatched" { step: Option<Name> [?] }
    IterationLimit "flow_iteration_limit" { step: Option<Name> [?] }
    Digression "digression" { intent: Name }
    SubIntent "sub_intent" { intent: Name }
    Log "log" { level: Keyword, message: String }
    ExpressionError "expression_error" { line: usize, message: Keyword }
    WriteDropped "data_mutation" { field: Name, reason: Keyword }
    NoInput "no_input" { count: u32 }
    NoInputExhausted "no_input_exhausted" { count: u32 }
    Repair "repair" { kind: Keyword }

    Missing "gather_slot_ledger" { missing "missingFields": Vec<Name> }
    Prompt "dsl_prompt" { field: Name, missing "missingFields": Vec<Name> }
    NothingToAsk "missing_extract_only_context" { missing "missingFields": Vec<Name> }
    Collect "dsl_collect" {
        mode: Keyword,
        extracted: ByField,
        errors "_validation_errors": Option<ByField> [?],
        applied "appliedFields": Vec<Name>,
        pending "pendingFields": Option<Vec<Name>> [?],
        readings: Option<Vec<TracedReading>> [?]
    }
    ReadBack "read_back" { field: Name, reason: Keyword }
    ReadBackAnswered "read_back_answered" { field: Name, decision: Keyword }
    FollowUp "follow_up" { field: Name, kind: Keyword }
    Correction "correction" { fields "correctedFields": Vec<Name> }
    DependentsCleared "correction_invalidation" { fields "invalidatedFields": Vec<Name> }
    MaxRetries "validation_max_retries" { field: Name, count: u32, limit: u32 }
    PiiPatternUnresolved "pii_pattern_ref_unresolved" { field: Name }
    InferenceDecision "inference_confirmation_interaction" { decision: Keyword }
    InferenceAccepted "inference_accepted" { fields: Vec<Name> }
    InferenceRejected "inference_rejected" { fields: Vec<Name> }
    LookupFailed "lookup_validation_failed" { field: Name }
    EntrySuggested "lookup_fuzzy_confirmation_requested" { field: Name }
    EntryAccepted "lookup_fuzzy_accepted" { field: Name }
    EntryRejected "lookup_fuzzy_rejected" { field: Name }
    ModelProposalRefused "model_proposal_refused" { field: Name, reason: Keyword }
    ModelValidationFailed "model_validation_failed" { field: Name }
    ModelWithheld "model_withheld"

    ToolCall "tool_call" { tool: Name, id: Option<u32> [?] }
    ToolResult "tool_result" { tool: Option<Name> [?], id: Option<u32> [?] }
    ToolError "tool_error" { kind "type": Option<Name> [?], subtype: Option<Name> [?], tool: Option<Name> [?] }
    ToolRetry "tool_retry" { tool: Name, retry: u32, delay_ms: u32 }
    SecureRefused "secure_input_refused" { field: Name, reason: Keyword }
    SecureInput "secure_input" { outcome: Keyword }

    Hook "hook_executed" { hook: Name }
    CompletionCheck "completion_check"
    ErrorHandled "agent_error_handled" { kind "type": Name, subtype: Option<Name> [?], field: Option<Name> [?], action: Keyword }
    ErrorUnhandled "error_unhandled" { kind "type": Name, subtype: Option<Name> [?], field: Option<Name> [?] }
    Escalation "escalation" { reason: String, priority: Keyword }
    TransferOutcome "transfer_outcome" { status: Keyword }
    ConstraintCheck "constraint_check" { line: usize, passed: bool }
    ConstraintWarning "constraint_warning" { line: usize }
    ConstraintRepeatLimit "constraint_repeat_limit" { count: u32 }

    IntentScores "intent_scores" { by: Keyword, intents: Vec<Name>, scores: ByField }
    IntentChosen "intent_chosen" { intent: Name }
    RouteCheck "handoff_condition_check" { to: Name, holds: bool }
    NoRoute "routing_no_match"
    Handoff "handoff" { from: Name, to: Name, return_expected "returnExpected": bool }
    HandoffRefused "handoff_completed" { to: Name, outcome: Keyword, reason: Keyword }
    Return "handoff_return_handler" { from: Name }
    ResumeIntent "resume_intent" { intent: Option<Name> [?] }
    DelegateStart "delegate_start" { to: Name }
    DelegateComplete "delegate_complete" { to: Name, outcome: Keyword, reason: Option<Keyword> [?] }
}

/// A value for each of some fields. It serialises masked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ByField(pub(crate) Vec<(Name, Value)>);

/// Which words of a reply gave a field its value, or why it got none.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub(crate) struct TracedReading {
    pub(crate) field: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) by: Option<Keyword>,
    /// Left out if the reply is sensitive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) words: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) refused: Option<Keyword>,
}

impl Event {
    /// Such as `validation_max_retries`.
    pub fn name(&self) -> &'static str {
        self.0.name_and_keys().0
    }

    /// Its other keys, in order.
    pub fn details(&self) -> impl Iterator<Item = (&'static str, Json)> {
        // Only a key that is not a string can fail, and there is none.
        let mut json = serde_json::to_value(self).unwrap_or_default();
        self.0.name_and_keys().1.iter().filter_map(move |&key| Some((key, json.get_mut(key)?.take())))
    }

    /// As [`Event::details`], with no value masked.
    pub(crate) fn revealed_details(&self) -> Map<String, Json> {
        let mut details: Map<_, _> = self.details().map(|(key, detail)| (key.to_owned(), detail)).collect();
        if let Traced::Collect { extracted, .. } = &self.0 {
            let values = extracted.0.iter().map(|(field, value)| (&**field, value.to_json_revealed()));
            details.insert("extracted".to_owned(), values.collect());
        }
        details
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut event = serializer.serialize_map(None)?;
        event.serialize_entry("event", self.name())?;
        self.0.write_details(&mut event)?;
        event.end()
    }
}

impl Serialize for ByField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(field, value)| (field, Masked(value))))
    }
}

#[cfg(test)]
mod tests {
    use super::Traced;

    #[test]
    fn the_manual_lists_every_event_with_its_keys() {
        let quoted = |cell: &'static str| cell.split('`').skip(1).step_by(2).collect::<Vec<_>>();
        let rows = include_str!("../../../docs/trace.md").lines().filter(|line| line.starts_with("| `"));
        let cells = rows.map(|row| row.split('|').map(quoted).collect::<Vec<_>>());
        let listed: Vec<_> = cells.map(|cells| (cells[1][0], cells[2].clone())).collect();
        let declared: Vec<_> = Traced::ALL.iter().map(|&(name, keys)| (name, keys.to_vec())).collect();
        assert_eq!(listed, declared);
    }
}
