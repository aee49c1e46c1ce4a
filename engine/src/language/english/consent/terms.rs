//! A yes to a question that states its terms may repeat them, and may say nothing else.
//!
//! "Shall I move $250 to savings?" leaves nothing open. So every word of the reply must be assent, courtesy or one of
//! the question's own, and no list of the ways to change a payment is needed.

use std::collections::BTreeSet;

use super::{asks_leave, goes_ahead, numbers_in};
use crate::language::english::{clause, cues, everyday, lexicon, money, yes_no};
use crate::language::interface::{
    Answer, Candidate, Class, Clock, Meaning, TokenSpan, Utterance, Wanted, back, covering,
};

word_list! { pub(super) is_assent:
    "yea" "yeh" "yah" "ya" "aye" "true" "affirmative" "course" "ahead" "problem" "problems" "worries" "authorise"
    "authorize" "consent" "permission" "approval" "spot" "bet" "means" "mind" "ma'am" "madam" "dear" "love" "appreciate"
    "appreciated" "help" "helpful" "kindly" "lot" "bunch" "may" "huh" "deal" "done" "bang" "totally" "completely"
}

word_list! {
    /// Words that point to what was asked, or urge it on.
    pub(super) refers_back:
    "want" "wanted" "need" "said" "asked" "meant" "guess" "suppose" "believe" "reckon" "got" "heard" "one" "same" "see"
    "bye" "goodbye" "away" "straight" "soon" "immediately" "asap" "possible" "wait" "carry" "process" "run" "sir" "mate" "mine"
    "its" "money" "funds" "amount" "payment" "transaction" "booking" "reservation" "order" "appointment" "account" "name"
    "number" "address" "postcode" "code" "zip" "email" "date" "birth" "birthday" "spelling" "spelled" "spelt" "information"
    "total" "feel" "info" "be" "through" "forward" "looking" "ready"
}

word_list! {
    /// Function words that widen, narrow or replace the terms, or show that the caller is answering something else.
    alters: "another" "each" "every" "plus" "some" "hello" "here" "or" "maybe" "perhaps" "probably" "also" "him" "her" "his"
}

word_list! { is_hard_to_undo: "charge" "pay" "debit" "bill" "refund" "transfer" "cancel" "delete" "close" }

pub(super) fn departs_from(reply: &Utterance, yes: &Answer, question: &Utterance) -> bool {
    let is_offer = asks_leave(question) || question.holds(question.all(), &["you like to", "you want to"]);
    let has_values =
        !numbers_in(question).is_empty() || question.all().any(|at| matches!(question.class(at), Class::Weekday(_)));
    let is_weighty = question.all().any(|at| {
        is_hard_to_undo(question.word(at))
            && matches!(question.word(at + 1), "the" | "your" | "it" | "this" | "that" | "you")
    });
    if !is_offer || !(has_values || is_weighty) {
        return false;
    }
    let terms = QuestionTerms {
        question,
        words: question.words(question.all()).map(cues::stem).collect(),
        spelled: question.words(question.all()).map(|word| if word.len() == 1 { word } else { " " }).collect(),
        asked: question.language().quantities(question, Wanted::default()),
        said: reply.language().quantities(reply, Wanted::default()),
    };
    clause::clauses_with_mood(reply)
        .filter(|(words, is_question)| !only_asks_to_know(reply, words, *is_question))
        .any(|(words, _)| words.filter(|at| !yes.span.contains(at)).any(|at| !terms.allow(reply, at)))
}

/// A farewell, "how long will it take?" and "send me a receipt" change nothing, where "can it go on Friday?" does.
fn only_asks_to_know(reply: &Utterance, words: &TokenSpan, is_question: bool) -> bool {
    const TELL_ME: &[&str] =
        &["tell me", "me know", "send me", "text me", "email me", "give me", "i get a", "i have a"];
    let proposes = reply.holds(words.clone(), &["can", "could", "would you", "will you", "how about", "what about"]);
    let is_told =
        words.clone().any(|at| reply.any_phrase(at, TELL_ME).is_some() && (is_question || !reply.is(at, "i")));
    let is_farewell =
        reply.any_phrase(words.start, &["have a nice", "have a good", "have a great", "see you"]).is_some();
    is_told || is_farewell || (is_question && !proposes && words.len() > 2)
}

struct QuestionTerms<'q> {
    question: &'q Utterance<'q>,
    words: BTreeSet<&'q str>,
    /// The characters that the question says one by one.
    spelled: String,
    asked: Vec<Candidate>,
    said: Vec<Candidate>,
}

impl QuestionTerms<'_> {
    fn allow(&self, reply: &Utterance, at: usize) -> bool {
        let (word, next) = (reply.word(at), reply.word(at + 1));
        if let Some(value) = covering(&self.said, at) {
            let names_day = self.asked.iter().any(|asked| matches!(asked.meaning, Meaning::Day(_)));
            return self.hold(reply, value) || (word == "today" && !names_day);
        }
        if self.words.contains(cues::stem(word)) {
            return !self.is_turned_round(reply, at);
        }
        // "NE4" repeats a question that spelled "N E 4".
        if word.len() > 1 && self.spelled.contains(word) {
            return true;
        }
        let is_all_of_it = matches!(word, "all" | "everything")
            && (next == "of" || (!reply.is_word(at + 1) && everyday::is_verb(reply.word_before(at))));
        // "The day is right" may leave the time in doubt, unless there is a yes beside it.
        let is_approved_part = everyday::is_noun(word) && next == "is" && yes_no::approves(reply, 0..at);
        let is_known = lexicon::is_function_word(word)
            || reply.class(at) == Class::Negation
            || is_assent(word)
            || refers_back(word)
            || goes_ahead(word)
            || cues::is_counted(word) && covering(&self.said, back(at, 1)).is_some()
            || everyday::is_of_certainty(word)
            || everyday::approves(reply, at)
            || yes_no::is_appraisal(word);
        !reply.is_word(at) || is_approved_part || (is_known && !alters(word) && !is_all_of_it && word != "get")
    }

    /// "From savings", where the question said "to savings".
    fn is_turned_round(&self, reply: &Utterance, at: usize) -> bool {
        let direction = |text: &Utterance, at: usize| cues::direction_before(text, at, at);
        let question = self.question;
        let mut places = question.all().filter(|&asked| question.is(asked, reply.word(at)));
        direction(reply, at)
            .is_some_and(|said| places.any(|asked| direction(question, asked).is_some_and(|it| it != said)))
    }

    /// Whether the question holds this value too, in the same role. A number's size is compared elsewhere.
    fn hold(&self, reply: &Utterance, said: &Candidate) -> bool {
        let question = self.question;
        let is_asked_word = |at: usize| !reply.is_letters(at) || self.words.contains(cues::stem(reply.word(at)));
        let currency =
            |text: &Utterance, value: &Candidate| value.span.clone().find_map(|at| money::symbol_for(text.word(at)));
        self.asked.iter().any(|asked| match (&said.meaning, &asked.meaning) {
            (
                Meaning::Time { clock: Clock::At { hour, .. }, .. },
                Meaning::Time { clock: Clock::At { hour: asked, .. }, .. },
            ) => hour == asked,
            (Meaning::Time { .. }, Meaning::Time { .. }) => true,
            (Meaning::Amount(amount, counted), Meaning::Amount(asked_amount, _)) => {
                let is_same_money = currency(reply, said).zip(currency(question, asked)).is_none_or(|(a, b)| a == b);
                is_same_money && (counted.is_none() || amount.value == asked_amount.value)
            }
            (Meaning::Amount(_, counted), _) => counted.is_none(),
            (Meaning::Day(day), Meaning::Day(asked)) => {
                let is_slight =
                    |at: usize| reply.class(at) != Class::Opener || matches!(reply.word(at), "the" | "this");
                day == asked || said.span.clone().all(|at| is_asked_word(at) || is_slight(at))
            }
            _ => false,
        }) || said.span.clone().all(|at| is_asked_word(at) && !reply.is_digits(at))
    }
}
