//! What the recognisers need to know about a field. The compiler fills it in.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use regex::Regex;
use regex_syntax::hir::Look;

use super::options::SharedMatcher;
use super::translation::Translations;
use crate::language::{self, Beyond, Unit};
use crate::value::{Name, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct FieldSpec {
    pub(crate) name: Name,
    pub(crate) kind: FieldType,
    pub(crate) shape: Shape,
    /// Only a format that the author declared.
    pub(crate) format: Option<Format>,
    /// A person's name must have both a first and a last part.
    pub(crate) needs_full_name: bool,
    /// The prompt's authored words, without its placeholders.
    pub(crate) prompt: String,
    /// Those of the flow itself, if `prompt` has been translated.
    pub(crate) written_prompt: Option<String>,
    pub(crate) translations: Translations,
    /// The description and extraction hints: further sources of cues.
    pub(crate) hints: Vec<String>,
    /// The allowed values, if there are any.
    pub(crate) options: Choices,
    /// Set if the options are the labels of a list in a variable.
    pub(crate) menu: Option<Menu>,
    pub(crate) table: Option<Arc<Table>>,
    pub(crate) pattern: Option<ExtractionPattern>,
    /// A regex `validate`.
    pub(crate) rule: Option<Regex>,
    pub(crate) temporal: Temporal,
    /// Overrides the conversation's locale.
    pub(crate) locale: Option<String>,
    /// `unit` and `convert_to`, for a pair that can be converted.
    pub(crate) conversion: Option<(String, String)>,
    /// `strategy: pattern`.
    pub(crate) patterns_only: bool,
    pub(crate) sensitive: bool,
    /// The result of [`FieldSpec::longest_match`], which only a phone call asks for.
    pub(crate) longest_match: OnceLock<Option<u32>>,
}

impl FieldSpec {
    /// A stored value as the user knows it: for a menu, by its label.
    pub(crate) fn labelled(&self, value: &Value) -> Value {
        let Some(menu) = self.menu.as_ref().filter(|_| !value.is_hidden()) else { return value.clone() };
        let label = |value: &Value| {
            let index = (0..self.options.len()).find(|&index| menu.value(index).as_ref() == Some(value));
            index.and_then(|index| self.options.get(index)).map_or_else(|| value.clone(), |it| Value::from(&it.value))
        };
        value
            .as_list()
            .filter(|_| self.shape == Shape::List)
            .map_or_else(|| label(value), |it| it.iter().map(label).collect())
    }

    /// The length of the longest text that its rule or its pattern takes whole. None if neither has a limit.
    pub(crate) fn longest_match(&self) -> Option<u32> {
        *self.longest_match.get_or_init(|| {
            let properties = |regex: &Regex| Some(regex_syntax::parse(regex.as_str()).ok()?.properties().clone());
            // A rule that is not anchored also passes any text that holds a match.
            let rule = self.rule.as_ref().and_then(properties).filter(|rule| {
                rule.look_set_prefix().contains(Look::Start) && rule.look_set_suffix().contains(Look::End)
            });
            let pattern = || properties(&self.pattern.as_ref()?.regex)?.maximum_len();
            u32::try_from(rule.and_then(|rule| rule.maximum_len()).or_else(pattern)?).ok().filter(|most| *most > 0)
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub enum FieldType {
    #[default]
    String,
    /// `text` and `free_text`.
    Text,
    /// `number` and `float`.
    Number,
    Integer,
    Currency,
    Boolean,
    Date,
    DateTime,
    /// A `string` or `datetime` with `format: time`.
    Time,
    Email,
    Phone,
    Enum,
    Pattern,
    Location,
    /// `password` and `passcode`.
    Password,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub enum Shape {
    #[default]
    Single,
    List,
    Range,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub enum Temporal {
    #[default]
    Any,
    Past,
    Future,
}

/// `semantics.format`. `BirthDate` is for a date, and the others are for a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    PostalCode,
    PersonName,
    BirthDate,
    Digits,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) value: Name,
    pub(crate) synonyms: Vec<String>,
}

/// A list of options. Cheap to clone, since any number of steps may inherit one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    list: Arc<[Choice]>,
    pub(crate) matcher: SharedMatcher,
}

impl Deref for Choices {
    type Target = [Choice];

    fn deref(&self) -> &[Choice] {
        &self.list
    }
}

impl FromIterator<Choice> for Choices {
    fn from_iter<I: IntoIterator<Item = Choice>>(choices: I) -> Self {
        Self { list: choices.into_iter().collect(), ..Self::default() }
    }
}

/// What the options of a field with `options_from` stand for: first its items, and then its requests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Menu {
    pub(crate) values: Arc<[Value]>,
    pub(crate) requests: Vec<Beyond>,
}

impl Menu {
    /// What the option with this index stores.
    pub(crate) fn value(&self, index: usize) -> Option<Value> {
        match index.checked_sub(self.values.len()) {
            Some(nth) => self.requests.get(nth).map(|request| request.name().into()),
            None => self.values.get(index).cloned(),
        }
    }

    /// Of the items that have these values, or of all.
    pub(crate) fn positions(&self, among: Option<&[Value]>) -> impl Iterator<Item = usize> {
        let items = self.values.iter().enumerate();
        items.filter(move |(_, value)| among.is_none_or(|among| among.contains(value))).map(|(index, _)| index)
    }
}

/// An inline lookup table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(crate) entries: Vec<Name>,
    pub(crate) case_sensitive: bool,
    /// Set if `fuzzy_match` is on.
    pub(crate) fuzzy_threshold: Option<f64>,
    pub(crate) matcher: SharedMatcher,
}

/// An `extraction_pattern`, or an entity's `PATTERN`.
#[derive(Clone, Debug)]
pub(crate) struct ExtractionPattern {
    pub(crate) regex: Regex,
    /// A group that the regex has; 0 is the whole match.
    pub(crate) group: usize,
}

/// The unit that a flow calls by this name. Such names are part of the flow's syntax, whatever its users speak.
pub(crate) fn declared_unit(name: &str) -> Option<Unit> {
    language::DEFAULT.unit_named(&name.trim().to_lowercase())
}

pub(crate) fn can_convert(unit: &str, to: &str) -> bool {
    declared_unit(unit).zip(declared_unit(to)).is_some_and(|(unit, to)| unit.convert(1.0, to).is_some())
}
