//! Checking a results folder, as a stranger would.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rayon::prelude::*;

use super::rerun::{Rerun, sample};
use super::runner::{Counter, Progress, RunError, RunOptions};
use crate::budget::Cancel;
use crate::exact::{Truth, ground_truth};
use crate::harness::{Configured, Hashes, Registry};
use crate::results::{PuzzleRecord, Results, StoreError};
use crate::rng::Rng;
use crate::search::Counted;

/// One in this many of each setting's trials is run again.
const ONE_IN: usize = 20;
/// The text lists no more rows than this.
const MAX_LISTED: usize = 50;

/// How far [`verify`] goes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Whether to run every trial again, and not some of every setting.
    pub all: bool,
    /// Whether to start the programs and load the functions that the folder names.
    pub run_code: bool,
}

/// What [`verify`] found. Its text says what was checked, and what could not be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// The trials whose seeds, grids and traces were checked.
    pub checked: u64,
    /// Those of them that were run again.
    pub rerun: u64,
    /// A line for each row that is not what it should be.
    pub differences: Vec<String>,
    /// What could not be checked.
    pub unchecked: Vec<String>,
}

/// Works out again what a folder holds, and compares: every puzzle's ground truth, every grid and
/// trace, the files that are made from the manifest, and trials from their seeds. It writes nothing.
///
/// The trials are drawn afresh at each call, so that nobody can know which they will be.
pub fn verify(
    folder: &Path,
    registry: &Registry,
    depth: VerifyOptions,
    options: &RunOptions,
    progress: impl Fn(Progress) + Sync,
) -> Result<Verification, RunError> {
    let cancel = &options.cancel;
    let check = || check(&Results::open(folder)?, registry, depth, cancel, &progress);
    match options.pool()?.install(check) {
        Err(RunError::Store(StoreError::Damaged {
            path,
            line,
            message,
        })) => Ok(Verification {
            differences: vec![format!("{}, line {line}: {message}", path.display())],
            unchecked: vec!["anything else, until that line is sound".to_owned()],
            ..Verification::default()
        }),
        verified => verified,
    }
}

fn check(
    results: &Results,
    registry: &Registry,
    depth: VerifyOptions,
    cancel: &Cancel,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Verification, RunError> {
    if results.trials().is_empty() {
        return Err(StoreError::NoTrials(results.folder().to_owned()).into());
    }
    let (contents, mut unchecked) = (&results.contents, on_trust(results));
    let rerun = Rerun {
        folder: results.folder(),
        contents,
        solvers: solvers_of(results, registry, depth.run_code, &mut unchecked),
        cancel,
        is_elsewhere: false,
    };
    let (mut picks, mut timed_out) = (Vec::new(), 0);
    let mut rng = Rng::new(RandomState::new().hash_one(()));
    for &setting in rerun.solvers.keys() {
        let stored = results.trials_of(setting).iter();
        let (trials, others): (_, Vec<_>) = stored.partition(|trial| rerun.can_repeat(trial));
        timed_out += others.len();
        picks.extend(sample(trials, if depth.all { 1 } else { ONE_IN }, &mut rng));
    }
    if timed_out > 0 {
        unchecked.push(format!("the counts of {timed_out} of the trials that a time limit ended, which cannot be ended at the same point"));
    }

    let counter = Counter::start(0, picks.len() as u64, progress);
    let advance = |_| {
        counter.advance();
        true
    };
    let (faults, mismatches) = rayon::join(|| results.audit(), || rerun.compare(&picks, advance));
    let mut rows = faults?;
    for mismatch in mismatches? {
        rows.insert(mismatch.trial.id, mismatch.difference);
    }
    let mut differences = results.audit_copies()?;
    differences.extend(false_truths(&contents.puzzles, cancel, &mut unchecked));
    for (id, fault) in rows {
        differences.push(format!("{}: {fault}", contents.key_of(id)));
    }
    RunError::check(cancel)?;
    Ok(Verification {
        checked: results.trials().len() as u64,
        rerun: picks.len() as u64,
        differences,
        unchecked,
    })
}

/// The stored ground truths that a search belies. Those beyond its reach are added to `unchecked`.
fn false_truths(
    puzzles: &[PuzzleRecord],
    cancel: &Cancel,
    unchecked: &mut Vec<String>,
) -> Vec<String> {
    let is_claimed =
        |it: &PuzzleRecord| it.is_known_to_have_a_solution() || !it.smallest.is_empty();
    let claims = (puzzles.par_iter()).filter(|record| is_claimed(record) && !cancel.is_requested());
    let unreached = AtomicUsize::new(0);
    let belied = claims.filter_map(|record| {
        let truth = ground_truth(record.puzzle());
        let lacks_smallest = truth == Truth::Several(None) && !record.smallest.is_empty();
        if truth == Truth::Unknown || lacks_smallest {
            unreached.fetch_add(1, Ordering::Relaxed);
        }
        let (name, column) = (&record.name, record.column_against(&truth)?);
        Some(format!(
            "puzzle {name}: {column} in puzzles.csv is not what a search finds"
        ))
    });
    let belied = belied.collect();
    if let count @ 1.. = unreached.into_inner() {
        unchecked.push(format!(
            "the ground truth of {count} of the puzzles, which the search does not reach"
        ));
    }
    belied
}

/// The solvers that can be run again, by setting. The others are added to `unchecked`.
fn solvers_of(
    results: &Results,
    registry: &Registry,
    run_code: bool,
    unchecked: &mut Vec<String>,
) -> BTreeMap<usize, Configured> {
    let (mut solvers, mut skipped) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    let mut hashes = Hashes::default();
    for (index, setting) in results.design().settings.iter().enumerate() {
        let solver = match setting.repeats {
            Some(false) => Err("it does not repeat".to_owned()),
            _ => results.solver(index, registry, run_code),
        };
        let as_stored = |solver: Configured| {
            let here = hashes.of(&solver);
            let missing = (setting.hashes.keys())
                .find(|name| setting.command.is_some() && !here.contains_key(*name))
                .map(|name| format!("its file {name} is not where the folder says"));
            let revision = setting.revision_to(solver.method().revision());
            missing.or(revision).map_or(Ok(solver), Err)
        };
        match solver.and_then(as_stored) {
            Ok(solver) => drop(solvers.insert(index, solver)),
            Err(reason) => skipped.entry(reason).or_default().push(&*setting.label),
        }
    }
    for (reason, labels) in skipped {
        unchecked.push(format!(
            "that {} gives these rows: {reason}",
            labels.join(", ")
        ));
    }
    solvers
}

/// What no work can check.
fn on_trust(results: &Results) -> Vec<String> {
    let mut unchecked = vec!["times, which depend on the machine".to_owned()];
    let (trials, puzzles) = (results.trials().iter(), results.puzzles());
    let own_word = trials.filter(|trial| trial.counted == Counted::Solver);
    let settings = own_word.map(|trial| trial.setting()).dedup();
    let labels = settings.map(|setting| results.label(setting)).join(", ");
    if !labels.is_empty() {
        unchecked.push(format!(
            "that the counts of {labels} are honest, since they are the solver's own word"
        ));
    }
    if puzzles.iter().any(|own| !own.attributes.is_empty()) {
        unchecked.push("the columns of puzzles.csv that come from the puzzles' own files".into());
    }
    if let missing @ 1.. = results.contents.plan().share() - results.trials().len() as u64 {
        unchecked.push(format!(
            "{missing} of the experiment's trials, which the folder does not hold"
        ));
    }
    unchecked
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (checked, differences) = (self.checked, &self.differences);
        writeln!(
            f,
            "Trials whose seed, grid and trace were checked: {checked}"
        )?;
        writeln!(f, "Trials that were run again: {}", self.rerun)?;
        for what in &self.unchecked {
            writeln!(f, "Not checked: {what}")?;
        }
        writeln!(f, "Rows that differ: {}", differences.len())?;
        for difference in differences.iter().take(MAX_LISTED) {
            writeln!(f, "  {difference}")?;
        }
        match differences.len().saturating_sub(MAX_LISTED) {
            0 => Ok(()),
            more => writeln!(f, "  and {more} more"),
        }
    }
}
