//! Finds a field's options, synonyms and table entries in a reply.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::english::{Class, clause, option_words};
use super::utterance::Span;
use super::{Choice, FieldSpec, Table, Utterance};
use crate::value::Name;

/// An option with fewer letters must be the whole reply or be written as declared.
const SHORTEST_FREE_MATCH: usize = 3;

#[derive(Debug, Default)]
pub(super) struct OptionMatcher {
    /// Every run of terms that begins a spelling, with the spellings that it completes.
    prefixes: BTreeMap<Box<str>, Vec<Spelling>>,
    /// Positions are off if it does.
    pub(super) holds_number: bool,
    /// Some option, synonym or entry holds a number, which a date or a longer number could contain.
    pub(super) may_match_number: bool,
}

/// The matcher of one list or table, which is built once for all the fields that have it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedMatcher(Arc<OnceLock<Arc<OptionMatcher>>>);

#[derive(Debug)]
struct Spelling {
    index: usize,
    /// It may run over the end of a clause, because it has one itself.
    is_punctuated: bool,
    rigour: Rigour,
}

#[derive(Debug)]
enum Rigour {
    AnyCase,
    Short(Box<str>),
    ExactCase(Box<str>),
}

/// Whether a token only separates the terms of an option.
fn is_separator(reply: &Utterance, at: usize) -> bool {
    !reply.is_word(at)
        && (clause::is_punctuation(reply.word(at))
            || matches!(reply.word(at), "_" | "-" | "(" | ")" | "'" | "\"" | "/"))
}

impl OptionMatcher {
    pub(super) fn of(spec: &FieldSpec) -> Arc<Self> {
        let table = spec.table.as_deref().filter(|_| spec.options.is_empty());
        let shared = table.map_or(&spec.options.matcher, |table| &table.matcher);
        shared.0.get_or_init(|| Arc::new(Self::new(&spec.options, table))).clone()
    }

    fn new(options: &[Choice], table: Option<&Table>) -> Self {
        let mut matcher = Self::default();
        for (index, option) in options.iter().enumerate() {
            matcher.holds_number |= matcher.add(index, &option.value, false);
        }
        for (index, option) in options.iter().enumerate() {
            for synonym in &option.synonyms {
                matcher.add(index, synonym, false);
            }
        }
        if let Some(table) = table {
            for (index, entry) in table.entries.iter().enumerate() {
                matcher.add(index, entry, table.case_sensitive);
            }
        }
        matcher
    }

    /// Says whether the spelling holds a number.
    fn add(&mut self, index: usize, text: &str, case_sensitive: bool) -> bool {
        let words = Utterance::new(text);
        let (mut key, mut at) = (String::new(), 0);
        while let Some(start) = (at..words.len()).find(|&at| !is_separator(&words, at)) {
            if !key.is_empty() {
                if !self.prefixes.contains_key(key.as_str()) {
                    self.prefixes.insert(key.as_str().into(), Vec::new());
                }
                key.push(' ');
            }
            at = option_words::push_term(&words, start, &mut key);
        }
        let holds_number = words.all().any(|at| words.class(at).is_number());
        self.may_match_number |= holds_number || words.all().any(|at| matches!(words.class(at), Class::Ordinal(_)));
        let rigour = match words.slice(words.trim(words.all())) {
            bare if case_sensitive => Rigour::ExactCase(bare.into()),
            bare if !holds_number && text.chars().count() < SHORTEST_FREE_MATCH => Rigour::Short(bare.into()),
            _ => Rigour::AnyCase,
        };
        let is_punctuated = words.all().any(|at| clause::is_punctuation(words.word(at)));
        self.prefixes.entry(key.into()).or_default().push(Spelling { index, is_punctuated, rigour });
        holds_number
    }

    /// Reports the longest option that starts at each term of the reply.
    pub(super) fn find(&self, reply: &Utterance, mut report: impl FnMut(Span, usize)) {
        let mut key = String::with_capacity(32);
        let mut at = 0;
        while let Some(start) = (at..reply.len()).find(|&at| !is_separator(reply, at)) {
            key.clear();
            at = option_words::push_term(reply, start, &mut key);
            if let Some((span, index)) = self.longest(reply, start..at, &mut key) {
                report(span, index);
            }
        }
    }

    fn longest(&self, reply: &Utterance, mut span: Span, key: &mut String) -> Option<(Span, usize)> {
        let (mut found, mut crosses_clause) = (None, false);
        loop {
            let exact = self.prefixes.get(key.as_str());
            let plural = option_words::singulars(key).filter_map(|singular| self.prefixes.get(singular));
            let fits =
                |spelling: &&Spelling| (spelling.is_punctuated || !crosses_clause) && spelling.fits(reply, &span);
            if let Some(spelling) = exact.into_iter().chain(plural).flatten().find(fits) {
                found = Some((span.clone(), spelling.index));
            }
            let Some(next) = exact.and_then(|_| (span.end..reply.len()).find(|&at| !is_separator(reply, at))) else {
                return found;
            };
            crosses_clause |= (span.end..next).any(|at| clause::ends_clause(reply, at));
            key.push(' ');
            span.end = option_words::push_term(reply, next, key);
        }
    }
}

impl Spelling {
    fn fits(&self, reply: &Utterance, span: &Span) -> bool {
        let touches = |at: usize| reply.is_glued(at) && reply.is_word(at) && reply.is_word(at - 1);
        if touches(span.start) || touches(span.end) || option_words::is_pronoun(reply, span) {
            return false;
        }
        let said = reply.slice(span.clone());
        match &self.rigour {
            Rigour::AnyCase => true,
            Rigour::Short(declared) => {
                said == &**declared || (said.len() == declared.len() && option_words::is_whole_reply(reply, span))
            }
            Rigour::ExactCase(declared) => said.starts_with(&**declared),
        }
    }
}

/// The option or entry with this index, as it is stored.
pub(super) fn stored(spec: &FieldSpec, index: usize) -> Option<&Name> {
    match &spec.table {
        Some(table) if spec.options.is_empty() => table.entries.get(index),
        _ => spec.options.get(index).map(|option| &option.value),
    }
}

impl OptionMatcher {
    /// The option at a position: in the prompt's order if it names every option, else in declared order.
    pub(super) fn at_position(&self, spec: &FieldSpec, position: option_words::Position) -> Option<usize> {
        let count = spec.options.len();
        let nth = match position {
            option_words::Position::Nth(nth) => nth.checked_sub(1).filter(|&nth| nth < count)?,
            option_words::Position::Last => count.checked_sub(1)?,
        };
        let (mut named, mut end) = (Vec::new(), 0);
        self.find(&Utterance::new(&spec.prompt), |span, index| {
            if span.start >= end && !named.contains(&index) {
                named.push(index);
            }
            end = end.max(span.end);
        });
        if named.len() == count { named.get(nth).copied() } else { Some(nth) }
    }
}

/// The entry most like the text, if it reaches the table's threshold. The first wins a tie.
pub(super) fn nearest<'t>(table: &'t Table, text: &str) -> Option<&'t Name> {
    /// A score that is the threshold but for rounding reaches it.
    const TOLERANCE: f64 = 1e-9;
    let mut needed = table.fuzzy_threshold? - TOLERANCE;
    let text = text.to_lowercase();
    let length = text.chars().count();
    let mut best = None;
    for entry in &table.entries {
        let entry_length = entry.chars().count();
        if (length.min(entry_length) as f64) < needed * length.max(entry_length) as f64 {
            continue;
        }
        let score = strsim::normalized_levenshtein(&text, &entry.to_lowercase());
        if score >= needed {
            (best, needed) = (Some(entry), score + TOLERANCE);
        }
    }
    best
}
