//! What every part of the compiler needs while it reads one agent.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::content::by_key;
use crate::diagnostic::{Code, Report};
use crate::expr::{Condition, Expr, Parsing, Template, Use};
use crate::program::{ByLanguage, Message};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Node, without_comment};
use crate::understand::Glossary;
use crate::value::Name;

pub(super) struct Context<'r> {
    pub(super) report: &'r mut Report,
    /// Every read of a variable, for the lints that run once all documents are known.
    pub(super) uses: Vec<Use>,
    /// Variables that a step, tool or route names outside an expression, as `PASS` does.
    pub(super) named: IndexSet<Name>,
    /// Every variable that the agent declares or writes.
    pub(super) written: IndexSet<Name>,
    /// The conditions that read `input`.
    pub(super) input_tests: Vec<Condition>,
    /// The `TEMPLATES` section, which is read first.
    pub(super) templates: IndexMap<Name, Option<Message>>,
    /// The words of the agent's catalogues, which its fields read replies with.
    pub(super) glossaries: Arc<ByLanguage<Arc<Glossary>>>,
}

impl<'r> Context<'r> {
    pub(super) fn new(report: &'r mut Report) -> Self {
        Self {
            report,
            uses: Vec::new(),
            input_tests: Vec::new(),
            named: IndexSet::new(),
            written: IndexSet::new(),
            templates: IndexMap::new(),
            glossaries: Arc::default(),
        }
    }

    pub(super) fn parsing(&mut self) -> Parsing<'_> {
        Parsing { report: self.report, uses: &mut self.uses }
    }

    pub(super) fn parse_condition(&mut self, text: &Snippet) -> Condition {
        let first_use = self.uses.len();
        let condition = Condition::parse(text, &mut self.parsing());
        if self.uses.iter().skip(first_use).any(|it| &*it.root == "input") {
            self.input_tests.push(condition.clone());
        }
        condition
    }

    /// A condition in which prose is only warned of.
    pub(super) fn condition(&mut self, node: &Node) -> Condition {
        let text = node.code(self.report);
        self.condition_from(&text)
    }

    pub(super) fn condition_from(&mut self, text: &Snippet) -> Condition {
        let condition = self.parse_condition(text);
        if let Some(prose) = condition.prose() {
            self.report
                .add(Code::NeedsModel, prose, "only a model could judge this condition, so it never holds")
                .help("test a variable, as in `topic == \"billing\"`");
        }
        for (channel, span) in condition.expr().texts_compared_with(&["session.channel"]) {
            if !["chat", "voice"].contains(&&*channel) {
                self.report
                    .add(Code::UnknownChannel, span, format!("the channel is never `{channel}` here"))
                    .help("test for `\"chat\"` or `\"voice\"`");
            }
        }
        condition
    }

    pub(super) fn template(&mut self, node: &Node) -> Template {
        let text = node.message_text(self.report);
        Template::parse(&text, &mut self.parsing())
    }

    /// The value of a `SET` or `WITH` key: an expression, or a list or object written on the lines below.
    pub(super) fn value(&mut self, node: &Node) -> Expr {
        let span = node.value_span();
        if node.is_item() {
            return match node.children() {
                [only] if only.key().is_empty() => self.value(only),
                [only] if is_cut_choice(only) => {
                    Expr::parse_value(&without_comment(&only.line(), self.report), &mut self.parsing())
                }
                _ => self.object(node.entries(|first| !first.has_value()), node),
            };
        }
        if node.is_block() || (node.form() == DocumentForm::Yaml && node.is_quoted()) {
            return Expr::text(self.template(node), span);
        }
        match node.children_unless_valued() {
            items @ [first, ..] if first.is_item() => {
                Expr::list(items.iter().map(|item| self.value(item)).collect(), span)
            }
            entries @ [first, ..] if !first.key().is_empty() && !is_cut_choice(first) => self.object(entries, node),
            _ => {
                let text = node.code(self.report);
                Expr::parse_value(&text, &mut self.parsing())
            }
        }
    }

    fn object<'n>(&mut self, entries: impl IntoIterator<Item = &'n Node>, parent: &Node) -> Expr {
        let entries = by_key(entries, self).into_iter().map(|(key, entry)| (key, self.value(entry)));
        Expr::object(entries.collect(), parent.span())
    }
}

/// Whether the colon of `a ? b : c` was taken for a key's.
fn is_cut_choice(line: &Node) -> bool {
    line.form() == DocumentForm::Lines && line.key().contains(" ? ")
}
