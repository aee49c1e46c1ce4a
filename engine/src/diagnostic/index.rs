//! What the compiler notes for an editor as it reads: where each name is written, and what could stand at the cursor.
//!
//! An ordinary compilation has no [`NameIndex`], and notes nothing.

use super::Report;
use crate::source::{Snippet, Span};
use crate::value::Name;

/// The variables that hold something for each field, under the field's name.
const KEYED_BY_FIELD: [&str; 4] = ["_original", "_validation_errors", "_validation_exceeded", "_validation_retries"];

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// An agent or a supervisor.
    Agent,
    /// A step of one agent.
    Step,
    /// A tool, declared or not.
    Tool,
    /// An entry of one agent's `TEMPLATES`.
    Template,
    /// A field is the variable of its name.
    Variable,
}

/// What a place does with a name. Where one place is noted twice, the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameRole {
    /// It is spelled like a variable and is none, as the item of a `TRANSFORM` is.
    Local,
    /// It reads a key of the current item if there is one, and else the variable.
    ItemOrVariable,
    /// It brings the name into being, as the heading of a step or a field does.
    Declared,
    /// It gives a variable a value.
    Written,
    /// Any other use.
    Read,
    /// A call that leaves out a required argument, and so reads the variable of that name. The place is the call.
    LeftOut,
    /// Something that is not written as this name depends on it, for this reason.
    Tied(&'static str),
}

#[derive(Debug)]
pub(crate) struct Noted {
    pub(crate) kind: NameKind,
    pub(crate) role: NameRole,
    pub(crate) name: Name,
    /// The name is somewhere within it.
    pub(crate) span: Span,
    pub(crate) agent: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct NameIndex {
    pub(crate) names: Vec<Noted>,
    /// The keys that some block has taken as its own.
    pub(crate) keys: Vec<Span>,
    /// The agent that is being read.
    pub(crate) agent: Option<usize>,
    pub(crate) cursor: Option<Span>,
    /// The keys or the words that could stand at the cursor.
    pub(crate) offered: Vec<String>,
}

impl Report {
    pub(crate) fn mention(&mut self, kind: NameKind, role: NameRole, name: &Snippet) {
        self.mention_within(kind, role, name.text(), name.span());
    }

    pub(crate) fn mention_within(&mut self, kind: NameKind, role: NameRole, name: &str, span: Span) {
        if let Some(index) = &mut self.index {
            index.names.push(Noted { kind, role, name: name.into(), span, agent: index.agent });
        }
    }

    pub(crate) fn mention_variable(&mut self, role: NameRole, name: &str, span: Span) {
        self.mention_within(NameKind::Variable, role, name, span);
    }

    /// Notes the variable that a later part of a path names, as `weight` in `_original.weight`.
    pub(crate) fn mention_parts(&mut self, path: &[Name], span: Span) {
        match path {
            [root, field, ..] if &**root == "returns" || KEYED_BY_FIELD.contains(&&**root) => {
                self.mention_variable(NameRole::Read, field, span);
            }
            [_, returns, variable, ..] if &**returns == "returns" => {
                self.mention_variable(NameRole::Read, variable, span);
            }
            _ => {}
        }
    }

    /// Says what could be written at `span`.
    pub(crate) fn offer<'w>(&mut self, span: Span, words: impl IntoIterator<Item = &'w str>) {
        let Some(index) = &mut self.index else { return };
        if index.cursor.is_some_and(|at| at.file == span.file && span.bytes().contains(&at.bytes().start)) {
            index.offered.extend(words.into_iter().map(str::to_owned));
        }
    }
}
