//! A flow on disk: one document with its tool libraries, or a folder.

use std::path::{Component, Path, PathBuf};

use gatherflow_engine::{Bundle, CompileError, Diagnostic, Fix, Program, Source};

use crate::edit::{self, Edit};
use crate::files::{self, FileError};

/// The sources that a `PATH` names, and where they came from.
#[derive(Debug)]
pub struct Flow {
    bundle: Bundle,
    /// What the sources' names are relative to.
    folder: PathBuf,
}

/// Reads the document or folder at `path`. Its conversations start in `agent`, if one is named.
pub fn load(path: &Path, agent: Option<&str>) -> Result<Flow, FileError> {
    let mut flow = if path.is_dir() { load_folder(path) } else { load_document(path) }?;
    if let Some(agent) = agent {
        flow.bundle = flow.bundle.starting_in(agent);
    }
    Ok(flow)
}

impl Flow {
    /// Compiles it.
    pub fn compile(&self) -> Result<Program, CompileError> {
        self.bundle.compile()
    }

    /// Its files, as diagnostics name them.
    pub fn sources(&self) -> &[Source] {
        self.bundle.sources()
    }

    /// Where the source called `name` is.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Makes the diagnostics' edits to the files on disk, and returns how many. Of two that overlap, only the first is
    /// made: load the flow again for the rest.
    pub fn fix(self, diagnostics: &[Diagnostic]) -> Result<usize, FileError> {
        let mut made = 0;
        for source in self.sources() {
            let here = diagnostics.iter().filter(|diagnostic| diagnostic.location.file == source.name());
            let fixes = here.filter_map(|diagnostic| diagnostic.fix.as_ref());
            let edit = |fix: &Fix| Edit { bytes: fix.bytes.clone(), replacement: fix.replacement.clone() };
            let (text, count) = edit::apply(source.text(), fixes.map(edit).collect());
            if text != source.text() {
                files::write_atomically(&self.path_of(source.name()), &text)?;
                made += count;
            }
        }
        Ok(made)
    }
}

fn load_document(path: &Path) -> Result<Flow, FileError> {
    let folder = path.parent().unwrap_or(path).to_owned();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut bundle = Bundle::document(read_source(path, &name)?);
    for import in bundle.imports() {
        // The compiler reports one that is missing or outside the folder, at the line that asks for it.
        let is_inside = Path::new(&import).components().all(|part| matches!(part, Component::Normal(_)));
        let library = folder.join(&import);
        if is_inside && library.is_file() {
            bundle = bundle.with(read_source(&library, &import)?);
        }
    }
    Ok(Flow { bundle, folder })
}

fn load_folder(folder: &Path) -> Result<Flow, FileError> {
    let mut sources = Vec::new();
    let mut documents = 0;
    for path in files::files_in(folder, usize::MAX)? {
        let name = files::portable(path.strip_prefix(folder).unwrap_or(&path));
        let Some(member) = read_member(&path, &name)? else { continue };
        documents += usize::from(member.has_document());
        sources.extend_from_slice(member.sources());
        if documents > Bundle::MAX_DOCUMENTS {
            break;
        }
    }
    if documents == 0 {
        return Err(FileError::new(folder, "this folder holds no document: no `.abl` file, and no agent in YAML"));
    }
    Ok(Flow { bundle: Bundle::folder(sources), folder: folder.to_owned() })
}

/// The file as a bundle of its own, if it is part of its folder's flow.
pub(crate) fn read_member(path: &Path, name: &str) -> Result<Option<Bundle>, FileError> {
    if !Bundle::may_belong(name) {
        return Ok(None);
    }
    let bytes = files::read_bytes(path, Bundle::MAX_FILE_BYTES)?;
    // Another program's YAML is left alone, whatever its encoding.
    let member = Bundle::folder(vec![Source::new(name, String::from_utf8_lossy(&bytes))]);
    if member.sources().is_empty() {
        return Ok(None);
    }
    text_of(path, bytes).map(|_| Some(member))
}

fn read_source(path: &Path, name: &str) -> Result<Source, FileError> {
    let bytes = files::read_bytes(path, Bundle::MAX_FILE_BYTES)?;
    Ok(Source::new(name, text_of(path, bytes)?))
}

fn text_of(path: &Path, bytes: Vec<u8>) -> Result<String, FileError> {
    // A file that is too large was cut, perhaps inside a character. The compiler refuses it for its size.
    if bytes.len() > Bundle::MAX_FILE_BYTES {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    files::decode(path, bytes)
}
