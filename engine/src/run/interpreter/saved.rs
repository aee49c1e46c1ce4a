//! A session as JSON. It names agents, steps and blocks, so it still opens after edits elsewhere in the flow.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::state::{Conversation, State};
use crate::program::{Action, Agent, BlockId, Compiled, StepId};
use crate::run::agents::{AgentData, AgentFrame};
use crate::run::stack::{Frame, FrameState, Progress, SavedWait, Stack};
use crate::value::Name;

const VERSION: u32 = 1;
/// Where a frame stands when its block has run out.
const END: &str = "end";

/// Why a saved session cannot be opened. It never quotes the session's values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The text is not a saved session.
    #[error("not a saved session: it breaks the format at line {line}, column {column}")]
    #[non_exhaustive]
    Malformed {
        /// From 1.
        line: usize,
        /// From 1.
        column: usize,
    },
    /// A later release saved it.
    #[error("the session has format version {0}, and this release reads version {VERSION}: upgrade gatherflow")]
    Version(u32),
    /// The flow has changed, and no longer has this part, in which the session stands.
    #[error("the flow has changed since the session was saved: it no longer has {0}")]
    NoLongerFits(String),
}

impl From<serde_json::Error> for RestoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed { line: error.line(), column: error.column() }
    }
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<'a> {
    version: u32,
    fingerprint: Cow<'a, str>,
    conversation: Cow<'a, Conversation>,
    active: SavedAgent<'a>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parents: Vec<SavedAgent<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedAgent<'a> {
    agent: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<Name>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    frames: Vec<SavedFrame>,
    data: Cow<'a, AgentData>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedFrame {
    block: Name,
    /// The action's label, and how many with that label come before it in the block.
    at: (String, usize),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<FrameState<SavedWait>>,
}

pub(crate) fn save(program: &Compiled, state: &State) -> String {
    let is_live = state.conversation.may_go_on();
    let saved = Saved {
        version: VERSION,
        fingerprint: Cow::Borrowed(&program.fingerprint),
        conversation: Cow::Borrowed(&state.conversation),
        active: save_agent(program, &state.active, is_live),
        parents: state.parents.iter().map(|parent| save_agent(program, parent, is_live)).collect(),
    };
    // Every key is a string and every number finite, so this cannot fail.
    serde_json::to_string(&saved).unwrap_or_default()
}

fn save_agent<'a>(program: &Compiled, running: &'a AgentFrame, is_live: bool) -> SavedAgent<'a> {
    let agent = &program[running.agent];
    let save_frame = |frame: &Frame| {
        let actions = &agent[frame.block];
        let label = actions.get(frame.next).map_or(END, Action::label);
        let earlier = actions.iter().take(frame.next).filter(|action| action.label() == label).count();
        let block = agent.block_name(frame.block).cloned().unwrap_or_default();
        let FrameState { waiting, progress, bound } = frame.state.clone();
        let is_plain = waiting.is_none() && progress == Progress::Fresh && bound.is_none();
        let state = (!is_plain).then(|| FrameState { waiting: waiting.map(SavedWait::from), progress, bound });
        SavedFrame { block, at: (label.to_owned(), earlier), state }
    };
    SavedAgent {
        agent: agent.name.clone(),
        step: running.step.and_then(|step| agent.step(step)).map(|(name, _)| name.clone()),
        frames: running.stack.frames().filter(|_| is_live).map(save_frame).collect(),
        data: Cow::Borrowed(&running.data),
    }
}

pub(crate) fn restore(program: &Compiled, text: &str) -> Result<State, RestoreError> {
    let text = text.trim_start_matches('\u{feff}');
    let saved: Saved = serde_json::from_str(text).map_err(|error| match serde_json::from_str(text) {
        Ok(Header { version }) if version != VERSION => RestoreError::Version(version),
        _ => error.into(),
    })?;
    if saved.version != VERSION {
        return Err(RestoreError::Version(saved.version));
    }
    let is_live = saved.conversation.may_go_on();
    let parents = saved.parents.into_iter().map(|parent| restore_agent(program, parent, is_live));
    let state = State {
        parents: parents.collect::<Result<_, _>>()?,
        active: restore_agent(program, saved.active, is_live)?,
        conversation: saved.conversation.into_owned(),
    };
    if state.conversation.ending.is_none() && state.active.stack.waiting().is_none() {
        return Err(RestoreError::NoLongerFits("a place where the session waits".to_owned()));
    }
    Ok(state)
}

fn restore_agent(program: &Compiled, saved: SavedAgent, is_live: bool) -> Result<AgentFrame, RestoreError> {
    let gone = |what: &str, name: &str| RestoreError::NoLongerFits(format!("the {what} `{name}`"));
    let id = program.agent_named(&saved.agent).ok_or_else(|| gone("agent", &saved.agent))?;
    let agent = &program[id];
    let step = saved.step.as_ref().and_then(|name| agent.steps.get_index_of(name)).map(StepId);
    if let (Some(name), None, true) = (&saved.step, step, is_live) {
        return Err(gone("step", name));
    }
    let frames = saved.frames.into_iter().map(|frame| restore_frame(agent, frame)).collect::<Result<_, _>>()?;
    let stack = Stack::from_frames(frames).unwrap_or_else(|| Stack::new(agent.routines.start));
    Ok(AgentFrame { agent: id, step, stack, data: saved.data.into_owned() })
}

fn restore_frame(agent: &Agent, saved: SavedFrame) -> Result<Frame, RestoreError> {
    let SavedFrame { block: name, at: (label, earlier), state } = saved;
    let gone = |what: String| RestoreError::NoLongerFits(format!("{what} in `{name}` of the agent `{}`", agent.name));
    let (index, _, actions) = agent.blocks.get_full(&name).ok_or_else(|| gone("anything".to_owned()))?;
    let labels = actions.iter().map(Action::label).chain([END]).enumerate();
    let (next, _) = labels.filter(|(_, it)| *it == label).nth(earlier).ok_or_else(|| gone(format!("the `{label}`")))?;
    let Some(FrameState { waiting, progress, bound }) = state else {
        return Ok(Frame { next, ..Frame::new(BlockId(index)) });
    };
    let waiting = waiting.map(|wait| wait.at(actions.get(next))).transpose().map_err(gone)?;
    Ok(Frame { block: BlockId(index), next, state: FrameState { waiting, progress, bound } })
}
