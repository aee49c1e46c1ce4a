//! Makes a conversation's words safe to quote in a report.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gatherflow_engine::inspect::{REDACTED, word_sets};
use gatherflow_engine::{Input, Program, Request};

use super::secrets::play_for_secrets;
use super::stand_in::infers_secret;
use super::words::{MatchedWord, digit_named, has_digit, is_number, words};
use crate::conversation::{Conversation, Exchange, text_of};
use crate::dialogue::Line;
use crate::edit::{self, Edit};

/// A text with this many numerals may hold a PIN, or a card number that was misheard and so not recognised as one.
const TELLING_NUMERALS: usize = 4;
/// A secret's word of this length is also looked for inside longer words.
const TELLING_LENGTH: usize = 4;
/// The shortest card number has this many digits.
const CARD_NUMERALS: usize = 13;
/// The engine finds no shorter number as a stray secret.
const SHORTEST_STAND_IN: usize = 3;

/// Knows every sensitive value of one conversation, so it also masks one that was said before it was asked for.
pub struct Masker<'a> {
    conversation: &'a Conversation,
    secret_words: BTreeSet<String>,
    /// A secret was inferred from one of the replies before this exchange.
    hidden_before: usize,
    /// By the index of an exchange that holds a stand-in, the real words with their secrets masked.
    real_words: BTreeMap<usize, String>,
}

impl<'a> Masker<'a> {
    /// For a `conversation` that was held with `program`.
    pub fn new(program: &Program, conversation: &'a Conversation) -> Self {
        let mut secret_words = BTreeSet::new();
        if program.has_sensitive_values() {
            let requests: Vec<_> = conversation.exchanges().iter().map(|exchange| exchange.request.clone()).collect();
            let (_, secrets) = play_for_secrets(program, &requests);
            secret_words.extend(secrets.keys().flat_map(|secret| words(secret)).map(|word| word.key));
            // A stand-in may be the mask itself.
            secret_words.retain(|key| !key.eq_ignore_ascii_case(REDACTED.trim_matches(['[', ']'])));
        }
        let hidden_before = conversation.exchanges().iter().rposition(infers_secret).unwrap_or_default();
        Self { conversation, secret_words, hidden_before, real_words: BTreeMap::new() }
    }

    /// Says that the input at `index` is the engine's stand-in for one that held a stray secret, and gives the turn's
    /// `shown_input` if that was kept. The made-up digits are then masked as the real ones would be.
    pub fn note_stand_in(&mut self, index: usize, shown: Option<&str>) {
        let Some(Request::Input(input, _)) = self.conversation.exchanges().get(index).map(|it| &it.request) else {
            return;
        };
        let is_made_up = |key: &String| key.len() >= SHORTEST_STAND_IN && key.bytes().all(|digit| digit == b'1');
        let keys = words(text_of(input).unwrap_or_default()).into_iter().map(|word| word.key);
        self.secret_words.extend(keys.filter(is_made_up));
        self.real_words.extend(shown.map(|shown| (index, shown.to_owned())));
    }

    /// The words or keys of the exchange at `index`, masked. None if it has none, or none that may be shown.
    pub fn reply(&self, index: usize) -> Option<String> {
        let exchange = self.conversation.exchanges().get(index).filter(|_| index >= self.hidden_before)?;
        let (Request::Input(input, _), Ok(turn)) = (&exchange.request, &exchange.answer) else { return None };
        let text = if exchange.is_secret { turn.shown_input.as_deref() } else { text_of(input) };
        text.map(|text| self.text(text))
    }

    /// `text` without the words of any secret, and with `#` for each numeral if it has many.
    pub fn text(&self, text: &str) -> String {
        let (secret, other) = self.secret_and_other_words(text);
        let mut edits = numerals(text, &other);
        if edits.iter().map(|edit| edit.replacement.matches('#').count()).sum::<usize>() < TELLING_NUMERALS {
            edits.clear();
        }
        edits.extend(secret.iter().filter_map(redaction));
        edit::apply(text, edits).0
    }

    /// The lines of each exchange, for a transcript. A secret input is hidden. Elsewhere only the words of secrets are
    /// masked, and numbers as long as a card's.
    pub fn lines(&self) -> Vec<Vec<Line>> {
        let mut said = BTreeSet::new();
        let lines_of = |(index, exchange): (usize, &Exchange)| {
            let mut exchange = exchange.clone();
            said.extend(exchange.input_line().iter().flat_map(|line| words(line.text())).map(|word| word.key));
            if let Some(shown) = self.real_words.get(&index) {
                (exchange.request, exchange.is_secret) = (Request::Input(Input::text(shown), None), false);
            }
            exchange.is_secret |= index < self.hidden_before;
            let input = exchange.input_line().map(|line| self.line(&line, |_| true));
            // The flow may repeat what it was told. To mask one of its own words would give the secret away.
            let may_be_echo = |key: &str| said.contains(key) || (has_digit(key) && key.len() >= TELLING_LENGTH);
            input.into_iter().chain(exchange.answer_lines().iter().map(|line| self.line(line, may_be_echo))).collect()
        };
        self.conversation.exchanges().iter().enumerate().map(lines_of).collect()
    }

    fn line(&self, line: &Line, may_be_secret: impl Fn(&str) -> bool) -> Line {
        let (secret, other) = self.secret_and_other_words(line.text());
        let mut edits = long_numbers(line.text(), &other).concat();
        edits.extend(secret.iter().filter(|word| may_be_secret(&word.key)).filter_map(redaction));
        Line::new(line.speaker(), edit::apply(line.text(), edits).0)
    }

    fn secret_and_other_words(&self, text: &str) -> (Vec<MatchedWord>, Vec<MatchedWord>) {
        let is_secret = |key: &str| {
            // A code may be said with a gap after its letters.
            let is_part = |secret: &str| key.len() >= TELLING_LENGTH && is_number(key) && secret.contains(key);
            self.secret_words
                .iter()
                .any(|it| key == it || (it.len() >= TELLING_LENGTH && key.contains(&**it)) || is_part(it))
        };
        words(text).into_iter().partition(|word| is_secret(&word.key))
    }
}

fn redaction(word: &MatchedWord) -> Option<Edit> {
    Some(Edit { bytes: word.pieces.first()?.start..word.pieces.last()?.end, replacement: REDACTED.to_owned() })
}

/// Puts `#` for each numeral in these `words` of `text`.
fn numerals(text: &str, words: &[MatchedWord]) -> Vec<Edit> {
    let masked = |bytes: &Range<usize>| {
        Some(Edit { replacement: without_numerals(text.get(bytes.clone())?)?, bytes: bytes.clone() })
    };
    words.iter().flat_map(|word| &word.pieces).filter_map(masked).collect()
}

/// The parts of `text` that a transcript masks in case they are a card number.
pub(super) fn possible_cards(text: &str) -> Vec<&str> {
    let span = |run: &Vec<Edit>| text.get(run.first()?.bytes.start..run.last()?.bytes.end);
    long_numbers(text, &words(text)).iter().filter_map(span).collect()
}

/// The edits of [`numerals`] for each unbroken run as long as a card number. The engine leaves one that fails its check digit.
fn long_numbers(text: &str, words: &[MatchedWord]) -> Vec<Vec<Edit>> {
    let mut numerals = numerals(text, words);
    numerals.retain(|edit| edit.replacement.chars().all(|character| character == '#'));
    let is_joined = |one: &Edit, next: &Edit| {
        let gap = text.get(one.bytes.end..next.bytes.start).unwrap_or_default();
        gap.chars().all(|mark| mark.is_whitespace() || ",.-".contains(mark))
    };
    let is_long = |run: &&[Edit]| run.iter().map(|edit| edit.replacement.len()).sum::<usize>() >= CARD_NUMERALS;
    numerals.chunk_by(is_joined).filter(is_long).map(<[_]>::to_vec).collect()
}

/// None if the word has no figure, and names no number or month.
fn without_numerals(word: &str) -> Option<String> {
    let lower_case = word.to_lowercase();
    let mut kinds = word_sets().flat_map(|language| language.kinds);
    if digit_named(word).is_some() || kinds.any(|kind| kind.split(' ').any(|name| name == lower_case)) {
        return Some("#".to_owned());
    }
    word.contains(char::is_numeric).then(|| word.replace(char::is_numeric, "#"))
}

#[cfg(test)]
mod tests {
    use gatherflow_engine::{Start, compile};

    use super::*;

    const FLOW: &str = r#"AGENT: Club
GOAL: "Let a member in."
FLOW:
  party:
    REASONING: false
    GATHER:
      - guests: required
        type: integer
        prompt: "How many guests?"
    THEN: door
  door:
    REASONING: false
    GATHER:
      - password: required
        sensitive: true
        prompt: "What is the word?"
    THEN: COMPLETE
"#;

    #[test]
    fn a_secret_is_masked_though_it_was_said_before_it_was_asked_for() {
        let program = compile(FLOW).unwrap();
        let replies = ["is it still Marzipan?", "2", "marzipan"].map(|text| Request::Input(Input::text(text), None));
        let conversation = Conversation::play(&program, [Request::Start(Start::default())].into_iter().chain(replies));
        let masker = Masker::new(&program, &conversation);
        let shown = [1, 2, 3].map(|index| masker.reply(index));
        assert_eq!(shown, [Some("is it still [REDACTED]?".to_owned()), Some("2".to_owned()), None]);
        assert_eq!(masker.text("march 32nd"), "march 32nd");
        assert_eq!(masker.text("it's 4111 1111-111, or so"), "it's #### ####-###, or so");
        assert_eq!(masker.text("sixty one, Forty ٢"), "# #, # #");
    }

    #[test]
    fn only_a_number_as_long_as_a_card_is_masked_in_a_transcript() {
        let masked = |text| edit::apply(text, long_numbers(text, &words(text)).concat()).0;
        assert_eq!(masked("2 on 5500, 0000-0000 zero 005."), "2 on ####, ####-#### # ###.");
        for text in ["+44 20 7946 0100", "2031-05-04 10:30:00", "4155550123 | 4155550128", "a1234567890123456"] {
            assert_eq!(masked(text), text);
        }
    }
}
