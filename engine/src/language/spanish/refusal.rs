//! What a request says that the caller does not want. "No puedo entrar" and "no me ha llegado" refuse nothing.

use super::{clause, lexicon};
use crate::language::interface::Utterance;

word_list! { is_wish:
    "quiero" "queremos" "queria" "quisiera" "necesito" "necesitamos" "deseo" "busco" "llamo" "llamaba" "interesa" "pido" "pedi" "dije" "hace" "cancele" "cancelen"
    "canceles" "pase" "pases" "cambie" "cambien" "cambies"
}

pub(super) fn undoes(reply: &Utterance, at: usize) -> bool {
    ["cancel", "anul"].iter().any(|root| reply.word(at).starts_with(root))
        || reply.any_phrase(at, &["dar de baja", "darme de baja"]).is_some()
}

/// Where the refused thing starts, if a refusal starts here.
pub(super) fn refused_from(reply: &Utterance, at: usize) -> Option<usize> {
    const OPENINGS: &[&str] = &[
        "en vez de",
        "en lugar de",
        "nada de",
        "olvide",
        "olvidese de",
        "nada que ver con",
        "no se trata de",
        "no es para",
        "no es por",
        "no es sobre",
        "no es una",
        "no es un",
        "no voy a",
        "prefiero no",
    ];
    let refusal = || {
        let verb = (at + 1..at + 4)
            .find(|&next| !lexicon::is_pronoun(reply.word(next)) && !reply.is_any(next, &["la", "estoy"]))?;
        // "Una cita, no una receta" rules the second out.
        let is_contrast = at > 0
            && reply.ends_clause(at - 1)
            && (lexicon::is_determiner(reply.word(at + 1)) && !reply.is(at + 1, "esta")
                || reply.is_any(at + 1, &["para", "a"])
                || ["ar", "er", "ir"].iter().any(|ending| reply.word(at + 1).ends_with(ending)));
        (is_wish(reply.word(verb)) || reply.is(verb, "llamando")).then_some(verb + 1).or(is_contrast.then_some(at + 1))
    };
    reply.any_phrase(at, OPENINGS).or_else(|| {
        (reply.is_any(at, &["no", "tampoco", "ni"]) && clause::negation(reply, at).is_some()).then(refusal).flatten()
    })
}

/// Speech comes with no commas, so a new wish ends a refusal too.
pub(super) fn ends_refusal(reply: &Utterance, at: usize) -> bool {
    reply.ends_clause(at)
        || reply
            .is_any(at, &["quiero", "quisiera", "necesito", "prefiero", "solo", "porque", "mejor", "puede", "podria"])
}
