//! Checks that a key holds the shape that it takes, so that a value or a line is never dropped in silence.

use super::context::Context;
use super::words::item_entries;
use crate::diagnostic::Code;
use crate::syntax::{Keys, Node};

impl Context<'_> {
    /// The lines below a key that takes no value of its own.
    pub(super) fn lines_below<'n>(&mut self, node: &'n Node) -> &'n [Node] {
        if node.has_value() && !matches!(node.raw(), "[]" | "{}") {
            self.report
                .add(Code::InvalidValue, node.value_span(), format!("`{}` takes a block, not a value", node.key()))
                .help("write its parts on the lines below, indented");
        }
        node.children()
    }

    pub(super) fn keys_below<'n>(&mut self, node: &'n Node) -> Keys<'n> {
        Keys::new(self.lines_below(node))
    }

    /// The items of a list, each with its keys.
    pub(super) fn items<'n>(&mut self, list: &'n Node) -> Vec<(&'n Node, Keys<'n>)> {
        let (items, strays): (Vec<_>, Vec<_>) = self.lines_below(list).iter().partition(|child| child.is_item());
        if let Some(stray) = strays.first() {
            let message = format!("`{}` takes a list, and this line is no item of it", list.key());
            self.report
                .add(Code::SyntaxError, stray.span(), message)
                .help("begin each entry with `- `, and indent its other keys below it");
        }
        items.into_iter().map(|item| (item, Keys::new(item_entries(item)))).collect()
    }

    /// Takes a key that `owner` cannot do without.
    pub(super) fn required<'n>(
        &mut self,
        keys: &mut Keys<'n>,
        aliases: &[&'static str],
        owner: &Node,
    ) -> Option<&'n Node> {
        let node = keys.take_any(aliases);
        if let (None, Some(key)) = (node, aliases.first()) {
            keys.offer(self.report);
            self.report
                .add(Code::InvalidValue, owner.span(), format!("this entry has no `{key}`"))
                .help(format!("add `{key}:`"));
        }
        node
    }

    pub(super) fn flag(&mut self, node: Option<&Node>) -> bool {
        node.is_some_and(|node| node.flag(self.report))
    }

    /// The meaning of one of a few words, in any case.
    pub(super) fn one_of<T: Copy>(&mut self, node: &Node, words: &[(&str, T)]) -> Option<T> {
        let written = node.word(self.report);
        self.report.offer(written.span(), words.iter().map(|&(word, _)| word));
        let meaning =
            words.iter().find(|(word, _)| word.eq_ignore_ascii_case(written.text())).map(|&(_, meaning)| meaning);
        if meaning.is_none() {
            let known: Vec<_> = words.iter().map(|(word, _)| format!("`{word}`")).collect();
            self.report
                .add(Code::InvalidValue, written.span(), format!("`{}` cannot be `{}`", node.key(), written.text()))
                .help(format!("write one of {}", known.join(", ")));
        }
        meaning
    }
}
