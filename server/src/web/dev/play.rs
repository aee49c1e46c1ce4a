//! Plays the page's inputs, and describes where they lead.

use gatherflow_conformance::Conversation;
use gatherflow_engine::{Graph, NodeKind, Program, Request, Session, ToolRequest, Turn, inspect};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::flows::Version;
use crate::service::ServiceError;
use crate::web::prompt::PublicTurn;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScriptEntry {
    /// A line of `run --json`.
    request: Json,
    /// What the flow waited for when this was first sent. If an edited flow waits for something else, the playback stops.
    answers: Option<String>,
}

pub(super) struct PlayedInputs {
    /// The requests that were taken.
    pub(super) requests: Vec<Request>,
    /// Why the next request was not taken.
    pub(super) stopped: Option<String>,
    /// The last turn.
    pub(super) turn: Turn,
    /// The tool calls before it.
    pub(super) answered_calls: Vec<ToolRequest>,
    session: Session,
}

impl PlayedInputs {
    pub(super) fn new(program: &Program, entries: Vec<ScriptEntry>) -> Result<Self, ServiceError> {
        let mut entries = entries.into_iter();
        let Some(Request::Start(start)) = entries.next().map(|entry| Request::from_json(entry.request)).transpose()?
        else {
            return Err(ServiceError::invalid("the first entry must be a `start`"));
        };
        let (session, turn) = program.start(start.clone())?;
        let mut played =
            Self { requests: vec![Request::Start(start)], stopped: None, turn, answered_calls: Vec::new(), session };
        played.stopped = entries.find_map(|entry| played.take(entry).err());
        Ok(played)
    }

    fn take(&mut self, entry: ScriptEntry) -> Result<(), String> {
        let now_awaited = awaited(&self.turn);
        if let Some(answers) = entry.answers.filter(|answers| *answers != now_awaited) {
            return Err(format!("the flow now waits for {now_awaited}, and the next input was {answers}"));
        }
        let request = Request::from_json(entry.request).map_err(|refusal| refusal.to_string())?;
        let Request::Input(input, now) = request.clone() else { return Err("a conversation starts once".to_owned()) };
        let turn = self.session.send_at(input, now).map_err(|refusal| refusal.to_string())?;
        self.answered_calls.extend(std::mem::replace(&mut self.turn, turn).tool);
        self.requests.push(request);
        Ok(())
    }

    /// `is_bound` says that the server can make the pending call.
    pub(super) fn view(self, version: &Version, is_bound: bool) -> Result<Json, ServiceError> {
        let graph = version.program.graph();
        // A `Conversation` knows which inputs are secret, but keeps its session to itself.
        let conversation = Conversation::play(&version.program, self.requests);
        let exchanges = conversation.exchanges().iter().filter_map(|it| Some((it.answer.as_ref().ok()?, it.is_secret)));
        let edges = exchanges.clone().flat_map(|(turn, _)| &turn.edges);
        let taken: Vec<_> = edges.filter_map(|&index| Some((index, graph.edges.get(index)?))).collect();
        let shown: PublicTurn = serde_json::from_value(json!(self.turn))?;
        Ok(json!({
            "version": version.id,
            "exchanges": exchanges.map(|(turn, is_secret)| describe(&graph, turn, is_secret)).collect::<Vec<_>>(),
            "stopped": self.stopped,
            "awaits": awaited(&self.turn),
            "prompt": shown.prompt(&self.session),
            "bound": is_bound,
            "fields": fields(&self.session),
            "attempts": inspect::step_attempts(&self.session).map(|(used, limit)| json!({"used": used, "limit": limit})),
            "edges": taken.iter().map(|(index, _)| index).collect::<Vec<_>>(),
            "nodes": taken.iter().flat_map(|(_, edge)| [edge.from, edge.to]).collect::<Vec<_>>(),
            "current": current_node(&graph, &self.turn, taken.last().map(|(_, edge)| edge.to)),
        }))
    }
}

fn awaited(turn: &Turn) -> String {
    match (&turn.tool, &turn.asking) {
        _ if turn.awaits_transfer => "the outcome of a transfer".to_owned(),
        _ if turn.status.is_final() => "nothing".to_owned(),
        (Some(call), _) => format!("the result of `{}`", call.name),
        (None, Some(field)) if !turn.confirming.is_empty() => format!("a yes or no to `{field}`"),
        (None, Some(field)) => format!("an answer to `{field}`"),
        (None, None) => "a message".to_owned(),
    }
}

fn describe(graph: &Graph, turn: &Turn, is_secret: bool) -> Json {
    // The trace numbers the branch, but does not say that it has no condition.
    let first_edge = turn.edges.first().and_then(|&index| graph.edges.get(index));
    let took_else = first_edge.is_some_and(|edge| edge.label == "else");
    let mut turn = turn.clone();
    if let Some(call) = &mut turn.tool {
        call.args = call.masked_args.clone();
    }
    json!({"secret": is_secret, "took_else": took_else, "turn": turn})
}

/// The fields of the GATHER that waits, or the one of a SECURE_INPUT, with their retry counts.
fn fields(session: &Session) -> Vec<Json> {
    if let Some(inspect::Wait::Secure(field)) = inspect::wait(session) {
        let limit = field.max_attempts();
        return vec![json!({"name": field.name(), "filled": false, "failures": field.failures, "limit": limit})];
    }
    let slots = inspect::gathering(session).into_iter().flat_map(|gathering| gathering.slots);
    let describe = |slot: inspect::Slot| {
        let field = slot.field;
        json!({"name": field.name(), "filled": slot.is_filled, "failures": slot.failures, "limit": field.max_retries()})
    };
    slots.filter(|slot| slot.is_active).map(describe).collect()
}

/// The ending that was `reached`, else the step that the turn names.
fn current_node(graph: &Graph, turn: &Turn, reached: Option<usize>) -> Option<usize> {
    let is_ending = |&index: &usize| graph.nodes.get(index).is_some_and(|node| node.kind != NodeKind::Step);
    reached.filter(|_| turn.status.is_final()).filter(is_ending).or_else(|| {
        graph.nodes.iter().position(|node| {
            let is_named = turn.step.as_ref().is_none_or(|step| *step == node.name);
            node.kind == NodeKind::Step && node.agent == turn.agent && is_named
        })
    })
}
