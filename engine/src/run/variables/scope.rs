//! What a flow's expressions can read: its variables, and the system's.

use serde::{Deserialize, Serialize};

use super::{Failures, Variables, Watch, descend, is_default, object};
use crate::expr::{Condition, EvalError, RECENT_MESSAGES, Scope, Template, split_mix};
use crate::input::Channel;
use crate::language::language_of;
use crate::program::{Activation, Agent, BlockId, Branch, Compiled, Field, Step, StepId};
use crate::run::heard::{Heard, Medium, Stage};
use crate::source::Span;
use crate::speech::{Audience, SpokenAs};
use crate::time::Timestamp;
use crate::turn::{Event, Traced, UnsetRead};
use crate::understand::{Caller, Utterance};
use crate::value::{Mask, Name, Value};

/// The work of all the expressions and messages of one turn.
const FUEL: usize = 500_000_000;

/// Room for the trace of a turn that answers one step and enters the next.
const USUAL_EVENTS: usize = 8;
/// Catalogue texts may name each other, but not for ever.
const MAX_LOCALE_DEPTH: u32 = 3;
/// Errors of one kind reported in a turn; a loop can raise the same one thousands of times.
const MAX_REPORTED: usize = 1000;

/// When, where and how a conversation takes place.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Environment {
    pub(crate) now: Timestamp,
    pub(crate) channel: Channel,
    pub(crate) locale: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) random: u64,
    /// The caller answers `model:` requests.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) model: bool,
    /// The caller answers `model:intent`, even without `model`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) intent_model: bool,
    #[serde(skip)]
    pub(crate) watch: Option<Box<Watch>>,
}

/// What running a flow's code has cost and reported in one turn.
#[derive(Default)]
pub(crate) struct Evaluation {
    pub(super) fuel: usize,
    /// An upper bound on the weight of the active agent's variables, once they have been weighed.
    pub(super) held: Option<usize>,
    events: Vec<Event>,
    unset_reads: Vec<UnsetRead>,
    /// The missing fields, when a GATHER last worked them out.
    missing: Vec<Name>,
    /// The labels of the menu that is being asked.
    options: Value,
    in_condition: bool,
    is_quiet: bool,
    is_judging_fields: bool,
    locale_depth: u32,
}

impl Evaluation {
    pub(crate) fn new() -> Self {
        Self { fuel: FUEL, events: Vec::with_capacity(USUAL_EVENTS), ..Self::default() }
    }

    pub(crate) fn is_out_of_fuel(&self) -> bool {
        self.fuel == 0
    }

    /// Another agent has become active, so its variables have yet to be weighed.
    pub(crate) fn forget_weight(&mut self) {
        self.held = None;
    }

    pub(crate) fn trace(&mut self, event: Traced) {
        self.events.push(Event(event));
    }

    pub(crate) fn into_reports(self) -> (Vec<Event>, Vec<UnsetRead>) {
        (self.events, self.unset_reads)
    }
}

/// All that the active agent's code can read or write. It reaches neither the stack, the output nor other agents.
pub(crate) struct FlowScope<'a> {
    pub(crate) program: &'a Compiled,
    pub(crate) agent: &'a Agent,
    pub(crate) step: Option<StepId>,
    pub(crate) environment: &'a mut Environment,
    pub(crate) variables: &'a mut Variables,
    pub(crate) failures: &'a mut Failures,
    pub(crate) heard: Heard<'a>,
    pub(crate) intent: &'a mut Option<Name>,
    /// The groups of the latest `matches` that held.
    pub(crate) matched: &'a mut Value,
    /// Names such as `error` that the running blocks can read, innermost last.
    pub(crate) bindings: Vec<(Name, Value)>,
    pub(crate) evaluation: &'a mut Evaluation,
}

impl<'a> FlowScope<'a> {
    pub(crate) fn trace(&mut self, event: Traced) {
        self.evaluation.trace(event);
    }

    pub(crate) fn step(&self) -> Option<&'a Step> {
        self.agent.step(self.step?).map(|(_, step)| step)
    }

    /// None outside a FLOW.
    pub(crate) fn step_name(&self) -> Option<&'a Name> {
        self.agent.step(self.step.filter(|_| self.agent.has_flow)?).map(|(name, _)| name)
    }

    pub(crate) fn caller(&self) -> Caller<'_> {
        Caller { now: self.environment.now, locale: &self.environment.locale }
    }

    pub(crate) fn listener(&self) -> Audience<'_> {
        Audience::new(&self.environment.locale, self.environment.now, self.environment.channel == Channel::Voice)
    }

    pub(crate) fn tokenise<'t>(&self, text: &'t str) -> Utterance<'t> {
        Utterance::in_language(text, self.language())
    }

    /// Sets `intent` from the message in hand, for an agent that did not hear it. Nobody is asked to choose.
    pub(crate) fn classify_intent(&mut self) {
        let message = self.heard.message().filter(|message| message.medium == Medium::Words);
        let (Some(intents), Some(message)) = (&self.agent.intents, message) else { return };
        let category = intents.classify(&self.tokenise(&message.text)).only().cloned();
        *self.intent = category.clone().or(self.intent.take());
        self.heard.set_intent(category);
    }

    /// None if it cannot be evaluated.
    pub(crate) fn test(&mut self, condition: &Condition) -> Option<bool> {
        let outer = std::mem::replace(&mut self.evaluation.in_condition, true);
        let truth = condition.test(self);
        self.evaluation.in_condition = outer;
        truth
    }

    pub(crate) fn holds(&mut self, condition: &Condition) -> bool {
        self.test(condition) == Some(true)
    }

    /// True if there is no condition.
    pub(crate) fn allows(&mut self, condition: Option<&Condition>) -> bool {
        condition.is_none_or(|condition| self.holds(condition))
    }

    /// The body of the first branch that holds.
    pub(crate) fn choose(&mut self, branches: &[Branch]) -> Option<BlockId> {
        branches.iter().find(|branch| self.allows(branch.condition.as_ref())).map(|branch| branch.body)
    }

    /// Does `work` with `name` bound to `value`.
    pub(crate) fn with_bound<T>(&mut self, name: &str, value: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        self.bindings.push((name.into(), value));
        let result = work(self);
        self.bindings.pop();
        result
    }

    pub(crate) fn bound(&self, name: &str) -> Option<&Value> {
        self.bindings.iter().rfind(|(bound, _)| &**bound == name).map(|(_, value)| value)
    }

    /// Does `work` without reporting its errors or its unset values.
    pub(crate) fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.evaluation.is_quiet, true);
        let result = work(self);
        self.evaluation.is_quiet = outer;
        result
    }

    /// The value at a path, as an expression would read it.
    pub(crate) fn read_path(&mut self, path: &[Name]) -> Value {
        path.split_first().map_or(Value::Null, |(root, rest)| descend(self.variable(root), rest))
    }

    pub(crate) fn is_active(&mut self, field: &Field) -> bool {
        match &field.activation {
            Activation::Always => true,
            Activation::Progressive => field.depends_on.iter().all(|name| self.variables.has_value(name)),
            Activation::When(condition) => self.holds(condition),
            Activation::Invalid => false,
        }
    }

    pub(crate) fn is_missing(&mut self, field: &Field) -> bool {
        let is_empty = !field.has_default && !self.variables.has_value(field.name());
        field.required && (matches!(field.activation, Activation::Invalid) || (is_empty && self.is_active(field)))
    }

    /// Sets what `_missing` lists.
    pub(crate) fn set_missing(&mut self, fields: Vec<Name>) {
        self.evaluation.missing = fields;
    }

    pub(crate) fn set_options(&mut self, labels: Value) {
        self.evaluation.options = labels;
    }

    pub(crate) fn mask_of<'f>(&self, field: &'f Field) -> Option<&'f Mask>
    where
        'a: 'f,
    {
        self.agent.mask_of(field)
    }

    pub(crate) fn is_sensitive(&self, field: &Field) -> bool {
        self.mask_of(field).is_some()
    }

    fn system_variable(&mut self, name: &str) -> Value {
        match name {
            "turn_input" => self.heard.text(),
            "recent_input" => {
                let texts = self.heard.window().recent(RECENT_MESSAGES).map(|(_, message)| message.text());
                texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ").into()
            }
            "input_transcript" => {
                let in_words = self.heard.message().is_some_and(|message| message.medium == Medium::Words);
                if in_words && self.environment.channel == Channel::Voice { self.heard.text() } else { Value::Null }
            }
            "channel" | "session.channel" => self.environment.channel.name().into(),
            "language" => self.language_tag().into(),
            "session.interaction" => self.interaction(),
            "all_fields_gathered" => {
                // A field's `when` may read this very name, so it is false while it is being worked out.
                let outer = std::mem::replace(&mut self.evaluation.is_judging_fields, true);
                let gathered = !outer && !self.agent.top_level.iter().any(|field| self.is_missing(field));
                self.evaluation.is_judging_fields = outer;
                gathered.into()
            }
            "intent" => (self.intent.as_ref())
                .map_or(Value::Null, |category| object([("category", category.into()), ("confidence", 0.5.into())])),
            "_missing" | "_missingList" => self.evaluation.missing.join(", ").into(),
            "_options" => self.evaluation.options.clone(),
            "_validation_retries" => self.failures.retries(),
            "_validation_exceeded" => self.failures.exceeded(),
            "_validation_errors" => self.failures.reasons(),
            _ => self.bound(name).cloned().unwrap_or_default(),
        }
    }

    fn language_tag(&self) -> &str {
        language_of(&self.environment.locale)
    }

    fn interaction(&self) -> Value {
        let now = self.environment.now;
        let current = object([
            ("language", self.language_tag().into()),
            ("locale", Value::from(&self.environment.locale)),
            ("timezone", now.zone().map_or_else(|| now.0.offset().to_string(), |it| it.name().to_owned()).into()),
        ]);
        object([("current", current)])
    }
}

impl Scope for FlowScope<'_> {
    fn variable(&mut self, name: &str) -> Value {
        match name {
            "input" if self.evaluation.in_condition && self.heard.message_at(Stage::Spent).is_some() => "".into(),
            "input" => self.heard.text(),
            "match" => self.matched.clone(),
            // A tool's own mapping must see this call's result, whatever an earlier call stored under the name.
            "result" if let Some(result) = self.bound(name) => result.clone(),
            _ => self.variables.get(name).cloned().unwrap_or_else(|| self.system_variable(name)),
        }
    }

    fn locale_text(&mut self, key: &str) -> Value {
        let (messages, locale) = (&self.agent.messages, self.environment.locale.clone());
        let Some(message) = messages.named(key, &locale).filter(|_| self.evaluation.locale_depth < MAX_LOCALE_DEPTH)
        else {
            return Value::Null;
        };
        self.evaluation.locale_depth += 1;
        let text = messages.text_of(message, &locale).render(self);
        self.evaluation.locale_depth -= 1;
        text.into()
    }

    fn locale(&self) -> &str {
        &self.environment.locale
    }

    fn spoken_as(&self, variable: &str) -> Option<SpokenAs> {
        let is_voice = self.environment.channel == Channel::Voice;
        let is_translated = self.agent.messages.catalogues.pick(&self.environment.locale).is_some();
        let kind = (is_voice || is_translated).then(|| self.program.spoken_as(self.agent, variable))??;
        (is_voice || kind == SpokenAs::Option).then_some(kind)
    }

    fn translation(&self, written: &str) -> Option<&Template> {
        self.agent.messages.translation(written, &self.environment.locale).map(|message| &message.text)
    }

    fn now(&self) -> Timestamp {
        self.environment.now
    }

    fn next_random(&mut self) -> u64 {
        split_mix(&mut self.environment.random)
    }

    fn matched(&mut self, groups: Value) {
        *self.matched = groups;
    }

    fn error(&mut self, error: EvalError) {
        if !self.evaluation.is_quiet && self.evaluation.events.len() < MAX_REPORTED {
            self.trace(Traced::ExpressionError { line: self.program.sources.line(error.span), message: error.message });
        }
    }

    fn fuel(&mut self) -> Option<&mut usize> {
        Some(&mut self.evaluation.fuel)
    }

    fn printed_unset(&mut self, span: Span) {
        if !self.evaluation.is_quiet && self.evaluation.unset_reads.len() < MAX_REPORTED {
            let step = self.step_name().map(ToString::to_string);
            self.evaluation.unset_reads.push(UnsetRead {
                agent: self.agent.name.to_string(),
                step,
                path: self.program.sources.text(span).to_owned(),
                location: self.program.sources.locate(span),
            });
        }
    }
}
