//! The trials on one side of a comparison, and how far their costs can be trusted.

use std::borrow::Cow;

use itertools::iproduct;

use super::contrast::{DRIFT_BETWEEN_RUNS, DRIFT_IN_A_RUN};
use super::interval::{Interval, MIN_SAMPLE};
use crate::harness::Origin;
use crate::results::{
    Limits, Measure, Results, Setting, Totals, TrialRecord, by_puzzle, geometric_mean,
};
use crate::search::{Counted, SAMPLING, Stop};

/// Replicates that agree against these odds do not do so by chance.
const COINCIDENCE: f64 = 1e4;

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
        Self {
            setting,
            counted: counted(setting, trials),
            is_timed: results.is_timed[index],
            run: (results.manifest().runs.iter())
                .position(|run| run.added.contains(&setting.label)),
            machines: &results.machines,
            flaw: match setting.repeats {
                Some(false) => Some(Flaw::DoesNotRepeat),
                _ => {
                    (may_ignore_seeds && are_identical(trials)).then_some(Flaw::IdenticalReplicates)
                }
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
    fn drift(&self, other: &Self) -> f64 {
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

/// Whether the replicates of every puzzle ended alike, beyond what short searches do by chance.
fn are_identical(trials: &[TrialRecord]) -> bool {
    let ending = |trial: &TrialRecord| (trial.stop, trial.evaluations, trial.best_fitness);
    let mut pairs = by_puzzle(trials).flat_map(|own| own.windows(2));
    let solved = pairs.clone().filter(|pair| pair[0].solved());
    let odds: f64 = solved
        .map(|pair| pair[0].evaluations.max(1) as f64)
        .product();
    pairs.all(|pair| ending(&pair[0]) == ending(&pair[1])) && odds > COINCIDENCE
}

/// Whether an evaluation is the same work for all of these, on a word that can be trusted.
pub(crate) fn count_alike<'a>(settings: impl IntoIterator<Item = &'a Provenance<'a>>) -> bool {
    let mut first = None;
    settings.into_iter().all(|each| {
        let work = (&each.setting.family, each.setting.propagates());
        each.is_trusted() && *first.get_or_insert(work) == work
    })
}

/// The geometric mean over puzzles of each one's capped ERT. It is NaN if the cost was not measured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Typical {
    pub value: f64,
    pub interval: Option<Interval>,
    pub puzzles: usize,
    /// The puzzles that met the cap.
    pub capped: usize,
}

/// The trials of one setting, or of several pooled.
pub(crate) struct Side<'a> {
    pub settings: Vec<Provenance<'a>>,
    /// In order of puzzle.
    pub trials: Cow<'a, [TrialRecord]>,
    pub limits: Limits,
}

impl<'a> Side<'a> {
    pub fn new(
        settings: Vec<Provenance<'a>>,
        trials: impl Into<Cow<'a, [TrialRecord]>>,
        limits: Limits,
    ) -> Self {
        let lacking = (Measure::ALL.into_iter())
            .filter(|&measure| !settings.iter().all(|each| each.has(measure)));
        Self {
            limits: lacking.fold(limits, Limits::without),
            settings,
            trials: trials.into(),
        }
    }

    /// The factor by which a cost may differ from another side's through the machine alone: if they
    /// had been run together, and as they were.
    pub fn margins(&self, other: &Self, measure: Measure) -> [f64; 2] {
        let drifts = iproduct!(&self.settings, &other.settings).map(|(a, b)| a.drift(b));
        match measure {
            Measure::Seconds => [DRIFT_IN_A_RUN, drifts.fold(DRIFT_IN_A_RUN, f64::max)],
            _ => [1.0; 2],
        }
    }

    pub fn is_flawed(&self) -> bool {
        self.settings.iter().any(|each| each.flaw.is_some())
    }

    pub fn totals(&self) -> Totals {
        self.limits.totals(&*self.trials)
    }

    pub fn typical(&self, measure: Measure) -> Typical {
        typical(&self.trials, measure, self.limits)
    }
}

pub(super) fn typical(trials: &[TrialRecord], measure: Measure, limits: Limits) -> Typical {
    let erts: Vec<_> = limits.erts(trials, measure).collect();
    let capped = (erts.iter().filter(|&&ert| ert == limits.cap(measure))).count();
    let interval = match erts.len() {
        _ if !limits.has(measure) => None,
        1 => ert_interval(trials, measure, limits).map(|Interval { low, high }| Interval {
            low: limits.capped(low, measure),
            high: limits.capped(high, measure),
        }),
        puzzles if are_enough(puzzles - capped, puzzles) => Interval::geometric(&erts),
        _ => None,
    };
    Typical {
        value: geometric_mean(&erts),
        interval,
        puzzles: erts.len(),
        capped,
    }
}

/// A puzzle at the cap says nothing of the spread. When most are, Student's t needs several others.
pub(super) fn are_enough(uncapped: usize, puzzles: usize) -> bool {
    2 * uncapped >= puzzles || uncapped >= MIN_SAMPLE
}

/// The interval of these trials' pooled ERT.
pub(super) fn ert_interval(
    trials: &[TrialRecord],
    measure: Measure,
    limits: Limits,
) -> Option<Interval> {
    let spent = |trial: &TrialRecord| (limits.charge(trial, measure), f64::from(trial.solved()));
    Interval::ert(trials.iter().map(spent))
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
