//! Owning a results folder: its lock, and which of its files are the bench's to replace.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::{LOGS, MANIFEST, PUZZLES, SAMPLES, SOLVERS, StoreError, if_found};

const LOCK: &str = ".lock";
const REPORT: &str = "report";
/// The names of the files that the bench has put in the report's folder.
const REPORT_INDEX: &str = ".written";

/// A results folder that no other process may write to. The system drops the lock with the
/// process, however that ends.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Locks a folder that holds results.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        Manifest::read(path)?.ok_or_else(|| StoreError::NotResults(path.to_owned()))?;
        Self::lock(path)
    }

    /// Locks a folder that holds results, or can take some without losing anything.
    pub fn create(path: &Path) -> Result<Self, StoreError> {
        fs::create_dir_all(path).map_err(StoreError::writing(path))?;
        let folder = Self::lock(path)?;
        if Manifest::read(path)?.is_none() {
            let in_report = path
                .join(REPORT)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path());
            let mut ours = data_files().map(|name| path.join(name)).chain(in_report);
            if let Some(taken) = ours.find(|file| file.symlink_metadata().is_ok()) {
                return Err(StoreError::Foreign(taken));
            }
        }
        Ok(folder)
    }

    fn lock(path: &Path) -> Result<Self, StoreError> {
        let lock_path = path.join(LOCK);
        let lock = File::options()
            .create(true)
            .append(true)
            .open(&lock_path)
            .map_err(StoreError::writing(&lock_path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(StoreError::Locked(path.to_owned())),
            // Some cluster file systems have no locks, and must still be usable.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self {
                path: path.to_owned(),
                _lock: lock,
            }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes everything that the bench wrote, and nothing else.
    pub fn clear(&self) -> Result<(), StoreError> {
        self.clear_report()?;
        let has_samples = Manifest::read(&self.path)?
            .is_some_and(|manifest| manifest.experiment.log.sample_every.is_some());
        // The trials go first and the manifest last, so that a crash leaves a sound folder.
        for name in data_files()
            .filter(|&name| has_samples || name != SAMPLES.file)
            .chain([MANIFEST])
        {
            let path = self.path.join(name);
            remove(&draft_of(&path))?;
            remove(&path)?;
        }
        Ok(())
    }

    /// Removes the report, but not what a user has put beside it.
    pub fn clear_report(&self) -> Result<(), StoreError> {
        let folder = self.path.join(REPORT);
        let index = folder.join(REPORT_INDEX);
        let names = if_found(fs::read_to_string(&index))
            .map_err(StoreError::reading(&index))?
            .unwrap_or_default();
        for name in names.lines().filter(|&name| {
            Path::new(name)
                .file_name()
                .is_some_and(|plain| plain == name)
        }) {
            remove(&folder.join(name))?;
        }
        remove(&index)
    }

    /// Adds a file to the report, and returns its path.
    pub fn add_to_report(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<PathBuf, StoreError> {
        let folder = self.path.join(REPORT);
        let path = folder.join(name);
        let add = || {
            fs::create_dir_all(&folder)?;
            let mut index = File::options()
                .create(true)
                .append(true)
                .open(folder.join(REPORT_INDEX))?;
            index.write_all(format!("{name}\n").as_bytes())?;
            let mut file = BufWriter::new(File::create(&path)?);
            write(&mut file)?;
            file.flush()
        };
        add().map_err(StoreError::writing(&path))?;
        Ok(path)
    }
}

fn data_files() -> impl Iterator<Item = &'static str> {
    LOGS.into_iter()
        .rev()
        .chain([SOLVERS, PUZZLES])
        .map(|schema| schema.file)
}

fn remove(path: &Path) -> Result<(), StoreError> {
    if_found(fs::remove_file(path))
        .map(drop)
        .map_err(StoreError::writing(path))
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("sudoku-bench-draft")
}

/// Writes a file so that a crash or a full disk leaves either the old one or the new one.
pub(super) fn replace(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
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
        StoreError::writing(path)(error)
    })
}
