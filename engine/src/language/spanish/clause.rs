//! Clauses, and the words that negate, repair, join or correct what stands in them.

use super::{everyday, lexicon};
use crate::language::interface::{Class, Link, Relation, TokenSpan, Utterance, back};
use crate::language::shared;

word_list! { is_abbreviation: "sr" "sra" "srta" "dr" "dra" "lic" "ing" "av" "avda" "sta" "sto" "ud" "uds" "col" "num" "ma" }

pub(super) fn ends_sentence(reply: &Utterance, at: usize) -> bool {
    shared::clause::ends_sentence(reply, at, is_abbreviation)
}

pub(super) fn ends_clause(reply: &Utterance, at: usize) -> bool {
    match reply.word(at) {
        "," | ";" | "—" | "¿" | "¡" | "pero" | "sino" => true,
        "y" => !joins_surnames(reply, at),
        _ => reply.class(at) == Class::Mark && ends_sentence(reply, at),
    }
}

/// "Ortega y Gasset" is one name.
fn joins_surnames(reply: &Utterance, at: usize) -> bool {
    let is_surname = |at: usize| lexicon::may_be_noun(reply, at) && !everyday::is_known(reply.word(at));
    let is_about_name = || {
        reply.holds(at.saturating_sub(5)..at, &["apellido", "apellidos", "llamo", "nombre"])
            || reply.question().contains("apellid")
    };
    [back(at, 2), back(at, 1), at + 1].into_iter().all(|at| reply.is_capitalised(at))
        || (is_surname(back(at, 1)) && is_surname(at + 1) && !reply.is_word(at + 2) && is_about_name())
}

/// Whether a question word stands here. "Que" and "como" are one only with their accent, or in a set phrase.
pub(super) fn opens_question(reply: &Utterance, at: usize) -> bool {
    match reply.word(at) {
        "¿" => true,
        "que" | "como" => {
            (!reply.raw(at).is_ascii()
                || reply.any_phrase(at, &["que es", "que hora", "que tal", "como es", "como funciona"]).is_some()
                    && at == 0)
                && !reply.is_any(at + 1, &["no", "bien", "bueno"])
        }
        "cuando" | "donde" => !reply.raw(at).is_ascii() || at == 0,
        word => lexicon::is_question_word(word),
    }
}

/// Whether this "no" is an answer or a repair, and no "not".
pub(super) fn stands_alone(reply: &Utterance, at: usize) -> bool {
    !reply.is_word(at + 1)
        || reply.is_any(
            at + 1,
            &["no", "gracias", "senor", "senora", "senorita", "perdon", "mejor", "digo", "espere", "espera"],
        )
}

/// Whether what follows this token in its clause is ruled out (`true`) or no longer ruled out (`false`).
pub(super) fn negation(reply: &Utterance, at: usize) -> Option<bool> {
    let (before, next) = (reply.word_before(at), reply.word(at + 1));
    match reply.word(at) {
        "no" => {
            let is_idiom = reply.phrase_before(at, &["por que", "porque", "como"]).is_some()
                || reply.any_phrase(at + 1, &["hay problema", "importa", "me importa"]).is_some()
                || (next == "mas" && !reply.is_any(at + 2, &["de", "que", "tarde"]));
            // An opening "no" directly before a value may be an answer, which `follows_no` leaves to the question.
            let is_opening = at == 0 && (matches!(next, "el" | "manana" | "hoy") || reply.class(1).is_number());
            (!is_idiom && !is_opening && !stands_alone(reply, at)).then_some(true)
        }
        "sin" => (!matches!(next, "problema" | "problemas" | "duda" | "falta" | "embargo")).then_some(true),
        "menos" => {
            (next != "de" && !matches!(before, "al" | "lo" | "o" | "cuando") && !reply.class(at + 1).is_number())
                .then_some(true)
        }
        "nada" | "aparte" => (next == "de").then_some(true),
        "vez" | "lugar" => (before == "en" && matches!(next, "de" | "del")).then_some(true),
        "imposible" | "alergico" | "alergica" | "alergia" | "intolerante" | "odio" | "evitar" | "evito" | "quitar"
        | "quite" | "quita" | "quitale" | "quitele" | "ocupado" | "ocupada" | "ningun" | "ninguna" => Some(true),
        // Unpunctuated speech: "el lunes no puedo mejor el martes".
        "mejor" | "entonces" | "prefiero" => (before != "no").then_some(false),
        "asi" => (next == "que").then_some(false),
        _ => (reply.class(at) == Class::Negation).then_some(true),
    }
}

pub(super) fn follows_no(reply: &Utterance, at: usize) -> bool {
    at <= 2 && reply.is(0, "no") && (at == 1 || reply.is(1, "el"))
}

/// Whether a negation stands a few words before this token, in its clause.
pub(super) fn is_negated(reply: &Utterance, at: usize) -> bool {
    const REACH: usize = 6;
    let mut lead = (0..at).rev().take(REACH).take_while(|&at| !ends_clause(reply, at));
    lead.find_map(|at| negation(reply, at)) == Some(true)
}

pub(super) const MAYBE: &[&str] = &["quiza", "quizas", "tal vez", "a lo mejor", "puede que", "igual", "posiblemente"];

pub(super) const REPAIRS: &[&str] = &[
    "perdon",
    "perdone",
    "perdona",
    "disculpe",
    "disculpa",
    "digo",
    "quiero decir",
    "quise decir",
    "queria decir",
    "mejor dicho",
    "mas bien",
    "o mejor",
    "mejor",
    "me equivoque",
    "me he equivocado",
    "corrijo",
    "miento",
    "en realidad",
    "no espere",
    "no espera",
    "no , espere",
    "no , espera",
    "pensandolo bien",
    "que diga",
];

/// Whether only a "no" that a pause follows stands between two values: "4, no, 5". With no pause it is a "not".
pub(super) fn is_bare_no(reply: &Utterance, between: TokenSpan) -> bool {
    let no = reply.trim(between.clone()).start;
    between.len() <= 5
        && reply.is(no, "no")
        && stands_alone(reply, no)
        && (no + 1..between.end).all(|at| !reply.is_word(at) || reply.is_function_word(at))
}

pub(super) fn relation(reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Relation {
    let between = first.end..second.start;
    Relation {
        link: link(reply, first, second),
        is_repair: is_bare_no(reply, between.clone())
            || (reply.holds(between.clone(), REPAIRS) && !reply.holds(between.clone(), &["a lo mejor"])),
        adds: between.len() > 6 || reply.holds(between, &["y", "tambien", "ademas"]),
    }
}

fn link(reply: &Utterance, first: &TokenSpan, second: &TokenSpan) -> Option<Link> {
    let start = reply.skip(first.end, ",");
    let is_between = |phrases: &[&str]| {
        let reaches = |end: usize| {
            end == second.start || reply.skip_any(end, &["a", "el", "la", "los", "las", "para"]) == second.start
        };
        phrases.iter().filter_map(|phrase| reply.phrase(start, phrase)).any(reaches)
    };
    if is_between(&["o", "u", "o quizas", "o tal vez", "o a lo mejor", "o si no", "/"]) || is_between(MAYBE) {
        return Some(Link::Choice);
    }
    let lead =
        reply.word_before(first.start - usize::from(reply.is_any(back(first.start, 1), &["el", "la", "los", "las"])));
    let is_change = speaks_of_change(reply, first.start.saturating_sub(6)..first.start);
    // "El viernes a las tres" is no stretch, where "de las dos a las tres" is.
    let is_at_time = reply.is(start, "a")
        && (reply.is_any(second.start, &["las", "la", "mediodia", "medianoche"])
            && !reply.is_any(first.start, &["las", "la"]))
        || reply.phrase(start, "al mediodia").is_some();
    if is_between(&["a", "al", "hasta", "-"]) && !is_at_time || (is_change && is_between(&["por", "para"])) {
        return Some(if is_change { Link::Replacement } else { Link::Stretch });
    }
    if lead == "entre" && is_between(&["y"]) {
        return Some(Link::Stretch);
    }
    let joiners = [
        "a",
        "al",
        "de",
        "del",
        "sobre",
        "hacia",
        "como",
        "a eso de",
        "por la manana",
        "por la tarde",
        "por la noche",
        "en la manana",
        "en la tarde",
        "en la noche",
    ];
    (start == second.start || is_between(&joiners)).then_some(Link::Together)
}

pub(super) fn speaks_of_change(reply: &Utterance, span: TokenSpan) -> bool {
    const ROOTS: &[&str] = &[
        "cambi",
        "modifi",
        "mover",
        "mueve",
        "mueva",
        "reprogram",
        "reagend",
        "pospon",
        "aplaz",
        "adelantar",
        "retras",
        "correg",
        "corrij",
    ];
    reply.words(span).any(|word| ROOTS.iter().any(|root| word.starts_with(root)))
}

/// Whether the reply says that it changes an earlier answer.
pub(super) fn announces_correction(reply: &Utterance) -> bool {
    let start = reply.all().find(|&at| reply.is_word(at) && !reply.is_filler(at)).unwrap_or(0);
    reply.is_any(start, &["no", "espere", "espera", "uy", "ups"])
        || reply.holds(reply.all(), REPAIRS)
        || reply.holds(reply.all(), &["en vez de", "en lugar de", "que sea", "que sean"])
        || speaks_of_change(reply, reply.all())
}

/// Whether the whole reply says that there is nothing to list or count.
pub(super) fn is_none(reply: &Utterance) -> bool {
    let mut words = reply.all().filter(|&at| {
        reply.is_word(at) && !reply.is_filler(at) && !reply.is_any(at, &["no", "tengo", "de", "muchas", "mas"])
    });
    words.next().is_some_and(|at| reply.is_any(at, &["ninguno", "ninguna", "nada"])) && words.next().is_none()
}
