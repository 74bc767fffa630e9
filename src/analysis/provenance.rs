//! How a setting was measured, and so how far its costs can be trusted.

use crate::harness::Origin;
use crate::results::{Measure, Results, Setting, TrialRecord, by_puzzle};
use crate::search::{Counted, SAMPLING, Stop};

/// Replicates that agree against these odds do not do so by chance.
const COINCIDENCE: f64 = 1e4;
/// Copies of one solver differ in time by this factor within a run, with their places in memory.
pub(super) const DRIFT_IN_A_RUN: f64 = 1.05;
/// CPU time itself stretches by nearly this factor while another program shares the core. That
/// can last for a whole run, so no interval from within the runs can see it.
pub(crate) const DRIFT_BETWEEN_RUNS: f64 = 1.75;

/// A setting, and what its trials show of how it was measured.
#[derive(Clone, Copy)]
pub(crate) struct Provenance<'a> {
    pub setting: &'a Setting,
    /// The weakest word on which its counts rest.
    pub counted: Counted,
    is_timed: bool,
    /// The run in which its trials began, if that is known.
    pub(super) run: Option<usize>,
    machines: &'a [String],
    pub flaw: Option<Flaw>,
}

/// Why a setting's trials are not the independent, seeded draws that every test assumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    DoesNotRepeat,
    IdenticalReplicates,
}

impl<'a> Provenance<'a> {
    pub fn of(results: &'a Results, index: usize) -> Self {
        let (setting, trials) = (&results.design().settings[index], results.trials_of(index));
        let may_ignore_seeds = setting.origin != Origin::Compiled && setting.family == SAMPLING;
        let mut runs = results.manifest().runs.iter();
        Self {
            setting,
            counted: counted(setting, trials),
            is_timed: results.is_timed[index],
            run: runs.position(|run| run.added.contains(&setting.label)),
            machines: &results.machines,
            flaw: match setting.repeats {
                Some(false) => Some(Flaw::DoesNotRepeat),
                _ if may_ignore_seeds && are_identical(trials) => Some(Flaw::IdenticalReplicates),
                _ => None,
            },
        }
    }

    pub fn has(&self, measure: Measure) -> bool {
        match measure {
            Measure::Evaluations => self.counted != Counted::None,
            Measure::Iterations => true,
            Measure::Seconds => self.is_timed,
        }
    }

    /// The factor between their times that may be the machine's doing.
    pub(super) fn drift(&self, other: &Self) -> f64 {
        if self.run == other.run {
            DRIFT_IN_A_RUN
        } else if self.machines.len() == 1 && self.machines == other.machines {
            DRIFT_BETWEEN_RUNS
        } else {
            f64::INFINITY
        }
    }

    pub fn is_trusted(&self) -> bool {
        self.setting.is_trusted(self.counted)
    }
}

/// A trial that is cut off may lose its count, and is charged a whole budget. So a setting has no
/// count only if a success lacks one, or all of its trials do.
fn counted(setting: &Setting, trials: &[TrialRecord]) -> Counted {
    let telling = (trials.iter()).filter(|trial| trial.solved() || trial.counted != Counted::None);
    let has_only_errors = || trials.iter().all(|trial| trial.stop == Stop::Error);
    match telling.map(|trial| trial.counted).max() {
        Some(counted) => counted,
        None if setting.counts_evaluations && has_only_errors() => Counted::Bench,
        None => Counted::None,
    }
}

/// What two runs of one trial share.
pub(super) fn ending(trial: &TrialRecord) -> (Stop, u64, u32) {
    (trial.stop, trial.evaluations, trial.best_fitness)
}

/// Whether the replicates of every puzzle ended alike, beyond what short searches do by chance.
fn are_identical(trials: &[TrialRecord]) -> bool {
    let mut pairs = by_puzzle(trials).flat_map(|own| own.windows(2));
    let solved = pairs.clone().filter(|pair| pair[0].solved());
    let odds = solved.map(|pair| pair[0].evaluations.max(1) as f64);
    pairs.all(|pair| ending(&pair[0]) == ending(&pair[1])) && odds.product::<f64>() > COINCIDENCE
}

/// Whether an evaluation is the same work for all of these, on a word that can be trusted.
pub(crate) fn count_alike<'a>(mut settings: impl Iterator<Item = &'a Provenance<'a>>) -> bool {
    let mut first = None;
    settings.all(|each| {
        let work = (&each.setting.family, each.setting.propagates());
        each.is_trusted() && *first.get_or_insert(work) == work
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replicates_are_identical_only_beyond_chance() {
        let trials = |spent: &[u64]| -> Vec<_> {
            let solved = |&spent| TrialRecord::example(true, spent);
            spent.iter().map(solved).collect()
        };
        assert!(are_identical(&trials(&[900, 900, 900])));
        assert!(!are_identical(&trials(&[900, 900, 900, 901])));
        assert!(!are_identical(&trials(&[1; 50])) && !are_identical(&trials(&[12, 12])));
        assert!(!are_identical(&[TrialRecord::example(false, 9000); 9]));
    }
}
