//! Keeping a second process out of a folder.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::error::StoreError;

const LOCK: &str = ".lock";
const MARKER: &str = ".in-use";

pub(super) enum Lock {
    /// The system drops this with the process, however that ends.
    System(File),
    /// Some cluster file systems have no locks. A file that only one process can create serves
    /// there, though it outlives a process that is killed.
    Marker(PathBuf),
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, StoreError> {
        Self::take_with(folder, File::try_lock)
    }

    #[cfg(feature = "report")]
    pub fn wait_for(folder: &Path) -> Result<Self, StoreError> {
        Self::take_with(folder, |file| file.lock().map_err(TryLockError::Error))
    }

    fn take_with(
        folder: &Path,
        try_lock: impl Fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Self, StoreError> {
        let (path, marker) = (folder.join(LOCK), folder.join(MARKER));
        // Windows cannot lock a file that is open only to append.
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(&path).map_err(StoreError::writing(&path))?;
        match try_lock(&file) {
            // One node of a cluster may have locks where another has none.
            Ok(()) if marker.exists() => Err(StoreError::Marked(marker)),
            Ok(()) => Ok(Self::System(file)),
            Err(TryLockError::WouldBlock) => Err(StoreError::Locked(folder.to_owned())),
            Err(TryLockError::Error(_)) => match File::create_new(&marker) {
                Ok(_) => Ok(Self::Marker(marker)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    Err(StoreError::Marked(marker))
                }
                Err(error) => Err(StoreError::writing(&marker)(error)),
            },
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started shares the open file.
        let _ = match self {
            Self::System(file) => file.unlock(),
            Self::Marker(path) => fs::remove_file(path),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_has_one_owner_even_where_locks_fail() {
        let folder = tempfile::tempdir().unwrap();
        let without_locks = || {
            Lock::take_with(folder.path(), |_| {
                Err(TryLockError::Error(ErrorKind::Unsupported.into()))
            })
        };
        let first = without_locks().unwrap();
        assert!(matches!(without_locks(), Err(StoreError::Marked(_))));
        assert!(matches!(
            Lock::take(folder.path()),
            Err(StoreError::Marked(_))
        ));
        drop(first);
        drop(without_locks().unwrap());

        let _first = Lock::take(folder.path()).unwrap();
        assert!(matches!(
            Lock::take(folder.path()),
            Err(StoreError::Locked(_))
        ));
    }
}
