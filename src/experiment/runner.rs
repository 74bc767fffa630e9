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
use crate::harness::{Hashes, Program};
use crate::results::{Contents, Folder, Keep, Machine, PuzzleRecord, Shard, StoreError, Writer};
use crate::search::Outcome;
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
    /// The tuned experiment cannot be written.
    #[error(transparent)]
    Write(#[from] std::io::Error),
    /// A thread, a program or a worker could not be started. No trial is blamed for that.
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
        let threads = self.threads.map_or(0, usize::from).min(MAX_THREADS);
        let builder = rayon::ThreadPoolBuilder::new();
        builder.num_threads(threads).stack_size(STACK_BYTES)
    }

    /// A pool of that many threads, with stacks deep enough for the exact searches.
    pub fn pool(&self) -> Result<ThreadPool, RunError> {
        let pool = self.pool_builder().build();
        let advice = |error| format!("cannot start that many threads ({error}); lower --threads");
        pool.map_err(advice).map_err(RunError::Aborted)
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
        pool.install(|| self.run_in_pool(out, options, &progress))
    }

    fn run_in_pool(
        &self,
        out: &Path,
        options: &RunOptions,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Vec<String>, RunError> {
        let (mut contents, cancel) = (self.contents(out, options)?, &options.cancel);
        let (mut hashes, mut start_seconds) = (Hashes::default(), None);
        let settings = contents.manifest.experiment.settings.iter_mut();
        for (setting, solver) in settings.zip(&self.solvers) {
            setting.hashes = hashes.of(solver);
            if setting.command.is_some() {
                setting.start_seconds = *start_seconds.get_or_insert_with(Program::start_seconds);
            }
        }
        contents.manifest.home.clone_from(&self.home);
        let folder = Folder::claim(out, &contents.manifest)?;
        let kept = contents.survey(out, options.keep())?;
        if let Some(kept) = &kept {
            self.check_unchanged(&mut contents, kept, out, cancel)?;
        }
        let machine = Machine::this_one(rayon::current_num_threads());
        let writer = Writer::open(folder, contents, kept, Some(&machine))?;

        let counter = Counter::start(writer.stored.len, writer.plan.share(), progress);
        let schedule = Schedule::new(&writer.plan, &writer.stored, self.design.seed);
        let schedule = Mutex::new(schedule);
        let ends = rayon::broadcast(|_| {
            let mut stopwatch = Stopwatch::default();
            for id in std::iter::from_fn(|| locked(&schedule).next()) {
                let solver = &self.solvers[id.setting as usize];
                let record = &writer.contents.puzzles[id.puzzle as usize];
                let task = writer.contents.task(id, cancel);
                let mut outcome = stopwatch.run(solver, record.puzzle(), task);
                // Cancelling may have cut it short.
                RunError::check(cancel)?;
                record.check_claim(&mut outcome);
                writer.store(id, task.seed, &machine, &outcome)?;
                counter.add(writer.contents.key_of(id).solver, &outcome);
            }
            Ok(())
        });
        ends.into_iter().collect::<Result<(), RunError>>()?;
        let (_lock, mut contents) = writer.finish()?;
        let unrepeatable = self.check_repeats(&mut contents, out, cancel)?;
        if options.shard.is_some() {
            self.probe(&mut contents, cancel)?;
        }
        contents.manifest.write(out)?;
        Ok([counter.warnings(), unrepeatable].concat())
    }

    /// What the folder will say of the experiment. That takes each puzzle's ground truth, which
    /// is searched for unless the folder has it already.
    pub(super) fn contents(&self, out: &Path, options: &RunOptions) -> Result<Contents, RunError> {
        // What is wrong with that folder is reported when it is opened.
        let earlier = (!options.fresh).then(|| Contents::read(out).ok()).flatten();
        let complete = |(record, named): (&mut PuzzleRecord, &NamedPuzzle)| {
            RunError::check(&options.cancel)?;
            match earlier.as_ref().and_then(|it| it.puzzle_named(&named.name)) {
                Some(stored) if stored.content() == record.content() => {
                    record.continue_from(stored)
                }
                _ => record.learn(&truth_of(named)?),
            }
            Ok(())
        };
        let mut puzzles: Vec<_> = self.puzzles.par_iter().map(PuzzleRecord::new).collect();
        let completed = puzzles.par_iter_mut().zip(&self.puzzles).map(complete);
        match completed.find_map_first(Result::err) {
            Some(error) => Err(error),
            None => Ok(Contents::new(self.design.clone(), options.shard, puzzles)),
        }
    }
}

pub(super) fn truth_of(NamedPuzzle { name, puzzle, .. }: &NamedPuzzle) -> Result<Truth, RunError> {
    match exact::ground_truth(puzzle) {
        Truth::NoSolution => Err(RunError::Unsolvable(match puzzle.flaw() {
            Some(flaw) => format!("puzzle {name} has no solution: {flaw}"),
            None => format!("puzzle {name} has no solution"),
        })),
        truth => Ok(truth),
    }
}

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Counts the trials that end on any thread, and shows the progress.
pub(super) struct Counter<'a> {
    start: Progress,
    done: AtomicU64,
    show: &'a (dyn Fn(Progress) + Sync),
    /// For each label whose solver misbehaved, how often, and one of the reasons.
    faults: Mutex<BTreeMap<String, (u64, String)>>,
}

impl<'a> Counter<'a> {
    pub fn start(resumed: u64, planned: u64, show: &'a (dyn Fn(Progress) + Sync)) -> Self {
        let start = Progress {
            resumed,
            done: resumed,
            planned,
        };
        show(start);
        Self {
            start,
            done: resumed.into(),
            show,
            faults: Mutex::default(),
        }
    }

    pub fn advance(&self) {
        let done = (self.done.fetch_add(1, Ordering::Relaxed) + 1).min(self.start.planned);
        (self.show)(Progress { done, ..self.start });
    }

    pub fn add(&self, label: &str, outcome: &Outcome) {
        if let Some(fault) = outcome.fault.clone() {
            locked(&self.faults)
                .entry(label.to_owned())
                .or_insert((0, fault))
                .0 += 1;
        }
        self.advance();
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |(label, (count, example)): (_, &(u64, _))| {
            let trials = counted(*count, "trial");
            format!("{trials} of {label} ended in an error; in one, {example}")
        };
        locked(&self.faults).iter().map(warning).collect()
    }
}
