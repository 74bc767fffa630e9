//! Running the trials that a results folder lacks.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::checked::Experiment;
use super::schedule::Schedule;
use super::timing::Stopwatch;
use crate::budget::Cancel;
use crate::exact::{self, Truth};
use crate::formats::NamedPuzzle;
use crate::harness::Program;
use crate::results::{
    Contents, Keep, Machine, PuzzleRecord, Seeds, Shard, StoreError, TrialText, Writer,
};
use crate::spec::Specification;

const MAX_THREADS: usize = 1024;
/// The exact searches recurse once for each cell of a large grid.
const STACK_BYTES: usize = 8 << 20;

/// How to run an experiment. None of this changes a trial's row, apart from its times.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// How many trials run at once. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The share of the trials to run, if not all.
    pub shard: Option<Shard>,
    /// Whether to discard the trials that the folder holds.
    pub fresh: bool,
    /// Whether to run again the stored trials that ended in an error.
    pub retry_errors: bool,
    /// Lets another thread stop the run.
    pub cancel: Cancel,
}

/// How far a run has come, in trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Those that were stored before it began.
    pub resumed: u64,
    /// Those that are done, the resumed ones included.
    pub done: u64,
    /// Those that will be done in the end.
    pub planned: u64,
}

/// Why a run did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A puzzle has no solution, so no solver could succeed on it.
    #[error("{0}; correct it or remove it")]
    Unsolvable(String),
    /// The results folder cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The system refused the threads.
    #[error("cannot start that many threads ({0}); lower --threads")]
    Threads(String),
    /// A program or a worker could not be started. No trial is blamed for that.
    #[error("{0}")]
    Aborted(String),
    /// [`RunOptions::cancel`] stopped it. The trials that had ended are stored.
    #[error("the run was cancelled")]
    Cancelled,
}

impl RunError {
    /// Why the work must stop, if it must.
    pub(super) fn check(cancel: &Cancel) -> Result<(), Self> {
        match (cancel.is_requested(), cancel.reason()) {
            (false, _) => Ok(()),
            (true, Some(reason)) => Err(Self::Aborted(reason.to_owned())),
            (true, None) => Err(Self::Cancelled),
        }
    }
}

impl RunOptions {
    pub(super) fn keep(&self) -> Keep {
        match (self.fresh, self.retry_errors) {
            (true, _) => Keep::Nothing,
            (false, true) => Keep::AllButErrors,
            (false, false) => Keep::All,
        }
    }

    /// Where the results go if no folder is named: `results/NAME`, with the shard if there is one.
    pub fn default_folder(&self, specification: &Specification) -> PathBuf {
        let mut name = specification.name().trim_start_matches('.').to_owned();
        if let Some(Shard { index, count }) = self.shard {
            name += &format!("-shard-{index}-of-{count}");
        }
        Path::new("results").join(name)
    }

    pub(crate) fn pool_builder(&self) -> rayon::ThreadPoolBuilder {
        let threads = self
            .threads
            .map_or(0, |threads| threads.get().min(MAX_THREADS));
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
    }

    /// A pool of that many threads, with stacks deep enough for the exact searches.
    pub fn pool(&self) -> Result<ThreadPool, RunError> {
        self.pool_builder()
            .build()
            .map_err(|error| RunError::Threads(error.to_string()))
    }
}

impl Experiment {
    /// Runs the trials that the folder `out` lacks, on threads of its own, and stores each as it
    /// ends. `progress` is called before the first and after each.
    ///
    /// It returns a warning for each setting that had trials end in an error, or does not repeat.
    pub fn run(
        &self,
        out: &Path,
        options: &RunOptions,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Vec<String>, RunError> {
        let pool = options.pool()?;
        let mut contents = pool.install(|| self.contents(out, options))?;
        let settings = contents.manifest.experiment.settings.iter_mut();
        let mut start_seconds = None;
        for (setting, hashes) in settings.zip(self.hashes()) {
            setting.hashes = hashes;
            if setting.command.is_some() {
                setting.start_seconds = *start_seconds.get_or_insert_with(Program::start_seconds);
            }
        }
        pool.install(|| self.check_revisions(&contents, out, options))?;
        pool.install(|| self.check_unchanged(&mut contents, out, options))?;
        contents.manifest.home.clone_from(&self.home);
        let machine = Machine::this_one(pool.current_num_threads());
        let writer = Writer::open(out, contents, options.keep(), Some(&machine))?;

        let (design, records) = (&self.design, &writer.contents.puzzles);
        let (resumed, planned) = (writer.stored.len, writer.plan.share());
        let report = |done| {
            progress(Progress {
                resumed,
                done,
                planned,
            })
        };
        let seeds: Vec<_> = records
            .iter()
            .map(|record| Seeds::new(design.seed, record))
            .collect();
        let schedule = Mutex::new(Schedule::new(&writer.plan, &writer.stored, design.seed));
        let (done, faults) = (AtomicU64::new(resumed), Mutex::new(Faults::default()));
        report(resumed);
        let ends = pool.broadcast(|_| {
            let mut stopwatch = Stopwatch::new(design.budget, design.log, &options.cancel);
            let mut text = TrialText::default();
            for id in std::iter::from_fn(|| locked(&schedule).next()) {
                let (solver, record) = (
                    &self.solvers[id.setting as usize],
                    &records[id.puzzle as usize],
                );
                let seed = seeds[id.puzzle as usize].of(id.replicate);
                let trial = Some((record.name.as_str(), id.replicate));
                let mut outcome = stopwatch.run(solver, record.puzzle(), seed, trial)?;
                record.check_claim(&mut outcome);
                writer.format(id, seed, &machine, &outcome, &mut text);
                writer.append(id, &text)?;
                if let Some(fault) = outcome.fault {
                    locked(&faults).add(&design.settings[id.setting as usize].label, fault);
                }
                report(done.fetch_add(1, Ordering::Relaxed) + 1);
            }
            Ok(())
        });
        ends.into_iter().collect::<Result<(), RunError>>()?;
        let (_lock, mut contents) = writer.finish()?;
        let unrepeatable = pool.install(|| self.check_repeats(&mut contents, out, options))?;
        if options.shard.is_some() {
            pool.install(|| self.probe(&mut contents, options))?;
        }
        contents.manifest.write(out)?;
        Ok([locked(&faults).warnings(), unrepeatable].concat())
    }

    /// What the folder will say of the experiment. That takes each puzzle's ground truth, which
    /// is searched for unless the folder has it already.
    pub(super) fn contents(&self, out: &Path, options: &RunOptions) -> Result<Contents, RunError> {
        // What is wrong with that folder is reported when it is opened.
        let earlier = (!options.fresh).then(|| Contents::read(out).ok()).flatten();
        let complete = |(record, named): (&mut PuzzleRecord, &NamedPuzzle)| {
            let stored = earlier
                .as_ref()
                .and_then(|earlier| earlier.puzzle_named(&named.name));
            match stored.filter(|stored| stored.content() == record.content()) {
                Some(stored) => record.continue_from(stored),
                None => {
                    record.learn(&RunError::check(&options.cancel).and_then(|()| truth_of(named))?)
                }
            }
            Ok(())
        };
        let mut puzzles: Vec<_> = self.puzzles.par_iter().map(PuzzleRecord::new).collect();
        let completed = puzzles.par_iter_mut().zip(&self.puzzles).map(complete);
        completed
            .find_map_first(Result::<(), RunError>::err)
            .map_or(Ok(()), Err)?;
        Ok(Contents::new(self.design.clone(), options.shard, puzzles))
    }
}

pub(super) fn truth_of(NamedPuzzle { name, puzzle, .. }: &NamedPuzzle) -> Result<Truth, RunError> {
    match exact::ground_truth(puzzle) {
        Truth::NoSolution => {
            let reason = puzzle
                .flaw()
                .map(|flaw| format!(": {flaw}"))
                .unwrap_or_default();
            Err(RunError::Unsolvable(format!(
                "puzzle {name} has no solution{reason}"
            )))
        }
        truth => Ok(truth),
    }
}

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For each label whose solver misbehaved, how often, and one of the reasons.
#[derive(Default)]
pub(super) struct Faults(BTreeMap<String, (u64, String)>);

impl Faults {
    pub fn add(&mut self, label: &str, fault: String) {
        self.0.entry(label.to_owned()).or_insert((0, fault)).0 += 1;
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |(label, (count, example)): (_, &(u64, _))| {
            let plural = if *count == 1 { "" } else { "s" };
            format!("{count} trial{plural} of {label} ended in an error; in one, {example}")
        };
        self.0.iter().map(warning).collect()
    }
}
