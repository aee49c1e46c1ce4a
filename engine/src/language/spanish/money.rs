//! Numbers with or without a mark of money.

use super::number::{self, Senses};
use super::{Parsed, lexicon, units};
use crate::language::interface::{Amount, Class, Utterance};
use crate::language::shared::money::{is_code, is_symbol};
use crate::language::shared::number::shift;

word_list! { is_currency_stem:
    "dolar" "eur" "pes" "libr" "yen" "yuan" "franc" "real" "sol" "bolivar" "quetzal" "colon" "lempir" "cordob" "guarani" "balbo"
    "rupi" "rubl" "coron" "peset" "dinar" "dirham" "lir" "won" "bitcoin" "chelin" "florin" "pav" "var" "rand" "rial" "riyal" "zloty" "escud" "dll" "dls"
}

pub(super) fn is_currency_name(word: &str) -> bool {
    is_currency_stem(lexicon::stem(word))
        && !matches!(word, "solo" | "sola" | "solos" | "solas" | "libre" | "libres" | "libro" | "libros" | "pesa")
}

word_list! { pub(super) is_cents:
    "centavo" "centavos" "centimo" "centimos" "cent" "cents" "ctvs" "cts" "penique" "peniques" "¢"
}

/// A number, with the marks of money around it.
pub(super) fn amount(reply: &Utterance, at: usize, senses: Senses) -> Parsed<Amount> {
    // The half of "kilo y medio" is part of an amount that has no number.
    if reply.word_before(at) == "y" && reply.is_any(at, &["medio", "media", "cuarto"]) {
        return None;
    }
    let signed = number::after_minus(reply, at);
    let after_mark = leading_mark(reply, signed);
    let (value, end) = number::number(reply, after_mark.unwrap_or(at), senses)?;
    // After a mark of money, "10m" is no length.
    let power = [("m", 6), ("mm", 6), ("mn", 6), ("bn", 9)]
        .into_iter()
        .find(|(name, _)| after_mark.is_some() && reply.is(end, name));
    let (value, end) = power.map_or((value, end), |(_, power)| (shift(value, power), end + 1));
    let value = if after_mark.is_some() && signed > at { -value } else { value };
    let unit = senses.measures.then(|| units::unit_at(reply, end)).flatten();
    let found = |value, is_money, end| Some((Amount { value, is_money, unit }, end));
    if is_cents(reply.word(end)) {
        return found(shift(value, -2), true, end + 1);
    }
    let after_name = trailing_mark(reply, end).filter(|_| unit.is_none());
    // The cents of "veinte con cincuenta centavos" mark the whole, unless the two are the ends of a range.
    let has_cents = reply.is_any(end, &["con", "y"])
        && reply.word_before(at) != "entre"
        && number::small(reply, end + 1).is_some_and(|(_, end)| is_cents(reply.word(end)));
    if after_mark.is_none() && after_name.is_none() && !has_cents {
        return found(value, false, end);
    }
    let end = after_name.unwrap_or(end);
    match cents(reply, end).filter(|_| value.fract() == 0.0) {
        Some((cents, end)) => found((value * 100.0 + f64::from(cents).copysign(value)) / 100.0, true, end),
        None => found(value, true, end),
    }
}

/// "$", "EUR", "US$", "MXN$".
fn leading_mark(reply: &Utterance, at: usize) -> Option<usize> {
    let word = reply.word(at);
    let is_country = reply.is(at + 1, "$") && reply.is_glued(at + 1) && reply.is_letters(at) && word.len() <= 3;
    let is_named = matches!(word, "dolar" | "dolares" | "euros") && reply.is_digits(at + 1);
    (is_symbol(word) || is_code(word) || is_country || is_named).then(|| reply.skip(at + 1, "$"))
}

/// "euros", "€", "de dólares", "pesos mexicanos".
fn trailing_mark(reply: &Utterance, at: usize) -> Option<usize> {
    let name_at = reply.skip(at, "de");
    let word = reply.word(name_at);
    if is_currency_name(word) {
        let country = lexicon::stem(reply.word(name_at + 1));
        let is_country =
            ["an", "ens", "in", "en", "es", "iz"].iter().any(|ending| country.len() > 3 && country.ends_with(ending));
        return Some(name_at + 1 + usize::from(is_country && lexicon::may_be_noun(reply, name_at + 1)));
    }
    let starts_next_amount = reply.is_digits(name_at + 1) && !reply.is_glued(name_at);
    ((is_symbol(word) || is_code(word)) && !starts_next_amount).then_some(name_at + 1)
}

/// "con cincuenta", "y 20 céntimos", "y medio", or the bare "veinte" that ends "cuatro euros veinte".
fn cents(reply: &Utterance, at: usize) -> Parsed<u32> {
    let fractions = [("y medio", 50), ("y media", 50), ("y cuarto", 25), ("y tres cuartos", 75)];
    if let Some(found) = fractions.into_iter().find_map(|(words, cents)| Some((cents, reply.phrase(at, words)?))) {
        return Some(found);
    }
    let start = reply.skip_any(reply.skip(at, ","), &["con", "y"]);
    let (cents, end) = number::small(reply, start)?;
    if is_cents(reply.word(end)) {
        return Some((cents, end + 1));
    }
    let is_alone = match reply.class(end) {
        Class::End => true,
        Class::Mark => !reply.is_glued(end + 1) && !is_symbol(reply.word(end)) && !reply.is(end, "%"),
        _ => reply.is_function_word(end) && !reply.is(end, "de") && !reply.is_any(start, &["un", "una"]),
    };
    (is_alone && !reply.is_any(at, &[",", "y"])).then_some((cents, end))
}
