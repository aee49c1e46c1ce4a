//! Stored values are checked afresh against what the document declares, without the reader that found them.

use chrono::{NaiveDate, NaiveTime};
use gatherflow_engine::inspect::{Field, FieldType, Shape, Temporal, Wait};
use serde_json::Value as Json;

use super::LawRuling;
use crate::conform::observation::Observation;
use crate::made_up::today;
use crate::samples::{ReplyMedium, Sampler};

pub(super) fn stored_is_valid(seen: &Observation) -> LawRuling {
    let mut applied = false;
    for (name, value) in seen.after.events("dsl_collect").flat_map(|event| event.entries("extracted")) {
        // Steps may declare a name in different ways, and an event does not say whose field it is.
        if !seen.subject.fields_named(name).iter().any(|field| is_valid(field, value, seen)) {
            return Err(format!("`{name}` was given a value that its type, options or rule do not allow"));
        }
        applied = true;
    }
    bounds_and_records(seen)?;
    let Some(reading) = seen.reading() else { return Ok(applied) };
    let is_inferred = |name: &str| seen.after.events.iter().any(|it| it.is_inference() && it.names("extracted", name));
    for field in seen.slots_before().map(|slot| &slot.field) {
        let name = field.name();
        let stored = seen.after.vars.get(name).filter(|_| seen.only_user_writes(field) && !is_inferred(name));
        let Some(stored) = stored else { continue };
        if reading.names("_validation_errors", name) {
            return Err(format!("`{name}` has a value, though the reply was rejected"));
        }
        if reading.names("appliedFields", name) && !is_valid(field, stored, seen) {
            return Err(format!("`{name}` holds a value that its type, options or rule do not allow"));
        }
    }
    Ok(applied)
}

/// A bound or a record may rest on another value of the same reply, so only a value that comes alone is judged.
fn bounds_and_records(seen: &Observation) -> Result<(), String> {
    let Some(before) = &seen.before else { return Ok(()) };
    let taken: Vec<_> = match (&before.wait, seen.reading()) {
        (_, Some(reading)) => reading.entries("extracted").collect(),
        (Some(Wait::Confirmation(pending)), _) if !seen.after.has_event(&["digression", "hook_executed"]) => {
            pending.iter().filter(|&(name, value)| seen.after.vars.get(name) == Some(value)).collect()
        }
        _ => Vec::new(),
    };
    let [(name, value)] = taken[..] else { return Ok(()) };
    match before.allowed.get(name) {
        Some(allowed) if allowed.is_within_bounds(value) == Some(false) => {
            Err(format!("`{name}` was given a value outside its `min` and `max`"))
        }
        Some(allowed) if allowed.on_file.is_some() && !allowed.is_on_file(value) => {
            Err(format!("`{name}` was given a value that is not the one on file"))
        }
        _ => Ok(()),
    }
}

fn is_valid(field: &Field, value: &Json, seen: &Observation) -> bool {
    // A value on file is stored as the record spells it.
    if seen.before.iter().chain([&seen.after]).any(|moment| moment.allowed(field).is_on_file(value)) {
        return true;
    }
    if field.menu().is_some() {
        return is_offered(field, value, seen);
    }
    let is_item = |item| is_valid_item(field, item, today(&seen.after.locale));
    let has_shape = match (field.shape(), value) {
        (Shape::Single, _) => is_item(value),
        (Shape::List, Json::Array(items)) => items.iter().all(is_item),
        (Shape::Range, Json::Object(ends)) => !ends.is_empty() && ends.values().all(is_item),
        _ => false,
    };
    let rule = field.rule().and_then(|rule| seen.subject.regexes.get(rule));
    has_shape && rule.is_none_or(|rule| value.as_str().is_some_and(|text| rule.is_match(text)))
}

/// Only a GATHER that was waiting says what its list held.
fn is_offered(field: &Field, value: &Json, seen: &Observation) -> bool {
    let Some(slot) = seen.slots_before().find(|slot| slot.field.name() == field.name()) else { return true };
    let sampler = Sampler { field: &slot.field, medium: ReplyMedium::Typed, locale: &seen.after.locale };
    let items_of = |value: &Json| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let offered: Vec<_> = sampler.offered().flatten().flat_map(|pick| items_of(&pick.value)).collect();
    items_of(value).iter().all(|item| offered.contains(item))
}

fn is_valid_item(field: &Field, value: &Json, today: Option<NaiveDate>) -> bool {
    if field.options().len() > 0 {
        return field.options().any(|(option, _)| value == option);
    }
    if field.table().len() > 0 && value.is_string() {
        return field.table().any(|entry| value == entry);
    }
    let text = value.as_str().unwrap_or_default();
    let is_written_in = |allowed: fn(char) -> bool| !text.is_empty() && text.chars().all(allowed);
    match field.kind() {
        _ if field.format() == Some("digits") => is_written_in(|it| it.is_ascii_digit()),
        _ if field.format() == Some("postal_code") => {
            is_written_in(|it| matches!(it, 'A'..='Z' | '0'..='9' | ' ' | '-'))
        }
        FieldType::Integer if !field.converts() => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        FieldType::Integer | FieldType::Number | FieldType::Currency => value.is_number(),
        FieldType::Boolean => value.is_boolean(),
        FieldType::Date => is_day(text, field.temporal(), today),
        FieldType::DateTime => is_day(text.get(..10).unwrap_or_default(), field.temporal(), today),
        FieldType::Time => NaiveTime::parse_from_str(text, "%H:%M").is_ok(),
        FieldType::Email => {
            text.split_once('@').is_some_and(|(_, domain)| domain.contains('.')) && text == text.to_lowercase()
        }
        FieldType::Phone => text.strip_prefix('+').is_some_and(|digits| digits.parse::<u64>().is_ok()),
        _ => !text.trim().is_empty(),
    }
}

fn is_day(text: &str, temporal: Temporal, today: Option<NaiveDate>) -> bool {
    text.parse::<NaiveDate>().is_ok_and(|day| match temporal {
        Temporal::Any => true,
        Temporal::Past => Some(day) <= today,
        Temporal::Future => Some(day) >= today,
    })
}
