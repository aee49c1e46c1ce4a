//! The words around a request to the line.

mod cores;

use super::lexicon;
use crate::language::interface::{TokenSpan, Utterance, back};
use crate::language::shared::requests::RequestWords;

pub(super) const WORDS: RequestWords = RequestWords {
    patterns: cores::patterns,
    is_in_class: cores::is_in_class,
    is_frame,
    is_opening,
    is_negation: |word| matches!(word, "no" | "nunca" | "ni" | "sin" | "tampoco"),
    is_rhetorical: |reply, at| {
        reply.is(at, "no")
            && (!reply.is_word(at + 1) || reply.is(at + 1, "no") || reply.phrase_before(at, &["por que"]).is_some())
    },
    starts_clause: |word| {
        matches!(
            word,
            "me" | "puede"
                | "puedes"
                | "podria"
                | "quiero"
                | "necesito"
                | "estoy"
                | "voy"
                | "porque"
                | "mientras"
                | "que"
                | "favor"
        )
    },
    is_any_answer,
    gives_purpose: |reply, core| reply.is_any(core.end, &["mientras", "que", "para"]),
    is_noun,
    disclaimers: &["lo unico"],
    own_words: &[
        "dije",
        "le di",
        "he dicho",
        "he dado",
        "puse",
        "escribi",
        "me equivoque",
        "me he equivocado",
        "me confundi",
    ],
    complaints: &["mal", "incorrecto", "incorrecta", "equivocado", "equivocada", "correcto", "correcta"],
    speaker: &["me", "dije"],
    no_complaints: &[],
    nothing: "nada",
};

word_list! {
    /// Words that ask, hedge or point, and have no subject of their own.
    is_frame:
    "yo" "me" "mi" "te" "se" "le" "lo" "la" "el" "los" "las" "nos" "usted" "tu" "su" "un" "una" "algun" "alguna" "eso" "esto" "este" "esta" "esa" "ese" "que" "de" "del" "a" "al"
    "con" "en" "por" "para" "y" "o" "pero" "es" "era" "fue" "estoy" "he" "ha" "hay" "voy" "va" "vamos" "puede" "puedes" "puedo" "podemos" "podria" "podrias" "pueden" "quiero" "quisiera"
    "queria" "quieres" "deseo" "necesito" "necesitaria" "gustaria" "prefiero" "preferiria" "tengo" "importa" "importaria" "seria" "posible" "tan" "amable" "favor" "solo" "ya" "ahora"
    "ahorita" "mismo" "aqui" "ahi" "mejor" "muy" "mas" "poco" "poquito" "bien" "verdad" "creo" "parece" "siento" "todo" "asi" "nada" "realmente" "directamente" "rapido" "urgente"
    "otra" "vez" "nuevo" "despacio" "lento" "alto" "fuerte" "pregunta" "ultimo" "ultima" "dijo" "dicho" "dije" "deme" "dame" "ver" "exijo" "cosa" "como" "si" "vale" "ok" "claro"
}

word_list! { is_opening:
    "eh" "em" "mmm" "ah" "ay" "uy" "ups" "oh" "pues" "bueno" "hola" "oiga" "oye" "mire" "mira" "perdon" "perdone" "perdona" "disculpe" "disculpa" "por" "favor" "porfa" "gracias"
    "muchas" "senor" "senora" "senorita"
}

word_list! { is_any_answer: "respuesta" "respuestas" "algo" "anterior" "antes" "paso" "dato" "datos" "di" "dado" "puse" "escribi" "conteste" "marque" "elegi" "entendio" "anoto" "apunto" }

/// "El agente" and "Ana Ayuda" name someone. `start` is that of the clause.
fn is_noun(reply: &Utterance, core: &TokenSpan, start: usize) -> bool {
    let is_title = |at: usize| {
        reply.is_capitalised(at)
            && reply.raw(at).contains(char::is_lowercase)
            && !is_opening(reply.word(at))
            && !is_frame(reply.word(at))
    };
    let is_name = is_title(core.start) && (is_title(core.end) || is_title(back(core.start, 1)));
    let has_article = matches!(reply.word_before(core.start), "el" | "mi" | "su" | "en" | "de")
        && !reply.holds(start..core.start, &["quiero", "necesito", "con"]);
    core.len() == 1 && (is_name || has_article)
}

/// Whether `word` is one of the words of `description`, or means the same.
pub(super) fn is_among(word: &str, description: &Utterance) -> bool {
    fn topic(word: &str) -> &str {
        match lexicon::stem(word) {
            "fech" | "cuand" => "dia",
            "celular" | "movil" => "telefon",
            "cumplean" | "naci" => "nacimient",
            "call" | "domicili" => "direccion",
            "mont" | "import" | "preci" | "cuant" => "cantidad",
            "apellid" | "llam" => "nombr",
            "gent" | "comensal" | "huesped" => "person",
            "email" | "mail" => "corre",
            stem => stem,
        }
    }
    description.words(description.all()).any(|known| topic(known) == topic(word))
}
