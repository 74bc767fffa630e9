//! Export for IOHanalyzer and iohinspector. It streams the trials, and holds two bits for each.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use crate::results::{Contents, StoreError, TrialId, TrialSet};
use crate::search::{Counted, TracePoint};

/// A file that lists the folders of an export while it is being written. If the export breaks off,
/// the next one knows from it what to clear away.
const UNFINISHED: &str = ".sudoku-bench-unfinished";
/// The most runs that are held before they are written.
const MAX_HELD: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot write in {}", .0.display())]
    Write(PathBuf, #[source] io::Error),
    #[error("{} is not empty, and IOH tools would mix its files with these; choose a new folder", .0.display())]
    NotEmpty(PathBuf),
    #[error(
        "the IOH format is made of traces, and some trials have none or a damaged one; run the experiment with traces on"
    )]
    NoTraces,
    #[error(
        "IOH tools keep ids in 16 bits, so they take at most 65,535 puzzles and as many trials of each"
    )]
    TooMany,
}

/// Writes a folder for each setting, holding an index and a data file for each puzzle. The format
/// counts evaluations, so trials with no count are left out. Returns how many were written, and
/// how many left out.
pub(crate) fn export_ioh(folder: &Path, out: &Path) -> Result<(u64, u64), ExportError> {
    let failed = |error| ExportError::Write(out.to_owned(), error);
    let contents = &Contents::read(folder)?;
    let design = contents.design();
    if contents.puzzles.len().max(design.trials as usize) > u16::MAX.into() {
        return Err(ExportError::TooMany);
    }
    let [mut counted, mut by_bench] = [(); 2].map(|()| TrialSet::empty(&contents.plan()));
    // Each row adds the hash of how its trial ended, and each trace takes its own away.
    let (mut searched, mut balance, hasher) = (HashSet::new(), 0, RandomState::new());
    let ending = |id: TrialId, spent: u64, best: u32| {
        i128::from(hasher.hash_one((data_set(id), id.replicate, spent, best)))
    };
    let stored = contents.for_each_record(folder, |trial| {
        if trial.counted != Counted::None {
            counted.insert(trial.id);
            balance += ending(trial.id, trial.evaluations, trial.best_fitness);
        }
        if trial.counted == Counted::Bench {
            by_bench.insert(trial.id);
        }
        if trial.evaluations != 1 {
            searched.insert(data_set(trial.id));
        }
    })?;
    fs::create_dir_all(out).map_err(failed)?;
    clear_unfinished(out).map_err(failed)?;
    if out.read_dir().map_err(failed)?.next().is_some() {
        return Err(ExportError::NotEmpty(out.to_owned()));
    }
    let mut folders = (0..design.settings.len()).map(|setting| folder_of(contents, setting));
    fs::write(out.join(UNFINISHED), folders.join("\n")).map_err(failed)?;

    let (mut held, mut traced, mut written) = (Runs::default(), 0, Ok(()));
    let read = contents.for_each_trace(folder, |id, trace| {
        // Only a solver that counts for itself may declare work before it has a grid to show.
        let has_start = trace[0].evaluations == 1 || !by_bench.contains(id);
        let is_in_order = trace.is_sorted_by_key(|point| point.evaluations);
        if counted.contains(id) && has_start && is_in_order && written.is_ok() {
            if held.data_set != data_set(id) || held.entries.len() == MAX_HELD {
                written = std::mem::take(&mut held).write(contents, out);
            }
            held.add(id, trace, !searched.contains(&data_set(id)));
            traced += 1;
            let last = &trace[trace.len() - 1];
            balance -= ending(id, last.evaluations, last.best_fitness);
        }
    });
    written.and(held.write(contents, out)).map_err(failed)?;
    if read.is_err() || traced != counted.len || balance != 0 {
        clear_unfinished(out).map_err(failed)?;
        return Err(read.err().map_or(ExportError::NoTraces, ExportError::Store));
    }
    fs::remove_file(out.join(UNFINISHED)).map_err(failed)?;
    Ok((traced, stored.len - traced))
}

/// A trial's setting and puzzle.
fn data_set(id: TrialId) -> (usize, usize) {
    (id.setting as usize, id.puzzle as usize)
}

/// Runs of one data set that are yet to be written.
#[derive(Default)]
struct Runs {
    data_set: (usize, usize),
    rows: String,
    /// What the index says of each.
    entries: Vec<String>,
}

impl Runs {
    /// IOHanalyzer cannot load a data set in which every run has just one row. A second row at the
    /// same fitness changes no running time to a solution.
    fn add(&mut self, id: TrialId, trace: &[TracePoint], needs_a_second_row: bool) {
        let last = &trace[trace.len() - 1];
        let (best, spent) = (last.best_fitness, last.evaluations);
        self.rows += "evaluations raw_y\n";
        for point in trace {
            let _ = writeln!(self.rows, "{} {}", point.evaluations, point.best_fitness);
        }
        if needs_a_second_row {
            let _ = writeln!(self.rows, "2 {best}");
        }
        let reached = trace.iter().find(|point| point.best_fitness == best);
        let reached = reached.unwrap_or(last).evaluations;
        self.entries.push(format!(
            r#"{{"best":{{"evals":{reached},"x":[],"y":{best}}},"evals":{spent},"instance":1}}"#
        ));
        self.data_set = data_set(id);
    }

    /// Adds them to their data file and their index, either of which may hold others.
    fn write(self, contents: &Contents, out: &Path) -> io::Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        let (setting, puzzle) = self.data_set;
        let (method, record) = (
            &contents.design().settings[setting],
            &contents.puzzles[puzzle],
        );
        let (id, name, cells) = (puzzle + 1, plain(&record.name), record.cells());
        let folder = out.join(folder_of(contents, setting));
        fs::create_dir_all(folder.join(format!("data_f{id}_{name}")))?;
        let data = format!("data_f{id}_{name}/IOHprofiler_f{id}_DIM{cells}.dat");
        let mut file = File::options()
            .create(true)
            .append(true)
            .open(folder.join(&data))?;
        file.write_all(self.rows.as_bytes())?;

        let index = json!({
            "version": "0.3.3",
            "suite": "sudoku",
            "function_id": id,
            "function_name": record.name,
            "maximization": false,
            "algorithm": { "name": method.label, "info": method.name },
            "attributes": ["evaluations", "raw_y"],
            "scenarios": [{ "dimension": cells, "path": data, "runs": [] }],
        });
        let (index, runs) = (index.to_string(), self.entries.join(","));
        let (head, tail) = index.split_at(index.rfind("[]").expect("it lists no runs") + 1);
        let path = folder.join(format!("IOHprofiler_f{id}_{name}.json"));
        if !path.exists() {
            return fs::write(path, format!("{head}{runs}{tail}"));
        }
        let mut file = File::options().write(true).open(path)?;
        file.seek(SeekFrom::End(-(tail.len() as i64)))?;
        file.write_all(format!(",{runs}{tail}").as_bytes())
    }
}

/// The number keeps names apart that lose their differences here.
fn folder_of(contents: &Contents, setting: usize) -> String {
    let label = &contents.design().settings[setting].label;
    format!("{}-{}", setting + 1, plain(label))
}

fn plain(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    name.chars().take(60).map(plain).collect()
}

fn clear_unfinished(out: &Path) -> io::Result<()> {
    let list = out.join(UNFINISHED);
    if !list.is_file() {
        return Ok(());
    }
    let names = fs::read_to_string(&list)?;
    for entry in out.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() && names.lines().any(|name| entry.file_name() == name) {
            clear_exported(&entry.path())?;
        }
    }
    fs::remove_file(list)
}

/// Removes a folder's exported files, and then the folder unless a user's files are left in it.
fn clear_exported(folder: &Path) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let begins = |start| entry.file_name().to_string_lossy().starts_with(start);
        if entry.file_type()?.is_dir() && begins("data_f") {
            clear_exported(&entry.path())?;
        } else if begins("IOHprofiler_f") {
            fs::remove_file(entry.path())?;
        }
    }
    if folder.read_dir()?.next().is_none() {
        fs::remove_dir(folder)?;
    }
    Ok(())
}
