//! All that can be checked of stored trials without running them.

use std::collections::BTreeMap;

use super::error::StoreError;
use super::plan::{Seeds, TrialId, TrialSet};
use super::puzzles::PuzzleRecord;
use super::reader::Results;
use super::rows::TrialRow;
use super::survey::Keep;
use crate::harness::Origin;
use crate::search::{Counted, Scoring, Stop};
use crate::spec::Design;

impl Results {
    /// What is wrong with each trial whose rows cannot be true.
    pub(crate) fn audit(&self) -> Result<BTreeMap<TrialId, &'static str>, StoreError> {
        let (contents, design) = (self.contents(), self.design());
        let (mut faults, mut last) = (BTreeMap::new(), None::<(usize, Seeds, Scoring)>);
        contents.for_each_trial(self.folder(), |trial, row, _| {
            let record = &self.puzzles()[trial.puzzle()];
            last.take_if(|(puzzle, ..)| *puzzle != trial.puzzle());
            let (_, seeds, scoring) = last.get_or_insert_with(|| {
                (
                    trial.puzzle(),
                    Seeds::new(design.seed, record),
                    Scoring::new(record.puzzle()),
                )
            });
            let origin = design.settings[trial.setting()].origin;
            let fault = (row.seed != seeds.of(trial.replicate()))
                .then_some("its seed is not the one that the experiment gives it")
                .or_else(|| fault_in_grid(row, record, scoring))
                .or_else(|| fault_in_count(row, design, origin));
            faults.extend(fault.map(|fault| (trial.id, fault)));
            Ok(())
        })?;
        let whole = contents
            .read_logs(self.folder(), self.manifest().clone(), Keep::All)?
            .trials;
        let mut traced = TrialSet::empty(&contents.plan());
        self.for_each_trace(|trial, trace| {
            let is_sound = trace.is_sorted_by(|one, next| {
                one.best_fitness >= next.best_fitness && one.iterations <= next.iterations
            });
            if is_sound
                && trace
                    .last()
                    .is_some_and(|end| end.iterations == trial.iterations)
            {
                traced.insert(trial.id);
            }
        })?;
        for trial in self.trials() {
            if !whole.contains(trial.id) {
                faults
                    .entry(trial.id)
                    .or_insert("its other rows are not as many as log_rows says");
            } else if design.log.traces && !traced.contains(trial.id) {
                faults
                    .entry(trial.id)
                    .or_insert("its trace does not lead to its row");
            }
        }
        Ok(faults)
    }
}

fn fault_in_grid(
    row: &TrialRow<'_>,
    record: &PuzzleRecord,
    scoring: &Scoring,
) -> Option<&'static str> {
    let grid = record.parse_grid(row.grid)?;
    let is_smallest =
        (!record.smallest.is_empty()).then(|| row.solved.0 && row.grid == record.smallest);
    if !grid.extends(record.puzzle().givens()) {
        Some("its grid changes a given")
    } else if scoring.fitness(grid.cells()) != row.best_fitness {
        Some("best_fitness is not the fitness of its grid")
    } else if row.is_smallest.map(|flag| flag.0) != is_smallest {
        Some("is_smallest is not true of its grid")
    } else {
        None
    }
}

fn fault_in_count(row: &TrialRow<'_>, design: &Design, origin: Origin) -> Option<&'static str> {
    let budget = design.budget;
    let is_by_the_bench = row.counted == Some(Counted::Bench);
    if is_by_the_bench && matches!(origin, Origin::Program | Origin::Answers) {
        Some("the bench cannot have counted its evaluations")
    } else if budget.evaluations.is_some() && row.evaluations > budget.evaluations {
        Some("its evaluations are over the budget")
    } else if row.stop == Stop::Evaluations && row.evaluations != budget.evaluations {
        Some("it stopped for lack of evaluations without having used them")
    } else if row.stop == Stop::Seconds && budget.seconds.is_none() {
        Some("it ran out of time, which had no limit")
    } else {
        None
    }
}
