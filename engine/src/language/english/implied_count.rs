//! Counts that are said with no number in them.

use super::cues::{self, counted_after};
use super::lexicon;
use crate::language::interface::{Amount, Candidate, Class, Counted, Doubt, Fit, Meaning, TokenSpan, Utterance, only};

/// "None" is 0, "just me" is one person, and "for people" may be four.
pub(super) fn find(reply: &Utterance, counts: &[Counted], is_asked: bool) -> Option<Candidate> {
    let count =
        |words, value| Candidate::new(words, Meaning::Amount(Amount { value, is_money: false, unit: None }, None));
    if let Some(words) = none_at_all(reply, counts, is_asked) {
        return Some(count(words, 0.0));
    }
    if is_asked && counts.contains(&Counted::People) {
        let both = reply.all().find_map(|at| Some(at..reply.phrase(at, "both of us")?));
        if let Some((words, value)) =
            only_the_speaker(reply).map(|words| (words, 1.0)).or(both.map(|words| (words, 2.0)))
        {
            return Some(count(words, value));
        }
    }
    let (at, value) = sound_alike(reply, counts).filter(|_| is_asked)?;
    Some(Candidate { fit: Fit::Doubtful(Doubt::SoundAlike), ..count(at..at + 1, value) })
}

/// A word that sounds like a number, if the reply holds nothing else but what it counts.
fn sound_alike(reply: &Utterance, counts: &[Counted]) -> Option<(usize, f64)> {
    let is_slight = |word| {
        lexicon::is_filler(word)
            || matches!(word, "just" | "only" | "of" | "us")
            || cues::counted(word).is_some_and(|counted| counts.contains(&counted))
    };
    let at = only(reply.all().filter(|&at| reply.is_word(at) && !is_slight(reply.word(at))))?;
    let value = match reply.word(at) {
        "won" => 1.0,
        "to" | "too" => 2.0,
        "tree" | "free" => 3.0,
        "for" | "fore" => 4.0,
        "sex" | "sicks" => 6.0,
        "ate" => 8.0,
        _ => return None,
    };
    // "For us" and "a ticket to" hold no number.
    (!reply.is(at + 1, "us") && !cues::is_counted(reply.word_before(at))).then_some((at, value))
}

/// "Just me" and the like, as a count of people.
fn only_the_speaker(reply: &Utterance) -> Option<TokenSpan> {
    const PHRASES: &[&str] = &[
        "just me",
        "only me",
        "just myself",
        "only myself",
        "by myself",
        "just for me",
        "only for me",
        "for myself",
        "alone",
        "solo",
        "on my own",
    ];
    let has_company = reply.holds(reply.all(), &["and", "with", "plus", "&", "+"])
        || reply.all().any(|at| reply.class(at) == Class::Negation);
    reply.all().find_map(|at| Some(at..reply.any_phrase(at, PHRASES)?)).filter(|_| !has_company)
}

/// "None", or "no" before a word for what is counted: "no bags".
fn none_at_all(reply: &Utterance, counts: &[Counted], is_asked: bool) -> Option<TokenSpan> {
    reply.all().find_map(|at| match reply.word(at) {
        "none" if is_asked && reply.phrase(at + 1, "of your").is_none() => Some(at..at + 1),
        "no" => {
            // Nobody books no nights, so "no rooms" is a complaint.
            let is_extra = |counted| {
                matches!(counted, Counted::Children | Counted::Bags | Counted::Stops) && counts.contains(&counted)
            };
            counted_after(reply, at + 1).is_some_and(is_extra).then_some(at..at + 2)
        }
        _ => None,
    })
}
