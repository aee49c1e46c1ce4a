//! The words for people who are named one by one, "mi mujer, mis dos hijos y yo", and for counts with no number.

use super::{cues, everyday, lexicon};
use crate::language::interface::{Amount, Candidate, Class, Counted, Meaning, TokenSpan, Utterance};
use crate::language::shared::party::{PartyMember, PartyWords, UNCOUNTED, Who, whole_number};

pub(super) const WORDS: PartyWords = PartyWords {
    member,
    may_add_someone: |reply, at| {
        reply.is_any(at, &["quiza", "quizas", "tal", "puede"])
            || (lexicon::may_be_noun(reply, at)
                && !everyday::is_known(reply.word(at))
                && cues::counted(reply.word(at)).is_none())
    },
    is_verb: |word| lexicon::is_auxiliary(word) || everyday::is_verb(word),
    joiners: &[
        "y tambien",
        "y ademas",
        "y",
        "e",
        "mas",
        "+",
        "junto con",
        "con",
        "ademas de",
        "aparte de",
        "sin contarme a",
        "sin incluirme a",
        "sin contar a",
        "sin contar",
    ],
    adding: &["y", "mas"],
    including: &["incluyendo", "incluido", "incluida", "incluidos", "contando", "ellos", "cuales"],
    adults: &["adulto", "adultos", "adultas"],
    further: &["adulto", "adultos", "adultas", "mas", "otro", "otra", "otros", "otras"],
    whole_parties: &["invitados", "padres"],
    bringing: &["con"],
    speaker_alone: &["voy", "ire", "vengo", "viajo", "yo", "llego"],
    not_alone: &["somos", "vamos", "para", "personas", "adultos"],
    // Spanish drops the subject, so "yo" in a list is always one of the party.
    subject: "-",
    with: "con",
    couples: "parejas",
};

word_list! { names_child: "nin" "hij" "beb" "nen" "cri" "chic" "menor" "pequ" "pequen" "niet" "gemel" "melliz" "adolescent" "infant" "chamac" }

word_list! { names_anyone: "person" "adult" "pasajer" "viajer" "comensal" "huesped" }

word_list! { names_companion:
    "espos" "mujer" "marid" "parej" "novi" "madr" "padr" "mam" "pap" "herman" "prim" "tio" "tia" "sobrin" "abuel" "suegr" "cunad" "amig" "companer"
    "coleg" "jef" "client" "vecin" "acompanant" "invitad" "cuidador" "senor" "soci" "yern" "nuer"
}

pub(super) fn is_child(word: &str) -> bool {
    // "Dos chicas" may be grown women, and "dos pequeñas" pizzas.
    names_child(lexicon::stem(word)) && !matches!(lexicon::stem(word), "chic" | "pequen")
}

fn who(word: &str) -> Option<Who> {
    match lexicon::stem(word) {
        stem if names_child(stem) => Some(Who::Child),
        stem if names_anyone(stem) => Some(Who::Anyone),
        "hombr" | "mayor" | "estudiant" | "jubilad" => Some(Who::Adult),
        stem if names_companion(stem) || names_group(word) => Some(Who::Companion),
        "perr" | "perrit" | "gat" | "mascot" => Some(Who::Pet),
        _ => None,
    }
}

word_list! { names_group: "familia" "familias" "equipo" "grupo" "clase" }

/// A noun needs a number or a determiner before it, unless it `follows_joiner`: "mi hijo e hija".
fn member(reply: &Utterance, found: &[Candidate], at: usize, follows_joiner: bool) -> Option<PartyMember> {
    let word = reply.word(at);
    let is_owned = lexicon::is_possessive(word);
    let member = |end, count, who, has_noun| Some(PartyMember { span: at..end, count, who, is_owned, has_noun });
    let is_me = word == "mi" && !lexicon::may_be_noun(reply, at + 1) && !reply.class(at + 1).is_number();
    if is_me || reply.any_phrase(at, &["yo", "conmigo"]).is_some() {
        return member(at + 1, 1.0, Who::Speaker, true);
    }
    let is_one = matches!(word, "un" | "una" | "otro" | "otra");
    let start = at
        + usize::from(
            is_owned || matches!(word, "el" | "la" | "los" | "las" | "unos" | "unas" | "otros" | "otras" | "nosotros"),
        );
    let number = whole_number(found, start).or(is_one.then_some((1.0, at + 1)));
    let (number, start) = number.map_or((None, start), |(number, end)| (Some(number), end));
    if start == at && !follows_joiner {
        return None;
    }
    let noun = reply.word(start);
    if let Some(who) = who(noun) {
        let count = match (noun, number) {
            _ if who == Who::Pet => 0.0,
            _ if names_group(noun) => UNCOUNTED,
            ("pareja" | "parejas", Some(number)) => 2.0 * number,
            (_, Some(number)) => number,
            ("padres" | "papas" | "suegros" | "gemelos" | "gemelas" | "mellizos", None) => 2.0,
            _ if noun.ends_with('s') => UNCOUNTED,
            _ => 1.0,
        };
        let end = reply.skip_any(
            start + 1,
            &["mas", "pequeno", "pequena", "pequenos", "pequenas", "mayor", "mayores", "mio", "mia", "mios"],
        );
        // An age counts nobody: "un niño de 5 años".
        let age = reply
            .phrase(end, "de")
            .and_then(|age| whole_number(found, age))
            .map(|(_, end)| reply.skip_any(end, &["anos", "ano", "meses"]));
        return member(age.unwrap_or(end), count, who, true);
    }
    let is_noun = lexicon::may_be_noun(reply, start) && !everyday::is_verb(noun);
    match number {
        _ if cues::counted(noun).is_some() || (is_noun && everyday::is_known(noun)) => None,
        Some(number) if is_noun => member(start + 1, number, Who::Unknown, true),
        Some(number) => member(
            start + usize::from(noun == "mas" && !reply.is_word(start + 1)),
            number,
            Who::Anyone,
            word == "nosotros",
        ),
        None if is_noun && (is_owned || reply.is_capitalised(start)) => {
            member(start + 1, if is_owned && word.ends_with('s') { UNCOUNTED } else { 1.0 }, Who::Unknown, true)
        }
        None => None,
    }
}

/// "Ninguno" is 0, "sin niños" is no children, and "solo yo" is one person.
pub(super) fn implied_count(reply: &Utterance, counts: &[Counted], is_asked: bool) -> Option<Candidate> {
    let lacks = |at: usize| {
        let noun = reply.any_phrase(at, &["sin", "ningun", "ninguna", "no llevo", "no tengo", "no hay"])?;
        let counted = cues::counted(reply.word(noun))?;
        (matches!(counted, Counted::Children | Counted::Bags | Counted::Stops) && counts.contains(&counted))
            .then_some(at..noun + 1)
    };
    let none = |at: usize| {
        (is_asked && reply.is_any(at, &["ninguno", "ninguna"]) && !lexicon::may_be_noun(reply, at + 1))
            .then_some(at..at + 1)
    };
    let nothing = reply.all().find_map(|at| lacks(at).or_else(|| none(at))).map(|words| (words, 0.0));
    let alone =
        || only_the_speaker(reply).filter(|_| is_asked && counts.contains(&Counted::People)).map(|words| (words, 1.0));
    let (words, value) = nothing.or_else(alone)?;
    Some(Candidate::new(words, Meaning::Amount(Amount { value, is_money: false, unit: None }, None)))
}

fn only_the_speaker(reply: &Utterance) -> Option<TokenSpan> {
    const PHRASES: &[&str] = &[
        "solo yo",
        "yo solo",
        "yo sola",
        "solamente yo",
        "nada mas yo",
        "yo nada mas",
        "nomas yo",
        "yo nomas",
        "solo para mi",
        "para mi solo",
        "para mi sola",
        "voy solo",
        "voy sola",
        "ire solo",
        "ire sola",
    ];
    let has_company =
        reply.holds(reply.all(), &["y", "con", "+"]) || reply.all().any(|at| reply.class(at) == Class::Negation);
    reply
        .all()
        .find_map(|at| Some(at..reply.any_phrase(at, PHRASES)?))
        .filter(|words| !has_company && !lexicon::may_be_noun(reply, words.end))
}
