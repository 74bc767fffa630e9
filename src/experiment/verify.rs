//! Checking a results folder, as a stranger would.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;

use super::rerun::{Rerun, can_be_rerun, choose};
use super::runner::{Progress, RunError, RunOptions};
use crate::harness::{Configured, Registry};
use crate::results::{Results, Setting, StoreError};
use crate::rng::Rng;
use crate::search::Counted;

/// The share of each setting's trials that is run again, and the least number.
const ONE_IN: usize = 20;
const AT_LEAST: usize = 3;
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

/// Checks every stored grid and trace, and runs trials again from their seeds. It writes nothing.
///
/// The trials are drawn afresh at each call, so that nobody can know which they will be.
pub fn verify(
    folder: &Path,
    registry: &Registry,
    depth: VerifyOptions,
    options: &RunOptions,
    progress: impl Fn(Progress) + Sync,
) -> Result<Verification, RunError> {
    let check = || check(&Results::open(folder)?, registry, depth, options, &progress);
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
    options: &RunOptions,
    progress: &(impl Fn(Progress) + Sync),
) -> Result<Verification, RunError> {
    let (solvers, mut unchecked) = solvers_of(results, registry, depth.run_code);
    let (mut picks, mut timed_out) = (Vec::new(), 0);
    let mut rng = Rng::new(RandomState::new().hash_one(()));
    for (&setting, solver) in &solvers {
        let stored = results.trials_of(setting);
        let trials = stored
            .iter()
            .copied()
            .filter(|trial| can_be_rerun(solver, trial))
            .collect_vec();
        timed_out += stored.len() - trials.len();
        let count = if depth.all {
            trials.len()
        } else {
            (trials.len() / ONE_IN).max(AT_LEAST)
        };
        picks.extend(
            choose(&trials, count, &mut rng)
                .into_iter()
                .map(|trial| (solver, trial)),
        );
    }
    let (done, planned) = (AtomicU64::new(0), picks.len() as u64);
    let report = |done| {
        progress(Progress {
            resumed: 0,
            done,
            planned,
        })
    };
    report(0);
    let rerun = Rerun {
        folder: results.folder(),
        contents: results.contents(),
        cancel: &options.cancel,
        is_elsewhere: false,
    };
    let advance = |_| {
        report(done.fetch_add(1, Ordering::Relaxed) + 1);
        true
    };
    let (faults, mismatches) = rayon::join(|| results.audit(), || rerun.compare(&picks, advance));
    let mut differences: BTreeMap<_, _> = faults?
        .into_iter()
        .map(|(id, fault)| (id, fault.to_owned()))
        .collect();
    differences.extend(
        mismatches?
            .into_iter()
            .map(|each| (each.pick.1.id, each.difference)),
    );

    if timed_out > 0 {
        unchecked.push(format!("the counts of {timed_out} of the trials that a time limit ended, which cannot be ended at the same point"));
    }
    if let missing @ 1.. = results.contents().plan().share() - results.trials().len() as u64 {
        unchecked.push(format!(
            "{missing} of the experiment's trials, which the folder does not hold"
        ));
    }
    Ok(Verification {
        checked: results.trials().len() as u64,
        rerun: planned,
        differences: (differences
            .into_iter()
            .map(|(id, what)| format!("{}: {what}", rerun.name(id))))
        .collect(),
        unchecked,
    })
}

/// The solvers that can be run again, by setting, and what must be taken on trust.
fn solvers_of(
    results: &Results,
    registry: &Registry,
    run_code: bool,
) -> (BTreeMap<usize, Configured>, Vec<String>) {
    let mut unchecked = vec!["times, which depend on the machine".to_owned()];
    let (mut solvers, mut skipped) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    let mut known = HashMap::new();
    for (index, setting) in results.design().settings.iter().enumerate() {
        let solver = match setting.repeats {
            Some(false) => Err("it does not repeat".to_owned()),
            _ => results.solver(index, registry, run_code),
        };
        let as_stored = |solver: Configured| {
            let here = solver.hashes(&mut known);
            let missing = (setting.hashes.keys())
                .find(|name| setting.command.is_some() && !here.contains_key(*name));
            let missing =
                missing.map(|name| format!("its file {name} is not where the folder says"));
            let revision = setting.revision_to(&Setting::of(&setting.label, &solver));
            missing.or(revision).map_or(Ok(solver), Err)
        };
        match solver.and_then(as_stored) {
            Ok(solver) => drop(solvers.insert(index, solver)),
            Err(reason) => skipped.entry(reason).or_default().push(&setting.label),
        }
    }
    let own_word = results
        .trials()
        .iter()
        .filter(|trial| trial.counted == Counted::Solver);
    let own_word = own_word
        .map(|trial| results.label(trial.setting()))
        .dedup()
        .join(", ");
    if !own_word.is_empty() {
        unchecked.push(format!(
            "that the counts of {own_word} are honest, since they are the solver's own word"
        ));
    }
    unchecked.extend(skipped.iter().map(|(reason, labels)| {
        format!(
            "that {} gives these rows: {reason}",
            labels.iter().join(", ")
        )
    }));
    (solvers, unchecked)
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            checked,
            rerun,
            differences,
            unchecked,
        } = self;
        writeln!(
            f,
            "Trials whose seed, grid and trace were checked: {checked}"
        )?;
        writeln!(f, "Trials that were run again: {rerun}")?;
        for what in unchecked {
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
