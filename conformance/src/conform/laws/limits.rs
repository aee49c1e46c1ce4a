//! Each failure adds one to its field's count, nothing else does, and the limit fires when the count reaches it.

use gatherflow_engine::Input;
use gatherflow_engine::inspect::{SecureField, Slot, Wait};

use super::LawRuling;
use crate::conform::observation::{Observation, TurnSnapshot};
use crate::samples::text_of;

/// This request of one kind in a row is a failure.
const ONE_TOO_MANY: usize = 3;

/// The requests of one kind that the caller has made in a row.
#[derive(Default)]
pub(super) struct Streak {
    kind: String,
    length: usize,
}

impl Streak {
    pub(super) fn note(&mut self, seen: &Observation) {
        let is_secure = matches!(seen.before.as_ref().and_then(|before| before.wait.as_ref()), Some(Wait::Secure(_)));
        match (seen.after.request(), seen.input()) {
            // Going back starts the count again whenever it succeeds, so its length is only an upper limit.
            (Some(kind), _) if kind == self.kind && (self.length < ONE_TOO_MANY || kind == "back") => self.length += 1,
            (Some(kind), _) => *self = Self { kind: kind.to_owned(), length: 1 },
            (None, Some(Input::NoInput)) if !is_secure && !seen.after.has_event(&["no_input_exhausted"]) => {}
            (None, _) => *self = Self::default(),
        }
    }
}

pub(super) fn exact_limit(seen: &Observation, streak: &Streak) -> LawRuling {
    if let Some(Wait::Secure(field)) = seen.before.as_ref().and_then(|before| before.wait.as_ref()) {
        return secure_attempts(seen, field);
    }
    let mut applied = false;
    for slot in seen.slots_before() {
        applied |= retries(seen, slot, streak)?;
    }
    fresh_counts(seen)?;
    Ok(applied)
}

fn retries(seen: &Observation, slot: &Slot, streak: &Streak) -> LawRuling {
    let (limit, name) = (slot.field.max_retries(), slot.field.name());
    let fired = seen.after.has_event_for("validation_max_retries", name);
    let Some(failed) = has_failed(seen, slot, streak) else {
        // A lookup's miss comes a turn after the reply, and is a failure if the reply was an answer.
        let is_miss = fired && seen.after.has_event(&["lookup_validation_failed"]);
        let early = limit.filter(|&limit| is_miss && slot.failures + 1 != limit);
        return early.map_or(Ok(false), |limit| Err(misfire(name, slot.failures + 1, limit)));
    };
    let count = slot.failures + u32::from(failed);
    match limit {
        Some(limit) if fired && !(failed && count == limit) => return Err(misfire(name, count, limit)),
        Some(limit) if !fired && failed && count == limit => return Err(no_fire(name, count, limit)),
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
fn has_failed(seen: &Observation, slot: &Slot, streak: &Streak) -> Option<bool> {
    let before = seen.before.as_ref()?;
    let name = slot.field.name();
    let is_asked = before.turn.asking.as_deref() == Some(name);
    if matches!(seen.input()?, Input::NoInput | Input::Hangup) {
        return Some(false);
    }
    if let Some(kind) = seen.after.request() {
        let is_counted = matches!(kind, "repeat" | "wait" | "help") && seen.after.turn.edges.len() == 1;
        let is_certain = is_counted && matches!(before.wait, Some(Wait::Answer));
        return if streak.length < ONE_TOO_MANY { Some(false) } else { is_certain.then_some(is_asked) };
    }
    if seen.after.has_event_for("read_back_answered", name) {
        return fails_read_back(seen, name);
    }
    let is_deferred = matches!(seen.after.wait, Some(Wait::Lookup | Wait::Suggestion));
    let reading = seen.reading().filter(|_| !is_deferred)?;
    if reading.names("_validation_errors", name) {
        return Some(true);
    }
    let is_taken_up = seen.after.has_event(&["read_back", "follow_up"]);
    let gives_new_value = reading.entries("extracted").any(|(name, _)| !before.vars.contains_key(name));
    if !is_asked || is_taken_up || gives_new_value || reading.entries("_validation_errors").next().is_some() {
        return Some(false);
    }
    // A reply that only repeats a value fails, and one that corrects it, states a preference or wakes a field does not.
    let states_preference = before.vars.get("preferences") != seen.after.vars.get("preferences");
    let may_wake =
        |slot: &Slot| !slot.is_active && seen.after.slot(slot.field.name()).is_none_or(|later| later.is_active);
    let is_excused = states_preference
        || seen.after.changed_agent()
        || (before.slots().any(may_wake) && !seen.after.has_event(&["validation_max_retries"]));
    (reading.entries("extracted").next().is_none() && !is_excused).then_some(true)
}

/// A no fails the field unless another candidate is offered, and so does an empty reply or a second unclear one.
fn fails_read_back(seen: &Observation, name: &str) -> Option<bool> {
    let decision =
        |moment: &TurnSnapshot| Some(moment.events("read_back_answered").next()?.text("decision")?.to_owned());
    let (before, offers_another) = (seen.before.as_ref()?, seen.after.has_event_for("read_back", name));
    match &*decision(&seen.after)? {
        "no" => Some(!offers_another),
        "unclear" if seen.input().and_then(text_of).is_some_and(|reply| reply.trim().is_empty()) => Some(true),
        "unclear" if before.has_event_for("read_back", name) => Some(false),
        "unclear" => (decision(before)? == "unclear" && before.turn.asking.as_deref() == Some(name)).then_some(true),
        decision => (decision == "yes" || offers_another).then_some(false),
    }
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

fn secure_attempts(seen: &Observation, field: &SecureField) -> LawRuling {
    // A request to the line, the answer to its check and the silence after "hold on" are not tries.
    if seen.before.iter().chain([&seen.after]).any(|moment| moment.request().is_some()) {
        return Ok(false);
    }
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
