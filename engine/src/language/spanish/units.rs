//! The names of units, and amounts whose unit stands among their words: "hora y media", "un metro ochenta".

use super::number::{self, Senses};
use super::{Parsed, cues, lexicon};
use crate::language::interface::{Amount, Counted, Unit, Utterance};

pub(super) fn unit_named(word: &str) -> Option<Unit> {
    Some(match lexicon::stem(word) {
        "celsiu" | "centigrad" | "c" => Unit::CELSIUS,
        "fahrenheit" | "f" => Unit::FAHRENHEIT,
        "kelvin" => Unit::KELVIN,
        "metr" | "m" | "mts" => Unit::METER,
        "centimetr" | "cm" => Unit::CENTIMETER,
        "kilometr" | "km" | "kms" => Unit::KILOMETER,
        "mill" => Unit::MILE,
        "pie" => Unit::FOOT,
        "pulgad" => Unit::INCH,
        "yard" => Unit::YARD,
        "gram" | "g" | "gr" => Unit::GRAM,
        "kilogram" | "kil" | "kg" | "kgs" => Unit::KILOGRAM,
        "libr" if word.starts_with("libra") => Unit::POUND,
        "lb" | "lbs" => Unit::POUND,
        "onz" | "oz" => Unit::OUNCE,
        "segund" | "seg" => Unit::SECOND,
        "minut" | "min" => Unit::MINUTE,
        "hor" | "h" | "hr" | "hrs" => Unit::HOUR,
        "dia" => Unit::DAY,
        "seman" => Unit::WEEK,
        "mililitr" | "ml" => Unit::MILLILITER,
        "litr" | "l" | "lt" => Unit::LITER,
        "galon" => Unit::GALLON,
        "taz" => Unit::CUP,
        _ => return None,
    })
}

/// The unit that follows a number, as in "5 kg", "70 grados F" or "un cuarto de kilo".
pub(super) fn unit_at(reply: &Utterance, at: usize) -> Option<Unit> {
    unit_named(reply.word(reply.skip_any(at, &["grados", "grado", "°", "º", "de"])))
}

/// Whether digits that touch this word are still a number: "5kg", "2noches".
pub(super) fn may_touch_digits(word: &str) -> bool {
    unit_named(word).is_some() || cues::counted(word).is_some() || matches!(word, "mm" | "mg" | "mcg" | "kwh" | "gb")
}

/// "dos kilos y medio", "hora y cuarto", "una hora y veinte minutos", "un metro ochenta".
pub(super) fn compound(reply: &Utterance, at: usize, senses: Senses) -> Parsed<Amount> {
    let is_unit = |at| match senses.measures {
        true => unit_named(reply.word(at)).is_some(),
        false => cues::counted(reply.word(at)).is_some_and(Counted::is_time),
    };
    let (whole, unit_at) =
        if is_unit(at) { (1.0, at) } else { number::number(reply, at, senses).filter(|&(_, end)| is_unit(end))? };
    let unit = unit_named(reply.word(unit_at)).filter(|_| senses.measures);
    let rest_at = reply.skip_any(unit_at + 1, &["y", "con"]);
    let fraction =
        number::fraction(reply, rest_at).filter(|&(part, end)| part < 1.0 && rest_at > unit_at + 1 && !is_unit(end));
    let smaller_part = || {
        let (larger, (count, end)) = (unit?, number::number(reply, rest_at, senses)?);
        let usual = [
            (Unit::METER, Unit::CENTIMETER),
            (Unit::HOUR, Unit::MINUTE),
            (Unit::KILOGRAM, Unit::GRAM),
            (Unit::FOOT, Unit::INCH),
        ];
        let unsaid = usual.into_iter().find(|&(unit, _)| unit == larger && !number::counts_something(reply, end));
        let (smaller, end) =
            unit_named(reply.word(end)).map(|unit| (unit, end + 1)).or(unsaid.map(|(_, unit)| (unit, end)))?;
        Some((count * smaller.share_of(larger).filter(|&share| share < 1.0)?, end))
    };
    let (part, end) = fraction.or_else(smaller_part)?;
    Some((Amount { value: whole + part, is_money: false, unit }, end))
}
