//! Whether a yes is plain consent to the question that was asked, and words that close a conversation.

use super::{clause, everyday, lexicon, yes_no};
use crate::language::interface::{Answer, Class, Utterance};
use crate::language::shared::quantities::numbers_in;

const DELAYS: &[&str] = &[
    "espere",
    "espera",
    "espereme",
    "esperame",
    "esperese",
    "un momento",
    "un momentito",
    "un segundo",
    "un segundito",
    "un minuto",
    "dejeme",
    "dejame",
    "permitame",
    "lo pienso",
    "pensarlo",
    "lo voy a pensar",
    "consultar",
    "consultarlo",
    "lo consulto",
    "preguntarle",
    "le aviso",
    "te aviso",
    "le llamo",
    "luego",
    "mas tarde",
    "mas adelante",
    "otro dia",
    "primero",
    "antes",
    "despues",
    "todavia",
    "a ver",
];

const RESERVATIONS: &[&str] = &[
    "pero",
    "aunque",
    "excepto",
    "salvo",
    "menos",
    "sin embargo",
    "siempre que",
    "siempre y cuando",
    "a condicion",
    "con tal",
    "mientras",
    "solo",
    "solamente",
    "en vez de",
    "en lugar de",
    "mejor",
    "que sea",
    "que sean",
    "la mitad",
    "el doble",
    "cuando",
    "cancele",
    "cancela",
    "cancelelo",
    "olvidelo",
    "olvidalo",
    "es broma",
    "lo dudo",
    "demasiado",
    "en realidad",
];

/// Words that make a question one for leave to act, rather than one about a fact.
const ASKS_LEAVE: &[&str] = &[
    "confirmo",
    "confirma",
    "confirmamos",
    "procedo",
    "autoriza",
    "acepta",
    "de acuerdo",
    "correcto",
    "esta bien",
    "quiere que",
    "desea que",
    "puedo",
    "podemos",
    "le cobro",
    "cobro",
    "reservo",
    "envio",
    "hago",
    "seguimos",
    "continuo",
    "le parece",
];

const OFFERS_OF_MORE: &[&str] = &["algo mas", "alguna otra", "algun otro", "otra cosa", "que mas", "nada mas en"];

const CLOSINGS: &[&str] = &[
    "es todo",
    "seria todo",
    "era todo",
    "nada",
    "solo eso",
    "solo era eso",
    "con eso",
    "eso es",
    "ya esta",
    "asi esta bien",
    "estoy bien",
    "esta bien asi",
    "todo bien",
    "es suficiente",
    "adios",
    "hasta luego",
    "buen dia",
    "ya termine",
    "ya acabe",
];

word_list! {
    /// Known words that widen, narrow or replace the terms, or show that the caller is answering something else.
    alters: "otro" "otra" "otros" "otras" "cada" "mas" "tambien" "o" "hola" "euros" "pesos" "dolares" "efectivo" "tarjeta"
}

/// Whether a yes comes with a reservation: "sí, pero que sean cuatro".
pub(super) fn is_qualified(reply: &Utterance) -> bool {
    reply.holds(reply.all(), RESERVATIONS) || clause::speaks_of_change(reply, reply.all())
}

/// Whether the reply asks for something other than what was offered. "Perdón, ¿cómo?" does not.
pub(super) fn asks_for_change(reply: &Utterance) -> bool {
    let states_other = reply.holds(reply.all(), &["quiero", "necesito", "prefiero", "manana", "hoy"])
        || reply.all().any(|at| reply.class(at).is_number() || matches!(reply.class(at), Class::Weekday(_)));
    clause::speaks_of_change(reply, reply.all()) || (clause::announces_correction(reply) && states_other)
}

/// Whether nothing in the reply takes the yes back, puts it off, sets a condition or changes what was asked.
pub(super) fn is_plain(reply: &Utterance, yes: &Answer, question: &Utterance) -> bool {
    let is_asked =
        |at: usize| question.words(question.all()).any(|asked| lexicon::stem(asked) == lexicon::stem(reply.word(at)));
    // "Qué caro" is a cry.
    let is_cry =
        |at: usize| reply.is(at, "que") && !reply.is_function_word(at + 1) && reply.trim(at..reply.len()).len() == 2;
    let asks_from =
        (yes.span.end..reply.len()).find(|&at| clause::opens_question(reply, at) && !is_cry(at)).unwrap_or(reply.len());
    let is_courtesy = |at: usize| {
        reply
            .any_phrase(
                at,
                &[
                    "si es posible",
                    "si puede",
                    "si se puede",
                    "si es tan amable",
                    "si no es molestia",
                    "cuando quiera",
                    "cuando pueda",
                    "cuando guste",
                ],
            )
            .is_some()
            || reply
                .phrase_before(at + 1, &["si no", "desde luego", "hasta luego", "cuanto antes", "lo antes"])
                .is_some()
    };
    let holds_back = |at: usize| {
        let is_later = at >= yes.span.end;
        let is_condition = reply.is(at, "si") && !yes_no::is_yes(reply, at);
        let is_denial = reply.class(at) == Class::Negation && !reply.is(at, "sin") && !yes_no::is_in_idiom(reply, at);
        let is_reserved = (reply.any_phrase(at, RESERVATIONS).is_some() || clause::speaks_of_change(reply, at..at + 1))
            && (reply.is_function_word(at) || !is_asked(at));
        let is_delay = reply.any_phrase(at, DELAYS).is_some()
            && !(at >= asks_from && reply.is(at, "cuando"))
            && (reply.is_function_word(at) || !is_asked(at))
            && (is_later || !reply.is(at, "a"));
        !is_courtesy(at)
            && !yes.span.contains(&at)
            && (is_delay || (is_later && is_reserved) || (at < asks_from && (is_condition || (is_later && is_denial))))
    };
    let is_unknown = |at: usize| {
        let word = reply.word(at);
        reply.class(at) == Class::Other
            && !(reply.is_function_word(at)
                || everyday::is_known(word)
                || everyday::approves(word)
                || is_asked(at)
                || yes_no::agrees_at(reply, at)
                || yes_no::is_in_idiom(reply, at)
                || reply.is_any(
                    at,
                    &[
                        "amable",
                        "acuerdo",
                        "gusto",
                        "supuesto",
                        "luego",
                        "muchisimas",
                        "siga",
                        "sigamos",
                        "continue",
                        "molestia",
                    ],
                ))
    };
    // What follows a preposition only adds detail.
    let mut remark = (yes.span.end..asks_from).take_while(|&at| {
        !clause::ends_sentence(reply, at)
            && (!lexicon::is_preposition(reply.word(at)) && !reply.is(at, "sin") || reply.is(at, "por"))
    });
    let needs_known_remark = !yes.is_plain || question.holds(question.all(), ASKS_LEAVE);
    // "Vale, ¿y cuánto es?" has not agreed yet, and "perfecto" neither takes nor declines an offer of more.
    let only_opens_talk = !yes.is_plain
        && (asks_from < reply.len()
            || question.holds(question.all(), OFFERS_OF_MORE)
            || reply.holds(yes.span.end..reply.len(), &["digame", "dime", "pregunta", "saber"]));
    // A question that states its terms leaves nothing open, so a yes may repeat them and may say nothing else.
    let has_terms = question.holds(question.all(), ASKS_LEAVE)
        && (!numbers_in(question).is_empty()
            || question.all().any(|at| matches!(question.class(at), Class::Weekday(_))));
    let alters_terms = |at: usize| !is_asked(at) && (is_unknown(at) || alters(reply.word(at)));
    let departs = has_terms
        && ((0..asks_from).any(alters_terms)
            || reply.holds(asks_from..reply.len(), &["puede ser", "podria", "puedo", "se puede", "que tal", "y si"]));
    !(departs
        || reply.all().any(holds_back)
        || (needs_known_remark && remark.any(is_unknown))
        || only_opens_talk
        || changes_a_value(reply, asks_from, question))
}

/// Whether the reply, up to `end`, gives another number, day or object than the question holds.
fn changes_a_value(reply: &Utterance, end: usize, question: &Utterance) -> bool {
    let asked = numbers_in(question);
    let has_other_number = !asked.is_empty()
        && numbers_in(reply).iter().any(|&(at, number)| at < end && asked.iter().all(|&(_, asked)| asked != number));
    let is_new =
        |at: usize| !question.words(question.all()).any(|asked| lexicon::stem(asked) == lexicon::stem(reply.word(at)));
    let names_day = |text: &Utterance, at| {
        matches!(text.class(at), Class::Weekday(_) | Class::Month(_))
            || text.is_any(at, &["hoy", "manana", "tarde", "noche"])
    };
    let is_detailed = !asked.is_empty() || question.all().any(|at| names_day(question, at));
    let is_object = |at: usize| {
        lexicon::may_be_noun(reply, at)
            && !everyday::is_verb(reply.word(at))
            && !yes_no::is_in_idiom(reply, at)
            && reply
                .phrase_before(
                    at,
                    &[
                        "a", "al", "a la", "a mi", "de", "del", "de la", "de mi", "desde", "en", "en el", "en la",
                        "con la", "con el",
                    ],
                )
                .is_some_and(|lead| {
                    !yes_no::agrees_at(reply, lead)
                        && (!asked.is_empty() || question.holds(question.all(), &[reply.word(lead)]))
                })
    };
    has_other_number || (0..end).any(|at| ((is_detailed && names_day(reply, at)) || is_object(at)) && is_new(at))
}

/// The answer that words which close a conversation give: no to "¿Algo más?", and yes to "¿Es todo?".
pub(super) fn closing(reply: &Utterance, question: &Utterance) -> Option<Answer> {
    let asks_if_done = question.holds(question.all(), &["es todo ?", "seria todo", "es todo por"]);
    if !asks_if_done && !question.holds(question.all(), OFFERS_OF_MORE) {
        return None;
    }
    let is_only_thanks = reply.holds(reply.all(), &["gracias"])
        && reply.words(reply.all()).all(|word| {
            matches!(word, "gracias" | "muchas" | "mil" | "muy" | "amable" | "vale" | "ok" | "perfecto" | "bueno")
        });
    let span =
        reply.all().find_map(|at| Some(at..reply.any_phrase(at, CLOSINGS)?)).or(is_only_thanks.then(|| reply.all()))?;
    let goes_on = (clause::is_negated(reply, span.start) && !reply.is(span.start, "nada"))
        || reply.holds(
            reply.all(),
            &["pero", "tambien", "ademas", "otra", "una cosa", "quiero", "quisiera", "queria", "una pregunta"],
        )
        || reply.all().any(|at| clause::opens_question(reply, at));
    (!goes_on).then_some(Answer { yes: asks_if_done, span, is_plain: true, is_qualified: false })
}
