//! Every `abl` and `yaml` example in the README and the docs is a whole document with nothing to report.

use std::fs;
use std::path::Path;

use gatherflow_engine::compile;

#[test]
fn every_example_in_the_manual_compiles_cleanly() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let (mut examples, mut faults) = (0, Vec::new());
    for page in pages.chain([root.join("README.md")]).filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap().replace('\r', "");
        for fence in text.split("\n```").skip(1).step_by(2) {
            let Some(("abl" | "yaml", example)) = fence.split_once('\n') else { continue };
            examples += 1;
            let diagnostics =
                compile(example).map_or_else(|it| it.diagnostics().to_vec(), |it| it.diagnostics().to_vec());
            faults.extend(diagnostics.iter().map(|diagnostic| format!("{}: {diagnostic}", page.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(examples >= 10, "only {examples} examples were found");
}
