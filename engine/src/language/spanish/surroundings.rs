//! What the words around each value say about it.

use super::{clause, clock, cues, everyday, lexicon, number};
use crate::language::interface::{Candidate, Class, Cues, Meaning, TokenSpan, Utterance, back};
use crate::language::shared::range::RangeWords;
use crate::language::shared::surroundings::SurroundingWords;

pub(super) const WORDS: SurroundingWords = SurroundingWords {
    negation: clause::negation,
    is_bare_no: clause::is_bare_no,
    follows_no: clause::follows_no,
    is_left_out: |reply, option| reply.word_before(option) == "cero",
    is_rejected_after,
    or: &["o", "u", "ni"],
    and: &["y", "e", "/"],
    before_item: &["el", "la", "los", "las", "a", "de", "al"],
    cues_of,
};

pub(super) const RANGE: RangeWords = RangeWords {
    low: &[
        "al menos",
        "por lo menos",
        "como minimo",
        "minimo de",
        "minimo",
        "mas de",
        "mayor de",
        "mayor que",
        "mayor a",
        "superior a",
        "encima de",
        "arriba de",
        "desde",
        "a partir de",
        "a partir del",
        "despues de",
        "despues del",
        "mas tarde de",
        "pase de",
        "pasar de",
        "pasadas",
    ],
    high: &[
        "como maximo",
        "como mucho",
        "a lo mucho",
        "maximo de",
        "maximo",
        "menos de",
        "menor de",
        "menor que",
        "menor a",
        "inferior a",
        "debajo de",
        "hasta",
        "antes de",
        "antes del",
        "a mas tardar",
    ],
    low_after: &[
        "o mas",
        "como minimo",
        "minimo",
        "en adelante",
        "para arriba",
        "o despues",
        "por lo menos",
        "al menos",
        "como pronto",
    ],
    high_after: &[
        "o menos",
        "como maximo",
        "como mucho",
        "a lo mucho",
        "maximo",
        "para abajo",
        "o antes",
        "a mas tardar",
        "como tarde",
        "como muy tarde",
    ],
    nothing: &["nada", "ninguno", "ninguna"],
};

/// A predicate is judged by at most this many tokens, which keeps reading linear.
const LONGEST_PREDICATE: usize = 10;

word_list! { rules_out: "imposible" "mal" "fatal" "ocupado" "ocupada" "ocupados" "demasiado" "demasiada" "incorrecto" "descartado" "alergia" "asco" }

word_list! { opens_new_clause: "porque" "que" "si" "cuando" "aunque" "con" "sin" "para" "pues" "mejor" "excepto" "salvo" "ni" }

/// The words that say something of the value that ends here. The next value starts at `limit`.
pub(super) fn predicate(reply: &Utterance, end: usize, limit: usize) -> TokenSpan {
    let start = reply.skip_any(
        end,
        &[
            "por la manana",
            "por la tarde",
            "por la noche",
            "en la manana",
            "en la tarde",
            "en la noche",
            "si que",
            "mejor no",
        ],
    );
    let start = if reply.word_before(start) == "no" && start > end { start - 1 } else { start };
    let goes_on = |&at: &usize| !reply.ends_clause(at) && !opens_new_clause(reply.word(at));
    start..start + (start..limit).take(LONGEST_PREDICATE).take_while(goes_on).count()
}

/// "El viernes no puedo", "el rojo no", "el lunes me viene mal".
fn is_rejected_after(reply: &Utterance, candidate: &Candidate, limit: usize) -> bool {
    let mut words = predicate(reply, candidate.span.end, limit);
    if matches!(candidate.meaning, Meaning::Amount(..)) {
        words.end = words.end.min(words.start + 4);
    }
    // The "no" of "el viernes no el lunes" may be about either day, which `account` doubts.
    let is_contrast = words.end == limit
        && limit < reply.len()
        && reply.is(words.start, "no")
        && words.len() <= 2
        && (words.len() == 1 || reply.is_function_word(words.start + 1) && !reply.is(words.start + 1, "puedo"));
    let is_against = |at: usize| {
        let is_idiom = reply.any_phrase(at, &["no mas", "no hay problema", "no importa", "no esta mal"]).is_some()
            || reply.phrase_before(at, &["no esta"]).is_some();
        !is_idiom && (rules_out(reply.word(at)) || reply.class(at) == Class::Negation)
    };
    // What follows a count is about the things counted.
    let is_count = matches!(candidate.meaning, Meaning::Amount(..))
        && lexicon::may_be_noun(reply, words.start)
        && cues::counted(reply.word(words.start)).is_none();
    !is_contrast && !is_count && !reply.is(words.start, "\"") && words.clone().any(is_against)
}

/// Whether a clause with no value of its own takes the value back: "¿El viernes? No, no puedo".
pub(super) fn is_taken_back(reply: &Utterance, end: usize) -> bool {
    let is_against = |at: usize| reply.is(at, "no") && !reply.is(at + 1, "?") || rules_out(reply.word(at));
    let is_slight = |at: usize| {
        !reply.is_word(at)
            || is_against(at)
            || reply.is_function_word(at)
            || everyday::approves(reply.word(at))
            || everyday::is_verb(reply.word(at))
            || reply.is_any(at, &["espere", "espera"])
    };
    let rest = end..reply.len().min(end + LONGEST_PREDICATE);
    rest.clone().any(is_against) && rest.clone().all(is_slight) && !reply.holds(rest, &["no mas"])
}

fn has_vague_time(reply: &Utterance, day: &TokenSpan) -> bool {
    let next = reply.skip_any(day.end, &["por la", "en la", "a la", "entre", "de", "sobre", ","]);
    let is_number = reply.class(next).is_number() && !number::counts_something(reply, next + 1);
    is_number
        || reply.is_any(next, &["temprano", "primera", "ultima"])
        || clock::day_part(reply, next).is_some()
        || clock::day_part(reply, day.end - 1).is_some()
}

fn cues_of(reply: &Utterance, candidate: &Candidate, clause_start: usize, lead: TokenSpan, verb_start: usize) -> Cues {
    let (span, is_calendar) = (&candidate.span, candidate.meaning.is_calendar());
    let is_bare = candidate.meanings().any(Meaning::is_bare_number);
    Cues {
        direction: cues::direction_before(reply, span.start, clause_start),
        may_be_destination: !is_calendar
            && reply.phrase_before(span.start, &["a", "a la", "a mi", "al"]).is_some_and(|at| {
                reply.class(back(at, 1)) != Class::End && !clause::speaks_of_change(reply, back(at, 1)..at)
            }),
        movement: is_calendar.then(|| cues::movement(reply, verb_start..span.start, span.end)).flatten(),
        counted: is_bare.then(|| cues::counted_before(reply, span, lead.start)).flatten(),
        is_part_of_name: is_bare && cues::is_part_of_name(reply, span),
        may_be_head_count: reply.word_before(span.start) == "para",
        has_vague_time: matches!(candidate.meaning, Meaning::Day(_)) && has_vague_time(reply, span),
        range_end: RANGE.end_given(reply, span, candidate.is_negated),
        lead,
    }
}
