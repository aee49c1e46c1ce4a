//! What a language must do, and the plain types that it does it with.

mod answer;
mod calendar;
mod candidate;
mod choosing;
mod formats;
mod message;
mod request;
mod spoken;
mod traits;
mod units;
mod utterance;
mod word_vectors;

use std::fmt::Debug;

pub(crate) use answer::*;
pub(crate) use calendar::*;
pub(crate) use candidate::*;
pub(crate) use choosing::*;
pub(crate) use formats::*;
pub(crate) use message::*;
pub use message::{Notice, Phrase};
pub(crate) use request::*;
pub(crate) use spoken::*;
pub(crate) use traits::*;
pub(crate) use units::*;
pub(crate) use utterance::*;
pub(crate) use word_vectors::*;

/// Words what the engine says, and reads a user's words.
///
/// A language finds values and says what the words around them mean. It never decides which field takes a value, or
/// what is stored: `understand` does that in the same way for all languages. The provided methods know no words.
pub(crate) trait Language: Debug + Sync {
    /// The first part of its locales: the `en` of `en-GB`.
    fn tag(&self) -> &'static str;

    /// Whether it is the variety of its language for this locale, such as `es-MX`.
    fn serves(&self, _locale: &str) -> bool {
        true
    }

    /// What stands before the decimals of a number in digits.
    fn decimal_mark(&self) -> char {
        '.'
    }

    /// Whether its speakers write the day before the month, even in a region where most people do not.
    fn puts_day_first(&self) -> bool {
        false
    }

    /// A built-in message. An empty one is not said.
    fn message(&self, message: &BuiltIn) -> String;

    /// What the server says on its own account.
    fn notice(&self, notice: Notice) -> &'static str;

    /// The words of the chat page, by key. Every language has the same keys.
    fn page_words(&self) -> &'static [(&'static str, &'static str)];

    /// A value or a phrase, for use inside a message.
    fn word(&self, wording: Wording) -> String;

    /// Whether a word of a message, in lower case, says what currency an amount beside it is in.
    fn names_currency(&self, _word: &str) -> bool {
        false
    }

    /// Whether a word, in lower case, says that a long number after it is not a payment card's: "order", "tracking".
    fn names_other_number(&self, _word: &str) -> bool {
        false
    }

    /// The class of a word in lower case. It is asked once for each word of a reply.
    fn classify(&self, _word: &str) -> Class {
        Class::Other
    }

    fn word_kind(&self, _word: &str) -> WordKind {
        WordKind::Content
    }

    /// The part of a word that its inflections share.
    fn stem<'w>(&self, word: &'w str) -> &'w str {
        word
    }

    fn ends_clause(&self, reply: &Utterance, at: usize) -> bool;

    fn unit_named(&self, _name: &str) -> Option<Unit> {
        None
    }

    /// What a field's own words say about its answers.
    fn traits(&self, _field: FieldWords) -> Traits {
        Traits::default()
    }

    /// The numbers, amounts, days and times of a reply, in order.
    fn quantities(&self, reply: &Utterance, wanted: Wanted) -> Vec<Candidate>;

    /// A count that is said with no number: "none", "just me", "for" where "four" was meant.
    fn implied_count(&self, _reply: &Utterance, _field: &Traits, _is_asked: bool) -> Option<Candidate> {
        None
    }

    /// The hour on the 24-hour clock, if the reply says in which part of the day this hour before noon lies.
    fn hour_in_day(&self, _reply: &Utterance, _hour: u32) -> Option<u32> {
        None
    }

    /// The ways to read a code or a phone number that starts at this token, best first.
    fn spellings(&self, reply: &Utterance, at: usize, kind: Spelled) -> Vec<(TokenSpan, String)>;

    /// The words of spelled codes, names and birth dates.
    fn formats(&self) -> &'static dyn FormatWords {
        &NoFormatWords
    }

    /// Words that may spell an email address.
    fn spoken_email(&self, _reply: &Utterance) -> Option<(String, TokenSpan)> {
        None
    }

    /// Adds the term that starts here to `key`, in the form that options are compared in, and says where it ends.
    fn push_term(&self, reply: &Utterance, at: usize, key: &mut String) -> usize {
        key.push_str(reply.word(at));
        at + 1
    }

    /// Whether the words could name an option, and the forms of their `key` that it may be declared in: its singulars.
    fn option_forms<'k>(&self, _reply: &Utterance, _words: &TokenSpan, _key: &'k str) -> Option<[Option<&'k str>; 3]> {
        Some([None; 3])
    }

    /// Fills in each candidate's `is_negated` and `cues`. With `no_may_answer`, an opening "no" negates nothing.
    fn find_cues(&self, _reply: &Utterance, _candidates: &mut [Candidate], _no_may_answer: bool) {}

    /// How well the rest of its clause is accounted for, once a candidate has been given to a field.
    fn fit(&self, reply: &Utterance, candidate: &Candidate, all: &[Candidate], taker: Taker) -> Fit;

    /// The same for free text.
    fn text_fit(&self, _reply: &Utterance, _text: &TokenSpan, _field: &Traits) -> Fit {
        Fit::Whole
    }

    /// What is stored of the words that give a field its free text.
    fn stored_text<'t>(&self, reply: &'t Utterance, text: &TokenSpan, _field: &Traits) -> &'t str {
        reply.slice(text.clone())
    }

    fn relation(&self, reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Relation;

    /// The free text that the reply gives to fields by naming them: "my town is Hull".
    fn cued_texts(&self, _reply: &Utterance, _fields: &[TextField], _candidates: &[Candidate]) -> Vec<CuedText> {
        Vec::new()
    }

    /// The words that answer a free-text field, among those that other fields left.
    fn asked_text(&self, search: TextSearch) -> Option<TokenSpan> {
        Some(search.reply.all())
    }

    /// The whole reply less its lead-in and courtesy, and whether that is an answer rather than a remark.
    fn whole_text(&self, reply: &Utterance, _field: &Traits) -> (TokenSpan, bool) {
        (reply.all(), true)
    }

    fn unnamed(&self, reply: &Utterance) -> Option<Unnamed>;

    /// What the words that start here mean to a choice from a list, and where they end. None for an unknown word.
    fn choice_word(&self, reply: &Utterance, at: usize) -> Option<(ChoiceWord, usize)> {
        (self.word_kind(reply.word(at)) <= WordKind::Courtesy).then_some((ChoiceWord::Harmless, at + 1))
    }

    /// A request as an option at the end of a list: "something later".
    fn request_label(&self, request: Beyond) -> &'static str {
        request.name()
    }

    /// Whether the reply says that it changes an earlier answer.
    fn announces_correction(&self, _reply: &Utterance) -> bool {
        false
    }

    fn answer(&self, reply: &Utterance, to: AnswerTo) -> Option<Answer>;

    /// The yes or no of a reply to a question of the engine's own.
    fn yes_or_no(&self, reply: &Utterance) -> Option<YesNo> {
        let Answer { yes, span, .. } = self.answer(reply, AnswerTo::Check)?;
        let rest = (span.end..reply.len()).find(|&at| !reply.is_punctuation(at)).unwrap_or(reply.len());
        Some(YesNo { yes, rest: reply.bytes(rest..reply.len()) })
    }

    /// What the reply asks of the line itself, if anything.
    fn line_request(&self, _reply: &Utterance) -> Option<LineRequest> {
        None
    }

    /// What a request says that the caller does not want, in order: each from its negation to its end, as in
    /// "I [don't need a refill], I want to book". A trouble, such as "I can't log in", is no refusal.
    fn refusals(&self, _reply: &Utterance) -> Vec<TokenSpan> {
        Vec::new()
    }

    /// Whether a word for taking something back, such as "cancel", starts here.
    fn undoes(&self, _reply: &Utterance, _at: usize) -> bool {
        false
    }

    /// The ways that any request may open, such as "I need a". The classifier learns that they point to no intent.
    fn request_openings(&self) -> &'static [&'static str] {
        &[]
    }

    /// The meaning of a word in lower case. With none, requests are routed only by the words and letters that they
    /// share with examples.
    fn word_vector(&self, _word: &str) -> Option<[f32; DIMENSIONS]> {
        None
    }

    /// Whether a word in lower case, or one that means the same, is among these words about a field.
    fn is_among(&self, word: &str, words: &Utterance) -> bool {
        words.words(words.all()).any(|known| self.stem(known) == self.stem(word))
    }

    /// Each like or dislike that a reply states: the list that it adds to, and its subject.
    fn preferences(&self, _reply: &Utterance) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// A secret with its digit words as digits, less its spaces and dashes. It leaves no copy in memory.
    fn spoken_digits(&self, text: &str) -> String;

    fn word_sets(&self) -> Option<WordSets> {
        None
    }
}

/// The words that may stand in for each other when a secret is taken out of a recording.
#[derive(Clone, Copy, Debug)]
pub struct WordSets {
    /// The names of each digit from 0 to 9, the usual one first.
    pub digits: [&'static [&'static str]; 10],
    /// Words that mean something only as one of their kind, such as the months. Spaces part the words of a kind.
    pub kinds: &'static [&'static str],
}
