//! What `check` and `check --fix` make of some files.

use gatherflow_engine::{Bundle, Diagnostic, Source};

use crate::call::document;

pub(crate) fn diagnostics(files: &[Source]) -> Vec<Diagnostic> {
    let bundle = match files {
        [only] => Bundle::document(only.clone()),
        _ => Bundle::folder(files.to_vec()),
    };
    bundle.compile().map_or_else(|error| error.diagnostics().to_vec(), |program| program.diagnostics().to_vec())
}

pub(crate) fn with_fixes(files: &[Source]) -> Vec<Source> {
    let found = diagnostics(files);
    let fix = |file: &Source| {
        let mut text = file.text().to_owned();
        for fix in found.iter().rev().filter(|it| it.location.file == file.name()).filter_map(|it| it.fix.as_ref()) {
            text.replace_range(fix.bytes.clone(), &fix.replacement);
        }
        Source::new(file.name(), text)
    };
    files.iter().map(fix).collect()
}

pub(crate) fn alone(body: &str) -> [Source; 1] {
    [Source::new("test.agent.abl", document(body))]
}

/// Each as its code, a space and the text that it underlines.
pub(crate) fn problems(body: &str) -> Vec<String> {
    let files = alone(body);
    let describe = |it: Diagnostic| format!("{} {}", it.code, files[0].text().get(it.bytes).unwrap());
    diagnostics(&files).into_iter().map(describe).collect()
}
