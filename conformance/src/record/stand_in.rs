//! Replaces the secrets of a conversation, word by word, keeping its path wherever it can.
//!
//! Each word of a secret gets the first candidate with which the conversation, run again, goes the same way. It gets it
//! wherever it occurs, so a PIN typed twice, or sent back by a tool, still matches. A word that nothing can replace
//! stays only if it is no part of the secret, as `agent` at a PIN prompt is not.

use std::collections::BTreeSet;

use gatherflow_engine::{Event, Program, Request, Turn};

use super::candidates::candidates;
use super::rewrite::Rewriter;
use super::secrets::{RecordedSecrets, parting, play_for_secrets, same_way};
use super::words::{has_digit, is_number, words};
use crate::conversation::{Conversation, Exchange, Player, text_of};

/// A candidate is tried on so many turns before and after its word, so that the cost grows only with the length.
const TURNS_BEFORE: usize = 8;
const TURNS_AFTER: usize = 24;
/// The digits of a phone number, less its prefix.
const SHORTEST_PHONE: usize = 7;
/// A country code and an area code.
const MAX_PREFIX: usize = 7;

pub(super) struct Disguise {
    pub(super) requests: Vec<Request>,
    /// The index of the first turn that goes another way than it really did.
    pub(super) parts_at: Option<usize>,
}

/// `None` if there is nothing to hide. `suspects` are texts that may be secrets: a word of one stays if the path needs it.
pub(super) fn disguise(program: &Program, requests: &[Request], suspects: RecordedSecrets) -> Option<Disguise> {
    let (mut real, known) = play_for_secrets(program, requests);
    // The turn does not say which earlier reply a value was inferred from.
    if let Some(index) = real.exchanges().iter().rposition(infers_secret) {
        real.mark_secret_before(index);
    }
    let must_go: BTreeSet<_> = secret_words(&real, &known).into_iter().map(|(_, key)| key).collect();
    let secrets = suspects.into_iter().chain(known).collect();
    let keys = secret_words(&real, &secrets);
    let mut search = StandInSearch::new(program, &real, &secrets, &keys);
    let unreplaced: Vec<_> = keys.iter().filter(|(turn, key)| !search.try_to_replace(key, *turn)).collect();
    for (_, key) in unreplaced {
        if must_go.contains(key) && (has_digit(key) || search.in_secrets.contains(key)) {
            search.replace_anyway(key);
        }
    }
    for index in search.still_telling() {
        let reply = real.exchanges().get(index).and_then(|exchange| reply_of(&exchange.request));
        words(reply.unwrap_or_default()).iter().for_each(|word| search.replace_anyway(&word.key));
    }
    let disguised = search.requests();
    let parts_at = parting(&real, &Conversation::play(program, disguised.clone()));
    (disguised != requests).then_some(Disguise { requests: disguised, parts_at })
}

/// The words of secret replies, then those of secrets that came another way, each with the turn that first has it.
fn secret_words(real: &Conversation, secrets: &RecordedSecrets) -> Vec<(usize, String)> {
    let keys = |turn: usize, text: &str| words(text).into_iter().map(move |word| (turn, word.key));
    let mut found = Vec::new();
    for (turn, exchange) in real.exchanges().iter().enumerate().filter(|(_, exchange)| exchange.is_secret) {
        let Request::Input(mut input, _) = exchange.request.clone() else { continue };
        found.extend(keys(turn, text_of(&input).unwrap_or_default()));
        found.extend(input.transcripts_mut().skip(1).flat_map(|alternative| keys(turn, alternative)));
    }
    // A phone number is stored with a prefix that was not typed, and must keep step with what was.
    let typed: BTreeSet<&str> = found.iter().map(|(_, key)| &**key).filter(|key| key.len() >= SHORTEST_PHONE).collect();
    let is_typed =
        |key: &str| (0..=MAX_PREFIX).any(|prefix| key.get(prefix..).is_some_and(|rest| typed.contains(rest)));
    let stored = secrets.iter().flat_map(|(secret, &turn)| keys(turn, secret));
    let mut stored: Vec<_> = stored.filter(|(_, key)| !is_typed(key)).collect();
    stored.sort();
    found.extend(stored);
    let mut seen = BTreeSet::new();
    found.retain(|(_, key)| seen.insert(key.clone()));
    found
}

struct StandInSearch<'a> {
    program: &'a Program,
    real: &'a Conversation,
    secrets: &'a RecordedSecrets,
    year: usize,
    options: Vec<String>,
    rewriter: Rewriter<'a>,
    /// The keys of the secrets' words.
    in_secrets: BTreeSet<String>,
    /// The stand-ins that have been chosen.
    taken: BTreeSet<String>,
    /// The disguised conversation after so many turns, from which trials start.
    checkpoint: (usize, Player),
}

impl<'a> StandInSearch<'a> {
    fn new(
        program: &'a Program,
        real: &'a Conversation,
        secrets: &'a RecordedSecrets,
        keys: &'a [(usize, String)],
    ) -> Self {
        let now = match real.exchanges().first().map(|exchange| &exchange.request) {
            Some(Request::Start(start)) => start.now,
            _ => None,
        };
        let year = now.unwrap_or_default().to_string().get(..4).and_then(|year| year.parse().ok()).unwrap_or_default();
        let turns = real.exchanges().iter().filter_map(|exchange| exchange.answer.as_ref().ok());
        let options: BTreeSet<_> = turns.filter(|turn| turn.asks_sensitive).flat_map(options_of).collect();
        let options = options.into_iter().collect();
        Self {
            program,
            real,
            secrets,
            year,
            options,
            rewriter: Rewriter::new(secrets, keys.iter().map(|(_, key)| key.as_str())),
            in_secrets: secrets.keys().flat_map(|secret| words(secret)).map(|word| word.key).collect(),
            taken: BTreeSet::new(),
            checkpoint: (0, Player::new(program)),
        }
    }

    /// The candidates for `key` that are no real secret, with those that stand in for no other word first.
    fn candidates(&self, key: &str) -> Vec<String> {
        let mut candidates = candidates(key, self.year, &self.options);
        candidates.retain(|candidate| candidate != key);
        candidates.sort_by_cached_key(|candidate| {
            let is_real = self.rewriter.stand_ins.contains_key(candidate) || self.in_secrets.contains(candidate);
            (is_real, self.taken.contains(candidate))
        });
        candidates
    }

    fn try_to_replace(&mut self, key: &str, turn: usize) -> bool {
        self.move_checkpoint(turn.saturating_sub(TURNS_BEFORE));
        for candidate in self.candidates(key) {
            self.rewriter.stand_ins.insert(key.to_owned(), candidate.clone());
            let (start, mut player) = self.checkpoint.clone();
            let mut tried = self.real.exchanges().iter().take(turn + TURNS_AFTER).skip(start);
            if tried.all(|real| same_way(&real.answer, &player.answer(self.rewriter.request(real)))) {
                self.taken.insert(candidate);
                return true;
            }
        }
        self.rewriter.stand_ins.remove(key);
        false
    }

    fn move_checkpoint(&mut self, turn: usize) {
        if turn < self.checkpoint.0 {
            self.checkpoint = (0, Player::new(self.program));
        }
        let (start, player) = &mut self.checkpoint;
        for real in self.real.exchanges().get(*start..turn).unwrap_or_default() {
            // A refusal changes nothing.
            drop(player.answer(self.rewriter.request(real)));
        }
        *start = turn;
    }

    fn replace_anyway(&mut self, key: &str) {
        if let Some(candidate) = self.candidates(key).into_iter().next() {
            self.taken.insert(self.rewriter.stand_ins.entry(key.to_owned()).or_insert(candidate).clone());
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
        self.real.exchanges().iter().map(|exchange| self.rewriter.request(exchange)).collect()
    }
}

pub(super) fn infers_secret(exchange: &Exchange) -> bool {
    let infers = |event: &Event| event.details().any(|(key, value)| key == "mode" && value == "prior_turn_inference");
    exchange.answer.as_ref().is_ok_and(|turn| turn.took_sensitive && turn.trace.iter().any(infers))
}

fn reply_of(request: &Request) -> Option<&str> {
    match request {
        Request::Input(input, _) => text_of(input),
        _ => None,
    }
}

fn options_of(turn: &Turn) -> impl Iterator<Item = String> {
    let in_form = turn.form.iter().flat_map(|form| &form.fields).flat_map(|field| &field.options);
    let hinted = turn.listen.iter().flat_map(|listen| &listen.hints);
    in_form.chain(hinted).map(|option| option.to_lowercase()).filter(|option| !is_number(option))
}
