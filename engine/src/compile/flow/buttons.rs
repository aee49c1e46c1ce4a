//! `ON_ACTION` and `ACTION_HANDLERS`: what the press of a button does.

use crate::compile::lower::branches::leaves;
use crate::compile::lower::{Block, Lowering, branches};
use crate::compile::words::item_entries;
use crate::program::{Action, ButtonHandler, EdgeKind};
use crate::syntax::{Keys, Node};
use crate::value::Name;

pub(crate) fn button_handlers(lowering: &mut Lowering, node: &Node, parent: &Block) -> Vec<ButtonHandler> {
    let entries = lowering.cx.lines_below(node).iter();
    entries.filter_map(|entry| button_handler(lowering, entry, parent)).collect()
}

/// `- ACTION: id`, or a map entry `id:`.
fn button_handler(lowering: &mut Lowering, entry: &Node, parent: &Block) -> Option<ButtonHandler> {
    let (id, mut keys): (Name, _) = if entry.key().is_empty() {
        let mut keys = Keys::new(item_entries(entry));
        let id = lowering.cx.required(&mut keys, &["ACTION", "action_id", "id"], entry)?;
        (id.word(lowering.cx.report).text().into(), keys)
    } else {
        (entry.key().into(), lowering.cx.keys_below(entry))
    };
    let condition = keys.take("CONDITION").map(|condition| lowering.cx.condition(condition));
    let mut body = parent.child(&format!("button {id}")).via(EdgeKind::OnAction, &id);
    branches::branch_body(lowering, keys, &mut body);
    let tail = (!body.ends_by(leaves)).then_some(Action::CarryOn);
    Some(ButtonHandler { id, condition, body: lowering.add(body.with(tail)) })
}
