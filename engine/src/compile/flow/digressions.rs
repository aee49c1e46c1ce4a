//! Digressions and sub-intents: what a waiting step hears besides its answer.

use super::Owner;
use crate::compile::calls::{Beside, WrittenCall};
use crate::compile::lowering::{Block, Lowering};
use crate::diagnostic::Code;
use crate::program::{Action, Digression, EdgeKind};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};
use crate::understand::Phrases;

/// The actions of a digression that has no `DO`.
const FLAT_KEYS: [&str; 7] = ["CLEAR", "SET", "CALL", "RESPOND", "DELEGATE", "GOTO", "RESUME"];

impl Lowering<'_> {
    pub(super) fn digressions(&mut self, list: &Node, parent: &Block) -> Vec<Digression> {
        self.cx.items(list).into_iter().filter_map(|(item, keys)| self.digression(item, keys, parent)).collect()
    }

    fn digression(&mut self, item: &Node, mut keys: Keys, parent: &Block) -> Option<Digression> {
        let intent = self.cx.required(&mut keys, &["INTENT"], item)?.word(self.cx.report);
        if !self.facts.digression_intents.insert(intent.text().to_lowercase()) {
            self.report(
                Code::DuplicateDigressionIntent,
                intent.span(),
                format!("this flow already has a digression `{}`", intent.text()),
            )
            .help("rename one, or keep a single one under `global_digressions`");
        }
        let keywords = keys.take("KEYWORDS").map(|keywords| keywords.list(self.cx.report)).unwrap_or_default();
        let condition = keys.take("CONDITION").map(|condition| self.cx.condition(condition));
        let mut body = parent.child(&format!("digression {}", intent.text())).via(EdgeKind::Digression, intent.text());
        if keys.any(|key| key.is("DO")) {
            self.action_lists(&mut keys, Owner::Digression, &mut body);
            for flat in FLAT_KEYS.into_iter().flat_map(|key| keys.take_all(key)) {
                self.report(
                    Code::DigressionKeyInvalid,
                    flat.span(),
                    format!("`{}` cannot stand beside `DO`", flat.key()),
                )
                .help("list it under `DO`, with a dash");
            }
        } else {
            self.flat_digression(&mut keys, &mut body);
        }
        keys.finish_as(Code::DigressionKeyInvalid, Code::DuplicateKey, self.cx.report);
        // A route that returns comes back to the question that was interrupted.
        let tail = body.ends_by(|last| matches!(last, Action::Handoff(_))).then_some(Action::Resume);
        Some(self.listening_for(&intent, &keywords, condition, body.with(tail)))
    }

    fn flat_digression(&mut self, keys: &mut Keys, body: &mut Block) {
        self.clears(keys, body);
        self.sets(keys, body);
        self.calls(keys, Beside::NotPortable, body);
        self.respond(keys, body);
        if let Some(delegate) = keys.take("DELEGATE") {
            let target = delegate.word(self.cx.report);
            self.delegate_to(&target, body);
        }
        let resumes = self.cx.flag(keys.take("RESUME"));
        match keys.take("GOTO") {
            Some(target) => self.go(target, body),
            None => body.actions.extend(resumes.then_some(Action::Resume)),
        }
    }

    pub(super) fn sub_intents(&mut self, list: &Node, parent: &Block) -> Vec<Digression> {
        self.cx.items(list).into_iter().filter_map(|(item, keys)| self.sub_intent(item, keys, parent)).collect()
    }

    fn sub_intent(&mut self, item: &Node, mut keys: Keys, parent: &Block) -> Option<Digression> {
        let intent = self.cx.required(&mut keys, &["INTENT"], item)?.word(self.cx.report);
        let mut body = parent.child(&format!("sub_intent {}", intent.text()));
        self.clears(&mut keys, &mut body);
        self.sets(&mut keys, &mut body);
        self.logs(&mut keys, &mut body);
        let site = keys.take("CALL").and_then(|call| self.call_site(&WrittenCall::alone(call), &body));
        body.actions.extend(site.map(|site| Action::Call(Box::new(site))));
        self.respond(&mut keys, &mut body);
        let tail = (!body.ends_by(|last| matches!(last, Action::Say(_)))).then_some(Action::Resume);
        keys.ignore(&["RESUME"], self.cx.report);
        for other in keys.rest() {
            let (code, help) = if other.is("WITH") || other.is("AS") {
                (Code::CallKeyMisplaced, "indent it under `CALL`, or use a digression")
            } else {
                (Code::SubIntentKeyIgnored, "use a digression, which takes `KEYWORDS`, `CONDITION` and `GOTO`")
            };
            self.report(code, other.span(), "this line has no effect in a sub-intent").help(help);
        }
        keys.finish(self.cx.report);
        Some(self.listening_for(&intent, &[], None, body.with(tail)))
    }

    fn listening_for(
        &mut self,
        intent: &Snippet,
        keywords: &[Snippet],
        condition: Option<crate::expr::Condition>,
        body: Block,
    ) -> Digression {
        Digression {
            intent: intent.text().into(),
            phrases: Phrases::new(keywords.iter().chain([intent]).map(Snippet::text)),
            keywords: keywords.iter().map(|keyword| keyword.text().to_owned()).collect(),
            condition,
            body: self.add(body),
        }
    }
}
