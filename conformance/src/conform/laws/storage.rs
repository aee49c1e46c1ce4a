//! What a caller plainly gives is stored or read back, and stays until it is corrected.

use std::collections::BTreeSet;

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{Field, Wait};
use serde_json::Value as Json;

use super::LawRuling;
use crate::conform::observation::{Observation, RevealedEvent};

/// The open fields of which the line has heard something doubtful, which it weighs against the next answer.
#[derive(Default)]
pub(super) struct Doubted(BTreeSet<String>);

impl Doubted {
    pub(super) fn note(&mut self, seen: &Observation) {
        let Some(before) = &seen.before else { return };
        let doubts = before.events.iter().filter(|event| matches!(event.name, "read_back" | "follow_up"));
        self.0.extend(doubts.filter_map(|event| event.text("field")).map(str::to_owned));
        self.0.extend(before.turn.asking.clone().filter(|_| matches!(seen.input(), Some(Input::Speech(_)))));
        self.0.retain(|name| !before.vars.contains_key(name));
    }
}

pub(super) fn stored_as_given(seen: &Observation, doubted: &Doubted) -> LawRuling {
    earlier_values_stay(seen)?;
    let Some(reading) = seen.reading() else { return Ok(false) };
    let mut applied = false;
    for (field, value) in seen.sent.gives.iter().filter(|(field, _)| !doubted.0.contains(field.name())) {
        if !is_stored(seen, reading, field, value) && !is_read_back(seen, field, value) {
            return Err(format!("`{}` does not hold the valid value that the caller gave it", field.name()));
        }
        applied = true;
    }
    Ok(applied)
}

/// Another value may be ahead of it in the queue.
fn is_read_back(seen: &Observation, field: &Field, value: &Json) -> bool {
    let is_another = matches!(&seen.after.wait, Some(Wait::Confirmation(pending))
        if pending.get(field.name()).is_some_and(|pending| pending != value));
    field.confirmation() != "never" && seen.after.has_event_for("read_back", field.name()) && !is_another
}

fn is_stored(seen: &Observation, reading: &RevealedEvent, field: &Field, value: &Json) -> bool {
    let name = field.name();
    let is_read = reading.entries("extracted").any(|(read_for, read)| read_for == name && read == value);
    // A value that has to be looked up is stored on a later turn.
    let is_due = field.external_table().is_none();
    let is_kept = !seen.only_user_writes(field) || seen.after.vars.get(name) == Some(value);
    is_read && (!is_due || (reading.names("appliedFields", name) && is_kept))
}

fn earlier_values_stay(seen: &Observation) -> Result<(), String> {
    let Some(before) = &seen.before else { return Ok(()) };
    let takes_corrections = before.gathering.as_ref().is_some_and(|gathering| gathering.takes_corrections);
    for field in seen.slots_before().filter(|slot| slot.is_filled).map(|slot| &slot.field) {
        let name = field.name();
        let is_named_in = |event, key| seen.after.events(event).any(|event| event.names(key, name));
        let is_corrected = is_named_in("correction", "correctedFields")
            || is_named_in("correction_invalidation", "invalidatedFields")
            || is_named_in("dsl_collect", "_validation_errors")
            || (seen.after.turn.tool.is_some() && is_named_in("dsl_collect", "appliedFields"));
        let is_taken_back = seen.after.request() == Some("back") && !seen.after.vars.contains_key(name);
        let may_change = !seen.only_user_writes(field) || is_taken_back || (takes_corrections && is_corrected);
        if !may_change && before.vars.get(name) != seen.after.vars.get(name) {
            return Err(format!("`{name}` changed, though nothing corrected it"));
        }
    }
    Ok(())
}
