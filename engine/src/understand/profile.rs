//! A field, with everything about it that can be worked out before a reply comes.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::calendar::Calendar;
use super::candidate::{Candidate, Meaning};
use super::code::CodeMatcher;
use super::english::cues::{self, Counted, Movement, Role};
use super::english::traits::Traits;
use super::options::OptionMatcher;
use super::{Caller, FieldSpec, FieldType, Reason, Shape};

/// What is looked for on a field's behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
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
    /// `strategy: pattern` with nothing to match.
    Nothing,
}

#[derive(Debug)]
pub(super) struct Profile {
    pub(super) spec: FieldSpec,
    pub(super) kind: Kind,
    pub(super) traits: Traits,
    /// Its cues, less those that another field of its kind has too.
    own_cues: Vec<String>,
    /// It is an end of a stay, which starts by arriving, not of a trip, which starts by leaving.
    is_of_stay: bool,
    pub(super) options: Arc<OptionMatcher>,
    pub(super) code: CodeMatcher,
    /// Few replies need these two, so each is built on first use.
    item: OnceLock<Box<Profile>>,
    bare_type: OnceLock<Box<Profile>>,
}

impl Kind {
    fn of(spec: &FieldSpec) -> Self {
        match spec.kind {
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
    pub(super) fn of_type(spec: &FieldSpec) -> Self {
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

impl Profile {
    /// The fields of one GATHER. What tells a field from the others depends on them.
    pub(super) fn of_all(specs: Vec<FieldSpec>) -> Vec<Self> {
        let mut fields: Vec<_> = specs.into_iter().map(Self::new).collect();
        let mut holders = BTreeMap::<(Kind, &str), usize>::new();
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
            field.own_cues = own_cues;
            field.is_of_stay = is_stay && matches!(field.kind, Kind::Day | Kind::Time);
            if let Some(movement @ (Movement::Arrive | Movement::Leave)) =
                field.traits.movement.filter(|_| field.is_of_stay)
            {
                field.traits.role = Some(field.role_of(movement));
            }
        }
        fields
    }

    /// A field on its own.
    pub(super) fn new(spec: FieldSpec) -> Self {
        Self {
            kind: Kind::of(&spec),
            traits: Traits::of(&spec),
            own_cues: Vec::new(),
            is_of_stay: false,
            options: OptionMatcher::of(&spec),
            code: CodeMatcher::default(),
            item: OnceLock::new(),
            bare_type: OnceLock::new(),
            spec,
        }
    }

    /// One item of this list, or one end of this range.
    pub(super) fn item(&self) -> &Self {
        let spec = || FieldSpec { shape: Shape::Single, conversion: None, ..self.spec.clone() };
        self.item.get_or_init(|| Box::new(Self::new(spec())))
    }

    /// This field as a single value of its type, with no pattern, rule or conversion.
    pub(super) fn bare_type(&self) -> &Self {
        let spec = || FieldSpec { pattern: None, rule: None, patterns_only: false, ..self.item().spec.clone() };
        self.bare_type.get_or_init(|| Box::new(Self::new(spec())))
    }

    pub(super) fn role_of(&self, movement: Movement) -> Role {
        match (movement, self.is_of_stay) {
            (Movement::Start, _) | (Movement::Arrive, true) | (Movement::Leave, false) => Role::From,
            (Movement::End, _) | (Movement::Arrive, false) | (Movement::Leave, true) => Role::To,
        }
    }

    pub(super) fn firm_role(&self) -> Option<Role> {
        self.traits.role.filter(|_| self.traits.is_role_firm)
    }

    pub(super) fn has_cue(&self, word: &str) -> bool {
        let stem = cues::stem(word);
        self.own_cues.iter().any(|cue| cue == stem)
    }

    pub(super) fn has_name_cue(&self, word: &str) -> bool {
        let stem = cues::stem(word);
        self.has_cue(word) && self.traits.cues.iter().take(self.traits.name_cues).any(|cue| cue == stem)
    }

    pub(super) fn is_single(&self) -> bool {
        self.spec.shape == Shape::Single
    }

    /// The meaning of the candidate that this field, the `index`th, could take.
    pub(super) fn meaning_in<'c>(&self, index: usize, candidate: &'c Candidate) -> Option<&'c Meaning> {
        candidate.meaning_for(index, |meaning| self.accepts(index, meaning))
    }

    fn accepts(&self, index: usize, meaning: &Meaning) -> bool {
        let takes_time = self.kind == Kind::Time || (self.kind == Kind::Day && self.spec.kind == FieldType::DateTime);
        match meaning {
            Meaning::Amount(amount, counted) => self.kind == Kind::Number && self.may_count(amount.is_money, *counted),
            Meaning::Day(_) => self.kind == Kind::Day,
            Meaning::Time { .. } | Meaning::FromNow(_) => takes_time,
            Meaning::Stamp(..) => matches!(self.kind, Kind::Day | Kind::Time),
            Meaning::Email(_) => self.kind == Kind::Email,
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
            Some(counted) => counts.iter().any(|&asked| counted.may_answer(asked)),
            None => !is_money || self.spec.kind != FieldType::Integer,
        }
    }

    pub(super) fn usual_reason(&self) -> Reason {
        match self.spec.kind {
            _ if !self.spec.options.is_empty() => Reason::InvalidOption,
            FieldType::Number | FieldType::Integer => Reason::InvalidNumber,
            FieldType::Currency => Reason::InvalidCurrency,
            FieldType::Boolean => Reason::InvalidBoolean,
            FieldType::Date | FieldType::DateTime => Reason::InvalidDate,
            FieldType::Time => Reason::InvalidTime,
            FieldType::Email => Reason::InvalidEmail,
            FieldType::Phone => Reason::InvalidPhone,
            _ => Reason::InvalidValue,
        }
    }

    /// The region of the field's locale, else of the caller's: the `GB` of `en-GB`.
    pub(super) fn region<'a>(&'a self, caller: Caller<'a>) -> Option<&'a str> {
        let locale = self.spec.locale.as_deref().unwrap_or(caller.locale);
        locale.split(['-', '_']).skip(1).take(2).find(|part| matches!(part.len(), 2 | 3))
    }

    pub(super) fn calendar(&self, caller: Caller) -> Calendar {
        let month_first = self.region(caller).is_none_or(|region| region.eq_ignore_ascii_case("US"));
        Calendar { today: caller.now.0.date_naive(), temporal: self.spec.temporal, month_first }
    }
}

/// Whether the first day or time that the fields move by is an arrival, or they check in or out.
fn is_stay(fields: &[Profile]) -> bool {
    let mut dated = fields.iter().filter(|field| matches!(field.kind, Kind::Day | Kind::Time));
    let arrives_first = dated.clone().find_map(|field| field.traits.movement) == Some(Movement::Arrive);
    arrives_first || dated.any(|field| field.traits.is_of_lodging)
}
