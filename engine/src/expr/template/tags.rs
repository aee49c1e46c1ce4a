//! A template without its words.

use super::{Helper, Part, Section, Template};
use crate::expr::Expr;

pub(crate) enum Tag<'a> {
    Placeholder(&'a Expr),
    /// `#if` or `#unless`: what is printed when the subject is true, and what when it is false.
    If {
        subject: &'a Expr,
        shown: Vec<Tag<'a>>,
        hidden: Vec<Tag<'a>>,
    },
    Each {
        subject: &'a Expr,
        body: Vec<Tag<'a>>,
        otherwise: Vec<Tag<'a>>,
    },
}

impl Template {
    pub(crate) fn tags(&self) -> Vec<Tag<'_>> {
        tags_of(&self.parts)
    }
}

fn tags_of(parts: &[Part]) -> Vec<Tag<'_>> {
    let tags = parts.iter().filter_map(|part| match part {
        Part::Text(_) => None,
        Part::Placeholder(expr) => Some(Tag::Placeholder(expr)),
        Part::Section(Section { helper, subject, body, otherwise }) => {
            let (body, otherwise) = (tags_of(body), tags_of(otherwise));
            Some(match helper {
                Helper::If => Tag::If { subject, shown: body, hidden: otherwise },
                Helper::Unless => Tag::If { subject, shown: otherwise, hidden: body },
                Helper::Each => Tag::Each { subject, body, otherwise },
            })
        }
    });
    tags.collect()
}
