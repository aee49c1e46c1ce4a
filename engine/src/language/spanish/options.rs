//! How options are named: number words, plurals and positions.

use std::fmt::Write;

use super::{contact, lexicon, number};
use crate::language::interface::{Class, Position, Utterance, back};

/// Adds the term that starts here to `key`, with numbers in digits, and says where it ends.
pub(super) fn push_term(reply: &Utterance, at: usize, key: &mut String) -> usize {
    // Writing to a string cannot fail.
    if let Some((rank, end)) = number::ordinal(reply, at) {
        let _ = write!(key, "{rank}º");
        return end;
    }
    let is_in_words = reply.class(at).is_number() && !reply.is_digits(at);
    if let Some((value, end)) = is_in_words.then(|| number::cardinal(reply, at)).flatten() {
        let _ = write!(key, "{value}");
        return end;
    }
    let follows_letters = reply.is_letters(back(at, 1))
        && reply.word_before(at).len() <= 2
        && !matches!(reply.word_before(at), "es" | "el" | "la" | "lo" | "un" | "al" | "de");
    key.push_str(match reply.word(at) {
        "&" => "y",
        "positivo" | "positiva" if follows_letters => "+",
        "negativo" | "negativa" if follows_letters => "-",
        // A letter is said by its name at the end of an option: "vitamina de".
        word if reply.is_letters(back(at, 1)) && !reply.is_word(at + 1) && word.len() > 1 => {
            contact::letter_named(word).unwrap_or(word)
        }
        word => word,
    });
    at + 1
}

/// What the key would be without a plural ending.
pub(super) fn singulars(key: &str) -> [Option<&str>; 3] {
    [key.strip_suffix('s'), key.strip_suffix("es").filter(|stem| !stem.ends_with(['a', 'e', 'o'])), None]
}

word_list! { surrounds_position: "el" "la" "lo" "numero" "opcion" "quiero" "prefiero" "elijo" "escojo" "me" "quedo" "con" "deme" "dame" "muchas" "mejor" "es" }

/// A reply that is only a position and filler: "la segunda", "opción 2, por favor".
pub(super) fn position(reply: &Utterance) -> Option<Position> {
    let matters = |&at: &usize| {
        (reply.is_word(at) || reply.is(at, "-")) && !reply.is_filler(at) && !surrounds_position(reply.word(at))
    };
    let at = reply.all().find(matters)?;
    // "Quiero dos" is a count.
    let is_count = reply.is_any(at, &["un", "una"]) || reply.is_any(back(at, 1), &["quiero", "deme", "dame", "con"]);
    let nth = number::ordinal(reply, at).or_else(|| number::small(reply, at).filter(|_| !is_count));
    let last = (lexicon::stem(reply.word(at)) == "ultim" && reply.class(at) == Class::Other)
        .then_some((Position::Last, at + 1));
    let (position, end) = nth.map(|(nth, end)| (Position::Nth(nth as usize), end)).or(last)?;
    (!(end..reply.len()).any(|at| matters(&at))).then_some(position)
}
