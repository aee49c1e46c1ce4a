//! Fills a GATHER's menus from the lists that its variables hold.
//!
//! The result is a GATHER like any other, so forms, hints, keys and help need know nothing of lists. It is never saved:
//! it is made again whenever the GATHER runs, and before each reply.

use std::sync::Arc;

use indexmap::IndexMap;

use super::ask::asked;
use crate::expr::{EvalError, Scope};
use crate::program::{Field, Gather, MenuSource};
use crate::run::variables::FlowScope;
use crate::understand::{Choice, Doubt, Shape, Verdict};
use crate::value::{Name, Value};

const MAX_ITEMS: usize = 1_000;
const MAX_LABEL_CHARS: usize = 500;

/// The GATHER with the options that its menus have now. It also sets `_options`.
pub(crate) fn with_menus(gather: &Arc<Gather>, scope: &mut FlowScope) -> Arc<Gather> {
    if !gather.has_menu {
        return gather.clone();
    }
    let filled = gather.with_fields(gather.fields.values().map(|field| filled(field, scope)).collect());
    if let Some((_, field)) = asked(&filled, scope) {
        note_labels(field, scope);
    }
    filled.into()
}

/// Sets `_options` to the labels of the field's items.
pub(super) fn note_labels(field: &Field, scope: &mut FlowScope) {
    let count = field.spec.menu.as_ref().map_or(0, |menu| menu.values.len());
    scope.set_options(field.spec.options.iter().take(count).map(|option| &option.value).collect());
}

fn filled(field: &Field, scope: &mut FlowScope) -> Field {
    let mut field = field.clone();
    let (Some(source), Some(menu)) = (&field.menu, &mut field.spec.menu) else { return field };
    // To leave one item out would shift the positions that a prompt has given the others.
    let items = items(source, scope).unwrap_or_else(|message| {
        scope.error(EvalError { span: source.list.span(), message });
        Vec::new()
    });
    let (mut labels, values): (Vec<_>, Vec<_>) = items.into_iter().unzip();
    number_repeats(&mut labels);
    let requests = menu.requests.iter().filter(|_| !values.is_empty());
    labels.extend(requests.map(|&request| scope.language().request_label(request).to_owned()));
    menu.values = values.into();
    field.spec.options =
        labels.into_iter().map(|label| Choice { value: Name::from(label), synonyms: Vec::new() }).collect();
    field
}

/// Each item's label and value.
fn items(source: &MenuSource, scope: &mut FlowScope) -> Result<Vec<(String, Value)>, &'static str> {
    let list = source.list.value(scope).unwrap_or_default();
    let items = if list.is_null() { &[] } else { list.revealed().as_list().ok_or("`options_from` names no list")? };
    if items.len() > MAX_ITEMS {
        return Err("`options_from` names a list of more than 1,000 items");
    }
    let read = |(index, item): (usize, &Value)| {
        let item = list.masked_part(item.clone());
        let label = match (&source.label, item.revealed()) {
            (Some(label), _) => label.translated(scope).render_for_item(&item, index, scope),
            (None, Value::Object(_) | Value::List(_)) => return Err("a list of objects needs `option_label`"),
            (None, _) => item.shown(),
        };
        let value = source.value.iter().fold(item, |whole, key| whole.get(key));
        match label.trim() {
            label if label.is_empty() || label.chars().nth(MAX_LABEL_CHARS).is_some() => {
                Err("an option's label is blank, or over 500 characters")
            }
            _ if !value.is_filled() => Err("an option has no value"),
            label => Ok((label.to_owned(), value)),
        }
    };
    items.iter().enumerate().map(read).collect()
}

/// Items with one label could not be told apart in a form, so each gets its position.
fn number_repeats(labels: &mut [String]) {
    let mut counts = IndexMap::<String, usize>::new();
    labels.iter().for_each(|label| *counts.entry(label.to_lowercase()).or_default() += 1);
    for (index, label) in
        labels.iter_mut().enumerate().filter(|(_, label)| counts.get(&label.to_lowercase()) > Some(&1))
    {
        *label = format!("{label} ({})", index + 1);
    }
}

/// A button may carry an item's value in place of its label. Typed, the same text could be a position.
pub(super) fn pressed(field: &Field, text: &str) -> Option<Verdict> {
    let menu = field.spec.menu.as_ref()?;
    let mut values = (0..field.spec.options.len()).filter_map(|index| menu.value(index));
    let value = values.find(|value| *value.printed() == *text)?;
    let value = if field.spec.shape == Shape::List { [value].into_iter().collect() } else { value };
    Some(Verdict::Valid { value, before_conversion: None })
}

/// A key after "Which is it, a or b?" counts among those, unless the caller still goes by the whole list.
pub(super) fn keyed_among(offered: &[Value], keys: &str, in_whole_list: &Verdict) -> Option<Verdict> {
    let value = offered.get(keys.parse::<usize>().ok()?.checked_sub(1)?)?.clone();
    let is_same = matches!(in_whole_list, Verdict::Valid { value: other, .. } if *other == value);
    (!is_same).then_some(Verdict::Doubtful { value, before_conversion: None, why: Doubt::Convention })
}
