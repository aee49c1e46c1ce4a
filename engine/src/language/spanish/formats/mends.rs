//! Words that change one part of a value: "la última letra es D", "con dos eles", "sin hache".

use super::FRAME;
use crate::language::interface::{CharacterKind, Mend, RepairPlace, TokenSpan, Utterance, back};
use crate::language::shared::formats::MendWords;
use crate::language::spanish::{contact, lexicon, number};

pub(super) const WORDS: MendWords = MendWords {
    frame: &FRAME,
    letter: contact::letter,
    by_position,
    repeated,
    placing: &["al", "en"],
    is: &["deberia ser", "tiene que ser", "es", "son", "era"],
    articles: &["un", "una", "el", "la"],
    definite: &["el", "la"],
    ends_with: &["termina en", "termina con", "acaba en", "acaba con", "terminado en", "acabado en"],
    starts_with: &["empieza por", "empieza con", "empieza en", "comienza por", "comienza con"],
    at_end: &["al final"],
    at_start: &["al principio", "al inicio"],
    change: &["cambie", "cambia", "cambiar"],
    change_to: &["por", "a"],
    with: &["con", "lleva"],
    without: &["sin", "no lleva"],
};

/// "la última letra es D", "el segundo dígito es un 4", "los dos últimos son 89".
fn by_position(words: &MendWords, reply: &Utterance, rest: TokenSpan) -> Option<Mend> {
    let (place, end) = match lexicon::stem(reply.word(rest.start)) {
        "ultim" => (RepairPlace::End, rest.start + 1),
        "primer" => (RepairPlace::FromStart(0), rest.start + 1),
        _ => number::ordinal(reply, rest.start)
            .and_then(|(nth, end)| Some((RepairPlace::FromStart(usize::try_from(nth.checked_sub(1)?).ok()?), end)))?,
    };
    let noun_at = number::small(reply, end).map_or(end, |(_, end)| end);
    let among = match lexicon::stem(reply.word(noun_at)) {
        "letr" => Some(CharacterKind::Letter),
        "digit" | "numer" | "cifr" => Some(CharacterKind::Digit),
        _ => None,
    };
    let has_noun = among.is_some() || reply.is_any(noun_at, &["caracter", "caracteres", "parte"]);
    let start = reply.any_phrase(noun_at + usize::from(has_noun), words.is)?;
    Some(Mend::At { place, among, new: words.value(reply, start..rest.end) })
}

/// "dos eles", "doble erre", "una sola te".
fn repeated(_: &MendWords, reply: &Utterance, rest: TokenSpan) -> Option<Mend> {
    let (times, name_at) = [("doble", 2), ("dos", 2), ("una sola", 1), ("solo una", 1)]
        .into_iter()
        .find_map(|(count, times)| Some((times, reply.phrase(rest.start, count)?)))?;
    let word = reply.word(name_at);
    let singular = word
        .strip_suffix('s')
        .and_then(contact::letter_named)
        .or(word.strip_suffix("es").filter(|vowel| vowel.len() == 1));
    let name =
        contact::letter_named(word).or(singular).or((word.len() == 1 && reply.is_letters(name_at)).then_some(word))?;
    // In a name that is spelled out, "doble ele" has letters beside it.
    let is_among_letters = contact::letter(reply, back(rest.start, 1)).is_some()
        || (name_at + 1 < rest.end && contact::letter(reply, name_at + 1).is_some());
    Some(Mend::Repeat { letter: name.chars().next().filter(|_| !is_among_letters)?, times })
}
