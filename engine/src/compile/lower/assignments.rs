//! `SET`, `CLEAR`, `TRANSFORM` and `LOG`: the actions that only touch variables and the trace.

use super::{Block, Lowering};
use crate::compile::context::Context;
use crate::compile::words::{is_name, split_at_keyword};
use crate::diagnostic::{Code, NameRole};
use crate::expr::Expr;
use crate::program::{Action, Assignment, Path, SYSTEM_IDENTIFIERS, Sort, Transform};
use crate::source::Snippet;
use crate::syntax::{Keys, Node, without_comment};

const MAX_PATH_LENGTH: usize = 32;

impl Context<'_> {
    /// A variable, or a dotted place inside one. `session.x` is `x`.
    pub(crate) fn path(&mut self, text: &Snippet) -> Option<Path> {
        let written = text.text().trim();
        let written =
            ["session.data.values.", "session."].iter().find_map(|it| written.strip_prefix(it)).unwrap_or(written);
        let path: Path = written.split('.').map(Into::into).collect();
        if path.len() <= MAX_PATH_LENGTH && path.iter().all(|part| is_name(part)) {
            self.report.mention_variable(NameRole::Read, path.first()?, text.span());
            self.report.mention_parts(&path, text.span());
            return Some(path);
        }
        self.report
            .add(Code::InvalidValue, text.span(), format!("`{written}` is not the name of a variable"))
            .help("use letters, digits and `_`, with dots between the parts of a path");
        None
    }

    /// A path that the flow may change.
    fn mutable_path(&mut self, text: &Snippet) -> Option<Path> {
        let path = self.path(text)?;
        self.check_mutable(path.first()?, text);
        Some(path)
    }

    /// Reports a write to a variable of the system's. `text` is where `root` is written.
    pub(crate) fn check_mutable(&mut self, root: &str, text: &Snippet) {
        if SYSTEM_IDENTIFIERS.contains(&root) {
            let message = format!("`{root}` comes from the caller, and cannot be changed");
            self.report.add(Code::ImmutableSystemIdentifier, text.span(), message).help("use another name");
        } else if ["input", "match", "session"].contains(&root) {
            let message = format!("`{root}` always means the system's, so nothing can read this");
            self.report.add(Code::ReservedVariableName, text.span(), message).help("use another name");
        }
    }

    pub(crate) fn written_path(&mut self, text: &Snippet) -> Option<Path> {
        let path = self.mutable_path(text)?;
        self.report.mention_variable(NameRole::Written, path.first()?, text.span());
        self.written.extend(path.first().cloned());
        Some(path)
    }

    pub(crate) fn cleared_paths(&mut self, node: &Node) -> Vec<Path> {
        let paths: Vec<_> = node.list(self.report).iter().filter_map(|name| self.mutable_path(name)).collect();
        self.named.extend(paths.iter().filter_map(|path| path.first().cloned()));
        paths
    }

    /// `a = 1` after the colon or on the lines below, or a map from names to values.
    pub(crate) fn assignments(&mut self, node: &Node) -> Vec<Assignment> {
        if node.raw().starts_with('{') && !node.raw().starts_with("{{") {
            let map = node.expanded(self.report);
            return self.lines_below(&map).iter().filter_map(|entry| self.assignment(entry)).collect();
        }
        let mut assignments = Vec::new();
        if node.is_block() {
            let text = node.code(self.report);
            let lines = text.text().lines().filter(|line| !line.trim().is_empty());
            assignments.extend(lines.filter_map(|line| self.equation(&text.part(line))));
        } else if node.has_value() {
            let text = node.code(self.report);
            assignments.extend(self.equation(&text));
        }
        let entries = node.children().iter().flat_map(Node::without_dash);
        if node.has_value() || entries.clone().any(|entry| entry.key().is_empty()) {
            entries.clone().for_each(|entry| self.check_not_swallowed(entry));
        }
        assignments.extend(entries.filter_map(|entry| self.assignment(entry)));
        assignments
    }

    /// Among `a = 1` lines, a key in capitals belongs to the enclosing block and is indented too far.
    fn check_not_swallowed(&mut self, entry: &Node) {
        let key = entry.key();
        if key.contains(char::is_uppercase) && !key.contains(char::is_lowercase) {
            let message = format!("`{key}` is indented under `SET`, so it is read as a variable");
            let help = format!("line it up with `SET`, or write `{key} = value`");
            self.report.add(Code::UnknownKey, entry.span(), message).help(help);
        }
    }

    fn assignment(&mut self, entry: &Node) -> Option<Assignment> {
        if entry.key().is_empty() {
            let text = if entry.form() == crate::syntax::DocumentForm::Yaml {
                entry.code(self.report)
            } else {
                without_comment(&entry.line(), self.report)
            };
            return self.equation(&text);
        }
        let path = self.written_path(&Snippet::new(entry.key(), entry.span()));
        let value = self.value(entry);
        Some(Assignment { path: path?, value })
    }

    fn equation(&mut self, text: &Snippet) -> Option<Assignment> {
        let Some((name, value)) = text.text().split_once('=').filter(|(_, value)| !value.starts_with('=')) else {
            self.report
                .add(Code::InvalidValue, text.span(), "this is not an assignment")
                .help("write `name = expression`");
            return None;
        };
        let path = self.written_path(&text.part(name.trim()));
        let value = Expr::parse_value(&text.part(value.trim()), &mut self.parsing());
        Some(Assignment { path: path?, value })
    }
}

pub(crate) fn set(lowering: &mut Lowering, node: &Node, block: &mut Block) {
    for assignment in lowering.cx.assignments(node) {
        if let ([name], Some(value)) = (&assignment.path[..], assignment.value.as_constant()) {
            if !value.is_filled() {
                block.note_cleared(name);
            }
            lowering.facts.lists.extend(value.as_list().map(|_| name.clone()));
        }
        block.push(Action::Set(Box::new(assignment)));
    }
}

pub(crate) fn sets(lowering: &mut Lowering, keys: &mut Keys, block: &mut Block) {
    keys.take_all("SET").into_iter().for_each(|node| set(lowering, node, block));
}

pub(crate) fn clear(cx: &mut Context, node: &Node, block: &mut Block) {
    let paths = cx.cleared_paths(node);
    paths.iter().filter_map(|path| path.first()).for_each(|name| block.note_cleared(name));
    block.push(Action::Clear(paths));
}

pub(crate) fn clears(cx: &mut Context, keys: &mut Keys, block: &mut Block) {
    keys.take("CLEAR").into_iter().for_each(|node| clear(cx, node, block));
}

pub(crate) fn log(cx: &mut Context, node: &Node, block: &mut Block) {
    const LEVELS: [(&str, &str); 4] = [("debug", "debug"), ("info", "info"), ("warn", "warn"), ("error", "error")];
    let mut keys = Keys::of(node);
    let level = keys.take("LEVEL").and_then(|level| cx.one_of(level, &LEVELS)).unwrap_or("info");
    let text = if node.has_value() { Some(node) } else { cx.required(&mut keys, &["MESSAGE"], node) };
    keys.finish(cx.report);
    block.actions.extend(text.map(|text| Action::Log { level, message: Box::new(cx.template(text)) }));
}

pub(crate) fn logs(cx: &mut Context, keys: &mut Keys, block: &mut Block) {
    keys.take_all("LOG").into_iter().for_each(|node| log(cx, node, block));
}

pub(crate) fn transform(lowering: &mut Lowering, node: &Node, block: &mut Block) {
    let mut keys = Keys::of(node);
    let head = transform_head(&mut lowering.cx, node, &mut keys);
    let uses_before = lowering.cx.uses.len();
    let filter = keys.take("FILTER").map(|filter| lowering.cx.condition(filter));
    let map = keys.take("MAP").map(|map| lowering.cx.value(map));
    let sort = keys.take("SORT_BY").and_then(|sort| read_sort(&mut lowering.cx, sort));
    let limit = keys.take("LIMIT").and_then(|limit| limit.whole(0..=u32::MAX, lowering.cx.report));
    keys.finish(lowering.cx.report);
    let Some([source, item, into]) = head else {
        lowering.cx.uses.truncate(uses_before);
        lowering
            .report(Code::InvalidValue, node.span(), "`TRANSFORM` needs a list, a name for its items, and a variable")
            .help("write `TRANSFORM: list AS item INTO result`");
        return;
    };
    // The item's name is local to the stages, so the lints must not treat it as a variable.
    for local in lowering.cx.uses.extract_if(uses_before.., |it| &*it.root == item.text()) {
        local.mention_as(NameRole::Local, lowering.cx.report);
    }
    let source = Expr::parse(&source, &mut lowering.cx.parsing());
    let Some(into) = lowering.cx.written_path(&into) else { return };
    lowering.facts.lists.extend(into.first().filter(|_| into.len() == 1).cloned());
    let limit = limit.map(|limit| limit as usize);
    block.push(Action::Transform(Box::new(Transform {
        source,
        item: item.text().into(),
        into,
        filter,
        map,
        sort,
        limit,
    })));
}

fn transform_head(cx: &mut Context, node: &Node, keys: &mut Keys) -> Option<[Snippet; 3]> {
    let [source, item, into] = if node.has_value() {
        let (source, rest) = split_at_keyword(&node.code(cx.report), "AS", str::eq_ignore_ascii_case);
        let (item, into) = split_at_keyword(&rest?, "INTO", str::eq_ignore_ascii_case);
        [Some(source), Some(item), into]
    } else {
        ["SOURCE", "AS", "INTO"].map(|key| keys.take(key).map(|part| part.word(cx.report)))
    };
    Some([source?, item.filter(|item| is_name(item.text()))?, into?])
}

fn read_sort(cx: &mut Context, node: &Node) -> Option<Sort> {
    let text = node.word(cx.report);
    let (key, order) = text.text().split_once(char::is_whitespace).unwrap_or((text.text(), "asc"));
    let descending = order.trim().eq_ignore_ascii_case("desc");
    if !descending && !order.trim().eq_ignore_ascii_case("asc") {
        cx.report
            .add(Code::InvalidValue, text.span(), "`SORT_BY` takes a key and a direction")
            .help("write `price asc` or `price desc`");
    }
    let key = cx.path(&text.part(key))?;
    cx.report.mention_variable(NameRole::Local, key.first()?, text.span());
    Some(Sort { key, descending })
}
