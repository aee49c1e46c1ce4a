//! The `COMPLETE` and `ESCALATE` sections.

use crate::compile::lowering::Lowering;
use crate::compile::targets::Escalation;
use crate::compile::words::item_entries;
use crate::diagnostic::Code;
use crate::expr::{Condition, Expr};
use crate::program::{Action, Announcement, BlockId, Branch, Checkpoint, EdgeKind};
use crate::syntax::{Form, Keys, Node};

impl Lowering<'_> {
    pub(in crate::compile) fn complete_rules(&mut self, section: &Node) -> BlockId {
        let rules = (1..)
            .zip(self.cx.items(section))
            .filter_map(|(number, (item, keys))| self.complete_rule(number, item, keys));
        let choice = Action::Choose(rules.collect());
        let block = self
            .anywhere("complete_rules", EdgeKind::CompleteRule)
            .with([Action::Trace("completion_check", None), choice]);
        self.add(block)
    }

    fn complete_rule(&mut self, number: u32, item: &Node, mut keys: Keys) -> Option<Branch> {
        let text = self.cx.required(&mut keys, &["WHEN"], item)?.code(self.cx.report);
        let condition = Condition::parse(&text, &mut self.cx.parsing());
        if let Some(prose) = condition.prose() {
            self.report(
                Code::PlainEnglishCompleteWhen,
                prose,
                "a `COMPLETE` rule needs a condition, not a description",
            )
            .help("test variables, as in `order_id IS SET`");
        }
        let condition = self.once_answered(condition);
        let name = format!("complete_rule {number}");
        let mut body = self.anywhere(&name, EdgeKind::CompleteRule).via(EdgeKind::CompleteRule, condition.text());
        self.constrain(Checkpoint::Completing, &mut body);
        for set in keys.take_all("SET") {
            if set.has_value() || set.form() == Form::Yaml {
                self.set(set, &mut body);
            } else {
                self.report(Code::CompleteSetBlockIgnored, set.span(), "a `SET` block in a `COMPLETE` rule is ignored")
                    .help("write one `SET: name = value` line for each");
            }
        }
        self.respond(&mut keys, &mut body);
        if !body.ends_by(|last| matches!(last, Action::Say(_))) {
            body.push(Action::Announce(Announcement::Completion));
        }
        if keys.take("TERMINAL").is_some_and(|terminal| !terminal.flag(self.cx.report)) {
            self.facts.lingers = Some(item.span());
            body.push(Action::Linger(name.into()));
        }
        keys.ignore(&["STORE", "MODEL_CONTEXT"], self.cx.report);
        keys.finish(self.cx.report);
        self.finish(text.span(), &mut body);
        Some(Branch { condition: Some(condition), body: self.add(body) })
    }

    /// Reads the `ESCALATE` section, and returns the block that tries its triggers.
    pub(in crate::compile) fn escalate_section(&mut self, section: &Node) -> Option<BlockId> {
        let mut keys = self.cx.keys_below(section);
        let names = keys.take("context_for_human").map(|names| names.list(self.cx.report)).unwrap_or_default();
        self.agent.human.context = names.iter().filter_map(|name| self.cx.path(name)).collect();
        self.cx.named.extend(self.agent.human.context.iter().filter_map(|path| path.first().cloned()));
        if let Some(routing) = keys.take("routing") {
            let routing = routing.expanded(self.cx.report);
            let entries = if routing.is_list() { routing.children() } else { std::slice::from_ref(&*routing) };
            self.agent.human.routing = entries.iter().map(|entry| self.routing_entry(entry)).collect();
        }
        let triggers = keys.take("triggers");
        keys.ignore(
            &["on_human_complete", "CONNECTOR_ACTION", "GENESYS_SIP_HEADERS", "TRANSFER_FLOW_POLICIES"],
            self.cx.report,
        );
        keys.finish(self.cx.report);
        let triggers =
            (1..).zip(self.cx.items(triggers?)).filter_map(|(number, (item, keys))| self.trigger(number, item, keys));
        let choice = Action::Choose(triggers.collect());
        let block = self.anywhere("triggers", EdgeKind::Trigger).with([choice]);
        Some(self.add(block))
    }

    fn trigger(&mut self, number: u32, item: &Node, mut keys: Keys) -> Option<Branch> {
        let when = self.cx.required(&mut keys, &["WHEN"], item)?;
        let first_use = self.cx.uses.len();
        let condition = self.cx.condition(when);
        self.facts.trigger_uses.extend(self.cx.uses.iter().skip(first_use).cloned());
        let condition = self.once_answered(condition);
        let mut body =
            self.anywhere(&format!("trigger {number}"), EdgeKind::Trigger).via(EdgeKind::Trigger, condition.text());
        self.sets(&mut keys, &mut body);
        let mut escalation = Escalation::default();
        if let Some(reason) = keys.take("REASON").map(|reason| reason.message_text(self.cx.report)) {
            escalation.reason = Some(self.reason(&reason));
        }
        if let Some(level) = keys.take("PRIORITY").map(|level| level.word(self.cx.report)) {
            escalation.priority = self.priority(&level);
        }
        let tags = keys.take("TAGS").map(|tags| tags.list(self.cx.report)).unwrap_or_default();
        escalation.tags = tags.iter().map(|tag| tag.text().to_owned()).collect();
        keys.finish(self.cx.report);
        self.escalate(escalation, when.span(), &mut body);
        Some(Branch { condition: Some(condition), body: self.add(body) })
    }

    fn routing_entry(&mut self, entry: &Node) -> (Option<Condition>, Expr) {
        let lines = if entry.is_item() { item_entries(entry) } else { self.cx.lines_below(entry).iter().collect() };
        let mut keys = Keys::new(lines);
        let when = entry.is_item().then(|| keys.take("when")).flatten();
        let when = when.filter(|when| !when.word(self.cx.report).text().eq_ignore_ascii_case("always"));
        (when.map(|when| self.cx.condition(when)), self.templated_keys(&keys.rest(), entry))
    }

    fn templated_keys(&mut self, entries: &[&Node], parent: &Node) -> Expr {
        let (keyed, strays): (Vec<&Node>, Vec<&Node>) = entries.iter().partition(|entry| !entry.key().is_empty());
        Keys::new(strays).finish(self.cx.report);
        Expr::object(
            keyed.iter().map(|entry| (entry.key().into(), self.templated_data(entry))).collect(),
            parent.span(),
        )
    }

    /// Data whose texts are templates.
    fn templated_data(&mut self, node: &Node) -> Expr {
        match node.children_unless_valued() {
            [only] if node.is_item() && only.key().is_empty() => self.templated_data(only),
            _ if node.is_item() => self.templated_keys(&item_entries(node), node),
            items if node.is_list() && !node.has_value() => {
                Expr::list(items.iter().map(|item| self.templated_data(item)).collect(), node.span())
            }
            entries @ [_, ..] => self.templated_keys(&entries.iter().collect::<Vec<_>>(), node),
            _ if node.raw().contains("{{") => Expr::text(self.cx.template(node), node.value_span()),
            _ => Expr::literal(node.data(self.cx.report), node.value_span()),
        }
    }
}
