//! Running the trials that a results folder lacks.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Experiment;
use crate::exact::{self, Truth};
use crate::formats::NamedPuzzle;
use crate::model;
use crate::results::{
    Contents, Folder, Machine, PuzzleRecord, Rows, Seeds, Shard, StoreError, TrialId, Writer,
};

/// An experiment with its ground truth.
pub(crate) struct Run<'a> {
    experiment: &'a Experiment,
    contents: Contents,
}

/// An experiment refuses a puzzle that no solver could solve.
#[derive(Debug, thiserror::Error)]
#[error("puzzle {name} has no solution{reason}; correct it or remove it")]
pub(crate) struct Unsolvable {
    name: String,
    reason: String,
}

/// A run whose folder is open, with what is already there accounted for.
pub(crate) struct OpenRun<'a> {
    experiment: &'a Experiment,
    writer: Writer,
    machine: Machine,
}

/// For each label whose solver misbehaved, how often, and one of the reasons.
pub(crate) type Faults = BTreeMap<String, (u64, String)>;

impl<'a> Run<'a> {
    /// Finds each puzzle's ground truth, on the threads of the current rayon pool, unless the
    /// results in `earlier` have it already.
    pub fn prepare(
        experiment: &'a Experiment,
        shard: Option<Shard>,
        earlier: Option<&Path>,
    ) -> Result<Self, Unsolvable> {
        // What is wrong with that folder is reported when it is opened.
        let earlier = earlier.and_then(|path| Contents::read(path).ok());
        let record = |named: &NamedPuzzle| {
            if let Some(stored) = earlier
                .as_ref()
                .and_then(|earlier| earlier.record_of(named))
            {
                return Ok(stored.clone());
            }
            match exact::ground_truth(&named.puzzle) {
                Truth::NoSolution => Err(Unsolvable {
                    name: named.name.clone(),
                    reason: named
                        .puzzle
                        .flaw()
                        .map(|flaw| format!(": {flaw}"))
                        .unwrap_or_default(),
                }),
                truth => Ok(PuzzleRecord::new(named, &truth)),
            }
        };
        // In order, so that the error is always that of the first such puzzle.
        let records: Vec<_> = experiment.puzzles.par_iter().map(record).collect();
        let puzzles = records.into_iter().collect::<Result<_, _>>()?;
        Ok(Self {
            experiment,
            contents: Contents::new(experiment.design.clone(), shard, puzzles),
        })
    }

    /// The trials that the folder at `path` already holds, after the checks that resuming makes.
    /// Nothing is written.
    pub fn already_done(&self, path: &Path) -> Result<u64, StoreError> {
        self.contents.count_resumable(path)
    }

    pub fn open(mut self, folder: &Folder) -> Result<OpenRun<'a>, StoreError> {
        let machine = Machine::this_one(rayon::current_num_threads());
        self.contents.manifest.machines.push(machine.clone());
        Ok(OpenRun {
            experiment: self.experiment,
            writer: Writer::open(folder, self.contents)?,
            machine,
        })
    }
}

impl OpenRun<'_> {
    /// The trials stored before this run.
    pub fn done(&self) -> u64 {
        self.writer.stored.len
    }

    /// The trials that the folder will hold in the end.
    pub fn planned(&self) -> u64 {
        self.writer.plan.share()
    }

    /// Runs what is missing on every thread of the current rayon pool, calling `progress` as
    /// each trial is stored.
    pub fn finish(self, progress: impl Fn() + Sync) -> Result<Faults, StoreError> {
        let Self {
            experiment,
            writer,
            machine,
        } = self;
        let (design, plan) = (&experiment.design, &writer.plan);
        let seeds: Vec<_> = writer
            .contents
            .puzzles
            .iter()
            .map(|puzzle| Seeds::new(design.seed, puzzle))
            .collect();
        let (next_turn, faults) = (AtomicU64::new(0), Mutex::new(Faults::new()));

        let run_trial = |id: TrialId, rows: &mut Rows| {
            let puzzle = &experiment.puzzles[id.puzzle as usize].puzzle;
            let seed = seeds[id.puzzle as usize].of(id.replicate);
            let mut outcome = experiment.solvers[id.setting as usize].run(
                puzzle,
                seed,
                design.budget,
                design.log,
            );
            if let (Some(fault), Ok(mut faults)) = (outcome.fault.take(), faults.lock()) {
                faults
                    .entry(design.settings[id.setting as usize].label.clone())
                    .or_insert((0, fault))
                    .0 += 1;
            }
            writer.format(
                id,
                seed,
                &machine,
                &outcome,
                &puzzle.grid_text(&outcome.grid),
                rows,
            );
            writer.append(id, rows)
        };
        let ends = rayon::broadcast(|_| {
            let mut rows = Rows::default();
            loop {
                let turn = next_turn.fetch_add(1, Ordering::Relaxed);
                if turn >= plan.total() {
                    return Ok(());
                }
                let id = plan.trial(turn);
                if plan.includes(id) && !writer.stored.contains(turn) {
                    run_trial(id, &mut rows)?;
                    progress();
                    model::wait_for_stragglers();
                }
            }
        });
        ends.into_iter().collect::<Result<(), StoreError>>()?;
        writer.finish()?;
        Ok(faults.into_inner().unwrap_or_default())
    }
}
