//! The words at the heart of each request.

use crate::language::interface::RepairKind::{Back, Help, Person, Repeat, Stop, Wait};
use crate::language::interface::Utterance;
use crate::language::shared::requests::CoreShape::{
    About, Alone, Ambiguous, Closed, Closing, FromStart, Resume, RunsOn, WithObject,
};
use crate::language::shared::requests::Patterns;
use crate::language::spanish::lexicon;

word_list! { is_person_stem:
    "operador" "agent" "human" "person" "representant" "alguien" "asesor" "ejecutiv" "supervisor" "gerent" "encargad" "responsabl" "recepcionist" "recepcion"
    "emplead" "personal" "secretari" "senorit" "atencion" "servici" "soport"
}

word_list! { is_moment: "momento" "momentito" "momentico" "segundo" "segundos" "segundito" "minuto" "minutos" "minutito" "instante" "rato" "ratito" "tantito" }

/// The verb that a word is a form of, with any pronouns that are joined to it: "repítamelo", "pásenme".
fn verb(word: &str) -> &str {
    const VERBS: &[(&[&str], &str)] = &[
        (&["repit", "repet"], "repetir"),
        (&["esper", "aguard", "aguant"], "esperar"),
        (&["ayud"], "ayudar"),
        (&["explic", "expliq", "aclar"], "explicar"),
        (&["habl", "platic", "platiq"], "hablar"),
        (&["pas", "comunic", "comuniq", "transfer", "transfier", "conect", "pong", "pon"], "pasar"),
        (&["volv", "vuelv", "regres", "retroced"], "volver"),
        (&["dej", "permit"], "dejar"),
        (&["dig", "dec", "dic", "le"], "decir"),
        (&["empez", "empiez", "empec", "comenz", "comenc"], "empezar"),
        (&["cambi", "correg", "corrij", "modific"], "cambiar"),
        (&["cancel", "termin", "finaliz", "acab"], "terminar"),
        (&["olvid"], "olvidar"),
        (&["colg", "cuelg"], "colgar"),
        (&["continu", "sig", "segu"], "seguir"),
    ];
    const ENDINGS: &[&str] = &["a", "e", "o", "as", "es", "an", "en", "ar", "er", "ir", "emos", "amos"];
    const PRONOUNS: &[&str] = &["", "me", "lo", "la", "melo", "mela", "se", "te", "nos"];
    let is_form = |root: &&str| {
        let is_ending = |rest: &str| {
            ENDINGS.iter().filter_map(|ending| rest.strip_prefix(ending)).any(|pronoun| PRONOUNS.contains(&pronoun))
        };
        word.strip_prefix(root).is_some_and(is_ending)
    };
    VERBS.iter().find(|(roots, _)| roots.iter().any(is_form)).map_or(word, |(_, verb)| verb)
}

/// The patterns that may follow a first word, longest first. A word in capitals is a class: see [`is_in_class`].
pub(super) fn patterns(first: &str) -> Patterns {
    match verb(first) {
        // To hear it again.
        "repetir" => &[
            ("la|las|el|lo ultima|ultimo? pregunta|opciones|mensaje|menu|lista", Repeat, RunsOn),
            ("eso", Repeat, RunsOn),
            ("", Repeat, Closed),
        ],
        "decir" | "dime" | "dilo" => &[
            ("POINTER* otra vez", Repeat, RunsOn),
            ("POINTER* de nuevo", Repeat, RunsOn),
            ("POINTER* una vez mas", Repeat, RunsOn),
            ("POINTER* mas despacio|lento|alto|fuerte", Repeat, Closed),
            ("las|mis opciones", Help, Closed),
        ],
        "otra" => &[("vez", Repeat, Ambiguous)],
        "de" => &[("nuevo", Repeat, Ambiguous)],
        "mande" | "perdon" | "perdone" | "perdona" | "disculpe" | "disculpa" | "eh" => &[("usted?", Repeat, Alone)],
        "mas" => &[("despacio|lento", Repeat, Closed), ("tiempo", Wait, Closed)],
        "se" => &[
            ("corta|corto|entrecorta la? llamada?", Repeat, Closed),
            ("oye|escucha muy? mal|cortado|entrecortado", Repeat, RunsOn),
            ("me olvido", Help, RunsOn),
        ],
        "como" => &[
            ("me? ha? dice|dijo|dices|dijiste|dicho", Repeat, Closed),
            ("funciona", Help, Closed),
            ("lo|le? hago|contesto|respondo|encuentro", Help, Closed),
            ("", Repeat, Alone),
        ],
        "que" | "cual" | "cuales" => &[
            ("es? lo? que? me? ha|has? dijo|dice|dijiste|dices|dicho|decia|pregunto|preguntado", Repeat, Closed),
            ("era|fue|es la pregunta", Repeat, Closed),
            ("son|eran las|mis otras? opciones|alternativas", Help, RunsOn),
            ("ANY? hay|tiene|tienen|tienes|tengo|ofrecen disponibles?", Help, Closed),
            ("le? puedo|debo|tengo que? decir|hacer|elegir|escoger|contestar|responder|poner|marcar", Help, Closed),
            ("le? digo|hago|pongo|contesto|necesita", Help, Closed),
            ("quiere|quieres decir", Help, WithObject),
            ("significa", Help, WithObject),
            ("se|te refiere|refieres", Help, WithObject),
            ("es eso", Help, Closed),
            ("", Repeat, Alone),
        ],

        // For a moment.
        "esperar" => {
            &[("un|unos|dos MOMENT|poco|poquito", Wait, RunsOn), ("tantito", Wait, RunsOn), ("", Wait, Closed)]
        }
        "un" | "unos" => &[
            ("momento|momentito|momentico|segundo|segundos|segundito|minuto|minutito|instante|ratito", Wait, Closed),
            ("ejemplo", Help, Closed),
        ],
        "momento" | "momentito" | "segundito" => &[("", Wait, Alone)],
        "deme" | "dame" | "da" | "das" | "dar" | "darme" => {
            &[("un|unos|NUMBER par? de? MOMENT", Wait, RunsOn), ("chance|tiempo", Wait, Closed)]
        }
        "dejar" => &[
            ("me? que? lo|la? LOOK", Wait, WithObject),
            ("un MOMENT", Wait, RunsOn),
            ("en paz", Stop, Closed),
            ("asi?", Stop, Ambiguous),
        ],
        "voy" => &[("a LOOK", Wait, WithObject), ("a? por mi|la|el", Wait, WithObject)],
        "estoy" => &[
            ("buscando|mirando|revisando|pensando|checando POINTER|mi?", Wait, Closed),
            ("muy|un? poco? confundido|confundida|perdido|perdida", Help, Closed),
            ("listo|lista|aqui", Repeat, Resume),
        ],
        "ahorita" | "ahora" | "ya" => &[
            ("le|te digo", Wait, Closed),
            ("vuelvo|regreso|vengo", Wait, Closed),
            ("lo|la tengo|encontre", Repeat, Resume),
            ("esta|volvi", Repeat, Resume),
        ],
        "tengo" => &[
            ("que LOOK", Wait, WithObject),
            ("que irme|colgar|dejarle|dejarte", Stop, Closed),
            ("que ir", Stop, Ambiguous),
        ],

        // For help.
        "ayudar" | "auxilio" | "opciones" | "instrucciones" | "explicar" => &[("", Help, Closed)],
        "ni" => &[("idea", Help, RunsOn)],
        "quien" => &[("sabe", Help, Closed)],
        "donde" => {
            &[("lo|la? encuentro|busco|veo|viene|aparece", Help, WithObject), ("estabamos|ibamos", Repeat, Closed)]
        }

        // To go back.
        "volver" => &[
            ("a empezar|comenzar", Back, FromStart),
            ("al principio|inicio", Back, FromStart),
            ("a decir|decirlo|decirmelo|preguntar|repetir", Repeat, Closed),
            ("a llamar", Stop, Closed),
            ("hacia|para? atras", Back, About),
            ("un|una paso|pregunta atras?", Back, Closed),
            ("a|al la? pregunta|paso anterior", Back, Closed),
            ("a lo anterior", Back, Closed),
            ("", Back, Ambiguous),
        ],
        "ir" | "ve" | "vaya" => &[("hacia|para? atras", Back, Closed)],
        "atras" | "anterior" => &[("", Back, Alone)],
        "pregunta" => &[("anterior", Back, Closed)],
        "deshacer" | "deshaga" => &[("", Back, Closed)],
        "empezar" => &[
            ("de nuevo|cero", Back, FromStart),
            ("otra vez", Back, FromStart),
            ("desde el? principio|inicio|cero", Back, FromStart),
        ],
        "equivoque" | "equivocado" | "equivocada" | "confundi" | "incorrecto" | "incorrecta" | "error" | "mal" => {
            &[("", Back, About)]
        }
        "cambiar" => &[("de opinion|idea", Stop, Ambiguous), ("mi|el|la|lo|eso|algo", Back, About)],

        // For a person.
        "hablar" => &[
            ("directamente? con DESCRIBES* PERSON AFTER*", Person, RunsOn),
            ("un? poco? mas despacio|lento|alto|fuerte|claro", Repeat, Closed),
        ],
        "pasar" => &[
            ("con|a DESCRIBES* PERSON AFTER*", Person, RunsOn),
            ("un|una PERSON AFTER*", Person, RunsOn),
            ("la llamada", Person, Closed),
            ("anterior", Back, Closed),
        ],
        "atienda" => &[("DESCRIBES* PERSON AFTER*", Person, RunsOn)],
        "operador" | "operadora" | "agente" | "humano" | "representante" | "asesor" | "asesora" => {
            &[("AFTER*", Person, Closed)]
        }
        "persona" => &[
            ("real|humana", Person, RunsOn),
            ("de verdad", Person, RunsOn),
            ("en vivo", Person, RunsOn),
            ("", Person, Ambiguous),
        ],
        "ser" => &[("humano", Person, Closed)],
        "alguien" => &[("con quien pueda? hablar", Person, RunsOn), ("real", Person, Closed), ("", Person, Ambiguous)],
        "supervisor" | "gerente" | "encargado" | "recepcion" | "recepcionista" | "ejecutivo" => {
            &[("", Person, Ambiguous)]
        }
        "atencion" | "servicio" => &[("al|a cliente|clientes", Person, Closed)],

        // To stop.
        "adios" | "chao" | "chau" | "bye" => &[("", Stop, Closing)],
        "hasta" => &[("luego|pronto", Stop, Closing)],
        "nos" => &[("vemos", Stop, Closed)],
        "salir" | "parar" | "pare" | "basta" | "detener" | "stop" | "colgar" => &[("la? llamada?", Stop, Closed)],
        "terminar" => {
            &[("la|esta|el llamada|conversacion|chat", Stop, Closed), ("todo", Stop, Closed), ("", Stop, Ambiguous)]
        }
        "olvidar" => &[("", Stop, Closed)],
        "llamo" | "llamare" | "marco" => &[
            ("luego|despues|manana", Stop, Closed),
            ("mas tarde", Stop, Closed),
            ("en? otro dia|momento", Stop, Closed),
        ],
        "me" => &[("rindo", Stop, Closed), ("tengo que ir", Stop, Closed)],

        "seguir" | "listo" | "lista" | "adelante" => &[("", Repeat, Resume)],
        "no" => &[
            ("cuelgue|cuelgues", Wait, Closed),
            ("se vaya", Wait, Closed),
            ("se? le|lo|la|te? he? HEAR", Repeat, RunsOn),
            ("le|lo|la|te? he? entendi|entendido", Repeat, RunsOn),
            ("le|lo|la|te? entiendo|comprendo", Help, RunsOn),
            ("me? lo? KNOW|sabria|recuerdo|acuerdo", Help, RunsOn),
            ("estoy muy? seguro|segura", Help, RunsOn),
            ("tengo ni|la? menor? idea", Help, RunsOn),
            ("lo|la tengo a mano", Help, Closed),
            ("es|era correcto|correcta", Back, About),
            ("es|era eso? lo que dije|queria", Back, About),
            ("quiero hablar con un|una maquina|robot|grabacion|computadora|contestador", Person, Closed),
            ("quiero|deseo seguir|continuar", Stop, Closed),
            ("me interesa", Stop, Ambiguous),
        ],
        _ => &[],
    }
}

pub(super) fn is_in_class(reply: &Utterance, at: usize, class: &[u8]) -> bool {
    let word = reply.word(at);
    match class {
        // With no accent, "se" before a verb is a pronoun: "no se preocupe", "no se puede".
        b"KNOW" => {
            word == "se"
                && !(reply.raw(at).is_ascii()
                    && reply.is_any(at + 1, &["preocupe", "moleste", "apure", "puede", "pudo", "va"]))
        }
        b"PERSON" => is_person_stem(lexicon::stem(word)),
        b"DESCRIBES" => lexicon::is_determiner(word) || matches!(word, "ser" | "de" | "del" | "uno"),
        b"AFTER" => {
            matches!(word, "real" | "humano" | "humana" | "de" | "verdad" | "en" | "vivo" | "al" | "cliente" | "mas")
        }
        b"MOMENT" => is_moment(word),
        b"POINTER" => {
            matches!(word, "eso" | "esto" | "lo" | "la" | "las" | "el" | "todo" | "pregunta" | "opciones" | "ultimo")
        }
        b"HEAR" => matches!(word, "oigo" | "oi" | "oido" | "oye" | "escucho" | "escuche" | "escuchado" | "escucha"),
        b"LOOK" => {
            ["ver", "mir", "busc", "busqu", "pens", "piens", "revis", "chec", "cheq", "consult", "comprob", "verific"]
                .iter()
                .any(|root| word.starts_with(root))
        }
        b"ANY" => reply.is_letters(at) && word != "hora",
        b"NUMBER" => reply.class(at).is_number(),
        _ => false,
    }
}
