//! One agent: its steps, and what applies in all of them.

use std::ops::Index;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Action, Callable, ExternalTable, Field, Gather, Messages, NodeId, Path, RepairPolicies, Voice, Writers};
use crate::expr::{Condition, Expr};
use crate::source::Span;
use crate::speech::SpokenAs;
use crate::understand::{Intents, Phrases};
use crate::value::{Mask, Name, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlockId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StepId(pub(crate) usize);

#[derive(Debug, Default)]
pub(crate) struct Agent {
    pub(crate) name: Name,
    pub(crate) span: Span,
    pub(crate) is_supervisor: bool,
    pub(crate) has_flow: bool,
    pub(crate) settings: Settings,
    /// Named by their place in the document, such as `step ask/on_input 1`. Saved sessions hold these names.
    pub(crate) blocks: IndexMap<Name, Vec<Action>>,
    /// An agent with no FLOW has one, which turns do not name.
    pub(crate) steps: IndexMap<Name, Step>,
    pub(crate) routines: Routines,
    pub(crate) top_level: Vec<Field>,
    pub(crate) guards: IndexMap<Name, Guard>,
    /// Some field has `satisfied_by`, so it matters which variables hold a tool's result.
    pub(crate) tracks_provenance: bool,
    /// Every field's name: a handoff passes these only on request.
    pub(crate) gathered: IndexSet<Name>,
    /// How each field's variable is said. `Plain` for one that the agent only sets.
    pub(crate) spoken: IndexMap<Name, SpokenAs>,
    /// Names that the caller may bind and the flow never writes, so `vars` leaves them out.
    pub(crate) unlisted: Vec<&'static str>,
    pub(crate) digressions: Vec<Digression>,
    pub(crate) button_handlers: Vec<ButtonHandler>,
    pub(crate) repairs: RepairPolicies,
    /// The conditions outside its steps that read `input`. Words that one of them tests for are no request to the line.
    pub(crate) input_tests: Vec<Condition>,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) tools: IndexMap<Name, Callable>,
    pub(crate) tables: Vec<ExternalTable>,
    pub(crate) memory: Memory,
    pub(crate) human: HumanHandover,
    pub(crate) intents: Option<Intents>,
    pub(crate) messages: Messages,
    pub(crate) voice: Voice,
}

impl Agent {
    /// The language of its own texts.
    pub(crate) fn written_in(&self) -> &str {
        self.settings.language.as_deref().unwrap_or(crate::language::DEFAULT.tag())
    }

    pub(crate) fn step(&self, id: StepId) -> Option<(&Name, &Step)> {
        self.steps.get_index(id.0)
    }

    /// The recogniser's confidence below which a reading is doubtful. A field's `ASR` block wins over the agent's.
    pub(crate) fn min_confidence(&self, field: Option<&Field>) -> f64 {
        const DEFAULT: f64 = 0.5;
        let mut layers = field.map(|field| &field.voice).into_iter().chain([&self.voice]);
        layers.find_map(|voice| voice.hearing.as_ref()?.asr.min_confidence).unwrap_or(DEFAULT)
    }

    pub(crate) fn block_name(&self, id: BlockId) -> Option<&Name> {
        self.blocks.get_index(id.0).map(|(name, _)| name)
    }
}

impl Index<BlockId> for Agent {
    type Output = [Action];

    fn index(&self, id: BlockId) -> &[Action] {
        self.blocks.get_index(id.0).map_or(&[], |(_, actions)| actions)
    }
}

/// `EXECUTION` and `LANGUAGE`.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) language: Option<Name>,
    pub(crate) history_window: usize,
    pub(crate) max_flow_iterations: u32,
    pub(crate) tool_timeout_ms: Option<u32>,
    pub(crate) idle_timeout_ms: Option<u32>,
    pub(crate) inline_gather: bool,
    pub(crate) guardrail_builtins: bool,
    pub(crate) recheck_triggers_after_tools: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: None,
            history_window: 2,
            max_flow_iterations: 100,
            tool_timeout_ms: None,
            idle_timeout_ms: None,
            inline_gather: false,
            guardrail_builtins: false,
            recheck_triggers_after_tools: false,
        }
    }
}

/// The blocks that the runtime starts by itself.
#[derive(Debug, Default)]
pub(crate) struct Routines {
    /// `before_agent`, `ON_START` and the entry step, for the agent that a conversation starts in.
    pub(crate) start: BlockId,
    /// The same without `ON_START`, for an agent that is handed to.
    pub(crate) activate: BlockId,
    /// Goes to the entry step.
    pub(crate) enter: BlockId,
    /// Waits, then enters the current step again.
    pub(crate) halted: BlockId,
    /// What precedes the reading of a message, and then [`Action::Read`].
    pub(crate) before_reading: Option<BlockId>,
    /// Triggers and constraints.
    pub(crate) after_reading: Option<BlockId>,
    pub(crate) triggers: Option<BlockId>,
    pub(crate) entry_check: Option<BlockId>,
    pub(crate) after_turn: Option<BlockId>,
    pub(crate) after_agent: Option<BlockId>,
    pub(crate) complete_rules: Option<BlockId>,
    /// Where an edge to `COMPLETE` leads: routes, constraints, rules.
    pub(crate) completion: BlockId,
    /// Waits after a rule with `TERMINAL: false`, then starts the FLOW again.
    pub(crate) restart: BlockId,
    pub(crate) silence_exhausted: SilenceOutcome,
}

/// What follows the last silence that a policy allows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SilenceOutcome {
    pub(crate) block: BlockId,
    /// False if it goes to a step, which needs no built-in goodbye.
    pub(crate) leaves_call: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Step {
    pub(crate) span: Span,
    pub(crate) node: NodeId,
    pub(crate) body: BlockId,
    pub(crate) gather: Option<Arc<Gather>>,
    pub(crate) attempts: Option<Attempts>,
    pub(crate) digressions: Vec<Digression>,
    /// As [`Agent::input_tests`], for this step alone.
    pub(crate) input_tests: Vec<Condition>,
    /// One of its expressions reads `intent`.
    pub(crate) reads_intent: bool,
    pub(crate) sub_intents: Vec<Digression>,
    pub(crate) button_handlers: Vec<ButtonHandler>,
    pub(crate) voice: Voice,
    pub(crate) silence_exhausted: Option<SilenceOutcome>,
}

#[derive(Debug)]
pub(crate) struct Attempts {
    pub(crate) limit: u32,
    /// As the trace names it.
    pub(crate) target: Name,
    pub(crate) on_exhausted: BlockId,
}

/// A digression or a sub-intent.
#[derive(Debug)]
pub(crate) struct Digression {
    pub(crate) intent: Name,
    pub(crate) keywords: Vec<String>,
    /// The keywords and the intent's own words.
    pub(crate) phrases: Phrases,
    pub(crate) condition: Option<Condition>,
    pub(crate) body: BlockId,
}

#[derive(Debug)]
pub(crate) struct ButtonHandler {
    pub(crate) id: Name,
    pub(crate) condition: Option<Condition>,
    pub(crate) body: BlockId,
}

/// What holds for every write to one variable.
#[derive(Debug, Default)]
pub(crate) struct Guard {
    pub(crate) writers: Writers,
    pub(crate) mask: Option<Mask>,
    /// Paths below the variable that `MEMORY` marks as sensitive.
    pub(crate) hidden: Vec<Path>,
}

#[derive(Debug)]
pub(crate) struct Constraint {
    /// The name under which the session counts its breaks.
    pub(crate) name: Name,
    pub(crate) demand: Demand,
    pub(crate) condition: Condition,
    pub(crate) when: Option<Condition>,
    pub(crate) scope: ConstraintScope,
    /// It is skipped while any of these is unset.
    pub(crate) needs: Vec<Path>,
    pub(crate) on_fail: BlockId,
    /// False under `THEN: continue`.
    pub(crate) checks_again: bool,
    /// After this many breaks, the next runs the block instead.
    pub(crate) limit: Option<(u32, BlockId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Demand {
    Require,
    Restrict,
    Warn,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ConstraintScope {
    Always,
    Calling(Name),
    Responding,
}

#[derive(Debug, Default)]
pub(crate) struct Memory {
    pub(crate) initial: Vec<(Path, Value)>,
    pub(crate) reset_each_step: Vec<(Path, Value)>,
    pub(crate) reset_each_activation: Vec<(Path, Value)>,
    pub(crate) remember: Vec<RememberRule>,
}

#[derive(Debug)]
pub(crate) struct RememberRule {
    pub(crate) when: Option<Condition>,
    pub(crate) value: Expr,
    pub(crate) path: Path,
    pub(crate) ttl: Option<Value>,
}

/// What the `ESCALATE` section adds to every escalation.
#[derive(Debug, Default)]
pub(crate) struct HumanHandover {
    pub(crate) context: Vec<Path>,
    /// The first whose condition holds, or that has none.
    pub(crate) routing: Vec<(Option<Condition>, Expr)>,
    /// The `queue` of each of those that has one. None if it is a template.
    pub(crate) queues: Vec<Option<String>>,
    pub(crate) on_no_answer: Option<BlockId>,
}

/// The variable that says why a transfer went unanswered.
pub(crate) const TRANSFER_STATUS: &str = "_transfer_status";

/// The variable that a `SET` changes the conversation's language by.
pub(crate) const LANGUAGE: &str = "language";
