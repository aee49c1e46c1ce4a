//! What the words after a value say about it: "Friday I can't", "the tofu sounds good".

use super::{clause, everyday, lexicon, yes_no};
use crate::language::interface::{Class, TokenSpan, Utterance};

/// A predicate is judged by at most this many tokens, which keeps reading linear.
const LONGEST_PREDICATE: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Judgement {
    Accepts,
    /// It holds a word that is not known to accept the value.
    Unclear,
    Rejects,
}

word_list! { links_to_predicate: "sounds" "seems" "looks" "makes" "gives" "make" "give" }
word_list! { opens_new_clause: "if" "because" "since" "so" "as" "when" "unless" "though" "that" "which" "with" "without" }
word_list! { wishes: "want" "need" "like" "prefer" "plan" "think" "believe" "guess" "reckon" "hope" }
word_list! { attends: "come" "coming" "manage" "make" "arrive" "take" "book" "suppose" "say" "said" "mean" "meant" "time" }
word_list! { rules_out: "no" "busy" "unavailable" "impossible" "out" "too" "wrong" "allergic" }

/// What the rest of its clause says of a value. The next value starts at `limit`.
pub(super) fn judgement(reply: &Utterance, value: &TokenSpan, limit: usize) -> Judgement {
    let is_adverb =
        reply.word(value.end).ends_with("ly") || matches!(reply.word(value.end), "just" | "also" | "always" | "though");
    let start = value.end + usize::from(is_adverb && value.end < limit);
    let first = reply.word(start);
    // "Onions no", "over 500 no thanks".
    if first == "no" && start < limit && reply.words(start + 1..reply.len().min(start + 4)).all(lexicon::is_filler) {
        return Judgement::Rejects;
    }
    let has_subject = lexicon::is_subject(first);
    // The "not" of "Friday not Monday" is about Monday.
    let is_contrast = first == "not" && limit < reply.len();
    let is_negation = reply.class(start) == Class::Negation
        && !matches!(first, "without" | "except" | "excluding" | "neither" | "nor")
        && !is_contrast;
    // The verb of "Friday's fine" is inside the value's own word.
    let is_contracted = reply.word_before(value.end).ends_with("day's") || reply.word_before(value.end) == "tomorrow's";
    if !(has_subject
        || is_contracted
        || is_negation
        || links_to_predicate(first)
        || (lexicon::is_auxiliary(first) && (!clause::opens_question(reply, start) || reply.is(start + 1, "the"))))
    {
        return next_clause(reply, start, limit);
    }
    let words = predicate(reply, start, limit);
    let is_topic =
        (0..value.start).rev().take(LONGEST_PREDICATE).take_while(|&at| !clause::ends_clause(reply, at)).all(|at| {
            let word = reply.word(at);
            lexicon::is_function_word(word) && !lexicon::is_subject(word)
                || matches!(word, "anything" | "more" | "less" | "above" | "below")
        });
    let is_against = |at: usize| {
        let is_idiom = matches!(reply.word(at + 1), "problem" | "trouble")
            || (reply.is(at, "too") && !reply.is_word(at + 1))
            || reply.word_before(at).starts_with("check");
        (rules_out(reply.word(at)) || clause::negation(reply, at) == Some(true)) && !is_idiom
    };
    if words.clone().any(is_against) {
        return if is_topic { Judgement::Rejects } else { Judgement::Unclear };
    }
    let is_plain = |at: usize| {
        !reply.is_letters(at)
            || (!has_subject && reply.is_capitalised(at) && reply.words(start..at).any(lexicon::is_preposition))
            || lexicon::is_function_word(reply.word(at))
            || (everyday::is_known(reply.word(at))
                && !matches!(reply.word(at), "booked" | "reserved" | "travelling" | "traveling" | "late" | "early"))
            || yes_no::is_appraisal(reply.word(at))
    };
    let is_about_something_else = has_subject && !is_topic;
    let head = words.clone().find(|&at| !lexicon::is_function_word(reply.word(at))).map_or("", |at| reply.word(at));
    let is_wish = wishes(head) && !reply.holds(words.clone(), &["work", "off", "away", "to be", "to go", "to stay"]);
    // "Monday I have an appointment" and "Monday I'm visiting" say what the day is already taken by.
    let has_other_plan = has_subject
        && words.clone().any(|at| {
            let owns = matches!(reply.word(at), "have" | "got")
                && lexicon::is_determiner(reply.word(at + 1))
                && !matches!(reply.word(at + 2), "booking" | "reservation" | "table");
            owns || matches!(
                reply.word(at),
                "visiting" | "meeting" | "seeing" | "attending" | "driving" | "playing" | "call"
            )
        });
    // After a day that no preposition leads to, whatever the speaker does or has is what takes the day up.
    let is_bare_day = has_subject
        && matches!(reply.class(value.start), Class::Weekday(_))
        && !lexicon::is_preposition(reply.word_before(value.start));
    let is_busy = is_bare_day
        && words.clone().any(|at| {
            let word = reply.word(at);
            reply.is_letters(at) && !lexicon::is_function_word(word) && !everyday::is_adverb(word) && !attends(word)
        });
    let is_defined =
        reply.phrase(start, "is when").is_some() && !reply.holds(start..start + 5, &["work", "working", "away"]);
    // "Friday is the day I wanted booked."
    let is_wanted = reply.phrase(start, "is the").is_some()
        && reply.words(words.clone()).any(|word| matches!(word, "needed" | "wanted"))
        && !reply.holds(words.clone(), &["off", "to"]);
    let is_harmless =
        is_wish || is_wanted || is_defined || (words.clone().all(is_plain) && !has_other_plan && !is_busy);
    if is_about_something_else || is_harmless || words.clone().any(|at| everyday::approves(reply, at)) {
        Judgement::Accepts
    } else {
        Judgement::Unclear
    }
}

fn predicate(reply: &Utterance, start: usize, limit: usize) -> TokenSpan {
    let goes_on =
        |&at: &usize| !clause::ends_clause(reply, at) && (at <= start + 1 || !opens_new_clause(reply.word(at)));
    start..start + (start..limit).take(LONGEST_PREDICATE).take_while(goes_on).count()
}

/// In "Friday? No, I can't" a clause with no value of its own takes the value back.
fn next_clause(reply: &Utterance, end: usize, limit: usize) -> Judgement {
    let is_pause = |&at: &usize| {
        reply.is_punctuation(at)
            || matches!(reply.word(at), "-" | "but" | "sorry" | "oh" | "um" | "actually" | "hmm" | "ah")
    };
    let start = end + (end..end + 6).take_while(is_pause).count();
    if start == end || limit < reply.len() {
        return Judgement::Accepts;
    }
    let words = predicate(reply, start, limit);
    let is_against =
        |at: usize| reply.is(at, "no") || reply.is(at, "busy") || clause::negation(reply, at) == Some(true);
    let is_slight = |at: usize| {
        is_against(at)
            || lexicon::is_function_word(reply.word(at))
            || everyday::approves(reply, at)
            || matches!(reply.word(at), "make" | "wait" | "come" | "manage" | "way" | "chance" | "one" | "next")
    };
    if words.clone().any(is_against) && words.clone().all(is_slight) { Judgement::Unclear } else { Judgement::Accepts }
}
