//! What a field's name, prompt and hints say about the answers it expects.

use super::{cues, lexicon};
use crate::language::interface::{Direction, FieldWords, Implied, Language, Movement, Naming, Traits, Utterance};
use crate::language::shared::traits::{TraitWords, question, spaced};

pub(super) const WORDS: TraitWords = TraitWords {
    movement_at: cues::movement_at,
    firm_direction,
    naming,
    counted: cues::counted,
    counted_after: cues::counted_after,
    is_generic,
    names_a_code: |stem| {
        matches!(stem, "numer" | "codig" | "referenci" | "cuent" | "foli" | "clav" | "dni" | "localizador")
    },
    names_lodging: |word| word == "entrada",
    confirm_stem: "confirm",
    sizes: &["total", "numero", "cantidad"],
    how_many: &["cuantos", "cuantas", "numero de", "cantidad de"],
    to: &["a donde", "adonde", "a que cuenta", "a que ciudad", "a quien", "hasta"],
    adults: &["adultos"],
    many_adults: &["cuantos adultos"],
    children: &["ninos", "menores"],
    time: &["hora"],
    limit: &[
        "despues",
        "antes",
        "desde",
        "hasta",
        "a partir",
        "limite",
        "maximo",
        "minimo",
        "presupuesto",
        "plazo",
        "tope",
    ],
    is_pointed: |prompt| {
        prompt.holds(
            prompt.all(),
            &["quien", "donde", "adonde", "a que", "de que", "cual es su", "cual quiere", "cual prefiere"],
        )
    },
    confirming: &["correcto", "correcta", "correctos", "confirma", "confirmo", "esta bien", "verdad ?"],
    stopping: &["cancelar", "parar", "terminar"],
    minding: &["importa", "importaria", "molesta", "molestaria", "inconveniente"],
};

word_list! { is_generic:
    "quiere" "quieres" "quiera" "desea" "deseas" "necesita" "necesitas" "prefiere" "prefieres" "gustaria" "diga" "digame" "dime" "dice" "indique" "indiqueme"
    "elija" "escoja" "seleccione" "introduzca" "ingrese" "escriba" "reservar" "buscar" "busca" "viene" "conviene" "tiene" "tienes" "bien"
}

word_list! { is_place: "ciudad" "pueblo" "localidad" "municipio" "poblacion" "zona" "lugar" "ubicacion" "origen" "destino" "colonia" "barrio" }
word_list! { is_name: "nombre" "nombres" "apellido" "apellidos" }
word_list! { is_party: "destinatario" "beneficiario" "titular" }
word_list! { is_title: "titulo" "cancion" "pelicula" "libro" "artista" "autor" }
word_list! { is_of_a_person: "completo" "primer" "segundo" "paterno" "materno" "pila" "cliente" "paciente" "huesped" "usuario" "de" "del" "y" }

fn firm_direction(name: &Utterance, texts: &[Utterance], movement: Option<Movement>) -> Option<Direction> {
    let texts_hold = |words: &[&str]| texts.iter().any(|text| text.holds(text.all(), words));
    match movement {
        _ if name.holds(name.all(), &["desde", "origen"]) => Some(Direction::From),
        _ if name.holds(name.all(), &["hasta", "destino", "destinatario", "beneficiario"]) => Some(Direction::To),
        Some(Movement::Start | Movement::Leave) => Some(Direction::From),
        Some(Movement::End | Movement::Arrive) => Some(Direction::To),
        None if texts_hold(&["desde", "de donde", "origen", "de que cuenta"]) => Some(Direction::From),
        None => texts_hold(&["hasta", "a donde", "adonde", "destino"]).then_some(Direction::To),
    }
}

fn naming(is_location: bool, name: &Utterance, prompt: &Utterance) -> Naming {
    let holds = |test: fn(&str) -> bool| name.words(name.all()).any(test);
    let is_only_a_name = name.words(name.all()).all(|word| is_name(word) || is_of_a_person(word));
    let asks_own_name = prompt.holds(
        prompt.all(),
        &[
            "su nombre ?",
            "tu nombre ?",
            "su nombre completo",
            "se llama usted",
            "como se llama ?",
            "te llamas",
            "nombre de quien",
            "con quien hablo",
        ],
    );
    match () {
        _ if is_location || holds(is_place) => Naming::Place,
        _ if asks_own_name || (holds(is_name) && is_only_a_name) => Naming::OwnName,
        _ if holds(is_name) || holds(is_party) => Naming::Name,
        _ if holds(is_title) => Naming::Title,
        _ => Naming::Open,
    }
}

/// Whether the word is a cue of the field, or the word for the kind of name that it asks for.
pub(super) fn is_own_word(traits: &Traits, word: &str) -> bool {
    traits.cues.iter().any(|cue| cue == lexicon::stem(word))
        || (traits.naming == Naming::Place && is_place(word))
        || (traits.naming == Naming::OwnName && is_name(word))
}

/// Tells from a field's name and prompt that it asks for a surname or a date of birth.
pub(super) fn implied(field: &FieldWords, is_date: bool) -> Option<Implied> {
    let (name, language): (_, &dyn Language) = (spaced(field.name), &super::WITH_POINT);
    let [name, prompt] = [&name, question(field.prompt)].map(|text| Utterance::in_language(text, language));
    // A text field's prompt may ask for several things, or only mention one.
    let is_asked = |words: &[&str]| {
        prompt.holds(prompt.all(), words)
            && (is_date || !prompt.holds(2..prompt.len(), &["y", "o", "nombre", "lugar", "donde", "ciudad"]))
    };
    let asks_for = |words: &[&str]| name.holds(name.all(), words) || is_asked(words);
    let birth: &[&str] =
        if is_date { &["nacimiento", "nacio", "naciste"] } else { &["fecha de nacimiento", "fecha nacimiento"] };
    match () {
        _ if asks_for(birth) => Some(Implied::BirthDate),
        _ => (!is_date && asks_for(&["apellido", "apellidos"])).then_some(Implied::Surname),
    }
}
