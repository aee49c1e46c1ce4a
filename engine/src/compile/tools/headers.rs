//! A binding's headers and query parameters.

use std::borrow::Cow;

use super::binding::BindingReader;
use super::block;
use crate::diagnostic::Code;
use crate::http::{HeaderError, check_header, names_credential};
use crate::program::{BindingText, Braces};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};

/// One `name: value` of a map.
struct Pair {
    name: String,
    span: Span,
    value: Snippet,
}

impl BindingReader<'_> {
    pub(super) fn headers(&mut self, node: &Node) -> Vec<(String, BindingText)> {
        let header = |Pair { name, span, value }, reader: &mut Self| {
            let text = reader.text(&value, Braces::Double);
            reader.check_header(&name, span, &text);
            if is_credential(&name, value.text()) {
                reader.check_not_written_out(&value);
            }
            (name, text)
        };
        self.pairs(node).into_iter().map(|pair| header(pair, self)).collect()
    }

    pub(super) fn query(&mut self, node: &Node) -> Vec<(String, BindingText)> {
        self.pairs(node).into_iter().map(|pair| (pair.name, self.text(&pair.value, Braces::Double))).collect()
    }

    /// The value of a key that names a header.
    pub(super) fn header_name(&mut self, node: &Node) -> String {
        let name = node.word(self.report);
        self.check_header(name.text(), name.span(), &BindingText::default());
        name.text().to_owned()
    }

    pub(super) fn check_not_written_out(&mut self, credential: &Snippet) {
        if !credential.text().is_empty() && !credential.text().contains("{{") {
            self.report
                .add(Code::PlaintextHttpHeaderSecret, credential.span(), "a credential is written out in the flow")
                .help("write `{{config.NAME}}`, and set the environment variable `GATHERFLOW_CONFIG_NAME`");
        }
    }

    fn check_header(&mut self, name: &str, span: Span, value: &BindingText) {
        let Err(fault) = check_header(name, value) else { return };
        let help = match fault {
            HeaderError::Name => "write a name such as `X-Request-Source`",
            HeaderError::LineBreak => "write the value on one line",
            HeaderError::Structural => "remove the header: the server writes it",
        };
        self.report.add(Code::ToolBindingInvalid, span, fault.to_string()).help(help);
    }

    /// A map, or a list of `{key, value}`, which may hold a name twice.
    fn pairs(&mut self, node: &Node) -> Vec<Pair> {
        let block = block(node, self.report);
        let block = if block.is_list() { block.expanded(self.report) } else { Cow::Borrowed(&*block) };
        block.children().iter().filter_map(|line| self.pair(line)).collect()
    }

    fn pair(&mut self, line: &Node) -> Option<Pair> {
        if !line.key().is_empty() {
            return Some(Pair { name: line.key().to_owned(), span: line.span(), value: line.text(self.report) });
        }
        let entries = match line.children() {
            [inline] if inline.key().is_empty() => inline.children().iter().collect(),
            _ => line.entries(|_| false),
        };
        let mut keys = Keys::new(entries);
        let (Some(name), Some(value)) = (keys.take_any(&["key", "name"]), keys.take("value")) else {
            let help = "write `name: \"value\"`, or an item with `key:` and `value:`";
            self.report.add(Code::InvalidValue, line.span(), "this is not a name with a value").help(help);
            return None;
        };
        keys.finish(self.report);
        let name = name.word(self.report);
        Some(Pair { name: name.text().to_owned(), span: name.span(), value: value.text(self.report) })
    }
}

fn is_credential(name: &str, value: &str) -> bool {
    names_credential(name) || value.starts_with("Bearer ")
}
