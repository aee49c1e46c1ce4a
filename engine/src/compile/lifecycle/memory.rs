//! The `MEMORY` section. The engine has no store: persistent values come in with the start and go out in `remember`.

use crate::compile::lowering::Lowering;
use crate::compile::words::after_keyword;
use crate::diagnostic::Code;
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

impl Lowering<'_> {
    pub(in crate::compile) fn memory(&mut self, section: &Node) {
        let mut keys = self.cx.keys_below(section);
        for list in ["session", "persistent"].into_iter().filter_map(|key| keys.take(key)) {
            let list = list.expanded(self.cx.report);
            for entry in self.cx.lines_below(&list) {
                self.remembered_variable(entry);
            }
        }
        for (item, _) in keys.take("remember").map(|rules| self.cx.items(rules)).unwrap_or_default() {
            let rule = self.remember_rule(item);
            self.agent.memory.remember.extend(rule);
        }
        keys.ignore(&["recall"], self.cx.report);
        keys.finish(self.cx.report);
    }

    /// `- name`, `- NAME: name` or `name:`, with its properties below.
    fn remembered_variable(&mut self, entry: &Node) -> Option<()> {
        let lines = entry.entries(|_| false);
        let (name, mut keys) = match lines.split_first() {
            _ if !entry.is_item() => (Snippet::new(entry.key(), entry.span()), self.cx.keys_below(entry)),
            Some((first, rest)) if first.key().is_empty() => {
                (first.word(self.cx.report), Keys::new(rest.iter().copied()))
            }
            Some((first, rest)) if !first.has_value() => {
                (Snippet::new(first.key(), first.span()), Keys::new(rest.iter().copied()))
            }
            _ => {
                let mut keys = Keys::new(lines.iter().copied());
                (self.cx.required(&mut keys, &["NAME", "PATH"], entry)?.word(self.cx.report), keys)
            }
        };
        let path = self.cx.path(&name)?;
        let root = path.first()?.clone();
        let initial = keys
            .take_any(&["INITIAL", "INITIAL_VALUE", "DEFAULT_VALUE", "DEFAULT"])
            .map(|value| value.data(self.cx.report));
        let kind = keys.take("TYPE").map(|kind| kind.word(self.cx.report).text().to_lowercase()).unwrap_or_default();
        if path.len() == 1
            && (["array", "list"].contains(&kind.as_str()) || initial.as_ref().is_some_and(|it| it.as_list().is_some()))
        {
            self.facts.lists.insert(root.clone());
        }
        if keys.take("SENSITIVE").is_some_and(|flag| flag.flag_failing_closed(self.cx.report)) {
            self.hide(&path);
        }
        let reset = keys.take("RESET").and_then(|reset| self.cx.one_of(reset, &RESETS));
        self.unsupported_memory_keys(keys);
        self.cx.written.insert(root);

        let (memory, start) = (&mut self.agent.memory, (path, initial.unwrap_or(Value::Null)));
        match reset {
            Some(Reset::EachStep) => memory.reset_each_step.push(start.clone()),
            Some(Reset::EachActivation) => memory.reset_each_activation.push(start.clone()),
            Some(Reset::Never) | None => {}
        }
        memory.initial.extend((!start.1.is_null()).then_some(start));
        Some(())
    }

    fn hide(&mut self, path: &Path) {
        let Some((root, inner)) = path.split_first() else { return };
        let guard = self.agent.guards.entry(root.clone()).or_default();
        if inner.is_empty() {
            guard.mask.get_or_insert(Mask::Redact);
        } else {
            guard.hidden.push(inner.to_vec());
        }
    }

    fn unsupported_memory_keys(&mut self, mut keys: Keys) {
        for (key, code) in
            [("FORMAT", Code::MemoryFormat), ("SOURCE", Code::MemorySource), ("DERIVED", Code::MemoryDerived)]
        {
            if let Some(node) = keys.take(key) {
                self.report(code, node.span(), format!("a variable in `MEMORY` cannot have `{key}`"))
                    .help("compute the value with `SET`");
            }
        }
        keys.take_prose("DESCRIPTION", self.cx.report);
        keys.ignore(
            &["SCOPE", "ACCESS", "READONLY", "MODEL_WRITERS", "MODEL_VISIBLE", "UNIT", "STRICT"],
            self.cx.report,
        );
        keys.finish(self.cx.report);
    }

    fn remember_rule(&mut self, item: &Node) -> Option<RememberRule> {
        let lines = item.entries(|_| false);
        // Upstream also writes `- WHEN condition`, with no colon.
        let is_bare_when = |line: &&Node| !line.is("WHEN") && after_keyword(&line.line(), "WHEN").is_some();
        let (bare, keyed): (Vec<&Node>, Vec<&Node>) = lines.into_iter().partition(is_bare_when);
        let bare = bare.first().and_then(|line| after_keyword(&without_comment(&line.line(), self.cx.report), "WHEN"));
        let mut keys = Keys::new(keyed);
        let when =
            keys.take("WHEN").map(|when| when.code(self.cx.report)).or(bare).map(|when| self.cx.condition_from(&when));
        let ttl = keys.take("TTL").map(|ttl| ttl.data(self.cx.report));
        let store = self.cx.required(&mut keys, &["STORE"], item);
        keys.finish(self.cx.report);
        let store = store?.code(self.cx.report);
        let Some((value, path)) = store.text().rsplit_once("->") else {
            self.report(Code::InvalidValue, store.span(), "`STORE` does not say where the value goes")
                .help("write `STORE: value -> user.path`");
            return None;
        };
        let value = Expr::parse_value(&store.part(value.trim()), &mut self.cx.parsing());
        Some(RememberRule { when, value, path: self.cx.written_path(&store.part(path.trim()))?, ttl })
    }
}
