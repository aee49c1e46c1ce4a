//! What a request says that the caller does not want. "I can't log in" and "it never came" refuse nothing.

use super::{clause, lexicon};
use crate::language::interface::{Class, Utterance, back};

word_list! { is_wish:
    "want" "wanna" "wanting" "need" "needing" "require" "wish" "interested" "calling" "ringing" "phoning" "asking"
    "looking" "trying" "ask" "say" "mean"
}

word_list! {
    /// May stand between a negation and its verb: "I don't really think I need".
    is_softener: "really" "actually" "even" "think" "i" "we" "i'll" "be" "longer" "in" "currently" "necessarily"
}

word_list! {
    /// After an opening "not" or "don't", these tell of a trouble: "not able to pay", "don't know my number".
    is_trouble:
    "know" "remember" "recall" "understand" "have" "see" "get" "think" "like" "feel" "recognise" "recognize" "forget"
    "mind" "able" "sure" "happy" "here" "there" "yet" "only" "working" "getting" "receiving" "showing" "feeling"
    "loading" "connecting"
}

word_list! { is_undoing:
    "cancel" "cancels" "canceled" "cancelled" "canceling" "cancelling" "cancellation" "cancelation" "unsubscribe" "undo"
}

word_list! {
    /// To lack one of these is no trouble, as it is to lack a card or a signal.
    is_harm:
    "pain" "pains" "ache" "aches" "headache" "fever" "cough" "rash" "bleeding" "symptom" "symptoms" "injury" "injuries"
    "allergy" "allergies" "emergency" "problem" "problems" "trouble" "difficulty" "issue" "issues" "complaint"
    "complaints" "damage" "leak" "fault"
}

/// "I don't have chest pain". A denial with any limit to it is none, since the keyword may be an emergency's.
fn denies_harm(reply: &Utterance, at: usize) -> bool {
    const REACH: usize = 32;
    #[rustfmt::skip]
    const DENIALS: &[&str] = &[
        "don't have", "dont have", "do not have", "doesn't have", "does not have", "haven't got", "not having",
        "have no", "has no", "got no", "there's no", "there is no",
    ];
    const LIMITS: &[&str] =
        &["unless", "except", "when", "whenever", "while", "until", "if", "only", "yet", "like this", "did", "had"];
    let Some(start) = reply.any_phrase(at, DENIALS) else { return false };
    let start = reply.skip_any(start, &["any", "a", "an"]);
    let is_described = |harm: usize| harm == start || lexicon::may_be_noun(reply, start);
    let harm = (start..start + 2).find(|&harm| is_harm(reply.word(harm)) && is_described(harm));
    harm.is_some_and(|harm| {
        let end = reply.skip_any(harm + 1, &["or anything", "at all"]);
        (end == reply.len() || ends_refusal(reply, end))
            && !reply.is(end, "?")
            && reply.len() <= REACH
            && !reply.holds(reply.all(), LIMITS)
    })
}

pub(super) fn undoes(reply: &Utterance, at: usize) -> bool {
    is_undoing(reply.word(at)) || reply.any_phrase(at, &["call off", "call it off"]).is_some()
}

/// Where the refused thing starts, if a refusal starts here.
pub(super) fn refused_from(reply: &Utterance, at: usize) -> Option<usize> {
    const OPENINGS: &[&str] = &[
        "instead of",
        "rather than",
        "other than",
        "anything but",
        "never mind",
        "nevermind",
        "forget about",
        "no need",
        "nothing to do with",
    ];
    if let Some(end) = reply.any_phrase(at, OPENINGS) {
        return Some(end);
    }
    if denies_harm(reply, at) {
        return Some(at + 2);
    }
    let is_negation = reply.class(at) == Class::Negation || reply.phrase(back(at, 1), "no longer").is_some();
    let is_question = reply.word_before(at) == "why" || matches!(reply.word(at + 1), "i" | "we" | "you");
    if !is_negation || is_question {
        return None;
    }
    if matches!(reply.word_before(at), "rather" | "prefer") {
        return Some(at + 1);
    }
    let verb = (at + 1..at + 6).find(|&next| !is_softener(reply.word(next)))?;
    let would_not_like = reply.is(verb, "like") && reply.holds(back(at, 1)..at + 1, &["wouldn't", "would not"]);
    if (is_wish(reply.word(verb)) && !reply.holds(at..at + 1, &["can't", "cannot"])) || would_not_like {
        return Some(verb + 1);
    }
    (!is_trouble(reply.word(verb)) && rules_out(reply, at)).then_some(at + 1)
}

/// "Don't cancel it", "sales, not billing", "it's not about my bill".
fn rules_out(reply: &Utterance, at: usize) -> bool {
    let (before, next) = (reply.word_before(at), reply.word(at + 1));
    let opens_clause = |at| {
        let before = reply.word_before(at);
        at == 0 || clause::ends_clause(reply, at - 1) || lexicon::is_filler(before) || matches!(before, "no" | "just")
    };
    let is_named = matches!(next, "a" | "an" | "about" | "for" | "regarding");
    match reply.word(at) {
        "don't" | "dont" => opens_clause(at),
        "isn't" | "isnt" => is_named,
        "not" if before == "do" => opens_clause(at - 1),
        "not" if lexicon::is_auxiliary(before) || lexicon::is_subject(before) => is_named,
        // "Parcel not delivered" and "phone not charging" tell of a trouble.
        "not" => !next.ends_with("ed") && (opens_clause(at) || !next.ends_with("ing")),
        _ => false,
    }
}

/// Speech comes with no commas, so a new subject ends a refusal too.
pub(super) fn ends_refusal(reply: &Utterance, at: usize) -> bool {
    const NEW_CLAUSES: &[&str] = &[
        "i",
        "i'm",
        "i'd",
        "i'll",
        "i've",
        "we",
        "we'd",
        "just",
        "only",
        "so",
        "because",
        "can you",
        "can i",
        "could you",
        "could i",
        "it's",
        "please",
    ];
    clause::ends_clause(reply, at) || reply.any_phrase(at, NEW_CLAUSES).is_some()
}
