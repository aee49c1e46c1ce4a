//! A session, less all that cannot change what happens next: dead values, the clock, call ids, counts past their limits.

use serde::Serialize;

use super::demand::Level;
use super::liveness::Live;
use super::outline::MESSAGE;
use super::{Analysis, WINDOW};
use crate::program::{Action, Agent, Gather, Role};
use crate::run::{Activation, Duty, Frame, Heard, Progress, ShownForm, Stage, unspent};
use crate::session::Session;
use crate::understand::{Caller, Standing, Utterance};
use crate::value::Name;

const FAILURE_READERS: [&str; 3] = ["_validation_retries", "_validation_exceeded", "_validation_errors"];
const BREAK_COUNT: &str = "_abl_constraint_fail_count";

#[derive(Default)]
struct Key(Vec<u8>);

impl Key {
    /// JSON delimits itself, so two different sequences of parts never give the same bytes.
    fn add(&mut self, part: impl Serialize) {
        // Writing to memory cannot fail, and every map here has texts for keys.
        let _ = serde_json::to_writer(&mut self.0, &(part,));
    }
}

impl Analysis {
    /// The same for two sessions only if the same inputs lead both the same way.
    pub fn key(&self, session: &Session) -> Vec<u8> {
        let (state, mut key) = (&session.state, Key::default());
        let mut lives = Vec::new();
        for activation in state.parents.iter().chain([&state.active]) {
            let live = lives.push_mut(self.liveness.of(activation, &self.program.0));
            self.add_activation(activation, live, &mut key);
        }
        let level = |name| lives.iter().filter_map(|live| live.level(name)).max();

        let conversation = &state.conversation;
        let offers: Vec<_> = conversation.offers.iter().map(|offer| (&offer.id, &offer.value)).collect();
        let form = conversation.form.as_ref().filter(|form| matches!(form, ShownForm::CollectData(_)));
        key.add((
            (conversation.channel, &conversation.locale),
            conversation.silences,
            offers,
            form,
            &conversation.lingering,
            session.secrets.len(),
        ));
        if let Some(level) = level(WINDOW) {
            let caller = Caller { now: conversation.now, locale: &conversation.locale };
            let matters = |heard: &&Heard| level == Level::Value || self.is_inferred_from(heard, caller);
            let window = conversation.window.iter().map(|heard| Some(heard).filter(matters));
            key.add(window.skip_while(Option::is_none).collect::<Vec<_>>());
        }
        let mut exchange = conversation.exchange.clone();
        if let Some(message) = exchange.message.as_mut().filter(|message| message.stage != Stage::Unread) {
            let is_read = level(MESSAGE).is_some() || self.program.0.agents.values().any(|it| it.intents.is_some());
            message.text = if is_read { message.text.clone() } else { Name::default() };
        }
        key.add(exchange);
        key.0
    }

    fn add_activation(&self, activation: &Activation, live: &Live, key: &mut Key) {
        let (agent, data) = (&self.program.0[activation.agent], &activation.data);
        key.add((activation.agent.0, activation.step.map(|step| step.0), activation.stack.depth()));
        activation.stack.frames().for_each(|frame| self.add_frame(frame, key));
        for (name, level) in live.iter() {
            match (data.vars.get(name), self.needs.member(name)) {
                (Some(value), Some(needs)) => {
                    key.0.push(1 + u8::from(data.from_tools.contains(name)));
                    needs.write_class(value, level, self.now, &mut key.0);
                }
                _ => key.0.push(0),
            }
        }
        self.add_failures(activation, live, key);
        let limit = |name: &Name| agent.constraints.iter().find(|rule| rule.name == *name).and_then(|rule| rule.limit);
        let breaks = data.breaks.iter().map(|(name, count)| {
            let ceiling = limit(name).map_or(0, |(limit, _)| limit).max(self.ceiling(BREAK_COUNT));
            (name, ceiling.min(*count))
        });
        key.add(sorted(breaks.filter(|(_, count)| *count > 0)));
        let intents = (&data.intent, &data.intent_at_handoff);
        let duty = match data.duty {
            Duty::Nothing => 0,
            Duty::Return => 1,
            Duty::Report(_) => 2,
        };
        key.add((
            sorted(&data.attempts),
            data.gathering,
            sorted(&data.delegated),
            live.level("intent").map(|_| intents),
            duty,
        ));
    }

    fn add_frame(&self, frame: &Frame, key: &mut Key) {
        let mut state = frame.state.clone();
        if let Progress::Calling(call) = &mut state.progress {
            call.id = 0;
            call.arguments.clear();
        }
        if let Some((_, count)) = state.bound.as_mut().filter(|(name, _)| &**name == BREAK_COUNT) {
            *count = count.as_number().map(|count| count.min(self.ceiling(BREAK_COUNT).into())).into();
        }
        key.add((frame.block.0, frame.next, state));
    }

    /// A count matters up to its field's limit, and only until its step is left, unless the flow reads it.
    fn add_failures(&self, activation: &Activation, live: &Live, key: &mut Key) {
        let (agent, failures) = (&self.program.0[activation.agent], &activation.data.failures);
        let is_read = FAILURE_READERS.iter().any(|name| live.level(name).is_some());
        let read_up_to = if is_read { self.ceiling("_validation_retries").max(1) } else { 0 };
        let own = activation.step.and_then(|step| agent.step(step)?.1.gather.as_deref());
        let lasting = self.lasting_gathers.iter().filter(|(id, _)| *id == activation.agent).map(|(_, it)| &**it);
        let counts = failures.iter().filter_map(|(name, failures)| {
            let limits = own.into_iter().chain(lasting.clone()).filter_map(|it| it.fields.get(name)?.max_retries);
            let count = failures.count.min(limits.map(|(limit, _)| limit).fold(read_up_to, u32::max));
            (count > 0 || is_read).then_some((name, count, is_read.then_some((failures.exceeded, &failures.reason))))
        });
        key.add(sorted(counts));
    }

    fn ceiling(&self, counter: &str) -> u32 {
        self.needs.member(counter).filter(|needs| needs.is_tested()).map_or(0, |needs| needs.ceiling())
    }

    fn is_inferred_from(&self, heard: &Heard, caller: Caller) -> bool {
        let text = unspent(heard);
        let message = Utterance::new(&text);
        self.inferring_gathers.iter().any(|gather| {
            let inferring: Vec<_> = gather.fields.values().map(|field| field.infer.is_some()).collect();
            !gather.reader.infer(&message, &vec![Standing::Open; inferring.len()], &inferring, caller).is_empty()
        })
    }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

pub(super) fn gathers(agent: &Agent) -> impl Iterator<Item = &std::sync::Arc<Gather>> {
    agent.blocks.values().flatten().filter_map(|action| if let Action::Gather(it) = action { Some(it) } else { None })
}

/// Entering it does not reset its fields' counts.
pub(super) fn keeps_counts(gather: &Gather) -> bool {
    gather.role != Role::Step
}
