//! Running stored trials again and comparing the rows, on which verifying and resuming both rest.

use std::path::Path;

use rayon::prelude::*;

use super::runner::RunError;
use crate::budget::Cancel;
use crate::harness::{Configured, Origin, Task};
use crate::results::{Contents, Digest, Seeds, TrialId, TrialRecord, TrialSet};
use crate::rng::Rng;
use crate::search::{Counted, Stop};

/// The means to run a folder's trials again.
pub(super) struct Rerun<'a> {
    pub folder: &'a Path,
    pub contents: &'a Contents,
    pub cancel: &'a Cancel,
    /// Whether to use another process than the first run did, where there is a choice.
    pub is_elsewhere: bool,
}

/// A stored trial, and the solver that should repeat it.
pub(super) type Pick<'a> = (&'a Configured, TrialRecord);

/// A trial that did not give its stored rows.
pub(super) struct Mismatch<'a> {
    pub pick: Pick<'a>,
    pub difference: String,
    again: Digest,
}

impl Rerun<'_> {
    /// Runs these trials on the current pool, and gives those that differ. `after` is called after
    /// each with whether it did, and says whether to go on.
    pub fn compare<'a>(
        &self,
        picks: &[Pick<'a>],
        after: impl Fn(bool) -> bool + Sync,
    ) -> Result<Vec<Mismatch<'a>>, RunError> {
        if picks.is_empty() {
            return Ok(Vec::new());
        }
        let mut wanted = TrialSet::empty(&self.contents.plan());
        for (_, trial) in picks {
            wanted.insert(trial.id);
        }
        let (stored, enough) = (
            self.contents.digests(self.folder, &wanted)?,
            Cancel::default(),
        );
        let compare = |&pick: &Pick<'a>| {
            if enough.is_requested() {
                return Ok(None);
            }
            let again = self.run(pick)?;
            let difference = stored
                .get(&pick.1.id)
                .and_then(|row| row.difference_to(&again));
            if !after(difference.is_some()) {
                enough.request();
            }
            Ok(difference.map(|difference| Mismatch {
                pick,
                difference,
                again,
            }))
        };
        let compared = picks.par_iter().with_max_len(1).map(compare);
        compared.filter_map(Result::transpose).collect()
    }

    /// Whether a trial that differs from its row at least agrees with itself.
    pub fn repeats(&self, mismatch: &Mismatch<'_>) -> Result<bool, RunError> {
        Ok(mismatch
            .again
            .difference_to(&self.run(mismatch.pick)?)
            .is_none())
    }

    /// Such as `replicate 3 of sa on easy.txt:1`.
    pub fn name(&self, id: TrialId) -> String {
        let label = &self.contents.design().settings[id.setting as usize].label;
        let puzzle = &self.contents.puzzles[id.puzzle as usize].name;
        format!("replicate {} of {label} on {puzzle}", id.replicate)
    }

    fn run(&self, (solver, trial): Pick<'_>) -> Result<Digest, RunError> {
        let (design, record) = (
            self.contents.design(),
            &self.contents.puzzles[trial.puzzle()],
        );
        let seed = Seeds::new(design.seed, record).of(trial.replicate());
        let task = Task {
            is_elsewhere: self.is_elsewhere,
            trial: Some((&record.name, trial.replicate())),
            cancel: Some(self.cancel),
            ..Task::new(seed, design.budget, design.log).again(trial.stop, trial.evaluations)
        };
        let mut outcome = solver.perform(record.puzzle(), task);
        record.check_claim(&mut outcome);
        RunError::check(self.cancel).map(|()| Digest::of(&outcome, record.puzzle()))
    }
}

/// Whether a trial would end where it did. One that ran out of time does if the bench can stop
/// its solver at the same count.
pub(super) fn can_be_rerun(solver: &Configured, trial: &TrialRecord) -> bool {
    let can_be_cut = solver.counts_evaluations() && !solver.is_complete();
    let has_count = trial.counted != Counted::None && trial.evaluations > 1;
    trial.stop != Stop::Seconds
        || (can_be_cut && has_count)
        || solver.method().origin() == Origin::Answers
}

/// `count` of these trials: the longest, which alone reaches what a solver does late, and others at random.
pub(super) fn choose(trials: &[TrialRecord], count: usize, rng: &mut Rng) -> Vec<TrialRecord> {
    let mut trials = trials.to_vec();
    rng.shuffle(&mut trials);
    let length = |trial: &TrialRecord| (trial.evaluations, trial.cpu_seconds.to_bits());
    if let Some(longest) = (0..trials.len()).max_by_key(|&place| length(&trials[place])) {
        trials.swap(0, longest);
    }
    trials.truncate(count);
    trials
}
