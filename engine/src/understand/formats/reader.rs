//! One field's format, as the rest of `understand` uses it.

use chrono::NaiveDate;

use super::distance::spelling_distance;
use super::guess::{Earlier, Guess, MISMATCH, Missing, cheapest, letters_and_digits};
use super::postal_schemes::PostalScheme;
use super::search::{self, MOST_TOKENS};
use super::{birth_date, digits, mend, person_name, postal_code};
use crate::language::{Alphabet, Cost, FormatWords, Naming, SURE, Statement, SymbolStep, TokenSpan, Utterance};
use crate::understand::field::{Format, PreparedField, ValueKind};
use crate::understand::finding::Caller;
use crate::value::Value;

/// How many whole guesses one transcript may give.
const MOST_GUESSES: usize = 12;
/// The speaker changed a part of what they had just said.
const SELF_MENDED: Cost = 8;
/// Where the rest of a code was asked for and the reply is that rest, it is less likely to be a whole new code.
const RESTARTED: Cost = 6;
/// A name that is spelled otherwise than the recogniser wrote it, but sounds the same.
const SAME_SOUND: Cost = 20;

#[derive(Clone, Copy)]
pub(crate) struct FormatReader<'a> {
    pub(crate) field: &'a PreparedField,
    pub(crate) caller: Caller<'a>,
    /// The words come from a speech recogniser, so they may have been misheard.
    pub(crate) is_spoken: bool,
}

impl FormatReader<'_> {
    /// The readings of one transcript: the whole ones, likeliest first, and then the best that has only some parts.
    pub(crate) fn guesses(&self, reply: &Utterance, earlier: Earlier) -> Vec<Guess> {
        if reply.len() > MOST_TOKENS {
            return Vec::new();
        }
        let Statement { said, repair } = self.words().statement(reply);
        let mut guesses = self.read(reply, said.clone(), earlier);
        if let Some(repair) = repair {
            guesses = self.repaired(guesses, reply, (said, repair), earlier);
        }
        let (mut whole, partial): (Vec<_>, Vec<_>) = guesses.into_iter().partition(Guess::is_whole);
        whole.retain(|guess| self.value(&guess.parts).is_some());
        let mut kept = cheapest(whole, usize::MAX);
        kept.sort_by_key(|guess| guess.cost + self.unlikeliness(&guess.parts));
        kept.truncate(MOST_GUESSES);
        kept.extend(partial.into_iter().min_by_key(|guess| guess.cost + self.unlikeliness(&guess.parts)));
        kept
    }

    fn read(&self, reply: &Utterance, span: TokenSpan, earlier: Earlier) -> Vec<Guess> {
        let code = match self.field.format {
            Some(Format::PersonName) => return person_name::guesses(self, reply, span, earlier),
            Some(Format::BirthDate) => return birth_date::guesses(self, reply, span, earlier.missing),
            Some(Format::PostalCode) => postal_code::guesses,
            Some(Format::Digits) | None => digits::guesses,
        };
        let mut guesses = code(self, reply, span.clone(), "");
        if !earlier.opening.is_empty() {
            let continued = code(self, reply, span, earlier.opening);
            if continued.iter().any(|guess| guess.cost <= SURE && self.value(&guess.parts).is_some()) {
                guesses.iter_mut().for_each(|guess| guess.cost += RESTARTED);
            }
            guesses.extend(continued);
        }
        guesses
    }

    /// What follows "sorry" replaces all that came before it, or mends it.
    fn repaired(
        &self,
        before: Vec<Guess>,
        reply: &Utterance,
        (said, repair): (TokenSpan, TokenSpan),
        earlier: Earlier,
    ) -> Vec<Guess> {
        let first = cheapest(before.into_iter().filter(Guess::is_whole).collect(), 1).pop();
        let mended = first.as_ref().and_then(|first| {
            let mut texts = self.mended(self.text(&first.parts).as_str(), reply, repair.clone()).into_iter();
            let anew = |text: String| self.sure_parts(&Utterance::in_language(&text, reply.language()));
            Some(Guess { parts: texts.find_map(anew)?, cost: first.cost + SELF_MENDED, is_spelled: true })
        });
        // "Wright with a W" takes nothing back, so the name stands where there is nothing to change.
        let remarked = first.filter(|_| said.end == repair.start).map(|it| Guess { cost: it.cost + SELF_MENDED, ..it });
        mended.or(remarked).map_or_else(|| self.read(reply, repair, earlier), |mended| vec![mended])
    }

    fn sure_parts(&self, reply: &Utterance) -> Option<Vec<String>> {
        let guesses = Self { is_spoken: false, ..*self }.read(reply, reply.all(), Earlier::default());
        let is_sure = |guess: &Guess| guess.cost <= SURE && self.value(&guess.parts).is_some();
        cheapest(guesses.into_iter().filter(is_sure).collect(), 1).pop().map(|guess| guess.parts)
    }

    /// The stored form of a value with these parts, if it is valid.
    pub(crate) fn value(&self, parts: &[String]) -> Option<Value> {
        let text = parts.iter().all(|part| Guess::is_whole_part(part)).then(|| self.text(parts))?;
        if self.is_birth_date() && text.parse::<NaiveDate>().ok()? > self.field.calendar(self.caller).today {
            return None;
        }
        self.field.validate(text.into()).into_value().ok()
    }

    fn text(&self, parts: &[String]) -> String {
        match self.field.format {
            Some(Format::PostalCode) => self.postal_scheme().written(parts),
            Some(Format::BirthDate) => parts.join("-"),
            _ => parts.join(" "),
        }
    }

    /// What counts against a value whatever was heard.
    pub(crate) fn unlikeliness(&self, parts: &[String]) -> Cost {
        match self.field.format {
            Some(Format::PostalCode) => self.postal_scheme().unlikeliness(&parts.concat()),
            Some(Format::PersonName) => person_name::unlikeliness(parts),
            _ => 0,
        }
    }

    /// How unlikely it is that this part of a guess was heard when `meant` was said.
    pub(crate) fn distance(&self, guess: &Guess, part: usize, meant: &str) -> Cost {
        let heard = guess.parts.get(part).map_or("", String::as_str);
        let is_name = self.field.format == Some(Format::PersonName);
        let key = |text: &str| if is_name { letters_and_digits(text).to_uppercase() } else { text.to_owned() };
        match (key(heard), key(meant)) {
            (heard, meant) if heard == meant => 0,
            (heard, _) if heard.is_empty() || !self.is_spoken => MISMATCH,
            // Names are seldom spelled without a slip, and one slip leaves no doubt which name it was.
            (heard, meant) if guess.is_spelled => {
                (spelling_distance(self.words(), &heard, &meant) / if is_name { 2 } else { 1 }).min(MISMATCH)
            }
            _ if is_name && self.sounds_same(heard, meant) => SAME_SOUND,
            _ => MISMATCH,
        }
    }

    pub(crate) fn sounds_same(&self, heard: &str, meant: &str) -> bool {
        let sound = |word: &str| self.words().sound(&letters_and_digits(word));
        heard.split([' ', '-']).map(sound).eq(meant.split([' ', '-']).map(sound))
    }

    /// What to ask for, if these are only some parts of a name or a date.
    pub(crate) fn missing(&self, parts: &[String]) -> Option<Missing> {
        match self.field.format? {
            Format::PersonName => person_name::missing(parts),
            Format::BirthDate => birth_date::missing(parts),
            Format::PostalCode | Format::Digits => None,
        }
    }

    /// The first characters of a code or a number, with those given `before`, if the reply is plainly no more.
    pub(crate) fn opening(&self, reply: &Utterance, before: &str, is_valid: impl Fn(&str) -> bool) -> Option<String> {
        match self.field.format {
            _ if reply.len() > MOST_TOKENS => None,
            Some(Format::PostalCode) => postal_code::opening(self, reply, reply.all(), before),
            Some(Format::Digits) | None => digits::opening(self, reply, reply.all(), before, is_valid),
            Some(Format::PersonName | Format::BirthDate) => None,
        }
    }

    /// The reply's digits, if it plainly has nothing else.
    pub(crate) fn digits(&self, reply: &Utterance) -> Option<String> {
        self.plain_characters(reply, reply.all(), Alphabet::Digits).filter(|_| reply.len() <= MOST_TOKENS)
    }

    /// The value with each change that the words may ask for, likeliest first. Some may be no valid values.
    pub(crate) fn mended(&self, value: &str, reply: &Utterance, span: TokenSpan) -> Vec<String> {
        mend::mended(self, value, reply, span)
    }

    pub(super) fn words(&self) -> &'static dyn FormatWords {
        self.field.language.formats()
    }

    pub(super) fn postal_scheme(&self) -> &'static PostalScheme {
        PostalScheme::of(self.field.region(self.caller))
    }

    pub(super) fn is_birth_date(&self) -> bool {
        self.field.format == Some(Format::BirthDate)
    }

    pub(super) fn is_date(&self) -> bool {
        self.is_birth_date() || self.field.kind == ValueKind::Day
    }

    pub(crate) fn is_name(&self) -> bool {
        let is_named_so = self.field.kind == ValueKind::FreeText && self.field.traits.naming == Naming::OwnName;
        self.field.format.map_or(is_named_so, |format| format == Format::PersonName)
    }

    pub(super) fn characters(&self, reply: &Utterance, span: TokenSpan, alphabet: Alphabet) -> Vec<SymbolStep<char>> {
        self.words().characters(reply, span, alphabet, &self.field.traits)
    }

    pub(super) fn likeliest_characters(
        &self,
        reply: &Utterance,
        span: TokenSpan,
        alphabet: Alphabet,
    ) -> Option<(String, Cost)> {
        let steps = (span.len() <= MOST_TOKENS).then(|| self.characters(reply, span.clone(), alphabet))?;
        let path = search::paths(&steps, span).into_iter().find(|path| !path.symbols.is_empty())?;
        (path.cost < 2 * SELF_MENDED).then(|| (path.text(), path.cost))
    }

    pub(super) fn plain_characters(&self, reply: &Utterance, span: TokenSpan, alphabet: Alphabet) -> Option<String> {
        self.likeliest_characters(reply, span, alphabet).filter(|&(_, cost)| cost <= SURE).map(|(text, _)| text)
    }
}
