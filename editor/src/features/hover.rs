//! What to show, in Markdown, for the place under the pointer.

use gatherflow_engine::inspect::{Mention, NameKind, is_yaml, system_variables};
use gatherflow_engine::{Diagnostic, SyntaxTree, explain};

use super::names::{FlowNames, noun};
use super::outline::declaration;
use crate::flow::Project;
use crate::text::{LineIndex, slice};

const MOST_LINES: usize = 20;

/// What the name is, and the lines that define it.
pub(crate) fn of_name(project: &Project, names: &FlowNames, mention: &Mention) -> String {
    let heading = format!("{} `{}`", noun(mention.kind), mention.name);
    let definitions = names.definitions(mention);
    match definitions.first().and_then(|it| Some((it, project.source(it.file)?))) {
        Some((definition, source)) => {
            let (text, lines) = (source.text(), LineIndex::new(source.text()));
            let whole = declaration(&SyntaxTree::parse(source), definition.bytes.clone());
            let line = |number| slice(text, lines.range(number));
            let (start, last) = (lines.line_of(whole.start), lines.line_of(whole.end));
            let is_comment = |number: &usize| line(*number).trim_start().starts_with('#');
            let first = (0..start).rev().take(MOST_LINES / 2).take_while(is_comment).last().unwrap_or(start);
            let margin = line(start).strip_suffix(line(start).trim_start()).unwrap_or_default();
            let shown = (first..=last).take(MOST_LINES).map(|it| line(it).strip_prefix(margin).unwrap_or(line(it)));
            let excerpt = shown.chain((last - first >= MOST_LINES).then_some("…")).collect::<Vec<_>>().join("\n");
            // The fence is longer than any in the text, so that the text stays text.
            let fence = "`".repeat(excerpt.split(|it| it != '`').map(|run| run.len() + 1).fold(3, usize::max));
            let language = if is_yaml(text) { "yaml" } else { "abl" };
            format!("{heading}, at `{}:{}`\n\n{fence}{language}\n{excerpt}\n{fence}", source.name(), start + 1)
        }
        None if mention.kind == NameKind::Variable && system_variables().contains(&&*mention.name) => {
            format!("system {heading}: the engine or the caller gives it its value")
        }
        None => format!("{heading}, which this flow does not declare"),
    }
}

/// What `gatherflow explain` says of its code.
pub(crate) fn of_diagnostic(diagnostic: &Diagnostic) -> Option<String> {
    let explanation = explain(diagnostic.code)?;
    Some(format!("`{}`: {}\n\n{}", explanation.code, explanation.summary, explanation.details).trim_end().to_owned())
}
