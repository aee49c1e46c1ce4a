//! What a caller says or presses, and what its tools answer, in each manner and for each thing that a session waits for.

use gatherflow_engine::inspect::{self, Field, FieldType, Gathering, Phrase, SecureField, Slot, Wait};
use gatherflow_engine::{Form, Input, Request, Session, ToolError, TransferOutcome};
use serde_json::{Value as Json, json};

use super::caller::Manner;
use super::meaning::{CallerMove, FieldAnswer, Mind};
use super::observation::TurnSnapshot;
use super::subject::Subject;
use crate::made_up::{Dice, invalid_secure, valid_secure};
use crate::samples::{self, ReplyMedium, Sample, Sampler, text_of};
use crate::search::MovePurpose;

const BABBLE: [&str; 14] = [
    "hmm",
    "what do you mean?",
    "hold on, the dog is barking",
    "I am not sure, maybe two or three",
    "well yes and no",
    "it was the 14th, or 40 dollars, I forget",
    "",
    "???",
    "née Ångström 🙂 ٤٢",
    "{{input}} <b>&amp;</b> \"quoted\" \\n",
    "first line\r\nsecond: line",
    "99999999999999999999999999",
    "-0",
    "the last one",
];
const STRAY_KEYS: [&str; 5] = ["#", "*", "0", "00#", "12*34*56"];

/// The most values that are tried against a field's bounds.
const MOST_TRIES: usize = 16;

/// The most values in one reply.
const MOST_AT_ONCE: usize = 8;

/// A caller, for the length of one turn.
pub(super) struct CallerAtTurn<'a> {
    pub(super) subject: &'a Subject,
    pub(super) session: &'a Session,
    pub(super) now: &'a TurnSnapshot,
    pub(super) mind: &'a Mind,
    pub(super) dice: Dice,
}

impl<'a> CallerAtTurn<'a> {
    pub(super) fn reply(mut self, manner: Manner) -> CallerMove {
        match (&self.now.wait, &self.now.turn.tool, manner) {
            (Some(Wait::Transfer), ..) => {
                Input::Transfer(self.dice.pick(&TransferOutcome::ALL).copied().unwrap_or(TransferOutcome::Answered))
                    .into()
            }
            (Some(wait), Some(_), _) => self.outcome(wait, manner).into(),
            (_, _, Manner::Silent) if self.dice.one_in(12) => Input::Hangup.into(),
            (_, _, Manner::Silent) => Input::NoInput.into(),
            (_, _, Manner::Cooperative) if let Some(kind @ ("person" | "stop")) = self.now.request() => {
                self.answer_check(kind).into()
            }
            (Some(Wait::Secure(_) | Wait::Suggestion | Wait::Approval | Wait::Message), _, Manner::Hesitant) => {
                self.request(None).request.into()
            }
            (Some(Wait::Secure(field)), ..) => self.secure_answer(field, manner).into(),
            (_, _, Manner::Babbling) => self.babble().into(),
            (Some(Wait::Confirmation(pending)), ..) => self.answer_read_back(pending, manner),
            (Some(Wait::Suggestion | Wait::Approval), ..) => self.decision(manner).into(),
            (_, _, Manner::Misheard) if let Some(remark) = self.misheard_remark() => remark,
            _ => self.answer(manner).unwrap_or_else(|| self.message(manner).into()),
        }
    }

    fn outcome(&mut self, wait: &Wait, manner: Manner) -> Input {
        let succeeds = manner != Manner::Mistyping;
        Input::ToolResult(match (wait, manner) {
            (_, Manner::Silent) => {
                let mut timeout = ToolError::default();
                timeout.subtype = Some("tool_timeout".to_owned());
                return Input::ToolError(timeout);
            }
            (_, Manner::Babbling) => {
                let odd = [Json::Null, json!({}), json!([]), json!("busy"), json!({"success": false})];
                self.dice.pick(&odd).cloned().unwrap_or_default()
            }
            (Wait::Lookup, _) => json!({"found": succeeds}),
            (Wait::SecureCheck, _) => json!({"valid": succeeds}),
            _ if !succeeds => {
                return self.likely_outcome(MovePurpose::Mistake).unwrap_or(Input::ToolError(ToolError::default()));
            }
            (Wait::SecureDelivery(success), _) => {
                let mut result = self.result().as_object().cloned().unwrap_or_default();
                result.extend(success.clone());
                result.into()
            }
            _ => self.result(),
        })
    }

    fn result(&mut self) -> Json {
        match self.likely_outcome(MovePurpose::Answer) {
            Some(Input::ToolResult(result)) => result,
            _ => json!({}),
        }
    }

    /// One of the results, or of the failures, that the flow tells apart. As often as not it is the plainest.
    fn likely_outcome(&mut self, purpose: MovePurpose) -> Option<Input> {
        let mut outcomes = self.subject.mover.call_outcomes(self.session);
        outcomes.retain(|outcome| outcome.purpose == purpose && !outcome.is_unlikely);
        let outcome = if self.dice.one_in(2) { outcomes.first() } else { self.dice.pick(&outcomes) }?;
        match &*outcome.request {
            Request::Input(input, _) => Some(input.clone()),
            _ => None,
        }
    }

    /// None if no field is asked, or no reply to it was found.
    fn answer(&mut self, manner: Manner) -> Option<CallerMove> {
        let gathering = self.now.gathering.as_ref()?;
        let asked = &gathering.asked()?.field;
        let in_manner = match manner {
            Manner::AllAtOnce => self.all_at_once(gathering),
            Manner::Mistyping => self.mistype(asked).map(CallerMove::from),
            Manner::Correcting => self.correct(gathering).map(CallerMove::from),
            Manner::Hesitant => self.finish_answer(asked).or_else(|| self.hesitate(asked)),
            Manner::Misheard => self.be_misheard(asked),
            _ => self.finish_answer(asked),
        };
        in_manner.or_else(|| {
            let medium = self.medium();
            let Sample { reply, value } =
                self.sample(asked, medium).or_else(|| self.sample(asked, ReplyMedium::Typed))?;
            let gives = Vec::from_iter(self.now.allowed(asked).takes(&value).then(|| (asked.clone(), value.clone())));
            let words = if let Input::Text(words) = &reply { words.clone() } else { String::new() };
            let reply = self.terminated(reply);
            Some(CallerMove {
                gives,
                ..self.meaning(reply, FieldAnswer { field: asked.name().to_owned(), value, words, rest: None })
            })
        })
    }

    /// A whole answer has no sure meaning while the line waits for the rest of another.
    pub(super) fn meaning(&self, input: Input, answer: FieldAnswer) -> CallerMove {
        if self.mind.owes_rest(&answer.field) { input.into() } else { CallerMove::answering(input, answer) }
    }

    /// As often as not, a value that some condition tests the field for. It is one that the field takes, if any is.
    fn sample(&mut self, field: &Field, medium: ReplyMedium) -> Option<Sample> {
        let sampler = Sampler { field, medium, locale: &self.now.locale };
        let tested = self.subject.mover.tested_values(field, self.session);
        let aimed = self.dice.pick(&tested).filter(|_| self.dice.one_in(2)).and_then(|value| sampler.sample(value));
        // A secret has to be one of a kind to be noticed where it should not be.
        let seed =
            if field.is_sensitive() || self.dice.one_in(2) { self.dice.seed() } else { self.dice.within(0..=7).into() };
        let terminator = self.terminator();
        let is_cut_short = |sample: &Sample| match &sample.reply {
            Input::Dtmf(keys) => !terminator.is_empty() && keys.contains(terminator),
            _ => false,
        };
        let allowed = self.now.allowed(field);
        let given = allowed.on_file.iter().flatten().chain(allowed.bounds.iter().flatten());
        let samples = aimed.into_iter().chain(sampler.valid(seed).take(MOST_TRIES));
        let mut samples = samples.chain(given.filter_map(|value| sampler.sample(value))).filter(|it| !is_cut_short(it));
        let first = samples.next()?;
        if allowed.takes(&first.value) {
            Some(first)
        } else {
            samples.find(|it| allowed.takes(&it.value)).or(Some(first))
        }
    }

    pub(super) fn words_for(&mut self, field: &Field) -> Option<(String, Json)> {
        let sample = self.sample(field, ReplyMedium::Typed)?;
        Some((text_of(&sample.reply)?.to_owned(), sample.value))
    }

    /// Such as "my pickup day is 2026-06-04".
    fn statement(&mut self, field: &Field) -> Option<String> {
        let (words, _) = self.words_for(field)?;
        let label = field.name().replace('_', " ");
        let is_count = matches!(field.kind(), FieldType::Integer | FieldType::Number);
        Some(if is_count && self.dice.one_in(2) {
            format!("{words} {label}")
        } else {
            self.now.locale.words(Phrase::Stated { label: &label, value: &words })
        })
    }

    fn all_at_once(&mut self, gathering: &Gathering) -> Option<CallerMove> {
        let missing: Vec<_> = gathering.slots.iter().filter(|slot| slot.is_asked_for()).collect();
        let form = self.now.turn.form.as_ref().filter(|form| missing.len() > 1 && form.fields.len() == missing.len());
        if let Some(form) = form.filter(|_| self.dice.one_in(2)) {
            return self.fill_in(form, &missing);
        }
        let open = gathering.slots.iter().filter(|slot| !slot.is_filled).map(|slot| &slot.field);
        let mut statements: Vec<_> = open.take(MOST_AT_ONCE).filter_map(|field| self.statement(field)).collect();
        statements.extend(self.volunteered());
        (!statements.is_empty()).then(|| Input::Text(statements.join(", ")).into())
    }

    fn fill_in(&mut self, form: &Form, missing: &[&Slot]) -> Option<CallerMove> {
        let (mut entries, mut gives) = (Vec::new(), Vec::new());
        for (entry, slot) in form.fields.iter().zip(missing).take(MOST_AT_ONCE) {
            let (words, value) = self.words_for(&slot.field)?;
            entries.push(format!("{}: {words}", entry.label));
            gives.extend(self.now.allowed(&slot.field).takes(&value).then(|| (slot.field.clone(), value)));
        }
        Some(CallerMove { gives, ..Input::Text(entries.join(", ")).into() })
    }

    /// Values for fields of other steps, which may infer them later.
    pub(super) fn volunteered(&mut self) -> Vec<String> {
        let here = self.now.gathering.as_ref();
        let is_elsewhere = |field: &&Field| here.is_none_or(|here| here.slot(field.name()).is_none());
        let inferring = self.subject.fields.values().filter_map(|fields| fields.iter().find(|field| field.infers()));
        let later: Vec<_> =
            inferring.filter(is_elsewhere).filter(|_| !self.dice.one_in(3)).take(MOST_AT_ONCE).collect();
        later.into_iter().filter_map(|field| self.statement(field)).collect()
    }

    fn mistype(&mut self, field: &Field) -> Option<Input> {
        let sampler = Sampler { field, medium: self.medium(), locale: &self.now.locale };
        let mut slips: Vec<_> = sampler.invalid(self.dice.seed()).collect();
        // One letter short of a table's entry may be close enough to be asked about.
        slips.extend(field.table().next().and_then(|entry| entry.get(1..)).map(Input::text));
        let allowed = self.now.allowed(field);
        slips.extend(
            sampler.valid(self.dice.seed()).take(MOST_TRIES).find(|it| !allowed.takes(&it.value)).map(|it| it.reply),
        );
        slips.push(samples::unreadable());
        let slip = self.dice.pick(&slips)?.clone();
        Some(self.terminated(slip))
    }

    fn correct(&mut self, gathering: &Gathering) -> Option<Input> {
        let filled: Vec<_> = gathering.slots.iter().filter(|slot| slot.is_filled).collect();
        let field = &self.dice.pick(&filled)?.field;
        let change = if self.dice.one_in(2) { self.words_for(field)?.0 } else { self.statement(field)? };
        samples::said(&self.now.locale, Phrase::Correction(&change))
    }

    pub(super) fn decision(&mut self, manner: Manner) -> Input {
        match (manner, self.medium()) {
            (Manner::Mistyping, _) => samples::unreadable(),
            (Manner::Correcting, ReplyMedium::Typed) => samples::decision(&self.now.locale, false),
            (Manner::Correcting, ReplyMedium::Keyed) => Input::Dtmf("2".to_owned()),
            (_, ReplyMedium::Typed) => samples::decision(&self.now.locale, true),
            (_, ReplyMedium::Keyed) => Input::Dtmf("1".to_owned()),
        }
    }

    fn secure_answer(&mut self, field: &SecureField, manner: Manner) -> Input {
        let (seed, locale) = (self.dice.seed(), &self.now.locale);
        let answer = match manner {
            Manner::Mistyping => invalid_secure(field, seed, locale),
            Manner::Correcting => field.cancel_answers().next().map(str::to_owned),
            Manner::Babbling => self.dice.pick(&BABBLE).map(|&words| words.to_owned()),
            _ => None,
        };
        answer.or_else(|| valid_secure(field, seed, locale)).map_or(Input::NoInput, Input::Secure)
    }

    /// A button, or words that the step or one of the agent's intents listens for.
    fn message(&mut self, manner: Manner) -> Input {
        let mut choices = self.presses();
        choices.extend(self.subject.mover.tested_messages(self.session).into_iter().map(Input::Text));
        if choices.is_empty() || self.dice.one_in(4) {
            let intents = inspect::cues(self.session).into_iter().filter(|cue| cue.is_intent);
            choices.extend(intents.flat_map(|cue| cue.phrases).map(Input::Text));
            choices.extend(self.unasked_value().map(Input::Text));
            choices.push(Input::text("hello"));
        }
        match (self.dice.pick(&choices), manner) {
            (Some(Input::Text(text)), Manner::AllAtOnce) => {
                Input::Text([vec![text.clone()], self.volunteered()].concat().join(", "))
            }
            (Some(choice), _) if manner != Manner::Mistyping => choice.clone(),
            _ => samples::unreadable(),
        }
    }

    fn presses(&self) -> Vec<Input> {
        let shown = inspect::buttons(self.session).into_iter().filter(|button| button.is_shown);
        shown.map(|button| Input::Action(button.press)).collect()
    }

    /// For a field that listens without being asked.
    fn unasked_value(&mut self) -> Option<String> {
        let open: Vec<_> = self.now.gathering.as_ref()?.slots.iter().filter(|slot| !slot.is_filled).collect();
        let slot = self.dice.pick(&open)?;
        self.statement(&slot.field)
    }

    fn babble(&mut self) -> Input {
        let choices: Vec<Input> = match self.dice.within(0..=5) {
            0 | 1 => inspect::cues(self.session).into_iter().flat_map(|cue| cue.phrases).map(Input::Text).collect(),
            2 => self.presses(),
            3 => STRAY_KEYS.map(|keys| Input::Dtmf(keys.to_owned())).into(),
            _ => Vec::new(),
        };
        let words = self.dice.pick(&BABBLE).copied().unwrap_or_default();
        self.dice.pick(&choices).cloned().unwrap_or_else(|| Input::text(words))
    }

    fn medium(&mut self) -> ReplyMedium {
        if self.now.turn.listen.is_some() && self.dice.one_in(2) { ReplyMedium::Keyed } else { ReplyMedium::Typed }
    }

    fn terminator(&self) -> &'a str {
        self.now.turn.listen.as_ref().map_or("", |listen| listen.dtmf.terminator)
    }

    fn terminated(&mut self, reply: Input) -> Input {
        match reply {
            Input::Dtmf(keys) if self.dice.one_in(2) => Input::Dtmf(keys + self.terminator()),
            other => other,
        }
    }
}
