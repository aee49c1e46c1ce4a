//! Postal codes: the region's shape picks among the readings, and puts right what a recogniser doubled or misheard.

use super::guess::{Guess, LOST};
use super::postal_schemes::PostalScheme;
use super::reader::FormatReader;
use super::search::{self, SymbolPath};
use crate::language::{Alphabet, Class, Cost, TokenSpan, Utterance, back, only};

/// Recognisers often write a character twice.
const DOUBLED: Cost = 16;
const MADE_UP: Cost = 32;
const LOST_INSIDE: Cost = 30;
/// For each character that was cut off the end.
const CUT_OFF: Cost = 12;
const AMONG_WORDS: Cost = 12;

pub(super) fn guesses(reader: &FormatReader, reply: &Utterance, span: TokenSpan, opening: &str) -> Vec<Guess> {
    let scheme = reader.postal_scheme();
    let may_repair = reader.is_spoken && scheme.has_halves();
    let extend = |path: &SymbolPath<char>, &heard: &char, next: &mut Vec<SymbolPath<char>>| {
        let mut add = |symbols: &[char], cost: Cost| {
            let path = path.with(symbols, cost);
            if scheme.lengths(&path.symbols).next().is_some() {
                next.push(path);
            }
        };
        add(&[heard], 0);
        if may_repair {
            reader.words().misheard_from(heard).into_iter().for_each(|(meant, cost)| add(&[meant], cost));
            add(&[], if path.symbols.last() == Some(&heard) { DOUBLED } else { MADE_UP });
            if !path.symbols.contains(&LOST) {
                add(&[LOST, heard], LOST_INSIDE);
            }
        }
    };
    let steps = reader.characters(reply, span.clone(), alphabet(scheme));
    let mut paths = search::paths_by(&steps, span.clone(), SymbolPath::new(opening.chars()), extend);
    paths.extend(as_written(scheme, reply, span));
    let mut guesses = Vec::new();
    for path in paths.iter().filter(|path| path.symbols.len() > 1) {
        for length in scheme.lengths(&path.symbols).filter(|&length| may_repair || length == path.symbols.len()) {
            let cut_off = vec![LOST; length - path.symbols.len()];
            let code = path.with(&cut_off, CUT_OFF * cut_off.len() as Cost);
            if scheme.is_code(&code.symbols) {
                guesses.push(Guess { parts: scheme.halves(&code.text()), cost: code.cost, is_spelled: true });
            }
        }
    }
    guesses
}

/// The first characters of a code, if the words are plainly no more than that.
pub(super) fn opening(reader: &FormatReader, reply: &Utterance, span: TokenSpan, before: &str) -> Option<String> {
    let scheme = reader.postal_scheme();
    let code = format!("{before}{}", reader.plain_characters(reply, span, alphabet(scheme))?);
    let characters: Vec<_> = code.chars().collect();
    let is_begun = characters.len() > 1 && characters.iter().any(char::is_ascii_digit);
    let is_short = scheme.lengths(&characters).min().is_some_and(|length| length > characters.len());
    (is_begun && is_short).then_some(code)
}

fn alphabet(scheme: &PostalScheme) -> Alphabet {
    if scheme.has_letters() { Alphabet::LettersAndDigits } else { Alphabet::Digits }
}

/// The only code that is written out in a longer text, such as an address.
fn as_written(scheme: &PostalScheme, reply: &Utterance, span: TokenSpan) -> Option<SymbolPath<char>> {
    if span.clone().any(|at| reply.class(at) == Class::Negation) {
        return None;
    }
    let is_inside_word = |at: usize| reply.is_word(at) && reply.is_glued(at) && reply.is_word(back(at, 1));
    let word_end = |start: usize| (start + 1..span.end).find(|&at| !is_inside_word(at)).unwrap_or(span.end);
    // A short word beside the code may be more of it, which the search must weigh.
    let is_apart = |at: usize| {
        let is_long_word = reply.word(at).len() > 3 && !reply.class(at).is_number();
        !span.contains(&at) || is_long_word || !reply.is_word(at) && !reply.is(at, "?")
    };
    let mut found = Vec::new();
    for start in span.clone().filter(|&at| reply.is_word(at) && !is_inside_word(at)) {
        let middle = word_end(start);
        for end in [middle, word_end(middle)] {
            let written = reply.slice(start..end).to_ascii_uppercase();
            let code = SymbolPath::new(written.chars().filter(|character| !character.is_whitespace()));
            let is_parted_rightly = end == middle || scheme.written(&scheme.halves(&code.text())) == written;
            if scheme.is_code(&code.symbols) && is_parted_rightly {
                // Any five digits could be a ZIP code, so they are never sure inside other words.
                let is_plain = scheme.has_halves() && is_apart(back(start, 1)) && is_apart(end);
                found.push(code.with(&[], if is_plain { 0 } else { AMONG_WORDS }));
            }
        }
    }
    found.dedup_by(|code, before| code.symbols == before.symbols);
    only(found)
}
