//! Holidays that fall on the same day in every country that keeps them. "El día de la madre" does not.

use chrono::Weekday;

use super::{Parsed, day, lexicon};
use crate::language::interface::{Day, DayBase, Shift, Utterance};

#[derive(Clone, Copy)]
enum Falls {
    /// A month and a day.
    On(u32, u32),
    /// So many days from Easter Sunday.
    ByEaster(i32),
    /// So many days from the fourth Thursday of November.
    ByThanksgiving(i32),
}

const HOLIDAYS: &[(&[&str], Falls)] = &[
    (&["ano nuevo"], Falls::On(1, 1)),
    (&["dia de reyes", "dia de los reyes magos"], Falls::On(1, 6)),
    (&["san valentin", "dia de los enamorados"], Falls::On(2, 14)),
    (&["dia de la mujer", "dia internacional de la mujer"], Falls::On(3, 8)),
    (&["dia de san patricio"], Falls::On(3, 17)),
    (&["dia de san jose"], Falls::On(3, 19)),
    (&["dia de la tierra"], Falls::On(4, 22)),
    (
        &["dia internacional de los trabajadores", "dia internacional del trabajo", "dia internacional del trabajador"],
        Falls::On(5, 1),
    ),
    (&["dia de san juan"], Falls::On(6, 24)),
    (&["dia de la hispanidad", "dia del pilar"], Falls::On(10, 12)),
    (&["halloween", "noche de brujas"], Falls::On(10, 31)),
    (&["dia de todos los santos"], Falls::On(11, 1)),
    (&["dia de la inmaculada"], Falls::On(12, 8)),
    (&["nochebuena", "noche buena", "vispera de navidad"], Falls::On(12, 24)),
    (&["navidad"], Falls::On(12, 25)),
    (&["dia de los santos inocentes", "dia de los inocentes"], Falls::On(12, 28)),
    (&["nochevieja", "noche vieja", "dia de fin de ano", "vispera de ano nuevo"], Falls::On(12, 31)),
    (&["miercoles de ceniza"], Falls::ByEaster(-46)),
    (&["domingo de ramos"], Falls::ByEaster(-7)),
    (&["jueves santo"], Falls::ByEaster(-3)),
    (&["viernes santo"], Falls::ByEaster(-2)),
    (&["sabado santo", "sabado de gloria"], Falls::ByEaster(-1)),
    (&["domingo de pascua", "domingo de resurreccion", "dia de pascua"], Falls::ByEaster(0)),
    (&["lunes de pascua"], Falls::ByEaster(1)),
    (&["accion de gracias"], Falls::ByThanksgiving(0)),
    (&["viernes negro", "black friday"], Falls::ByThanksgiving(1)),
    (&["ciberlunes", "lunes cibernetico", "cyber monday"], Falls::ByThanksgiving(4)),
];

pub(super) fn holiday(reply: &Utterance, at: usize) -> Parsed<Day> {
    let named = |start| HOLIDAYS.iter().find_map(|&(names, falls)| Some((falls, reply.any_phrase(start, names)?)));
    let start = reply.skip_any(at, &["el", "la"]);
    let (falls, end) = named(start).or_else(|| named(reply.phrase(start, "dia de")?))?;
    let (year, end) = day::year(reply, end);
    let (base, days) = match falls {
        Falls::On(month, day) => (DayBase::Date { year, month, day }, 0),
        Falls::ByEaster(days) => (DayBase::Easter(year), days),
        Falls::ByThanksgiving(days) => (DayBase::NthWeekday { nth: 4, weekday: Weekday::Thu, month: 11, year }, days),
    };
    // "La cena de Navidad" names no day.
    let describes_noun = at > 1 && reply.is(at - 1, "de") && lexicon::may_be_noun(reply, at - 2);
    (!describes_noun).then_some((Day { shift: Shift { months: 0, days }, ..base.into() }, end))
}
