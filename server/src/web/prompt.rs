//! What the page needs to let the user answer a turn.

use gatherflow_engine::inspect::{self, Slot};
use gatherflow_engine::{Form, Session};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value as Json, json};

/// The parts of a turn that are meant for the user. Nothing else of a turn reaches the public page.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PublicTurn {
    pub(super) say: Vec<String>,
    pub(super) rich: Vec<Json>,
    form: Option<Form>,
    /// The page learns only whether there is one.
    confirming: Option<IgnoredAny>,
    trace: Vec<RefusalEvent>,
}

/// As much of a traced event as says which fields refused their values.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RefusalEvent {
    event: String,
    field: Json,
    #[serde(rename = "_validation_errors")]
    reasons: Map<String, Json>,
}

impl RefusalEvent {
    fn reason_for(&self, field: &str) -> Option<&str> {
        match self.event.as_str() {
            "lookup_validation_failed" | "model_validation_failed" if self.field == field => Some("invalid_value"),
            _ => self.reasons.get(field)?.as_str(),
        }
    }
}

impl PublicTurn {
    /// The form and the buttons, which answers to hide, and why any were refused.
    pub(super) fn prompt(&self, session: &Session) -> Json {
        let slots = inspect::gathering(session).map(|gathering| gathering.slots).unwrap_or_default();
        let problem_of = |slot: &Slot| {
            let name = slot.field.name();
            let reason = self.trace.iter().rev().find_map(|event| event.reason_for(name))?;
            Some((name.to_owned(), inspect::refusal(session, name, reason)?))
        };
        let problems: Json = slots.iter().filter(|slot| !slot.is_filled).filter_map(problem_of).collect();
        json!({
            "fields": self.form.as_ref().map(|form| form_fields(form, &slots)).unwrap_or_default(),
            "problems": problems,
            "rich": self.rich,
            "handled": self.offered_among(&inspect::handled_ids(session)),
            "sensitive": inspect::asks_sensitive(session),
            "confirming": self.confirming.is_some(),
        })
    }

    /// Those of `ids` that an element of this turn has.
    fn offered_among(&self, ids: &[&str]) -> Vec<&str> {
        let elements = self.rich.iter().filter_map(|rich| rich.get("actions")?.as_array()).flatten();
        elements.filter_map(|element| element.get("id")?.as_str()).filter(|id| ids.contains(id)).collect()
    }
}

/// A GATHER's own form has an entry for each missing field, in order. A `collect_data` call chooses its own, and one
/// that cannot be matched to a field is hidden if it might be a sensitive one's.
fn form_fields(form: &Form, slots: &[Slot]) -> Vec<Json> {
    let missing: Vec<_> = slots.iter().filter(|slot| slot.is_asked_for()).collect();
    let may_be_sensitive = slots.iter().any(|slot| !slot.is_filled && slot.field.is_sensitive());
    let entries = form.fields.iter().enumerate().map(|(index, entry)| {
        let name = entry.label.replace(' ', "_");
        let named = slots.iter().find(|slot| slot.field.name().eq_ignore_ascii_case(&name));
        let slot = named.or(missing.get(index).copied().filter(|_| missing.len() == form.fields.len()));
        json!({
            "name": slot.map(|slot| slot.field.name()),
            "label": entry.label,
            "type": entry.kind,
            "options": entry.options,
            "multiple": entry.multiple,
            "sensitive": slot.map_or(may_be_sensitive, |slot| slot.field.is_sensitive()),
        })
    });
    entries.collect()
}
