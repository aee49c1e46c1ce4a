//! The keys of one block, which the compiler takes one by one.

use indexmap::IndexSet;

use super::{Node, guards};
use crate::diagnostic::{Code, Report, Severity, nearest};

/// Whatever is never taken is reported, with the nearest key that was asked for. So suggestions cannot go stale.
#[derive(Debug)]
pub(crate) struct Keys<'n> {
    given: Vec<&'n Node>,
    left: Vec<&'n Node>,
    asked: Vec<&'static str>,
    /// Those of `asked` that have no effect, and so are never recommended.
    ignored: Vec<&'static str>,
    /// Those of `asked` that an editor leaves out: second spellings, keys that are here already, and bad ideas.
    withheld: Vec<&'static str>,
    repeats: Vec<&'n Node>,
    takes_camel_case: bool,
}

impl<'n> Keys<'n> {
    /// The children of `node`.
    pub(crate) fn of(node: &'n Node) -> Self {
        Self::new(node.children())
    }

    pub(crate) fn new(entries: impl IntoIterator<Item = &'n Node>) -> Self {
        let given: Vec<&Node> = entries.into_iter().collect();
        Self {
            left: given.clone(),
            given,
            asked: Vec::new(),
            ignored: Vec::new(),
            withheld: Vec::new(),
            repeats: Vec::new(),
            takes_camel_case: true,
        }
    }

    /// For a block where `showLast` is not `show_last`.
    pub(crate) fn without_camel_case(self) -> Self {
        Self { takes_camel_case: false, ..self }
    }

    /// Whether one of the block's keys, taken or not, passes `test`.
    pub(crate) fn any(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.given.iter().any(|node| test(node))
    }

    /// Whether the lines under `node` are among these keys, as those under the first entry of a list item may be.
    pub(crate) fn has_lifted(&self, node: &Node) -> bool {
        node.children.first().is_some_and(|below| self.any(|beside| std::ptr::eq(beside, below)))
    }

    /// The keys under `node`, which is one of these, unless they have been lifted beside it.
    pub(crate) fn below<'b>(&self, node: &'b Node) -> Keys<'b> {
        if self.has_lifted(node) { Keys::new([]) } else { Keys::of(node) }
    }

    /// Takes a description, which is for people and models.
    pub(crate) fn take_prose(&mut self, key: &'static str, report: &mut Report) -> Option<&'n Node> {
        let prose = self.take(key)?;
        if !self.has_lifted(prose) {
            prose.skip_prose(report);
        }
        Some(prose)
    }

    /// A single-valued key. If it is written twice, the later wins.
    pub(crate) fn take(&mut self, key: &'static str) -> Option<&'n Node> {
        self.take_any(&[key])
    }

    /// A single-valued key that has several spellings.
    pub(crate) fn take_any(&mut self, aliases: &[&'static str]) -> Option<&'n Node> {
        let found = self.extract(aliases);
        self.withhold(aliases.get(usize::from(found.is_empty())..).unwrap_or_default());
        self.repeats.extend(found.iter().skip(1));
        found.last().copied()
    }

    /// A key that may repeat.
    pub(crate) fn take_all(&mut self, key: &'static str) -> Vec<&'n Node> {
        self.extract(&[key])
    }

    /// Notes each of these keys that is present as having no effect.
    pub(crate) fn ignore(&mut self, keys: &[&'static str], report: &mut Report) {
        self.ignored.extend(keys);
        for node in self.extract(keys) {
            let message = format!("`{}` has no effect here", node.key());
            report.add(Code::Ignored, node.span(), message).help("remove it, unless the flow also runs upstream");
        }
    }

    /// Keeps an editor from offering keys that are taken only to be warned of, or to be skipped.
    pub(crate) fn withhold(&mut self, keys: &[&'static str]) {
        self.withheld.extend(keys);
    }

    /// Tells an editor which keys have been asked for so far, and so could stand in place of those that are left.
    pub(crate) fn offer(&self, report: &mut Report) {
        let Some(index) = &mut report.index else { return };
        let known = self.given.iter().filter(|node| self.asked.iter().any(|key| node.is(key)));
        index.keys.extend(known.map(|node| node.span()));
        let useful = self.asked.iter().filter(|key| !self.ignored.contains(key) && !self.withheld.contains(key));
        self.left.iter().for_each(|node| report.offer(node.span(), useful.clone().copied()));
    }

    /// Takes all that is left.
    pub(crate) fn rest(&mut self) -> Vec<&'n Node> {
        std::mem::take(&mut self.left)
    }

    pub(crate) fn finish(self, report: &mut Report) {
        self.finish_as(Code::UnknownKey, Code::DuplicateKey, report);
    }

    /// As [`Keys::finish`], for a block that has codes of its own.
    pub(crate) fn finish_as(self, unknown: Code, duplicate: Code, report: &mut Report) {
        self.offer(report);
        self.repeats.iter().for_each(|node| report_duplicate(duplicate, node, report));
        for node in self.left {
            if node.key().is_empty() {
                report_stray(node, report);
                continue;
            }
            if unknown.severity() != Severity::Error && guards::report_misspelt(node, &self.asked, report) {
                continue;
            }
            let help = match nearest(node.key(), self.asked.iter().copied()) {
                Some(known) => format!("did you mean `{}`?", in_case_of(node.key(), known)),
                None => what_is_taken(node.key(), &self.asked, &self.ignored),
            };
            report.add(unknown, node.span(), format!("`{}` is not a key of this block", node.key())).help(help);
        }
    }

    fn extract(&mut self, keys: &[&'static str]) -> Vec<&'n Node> {
        self.asked.extend(keys);
        let takes_camel_case = self.takes_camel_case;
        let is =
            |node: &Node, key: &str| if takes_camel_case { node.is(key) } else { node.key().eq_ignore_ascii_case(key) };
        self.left.extract_if(.., |node| keys.iter().any(|key| is(node, key))).collect()
    }
}

/// Help for a key that is like no other. A small block's keys are listed.
fn what_is_taken(written: &str, asked: &[&str], ignored: &[&str]) -> String {
    const MOST_LISTED: usize = 12;
    let useful = asked.iter().filter(|key| !ignored.contains(key));
    let keys: IndexSet<String> = useful.map(|key| format!("`{}`", in_case_of(written, key))).collect();
    if (1..=MOST_LISTED).contains(&keys.len()) {
        format!("check its indentation; this block takes {}", Vec::from_iter(keys).join(", "))
    } else {
        "remove it, or check its indentation".to_owned()
    }
}

fn in_case_of(written: &str, known: &str) -> String {
    if !written.contains(char::is_lowercase) {
        known.to_uppercase()
    } else if known.contains(char::is_lowercase) {
        known.to_owned()
    } else {
        known.to_lowercase()
    }
}

pub(crate) fn report_duplicate(code: Code, later: &Node, report: &mut Report) {
    let message = format!("`{}` is already set in this block; this later one wins", later.key());
    report.add(code, later.span(), message).help("remove one of them");
}

/// Reports a line that fits nowhere.
pub(super) fn report_stray(node: &Node, report: &mut Report) {
    let (message, help) = if node.is_item() {
        ("a list item does not belong here", "remove the dash, or put the item under the key of its list")
    } else {
        ("this line does not belong here", "write `key: value`, and put text of several lines below `key: |`")
    };
    report.add(Code::SyntaxError, node.span(), message).help(help);
}
