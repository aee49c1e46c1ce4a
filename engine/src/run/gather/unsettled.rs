//! What a session keeps about fields that the user has spoken of, but that have no value yet.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::proposal::ReadBack;
use crate::program::Gather;
use crate::run::variables::{FlowScope, is_default};
use crate::understand::{HeardSoFar, Missing, Part};
use crate::value::{Name, Value};

/// Read-backs and follow-ups for one field that cost the user nothing. The next is a failure, so that a call on which
/// the user is always misheard still reaches `max_retries`.
const MAX_FREE_ROUNDS: u8 = 6;

/// It has at most one entry and one read-back for each field, and is emptied when a step is entered.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Unsettled {
    /// The read-backs that are still to be asked, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queued: Vec<ReadBack>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    fields: IndexMap<Name, OpenField>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OpenField {
    #[serde(skip_serializing_if = "is_default")]
    heard: HeardSoFar,
    #[serde(skip_serializing_if = "Option::is_none")]
    follow_up: Option<FollowUp>,
    free_rounds: u8,
}

/// A question that takes the place of a field's prompt, because part of the answer is known.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FollowUp {
    /// The rest of a day or a time. `is_volunteered`: the part came in the answer to another question.
    Rest {
        part: Part,
        is_volunteered: bool,
    },
    /// The rest of a name, a birth date or a code. What there is of it is kept with the evidence.
    Missing(Missing),
    Choice(Vec<Value>),
}

impl Unsettled {
    /// All of it that decides what is asked next. The evidence only sways how words are heard, and running out of free
    /// rounds is one more way to fail.
    pub(crate) fn key(&self) -> impl Serialize {
        let Self { queued, fields } = self;
        let open = fields
            .iter()
            .filter_map(|(name, OpenField { follow_up, heard: _, free_rounds: _ })| Some((name, follow_up.as_ref()?)));
        (queued, open.collect::<Vec<_>>())
    }

    /// The evidence from the attempts at a field, if there is any.
    pub(super) fn heard(&self, field: &str) -> Option<&HeardSoFar> {
        self.fields.get(field).map(|open| &open.heard).filter(|heard| !heard.is_empty())
    }

    pub(super) fn heard_mut(&mut self, field: &Name) -> &mut HeardSoFar {
        &mut self.open(field).heard
    }

    pub(super) fn follow_up(&self, field: &str) -> Option<&FollowUp> {
        self.fields.get(field)?.follow_up.as_ref()
    }

    /// False, with nothing kept, if the user is getting no further.
    pub(super) fn keep_follow_up(&mut self, field: &Name, follow_up: FollowUp) -> bool {
        // The evidence itself judges whether a further piece of a code is progress.
        let is_progress = matches!(follow_up, FollowUp::Missing(_))
            || (self.follow_up(field) != Some(&follow_up) && self.take_free_round(field));
        self.open(field).follow_up = is_progress.then_some(follow_up);
        is_progress
    }

    /// False if the field has had all its free rounds.
    pub(super) fn take_free_round(&mut self, field: &Name) -> bool {
        let open = self.open(field);
        open.follow_up = None;
        open.free_rounds = open.free_rounds.saturating_add(1);
        open.free_rounds <= MAX_FREE_ROUNDS
    }

    /// The field has failed, and will be asked from the start. Its evidence stays.
    pub(super) fn start_again(&mut self, field: &str) {
        if let Some(open) = self.fields.get_mut(field) {
            (open.follow_up, open.free_rounds) = (None, 0);
        }
    }

    /// Forgets the part of a value that the field has been given. False if it has none.
    pub(crate) fn drop_part(&mut self, field: &str) -> bool {
        self.follow_up(field).is_some() && self.fields.shift_remove(field).is_some()
    }

    /// Takes the place of any that is queued for the same field. One that `is_urgent` is asked first.
    pub(super) fn queue(&mut self, read_back: ReadBack, is_urgent: bool) {
        let field = |it: &ReadBack| it.values().first().map(|proposal| proposal.field.clone());
        self.queued.retain(|other| field(other) != field(&read_back));
        self.queued.insert(if is_urgent { 0 } else { self.queued.len() }, read_back);
    }

    /// Forgets what no longer matters: all about a field that has got a value, and a read-back for an inactive one.
    pub(super) fn tidy(&mut self, gather: &Gather, scope: &mut FlowScope) {
        self.fields.retain(|name, open| !scope.variables.has_value(name) && !is_default(open));
        self.queued.retain(|read_back| {
            let is_filled = read_back.values().iter().any(|it| scope.variables.has_value(&it.field));
            !is_filled && read_back.field(gather).is_none_or(|field| scope.is_active(field))
        });
    }

    /// The next read-back of this GATHER. Another, such as a constraint's, may have interrupted it.
    pub(super) fn next_read_back(&mut self, gather: &Gather) -> Option<ReadBack> {
        let position = self.queued.iter().position(|read_back| read_back.field(gather).is_some())?;
        Some(self.queued.remove(position))
    }

    fn open(&mut self, field: &Name) -> &mut OpenField {
        self.fields.entry(field.clone()).or_default()
    }
}
