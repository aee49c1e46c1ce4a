//! Words that change one part of a value: "the last letter is D", "with two Ls", "1981, not 1991".

use super::{frame, sounds};
use crate::language::english::{digits, number, spelling};
use crate::language::interface::{CharacterKind, Mend, Place, Span, Utterance};

/// A mend is short, and the search for one is quadratic.
const MOST_TOKENS: usize = 40;

const IS: &[&str] = &["should be", "should have been", "needs to be", "is", "are", "was", "were"];

pub(super) fn mends(reply: &Utterance, span: Span) -> Vec<Mend> {
    if span.len() > MOST_TOKENS {
        return Vec::new();
    }
    let contrast = frame::contrast(reply, span.clone());
    let meant = reply.trim(contrast.clone().map_or(span, |(_, meant)| meant));
    let grammars = [by_position, by_end, by_change, repeated, with_or_without];
    let mut found: Vec<_> =
        grammars.iter().filter_map(|grammar| meant.clone().find_map(|at| grammar(reply, at..meant.end))).collect();
    if let Some((old, _)) = contrast {
        found.push(Mend::Replace { old: value(reply, old), new: value(reply, after_lead_in(reply, meant.clone())) });
    }
    // A short word on its own, such as "no" or "ta", is a reply and not two letters of a code.
    let mut words = after_lead_in(reply, meant.clone()).filter(|&at| reply.is_word(at));
    if words.clone().count() > 1 || words.any(|at| reply.is_digits(at) || reply.word(at).len() > 2) {
        found.push(Mend::Part(meant));
    }
    found
}

fn after_lead_in(reply: &Utterance, span: Span) -> Span {
    let leads = |at: usize| !reply.is_word(at) || frame::is_framing(reply, at) && reply.word(at).len() > 1;
    span.clone().find(|&at| !leads(at)).unwrap_or(span.end)..span.end
}

/// The span less the article of "a D".
fn value(reply: &Utterance, span: Span) -> Span {
    let span = reply.trim(span);
    let has_article = matches!(reply.word(span.start), "a" | "an" | "the") && reply.raw(span.start) != "A";
    span.start + usize::from(has_article && span.len() > 1)..span.end
}

/// "the last letter is D", "the second digit should be 4", "the last two are 89".
fn by_position(reply: &Utterance, rest: Span) -> Option<Mend> {
    let (place, end) = match reply.word(rest.start) {
        "last" | "final" => (Place::End, rest.start + 1),
        _ => number::ordinal(reply, rest.start)
            .and_then(|(nth, end)| Some((Place::FromStart(usize::try_from(nth.checked_sub(1)?).ok()?), end)))?,
    };
    // "The second to last" is counted from the other end.
    if matches!(reply.word_before(rest.start), "to" | "from" | "second" | "third") {
        return None;
    }
    let noun_at = number::small(reply, end).map_or(end, |(_, end)| end);
    let noun = reply.word(noun_at).trim_end_matches("'s");
    let among = match noun.trim_end_matches('s') {
        "letter" => Some(CharacterKind::Letter),
        "digit" | "number" => Some(CharacterKind::Digit),
        _ => None,
    };
    let has_noun = among.is_some() || matches!(noun, "character" | "characters" | "one's" | "bit" | "part" | "half");
    let verb_at = noun_at + usize::from(has_noun);
    let start = reply.any_phrase(verb_at, IS).or(has_noun.then_some(verb_at))?;
    Some(Mend::At { place, among, new: value(reply, start..rest.end) })
}

/// "it ends in 89", "it starts with a C", "a D at the end".
fn by_end(reply: &Utterance, rest: Span) -> Option<Mend> {
    let at = rest.start;
    let ends = reply.any_phrase(at, &["ends in", "ends with", "ending in", "ending with", "ending"]);
    let starts = reply.any_phrase(at, &["starts with", "begins with", "starting with", "beginning with"]);
    if let Some((place, start)) = ends.map(|end| (Place::End, end)).or(starts.map(|end| (Place::FromStart(0), end))) {
        return Some(Mend::At { place, among: None, new: value(reply, start..rest.end) });
    }
    let noun_at = reply.any_phrase(at, &["at the", "on the"])?;
    let place = match reply.word(noun_at) {
        "end" => Place::End,
        "start" | "beginning" | "front" => Place::FromStart(0),
        _ => return None,
    };
    // "With an E on the end" adds a letter.
    let is_added = reply.holds(0..at, &["with", "without"]);
    (!is_added).then(|| Mend::At { place, among: None, new: value(reply, after_lead_in(reply, 0..at)) })
}

/// "the B should be a D", "change the B to a D".
fn by_change(reply: &Utterance, rest: Span) -> Option<Mend> {
    let is_command = matches!(reply.word(rest.start), "change" | "swap" | "replace");
    let links: &[&str] = if is_command { &["to", "for", "with"] } else { IS };
    let start = rest.start + 1;
    let (link, end) = (start + 1..rest.end).find_map(|at| Some((at, reply.any_phrase(at, links)?)))?;
    let (old, new) = (value(reply, start..link), value(reply, end..rest.end));
    (is_command || reply.is(rest.start, "the")).then_some(Mend::Replace { old, new })
}

/// "two Ls", "double L", "just one T".
fn repeated(reply: &Utterance, rest: Span) -> Option<Mend> {
    let at = rest.start;
    let count = number::small(reply, at).and_then(|(count, _)| usize::try_from(count).ok());
    let times = digits::repeats(reply.word(at)).or(reply.is(at, "single").then_some(1)).or(count)?;
    let word = reply.word(at + 1);
    let singular = word.strip_suffix("'s").or_else(|| word.strip_suffix('s').filter(|_| word.len() > 1));
    let name = singular.unwrap_or(word);
    let mut letters = sounds::homophone(name).unwrap_or(name).chars();
    let letter = letters.next().filter(|letter| letter.is_alphabetic() && letters.next().is_none())?;
    // In a name that is spelled out, "double L" has letters beside it.
    let is_among_letters = reply.word_before(at) != "a" && spelling::letter(reply, at.wrapping_sub(1)).is_some()
        || at + 2 < rest.end && spelling::letter(reply, at + 2).is_some();
    ((1..=3).contains(&times) && !is_among_letters).then_some(Mend::Repeat { letter, times })
}

/// "with a C", "without the E", "there's no H".
fn with_or_without(reply: &Utterance, rest: Span) -> Option<Mend> {
    let end = rest.clone().find(|&at| matches!(reply.word(at), "at" | "on" | "in")).unwrap_or(rest.end);
    if let Some(start) = reply.any_phrase(rest.start, &["without", "with no", "there's no", "there is no", "has no"]) {
        let (letter, _) = spelling::letter(reply, value(reply, start..end).start)?;
        return Some(Mend::Without(letter));
    }
    let start = reply.any_phrase(rest.start, &["with", "it has", "there's"])?;
    Some(Mend::With(value(reply, start..end)))
}
