//! Stored values in a person's words. This cuts a value into parts, and the language words them.

use chrono::{Datelike, NaiveDate};
use rlibphonenumber::{PhoneNumber, PhoneNumberFormat};

use crate::language::{self, Language, Spoken, Wording};
use crate::time::{Moment, Timestamp};
use crate::value::{Decimal, Name, Value};

/// How a value is said. A value that is not of its kind is printed as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum SpokenAs {
    #[default]
    Plain,
    /// A date, a time or both.
    Moment,
    Date,
    Time,
    BirthDate,
    /// With the code of its currency, if that is not the region's.
    Money(Option<Name>),
    Phone,
    /// Character by character, in groups.
    Spelled,
    /// The match of a pattern: spelled, unless it holds words, a decimal or a time.
    Code,
    /// Spelled if it looks like a code rather than like words.
    MaybeCode,
    PersonName,
    Email,
    /// One of a field's options.
    Option,
}

impl SpokenAs {
    /// Two fields may share a variable. If they disagree, a count could be said as money, so neither way is used.
    pub(crate) fn merge(&mut self, other: &Self) {
        if self != other {
            *self = Self::Plain;
        }
    }
}

/// Who a value is put into words for.
#[derive(Clone, Copy)]
pub(crate) struct Audience<'a> {
    locale: &'a str,
    language: &'static dyn Language,
    now: Timestamp,
    is_voice: bool,
}

impl<'a> Audience<'a> {
    pub(crate) fn new(locale: &'a str, now: Timestamp, is_voice: bool) -> Self {
        Self { locale, language: language::for_locale(locale), now, is_voice }
    }

    /// On chat, codes and addresses stay as they are written. A sensitive value gives its mask.
    pub(crate) fn words(&self, value: &Value, kind: &SpokenAs) -> String {
        let said = match value {
            Value::Bool(yes) => Some(self.language.word(Wording::YesOrNo(*yes))),
            Value::List(items) => Some(self.say(Spoken::All(&self.each(items, kind)))),
            Value::Object(ends) if ends.keys().all(|end| matches!(&**end, "low" | "high")) => {
                let [low, high] = ["low", "high"].map(|end| value.get(end));
                let [low, high] = [low, high].map(|end| (!end.is_null()).then(|| self.words(&end, kind)));
                Some(self.say(Spoken::Range { low: low.as_deref(), high: high.as_deref() }))
            }
            Value::Number(_) | Value::Text(_) => self.single(&value.printed(), kind),
            _ => None,
        };
        said.unwrap_or_else(|| value.shown())
    }

    /// As [`Audience::words`], with the spelling of what can sound right and be written wrong.
    pub(crate) fn read_back(&self, value: &Value, kind: &SpokenAs) -> String {
        match (value, kind) {
            (Value::Text(name), SpokenAs::PersonName) if self.is_voice => {
                let words: Vec<String> = name.split_whitespace().map(|word| self.slowly(word)).collect();
                self.say(Spoken::Spelled(name, &words.join("; ")))
            }
            (Value::Text(address), SpokenAs::Email) if self.is_voice => {
                let (user, domain) = address.split_at(address.rfind('@').unwrap_or(address.len()));
                format!("{}, {}", self.slowly(user), self.address(domain))
            }
            _ => self.words(value, kind),
        }
    }

    /// "a, b or c".
    pub(crate) fn choice(&self, items: &[Value], kind: &SpokenAs) -> String {
        self.say(Spoken::Either(&self.each(items, kind)))
    }

    fn each(&self, items: &[Value], kind: &SpokenAs) -> Vec<String> {
        items.iter().filter(|item| !item.is_null()).map(|item| self.words(item, kind)).collect()
    }

    fn say(&self, spoken: Spoken) -> String {
        self.language.word(Wording::Spoken(spoken))
    }

    fn single(&self, text: &str, kind: &SpokenAs) -> Option<String> {
        let moment = || Moment::parse(text, self.now);
        let time = |moment: Moment| Some(self.say(Spoken::Time(moment.time?)));
        match kind {
            SpokenAs::Moment => {
                let moment = moment()?;
                match (moment.day.map(|day| self.day(day)), time(moment)) {
                    (Some(day), Some(time)) => Some(self.say(Spoken::DayAtTime(&day, &time))),
                    (day, time) => day.or(time),
                }
            }
            SpokenAs::Date => Some(self.day(moment()?.day?)),
            SpokenAs::Time => time(moment()?),
            SpokenAs::BirthDate => {
                Some(self.say(Spoken::Day { day: moment()?.day?, with_weekday: false, with_year: true }))
            }
            SpokenAs::Money(currency) => self.money(Decimal::parse(text.trim())?, currency.as_deref()),
            SpokenAs::Option => Some(text.replace('_', " ")),
            _ if !self.is_voice => None,
            SpokenAs::Phone => Some(self.spelled(&self.as_dialled(text).unwrap_or_else(|| text.to_owned()))),
            SpokenAs::Spelled => Some(self.spelled(text)),
            SpokenAs::Code => {
                let is_code = text.contains(|mark: char| mark.is_ascii_digit()) || !text.contains(char::is_lowercase);
                let has_word =
                    text.split_whitespace().any(|word| word.chars().skip(1).all(char::is_lowercase) && word.len() > 2);
                (is_code && !has_word && !text.contains(['.', ':'])).then(|| self.spelled(text))
            }
            SpokenAs::MaybeCode => looks_like_code(text).then(|| self.spelled(text)),
            SpokenAs::Email => Some(self.address(text)),
            SpokenAs::Plain | SpokenAs::PersonName => None,
        }
    }

    /// The weekday helps for a day that is near, and the year for one that is not in this year.
    fn day(&self, day: NaiveDate) -> String {
        const DAYS_IN_A_YEAR: i64 = 366;
        let today = self.now.0.date_naive();
        let with_weekday = (day - today).num_days().abs() <= DAYS_IN_A_YEAR;
        self.say(Spoken::Day { day, with_weekday, with_year: day.year() != today.year() })
    }

    /// None for an amount with a fraction of a cent, which rounding would misstate.
    fn money(&self, amount: Decimal, currency: Option<&str>) -> Option<String> {
        let currency = currency.unwrap_or_else(|| currency_of(self.region().as_deref()));
        let printed = amount.abs().to_string();
        let (whole, fraction) = printed.split_once('.').unwrap_or((&printed, ""));
        let (whole, cents) =
            (whole.parse().ok()?, format!("{fraction:0<2}").parse().ok().filter(|_| fraction.len() <= 2)?);
        Some(match self.is_voice {
            true => self.say(Spoken::Money { is_negative: amount.is_negative(), whole, cents, currency }),
            false => written_money(amount, currency, self.language),
        })
    }

    fn region(&self) -> Option<String> {
        language::region_of(self.locale).map(str::to_ascii_uppercase)
    }

    /// An E.164 number in its usual groups, without the country code if it is a number of the listener's country.
    fn as_dialled(&self, e164: &str) -> Option<String> {
        let number = PhoneNumber::parse(e164, None).ok()?;
        let national = number.format_as(PhoneNumberFormat::National).into_owned();
        let dialled_here = PhoneNumber::parse(&national, self.region().as_deref().unwrap_or("US").parse().ok());
        let is_local = dialled_here.is_ok_and(|dialled| dialled.format_as(PhoneNumberFormat::E164) == e164);
        Some(if is_local { national } else { number.format_as(PhoneNumberFormat::International).into_owned() })
    }

    /// A comma makes a voice pause between groups: the written ones, else threes or fours.
    fn spelled(&self, text: &str) -> String {
        const LONGEST_GROUP: usize = 5;
        let mut groups = Vec::new();
        let runs = text.split(|mark: char| mark.is_whitespace() || "-()".contains(mark));
        // The letters that lead a long number are a group of their own.
        let runs = runs.flat_map(|run| {
            let number = run.trim_start_matches(char::is_alphabetic);
            let is_led = run.len() > LONGEST_GROUP && number.bytes().all(|byte| byte.is_ascii_digit());
            <[&str; 2]>::from(run.split_at(if is_led { run.len() - number.len() } else { 0 }))
        });
        for run in runs {
            let characters: Vec<char> = run.chars().collect();
            let mut rest = characters.as_slice();
            while !rest.is_empty() {
                let size = match rest.len() {
                    ..=LONGEST_GROUP => rest.len(),
                    length if length.is_multiple_of(4) => 4,
                    _ => 3,
                };
                let (group, later) = rest.split_at(size);
                groups.push(self.one_by_one(group.iter().copied()));
                rest = later;
            }
        }
        groups.join(", ")
    }

    fn one_by_one(&self, characters: impl Iterator<Item = char>) -> String {
        characters.map(|character| self.character(character)).collect::<Vec<_>>().join(" ")
    }

    /// With no pause after it, a voice slurs a letter, and reads one that is also a word as that word.
    fn slowly(&self, word: &str) -> String {
        word.chars().map(|character| self.character(character)).collect::<Vec<_>>().join(", ")
    }

    fn character(&self, character: char) -> String {
        match character.is_alphanumeric() {
            true => character.to_uppercase().to_string(),
            false => self.say(Spoken::Symbol(character)),
        }
    }

    /// Words stay whole, and digits and symbols are named.
    fn address(&self, address: &str) -> String {
        let characters: Vec<char> = address.chars().collect();
        let say = |run: &[char]| match run.first().is_some_and(|first| first.is_alphabetic()) {
            true => run.iter().collect(),
            false => self.one_by_one(run.iter().copied()),
        };
        characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(say).collect::<Vec<_>>().join(" ")
    }
}

/// `AB12`, `007` and `480213` do. `12`, `2026`, `3rd` and `Flat 4` do not.
fn looks_like_code(text: &str) -> bool {
    const FEWEST_DIGITS: usize = 5;
    let is_in_code = |mark: char| mark.is_ascii_uppercase() || mark.is_ascii_digit() || mark == '-';
    let is_number = text.len() < FEWEST_DIGITS && !text.starts_with('0') && !text.contains(char::is_alphabetic);
    text.len() > 2 && text.chars().all(is_in_code) && text.contains(|mark: char| mark.is_ascii_digit()) && !is_number
}

/// Empty for a region that is not listed: a bare number is better than the wrong currency.
fn currency_of(region: Option<&str>) -> &'static str {
    match region.unwrap_or("US") {
        "US" => "USD",
        "CA" => "CAD",
        "AU" => "AUD",
        "NZ" => "NZD",
        "SG" => "SGD",
        "HK" => "HKD",
        "GB" => "GBP",
        "IN" => "INR",
        "MX" => "MXN",
        "PR" | "EC" | "SV" => "USD",
        "AR" => "ARS",
        "CL" => "CLP",
        "CO" => "COP",
        "DO" => "DOP",
        "UY" => "UYU",
        "ZA" => "ZAR",
        "JP" => "JPY",
        "AT" | "BE" | "DE" | "ES" | "FI" | "FR" | "GR" | "IE" | "IT" | "MT" | "NL" | "PT" => "EUR",
        _ => "",
    }
}

/// The digits after the point in an amount of this currency.
pub(crate) fn decimals_of(currency: &str) -> u8 {
    if currency == "JPY" { 0 } else { 2 }
}

/// `$1,234.50`, for an amount that is already rounded.
pub(crate) fn written_money(amount: Decimal, currency: &str, language: &dyn Language) -> String {
    let (symbol, gap) = match currency {
        "USD" => ("$", ""),
        "EUR" => ("€", ""),
        "GBP" => ("£", ""),
        "INR" => ("₹", ""),
        "JPY" => ("¥", ""),
        "" => ("", ""),
        other => (other, " "),
    };
    let digits = language.word(Wording::Grouped { number: amount.abs(), decimals: decimals_of(currency).into() });
    let sign = if amount.is_negative() { "-" } else { "" };
    // Where a comma marks the decimals, the euro's sign follows them.
    if symbol == "€" && language.decimal_mark() == ',' {
        format!("{sign}{digits} €")
    } else {
        format!("{sign}{symbol}{gap}{digits}")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::SpokenAs::*;
    use super::{Audience, SpokenAs, Value};

    fn listener(locale: &str, is_voice: bool) -> Audience<'_> {
        Audience::new(locale, "2031-07-04T22:15:09-04:00".parse().unwrap(), is_voice)
    }

    fn says(listener: Audience, rows: &[(Json, SpokenAs, &str)]) {
        for (value, kind, words) in rows {
            assert_eq!(listener.words(&Value::from_json(value).unwrap(), kind), *words);
        }
    }

    #[test]
    fn values_are_said_as_people_say_them() {
        let rows = [
            (json!("2031-08-01"), Moment, "Friday the 1st of August"),
            (json!("2032-01-02T07:05"), Moment, "Friday the 2nd of January 2032 at 7:05 am"),
            (json!("1984-11-23"), Date, "the 23rd of November 1984"),
            (json!("2031-02-11"), BirthDate, "the 11th of February 2031"),
            (json!("2031-07-05T02:00:00Z"), Time, "10 pm"),
            (json!(["00:00", "12:00", "12:30"]), Moment, "midnight, 12 noon and 12:30 pm"),
            (
                json!([1250.5, 1, 0.01, -3.05]),
                Money(None),
                "1,250 dollars 50, 1 dollar, 1 cent and minus 3 dollars and 5 cents",
            ),
            (json!(0.125), Money(None), "0.125"),
            (json!({"low": 5, "high": 9.5}), Money(Some("EUR".into())), "5 euros to 9 euros 50"),
            (json!("+14155550123"), Phone, "4 1 5, 5 5 5, 0 1 2 3"),
            (json!("+442079460018"), Phone, "plus 4 4, 2 0, 7 9 4 6, 0 0 1 8"),
            (json!("b50 1xn"), Spelled, "B 5 0, 1 X N"),
            (json!("PK4410937"), Spelled, "P K, 4 4 1, 0 9 3 7"),
            (json!("0012345"), Spelled, "0 0 1, 2 3 4 5"),
            (json!(["QX-41", "Flat 4", "2026"]), MaybeCode, "Q X, 4 1, Flat 4 and 2026"),
            (json!(["4417", "ab12", "Gate 4", "1.5"]), Code, "4 4 1 7, A B 1 2, Gate 4 and 1.5"),
            (json!("jo.ng84@mail.test"), Email, "jo dot ng 8 4 at mail dot test"),
            (json!("extra_large"), Option, "extra large"),
            (json!("some day"), Date, "some day"),
        ];
        says(listener("en-US", true), &rows);
    }

    #[test]
    fn the_region_gives_the_currency_and_the_way_to_dial() {
        let british =
            [(json!(0.6), Money(None), "60 pence"), (json!("+442079460018"), Phone, "0 2 0, 7 9 4 6, 0 0 1 8")];
        says(listener("en_gb", true), &british);
        says(listener("en-KE", true), &[(json!(7.5), Money(None), "7.50")]);
    }

    #[test]
    fn chat_keeps_codes_as_written() {
        let rows = [
            (json!("19:00"), Moment, "7 pm"),
            (json!(12.5), Money(None), "$12.50"),
            (json!("B50 1XN"), Spelled, "B50 1XN"),
            (json!(true), Plain, "yes"),
        ];
        says(listener("en", false), &rows);
    }

    #[test]
    fn a_read_back_spells_names_and_addresses_but_no_secret() {
        let voice = listener("en", true);
        assert_eq!(voice.read_back(&"Al O'Dea".into(), &PersonName), "Al O'Dea, spelled A, L; O, apostrophe, D, E, A");
        assert_eq!(voice.read_back(&"j.o@mail.test".into(), &Email), "J, dot, O, at mail dot test");
        let secret = Value::sensitive("4417".into(), "****".into());
        assert_eq!([Spelled, PersonName].map(|kind| voice.read_back(&secret, &kind)), ["****"; 2]);
    }
}
