//! Each failure adds one to its field's count, nothing else does, and the limit fires when the count reaches it.

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{SecureField, Slot, Wait};

use super::Ruling;
use crate::conform::observation::Observation;

pub(super) fn exact_limit(seen: &Observation) -> Ruling {
    if let Some(Wait::Secure(field)) = seen.before.as_ref().and_then(|before| before.wait.as_ref()) {
        return secure_attempts(seen, field);
    }
    let mut applied = false;
    for slot in seen.slots_before() {
        applied |= retries(seen, slot)?;
    }
    fresh_counts(seen)?;
    Ok(applied)
}

fn retries(seen: &Observation, slot: &Slot) -> Ruling {
    let (Some(limit), name) = (slot.field.max_retries(), slot.field.name()) else { return Ok(false) };
    let fired = seen.after.events("validation_max_retries").any(|event| event.text("field") == Some(name));
    let Some(failed) = has_failed(seen, slot) else {
        // A lookup's miss comes a turn after the reply, and is a failure if the reply was an answer.
        let is_early = fired && seen.after.has_event(&["lookup_validation_failed"]) && slot.failures + 1 != limit;
        return if is_early { Err(misfire(name, slot.failures + 1, limit)) } else { Ok(false) };
    };
    let count = slot.failures + u32::from(failed);
    match (fired, failed && count == limit) {
        (true, false) => return Err(misfire(name, count, limit)),
        (false, true) => return Err(no_fire(name, count, limit)),
        _ => {}
    }
    let is_reset = seen.after.has_event(&["flow_step_enter", "correction"])
        || !seen.only_user_writes(&slot.field)
        || seen.after.events("dsl_collect").any(|event| event.names("extracted", name));
    match seen.after.slots().find(|later| later.field.id() == slot.field.id()) {
        Some(later) if later.failures > count || (later.failures < count && !is_reset && !later.is_filled) => {
            Err(miscount(name, count, later.failures))
        }
        _ => Ok(failed),
    }
}

fn misfire(name: &str, count: u32, limit: u32) -> String {
    format!("the limit of `{name}` is {limit}, and fired at a count of {count}")
}

fn no_fire(name: &str, count: u32, limit: u32) -> String {
    format!("the limit of `{name}` is {limit}, and did not fire on failure {count}")
}

fn miscount(name: &str, count: u32, counted: u32) -> String {
    format!("the count of failures of `{name}` should be {count}, but is {counted}")
}

/// None if the turn does not tell.
fn has_failed(seen: &Observation, slot: &Slot) -> Option<bool> {
    let before = seen.before.as_ref()?;
    let name = slot.field.name();
    if matches!(seen.input()?, Input::NoInput | Input::Hangup) {
        return Some(false);
    }
    let is_deferred = matches!(seen.after.wait, Some(Wait::Lookup | Wait::Suggestion));
    let reading = seen.reading().filter(|_| !is_deferred)?;
    if reading.names("_validation_errors", name) {
        return Some(true);
    }
    let is_asked = before.turn.asking.as_deref() == Some(name);
    let gives_new_value = reading.entries("extracted").any(|(name, _)| !before.vars.contains_key(name));
    if !is_asked || gives_new_value || reading.entries("_validation_errors").next().is_some() {
        return Some(false);
    }
    // A reply that only repeats a value fails, and one that corrects it or states a preference does not.
    let states_preference = before.vars.get("preferences") != seen.after.vars.get("preferences");
    (reading.entries("extracted").next().is_none() && !states_preference && !seen.after.changed_agent()).then_some(true)
}

/// A step that is entered counts from nothing.
fn fresh_counts(seen: &Observation) -> Result<(), String> {
    let is_just_entered = seen.after.has_event(&["flow_step_enter"])
        && !seen.after.changed_agent()
        && seen
            .after
            .since_entry()
            .all(|event| !matches!(event.name, "dsl_collect" | "constraint_check" | "tool_call"));
    let is_of_step = seen.after.gathering.as_ref().is_some_and(|gathering| gathering.is_of_step);
    match seen.after.slots().find(|slot| slot.failures > 0 && is_just_entered && is_of_step) {
        Some(slot) => Err(format!("`{}` brings failures with it into a step that was just entered", slot.field.name())),
        None => Ok(()),
    }
}

fn secure_attempts(seen: &Observation, field: &SecureField) -> Ruling {
    let is_wrong = |digits: &str| {
        digits.bytes().all(|key| key.is_ascii_digit())
            && !field.cancels(digits)
            && !field.accepts(digits, seen.after.locale.now)
    };
    let failed = match seen.input() {
        Some(Input::Secure(digits)) => is_wrong(digits),
        input => input == Some(&Input::NoInput),
    };
    let (name, count, limit) = (field.name(), field.failures + 1, field.max_attempts());
    let counted = match &seen.after.wait {
        Some(Wait::Secure(later)) if !seen.after.has_event(&["secure_input"]) => Some(later.failures),
        _ => None,
    };
    match counted {
        _ if !failed => Ok(false),
        None if count < limit => Err(misfire(name, count, limit)),
        Some(_) if count >= limit => Err(no_fire(name, count, limit)),
        Some(counted) if counted != count => Err(miscount(name, count, counted)),
        _ => Ok(true),
    }
}
