//! A sensitive or secure value is looked for in everything that a turn shows.
//!
//! Finding it proves little if it could have got there another way. So it is passed over if it is short, or the documents
//! or an open input hold it too, or it still shows when the conversation is run with other secrets.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::inspect::{Field, Wait};
use gatherflow_engine::{Input, Request, Turn};
use serde_json::{Value as Json, json};

use super::LawRuling;
use crate::conform::observation::{Observation, TurnSnapshot};
use crate::record::with_other_secrets;
use crate::samples::text_of;

/// In characters. A shorter text turns up by chance.
const SHORTEST_SECRET: usize = 4;

#[derive(Default)]
pub(super) struct WatchedSecrets {
    /// By their text, in lower case.
    held: BTreeMap<String, WatchedSecret>,
    /// Texts that came in openly, in lower case.
    open: BTreeSet<String>,
}

struct WatchedSecret {
    field: String,
    is_secure: bool,
}

impl WatchedSecrets {
    pub(super) fn note(&mut self, seen: &Observation) {
        let extracted = seen.after.events("dsl_collect").flat_map(|event| event.entries("extracted"));
        extracted.for_each(|(name, value)| self.note_variable(seen, name, value));
        if let Some(Wait::Confirmation(pending)) = &seen.after.wait {
            pending.iter().for_each(|(name, value)| self.note_variable(seen, name, value));
        }
        match (&seen.sent.request, &seen.before) {
            (Request::Start(start), _) => {
                start.vars.iter().for_each(|(name, value)| self.note_variable(seen, name, value))
            }
            (Request::Input(Input::ToolResult(result), _), _) => self.open.extend(leaves(result)),
            (_, Some(before)) => seen.transcripts().iter().for_each(|reply| self.note_reply(seen, before, reply)),
            _ => {}
        }
    }

    fn note_variable(&mut self, seen: &Observation, name: &str, value: &Json) {
        let fields = seen.subject.fields_named(name);
        if !fields.is_empty() && fields.iter().all(Field::is_sensitive) {
            leaves(value).for_each(|text| self.hold(seen, text, name, false));
        } else {
            self.open.extend(leaves(value));
        }
    }

    fn note_reply(&mut self, seen: &Observation, before: &TurnSnapshot, reply: &str) {
        let reply = reply.trim_end_matches(['#', '*']).trim().to_lowercase();
        let has_digit = reply.contains(char::is_numeric);
        // A rejected answer is as secret as the one that was meant.
        let is_rejected = seen.reading().is_some_and(|reading| reading.entries("extracted").next().is_none());
        match (&before.wait, &before.turn.asking) {
            (Some(Wait::Secure(field)), _) if field.is_secret() && has_digit => {
                self.hold(seen, reply, field.name(), true)
            }
            (Some(Wait::Secure(_)), _) => self.open.extend([reply]),
            (_, Some(name)) if before.turn.asks_sensitive && is_rejected && has_digit => {
                self.hold(seen, reply, name, false)
            }
            _ if seen.after.turn.took_sensitive => {}
            _ => self.open.extend([reply]),
        }
    }

    fn hold(&mut self, seen: &Observation, text: String, field: &str, is_secure: bool) {
        if text.chars().count() >= SHORTEST_SECRET && !seen.subject.text.contains(&text) {
            self.held.entry(text).or_insert(WatchedSecret { field: field.to_owned(), is_secure });
        }
    }
}

pub(super) fn secrets_hidden(seen: &Observation, secrets: &WatchedSecrets, requests: &[Request]) -> LawRuling {
    let masks_some = variables_are_masked(seen)? | records_are_kept_back(seen, requests)?;
    if secrets.held.is_empty() {
        return Ok(masks_some);
    }
    let shown = shown_parts(&seen.after.turn);
    let is_open = |text: &str| secrets.open.iter().any(|open| open.contains(text));
    for (text, WatchedSecret { field, is_secure }) in secrets.held.iter().filter(|(text, _)| !is_open(text)) {
        let is_saved = *is_secure && is_saved(&seen.after.bytes.saved, text);
        let place = place_of(text, &shown).or(is_saved.then_some("the saved session"));
        if let Some(place) = place.filter(|_| !is_chance(seen, text, requests)) {
            return Err(format!("what was given for `{field}` shows in {place}"));
        }
    }
    Ok(true)
}

/// Whoever hears the value on file can give it back.
fn records_are_kept_back(seen: &Observation, requests: &[Request]) -> LawRuling {
    let (after, mut applied) = (&seen.after, false);
    let is_given = |text: &str| {
        let is_in_reply = |request: &Request| {
            matches!(request, Request::Input(input, _)
            if text_of(input).is_some_and(|reply| reply.to_lowercase().contains(text)))
        };
        let mut answers = after.vars.iter().filter(|(name, _)| !seen.subject.fields_named(name).is_empty());
        seen.subject.text.contains(text) || requests.iter().any(is_in_reply) || answers.any(|(_, it)| holds(it, text))
    };
    for field in after.slots().filter(|slot| !slot.is_filled).map(|slot| &slot.field) {
        let on_file = Json::from(after.allowed(field).on_file);
        for text in leaves(&on_file).filter(|text| text.chars().count() >= SHORTEST_SECRET && !is_given(text)) {
            let hints = after.turn.listen.as_ref().map(|listen| &listen.hints);
            if holds(&json!([after.turn.say, hints]), &text) {
                return Err(format!("the value on file for `{}` is given away before it has matched", field.name()));
            }
            applied = true;
        }
    }
    Ok(applied)
}

/// This holds for the shortest value too.
fn variables_are_masked(seen: &Observation) -> LawRuling {
    let waited = seen.slots_before().filter(|_| !seen.after.changed_agent());
    let sensitive = waited.chain(seen.after.slots()).map(|slot| &slot.field).filter(|field| field.is_sensitive());
    let mut applied = false;
    for name in sensitive.map(Field::name) {
        // A text of nothing but marks can look like its own mask.
        let is_telling = |value: &&Json| value.as_str().is_none_or(|text| text.contains(char::is_alphanumeric));
        let value = seen.after.vars.get(name).filter(is_telling);
        if value.is_some() && seen.after.turn.vars.get(name) == value {
            return Err(format!("`{name}` is not masked in `vars`"));
        }
        applied |= value.is_some();
    }
    Ok(applied)
}

/// All of the turn, with a call's arguments as a log would show them.
fn shown_parts(turn: &Turn) -> Json {
    let mut parts = json!(turn);
    if let (Some(tool), Some(call)) = (parts.get_mut("tool"), &turn.tool) {
        *tool = call.masked_args.clone().into();
    }
    parts
}

fn place_of(text: &str, parts: &Json) -> Option<&'static str> {
    const PLACES: [(&str, &str); 5] = [
        ("say", "a message"),
        ("vars", "`vars`"),
        ("trace", "the trace"),
        ("tool", "a call's masked arguments"),
        ("escalation", "the escalation"),
    ];
    let (key, _) = parts.as_object()?.iter().find(|(_, part)| holds(part, text))?;
    Some(PLACES.into_iter().find(|(known, _)| known == key).map_or("the turn", |(_, place)| place))
}

fn is_saved(saved: &str, text: &str) -> bool {
    saved.contains(text) && serde_json::from_str(saved).is_ok_and(|saved| holds(&saved, text))
}

fn is_chance(seen: &Observation, text: &str, requests: &[Request]) -> bool {
    let Some(other) = with_other_secrets(&seen.subject.program, requests) else { return false };
    let is_replaced = |request: &Request| match request {
        Request::Input(input, _) => text_of(input).is_none_or(|reply| !reply.to_lowercase().contains(text)),
        _ => true,
    };
    other.exchanges().iter().all(|exchange| is_replaced(&exchange.request))
        && (other.latest_turn().is_some_and(|turn| holds(&shown_parts(turn), text))
            || other.session().is_some_and(|session| is_saved(&session.save(), text)))
}

/// Whether some text or number within `value` holds `text`, and not as a part of a longer word or number.
fn holds(value: &Json, text: &str) -> bool {
    leaves(value).flat_map(|leaf| [unspelled(&leaf), leaf]).any(|leaf| {
        leaf.match_indices(text).any(|(at, _)| {
            let (before, after) = (leaf.get(..at).unwrap_or_default(), leaf.get(at + text.len()..).unwrap_or_default());
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
        })
    })
}

/// With characters that are said one by one, as in `7 3 0, 9 1 5`, joined up.
fn unspelled(text: &str) -> String {
    let words: Vec<_> = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let runs = words.chunk_by(|one, next| one.len() == 1 && next.len() == 1);
    runs.map(<[&str]>::concat).collect::<Vec<_>>().join(" ")
}

/// Its texts and numbers, in lower case.
fn leaves(value: &Json) -> Box<dyn Iterator<Item = String> + '_> {
    match value {
        Json::Array(items) => Box::new(items.iter().flat_map(leaves)),
        Json::Object(entries) => Box::new(entries.values().flat_map(leaves)),
        Json::String(text) => Box::new(std::iter::once(text.to_lowercase())),
        Json::Number(number) => Box::new(std::iter::once(number.to_string())),
        Json::Null | Json::Bool(_) => Box::new(std::iter::empty()),
    }
}
