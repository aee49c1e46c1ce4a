//! What could be written at the cursor.
//!
//! A made-up word is put there, and the flow is compiled. The compiler then says what it took the word for, or which
//! keys or values it wanted in its place, so there is no second account of the language here.

use std::ops::Range;

use gatherflow_conformance::Edit;
use gatherflow_engine::inspect::{Mention, NameKind, NameRole, Survey, function_names, is_yaml, system_variables};

use super::names::shares_scope;
use crate::flow::Project;
use crate::text::{LineIndex, after, after_dash, before, is_in_word, slice, word_at};

/// It has no letter, so it cannot change which form the file is taken to be in.
const PROBE: &str = "_0_0_";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CandidateKind {
    Key,
    /// One of the few values that a key takes.
    Word,
    Name(NameKind),
    /// A key of a tool's result.
    Member,
    Function,
    SystemVariable,
}

pub(crate) struct CompletionItem {
    pub(crate) kind: CandidateKind,
    pub(crate) label: String,
    pub(crate) inserted: String,
}

/// The candidates, the likeliest first, and the bytes that each would replace.
pub(crate) fn complete(project: &Project, file: usize, offset: usize) -> (Range<usize>, Vec<CompletionItem>) {
    let text = project.text(file);
    let (word, lines) = (word_at(text, offset), LineIndex::new(text));
    let line = lines.range(lines.line_of(offset));
    let (head, tail) = (slice(text, line.start..word.start), slice(text, word.end..line.end));
    let cursor = CompletionSite { project, file, start: word.start, line_end: line.end, head, tail };
    let mut found = cursor.guesses().iter().map(|guess| cursor.candidates(guess)).find(|it| !it.is_empty());
    let mut seen = std::collections::BTreeSet::new();
    found.iter_mut().for_each(|found| found.retain(|it| it.label != PROBE && seen.insert(it.label.clone())));
    (word, found.unwrap_or_default())
}

struct CompletionSite<'p> {
    project: &'p Project,
    file: usize,
    /// Where the word that is being typed begins.
    start: usize,
    line_end: usize,
    /// The line before that word, and after it.
    head: &'p str,
    tail: &'p str,
}

/// One way in which the line might go on after the probe.
struct LineGuess {
    rest: String,
    is_key: bool,
}

impl CompletionSite<'_> {
    fn guesses(&self) -> Vec<LineGuess> {
        let (tail, closers) = (self.tail, closers(self.head));
        let key = |rest: String| LineGuess { rest, is_key: true };
        let value = |rest: String| LineGuess { rest, is_key: false };
        if tail.trim_start().starts_with(':') && !self.head.contains('?') {
            return vec![key(tail.to_owned()), key(format!(": x{closers}"))];
        }
        let mut entry = self.head.trim_start();
        while let Some(rest) = after_dash(entry) {
            entry = rest;
        }
        let may_be_key = entry.is_empty() || (closers.starts_with('}') && entry.trim_end().ends_with(['{', ',']));
        let mut guesses = vec![value(tail.to_owned()), value(closers.clone()), value(" = 1".to_owned())];
        if may_be_key && !closers.starts_with("}}") {
            guesses.insert(0, key(format!(": x{closers}")));
        }
        guesses.dedup_by(|a, b| a.rest == b.rest);
        guesses
    }

    fn survey(&self, written: String) -> Option<Survey> {
        let edited =
            self.project.edited(&[(self.file, Edit { bytes: self.start..self.line_end, replacement: written })])?;
        Some(Survey::of(&edited.bundle, Some((self.file, self.start))))
    }

    /// Whether the file is in YAML, or has no key yet and is named as if it were.
    fn is_yaml(&self) -> bool {
        let text = self.project.text(self.file);
        let is_named_so = self.project.source(self.file).is_some_and(|it| it.name().ends_with("ml"));
        if before(text, self.start).contains(':') { is_yaml(text) } else { is_named_so }
    }

    fn candidates(&self, guess: &LineGuess) -> Vec<CompletionItem> {
        let probe = if self.is_yaml() && self.head.is_empty() { format!("z{PROBE}") } else { PROBE.to_owned() };
        let Some(survey) = self.survey(probe + &guess.rest) else { return Vec::new() };
        let mut found = Vec::new();
        if let Some(mention) = probed(&survey) {
            found.extend(plain(CandidateKind::Name(mention.kind), self.names_for(mention, &survey)));
            if mention.kind == NameKind::Variable && !guess.is_key && self.is_expression(guess) {
                found.extend(plain(CandidateKind::Function, function_names()));
                found.extend(plain(CandidateKind::SystemVariable, system_variables().iter().copied()));
            }
        } else if let Some(path) = self.head.strip_suffix('.') {
            let path = after(path, path.trim_end_matches(|it| is_in_word(it) || it == '.').len());
            let start = self.start - ".".len() - path.len();
            if survey.mentions.iter().any(|it| it.file == self.file && (start..self.start).contains(&it.bytes.start)) {
                let keys: Vec<_> = path.trim_start_matches("session.").split('.').collect();
                found.extend(plain(CandidateKind::Member, survey.members(&keys)));
            }
        }
        if guess.is_key {
            found.extend(survey.offered.iter().map(|key| self.key(key)));
        } else if !self.head.trim_start_matches([' ', '\t', '-']).is_empty() {
            found.extend(plain(CandidateKind::Word, &survey.offered));
        }
        found
    }

    /// Brackets may stand in an expression, and not in a list of names such as `CLEAR`'s.
    fn is_expression(&self, guess: &LineGuess) -> bool {
        self.survey(format!("({PROBE}){}", guess.rest)).is_some_and(|survey| probed(&survey).is_some())
    }

    fn names_for<'s>(&'s self, probe: &Mention, survey: &'s Survey) -> Vec<&'s str> {
        if probe.role == NameRole::Declared && probe.kind != NameKind::Variable {
            return Vec::new();
        }
        let is_library = |file| self.project.source(file).is_some_and(|it| it.name().ends_with(".tools.abl"));
        let is_usable = |it: &&Mention| match it.kind {
            NameKind::Variable if probe.role != NameRole::Declared => {
                it.role >= NameRole::Declared && it.role != NameRole::Read
            }
            NameKind::Tool => it.role == NameRole::Declared && (it.agent == probe.agent || is_library(it.file)),
            NameKind::Agent => false,
            _ => it.role == NameRole::Declared,
        };
        let mut usable: Vec<_> =
            survey.mentions.iter().filter(|it| shares_scope(probe, it)).filter(is_usable).collect();
        usable.sort_by_key(|it| it.agent != probe.agent);
        let agents = self.project.agents_nearby.iter().filter(|_| probe.kind == NameKind::Agent);
        usable.into_iter().map(|it| &it.name).chain(agents).map(String::as_str).collect()
    }

    fn key(&self, key: &str) -> CompletionItem {
        let is_capitals = !key.contains(char::is_lowercase);
        let label = if self.is_yaml() && is_capitals { key.to_lowercase() } else { key.to_owned() };
        let colon = if self.tail.trim_start().starts_with(':') { "" } else { ": " };
        CompletionItem { kind: CandidateKind::Key, inserted: format!("{label}{colon}"), label }
    }
}

fn probed(survey: &Survey) -> Option<&Mention> {
    survey.mentions.iter().find(|mention| mention.name == PROBE && mention.role < NameRole::LeftOut)
}

fn plain(
    kind: CandidateKind,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> impl Iterator<Item = CompletionItem> {
    words.into_iter().map(move |word| CompletionItem {
        kind,
        label: word.as_ref().into(),
        inserted: word.as_ref().into(),
    })
}

/// What would close the brackets and the quote that `head` leaves open.
fn closers(head: &str) -> String {
    let mut open = Vec::new();
    let mut previous = ' ';
    for character in head.chars() {
        match character {
            '\'' if is_in_word(previous) && open.last() != Some(&'\'') => {}
            _ if open.last() == Some(&character) => _ = open.pop(),
            '"' | '\'' => open.push(character),
            '(' => open.push(')'),
            '[' => open.push(']'),
            '{' => open.push('}'),
            _ => {}
        }
        previous = character;
    }
    open.into_iter().rev().collect()
}
