//! Texts with `{{…}}` in them.

mod parse;
mod render;
mod tags;

use std::sync::Arc;

pub(crate) use render::escape_xml;
pub(crate) use tags::TagTree;

use super::uses::is_each_name;
use super::{Expr, Scope};
use crate::source::Span;
use crate::value::Name;

#[derive(Clone, Debug, Default)]
pub(crate) struct Template {
    parts: Arc<[TemplatePart]>,
    /// Its text as it was written, by which a catalogue may translate it.
    written: Option<Name>,
    span: Span,
    /// Its last line holds only a block tag, so the line break before that line goes with it.
    ends_in_tag_line: bool,
}

/// How the values that are put into a text are escaped. The authored text never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Escape {
    None,
    /// For SSML and HTML.
    Xml,
}

#[derive(Debug)]
enum TemplatePart {
    Text(String),
    Placeholder(Expr),
    Section(Section),
}

#[derive(Debug)]
struct Section {
    helper: Helper,
    subject: Expr,
    body: Vec<TemplatePart>,
    /// What follows `{{else}}`.
    otherwise: Vec<TemplatePart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Helper {
    If,
    Unless,
    Each,
}

impl Template {
    /// A text in which braces mean nothing.
    pub(crate) fn plain(text: &str) -> Template {
        Template { parts: [TemplatePart::Text(text.to_owned())].into(), ..Template::default() }
    }

    pub(crate) fn written(&self) -> Option<&Name> {
        self.written.as_ref()
    }

    /// The catalogue's text for it in the conversation's locale, else itself.
    pub(crate) fn translated(&self, scope: &dyn Scope) -> Template {
        self.written().and_then(|text| scope.translation(text)).unwrap_or(self).clone()
    }

    /// Its text, if it has no tags.
    pub(crate) fn as_constant(&self) -> Option<&str> {
        match &*self.parts {
            [] => Some(""),
            [TemplatePart::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub(crate) fn lone_placeholder(&self) -> Option<&Expr> {
        match &*self.parts {
            [TemplatePart::Placeholder(expr)] => Some(expr),
            _ => None,
        }
    }

    /// The literal text of every branch, with a space where tags were.
    pub(crate) fn authored_words(&self) -> String {
        let mut texts = Vec::new();
        each_part(&self.parts, &mut |part| {
            if let TemplatePart::Text(text) = part {
                texts.push(text.as_str());
            }
        });
        texts.join(" ")
    }

    /// The expression of each placeholder and block.
    pub(crate) fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        each_part(&self.parts, &mut |part| match part {
            TemplatePart::Text(_) => {}
            TemplatePart::Placeholder(expr) | TemplatePart::Section(Section { subject: expr, .. }) => visit(expr),
        });
    }

    /// Every variable path that it may read. Within `#each`, a name may turn out to be a key of the item.
    pub(crate) fn each_path(&self, visit: &mut dyn FnMut(&[Name], Span)) {
        self.each_expr(&mut |expr| {
            expr.each_path(&mut |names, span| {
                if !names.first().is_some_and(|root| is_each_name(root)) {
                    visit(names, span);
                }
            });
        });
    }
}

fn each_part<'a>(parts: &'a [TemplatePart], visit: &mut dyn FnMut(&'a TemplatePart)) {
    for part in parts {
        visit(part);
        if let TemplatePart::Section(block) = part {
            each_part(&block.body, visit);
            each_part(&block.otherwise, visit);
        }
    }
}
