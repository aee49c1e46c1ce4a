//! `collect_data` forms: the one that a GATHER shows, and the reply to any.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::ask::missing;
use super::menu::note_labels;
use crate::expr::Scope;
use crate::language::Wording;
use crate::program::{Field, Gather};
use crate::run::output::{Output, ShownForm, label, text_of};
use crate::run::variables::{FlowScope, Writer};
use crate::speech::SpokenAs;
use crate::turn::{Form, FormField, FormFieldKind};
use crate::understand::{Evidence, FieldType, Finding, Shape, Standing, cut_form_reply, is_too_long};
use crate::value::{Object, Value};

/// Shows the missing fields, and remembers their labels for the reply.
pub(crate) fn show_form(gather: &Gather, scope: &mut FlowScope, out: &mut Output) -> Form {
    let (mut fields, mut labels, mut taken) = (Vec::new(), Vec::new(), IndexMap::default());
    for field in missing(gather, scope).into_iter().filter(|field| !field.is_silent()) {
        if field.menu.is_some() {
            note_labels(field, scope);
            if field.spec.options.is_empty() {
                continue;
            }
        }
        let label = distinct(form_label(field, scope, out), &mut taken);
        labels.push((label.clone(), field.name().clone()));
        let shown = fields.push_mut(form_field(field, label, scope));
        out.count(shown.options.iter().map(String::len).sum());
        // The fields that do not fit are shown when their turn comes.
        if out.is_too_large() {
            break;
        }
    }
    out.set_shown_form(Some(ShownForm::Fields(labels)));
    Form { fields }
}

fn form_label(field: &Field, scope: &mut FlowScope, out: &mut Output) -> String {
    let prompt = field.prompt.as_ref().filter(|_| !out.is_too_large());
    // A later field's prompt may read an answer that has not been given yet.
    let prompt = prompt.map(|prompt| scope.quietly(|scope| text_of(prompt, scope))).filter(|it| !it.trim().is_empty());
    out.count(prompt.as_ref().map_or(0, String::len));
    prompt.unwrap_or_else(|| label(field.name(), scope))
}

/// None unless `text` answers the form last shown.
pub(super) fn read_form(
    gather: &Gather,
    text: &str,
    standings: &[Standing],
    scope: &mut FlowScope,
    out: &mut Output,
) -> Option<Vec<Finding>> {
    if !text.contains(':') || is_too_long(text) {
        return None;
    }
    let entries: Vec<(String, Option<usize>)> = match out.shown_form()?.clone() {
        ShownForm::Fields(labels) => {
            labels.into_iter().map(|(label, name)| (label, gather.fields.get_index_of(&name))).collect()
        }
        ShownForm::CollectData(form) => {
            let fields = fields_labelled(gather, &form, scope, out);
            form.fields.into_iter().map(|entry| entry.label).zip(fields).collect()
        }
    };
    let open_field =
        |entry: usize| entries.get(entry)?.1.filter(|&field| standings.get(field) == Some(&Standing::Open));
    let labels: Vec<_> = entries.iter().map(|(label, _)| label.as_str()).collect();
    let caller = scope.caller();
    let is_valid =
        |entry, value: &str| open_field(entry).is_none_or(|field| gather.reader.is_wholly_valid(field, value, caller));
    let values = cut_form_reply(text, &labels, is_valid)?.into_iter().enumerate();
    let findings = values.filter_map(|(entry, words)| {
        let (field, words) = (open_field(entry)?, words?);
        let verdict = gather.reader.read_form_value(field, text.get(words.clone())?, caller);
        let evidence = if gather.reader.is_free_text(field) { Evidence::FreeText } else { Evidence::Asked };
        Some((field, Finding { field, words, evidence, verdict }))
    });
    // Two labels of a `collect_data` form may name one field, which takes the later answer.
    Some(findings.collect::<IndexMap<_, _>>().into_values().collect())
}

/// For each entry of the form, the first field whose name, label or prompt is the entry's label.
fn fields_labelled(gather: &Gather, form: &Form, scope: &mut FlowScope, out: &mut Output) -> Vec<Option<usize>> {
    let mut by_label = IndexMap::new();
    for (index, field) in gather.fields.values().enumerate() {
        for label in [field.name().to_string(), label(field.name(), scope), form_label(field, scope, out)] {
            by_label.entry(label.to_ascii_lowercase()).or_insert(index);
        }
    }
    form.fields.iter().map(|entry| by_label.get(&entry.label.to_ascii_lowercase()).copied()).collect()
}

/// Puts the answers to a `collect_data` call in `form_answers`, less those for a sensitive field of `gather`.
pub(crate) fn keep_form_answers(gather: Option<&Gather>, text: &str, scope: &mut FlowScope, out: &mut Output) {
    let Some(ShownForm::CollectData(form)) = out.shown_form().filter(|_| !is_too_long(text)) else { return };
    let form = form.clone();
    let labels: Vec<_> = form.fields.iter().map(|entry| entry.label.as_str()).collect();
    let is_valid = |entry: usize, value: &str| form.fields.get(entry).is_some_and(|entry| offers_all(entry, value));
    let cut = cut_form_reply(text, &labels, is_valid);
    let is_bare = cut.is_none();
    let Some(values) = cut.or_else(|| (labels.len() == 1).then(|| vec![Some(0..text.len())])) else { return };
    let mut answers = Object::new();
    let fields = gather.map(|gather| fields_labelled(gather, &form, scope, out)).unwrap_or_default();
    for (position, (entry, words)) in form.fields.iter().zip(values).enumerate() {
        let Some(value) = words.and_then(|words| text.get(words)).filter(|value| !value.is_empty()) else { continue };
        let field = fields.get(position).and_then(|&index| gather?.field(index?));
        if field.is_some_and(|field| scope.is_sensitive(field)) || (is_bare && scope.heard.is_concealed()) {
            scope.heard.conceal();
        } else {
            let value = if entry.multiple { choices(value).collect() } else { Value::from(value) };
            answers.insert(entry.label.as_str().into(), scope.heard.screen(value));
        }
    }
    scope.write_variable(&"form_answers".into(), Value::from(answers), Writer::User);
}

fn choices(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(str::trim).filter(|choice| !choice.is_empty())
}

fn offers_all(entry: &FormField, value: &str) -> bool {
    let offers = |choice: &str| entry.options.iter().any(|option| option == choice);
    entry.options.is_empty() || offers(value) || (entry.multiple && choices(value).all(offers))
}

/// Answers are known by label, so a repeat gets a number. `taken` has each label with the last number it was given.
fn distinct(label: String, taken: &mut IndexMap<String, usize, RandomState>) -> String {
    let mut candidate = label.clone();
    while taken.contains_key(&candidate) {
        let number = taken.entry(label.clone()).or_insert(1);
        *number += 1;
        candidate = format!("{label} ({number})");
    }
    taken.insert(candidate.clone(), 1);
    candidate
}

fn form_field(field: &Field, label: String, scope: &FlowScope) -> FormField {
    let (spec, language) = (&field.spec, scope.language());
    let (kind, options) = match (spec.kind, spec.shape) {
        (_, Shape::Single | Shape::List) if !spec.options.is_empty() => (
            FormFieldKind::Options,
            spec.options
                .iter()
                .map(|choice| scope.named(&Value::from(&choice.value), &SpokenAs::Option).shown())
                .collect(),
        ),
        (_, Shape::List | Shape::Range) => (FormFieldKind::Text, Vec::new()),
        (FieldType::Boolean, _) => {
            (FormFieldKind::Options, [true, false].map(|yes| language.word(Wording::YesOrNo(yes))).into())
        }
        (FieldType::Number | FieldType::Integer | FieldType::Currency, _) => (FormFieldKind::Number, Vec::new()),
        (FieldType::Email, _) => (FormFieldKind::Email, Vec::new()),
        (FieldType::Date, _) => (FormFieldKind::Date, Vec::new()),
        (FieldType::Phone, _) => (FormFieldKind::Phone, Vec::new()),
        _ => (FormFieldKind::Text, Vec::new()),
    };
    FormField { label, kind, multiple: spec.shape == Shape::List && !options.is_empty(), options }
}
