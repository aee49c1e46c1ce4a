//! What a caller plainly gives is stored, and stays until it is corrected.

use gatherflow_engine::inspect::Field;
use serde_json::Value as Json;

use super::Ruling;
use crate::conform::observation::{Event, Observation};

pub(super) fn stored_as_given(seen: &Observation) -> Ruling {
    earlier_values_stay(seen)?;
    let Some(reading) = seen.reading() else { return Ok(false) };
    for (field, value) in &seen.sent.gives {
        if !is_stored(seen, reading, field, value) {
            return Err(format!("`{}` does not hold the valid value that the caller gave it", field.name()));
        }
    }
    Ok(!seen.sent.gives.is_empty())
}

fn is_stored(seen: &Observation, reading: &Event, field: &Field, value: &Json) -> bool {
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
        let may_change = !seen.only_user_writes(field) || (takes_corrections && is_corrected);
        if !may_change && before.vars.get(name) != seen.after.vars.get(name) {
            return Err(format!("`{name}` changed, though nothing corrected it"));
        }
    }
    Ok(())
}
