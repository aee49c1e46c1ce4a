//! The `MEMORY` section. The engine has no store: persistent values come in with the start and go out in `remember`.

use crate::compile::context::Context;
use crate::compile::lower::Lowering;
use crate::compile::words::after_keyword;
use crate::diagnostic::{Code, NameRole};
use crate::expr::Expr;
use crate::program::{Path, RememberRule};
use crate::source::Snippet;
use crate::syntax::{Keys, Node, without_comment};
use crate::value::{Mask, Value};

#[derive(Clone, Copy)]
enum Reset {
    Never,
    EachStep,
    EachActivation,
}

const RESETS: [(&str, Reset); 4] = [
    ("per_session", Reset::Never),
    ("never", Reset::Never),
    ("per_step", Reset::EachStep),
    ("per_activation", Reset::EachActivation),
];

pub(crate) fn memory(lowering: &mut Lowering, section: &Node) {
    let mut keys = lowering.cx.keys_below(section);
    for list in ["session", "persistent"].into_iter().filter_map(|key| keys.take(key)) {
        let list = list.expanded(lowering.cx.report);
        for entry in lowering.cx.lines_below(&list) {
            remembered_variable(lowering, entry);
        }
    }
    for (item, _) in keys.take("remember").map(|rules| lowering.cx.items(rules)).unwrap_or_default() {
        let rule = remember_rule(&mut lowering.cx, item);
        lowering.agent.memory.remember.extend(rule);
    }
    keys.ignore(&["recall"], lowering.cx.report);
    keys.finish(lowering.cx.report);
}

/// `- name`, `- NAME: name` or `name:`, with its properties below.
fn remembered_variable(lowering: &mut Lowering, entry: &Node) -> Option<()> {
    let lines = entry.entries(|_| false);
    let (name, mut keys) = match lines.split_first() {
        _ if !entry.is_item() => (Snippet::new(entry.key(), entry.span()), lowering.cx.keys_below(entry)),
        Some((first, rest)) if first.key().is_empty() => {
            (first.word(lowering.cx.report), Keys::new(rest.iter().copied()))
        }
        Some((first, rest)) if !first.has_value() => {
            (Snippet::new(first.key(), first.span()), Keys::new(rest.iter().copied()))
        }
        _ => {
            let mut keys = Keys::new(lines.iter().copied());
            (lowering.cx.required(&mut keys, &["NAME", "PATH"], entry)?.word(lowering.cx.report), keys)
        }
    };
    let path = lowering.cx.path(&name)?;
    let root = path.first()?.clone();
    let initial = keys
        .take_any(&["INITIAL", "INITIAL_VALUE", "DEFAULT_VALUE", "DEFAULT"])
        .map(|value| value.data(lowering.cx.report));
    let kind = keys.take("TYPE").map(|kind| kind.word(lowering.cx.report).text().to_lowercase()).unwrap_or_default();
    if path.len() == 1
        && (["array", "list"].contains(&kind.as_str()) || initial.as_ref().is_some_and(|it| it.as_list().is_some()))
    {
        lowering.facts.lists.insert(root.clone());
    }
    if keys.take("SENSITIVE").is_some_and(|flag| flag.flag_failing_closed(lowering.cx.report)) {
        hide(lowering, &path);
    }
    let reset = keys.take("RESET").and_then(|reset| lowering.cx.one_of(reset, &RESETS));
    unsupported_memory_keys(&mut lowering.cx, keys);
    lowering.cx.report.mention_variable(NameRole::Declared, &root, name.span());
    lowering.cx.written.insert(root);

    let (memory, start) = (&mut lowering.agent.memory, (path, initial.unwrap_or(Value::Null)));
    match reset {
        Some(Reset::EachStep) => memory.reset_each_step.push(start.clone()),
        Some(Reset::EachActivation) => memory.reset_each_activation.push(start.clone()),
        Some(Reset::Never) | None => {}
    }
    memory.initial.extend((!start.1.is_null()).then_some(start));
    Some(())
}

fn hide(lowering: &mut Lowering, path: &Path) {
    let Some((root, inner)) = path.split_first() else { return };
    let guard = lowering.agent.guards.entry(root.clone()).or_default();
    if inner.is_empty() {
        guard.mask.get_or_insert(Mask::Redact);
    } else {
        guard.hidden.push(inner.to_vec());
    }
}

fn unsupported_memory_keys(cx: &mut Context, mut keys: Keys) {
    for (key, code) in
        [("FORMAT", Code::MemoryFormat), ("SOURCE", Code::MemorySource), ("DERIVED", Code::MemoryDerived)]
    {
        if let Some(node) = keys.take(key) {
            cx.report
                .add(code, node.span(), format!("a variable in `MEMORY` cannot have `{key}`"))
                .help("compute the value with `SET`");
        }
    }
    keys.withhold(&["FORMAT", "SOURCE", "DERIVED"]);
    keys.take_prose("DESCRIPTION", cx.report);
    keys.ignore(&["SCOPE", "ACCESS", "READONLY", "MODEL_WRITERS", "MODEL_VISIBLE", "UNIT", "STRICT"], cx.report);
    keys.finish(cx.report);
}

fn remember_rule(cx: &mut Context, item: &Node) -> Option<RememberRule> {
    let lines = item.entries(|_| false);
    // Upstream also writes `- WHEN condition`, with no colon.
    let is_bare_when = |line: &&Node| !line.is("WHEN") && after_keyword(&line.line(), "WHEN").is_some();
    let (bare, keyed): (Vec<&Node>, Vec<&Node>) = lines.into_iter().partition(is_bare_when);
    let bare = bare.first().and_then(|line| after_keyword(&without_comment(&line.line(), cx.report), "WHEN"));
    let mut keys = Keys::new(keyed);
    let when = keys.take("WHEN").map(|when| when.code(cx.report)).or(bare).map(|when| cx.condition_from(&when));
    let ttl = keys.take("TTL").map(|ttl| ttl.data(cx.report));
    let store = cx.required(&mut keys, &["STORE"], item);
    keys.finish(cx.report);
    let store = store?.code(cx.report);
    let Some((value, path)) = store.text().rsplit_once("->") else {
        cx.report
            .add(Code::InvalidValue, store.span(), "`STORE` does not say where the value goes")
            .help("write `STORE: value -> user.path`");
        return None;
    };
    let value = Expr::parse_value(&store.part(value.trim()), &mut cx.parsing());
    Some(RememberRule { when, value, path: cx.written_path(&store.part(path.trim()))?, ttl })
}
