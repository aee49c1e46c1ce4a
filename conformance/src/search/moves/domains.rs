//! The values that a field can store.

use std::sync::Arc;

use gatherflow_engine::inspect::{Field, FieldType, Locale, Shape};
use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::MoveScene;
use crate::formula::number_json;
use crate::samples::{ReplyMedium, Sample, Sampler};
use crate::split::{Domain, DomainMember, DomainValues, Promise, Scalar};

/// Neighbouring fields start from different ordinary values, so that a mix-up shows.
const SEEDS: usize = 3;
/// A range of whole numbers up to this long is tried in full, so that any test of it is split.
const MAX_LISTED_RANGE: i64 = 32;

/// What a text is like once it has been read: trimmed, and with more in it than punctuation.
const TEXT: [&str; 2] = ["^[^ ](.*[^ ])?$", "[^ -/:-@\\[-`{-~]"];
const EMAIL: &str = r"^[a-z0-9][a-z0-9._+-]*@([a-z0-9][a-z0-9-]*\.)+[a-z]{2,}$";
const PHONE: &str = r"^\+[1-9][0-9]{7,14}$";

/// With up to `count` plain values, or all of them if they are listed and `count` is more than 1.
pub(super) fn of_field(scene: &MoveScene, field: &Field, count: usize) -> Domain {
    let key = (scene.setting.clone(), field.id(), count);
    Domain::clone(&scene.maker.domains.get(key, || {
        let item = || Domain::Scalar(scalar(field, &scene.locale, scene.setting.is_call, count));
        let end = |name: &str| DomainMember { name: name.into(), domain: item(), promise: Promise::Optional };
        match field.shape() {
            Shape::Single => item(),
            Shape::List => Domain::List { item: item().into(), is_distinct: true },
            Shape::Range => Domain::Object(vec![end("low"), end("high")]),
        }
    }))
}

pub(super) fn is_listed(field: &Field) -> bool {
    field.kind() == FieldType::Boolean || field.menu().is_some() || field.options().len() + field.table().len() > 0
}

pub(super) fn seed(field: &Field) -> u64 {
    if is_listed(field) { 0 } else { (field.id().position() % SEEDS) as u64 }
}

/// The first reply that gives the field a value for `value`. It is typed, or on a call keyed if it must be.
pub(super) fn reply_for(field: &Field, value: &Json, locale: &Locale, is_call: bool) -> Option<Sample> {
    let sampler = |medium| Sampler { field, medium, locale };
    let value = &if field.converts() { before_conversion(sampler(ReplyMedium::Typed), value)? } else { value.clone() };
    sampler(ReplyMedium::Typed).sample(value).or_else(|| sampler(ReplyMedium::Keyed).sample(value).filter(|_| is_call))
}

/// What to say for this number to be stored, when the field converts its unit.
fn before_conversion(sampler: Sampler, stored: &Json) -> Option<Json> {
    let stored_for = |said: f64| sampler.sample(&number_json(said))?.value.as_f64();
    let (low, high) = (stored_for(100.0)?, stored_for(1100.0)?);
    let said = 100.0 + (stored.as_f64()? - low) * 1000.0 / (high - low);
    Some(number_json((said * 1e4).round() / 1e4))
}

/// One value, or one item of a list or end of a range.
fn scalar(field: &Field, locale: &Locale, is_call: bool, count: usize) -> Scalar {
    let (own, locale) = (field.clone(), locale.clone());
    let items_of = |value: Json| match value {
        Json::Array(items) => items,
        Json::Object(ends) => ends.into_iter().map(|(_, end)| end).filter(|end| !end.is_null()).collect(),
        single => vec![single],
    };
    let most = if is_listed(field) && count > 1 { usize::MAX } else { count };
    let media = [ReplyMedium::Typed].into_iter().chain(is_call.then_some(ReplyMedium::Keyed));
    let samples = media
        .map(|medium| Sampler { field, medium, locale: &locale }.valid(seed(field)).take(most).collect::<Vec<_>>());
    let samples = samples.into_iter().find(|samples| !samples.is_empty()).unwrap_or_default();
    let plain: IndexSet<_> = samples.into_iter().flat_map(|sample| items_of(sample.value)).collect();

    let read = move |item: &Json| {
        let whole = match own.shape() {
            Shape::Single => item.clone(),
            Shape::List => json!([item]),
            Shape::Range => json!({"low": item}),
        };
        let stored = items_of(reply_for(&own, &whole, &locale, is_call)?.value).into_iter().next()?;
        // A number that is rounded, or a date that is read as another, cannot be given. A text may only be tidied.
        Some(stored)
            .filter(|stored| stored == item || own.converts() || matches!(values_of(&own), DomainValues::Texts(_)))
    };
    let scalar = Scalar { values: values_of(field), plain: plain.into_iter().collect(), reader: Some(Arc::new(read)) };
    match field.constant_bounds().map(|bound| bound.and_then(|bound| bound.as_i64())) {
        [Some(min), Some(max)]
            if scalar.values == (DomainValues::Numbers { is_whole: true })
                && max.saturating_sub(min) <= MAX_LISTED_RANGE =>
        {
            let all = (min..=max).chain([max.saturating_add(1), min.saturating_sub(1)]).map(Json::from);
            let plain = all.filter(|value| scalar.reader.as_ref().is_some_and(|read| read(value).is_some())).collect();
            Scalar { values: DomainValues::Listed, plain, ..scalar }
        }
        _ => scalar,
    }
}

fn values_of(field: &Field) -> DomainValues {
    let own: &[&str] = match field.kind() {
        _ if is_listed(field) => return DomainValues::Listed,
        FieldType::Integer => return DomainValues::Numbers { is_whole: !field.converts() },
        FieldType::Number | FieldType::Currency => return DomainValues::Numbers { is_whole: false },
        FieldType::Date => return DomainValues::Days(field.temporal()),
        FieldType::DateTime => return DomainValues::DateTimes(field.temporal()),
        FieldType::Time => return DomainValues::Times,
        FieldType::Email => &[EMAIL],
        FieldType::Phone => &[PHONE],
        _ if field.format() == Some("digits") => &["^[0-9]+$"],
        _ => &TEXT,
    };
    DomainValues::Texts(own.iter().map(|&shape| shape.to_owned()).chain(written_shapes(field)).collect())
}

/// The regexes that the flow says the field's value matches.
pub(super) fn written_shapes(field: &Field) -> impl Iterator<Item = String> {
    let whole = field.whole_pattern().map(|pattern| format!("^(?:{pattern})$"));
    field.rule().map(str::to_owned).into_iter().chain(whole)
}
