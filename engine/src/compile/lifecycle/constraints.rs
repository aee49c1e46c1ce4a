//! The `CONSTRAINTS` section.

use std::sync::Arc;

use crate::compile::context::Context;
use crate::compile::lower::targets::EscalationTerms;
use crate::compile::lower::{Block, Lowering, assignments, branches, calls, handoffs};
use crate::compile::messages;
use crate::compile::words::{after_keyword, split_at_keyword};
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::expr::Condition;
use crate::program::{
    Action, Announcement, BlockId, Constraint, ConstraintScope, Demand, EdgeKind, Entry, Path, RouteOrigin,
};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node, unquoted, without_comment};

/// Jumps that one rule may make in a conversation; the next escalates.
const MAX_JUMPS: u32 = 3;
const KEYWORDS: [(&str, Demand); 4] =
    [("REQUIRE", Demand::Require), ("LIMIT", Demand::Require), ("RESTRICT", Demand::Restrict), ("WARN", Demand::Warn)];

/// What a rule's `ON_FAIL` says besides its actions.
#[derive(Default)]
struct RepeatRule<'n> {
    most: Option<u32>,
    on_exhausted: Option<&'n Node>,
    moves_on: bool,
}

pub(crate) fn constraints(lowering: &mut Lowering, section: &Node) {
    for line in lowering.cx.lines_below(section) {
        if line.is_item() {
            constraint(lowering, line);
            continue;
        }
        if !line.is("always") {
            lowering
                .report(Code::ConstraintLabel, line.span(), "a label does not limit when its rules apply")
                .help("scope a rule with `WHEN`, or with `BEFORE calling tool`");
        }
        lowering.cx.items(line).into_iter().for_each(|(item, _)| constraint(lowering, item));
    }
}

fn constraint(lowering: &mut Lowering, item: &Node) {
    let line = without_comment(&item.line(), lowering.cx.report);
    let Some((rest, demand)) =
        KEYWORDS.iter().find_map(|&(keyword, demand)| Some((after_keyword(&line, keyword)?, demand)))
    else {
        item.entries(|_| false);
        lowering
            .report(Code::PlainConstraintListItems, item.span(), "this is not a rule, so nothing enforces it")
            .help("write `- REQUIRE: condition`");
        return;
    };
    let mut keys = Keys::new(item.entries(|_| false).into_iter().skip(1));
    let same = |word: &str, keyword: &str| word == keyword;
    let (rest, when) = split_at_keyword(&rest, "WHEN", same);
    let (text, before) = split_at_keyword(&rest, "BEFORE", same);
    let when = when
        .or_else(|| keys.take("WHEN").map(|when| when.code(lowering.cx.report)))
        .map(|when| lowering.cx.condition_from(&when));
    let before = before.or_else(|| keys.take("BEFORE").map(|before| before.word(lowering.cx.report)));
    let condition = lowering.cx.condition_from(&text);
    let scope = before.map_or(Some(ConstraintScope::Always), |before| constraint_scope(lowering, &before));
    let (Some(scope), None) = (scope, condition.prose()) else { return };
    check_tool_args(lowering, &condition);

    let name = format!("constraint {}", lowering.agent.constraints.len() + 1);
    let mut on_fail = lowering.anywhere(&name, EdgeKind::Constraint).via(EdgeKind::Constraint, condition.text());
    let exhausted = on_fail.child("on_exhausted");
    let mut repeats = RepeatRule::default();
    match keys.take("ON_FAIL").filter(|_| demand != Demand::Warn) {
        Some(node) if !node.has_value() => violation_block(lowering, node, &mut repeats, &mut on_fail),
        Some(node) => {
            violation_action(lowering, node, &mut on_fail);
            read_repeat_rule(&mut lowering.cx, &mut Keys::of(node), &mut repeats, true);
        }
        None => on_fail.actions.extend([Action::Announce(Announcement::ConstraintBlocked), Action::Halt]),
    }
    read_repeat_rule(&mut lowering.cx, &mut keys, &mut repeats, false);
    keys.finish(lowering.cx.report);

    check_way_back(lowering, &condition, &on_fail);
    let limit = repeat_limit(lowering, &repeats, &on_fail, exhausted, text.span());
    let needs = needs(&condition, &scope);
    if scope == ConstraintScope::Always && demand != Demand::Warn && limit.is_none() {
        check_way_out(lowering, &condition, &on_fail);
    }
    let (on_fail, checks_again) = (lowering.add(on_fail), !repeats.moves_on);
    lowering.agent.constraints.push(Constraint {
        name: name.into(),
        demand,
        condition,
        when,
        scope,
        needs,
        on_fail,
        checks_again,
        limit,
    });
}

fn constraint_scope(lowering: &mut Lowering, before: &Snippet) -> Option<ConstraintScope> {
    if let Some(tool) = after_keyword(before, "calling").filter(|tool| !tool.text().is_empty()) {
        let name = tool.text().trim_end_matches("()");
        lowering.cx.report.mention(NameKind::Tool, NameRole::Read, &tool.part(name));
        if !lowering.agent.tools.contains_key(name) {
            calls::report_undeclared_tool(lowering, name, tool.span());
        }
        return Some(ConstraintScope::Calling(name.into()));
    }
    if after_keyword(before, "returning").is_some_and(|rest| rest.text().eq_ignore_ascii_case("results")) {
        return Some(ConstraintScope::Responding);
    }
    lowering
        .report(Code::ConstraintScopeUnknown, before.span(), "there is no such moment, so this rule is never checked")
        .help("write `BEFORE calling tool` or `BEFORE returning results`");
    None
}

fn check_tool_args(lowering: &mut Lowering, condition: &Condition) {
    condition.expr().each_path(&mut |path, span| {
        if !lowering.agent.settings.guardrail_builtins && path.first().is_some_and(|root| &**root == "tool_args") {
            lowering
                .report(Code::GuardrailBuiltinNotBound, span, "`tool_args` has no value in this agent")
                .help("add `guardrail_builtins: true` under `EXECUTION`");
        }
    });
}

fn check_way_out(lowering: &mut Lowering, condition: &Condition, on_fail: &Block) {
    let mut reads_field = false;
    condition
        .expr()
        .each_path(&mut |path, _| reads_field |= path.first().is_some_and(|root| lowering.fields.contains_key(root)));
    let only_halts =
        on_fail.actions.iter().all(|action| matches!(action, Action::Say(_) | Action::Announce(_) | Action::Halt));
    if reads_field && only_halts {
        let message = "the value stays stored, so once this rule breaks it breaks on every turn";
        lowering
            .report(Code::ConstraintNoWayOut, condition.span(), message)
            .help("give `ON_FAIL` a `COLLECT: [field]`");
    }
}

/// A `GOTO` to the step that gathered the offending value asks nothing while the value is still there.
fn check_way_back(lowering: &mut Lowering, condition: &Condition, on_fail: &Block) -> Option<()> {
    let edge = on_fail
        .actions
        .iter()
        .find_map(|action| if let Action::Go { edge, .. } = action { Some(*edge) } else { None })?;
    let (target, span) = (lowering.graph.edge_endpoints(edge)?.1, lowering.graph.edge_weight(edge)?.span);
    let (name, step) = lowering.agent.steps.get_index(lowering.graph.node_weight(target)?.step?.0)?;
    let fields = &step.gather.as_ref()?.fields;
    let field = condition.compared_variables().into_iter().find(|variable| fields.contains_key(variable))?;
    let facts = lowering.facts.steps.get(&target)?;
    if !facts.listens && !facts.clears_a_field && !on_fail.approach.cleared.iter().any(|it| fields.contains_key(it)) {
        let message = format!("`{name}` still has its answers, so coming back asks nothing");
        lowering
            .report(Code::FlowReentryWithoutClear, span, message)
            .help(format!("give `ON_FAIL` a `CLEAR: [{field}]`"));
    }
    Some(())
}

/// The one-line forms of `ON_FAIL` and `ON_EXHAUSTED`.
fn violation_action(lowering: &mut Lowering, node: &Node, block: &mut Block) {
    let is_text = node.is_block() || (node.is_quoted() && node.form() == crate::syntax::DocumentForm::Lines);
    let text = if is_text { Snippet::default() } else { node.code(lowering.cx.report) };
    // Only capitals make a keyword: a message may well begin with "Block" or "Respond".
    let after = |keyword| {
        after_keyword(&text, keyword).filter(|rest| text.text().starts_with(keyword) || rest.text().is_empty())
    };
    if let Some(rest) = after("ESCALATE") {
        let escalation = lowering.escalation(&rest);
        lowering.escalate(escalation, text.span(), block);
    } else if let Some(agent) = after("HANDOFF") {
        handoffs::hand_off_to(lowering, &agent, RouteOrigin::Named, block);
    } else if let Some(step) = after("GOTO") {
        lowering.go_with_entry(&step, Entry::Unchecked, block);
    } else {
        block.push(match after("RESPOND").or_else(|| after("BLOCK")) {
            Some(rest) if rest.text().is_empty() => Action::Announce(Announcement::ConstraintBlocked),
            Some(rest) => Action::Say(Arc::new(messages::inline(&unquoted(&rest), &mut lowering.cx))),
            None => Action::Say(Arc::new(messages::text_or_template(node, &mut lowering.cx))),
        });
    }
    block.push(Action::Halt);
}

fn violation_block<'n>(lowering: &mut Lowering, node: &'n Node, repeats: &mut RepeatRule<'n>, block: &mut Block) {
    let mut keys = Keys::of(node);
    assignments::clears(&mut lowering.cx, &mut keys, block);
    branches::respond(&mut lowering.cx, &mut keys, block);
    let (collect, target) = (keys.take("COLLECT"), keys.take("GOTO"));
    let retry = keys.take("RETRY").filter(|retry| retry.flag(lowering.cx.report));
    repeats.moves_on =
        keys.take("THEN").and_then(|then| lowering.cx.one_of(then, &[("continue", true), ("retry", false)]))
            == Some(true);
    match (collect, target, retry) {
        (Some(fields), ..) => collect_again(lowering, fields, block),
        (None, Some(target), _) => {
            let target = target.word(lowering.cx.report);
            lowering.go_with_entry(&target, Entry::Unchecked, block);
        }
        (None, None, Some(retry)) => lowering.reenter(Entry::Unchecked, retry.span(), block),
        (None, None, None) => {
            let is_silent = !block.ends_by(|last| matches!(last, Action::Say(_)));
            block.actions.extend(is_silent.then_some(Action::Announce(Announcement::ConstraintBlocked)));
            block.push(Action::Halt);
        }
    }
    read_repeat_rule(&mut lowering.cx, &mut keys, repeats, true);
}

fn collect_again(lowering: &mut Lowering, names: &Node, block: &mut Block) {
    assignments::clear(&mut lowering.cx, names, block);
    let names = names.list(lowering.cx.report);
    names.iter().for_each(|name| lowering.cx.report.mention(NameKind::Variable, NameRole::Written, name));
    let fields =
        names.iter().map(|name| lowering.fields.get(name.text()).cloned().unwrap_or_else(|| plain_field(name)));
    let fields: Vec<_> = fields.collect();
    lowering.cx.written.extend(fields.iter().map(|field| field.name().clone()));
    calls::ask_aside(lowering, fields, block);
}

fn read_repeat_rule<'n>(cx: &mut Context, keys: &mut Keys<'n>, repeats: &mut RepeatRule<'n>, is_last: bool) {
    repeats.most = keys.take("MAX_REPEATS").and_then(|most| most.whole(0..=u32::MAX, cx.report)).or(repeats.most);
    repeats.on_exhausted = keys.take("ON_EXHAUSTED").or(repeats.on_exhausted);
    if is_last {
        std::mem::replace(keys, Keys::new([])).finish(cx.report);
    }
}

fn repeat_limit(
    lowering: &mut Lowering,
    repeats: &RepeatRule,
    on_fail: &Block,
    mut exhausted: Block,
    span: Span,
) -> Option<(u32, BlockId)> {
    let jumps = on_fail.actions.iter().any(|action| matches!(action, Action::Go { .. } | Action::Reenter(_)));
    let declared = repeats.most.filter(|&most| !jumps || most <= MAX_JUMPS);
    let most = declared.or(jumps.then_some(MAX_JUMPS))?;
    match repeats.on_exhausted.filter(|_| declared.is_some()) {
        Some(action) => violation_action(lowering, action, &mut exhausted),
        None => {
            lowering.escalate(EscalationTerms::because("A constraint was broken too many times"), span, &mut exhausted)
        }
    }
    Some((most, lowering.add(exhausted)))
}

/// The variables that must be set before a rule with no scope is checked.
fn needs(condition: &Condition, scope: &ConstraintScope) -> Vec<Path> {
    let mut paths = Vec::new();
    if *scope == ConstraintScope::Always && !condition.tests_presence() && !condition.is_only_or_terms() {
        condition.expr().each_path(&mut |path, _| paths.push(path.to_vec()));
    }
    paths
}

/// A variable that no GATHER defines is asked for as text, by its label.
fn plain_field(name: &Snippet) -> crate::program::Field {
    let spec = crate::understand::FieldSpec { name: name.text().into(), ..Default::default() };
    crate::program::Field { spec, span: name.span(), ..Default::default() }
}
