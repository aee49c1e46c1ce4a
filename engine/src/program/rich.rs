//! The formats and controls that go with a message.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::expr::{Condition, Expr, Template};

/// `RICH_CONTENT` and `ACTIONS`. Its parts are shared with the named template that they came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct RichContent {
    pub(crate) formats: Vec<Arc<RichFormat>>,
    /// Each gives a list of elements.
    pub(crate) elements: Vec<Arc<Content>>,
}

impl RichContent {
    pub(crate) fn is_empty(&self) -> bool {
        self.formats.is_empty() && self.elements.is_empty()
    }

    /// Whether an element or a quick reply has this id, written out.
    pub(crate) fn offers(&self, id: &str) -> bool {
        let formats = self.formats.iter().filter(|format| format.may_offer()).map(|format| &format.content);
        self.elements.iter().map(|elements| &**elements).chain(formats).any(|content| content.has_id(id))
    }

    /// Adds the elements of `narrower`, whose formats replace those of the same name.
    pub(crate) fn add(&mut self, narrower: RichContent) {
        self.formats.retain(|format| narrower.formats.iter().all(|other| other.name != format.name));
        self.formats.extend(narrower.formats);
        self.elements.extend(narrower.elements);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RichFormat {
    /// In lower case.
    pub(crate) name: &'static str,
    /// Its own `when` and its block's.
    pub(crate) conditions: Vec<Condition>,
    pub(crate) content: Content,
}

impl RichFormat {
    /// Whether the user can press something in it.
    pub(crate) fn may_offer(&self) -> bool {
        matches!(self.name, "quick_replies" | "carousel" | "list" | "form")
    }
}

/// JSON with holes. Its structure is fixed when it is compiled, so no value can change it.
#[derive(Clone, Debug)]
pub(crate) enum Content {
    Fixed(Json),
    Text(Template),
    /// The values put into it are escaped.
    Html(Template),
    /// A variable's value, whatever its type.
    Value(Expr),
    List(Vec<Content>),
    Object(Vec<(String, Content)>),
    /// The items of a variable's list, each through `template` if there is one.
    Each {
        from: Expr,
        template: Option<Box<Content>>,
    },
}

impl Content {
    fn has_id(&self, id: &str) -> bool {
        match self {
            Self::List(items) => items.iter().any(|item| item.has_id(id)),
            Self::Object(entries) => entries.iter().any(|(key, content)| match (key.as_str(), content) {
                ("id", Self::Fixed(Json::String(written))) => written == id,
                ("id", Self::Fixed(written)) => id.parse::<Json>().is_ok_and(|id| id == *written),
                ("options", _) => false,
                _ => content.has_id(id),
            }),
            Self::Each { template: Some(template), .. } => template.has_id(id),
            _ => false,
        }
    }
}
