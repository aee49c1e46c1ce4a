//! The points and paths of a `CALL`, and of a `SECURE_INPUT`.

use super::builder::{Anchor, BlockContext, OutlineBuilder};
use super::effects::Effects;
use super::{Effect, Outline, WaitSite};
use crate::expr::{Comparison, Expr};
use crate::inspect::{Op, Term};
use crate::program::{BlockId, COLLECT_DATA, CallSite, ConstraintScope, ParameterType, Recovery, Secure, Tool, Unmet};
use crate::source::Span;
use crate::value::{Name, Value};

pub(super) fn call(
    builder: &mut OutlineBuilder,
    cx: BlockContext,
    call: &CallSite,
    site: WaitSite,
    at: usize,
) -> usize {
    let agent = builder.agent(cx.scene);
    let callable = agent.tools.get(&call.tool);
    let tool = callable.map(|callable| &callable.tool);
    let (entry, next) = (builder.after(at), builder.point(cx.scene));
    builder.effects(entry).conditions(&call.when);
    call.when.iter().for_each(|_| builder.link(entry, next));
    let prepare = builder.after(entry);
    let arguments = arguments(&mut builder.effects(prepare), &call.tool, &call.arguments, tool);
    builder.constrain(cx, prepare, &ConstraintScope::Calling(call.tool.clone()), Some(&arguments), entry);
    builder.run(cx, prepare, callable.iter().flat_map(|it| &it.asks).map(|(_, block)| *block), entry);
    let sent = tool.iter().fold(arguments, |given, tool| process(&mut builder.effects(prepare), tool, given));
    builder.link_anchor(prepare, Anchor::Halt);

    let send = builder.after(prepare);
    if tool.is_some_and(|tool| tool.confirm) {
        let asking = builder.after(prepare);
        let heard = builder.wait_for_user(cx, site, asking).after;
        builder.link(heard, send);
    }
    builder.effects(send).show_arguments(&call.tool, &sent);
    builder.effects(send).push(Effect::Moment(Some((call.tool.clone(), sent.clone()))));
    let before = builder.after(send);
    receive_outcome(&mut builder.effects(before), &call.tool, tool);
    if &*call.tool == COLLECT_DATA {
        builder.effects(before).assign(vec![Outline::RESULT.into()], sent);
    }
    let after = builder.after(before);
    builder.note_wait(site, before, after);

    let succeeded = builder.after(after);
    store_result(&mut builder.effects(succeeded), call, tool);
    let mapped = through(builder, cx, succeeded, callable.and_then(|it| it.on_result));
    let triggers = agent.routines.triggers.filter(|_| agent.settings.recheck_triggers_after_tools);
    let triggered = through(builder, cx, mapped, triggers);
    let done = through(builder, cx, triggered, call.on_success);
    builder.link(done, next);

    let failed = builder.after(after);
    let mut effects = builder.effects(failed);
    let (error, no) = (Term::variable(Outline::ERROR), Term::constant(&false.into(), Span::default()));
    if let Some(name) = &call.result {
        let message = error.clone().under(Op::Part("message".into()));
        effects.assign(vec![name.clone()], Term::object([("success".into(), no), ("error".into(), message)]));
    }
    effects.may_assign(vec!["error".into()], error);
    let recover = through(builder, cx, failed, callable.and_then(|it| it.on_error));
    builder.link(recover, next);
    match &call.recovery {
        Recovery::Fixed(block) => builder.run(cx, recover, *block, next),
        Recovery::Handled { handlers, on_fail, .. } => {
            builder.link_anchor(recover, Anchor::Halt);
            builder.effects(recover).choose(on_fail, false);
            builder.run_branches(cx, recover, on_fail, next);
            for handler in handlers {
                let handled = through(builder, cx, recover, Some(handler.body));
                if handler.retry.times > 0 {
                    builder.link(handled, send);
                }
                builder.run(cx, handled, [handler.then], recover);
            }
        }
    }
    next
}

/// The point after `from` and `block`, if there is one.
fn through(builder: &mut OutlineBuilder, cx: BlockContext, from: usize, block: Option<BlockId>) -> usize {
    let to = if block.is_some() { builder.point(cx.scene) } else { builder.after(from) };
    builder.run(cx, from, block, to);
    to
}

/// Notes what is checked of the arguments, and returns them as an object.
fn arguments(effects: &mut Effects, name: &str, given: &[(Name, Expr)], tool: Option<&Tool>) -> Term {
    for (parameter, value) in given {
        effects.texts_within(value);
        effects.decide(Term::of(value).under(Op::Present));
        if name == COLLECT_DATA {
            effects.push(Effect::Show(Term::of(value), parameter.clone()));
        }
    }
    let Some(tool) = tool else { return Term::object(given.iter().map(|(name, it)| (name.clone(), Term::of(it)))) };
    Term::object(tool.parameters.iter().map(|parameter| {
        let given = given.iter().filter(|(name, _)| *name == parameter.name).map(|(_, value)| value);
        let last = match parameter.required && parameter.default.is_null() {
            true => Term::path(std::slice::from_ref(&parameter.name), tool.span),
            false => Term::constant(&parameter.default, tool.span),
        };
        let value = Term::apply(Op::FirstPresent, given.chain(&parameter.value).map(Term::of).chain([last]).collect());
        if parameter.required {
            effects.decide(value.clone().under(Op::Filled));
        }
        effects.decide(value.clone().under(Op::Fits(parameter.kind.clone())));
        (parameter.name.clone(), value)
    }))
}

/// The arguments after `process.before`, which reads each under `params` or by its bare name.
fn process(effects: &mut Effects, tool: &Tool, given: Term) -> Term {
    let Op::Object(keys) = given.op else { return given };
    let mut arguments: Vec<(Name, Term)> = keys.into_iter().zip(given.operands).collect();
    let among = |term: Term, arguments: &[(Name, Term)]| {
        let all = Term::object(arguments.iter().cloned());
        let by_name = |term: Term, (name, _): &(Name, Term)| {
            term.given(name, &Term::path(&["params".into(), name.clone()], tool.span))
        };
        arguments.iter().fold(term, by_name).given("params", &all)
    };
    for (name, value) in &tool.process.arguments {
        let computed = among(Term::of(value), &arguments);
        effects.decide(computed.clone().under(Op::Present));
        arguments.retain(|(other, _)| other != name);
        arguments.push((name.clone(), computed));
    }
    tool.process
        .requirements
        .iter()
        .for_each(|rule| effects.decide(among(Term::of(rule.expr()), &arguments).under(Op::Holds)));
    if let Unmet::SayAndHalt(message) = &tool.process.on_fail {
        effects.messages([&**message]);
    }
    Term::object(arguments)
}

fn receive_outcome(effects: &mut Effects, name: &Name, tool: Option<&Tool>) {
    let kind = tool.map(|tool| tool.returns.clone()).unwrap_or_default();
    effects.push(Effect::Receive { variable: Outline::RESULT.into(), source: name.clone(), kind });
    let source = format!("{name} error").into();
    effects.push(Effect::Receive { variable: Outline::ERROR.into(), source, kind: ParameterType::Any });
}

fn store_result(effects: &mut Effects, call: &CallSite, tool: Option<&Tool>) {
    let result = Term::variable(Outline::RESULT);
    let computed = tool.map_or(&[][..], |tool| &tool.process.result_keys);
    for (key, value) in computed {
        effects.assign(vec![Outline::RESULT.into(), key.clone()], Term::of(value).given("result", &result));
    }
    let key_of = |key: &Name| result.clone().under(Op::Part(key.clone()));
    match (&call.result, tool.map(|tool| &tool.returns)) {
        (Some(name), _) => effects.assign(vec![name.clone()], result.clone()),
        (None, _) if tool.is_some_and(|tool| !tool.store_result) => {}
        (None, Some(ParameterType::Object(members))) if !members.is_empty() => {
            for member in members {
                // A key that is left out leaves its variable as it was.
                let old = (!member.required).then(|| Term::variable(&member.name));
                let value = Term::apply(Op::FirstPresent, [key_of(&member.name)].into_iter().chain(old).collect());
                effects.assign(vec![member.name.clone()], value);
            }
            computed.iter().for_each(|(key, _)| effects.assign(vec![key.clone()], key_of(key)));
        }
        (None, _) => effects.push(Effect::Spread),
    }
    effects.may_assign(vec!["result".into()], result);
}

pub(super) fn secure(
    builder: &mut OutlineBuilder,
    cx: BlockContext,
    secure: &Secure,
    site: WaitSite,
    at: usize,
) -> usize {
    let (agent, input) = (builder.agent(cx.scene), &secure.input);
    let tool_of = |name: &Name| agent.tools.get(name).map(|callable| &callable.tool);
    let asking = builder.after(at);
    let mut effects = builder.effects(asking);
    for field in &input.fields {
        for prompt in [&field.prompt].into_iter().chain(&field.retry_prompt).chain(&field.no_input_prompt) {
            effects.messages(prompt.by_language.0.iter().map(|(_, message)| message).chain([&prompt.otherwise]));
        }
    }
    for call in input.fields.iter().flat_map(|field| &field.checks).chain([&input.delivery]) {
        let sent = arguments(&mut effects, &call.tool, &call.arguments, tool_of(&call.tool));
        effects.show_arguments(&call.tool, &sent);
        effects.push(Effect::Moment(Some((call.tool.clone(), sent))));
    }
    builder.end_turn(asking);

    let before = builder.after(asking);
    let after = builder.after(before);
    for name in input.fields.iter().filter_map(|field| field.save_as.as_ref()) {
        let digits = Name::from(format!("#{name}"));
        builder.effects(after).may_assign(vec![name.clone()], Term::variable(&digits));
        builder.effects(before).push(Effect::Receive {
            variable: digits.clone(),
            source: digits,
            kind: ParameterType::Text,
        });
    }
    receive_outcome(&mut builder.effects(before), &input.delivery.tool, tool_of(&input.delivery.tool));
    builder.link(after, asking);
    builder.run(cx, after, agent.repairs.values().filter_map(|policy| policy.block()), asking);
    [true, false]
        .into_iter()
        .for_each(|is_for_user| builder.note_wait(WaitSite { is_for_user, ..site }, before, after));

    let delivered = builder.after(after);
    let mut effects = builder.effects(delivered);
    let key_of = |key: &Name| Term::path(&[Outline::RESULT.into(), key.clone()], input.delivery.span);
    for (key, texts) in &input.success_when {
        let texts = Term::constant(&texts.iter().map(|text| Value::from(text.as_str())).collect(), input.delivery.span);
        effects.decide(Term::compare(Comparison::In, key_of(key), texts));
    }
    if let Some(receipt) = &input.receipt {
        let kept = Term::object(receipt.fields.iter().map(|key| (key.clone(), key_of(key))));
        effects.may_assign(vec![receipt.variable.clone()], kept);
    }
    let next = builder.point(cx.scene);
    builder.link(asking, delivered);
    builder.run(cx, delivered, [secure.on_success, secure.on_fail, secure.on_timeout, secure.on_cancel], next);
    next
}
