//! How one of several offers is picked, and how the items of a list are joined.

use super::{Parsed, clause, clock, day, everyday, lexicon, number, yes_no};
use crate::language::interface::{Beyond, ChoiceWord, Class, Position, Rank, Utterance, back};

const PHRASES: &[(&[&str], ChoiceWord)] = &[
    (
        &[
            "que tal",
            "nada mas",
            "eso es todo",
            "es todo",
            "si es posible",
            "si se puede",
            "si puede ser",
            "no hay problema",
        ],
        ChoiceWord::Harmless,
    ),
    (
        &["buenos dias", "buenas tardes", "buenas noches", "por favor", "de acuerdo", "esta bien", "en punto"],
        ChoiceWord::Harmless,
    ),
    (&["no tiene", "no tienen", "no tendra", "no hay", "no habra"], ChoiceWord::Enquiry),
    (&["mas tarde de", "mas tarde que", "despues de", "despues del"], ChoiceWord::Bound(Beyond::Later)),
    (&["mas temprano que", "antes de", "antes del"], ChoiceWord::Bound(Beyond::Earlier)),
    (
        &[
            "mas tarde",
            "mas adelante",
            "despues",
            "muy temprano",
            "demasiado temprano",
            "muy pronto",
            "demasiado pronto",
        ],
        ChoiceWord::Request(Beyond::Later),
    ),
    (&["mas temprano", "mas pronto", "antes", "muy tarde", "demasiado tarde"], ChoiceWord::Request(Beyond::Earlier)),
    (
        &["otro", "otra", "otros", "otras", "mas opciones", "algo mas", "diferente", "distinto", "distinta"],
        ChoiceWord::Request(Beyond::Other),
    ),
    (
        &[
            "cualquiera de los dos",
            "cualquiera de las dos",
            "cualquiera",
            "cualquier hora",
            "me da igual",
            "me da lo mismo",
            "da igual",
            "no importa",
            "no me importa",
            "el que sea",
            "la que sea",
        ],
        ChoiceWord::Whichever,
    ),
    (&["ambos", "ambas", "los dos"], ChoiceWord::Every(Some(2))),
    (&["los tres"], ChoiceWord::Every(Some(3))),
    (&["los demas", "las demas", "el resto"], ChoiceWord::Every(None)),
    (&["todos", "todas"], ChoiceWord::Every(None)),
    (&["ninguno de los dos", "ninguna de las dos", "ninguno", "ninguna"], ChoiceWord::Nothing),
    (&["y tambien", "y ademas", "y", "e", "&", "ademas de", "junto con"], ChoiceWord::And),
];

word_list! { stands_for_choice: "opcion" "cita" "hora" "horario" "turno" }
word_list! { joins_parts: "a" "al" "de" "del" "en" "con" "para" "por" "el" "la" "las" "los" "doctor" "doctora" "dr" "dra" "termina" "acaba" "-" "(" ")" }
word_list! {
    /// Known words that leave it open whether the choice beside them is wanted, or is the one meant.
    unsettles: "o" "u" "quiza" "quizas" "tal" "hasta" "desde" "entre" "cerca" "temprano" "tarde" "ya" "normalmente" "mas" "muy"
}

pub(super) fn word(reply: &Utterance, at: usize) -> Parsed<ChoiceWord> {
    let ranked = rank(reply, at).map(|(rank, end)| (ChoiceWord::Rank(rank), end));
    ranked.or_else(|| phrase(reply, at)).or_else(|| Some((plain_word(reply, at)?, at + 1)))
}

#[rustfmt::skip]
const PUTS_OFF: &[&str] = &[
    "aviso", "avisar", "avisarle", "avisarles", "llamo", "llamar", "llamarle", "llamarles", "decido", "decidir", "confirmo",
    "confirmar", "le digo", "decirle", "lo pienso",
];

fn phrase(reply: &Utterance, at: usize) -> Parsed<ChoiceWord> {
    let follows_number = reply.class(back(at, 1)).is_number() || reply.word_before(at) == "una";
    match reply.word(at) {
        "y" if follows_number
            && (reply.class(at + 1).is_number() || reply.is_any(at + 1, &["media", "medio", "cuarto"])) =>
        {
            None
        }
        // "Le aviso más tarde" asks for no later offer.
        "mas" | "despues" | "luego" if reply.holds(at.saturating_sub(4)..at, PUTS_OFF) => None,
        // "La otra" is on the list.
        "otro" | "otra" if lexicon::is_article(reply.word_before(at)) => None,
        // "Las dos" is two o'clock only after a preposition, or before minutes or a part of the day.
        "las"
            if reply.is(at + 1, "dos")
                && !lexicon::is_preposition(reply.word_before(at))
                && !reply.is_any(at + 2, &["y", "de", "pm", "p", "menos", "en", ":"]) =>
        {
            Some((ChoiceWord::Every(Some(2)), at + 2))
        }
        "manana" | "tarde" | "noche" if clock::day_part(reply, at).is_some() => {
            let (from, until) = [("manana", (0, 12)), ("tarde", (12, 21))]
                .into_iter()
                .find(|(name, _)| reply.is(at, name))
                .map_or((19, 24), |(_, hours)| hours);
            Some((ChoiceWord::PartOfDay(from, until), at + 1))
        }
        _ => PHRASES.iter().find_map(|&(phrases, word)| Some((word, reply.any_phrase(at, phrases)?))),
    }
}

fn rank(reply: &Utterance, at: usize) -> Parsed<Rank> {
    let start = reply.skip_any(at, &["el", "la", "lo"]);
    let said = |phrases: &[&str]| reply.any_phrase(start, phrases).filter(|_| start > at);
    let in_time = |is_latest| Rank::InTime { is_latest, of_two: false };
    let place = |(nth, end): (u32, usize)| (Rank::Place(Position::Nth(nth as usize)), end);
    let soonest = reply.any_phrase(at, &["lo antes posible", "cuanto antes", "lo mas pronto posible"]).or_else(|| {
        said(&[
            "primera disponible",
            "primero disponible",
            "primera que haya",
            "mas temprano",
            "mas temprana",
            "mas pronto",
            "mas proxima",
            "mas cercana",
            "de mas temprano",
        ])
    });
    let (rank, end) = match reply.word(start) {
        _ if let Some(end) = soonest => (in_time(false), end),
        _ if let Some(end) = said(&["mas tarde", "mas tardia", "de mas tarde"]) => (in_time(true), end),
        _ if let Some(end) = said(&["del medio", "de en medio", "de enmedio"]) => (Rank::Middle, end),
        _ if let Some((count, end)) = number::small(reply, at + 1).filter(|_| reply.is_any(at, &["los", "las"]))
            && reply.is_any(end, &["primeros", "primeras", "ultimos", "ultimas"]) =>
        {
            (Rank::Several { count: count as usize, are_last: reply.word(end).starts_with('u') }, end + 1)
        }
        // Of the hours, only one o'clock takes "la".
        _ if reply.is(at, "la") && matches!(reply.class(start), Class::Small(2..)) => {
            place(number::small(reply, start)?)
        }
        "penultimo" | "penultima" => (Rank::NextToLast, start + 1),
        "numero" | "opcion" => return number::small(reply, start + 1).map(place),
        "ultimo" | "ultima" => (Rank::Place(Position::Last), start + 1),
        // "Un segundo" is a moment, "y cuarto" is minutes, and "primero de mayo" a date.
        _ if reply.is_any(back(at, 1), &["un", "y", "menos"])
            || matches!(reply.class(reply.skip(start + 1, "de")), Class::Month(_)) =>
        {
            return None;
        }
        _ => number::ordinal(reply, start).map(place)?,
    };
    Some((rank, end + usize::from(stands_for_choice(reply.word(end)))))
}

fn plain_word(reply: &Utterance, at: usize) -> Option<ChoiceWord> {
    let word = reply.word(at);
    let is_known = lexicon::is_function_word(word) || everyday::is_known(word) || everyday::approves(word);
    match word {
        _ if (reply.is_letters(at) && clause::opens_question(reply, at))
            || matches!(word, "hay" | "algo" | "tiene" | "tienen" | "tienes" | "tendra")
            || matches!(word, "dijo" | "dice" | "dijiste" | "repita" | "repite")
            || (word == "?" && !reply.holds(reply.all(), &["puedo", "puede", "podria", "que tal"])) =>
        {
            Some(ChoiceWord::Enquiry)
        }
        _ if joins_parts(word) => Some(ChoiceWord::Joiner),
        // In "no, el martes" the no is about what was said before.
        "no" => (at == 0 && clause::stands_alone(reply, at)).then_some(ChoiceWord::Harmless),
        "si" => yes_no::is_yes(reply, at).then_some(ChoiceWord::Harmless),
        "queda" | "quedan" if !everyday::approves(reply.word(at + 1)) => None,
        // "El otro martes" is often next week's.
        "otro" | "otra" if day::weekday_name(reply, at + 1).is_some() => None,
        "tengo" | "tenemos" | "tenia" | "era" | "manana" | "hoy" => None,
        _ => (is_known && !unsettles(word)).then_some(ChoiceWord::Harmless),
    }
}

pub(super) fn request_label(request: Beyond) -> &'static str {
    match request {
        Beyond::Later => "algo más tarde",
        Beyond::Earlier => "algo más temprano",
        Beyond::Other => "otra cosa",
    }
}
