//! Values that the user gives without being asked: for an optional field, ahead of a question, or as a correction.

use std::collections::BTreeSet;

use gatherflow_engine::inspect::{Field, Gathering, Locale, Slot};
use gatherflow_engine::{Input, Session};

use super::{Gap, Gaps, Move, MoveMaker, Purpose, Setting};
use crate::samples::{self, Medium, Sampler};

/// The replies that give one field a value while another is asked.
pub(super) struct Remark {
    field: Field,
    moves: Vec<Move>,
}

impl MoveMaker {
    pub(super) fn volunteered(&self, gathering: &Gathering, session: &Session) -> Vec<Move> {
        let asked = gathering.asked().map(|slot| slot.field.id());
        let live = self.analysis.live_among(session, gathering.slots.iter().map(|slot| slot.field.name()));
        // One answer out of turn at a time: every order of n answers would take 2^n states.
        let later = || gathering.slots.iter().skip_while(|slot| Some(slot.field.id()) != asked);
        let is_ahead = later().any(|slot| slot.is_filled && is_ever_asked(&slot.field));
        let is_worth_giving = |slot: &&Slot| {
            let is_tested = self.analysis.of_variable(slot.field.name()).is_some_and(|needs| needs.is_tested());
            let is_open = match (slot.is_filled, is_ever_asked(&slot.field)) {
                (true, _) => gathering.takes_corrections && is_tested,
                (false, true) => is_tested && !is_ahead,
                (false, false) => true,
            };
            is_open && slot.is_active && Some(slot.field.id()) != asked && live.contains(slot.field.name())
        };
        let remarks = gathering.slots.iter().filter(is_worth_giving).map(|slot| {
            let make = || Remark { field: slot.field.clone(), moves: self.remarks_on(slot, gathering, session) };
            self.remarks.get((Setting::of(session), slot.field.id(), asked, slot.is_filled), make)
        });
        remarks.flat_map(|remark| remark.moves.clone()).collect()
    }

    /// For each class of value, the first wording that the field takes.
    fn remarks_on(&self, slot: &Slot, gathering: &Gathering, session: &Session) -> Vec<Move> {
        let (asked, locale) = (gathering.asked().map(|slot| &slot.field), Locale::of(session));
        let opening = if slot.is_filled { "actually " } else { "" };
        let remark = |value: &String| {
            let mut wordings = wordings(&slot.field, value).into_iter().map(|words| format!("{opening}{words}"));
            wordings.find(|words| slot.field.takes_unasked(words, asked, slot.is_filled, &locale))
        };
        let answers = self.answers(&slot.field, session);
        answers.valid.iter().filter_map(remark).map(|words| Move::new(Input::Text(words), Purpose::Aside)).collect()
    }

    /// The fields that only a remark can fill, and for which none was found.
    pub(super) fn never_volunteered(&self) -> Gaps {
        let remarks = self.remarks.values();
        let filled: BTreeSet<_> = remarks.iter().filter(|it| !it.moves.is_empty()).map(|it| it.field.id()).collect();
        let fields = remarks.iter().map(|remark| &remark.field).filter(|field| field.takes_replies());
        let gap = |field: &Field| {
            let message = format!("`{}` is never asked, and no remark was found that fills it", field.name());
            Gap::new(message, Some(field.location(&self.program)))
        };
        fields.filter(|field| !is_ever_asked(field) && !filled.contains(&field.id())).map(gap).collect()
    }

    /// Messages from which a later step can infer a field.
    pub(super) fn mentions(&self, session: &Session) -> Vec<Move> {
        if !self.analysis.may_infer(session) {
            return Vec::new();
        }
        let locale = &Locale::of(session);
        let mentions = self.mentions.get(locale.clone(), || {
            let inferring = self.fields.iter().filter(|field| field.infers());
            let mention = |field: &Field| {
                let sample = Sampler { field, medium: Medium::Typed, locale }.valid(self.seed(field)).next()?;
                let [cued, ..] = wordings(field, samples::text_of(&sample.reply)?);
                Some(Move::new(Input::Text(cued), Purpose::Aside))
            };
            inferring.filter_map(mention).collect()
        });
        mentions.to_vec()
    }
}

fn is_ever_asked(field: &Field) -> bool {
    field.is_needed() && !field.is_silent()
}

fn wordings(field: &Field, value: &str) -> [String; 4] {
    let label = field.name().replace('_', " ");
    [format!("my {label} is {value}"), format!("{value} {label}"), format!("{label} {value}"), value.to_owned()]
}
