//! Replaces the secrets of a conversation, word by word, keeping its path wherever it can.
//!
//! Each word of a secret gets the first candidate with which the whole conversation, run again, goes the same way. It
//! gets it wherever it occurs, so a PIN typed twice, or sent back by a tool, still matches. A word that nothing can
//! replace stays only if it is no part of the secret, as `agent` at a PIN prompt is not.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::{Event, Input, Program, Request, Turn};
use serde_json::Value as Json;

use super::candidates::candidates;
use super::secrets::{Secrets, parting, play_for_secrets};
use super::words::{is_number, replace_words, words};
use crate::conversation::text_of;
use crate::conversation::{Conversation, Exchange};

/// A shorter secret that turns up in another text is taken for chance.
const SHORTEST_ECHO: usize = 3;

/// How often a conversation is run again. Past that, words get their first candidate untried.
const MAX_TRIALS: usize = 2000;

pub(super) struct Disguise {
    pub(super) requests: Vec<Request>,
    /// The index of the first turn that goes another way than it really did.
    pub(super) parts_at: Option<usize>,
}

/// `None` if there is nothing to hide.
pub(super) fn disguise(program: &Program, requests: &[Request]) -> Option<Disguise> {
    let (mut real, secrets) = play_for_secrets(program, requests);
    // The turn does not say which earlier reply a value was inferred from.
    if let Some(index) = real.exchanges().iter().rposition(infers_secret) {
        real.mark_secret_before(index);
    }
    let mut search = Search::new(program, &real, &secrets);
    let unreplaced: Vec<String> = search.secret_words().into_iter().filter(|key| !search.try_to_replace(key)).collect();
    for key in unreplaced.iter().filter(|key| has_digit(key) || is_in_a_secret(key, &secrets)) {
        search.replace_anyway(key);
    }
    for index in search.still_telling() {
        let reply = real.exchanges().get(index).and_then(|exchange| reply_of(&exchange.request));
        words(reply.unwrap_or_default()).iter().for_each(|word| search.replace_anyway(&word.key));
    }
    let disguised = search.requests();
    let parts_at = parting(&real, &Conversation::play(program, disguised.clone()));
    (disguised != requests).then_some(Disguise { requests: disguised, parts_at })
}

struct Search<'a> {
    program: &'a Program,
    real: &'a Conversation,
    secrets: &'a Secrets,
    year: usize,
    options: Vec<String>,
    /// From a word's key to its stand-in's.
    stand_ins: BTreeMap<String, String>,
    trials: usize,
}

impl<'a> Search<'a> {
    fn new(program: &'a Program, real: &'a Conversation, secrets: &'a Secrets) -> Self {
        let now = match real.exchanges().first().map(|exchange| &exchange.request) {
            Some(Request::Start(start)) => start.now,
            _ => None,
        };
        let year = now.unwrap_or_default().to_string().get(..4).and_then(|year| year.parse().ok()).unwrap_or_default();
        let turns = real.exchanges().iter().filter_map(|exchange| exchange.answer.as_ref().ok());
        let options: BTreeSet<_> = turns.filter(|turn| turn.asks_sensitive).flat_map(options_of).collect();
        let options = options.into_iter().collect();
        Self { program, real, secrets, year, options, stand_ins: BTreeMap::new(), trials: 0 }
    }

    /// The words of secret replies, then those of secrets that came another way.
    fn secret_words(&self) -> Vec<String> {
        let keys = |text: &str| words(text).into_iter().map(|word| word.key);
        let replies = self.real.exchanges().iter().filter_map(secret_reply);
        let mut found: Vec<String> = replies.flat_map(keys).collect();
        // A phone number is stored with a prefix that was not typed, and must keep step with what was.
        let is_typed = |key: &String| found.iter().any(|typed| typed.len() >= 7 && key.contains(typed));
        let stored: Vec<_> = self.secrets.keys().flat_map(|secret| keys(secret)).filter(|key| !is_typed(key)).collect();
        found.extend(stored);
        let mut seen = BTreeSet::new();
        found.retain(|key| seen.insert(key.clone()));
        found
    }

    /// The candidates for `key` that are no real secret, with those that stand in for no other word first.
    fn candidates(&self, key: &str) -> Vec<String> {
        let mut candidates = candidates(key, self.year, &self.options);
        candidates.retain(|candidate| candidate != key);
        candidates.sort_by_cached_key(|candidate| {
            let is_real = self.stand_ins.contains_key(candidate) || is_in_a_secret(candidate, self.secrets);
            (is_real, self.stand_ins.values().any(|taken| taken == candidate))
        });
        candidates
    }

    fn try_to_replace(&mut self, key: &str) -> bool {
        for candidate in self.candidates(key) {
            self.stand_ins.insert(key.to_owned(), candidate);
            self.trials += 1;
            if self.trials > MAX_TRIALS
                || parting(self.real, &Conversation::play(self.program, self.requests())).is_none()
            {
                return true;
            }
        }
        self.stand_ins.remove(key);
        false
    }

    fn replace_anyway(&mut self, key: &str) {
        if let Some(candidate) = self.candidates(key).into_iter().next() {
            self.stand_ins.entry(key.to_owned()).or_insert(candidate);
        }
    }

    /// The turns whose replies still give a secret away by other words, as a synonym or a yes does.
    fn still_telling(&self) -> Vec<usize> {
        let requests = self.requests();
        let (_, secrets) = play_for_secrets(self.program, &requests);
        let mut telling: Vec<_> =
            self.secrets.iter().filter(|&(secret, _)| secrets.contains_key(secret)).map(|(_, &index)| index).collect();
        // An agent that ends drops its transient values before they can be seen.
        let unchanged =
            self.real.exchanges().iter().zip(&requests).map(|(real, request)| (real, real.request == *request));
        for (index, (exchange, is_unchanged)) in unchanged.enumerate() {
            let stored =
                |turn: &Turn| turn.took_sensitive && turn.trace.iter().any(|event| event.name() == "dsl_collect");
            if is_unchanged && exchange.answer.as_ref().is_ok_and(|turn| turn.status.is_final() && stored(turn)) {
                telling.push(index);
            }
        }
        telling
    }

    fn requests(&self) -> Vec<Request> {
        self.real.exchanges().iter().map(|exchange| self.request(exchange)).collect()
    }

    fn request(&self, exchange: &Exchange) -> Request {
        let mut request = exchange.request.clone();
        let reply = |text: &mut String| *text = self.text(text, exchange.is_secret);
        match &mut request {
            Request::Start(start) => start.vars.values_mut().for_each(|value| self.data(value)),
            Request::Input(Input::Action(press), _) => press.value.iter_mut().for_each(reply),
            Request::Input(Input::ToolResult(result), _) => self.data(result),
            Request::Input(Input::ToolError(error), _) => {
                let texts = [&mut error.kind, &mut error.subtype, &mut error.message];
                texts.into_iter().flatten().for_each(|text| *text = self.text(text, false));
            }
            Request::Input(input, _) => input.transcripts_mut().for_each(reply),
            _ => {}
        }
        request
    }

    fn data(&self, value: &mut Json) {
        match value {
            Json::String(text) => *text = self.text(text, false),
            Json::Number(number) => {
                let text = self.text(&number.to_string(), false);
                *value = serde_json::from_str(&text).unwrap_or(Json::String(text));
            }
            Json::Array(items) => items.iter_mut().for_each(|item| self.data(item)),
            Json::Object(entries) => {
                entries.values_mut().for_each(|item| self.data(item));
                let renamed = |(key, item): (String, _)| (self.key(key), item);
                *entries = std::mem::take(entries).into_iter().map(renamed).collect();
            }
            _ => {}
        }
    }

    /// A key is most often a name that the flow reads, so it stays unless it has a digit or is itself a secret.
    fn key(&self, key: String) -> String {
        if has_digit(&key) || self.secrets.contains_key(&key.to_lowercase()) { self.text(&key, false) } else { key }
    }

    /// In a text that holds no whole secret, only codes and numbers are replaced: `my` may have been part of one.
    fn text(&self, text: &str, is_secret: bool) -> String {
        let lower = text.to_lowercase();
        let is_held = |secret: &String| *secret == lower || (secret.len() >= SHORTEST_ECHO && lower.contains(secret));
        let holds_secret = is_secret || self.secrets.keys().any(is_held);
        replace_words(text, |key| {
            let is_echo = |real: &str| real.len() >= SHORTEST_ECHO && has_digit(real);
            if let Some(stand_in) = self.stand_ins.get(key).filter(|_| holds_secret || is_echo(key)) {
                return Some(stand_in.clone());
            }
            let is_inside = |real: &str| real != key && real.len() > SHORTEST_ECHO && key.contains(real);
            let inside = self.stand_ins.iter().filter(|(real, _)| is_inside(real));
            let inside = inside.filter(|(real, _)| is_echo(real) || self.secrets.contains_key(*real));
            let longest = inside.max_by_key(|(real, _)| real.len());
            longest.map(|(real, stand_in)| key.replace(real, stand_in)).or_else(|| self.part_of_a_code(key))
        })
    }

    /// The same part of its stand-in, for digits out of a longer code, such as a card's last four.
    fn part_of_a_code(&self, key: &str) -> Option<String> {
        if !is_number(key) || key.len() <= SHORTEST_ECHO {
            return None;
        }
        self.stand_ins.iter().find_map(|(real, stand_in)| {
            let start = real.rfind(key)?;
            stand_in.get(start..start + key.len()).map(str::to_owned)
        })
    }
}

fn infers_secret(exchange: &Exchange) -> bool {
    let infers = |event: &Event| event.details().any(|(key, value)| key == "mode" && value == "prior_turn_inference");
    exchange.answer.as_ref().is_ok_and(|turn| turn.took_sensitive && turn.trace.iter().any(infers))
}

fn reply_of(request: &Request) -> Option<&str> {
    match request {
        Request::Input(input, _) => text_of(input),
        _ => None,
    }
}

fn secret_reply(exchange: &Exchange) -> Option<&str> {
    reply_of(&exchange.request).filter(|_| exchange.is_secret)
}

fn options_of(turn: &Turn) -> impl Iterator<Item = String> {
    let in_form = turn.form.iter().flat_map(|form| &form.fields).flat_map(|field| &field.options);
    let hinted = turn.listen.iter().flat_map(|listen| &listen.hints);
    in_form.chain(hinted).map(|option| option.to_lowercase()).filter(|option| !is_number(option))
}

fn has_digit(key: &str) -> bool {
    key.contains(char::is_numeric)
}

fn is_in_a_secret(key: &str, secrets: &Secrets) -> bool {
    secrets.keys().any(|secret| words(secret).iter().any(|word| word.key == key))
}
