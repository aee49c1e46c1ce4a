//! Every Spanish word, phrase and grammar. The words are written with no accents, as [`Utterance::word`] gives them.

mod account;
mod choosing;
mod clause;
mod clock;
mod consent;
mod contact;
mod cues;
mod day;
mod everyday;
mod formats;
mod free_text;
mod holidays;
mod lexicon;
mod messages;
mod money;
mod names;
mod number;
mod openings;
mod options;
mod party;
mod quantities;
mod refusal;
mod relative;
mod requests;
mod spoken;
mod surroundings;
mod traits;
mod units;
mod word_sets;
mod yes_no;

use super::interface::*;
use super::shared::{self, Parsed};

/// As in Mexico, the United States and most of Central America: `1,234.50`.
pub(super) const WITH_POINT: Spanish = Spanish { decimal_mark: '.' };
/// As in Spain and most of South America: `1.234,50`.
pub(super) const WITH_COMMA: Spanish = Spanish { decimal_mark: ',' };

const REGIONS_WITH_POINT: [&str; 11] = ["US", "MX", "PR", "DO", "GT", "HN", "NI", "PA", "SV", "PE", "419"];

#[derive(Debug)]
pub(super) struct Spanish {
    decimal_mark: char,
}

impl Language for Spanish {
    fn tag(&self) -> &'static str {
        "es"
    }

    fn serves(&self, locale: &str) -> bool {
        let has_point = super::locale::region_of(locale)
            .is_some_and(|region| REGIONS_WITH_POINT.iter().any(|listed| listed.eq_ignore_ascii_case(region)));
        has_point == (self.decimal_mark == '.')
    }

    fn decimal_mark(&self) -> char {
        self.decimal_mark
    }

    fn puts_day_first(&self) -> bool {
        true
    }

    fn message(&self, message: &BuiltIn) -> String {
        messages::message(self, message)
    }

    fn notice(&self, notice: Notice) -> &'static str {
        messages::notice(notice)
    }

    fn page_words(&self) -> &'static [(&'static str, &'static str)] {
        messages::PAGE_WORDS
    }

    fn word(&self, wording: Wording) -> String {
        spoken::word(wording, self.decimal_mark)
    }

    fn names_currency(&self, word: &str) -> bool {
        let text = Utterance::in_language(word, &WITH_POINT);
        money::is_currency_name(text.word(0)) || money::is_cents(text.word(0)) || shared::money::is_code(word)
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
        lexicon::stem(word)
    }

    fn ends_clause(&self, reply: &Utterance, at: usize) -> bool {
        clause::ends_clause(reply, at)
    }

    fn unit_named(&self, name: &str) -> Option<Unit> {
        units::unit_named(name)
    }

    fn traits(&self, field: FieldWords) -> Traits {
        traits::WORDS.of(field, &WITH_POINT)
    }

    fn quantities(&self, reply: &Utterance, wanted: Wanted) -> Vec<Candidate> {
        quantities::find(reply, wanted)
    }

    fn implied_count(&self, reply: &Utterance, field: &Traits, is_asked: bool) -> Option<Candidate> {
        party::implied_count(reply, &field.counts, is_asked)
    }

    fn hour_in_day(&self, reply: &Utterance, hour: u32) -> Option<u32> {
        clock::hour_in_day(reply, hour)
    }

    fn spellings(&self, reply: &Utterance, at: usize, kind: Spelled) -> Vec<(TokenSpan, String)> {
        match kind {
            Spelled::Code => contact::SPELLING.codes(reply, at),
            Spelled::Phone => contact::DIGITS.phones(reply, at),
        }
    }

    fn formats(&self) -> &'static dyn FormatWords {
        &formats::WORDS
    }

    fn spoken_email(&self, reply: &Utterance) -> Option<(String, TokenSpan)> {
        contact::EMAIL.spoken_email(reply)
    }

    fn push_term(&self, reply: &Utterance, at: usize, key: &mut String) -> usize {
        options::push_term(reply, at, key)
    }

    fn option_forms<'k>(&self, _: &Utterance, _: &TokenSpan, key: &'k str) -> Option<[Option<&'k str>; 3]> {
        Some(options::singulars(key))
    }

    fn find_cues(&self, reply: &Utterance, candidates: &mut [Candidate], no_may_answer: bool) {
        surroundings::WORDS.find_cues(reply, candidates, no_may_answer);
    }

    fn fit(&self, reply: &Utterance, candidate: &Candidate, all: &[Candidate], taker: Taker) -> Fit {
        account::fit(reply, candidate, all, taker)
    }

    fn text_fit(&self, reply: &Utterance, text: &TokenSpan, field: &Traits) -> Fit {
        shared::text_repair::fit(&free_text::WORDS, reply, text, field)
    }

    fn relation(&self, reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Relation {
        clause::relation(reply, first, second)
    }

    fn cued_texts(&self, reply: &Utterance, fields: &[TextField], candidates: &[Candidate]) -> Vec<CuedText> {
        shared::cued_text::find(&free_text::WORDS, reply, fields, candidates)
    }

    fn asked_text(&self, search: TextSearch) -> Option<TokenSpan> {
        shared::asked_text::find(&free_text::WORDS, search)
    }

    fn whole_text(&self, reply: &Utterance, field: &Traits) -> (TokenSpan, bool) {
        shared::free_text::whole_text(&free_text::WORDS, reply, field)
    }

    fn unnamed(&self, reply: &Utterance) -> Option<Unnamed> {
        if clause::is_none(reply) { Some(Unnamed::Nothing) } else { options::position(reply).map(Unnamed::Position) }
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
        requests::WORDS.find(reply)
    }

    fn refusals(&self, reply: &Utterance) -> Vec<TokenSpan> {
        shared::clause::refusals(reply, refusal::refused_from, refusal::ends_refusal)
    }

    fn request_openings(&self) -> &'static [&'static str] {
        openings::REQUEST_OPENINGS
    }

    fn undoes(&self, reply: &Utterance, at: usize) -> bool {
        refusal::undoes(reply, at)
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
        contact::DIGITS.spoken_digits(text, &WITH_POINT)
    }
}
