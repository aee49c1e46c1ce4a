//! Yes and no. "Si" is also "if" and "no" is also "not", so each is an answer only where the next word lets it be.

use super::{clause, consent, everyday, lexicon};
use crate::language::interface::{Answer, AnswerTo, Class, TokenSpan, Traits, Utterance, back};

const YESES: &[&str] = &[
    "claro que si",
    "por supuesto",
    "desde luego",
    "como no",
    "por que no",
    "porque no",
    "no hay problema",
    "no hay ningun problema",
    "ningun problema",
    "sin problema",
    "sin problemas",
    "sin duda",
    "no faltaba mas",
    "faltaria mas",
    "afirmativo",
    "verdadero",
    "sip",
    "sii",
    "siii",
    "simon",
];

const APPROVALS: &[&str] = &[
    "de acuerdo",
    "esta bien",
    "muy bien",
    "todo bien",
    "me parece bien",
    "me va bien",
    "me viene bien",
    "suena bien",
    "asi es",
    "eso es",
    "eso mismo",
    "ese mismo",
    "esa misma",
    "con gusto",
    "con mucho gusto",
    "me encantaria",
    "me gustaria",
    "me sirve",
    "me conviene",
    "me late",
    "ya esta",
    "claro",
    "vale",
    "ok",
    "okay",
    "okey",
    "correcto",
    "correcta",
    "exacto",
    "exactamente",
    "efectivamente",
    "en efecto",
    "cierto",
    "perfecto",
    "genial",
    "estupendo",
    "excelente",
    "fenomenal",
    "adelante",
    "dale",
    "andale",
    "orale",
    "sale",
    "venga",
    "va",
    "listo",
    "hecho",
    "seguro",
    "obvio",
    "obviamente",
    "definitivamente",
    "absolutamente",
    "acepto",
    "confirmo",
    "confirmado",
    "autorizo",
    "confirmelo",
    "confirmela",
    "hagalo",
    "hazlo",
    "proceda",
    "aja",
    "bien",
];

const REFUSALS: &[&str] = &[
    "claro que no",
    "por supuesto que no",
    "desde luego que no",
    "para nada",
    "de ninguna manera",
    "de ningun modo",
    "en absoluto",
    "ni hablar",
    "ni de broma",
    "ni de chiste",
    "ni en suenos",
    "ni loco",
    "ni loca",
    "ni pensarlo",
    "que va",
    "negativo",
    "falso",
    "incorrecto",
    "incorrecta",
    "esta mal",
    "esta equivocado",
    "nop",
    "nel",
    "noo",
    "nooo",
    "nunca",
    "jamas",
    "tampoco",
    "me niego",
    "en otro momento",
    "no creo",
];

const HEDGES: &[&str] = &[
    "no se",
    "no lo se",
    "no sabria",
    "no estoy seguro",
    "no estoy segura",
    "no estoy muy",
    "ni idea",
    "quiza",
    "quizas",
    "tal vez",
    "a lo mejor",
    "puede ser",
    "puede que",
    "depende",
    "posiblemente",
    "probablemente",
    "mas o menos",
    "quien sabe",
    "no me acuerdo",
    "no recuerdo",
    "me da igual",
];

word_list! {
    /// What a "no" refuses when it stands before them.
    is_refusable:
    "quiero" "queremos" "deseo" "necesito" "necesitamos" "acepto" "confirmo" "autorizo" "interesa" "gusta" "gustaria" "conviene" "sirve" "vale" "hace"
    "necesario" "correcto" "correcta" "cierto" "verdad" "bien" "acuerdo" "asi" "eso" "ese" "esa" "exactamente" "todavia" "aun" "ahora" "hoy" "momento"
    "haga" "hagas" "realmente" "nada" "ninguno" "ninguna"
}

word_list! { echoes_question: "tengo" "tenemos" "soy" "estoy" "he" "puedo" "quiero" "llevo" }

pub(super) fn answer_to(reply: &Utterance, to: AnswerTo) -> Option<Answer> {
    let (traits, prompt) = match to {
        AnswerTo::Check => (None, ""),
        AnswerTo::Prompt(traits, prompt) => (Some(traits), prompt),
        AnswerTo::NameAt(at) => return beside(reply, at),
    };
    let question =
        Utterance::in_language(if reply.question().is_empty() { prompt } else { reply.question() }, reply.language());
    let answer = consent::closing(reply, &question).or_else(|| {
        let answer = answer(reply, &question, traits)?;
        (!answer.yes || consent::is_plain(reply, &answer, &question)).then_some(answer)
    });
    answer.map(|answer| Answer { is_qualified: consent::is_qualified(reply), ..answer })
}

fn found(yes: bool, span: TokenSpan, is_plain: bool) -> Option<Answer> {
    Some(Answer { yes, span, is_plain, is_qualified: false })
}

fn answer(reply: &Utterance, question: &Utterance, traits: Option<&Traits>) -> Option<Answer> {
    let whole = reply.trim(reply.all());
    if whole.len() == 1 && reply.is_any(whole.start, &["1", "s", "0", "n"]) {
        return found(reply.is_any(whole.start, &["1", "s"]), whole, true);
    }
    let is_minded = traits.is_some_and(|traits| traits.asks_if_minded);
    if reply.holds(reply.all(), &["no me importa", "no me molesta"]) {
        return found(false, whole, false).filter(|_| is_minded);
    }
    if is_hedged(reply) {
        return None;
    }
    let (mut answer, mut at, mut is_split) = (None::<Answer>, 0, false);
    while at < reply.len() {
        let Some(next) = answer_at(reply, at, question).filter(|_| !is_in_question(reply, at)) else {
            at += 1;
            continue;
        };
        at = next.span.end;
        answer = match answer {
            Some(first) if first.yes == next.yes => Some(Answer { is_plain: first.is_plain || next.is_plain, ..first }),
            Some(first) if reply.holds(first.span.end - 1..next.span.start, clause::REPAIRS) => {
                is_split = false;
                Some(next)
            }
            // "Vale, no" refuses, where "no, está bien" may do either.
            Some(first) if !first.is_plain && !next.yes => Some(next),
            Some(first) => {
                is_split = true;
                Some(first)
            }
            None => Some(next),
        };
    }
    // Asked whether all is right, a request for a change is a no.
    let asks_for_change = || traits.is_some_and(|traits| traits.is_confirmation) && consent::asks_for_change(reply);
    let answer = answer.or_else(|| found(false, reply.all(), false).filter(|_| asks_for_change()));
    // To "¿Le importa?", words of agreement mean that the speaker does not.
    let is_unclear = |answer: &Answer| is_minded && answer.yes && !reply.is(answer.span.start, "si");
    answer.filter(|answer| !is_split && !is_unclear(answer))
}

/// A hedge after a plain no only puts the matter off: "no, tal vez luego".
fn is_hedged(reply: &Utterance) -> bool {
    let is_hedge = |at: usize| {
        reply.any_phrase(at, HEDGES).is_some() && reply.any_phrase(at, &["no se preocupe", "no se moleste"]).is_none()
    };
    let start = reply.trim(reply.all()).start;
    let is_put_off = reply.is(start, "no")
        && clause::stands_alone(reply, start)
        && reply.holds(reply.all(), &["luego", "despues", "mas tarde", "otro dia", "mas adelante", "otra"]);
    reply.all().any(is_hedge) && !is_put_off
}

/// "¿Sí?" answers a phone, and ", ¿no?" asks for agreement. "¿Por qué no?" does agree.
fn is_in_question(reply: &Utterance, at: usize) -> bool {
    const REACH: usize = 12;
    let mark = (at..reply.len()).take(REACH).find(|&at| reply.is_punctuation(at));
    mark.is_some_and(|mark| reply.is(mark, "?")) && reply.any_phrase(at, &["por que no", "como no"]).is_none()
}

fn answer_at(reply: &Utterance, at: usize, question: &Utterance) -> Option<Answer> {
    let ends_phrase = |end: &usize| {
        !lexicon::may_be_noun(reply, *end)
            || everyday::is_known(reply.word(*end))
            || reply.any_phrase(*end, APPROVALS).is_some()
    };
    if reply.phrase_before(at, &["en vez de", "en lugar de"]).is_some() {
        return None;
    }
    if let Some(end) = reply.any_phrase(at, REFUSALS) {
        let is_denied = clause::is_negated(reply, at) && reply.class(at) != Class::Negation;
        let has_own_subject = reply.is_word(end)
            && (reply.class(at) == Class::Negation || reply.is_any(at, &["no", "que"]))
            && !reply.is_filler(end)
            && !is_echo(reply, end, question);
        return found(false, at..end, true).filter(|_| !is_denied && !has_own_subject);
    }
    // "¿Por qué no el viernes?" and "como no tengo coche" agree to nothing.
    let is_whole_idiom = |end: &usize| !reply.is(end - 1, "no") || !reply.is_word(*end) || reply.is_filler(*end);
    if let Some(end) = reply.any_phrase(at, YESES).filter(is_whole_idiom) {
        return found(true, at..end, true);
    }
    match reply.word(at) {
        "si" => found(true, at..at + 1, true).filter(|_| is_yes(reply, at) || is_echo(reply, at + 1, question)),
        "no" => found(false, at..refusal_end(reply, at, question)?, true),
        _ => {
            let end = reply.any_phrase(at, APPROVALS).filter(ends_phrase)?;
            // "Estoy bien" and "así está bien" decline an offer as often as they accept one, and "va a llover" is no "va".
            let lead = (0..at).rev().take(4).take_while(|&at| !reply.ends_clause(at));
            let is_about_the_offer = lead.clone().all(|at| {
                !reply.is_word(at)
                    || reply.is_function_word(at)
                        && !reply.is_any(at, &["estoy", "asi", "mas", "un", "el", "mi", "de", "por"])
                    || reply.is_any(at, &["parece", "suena", "creo", "totalmente", "completamente"])
            }) || reply.phrase(back(at, 1), "estoy de acuerdo").is_some();
            let is_verb = reply.is_any(at, &["va", "sale", "venga", "vale", "me", "seguro", "hecho"])
                && reply.is_word(end)
                && !reply.is_filler(end)
                && reply.any_phrase(end, APPROVALS).is_none()
                && !reply.is(at, "vale")
                && !reply.is(end - 1, "bien");
            let is_content = reply.is(end - 1, "bien")
                && (reply.is(end, "asi") || (end == at + 1 && reply.is(reply.skip(end, ","), "gracias")));
            found(true, at..end, false)
                .filter(|_| is_about_the_offer && !is_content && !is_verb && !clause::is_negated(reply, at))
        }
    }
}

/// Whether "si" is a yes: it has its accent, or what follows it can be no condition.
pub(super) fn is_yes(reply: &Utterance, at: usize) -> bool {
    const AFTER_YES: &[&str] = &[
        "senor",
        "senora",
        "senorita",
        "muchas",
        "quiero",
        "tengo",
        "soy",
        "estoy",
        "lo quiero",
        "lo tengo",
        "lo soy",
        "lo confirmo",
        "me interesa",
        "necesito",
        "deseo",
        "es correcto",
        "todo",
        "pero",
        "y",
        "como no",
        "que",
    ];
    let next = at + 1;
    !reply.raw(at).is_ascii()
        || !reply.is_word(next)
        || reply.is_filler(next)
        || reply.word_before(at) == "que"
        || [AFTER_YES, APPROVALS, YESES].iter().any(|phrases| reply.any_phrase(next, phrases).is_some())
}

/// Where the refusal that this "no" opens ends. "No entiendo" and "no le oigo" refuse nothing.
fn refusal_end(reply: &Utterance, at: usize, question: &Utterance) -> Option<usize> {
    if clause::stands_alone(reply, at) {
        return Some(at + 1);
    }
    let is_link = |at: &usize| {
        reply.is_any(
            *at,
            &[
                "me", "nos", "lo", "la", "le", "es", "esta", "estoy", "de", "por", "el", "parece", "va", "viene",
                "del", "todo", "muchas",
            ],
        )
    };
    let head = (at + 1..at + 5).find(|at| !is_link(at))?;
    let is_refusal = is_refusable(reply.word(head))
        || is_echo(reply, head, question)
        || reply.is_filler(head)
        || !reply.is_word(head);
    // A recogniser leaves out the comma of "no, el martes" and of "no, dije cuatro".
    let is_correction = at == reply.trim(reply.all()).start
        && (reply.class(head).is_number()
            || matches!(reply.class(head), Class::Weekday(_))
            || reply.is_any(head, &["a", "para", "son", "somos", "dije", "manana", "yo", "prefiero", "mi", "con"]));
    match () {
        _ if is_correction => Some(at + 1),
        _ => (is_refusal && !reply.is_any(head + 1, &["idea", "claro"])).then_some(if reply.is_word(head) {
            head + 1
        } else {
            head
        }),
    }
}

/// Whether the word answers in the question's own verb: "¿Fuma?", "no fumo".
fn is_echo(reply: &Utterance, at: usize, question: &Utterance) -> bool {
    let stem = lexicon::stem(reply.word(at));
    let is_asked = |stem: &str| {
        question.all().any(|at| !question.is_function_word(at) && lexicon::stem(question.word(at)) == stem)
    };
    let object = reply.skip_any(at + 1, &["un", "una", "ningun", "ninguna"]);
    is_asked(stem)
        || (echoes_question(reply.word(at))
            && (!lexicon::may_be_noun(reply, object) || is_asked(lexicon::stem(reply.word(object)))))
}

/// A yes or no beside a word of a field's name: "sin seguro", "con desayuno", "seguro: sí".
fn beside(reply: &Utterance, at: usize) -> Option<Answer> {
    if reply.is_any(back(at, 1), &["sin", "con"]) {
        return found(reply.is(at - 1, "con"), at - 1..at + 1, true).filter(|_| !clause::is_negated(reply, at - 1));
    }
    let after = reply.skip(at + 1, ":");
    found(reply.is(after, "si"), at..after + 1, true)
        .filter(|_| reply.is_any(after, &["si", "no"]) && clause::stands_alone(reply, after))
}

/// Whether a word of agreement starts here.
pub(super) fn agrees_at(reply: &Utterance, at: usize) -> bool {
    [YESES, APPROVALS].iter().any(|phrases| reply.any_phrase(at, phrases).is_some())
        || (reply.is(at, "si") && is_yes(reply, at))
}

/// Whether this token lies inside an idiom of agreement, such as the "no" of "cómo no".
pub(super) fn is_in_idiom(reply: &Utterance, at: usize) -> bool {
    (at.saturating_sub(2)..=at).any(|start| reply.any_phrase(start, YESES).is_some_and(|end| end > at))
        || reply.phrase(at, "no se preocupe").is_some()
}
