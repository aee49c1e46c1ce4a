//! The words around a person's name, those that can be one, and what a name sounds like.

use super::characters;
use crate::language::interface::{Class, Cost, TokenSpan, Traits, Utterance};
use crate::language::shared::Parsed;
use crate::language::shared::formats::people::{ODD, PersonWords};
use crate::language::spanish::{clause, everyday, free_text, names};

pub(super) const WORDS: PersonWords = PersonWords {
    characters: &characters::WORDS,
    after_introduction,
    said_word,
    oddness,
    is_also_a_name,
    is_title: names::is_title,
    is_particle: names::is_particle,
    openings: &["perdon", "disculpe", "buenas", "buenos", "dias", "tardes"],
    before_label: &["y", "mi", "mis", "el", "de"],
    spells: &["se escribe", "que se escribe", "se deletrea", "deletreado", "se lo deletreo", "o sea", "es decir"],
    spelled: &["asi"],
    first_name: &["nombre de pila", "primer nombre"],
    last_name: &["apellido", "apellidos", "me apellido"],
    is: &["es", "son"],
    or_but: &["o", "pero"],
    capital: "mayuscula",
};

word_list! { is_also_a_name: "bueno" "claro" "vale" "mira" }

fn after_introduction(reply: &Utterance, words: TokenSpan) -> usize {
    let leads = words
        .clone()
        .filter(|&at| !clause::is_negated(reply, at))
        .filter_map(|at| reply.any_phrase(at, free_text::NAME_LEADS).filter(|_| !reply.is(at + 1, "apellido")));
    let start =
        leads.filter(|&end| end <= words.end).max().unwrap_or_else(|| reply.skip_any(words.start, &["no ,", "no ."]));
    // The article of "soy la señora Ruiz" is no particle.
    let article = reply.skip(start, "soy");
    if reply.is_any(article, &["el", "la"]) && names::is_title(reply.word(article + 1)) { article + 1 } else { start }
}

fn said_word(reply: &Utterance, span: TokenSpan) -> Parsed<String> {
    let (at, word) = (span.start, reply.word(span.start));
    let is_hyphen =
        |at: &usize| reply.is(*at, "-") && reply.is_glued(*at) && reply.is_glued(at + 1) && reply.is_letters(at + 1);
    let end = at + 1 + 2 * (at + 1..span.end).step_by(2).take_while(is_hyphen).count();
    let is_grammar = reply.is_function_word(at) || reply.class(at) == Class::Negation || reply.class(at).is_number();
    let is_initial = word.len() == 1 && reply.is_capitalised(at) && at > 0;
    let may_be_name = (names::is_particle(word) && end < span.end)
        || is_initial
        || (is_also_a_name(word) && reply.is_capitalised(at));
    (reply.is_letters(at) && (!is_grammar || may_be_name)).then(|| (reply.slice(at..end).to_owned(), end))
}

/// What it costs that the words read like talk. `None` if they can only be talk.
fn oddness(reply: &Utterance, span: &TokenSpan) -> Option<Cost> {
    const MOST_PLAIN_WORDS: usize = 4;
    let small_words = || {
        span.clone()
            .filter(|&at| reply.is_letters(at) && !reply.is_capitalised(at) && !names::is_particle(reply.word(at)))
    };
    let is_capitalised = small_words().next().is_none();
    if free_text::is_aside(reply, span, &Traits::default())
        || (free_text::is_talk(reply, span) && !(is_capitalised && span.len() > 1))
    {
        return None;
    }
    // "Soy alérgico" and "soy nuevo" describe the speaker.
    let describes_speaker = reply.word_before(span.start) == "soy" && span.len() == 1 && !is_capitalised;
    let has_mixed_case = !is_capitalised && span.clone().skip(1).any(|at| reply.is_capitalised(at));
    let is_phrase = small_words().any(|at| everyday::is_known(reply.word(at)) || everyday::approves(reply.word(at)));
    let is_odd = describes_speaker
        || has_mixed_case
        || is_phrase
        || small_words().count() > MOST_PLAIN_WORDS
        || reply.is(span.start, "y");
    Some(if is_odd { 2 * ODD } else { 0 })
}

/// Spellings of one sound, in the order in which they are rewritten. `^` is the start of the word.
const RESPELLINGS: &[(&str, &str)] = &[
    ("ch", "C"),
    ("^h", ""),
    ("th", "t"),
    ("ll", "y"),
    ("v", "b"),
    ("ce", "se"),
    ("ci", "si"),
    ("z", "s"),
    ("qu", "k"),
    ("c", "k"),
    ("ge", "je"),
    ("gi", "ji"),
    ("gue", "ge"),
    ("gui", "gi"),
    ("ss", "s"),
];

/// A key that names share when they are one name to the ear: Jiménez and Giménez, Elena and Helena.
pub(super) fn sound(word: &str) -> String {
    let respelled =
        RESPELLINGS.iter().fold(format!("^{word}"), |text, (spelling, sound)| text.replace(spelling, sound));
    respelled.trim_start_matches('^').replace('y', "i")
}
