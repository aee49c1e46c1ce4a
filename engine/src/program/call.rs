//! A `CALL`, and the `ON_ERROR` handlers that catch failures.

use super::{BlockId, Branch, Tool};
use crate::expr::{Condition, Expr};
use crate::value::Name;

#[derive(Debug)]
pub(crate) struct CallSite {
    pub(crate) tool: Name,
    pub(crate) arguments: Vec<(Name, Expr)>,
    /// `AS`.
    pub(crate) result: Option<Name>,
    pub(crate) when: Option<Condition>,
    pub(crate) on_success: Option<BlockId>,
    pub(crate) recovery: Recovery,
}

/// What a failed call leads to.
#[derive(Debug)]
pub(crate) enum Recovery {
    /// In `ON_START` and hooks: this block, if any, with no handler consulted.
    Fixed(Option<BlockId>),
    Handled {
        /// Best match first, the step's before the agent's.
        handlers: Vec<Handler>,
        on_fail: Vec<Branch>,
        /// The step's `ON_RESULT` reads `success` or `error`.
        result_sees_failure: bool,
    },
}

/// A declared tool, with what it does after each outcome.
#[derive(Debug)]
pub(crate) struct Callable {
    pub(crate) tool: Tool,
    pub(crate) on_result: Option<BlockId>,
    pub(crate) on_error: Option<BlockId>,
    /// For each required parameter that is also a top-level field, the block that asks for it.
    pub(crate) asks: Vec<(Name, BlockId)>,
}

/// One `ON_ERROR` entry, as it applies to one kind of error in one step.
#[derive(Clone, Debug)]
pub(crate) struct Handler {
    pub(crate) catches: Catches,
    pub(crate) is_the_steps: bool,
    /// `SET`, then `RESPOND`.
    pub(crate) body: BlockId,
    pub(crate) retry: Retry,
    /// The name of its `THEN`, for the trace.
    pub(crate) action: &'static str,
    pub(crate) then: BlockId,
}

impl Handler {
    pub(crate) const CONTINUE: &str = "continue";
}

#[derive(Clone, Debug)]
pub(crate) struct Catches {
    /// In lower case; `default` has none.
    pub(crate) kind: Option<Name>,
    pub(crate) subtypes: Vec<Name>,
}

impl Catches {
    pub(crate) const VALIDATION: &str = "validation_error";
    pub(crate) const MAX_RETRIES: &str = "max_retries_exceeded";
    pub(crate) const NO_OPTIONS: &str = "no_options";
    pub(crate) const ROUTING: &str = "routing_error";
    pub(crate) const TOOL: &str = "tool_error";
    pub(crate) const KINDS: [&str; 6] =
        [Self::VALIDATION, Self::TOOL, Self::ROUTING, "llm_error", "timeout_error", "unknown_error"];

    pub(crate) fn matches(&self, kind: &str, subtype: Option<&str>) -> bool {
        let is_subtype = |listed: &Name| subtype.is_some_and(|subtype| listed.eq_ignore_ascii_case(subtype));
        self.kind.as_deref().is_none_or(|own| own == kind)
            && (self.subtypes.is_empty() || self.subtypes.iter().any(is_subtype))
    }

    /// Such as `tool_error: rate_limit`.
    pub(crate) fn label(&self) -> String {
        let kind = self.kind.as_deref().unwrap_or("default");
        if self.subtypes.is_empty() { kind.to_owned() } else { format!("{kind}: {}", self.subtypes.join(", ")) }
    }

    /// Lower wins: by subtype, by type, `default`.
    pub(crate) fn rank(&self) -> u8 {
        match (&self.kind, self.subtypes.is_empty()) {
            (_, false) => 0,
            (Some(_), true) => 1,
            (None, true) => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Retry {
    pub(crate) times: u32,
    pub(crate) delay_ms: u32,
    pub(crate) backoff: Backoff,
    pub(crate) max_delay_ms: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Backoff {
    Fixed,
    Linear,
    Exponential,
}

impl Retry {
    /// The wait before retry number `retry`, counted from 1.
    pub(crate) fn delay_before(self, retry: u32) -> u32 {
        let factor = match self.backoff {
            Backoff::Fixed => 1,
            Backoff::Linear => retry,
            Backoff::Exponential => 2u32.saturating_pow(retry.saturating_sub(1)),
        };
        self.delay_ms.saturating_mul(factor).min(self.max_delay_ms)
    }
}
