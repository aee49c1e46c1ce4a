//! Renders the formats and elements of a message, within a fixed amount of work.

use serde_json::{Map, Value as Json};

use super::MAX_OUTPUT;
use crate::expr::{Bound, Escape, EvalError, Expr, Scope};
use crate::program::{Content, RichContent, RichFormat};
use crate::value::Value;

/// For the lists that one message takes from variables. A unit is a byte of text; each value, however small,
/// also costs [`VALUE_COST`].
const BUDGET: usize = 2_000_000;
const VALUE_COST: usize = 100;

/// The keys whose texts the user reads. Ids, values and addresses are never translated.
const SHOWN_KEYS: [&str; 5] = ["label", "title", "subtitle", "description", "placeholder"];

fn translated(content: &Content, scope: &dyn Scope) -> Option<Content> {
    let written = match content {
        Content::Fixed(json) => json.as_str(),
        Content::Text(template) => template.written().map(|written| &**written),
        _ => None,
    };
    scope.translation(written?).cloned().map(Content::Text)
}

pub(super) struct ContentRenderer {
    spent: usize,
}

impl ContentRenderer {
    pub(super) fn new() -> Self {
        Self { spent: 0 }
    }

    /// About the size of all that it has rendered.
    pub(super) fn spent(&self) -> usize {
        self.spent
    }

    pub(super) fn elements(&mut self, rich: &RichContent, scope: &mut dyn Scope) -> Vec<Json> {
        let lists = rich.elements.iter().filter_map(|list| match self.render(list, scope) {
            Json::Array(elements) => Some(elements),
            _ => None,
        });
        lists.flatten().filter(Json::is_object).collect()
    }

    /// `None` if its `when` is false.
    pub(super) fn format(&mut self, format: &RichFormat, scope: &mut dyn Scope) -> Option<Json> {
        let is_shown = format.conditions.iter().all(|condition| condition.holds(scope));
        is_shown.then(|| self.render(&format.content, scope))
    }

    fn render(&mut self, content: &Content, scope: &mut dyn Scope) -> Json {
        self.spend(VALUE_COST);
        let rendered = match content {
            // The turn fails now, whatever else is in it.
            _ if self.spent > MAX_OUTPUT => Json::Null,
            Content::Fixed(json) => json.clone(),
            Content::Text(template) => template.render(scope).into(),
            Content::Html(template) => template.render_escaped(scope, Escape::Xml).into(),
            Content::Value(expr) => self.whole(&expr.value(scope).unwrap_or_default()),
            Content::List(items) => items.iter().map(|item| self.render(item, scope)).collect(),
            Content::Object(entries) => Json::Object(self.entries(entries, scope)),
            Content::Each { from, template } => self.each(from, template.as_deref(), scope),
        };
        self.spend(rendered.as_str().map_or(0, str::len));
        rendered
    }

    fn entries(&mut self, entries: &[(String, Content)], scope: &mut dyn Scope) -> Map<String, Json> {
        self.spend(entries.iter().map(|(key, _)| key.len()).sum());
        let render = |(key, content): &(String, Content)| {
            let translated = translated(content, scope).filter(|_| SHOWN_KEYS.contains(&key.as_str()));
            (key.clone(), self.render(translated.as_ref().unwrap_or(content), scope))
        };
        entries.iter().map(render).collect()
    }

    /// A list that is sensitive as a whole gives no items, since even their number would tell something.
    fn each(&mut self, from: &Expr, template: Option<&Content>, scope: &mut dyn Scope) -> Json {
        let list = from.value(scope).unwrap_or_default();
        let mut rendered = Vec::new();
        for item in list.as_list().unwrap_or_default() {
            if self.spent >= BUDGET {
                scope.error(EvalError { span: from.span(), message: "the rich content is too large, and was cut" });
                break;
            }
            rendered.push(match template {
                Some(template) => self.item(item, template, scope),
                None => self.whole(item),
            });
        }
        rendered.into()
    }

    fn item(&mut self, item: &Value, template: &Content, scope: &mut dyn Scope) -> Json {
        let names: Vec<(&str, Value)> = match item.as_object() {
            Some(object) => object.iter().map(|(key, value)| (&**key, value.clone())).collect(),
            None => vec![("value", item.clone())],
        };
        self.spend(names.len());
        self.render(template, &mut Bound { outer: scope, names: &names })
    }

    /// A value as it is, with its sensitive parts masked.
    fn whole(&mut self, value: &Value) -> Json {
        let Some(weight) = value.weight().ok().filter(|_| self.spent < BUDGET) else { return Json::Null };
        self.spend(VALUE_COST + weight);
        value.to_json()
    }

    fn spend(&mut self, cost: usize) {
        self.spent += cost;
    }
}
