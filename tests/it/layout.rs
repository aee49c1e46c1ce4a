//! The shape of the source itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const CRATES: [&str; 5] = ["engine/src", "conformance/src", "editor/src", "server/src", "cli"];

/// The Rust files below `folder`, tests aside.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sources = entries.filter(|path| path.file_stem().unwrap() != "tests");
    let all = sources.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// What each path that begins with `crate::` or `super::` leads to, as a path on disk with no extension.
fn imports(root: &Path, module: &Path, code: &str) -> Vec<PathBuf> {
    let spaced = code.replace("::", " :: ").replace('{', " { ").replace('}', " } ").replace(',', " , ");
    let words = spaced.split(|mark: char| !mark.is_alphanumeric() && !"_:{},".contains(mark));
    let (mut found, mut groups, mut path, mut previous) = (Vec::new(), Vec::new(), None::<PathBuf>, "");
    for word in words.filter(|word| !word.is_empty()) {
        match (previous, word) {
            (_, "::") => {}
            ("::", "{") => groups.push(path.clone()),
            (_, "}") => path = groups.pop().and(None),
            (_, ",") => path = groups.last().cloned().flatten(),
            (_, "crate") => path = Some(root.to_owned()),
            ("::", "super") => path = path.and_then(|path| Some(path.parent()?.to_owned())),
            (_, "super") => path = module.parent().map(Path::to_owned),
            ("::" | "{" | ",", name) => {
                path = path.map(|path| path.join(name));
                found.extend(path.clone());
            }
            _ => path = None,
        }
        previous = word;
    }
    found
}

/// For each module, the modules beside it that it, or anything within it, imports from.
fn sibling_imports(root: &Path) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for file in files(root) {
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        let module = if file.ends_with("mod.rs") { file.parent().unwrap().to_owned() } else { file.with_extension("") };
        for import in imports(root, &module, &code.join("\n")) {
            let from = module.ancestors().take_while(|folder| !import.starts_with(folder)).last();
            let to = import.ancestors().take_while(|folder| !module.starts_with(folder)).last();
            if let (Some(from), Some(to)) = (from, to) {
                uses.entry(from.to_owned()).or_default().insert(to.to_owned());
            }
        }
    }
    uses
}

#[test]
fn no_two_folders_import_each_other() {
    let mut cycles = Vec::new();
    for root in CRATES.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) {
        let uses = sibling_imports(&root);
        let reach = |start: &PathBuf| {
            let (mut reached, mut open) = (BTreeSet::new(), Vec::from_iter(uses.get(start)));
            while let Some(modules) = open.pop() {
                open.extend(modules.iter().filter(|used| reached.insert(*used)).filter_map(|used| uses.get(used)));
            }
            reached
        };
        for folder in uses.keys().filter(|module| module.is_dir()) {
            let later = reach(folder).into_iter().filter(|other| other.is_dir() && *other > folder);
            cycles.extend(later.filter(|other| reach(other).contains(folder)).map(|it| (folder.clone(), it.clone())));
        }
    }
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn imports_are_followed_through_groups_and_parents() {
    let found = imports(Path::new("src"), Path::new("src/a/b"), "use crate::{c::{D, e}, f}; super::super::g::h();");
    assert_eq!(found, ["src/c", "src/c/D", "src/c/e", "src/f", "src/g", "src/g/h"].map(PathBuf::from));
}

/// For each type that a line of a crate names, by `name_in`, the files that have such a line.
fn files_by_type(folder: &str, name_in: fn(&str) -> Option<&str>) -> BTreeMap<String, BTreeSet<PathBuf>> {
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    for file in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) {
        for rest in fs::read_to_string(&file).unwrap().lines().filter_map(name_in) {
            let name: String = rest.chars().take_while(char::is_ascii_alphanumeric).collect();
            // A view is named after what it shows, and only other crates use it.
            let prefix = if file.iter().any(|part| part == "inspect") { "inspect::" } else { "" };
            found.entry(format!("{prefix}{name}")).or_default().insert(file.clone());
        }
    }
    assert!(!found.is_empty(), "{folder}");
    found
}

#[test]
fn no_two_types_of_a_crate_share_a_name() {
    fn defined(line: &str) -> Option<&str> {
        let item = if line.starts_with("pub") { line.split_once(' ')?.1 } else { line };
        ["struct ", "enum ", "trait ", "type "].iter().find_map(|keyword| item.strip_prefix(keyword))
    }
    let all = CRATES.iter().flat_map(|folder| files_by_type(folder, defined));
    let shared: Vec<_> = all.filter(|(_, files)| files.len() > 1).collect();
    assert!(shared.is_empty(), "{shared:#?}");
}

#[test]
fn no_type_has_methods_in_more_than_six_files() {
    fn implemented(line: &str) -> Option<&str> {
        let head = line.strip_prefix("impl").filter(|head| !head.contains(" for "))?;
        Some(head.split_once(if head.starts_with('<') { "> " } else { " " })?.1)
    }
    let all = CRATES.iter().flat_map(|folder| files_by_type(folder, implemented));
    let spread: Vec<_> = all.filter(|(_, files)| files.len() > 6).collect();
    assert!(spread.is_empty(), "{spread:#?}");
}
