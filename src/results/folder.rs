//! Owning a results folder, and knowing which of its files are the bench's to replace.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::error::StoreError;
use super::files::{check_free, if_found, remove};
use super::lock::Lock;
use super::manifest::Manifest;

const REPORT: &str = "report";
/// The names of the files that the bench has put in the report's folder.
const REPORT_INDEX: &str = ".written";

/// A results folder whose trials, or else whose report, no other process may write.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: Lock,
}

impl Folder {
    /// Locks only the report of a folder that holds results, so that a run may be going on there.
    #[cfg(feature = "report")]
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        Manifest::read(path)?;
        let report = path.join(REPORT);
        fs::create_dir_all(&report).map_err(StoreError::writing(&report))?;
        Ok(Self {
            _lock: Lock::wait_for(&report)?,
            path: path.to_owned(),
        })
    }

    /// Locks a folder for these results, if it can take them without touching a user's file.
    pub fn claim(path: &Path, manifest: &Manifest) -> Result<Self, StoreError> {
        // A folder that is refused gets no lock file, unless it is the bench's and has one.
        if Manifest::find(path)?.is_none() {
            check_room(path, manifest)?;
        }
        fs::create_dir_all(path).map_err(StoreError::writing(path))?;
        let folder = Self {
            _lock: Lock::take(path)?,
            path: path.to_owned(),
        };
        check_room(path, manifest)?;
        Ok(folder)
    }

    /// Whether a file is one in which some results folder stores its trials.
    #[cfg(feature = "report")]
    pub fn is_stored_file(file: &Path) -> bool {
        let is_stored = |file: PathBuf| {
            let manifest = Manifest::find(file.parent()?).ok()??;
            Some(manifest.files().iter().any(|name| file.ends_with(name)))
        };
        file.canonicalize().ok().and_then(is_stored) == Some(true)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the trials and all that describes them, but for the manifest: while that stays,
    /// whatever an interruption leaves is still known to be the bench's.
    pub(super) fn clear(&self) -> Result<(), StoreError> {
        self.clear_report()?;
        let files = Manifest::find(&self.path)?.map_or(Vec::new(), |manifest| manifest.files());
        (files.iter()).try_for_each(|name| remove(&self.path.join(name)))
    }

    /// Removes the report, but not what a user has put beside it.
    pub fn clear_report(&self) -> Result<(), StoreError> {
        let folder = self.path.join(REPORT);
        let index = folder.join(REPORT_INDEX);
        let names = if_found(fs::read_to_string(&index)).map_err(StoreError::reading(&index))?;
        let is_plain = |name: &&str| Path::new(name).file_name() == Some(name.as_ref());
        for name in names.unwrap_or_default().lines().filter(is_plain) {
            remove(&folder.join(name))?;
        }
        remove(&index)
    }

    /// Adds a file to a report that has been cleared, and returns its path.
    #[cfg(feature = "report")]
    pub fn add_to_report(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<PathBuf, StoreError> {
        let folder = self.path.join(REPORT);
        let path = folder.join(name);
        check_free(path.clone())?;
        let add = || {
            let mut options = File::options();
            let mut index = options
                .create(true)
                .append(true)
                .open(folder.join(REPORT_INDEX))?;
            index.write_all(format!("{name}\n").as_bytes())?;
            let mut file = BufWriter::new(File::create_new(&path)?);
            write(&mut file)?;
            file.flush()
        };
        add().map_err(StoreError::writing(&path))?;
        Ok(path)
    }
}

/// Refuses to put the files of `manifest` where a user has files of those names.
pub(crate) fn check_room(path: &Path, manifest: &Manifest) -> Result<(), StoreError> {
    let owned = Manifest::find(path)?.map(|stored| stored.files());
    let mut report = path.join(REPORT).read_dir().into_iter().flatten().flatten();
    if let (None, Some(file)) = (&owned, report.next()) {
        return Err(StoreError::Foreign(file.path()));
    }
    let (owned, wanted) = (owned.unwrap_or_default(), manifest.files());
    let mut new = wanted.into_iter().filter(|name| !owned.contains(name));
    new.try_for_each(|name| check_free(path.join(name)))
}
