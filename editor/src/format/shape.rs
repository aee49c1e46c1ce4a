//! What the parser and the compiler made of a text, by offset.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gatherflow_engine::inspect::{NameKind, NameRole, Survey, is_yaml};
use gatherflow_engine::{SyntaxKind, SyntaxNode, SyntaxTree};

use crate::text::slice;

const FIRST_SECTIONS: [&str; 4] = ["AGENT", "SUPERVISOR", "TOOLS", "BEHAVIOR_PROFILE"];

#[derive(Default)]
pub(super) struct DocumentShape {
    pub(super) is_yaml: bool,
    /// It has a section that a document or a library begins with, or nothing but comments.
    pub(super) may_be_flow: bool,
    /// How deep the entry or item is that begins at each offset.
    pub(super) depths: BTreeMap<usize, usize>,
    /// The keys that are certainly keys, unlike the `http` of `- http://host`.
    pub(super) keys: BTreeSet<usize>,
    pub(super) steps: BTreeSet<usize>,
    /// Each `|` or `>` that begins a block of text.
    block_marks: BTreeMap<usize, BlockMark>,
    /// Where each key and value ends, by where it begins.
    scalars: BTreeMap<usize, usize>,
}

#[derive(Clone, Copy)]
pub(super) struct BlockMark {
    pub(super) folds: bool,
    /// The digit of YAML's `|2`.
    pub(super) indent: Option<usize>,
}

impl DocumentShape {
    pub(super) fn of(text: &str, tree: &SyntaxTree, survey: &Survey) -> Self {
        let sections = tree.nodes.iter().flat_map(|node| &node.children);
        let keys = sections.filter(|part| part.kind == SyntaxKind::Key).map(|key| key.bytes.clone());
        let is_first = |key: Range<usize>| FIRST_SECTIONS.contains(&&*slice(text, key).to_uppercase());
        let is_empty = tree.nodes.iter().all(|node| matches!(node.kind, SyntaxKind::Blank | SyntaxKind::Comment));
        let declared = survey.mentions.iter().filter(|mention| mention.role == NameRole::Declared);
        let mut shape = Self {
            is_yaml: is_yaml(text),
            may_be_flow: is_empty || keys.clone().any(is_first),
            steps: declared.clone().filter(|it| it.kind == NameKind::Step).map(|it| it.bytes.start).collect(),
            keys: keys.map(|key| key.start).chain(declared.map(|it| it.bytes.start)).collect(),
            ..Self::default()
        };
        shape.keys.extend(survey.keys.iter().map(|&(_, start)| start));
        shape.read(text, &tree.nodes, 0);
        shape
    }

    fn read(&mut self, text: &str, nodes: &[SyntaxNode], depth: usize) {
        for SyntaxNode { kind, bytes, children, .. } in nodes {
            match kind {
                SyntaxKind::Entry | SyntaxKind::Item => {
                    self.depths.entry(bytes.start).or_insert(depth);
                    self.read(text, children, depth + 1);
                }
                SyntaxKind::Key | SyntaxKind::Value => _ = self.scalars.insert(bytes.start, bytes.end),
                SyntaxKind::Other => {
                    self.block_marks.extend(block_mark(slice(text, bytes.clone())).map(|mark| (bytes.start, mark)));
                }
                _ => {}
            }
        }
    }

    pub(super) fn block_mark_in(&self, line: Range<usize>) -> Option<BlockMark> {
        self.block_marks.range(line).next().map(|(_, mark)| *mark)
    }

    /// Whether a key or a value that began before `offset` goes on after it.
    pub(super) fn is_within_scalar(&self, offset: usize) -> bool {
        self.scalars.range(..offset).next_back().is_some_and(|(_, &end)| offset < end)
    }
}

fn block_mark(written: &str) -> Option<BlockMark> {
    let mark = written.trim_start_matches(['"', '\'', ':']);
    let options = mark.strip_prefix(['|', '>'])?.trim_matches(['+', '-']);
    let indent = if options.is_empty() { None } else { Some(options.parse().ok()?) };
    Some(BlockMark { folds: mark.starts_with('>'), indent })
}
