//! The ways to say or key a value, best first.

use gatherflow_engine::inspect::{Field, FieldType, Locale, Phrase};
use serde_json::Value as Json;

/// The most options that one key can choose among.
const KEYED_OPTIONS: usize = 9;

pub(super) fn typed(field: &Field, value: &Json, locale: &Locale) -> Vec<String> {
    let first = |value: &Json| typed(field, value, locale).into_iter().next();
    match value {
        Json::Bool(yes) => vec![locale.words(if *yes { Phrase::Yes } else { Phrase::No }), yes.to_string()],
        Json::Number(number) => vec![number.to_string()],
        Json::String(text) => typed_text(field, text),
        Json::Array(items) if items.is_empty() => vec![locale.words(Phrase::Nothing)],
        Json::Array(items) => vec![items.iter().filter_map(first).collect::<Vec<_>>().join(", ")],
        Json::Object(ends) => match (ends.get("low").and_then(first), ends.get("high").and_then(first)) {
            (Some(low), Some(high)) => vec![locale.words(Phrase::Between(&low, &high))],
            (Some(low), None) => vec![locale.words(Phrase::AtLeast(&low))],
            (None, high) => high.map(|high| locale.words(Phrase::AtMost(&high))).into_iter().collect(),
        },
        Json::Null => Vec::new(),
    }
}

fn typed_text(field: &Field, text: &str) -> Vec<String> {
    let on_12_hour_clock = |time: &str| {
        let (hour, minute) = (time.get(..2)?.parse::<u32>().ok()?, time.get(3..5)?);
        Some(format!("{}:{minute} {}", (hour + 11) % 12 + 1, if hour < 12 { "am" } else { "pm" }))
    };
    let spoken = match field.kind() {
        FieldType::Time => on_12_hour_clock(text),
        FieldType::DateTime => {
            text.split_once('T').and_then(|(day, time)| Some(format!("{day} {}", on_12_hour_clock(time)?)))
        }
        _ => None,
    };
    let synonyms = field.options().filter(|(option, _)| *option == text).flat_map(|(_, synonyms)| synonyms.to_vec());
    spoken.into_iter().chain([text.to_owned()]).chain(synonyms).collect()
}

pub(super) fn keyed(field: &Field, value: &Json) -> Vec<String> {
    let mut ways = match value {
        Json::Bool(yes) => vec![if *yes { "1" } else { "2" }.to_owned()],
        Json::Number(number) => {
            let keys = number.to_string().replace('.', "*");
            let width = field.digits().map_or(0, |digits| *digits.start() as usize);
            vec![format!("{keys:0>width$}")]
        }
        Json::String(text) => keyed_text(field, text),
        // Which way is right for an item is known only once the whole is read.
        Json::Array(items) => (0..KEYED_OPTIONS)
            .filter_map(|way| {
                let item_keys = |item| keyed(field, item).into_iter().cycle().nth(way);
                Some(items.iter().map(item_keys).collect::<Option<Vec<_>>>()?.join("*"))
            })
            .collect(),
        Json::Object(_) | Json::Null => Vec::new(),
    };
    ways.retain(|keys| !keys.is_empty() && keys.bytes().all(|key| key.is_ascii_digit() || key == b'*'));
    ways
}

fn keyed_text(field: &Field, text: &str) -> Vec<String> {
    if let Some(position) = field.options().position(|(option, _)| option == text) {
        // Positions follow the prompt's order where it names every option.
        let positions = [position].into_iter().chain(0..field.options().len().min(KEYED_OPTIONS));
        return [text.to_owned()].into_iter().chain(positions.map(|position| (position + 1).to_string())).collect();
    }
    let parts: Vec<_> = text.split(['-', 'T', ':']).collect();
    match (field.kind(), parts.as_slice()) {
        (FieldType::Date | FieldType::DateTime, [year, month, day, time @ ..]) => {
            let time: String = time.iter().take(2).copied().collect();
            let years = [*year, year.get(2..).unwrap_or_default(), ""];
            years
                .iter()
                .flat_map(|year| [format!("{month}{day}{year}{time}"), format!("{day}{month}{year}{time}")])
                .collect()
        }
        (FieldType::Time, _) => vec![parts.concat()],
        (FieldType::Phone, _) => {
            [("+1", ""), ("+", "00"), ("+", "011")].iter().map(|(plus, keys)| text.replace(plus, keys)).collect()
        }
        _ => vec![text.to_owned()],
    }
}
