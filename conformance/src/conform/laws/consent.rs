//! No value is stored that the caller neither said nor confirmed, whatever the line heard.

use gatherflow_engine::inspect::Wait;
use serde_json::Value as Json;

use super::LawRuling;
use super::inference::can_be_read;
use crate::conform::meaning::FieldAnswer;
use crate::conform::observation::Observation;
use crate::samples::text_of;

/// What the caller has said in earnest: no request to the line, no slip that was put right, and nothing misheard.
#[derive(Default)]
pub(super) struct SaidInEarnest(Vec<String>);

impl SaidInEarnest {
    pub(super) fn note(&mut self, seen: &Observation) {
        match (&seen.sent.meaning, seen.sent.answer()) {
            (None, _) => self.0.extend(seen.transcripts()),
            // Half a number may fairly be taken for another field's value.
            (_, Some(FieldAnswer { rest: Some(_), .. })) => self.0.extend(seen.transcripts()),
            (_, answer) => self.0.extend(answer.map(|answer| answer.words.clone())),
        }
    }
}

pub(super) fn said_or_confirmed(seen: &Observation, said: &SaidInEarnest) -> LawRuling {
    let Some(meaning) = &seen.sent.meaning else { return Ok(false) };
    let pending = match seen.before.as_ref().and_then(|before| before.wait.as_ref()) {
        Some(Wait::Confirmation(pending)) => Some(pending),
        _ => None,
    };
    let is_accepted = seen.after.has_event(&["inference_accepted"])
        || seen.after.events("read_back_answered").any(|event| event.text("decision") == Some("yes"));
    if let Some(name) = pending.and_then(|it| it.keys().next()).filter(|_| is_accepted && !meaning.confirms) {
        return Err(format!("what was read back for `{name}` was taken as confirmed, but the caller did not say yes"));
    }
    for (name, value) in taken_values(seen) {
        let is_confirmed = meaning.confirms && pending.is_some_and(|pending| pending.get(name) == Some(value));
        let is_said = match meaning.answer.as_ref().filter(|answer| answer.field == *name) {
            Some(answer) => answer.value == *value || is_word_for_word(value, answer, seen),
            None => seen
                .subject
                .fields_named(name)
                .iter()
                .any(|field| said.0.iter().rev().any(|words| can_be_read(field, value, words, &seen.after.locale))),
        };
        if !is_confirmed && !is_said {
            return Err(format!("`{name}` was given a value that the caller neither said nor confirmed"));
        }
    }
    Ok(true)
}

/// The trace also shows a value that is being looked up, or that the flow clears before the turn ends.
fn taken_values<'a>(seen: &'a Observation) -> impl Iterator<Item = (&'a String, &'a Json)> {
    let readings = seen.after.events("dsl_collect");
    let traced =
        readings.flat_map(|read| read.entries("extracted").filter(|(name, _)| !read.names("pendingFields", name)));
    let is_new = |&(name, value): &(&String, &Json)| {
        seen.before.as_ref().is_some_and(|before| before.vars.get(name) != Some(value))
            && seen.subject.fields_named(name).iter().any(|field| seen.only_user_writes(field))
    };
    traced.chain(seen.after.vars.iter().filter(is_new))
}

/// Free text keeps the hesitation around the answer.
fn is_word_for_word(value: &Json, answer: &FieldAnswer, seen: &Observation) -> bool {
    let heard = seen.input().and_then(text_of).unwrap_or_default();
    value.as_str().is_some_and(|text| heard.contains(text) && text.contains(&answer.words))
}
