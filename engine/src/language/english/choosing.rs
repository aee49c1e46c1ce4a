//! How one of several offers is picked, and how the items of a list are joined.

use super::{Parsed, clause, clock, everyday, lexicon, number, yes_no};
use crate::language::interface::{Beyond, ChoiceWord, Class, Position, Rank, Utterance, back};

const PHRASES: &[(&[&str], ChoiceWord)] = &[
    (&["how about", "what about", "nothing else", "that's all", "that's it", "all right"], ChoiceWord::Harmless),
    (
        &["good morning", "good afternoon", "good evening", "no problem", "if possible", "if i can"],
        ChoiceWord::Harmless,
    ),
    (&["don't you have", "haven't you got", "isn't there", "you don't have"], ChoiceWord::Enquiry),
    (&["later than", "after", "nothing earlier than", "nothing before"], ChoiceWord::Bound(Beyond::Later)),
    (
        &["earlier than", "sooner than", "before", "nothing later than", "nothing after"],
        ChoiceWord::Bound(Beyond::Earlier),
    ),
    (&["later", "too early", "too soon", "further out"], ChoiceWord::Request(Beyond::Later)),
    (&["earlier", "sooner", "too late", "too far"], ChoiceWord::Request(Beyond::Earlier)),
    (&["else", "other", "others", "another", "different", "more"], ChoiceWord::Request(Beyond::Other)),
    (&["none", "neither"], ChoiceWord::Nothing),
    (&["both"], ChoiceWord::Every(Some(2))),
    (&["all of", "all my", "them all", "everything", "every one", "the lot", "the rest"], ChoiceWord::Every(None)),
    (
        &["either", "whichever", "whatever", "whatever's", "any of", "any is", "any time", "anytime"],
        ChoiceWord::Whichever,
    ),
    (&["doesn't matter", "don't mind", "don't care", "no preference"], ChoiceWord::Whichever),
    (&["and also", "and", "&", "plus", "as well as", "along with"], ChoiceWord::And),
    (&["morning", "mornings"], ChoiceWord::PartOfDay(0, 12)),
    (&["afternoon", "afternoons"], ChoiceWord::PartOfDay(12, 18)),
    (&["evening", "evenings", "night"], ChoiceWord::PartOfDay(17, 24)),
];

#[rustfmt::skip]
const SOONEST: &[&str] = &[
    "earliest", "soonest", "asap", "first available", "next available", "as soon as possible", "as early as possible",
    "sooner the better", "earlier the better",
];
const LATEST: &[&str] = &["latest", "as late as possible", "later the better"];
const NEXT_TO_LAST: &[&str] = &["second to last", "second last", "next to last", "last but one", "one before last"];

/// After these, "later" is when the caller will answer.
#[rustfmt::skip]
const PUTS_OFF: &[&str] = &[
    "let you know", "tell you", "call you", "ring you", "call back", "ring back", "call later", "ring later", "call again",
    "try again", "back to you", "decide", "think about", "confirm", "do this", "do that", "choose later", "pick later",
    "talk to you", "see you",
];

word_list! { hesitates: "anything" "something" "or" "maybe" "perhaps" "again" "say" "said" "tell" }
word_list! { stands_for_choice: "one" "option" "choice" "slot" "appointment" "time" }
word_list! { joins_parts: "at" "on" "in" "with" "for" "of" "the" "doctor" "dr" "ending" "ends" "-" "(" ")" }
word_list! {
    /// Known words that leave it open whether the choice beside them is wanted, or is the one meant.
    unsettles:
    "if" "still" "enough" "until" "till" "til" "between" "than" "over" "under" "around" "near" "next" "early" "late"
    "cancel" "cancelled" "cancelling" "already" "usually" "normally" "no" "too"
}

pub(super) fn word(reply: &Utterance, at: usize) -> Parsed<ChoiceWord> {
    let ranked = rank(reply, at).map(|(rank, end)| (ChoiceWord::Rank(rank), end));
    ranked.or_else(|| phrase(reply, at)).or_else(|| Some((plain_word(reply, at)?, at + 1)))
}

fn phrase(reply: &Utterance, at: usize) -> Parsed<ChoiceWord> {
    let is_in_number = matches!(reply.class(back(at, 1)), Class::Scale(_)) && reply.class(at + 1).is_number();
    let every = |at| several(reply, at).map(|(count, end)| (ChoiceWord::Every(Some(count)), end));
    match reply.word(at) {
        "and" if is_in_number || reply.phrase(at, "and a half").is_some() => None,
        "later" if reply.holds(at.saturating_sub(6)..at, PUTS_OFF) => None,
        // "The other one" is on the list.
        "other" if reply.word_before(at) == "the" || reply.is(at + 1, "than") => None,
        // "More metformin" is on the list too.
        "more"
            if lexicon::may_be_noun(reply, at + 1) && !everyday::is_known(reply.word(at + 1))
                || reply.is(at + 1, "of") =>
        {
            Some((ChoiceWord::Joiner, at + 1))
        }
        "the" if reply.is(at + 1, "other") => every(at + 2),
        "all" if reply.class(at + 1).is_number() => every(at + 1),
        "all"
            if !reply.is_word(back(at, 1))
                && matches!(reply.word(at + 1), "" | "," | "." | "please" | "but" | "except") =>
        {
            Some((ChoiceWord::Every(None), at + 1))
        }
        _ => PHRASES.iter().find_map(|&(phrases, word)| Some((word, reply.any_phrase(at, phrases)?))),
    }
}

fn several(reply: &Utterance, at: usize) -> Parsed<usize> {
    let is_time = |end| clock::is_sign_of_time(reply.word(end)) || reply.class(end).is_number();
    number::small(reply, at)
        .filter(|&(count, end)| count > 1 && !is_time(end))
        .map(|(count, end)| (count as usize, end))
}

fn rank(reply: &Utterance, at: usize) -> Parsed<Rank> {
    let start = reply.skip(reply.skip(at, "the"), "very");
    let is_definite = start > at || reply.word_before(at) == "that";
    let in_time = |is_latest, of_two| Rank::InTime { is_latest, of_two };
    let place = |nth: u32| Rank::Place(Position::Nth(nth as usize));
    let (rank, end) = match reply.word(start) {
        _ if let Some(end) = reply.any_phrase(start, SOONEST) => (in_time(false, false), end),
        _ if let Some(end) = reply.any_phrase(start, LATEST) => (in_time(true, false), end),
        _ if let Some(end) = reply.any_phrase(start, NEXT_TO_LAST) => (Rank::NextToLast, end),
        word @ ("first" | "last") if let Some((count, end)) = several(reply, start + 1) => {
            (Rank::Several { count, are_last: word == "last" }, end)
        }
        "number" | "option" | "choice" => return number::small(reply, start + 1).map(|(nth, end)| (place(nth), end)),
        "earlier" | "sooner" | "early" | "later" | "late" => {
            // "A later one" is not on the list.
            let opens_reply = reply.words(0..at).all(lexicon::is_filler) && reply.is(start + 1, "one");
            (is_definite || opens_reply).then(|| (in_time(reply.word(start).starts_with('l'), true), start + 1))?
        }
        "last" | "final" | "latter" | "bottom" => (Rank::Place(Position::Last), start + 1),
        "former" | "top" => (place(1), start + 1),
        "middle" => (Rank::Middle, start + 1),
        _ if matches!(reply.word_before(at), "a" | "one" | "1") => return None,
        _ => number::ordinal(reply, start).map(|(nth, end)| (place(nth), end))?,
    };
    let is_written_one = is_definite && reply.is(end, "1") && !reply.is_word(end + 1) && !reply.is(end + 1, ":");
    Some((rank, end + usize::from(stands_for_choice(reply.word(end)) || is_written_one)))
}

fn plain_word(reply: &Utterance, at: usize) -> Option<ChoiceWord> {
    let word = reply.word(at);
    let opens_clause = !reply.is_word(back(at, 1)) || lexicon::is_filler(reply.word_before(at));
    let proposes = || reply.holds(reply.all(), &["can i", "could i", "can we", "could we", "may i", "how about"]);
    let asks = (lexicon::is_question_word(word) && (word != "which" || opens_clause))
        || (opens_clause && matches!(word, "is" | "are" | "does" | "did" | "was" | "will"))
        || (word == "?" && !proposes());
    // What the user has already is not what they want, unlike in "can I have".
    let owns = matches!(word, "have" | "got" | "had")
        && matches!(reply.word_before(at), "i" | "we" | "i've" | "we've")
        && !matches!(reply.word(back(at, 2)), "can" | "could" | "may");
    let is_known = lexicon::is_function_word(word)
        || everyday::is_known(word)
        || everyday::approves(reply, at)
        || yes_no::is_appraisal(word)
        || matches!(word, "o'clock" | "ones" | "mine" | "may");
    // In "no, Tuesday" the no is about what was said before, and "Tuesday too" adds to a list.
    let is_detached = matches!(word, "no" | "too") && (clause::ends_clause(reply, at + 1) || at + 1 == reply.len());
    match word {
        "one" => is_pronoun(reply, at).then_some(ChoiceWord::Joiner),
        // A recogniser may write "the Friday 1".
        "1" if matches!(reply.class(back(at, 1)), Class::Weekday(_)) && reply.word(back(at, 2)) == "the" => {
            (is_pronoun(reply, at) && !reply.is(at + 1, ":")).then_some(ChoiceWord::Joiner)
        }
        _ if asks || owns || hesitates(word) => Some(ChoiceWord::Enquiry),
        _ if joins_parts(word) => Some(ChoiceWord::Joiner),
        _ if is_detached && (word == "too" || at == 0) => Some(ChoiceWord::Harmless),
        _ => (is_known && !unsettles(word) && reply.class(at) != Class::Negation).then_some(ChoiceWord::Harmless),
    }
}

/// The "one" of "the ten thirty one" is no minute, and that of "the one at four" no hour.
fn is_pronoun(reply: &Utterance, at: usize) -> bool {
    const REACH: usize = 8;
    let mut lead = (0..at).rev().take(REACH).take_while(|&at| !clause::ends_clause(reply, at));
    let is_time = reply.class(at + 1).is_number() || clock::is_sign_of_time(reply.word(at + 1));
    let is_counted = matches!(reply.word_before(at), "at" | "after" | "before" | "than" | "past" | "to" | "or");
    !is_time && !is_counted && lead.any(|at| lexicon::is_determiner(reply.word(at)))
}

pub(super) fn request_label(request: Beyond) -> &'static str {
    match request {
        Beyond::Later => "something later",
        Beyond::Earlier => "something earlier",
        Beyond::Other => "something else",
    }
}
