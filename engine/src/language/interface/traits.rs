//! What a field's name, prompt and hints say about the answers it expects.

use super::{Candidate, Meaning, TokenSpan, Utterance};

/// The words that a flow gives a field.
pub(crate) struct FieldWords<'a> {
    pub(crate) name: &'a str,
    pub(crate) prompt: &'a str,
    pub(crate) hints: &'a [String],
    /// It has the type `location`.
    pub(crate) is_location: bool,
}

/// What kind of name a free-text field asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Naming {
    /// None: any words may be the answer.
    #[default]
    Open,
    /// The title of a work, which may read like a sentence.
    Title,
    Place,
    /// The name of someone or something else.
    Name,
    /// The user's own name.
    OwnName,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Traits {
    /// The stems of its words, less function words.
    pub(crate) cues: Vec<String>,
    /// How many of the cues, from the first, come from the name.
    pub(crate) name_cues: usize,
    /// Its cues, less those that another field of its kind has too.
    pub(crate) own_cues: Vec<String>,
    /// It may well be answered in digits alone, as an account number is.
    pub(crate) is_code_like: bool,
    pub(crate) counts: Vec<Counted>,
    /// The people that it counts are adults, so children are left out.
    pub(crate) counts_only_adults: bool,
    /// The prompt asks for a time of day, so a day alone is half an answer.
    pub(crate) asks_for_time: bool,
    /// It asks for a bound, so "after 3pm" or "under 500" answers it.
    pub(crate) asks_for_limit: bool,
    pub(crate) direction: Option<Direction>,
    /// The direction rests on more than a "to" in the prompt.
    pub(crate) is_direction_firm: bool,
    pub(crate) movement: Option<Movement>,
    /// It is named for checking in or out.
    pub(crate) is_of_lodging: bool,
    pub(crate) naming: Naming,
    /// The prompt holds which, who or where.
    pub(crate) is_pointed: bool,
    /// The prompt asks whether what was said is right.
    pub(crate) is_confirmation: bool,
    pub(crate) offers_to_stop: bool,
    /// The prompt asks "Do you mind?", to which agreement is a no.
    pub(crate) asks_if_minded: bool,
}

impl Naming {
    pub(crate) fn is_proper(self) -> bool {
        matches!(self, Self::Place | Self::Name | Self::OwnName)
    }
}

impl Traits {
    /// Takes from `other` what kind of answer the field expects, wherever its own words do not say.
    pub(crate) fn or(self, other: Self) -> Self {
        let directed = if self.is_direction_firm || !other.is_direction_firm { &self } else { &other };
        Self {
            direction: directed.direction,
            is_direction_firm: directed.is_direction_firm,
            is_code_like: self.is_code_like || other.is_code_like,
            counts_only_adults: self.counts_only_adults || other.counts_only_adults,
            asks_for_time: self.asks_for_time || other.asks_for_time,
            asks_for_limit: self.asks_for_limit || other.asks_for_limit,
            is_of_lodging: self.is_of_lodging || other.is_of_lodging,
            is_confirmation: self.is_confirmation || other.is_confirmation,
            movement: self.movement.or(other.movement),
            naming: if self.naming == Naming::Open { other.naming } else { self.naming },
            counts: if self.counts.is_empty() { other.counts } else { self.counts },
            ..self
        }
    }

    pub(crate) fn firm_direction(&self) -> Option<Direction> {
        self.direction.filter(|_| self.is_direction_firm)
    }

    /// Whether a word with this stem tells the field from the others.
    pub(crate) fn has_cue(&self, stem: &str) -> bool {
        self.own_cues.iter().any(|cue| cue == stem)
    }

    /// As `has_cue`, for the words of the field's name only.
    pub(crate) fn has_name_cue(&self, stem: &str) -> bool {
        self.has_cue(stem) && self.cues.iter().take(self.name_cues).any(|cue| cue == stem)
    }
}

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counted {
    People,
    Children,
    Rooms,
    Beds,
    Baths,
    Bags,
    Stars,
    Stops,
    Minutes,
    Hours,
    Days,
    Weeks,
    Months,
    Years,
}

impl Counted {
    pub(crate) fn is_time(self) -> bool {
        matches!(self, Self::Minutes | Self::Hours | Self::Days | Self::Weeks | Self::Months | Self::Years)
    }

    /// Whether a count of these could answer a question about `asked`.
    pub(crate) fn may_answer(self, asked: Self) -> bool {
        self == asked
            || matches!(
                (self, asked),
                (Self::Children, Self::People) | (Self::Beds, Self::Rooms) | (Self::Rooms, Self::Beds)
            )
    }
}

/// An end of a journey or of a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    From,
    To,
}

/// What a verb or a noun says of a day or a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Movement {
    Start,
    End,
    /// It starts a trip, but ends a stay.
    Leave,
    /// It starts a stay, but ends a trip.
    Arrive,
}

/// A field that takes free text, for a language to find its words.
#[derive(Clone, Copy)]
pub(crate) struct TextField<'a> {
    pub(crate) index: usize,
    pub(crate) traits: &'a Traits,
    /// It has no value yet.
    pub(crate) is_open: bool,
}

/// Words that a cue gave to a free-text field.
pub(crate) struct CuedText {
    pub(crate) field: usize,
    /// The cue and the value.
    pub(crate) words: TokenSpan,
    pub(crate) value: TokenSpan,
}

/// What is known of a reply when the asked field's text is looked for.
#[derive(Clone, Copy)]
pub(crate) struct TextSearch<'a> {
    pub(crate) reply: &'a Utterance<'a>,
    pub(crate) field: TextField<'a>,
    pub(crate) candidates: &'a [Candidate],
    pub(crate) cued: &'a [CuedText],
    /// Whether this reply can give a field a value.
    pub(crate) may_store: &'a dyn Fn(usize) -> bool,
}

/// The field that a candidate was given to, for a language to judge the words around the candidate.
#[derive(Clone, Copy)]
pub(crate) struct Taker<'a> {
    pub(crate) traits: &'a Traits,
    /// The candidate as this field reads it.
    pub(crate) meaning: &'a Meaning,
    pub(crate) is_asked: bool,
    pub(crate) is_money: bool,
    pub(crate) is_whole_number: bool,
    pub(crate) converts_units: bool,

    pub(crate) is_list: bool,
    pub(crate) is_range: bool,
    /// Whether a stem is among the words of any field in the GATHER.
    pub(crate) is_field_word: &'a dyn Fn(&str) -> bool,
}
