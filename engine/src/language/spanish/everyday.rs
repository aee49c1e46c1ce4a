//! The open-class words that may stand beside a value without changing it.
//!
//! These lists only ever make a reading sure. A word that is missing from them costs a read-back, never a wrong value.

use super::lexicon;

word_list! {
    /// The roots of verbs of wanting, choosing, saying and arranging.
    is_verb_root:
    "quer" "quier" "quis" "querr" "dese" "necesit" "prefer" "prefier" "gust" "encant" "apetec" "interes" "eleg" "elij" "escog"
    "escoj" "tom" "llev" "tra" "traig" "ped" "pid" "orden" "compr" "reserv" "agend" "program" "apart" "apunt" "anot" "pon"
    "pong" "hac" "hag" "har" "dig" "dij" "dec" "dic" "dir" "pens" "piens" "cre" "supong" "busc" "encontr" "prob" "prueb"
    "us" "pag" "cobr" "transfer" "transfier" "envi" "mand" "deposit" "retir" "sac" "cambi" "mov" "muev" "pas" "dej" "qued"
    "lleg" "sal" "salg" "saldr" "volv" "vuelv" "regres" "ven" "veng" "vendr" "vien" "entr" "empez" "empiez" "termin" "ir"
    "viv" "nac" "llam" "habl" "confirm" "cost" "cuest" "cen" "com" "desayun" "recog" "entreg" "renov" "surt" "resurt"
    "reun" "organiz" "plane" "coordin" "prepar" "consult" "marc" "solicit" "agreg" "anad" "inclu" "ayud" "visit" "escrib" "vot" "opt" "ten" "teng" "tien" "tendr"
}

word_list! { is_irregular_verb: "dame" "deme" "denme" "da" "den" "doy" "dar" "darme" "pon" "ponme" "haz" "hazlo" "ver" "verlo" "vemos" "veo" "ir" "iba" }

const VERB_ENDINGS: &[&str] = &[
    "o", "a", "e", "i", "as", "es", "an", "en", "ar", "er", "ir", "amos", "emos", "imos", "aba", "ia", "iamos", "are",
    "ere", "ire", "ara", "aremos", "eremos", "iremos", "aria", "eria", "iria", "ariamos", "iera", "ieramos", "ando",
    "iendo", "ado", "ido",
];

pub(super) fn is_verb(word: &str) -> bool {
    let is_form = |form: &str| VERB_ENDINGS.iter().filter_map(|ending| form.strip_suffix(ending)).any(is_verb_root);
    let mut without_pronoun =
        ["me", "nos", "lo", "la", "le", "melo", "mela"].iter().filter_map(|pronoun| word.strip_suffix(pronoun));
    is_irregular_verb(word) || is_form(word) || without_pronoun.any(is_form)
}

word_list! {
    /// The stems of nouns for what is being arranged, and for kinds of value.
    is_noun_stem:
    "mes" "reserv" "reservacion" "cit" "turn" "bolet" "billet" "entrad" "habitacion" "vuel" "tren" "autobus" "coch" "carr"
    "taxi" "entreg" "pedid" "orden" "clas" "cuent" "tarjet" "opcion" "tip" "taman" "tall" "color" "version" "cos" "alg" "comid"
    "cen" "almuerz" "desayun" "fech" "dia" "hor" "lugar" "numer" "nombr" "total" "cantidad" "import" "mont" "pag" "servici"
    "manan" "tard" "noch" "restaurant" "hotel" "direccion" "preci" "presupuest" "salid" "llegad" "respuest" "plan" "nivel"
    "paquet" "departament" "oficin" "sucursal" "model" "marc" "sabor" "metod" "diner" "efectiv" "recet" "doctor" "dr" "dra"
    "corre" "telefon" "resultad" "hoy" "event"
}

word_list! { is_harmless_adverb:
    "aprox" "todavia" "aun" "siempre" "temprano" "mismo" "misma" "justo" "ideal" "senor" "senora" "senorita" "verdad" "tal" "vez" "ver"
}

word_list! { pub(super) approves:
    "bien" "perfecto" "perfecta" "genial" "estupendo" "estupenda" "excelente" "fenomenal" "ideal" "mejor" "libre" "libres" "disponible"
    "disponibles" "conviene" "funciona" "funcionaria" "sirve" "serviria" "acomoda" "parece" "suena" "posible" "correcto" "buena" "buen"
}

pub(super) fn is_known(word: &str) -> bool {
    let is_adverb = word.ends_with("mente") && !matches!(word, "dificilmente" | "raramente" | "ligeramente");
    is_harmless_adverb(word) || is_adverb || is_verb(word) || is_noun_stem(lexicon::stem(word))
}
