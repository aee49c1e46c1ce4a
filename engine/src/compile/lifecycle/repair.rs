//! `CONVERSATION.repair`, and the edges of the requests that it leaves to their defaults.

use std::collections::BTreeMap;

use crate::compile::context::Context;
use crate::compile::lower::Lowering;
use crate::compile::lower::targets::EscalationTerms;
use crate::diagnostic::Code;
use crate::language::RepairKind;
use crate::program::{Action, EdgeKind, NodeKind, RepairPolicy};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};

const OFF: [&str; 3] = ["off", "false", "no"];
const ON: [&str; 4] = ["on", "true", "yes", "default"];

/// Call it last, as only an agent that can wait for the user gets any edges.
pub(crate) fn lower(lowering: &mut Lowering, conversation: Option<&Node>) {
    // Expanding it again would repeat the reports that reading its other keys made.
    let conversation = conversation.map(|node| node.expanded(&mut Default::default()));
    let block = conversation.as_ref().and_then(|node| node.child("repair"));
    let written = block.map(|block| read(block, &mut lowering.cx)).unwrap_or_default();
    let is_one_of = |word: &Snippet, words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(word.text()));
    let (mut staying, can_wait, span) = (Vec::new(), can_wait(lowering), lowering.agent.span);
    for kind in RepairKind::ALL {
        let setting = written.get(&kind).filter(|word| !is_one_of(word, &ON));
        if setting.map_or(!can_wait, |word| is_one_of(word, &OFF)) {
            continue;
        }
        let edge_kind = EdgeKind::Repair { is_built_in: setting.is_none() };
        let mut block = lowering.anywhere(&format!("repair {}", kind.name()), edge_kind).via(edge_kind, kind.name());
        let policy = match (setting, kind) {
            (Some(target), _) => {
                lowering.go_to(target, &mut block);
                RepairPolicy::Target(lowering.add(block))
            }
            (None, RepairKind::Person) => {
                lowering.escalate(EscalationTerms::because("caller_request"), span, &mut block);
                RepairPolicy::Escalate(lowering.add(block))
            }
            (None, RepairKind::Stop) => {
                let ending = lowering.shared_node(NodeKind::Abandon, "ABANDON");
                RepairPolicy::Abandon(lowering.edge(&block, ending, span))
            }
            (None, _) => {
                staying.push(kind);
                continue;
            }
        };
        lowering.agent.repairs.insert(kind, policy);
    }
    add_loop(lowering, &staying);
}

/// The requests that stay at the question share one edge, which keeps pictures readable.
fn add_loop(lowering: &mut Lowering, kinds: &[RepairKind]) {
    if kinds.is_empty() {
        return;
    }
    let (names, edge_kind): (Vec<_>, _) =
        (kinds.iter().map(|kind| kind.name()).collect(), EdgeKind::Repair { is_built_in: true });
    let block = lowering.anywhere("repair", edge_kind).via(edge_kind, &names.join(", "));
    let edge = lowering.edge(&block, block.approach.from, lowering.agent.span);
    lowering.agent.repairs.extend(kinds.iter().map(|&kind| (kind, RepairPolicy::Stay(edge))));
}

/// A call can wait too: for approval, or after it has failed.
fn can_wait(lowering: &Lowering) -> bool {
    use Action::{Call, Gather, Halt, Listen, Pause, Rest, Secure};
    let agent = &lowering.agent;
    let blocks = agent.blocks.values().enumerate().filter(|(id, _)| *id != agent.routines.halted.0);
    let mut actions = blocks.flat_map(|(_, actions)| actions);
    actions.any(|action| matches!(action, Gather(_) | Secure(_) | Listen(_) | Call(_) | Rest | Pause | Halt))
}

/// The word that is written for each kind. `repair: off` stands for all of them.
fn read(block: &Node, cx: &mut Context) -> BTreeMap<RepairKind, Snippet> {
    let block = block.expanded(cx.report);
    if block.has_value() {
        let word = block.word(cx.report);
        if !OFF.iter().chain(&ON).any(|known| known.eq_ignore_ascii_case(word.text())) {
            let help = "write `off`, or a line for each request below it, such as `person: transfer`";
            cx.report.add(Code::InvalidValue, word.span(), "`repair` takes `off` or a block of keys").help(help);
            return BTreeMap::new();
        }
        return RepairKind::ALL.into_iter().map(|kind| (kind, word.clone())).collect();
    }
    let mut keys = Keys::of(&block);
    let settings = RepairKind::ALL.into_iter().filter_map(|kind| Some((kind, keys.take(kind.name())?.word(cx.report))));
    let settings = settings.collect();
    keys.finish(cx.report);
    settings
}
