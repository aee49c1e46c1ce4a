//! The words around a value that say which field it is for.

use super::{clause, lexicon, party};
use crate::language::interface::{Counted, Direction, Movement, TokenSpan, Utterance, back};

/// How far back in its clause a word may say which end of a period a day is.
const MOVEMENT_REACH: usize = 10;

word_list! { is_person_stem:
    "person" "gent" "adult" "huesped" "invitad" "pasajer" "viajer" "comensal" "asistent" "participant" "visitant" "pax" "bolet" "billet"
    "asient" "plaz" "hombr" "mujer"
}

pub(super) fn counted(word: &str) -> Option<Counted> {
    Some(match lexicon::stem(word) {
        _ if party::is_child(word) => Counted::Children,
        "habitacion" | "suit" => Counted::Rooms,
        "cuart" if word.starts_with("cuarto") => Counted::Rooms,
        "cam" | "dormitori" | "recamar" => Counted::Beds,
        "ban" => Counted::Baths,
        "malet" | "equipaj" | "bult" => Counted::Bags,
        "estrell" => Counted::Stars,
        "escal" | "parad" => Counted::Stops,
        "minut" => Counted::Minutes,
        "hor" => Counted::Hours,
        "dia" | "noch" => Counted::Days,
        "seman" => Counted::Weeks,
        "mes" if !word.starts_with("mesa") => Counted::Months,
        "ano" => Counted::Years,
        stem if is_person_stem(stem) || word == "entradas" => Counted::People,
        _ => return None,
    })
}

/// What the words after a number say it counts: "3 noches", "un par de días", "cuatro de nosotros".
pub(super) fn counted_after(reply: &Utterance, end: usize) -> Option<Counted> {
    if reply.any_phrase(end, &["de nosotros", "de nosotras"]).is_some() {
        return Some(Counted::People);
    }
    let is_collective = matches!(reply.word_before(end), "par" | "docena" | "docenas" | "cuarto" | "cuartos");
    counted(reply.word(if is_collective { reply.skip(end, "de") } else { reply.skip_any(end, &["sola", "solo"]) }))
}

/// What the words before a number suggest it counts: "somos 4", "una mesa para dos", "habitaciones, 3".
pub(super) fn counted_before(reply: &Utterance, number: &TokenSpan, clause_start: usize) -> Option<Counted> {
    const LEADS_TO_PEOPLE: &[&str] =
        &["para", "somos", "seremos", "seriamos", "vamos", "iremos", "vamos a ser", "grupo de", "familia de"];
    if lexicon::may_be_noun(reply, number.end) {
        return None;
    }
    let start =
        number.start - usize::from(matches!(reply.word_before(number.start), "solo" | "unos" | "unas" | "como"));
    let people = reply.phrase_before(start, LEADS_TO_PEOPLE).map(|_| Counted::People);
    people.or_else(|| (clause_start..start).rev().take(3).find_map(|at| counted(reply.word(at))))
}

/// Whether a number stands as in "para 2", and is not the first of "para 6 o 7 pm".
pub(super) fn is_head_count(reply: &Utterance, number: &TokenSpan) -> bool {
    matches!(reply.word_before(number.start), "para" | "somos" | "seremos")
        && !matches!(reply.word(number.end), "o" | "a" | "-")
        || reply.is_any(back(number.start, 1), &["para", "somos"])
            && reply.any_phrase(number.end, &["a las", "a la"]).is_some()
}

word_list! { labels_number: "calle" "avenida" "av" "piso" "planta" "puerta" "terminal" "sala" "local" "mesa" "km" "#" }

/// Whether a number belongs to a name or an address: "Terminal 2", "calle Mayor 40".
pub(super) fn is_part_of_name(reply: &Utterance, number: &TokenSpan) -> bool {
    let before = back(number.start, 1);
    let follows_name = reply.is_capitalised(before)
        && lexicon::may_be_noun(reply, before)
        && reply.is_word(back(before, 1))
        && counted(reply.word(before)).is_none();
    (follows_name || labels_number(reply.word(before))) && !lexicon::may_be_noun(reply, number.end)
}

/// The direction that this token gives, if it is "de" or "a".
pub(super) fn direction_at(reply: &Utterance, at: usize) -> Option<Direction> {
    match reply.word(at) {
        "de" | "del" | "desde" => Some(Direction::From),
        "a" | "al" | "hasta" | "hacia" => Some(Direction::To),
        _ => None,
    }
}

/// The direction given directly before a value. The "a" of "cámbialo a" and of "a las tres" gives none.
pub(super) fn direction_before(reply: &Utterance, at: usize, clause_start: usize) -> Option<Direction> {
    let noun =
        reply.phrase_before(at, &["la cuenta de", "mi cuenta de", "la de", "el", "la", "mi", "mis"]).unwrap_or(at);
    let lead = back(noun, 1);
    let is_time = reply.is(lead, "a")
        && reply.is_any(at, &["las", "la"])
        && !reply.holds(clause_start.max(at.saturating_sub(6))..at, &["de las", "de la", "desde"]);
    let is_change = reply.is_any(lead, &["a", "al"])
        && clause::speaks_of_change(reply, clause_start.max(at.saturating_sub(MOVEMENT_REACH))..at);
    // The "de" of "la cita del lunes" says whose it is.
    let is_genitive = reply.is_any(lead, &["de", "del"])
        && lexicon::may_be_noun(reply, back(lead, 1))
        && !reply.holds(at..at + 6, &["a", "al", "hasta"]);
    direction_at(reply, lead).filter(|_| !is_time && !is_change && !is_genitive)
}

pub(super) fn movement_at(reply: &Utterance, at: usize) -> Option<Movement> {
    let starts = |roots: &[&str]| roots.iter().any(|root| reply.word(at).starts_with(root));
    Some(match reply.word(at) {
        "ida" => Movement::Start,
        "fin" if !reply.is(at + 1, "de") => Movement::End,
        "hasta" => Movement::End,
        "salir" | "salida" | "salgo" | "sale" | "salimos" | "saliendo" | "partida" => Movement::Leave,
        "entrada" | "entro" | "entramos" | "entrar" | "entrando" => Movement::Arrive,
        _ if starts(&["inici", "empez", "empiez", "comenz", "comienz", "recog", "recoj"]) => Movement::Start,
        _ if starts(&["vuelt", "vuelv", "volv", "regres", "termina", "termino", "devol", "devuelv"]) => Movement::End,
        _ if starts(&["saldre"]) => Movement::Leave,
        _ if starts(&["lleg"]) => Movement::Arrive,
        _ => return None,
    })
}

/// The nearest movement in the words that lead to a value, else the one named after it: "el 3 es la entrada".
pub(super) fn movement(reply: &Utterance, lead: TokenSpan, end: usize) -> Option<Movement> {
    let after = || movement_at(reply, reply.any_phrase(end, &["es la", "es el", "para la", "para el", "de"])?);
    lead.rev().take(MOVEMENT_REACH).find_map(|at| movement_at(reply, at)).or_else(after)
}
