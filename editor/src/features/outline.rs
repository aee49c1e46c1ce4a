//! A file's sections, with the steps, fields, tools and templates within them.

use std::ops::Range;

use gatherflow_engine::inspect::{NameKind, NameRole, Survey};
use gatherflow_engine::{Bundle, Source, SyntaxKind, SyntaxNode, SyntaxTree};

use crate::text::slice;

pub(crate) struct OutlineHeading {
    /// None for a section.
    pub(crate) kind: Option<NameKind>,
    pub(crate) name: Range<usize>,
    /// With all that is nested under it.
    pub(crate) whole: Range<usize>,
    pub(crate) children: Vec<OutlineHeading>,
}

pub(crate) fn outline(source: &Source) -> Vec<OutlineHeading> {
    let tree = SyntaxTree::parse(source);
    let section = |node: &SyntaxNode| {
        let key = node.children.iter().find(|part| part.kind == SyntaxKind::Key)?;
        Some(OutlineHeading { kind: None, name: key.bytes.clone(), whole: node.bytes.clone(), children: Vec::new() })
    };
    let is_named = |heading: &OutlineHeading| !slice(source.text(), heading.name.clone()).trim().is_empty();
    let mut sections: Vec<_> = tree.nodes.iter().filter_map(section).filter(is_named).collect();
    let mentions = Survey::of(&Bundle::document(source.clone()), None).mentions;
    for mention in mentions.into_iter().filter(|mention| mention.role == NameRole::Declared) {
        let at = sections.partition_point(|section| section.whole.end <= mention.bytes.start);
        let Some(section) = sections.get_mut(at).filter(|it| it.whole.start <= mention.bytes.start) else { continue };
        if mention.kind == NameKind::Agent {
            (section.kind, section.name) = (Some(mention.kind), mention.bytes);
            continue;
        }
        let whole = declaration(&tree, mention.bytes.clone());
        let heading = OutlineHeading { kind: Some(mention.kind), name: mention.bytes, whole, children: Vec::new() };
        let holds_it =
            |last: &&mut OutlineHeading| last.kind == Some(NameKind::Step) && heading.whole.end <= last.whole.end;
        match section.children.last_mut().filter(holds_it) {
            Some(step) => step.children.push(heading),
            None => section.children.push(heading),
        }
    }
    sections
}

/// The entry in which a name is written, or the list item that the entry begins.
pub(crate) fn declaration(tree: &SyntaxTree, name: Range<usize>) -> Range<usize> {
    let (mut nodes, mut found, mut item) = (&tree.nodes, name.clone(), None::<&SyntaxNode>);
    while let Some(node) = nodes.get(nodes.partition_point(|node| node.bytes.end <= name.start))
        && !node.children.is_empty()
        && node.bytes.start <= name.start
        && name.end <= node.bytes.end
    {
        let first_entry = item.and_then(|item| item.children.iter().find(|part| !part.children.is_empty()));
        if !first_entry.is_some_and(|first| std::ptr::eq(first, node)) {
            found = node.bytes.clone();
        }
        (nodes, item) = (&node.children, Some(node).filter(|node| node.kind == SyntaxKind::Item));
    }
    found
}
