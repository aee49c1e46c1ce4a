//! A template without its words.

use super::{Helper, Section, Template, TemplatePart};
use crate::expr::Expr;

pub(crate) enum TagTree<'a> {
    Placeholder(&'a Expr),
    /// `#if` or `#unless`: what is printed when the subject is true, and what when it is false.
    If {
        subject: &'a Expr,
        shown: Vec<TagTree<'a>>,
        hidden: Vec<TagTree<'a>>,
    },
    Each {
        subject: &'a Expr,
        body: Vec<TagTree<'a>>,
        otherwise: Vec<TagTree<'a>>,
    },
}

impl Template {
    pub(crate) fn tags(&self) -> Vec<TagTree<'_>> {
        tags_of(&self.parts)
    }
}

fn tags_of(parts: &[TemplatePart]) -> Vec<TagTree<'_>> {
    let tags = parts.iter().filter_map(|part| match part {
        TemplatePart::Text(_) => None,
        TemplatePart::Placeholder(expr) => Some(TagTree::Placeholder(expr)),
        TemplatePart::Section(Section { helper, subject, body, otherwise }) => {
            let (body, otherwise) = (tags_of(body), tags_of(otherwise));
            Some(match helper {
                Helper::If => TagTree::If { subject, shown: body, hidden: otherwise },
                Helper::Unless => TagTree::If { subject, shown: otherwise, hidden: body },
                Helper::Each => TagTree::Each { subject, body, otherwise },
            })
        }
    });
    tags.collect()
}
