//! Reads GATHER blocks, and the entities, tables and intents that they draw on.
//!
//! [`Definitions::read`] takes an agent's top-level sections, and [`Definitions::step_gather`] then reads the GATHER
//! of each step. A field goes from a `Declaration` (however it was written) to `Properties` (what it sets, and then
//! what it inherits) to a [`Field`]. The lints that need the whole agent, such as GATHER_RETRIES_UNHANDLED, are
//! elsewhere.

mod activation;
mod checks;
mod declaration;
mod dependencies;
mod entities;
mod intents;
mod menu;
mod named;
mod privacy;
mod properties;
mod resolve;
mod rules;
mod semantics;
mod tables;
#[cfg(test)]
mod tests;

use indexmap::{IndexMap, IndexSet};

use super::context::Context;
use super::messages;
use crate::diagnostic::{Code, Problem, Report, nearest};
use crate::program::{ExternalTable, Field, FinishKeyAlone, Message};
use crate::source::{Snippet, Span};
use crate::syntax::Node;
use crate::understand::{FieldType, Intents};
use crate::value::Name;
use declaration::{Declaration, StepBlock};
use entities::Entity;
use properties::Properties;
use resolve::Declarations;
use tables::TableSource;

/// The sections of one agent that are read here.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FieldSections<'n> {
    pub(super) gather: Option<&'n Node>,
    pub(super) entities: Option<&'n Node>,
    pub(super) nlu: Option<&'n Node>,
    pub(super) lookup_tables: Option<&'n Node>,
    pub(super) intents: Option<&'n Node>,
    pub(super) has_flow: bool,
}

pub(super) struct Definitions<'n> {
    /// The top-level fields, in order.
    pub(super) top_level: Vec<Field>,
    pub(super) intents: Intents,
    /// Every declared intent category.
    pub(super) categories: IndexSet<Name>,
    /// The declared lookup tables that the caller holds.
    pub(super) tables: Vec<ExternalTable>,
    scope: Declarations,
    /// What a step's field of the same name inherits.
    inherited: IndexMap<Name, Properties<'n>>,
    /// The top-level `extract_only` fields, as they listen in a step.
    listeners: Vec<Field>,
}

pub(super) struct StepGather {
    pub(super) fields: Vec<Field>,
    /// The block's `PROMPT`.
    pub(super) prompt: Option<Message>,
}

/// Where a field is declared, which changes what some of its properties do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FieldPlace {
    /// At the top level of an agent with no FLOW.
    Agent,
    /// At the top level of an agent with a FLOW, for steps to inherit.
    Definition,
    Step,
}

/// A property's value, and the key that set it.
#[derive(Clone, Copy, Debug)]
struct Written<T> {
    value: T,
    span: Span,
}

impl<T> Written<T> {
    fn at(node: &Node, value: T) -> Self {
        Self { value, span: node.span() }
    }
}

impl<'n> Definitions<'n> {
    pub(super) fn read(sections: FieldSections<'n>, cx: &mut Context) -> Self {
        let nlu = intents::Nlu::read(sections.nlu, cx.report);
        let (intents, categories) = intents::read(sections.intents, &nlu, cx.report);
        let entities: IndexMap<Name, Entity> = entities::read(sections.entities, nlu.entities, cx.report);
        let scope = Declarations { entities, tables: tables::read(sections.lookup_tables, cx.report) };
        let mut definitions = Self {
            top_level: Vec::new(),
            intents,
            categories,
            tables: scope.tables.values().filter_map(TableSource::external).cloned().collect(),
            scope,
            inherited: IndexMap::new(),
            listeners: Vec::new(),
        };
        if let Some(gather) = sections.gather {
            definitions.read_top_level(
                gather,
                if sections.has_flow { FieldPlace::Definition } else { FieldPlace::Agent },
                cx,
            );
        }
        definitions
    }

    fn read_top_level(&mut self, gather: &'n Node, place: FieldPlace, cx: &mut Context) {
        let mut own_lists = Vec::new();
        for declaration in declaration::top_level(gather, cx.report) {
            let properties = Properties::read(&declaration, place, cx);
            own_lists.extend(properties.depends_on.clone());
            let field = self.scope.field(&declaration.name, &properties, place, cx);
            if place == FieldPlace::Agent {
                dependencies::check_has_effect(&properties, cx.report);
            } else if field.extract_only {
                self.listeners.push(self.listener(&declaration, &properties, cx));
            }
            self.inherited.insert(field.name().clone(), properties);
            self.top_level.push(field);
        }
        dependencies::check(&self.top_level, &own_lists, cx.report);
    }

    /// A step that did not declare a field must not wait for it.
    fn listener(&self, declaration: &Declaration, properties: &Properties, cx: &mut Context) -> Field {
        Field { required: false, ..self.scope.field(&declaration.name, properties, FieldPlace::Step, cx) }
    }

    /// `corrections` is the step's `CORRECTIONS` flag.
    pub(super) fn step_gather(&self, gather: &Node, corrections: bool, cx: &mut Context) -> StepGather {
        let block = StepBlock::read(gather, cx.report);
        let strategy = block.strategy.and_then(|node| properties::strategy(node, cx.report));
        let mut fields = Vec::new();
        let mut own_lists = Vec::new();
        let mut listening_keys = Vec::new();
        for declaration in &block.fields {
            let mut properties = Properties::read(declaration, FieldPlace::Step, cx);
            own_lists.extend(properties.depends_on.clone());
            properties.inherit(declaration, self.inherited.get(declaration.name.text()), cx.report);
            properties.strategy = properties.strategy.or(strategy);
            if !corrections {
                dependencies::check_has_effect(&properties, cx.report);
            }
            let field = self.scope.field(&declaration.name, &properties, FieldPlace::Step, cx);
            listening_keys.extend(properties.listening_keys.iter().filter(|_| field.required));
            check_finish_key(&field, &properties.listening_keys, cx.report);
            fields.push(field);
        }
        dependencies::check(&fields, &own_lists, cx.report);
        check_shared_listening(&fields, &listening_keys, cx.report);
        StepGather { fields, prompt: question(block.prompt, block.message_key, cx) }
    }

    pub(super) fn listener_count(&self) -> usize {
        self.listeners.len()
    }

    /// Adds the top-level `extract_only` fields that a step does not declare itself.
    pub(super) fn add_listeners(&self, fields: &mut Vec<Field>) {
        let declared: IndexSet<Name> = fields.iter().map(|field| field.name().clone()).collect();
        fields.extend(self.listeners.iter().filter(|listener| !declared.contains(listener.name())).cloned());
    }
}

/// A prompt and its `message_key`. A key alone gives a blank text, for which the built-in question stands in.
fn question(prompt: Option<&Node>, key: Option<&Node>, cx: &mut Context) -> Option<Message> {
    if let Some(prompt) = prompt {
        return Some(messages::message(prompt, key, cx));
    }
    let key = key?.word(cx.report);
    Some(Message { span: key.span(), key: Some(key.text().into()), ..Message::default() })
}

/// `keys` are the `ASR` and `DTMF` keys of the step's required fields.
fn check_shared_listening(fields: &[Field], keys: &[Span], report: &mut Report) {
    if fields.iter().filter(|field| field.required).count() < 2 {
        return;
    }
    for &key in keys {
        let message = "this applies here, but upstream drops it when a step has several required fields";
        report.add(Code::GatherAsrSharedStep, key, message).help("give this field a step of its own");
    }
}

/// The last of `keys` is the field's `DTMF`, if it has one.
fn check_finish_key(field: &Field, keys: &[Span], report: &mut Report) {
    let meaning = field.voice.hearing.as_ref().and_then(|hearing| hearing.dtmf.finish_key_alone);
    let takes_text = matches!(field.spec.kind, FieldType::String | FieldType::Text);
    if let Some(&dtmf) = keys.last().filter(|_| meaning == Some(FinishKeyAlone::Value) && !takes_text) {
        let message = format!("`finishKeyAlone: value` stores the key as text, which `{}` cannot hold", field.name());
        report.add(Code::VoiceInvalidValue, dtmf, message).help("write `no_input` or `input`, or use `type: string`");
    }
}

/// Help for a word that is not one of `known`.
fn suggestion<'k>(written: &str, known: impl IntoIterator<Item = &'k str> + Clone) -> String {
    match nearest(written, known.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => listing(known),
    }
}

fn listing<'k>(known: impl IntoIterator<Item = &'k str>) -> String {
    const MOST_LISTED: usize = 20;
    let words: Vec<String> = known.into_iter().take(MOST_LISTED).map(|word| format!("`{word}`")).collect();
    if words.is_empty() { "declare it first".to_owned() } else { format!("write one of {}", words.join(", ")) }
}

/// For a word that must be one of `known` exactly. If only its case is wrong, the fix is certain.
fn suggest_lower_case<const N: usize>(written: &Snippet, known: [&str; N], problem: &mut Problem) {
    problem.help(suggestion(written.text(), known));
    if let Some(meant) = known.into_iter().find(|word| word.eq_ignore_ascii_case(written.text())) {
        problem.fix(written.span(), meant);
    }
}

/// Reads a keyword, in any case, as one of `choices`. Any other is reported as `code`; `effect` says what then happens.
fn keyword<T: Copy>(node: &Node, choices: &[(&str, T)], code: Code, effect: &str, report: &mut Report) -> Option<T> {
    let word = node.word(report);
    report.offer(word.span(), choices.iter().map(|&(name, _)| name));
    let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.text()));
    if choice.is_none() {
        let message = format!("`{}` is no value of `{}`{effect}", word.text(), node.key());
        report.add(code, word.span(), message).help(suggestion(word.text(), choices.iter().map(|&(name, _)| name)));
    }
    choice.map(|&(_, value)| value)
}

/// The items of a list, as plain text.
fn texts<T: for<'t> From<&'t str>>(list: &Node, report: &mut Report) -> Vec<T> {
    list.list(report).iter().map(|item| item.text().into()).collect()
}
