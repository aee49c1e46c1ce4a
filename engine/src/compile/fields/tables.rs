//! `LOOKUP_TABLES`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::named::{self, Layout, Named};
use super::{keyword, texts};
use crate::diagnostic::{Code, Report};
use crate::program::{ExternalTable, HttpBinding};
use crate::syntax::{Keys, Node};
use crate::understand::Table;
use crate::value::{Name, Value};

const DEFAULT_FUZZY_THRESHOLD: f64 = 0.85;
const DEFAULT_TIMEOUT_MS: u32 = 5_000;

/// Where a table's entries are.
pub(super) enum TableSource {
    Inline(Arc<Table>),
    External(ExternalTable),
}

impl TableSource {
    pub(super) fn external(&self) -> Option<&ExternalTable> {
        match self {
            Self::Inline(_) => None,
            Self::External(table) => Some(table),
        }
    }
}

pub(super) fn read(section: Option<&Node>, report: &mut Report) -> IndexMap<Name, TableSource> {
    let blocks = named::blocks(section, Layout::Map, report);
    blocks.iter().map(|block| (block.name.text().into(), source(block, report))).collect()
}

fn source(block: &Named, report: &mut Report) -> TableSource {
    const IS_INLINE: &[(&str, bool)] =
        &[("inline", true), ("api", false), ("http", false), ("collection", false), ("mongodb", false)];
    let mut keys = Keys::new(block.properties.iter().copied());
    let is_inline =
        keys.take("source").map_or(Some(true), |node| keyword(node, IS_INLINE, Code::InvalidValue, "", report));
    let (inline, external) = (inline(&mut keys, report), external(block.name.text().into(), &mut keys, report));
    keys.finish(report);
    if is_inline != Some(true) {
        return TableSource::External(external);
    }
    if inline.entries.is_empty() {
        let message = "this inline table has no entries, so no value could pass it";
        report.add(Code::InvalidValue, block.name.span(), message).help("list its `values`, or set `source: api`");
    }
    TableSource::Inline(Arc::new(inline))
}

fn inline(keys: &mut Keys, report: &mut Report) -> Table {
    let values = keys.take("values").map(|node| texts(node, report));
    let map = keys.take("map").map(|node| map(node, report).into_keys().collect());
    let threshold = keys.take("fuzzy_threshold").and_then(|node| fuzzy_threshold(node, report));
    let is_fuzzy = keys.take("fuzzy_match").is_some_and(|node| node.flag(report));
    Table {
        entries: values.or(map).unwrap_or_default(),
        case_sensitive: keys.take("case_sensitive").is_some_and(|node| node.flag(report)),
        fuzzy_threshold: is_fuzzy.then(|| threshold.unwrap_or(DEFAULT_FUZZY_THRESHOLD)),
        ..Table::default()
    }
}

fn fuzzy_threshold(node: &Node, report: &mut Report) -> Option<f64> {
    let threshold = node.number(report)?;
    if !(0.0..=1.0).contains(&threshold) {
        let message = "scores lie between 0 and 1, so this threshold suggests either every entry or none";
        report.add(Code::FuzzyThresholdRange, node.value_span(), message).help("write a fraction, such as `0.85`");
    }
    Some(threshold)
}

fn external(name: Name, keys: &mut Keys, report: &mut Report) -> ExternalTable {
    let headers = keys.take("headers").map(|node| map(node, report)).unwrap_or_default();
    let timeout_ms = keys.take("timeout_ms").and_then(|node| node.whole(1..=u32::MAX, report));
    // It names a collection in the caller's own store.
    keys.take("table_name");
    let headers: Vec<_> = headers.iter().map(|(name, value)| (&**name, value.printed().to_string())).collect();
    let binding = keys.take("endpoint").and_then(|node| {
        let (endpoint, headers) = (node.text(report), headers.iter().map(|(name, value)| (*name, value.as_str())));
        let binding = HttpBinding::for_lookup(endpoint.text(), headers, timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS));
        binding
            .map_err(|fault| {
                let message = format!("the server cannot call this table, and leaves it to its client: {fault}");
                report
                    .add(Code::Ignored, endpoint.span(), message)
                    .help("write a whole URL, with secrets as `{{config.NAME}}`");
            })
            .ok()
    });
    ExternalTable { name, field: keys.take("field").map(|node| node.word(report).text().into()), binding }
}

fn map(node: &Node, report: &mut Report) -> IndexMap<Name, Value> {
    let Value::Object(object) = node.data(report) else {
        let message = format!("`{}` takes a map", node.key());
        report.add(Code::InvalidValue, node.value_span(), message).help("write one `key: value` a line below it");
        return IndexMap::new();
    };
    Arc::unwrap_or_clone(object)
}
