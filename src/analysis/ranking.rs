//! The settings of a results folder, best first. The other statistics start from this.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;

use super::contrast::Contrast;
use super::convergence::Convergence;
use super::features::Features;
use super::friedman::Friedman;
use super::side::{Provenance, Side, Typical, count_alike};
use crate::results::{
    Cost, Limits, Results, StoreError, Totals, TrialRecord, by_puzzle, geometric_mean,
};

/// The statistics of a results folder.
pub(crate) struct Analysis<'a> {
    pub results: &'a Results,
    pub cost: Cost,
    /// The settings that have trials, best first.
    pub ranking: Vec<Standing>,
    /// The puzzles that have trials, without copies. A copy gets the same seeds and so the same
    /// trials, which are no new evidence.
    pub puzzles: Vec<usize>,
    /// For each setting.
    pub provenance: Vec<Provenance<'a>>,
    /// For each puzzle, the first that has its content.
    pub(super) originals: Vec<usize>,
    limits: Limits,
    /// These two take long, so they are found once, when they are first needed.
    convergence: Mutex<Option<Arc<Convergence>>>,
    features: OnceLock<Vec<(usize, Features)>>,
}

/// What one setting did.
pub(crate) struct Standing {
    /// An index into the design's settings.
    pub setting: usize,
    pub totals: Totals,
    /// For each puzzle on which it has trials, in order, that puzzle's index and their totals.
    pub by_puzzle: Vec<(usize, Totals)>,
    pub(super) limits: Limits,
    evaluations: Typical,
    seconds: Typical,
}

impl Standing {
    pub fn typical(&self, cost: Cost) -> Typical {
        match cost {
            Cost::Evaluations => self.evaluations,
            Cost::Seconds => self.seconds,
        }
    }

    pub fn on(&self, puzzle: usize) -> Option<Totals> {
        let place = (self.by_puzzle).binary_search_by_key(&puzzle, |&(puzzle, _)| puzzle);
        Some(self.by_puzzle[place.ok()?].1)
    }

    /// Its ERT on a puzzle, as that counts in its typical ERT.
    pub fn capped_ert(&self, puzzle: usize, cost: Cost) -> Option<f64> {
        Some(self.limits.capped(self.on(puzzle)?.ert(cost), cost.into()))
    }

    /// By typical ERT, which one that lacks the cost does not have; then by success and fitness.
    fn order(&self, other: &Self, cost: Cost) -> std::cmp::Ordering {
        let key = |standing: &Self| {
            let (totals, typical) = (standing.totals, standing.typical(cost).value);
            let has_ert = totals.solved > 0 && !typical.is_nan();
            let typical = if has_ert { typical } else { f64::INFINITY };
            [typical, -totals.success_rate(), totals.mean_fitness()]
        };
        key(self)
            .partial_cmp(&key(other))
            .expect("no part of the key is NaN")
    }
}

impl<'a> Analysis<'a> {
    /// The settings must have run the same puzzles, as they have after [`Results::keep_common`].
    /// Without a `cost`, it is the experiment's choice, or evaluations if they are fair, or time.
    pub fn new(results: &'a Results, cost: Option<Cost>) -> Self {
        let design = results.design();
        let mut firsts = HashMap::with_capacity(results.puzzles().len());
        let puzzles = results.puzzles().iter().enumerate();
        let originals =
            puzzles.map(|(index, puzzle)| *firsts.entry(puzzle.content()).or_insert(index));
        let settings = 0..design.settings.len();
        let mut analysis = Self {
            results,
            cost: Cost::Seconds,
            ranking: Vec::new(),
            puzzles: Vec::new(),
            provenance: (settings.clone().map(|index| Provenance::of(results, index))).collect(),
            originals: originals.collect(),
            convergence: Mutex::default(),
            features: OnceLock::new(),
            limits: Limits::new(design.budget, results.trials().iter()),
        };
        let any = (results.trials().first()).map_or(0, TrialRecord::setting);
        analysis.puzzles = analysis.without_copies(analysis.puzzles_of(any));
        let standings = settings
            .into_par_iter()
            .filter_map(|setting| analysis.standing(setting));
        analysis.ranking = standings.collect();
        analysis.cost = match cost.or(design.rank_by_is_given.then_some(design.rank_by)) {
            Some(cost) => cost,
            None if analysis.is_fair(Cost::Evaluations) => Cost::Evaluations,
            None => Cost::Seconds,
        };
        analysis.ranking.sort_by(|a, b| a.order(b, analysis.cost));
        analysis
    }

    fn standing(&self, setting: usize) -> Option<Standing> {
        let trials = Some(self.results.trials_of(setting)).filter(|trials| !trials.is_empty())?;
        let side = self.side(&[setting], &self.puzzles);
        let on_puzzle = |own: &[TrialRecord]| (own[0].puzzle(), side.limits.totals(own));
        Some(Standing {
            setting,
            totals: side.limits.totals(trials),
            by_puzzle: by_puzzle(trials).map(on_puzzle).collect(),
            limits: side.limits,
            evaluations: side.typical(Cost::Evaluations.into()),
            seconds: side.typical(Cost::Seconds.into()),
        })
    }

    fn puzzles_of(&self, setting: usize) -> impl Iterator<Item = usize> {
        by_puzzle(self.results.trials_of(setting)).map(|trials| trials[0].puzzle())
    }

    pub(super) fn without_copies(&self, puzzles: impl Iterator<Item = usize>) -> Vec<usize> {
        puzzles
            .unique_by(|&puzzle| self.originals[puzzle])
            .collect()
    }

    /// The trials of some settings on some puzzles.
    pub fn side(&self, settings: &[usize], puzzles: &[usize]) -> Side<'a> {
        let on_puzzle = |&puzzle| {
            (settings.iter()).flat_map(move |&setting| self.results.trials_on(setting, puzzle))
        };
        let ran = settings
            .iter()
            .filter(|&&setting| !self.results.trials_of(setting).is_empty());
        let trials = match settings {
            // This is the usual case, in which a million trials need not be copied.
            &[only] if self.puzzles_of(only).eq(puzzles.iter().copied()) => {
                Cow::from(self.results.trials_of(only))
            }
            _ => puzzles.iter().flat_map(on_puzzle).copied().collect(),
        };
        Side::new(
            ran.map(|&setting| self.provenance[setting]).collect(),
            trials,
            self.limits,
        )
    }

    /// The typical ERT of some settings, pooled, on some puzzles. `None` if they have no trials there.
    pub fn typical(&self, settings: &[usize], puzzles: &[usize], cost: Cost) -> Option<Typical> {
        let side = self.side(settings, &self.without_copies(puzzles.iter().copied()));
        (!side.trials.is_empty()).then(|| side.typical(cost.into()))
    }

    /// The most that one puzzle's ERT counts as.
    pub fn cap(&self, cost: Cost) -> f64 {
        self.limits.cap(cost.into())
    }

    /// Whether a setting's trials were measured in a cost.
    pub fn has(&self, setting: usize, cost: Cost) -> bool {
        self.provenance[setting].has(cost.into())
    }

    /// Whether a cost means the same for all the ranked settings.
    pub fn is_fair(&self, cost: Cost) -> bool {
        let ranked = self
            .ranking
            .iter()
            .map(|standing| &self.provenance[standing.setting]);
        cost == Cost::Seconds || count_alike(ranked)
    }

    pub fn convergence(&self) -> Result<Arc<Convergence>, StoreError> {
        let mut found = self
            .convergence
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        match &*found {
            Some(convergence) => Ok(convergence.clone()),
            None => Ok(found
                .insert(Convergence::gather(self.results)?.into())
                .clone()),
        }
    }

    pub fn features(&self) -> &[(usize, Features)] {
        self.features.get_or_init(|| self.measure_features())
    }

    pub fn label(&self, standing: &Standing) -> &'a str {
        self.results.label(standing.setting)
    }

    /// The standings in the order of the experiment file.
    pub fn in_file_order(&self) -> Vec<&Standing> {
        (self
            .ranking
            .iter()
            .sorted_by_key(|standing| standing.setting))
        .collect()
    }

    /// The leader on a cost, and each other setting against it, best first.
    pub fn lead(&self, cost: Cost) -> Option<(&Standing, Vec<(&Standing, Contrast)>)> {
        let order: Vec<_> = self
            .ranking
            .iter()
            .sorted_by(|a, b| a.order(b, cost))
            .collect();
        let (leader, rivals) = order.split_first()?;
        let own = self.side(&[leader.setting], &self.puzzles);
        let rivals = rivals.par_iter().map(|&rival| {
            let side = self.side(&[rival.setting], &self.puzzles);
            // A win needs every one of these, so they do not have to share the risk.
            (rival, Contrast::new([&side, &own], cost.into(), 1))
        });
        Some((leader, rivals.collect()))
    }

    /// Friedman's test of the ranked settings by ERT. `None` if one lacks the cost.
    pub fn friedman(&self) -> Option<Friedman> {
        let block = |&puzzle| -> Option<Vec<_>> {
            let erts = self
                .ranking
                .iter()
                .map(|standing| standing.capped_ert(puzzle, self.cost));
            erts.map(|ert| ert.filter(|ert| !ert.is_nan())).collect()
        };
        Friedman::test(&self.puzzles.iter().filter_map(block).collect_vec())
    }

    /// Each puzzle that has trials and the totals of all settings on it, hardest first: by the
    /// geometric mean of the settings' capped ERTs, and then by mean best fitness.
    pub fn puzzles_by_difficulty(&self) -> Vec<(usize, Totals)> {
        let measure = |puzzle| {
            let totals: Totals = self
                .ranking
                .iter()
                .filter_map(|standing| standing.on(puzzle))
                .sum();
            let erts = self
                .ranking
                .iter()
                .filter_map(|standing| standing.capped_ert(puzzle, self.cost));
            let ert = geometric_mean(&erts.filter(|ert| !ert.is_nan()).collect_vec());
            (totals.trials > 0).then_some((puzzle, totals, ert))
        };
        let mut puzzles: Vec<_> = (0..self.originals.len())
            .into_par_iter()
            .filter_map(measure)
            .collect();
        puzzles.sort_by(|(_, a, a_ert), (_, b, b_ert)| {
            (b_ert.total_cmp(a_ert)).then(b.mean_fitness().total_cmp(&a.mean_fitness()))
        });
        puzzles
            .into_iter()
            .map(|(puzzle, totals, _)| (puzzle, totals))
            .collect()
    }
}
