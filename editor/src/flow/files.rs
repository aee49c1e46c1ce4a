//! The texts of files: an open one's from the editor, and the others from the disk.

use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use gatherflow_conformance::is_skipped;
use gatherflow_engine::inspect::{NameKind, NameRole, Survey};
use gatherflow_engine::{Bundle, Source};

use crate::text::BYTE_ORDER_MARK;

/// How far above a file's folder the rest of its flow may begin.
const MOST_LEVELS_UP: usize = 2;
/// How many files and folders are looked at around a file, the nearest first.
const MOST_ENTRIES: usize = 5_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FileKind {
    Document,
    Library,
    Catalogue,
    Rules,
    /// Some other program's YAML or JSON.
    Foreign,
}

pub(super) struct ProjectFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) kind: FileKind,
    links: OnceCell<Links>,
}

/// What ties a document to other files.
#[derive(Default)]
pub(super) struct Links {
    pub(super) declared_agents: Vec<String>,
    pub(super) named_agents: Vec<String>,
    /// As [`ProjectFile::full_name`] gives them.
    pub(super) imports: Vec<String>,
}

impl ProjectFile {
    fn new(path: &Path, text: String) -> Rc<Self> {
        let kind = match kind_by_name(path) {
            // Only its text tells whether a YAML file is a document.
            Some(FileKind::Document) if !Bundle::folder(vec![Source::new(file_name(path), &text)]).has_document() => {
                FileKind::Foreign
            }
            Some(kind) => kind,
            None if path.extension().is_some_and(|it| ["json", "yaml", "yml"].map(Some).contains(&it.to_str())) => {
                FileKind::Foreign
            }
            None => FileKind::Document,
        };
        Rc::new(Self { path: path.to_owned(), text, kind, links: OnceCell::new() })
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The folder of the documents that it serves. A catalogue lies two below.
    pub(super) fn home(&self) -> &Path {
        let up = if self.kind == FileKind::Catalogue { 2 } else { 0 };
        self.folder().ancestors().nth(up).unwrap_or(self.folder())
    }

    /// As `bank.rules` is to `bank.agent.abl`.
    pub(super) fn is_named_after(&self, other: &ProjectFile) -> bool {
        self.folder() == other.folder() && self.path.file_prefix() == other.path.file_prefix()
    }

    /// Its path from `root`, as a source is named.
    pub(super) fn name_from(&self, root: &Path) -> String {
        let parts = self.path.strip_prefix(root).unwrap_or(&self.path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    pub(super) fn full_name(&self) -> String {
        self.name_from(self.path.ancestors().last().unwrap_or(&self.path))
    }

    pub(super) fn links(&self) -> &Links {
        self.links.get_or_init(|| {
            if self.kind != FileKind::Document {
                return Links::default();
            }
            let bundle = Bundle::document(Source::new(self.full_name(), &self.text));
            let mentions = Survey::of(&bundle, None).mentions;
            let agents = |role| {
                let named = mentions.iter().filter(|it| it.kind == NameKind::Agent && it.role == role);
                named.map(|it| it.name.clone()).collect()
            };
            let (declared_agents, named_agents) = (agents(NameRole::Declared), agents(NameRole::Read));
            Links { declared_agents, named_agents, imports: bundle.imports() }
        })
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// None for a name that a folder's flow would pass over.
fn kind_by_name(path: &Path) -> Option<FileKind> {
    let name = file_name(path);
    if name.to_lowercase().ends_with(".rules") {
        Some(FileKind::Rules)
    } else if name.ends_with(".json") {
        path.ancestors().nth(2).is_some_and(|folder| folder.ends_with("locales")).then_some(FileKind::Catalogue)
    } else {
        let kind = if name.ends_with(".tools.abl") { FileKind::Library } else { FileKind::Document };
        Bundle::may_belong(&name).then_some(kind)
    }
}

/// Tells whether a file on disk has changed.
type Stamp = (Option<SystemTime>, u64);

#[derive(Default)]
pub(crate) struct Files {
    /// The editor's workspace. Nothing above these is looked at.
    pub(crate) roots: Vec<PathBuf>,
    open: BTreeMap<PathBuf, Rc<ProjectFile>>,
    on_disk: BTreeMap<PathBuf, (Stamp, Rc<ProjectFile>)>,
}

impl Files {
    pub(crate) fn set_text(&mut self, path: &Path, text: String) {
        self.open.insert(path.to_owned(), ProjectFile::new(path, text));
    }

    pub(crate) fn open_text(&self, path: &Path) -> &str {
        self.open.get(path).map_or("", |file| &file.text)
    }

    pub(crate) fn close(&mut self, path: &Path) {
        self.open.remove(path);
    }

    pub(super) fn get(&mut self, path: &Path) -> Option<Rc<ProjectFile>> {
        if let Some(file) = self.open.get(path) {
            return Some(file.clone());
        }
        let about = fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= Bundle::MAX_FILE_BYTES as u64)?;
        let stamp = (about.modified().ok(), about.len());
        if let Some((_, file)) = self.on_disk.get(path).filter(|(known, _)| *known == stamp) {
            return Some(file.clone());
        }
        // An editor hides the mark, and so does not count it as a column.
        let file =
            ProjectFile::new(path, fs::read_to_string(path).ok()?.trim_start_matches(BYTE_ORDER_MARK).to_owned());
        self.on_disk.insert(path.to_owned(), (stamp, file.clone()));
        Some(file)
    }

    /// The files that could be in one flow with `file`, in order of path. It is among them.
    pub(super) fn around(&mut self, file: &Rc<ProjectFile>) -> Vec<Rc<ProjectFile>> {
        if !file.path.is_absolute() || kind_by_name(&file.path).is_none() {
            return vec![file.clone()];
        }
        let own = file.home();
        let is_in_workspace = |folder: &&Path| self.roots.iter().any(|root| folder.starts_with(root));
        let top = own.ancestors().take(1 + MOST_LEVELS_UP).take_while(is_in_workspace).last().unwrap_or(own);
        let mut paths = listing(own, top);
        paths.extend(self.open.keys().filter(|path| path.starts_with(top)).cloned());
        paths.retain(|path| kind_by_name(path).is_some());
        paths.sort();
        paths.dedup();
        paths.iter().filter_map(|path| self.get(path)).filter(|file| file.kind != FileKind::Foreign).collect()
    }
}

/// The files within `top`, working outward from the folder `own`.
fn listing(own: &Path, top: &Path) -> Vec<PathBuf> {
    let (mut files, mut left) = (Vec::new(), MOST_ENTRIES);
    let mut folders = VecDeque::from([own.to_owned()]);
    while let Some(folder) = folders.pop_front().filter(|_| left > 0) {
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten().take(left) {
            left -= 1;
            let path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(path);
            } else if !is_skipped(&entry.file_name()) && !own.starts_with(&path) {
                folders.push_back(path);
            }
        }
        if own.starts_with(&folder) && folder != top {
            folders.extend(folder.parent().map(Path::to_owned));
        }
    }
    files
}
