//! The key that a SQLite store makes for itself when it is given none.

use std::io::{ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use zeroize::Zeroizing;

use super::seal::{Keys, random};
use super::sql::StoreError;

/// No keys if there is no such file.
pub(super) fn read(path: &Path) -> Result<Keys, StoreError> {
    let unreadable = |why: String| StoreError::Unreadable(format!("its key file {}: {why}", path.display()));
    match std::fs::read_to_string(path).map(Zeroizing::new) {
        Ok(text) => Keys::parse(&text).ok_or_else(|| unreadable("expected 64 hexadecimal digits".to_owned())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Keys::default()),
        Err(error) => Err(unreadable(error.to_string())),
    }
}

/// Writes a new key that only its owner can read. It is on the disk, whole, before anything is encrypted with it.
///
/// Of servers that start together, one makes the file and all read it.
pub(super) fn create(path: &Path) -> Result<Keys, StoreError> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut file = NamedTempFile::new_in(&folder)?;
    writeln!(file, "{}", *Zeroizing::new(hex::encode(random::<32>()?)))?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(refused) if refused.error.kind() != ErrorKind::AlreadyExists => return Err(refused.error.into()),
        _ => {}
    }
    #[cfg(unix)]
    std::fs::File::open(folder)?.sync_all()?;
    Some(read(path)?).filter(|keys| !keys.is_empty()).ok_or_else(|| {
        StoreError::Unreadable(format!("its key file {} is a link to a file that is not there", path.display()))
    })
}
