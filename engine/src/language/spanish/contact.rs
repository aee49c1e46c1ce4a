//! The words for digits, letters and symbols, in phone numbers, codes and email addresses.

use super::{Parsed, clause, everyday, lexicon, number};
use crate::language::interface::{Class, Utterance, back};
use crate::language::shared::digits::DigitWords;
use crate::language::shared::email::EmailWords;
use crate::language::shared::spelling::{RADIO_WORDS, SpellingWords};
use crate::value::composed;

pub(super) const DIGITS: DigitWords = DigitWords {
    push_group,
    repeats,
    counts_something: number::counts_something,
    is_exclamation: |_, _| false,
    is_hesitation: lexicon::is_hesitation,
    plus: &["mas"],
    dash: &["guion", "raya"],
};

pub(super) const SPELLING: SpellingWords = SpellingWords {
    digits: &DIGITS,
    letter,
    is_article: |reply, at| {
        reply.is_any(at, &["a", "y", "o"]) && !reply.is_capitalised(at) && reply.is_capitalised(at + 1)
    },
    stray: &["a", "y", "o", "e", "ok", "de"],
};

pub(super) const EMAIL: EmailWords = EmailWords {
    at: "arroba",
    symbol,
    push_piece,
    letter,
    introduces_address: |word| {
        matches!(
            word,
            "es" | "seria"
                | "correo"
                | "email"
                | "mail"
                | "electronico"
                | "direccion"
                | "al"
                | "use"
                | "apunte"
                | "anote"
        )
    },
    leads_to_address: |word| {
        lexicon::is_function_word(word) || everyday::is_known(word) || matches!(word, "email" | "mail" | "electronico")
    },
    approves: |reply, at| everyday::approves(reply.word(at)),
    remarks: &[
        "todo en minusculas",
        "todo en minuscula",
        "todo minusculas",
        "en minusculas",
        "en minuscula",
        "minusculas",
        "todo junto",
        "todo seguido",
        "todo pegado",
        "junto",
        "sin espacios",
        "sin acentos",
        "sin acento",
        "sin tilde",
        "sin puntos",
        "eh",
        "em",
    ],
    not_plain: &["doble", "bajo", "medio"],
    zero: &[],
    conjunctions: &["pero"],
    also_in_addresses: &["mi", "el", "la", "de"],
    capital: &["mayuscula", "mayusculas"],
    repairs: clause::REPAIRS,
};

fn repeats(word: &str) -> Option<usize> {
    match word {
        "doble" => Some(2),
        "triple" => Some(3),
        _ => None,
    }
}

/// Adds one group ("0143", "doble cinco", "veintitrés", "seiscientos doce") to `digits`, and says where it ends.
pub(super) fn push_group(reply: &Utterance, at: usize, digits: &mut String) -> Option<usize> {
    if reply.is_digits(at) {
        digits.push_str(reply.word(at));
        return Some(at + 1);
    }
    let counted = matches!(reply.word(at + 1), "ceros")
        .then(|| lexicon::unit_named(reply.word(at)))
        .flatten()
        .map(|times| (usize::from(times), 0));
    let doubled = || Some((repeats(reply.word(at))?, number::small(reply, at + 1).filter(|&(digit, _)| digit < 10)?.0));
    if let Some((times, digit)) = counted.or_else(doubled) {
        digits.extend(std::iter::repeat_n(char::from_digit(digit, 10)?, times));
        return Some(at + 2);
    }
    let is_number = reply.class(at).is_number() || reply.class(at) == Class::Scale(3);
    let (value, end) = number::cardinal(reply, at).filter(|&(value, _)| is_number && value.is_finite())?;
    // Writing to a string cannot fail, and unlike `to_string` it leaves no copy of a secret.
    let _ = std::fmt::Write::write_fmt(digits, format_args!("{value}"));
    Some(end)
}

/// The letter that a word is the name of.
pub(super) fn letter_named(word: &str) -> Option<&'static str> {
    Some(match word {
        "be" => "b",
        "ce" => "c",
        "de" => "d",
        "efe" => "f",
        "ge" => "g",
        "hache" | "ache" => "h",
        "jota" => "j",
        "ka" => "k",
        "ele" => "l",
        "eme" => "m",
        "ene" => "n",
        "pe" => "p",
        "cu" => "q",
        "erre" | "ere" => "r",
        "ese" => "s",
        "te" => "t",
        "uve" | "ve" => "v",
        "equis" => "x",
        "ye" => "y",
        "zeta" | "ceta" | "seta" => "z",
        _ => return None,
    })
}

const LONG_NAMES: &[(&[&str], char)] = &[
    (&["uve doble", "doble uve", "doble u", "doble ve", "ve doble"], 'W'),
    (&["i griega", "y griega"], 'Y'),
    (&["i latina"], 'I'),
    (&["be larga", "be grande", "be alta", "b larga", "b grande", "ve grande", "ve larga"], 'B'),
    (&["ve corta", "ve chica", "ve baja", "v corta", "v chica", "be chica", "b chica", "be corta"], 'V'),
];

/// "k", "ka", "kilo", "i griega", "B de Barcelona".
pub(super) fn letter(reply: &Utterance, at: usize) -> Parsed<char> {
    let (letter, end) = LONG_NAMES
        .iter()
        .find_map(|&(names, letter)| Some((letter, reply.any_phrase(at, names)?)))
        .or_else(|| short_name(reply, at))?;
    // "Be" and "ve" sound the same, so the example tells which it is.
    let example = reply.any_phrase(end, &["como en", "de", "como"]).filter(|&example| {
        reply.word(example).len() > 3
            && letter_named(reply.word(example)).is_none()
            && !reply.class(example).is_number()
    });
    let initial =
        example.and_then(|example| reply.word(example).chars().next()).map(|initial| initial.to_ascii_uppercase());
    match (example, initial) {
        (Some(example), Some(initial)) if initial == letter || matches!((letter, initial), ('B', 'V') | ('V', 'B')) => {
            Some((initial, example + 1))
        }
        _ => Some((letter, end)),
    }
}

fn short_name(reply: &Utterance, at: usize) -> Parsed<char> {
    let word = reply.word(at);
    let is_character =
        |at: usize| reply.is_letters(at) && (reply.word(at).len() == 1 || letter_named(reply.word(at)).is_some());
    let is_among_characters = || {
        [back(at, 1), at + 1]
            .into_iter()
            .any(|next| is_character(reply.skip(next, ",")) || reply.is(next, ",") && is_character(back(at, 2)))
    };
    let name = match word {
        _ if word.len() == 1 && reply.is_letters(at) => word,
        "de" | "te" | "ese" | "ve"
            if !is_among_characters()
                && reply.len() > 1
                && !reply.is_any(back(at, 1), &["una", "la", "con", "doble", "sin"]) =>
        {
            return None;
        }
        _ => letter_named(word).or(RADIO_WORDS.contains(&word).then_some(word))?,
    };
    let has_tilde = composed(reply.raw(at)).contains(['ñ', 'Ñ']);
    Some((if has_tilde { 'Ñ' } else { name.chars().next()?.to_ascii_uppercase() }, at + 1))
}

fn symbol(word: &str) -> Option<char> {
    match word {
        "punto" => Some('.'),
        "_" | "subguion" | "barra" => Some('_'),
        "guion" | "raya" | "-" => Some('-'),
        "mas" | "+" => Some('+'),
        _ => None,
    }
}

fn push_piece(reply: &Utterance, at: usize, joined: &mut String) -> Option<usize> {
    let underscore = || reply.any_phrase(at, &["guion bajo", "barra baja", "raya baja"]).map(|end| ('_', end));
    let hyphen = || reply.any_phrase(at, &["guion medio", "guion alto"]).map(|end| ('-', end));
    // Radio words are names too, as in "oscar punto lima".
    let named = || letter(reply, at).filter(|_| !RADIO_WORDS.contains(&reply.word(at)));
    let doubled = || reply.is(at, "doble").then(|| letter(reply, at + 1)).flatten().map(|(letter, _)| (letter, at + 1));
    push_group(reply, at, joined).or_else(|| {
        let (character, end) = underscore().or_else(hyphen).or_else(named).or_else(doubled)?;
        joined.extend(character.to_lowercase());
        Some(end)
    })
}
