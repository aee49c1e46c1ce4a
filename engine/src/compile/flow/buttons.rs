//! `ON_ACTION` and `ACTION_HANDLERS`: what the press of a button does.

use super::branches::leaves;
use crate::compile::lowering::{Block, Lowering};
use crate::compile::words::item_entries;
use crate::program::{Action, ButtonHandler, EdgeKind};
use crate::syntax::{Keys, Node};
use crate::value::Name;

impl Lowering<'_> {
    pub(in crate::compile) fn button_handlers(&mut self, node: &Node, parent: &Block) -> Vec<ButtonHandler> {
        let entries = self.cx.lines_below(node).iter();
        entries.filter_map(|entry| self.button_handler(entry, parent)).collect()
    }

    /// `- ACTION: id`, or a map entry `id:`.
    fn button_handler(&mut self, entry: &Node, parent: &Block) -> Option<ButtonHandler> {
        let (id, mut keys): (Name, _) = if entry.key().is_empty() {
            let mut keys = Keys::new(item_entries(entry));
            let id = self.cx.required(&mut keys, &["ACTION", "action_id", "id"], entry)?;
            (id.word(self.cx.report).text().into(), keys)
        } else {
            (entry.key().into(), self.cx.keys_below(entry))
        };
        let condition = keys.take("CONDITION").map(|condition| self.cx.condition(condition));
        let mut body = parent.child(&format!("button {id}")).via(EdgeKind::OnAction, &id);
        self.body(keys, &mut body);
        let tail = (!body.ends_by(leaves)).then_some(Action::CarryOn);
        Some(ButtonHandler { id, condition, body: self.add(body.with(tail)) })
    }
}
