//! Words that change one part of a value: "the last letter is D", "with two Ls", "1981, not 1991".

use super::{frame, sounds};
use crate::language::english::{digits, number, spelling};
use crate::language::interface::{CharacterKind, Mend, RepairPlace, TokenSpan, Utterance};
use crate::language::shared::formats::MendWords;

pub(super) const WORDS: MendWords = MendWords {
    frame: &frame::WORDS,
    letter: spelling::letter,
    by_position,
    repeated,
    placing: &["at", "on", "in"],
    is: IS,
    articles: &["a", "an", "the"],
    definite: &["the"],
    ends_with: &["ends in", "ends with", "ending in", "ending with", "ending"],
    starts_with: &["starts with", "begins with", "starting with", "beginning with"],
    at_end: &["at the end", "on the end"],
    at_start: &["at the start", "at the beginning", "at the front", "on the front"],
    change: &["change", "swap", "replace"],
    change_to: &["to", "for", "with"],
    with: &["with", "it has", "there's"],
    without: &["without", "with no", "there's no", "there is no", "has no"],
};

const IS: &[&str] = &["should be", "should have been", "needs to be", "is", "are", "was", "were"];

/// "the last letter is D", "the second digit should be 4", "the last two are 89".
fn by_position(words: &MendWords, reply: &Utterance, rest: TokenSpan) -> Option<Mend> {
    let (place, end) = match reply.word(rest.start) {
        "last" | "final" => (RepairPlace::End, rest.start + 1),
        _ => number::ordinal(reply, rest.start)
            .and_then(|(nth, end)| Some((RepairPlace::FromStart(usize::try_from(nth.checked_sub(1)?).ok()?), end)))?,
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
    Some(Mend::At { place, among, new: words.value(reply, start..rest.end) })
}

/// "two Ls", "double L", "just one T".
fn repeated(_: &MendWords, reply: &Utterance, rest: TokenSpan) -> Option<Mend> {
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
