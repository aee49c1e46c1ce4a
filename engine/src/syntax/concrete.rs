//! The tree for tools that edit a file: the compiler's nodes, with the comments and layout that lie between them.

use std::ops::Range;

use super::lines::range_in;
use super::{DocumentForm, Node, form_of, parse_partly};
use crate::diagnostic::{Diagnostic, Report};
use crate::source::{Source, SourceMap};

/// A file with nothing left out: its leaves, in order, spell its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxTree {
    /// The sections, and what lies between them.
    pub nodes: Vec<SyntaxNode>,
    /// What is wrong with its syntax. Keys and values are checked only by compiling.
    pub diagnostics: Vec<Diagnostic>,
}

/// A part of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxNode {
    /// What it is.
    pub kind: SyntaxKind,
    /// Its place in the file's text.
    pub bytes: Range<usize>,
    /// Its parts, in order. Only an entry or an item has any.
    pub children: Vec<SyntaxNode>,
}

/// What a [`SyntaxNode`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyntaxKind {
    /// `key: value` or bare text, with all that is nested under it.
    Entry,
    /// An item of a list.
    Item,
    /// The key of an entry.
    Key,
    /// A value, or in the line form one line of it. There it includes a trailing `#`, whose meaning depends on the key.
    Value,
    /// A comment, up to the end of its line.
    Comment,
    /// Indentation, spaces, line ends and a byte order mark.
    Blank,
    /// Colons, dashes, quotes, YAML's anchors and aliases, and text that the parser could not read.
    Other,
}

impl SyntaxTree {
    /// Never fails: after an error the tree holds what could be read, and the rest as leaves.
    pub fn parse(source: &Source) -> Self {
        let mut report = Report::default();
        let (mut builder, mut nodes) = (TreeBuilder { text: source.text(), at: 0 }, Vec::new());
        for section in parse_partly(0, source.text(), &mut report).documents.iter().flat_map(|it| &it.sections) {
            builder.node(section, &mut nodes);
        }
        builder.layout_until(source.text().len(), &mut nodes);
        Self { nodes, diagnostics: report.finish(&SourceMap::new(vec![source.clone()]), form_of) }
    }
}

struct TreeBuilder<'t> {
    text: &'t str,
    /// The first byte that no leaf holds yet. A YAML alias repeats nodes from before it, which are left out.
    at: usize,
}

impl TreeBuilder<'_> {
    fn node(&mut self, node: &Node, siblings: &mut Vec<SyntaxNode>) {
        let start = node.line.span().bytes().start;
        if start < self.at {
            return;
        }
        self.layout_until(start, siblings);
        let mut children = Vec::new();
        self.leaf(SyntaxKind::Key, node.line.span_of(node.key.clone()).bytes(), &mut children);
        let value = node.line.part(node.raw());
        match node.form {
            DocumentForm::Yaml => self.leaf(SyntaxKind::Value, value.span().bytes(), &mut children),
            DocumentForm::Lines => value.written_parts(self.text).for_each(|part| {
                self.leaf(SyntaxKind::Value, range_in(self.text, part), &mut children);
            }),
        }
        node.children.iter().for_each(|child| self.node(child, &mut children));
        if node.is_item && node.form == DocumentForm::Lines && children.is_empty() {
            self.leaf(SyntaxKind::Other, start..start + "-".len(), &mut children);
        }
        let kind = if node.is_item { SyntaxKind::Item } else { SyntaxKind::Entry };
        siblings.extend((!children.is_empty()).then_some(SyntaxNode { kind, bytes: start..self.at, children }));
    }

    fn leaf(&mut self, kind: SyntaxKind, bytes: Range<usize>, siblings: &mut Vec<SyntaxNode>) {
        if bytes.start >= self.at && self.text.get(bytes.clone()).is_some_and(|text| !text.is_empty()) {
            self.layout_until(bytes.start, siblings);
            self.at = bytes.end;
            siblings.push(SyntaxNode { kind, bytes, children: Vec::new() });
        }
    }

    fn layout_until(&mut self, end: usize, siblings: &mut Vec<SyntaxNode>) {
        let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
        while let Some(rest) = self.text.get(self.at..end).filter(|rest| !rest.is_empty()) {
            let (kind, length) = if rest.starts_with(is_blank) {
                (SyntaxKind::Blank, rest.find(|character| !is_blank(character)))
            } else if rest.starts_with('#') || rest.starts_with("//") {
                (SyntaxKind::Comment, rest.find(['\r', '\n']))
            } else {
                (SyntaxKind::Other, rest.find(is_blank))
            };
            self.leaf(kind, self.at..self.at + length.unwrap_or(rest.len()), siblings);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::SyntaxKind::{Comment, Key, Value};
    use super::*;

    fn leaves(nodes: &[SyntaxNode]) -> Vec<&SyntaxNode> {
        nodes
            .iter()
            .flat_map(|node| if node.children.is_empty() { vec![node] } else { leaves(&node.children) })
            .collect()
    }

    fn parts(text: &str, is_wanted: impl Fn(SyntaxKind) -> bool) -> Vec<&str> {
        let tree = SyntaxTree::parse(&Source::new("a", text));
        let wanted = leaves(&tree.nodes).into_iter().filter(|leaf| is_wanted(leaf.kind));
        wanted.map(|leaf| text.get(leaf.bytes.clone()).unwrap()).collect()
    }

    fn assert_parts(text: &str, keys: &[&str], values: &[&str], comments: &[&str]) {
        assert_eq!(parts(text, |_| true).concat(), text);
        assert_eq!([Key, Value, Comment].map(|wanted| parts(text, |kind| kind == wanted)), [keys, values, comments]);
    }

    #[test]
    fn the_line_form_keeps_comments_and_layout() {
        let text =
            "\u{feff}# top\r\nA: # why\r\n\r\n\t// note\r\n\t- b: [1, # one\r\n\t  2]\r\nC: |\r\n  # kept\r\n# end";
        assert_parts(
            text,
            &["A", "b", "C"],
            &["[1,", "2]", "# kept"],
            &["# top", "# why", "// note", "# one", "# end"],
        );
    }

    #[test]
    fn yaml_keeps_comments_and_layout() {
        let text = "# top\na: &x  \"é # kept\" # why\n\nb: *x\nc:\n  - {d: 1} # one\n";
        assert_parts(text, &["a", "b", "c", "d"], &["é # kept", "1"], &["# top", "# why", "# one"]);
    }

    #[test]
    fn an_error_comes_with_the_tree_up_to_it() {
        for text in ["a:\n  b: 1\n  c: \"open\n# end", "a:\n  b: 1\n  c: {{x}}\n# end"] {
            assert_parts(text, &["a", "b", "c"], &["1"], &["# end"]);
            assert_eq!(SyntaxTree::parse(&Source::new("a", text)).diagnostics[0].code, "SYNTAX_ERROR");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn the_leaves_of_any_text_spell_it(text in r#"[aA]:( |\n|\n  |\r\n|- |b: |é|&x |\*x|[#|>\[\]{}"',\\])*"#) {
            prop_assert_eq!(parts(&text, |_| true).concat(), text.clone());
        }
    }
}
