//! What a random document means, apart from how it is written.

use serde_json::{Value as Json, json};

/// A field's name and type. No two have the same kind of value, so a value can be meant for only one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    /// An integer.
    Nights,
    /// A string with a regex rule.
    Permit,
    /// An enum.
    Room,
    /// An email with a regex rule.
    Email,
    /// A date in the future.
    Arrival,
    /// A string with an extraction pattern and a narrower rule.
    Ticket,
    /// A boolean.
    Insured,
    /// Free text.
    Town,
}

impl Slot {
    pub(super) const ALL: [Self; 8] =
        [Self::Nights, Self::Permit, Self::Room, Self::Email, Self::Arrival, Self::Ticket, Self::Insured, Self::Town];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Nights => "nights",
            Self::Permit => "permit",
            Self::Room => "room",
            Self::Email => "email",
            Self::Arrival => "arrival",
            Self::Ticket => "ticket",
            Self::Insured => "insured",
            Self::Town => "town",
        }
    }

    /// Another transcript with another such value puts it in doubt.
    pub(super) fn is_code(self) -> bool {
        matches!(self, Self::Permit | Self::Email | Self::Ticket)
    }

    /// A value between its two valid ones, if they have an order.
    pub(super) fn midpoint(self) -> Option<Json> {
        match self {
            Self::Nights => Some(json!(13)),
            Self::Arrival => Some(json!("2031-06-01")),
            _ => None,
        }
    }

    /// One of two valid values, as it is stored.
    pub(super) fn value(self, second: bool) -> Json {
        let values = match self {
            Self::Nights => [json!(12), json!(14)],
            Self::Permit => [json!("P1234"), json!("P5678")],
            Self::Room => [json!("attic"), json!("garden")],
            Self::Email => [json!("ada@example.org"), json!("bo@example.org")],
            Self::Arrival => [json!("2031-05-14"), json!("2031-06-20")],
            Self::Ticket => [json!("TK123"), json!("TK456")],
            Self::Insured => [json!(true), json!(false)],
            Self::Town => [json!("Hull"), json!("Leeds")],
        };
        values[usize::from(second)].clone()
    }

    /// A value of the right kind that the field refuses, and the reason.
    pub(super) fn refused(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Nights => Some(("12.5", "invalid_number")),
            Self::Email => Some(("cy@example.net", "invalid_value")),
            Self::Arrival => Some(("1965-03-24", "date_not_in_future")),
            Self::Ticket => Some(("TK999", "invalid_value")),
            _ => None,
        }
    }

    /// The reason when a reply holds nothing for the field.
    pub(super) fn unread(self) -> &'static str {
        match self {
            Self::Nights => "invalid_number",
            Self::Room => "invalid_option",
            Self::Email => "invalid_email",
            Self::Arrival => "invalid_date",
            Self::Insured => "invalid_boolean",
            Self::Permit | Self::Ticket | Self::Town => "invalid_value",
        }
    }
}

/// The variable that loops count in.
pub(super) const LAPS: &str = "laps";
/// The variable that a field is copied to.
pub(super) const COPY: &str = "copy";
/// The variable that `must_match` names. If it is set, it lists the first value of each slot that can be on file.
pub(super) const RECORD: &str = "record";
pub(super) const ON_FILE: [Slot; 4] = [Slot::Nights, Slot::Permit, Slot::Room, Slot::Ticket];
/// Steps that may be entered between two inputs.
pub(super) const MAX_ITERATIONS: u32 = 12;
/// Every authored message begins with this, and no built-in one does.
pub(super) const MARK: char = '~';

#[derive(Clone, Debug)]
pub(super) struct Document {
    pub(super) body: Body,
    pub(super) window: usize,
    /// Wherever these are gathered.
    pub(super) sensitive: Vec<Slot>,
    pub(super) handlers: Vec<Handler>,
    pub(super) complete_rules: Vec<Condition>,
    pub(super) has_record: bool,
    /// Where `CONVERSATION.repair` sends a request for a person.
    pub(super) on_person: Option<Target>,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Flow(Vec<Step>),
    TopLevel(Vec<Field>),
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) attempts: Option<(u32, Target)>,
    pub(super) writes: Writes,
    pub(super) check: Option<(Condition, Option<Target>)>,
    pub(super) presents: bool,
    pub(super) fields: Vec<Field>,
    pub(super) corrections: bool,
    pub(super) complete_when: Option<Condition>,
    pub(super) call: Option<Call>,
    pub(super) on_result: Vec<Branch>,
    /// The step has a `RESPOND`, which may print a field.
    pub(super) respond: Option<Option<Slot>>,
    pub(super) on_input: Vec<Branch>,
    pub(super) then: Option<Target>,
    pub(super) handlers: Vec<Handler>,
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub(super) on_failure: Option<Target>,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) slot: Slot,
    pub(super) need: Need,
    pub(super) has_prompt: bool,
    pub(super) has_retry_prompt: bool,
    pub(super) max_retries: Option<u32>,
    pub(super) infer: Option<Infer>,
    pub(super) confirmation: Confirmation,
    pub(super) limit: Option<Limit>,
    pub(super) has_help: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Confirmation {
    Auto,
    Always,
    Never,
}

/// Each lets in one of a slot's two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Min,
    Max,
    MustMatch,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Need {
    Required,
    Optional,
    Defaulted,
    ExtractOnly,
    /// Progressive, on this field.
    After(Slot),
    When(Condition),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Infer {
    pub(super) confidence: f64,
    pub(super) confirm: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Condition {
    IsSet(Slot),
    IsNotSet(Slot),
    /// It has its first value.
    Equals(Slot),
    LapsBelow(u32),
    InputIs(&'static str),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Writes {
    pub(super) clear: Vec<Slot>,
    pub(super) set: Option<Assignment>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Assignment {
    /// Gives the field its first value.
    Fill(Slot),
    CountLap,
    Copy(Slot),
}

#[derive(Clone, Debug)]
pub(super) struct Branch {
    /// `ELSE` has none.
    pub(super) condition: Option<Condition>,
    pub(super) writes: Writes,
    pub(super) responds: bool,
    pub(super) target: Option<Target>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    Step(usize),
    Complete,
    Escalate,
}

#[derive(Clone, Debug)]
pub(super) struct Handler {
    pub(super) kind: &'static str,
    pub(super) subtype: Option<&'static str>,
    pub(super) set: Option<Assignment>,
    pub(super) responds: bool,
    pub(super) retries: u32,
    pub(super) backoff: &'static str,
    pub(super) then: Option<Recovery>,
}

/// A handler's `RETRY_DELAY`.
pub(super) const RETRY_DELAY: u32 = 100;
/// A handler's `RETRY_MAX_DELAY`.
pub(super) const RETRY_MAX_DELAY: u32 = 350;

#[derive(Clone, Copy, Debug)]
pub(super) enum Recovery {
    Continue,
    RetryStep,
    Backtrack(usize),
    Complete,
    Escalate { has_reason: bool },
    Handoff,
}

/// The reason of an `ESCALATE` that gives one.
pub(super) const ESCALATION_REASON: &str = "Needs a person";

pub(super) fn record() -> Json {
    ON_FILE.iter().map(|slot| slot.value(false)).collect()
}

pub(super) fn step_name(index: usize) -> String {
    format!("step{index}")
}

/// The message written at `place`.
pub(super) fn message(place: &str) -> String {
    format!("{MARK}{place}")
}
