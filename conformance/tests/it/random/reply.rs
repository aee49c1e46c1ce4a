//! Replies that are built from their meaning, so that the model never has to read English.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value as Json;

use super::document::Slot;
use super::model::Situation;

#[derive(Clone, Debug, Default)]
pub(super) struct Reply {
    pub(super) opening: Option<Opening>,
    pub(super) mentions: Vec<Mention>,
    /// It has no letter or digit.
    pub(super) is_blank: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opening {
    Yes,
    No,
    Actually,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mention {
    pub(super) slot: Slot,
    /// The value, or why the field refuses it.
    pub(super) value: Result<Json, &'static str>,
    /// It names its field.
    pub(super) is_cued: bool,
}

/// What a caller means to do, before it is known what they are asked.
#[derive(Clone, Debug)]
pub(super) struct Move {
    kind: MoveKind,
    other: Index,
    second_value: bool,
    is_cued: bool,
    is_refused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MoveKind {
    Answer,
    /// Answers, and volunteers a value that the document gathers somewhere.
    AnswerAndMore,
    /// Gives a value for any field of this step.
    OutOfTurn,
    Correct(Opening),
    Say(Opening),
    Babble,
    Blank,
}

/// How a pending call ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Outcome {
    Success,
    /// With this subtype.
    Failure(Option<&'static str>),
}

/// At each turn the caller or the tool acts, whichever is waited for.
pub(super) type Script = Vec<(Move, Outcome)>;

pub(super) fn scripts() -> impl Strategy<Value = Script> {
    let kinds = prop_oneof![
        4 => Just(MoveKind::Answer),
        5 => Just(MoveKind::AnswerAndMore),
        2 => Just(MoveKind::OutOfTurn),
        3 => select(&[Opening::Actually, Opening::No]).prop_map(MoveKind::Correct),
        2 => select(&[Opening::Yes, Opening::No]).prop_map(MoveKind::Say),
        3 => select(&[MoveKind::Babble, MoveKind::Blank]),
    ];
    let moves = (kinds, any::<Index>(), any::<[bool; 2]>(), proptest::bool::weighted(0.2)).prop_map(
        |(kind, other, [second_value, is_cued], is_refused)| Move { kind, other, second_value, is_cued, is_refused },
    );
    let outcomes = select(&[Outcome::Success, Outcome::Failure(None), Outcome::Failure(Some("tool_timeout"))]);
    vec((moves, outcomes), 0..=16)
}

impl Move {
    pub(super) fn reply(&self, situation: &Situation) -> Reply {
        let reply = if situation.is_confirming { self.to_confirmation(situation) } else { self.to_question(situation) };
        // Asked for free text, the engine may fairly take as the answer any words that nothing else wants.
        if situation.asked == Some(Slot::Town) && !reply.is_plain_to_free_text(situation) {
            return Reply::giving(None, [self.mention(Slot::Town)]);
        }
        reply
    }

    fn to_question(&self, situation: &Situation) -> Reply {
        let answer = situation.asked.and_then(|slot| self.mention(slot));
        let yes_or_no = if self.second_value { Opening::No } else { Opening::Yes };
        let opening = situation.asked.is_none_or(|slot| slot == Slot::Insured).then_some(yes_or_no);
        let one_of = |slots: &[Slot]| (!slots.is_empty()).then(|| *self.other.get(slots));
        let volunteered = |slots: &[Slot]| self.mention(one_of(slots)?);
        match self.kind {
            MoveKind::Answer => Reply::giving(opening, [answer]),
            MoveKind::AnswerAndMore => {
                let more = one_of(&situation.gathered_anywhere).filter(|&slot| Some(slot) != situation.asked);
                Reply::giving(opening, [answer, more.and_then(|slot| self.beside_another(slot))])
            }
            MoveKind::OutOfTurn => Reply::giving(None, [volunteered(&situation.gathered_here)]),
            MoveKind::Correct(opening) => Reply::giving(Some(opening), [volunteered(&situation.correctable)]),
            MoveKind::Say(opening) => Reply::giving(Some(opening), []),
            MoveKind::Babble => Reply::default(),
            MoveKind::Blank => Reply { is_blank: true, ..Reply::default() },
        }
    }

    fn to_confirmation(&self, situation: &Situation) -> Reply {
        let value = situation.asked.and_then(|slot| self.mention(slot));
        match self.kind {
            MoveKind::Answer => Reply::giving(Some(Opening::Yes), []),
            MoveKind::AnswerAndMore => Reply::giving(None, [value]),
            MoveKind::OutOfTurn => Reply::default(),
            MoveKind::Correct(_) => Reply::giving(Some(Opening::No), [value]),
            _ => self.to_question(situation),
        }
    }

    /// A boolean is given by an opening instead.
    fn mention(&self, slot: Slot) -> Option<Mention> {
        let refusal = slot.refused().filter(|_| self.is_refused);
        let value = refusal.map_or_else(|| Ok(slot.value(self.second_value)), |(_, reason)| Err(reason));
        (slot != Slot::Insured).then_some(Mention { slot, value, is_cued: self.is_cued })
    }

    /// Beside another value, a bare number or word could be read as part of it.
    fn beside_another(&self, slot: Slot) -> Option<Mention> {
        let is_cued = self.is_cued || matches!(slot, Slot::Guests | Slot::Town);
        Self { is_cued, is_refused: false, ..self.clone() }.mention(slot)
    }
}

impl Reply {
    fn giving<const N: usize>(opening: Option<Opening>, mentions: [Option<Mention>; N]) -> Self {
        Self { opening, mentions: mentions.into_iter().flatten().collect(), is_blank: false }
    }

    fn is_plain_to_free_text(&self, situation: &Situation) -> bool {
        let is_wanted = |wanted: &[Slot]| {
            let is_taken = |it: &Mention| wanted.contains(&it.slot) && it.value.is_ok();
            let is_known = |it: &Mention| it.is_cued || it.slot != Slot::Guests;
            !self.mentions.is_empty() && self.mentions.iter().all(|it| is_taken(it) && is_known(it))
        };
        match self.opening {
            None => self.is_blank || is_wanted(&situation.open),
            Some(_) if situation.is_confirming => true,
            Some(_) => situation.corrections && is_wanted(&situation.correctable),
        }
    }

    pub(super) fn words(&self) -> String {
        let opening = self.opening.map(|opening| format!("{opening:?}").to_lowercase());
        let values = self.mentions.iter().map(Mention::words).reduce(|first, second| format!("{first} and {second}"));
        match (opening, values) {
            (Some(opening), Some(values)) => format!("{opening}, {values}"),
            (Some(words), None) | (None, Some(words)) => words,
            (None, None) => if self.is_blank { "..." } else { "flibbertigibbet" }.to_owned(),
        }
    }
}

impl Mention {
    fn words(&self) -> String {
        let value = match &self.value {
            Ok(value) => printed(value),
            Err(_) => self.slot.refused().unwrap().0.to_owned(),
        };
        match (self.is_cued, self.slot) {
            (false, _) => value,
            (true, Slot::Guests) => format!("{value} guests"),
            (true, slot) => format!("my {} is {value}", slot.name()),
        }
    }
}

/// As a template prints it.
pub(super) fn printed(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
