//! What a GATHER field asks for, and how it reads a reply.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::term::Term;
use super::waiting::{Gathering, Slot};
use crate::expr::Expr;
use crate::input::Input;
use crate::program::{self, Action, AgentId, BlockId, Compiled, Confirmation, Gather, Program};
use crate::run::evaluate;
use crate::session::Session;
use crate::source::Location;
use crate::time::Timestamp;
use crate::understand::{self, Caller, FieldType, Format, Shape, Situation, Standing, Temporal, Utterance};
use crate::value::Name;

/// Where and when a conversation takes place. Dates and phone numbers are read by it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locale {
    pub now: Timestamp,
    /// A BCP 47 tag.
    pub tag: String,
}

impl Locale {
    pub fn of(session: &Session) -> Self {
        let environment = &session.state.conversation.environment;
        Self { now: environment.now, tag: environment.locale.to_string() }
    }

    fn caller(&self) -> Caller<'_> {
        Caller { now: self.now, locale: &self.tag }
    }
}

impl Ord for Locale {
    fn cmp(&self, other: &Self) -> Ordering {
        let time = |locale: &Self| (locale.now.0, locale.now.0.naive_local());
        (time(self), &self.tag).cmp(&(time(other), &other.tag))
    }
}

impl PartialOrd for Locale {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Tells the fields of one program apart, those of one name too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId {
    agent: AgentId,
    block: BlockId,
    action: usize,
    index: usize,
}

impl FieldId {
    /// A number that differs between neighbouring fields.
    pub fn position(self) -> usize {
        self.agent.0 + self.block.0 + self.index
    }
}

/// One field of one GATHER, with all that it inherits. It is cheap to clone.
#[derive(Clone)]
pub struct Field {
    id: FieldId,
    gather: Arc<Gather>,
    sensitive: bool,
}

/// Where a field's options come from.
#[derive(Clone, Debug)]
pub struct MenuSource {
    pub list: Term,
    /// The path within an item to what is stored. Empty for the whole item.
    pub value_path: Vec<Name>,
    /// The words that it stores when the user asks for what is not on the list.
    pub requests: Vec<&'static str>,
}

/// What a reply means for the field that was asked.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldReading {
    pub verdict: Verdict,
    /// Another field of the GATHER would take a value from it too, if that one were open.
    pub reaches_others: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The value in its stored form.
    Valid(Json),
    /// Close to a table's entry, which the user is asked about.
    Near,
    /// Half of a value, or either of two, which is followed up.
    Partial,
    Rejected,
    /// No words were meant for the field.
    Nothing,
}

/// Every field of every GATHER, in the order of the documents.
pub fn fields(program: &Program) -> Vec<Field> {
    let mut fields = Vec::new();
    for (agent_index, agent) in program.0.agents.values().enumerate() {
        for (block, actions) in agent.blocks.values().enumerate() {
            for action in 0..actions.len() {
                fields.extend(fields_at(&program.0, AgentId(agent_index), BlockId(block), action));
            }
        }
    }
    fields
}

/// Empty if the action is no GATHER.
pub(super) fn fields_at(program: &Compiled, agent: AgentId, block: BlockId, action: usize) -> Vec<Field> {
    let Some(Action::Gather(gather)) = program[agent][block].get(action) else { return Vec::new() };
    let is_guarded = |name| program[agent].guards.get(name).is_some_and(|guard| guard.mask.is_some());
    let fields = gather.fields.iter().enumerate().map(|(index, (name, field))| Field {
        id: FieldId { agent, block, action, index },
        gather: Arc::clone(gather),
        sensitive: field.mask.is_some() || is_guarded(name),
    });
    fields.collect()
}

impl Field {
    #[expect(clippy::indexing_slicing, reason = "the index came from this map")]
    pub(super) fn compiled(&self) -> &program::Field {
        &self.gather.fields[self.id.index]
    }

    pub fn id(&self) -> FieldId {
        self.id
    }

    pub fn name(&self) -> &str {
        self.compiled().name()
    }

    pub fn kind(&self) -> FieldType {
        self.compiled().spec.kind
    }

    pub fn shape(&self) -> Shape {
        self.compiled().spec.shape
    }

    /// Each allowed value, with its synonyms.
    pub fn options(&self) -> impl ExactSizeIterator<Item = (&str, &[String])> {
        self.compiled().spec.options.iter().map(|choice| (&*choice.value, &*choice.synonyms))
    }

    /// Its `options_from`. Only the fields of a [`Gathering`] have that list's labels as their options.
    pub fn menu(&self) -> Option<MenuSource> {
        let (source, menu) = self.compiled().menu.as_ref().zip(self.compiled().spec.menu.as_ref())?;
        Some(MenuSource {
            list: Term::of(&source.list),
            value_path: source.value.clone(),
            requests: menu.requests.iter().map(|request| request.name()).collect(),
        })
    }

    /// The same field of a GATHER whose menus are filled.
    pub(super) fn within(self, gather: &Arc<Gather>) -> Self {
        Self { gather: Arc::clone(gather), ..self }
    }

    /// The entries of its inline lookup table.
    pub fn table(&self) -> impl ExactSizeIterator<Item = &str> {
        self.compiled().spec.table.as_ref().map_or(&[][..], |table| &table.entries).iter().map(|entry| &**entry)
    }

    /// The name of its lookup table, if the caller holds that.
    pub fn external_table(&self) -> Option<&str> {
        self.compiled().lookup.as_ref().map(|lookup| &*lookup.table)
    }

    /// The regex that finds its value, in the syntax of the regex crate.
    pub fn pattern(&self) -> Option<&str> {
        self.compiled().spec.pattern.as_ref().map(|pattern| pattern.regex.as_str())
    }

    /// That regex, if the value is all that it matches.
    pub fn whole_pattern(&self) -> Option<&str> {
        self.compiled().spec.pattern.as_ref().filter(|pattern| pattern.group == 0).map(|pattern| pattern.regex.as_str())
    }

    /// The declared `semantics.format`, if it is one of those that have a reader of their own.
    pub fn format(&self) -> Option<&'static str> {
        Some(match self.compiled().spec.format? {
            Format::PostalCode => "postal_code",
            Format::PersonName => "person_name",
            Format::BirthDate => "birth_date",
            Format::Digits => "digits",
        })
    }

    /// `auto`, `always`, `spoken` or `never`.
    pub fn confirmation(&self) -> &'static str {
        match self.compiled().confirmation {
            Confirmation::Auto => "auto",
            Confirmation::Always => "always",
            Confirmation::Spoken => "spoken",
            Confirmation::Never => "never",
        }
    }

    /// Below this confidence, a reply to it is in doubt.
    pub fn min_confidence(&self, program: &Program) -> f64 {
        program.0[self.id.agent].min_confidence(Some(self.compiled()))
    }

    /// Its `min` and its `max`, where they are written out.
    pub fn constant_bounds(&self) -> [Option<Json>; 2] {
        let bounds = &self.compiled().bounds;
        [&bounds.min, &bounds.max].map(|bound| Some(bound.as_ref()?.as_constant()?.to_json()))
    }

    /// Its `min` and its `max`, as they stand in `session`.
    pub fn bounds(&self, session: &Session) -> [Option<Json>; 2] {
        let bounds = &self.compiled().bounds;
        [&bounds.min, &bounds.max].map(|bound| value_in(session, bound.as_ref()?).filter(|value| !value.is_null()))
    }

    /// The value of its `must_match` in `session`, which may be null. None if it has none.
    pub fn on_file(&self, session: &Session) -> Option<Json> {
        value_in(session, self.compiled().must_match.as_ref()?)
    }

    /// The same for two fields only if they read replies alike, but for their `validate` and their prompts.
    pub fn way_of_reading(&self) -> String {
        let (field, spec) = (self.compiled(), &self.compiled().spec);
        let table = spec.table.as_ref().map(|table| (&table.entries, table.case_sensitive, table.fuzzy_threshold));
        let pattern = spec.pattern.as_ref().map(|pattern| (pattern.regex.as_str(), pattern.group));
        let value = (spec.kind, spec.shape, spec.format, spec.needs_full_name, spec.temporal, &spec.conversion);
        let words = (&spec.hints, &*spec.options, &spec.menu, table, pattern, &spec.locale, spec.patterns_only);
        format!("{:?}", (value, words, field.infer, field.confirmation, self.digits(), &field.mask))
    }

    /// The regex that its stored value must match, likewise.
    pub fn rule(&self) -> Option<&str> {
        self.compiled().spec.rule.as_ref().map(|rule| rule.as_str())
    }

    pub fn temporal(&self) -> Temporal {
        let spec = &self.compiled().spec;
        if spec.format == Some(Format::BirthDate) { Temporal::Past } else { spec.temporal }
    }

    /// It stores its number in another unit than it was given in.
    pub fn converts(&self) -> bool {
        self.compiled().spec.conversion.is_some()
    }

    /// How many keys it takes, if it says.
    pub fn digits(&self) -> Option<RangeInclusive<u32>> {
        self.compiled().voice.digits()
    }

    pub fn max_retries(&self) -> Option<u32> {
        self.compiled().max_retries.map(|(limit, _)| limit)
    }

    /// It has a `validate` or allowed values, so its failures are counted.
    pub fn counts_failures(&self) -> bool {
        self.compiled().has_rule
    }

    /// It must have a value while it is active: it is required and has no default.
    pub fn is_needed(&self) -> bool {
        self.compiled().required && !self.compiled().has_default
    }

    /// It is never asked.
    pub fn is_silent(&self) -> bool {
        self.compiled().is_silent()
    }

    /// It may take its value from earlier messages.
    pub fn infers(&self) -> bool {
        self.compiled().infer.is_some()
    }

    /// How many of the user's messages it may be inferred from.
    pub fn history_window(&self, program: &Program) -> usize {
        program.0[self.id.agent].settings.history_window
    }

    pub fn is_sensitive(&self) -> bool {
        self.sensitive
    }

    /// Some reply could fill it.
    pub fn takes_replies(&self) -> bool {
        !self.compiled().unread && self.compiled().writers.user_input
    }

    /// Where it is declared.
    pub fn location(&self, program: &Program) -> Location {
        program.0.sources.locate(self.compiled().span)
    }

    /// The value that it would infer from an earlier message.
    pub fn inferred_from(&self, text: &str, locale: &Locale) -> Option<Json> {
        let inferring: Vec<_> = self.gather.fields.values().map(|field| field.infer.is_some()).collect();
        let message = Utterance::in_language(text, locale.caller().language());
        let findings =
            self.gather.reader.infer(&message, &vec![Standing::Open; inferring.len()], &inferring, locale.caller());
        valid_value(&findings.iter().find(|finding| finding.field == self.id.index)?.verdict)
    }

    /// Reads text, or keys with no terminator, as the answer to this field, with the GATHER's other fields open.
    pub fn read(&self, reply: &Input, locale: &Locale) -> FieldReading {
        let (reader, index) = (&self.gather.reader, self.id.index);
        match reply {
            Input::Text(text) => {
                let standings = vec![Standing::Open; self.gather.fields.len()];
                let situation =
                    Situation { standings: &standings, asked: Some(index), corrections: false, digressing: false };
                let findings = reader.read(
                    &Utterance::in_language(text.trim(), locale.caller().language()),
                    situation,
                    locale.caller(),
                );
                let own = findings.iter().find(|finding| finding.field == index);
                FieldReading {
                    verdict: own.map_or(Verdict::Nothing, |finding| Verdict::of(&finding.verdict)),
                    reaches_others: findings.iter().any(|finding| finding.field != index),
                }
            }
            Input::Dtmf(keys) => {
                let fits = self.digits().is_none_or(|digits| keys.len().try_into().is_ok_and(|n| digits.contains(&n)));
                let verdict = fits.then(|| Verdict::of(&reader.read_keys(index, keys, locale.caller())));
                FieldReading { verdict: verdict.unwrap_or(Verdict::Rejected), reaches_others: false }
            }
            _ => FieldReading { verdict: Verdict::Nothing, reaches_others: false },
        }
    }
}

fn value_in(session: &Session, expr: &Expr) -> Option<Json> {
    evaluate(&session.program.0, &session.state, |scope| expr.eval(scope).ok()).map(|value| value.to_json_revealed())
}

fn valid_value(verdict: &understand::Verdict) -> Option<Json> {
    if let Verdict::Valid(value) = Verdict::of(verdict) { Some(value) } else { None }
}

impl Gathering {
    /// The values that `text` would give its fields, as they stand.
    pub fn values_in(&self, text: &str, locale: &Locale) -> Map<String, Json> {
        let Some(first) = self.slots.first() else { return Map::new() };
        let standing = |slot: &Slot| match (slot.is_active && slot.field.takes_replies(), slot.is_filled) {
            (false, _) => Standing::Closed,
            (true, true) => Standing::Filled,
            (true, false) => Standing::Open,
        };
        let (standings, asked) =
            (self.slots.iter().map(standing).collect::<Vec<_>>(), self.asked().map(|it| it.field.id.index));
        let situation =
            Situation { standings: &standings, asked, corrections: self.takes_corrections, digressing: false };
        let findings = first.field.gather.reader.read(
            &Utterance::in_language(text, locale.caller().language()),
            situation,
            locale.caller(),
        );
        let named = |it: &understand::Finding| {
            Some((self.slots.get(it.field)?.field.name().to_owned(), valid_value(&it.verdict)?))
        };
        findings.iter().filter_map(named).collect()
    }
}

impl Verdict {
    fn of(verdict: &understand::Verdict) -> Self {
        match verdict {
            understand::Verdict::Valid { value, .. } => Self::Valid(value.to_json_revealed()),
            understand::Verdict::Near(_) | understand::Verdict::Doubtful { .. } => Self::Near,
            understand::Verdict::Either(..) | understand::Verdict::Part(_) => Self::Partial,
            understand::Verdict::Rejected { .. } => Self::Rejected,
        }
    }
}
