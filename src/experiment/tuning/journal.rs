//! The trials of a tuning that has not ended. A race follows from its seed and its trials, so an
//! interrupted one is simply run again, and finds here the trials that it has had.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::experiment::runner::{RunError, locked};
use crate::search::{Counted, Outcome, Stop};

/// What a race needs of a trial.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Ending {
    pub stop: Stop,
    pub best_fitness: u32,
    pub evaluations: u64,
    pub counted: Counted,
    pub cpu_seconds: f64,
}

impl Ending {
    pub fn of(outcome: &Outcome) -> Self {
        Self {
            stop: outcome.stop,
            best_fitness: outcome.best_fitness,
            evaluations: outcome.evaluations,
            counted: outcome.counted,
            cpu_seconds: outcome.cpu_seconds,
        }
    }
}

/// A line of JSON for each trial, under a hash of all that decides it. Those of another tuning,
/// or of an edited solver, are therefore never found.
pub(super) struct Journal {
    path: PathBuf,
    file: Mutex<File>,
    earlier: HashMap<String, Ending>,
}

pub(super) fn key(of: impl Serialize) -> String {
    let text = serde_json::to_vec(&of).expect("settings and puzzles are plain data");
    format!("{:.32x}", Sha256::digest(text))
}

fn cannot_keep(path: &Path) -> impl Fn(io::Error) -> RunError {
    move |error| {
        RunError::Aborted(format!(
            "cannot keep the trials in {}: {error}",
            path.display()
        ))
    }
}

impl Journal {
    pub fn beside(out: &Path) -> Result<Self, RunError> {
        let (path, mut text) = (out.with_added_extension("sudoku-bench-trials"), Vec::new());
        let mut open = || {
            let mut file = File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path)?;
            file.read_to_end(&mut text)?;
            // A crash may have torn the last line.
            writeln!(file).map(|()| Mutex::new(file))
        };
        let file = open().map_err(cannot_keep(&path))?;
        let lines = text.split(|&byte| byte == b'\n');
        let earlier = lines
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect();
        Ok(Self {
            path,
            file,
            earlier,
        })
    }

    pub fn len(&self) -> u64 {
        self.earlier.len() as u64
    }

    /// The ending that is on record, or else the one that `run` gives. An error may be an
    /// accident, and is not recorded.
    pub fn find_or(
        &self,
        key: &str,
        run: impl FnOnce() -> Result<Ending, RunError>,
    ) -> Result<Ending, RunError> {
        if let Some(&ending) = self.earlier.get(key) {
            return Ok(ending);
        }
        let ending = run()?;
        if ending.stop != Stop::Error {
            let line = format!("{}\n", serde_json::json!([key, ending]));
            locked(&self.file)
                .write_all(line.as_bytes())
                .map_err(cannot_keep(&self.path))?;
        }
        Ok(ending)
    }

    pub fn remove(self) {
        drop(self.file);
        // One that is left behind does no harm, and must not cost the tuning's result.
        let _ = std::fs::remove_file(self.path);
    }
}
