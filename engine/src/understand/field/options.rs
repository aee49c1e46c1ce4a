//! Finds a field's options, synonyms and table entries in a reply.

use std::collections::BTreeMap;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Choice, FieldSpec, Table};
use crate::language::{Class, Language, PerLanguage, Position, TokenSpan, Utterance, WordKind, back};
use crate::value::{Name, Value, composed};

/// An option with fewer letters must be the whole reply or be written as declared.
const SHORTEST_FREE_MATCH: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct OptionMatcher {
    /// Every run of terms that begins a spelling, with the spellings that it completes.
    prefixes: BTreeMap<Box<str>, Vec<Spelling>>,
    /// Some option holds a number, so a number in a reply is never read as a position.
    pub(crate) holds_number: bool,
    /// Some option, synonym or entry holds a number, which a date or a longer number could contain.
    pub(crate) may_match_number: bool,
}

/// The matcher of one list or table, which is built once for all the fields that have it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedMatcher(Arc<PerLanguage<Arc<OptionMatcher>>>);

#[derive(Debug)]
struct Spelling {
    index: usize,
    /// It may run over the end of a clause, because it has one itself.
    is_punctuated: bool,
    case_rule: CaseRule,
    /// Its letters that are not ASCII, which tell "pâté" from "pate".
    accented: String,
}

#[derive(Debug)]
enum CaseRule {
    AnyCase,
    Short(Box<str>),
    ExactCase(Box<str>),
}

/// Whether a token is a symbol that ends a name, as in "A-", "B+" and "C#".
fn is_sign(reply: &Utterance, at: usize) -> bool {
    let ends_short_word =
        || reply.is_letters(back(at, 1)) && reply.word_before(at).len() <= 2 && !reply.is_word(at + 1);
    match reply.word(at) {
        "+" | "#" => reply.is_glued(at) && !(reply.is_glued(at + 1) && reply.is_word(at + 1)),
        "-" => ends_short_word(),
        _ => false,
    }
}

/// Whether a token only separates the terms of an option.
fn is_separator(reply: &Utterance, at: usize) -> bool {
    !reply.is_word(at)
        && !is_sign(reply, at)
        && (reply.is_punctuation(at) || matches!(reply.word(at), "_" | "-" | "(" | ")" | "'" | "\"" | "/"))
}

/// Adds a term to the key with no accents on its Latin letters, since users often leave them off.
pub(crate) fn push_term(reply: &Utterance, at: usize, key: &mut String) -> usize {
    let start = key.len();
    let end = reply.language().push_term(reply, at, key);
    if key.get(start..).is_some_and(|term| !term.is_ascii()) {
        for letter in key.split_off(start).nfd() {
            match letter {
                '\u{300}'..='\u{36f}' if key.ends_with(|last: char| last.is_ascii()) => {}
                'ß' => key.push_str("ss"),
                'æ' => key.push_str("ae"),
                'œ' => key.push_str("oe"),
                'ø' => key.push('o'),
                'ł' => key.push('l'),
                'đ' => key.push('d'),
                'ı' => key.push('i'),
                _ => key.push(letter),
            }
        }
    }
    end
}

fn accented(text: &Utterance, words: TokenSpan) -> String {
    composed(text.slice(words))
        .to_lowercase()
        .chars()
        .filter(|letter| letter.is_alphabetic() && !letter.is_ascii())
        .collect()
}

/// The spelling with the accents that were typed, else the first, unless only accents tell it from the others.
fn by_accents<'s>(
    mut fitting: impl Iterator<Item = &'s Spelling> + Clone,
    reply: &Utterance,
    words: &TokenSpan,
) -> Option<&'s Spelling> {
    let first = fitting.clone().next()?;
    if fitting.clone().all(|other| other.accented == first.accented || other.index == first.index) {
        return Some(first);
    }
    let typed = accented(reply, words.clone());
    fitting.find(|spelling| spelling.accented == typed)
}

impl OptionMatcher {
    pub(crate) fn of(spec: &FieldSpec, language: &'static dyn Language) -> Arc<Self> {
        let table = spec.table.as_deref().filter(|_| spec.options.is_empty());
        let shared = table.map_or(&spec.options.matcher, |table| &table.matcher);
        shared.0.get(language, || Arc::new(Self::new(&spec.options, table, language))).clone()
    }

    fn new(options: &[Choice], table: Option<&Table>, language: &'static dyn Language) -> Self {
        let mut matcher = Self::default();
        for (index, option) in options.iter().enumerate() {
            matcher.holds_number |= matcher.add(index, &Utterance::in_language(&option.value, language), false);
        }
        for (index, option) in options.iter().enumerate() {
            for synonym in &option.synonyms {
                matcher.add(index, &Utterance::in_language(synonym, language), false);
            }
        }
        if let Some(table) = table {
            for (index, entry) in table.entries.iter().enumerate() {
                matcher.add(index, &Utterance::in_language(entry, language), table.case_sensitive);
            }
        }
        matcher
    }

    /// Says whether the spelling holds a number.
    fn add(&mut self, index: usize, words: &Utterance, case_sensitive: bool) -> bool {
        let (mut key, mut at) = (String::new(), 0);
        while let Some(start) = (at..words.len()).find(|&at| !is_separator(words, at)) {
            if !key.is_empty() {
                if !self.prefixes.contains_key(key.as_str()) {
                    self.prefixes.insert(key.as_str().into(), Vec::new());
                }
                key.push(' ');
            }
            at = push_term(words, start, &mut key);
        }
        let holds_number = words.all().any(|at| words.class(at).is_number());
        self.may_match_number |= holds_number || words.all().any(|at| matches!(words.class(at), Class::Ordinal(_)));
        let case_rule = match composed(words.slice(words.trim(words.all()))) {
            bare if case_sensitive => CaseRule::ExactCase(bare.into()),
            bare if !holds_number
                && !words.all().any(|at| is_sign(words, at))
                && words.text().chars().count() < SHORTEST_FREE_MATCH =>
            {
                CaseRule::Short(bare.into())
            }
            _ => CaseRule::AnyCase,
        };
        let is_punctuated = words.all().any(|at| words.is_punctuation(at));
        self.prefixes.entry(key.into()).or_default().push(Spelling {
            index,
            is_punctuated,
            case_rule,
            accented: accented(words, words.all()),
        });
        holds_number
    }

    /// Reports the longest option that starts at each term of the reply.
    pub(crate) fn find(&self, reply: &Utterance, mut report: impl FnMut(TokenSpan, usize)) {
        let mut key = String::with_capacity(32);
        let mut at = 0;
        while let Some(start) = (at..reply.len()).find(|&at| !is_separator(reply, at)) {
            key.clear();
            at = push_term(reply, start, &mut key);
            if let Some((span, index)) = self.longest(reply, start..at, &mut key) {
                report(span, index);
            }
        }
    }

    fn longest(&self, reply: &Utterance, mut span: TokenSpan, key: &mut String) -> Option<(TokenSpan, usize)> {
        let (mut found, mut crosses_clause) = (None, false);
        loop {
            let exact = self.prefixes.get(key.as_str());
            let forms = reply.language().option_forms(reply, &span, key);
            let plural = forms.into_iter().flatten().flatten().filter_map(|singular| self.prefixes.get(singular));
            let fits =
                |spelling: &&Spelling| (spelling.is_punctuated || !crosses_clause) && spelling.fits(reply, &span);
            let fitting = exact.filter(|_| forms.is_some()).into_iter().chain(plural).flatten().filter(fits);
            if let Some(spelling) = by_accents(fitting, reply, &span) {
                found = Some((span.clone(), spelling.index));
            }
            let Some(next) = exact.and_then(|_| (span.end..reply.len()).find(|&at| !is_separator(reply, at))) else {
                return found;
            };
            crosses_clause |= (span.end..next).any(|at| reply.language().ends_clause(reply, at));
            key.push(' ');
            span.end = push_term(reply, next, key);
        }
    }
}

impl Spelling {
    fn fits(&self, reply: &Utterance, span: &TokenSpan) -> bool {
        let touches = |at: usize| reply.is_glued(at) && reply.is_word(at) && reply.is_word(at - 1);
        if touches(span.start) || touches(span.end) || is_sign(reply, span.end) {
            return false;
        }
        let said = reply.slice(span.clone());
        match &self.case_rule {
            CaseRule::AnyCase => true,
            CaseRule::Short(declared) => {
                said == &**declared || (said.len() == declared.len() && is_whole_reply(reply, span))
            }
            CaseRule::ExactCase(declared) => said.starts_with(&**declared),
        }
    }
}

/// Whether there is nothing but filler around the span.
fn is_whole_reply(reply: &Utterance, span: &TokenSpan) -> bool {
    /// The limit keeps a reply of thousands of "OK", itself an option, from taking quadratic time.
    const MOST_FILLER: usize = 32;
    let around = reply.words(0..span.start).rev().chain(reply.words(span.end..reply.len()));
    around.enumerate().all(|(count, word)| count < MOST_FILLER && reply.language().word_kind(word) == WordKind::Filler)
}

/// The option or entry with this index, as it is stored.
pub(crate) fn stored(spec: &FieldSpec, index: usize) -> Option<Value> {
    match (&spec.menu, &spec.table) {
        (Some(menu), _) => menu.value(index),
        (_, Some(table)) if spec.options.is_empty() => table.entries.get(index).map(Value::from),
        _ => spec.options.get(index).map(|option| Value::from(&option.value)),
    }
}

impl OptionMatcher {
    /// The option at a position: in the prompt's order if it names every option, else in declared order.
    pub(crate) fn at_position(
        &self,
        spec: &FieldSpec,
        position: Position,
        language: &'static dyn Language,
    ) -> Option<usize> {
        let count = spec.options.len();
        let nth = match position {
            Position::Nth(nth) => nth.checked_sub(1).filter(|&nth| nth < count)?,
            Position::Last => count.checked_sub(1)?,
        };
        let (mut named, mut end) = (Vec::new(), 0);
        self.find(&Utterance::in_language(&spec.prompt, language), |span, index| {
            if span.start >= end && !named.contains(&index) {
                named.push(index);
            }
            end = end.max(span.end);
        });
        if named.len() == count { named.get(nth).copied() } else { Some(nth) }
    }
}

/// The entry most like the text, if it reaches the table's threshold. The first wins a tie.
pub(crate) fn nearest<'t>(table: &'t Table, text: &str) -> Option<&'t Name> {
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
        let score = strsim::normalized_levenshtein(&text, &composed(entry).to_lowercase());
        if score >= needed {
            (best, needed) = (Some(entry), score + TOLERANCE);
        }
    }
    best
}
