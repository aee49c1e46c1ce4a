//! The names in a `.rules` file. There steps, tools and agents are in quotes, beside the word that says which they are.

use std::ops::Range;

use gatherflow_engine::inspect::{Mention, NameKind, NameRole};

use crate::text::{LineIndex, after, is_in_word, slice};

/// The name of a mention that could depend on any name of its kind.
pub(super) const ANY_NAME: &str = "";
/// In a rule these are not the flow's variables.
const RULE_NAMES: [&str; 6] = ["step", "agent", "status", "asking", "tool", "result"];
const OPERATORS: [&str; 10] = ["AND", "OR", "NOT", "IN", "IMPLIES", "IS", "SET", "true", "false", "null"];
const QUOTES: [char; 2] = ['"', '\''];

pub(super) fn mentions(file: usize, text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut note = |kind, role, bytes: Range<usize>| {
        let name = if role == NameRole::Read { slice(text, bytes.clone()) } else { ANY_NAME };
        found.push(Mention { kind, role, name: name.to_owned(), file, bytes, agent: None });
    };
    let (tools, tokens) = tools_and_expressions(text);
    tools.into_iter().for_each(|tool| note(NameKind::Tool, NameRole::Read, tool));
    let words: Vec<_> = tokens.iter().map(|token| slice(text, token.clone())).collect();
    for (at, (token, &word)) in tokens.iter().zip(&words).enumerate() {
        let path = word.strip_prefix("session.data.values.").or(word.strip_prefix("session.")).unwrap_or(word);
        let (start, root) = (token.end - path.len(), path.split('.').next().unwrap_or(path));
        if let Some(kind) = kind_compared_with(path) {
            match compared_with(&words, at) {
                Some(places) => {
                    let quoted =
                        places.filter_map(|at| tokens.get(at)).filter(|it| after(text, it.start).starts_with(QUOTES));
                    quoted.for_each(|it| note(kind, NameRole::Read, it.start + 1..it.end - 1));
                }
                None => note(
                    kind,
                    NameRole::Tied("a rule tests such names other than by `==`, `!=` or `IN`"),
                    token.clone(),
                ),
            }
        } else if root.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            let is_function = root == word && words.get(at + 1) == Some(&"(");
            if !(RULE_NAMES.contains(&root) || OPERATORS.contains(&root) || is_function) {
                note(NameKind::Variable, NameRole::Read, start..start + root.len());
            }
        }
    }
    found.sort_by_key(|mention| mention.bytes.start);
    found
}

/// The tools that headings and `repeatable` name, and the tokens of every rule, each rule beginning with its colon.
fn tools_and_expressions(text: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let (mut tools, mut expressions) = (Vec::new(), Vec::new());
    let is_word = |token: &Range<usize>| slice(text, token.clone()).starts_with(is_in_word);
    for line in LineIndex::new(text).ranges() {
        let mut body: Vec<_> = tokens(text, line.clone()).collect();
        let colon = body
            .iter()
            .position(|it| !is_word(it))
            .filter(|&at| body.get(at).is_some_and(|it| after(text, it.start).starts_with(':')));
        let heading: Vec<_> = body.drain(..colon.unwrap_or_default()).collect();
        let begins = |word: &Range<usize>, expected| slice(text, word.clone()).eq_ignore_ascii_case(expected);
        match heading.as_slice() {
            [word] if begins(word, "repeatable") => tools.extend(body.drain(..).filter(is_word)),
            [word, tool] if begins(word, "assume") => tools.push(tool.clone()),
            _ => {}
        }
        expressions.append(&mut body);
    }
    (tools, expressions)
}

/// A method's name may follow, as in `step.startsWith`.
fn kind_compared_with(path: &str) -> Option<NameKind> {
    match path.split('.').collect::<Vec<_>>().as_slice() {
        ["step", ..] | ["VISITED"] => Some(NameKind::Step),
        ["tool", "name", ..] | ["CALLS"] => Some(NameKind::Tool),
        ["agent", ..] => Some(NameKind::Agent),
        ["asking", ..] => Some(NameKind::Variable),
        _ => None,
    }
}

/// Which words the one at `at` is compared with. None if it is used in another way, which no list of names can show.
fn compared_with(words: &[&str], at: usize) -> Option<Range<usize>> {
    let is_literal = |word: &str| word.starts_with(QUOTES) || word == "null";
    let list = |start: usize| {
        let length = words.get(start..)?.iter().position(|&word| !is_literal(word) && word != ",")?;
        (words.get(start + length) == Some(&"]")).then_some(start..start + length)
    };
    match words.split_at_checked(at)? {
        (_, ["VISITED" | "CALLS", "(", ..]) => Some(at + 2..at + 3),
        (_, [_, "IS", ..]) => Some(at..at),
        (_, [_, "==" | "!=", other, ..]) if is_literal(other) => Some(at + 2..at + 3),
        (_, [_, is_in, "[", ..]) if is_in.eq_ignore_ascii_case("IN") => list(at + 3),
        (_, [_, "NOT", is_in, "[", ..]) if is_in.eq_ignore_ascii_case("IN") => list(at + 4),
        ([.., other, "==" | "!="], _) if is_literal(other) => Some(at - 2..at - 1),
        _ => None,
    }
}

/// The dotted words, closed strings, `==`, `!=` and single marks among these bytes, up to a comment.
fn tokens(text: &str, mut bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_in_path = |character: char| is_in_word(character) || character == '.';
    std::iter::from_fn(move || {
        let rest = slice(text, bytes.clone()).trim_start();
        let length = match rest.chars().next().filter(|&first| first != '#')? {
            quote if QUOTES.contains(&quote) => {
                let mut is_escaped = false;
                let closes = |next| {
                    let is_end = next == quote && !is_escaped;
                    is_escaped = next == '\\' && !is_escaped;
                    is_end
                };
                after(rest, 1).find(closes)? + 2
            }
            '=' | '!' if after(rest, 1).starts_with('=') => 2,
            first if is_in_path(first) => rest.find(|it| !is_in_path(it)).unwrap_or(rest.len()),
            mark => mark.len_utf8(),
        };
        let start = bytes.end - rest.len();
        bytes.start = start + length;
        Some(start..bytes.start)
    })
}
