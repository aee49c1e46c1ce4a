//! The words that free text is found by: lead-ins, asides and repairs.

use super::{clause, cues, everyday, lexicon, names, traits};
use crate::language::interface::{Class, Direction, Naming, TokenSpan, Traits, Utterance, back};
use crate::language::shared::cleaning::CleaningWords;
use crate::language::shared::free_text::TextWords;

pub(super) const WORDS: TextWords = TextWords {
    cleaning: &CLEANING,
    is_aside,
    is_preamble,
    is_talk,
    ends_sentence: clause::ends_sentence,
    is_negated: clause::is_negated,
    negates: |reply, at| clause::negation(reply, at) == Some(true),
    not: "no",
    direction_at: cues::direction_at,
    may_be_name: |reply, at| lexicon::may_be_noun(reply, at) && !everyday::is_known(reply.word(at)),
    is_plainly_a_day: |word| word == "manana",
    names_part_of_name: |stem| matches!(stem, "apellid" | "pil" | "patern" | "matern" | "usuari"),
    repair,
    after_repair: &["es", "era"],
    preferences: &[
        ("accept", &["no me importa", "me vale", "me da igual"]),
        ("desire", &["quiero", "quisiera", "me gustaria", "me gustan", "me gusta", "me encanta", "prefiero"]),
        ("avoid", &["no me gustan", "no me gusta", "no quiero", "evite", "evitar"]),
        ("refuse", &["me niego a", "nunca", "soy alergico a", "soy alergica a", "soy alergico al", "soy alergica al"]),
    ],
    run: names::run,
    best: names::best,
    is_wrapped: names::is_wrapped,
    is_other_end: names::is_other_end,
    after_preposition: names::after_preposition,
    opening_leg: |_| None,
    own_name: names::own_name,
};

pub(super) const CLEANING: CleaningWords = CleaningWords {
    lead_in,
    without_article: |_, span, _| span,
    starts_anew: |word| matches!(word, "mi" | "yo" | "que"),
    courtesies: &["por favor", "muchas gracias"],
    not_fillers: &["OK", "OH"],
    please: &["por favor", "porfa", "porfavor"],
    thanks: &["muchas gracias", "gracias"],
    after_own_name: &["muchas gracias", "gracias", "para servirle", "al habla"],
    determiners: &["mi", "mis", "el", "la", "nuestro", "nuestra"],
    copulas: &["es", "son", "sera", "seria"],
};

/// Words that lead to the speaker's name and to nothing else.
pub(super) const NAME_LEADS: &[&str] = &[
    "yo me llamo",
    "me llamo",
    "mi nombre es",
    "a nombre del",
    "a nombre de",
    "me apellido",
    "de parte de",
    "le habla",
    "habla con",
];

fn lead_in(reply: &Utterance, at: usize, traits: &Traits) -> Option<usize> {
    let said = |applies: bool, phrases: &[&str]| reply.any_phrase(at, phrases).filter(|_| applies);
    let is_place = traits.naming == Naming::Place;
    let start = reply.skip_any(at, &["es", "seria"]);
    CLEANING
        .statement(reply, at, |word| traits::is_own_word(traits, word))
        .or_else(|| reply.any_phrase(start, NAME_LEADS).filter(|_| traits.naming.is_proper() && !is_place))
        .or_else(|| said(traits.naming == Naming::OwnName, &["yo soy", "soy", "habla", "con", "para"]))
        .or_else(|| said(traits.naming != Naming::Open, &["se llama", "es", "seria"]))
        .or_else(|| said(traits.direction == Some(Direction::From), &["desde", "de"]))
        .or_else(|| {
            said(traits.direction == Some(Direction::To) && traits.is_direction_firm, &["a", "hacia", "hasta", "para"])
        })
        .or_else(|| {
            said(is_place, &["vivo en", "estoy en", "soy de", "en", "cerca de", "desde", "de", "a", "hacia", "para"])
        })
}

const GREETINGS: &[&str] = &[
    "hola buenos dias",
    "hola buenas tardes",
    "hola buenas",
    "buenos dias",
    "buenas tardes",
    "buenas noches",
    "buen dia",
    "buenas",
    "hola",
    "que tal",
    "a ver",
];

const NON_ANSWERS: &[&str] = &[
    "muchas gracias",
    "gracias",
    "ayuda",
    "perdon",
    "disculpe",
    "mande",
    "como",
    "que",
    "ni idea",
    "no lo se",
    "no se",
    "no entiendo",
    "no me acuerdo",
    "no recuerdo",
    "un momento",
    "un momentito",
    "un segundo",
    "espere",
    "espera",
    "prefiero no decirlo",
    "no quiero decirlo",
    "no le importa",
    "da igual",
    "eh",
    "mmm",
];

fn is_only(reply: &Utterance, clause: &TokenSpan, phrases: &[&str]) -> bool {
    let words = reply.trim(clause.clone());
    let after_filler = words.clone().find(|&at| !reply.is_filler(at)).unwrap_or(words.start);
    reply.phrase_before(words.end, phrases).is_some_and(|start| start <= after_filler)
}

fn is_preamble(reply: &Utterance, clause: &TokenSpan) -> bool {
    clause.clone().all(|at| !reply.is_word(at) || reply.is_filler(at)) || is_only(reply, clause, GREETINGS)
}

/// Whether a cleaned clause is no answer to this free-text field.
pub(super) fn is_aside(reply: &Utterance, clause: &TokenSpan, traits: &Traits) -> bool {
    let is_stop = !traits.offers_to_stop && is_only(reply, clause, &["cancelar", "parar"]);
    let is_empty = || clause.clone().all(|at| !reply.is_word(at) || reply.is_filler(at) || reply.is(at, "no"));
    is_stop
        || is_only(reply, clause, GREETINGS)
        || is_only(reply, clause, NON_ANSWERS)
        || (traits.naming.is_proper() && (is_empty() || is_talk(reply, clause)))
        || (traits.is_pointed && (is_empty() || is_question(reply, clause)))
}

fn is_question(reply: &Utterance, clause: &TokenSpan) -> bool {
    let start = clause.clone().find(|&at| !reply.is_filler(at)).unwrap_or(clause.start);
    reply.is(clause.end, "?") || reply.word_before(clause.end) == "?" || clause::opens_question(reply, start)
}

word_list! { is_vague:
    "nada" "algo" "nadie" "alguien" "ninguno" "ninguna" "cualquiera" "adios" "chao" "bien" "mal" "correcto" "exacto" "listo" "luego" "igual" "idea" "acuerdo" "perfecto" "depende"
}

/// Whether the clause is a question, a request or any other sentence, where a name was wanted.
pub(super) fn is_talk(reply: &Utterance, clause: &TokenSpan) -> bool {
    let is_grammar = |at: usize| {
        let word = reply.word(at);
        // Many surnames look like verbs: Marcos, Costa, Salas. So a verb counts only before a function word, or in small letters beside capitals.
        let is_verb = everyday::is_verb(word)
            && at + 1 < clause.end
            && reply.is_function_word(at + 1)
            && !names::is_particle(reply.word(at + 1))
            || ["quier", "quisier", "necesit", "teng", "llam", "habl", "busc", "prefier"]
                .iter()
                .any(|root| word.starts_with(root))
                && everyday::is_verb(word)
                && !reply.is_capitalised(at + 1);
        let is_marker = lexicon::is_pronoun(word)
            || lexicon::is_auxiliary(word)
            || lexicon::is_possessive(word)
            || reply.class(at) == Class::Negation
            || word == "que";
        is_verb || (is_marker && (at == clause.start || !reply.is_capitalised(at)))
    };
    is_question(reply, clause)
        || clause.clone().any(is_grammar)
        || reply.words(clause.clone()).all(|word| lexicon::is_function_word(word) || is_vague(word))
}

/// The end of a word of repair that starts here. "No" is one only where pauses set it off.
fn repair(reply: &Utterance, at: usize) -> Option<usize> {
    let is_short = reply.is(at, "no") && reply.is_punctuation(back(at, 1)) && clause::stands_alone(reply, at);
    reply.any_phrase(at, clause::REPAIRS).or(is_short.then_some(at + 1))
}
