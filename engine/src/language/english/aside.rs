//! Clauses that are said beside the answer: greetings, questions, requests.

use super::lexicon;
use super::{clause, yes_no};
use crate::language::interface::{Class, Naming, TokenSpan, Traits, Utterance};

const GREETINGS: &[&str] =
    &["hi there", "hey there", "hello there", "hi", "hey", "hello", "good morning", "good afternoon", "good evening"];

#[rustfmt::skip]
const NON_ANSWERS: &[&str] = &[
    "thanks a lot", "thanks", "thank you very much", "thank you so much", "thank you", "help me", "help", "what",
    "pardon me", "pardon", "sorry", "huh", "excuse me", "no idea", "i have no idea", "not sure", "i'm not sure",
    "im not sure", "i am not sure", "i don't know", "i dont know", "i do not know", "don't know", "dunno",
    "i don't understand", "i don't remember", "i can't remember", "hang on a second", "hang on a minute", "hang on",
    "hold on a second", "hold on a minute", "hold on", "wait a second", "wait a minute", "wait", "one moment",
    "one second", "one sec", "just a moment", "just a second", "just a sec", "just a minute", "let me think",
    "let me check", "let me see", "say that again", "come again", "repeat that", "i'd rather not say", "rather not say",
    "prefer not to say", "i prefer not to say", "none of your business", "never mind", "wrong number", "um", "uh", "hmm",
];

word_list! { is_request_word: "want" "wanna" "need" "would" "i'd" "looking" "trying" }

word_list! {
    /// Verbs that open a command.
    pub(super) is_command:
    "make" "send" "cancel" "find" "search" "look" "show" "tell" "give" "get" "try" "check" "change" "reserve" "buy"
    "transfer" "pay" "play" "put" "set" "add" "schedule" "call" "name" "use" "go" "take" "let" "see" "watch" "keep"
    "book" "ask" "leaving" "departing" "visiting" "explore" "browse" "locate" "visit" "choose" "label" "rent" "focus"
}

word_list! {
    /// Commands that seldom start a name, even before a capital.
    is_plain_command:
    "try" "play" "find" "search" "check" "book" "ask" "pay" "send" "watch" "use" "leaving" "departing" "visiting" "explore"
    "browse" "locate" "visit" "choose" "rent"
}

word_list! { pub(super) is_vague:
    "something" "anything" "nothing" "somewhere" "anywhere" "nowhere" "someone" "anyone" "nobody" "whatever" "wherever"
    "else" "none" "bye" "goodbye" "nope" "nah" "correct" "right" "wrong" "fine" "later" "lot" "help" "one" "other"
    "ready" "done" "busy" "confused" "lost" "interested" "hungry" "unsure" "different" "more" "options" "anyway"
    "nevermind" "wait" "oops" "wow" "exactly" "confirmed" "absolutely" "definitely" "cheers" "cheerio" "ciao"
    "adios" "laters" "farewell" "toodles" "clue" "forgot"
}

fn is_only(reply: &Utterance, clause: &TokenSpan, phrases: &[&str]) -> bool {
    let words = reply.trim(clause.clone());
    let start = words.clone().find(|&at| !lexicon::is_filler(reply.word(at))).unwrap_or(words.start);
    [words.start, start].iter().any(|&start| reply.any_phrase(start, phrases) == Some(words.end))
}

/// Whether the clause only leads up to what follows it.
pub(super) fn is_preamble(reply: &Utterance, clause: &TokenSpan) -> bool {
    reply.words(clause.clone()).all(lexicon::is_filler) || is_only(reply, clause, GREETINGS)
}

/// Whether a cleaned clause is no answer to this free-text field.
pub(super) fn is_aside(reply: &Utterance, clause: &TokenSpan, traits: &Traits) -> bool {
    let is_proper = traits.naming.is_proper();
    let is_stop = !traits.offers_to_stop && is_only(reply, clause, &["cancel", "stop"]);
    if is_stop || is_only(reply, clause, GREETINGS) || is_only(reply, clause, NON_ANSWERS) {
        return true;
    }
    if !is_proper && !traits.is_pointed {
        return false;
    }
    let is_empty = reply.words(clause.clone()).all(|word| lexicon::is_filler(word) || word == "no");
    let is_title = traits.naming == Naming::Name && is_in_title_case(reply, clause);
    let is_talk =
        if is_proper { is_talk(reply, clause) } else { is_question(reply, clause) || is_request(reply, clause) };
    is_empty || (is_talk && !is_title)
}

/// Whether the clause is a question, a request or any other sentence.
pub(super) fn is_talk(reply: &Utterance, clause: &TokenSpan) -> bool {
    is_question(reply, clause) || is_request(reply, clause) || is_sentence(reply, clause)
}

/// "You Are My Sunshine".
pub(super) fn is_in_title_case(reply: &Utterance, clause: &TokenSpan) -> bool {
    let words = clause.clone().filter(|&at| reply.is_letters(at));
    !is_plain_command(reply.word(clause.start))
        && words.clone().count() > 2
        && words.clone().all(|at| reply.is_capitalised(at))
        && reply.slice(clause.clone()).contains(char::is_lowercase)
}

fn first_word(reply: &Utterance, clause: &TokenSpan) -> usize {
    clause.clone().find(|&at| reply.is_word(at) && !lexicon::is_filler(reply.word(at))).unwrap_or(clause.start)
}

fn is_question(reply: &Utterance, clause: &TokenSpan) -> bool {
    reply.is(clause.end, "?")
        || reply.word_before(clause.end) == "?"
        || clause::opens_question(reply, first_word(reply, clause))
}

fn is_request(reply: &Utterance, clause: &TokenSpan) -> bool {
    let start = first_word(reply, clause);
    reply.words(clause.clone()).any(is_request_word)
        || reply.any_phrase(start, &["make", "send", "cancel", "help me", "book a", "book an"]).is_some()
}

/// Whether it is a statement, a command or small talk, where a name was wanted.
pub(super) fn is_sentence(reply: &Utterance, clause: &TokenSpan) -> bool {
    let start = first_word(reply, clause);
    let is_grammar = |at: usize| {
        let word = reply.word(at);
        // Will and Can are also names, and so is the He of He Wei.
        let may_be_name =
            reply.is_capitalised(at) && !matches!(word, "i" | "we" | "you" | "is" | "are") && !word.contains('\'');
        let is_lower_case_name = at == start && matches!(word, "will" | "can" | "do" | "he");
        let is_in_name = may_be_name && (at > start || clause.len() == 1 || reply.is_capitalised(at + 1));
        let is_marker = lexicon::is_subject(word)
            || lexicon::is_auxiliary(word)
            || reply.class(at) == Class::Negation
            || matches!(word, "me" | "my");
        is_marker && !is_in_name && !is_lower_case_name
    };
    let is_command = is_command(reply.word(start)) && clause.end > start + 1;
    let is_in_capitals = clause.clone().all(|at| reply.is_capitalised(at) || !reply.is_letters(at));
    let is_small_talk = |word: &str| {
        let is_praise = (yes_no::praises(word) && word != "nice") || yes_no::is_appraisal(word);
        (lexicon::is_function_word(word) && !matches!(word, "will" | "can" | "do" | "he" | "an"))
            || is_vague(word)
            || is_praise
    };
    let is_initials =
        clause.len() == 1 && reply.raw(start).len() == 2 && !reply.raw(start).contains(char::is_lowercase);
    // What is left of "I'm calling about a bill" once it is cleaned.
    let is_participle =
        ["ing", "ed"].iter().any(|ending| reply.raw(start).len() > 4 && reply.raw(start).ends_with(ending));
    let is_predicate = is_participle
        && start + 1 < clause.end
        && lexicon::is_function_word(reply.word(start + 1))
        && !reply.is_capitalised(start);
    is_predicate
        || clause.clone().any(is_grammar)
        || (is_command && (!is_in_capitals || is_plain_command(reply.word(start))))
        || (reply.words(clause.clone()).all(is_small_talk) && !is_initials)
}
