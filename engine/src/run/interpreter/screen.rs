//! Looks for stray secrets in a message before anything else reads it.
//!
//! A secret is hidden, not changed: conditions and tools still get what was said, and all else gets the mask. Two kinds
//! are struck out: a card number that no field needs, and a labelled secret that another field would take for its value.

use std::ops::Range;

use super::Interpreter;
use crate::input::{Input, Press};
use crate::run::calls::without_stray_echoes;
use crate::run::heard::{Medium, Strays, UserMessage};
use crate::run::stack::{Progress, Question};
use crate::understand::{
    Clue, Evidence, FieldType, Finding, KnownSecrets, SecretWords, Situation, Standing, Utterance, Verdict,
    is_too_long, merged,
};

/// A whole answer of up to this many bytes is taken at its word: a house number is no PIN.
const LONGEST_PLAIN_CODE: usize = 6;

/// An input that held a secret, as it may be shown and as it may be stored.
pub(super) struct Screened {
    /// None if it was a tool's outcome.
    pub(super) shown: Option<String>,
    pub(super) kept: Input,
}

/// Words of the message that a field of the open question takes.
struct TakenWords {
    words: Range<usize>,
    is_free_text: bool,
    is_prose: bool,
    /// The field is sensitive itself, or the reply names it too.
    has_own_claim: bool,
    /// The field is named for a number that is no secret, as `order_id` is.
    is_other_number: bool,
}

impl TakenWords {
    /// Whether `secret` only looks like one, and is this field's value.
    fn explains(&self, secret: &SecretWords, reply: &Utterance) -> bool {
        let prefix = reply.text().get(self.words.start..secret.words.start);
        let is_whole_code = !self.is_prose && self.words.end == secret.words.end && prefix.is_some_and(may_begin_code);
        secret.lies_within(&self.words)
            && match secret.clue {
                Clue::Likeness => !self.is_free_text || is_whole_code || self.is_other_number,
                Clue::Shape => !self.is_free_text || (is_whole_code && secret.words.len() <= LONGEST_PLAIN_CODE),
                Clue::Named => !self.is_free_text,
                Clue::Known => !self.is_free_text && !secret.key(reply).contains(char::is_numeric),
                Clue::Labelled => !self.is_free_text && !self.mistakes(secret),
                Clue::Card => false,
            }
    }

    /// Whether the field takes `secret`, and no more, only because it was asked.
    fn mistakes(&self, secret: &SecretWords) -> bool {
        self.words == secret.words && !self.is_free_text && !self.has_own_claim
    }

    /// Whether the field's value is made of `secret`, and does not merely mention it.
    fn needs(&self, secret: &SecretWords) -> bool {
        let overlaps = self.words.start < secret.words.end && secret.words.start < self.words.end;
        overlaps
            && (!self.is_free_text || (secret.words.start <= self.words.start && self.words.end <= secret.words.end))
    }
}

/// Nothing, or letters such as those of "ORD-7781".
fn may_begin_code(prefix: &str) -> bool {
    let is_series = |letters: &str| letters.len() > 1 && letters.bytes().all(|letter| letter.is_ascii_uppercase());
    prefix.is_empty() || prefix.strip_suffix('-').is_some_and(is_series)
}

impl Interpreter<'_> {
    /// Notes the secrets of `message` in it, and drops its alternatives that hold any. `reply` is its text.
    pub(super) fn screen(&mut self, question: &Question, reply: &Utterance, message: &mut UserMessage) {
        let follows_secure = std::mem::take(&mut self.state.conversation.sent.secure_broke_off);
        if is_too_long(&message.text) {
            // It has no tokens to search.
            message.sensitive |= self.program.sensitivity.is_present || message.text.contains(char::is_numeric);
        }
        if message.sensitive && question.gather().is_some_and(|gather| gather.fields.len() == 1) {
            return;
        }
        let (known, alternatives) = (self.known_secrets(), message.alternatives.len());
        // A recogniser that heard a card number in one transcript has most of it in the others.
        let mut any_digits = follows_secure;
        message.alternatives.retain(|text| {
            let other = Utterance::in_language(text, reply.language());
            let (found, _) = self.find_secrets(question, &other, &message.medium, &known, follows_secure);
            any_digits |= found.iter().any(|secret| secret.clue >= Clue::Known);
            message.sensitive || found.is_empty()
        });
        let (found, answers) = self.find_secrets(question, reply, &message.medium, &known, any_digits);
        if found.is_empty() && message.alternatives.len() == alternatives {
            return;
        }
        let strays = Strays::new(reply, &found);
        self.took_sensitive = true;
        if message.sensitive {
            message.strays = strays;
            return;
        }
        let shown = strays.masked(&message.text);
        let may_be_needed = question.gather().is_none() || self.program.sensitivity.is_inferred;
        let is_struck = |secret: &&SecretWords| match secret.clue {
            Clue::Card => !may_be_needed && !answers.iter().any(|it| it.needs(secret)),
            Clue::Labelled => answers.iter().any(|it| it.mistakes(secret)),
            _ => false,
        };
        let (struck, hidden): (Vec<_>, Vec<_>) = found.iter().partition(is_struck);
        if struck.iter().any(|secret| secret.clue == Clue::Labelled) {
            // One that lost the label would give the same answer.
            message.alternatives.clear();
        }
        let kept = input_with(strays.disguised(&message.text), message);
        message.text = Strays::new(reply, struck).masked(&message.text).into();
        message.hide(Strays::new(reply, hidden));
        self.screened = Some(Screened { shown: Some(shown), kept });
    }

    /// Nothing reads a message that comes after the end, but it is stored like any other. It may be the rest of a card
    /// number, so every long number in it counts.
    pub(super) fn screen_late(&mut self, input: &Input) {
        let (text, medium) = match input {
            Input::Action(press) => (press.value.as_deref(), Medium::Button(press.id.as_str().into())),
            Input::Dtmf(keys) => (Some(keys.as_str()), Medium::Keys),
            _ => (input.words(), Medium::Words),
        };
        let Some(text) = text else { return };
        let (reply, known) = (self.scope().tokenise(text), self.known_secrets());
        let (found, _) = self.find_secrets(&Question::Rest, &reply, &medium, &known, true);
        if !found.is_empty() || matches!(input, Input::Speech(_)) {
            let strays = Strays::new(&reply, &found);
            // It keeps no alternatives, so they need no search.
            let kept = input_with(strays.disguised(text), &UserMessage::new("", medium));
            self.screened = Some(Screened { shown: Some(strays.masked(text)), kept });
        }
    }

    /// Looks in a tool's `outcome` for the stray secrets that the tool was sent.
    pub(super) fn screen_outcome(&mut self, outcome: &Input) {
        let Progress::Calling(call) = &self.state.active.stack.top().state.progress else { return };
        let arguments = call.arguments.clone();
        self.screened =
            without_stray_echoes(outcome, &arguments, &self.scope()).map(|kept| Screened { shown: None, kept });
    }

    fn known_secrets(&self) -> KnownSecrets {
        let mut known = KnownSecrets::default();
        let agents = self.state.parents.iter().chain([&self.state.active]);
        for running in agents.filter(|_| self.program.sensitivity.is_present) {
            let gathered = &self.program[running.agent].gathered;
            running.data.vars.iter().for_each(|(name, value)| known.add(value, gathered.contains(name)));
        }
        known
    }

    fn find_secrets(
        &mut self,
        question: &Question,
        reply: &Utterance,
        medium: &Medium,
        known: &KnownSecrets,
        any_digits: bool,
    ) -> (Vec<SecretWords>, Vec<TakenWords>) {
        let mut found = self.program.sensitivity.finder.find(reply, known, any_digits, self.scope().caller());
        if found.is_empty() {
            return Default::default();
        }
        let answers = self.answers(question, reply, medium);
        found.retain(|secret| !answers.iter().any(|answer| answer.explains(secret, reply)));
        (merged(found), answers)
    }

    fn answers(&mut self, question: &Question, reply: &Utterance, medium: &Medium) -> Vec<TakenWords> {
        let Some(gather) = question.gather() else { return Vec::new() };
        let scope = &mut self.scope();
        let asked = question.field(scope).and_then(|field| gather.fields.get_index_of(field.name()));
        let standing = |name| if scope.variables.has_value(name) { Standing::Filled } else { Standing::Open };
        let standings: Vec<_> = gather.fields.keys().map(|name| standing(name)).collect();
        let taken = match (medium, asked) {
            (Medium::Keys, Some(field)) => {
                let verdict = gather.reader.read_keys(field, reply.text(), scope.caller());
                vec![Finding { field, words: 0..reply.text().len(), evidence: Evidence::Asked, verdict }]
            }
            _ => {
                // A reply to a read-back may give the field anew.
                let situation = Situation { standings: &standings, asked, corrections: true, digressing: false };
                gather.reader.read(reply, situation, scope.caller())
            }
        };
        let answers = taken.into_iter().filter_map(|Finding { field: index, words, evidence, verdict }| {
            let field = gather.field(index)?;
            let is_refused = matches!(verdict, Verdict::Rejected { .. })
                || verdict.value().is_some_and(|value| field.bounds.check(value, scope).is_err());
            (!is_refused).then(|| TakenWords {
                words,
                is_free_text: gather.reader.is_free_text(index),
                is_prose: field.spec.kind == FieldType::Text,
                has_own_claim: matches!(evidence, Evidence::Cued | Evidence::Pattern) || scope.is_sensitive(field),
                is_other_number: field.spec.kind != FieldType::Text
                    && field.name().split('_').any(|word| reply.language().names_other_number(word)),
            })
        });
        answers.collect()
    }
}

fn input_with(text: String, message: &UserMessage) -> Input {
    match &message.medium {
        Medium::Words => Input::speech(text, message.alternatives.clone(), message.confidence),
        Medium::Keys => Input::Dtmf(text),
        Medium::Button(id) => Input::Action(Press::new(&**id, Some(text))),
    }
}
