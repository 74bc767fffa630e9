//! Export for IOHanalyzer and iohinspector.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::results::{Results, StoreError, TrialRecord};
use crate::search::{Counted, TracePoint};

/// A file that lists the folders of an export while it is being written. If the export breaks off,
/// the next one knows from it what to clear away.
const UNFINISHED: &str = ".sudoku-bench-unfinished";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot write in {}", .0.display())]
    Write(PathBuf, #[source] io::Error),
    #[error("{} is not empty, and IOH tools would mix its files with these; choose a new folder", .0.display())]
    NotEmpty(PathBuf),
    #[error(
        "the IOH format is made of traces, and {0} trials have none; run the experiment with traces on"
    )]
    NoTraces(usize),
    #[error(
        "IOH tools keep ids in 16 bits, so they take at most 65,535 puzzles and as many trials of each"
    )]
    TooMany,
}

/// What an index says of a trial.
struct Run {
    setting: u32,
    puzzle: u16,
    best_fitness: u32,
    evaluations: u64,
    /// When it reached its best fitness.
    reached: u64,
}

/// Writes a folder for each setting, holding an index and a data file for each puzzle. The format
/// counts evaluations, so trials with no count are left out. Returns how many were written.
pub(crate) fn export_ioh(results: &Results, out: &Path) -> Result<usize, ExportError> {
    let failed = |error| ExportError::Write(out.to_owned(), error);
    if results
        .puzzles()
        .len()
        .max(results.design().trials as usize)
        > u16::MAX.into()
    {
        return Err(ExportError::TooMany);
    }
    let untraced = results.for_each_trace(|_, _| ())?;
    if untraced > 0 {
        return Err(ExportError::NoTraces(untraced));
    }
    fs::create_dir_all(out).map_err(failed)?;
    clear_unfinished(out).map_err(failed)?;
    if out.read_dir().map_err(failed)?.next().is_some() {
        return Err(ExportError::NotEmpty(out.to_owned()));
    }
    let folders = (0..results.design().settings.len()).map(|setting| paths(results, setting, 0).0);
    fs::write(out.join(UNFINISHED), folders.collect::<Vec<_>>().join("\n")).map_err(failed)?;

    let (mut runs, mut written) = (Vec::with_capacity(results.trials().len()), Ok(()));
    results.for_each_trace(|trial, trace| {
        if written.is_ok() && trial.counted != Counted::None {
            let (folder, _, data) = paths(results, trial.setting(), trial.puzzle());
            // IOHanalyzer cannot load a data set in which every run has just one row. A second row
            // at the same fitness changes no running time to a solution.
            let needs_a_second_row = trial.evaluations == 1
                && results
                    .trials_on(trial.setting(), trial.puzzle())
                    .iter()
                    .all(|other| other.evaluations == 1);
            written = append_run(&out.join(folder).join(data), trace, needs_a_second_row);
            runs.push(Run::new(trial, trace));
        }
    })?;
    written.map_err(failed)?;
    // An index must list its runs in the order of its data file, which a stable sort keeps.
    runs.sort_by_key(|run| (run.setting, run.puzzle));
    for runs in runs.chunk_by(|a, b| (a.setting, a.puzzle) == (b.setting, b.puzzle)) {
        let (setting, puzzle) = (runs[0].setting as usize, usize::from(runs[0].puzzle));
        let runs = Vec::from_iter(runs.iter().map(|run| {
            let best = json!({ "evals": run.reached, "y": run.best_fitness, "x": [] });
            json!({ "instance": 1, "evals": run.evaluations, "best": best })
        }));
        let ((folder, index, data), record) =
            (paths(results, setting, puzzle), &results.puzzles()[puzzle]);
        let json = json!({
            "version": "0.3.3",
            "suite": "sudoku",
            "function_id": puzzle + 1,
            "function_name": record.name,
            "maximization": false,
            "algorithm": { "name": results.label(setting), "info": results.design().settings[setting].name },
            "attributes": ["evaluations", "raw_y"],
            "scenarios": [{ "dimension": record.cells(), "path": data, "runs": runs }],
        });
        fs::write(out.join(folder).join(index), json.to_string()).map_err(failed)?;
    }
    fs::remove_file(out.join(UNFINISHED)).map_err(failed)?;
    Ok(runs.len())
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

/// The setting's folder, and within it the puzzle's index and data file.
fn paths(results: &Results, setting: usize, puzzle: usize) -> (String, String, String) {
    // The numbers keep names apart that lose their differences here.
    let plain = |name: &str| {
        name.chars()
            .take(60)
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
            .collect::<String>()
    };
    let (id, record) = (puzzle + 1, &results.puzzles()[puzzle]);
    let (name, cells) = (plain(&record.name), record.cells());
    (
        format!("{}-{}", setting + 1, plain(results.label(setting))),
        format!("IOHprofiler_f{id}_{name}.json"),
        format!("data_f{id}_{name}/IOHprofiler_f{id}_DIM{cells}.dat"),
    )
}

fn append_run(path: &Path, trace: &[TracePoint], needs_a_second_row: bool) -> io::Result<()> {
    let mut text = "evaluations raw_y\n".to_owned();
    for point in trace {
        let _ = writeln!(text, "{} {}", point.evaluations, point.best_fitness);
    }
    if let Some(last) = trace.last().filter(|_| needs_a_second_row) {
        let _ = writeln!(text, "2 {}", last.best_fitness);
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options()
        .create(true)
        .append(true)
        .open(path)?
        .write_all(text.as_bytes())
}

impl Run {
    fn new(trial: &TrialRecord, trace: &[TracePoint]) -> Self {
        let best = (trace.iter()).find(|point| point.best_fitness == trial.best_fitness);
        Self {
            setting: trial.setting() as u32,
            puzzle: trial.puzzle() as u16,
            best_fitness: trial.best_fitness,
            evaluations: trial.evaluations,
            reached: best.map_or(trial.evaluations, |point| point.evaluations),
        }
    }
}
