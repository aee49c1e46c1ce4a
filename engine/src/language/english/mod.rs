//! Every English word, phrase and grammar.
//!
//! A grammar is a function from a position in a reply to what starts there and the position after it.

mod account;
mod aside;
mod choosing;
mod clause;
mod cleaning;
mod clock;
mod closing;
mod consent;
mod cues;
mod day;
mod digits;
mod email;
mod everyday;
mod formats;
mod free_text;
mod implied_count;
mod lexicon;
mod meaning;
mod measure;
mod messages;
mod money;
mod names;
mod number;
mod option_words;
mod own_name;
mod party;
mod predicate;
mod quantities;
mod range;
mod refusal;
mod relative;
mod requests;
mod spelling;
mod spoken;
mod surroundings;
mod traits;
mod units;
mod word_sets;
mod wording;
mod yes_no;

use super::interface::*;
use super::shared::{self, Parsed, asked_text, cued_text, text_repair};

#[derive(Debug)]
pub(super) struct English;

impl Language for English {
    fn tag(&self) -> &'static str {
        "en"
    }

    fn message(&self, message: &BuiltIn) -> String {
        messages::message(message)
    }

    fn notice(&self, notice: Notice) -> &'static str {
        messages::notice(notice)
    }

    fn page_words(&self) -> &'static [(&'static str, &'static str)] {
        messages::PAGE_WORDS
    }

    fn word(&self, wording: Wording) -> String {
        wording::word(wording)
    }

    fn names_currency(&self, word: &str) -> bool {
        money::is_currency_name(word) || money::is_code(word) || money::is_cents(word)
    }

    fn classify(&self, word: &str) -> Class {
        lexicon::classify(word)
    }

    fn names_other_number(&self, word: &str) -> bool {
        lexicon::names_other_number(word)
    }

    fn word_kind(&self, word: &str) -> WordKind {
        lexicon::word_kind(word)
    }

    fn stem<'w>(&self, word: &'w str) -> &'w str {
        cues::stem(word)
    }

    fn ends_clause(&self, reply: &Utterance, at: usize) -> bool {
        clause::ends_clause(reply, at)
    }

    fn unit_named(&self, name: &str) -> Option<Unit> {
        units::unit_named(name)
    }

    fn traits(&self, field: FieldWords) -> Traits {
        traits::WORDS.of(field, &English)
    }

    fn quantities(&self, reply: &Utterance, wanted: Wanted) -> Vec<Candidate> {
        quantities::find(reply, wanted)
    }

    fn implied_count(&self, reply: &Utterance, field: &Traits, is_asked: bool) -> Option<Candidate> {
        implied_count::find(reply, &field.counts, is_asked)
    }

    fn hour_in_day(&self, reply: &Utterance, hour: u32) -> Option<u32> {
        clock::hour_in_day(reply, hour)
    }

    fn fit(&self, reply: &Utterance, candidate: &Candidate, all: &[Candidate], taker: Taker) -> Fit {
        account::fit(reply, candidate, all, taker)
    }

    fn text_fit(&self, reply: &Utterance, text: &TokenSpan, field: &Traits) -> Fit {
        text_repair::fit(&free_text::WORDS, reply, text, field)
    }

    fn stored_text<'t>(&self, reply: &'t Utterance, text: &TokenSpan, field: &Traits) -> &'t str {
        free_text::stored(reply, text, field)
    }

    fn spellings(&self, reply: &Utterance, at: usize, kind: Spelled) -> Vec<(TokenSpan, String)> {
        match kind {
            Spelled::Code => spelling::WORDS.codes(reply, at),
            Spelled::Phone => digits::WORDS.phones(reply, at),
        }
    }

    fn formats(&self) -> &'static dyn FormatWords {
        &formats::WORDS
    }

    fn spoken_email(&self, reply: &Utterance) -> Option<(String, TokenSpan)> {
        email::WORDS.spoken_email(reply)
    }

    fn push_term(&self, reply: &Utterance, at: usize, key: &mut String) -> usize {
        option_words::push_term(reply, at, key)
    }

    fn option_forms<'k>(&self, reply: &Utterance, words: &TokenSpan, key: &'k str) -> Option<[Option<&'k str>; 3]> {
        (!option_words::is_pronoun(reply, words)).then(|| option_words::singulars(key))
    }

    fn find_cues(&self, reply: &Utterance, candidates: &mut [Candidate], no_may_answer: bool) {
        surroundings::WORDS.find_cues(reply, candidates, no_may_answer);
    }

    fn relation(&self, reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Relation {
        clause::relation(reply, first, second)
    }

    fn cued_texts(&self, reply: &Utterance, fields: &[TextField], candidates: &[Candidate]) -> Vec<CuedText> {
        cued_text::find(&free_text::WORDS, reply, fields, candidates)
    }

    fn asked_text(&self, search: TextSearch) -> Option<TokenSpan> {
        asked_text::find(&free_text::WORDS, search)
    }

    fn whole_text(&self, reply: &Utterance, field: &Traits) -> (TokenSpan, bool) {
        shared::free_text::whole_text(&free_text::WORDS, reply, field)
    }

    fn unnamed(&self, reply: &Utterance) -> Option<Unnamed> {
        clause::is_none(reply)
            .then_some(Unnamed::Nothing)
            .or_else(|| option_words::position(reply).map(Unnamed::Position))
    }

    fn choice_word(&self, reply: &Utterance, at: usize) -> Option<(ChoiceWord, usize)> {
        choosing::word(reply, at)
    }

    fn request_label(&self, request: Beyond) -> &'static str {
        choosing::request_label(request)
    }

    fn announces_correction(&self, reply: &Utterance) -> bool {
        clause::announces_correction(reply)
    }

    fn answer(&self, reply: &Utterance, to: AnswerTo) -> Option<Answer> {
        yes_no::answer_to(reply, to)
    }

    fn line_request(&self, reply: &Utterance) -> Option<LineRequest> {
        requests::find(reply)
    }

    fn refusals(&self, reply: &Utterance) -> Vec<TokenSpan> {
        shared::clause::refusals(reply, refusal::refused_from, refusal::ends_refusal)
    }

    fn request_openings(&self) -> &'static [&'static str] {
        meaning::REQUEST_OPENINGS
    }

    fn undoes(&self, reply: &Utterance, at: usize) -> bool {
        refusal::undoes(reply, at)
    }

    fn word_vector(&self, word: &str) -> Option<[f32; DIMENSIONS]> {
        meaning::vector(word)
    }

    fn is_among(&self, word: &str, words: &Utterance) -> bool {
        requests::is_among(word, words)
    }

    fn preferences(&self, reply: &Utterance) -> Vec<(&'static str, String)> {
        shared::free_text::preferences(&free_text::WORDS, reply)
    }

    fn word_sets(&self) -> Option<WordSets> {
        Some(word_sets::WORD_SETS)
    }

    fn spoken_digits(&self, text: &str) -> String {
        digits::WORDS.spoken_digits(text, &English)
    }
}
