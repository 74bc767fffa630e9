//! The trials of a tuning that has not ended. A race follows from its seed and its trials, so an
//! interrupted one is simply run again, and finds here the trials that it has had.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::experiment::runner::{RunError, locked};
use crate::results::{StoreError, TrialRecord};
use crate::search::Stop;

/// A line of JSON for each trial, under a hash of all that decides it. Those of another tuning,
/// or of an edited solver, are therefore never found. The default keeps nothing.
#[derive(Default)]
pub(super) struct Journal {
    file: Option<(PathBuf, Mutex<File>)>,
    pub earlier: HashMap<String, TrialRecord>,
}

pub(super) fn key(of: impl Serialize) -> String {
    let text = serde_json::to_vec(&of).expect("settings and puzzles are plain data");
    format!("{:.32x}", Sha256::digest(text))
}

impl Journal {
    pub fn beside(out: &Path) -> Result<Self, StoreError> {
        let path = out.with_added_extension("sudoku-bench-trials");
        let open = || {
            let mut file = File::options().append(true).create(true).open(&path)?;
            // A crash may have torn the last line.
            writeln!(file)?;
            io::Result::Ok((file, fs::read(&path)?))
        };
        let (file, text) = open().map_err(StoreError::writing(&path))?;
        let lines = text.split(|&byte| byte == b'\n');
        Ok(Self {
            earlier: lines.flat_map(serde_json::from_slice).collect(),
            file: Some((path, Mutex::new(file))),
        })
    }

    /// The trial that is on record, or else the one that `run` gives. An error may be an
    /// accident, and is not recorded.
    pub fn find_or(
        &self,
        key: &str,
        run: impl FnOnce() -> Result<TrialRecord, RunError>,
    ) -> Result<TrialRecord, RunError> {
        if let Some(&trial) = self.earlier.get(key) {
            return Ok(trial);
        }
        let trial = run()?;
        if let Some((path, file)) = self.file.as_ref().filter(|_| trial.stop != Stop::Error) {
            let line = format!("{}\n", serde_json::json!([key, trial]));
            locked(file)
                .write_all(line.as_bytes())
                .map_err(StoreError::writing(path))?;
        }
        Ok(trial)
    }

    pub fn remove(self) {
        // One that is left behind does no harm, and must not cost the tuning's result.
        let _ = self.file.map(|(path, _)| path).map(fs::remove_file);
    }
}
