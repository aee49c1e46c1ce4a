//! The closed classes of Spanish words.

use chrono::Weekday;

use crate::language::interface::{Class, Utterance, WordKind};

pub(super) const MONTHS: [&str; 12] = [
    "enero",
    "febrero",
    "marzo",
    "abril",
    "mayo",
    "junio",
    "julio",
    "agosto",
    "septiembre",
    "octubre",
    "noviembre",
    "diciembre",
];

pub(super) fn classify(word: &str) -> Class {
    match word {
        _ if is_negation(word) => Class::Negation,
        _ => cardinal(word)
            .or_else(|| rank(word).map(Class::Ordinal))
            .or_else(|| calendar_word(word))
            .unwrap_or(Class::Other),
    }
}

/// "Un" and "una" are left out, since they are more often articles.
fn cardinal(word: &str) -> Option<Class> {
    if let Some(unit) = word.strip_prefix("veinti").or_else(|| word.strip_prefix("venti")) {
        return unit_named(unit).map(|unit| Class::Small(20 + unit));
    }
    if let Some(unit) = word.strip_prefix("dieci") {
        return unit_named(unit).filter(|&unit| unit > 5).map(|unit| Class::Small(10 + unit));
    }
    if let Some(count) = word.strip_suffix("ientos").or_else(|| word.strip_suffix("ientas")) {
        return Some(Class::Hundreds(match count {
            "dosc" | "doc" => 2,
            "tresc" | "trec" => 3,
            "cuatroc" => 4,
            "quin" => 5,
            "seisc" | "seic" => 6,
            "setec" | "sietec" => 7,
            "ochoc" => 8,
            "novec" | "nuevec" => 9,
            _ => return None,
        }));
    }
    Some(match word {
        "un" | "una" => return None,
        "cero" => Class::Small(0),
        "diez" => Class::Small(10),
        "once" => Class::Small(11),
        "doce" => Class::Small(12),
        "trece" => Class::Small(13),
        "catorce" => Class::Small(14),
        "quince" => Class::Small(15),
        "veinte" => Class::Tens(20),
        "treinta" => Class::Tens(30),
        "cuarenta" => Class::Tens(40),
        "cincuenta" => Class::Tens(50),
        "sesenta" => Class::Tens(60),
        "setenta" => Class::Tens(70),
        "ochenta" => Class::Tens(80),
        "noventa" => Class::Tens(90),
        "cien" | "ciento" => Class::Hundreds(1),
        "mil" => Class::Scale(3),
        "millon" | "millones" => Class::Scale(6),
        "millardo" | "millardos" => Class::Scale(9),
        "billon" | "billones" => Class::Scale(12),
        "trillon" | "trillones" => Class::Scale(18),
        _ => Class::Small(unit_named(word)?),
    })
}

/// One to nine.
pub(super) fn unit_named(word: &str) -> Option<u8> {
    Some(match word {
        "un" | "uno" | "una" => 1,
        "dos" => 2,
        "tres" => 3,
        "cuatro" => 4,
        "cinco" => 5,
        "seis" => 6,
        "siete" => 7,
        "ocho" => 8,
        "nueve" => 9,
        _ => return None,
    })
}

/// An ordinal in the singular, of either gender.
pub(super) fn rank(word: &str) -> Option<u8> {
    Some(match word.strip_suffix(['o', 'a']).or(matches!(word, "primer" | "tercer").then_some(word))? {
        "primer" => 1,
        "segund" => 2,
        "tercer" => 3,
        "cuart" => 4,
        "quint" => 5,
        "sext" => 6,
        "septim" | "setim" => 7,
        "octav" => 8,
        "noven" => 9,
        "decim" => 10,
        "undecim" => 11,
        "duodecim" => 12,
        "vigesim" => 20,
        "trigesim" => 30,
        _ => return None,
    })
}

fn calendar_word(word: &str) -> Option<Class> {
    Some(match word {
        "lunes" | "lun" => Class::Weekday(Weekday::Mon),
        "martes" => Class::Weekday(Weekday::Tue),
        "miercoles" | "mie" | "mierc" => Class::Weekday(Weekday::Wed),
        "jueves" | "jue" => Class::Weekday(Weekday::Thu),
        "viernes" | "vie" => Class::Weekday(Weekday::Fri),
        "sabado" | "sab" => Class::Weekday(Weekday::Sat),
        "domingo" | "dom" => Class::Weekday(Weekday::Sun),
        "setiembre" | "sept" => Class::Month(9),
        _ => {
            let is_named = |month: &str| month == word || (word.len() == 3 && month.starts_with(word));
            Class::Month((1..).zip(MONTHS).find(|(_, month)| is_named(month))?.0)
        }
    })
}

word_list! { is_negation: "no" "nunca" "jamas" "tampoco" "ni" "sin" "excepto" "salvo" }

word_list! { pub(super) is_hesitation: "eh" "ehh" "em" "emm" "ehm" "mm" "mmm" "hm" "hmm" "um" "ah" "ay" "pues" }

word_list! { is_other_filler:
    "bueno" "hola" "oh" "ok" "okay" "okey" "vale" "si" "claro" "oiga" "oye" "mire" "mira" "favor" "porfa" "porfavor"
    "gracias" "entonces" "aja"
}

pub(super) fn is_filler(word: &str) -> bool {
    is_hesitation(word) || is_other_filler(word)
}

word_list! { pub(super) is_article: "el" "la" "los" "las" "un" "una" "unos" "unas" }

word_list! { pub(super) is_possessive: "mi" "mis" "tu" "tus" "su" "sus" "nuestro" "nuestra" "nuestros" "nuestras" }

word_list! { is_other_determiner:
    "este" "esta" "estos" "estas" "ese" "esa" "esos" "esas" "aquel" "aquella" "algun" "alguna" "algunos" "algunas"
    "cada" "cualquier" "otro" "otra" "otros" "otras" "todo" "toda" "todos" "todas"
}

pub(super) fn is_determiner(word: &str) -> bool {
    is_article(word) || is_possessive(word) || is_other_determiner(word)
}

word_list! { pub(super) is_preposition:
    "a" "al" "de" "del" "en" "con" "por" "para" "pa" "desde" "hasta" "hacia" "entre" "sobre" "tras" "durante" "segun"
    "antes" "despues" "dentro" "cerca" "alrededor" "como"
}

word_list! { pub(super) is_pronoun:
    "yo" "me" "te" "se" "le" "les" "lo" "nos" "usted" "ustedes" "ella" "ellos" "ellas" "nosotros" "nosotras" "eso"
    "esto" "conmigo"
}

word_list! { pub(super) is_auxiliary:
    "es" "son" "soy" "somos" "era" "eran" "fue" "fueron" "sera" "seran" "sere" "seremos" "seria" "serian" "seriamos" "sea" "ser"
    "estoy" "estamos" "estan" "estaba" "estare" "estaremos" "estaria" "estar" "he" "ha" "han" "hemos" "hay" "habia" "voy" "va"
    "vamos" "van" "puedo" "puede" "puedes" "pueden" "podemos" "podria" "podrias" "podriamos" "debe" "deberia"
}

word_list! { pub(super) is_question_word:
    "cual" "cuales" "cuanto" "cuanta" "cuantos" "cuantas" "cuando" "donde" "adonde" "quien" "quienes"
}

word_list! { is_other_function_word:
    "y" "e" "o" "u" "pero" "sino" "que" "porque" "aunque" "tambien" "solo" "solamente" "unicamente" "nomas" "ya" "ahora"
    "aqui" "ahi" "alli" "asi" "no" "muy" "mas" "mucho" "muchas" "tan" "mejor" "quiza" "quizas" "perdon" "disculpe"
    "disculpa" "perdone" "perdona" "ademas" "incluso"
}

/// A word that carries grammar rather than a subject.
pub(super) fn is_function_word(word: &str) -> bool {
    is_determiner(word)
        || is_preposition(word)
        || is_pronoun(word)
        || is_auxiliary(word)
        || is_question_word(word)
        || is_other_function_word(word)
        || is_filler(word)
}

word_list! { pub(super) names_other_number:
    "pedido" "orden" "seguimiento" "referencia" "ticket" "factura" "paquete" "envio" "serie" "reserva" "localizador" "imei" "iban"
    "poliza" "expediente" "caso" "cupon"
}

pub(super) fn word_kind(word: &str) -> WordKind {
    match word {
        // "Por favor" is a filler as a whole, and no reply turns on "por" alone.
        _ if is_filler(word) || word == "por" => WordKind::Filler,
        "y" | "muchas" | "perdon" | "disculpe" | "disculpa" | "perdone" | "perdona" => WordKind::Courtesy,
        _ if is_function_word(word) => WordKind::Grammar,
        _ => WordKind::Content,
    }
}

word_list! {
    /// Words that often come straight after a value without being what it counts or names.
    pub(super) is_comment:
    "bien" "perfecto" "exacto" "exactos" "exactamente" "justo" "justos" "aproximadamente" "aprox" "total" "mismo" "misma"
    "hoy" "manana" "ayer" "pasado" "temprano" "menos" "digo" "creo" "senor" "senora" "senorita" "nada" "tal"
}

/// Whether the token could be a noun that the word before it counts or describes.
pub(super) fn may_be_noun(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    (reply.class(at) == Class::Other || word == "cuarto") && !is_function_word(word) && !is_comment(word)
}

/// The part of a word that its genders and numbers share: "habitaciones" and "habitación" give "habitacion".
pub(super) fn stem(word: &str) -> &str {
    const SHORTEST: usize = 3;
    let cut = |ending: &&str| word.strip_suffix(ending).filter(|kept| kept.len() >= SHORTEST);
    ["es", "os", "as", "s", "e", "o", "a"].iter().find_map(cut).unwrap_or(word)
}
