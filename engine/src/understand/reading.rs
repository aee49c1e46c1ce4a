//! One reply against the fields of one GATHER: what every pass needs to know.

use super::candidate::Candidate;
use super::profile::{Kind, Profile};
use super::{Caller, Situation, Standing, Utterance};

#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) fields: &'a [Profile],
    pub(super) reply: &'a Utterance<'a>,
    pub(super) situation: Situation<'a>,
    pub(super) caller: Caller<'a>,
    /// The fields that infer, if the reply is an earlier message.
    pub(super) inferring: &'a [bool],
}

impl<'a> Reading<'a> {
    pub(super) fn standing(&self, field: usize) -> Standing {
        self.situation.standings.get(field).copied().unwrap_or(Standing::Closed)
    }

    pub(super) fn is_asked(&self, field: usize) -> bool {
        self.situation.asked == Some(field)
    }

    pub(super) fn asked(&self) -> Option<(usize, &'a Profile)> {
        self.situation.asked.and_then(|index| Some((index, self.fields.get(index)?)))
    }

    pub(super) fn is_asking_for(&self, kind: Kind) -> bool {
        self.asked().is_some_and(|(_, field)| field.kind == kind)
    }

    /// The fields that words may be meant for, filled ones too. A list or a range listens only when it is asked.
    pub(super) fn listening(&self) -> impl Iterator<Item = (usize, &'a Profile)> + Clone {
        let listens = |&(index, field): &(usize, &Profile)| {
            self.is_asked(index) || (self.standing(index) != Standing::Closed && field.is_single())
        };
        self.fields.iter().enumerate().filter(listens)
    }

    pub(super) fn listening_for(&self, kind: Kind) -> impl Iterator<Item = (usize, &'a Profile)> + Clone {
        self.listening().filter(move |(_, field)| field.kind == kind)
    }

    /// Free text, and `text` or a password while it is not the asked field.
    pub(super) fn listening_for_cued_text(&self) -> impl Iterator<Item = (usize, &'a Profile)> + Clone {
        let asked = self.situation.asked;
        self.listening().filter(move |&(index, field)| {
            field.kind == Kind::FreeText || (field.kind == Kind::WholeText && asked != Some(index))
        })
    }

    /// Whether this reply can give the field a value.
    pub(super) fn may_store(&self, field: usize) -> bool {
        match self.standing(field) {
            Standing::Open => true,
            Standing::Filled => self.situation.corrections || self.is_asked(field),
            Standing::Closed => self.is_asked(field),
        }
    }

    /// The listening fields whose kind of value the candidate is.
    pub(super) fn takers(&self, candidate: &Candidate) -> impl Iterator<Item = (usize, &'a Profile)> + Clone {
        self.listening().filter(move |&(index, field)| field.meaning_in(index, candidate).is_some())
    }
}

/// The item, if there is exactly one.
pub(super) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}
