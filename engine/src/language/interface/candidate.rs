//! Values found in a reply, before it is known which field takes them.

use super::{Clock, Counted, Day, Direction, Movement, TokenSpan, Unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Amount {
    /// NaN for digits that make no number.
    pub(crate) value: f64,
    pub(crate) is_money: bool,
    /// The unit that follows it, if some field converts units.
    pub(crate) unit: Option<Unit>,
}

/// One way to read some words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    Amount(Amount, Option<Counted>),
    Day(Day),
    /// `is_bare`: it is only a number, which could be a time.
    Time {
        clock: Clock,
        is_bare: bool,
    },
    /// This many seconds from now.
    FromNow(i64),
    /// A date and time typed as RFC 3339.
    Stamp(Day, Clock),
    Email(String),
    /// In E.164, if the digits are a possible number for that field.
    Phone {
        field: usize,
        number: Option<String>,
    },
    /// An option or a table entry, by its index.
    Choice {
        field: usize,
        index: usize,
    },
    Code {
        field: usize,
        text: String,
        by_pattern: bool,
    },
}

/// Some words of the reply, with every meaning that fits exactly those words.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) span: TokenSpan,
    pub(crate) meaning: Meaning,
    /// Those that are open to any field come first, and the rest in field order.
    pub(crate) other_meanings: Vec<Meaning>,
    pub(crate) is_negated: bool,
    pub(crate) cues: Cues,
    pub(crate) fit: Fit,
    pub(crate) claim: Claim,
}

/// What the words around a candidate say about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cues {
    /// The words before it in its clause, less those about an earlier value.
    pub(crate) lead: TokenSpan,
    /// It follows "from" or "to".
    pub(crate) direction: Option<Direction>,
    /// It is where something is moved to, unless it changes an earlier answer: "move $50 to savings".
    pub(crate) may_be_destination: bool,
    pub(crate) movement: Option<Movement>,
    /// What the words before a bare number suggest that it counts.
    pub(crate) counted: Option<Counted>,
    /// It is a number in a name or an address: "Terminal 2".
    pub(crate) is_part_of_name: bool,
    /// The word before it leads to a head count as well as to a time: "for 7".
    pub(crate) may_be_head_count: bool,

    /// It is a day that comes with a time too vague to store: "Friday afternoon", "Friday 9-11".
    pub(crate) has_vague_time: bool,
    pub(crate) range_end: Option<RangeEnd>,
}

/// How well a candidate accounts for the words around it, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Whole,
    Doubtful(Doubt),
    /// The words around it show that it is not the value: "after 3pm", "half my balance".
    Spoiled,
}

/// Why a value must not be stored unless the user confirms it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    /// It rests on a guess between two ways of writing or counting.
    Convention,
    /// It was read from a word that only sounds like it.
    SoundAlike,
    /// A word beside it may change its meaning.
    UnknownWord,
}

impl Doubt {
    /// As the trace shows it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Convention => "convention",
            Self::SoundAlike => "sound_alike",
            Self::UnknownWord => "unknown_word",
        }
    }
}

/// Which field has a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Free,
    /// No field may take it.
    Dropped,
    Taken(usize, Evidence),
}

impl Meaning {
    /// The field that it was found for, if no other could take it.
    fn field(&self) -> Option<usize> {
        match self {
            Self::Phone { field, .. } | Self::Choice { field, .. } | Self::Code { field, .. } => Some(*field),
            _ => None,
        }
    }

    pub(crate) fn is_money(&self) -> bool {
        matches!(self, Self::Amount(amount, _) if amount.is_money)
    }

    /// A number with no mark of money and no word for what it counts.
    pub(crate) fn is_bare_number(&self) -> bool {
        matches!(self, Self::Amount(amount, None) if !amount.is_money)
    }

    pub(crate) fn is_calendar(&self) -> bool {
        matches!(self, Self::Day(_) | Self::Time { .. } | Self::FromNow(_) | Self::Stamp(..))
    }
}

impl Candidate {
    pub(crate) fn new(span: TokenSpan, meaning: Meaning) -> Self {
        Self {
            span,
            meaning,
            other_meanings: Vec::new(),
            is_negated: false,
            cues: Cues::default(),
            fit: Fit::Whole,
            claim: Claim::Free,
        }
    }

    pub(crate) fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        std::iter::once(&self.meaning).chain(&self.other_meanings)
    }

    /// The first meaning that passes `test`, of those that are not another field's own.
    pub(crate) fn meaning_for(&self, field: usize, test: impl Fn(&Meaning) -> bool) -> Option<&Meaning> {
        if test(&self.meaning) {
            return Some(&self.meaning);
        }
        // Thousands of fields may share an option, so the field's own meaning is not searched for one by one.
        let others = &self.other_meanings;
        let own = others.get(others.partition_point(|meaning| meaning.field() < Some(field)));
        others.iter().take_while(|meaning| meaning.field().is_none()).chain(own).find(|meaning| test(meaning))
    }

    pub(crate) fn owner(&self) -> Option<usize> {
        match self.claim {
            Claim::Taken(field, _) => Some(field),
            Claim::Free | Claim::Dropped => None,
        }
    }

    /// Whether the two could be values of one field.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.meanings().any(|mine| {
            let is_same_kind = |theirs: &Meaning| std::mem::discriminant(mine) == std::mem::discriminant(theirs);
            match *mine {
                Meaning::Choice { field, .. } | Meaning::Code { field, .. } => {
                    other.meaning_for(field, |theirs| is_same_kind(theirs) && theirs.field() == Some(field)).is_some()
                }
                _ => other.meanings().any(is_same_kind),
            }
        })
    }
}

/// The candidate that holds this token. They are in order and do not overlap.
pub(crate) fn covering(candidates: &[Candidate], at: usize) -> Option<&Candidate> {
    let index = candidates.partition_point(|candidate| candidate.span.end <= at);
    candidates.get(index).filter(|candidate| candidate.span.start <= at)
}

/// Why the words went to that field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    Pattern,
    Cued,
    Asked,
    Evident,
    OnlyNumber,
    /// A model proposed it.
    Model,
    /// Free text, which uses up no words: a later step may still infer from them.
    FreeText,
}

impl Evidence {
    /// As the trace shows it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pattern => "pattern",
            Self::Cued => "cued",
            Self::Asked => "asked",
            Self::Evident => "evident",
            Self::OnlyNumber => "only_number",
            Self::Model => "model",
            Self::FreeText => "free_text",
        }
    }
}

/// How two neighbouring values are joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    /// "2 or 3".
    Choice,
    /// "from Monday to Friday", "between 2 and 3".
    Stretch,
    /// "change it from 2 to 3".
    Replacement,
    /// "Friday at 3pm".
    Together,
}

/// What the words between two values say.
#[derive(Clone, Copy, Default)]
pub(crate) struct Relation {
    pub(crate) link: Option<Link>,
    /// They take the first value back: "sorry, I mean".
    pub(crate) is_repair: bool,
    /// They add the second value to the first: "and also".
    pub(crate) adds: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RangeEnd {
    Low,
    High,
}

/// What the listening fields make it worth looking for, and how to read what is ambiguous.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted {
    /// Some field converts units, so "pounds" are a weight.
    pub(crate) measures: bool,
    /// Some field could count days, so "3 days" may be a count.
    pub(crate) counts_days: bool,
    /// Some field counts rooms, whose name may also be a fraction's.
    pub(crate) counts_rooms: bool,
    pub(crate) asks_for_day: bool,
    pub(crate) asks_for_time: bool,
    pub(crate) takes_time: bool,
    /// The month is known, so a bare number is its day.
    pub(crate) asks_for_day_of_month: bool,
    /// How to add up people who are named one by one, if some field counts them.
    pub(crate) people: Option<HeadCount>,
    /// The hour on the user's clock.
    pub(crate) hour_now: u32,
}

/// How the fields count a party.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HeadCount {
    Total,
    AdultsAndChildren,
}

/// A kind of value that is said character by character.
#[derive(Clone, Copy)]
pub(crate) enum Spelled {
    Code,
    Phone,
}

/// The item, if there is exactly one.
pub(crate) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}
