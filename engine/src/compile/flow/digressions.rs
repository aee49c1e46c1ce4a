//! Digressions and sub-intents: what a user may say at a question instead of answering it.

use std::sync::Arc;

use crate::compile::lower::branches::Owner;
use crate::compile::lower::calls::{Beside, WrittenCall};
use crate::compile::lower::{Block, Lowering, assignments, branches, calls, delegates};
use crate::diagnostic::Code;
use crate::program::{Action, Digression, EdgeKind};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};
use crate::understand::Phrases;

/// The actions of a digression that has no `DO`.
const FLAT_KEYS: [&str; 7] = ["CLEAR", "SET", "CALL", "RESPOND", "DELEGATE", "GOTO", "RESUME"];

pub(super) fn digressions(lowering: &mut Lowering, list: &Node, parent: &Block) -> Vec<Digression> {
    lowering.cx.items(list).into_iter().filter_map(|(item, keys)| digression(lowering, item, keys, parent)).collect()
}

fn digression(lowering: &mut Lowering, item: &Node, mut keys: Keys, parent: &Block) -> Option<Digression> {
    let intent = lowering.cx.required(&mut keys, &["INTENT"], item)?.word(lowering.cx.report);
    if !lowering.facts.digression_intents.insert(intent.text().to_lowercase()) {
        let message = format!("this flow already has a digression `{}`", intent.text());
        lowering
            .report(Code::DuplicateDigressionIntent, intent.span(), message)
            .help("rename one, or keep a single one under `global_digressions`");
    }
    let keywords = keys.take("KEYWORDS").map(|keywords| keywords.list(lowering.cx.report)).unwrap_or_default();
    let condition = keys.take("CONDITION").map(|condition| lowering.cx.condition(condition));
    let mut body = parent.child(&format!("digression {}", intent.text())).via(EdgeKind::Digression, intent.text());
    if keys.any(|key| key.is("DO")) {
        branches::action_lists(lowering, &mut keys, Owner::Digression, &mut body);
        for flat in FLAT_KEYS.into_iter().flat_map(|key| keys.take_all(key)) {
            lowering
                .report(Code::DigressionKeyInvalid, flat.span(), format!("`{}` cannot stand beside `DO`", flat.key()))
                .help("list it under `DO`, with a dash");
        }
    } else {
        flat_digression(lowering, &mut keys, &mut body);
    }
    keys.finish_as(Code::DigressionKeyInvalid, Code::DuplicateKey, lowering.cx.report);
    // A route that returns comes back to the question that was interrupted.
    let tail = body.ends_by(|last| matches!(last, Action::Handoff(_))).then_some(Action::Resume);
    Some(listening_for(lowering, &intent, &keywords, condition, body.with(tail)))
}

fn flat_digression(lowering: &mut Lowering, keys: &mut Keys, body: &mut Block) {
    assignments::clears(&mut lowering.cx, keys, body);
    assignments::sets(lowering, keys, body);
    calls::calls(lowering, keys, Beside::NotPortable, body);
    branches::respond(&mut lowering.cx, keys, body);
    if let Some(delegate) = keys.take("DELEGATE") {
        let target = delegate.word(lowering.cx.report);
        delegates::delegate_to(lowering, &target, body);
    }
    let resumes = lowering.cx.flag(keys.take("RESUME"));
    match keys.take("GOTO") {
        Some(target) => lowering.go(target, body),
        None => body.actions.extend(resumes.then_some(Action::Resume)),
    }
}

pub(super) fn sub_intents(lowering: &mut Lowering, list: &Node, parent: &Block) -> Vec<Digression> {
    lowering.cx.items(list).into_iter().filter_map(|(item, keys)| sub_intent(lowering, item, keys, parent)).collect()
}

fn sub_intent(lowering: &mut Lowering, item: &Node, mut keys: Keys, parent: &Block) -> Option<Digression> {
    let intent = lowering.cx.required(&mut keys, &["INTENT"], item)?.word(lowering.cx.report);
    let mut body = parent.child(&format!("sub_intent {}", intent.text()));
    assignments::clears(&mut lowering.cx, &mut keys, &mut body);
    assignments::sets(lowering, &mut keys, &mut body);
    assignments::logs(&mut lowering.cx, &mut keys, &mut body);
    let site = keys.take("CALL").and_then(|call| calls::call_site(lowering, &WrittenCall::alone(call), &body));
    body.actions.extend(site.map(|site| Action::Call(Arc::new(site))));
    branches::respond(&mut lowering.cx, &mut keys, &mut body);
    let tail = (!body.ends_by(|last| matches!(last, Action::Say(_)))).then_some(Action::Resume);
    keys.ignore(&["RESUME"], lowering.cx.report);
    for other in keys.rest() {
        let (code, help) = if other.is("WITH") || other.is("AS") {
            (Code::CallKeyMisplaced, "indent it under `CALL`, or use a digression")
        } else {
            (Code::SubIntentKeyIgnored, "use a digression, which takes `KEYWORDS`, `CONDITION` and `GOTO`")
        };
        lowering.report(code, other.span(), "this line has no effect in a sub-intent").help(help);
    }
    keys.finish(lowering.cx.report);
    Some(listening_for(lowering, &intent, &[], None, body.with(tail)))
}

fn listening_for(
    lowering: &mut Lowering,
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
        body: lowering.add(body),
    }
}
