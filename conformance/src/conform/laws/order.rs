//! The field that is asked is the first that is missing.

use gatherflow_engine::inspect::{Gathering, Wait};
use serde_json::{Map, Value as Json};

use super::LawRuling;
use crate::conform::observation::{Observation, TurnSnapshot};

pub(super) fn asked_in_order(seen: &Observation) -> LawRuling {
    match (&seen.after.wait, &seen.after.gathering) {
        (Some(Wait::Answer), _) if !seen.after.turn.confirming.is_empty() => {
            Err("the turn is `confirming`, but no value waits for a yes".to_owned())
        }
        (Some(Wait::Answer), Some(gathering)) => question(&seen.after, gathering),
        (Some(Wait::Confirmation(pending)), Some(_)) => confirmation(seen, pending),
        _ => Ok(false),
    }
}

fn question(after: &TurnSnapshot, gathering: &Gathering) -> LawRuling {
    let expected = gathering.asked().map(|slot| slot.field.name());
    // The user answers the question that was put, so that must be the one that the session waits on.
    let mut since_entry = after.since_entry();
    let latest =
        since_entry.find(|event| matches!(event.name, "dsl_prompt" | "gather_slot_ledger" | "handoff_return_handler"));
    let prompted = latest.and_then(|event| event.text("field"));
    for asked in [after.turn.asking.as_deref(), prompted.or(expected)] {
        let slot = asked.and_then(|name| gathering.slot(name));
        match (asked, expected) {
            _ if asked == expected => {}
            (Some(asked), _) if slot.is_some_and(|slot| slot.is_filled) => {
                return Err(format!("`{asked}` is asked, but has a value"));
            }
            (Some(asked), _) if slot.is_some_and(|slot| !slot.is_active) => {
                return Err(format!("`{asked}` is asked, but is not active"));
            }
            (_, Some(expected)) => {
                return Err(format!("`{expected}` is the first missing field, but is not the one asked"));
            }
            (asked, None) => return Err(format!("`{}` is asked, but is not missing", asked.unwrap_or_default())),
        }
    }
    Ok(expected.is_some())
}

fn confirmation(seen: &Observation, pending: &Map<String, Json>) -> LawRuling {
    if seen.after.turn.asking.as_ref() != pending.keys().next() {
        return Err("the field that is asked is not the first of those to be confirmed".to_owned());
    }
    if !seen.after.turn.confirming.keys().eq(pending.keys()) {
        return Err("the turn is not `confirming` the values that wait for a yes".to_owned());
    }
    let mut slots = seen.after.slots().filter(|slot| pending.contains_key(slot.field.name()));
    match slots
        .find(|slot| slot.is_filled && seen.only_user_writes(&slot.field) && !seen.after.has_event(&["digression"]))
    {
        Some(slot) => Err(format!("a value for `{}` waits to be confirmed, but it has one", slot.field.name())),
        None => Ok(true),
    }
}
