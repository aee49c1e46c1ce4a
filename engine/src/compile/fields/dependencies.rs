//! `depends_on`, and the checks of it that need a whole block.

use indexmap::{IndexMap, IndexSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Written;
use super::activation::Mode;
use super::properties::Properties;
use crate::diagnostic::{Code, Edit, NameKind, NameRole, Report, RewritePiece};
use crate::program::{Activation, Field};
use crate::source::Snippet;
use crate::syntax::{DocumentForm, Node};

pub(super) fn read(node: &Node, report: &mut Report) -> Written<Vec<Snippet>> {
    if node.form() == DocumentForm::Lines && !node.has_value() && !node.children().is_empty() {
        let message = "`depends_on` on several lines is read as empty";
        report
            .add(Code::GatherDependsOnIgnored, node.span(), message)
            .help("write it on one line: `[a, b]`")
            .edit(node.list_on_one_line());
        return Written::at(node, Vec::new());
    }
    let names = node.list(report);
    names.iter().for_each(|name| report.mention(NameKind::Variable, NameRole::Read, name));
    Written::at(node, names)
}

/// For a field that cannot be corrected, where `depends_on` could only gate.
pub(super) fn check_has_effect(properties: &Properties, report: &mut Report) {
    if let Some(list) = properties.depends_on.as_ref().filter(|list| !list.value.is_empty())
        && matches!(properties.activation, None | Some(Mode::Required(Activation::Always)))
    {
        let message = "`depends_on` alone does not hold this field back";
        let added = vec![
            "activation: progressive".into(),
            RewritePiece::LevelWith(list.span),
            RewritePiece::Written(list.span),
        ];
        let edit = properties.activation.is_none().then_some(Edit::Rewrite(list.span, added));
        report.add(Code::GatherDependsOnIgnored, list.span, message).help("add `activation: progressive`").edit(edit);
    }
}

/// `own_lists` are written in this block. An inherited one names top-level fields, which another step may ask.
pub(super) fn check(fields: &[Field], own_lists: &[Written<Vec<Snippet>>], report: &mut Report) {
    if fields.iter().all(|field| field.depends_on.is_empty()) {
        return;
    }
    let names: IndexSet<&str> = fields.iter().map(|field| &**field.name()).collect();
    for name in own_lists.iter().flat_map(|list| &list.value).filter(|name| !names.contains(name.text())) {
        let near = report.did_you_mean(name.text(), names.iter().copied());
        let help =
            near.unwrap_or_else(|| "declare it here, or gate this field with `when:` under `activation:`".into());
        let message = format!("`{}` is not a field of this GATHER", name.text());
        report.add(Code::InvalidDependsOnRef, name.span(), message).help(help);
    }
    check_cycles(fields, own_lists, report);
}

fn check_cycles(fields: &[Field], own_lists: &[Written<Vec<Snippet>>], report: &mut Report) {
    let mut graph = DiGraph::<&Field, ()>::new();
    let nodes: IndexMap<&str, NodeIndex> =
        fields.iter().map(|field| (&**field.name(), graph.add_node(field))).collect();
    for (field, &from) in fields.iter().zip(nodes.values()) {
        for &to in field.depends_on.iter().filter_map(|name| nodes.get(&**name)) {
            graph.add_edge(from, to, ());
        }
    }
    for mut cycle in kosaraju_scc(&graph) {
        cycle.sort();
        let Some(&first) = cycle.first().filter(|&&first| cycle.len() > 1 || graph.contains_edge(first, first)) else {
            continue;
        };
        let names = cycle.iter().filter_map(|&node| graph.node_weight(node)).map(|field| format!("`{}`", field.name()));
        let message = format!("`depends_on` goes round in a circle: {}", names.collect::<Vec<_>>().join(", "));
        let Some(field) = graph.node_weight(first) else { continue };
        let list = own_lists.get(own_lists.partition_point(|list| list.span < field.span));
        let span = list.map_or(field.span, |list| list.span);
        report.add(Code::CircularDependsOn, span, message).help("let one of these fields depend on none of them");
    }
}
