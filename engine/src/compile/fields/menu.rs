//! `options_from`, and the keys that go with it.

use super::properties::inherit;
use super::{Written, suggestion};
use crate::compile::context::Context;
use crate::diagnostic::{Code, Report};
use crate::expr::{Expr, Template};
use crate::language::Beyond;
use crate::program::{Field, MenuSource};
use crate::syntax::{Keys, Node};
use crate::understand::{FieldType, Menu, Shape};
use crate::value::Name;

#[derive(Clone, Default)]
pub(super) struct MenuKeys {
    list: Option<Expr>,
    label: Option<Written<Template>>,
    value: Option<Written<Vec<Name>>>,
    requests: Option<Written<Vec<Beyond>>>,
}

impl MenuKeys {
    pub(super) fn read(keys: &mut Keys, cx: &mut Context) -> Self {
        let label = |node: &Node, cx: &mut Context| {
            let text = node.message_text(cx.report);
            Written::at(node, Template::parse_for_item(&text, &mut cx.parsing()))
        };
        Self {
            list: keys.take("options_from").map(|node| list(node, cx)),
            label: keys.take("option_label").map(|node| label(node, cx)),
            value: (keys.take("option_value"))
                .map(|node| Written::at(node, node.word(cx.report).text().split('.').map(Name::from).collect())),
            requests: keys.take("option_requests").map(|node| Written::at(node, requests(node, cx.report))),
        }
    }

    pub(super) fn inherit(&mut self, parent: &Self) {
        inherit!(self, parent; list, label, value, requests);
    }

    /// Call it once the field has its type and its shape.
    pub(super) fn add_to(&self, field: &mut Field, report: &mut Report) {
        let requests = self.requests.as_ref();
        let Some(list) = &self.list else {
            let spans = [
                self.label.as_ref().map(|it| it.span),
                self.value.as_ref().map(|it| it.span),
                requests.map(|it| it.span),
            ];
            for span in spans.into_iter().flatten() {
                report
                    .add(Code::GatherCheckInvalid, span, "this key needs `options_from`")
                    .help("add it, or remove the key");
            }
            return;
        };
        let spec = &mut field.spec;
        let has_own_values = !spec.options.is_empty() || spec.table.is_some() || field.lookup.is_some();
        let is_narrowed = spec.pattern.is_some() || spec.format.is_some() || spec.shape == Shape::Range;
        if has_own_values || is_narrowed || !matches!(spec.kind, FieldType::String | FieldType::Enum) {
            let message = "a field with `options_from` takes its values from that list alone";
            let help = "write `type: enum`, with no `options`, entity, lookup, pattern, format or `range`";
            report.add(Code::GatherCheckInvalid, list.span(), message).help(help);
        }
        if list.as_path().is_some_and(|path| path.first() == Some(&spec.name)) {
            let message = "the choice would replace the list that it is made from";
            report.add(Code::GatherCheckInvalid, list.span(), message).help("give the field another name");
        }
        spec.kind = FieldType::Enum;
        spec.menu = Some(Menu { requests: requests.map(|it| it.value.clone()).unwrap_or_default(), ..Menu::default() });
        field.menu = Some(MenuSource {
            list: list.clone(),
            label: self.label.clone().map(|it| it.value),
            value: self.value.clone().map(|it| it.value).unwrap_or_default(),
        });
    }

    pub(super) fn has_list(&self) -> bool {
        self.list.is_some()
    }
}

fn list(node: &Node, cx: &mut Context) -> Expr {
    let list = Expr::parse_value(&node.word(cx.report), &mut cx.parsing());
    if list.as_path().is_none() {
        let message = "`options_from` takes the variable that holds the list";
        cx.report.add(Code::GatherCheckInvalid, node.value_span(), message).help("write a path, such as `diary.slots`");
    }
    list
}

fn requests(node: &Node, report: &mut Report) -> Vec<Beyond> {
    let mut requests = Vec::new();
    for word in node.list(report) {
        match Beyond::ALL.into_iter().find(|request| request.name() == word.text()) {
            Some(request) if requests.contains(&request) => {}
            Some(request) => requests.push(request),
            None => {
                let message = format!("`{}` is no value of `option_requests`", word.text());
                let help = suggestion(word.text(), Beyond::ALL.map(Beyond::name));
                report.add(Code::GatherCheckInvalid, word.span(), message).help(help);
            }
        }
    }
    requests
}
