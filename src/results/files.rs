//! Replacing and removing files so that a crash at any moment does no harm.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::error::StoreError;

/// `None` in place of the error that a file does not exist.
pub(super) fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Refuses a name that is taken, even by a broken link.
pub(super) fn check_free(path: PathBuf) -> Result<(), StoreError> {
    match path.symlink_metadata() {
        Ok(_) => Err(StoreError::Foreign(path)),
        Err(_) => Ok(()),
    }
}

/// Removes a file, and any draft of it, if they are there.
pub(super) fn remove(path: &Path) -> Result<(), StoreError> {
    if_found(fs::remove_file(draft_of(path)))
        .and_then(|_| if_found(fs::remove_file(path)))
        .map(drop)
        .map_err(StoreError::writing(path))
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("sudoku-bench-draft")
}

/// Writes a file so that a crash or a full disk leaves either the old one or the new one.
pub(super) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), StoreError> {
    let draft = draft_of(path);
    let written = File::create(&draft).and_then(|file| {
        let mut file = BufWriter::with_capacity(1 << 16, file);
        write(&mut file)?;
        file.into_inner()?.sync_all()?;
        fs::rename(&draft, path)
    });
    written.map_err(|error| {
        // On a full disk the space is worth more than the draft.
        let _ = fs::remove_file(&draft);
        error.downcast().unwrap_or_else(StoreError::writing(path))
    })
}
