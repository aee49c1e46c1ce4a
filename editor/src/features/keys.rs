//! What a key means where it stands.

use gatherflow_engine::{Source, SyntaxKind, SyntaxTree};

use super::names::FlowNames;
use crate::text::{slice, word_at};

/// Under `[parent keys]`, lines of `keys: text`. Sections are under `[]`, and `[*]` is for any parent.
const MEANINGS: &str = include_str!("keys.txt");
/// These only wrap what could stand directly under their parent.
const WRAPPERS: [&str; 2] = ["steps", "fields"];

/// The keys that hold `offset`, in lower case and from the section in. Names, such as a step's, are left out.
pub(crate) fn keys_around(source: &Source, names: &FlowNames, file: usize, offset: usize) -> Vec<(usize, String)> {
    let tree = SyntaxTree::parse(source);
    let (mut nodes, mut keys) = (&tree.nodes, Vec::new());
    while let Some(node) = nodes.iter().find(|node| node.bytes.contains(&offset)) {
        let key = node.children.iter().find(|part| part.kind == SyntaxKind::Key).map(|key| key.bytes.clone());
        let key = key.filter(|key| keys.is_empty() || names.is_key(file, key.start));
        keys.extend(key.map(|key| (key.start, slice(source.text(), key).to_lowercase())));
        nodes = &node.children;
    }
    keys
}

/// For the key at `offset`, in Markdown.
pub(crate) fn describe(source: &Source, names: &FlowNames, file: usize, offset: usize) -> Option<String> {
    let word = word_at(source.text(), offset);
    let mut around = keys_around(source, names, file, word.start);
    let (_, key) = around.pop().filter(|(start, _)| *start == word.start)?;
    let parent = around.iter().map(|(_, key)| &**key).rfind(|key| !WRAPPERS.contains(key));
    let text = meaning(parent.unwrap_or_default(), &key).or_else(|| meaning(parent.and(Some("*"))?, &key))?;
    Some(format!("key `{}`\n\n{text}", slice(source.text(), word)))
}

fn meaning(parent: &str, key: &str) -> Option<&'static str> {
    let lists = |words: &str, word| words.split(' ').any(|it| it == word);
    let is_heading = |line: &str| line.starts_with('[') && lists(line.trim_matches(['[', ']']), parent);
    let block = MEANINGS.lines().skip_while(|line| !is_heading(line)).take_while(|line| !line.is_empty());
    block.filter_map(|line| line.split_once(": ")).find(|(keys, _)| lists(keys, key)).map(|(_, text)| text)
}
