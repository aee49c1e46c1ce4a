//! How options are named: number words, plurals and positions.

use std::fmt::Write;

use super::lexicon;
use super::number;
use crate::language::interface::{Class, Position, TokenSpan, Utterance, back};

/// Adds the term that starts here to `key`, with numbers in digits, and says where it ends.
pub(super) fn push_term(reply: &Utterance, at: usize, key: &mut String) -> usize {
    let class = reply.class(at);
    if class.is_number() || matches!(class, Class::Ordinal(_)) {
        // Writing to a string cannot fail.
        if let Some((rank, end)) = number::ordinal(reply, at) {
            let _ = write!(key, "{rank}th");
            return end;
        }
        if let Some((value, end)) = (class != Class::Digits).then(|| number::cardinal(reply, at)).flatten() {
            let _ = write!(key, "{value}");
            return end;
        }
    }
    let follows_letters = reply.is_letters(back(at, 1))
        && reply.word_before(at).len() <= 2
        && !lexicon::is_function_word(reply.word_before(at))
        || matches!(reply.word_before(at), "a" | "oh");
    key.push_str(match reply.word(at) {
        "&" => "and",
        "♯" => "#",
        "oh" if matches!(reply.word(at + 1), "positive" | "negative") => "o",
        "plus" => "+",
        "positive" | "pos" if follows_letters => "+",
        "minus" | "negative" | "neg" if follows_letters => "-",
        "sharp" if follows_letters => "#",
        word => word,
    });
    at + 1
}

/// What the key would be without a plural or possessive ending.
pub(super) fn singulars(key: &str) -> [Option<&str>; 3] {
    let after_hiss = key.strip_suffix("es").filter(|stem| stem.ends_with(['s', 'x', 'z', 'h', 'o']));
    [key.strip_suffix("'s"), key.strip_suffix('s'), after_hiss]
}

word_list! { surrounds_position:
    "the" "number" "option" "choice" "thank" "you" "i'll" "i'd" "i" "take" "like" "want" "choose" "pick" "let's" "go"
    "with"
}

/// A reply that is only a position and filler: "the second one", "option 2, please".
pub(super) fn position(reply: &Utterance) -> Option<Position> {
    let matters = |&at: &usize| {
        let word = reply.word(at);
        (reply.is_word(at) || word == "-") && !lexicon::is_filler(word) && !surrounds_position(word)
    };
    let at = reply.all().find(matters)?;
    let nth = |(nth, end): (u32, usize)| (Position::Nth(nth as usize), end);
    let ranked = number::ordinal(reply, at)
        .map(nth)
        .or_else(|| reply.any_phrase(at, &["last", "latter"]).map(|end| (Position::Last, end)))
        .or_else(|| reply.phrase(at, "former").map(|end| (Position::Nth(1), end)));
    let counted = || {
        number::small(reply, at).filter(|_| {
            reply.word_before(at) != "the" && !reply.holds(0..at, &["take", "like", "want"])
                || reply.holds(0..at, &["number", "option"])
        })
    };
    let (position, end) =
        ranked.map(|(position, end)| (position, reply.skip(end, "one"))).or_else(|| counted().map(nth))?;
    (!(end..reply.len()).any(|at| matters(&at))).then_some(position)
}

/// Whether the words are only the "one" of "the red one".
pub(super) fn is_pronoun(reply: &Utterance, span: &TokenSpan) -> bool {
    span.len() == 1 && reply.is(span.start, "one") && number::is_no_quantity(reply, span.start, span.end)
}
