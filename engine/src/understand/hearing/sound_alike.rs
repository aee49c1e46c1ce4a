//! Options and codes that a recogniser wrote in another spelling.

use crate::language::{Utterance, only};
use crate::understand::field::PreparedField;

/// Each word of the reply is compared with each word of the options, so both are bounded.
const MOST_TOKENS: usize = 24;
const MOST_OPTIONS: usize = 256;
const LETTERS_A_SLIP: usize = 5;

/// The reply with each word that sounds like just one word of the field's options spelled as that word.
pub(super) fn respelled_as_options(field: &PreparedField, reply: &Utterance) -> Option<String> {
    let options = &field.spec.options;
    if reply.len() > MOST_TOKENS || !(1..=MOST_OPTIONS).contains(&options.len()) {
        return None;
    }
    let sound = |word: &str| field.language.formats().sound(word);
    let names = options.iter().flat_map(|option| option.synonyms.iter().map(String::as_str).chain([&*option.value]));
    let words = names.flat_map(|name| name.split(|letter: char| !letter.is_alphabetic())).map(str::to_lowercase);
    let mut words: Vec<_> = words.filter(|word| word.len() > 2).map(|word| (sound(&word), word)).collect();
    words.sort();
    words.dedup();
    let mut text = reply.text().to_owned();
    for at in reply.all().rev().filter(|&at| reply.is_letters(at)) {
        let heard = sound(reply.word(at));
        let is_near = |word: &str| !reply.is_function_word(at) && is_nearly(reply.word(at), word);
        let same = only(words.iter().filter(|(sound, _)| *sound == heard));
        if let Some((_, word)) = same.or_else(|| only(words.iter().filter(|(_, word)| is_near(word)))) {
            text.replace_range(reply.bytes(at..at + 1), word);
        }
    }
    (text != reply.text()).then_some(text)
}

/// A telephone blurs a sound or two of a long word: "patigo", "amadipine".
fn is_nearly(heard: &str, word: &str) -> bool {
    let slips = word.len() / LETTERS_A_SLIP;
    heard.len().abs_diff(word.len()) <= slips && strsim::levenshtein(heard, word) <= slips
}

/// The reply with capitals for the letters that touch digits. Their case was the recogniser's choice.
pub(super) fn with_codes_in_capitals(reply: &Utterance) -> String {
    let is_code = |word: &str| word.contains(|character: char| character.is_ascii_digit());
    let words = reply.text().split_inclusive(char::is_whitespace);
    words.map(|word| if is_code(word) { word.to_uppercase() } else { word.to_owned() }).collect()
}
