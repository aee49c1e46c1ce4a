//! The names in a `.rules` file. There steps, tools and agents are in quotes, after the word that says which they are.

use std::ops::Range;

use gatherflow_engine::inspect::{Mention, NameKind, NameRole};

use crate::text::{Lines, after, is_in_word, slice};

const OPERATORS: [&str; 2] = ["IN", "NOT"];
/// In a rule these are not the flow's variables.
const RULE_NAMES: [&str; 6] = ["step", "agent", "status", "asking", "tool", "result"];

pub(super) fn mentions(file: usize, text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut note = |kind, bytes: Range<usize>| {
        let name = slice(text, bytes.clone()).to_owned();
        found.push(Mention { kind, role: NameRole::Read, name, file, bytes, agent: None });
    };
    let mut quoted_kind = None;
    for line in Lines::new(text).ranges().iter().filter(|&line| !slice(text, line.clone()).trim().starts_with('#')) {
        let heading = slice(text, line.clone()).split_once(':').map(|(heading, _)| heading);
        let heading = heading.filter(|heading| heading.chars().all(|it| is_in_word(it) || it.is_whitespace()));
        let body = line.start + heading.map_or(0, |heading| heading.len() + ":".len())..line.end;
        let heading: Vec<_> = tokens(text, line.start..body.start).collect();
        match heading.as_slice() {
            [word] if slice(text, word.clone()).eq_ignore_ascii_case("repeatable") => {
                tokens(text, body).for_each(|tool| note(NameKind::Tool, tool));
                continue;
            }
            [_assume, tool] => note(NameKind::Tool, tool.clone()),
            _ => {}
        }
        for token in tokens(text, body) {
            let written = slice(text, token.clone());
            if written.starts_with(['"', '\'']) {
                quoted_kind.into_iter().for_each(|kind| note(kind, token.start + 1..token.end - 1));
            } else if !OPERATORS.contains(&written) {
                quoted_kind = kind_compared_with(written);
                let path = written.strip_prefix("session.").unwrap_or(written);
                let (start, root) = (token.end - path.len(), path.split('.').next().unwrap_or(path));
                let is_word = ["AND", "OR", "IMPLIES", "IS", "SET", "true", "false", "null"].contains(&root);
                let is_number = root.is_empty() || root.starts_with(|first: char| first.is_ascii_digit());
                let is_function = root == written && after(text, token.end).starts_with('(');
                if !(RULE_NAMES.contains(&root) || is_word || is_number || is_function) {
                    note(NameKind::Variable, start..start + root.len());
                }
            }
        }
    }
    found
}

fn kind_compared_with(word: &str) -> Option<NameKind> {
    match word {
        "step" | "VISITED" => Some(NameKind::Step),
        "tool.name" | "CALLS" => Some(NameKind::Tool),
        "agent" => Some(NameKind::Agent),
        "asking" => Some(NameKind::Variable),
        _ => None,
    }
}

/// The dotted words and the closed strings among these bytes.
fn tokens(text: &str, mut bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_in_path = |character: char| is_in_word(character) || character == '.';
    std::iter::from_fn(move || {
        let start = bytes.start + slice(text, bytes.clone()).find(|it| is_in_path(it) || it == '"' || it == '\'')?;
        let rest = slice(text, start..bytes.end);
        let length = match rest.chars().next()? {
            quote @ ('"' | '\'') => after(rest, 1).find(quote)? + 2,
            _ => rest.find(|it| !is_in_path(it)).unwrap_or(rest.len()),
        };
        bytes.start = start + length;
        Some(start..bytes.start)
    })
}
