//! One reply against the fields of one GATHER: what every pass needs to know.

use crate::language::{Candidate, Language, Relation, Utterance};
use crate::understand::field::{PreparedField, ValueKind};
use crate::understand::finding::{Caller, Situation, Standing};
use crate::understand::part::Part;

#[derive(Clone, Copy)]
pub(crate) struct ReplyContext<'a> {
    pub(crate) fields: &'a [PreparedField],
    pub(crate) reply: &'a Utterance<'a>,
    pub(crate) situation: Situation<'a>,
    pub(crate) caller: Caller<'a>,
    /// The fields that infer, if the reply is an earlier message.
    pub(crate) inferring: &'a [bool],
    /// What an earlier reply gave of the asked field's value.
    pub(crate) kept: Option<&'a Part>,
}

impl<'a> ReplyContext<'a> {
    pub(crate) fn language(&self) -> &'static dyn Language {
        self.reply.language()
    }

    pub(crate) fn relation(&self, first: &Candidate, second: &Candidate) -> Relation {
        self.language().relation(self.reply, &first.span, &second.span)
    }

    pub(crate) fn standing(&self, field: usize) -> Standing {
        self.situation.standings.get(field).copied().unwrap_or(Standing::Closed)
    }

    pub(crate) fn is_asked(&self, field: usize) -> bool {
        self.situation.asked == Some(field)
    }

    pub(crate) fn asked(&self) -> Option<(usize, &'a PreparedField)> {
        self.situation.asked.and_then(|index| Some((index, self.fields.get(index)?)))
    }

    pub(crate) fn is_asking_for(&self, kind: ValueKind) -> bool {
        self.asked().is_some_and(|(_, field)| field.kind == kind)
    }

    /// The fields that words may be meant for, filled ones too. A list or a range listens only when it is asked.
    pub(crate) fn listening(&self) -> impl Iterator<Item = (usize, &'a PreparedField)> + Clone {
        let listens = |&(index, field): &(usize, &PreparedField)| {
            self.is_asked(index) || (self.standing(index) != Standing::Closed && field.is_single())
        };
        self.fields.iter().enumerate().filter(listens)
    }

    pub(crate) fn listening_for(&self, kind: ValueKind) -> impl Iterator<Item = (usize, &'a PreparedField)> + Clone {
        self.listening().filter(move |(_, field)| field.kind == kind)
    }

    /// Free text, and `text` or a password while it is not the asked field.
    pub(crate) fn listening_for_cued_text(&self) -> impl Iterator<Item = (usize, &'a PreparedField)> + Clone {
        let asked = self.situation.asked;
        self.listening().filter(move |&(index, field)| {
            field.kind == ValueKind::FreeText || (field.kind == ValueKind::WholeText && asked != Some(index))
        })
    }

    /// Whether this reply can give the field a value.
    pub(crate) fn may_store(&self, field: usize) -> bool {
        match self.standing(field) {
            Standing::Open => true,
            Standing::Filled => self.situation.corrections || self.is_asked(field),
            Standing::Closed => self.is_asked(field),
        }
    }

    /// The listening fields whose kind of value the candidate is.
    pub(crate) fn takers(&self, candidate: &Candidate) -> impl Iterator<Item = (usize, &'a PreparedField)> + Clone {
        self.listening().filter(move |&(index, field)| field.meaning_in(index, candidate).is_some())
    }
}
