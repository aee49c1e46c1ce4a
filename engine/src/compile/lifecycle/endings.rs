//! The `COMPLETE` and `ESCALATE` sections.

use crate::compile::context::Context;
use crate::compile::lower::targets::EscalationTerms;
use crate::compile::lower::{Lowering, assignments, branches};
use crate::compile::words::item_entries;
use crate::diagnostic::Code;
use crate::expr::Expr;
use crate::program::{Action, Announcement, BlockId, Branch, Checkpoint, EdgeKind, HumanHandover, NodeKind};
use crate::syntax::{DocumentForm, Keys, Node};
use crate::turn::Traced;
use crate::value::Name;

pub(crate) fn complete_rules(lowering: &mut Lowering, section: &Node) -> BlockId {
    let rules = (1..)
        .zip(lowering.cx.items(section))
        .filter_map(|(number, (item, keys))| complete_rule(lowering, number, item, keys));
    let choice = Action::Choose(rules.collect());
    let block = lowering
        .anywhere("complete_rules", EdgeKind::CompleteRule)
        .with([Action::Trace(Traced::CompletionCheck.into()), choice]);
    lowering.add(block)
}

fn complete_rule(lowering: &mut Lowering, number: u32, item: &Node, mut keys: Keys) -> Option<Branch> {
    let text = lowering.cx.required(&mut keys, &["WHEN"], item)?.code(lowering.cx.report);
    let condition = lowering.cx.parse_condition(&text);
    if let Some(prose) = condition.prose() {
        lowering
            .report(Code::PlainEnglishCompleteWhen, prose, "a `COMPLETE` rule needs a condition, not a description")
            .help("test variables, as in `order_id IS SET`");
    }
    let condition = lowering.once_answered(condition);
    let name = format!("complete_rule {number}");
    let mut body = lowering.anywhere(&name, EdgeKind::CompleteRule).via(EdgeKind::CompleteRule, condition.text());
    lowering.constrain(Checkpoint::Completing, &mut body);
    for set in keys.take_all("SET") {
        if set.has_value() || set.form() == DocumentForm::Yaml {
            assignments::set(lowering, set, &mut body);
        } else {
            lowering
                .report(Code::CompleteSetBlockIgnored, set.span(), "a `SET` block in a `COMPLETE` rule is ignored")
                .help("write one `SET: name = value` line for each");
        }
    }
    branches::respond(&mut lowering.cx, &mut keys, &mut body);
    if !body.ends_by(|last| matches!(last, Action::Say(_))) {
        body.push(Action::Announce(Announcement::Completion));
    }
    if keys.take("TERMINAL").is_some_and(|terminal| !terminal.flag(lowering.cx.report)) {
        lowering.facts.non_terminal_rule = Some(item.span());
        body.push(Action::Linger(name.into()));
    }
    keys.ignore(&["STORE", "MODEL_CONTEXT"], lowering.cx.report);
    keys.finish(lowering.cx.report);
    lowering.finish(text.span(), &mut body);
    Some(Branch { condition: Some(condition), body: lowering.add(body) })
}

/// Reads the `ESCALATE` section, and returns the block that tries its triggers.
pub(crate) fn escalate_section(lowering: &mut Lowering, section: &Node) -> Option<BlockId> {
    let mut keys = lowering.cx.keys_below(section);
    let names = keys.take("context_for_human").map(|names| names.list(lowering.cx.report)).unwrap_or_default();
    lowering.agent.human.context = names.iter().filter_map(|name| lowering.cx.path(name)).collect();
    lowering.cx.named.extend(lowering.agent.human.context.iter().filter_map(|path| path.first().cloned()));
    if let Some(routing) = keys.take("routing") {
        let routing = routing.expanded(lowering.cx.report);
        let entries = if routing.is_list() { routing.children() } else { std::slice::from_ref(&*routing) };
        entries.iter().for_each(|entry| routing_entry(&mut lowering.cx, entry, &mut lowering.agent.human));
    }
    if let Some(target) = keys.take("on_no_answer") {
        let escalation = lowering.shared_node(NodeKind::Escalate, "ESCALATE");
        lowering.agent.human.on_no_answer = Some(lowering.on_no_answer("no answer".to_owned(), escalation, target));
    }
    let triggers = keys.take("triggers");
    keys.ignore(
        &["on_human_complete", "CONNECTOR_ACTION", "GENESYS_SIP_HEADERS", "TRANSFER_FLOW_POLICIES"],
        lowering.cx.report,
    );
    keys.finish(lowering.cx.report);
    let triggers = (1..)
        .zip(lowering.cx.items(triggers?))
        .filter_map(|(number, (item, keys))| trigger(lowering, number, item, keys));
    let triggers: Vec<_> = triggers.collect();
    let choices = match lowering.agent.human.on_no_answer {
        // A trigger that has had its transfer must not hide those after it.
        Some(_) => triggers.into_iter().map(|trigger| Action::Choose(vec![trigger])).collect(),
        None => vec![Action::Choose(triggers)],
    };
    let block = lowering.anywhere("triggers", EdgeKind::Trigger).with(choices);
    Some(lowering.add(block))
}

fn trigger(lowering: &mut Lowering, number: u32, item: &Node, mut keys: Keys) -> Option<Branch> {
    let when = lowering.cx.required(&mut keys, &["WHEN"], item)?;
    let first_use = lowering.cx.uses.len();
    let condition = lowering.cx.condition(when);
    lowering.facts.trigger_uses.extend(lowering.cx.uses.iter().skip(first_use).cloned());
    let condition = lowering.once_answered(condition);
    let name = format!("trigger {number}");
    let mut body = lowering.anywhere(&name, EdgeKind::Trigger).via(EdgeKind::Trigger, condition.text());
    body.actions.extend(lowering.agent.human.on_no_answer.map(|_| Action::Once(name.into())));
    assignments::sets(lowering, &mut keys, &mut body);
    let mut escalation = EscalationTerms::default();
    if let Some(reason) = keys.take("REASON").map(|reason| reason.message_text(lowering.cx.report)) {
        escalation.reason = Some(lowering.reason(&reason));
    }
    if let Some(level) = keys.take("PRIORITY").map(|level| level.word(lowering.cx.report)) {
        escalation.priority = lowering.priority(&level);
    }
    let tags = keys.take("TAGS").map(|tags| tags.list(lowering.cx.report)).unwrap_or_default();
    escalation.tags = tags.iter().map(|tag| tag.text().to_owned()).collect();
    keys.finish(lowering.cx.report);
    lowering.escalate(escalation, when.span(), &mut body);
    Some(Branch { condition: Some(condition), body: lowering.add(body) })
}

fn routing_entry(cx: &mut Context, entry: &Node, human: &mut HumanHandover) {
    let lines = if entry.is_item() { item_entries(entry) } else { cx.lines_below(entry).iter().collect() };
    let mut keys = Keys::new(lines);
    let when = entry.is_item().then(|| keys.take("when")).flatten();
    let when = when.filter(|when| !when.word(cx.report).text().eq_ignore_ascii_case("always"));
    let (when, values) = (when.map(|when| cx.condition(when)), templated_entries(cx, &keys.rest()));
    let queues = values.iter().filter(|(key, _)| key.eq_ignore_ascii_case("queue"));
    human.queues.extend(queues.map(|(_, queue)| queue.as_constant().map(|name| name.shown())));
    human.routing.push((when, Expr::object(values, entry.span())));
}

fn templated_keys(cx: &mut Context, entries: &[&Node], parent: &Node) -> Expr {
    Expr::object(templated_entries(cx, entries), parent.span())
}

fn templated_entries(cx: &mut Context, entries: &[&Node]) -> Vec<(Name, Expr)> {
    let (keyed, strays): (Vec<&Node>, Vec<&Node>) = entries.iter().partition(|entry| !entry.key().is_empty());
    Keys::new(strays).finish(cx.report);
    keyed.iter().map(|entry| (entry.key().into(), templated_data(cx, entry))).collect()
}

/// Data whose texts are templates.
fn templated_data(cx: &mut Context, node: &Node) -> Expr {
    match node.children_unless_valued() {
        [only] if node.is_item() && only.key().is_empty() => templated_data(cx, only),
        _ if node.is_item() => templated_keys(cx, &item_entries(node), node),
        items if node.is_list() && !node.has_value() => {
            Expr::list(items.iter().map(|item| templated_data(cx, item)).collect(), node.span())
        }
        entries @ [_, ..] => templated_keys(cx, &entries.iter().collect::<Vec<_>>(), node),
        _ if node.raw().contains("{{") => Expr::text(cx.template(node), node.value_span()),
        _ => Expr::literal(node.data(cx.report), node.value_span()),
    }
}
