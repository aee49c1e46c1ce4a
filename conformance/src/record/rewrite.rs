//! Puts the stand-ins in place of their words, in whatever a request holds.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use gatherflow_engine::{Input, Request, parse_json};
use serde_json::Value as Json;

use super::secrets::RecordedSecrets;
use super::words::{has_digit, is_number, replace_words};
use crate::conversation::Exchange;

/// A shorter secret that turns up in another text is taken for chance.
const SHORTEST_ECHO: usize = 3;
/// The digits that tell which code a number is a part of.
const SHORTEST_PART: usize = 4;

pub(super) struct Rewriter<'a> {
    secrets: &'a RecordedSecrets,
    /// From a word's key to its stand-in's.
    pub(super) stand_ins: BTreeMap<String, String>,
    echoed_secrets: Option<AhoCorasick>,
    /// Finds the words that are replaced even inside longer ones.
    codes: Option<AhoCorasick>,
    /// The words, by each run of [`SHORTEST_PART`] digits in them.
    by_digits: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Rewriter<'a> {
    /// `keys` are those of the words that may get a stand-in.
    pub(super) fn new(secrets: &'a RecordedSecrets, keys: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_code = |key: &&str| key.len() > SHORTEST_ECHO && (has_digit(key) || secrets.contains_key(*key));
        let mut by_digits = BTreeMap::<_, BTreeSet<_>>::new();
        for key in keys.clone() {
            let parts = (0..key.len()).filter_map(|start| key.get(start..start + SHORTEST_PART));
            parts.filter(|part| is_number(part)).for_each(|part| _ = by_digits.entry(part).or_default().insert(key));
        }
        Self {
            secrets,
            stand_ins: BTreeMap::new(),
            echoed_secrets: AhoCorasick::new(secrets.keys().filter(|secret| secret.len() >= SHORTEST_ECHO)).ok(),
            codes: AhoCorasick::new(keys.filter(is_code)).ok(),
            by_digits,
        }
    }

    pub(super) fn request(&self, exchange: &Exchange) -> Request {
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
                *value = parse_json(text.as_bytes()).unwrap_or(Json::String(text));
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
        let is_echo = self.echoed_secrets.as_ref().is_none_or(|secrets| secrets.is_match(&lower));
        let holds_secret = is_secret || is_echo || self.secrets.contains_key(&lower);
        replace_words(text, |key| {
            let is_replaced = holds_secret || (key.len() >= SHORTEST_ECHO && has_digit(key));
            let own = self.stand_ins.get(key).filter(|_| is_replaced).cloned();
            own.or_else(|| self.around_a_code(key)).or_else(|| self.part_of_a_code(key))
        })
    }

    /// A word with the stand-in for the longest code inside it.
    fn around_a_code(&self, key: &str) -> Option<String> {
        let inside = self.codes.as_ref()?.find_overlapping_iter(key).filter_map(|found| key.get(found.range()));
        let replaced = inside.filter(|&real| real != key).filter_map(|real| self.stand_ins.get_key_value(real));
        replaced.max_by_key(|(real, _)| real.len()).map(|(real, stand_in)| key.replace(real, stand_in))
    }

    /// The same part of its stand-in, for digits out of a longer code, such as a card's last four.
    fn part_of_a_code(&self, key: &str) -> Option<String> {
        let codes = self.by_digits.get(key.get(..SHORTEST_PART).filter(|_| is_number(key))?)?;
        codes.iter().find_map(|&real| {
            let start = real.rfind(key)?;
            self.stand_ins.get(real)?.get(start..start + key.len()).map(str::to_owned)
        })
    }
}
