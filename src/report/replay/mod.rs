//! Runs a stored trial again, checks it against its row, and writes a page that plays it.

mod page;

use std::fs;
use std::path::Path;

use super::error::{ReportError, ending};
use super::selection::find;
use crate::harness::{Origin, Task};
use crate::results::{Digest, Results, TrialRecord};
use crate::search::{Logging, Stop};
use crate::solvers::Registry;

/// At the usual speed, this many frames play for under a minute.
const MAX_FRAMES: usize = 1200;
/// The frames' share of a page of 2 MB. The rest is for the rules of the largest grids.
const FRAME_BYTES: usize = 1_600_000;

/// Runs one stored trial again from its seed, and writes to `out` a page that plays it.
///
/// `solver` is a setting's label, and replicates count from 1. The trial is refused unless it
/// ends just as its stored row says. No outside program is ever started.
///
/// ```no_run
/// use sudoku_bench::{report, results::Results, solvers::Registry};
///
/// let results = Results::open("results/reproduce")?;
/// report::replay(&results, &Registry::standard(), "sa", "easy-34.txt:1", 1, "sa.html")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn replay(
    results: &Results,
    registry: &Registry,
    solver: &str,
    puzzle: &str,
    replicate: u32,
    out: impl AsRef<Path>,
) -> Result<(), ReportError> {
    let out = out.as_ref();
    if !["html", "htm"].contains(&&*ending(out)) {
        return Err(ReportError::Ending(out.to_owned(), ".html"));
    }
    let refuse = |reason: &str| ReportError::Replay {
        trial: format!("replicate {replicate} of {solver} on {puzzle}"),
        reason: reason.to_owned(),
    };
    let setting = find("solver", solver, || results.labels())?;
    let puzzle = find("puzzle", puzzle, || results.puzzle_names())?;
    let configured = (results.solver(setting, registry, false)).map_err(|why| refuse(&why))?;
    if let Origin::Program | Origin::Answers = configured.method().origin() {
        return Err(refuse("the bench did not see its search"));
    }
    if configured.is_complete() {
        let why = "it is an exact method, and only a stochastic one has a series of grids to play";
        return Err(refuse(why));
    }
    let trials = results.trials_on(setting, puzzle);
    let trial = trials.iter().find(|trial| trial.replicate() == replicate);
    let trial = trial.ok_or_else(|| refuse(&stored_replicates(trials)))?;
    if trial.stop == Stop::Error {
        let why = "it ended in an error, so its grids cannot be trusted";
        return Err(refuse(why));
    }
    let mut stored = None;
    results.for_each_grid(|other, grid| {
        if other.id == trial.id {
            stored = Some(Digest::of_row(trial, grid));
        }
    })?;

    let record = &results.puzzles()[puzzle];
    let frames = (FRAME_BYTES / page::frame_bytes(record.cells())).min(MAX_FRAMES);
    let (seed, budget) = (results.seed_of(trial), results.design().budget);
    let task = Task::new(seed, budget, Logging::NONE).again(trial.stop, trial.evaluations);
    let outcome = configured.record(record.puzzle(), task, trial.evaluations, frames);
    let again = Digest::of(&outcome, record.puzzle());
    if let Some(difference) = stored.and_then(|row| row.difference_to(&again)) {
        return Err(refuse(&format!(
            "{difference}. Either its stored row was edited, or the solver has changed without raising its revision"
        )));
    }
    let page = page::page(results, trial, configured.method().control(), &outcome);
    fs::write(out, page.0).map_err(|cause| ReportError::Write(out.to_owned(), cause))
}

fn stored_replicates(trials: &[TrialRecord]) -> String {
    let replicates: Vec<_> = trials.iter().map(TrialRecord::replicate).collect();
    match replicates[..] {
        [] => "no trial of that solver on that puzzle is stored".to_owned(),
        [only] => format!("the only stored replicate is {only}"),
        [first, .., last] if (last - first) as usize + 1 == replicates.len() => {
            format!("the stored replicates are {first} to {last}")
        }
        _ => format!("the stored replicates are {replicates:?}"),
    }
}
