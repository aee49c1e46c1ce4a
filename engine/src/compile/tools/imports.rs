//! `file: "./x.tools.abl" [a, b]`

use super::outline::{Heading, ToolsOutline, import_in};
use crate::compile::{LIBRARY_SUFFIX, is_library};
use crate::diagnostic::{Code, NameKind, NameRole, Report};
use crate::source::{Snippet, Span};
use crate::syntax::{Node, split_list, unquoted};

pub(super) struct Import {
    path: Snippet,
    /// With no list, every tool is imported.
    names: Option<Vec<Snippet>>,
}

/// The names of the libraries that a `TOOLS` section imports, leaving out any that lie outside the folder.
pub(crate) fn imports(section: &Node, document_name: &str) -> Vec<String> {
    let lines = section.children().iter().filter_map(import_in);
    let paths = lines.map(|line| Import::read(line, &mut Report::default()).path);
    let names = paths.filter_map(|path| resolve(document_name, path.text()));
    let distinct: indexmap::IndexSet<String> = names.filter(|name| is_library(name)).collect();
    distinct.into_iter().collect()
}

impl Import {
    pub(super) fn read(line: &Node, report: &mut Report) -> Self {
        let whole = line.code(report);
        let Some((path, list)) = whole.text().strip_suffix(']').and_then(|text| text.rsplit_once('[')) else {
            return Self { path: unquoted(&whole), names: None };
        };
        let names = split_list(&whole.part(list)).iter().map(unquoted).collect();
        Self { path: unquoted(&whole.part(path.trim_end())), names: Some(names) }
    }

    pub(super) fn library<'l, 'n>(
        &self,
        document_name: &str,
        libraries: &[(&'l str, &'n Node)],
        report: &mut Report,
    ) -> Option<(&'l str, &'n Node)> {
        let path = self.path.text();
        let (message, help) = match resolve(document_name, path) {
            None => (format!("`{path}` lies outside the folder of the flow"), "move the file into that folder".into()),
            Some(name) if !is_library(&name) => {
                (format!("`{path}` is not a tool library"), format!("name a file that ends in `{LIBRARY_SUFFIX}`"))
            }
            Some(name) => {
                if let Some(&library) = libraries.iter().find(|(known, _)| *known == name) {
                    return Some(library);
                }
                let help = report.did_you_mean(&name, libraries.iter().map(|&(known, _)| known));
                let help = help.unwrap_or_else(|| "write the path from this document's folder".into());
                (format!("there is no tool library `{name}`"), help)
            }
        };
        report.add(Code::ToolImportNotFound, self.path.span(), message).help(help);
        None
    }

    /// The tools that it takes from `library`, each with the place that asks for it.
    pub(super) fn chosen<'o, 'n>(
        &self,
        library: &'o ToolsOutline<'n>,
        report: &mut Report,
    ) -> Vec<(&'o Heading<'n>, Span)> {
        let Some(names) = &self.names else {
            return library.tools.values().map(|heading| (heading, self.path.span())).collect();
        };
        let find = |name: &Snippet| {
            report.mention(NameKind::Tool, NameRole::Read, name);
            let heading = library.tools.get(name.text());
            if heading.is_none() {
                let message = format!("`{}` has no tool named `{}`", self.path.text(), name.text());
                let help = report.did_you_mean(name.text(), library.tools.keys().map(|known| &**known));
                let help = help.unwrap_or_else(|| "declare it in that file, or remove it from this list".into());
                report.add(Code::ToolImportNotFound, name.span(), message).help(help);
            }
            Some((heading?, name.span()))
        };
        names.iter().filter_map(find).collect()
    }
}

/// The name of the source that `path` leads to from a document, if it is within the folder.
fn resolve(document_name: &str, path: &str) -> Option<String> {
    // A colon begins a drive or a scheme.
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut parts: Vec<&str> = document_name.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
