//! Running stored trials again and comparing the rows, on which verifying and resuming both rest.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::runner::RunError;
use crate::budget::Cancel;
use crate::harness::{Configured, Origin};
use crate::results::{Contents, Digest, TrialRecord, TrialSet};
use crate::rng::Rng;
use crate::search::{Counted, Stop};

/// A sample of a setting's trials has at least this many.
const LEAST_SAMPLE: usize = 3;

/// The means to run a folder's trials again.
pub(super) struct Rerun<'a> {
    pub folder: &'a Path,
    pub contents: &'a Contents,
    /// Those of the settings that are to be checked.
    pub solvers: BTreeMap<usize, Configured>,
    pub cancel: &'a Cancel,
    /// Whether to use another process than the first run did, where there is a choice.
    pub is_elsewhere: bool,
}

/// A trial that did not give its stored rows.
pub(super) struct Mismatch {
    pub trial: TrialRecord,
    pub difference: String,
    again: Digest,
}

impl Rerun<'_> {
    /// Whether a trial would end where it did. One that ran out of time does if the bench can stop
    /// its solver at the same count.
    pub fn can_repeat(&self, trial: &TrialRecord) -> bool {
        let solver = &self.solvers[&trial.setting()];
        let can_be_cut = solver.counts_evaluations() && !solver.is_complete();
        let has_count = trial.counted != Counted::None && trial.evaluations > 1;
        trial.stop != Stop::Seconds
            || (can_be_cut && has_count)
            || solver.method().origin() == Origin::Answers
    }

    /// Runs these trials on the current pool, and gives those that differ. `after` is called after
    /// each with whether it did, and says whether to go on.
    pub fn compare(
        &self,
        trials: &[TrialRecord],
        after: impl Fn(bool) -> bool + Sync,
    ) -> Result<Vec<Mismatch>, RunError> {
        if trials.is_empty() {
            return Ok(Vec::new());
        }
        let (mut wanted, enough) = (TrialSet::empty(&self.contents.plan()), Cancel::default());
        for trial in trials {
            wanted.insert(trial.id);
        }
        let stored = self.contents.digests(self.folder, &wanted)?;
        let compare = |&trial: &TrialRecord| {
            if enough.is_requested() {
                return Ok(None);
            }
            let again = self.run(trial)?;
            let difference = stored
                .get(&trial.id)
                .and_then(|row| row.difference_to(&again));
            if !after(difference.is_some()) {
                enough.request();
            }
            Ok(difference.map(|difference| Mismatch {
                trial,
                difference,
                again,
            }))
        };
        let compared = trials.par_iter().with_max_len(1).map(compare);
        compared.filter_map(Result::transpose).collect()
    }

    /// Whether a trial that differs from its row at least agrees with itself.
    pub fn repeats(&self, mismatch: &Mismatch) -> Result<bool, RunError> {
        let third = self.run(mismatch.trial)?;
        Ok(mismatch.again.difference_to(&third).is_none())
    }

    fn run(&self, trial: TrialRecord) -> Result<Digest, RunError> {
        let record = &self.contents.puzzles[trial.puzzle()];
        let mut task = self.contents.task(trial.id, self.cancel);
        task.is_elsewhere = self.is_elsewhere;
        let task = task.again(trial.stop, trial.evaluations);
        let mut outcome = self.solvers[&trial.setting()].perform(record.puzzle(), task);
        record.check_claim(&mut outcome);
        RunError::check(self.cancel).map(|()| Digest::of(&outcome, record.puzzle()))
    }
}

/// One in so many of these trials: the longest, which alone reaches what a solver does late, and
/// others at random.
pub(super) fn sample(
    mut trials: Vec<TrialRecord>,
    one_in: usize,
    rng: &mut Rng,
) -> Vec<TrialRecord> {
    rng.shuffle(&mut trials);
    let length = |trial: &TrialRecord| (trial.evaluations, trial.cpu_seconds.to_bits());
    if let Some(longest) = (0..trials.len()).max_by_key(|&place| length(&trials[place])) {
        trials.swap(0, longest);
    }
    trials.truncate(LEAST_SAMPLE.max(trials.len() / one_in));
    trials
}
