//! Callers who hesitate, put themselves right, make requests to the line, and are misheard.

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{self, Field, FieldType, Phrase, Shape, Verdict};
use serde_json::{Map, Value as Json};

use super::caller::Manner;
use super::meaning::{CallerMove, FieldAnswer};
use super::replies::CallerAtTurn;
use crate::samples::{REQUESTS, ReplyMedium, Sampler, text_of};

/// A transcript in which no field finds anything.
const NOISE: &str = "...";

impl CallerAtTurn<'_> {
    /// None if there is nothing to say for the field.
    pub(super) fn hesitate(&mut self, field: &Field) -> Option<CallerMove> {
        let answer = self.spoken_answer(field)?;
        let words = match self.dice.within(0..=5) {
            0..=2 => return Some(self.request(Some(field))),
            3 if let Some(half) = self.half(field, &answer) => return Some(half),
            3 | 4 if let Some(slip) = self.other_words(field, &answer).filter(|_| field.shape() == Shape::Single) => {
                format!("{slip}, {}", self.now.locale.words(Phrase::Correction(&answer.words)))
            }
            _ => format!("{NOISE} {}", answer.words),
        };
        Some(self.meaning(Input::Text(words), answer))
    }

    /// The line always has some sign that it may have misheard, unless it is to check the value in any case.
    pub(super) fn be_misheard(&mut self, field: &Field) -> Option<CallerMove> {
        let answer = self.mind.meant(field.name()).cloned().or_else(|| self.spoken_answer(field))?;
        let (wrong, right) = (self.other_words(field, &answer)?, answer.words.clone());
        let heard = match self.dice.within(0..=3) {
            0 if self.checks_every_value(field) => Input::speech(wrong, Vec::new(), Some(1.0)),
            1 => Input::speech(NOISE, vec![wrong, right], None),
            2 => Input::speech(wrong, vec![right], Some(self.faint(Some(field))?)),
            _ => Input::speech(wrong, Vec::new(), Some(self.faint(Some(field))?)),
        };
        Some(self.meaning(heard, FieldAnswer { rest: None, ..answer }))
    }

    /// At an open question, words that the caller never said, and from which a later step might infer a value.
    pub(super) fn misheard_remark(&mut self) -> Option<CallerMove> {
        let fields = self.subject.fields.values().flatten().filter(|field| field.infers()).map(Some);
        let faint = fields.chain([None]).map(|field| self.faint(field)).collect::<Option<Vec<_>>>()?;
        let words = Some(self.volunteered()).filter(|words| !words.is_empty() && self.now.turn.asking.is_none())?;
        Some(CallerMove::aside(Input::speech(words.join(", "), Vec::new(), faint.into_iter().reduce(f64::min))))
    }

    /// A yes only to what the caller meant, or to a value that it has no view of.
    pub(super) fn answer_read_back(&mut self, pending: &Map<String, Json>, manner: Manner) -> CallerMove {
        let field = pending.keys().next().and_then(|name| self.now.slot(name)).map(|slot| &slot.field);
        let mut meant =
            pending.iter().filter_map(|(name, value)| self.mind.meant(name).filter(|it| it.value != *value));
        let meant = meant.next().cloned();
        match (manner, meant) {
            (Manner::Hesitant, _) if self.dice.one_in(2) => self.request(field),
            (Manner::Misheard, Some(_)) if let Some(faint) = self.faint(field) => {
                CallerMove::aside(Input::speech(self.now.locale.words(Phrase::Yes), Vec::new(), Some(faint)))
            }
            (Manner::Mistyping | Manner::Correcting, _) => CallerMove::aside(self.decision(manner)),
            (_, Some(answer)) if answer.rest.is_none() && !answer.words.is_empty() && self.dice.one_in(2) => {
                CallerMove::answering(
                    Input::Text(format!("{}, {}", self.now.locale.words(Phrase::No), answer.words)),
                    answer,
                )
            }
            (_, Some(_)) => CallerMove::aside(self.decision(Manner::Correcting)),
            (_, None) => CallerMove::confirming(self.decision(Manner::Cooperative)),
        }
    }

    /// The rest of a number that the caller broke off.
    pub(super) fn finish_answer(&self, field: &Field) -> Option<CallerMove> {
        let answer = self.mind.meant(field.name()).filter(|_| self.mind.owes_rest(field.name()))?;
        Some(CallerMove::answering(Input::Text(answer.rest.clone()?), FieldAnswer { rest: None, ..answer.clone() }))
    }

    /// It has no sure meaning where the flow may have made an answer of the same words.
    pub(super) fn request(&mut self, field: Option<&Field>) -> CallerMove {
        let kind = self.dice.pick(&REQUESTS).copied().unwrap_or_default();
        let words = self.now.locale.words(Phrase::Request(kind));
        let (input, word) = (Input::text(&words), words.split(' ').max_by_key(|word| word.len()).unwrap_or_default());
        let is_value = |field: &Field| {
            !matches!(field.read(&input, &self.now.locale).verdict, Verdict::Rejected | Verdict::Nothing)
        };
        let is_claimed = !inspect::takes_request(self.session, kind) || self.subject.text.contains(word);
        if is_claimed && field.is_some_and(is_value) { input.into() } else { CallerMove::aside(input) }
    }

    /// Goes on, more often than not, when offered a person or asked whether to stop.
    pub(super) fn answer_check(&mut self, kind: &str) -> Input {
        let goes_on = !self.dice.one_in(4);
        self.decision(if goes_on == (kind == "person") { Manner::Cooperative } else { Manner::Correcting })
    }

    fn spoken_answer(&mut self, field: &Field) -> Option<FieldAnswer> {
        let (words, value) = self.words_for(field)?;
        Some(FieldAnswer { field: field.name().to_owned(), value, words, rest: None })
    }

    /// Words for a value that the caller does not mean. A record would rightly take one of its own.
    fn other_words(&mut self, field: &Field, answer: &FieldAnswer) -> Option<String> {
        let (sampler, allowed) =
            (Sampler { field, medium: ReplyMedium::Typed, locale: &self.now.locale }, self.now.allowed(field));
        let is_plausible = |value: &Json| !allowed.is_on_file(value) && allowed.is_within_bounds(value) != Some(false);
        let mut others = sampler.valid(self.dice.within(0..=7).into());
        let other = others.find(|other| other.value != answer.value && is_plausible(&other.value))?;
        text_of(&other.reply).map(str::to_owned)
    }

    /// The first digits of a number, if they are no answer by themselves.
    fn half(&self, field: &Field, answer: &FieldAnswer) -> Option<CallerMove> {
        let digits =
            Some(&answer.words).filter(|words| words.len() > 3 && words.bytes().all(|it| it.is_ascii_digit()))?;
        let (first, rest) = digits.split_at_checked(digits.len() / 2)?;
        let input = Input::text(first);
        let is_answer = matches!(field.read(&input, &self.now.locale).verdict, Verdict::Valid(_));
        (!is_answer).then(|| self.meaning(input, FieldAnswer { rest: Some(rest.to_owned()), ..answer.clone() }))
    }

    fn checks_every_value(&self, field: &Field) -> bool {
        let is_often_misheard = field.kind() == FieldType::Email || field.format().is_some_and(|it| it != "digits");
        let is_spoken_back = self.now.turn.listen.is_some() && is_often_misheard && !field.is_sensitive();
        self.now.allowed(field).on_file.is_some()
            || field.confirmation() == "always"
            || (field.confirmation() == "auto" && is_spoken_back)
    }

    /// A confidence below the floor, if the flow has one.
    fn faint(&self, field: Option<&Field>) -> Option<f64> {
        Some(inspect::min_confidence(self.session, field) / 2.0).filter(|&faint| faint > 0.0)
    }
}
