//! Plays a conversation to learn its path, and the values that the engine holds to be sensitive.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::inspect::REDACTED;
use gatherflow_engine::{Event, Program, Refusal, Request, Turn};
use serde_json::Value as Json;

use super::masker::possible_cards;
use super::words::{MatchedWord, words};
use crate::conversation::{Conversation, text_of};

/// The keys under which a saved session holds a sensitive value, and what it shows of it. That format is frozen.
const SAVED_SECRET: &str = "$value";
const SAVED_MASK: &str = "$shown";

/// Each sensitive value as lower-case text, with the index of the turn that first holds it.
pub(super) type RecordedSecrets = BTreeMap<String, usize>;

pub(super) fn play_for_secrets(program: &Program, requests: &[Request]) -> (Conversation, RecordedSecrets) {
    let mut conversation = Conversation::play(program, []);
    let mut secrets = RecordedSecrets::new();
    for (index, request) in requests.iter().enumerate() {
        let mut found = Vec::new();
        if let Ok(Turn { tool: Some(call), .. }) = &conversation.send(request.clone()).answer {
            for (name, value) in &call.args {
                masked_leaves(value, call.masked_args.get(name).unwrap_or(&Json::Null), &mut found);
            }
        }
        if let Some(saved) = conversation.session().and_then(|session| serde_json::from_str(&session.save()).ok()) {
            saved_secrets(&saved, &mut found);
        }
        for secret in found.into_iter().filter(|secret| !secret.is_empty()) {
            secrets.entry(secret).or_insert(index);
        }
    }
    (conversation, secrets)
}

/// Each number in a user's words that may be a misheard card number.
pub(super) fn possible_cards_in(requests: &[Request]) -> RecordedSecrets {
    let mut found = RecordedSecrets::new();
    for (index, request) in requests.iter().enumerate() {
        let Request::Input(mut input, _) = request.clone() else { continue };
        let mut texts = Vec::from_iter(text_of(&input).map(str::to_owned));
        texts.extend(input.transcripts_mut().skip(1).map(std::mem::take));
        for number in texts.iter().flat_map(|text| possible_cards(text)) {
            found.entry(number.to_lowercase()).or_insert(index);
        }
    }
    found
}

/// The parts of `value` that `shown` does not show.
fn masked_leaves(value: &Json, shown: &Json, found: &mut Vec<String>) {
    match value {
        _ if value == shown => {}
        Json::Array(items) => (items.iter().enumerate())
            .for_each(|(index, item)| masked_leaves(item, shown.get(index).unwrap_or(&Json::Null), found)),
        Json::Object(entries) => {
            entries.iter().for_each(|(key, item)| masked_leaves(item, shown.get(key).unwrap_or(&Json::Null), found));
        }
        Json::String(text) => {
            found.extend(hidden_parts(text, shown.as_str().unwrap_or_default()).into_iter().map(str::to_lowercase));
        }
        Json::Null => {}
        _ => found.push(value.to_string()),
    }
}

/// A text that merely holds a stray secret is shown with its other words, which are then no secret.
fn hidden_parts<'a>(text: &'a str, shown: &str) -> Vec<&'a str> {
    let others: BTreeSet<_> = shown.split(REDACTED).flat_map(words).map(|word| word.key).collect();
    if others.is_empty() || !shown.contains(REDACTED) {
        return vec![text];
    }
    let span = |run: &[MatchedWord]| text.get(run.first()?.pieces.first()?.start..run.last()?.pieces.last()?.end);
    words(text).split(|word| others.contains(&word.key)).filter_map(span).collect()
}

fn saved_secrets(saved: &Json, found: &mut Vec<String>) {
    match saved {
        Json::Array(items) => items.iter().for_each(|item| saved_secrets(item, found)),
        Json::Object(entries) => match entries.get(SAVED_SECRET) {
            Some(secret) => masked_leaves(secret, entries.get(SAVED_MASK).unwrap_or(&Json::Null), found),
            None => entries.values().for_each(|item| saved_secrets(item, found)),
        },
        _ => {}
    }
}

/// The index of the first turn at which two conversations go different ways, whatever their values.
pub(super) fn parting(one: &Conversation, other: &Conversation) -> Option<usize> {
    one.exchanges().iter().zip(other.exchanges()).position(|(one, other)| !same_way(&one.answer, &other.answer))
}

pub(super) fn same_way(one: &Result<Turn, Refusal>, other: &Result<Turn, Refusal>) -> bool {
    match (one, other) {
        (Ok(one), Ok(other)) => {
            (one.status, &one.asking, &one.edges) == (other.status, &other.asking, &other.edges)
                && one.say.len() == other.say.len()
                && one.vars.keys().eq(other.vars.keys())
                && one.trace.iter().map(Event::name).eq(other.trace.iter().map(Event::name))
        }
        _ => one.is_err() && other.is_err(),
    }
}
