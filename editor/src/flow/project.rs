//! One flow, as its files stand in the editor now.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gatherflow_conformance::{Edit, RuleError, Rules, apply_edits};
use gatherflow_engine::inspect::{NameKind, NameRole, Survey};
use gatherflow_engine::{Bundle, CompileError, Diagnostic, Program, Source, Start};

use super::files::{FileKind, Files, ProjectFile};
use super::links::linked;

/// Its files are numbered: the bundle's sources, and then the rules.
#[derive(Clone, PartialEq)]
pub(crate) struct Project {
    pub(crate) bundle: Bundle,
    pub(crate) rules: Vec<Source>,
    /// What the files' names are relative to.
    root: PathBuf,
    /// The agents of every document below the root, whether or not the flow uses them yet.
    pub(crate) agents_nearby: Vec<String>,
}

impl Project {
    /// The flow that the file at `path` is a part of, if it is part of any.
    pub(crate) fn of(path: &Path, files: &mut Files) -> Option<Self> {
        let file = files.get(path).filter(|file| file.kind != FileKind::Foreign)?;
        let around = files.around(&file);
        if matches!(file.kind, FileKind::Document | FileKind::Library) {
            return Self::linked_to(&file, &around);
        }
        let documents = around.iter().filter(|it| it.kind == FileKind::Document && it.path.starts_with(file.home()));
        let mut likeliest: Vec<_> = documents.collect();
        likeliest.sort_by_key(|it| it.path.file_prefix() != path.file_prefix());
        Self::linked_to(likeliest.first()?, &around).filter(|project| project.number_of(path).is_some())
    }

    fn linked_to(file: &ProjectFile, around: &[Rc<ProjectFile>]) -> Option<Self> {
        let mut members = linked(around, &[file]);
        let of_kind = |kind| around.iter().filter(move |it| it.kind == kind);
        let common = file.folder().ancestors().find(|folder| members.iter().all(|it| it.path.starts_with(folder)))?;
        let wholes = whole_folders(around);
        let whole_around = |folder: &Path| folder.ancestors().take(2).find_map(|it| wholes.get(it).copied());
        let root = whole_around(common).unwrap_or(common);
        if wholes.contains(root) {
            let within = of_kind(FileKind::Document).filter(|it| whole_around(it.folder()) == Some(root));
            members = linked(around, &within.map(|it| &**it).chain([file]).collect::<Vec<_>>());
            members.retain(|it| it.path.starts_with(root));
            members.extend(of_kind(FileKind::Catalogue).filter(|it| it.home() == root).cloned());
        }
        members.sort_by_key(|it| it.kind == FileKind::Library);

        let documents: Vec<_> = of_kind(FileKind::Document).filter(|it| it.path.starts_with(root)).collect();
        let has_root_to_itself = documents.len() <= members.iter().filter(|it| it.kind == FileKind::Document).count();
        let is_own_rules = |rules: &&Rc<ProjectFile>| {
            let is_of_whole = rules.folder() == root && wholes.contains(root);
            rules.path.starts_with(root)
                && (has_root_to_itself || is_of_whole || members.iter().any(|it| rules.is_named_after(it)))
        };
        // As for `check`, an agent that a lone document lacks is somewhere else, and one that a folder lacks is a fault.
        let is_folder = documents.iter().filter(|it| it.folder() == file.folder()).count() > 1
            || members.iter().filter(|it| it.kind != FileKind::Library).count() > 1;
        let source = |file: &Rc<ProjectFile>| Source::new(file.name_from(root), &file.text);
        Some(Self {
            bundle: bundle_of(members.iter().map(source).collect(), is_folder)?,
            rules: of_kind(FileKind::Rules).filter(is_own_rules).map(source).collect(),
            root: root.to_owned(),
            agents_nearby: documents.iter().flat_map(|it| it.links().declared_agents.clone()).collect(),
        })
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.bundle.sources().iter().chain(&self.rules)
    }

    pub(crate) fn source(&self, file: usize) -> Option<&Source> {
        self.sources().nth(file)
    }

    pub(crate) fn text(&self, file: usize) -> &str {
        self.source(file).map_or("", Source::text)
    }

    pub(crate) fn path_of(&self, source: &Source) -> PathBuf {
        source.name().split('/').fold(self.root.clone(), |path, part| path.join(part))
    }

    pub(crate) fn number_of(&self, path: &Path) -> Option<usize> {
        self.sources().position(|source| self.path_of(source) == path)
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        match self.bundle.compile() {
            Ok(program) => program.diagnostics().to_vec(),
            Err(error) => error.diagnostics().to_vec(),
        }
    }

    /// If no agent is plainly the first, its conversations start in that of `file`, or else in any.
    pub(crate) fn program(&self, file: usize) -> Result<Program, CompileError> {
        let program = self.bundle.compile()?;
        if program.start(Start::default()).is_ok() {
            return Ok(program);
        }
        let mentions = Survey::of(&self.bundle, None).mentions;
        let agents = mentions.iter().filter(|it| (it.kind, it.role) == (NameKind::Agent, NameRole::Declared));
        match agents.min_by_key(|it| it.file != file) {
            Some(agent) => self.bundle.clone().starting_in(&agent.name).compile(),
            None => Ok(program),
        }
    }

    pub(crate) fn read_rules(&self) -> Result<Rules, RuleError> {
        let mut rules = Rules::default();
        self.rules.iter().try_for_each(|source| rules.read(source.name(), source.text()))?;
        Ok(rules)
    }

    /// None if the edits would take a file out of the flow.
    pub(crate) fn edited(&self, edits: &[(usize, Edit)]) -> Option<Self> {
        let edited = |(file, source): (usize, &Source)| {
            let own = edits.iter().filter(|(number, _)| *number == file).map(|(_, edit)| edit.clone());
            Source::new(source.name(), apply_edits(source.text(), own.collect()).0)
        };
        let mut sources: Vec<_> = self.sources().enumerate().map(edited).collect();
        let rules = sources.split_off(self.bundle.sources().len());
        let bundle = bundle_of(sources, self.bundle.is_folder())?;
        let (root, agents_nearby) = (self.root.clone(), self.agents_nearby.clone());
        (bundle.sources().len() == self.bundle.sources().len()).then_some(Self { bundle, rules, root, agents_nearby })
    }
}

/// The folders that hold a file which is read only with the whole folder, so that all their documents are one flow.
///
/// Other programs have `locales/` and `.rules` files too, and those do not count.
fn whole_folders(files: &[Rc<ProjectFile>]) -> BTreeSet<&Path> {
    let documents = || files.iter().filter(|it| it.kind == FileKind::Document);
    let needs_whole = |file: &&Rc<ProjectFile>| match file.kind {
        FileKind::Rules => {
            !documents().any(|it| file.is_named_after(it)) && Rules::default().read("", &file.text).is_ok()
        }
        FileKind::Catalogue => {
            let agents = documents().flat_map(|it| &it.links().declared_agents).map(String::as_str);
            let owner = file.path.file_stem().unwrap_or_default();
            ["_shared"].into_iter().chain(agents).any(|name| owner.eq_ignore_ascii_case(name))
        }
        _ => false,
    };
    files.iter().filter(needs_whole).map(|file| file.home()).collect()
}

fn bundle_of(sources: Vec<Source>, is_folder: bool) -> Option<Bundle> {
    if is_folder {
        return Some(Bundle::folder(sources));
    }
    let mut sources = sources.into_iter();
    let document = Bundle::document(sources.next()?);
    Some(sources.fold(document, Bundle::with))
}
