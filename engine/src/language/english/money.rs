//! Numbers with or without a mark of money.

use super::lexicon;
use super::{Parsed, number, units};
use crate::language::interface::{Amount, Class, Utterance, back};
pub(super) use crate::language::shared::money::{is_code, is_symbol};

word_list! { pub(super) is_currency_name:
    "dollar" "dollars" "buck" "bucks" "euro" "euros" "pound" "pounds" "quid" "yen" "yuan" "rupee" "rupees" "peso"
    "pesos" "franc" "francs" "lira" "krona" "kronor" "krone" "kroner" "ruble" "rubles" "rouble" "roubles" "rand"
    "dinar" "dinars" "dirham" "dirhams" "shilling" "shillings" "bitcoin" "bitcoins"
}

word_list! { pub(super) is_cents: "cent" "cents" "pence" "penny" "pennies" "¢" }

/// The symbol of the commonest currencies, by any of their names.
pub(super) fn symbol_for(word: &str) -> Option<char> {
    match word.trim_end_matches('s') {
        "$" | "dollar" | "buck" | "usd" => Some('$'),
        "£" | "pound" | "quid" | "gbp" => Some('£'),
        "€" | "euro" | "eur" => Some('€'),
        _ => None,
    }
}

/// A number, with the marks of money around it. With `measures`, pounds are a weight.
pub(super) fn amount(reply: &Utterance, at: usize, measures: bool) -> Parsed<Amount> {
    let signed = number::after_minus(reply, at);
    let after_mark = leading_mark(reply, signed);
    let start = after_mark.unwrap_or(at);
    let is_one = reply.is(at, "a") && matches!(reply.word(at + 1), "dollar" | "buck" | "euro" | "grand");
    let (value, number_end) = if is_one { (1.0, at + 1) } else { number::number(reply, start, measures)? };
    // "Half a dollar", "three quarters of a euro".
    let after_article = reply.skip(reply.skip(number_end, "of"), "a");
    let number_end =
        if value < 1.0 && is_currency_name(reply.word(after_article)) { after_article } else { number_end };
    // The "$" of "$1-2m" marks both ends.
    let ends_marked_range = matches!(reply.word_before(at), "-" | "to")
        && (is_symbol(reply.word(back(at, 3))) || reply.is(back(at, 2), "k"));
    let (value, number_end) = match money_scale(reply, number_end, after_mark.is_some() || ends_marked_range) {
        Some(power) => (number::shift(value, power), number_end + 1),
        None => (value, number_end),
    };
    let value = if after_mark.is_some() && signed > at { -value } else { value };
    let unit = measures.then(|| units::unit_at(reply, number_end)).flatten();
    let found = |value, is_money, end| Some((Amount { value, is_money, unit }, end));
    // "75c" and "50p" are coins, where "9 p.m." is a time and "20 C" a temperature.
    let runs_on = reply.is(reply.skip(number_end + 1, "."), "m")
        || (reply.is_glued(number_end + 1) && reply.is_word(number_end + 1));
    let is_coin = matches!(reply.raw(number_end), "c" | "p" | "ct" | "cts") && !measures && !runs_on;
    if is_cents(reply.word(number_end)) || is_coin {
        return found(number::shift(value, -2), true, number_end + 1);
    }
    let after_name =
        trailing_mark(reply, number_end).filter(|_| !(measures && reply.word(number_end).starts_with("pound")));
    // The cents of "twenty and fifty cents" mark the whole, unless the two are the ends of a range.
    let has_cents = reply.is(number_end, "and")
        && reply.word_before(at) != "between"
        && number::small(reply, number_end + 1).is_some_and(|(_, end)| is_cents(reply.word(end)));
    if after_mark.is_none() && after_name.is_none() && !has_cents {
        return found(value, false, number_end);
    }
    let end = after_name.unwrap_or(number_end);
    match cents(reply, end, after_name.is_some()).filter(|_| value.fract() == 0.0) {
        Some((cents, end)) => found((value * 100.0 + f64::from(cents).copysign(value)) / 100.0, true, end),
        None => found(value, true, end),
    }
}

/// Whether a mark of money that follows a whole amount stands here. The "dollar" of "2 100 dollar bills" is none.
pub(super) fn ends_amount(reply: &Utterance, at: usize) -> bool {
    trailing_mark(reply, at).is_some_and(|end| !lexicon::may_be_noun(reply, end))
}

/// Whether an amount could start with this token, which is no number.
pub(super) fn may_lead(reply: &Utterance, at: usize) -> bool {
    (reply.is_digits(at + 1) || reply.class(at + 1) == Class::Mark) && leading_mark(reply, at).is_some()
}

/// "$", "EUR", "US$", "Rs.".
pub(super) fn leading_mark(reply: &Utterance, at: usize) -> Option<usize> {
    let word = reply.word(at);
    if is_symbol(word) {
        return Some(at + 1);
    }
    let is_country =
        reply.is(at + 1, "$") && reply.is_glued(at + 1) && matches!(word, "us" | "c" | "au" | "nz" | "hk" | "r");
    (is_code(word) || is_country).then(|| reply.skip(at + 1, if word == "rs" { "." } else { "$" }))
}

/// "dollars", "€", "USD", "Canadian dollars".
fn trailing_mark(reply: &Utterance, at: usize) -> Option<usize> {
    let word = reply.word(at);
    let starts_next_amount = reply.is_digits(at + 1) && !reply.is_glued(at);
    if is_currency_name(word) || ((is_symbol(word) || is_code(word)) && !starts_next_amount) {
        return Some(at + 1);
    }
    let is_nationality = word == "us" || ["an", "ish", "ese", "iss"].iter().any(|ending| word.ends_with(ending));
    ((is_nationality || word == "-") && is_currency_name(reply.word(at + 1))).then_some(at + 2)
}

/// Abbreviations that are scales only for money: "$5m", "two grand".
fn money_scale(reply: &Utterance, at: usize, is_marked: bool) -> Option<u8> {
    match reply.word(at) {
        "grand" if !lexicon::may_be_noun(reply, at + 1) => Some(3),
        "m" | "mm" if is_marked || trailing_mark(reply, at + 1).is_some() => Some(6),
        "b" if is_marked => Some(9),
        "meur" | "musd" | "millions" | "mill" => Some(6),
        "thousands" | "thou" => Some(3),
        "billions" | "bil" => Some(9),
        _ => None,
    }
}

/// "(and) 20 cents", or a bare "twenty" that ends "four dollars twenty".
fn cents(reply: &Utterance, at: usize, may_be_bare: bool) -> Parsed<u32> {
    let fractions = [("and a half", 50), ("and a quarter", 25), ("and three quarters", 75)];
    if let Some(found) = fractions.into_iter().find_map(|(words, cents)| Some((cents, reply.phrase(at, words)?))) {
        return Some(found);
    }
    let start = reply.skip(reply.skip(at, ","), "and");
    let (cents, end) = number::small(reply, start)?;
    if is_cents(reply.word(end)) || (matches!(reply.raw(end), "c" | "p") && reply.is_glued(end)) {
        return Some((cents, end + 1));
    }
    let is_alone = match reply.class(end) {
        Class::End => true,
        Class::Mark => !reply.is_glued(end + 1),
        _ => {
            start == at
                && !reply.is_glued(end)
                && lexicon::is_function_word(reply.word(end))
                && !matches!(reply.word(end), "am" | "of")
        }
    };
    (may_be_bare && is_alone && !reply.is(at, ",")).then_some((cents, end))
}
