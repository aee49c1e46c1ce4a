//! A session's state, for a search that has to know when two sessions will behave alike.
//!
//! Each part is destructured in full, so a field that is added to the session does not compile until it is dealt with here.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;

use super::outline::{Outline, WaitPoints, WaitSite};
use crate::program::{Action, Agent, AgentId, Compiled, Gather, Program, Role};
use crate::run::{
    AgentData, AgentFrame, Conversation, Environment, Frame, OnCompletion, PastMessage, Progress, ShownForm, Stage,
    State, Wait,
};
use crate::session::Session;
use crate::understand::{Caller, Standing, Utterance};
use crate::value::{Name, Value};

/// One agent at work: the active one, or one that waits for it.
#[derive(Clone, Copy)]
pub struct AgentState<'a>(&'a AgentFrame);

/// The active one is last.
pub fn agents(session: &Session) -> impl DoubleEndedIterator<Item = AgentState<'_>> {
    let state = &*session.state;
    state.parents.iter().chain([&state.active]).map(AgentState)
}

impl<'a> AgentState<'a> {
    pub fn number(self) -> usize {
        self.0.agent.0
    }

    /// Where it waits. There are several places if the outline has several copies of its block.
    pub fn wait_points(self, outline: &Outline) -> &[WaitPoints] {
        let (top, is_for_user) = (self.0.stack.top(), matches!(self.0.stack.waiting(), Some(Wait::User(_))));
        let site = WaitSite { agent: self.0.agent, step: self.0.step, block: top.block, action: top.next, is_for_user };
        outline.waits.get(&site).map_or(&[], Vec::as_slice)
    }

    /// Of its variables, and of what its running blocks bind, such as `error`.
    pub fn names(self) -> impl Iterator<Item = &'a Name> {
        let bound = self.0.stack.frames().filter_map(|frame| frame.state.bound.as_ref());
        self.0.data.vars.iter().map(|(name, _)| name).chain(bound.map(|(name, _)| name))
    }

    /// With nothing masked.
    pub fn variable(self, name: &str) -> Option<Json> {
        let mut bound = self.0.stack.frames().rev().filter_map(|frame| frame.state.bound.as_ref());
        let (bound, own) = (bound.find(|(own, _)| &**own == name).map(|(_, value)| value), self.0.data.vars.get(name));
        if name == "result" { bound.or(own) } else { own.or(bound) }.map(Value::to_json_revealed)
    }

    pub fn is_from_tool(self, name: &str) -> bool {
        self.0.data.vars.is_from_tool(name)
    }

    pub fn is_sensitive(self, name: &str) -> bool {
        self.0.data.vars.get(name).is_some_and(Value::is_sensitive)
    }
}

/// What the rest of a conversation may read of the engine's own state.
#[derive(Clone, Copy, Debug, Default)]
pub struct StillRead {
    /// The count of failures that conditions tell apart up to, if they read failures at all.
    pub failures: Option<u32>,
    /// Likewise for how often a constraint has broken.
    pub breaks: u32,
    pub intent: bool,
    /// A field may be inferred from earlier messages.
    pub inferences: bool,
}

/// Writes all of a session's state that can change what happens next, but for its variables.
pub struct KeyWriter {
    /// Those that do not reset their fields' counts on entry.
    lasting_gathers: Vec<(AgentId, Arc<Gather>)>,
    inferring_gathers: Vec<Arc<Gather>>,
}

struct Key<'a>(&'a mut Vec<u8>);

impl Key<'_> {
    /// JSON delimits itself, so two different sequences of parts never give the same bytes.
    fn add(&mut self, part: impl Serialize) {
        // Writing to memory cannot fail, and every map here has texts for keys.
        let _ = serde_json::to_writer(&mut *self.0, &(part,));
    }
}

impl KeyWriter {
    pub fn new(program: &Program) -> Self {
        let agents = program.0.agents.values().enumerate();
        let all = agents.flat_map(|(id, agent)| gathers(agent).map(move |gather| (AgentId(id), Arc::clone(gather))));
        let infers = |gather: &Arc<Gather>| gather.fields.values().any(|field| field.infer.is_some());
        Self {
            lasting_gathers: all.clone().filter(|(_, gather)| gather.role != Role::Step).collect(),
            inferring_gathers: all.map(|(_, gather)| gather).filter(infers).collect(),
        }
    }

    /// The counts of failures that only a field's limit reads go to `counts`, and all else to `bytes`.
    pub fn write(&self, session: &Session, read: StillRead, bytes: &mut Vec<u8>, counts: &mut Vec<u8>) {
        let Session { program, state, secrets } = session;
        let State { conversation, active, parents } = &**state;
        let key = &mut Key(bytes);
        for running in parents.iter().chain([active]) {
            self.add_agent(&program.0, running, read, key, &mut Key(counts));
        }
        // The clock and the seed are the same throughout a search, and call ids decide nothing.
        let Conversation {
            environment,
            sent,
            silences,
            repairs,
            intent_choice,
            window,
            lingering,
            exchange,
            ending,
            awaits_transfer,
        } = conversation;
        let Environment { now, random: _, channel, locale, model, intent_model, watch: _ } = environment;
        let (shown, form) = sent.shown();
        let offers: Vec<_> = sent.pressable().map(|offer| (&offer.id, &offer.value)).collect();
        let (shown, earlier) = offers.split_at(shown.len());
        let offers = (shown, sorted(earlier.iter()));
        let form = form.filter(|form| matches!(form, ShownForm::CollectData(_)));
        // Nothing that follows an unanswered transfer can read what the person was to be told.
        let ending = ending.as_ref().filter(|_| !awaits_transfer);
        key.add((channel, locale, silences, repairs.key(), model, offers, form, lingering, ending, secrets.len()));
        key.add((intent_choice, intent_model));
        if read.inferences {
            let matters = |heard: &&PastMessage| self.is_inferred_from(heard, Caller { now: *now, locale });
            let window = window.iter().map(|heard| Some(heard).filter(matters));
            key.add(window.skip_while(Option::is_none).collect::<Vec<_>>());
        }
        let mut exchange = exchange.clone();
        let is_read = program.0.agents.values().any(|agent| agent.intents.is_some());
        if let Some(message) = exchange.message.as_mut().filter(|message| message.stage != Stage::Unread && !is_read) {
            message.text = Name::default();
        }
        key.add(exchange);
    }

    fn add_agent(&self, program: &Compiled, running: &AgentFrame, read: StillRead, key: &mut Key, unread: &mut Key) {
        let AgentFrame { agent: id, step, stack, data } = running;
        // The search tells variables apart for itself.
        let AgentData {
            vars: _,
            failures,
            attempts,
            unsettled,
            gathering,
            breaks,
            delegated,
            tried_transfers,
            intent,
            intent_at_handoff,
            on_completion,
        } = data;
        let agent = &program[*id];
        key.add((id.0, step.map(|step| step.0), stack.depth()));
        stack.frames().for_each(|frame| add_frame(frame, read, key));

        // A count matters up to its field's limit, and only until its step is left, unless the flow reads it.
        let own = step.and_then(|step| agent.step(step)?.1.gather.as_deref());
        let lasting = self.lasting_gathers.iter().filter(|(owner, _)| owner == id).map(|(_, gather)| &**gather);
        let counts = failures.iter().filter_map(|(name, failures)| {
            let limits = own.into_iter().chain(lasting.clone()).filter_map(|it| it.fields.get(name)?.max_retries);
            let count = failures.count.min(limits.map(|(limit, _)| limit).fold(read.failures.unwrap_or(0), u32::max));
            let details = read.failures.map(|_| (failures.exceeded, &failures.reason));
            (count > 0 || details.is_some()).then_some((name, count, details))
        });
        if read.failures.is_some() {
            key.add(sorted(counts))
        } else {
            unread.add(sorted(counts))
        }

        let limit = |name: &Name| agent.constraints.iter().find(|rule| rule.name == *name).and_then(|rule| rule.limit);
        let ceiling = |name| limit(name).map_or(0, |(limit, _)| limit).max(read.breaks);
        let breaks = breaks.iter().map(|(name, count)| (name, ceiling(name).min(*count)));
        key.add(sorted(breaks.filter(|(_, count)| *count > 0)));
        let on_completion = match on_completion {
            OnCompletion::End => 0,
            OnCompletion::Return => 1,
            OnCompletion::Report(_) => 2,
        };
        key.add((
            sorted(attempts.iter()),
            unsettled.key(),
            gathering,
            sorted(delegated.iter()),
            tried_transfers,
            read.intent.then_some((intent, intent_at_handoff)),
            on_completion,
        ));
    }

    fn is_inferred_from(&self, heard: &PastMessage, caller: Caller) -> bool {
        let text = heard.unspent();
        let message = Utterance::in_language(&text, caller.language());
        self.inferring_gathers.iter().any(|gather| {
            let inferring: Vec<_> = gather.fields.values().map(|field| field.infer.is_some()).collect();
            !gather.reader.infer(&message, &vec![Standing::Open; inferring.len()], &inferring, caller).is_empty()
        })
    }
}

fn add_frame(Frame { block, next, state }: &Frame, read: StillRead, key: &mut Key) {
    let mut state = state.clone();
    if let Progress::Calling(call) = &mut state.progress {
        call.id = 0;
        // An approval sends the arguments as they were when it was asked for.
        if !matches!(state.waiting, Some(Wait::User(_))) {
            call.arguments.clear();
        }
    }
    if let Some((_, count)) = state.bound.as_mut().filter(|(name, _)| &**name == "_abl_constraint_fail_count") {
        *count = count.as_number().map(|count| count.min(read.breaks.into())).into();
    }
    key.add((block.0, next, state));
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

fn gathers(agent: &Agent) -> impl Iterator<Item = &Arc<Gather>> + Clone {
    agent.blocks.values().flatten().filter_map(|action| if let Action::Gather(it) = action { Some(it) } else { None })
}
