//! What the engine and the server say when a flow gives no words of its own.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Accepted, Language, Spoken};
use crate::value::{Decimal, Value};

/// A message that `MESSAGES` can replace. A field is named by its label.
#[derive(Clone, Debug)]
pub(crate) enum BuiltIn {
    Prompt {
        field: String,
    },
    Rejected(Reason),
    /// Each field with its value, in words.
    ConfirmInferred {
        values: Vec<(String, String)>,
    },
    SuggestEntry {
        value: Value,
    },
    /// A value from the answer to its field's question. Each `value` below is already in words.
    ReadBack {
        field: String,
        value: String,
    },
    /// A value from the answer to another question.
    ReadBackOther {
        field: String,
        value: String,
    },
    /// The next likeliest value, after a no.
    ReadBackNext {
        field: String,
        value: String,
    },
    /// Stands for the read-back of a sensitive value.
    ConfirmHidden {
        field: String,
    },
    /// Asks which of two values was meant.
    Choice {
        values: String,
    },
    /// `names_field`: the part that is known came in the answer to another question.
    AskForRest {
        lacking: Lacking,
        field: String,
        names_field: bool,
    },
    /// `reason` is `TooLow` or `TooHigh`. `is_moment`: the bound is a day or a time.
    OutOfBounds {
        reason: Reason,
        bound: String,
        is_moment: bool,
    },
    InviteSpelling,
    InviteKeypad,
    Corrected {
        fields: Vec<String>,
    },
    DependentsCleared {
        fields: Vec<String>,
    },
    MoreNeeded,
    /// The tool's declared name, and each argument with its value, as shown.
    ConfirmTool {
        tool: String,
        arguments: Vec<(String, String)>,
    },
    Error,
    ConstraintBlocked,
    Escalation {
        reason: Value,
        priority: Value,
    },
    Handoff {
        target: Value,
    },
    Complete,
    OutOfScope,
    /// Asks which of these intents a request is about.
    ChooseIntent {
        intents: String,
    },
    NoInput,
    NoInputExhausted,
    TakeYourTime,
    /// `range` is the field's bounds, in words.
    Help {
        accepted: Accepted,
        range: Option<String>,
    },
    CannotGoBack,
    /// Answers the first request for a person. A yes means to go on.
    OfferToGoOn,
    ConfirmStop,
    Goodbye,
}

impl BuiltIn {
    /// Its key in `MESSAGES`.
    pub(crate) fn key(&self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::Prompt { .. } => "gather_prompt",
            Self::Rejected(reason) | Self::OutOfBounds { reason, .. } => {
                return format!("gather_{}", reason.name()).into();
            }
            Self::ConfirmInferred { .. } => "gather_inference_confirmation",
            Self::SuggestEntry { .. } => "gather_lookup_suggestion",
            Self::ReadBack { .. } => "gather_read_back",
            Self::ReadBackOther { .. } => "gather_read_back_other",
            Self::ReadBackNext { .. } => "gather_read_back_next",
            Self::ConfirmHidden { .. } => "gather_read_back_hidden",
            Self::Choice { .. } => "gather_choice",
            Self::AskForRest { lacking, .. } => lacking.key(),
            Self::InviteSpelling => "gather_invite_spelling",
            Self::InviteKeypad => "gather_invite_keypad",
            Self::Corrected { .. } => "gather_correction_applied",
            Self::DependentsCleared { .. } => "gather_correction_dependents_cleared",
            Self::MoreNeeded => "gather_more_needed",
            Self::ConfirmTool { .. } => "tool_confirmation_request",
            Self::Error => "error_default",
            Self::ConstraintBlocked => "constraint_blocked",
            Self::Escalation { .. } => "escalation_format",
            Self::Handoff { .. } => "handoff_message",
            Self::Complete => "conversation_complete",
            Self::OutOfScope => "out_of_scope",
            Self::ChooseIntent { .. } => "intent_choice",
            Self::NoInput => "no_input",
            Self::NoInputExhausted => "no_input_exhausted",
            Self::TakeYourTime => "repair_wait",
            Self::Help { .. } => "repair_help",
            Self::CannotGoBack => "repair_cannot_go_back",
            Self::OfferToGoOn => "repair_person_offer",
            Self::ConfirmStop => "repair_stop_check",
            Self::Goodbye => "repair_stopped",
        })
    }

    /// The names that a replacement can read.
    pub(crate) fn placeholders(&self, language: &dyn Language) -> Vec<(&'static str, Value)> {
        let word = |wording| Value::from(language.word(wording));
        match self {
            Self::Prompt { field } => vec![("fields", field.as_str().into())],
            Self::ConfirmInferred { values } => vec![("fields", word(Wording::Values(values)))],
            Self::SuggestEntry { value } => vec![("value", value.clone())],
            Self::ReadBack { field, value }
            | Self::ReadBackOther { field, value }
            | Self::ReadBackNext { field, value } => {
                vec![("field", field.as_str().into()), ("value", value.as_str().into())]
            }
            Self::ConfirmHidden { field } | Self::AskForRest { field, .. } => vec![("field", field.as_str().into())],
            Self::Choice { values } => vec![("values", values.as_str().into())],
            Self::ChooseIntent { intents } => vec![("values", intents.as_str().into())],
            Self::OutOfBounds { bound, .. } => vec![("bound", bound.as_str().into())],
            Self::Corrected { fields } => vec![("fields", word(Wording::Fields(fields)))],
            Self::DependentsCleared { fields } => vec![("cleared_fields", word(Wording::Fields(fields)))],
            Self::ConfirmTool { tool, arguments } => {
                vec![
                    ("action_suffix", word(Wording::ToolAction(tool))),
                    ("details", word(Wording::ToolDetails(arguments))),
                ]
            }
            Self::Escalation { reason, priority } => vec![("reason", reason.clone()), ("priority", priority.clone())],
            Self::Help { .. } => vec![("accepted", language.message(self).into())],
            Self::Handoff { target } => vec![("target", target.clone())],
            _ => Vec::new(),
        }
    }
}

/// The part of a value that is still to be given.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lacking {
    HalfOfDay,
    Time,
    Day,
    DayOfMonth,
    DayAndMonth,
    Year,
    FirstName,
    Surname,
    /// The rest of a code or a number.
    Rest,
}

impl Lacking {
    fn key(self) -> &'static str {
        match self {
            Self::HalfOfDay => "gather_ask_half_of_day",
            Self::Time => "gather_ask_time",
            Self::Day => "gather_ask_day",
            Self::DayOfMonth => "gather_ask_day_of_month",
            Self::DayAndMonth => "gather_ask_day_and_month",
            Self::Year => "gather_ask_year",
            Self::FirstName => "gather_ask_first_name",
            Self::Surname => "gather_ask_surname",
            Self::Rest => "gather_ask_rest",
        }
    }
}

/// What the user is told about a rejected reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    InvalidValue,
    InvalidNumber,
    InvalidCurrency,
    InvalidBoolean,
    InvalidDate,
    InvalidTime,
    InvalidEmail,
    InvalidPhone,
    InvalidOption,
    DateNotInFuture,
    DateNotInPast,
    TooLow,
    TooHigh,
    /// It is not the value on file.
    Mismatch,
    /// The reading is in doubt, and no read-back settled it.
    Unsure,
    /// The user said no to the read-back.
    Refused,
}

impl Reason {
    /// Its message is `gather_<name>`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::InvalidValue => "invalid_value",
            Self::InvalidNumber => "invalid_number",
            Self::InvalidCurrency => "invalid_currency",
            Self::InvalidBoolean => "invalid_boolean",
            Self::InvalidDate => "invalid_date",
            Self::InvalidTime => "invalid_time",
            Self::InvalidEmail => "invalid_email",
            Self::InvalidPhone => "invalid_phone",
            Self::InvalidOption => "invalid_option",
            Self::DateNotInFuture => "date_not_in_future",
            Self::DateNotInPast => "date_not_in_past",
            Self::TooLow => "too_low",
            Self::TooHigh => "too_high",
            Self::Mismatch => "mismatch",
            Self::Unsure => "unsure",
            Self::Refused => "refused",
        }
    }
}

/// A part of a message that each language puts in its own way.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wording<'a> {
    /// An option of a form's boolean field.
    YesOrNo(bool),
    /// A whole number as a rank: `3rd`.
    Ordinal(Decimal),
    /// A number with this many decimals, in groups of thousands.
    Grouped {
        number: Decimal,
        decimals: usize,
    },
    /// The abbreviation of a month, from 1 to 12.
    ShortMonth(u32),
    Spoken(Spoken<'a>),
    /// The labels of some fields.
    Fields(&'a [String]),
    /// Labels, each with its value.
    Values(&'a [(String, String)]),
    /// What names the tool in the question that asks for leave to call it.
    ToolAction(&'a str),
    /// The call's arguments, as that question lists them.
    ToolDetails(&'a [(String, String)]),
    /// What a made-up user says. It is empty if the language reads no such words.
    Reply(Phrase<'a>),
}

/// Something that a user may say, for a verifier to say in the conversation's language.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Phrase<'a> {
    Yes,
    No,
    /// An empty list.
    Nothing,
    /// A request to the line, by its name in the trace.
    Request(&'a str),
    Between(&'a str, &'a str),
    AtLeast(&'a str),
    AtMost(&'a str),
    /// A value for the field with this label.
    Stated {
        label: &'a str,
        value: &'a str,
    },
    /// A value in place of an earlier one.
    Correction(&'a str),
}

/// What a server says to a caller on its own account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The call cannot go on.
    CallFailed,
    /// Nobody answered a transfer.
    TransferFailed,
    /// Speech cannot be recognised, so the question that follows takes only keys.
    UseKeypad,
}
