//! Reading, finding and replacing files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The largest fixture or mocks file.
const MAX_TEST_FILE_BYTES: usize = 16 << 20;
const BUILD_FOLDERS: [&str; 3] = ["node_modules", "target", "__pycache__"];

/// A file or folder that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    path: PathBuf,
    cause: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, cause: impl Into<String>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::new(path, format!("cannot read it: {error}"))
    }

    pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::new(path, format!("cannot write it: {error}"))
    }
}

/// Reads no more than one byte over `limit`.
pub(crate) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| FileError::unreadable(path, &error))
}

pub(crate) fn decode(path: &Path, bytes: Vec<u8>) -> Result<String, FileError> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
        let line = 1 + valid.filter(|&&byte| byte == b'\n').count();
        FileError::new(path, format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}

/// Reads a fixture or a mocks file.
pub(crate) fn read_test_file(path: &Path) -> Result<String, FileError> {
    let bytes = read_bytes(path, MAX_TEST_FILE_BYTES)?;
    if bytes.len() > MAX_TEST_FILE_BYTES {
        return Err(FileError::new(path, format!("it is over the limit of {} MiB", MAX_TEST_FILE_BYTES >> 20)));
    }
    decode(path, bytes)
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Writes all of `text` or none of it. A file that exists keeps its permissions, and a link stays a link.
pub fn write_atomically(path: &Path, text: &str) -> Result<(), FileError> {
    replace(&real_path(path), text).map_err(|error| FileError::unwritable(path, &error))
}

fn replace(target: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only, or not a plain file"));
    }
    // Made as any new file is, since a temporary file would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder_of(target), |path| File::create_new(path))?;
    if let Some(old) = &old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    // Waiting for the disk is slow, and only a file that is replaced has anything to lose.
    if old.is_some() {
        draft.as_file().sync_all()?;
    }
    draft.persist(target)?;
    Ok(())
}

/// With every link followed, if it exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The folder that holds `file`: `.` for a bare name.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a walk through a folder passes over an entry of this name: a hidden one, or what a build tool has made.
pub fn is_skipped(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || BUILD_FOLDERS.iter().any(|folder| name == *folder)
}

/// The files in `folder`, down to `depth` and in order of name, but for what [`is_skipped`].
pub(crate) fn files_in(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, FileError> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_skipped(entry.file_name())) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            FileError::unreadable(&path, &error.into_io_error().unwrap_or_else(|| io::Error::other("a loop of links")))
        })?;
        // A link that leads nowhere is kept, so that reading it says so. A pipe would never answer.
        if entry.file_type().is_file() || entry.path().is_file() || !entry.path().exists() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// A relative path with `/` between its parts, whatever the system.
pub(crate) fn portable(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
