//! Replies that are built from their meaning, so that the model never has to read English.

use gatherflow_engine::Input;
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
    /// It is nothing but this.
    pub(super) request: Option<Request>,
    /// Its confidence is below the floor.
    pub(super) is_faint: bool,
    /// A second transcript, which gives the asked field a valid value.
    pub(super) alternative: Option<Json>,
}

/// A request to the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Repeat,
    Wait,
    Help,
    Back,
    Person,
    Stop,
}

impl Request {
    pub(super) fn kind(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn words(self) -> &'static str {
        match self {
            Self::Repeat => "say that again",
            Self::Wait => "hold on",
            Self::Help => "help",
            Self::Back => "go back",
            Self::Person => "operator",
            Self::Stop => "goodbye",
        }
    }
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
    is_faint: bool,
    has_alternative: bool,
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
    Ask(Request),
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
        2 => select(&[Request::Repeat, Request::Wait, Request::Help, Request::Back, Request::Person, Request::Stop])
            .prop_map(MoveKind::Ask),
    ];
    let rare = [0.2, 0.2, 0.3].map(proptest::bool::weighted);
    let moves = (kinds, any::<Index>(), any::<[bool; 2]>(), rare).prop_map(
        |(kind, other, [second_value, is_cued], [is_refused, is_faint, has_alternative])| Move {
            kind,
            other,
            second_value,
            is_cued,
            is_refused,
            is_faint,
            has_alternative,
        },
    );
    let outcomes = select(&[Outcome::Success, Outcome::Failure(None), Outcome::Failure(Some("tool_timeout"))]);
    // Some rules apply only to a caller who does the same thing again and again.
    let runs = ((moves, outcomes), prop_oneof![12 => Just(1), 1 => 2..=8_usize]);
    vec(runs, 0..=16).prop_map(|runs| runs.into_iter().flat_map(|(turn, times)| vec![turn; times]).collect())
}

impl Move {
    pub(super) fn reply(&self, situation: &Situation) -> Reply {
        // At the read-back of a yes or no, a faint yes could be taken for either a confirmation or a new answer.
        let is_faint = self.is_faint && !situation.proposed.as_ref().is_some_and(Json::is_boolean);
        let mut reply = Reply { is_faint, ..self.meaning(situation) };
        let is_bare_answer = |slot| reply.mentions.iter().all(|it| it.slot == slot && it.value.is_ok());
        let asked = situation.asked.filter(|slot| !matches!(slot, Slot::Town | Slot::Insured));
        // How much a second attempt outweighs a first is the engine's own choice, so only a first has alternatives.
        if self.has_alternative && situation.is_first_attempt && reply.opening.is_none() && reply.request.is_none() {
            reply.alternative = asked.filter(|&slot| is_bare_answer(slot)).map(|slot| slot.value(!self.second_value));
        }
        reply
    }

    fn meaning(&self, situation: &Situation) -> Reply {
        if let MoveKind::Ask(request) = self.kind {
            let is_modelled = request != Request::Back || situation.is_gathering;
            return Reply { request: Some(if is_modelled { request } else { Request::Repeat }), ..Reply::default() };
        }
        let reply =
            if situation.is_confirming() { self.to_confirmation(situation) } else { self.to_question(situation) };
        if situation.is_at_check && (reply.opening.is_some() || self.is_cued) {
            let is_yes = !self.second_value;
            let is_read_as_text = is_yes && self.is_faint && situation.asked == Some(Slot::Town);
            return Reply::giving(Some(if is_yes && !is_read_as_text { Opening::Yes } else { Opening::No }), []);
        }
        // Asked for free text, the engine may fairly take as the answer any words that nothing else wants.
        match situation.asked {
            Some(Slot::Town) if situation.is_confirming() && reply.has_more_than_an_opening() => {
                Reply::giving(Some(Opening::No), [self.mention(Slot::Town)])
            }
            Some(Slot::Town) if !situation.is_confirming() && !reply.is_plain_to_free_text(situation) => {
                Reply::giving(None, [self.mention(Slot::Town)])
            }
            _ => reply,
        }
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
                // Words after a date that no field takes put the date in doubt.
                let is_date = situation.asked == Some(Slot::Arrival);
                let others = if is_date { &situation.open } else { &situation.gathered_anywhere };
                let more = one_of(others).filter(|&slot| Some(slot) != situation.asked);
                Reply::giving(opening, [answer, more.and_then(|slot| self.beside_another(slot))])
            }
            MoveKind::OutOfTurn => Reply::giving(None, [volunteered(&situation.gathered_here)]),
            MoveKind::Correct(opening) => Reply::giving(Some(opening), [volunteered(&situation.correctable)]),
            MoveKind::Say(opening) => Reply::giving(Some(opening), []),
            MoveKind::Babble | MoveKind::Ask(_) => Reply::default(),
            MoveKind::Blank => Reply { is_blank: true, ..Reply::default() },
        }
    }

    fn to_confirmation(&self, situation: &Situation) -> Reply {
        let value = situation.asked.and_then(|slot| self.mention(slot));
        let is_another = |it: &Mention| it.value.is_ok() && it.value.as_ref().ok() != situation.proposed.as_ref();
        match self.kind {
            MoveKind::Answer => Reply::giving(Some(Opening::Yes), []),
            MoveKind::AnswerAndMore => Reply::giving(None, [value]),
            MoveKind::OutOfTurn => Reply::default(),
            MoveKind::Correct(Opening::Actually) => Reply::giving(Some(Opening::Yes), [value.filter(is_another)]),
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
        let is_cued = self.is_cued || matches!(slot, Slot::Nights | Slot::Town);
        Self { is_cued, is_refused: false, ..self.clone() }.mention(slot)
    }
}

impl Reply {
    fn giving<const N: usize>(opening: Option<Opening>, mentions: [Option<Mention>; N]) -> Self {
        Self { opening, mentions: mentions.into_iter().flatten().collect(), ..Self::default() }
    }

    fn has_more_than_an_opening(&self) -> bool {
        !self.mentions.is_empty() || (self.opening.is_none() && !self.is_blank)
    }

    fn is_plain_to_free_text(&self, situation: &Situation) -> bool {
        let is_wanted = |wanted: &[Slot]| {
            let is_taken = |it: &Mention| wanted.contains(&it.slot) && it.value.is_ok();
            let is_known = |it: &Mention| it.is_cued || it.slot != Slot::Nights;
            !self.mentions.is_empty() && self.mentions.iter().all(|it| is_taken(it) && is_known(it))
        };
        match self.opening {
            None => self.is_blank || is_wanted(&situation.open),
            Some(_) => situation.corrections && is_wanted(&situation.correctable),
        }
    }

    pub(super) fn input(&self) -> Input {
        Input::speech(self.words(), self.alternative.iter().map(printed).collect(), self.is_faint.then_some(0.2))
    }

    pub(super) fn words(&self) -> String {
        if let Some(request) = self.request {
            return request.words().to_owned();
        }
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
            (true, Slot::Nights) => format!("{value} nights"),
            (true, slot) => format!("my {} is {value}", slot.name()),
        }
    }
}

/// As a template prints it.
pub(super) fn printed(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
