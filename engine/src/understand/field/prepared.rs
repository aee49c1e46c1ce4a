//! A field, with everything about it that can be worked out before a reply comes.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::calendar::Calendar;
use super::code::CodeMatcher;
use super::options::OptionMatcher;
use super::{FieldSpec, FieldType, Format, Shape, Temporal};
use crate::language::{
    self, Candidate, Counted, Day, DayBase, Direction, FieldWords, Implied, Language, Meaning, Movement, Reason, Traits,
};
use crate::understand::finding::{Caller, Verdict};
use crate::value::Value;

/// What is looked for on a field's behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ValueKind {
    Number,
    Boolean,
    Day,
    Time,
    Email,
    Phone,
    /// An option or a table entry.
    Choice,
    Code,
    FreeText,
    WholeText,
    /// `strategy: pattern` with nothing to match, or an empty menu.
    Nothing,
}

#[derive(Debug)]
pub(crate) struct PreparedField {
    pub(crate) spec: FieldSpec,
    pub(crate) kind: ValueKind,
    /// The format that it declares, or that its name or prompt implies.
    pub(crate) format: Option<Format>,
    pub(crate) traits: Traits,
    pub(crate) language: &'static dyn Language,
    /// It is a day or time of a stay. A stay starts by arriving, where a trip starts by leaving.
    is_of_stay: bool,
    pub(crate) options: Arc<OptionMatcher>,
    pub(crate) code: CodeMatcher,
    /// Few replies need these two, so each is built on first use.
    item: OnceLock<Box<PreparedField>>,
    bare_type: OnceLock<Box<PreparedField>>,
}

impl ValueKind {
    fn of(spec: &FieldSpec) -> Self {
        match spec.kind {
            _ if spec.menu.is_some() && spec.options.is_empty() => Self::Nothing,
            _ if spec.pattern.is_some() && spec.options.is_empty() => Self::Code,
            FieldType::Email | FieldType::Phone => Self::of_type(spec),
            _ if spec.patterns_only && spec.pattern.is_none() => Self::Nothing,
            FieldType::String | FieldType::Pattern | FieldType::Location | FieldType::Password
                if spec.rule.is_some() && spec.options.is_empty() && spec.table.is_none() =>
            {
                Self::Code
            }
            _ => Self::of_type(spec),
        }
    }

    /// The kind that the field would be with no pattern and no rule.
    pub(crate) fn of_type(spec: &FieldSpec) -> Self {
        match spec.kind {
            _ if !spec.options.is_empty() => Self::Choice,
            FieldType::Number | FieldType::Integer | FieldType::Currency => Self::Number,
            FieldType::Boolean => Self::Boolean,
            FieldType::Date | FieldType::DateTime => Self::Day,
            FieldType::Time => Self::Time,
            FieldType::Email => Self::Email,
            FieldType::Phone => Self::Phone,
            _ if spec.table.is_some() => Self::Choice,
            FieldType::Text | FieldType::Password => Self::WholeText,
            FieldType::String | FieldType::Enum | FieldType::Pattern | FieldType::Location => Self::FreeText,
        }
    }
}

impl PreparedField {
    /// The fields of one GATHER. What tells a field from the others depends on them.
    pub(crate) fn of_all(specs: Vec<FieldSpec>, language: &'static dyn Language) -> Vec<Self> {
        let mut fields: Vec<_> = specs.into_iter().map(|spec| Self::new(spec, language)).collect();
        let mut holders = BTreeMap::<(ValueKind, &str), usize>::new();
        for field in &fields {
            for cue in &field.traits.cues {
                *holders.entry((field.kind, cue)).or_default() += 1;
            }
        }
        let own_cues = |field: &Self| {
            let is_own = |cue: &&String| holders.get(&(field.kind, cue.as_str())) == Some(&1);
            field.traits.cues.iter().filter(is_own).cloned().collect()
        };
        let own_cues: Vec<Vec<String>> = fields.iter().map(own_cues).collect();
        let is_stay = is_stay(&fields);
        for (field, own_cues) in fields.iter_mut().zip(own_cues) {
            field.traits.own_cues = own_cues;
            field.is_of_stay = is_stay && matches!(field.kind, ValueKind::Day | ValueKind::Time);
            if let Some(movement @ (Movement::Arrive | Movement::Leave)) =
                field.traits.movement.filter(|_| field.is_of_stay)
            {
                field.traits.direction = Some(field.direction_of(movement));
            }
        }
        fields
    }

    /// A field on its own.
    pub(crate) fn new(spec: FieldSpec, language: &'static dyn Language) -> Self {
        let is_location = spec.kind == FieldType::Location;
        let words = || FieldWords { name: &spec.name, prompt: &spec.prompt, hints: &spec.hints, is_location };
        // A field's name, and a prompt that has been translated, are most often written in the default language.
        let prompt = spec.written_prompt.as_deref().unwrap_or(&spec.prompt);
        let written = || (language.tag() != language::DEFAULT.tag()).then(|| FieldWords { prompt, ..words() });
        let implied = |language: &dyn Language, words| language.formats().implied(words, spec.kind == FieldType::Date);
        Self {
            kind: ValueKind::of(&spec),
            format: format_of(&spec, || implied(language, words()).or_else(|| implied(language::DEFAULT, written()?))),
            traits: written()
                .map(|words| language::DEFAULT.traits(words))
                .into_iter()
                .fold(language.traits(words()), Traits::or),
            language,
            is_of_stay: false,
            options: OptionMatcher::of(&spec, language),
            code: CodeMatcher::default(),
            item: OnceLock::new(),
            bare_type: OnceLock::new(),
            spec,
        }
    }

    /// One item of this list, or one end of this range.
    pub(crate) fn item(&self) -> &Self {
        let spec = || FieldSpec { shape: Shape::Single, conversion: None, ..self.spec.clone() };
        self.item.get_or_init(|| Box::new(Self::new(spec(), self.language)))
    }

    /// This field as a single value of its type, with no pattern, rule or conversion.
    pub(crate) fn bare_type(&self) -> &Self {
        let spec = || FieldSpec { pattern: None, rule: None, patterns_only: false, ..self.item().spec.clone() };
        self.bare_type.get_or_init(|| Box::new(Self::new(spec(), self.language)))
    }

    pub(crate) fn direction_of(&self, movement: Movement) -> Direction {
        match (movement, self.is_of_stay) {
            (Movement::Start, _) | (Movement::Arrive, true) | (Movement::Leave, false) => Direction::From,
            (Movement::End, _) | (Movement::Arrive, false) | (Movement::Leave, true) => Direction::To,
        }
    }

    pub(crate) fn has_cue(&self, word: &str) -> bool {
        self.traits.has_cue(self.language.stem(word))
    }

    pub(crate) fn has_name_cue(&self, word: &str) -> bool {
        self.traits.has_name_cue(self.language.stem(word))
    }

    pub(crate) fn rejects(&self, why: &'static str) -> Verdict {
        Verdict::Rejected { reason: self.usual_reason(), why }
    }

    /// Puts a value in its stored form to the field's regex rule.
    pub(crate) fn validate(&self, value: Value) -> Verdict {
        let passes =
            self.spec.rule.as_ref().is_none_or(|rule| matches!(&value, Value::Text(text) if rule.is_match(text)));
        match passes {
            true => Verdict::Valid { value, before_conversion: None },
            false => Verdict::Rejected { reason: Reason::InvalidValue, why: "it fails the field's rule" },
        }
    }

    pub(crate) fn is_single(&self) -> bool {
        self.spec.shape == Shape::Single
    }

    /// The meaning of the candidate that this field, the `index`th, could take.
    pub(crate) fn meaning_in<'c>(&self, index: usize, candidate: &'c Candidate) -> Option<&'c Meaning> {
        candidate.meaning_for(index, |meaning| self.accepts(index, meaning))
    }

    fn accepts(&self, index: usize, meaning: &Meaning) -> bool {
        let takes_time =
            self.kind == ValueKind::Time || (self.kind == ValueKind::Day && self.spec.kind == FieldType::DateTime);
        match meaning {
            Meaning::Amount(amount, counted) => {
                self.kind == ValueKind::Number && self.may_count(amount.is_money, *counted)
            }
            Meaning::Day(_) => self.kind == ValueKind::Day,
            Meaning::Time { .. } | Meaning::FromNow(_) => takes_time,
            Meaning::Stamp(..) => matches!(self.kind, ValueKind::Day | ValueKind::Time),
            Meaning::Email(_) => self.kind == ValueKind::Email,
            Meaning::Phone { field, .. } | Meaning::Choice { field, .. } | Meaning::Code { field, .. } => {
                *field == index
            }
        }
    }

    /// "3 nights" is no answer to "How many guests?", nor is "$30".
    fn may_count(&self, is_money: bool, counted: Option<Counted>) -> bool {
        let counts = &self.traits.counts;
        match counted {
            _ if self.spec.conversion.is_some() => true,
            _ if self.spec.kind == FieldType::Currency => counted.is_none(),
            _ if counts.is_empty() => true,
            Some(Counted::Children) if self.traits.counts_only_adults => false,
            Some(counted) => counts.iter().any(|&asked| counted.may_answer(asked)),
            None => !is_money || self.spec.kind != FieldType::Integer,
        }
    }

    pub(crate) fn usual_reason(&self) -> Reason {
        match self.spec.kind {
            _ if !self.spec.options.is_empty() => Reason::InvalidOption,
            FieldType::Number | FieldType::Integer => Reason::InvalidNumber,
            FieldType::Currency => Reason::InvalidCurrency,
            FieldType::Boolean => Reason::InvalidBoolean,
            FieldType::Date | FieldType::DateTime => Reason::InvalidDate,
            FieldType::Time => Reason::InvalidTime,
            FieldType::Email => Reason::InvalidEmail,
            FieldType::Phone => Reason::InvalidPhone,
            _ if self.format == Some(Format::BirthDate) => Reason::InvalidDate,
            _ => Reason::InvalidValue,
        }
    }

    /// The region of the field's locale, else of the caller's: the `GB` of `en-GB`.
    pub(crate) fn region<'a>(&'a self, caller: Caller<'a>) -> Option<&'a str> {
        let locale = self.spec.locale.as_deref().unwrap_or(caller.locale);
        language::region_of(locale)
    }

    /// Whether a day could be either of two, as 4/3 can where the locale does not say which.
    pub(crate) fn guesses_day(&self, day: Day, caller: Caller) -> bool {
        let calendar = self.calendar(caller);
        let has_convention = match self.language.puts_day_first() {
            true => !calendar.month_first,
            false => self.region(caller).is_some_and(|region| !region.eq_ignore_ascii_case("CA")),
        };
        match day.base {
            base if calendar.may_mean_other_year(base) => true,
            DayBase::Numeric { first, second, .. } => first != second && first.max(second) <= 12 && !has_convention,
            base => calendar.may_mean_next_week(base),
        }
    }

    pub(crate) fn calendar(&self, caller: Caller) -> Calendar {
        let month_first =
            self.region(caller).map_or(!self.language.puts_day_first(), |region| region.eq_ignore_ascii_case("US"));
        let temporal = if self.format == Some(Format::BirthDate) { Temporal::Past } else { self.spec.temporal };
        Calendar { today: caller.now.0.date_naive(), temporal, month_first }
    }
}

/// Options, a table or a pattern say more than a format does, and a list or a range is read item by item.
fn format_of(spec: &FieldSpec, implied: impl FnOnce() -> Option<Implied>) -> Option<Format> {
    let has_own_values = !spec.options.is_empty() || spec.table.is_some() || spec.pattern.is_some();
    let may_be_implied = matches!(spec.kind, FieldType::String | FieldType::Date)
        && spec.rule.is_none()
        && spec.temporal != Temporal::Future;
    match spec.format {
        _ if has_own_values || spec.patterns_only || spec.shape != Shape::Single => None,
        None if may_be_implied => implied().map(|implied| match implied {
            Implied::Surname => Format::PersonName,
            Implied::BirthDate => Format::BirthDate,
        }),
        declared => declared,
    }
}

/// Whether the fields describe a stay: their first movement is an arrival, or one is a check-in or check-out.
fn is_stay(fields: &[PreparedField]) -> bool {
    let mut dated = fields.iter().filter(|field| matches!(field.kind, ValueKind::Day | ValueKind::Time));
    let arrives_first = dated.clone().find_map(|field| field.traits.movement) == Some(Movement::Arrive);
    arrives_first || dated.any(|field| field.traits.is_of_lodging)
}
