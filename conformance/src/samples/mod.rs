//! Made-up replies to a field. Each is put to the field's own reader before it is offered, and a seed repeats it.

#[cfg(test)]
mod tests;
mod values;
mod wording;

use std::collections::BTreeSet;

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{Field, Locale, Phrase, Temporal, Verdict};
use serde_json::Value as Json;

pub(crate) use crate::conversation::text_of;
use crate::made_up::{Dice, MOST_GUESSES};

/// How a reply is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ReplyMedium {
    Typed,
    /// With no terminator.
    Keyed,
}

impl ReplyMedium {
    pub(crate) fn reply(self, text: String) -> Input {
        match self {
            Self::Typed => Input::Text(text),
            Self::Keyed => Input::Dtmf(text),
        }
    }
}

/// A reply, and the value that the asked field stores for it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(crate) reply: Input,
    pub(crate) value: Json,
}

/// Makes replies to one field, as it is being asked.
#[derive(Clone, Copy)]
pub(crate) struct Sampler<'a> {
    pub(crate) field: &'a Field,
    pub(crate) medium: ReplyMedium,
    pub(crate) locale: &'a Locale,
}

impl Sampler<'_> {
    /// Replies with different valid values. Seed 0 gives the plainest, and a field's options in their order.
    pub(crate) fn valid(self, seed: u64) -> impl Iterator<Item = Sample> {
        let listed = self.field.options().len().max(self.field.table().len()) as u64;
        let indices = (0..MOST_GUESSES.max(listed)).map(move |offset| seed.wrapping_add(offset));
        let guesses = indices.clone().filter_map(move |index| values::guess(self.field, index, self.locale));
        // A name cannot be keyed, but a field that takes any text takes digits.
        let digits =
            indices.filter(move |_| self.medium == ReplyMedium::Keyed).map(|index| Dice::new(index).digits(4).into());
        let mut seen = BTreeSet::new();
        let samples = guesses.chain(digits).filter_map(move |guess| self.sample(&guess));
        samples.filter(move |sample| seen.insert(sample.value.to_string()))
    }

    /// Replies that fail the field and fill no other, the likeliest slips first.
    pub(crate) fn invalid(self, seed: u64) -> impl Iterator<Item = Input> {
        let wrong_days = [-3, 3].into_iter().filter_map(move |days| values::day(self.locale, days).map(Json::from));
        let wrong_days = wrong_days.filter(move |_| self.field.temporal() != Temporal::Any);
        let slips = self.valid(seed).take(1).flat_map(|sample| slips(&sample.reply));
        let others: &[&str] = match self.medium {
            ReplyMedium::Typed => &["Zzyzx", "2.5", "February 30", "Q7"],
            ReplyMedium::Keyed => &["99", "0", "9*9*9", "999999999999999999999999999999999"],
        };
        let texts = slips.chain(others.iter().map(|&text| text.to_owned()));
        let replies = wrong_days
            .flat_map(move |day| self.replies(&day).take(1))
            .chain(texts.map(move |it| self.medium.reply(it)));
        replies.filter(move |reply| {
            let reading = self.field.read(reply, self.locale);
            matches!(reading.verdict, Verdict::Rejected | Verdict::Nothing) && !reading.reaches_others
        })
    }

    /// A reply that picks each option of its `options_from`. The field has to be one of a GATHER that is waiting.
    pub(crate) fn offered(self) -> impl Iterator<Item = Option<Sample>> {
        let typed = Self { medium: ReplyMedium::Typed, ..self };
        let pick = move |(at, (label, _)): (usize, (&str, _))| {
            let replies = [Input::text(label), Input::Dtmf((at + 1).to_string())];
            replies.into_iter().find_map(|reply| typed.read(reply))
        };
        self.field.options().enumerate().filter(move |_| self.field.menu().is_some()).map(pick)
    }

    pub(crate) fn read(self, reply: Input) -> Option<Sample> {
        let Verdict::Valid(value) = self.field.read(&reply, self.locale).verdict else { return None };
        Some(Sample { reply, value })
    }

    /// The first way to give `guess` that the field reads as it, else the first that it reads as anything.
    pub(crate) fn sample(self, guess: &Json) -> Option<Sample> {
        let mut samples = self.samples(guess);
        let first = samples.next()?;
        let exact = if is_same(&first.value, guess) { None } else { samples.find(|it| is_same(&it.value, guess)) };
        exact.or(Some(first))
    }

    fn samples(self, guess: &Json) -> impl Iterator<Item = Sample> {
        let offered = self.offered().flatten().find(|offered| offered.value == *guess);
        let label = offered.and_then(|offered| text_of(&offered.reply).map(Json::from));
        self.replies(label.as_ref().unwrap_or(guess)).filter_map(move |reply| self.read(reply))
    }

    fn replies(self, value: &Json) -> impl Iterator<Item = Input> + use<> {
        let medium = self.medium;
        let texts = match medium {
            ReplyMedium::Typed => wording::typed(self.field, value, self.locale),
            ReplyMedium::Keyed => wording::keyed(self.field, value),
        };
        texts.into_iter().map(move |text| medium.reply(text))
    }
}

/// The kinds of request to the line.
pub(crate) const REQUESTS: [&str; 6] = ["repeat", "wait", "help", "back", "person", "stop"];

/// None if the conversation's language has no words for it.
pub(crate) fn said(locale: &Locale, phrase: Phrase) -> Option<Input> {
    Some(locale.words(phrase)).filter(|words| !words.is_empty()).map(Input::Text)
}

/// A yes or a no, by its key if there is no word for it.
pub(crate) fn decision(locale: &Locale, is_yes: bool) -> Input {
    let (phrase, key) = if is_yes { (Phrase::Yes, "1") } else { (Phrase::No, "2") };
    said(locale, phrase).unwrap_or_else(|| Input::Dtmf(key.to_owned()))
}

/// No field reads anything from it, as it has no letter or digit.
pub(crate) fn unreadable() -> Input {
    Input::text("...")
}

/// The reply with its last character left out, and with it doubled.
fn slips(reply: &Input) -> Vec<String> {
    let text = text_of(reply).unwrap_or_default();
    let mut short = text.to_owned();
    let Some(last) = short.pop() else { return Vec::new() };
    [short, format!("{text}{last}")].into_iter().filter(|slip| !slip.is_empty()).collect()
}

/// 500 and 500.0 are the same.
fn is_same(one: &Json, other: &Json) -> bool {
    one == other || one.as_f64().is_some_and(|number| Some(number) == other.as_f64())
}
