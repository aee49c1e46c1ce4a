//! The names of units.

use crate::language::interface::{Unit, Utterance};

pub(super) fn unit_named(word: &str) -> Option<Unit> {
    Some(match word {
        "celsius" | "centigrade" | "c" => Unit::CELSIUS,
        "fahrenheit" | "f" => Unit::FAHRENHEIT,
        "kelvin" | "kelvins" | "k" => Unit::KELVIN,
        "meters" | "meter" | "metres" | "metre" | "m" => Unit::METER,
        "centimeters" | "centimeter" | "centimetres" | "centimetre" | "cm" => Unit::CENTIMETER,
        "kilometers" | "kilometer" | "kilometres" | "kilometre" | "km" | "kms" => Unit::KILOMETER,
        "miles" | "mile" | "mi" => Unit::MILE,
        "feet" | "foot" | "ft" => Unit::FOOT,
        "inches" | "inch" => Unit::INCH,
        "yards" | "yard" | "yd" | "yds" => Unit::YARD,
        "grams" | "gram" | "g" => Unit::GRAM,
        "kilograms" | "kilogram" | "kilos" | "kilo" | "kg" | "kgs" => Unit::KILOGRAM,
        "pounds" | "pound" | "lbs" | "lb" => Unit::POUND,
        "ounces" | "ounce" | "oz" => Unit::OUNCE,
        "seconds" | "second" | "secs" | "sec" => Unit::SECOND,
        "minutes" | "minute" | "mins" | "min" => Unit::MINUTE,
        "hours" | "hour" | "hrs" | "hr" | "h" => Unit::HOUR,
        "days" | "day" => Unit::DAY,
        "weeks" | "week" => Unit::WEEK,
        "milliliters" | "milliliter" | "millilitres" | "millilitre" | "ml" => Unit::MILLILITER,
        "liters" | "liter" | "litres" | "litre" | "l" => Unit::LITER,
        "gallons" | "gallon" | "gal" => Unit::GALLON,
        "cups" | "cup" => Unit::CUP,
        _ => return None,
    })
}

/// The unit that follows a number, as in "5 kg", "70 degrees F" or "half a mile".
pub(super) fn unit_at(reply: &Utterance, at: usize) -> Option<Unit> {
    let is_link = matches!(reply.word(at), "degrees" | "degree" | "deg" | "°" | "-" | "a" | "an");
    unit_named(reply.word(at + usize::from(is_link)))
}

/// Whether digits that touch this word are still a number: "5kg", "2nights".
pub(super) fn may_touch_digits(word: &str) -> bool {
    unit_named(word).is_some()
        || super::cues::is_counted(word)
        || matches!(word, "mm" | "mg" | "mcg" | "mph" | "kph" | "kwh" | "gb" | "x" | "ish")
}
