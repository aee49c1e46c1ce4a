//! The built-in messages, the server's notices and the words of the chat page. They address the user as "usted".
//!
//! A field's label has no known gender, so no article stands before one.

use super::Spanish;
use crate::language::interface::{Accepted, BuiltIn, Lacking, Language, Notice, Reason, Spoken, Wording};

pub(super) fn message(spanish: &Spanish, message: &BuiltIn) -> String {
    let all = |items: &[String]| spanish.word(Wording::Spoken(Spoken::All(items)));
    match message {
        BuiltIn::Prompt { field } => format!("Por favor, indique este dato: {field}."),
        BuiltIn::Rejected(reason) => rejection(*reason).into(),
        BuiltIn::ConfirmInferred { values } => {
            let values: Vec<_> = values.iter().map(|(field, value)| format!("{value} para {field}")).collect();
            format!("Por lo que me dijo, tengo {}. ¿Es correcto?", all(&values))
        }
        BuiltIn::SuggestEntry { value } => format!("¿Quiso decir {}?", value.shown()),
        BuiltIn::ReadBack { value, .. } => format!("Entendí {value}. ¿Es correcto?"),
        BuiltIn::ReadBackOther { field, value } => format!("Para {field}, entendí {value}. ¿Es correcto?"),
        BuiltIn::ReadBackNext { value, .. } => format!("Disculpe. ¿Es {value}?"),
        BuiltIn::ConfirmHidden { field } => format!("Ya tengo este dato, y no lo voy a repetir: {field}. ¿Lo uso?"),
        BuiltIn::Choice { values } => format!("¿Cuál es, {values}?"),
        BuiltIn::AskForRest { lacking, field, names_field: true } => {
            format!("Para {field}: {}", rest(*lacking).to_lowercase())
        }
        BuiltIn::AskForRest { lacking, .. } => rest(*lacking).into(),
        BuiltIn::OutOfBounds { reason, bound, is_moment } => {
            let limit = match (*reason == Reason::TooLow, is_moment) {
                (true, true) => "lo más pronto posible",
                (false, true) => "lo más tarde posible",
                (true, false) => "el mínimo",
                (false, false) => "el máximo",
            };
            format!("Lo siento, {limit} es {bound}.")
        }
        BuiltIn::InviteSpelling => "Puede deletrearlo, carácter por carácter.".into(),
        BuiltIn::InviteKeypad => "También puede usar el teclado.".into(),
        BuiltIn::Corrected { fields } => format!("Ya hice el cambio en {}.", all(fields)),
        BuiltIn::DependentsCleared { fields } => format!("Eso afecta a {}.", all(fields)),
        BuiltIn::ConfirmTool { tool, arguments } => format!(
            "¿Procedo{}{}?",
            spanish.word(Wording::ToolAction(tool)),
            spanish.word(Wording::ToolDetails(arguments))
        ),
        BuiltIn::Escalation { .. } => "Le comunico ahora con una persona.".into(),
        BuiltIn::Handoff { .. } => String::new(),
        BuiltIn::Help { accepted, range } => help(accepted, range.as_deref()),
        BuiltIn::TakeYourTime => "Claro. Tómese su tiempo.".into(),
        BuiltIn::CannotGoBack => "Lo siento, desde aquí no puedo volver a eso.".into(),
        BuiltIn::OfferToGoOn => {
            "Puedo comunicarle con una persona, pero quizá sea más rápido conmigo. ¿Seguimos?".into()
        }
        BuiltIn::ConfirmStop => "¿Quiere terminar aquí?".into(),
        BuiltIn::Goodbye => "De acuerdo. Adiós.".into(),
        BuiltIn::MoreNeeded => "Necesito algo más de información. ¿Me puede dar más detalles?".into(),
        BuiltIn::Error => "Lo siento, algo salió mal.".into(),
        BuiltIn::ConstraintBlocked => "Lo siento, no puedo hacer eso.".into(),
        BuiltIn::Complete => "Esta conversación ha terminado.".into(),
        BuiltIn::OutOfScope => "Lo siento, aquí no puedo ayudarle con eso.".into(),
        BuiltIn::ChooseIntent { intents } => format!("¿Qué necesita: {intents}?"),
        BuiltIn::NoInput => "Disculpe, no oí nada.".into(),
        BuiltIn::NoInputExhausted => "Sigo sin oír nada, así que voy a terminar aquí.".into(),
    }
}

fn rest(lacking: Lacking) -> &'static str {
    match lacking {
        Lacking::HalfOfDay => "¿De la mañana, de la tarde o de la noche?",
        Lacking::Time => "¿A qué hora?",
        Lacking::Day => "¿Qué día?",
        Lacking::DayOfMonth => "¿Qué día del mes?",
        Lacking::DayAndMonth => "¿Y el día y el mes?",
        Lacking::Year => "¿Y el año?",
        Lacking::FirstName => "¿Y el nombre?",
        Lacking::Surname => "¿Y el apellido?",
        Lacking::Rest => "¿Y el resto?",
    }
}

fn rejection(reason: Reason) -> &'static str {
    match reason {
        Reason::InvalidValue => "Lo siento, no puedo usar esa respuesta.",
        Reason::InvalidNumber => "Disculpe, no entendí un número que pueda usar.",
        Reason::InvalidCurrency => "Disculpe, no entendí la cantidad.",
        Reason::InvalidBoolean => "Disculpe, necesito un sí o un no.",
        Reason::InvalidDate => "Disculpe, no entendí un día o una hora que pueda usar.",
        Reason::InvalidTime => "Disculpe, necesito una hora, y si es de la mañana o de la tarde.",
        Reason::InvalidEmail => "Disculpe, no entendí la dirección de correo.",
        Reason::InvalidPhone => "Disculpe, necesito el número de teléfono completo.",
        Reason::InvalidOption => "Disculpe, no entendí a cuál se refiere.",
        Reason::DateNotInFuture => "Ese día ya pasó.",
        Reason::DateNotInPast => "Ese día todavía no ha llegado.",
        Reason::TooLow | Reason::TooHigh => "Lo siento, eso está fuera de lo que puedo aceptar.",
        Reason::Mismatch => "Lo siento, eso no coincide con nuestros datos.",
        Reason::Unsure => "Disculpe, no sé si entendí bien.",
        Reason::Refused => "Disculpe.",
    }
}

fn help(accepted: &Accepted, range: Option<&str>) -> String {
    let needed = match accepted {
        Accepted::OneOf { choices, has_more } => {
            return format!("Puede elegir {choices}{}.", if *has_more { ", entre otras opciones" } else { "" });
        }
        Accepted::Words => return "Dígamelo en pocas palabras, como pueda.".to_owned(),
        Accepted::YesOrNo => "un sí o un no",
        Accepted::Number => "un número",
        Accepted::Amount => "una cantidad de dinero",
        Accepted::Day => "una fecha, o un día de la semana",
        Accepted::DayAndTime => "un día y una hora",
        Accepted::Time => "una hora del día",
        Accepted::BirthDate => "el día, el mes y el año",
        Accepted::Phone => "un número de teléfono completo",
        Accepted::Email => "una dirección de correo",
        Accepted::PostalCode => "el código postal completo",
        Accepted::Name => "el nombre. Puede deletrearlo",
        Accepted::Digits => "los dígitos, uno por uno",
        Accepted::Code => "el código, carácter por carácter",
    };
    format!("Necesito {}.", [needed].into_iter().chain(range).collect::<Vec<_>>().join(", "))
}

pub(super) fn notice(notice: Notice) -> &'static str {
    match notice {
        Notice::CallFailed => "Lo sentimos, algo salió mal. Por favor, vuelva a llamar más tarde.",
        Notice::UseKeypad => "Disculpe, ahora no puedo oírle. Por favor, use el teclado.",
        Notice::TransferFailed => "Lo sentimos, nadie puede atenderle ahora. Por favor, vuelva a llamar más tarde.",
    }
}

pub(super) const PAGE_WORDS: &[(&str, &str)] = &[
    ("title", "Chat"),
    ("topics", "Temas"),
    ("start_again", "Empezar de nuevo"),
    ("choose_topic", "¿Qué desea hacer?"),
    ("needs_script", "Este chat necesita JavaScript."),
    ("no_person", "Esto requiere a una persona, pero nadie puede unirse a este chat."),
    ("handed_off", "Esto no se puede hacer en este chat."),
    ("contact_us", "Póngase en contacto con nosotros por otro medio."),
    ("offer_to_go_on", "Nadie puede unirse a este chat, pero quizá yo pueda ayudarle. ¿Seguimos?"),
    ("failed", "Algo salió mal y el chat no puede continuar."),
    ("ended", "El chat ha terminado."),
    ("expired", "Este chat ha caducado."),
    (
        "in_doubt",
        "Este chat ya no está abierto, pero puede que su último mensaje sí se haya procesado. Consúltenos antes de empezar de nuevo.",
    ),
    ("new_chat", "Iniciar otro chat"),
    ("unreachable", "No se puede conectar con el servidor."),
    ("no_answer", "No llegó ninguna respuesta. Envíelo de nuevo: no contará dos veces."),
    ("not_used", "Este chat ya había avanzado, así que su último mensaje no se usó."),
    ("gap", "Parte de este chat no se muestra aquí."),
    ("confirm_restart", "¿Empezar de nuevo? Se borrarán este chat y sus respuestas."),
    ("keep_chat", "Conservar este chat"),
    ("needs_phone", "Solo funciona por teléfono"),
    ("needs_tools", "Necesita herramientas que no están conectadas"),
    ("close", "Cerrar"),
    ("rate_limited", "Demasiado rápido. Espere un momento."),
    ("limit_exceeded", "Ese mensaje es demasiado largo."),
    ("not_sent", "No se pudo enviar. Inténtelo de nuevo."),
    ("try_again", "Reintentar"),
    ("flow_speaks", "Asistente: "),
    ("user_speaks", "Usted: "),
    ("conversation", "Conversación"),
    ("message", "Mensaje"),
    ("send", "Enviar"),
    ("yes", "Sí"),
    ("no", "No"),
    ("type_message", "Escriba un mensaje"),
    ("type_secret", "Su respuesta quedará oculta"),
    ("answers", "Sus respuestas"),
    ("waiting", "Esperando"),
];
