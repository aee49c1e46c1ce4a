//! The Spanish of spelled codes, people's names and birth dates.

mod characters;
mod mends;
mod people;

use super::{contact, free_text, lexicon, number, traits};
use crate::language::interface::{Class, Cost, Utterance};
use crate::language::shared::Parsed;
use crate::language::shared::formats::{DateWords, Formats, FrameWords};

pub(super) static WORDS: Formats = Formats {
    characters: &characters::WORDS,
    dates: &DATES,
    people: &people::WORDS,
    mends: &mends::WORDS,
    implied: traits::implied,
    sound: people::sound,
    close: &["BV", "FS", "MN", "BD", "BP", "PT", "DT", "CS", "NÑ"],
    loose: &["BCDEGPTV", "FLMNRS", "AK", "QU", "IY", "67", "36"],
};

const FRAME: FrameWords = FrameWords {
    cleaning: &free_text::CLEANING,
    is_framing,
    is_own_word: |field, word| traits::is_own_word(field, word) || is_subject_matter(word),
    lead_phrase,
    opens_sentence: |reply, at| {
        reply
            .is_any(reply.skip_any(at, &["y", "que"]), &["es", "vivo", "estoy", "quiero", "necesito", "llamo", "tengo"])
    },
    casts_doubt: |word| is_hedge(word) || matches!(word, "creo" | "parece" | "anterior" | "viejo"),
    repairs: &[
        "perdon",
        "perdone",
        "disculpe",
        "digo",
        "quiero decir",
        "quise decir",
        "mejor dicho",
        "mas bien",
        "me equivoque",
        "corrijo",
        "miento",
        "no ,",
        "espere",
        "que diga",
    ],
    with_or_without: &["con", "sin"],
    // With no pause before it, the "no" of "33125 no 33126" may be about either.
    denials: &["no es", "y no", ", no", "en vez de", "en lugar de"],
    turns: &["es"],
    but: "sino",
    links: &["es", "el", "de"],
};

const DATES: DateWords = DateWords {
    frame: &FRAME,
    group,
    ordinal,
    links: &["de", "del", "el", "en", "dia", "mes", "ano", "barra", "diagonal", "guion", "punto"],
    and: "y",
};

word_list! {
    /// Words that say the value is not quite the one that follows.
    is_hedge: "antes" "despues" "cerca" "alrededor" "quiza" "quizas" "entre" "hasta" "desde" "era" "pero" "o" "como"
}

word_list! { is_subject_matter:
    "codigo" "postal" "cp" "zip" "numero" "digitos" "fecha" "nacimiento" "naci" "nacio" "nacido" "nacida" "cumpleanos" "vivo" "nombre" "apellido" "apellidos" "escribe"
    "dije" "ver" "mio" "mia" "ano" "mes" "dia" "resto" "luego" "senor" "senora" "senorita" "apunte" "anote"
}

fn is_framing(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    (lexicon::is_function_word(word) && !is_hedge(word)) || is_subject_matter(word)
}

/// "No es 28014" is left unread: it may have lost a comma, or it may rule the value out.
fn lead_phrase(reply: &Utterance, at: usize) -> Option<usize> {
    reply
        .any_phrase(at, &["es el", "es la", "seria el", "seria"])
        .or_else(|| reply.any_phrase(at, &["no ,", "no .", "si"]).filter(|_| at == 0))
}

fn group(reply: &Utterance, at: usize) -> Option<(String, usize, Cost)> {
    let mut digits = String::new();
    contact::push_group(reply, at, &mut digits).map(|end| (digits, end, 0))
}

/// The day of "el 4 del 3" comes first in any region, as a day that is said as an ordinal does.
fn ordinal(reply: &Utterance, at: usize) -> Parsed<u32> {
    let is_before_month = |end: usize| {
        reply.is_any(end, &["de", "del"])
            && reply.class(end + 1).is_number()
            && number::cardinal(reply, end + 1).is_some_and(|(month, _)| month <= 12.0)
    };
    let follows_month = at > 1 && (matches!(reply.class(at - 2), Class::Month(_)) || reply.class(at - 2).is_number());
    number::ordinal(reply, at)
        .or_else(|| number::small(reply, at).filter(|&(day, end)| day <= 31 && is_before_month(end) && !follows_month))
}
