//! The settings of a results folder, best first. The other statistics start from this.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;

use super::contrast::Contrast;
use super::convergence::Convergence;
use super::features::Features;
use super::interval::Estimate;
use super::provenance::{Provenance, count_alike};
use super::side::Side;
use crate::results::{
    Cost, Limits, Measure, Results, StoreError, Totals, TrialRecord, by_puzzle, geometric_mean,
};

/// The statistics of a results folder.
pub(crate) struct Analysis<'a> {
    pub results: &'a Results,
    /// What ranks: evaluations or seconds.
    pub cost: Measure,
    /// The settings that have trials, best first.
    pub ranking: Vec<Standing<'a>>,
    /// The puzzles that have trials.
    pub tried: Vec<usize>,
    /// Those without their copies. A copy gets the same seeds and so the same trials, which are no
    /// new evidence.
    pub puzzles: Vec<usize>,
    /// For each setting.
    pub provenance: Vec<Provenance<'a>>,
    pub limits: Limits,
    /// For each puzzle, the first that has its content.
    originals: Vec<usize>,
    /// These two take long, so they are found once, when they are first needed.
    convergence: Mutex<Option<Arc<Convergence>>>,
    pub(super) features: OnceLock<Vec<(usize, Features)>>,
}

/// What one setting did.
pub(crate) struct Standing<'a> {
    /// An index into the design's settings.
    pub setting: usize,
    pub label: &'a str,
    pub provenance: Provenance<'a>,
    /// Its trials, without those on copies.
    pub side: Side<'a>,
    /// Of all its trials.
    pub totals: Totals,
    /// For each puzzle that has trials.
    pub by_puzzle: HashMap<usize, Totals>,
    typical: [Estimate; 3],
}

impl Standing<'_> {
    pub fn typical(&self, cost: Measure) -> Estimate {
        self.typical[cost as usize]
    }

    /// Its ERT on a puzzle, as that counts in its typical ERT.
    pub(super) fn capped_ert(&self, puzzle: usize, cost: Measure) -> f64 {
        let ert = self.by_puzzle[&puzzle].ert(cost);
        self.side.limits.capped(ert, cost)
    }

    /// By typical ERT, which one that lacks the cost does not have; then by success and fitness.
    fn order(&self, other: &Self, cost: Measure) -> Ordering {
        let [own, other] = [self, other].map(|standing| {
            let (totals, typical) = (standing.totals, standing.typical(cost).value);
            let has_ert = totals.solved > 0 && !typical.is_nan();
            let typical = if has_ert { typical } else { f64::INFINITY };
            [typical, -totals.success_rate(), totals.mean_fitness()]
        });
        own.partial_cmp(&other).expect("no part of the key is NaN")
    }
}

impl<'a> Analysis<'a> {
    /// The settings must have run the same puzzles, as they have after [`Results::keep_common`].
    /// Without a `cost`, it is the experiment's choice, or evaluations if they are fair, or time.
    pub fn new(results: &'a Results, cost: Option<Cost>) -> Self {
        let design = results.design();
        let mut firsts = HashMap::with_capacity(results.puzzles().len());
        let puzzles = results.puzzles().iter().enumerate();
        let originals = puzzles.map(|(at, puzzle)| *firsts.entry(puzzle.content()).or_insert(at));
        let settings = 0..design.settings.len();
        let any = results.trials().first().map_or(0, TrialRecord::setting);
        let mut analysis = Self {
            results,
            cost: Measure::Seconds,
            ranking: Vec::new(),
            tried: Vec::from_iter(by_puzzle(results.trials_of(any)).map(|own| own[0].puzzle())),
            puzzles: Vec::new(),
            provenance: Vec::from_iter(settings.clone().map(|at| Provenance::of(results, at))),
            limits: Limits::new(design.budget, results.trials().iter()),
            originals: originals.collect(),
            convergence: Mutex::default(),
            features: OnceLock::new(),
        };
        analysis.puzzles = analysis.without_copies(&analysis.tried);
        let ran = (settings.into_par_iter()).filter(|&at| !results.trials_of(at).is_empty());
        analysis.ranking = ran.map(|setting| analysis.standing(setting)).collect();
        analysis.cost = match cost.or(design.rank_by_is_given.then_some(design.rank_by)) {
            Some(cost) => cost.into(),
            None if analysis.is_fair(Measure::Evaluations) => Measure::Evaluations,
            None => Measure::Seconds,
        };
        analysis.ranking.sort_by(|a, b| a.order(b, analysis.cost));
        analysis
    }

    fn standing(&self, setting: usize) -> Standing<'a> {
        let trials = self.results.trials_of(setting);
        let side = self.side(&[setting], &self.puzzles);
        let on_puzzle = |own: &[TrialRecord]| (own[0].puzzle(), side.limits.totals(own));
        Standing {
            setting,
            label: self.results.label(setting),
            provenance: self.provenance[setting],
            totals: side.limits.totals(trials),
            by_puzzle: by_puzzle(trials).map(on_puzzle).collect(),
            typical: Measure::ALL.map(|measure| side.typical(measure)),
            side,
        }
    }

    pub fn without_copies(&self, puzzles: &[usize]) -> Vec<usize> {
        let distinct = puzzles.iter().unique_by(|&&puzzle| self.originals[puzzle]);
        distinct.copied().collect()
    }

    /// The trials of some settings on some puzzles.
    pub fn side(&self, settings: &[usize], puzzles: &[usize]) -> Side<'a> {
        let results = self.results;
        let on = |&puzzle| (settings.iter()).flat_map(move |&at| results.trials_on(at, puzzle));
        let trials = match (settings, puzzles) {
            // In the usual cases, a million trials need not be copied.
            (&[only], &[puzzle]) => results.trials_on(only, puzzle).into(),
            (&[only], _) if puzzles == self.tried => results.trials_of(only).into(),
            _ => puzzles.iter().flat_map(on).copied().collect(),
        };
        let ran = (settings.iter()).filter(|&&at| !results.trials_of(at).is_empty());
        let provenance = ran.map(|&at| self.provenance[at]);
        Side::new(provenance.collect(), trials, self.limits)
    }

    /// Whether a cost means the same for all the ranked settings.
    pub fn is_fair(&self, cost: Measure) -> bool {
        cost == Measure::Seconds || count_alike(self.ranking.iter().map(|each| &each.provenance))
    }

    pub fn convergence(&self) -> Result<Arc<Convergence>, StoreError> {
        let mut found = (self.convergence.lock()).unwrap_or_else(PoisonError::into_inner);
        let convergence = match found.clone() {
            Some(convergence) => convergence,
            None => Convergence::gather(self.results, None)?.into(),
        };
        Ok(found.insert(convergence).clone())
    }

    /// The standings in the order of the experiment file.
    pub fn in_file_order(&self) -> impl Iterator<Item = &Standing<'a>> + Clone {
        self.ranking.iter().sorted_by_key(|each| each.setting)
    }

    /// The leader on a cost, and each other setting against it, best first.
    pub fn lead(&self, cost: Measure) -> Option<(&Standing<'a>, Vec<(&Standing<'a>, Contrast)>)> {
        let mut order = self.ranking.iter().sorted_by(|a, b| a.order(b, cost));
        let (leader, rivals) = (order.next()?, order.as_slice().par_iter());
        // A win needs every one of these, so they do not have to share the risk.
        let contrast = |rival: &Standing| Contrast::new([&rival.side, &leader.side], cost, 1);
        Some((leader, rivals.map(|&it| (it, contrast(it))).collect()))
    }

    /// Each puzzle that has trials and the totals of all settings on it, hardest first: by the
    /// geometric mean of the settings' capped ERTs, and then by mean best fitness.
    pub fn puzzles_by_difficulty(&self) -> Vec<(usize, Totals)> {
        let measure = |&puzzle: &usize| {
            let standings = self.ranking.iter();
            let totals: Totals = standings.clone().map(|each| each.by_puzzle[&puzzle]).sum();
            let erts = standings.map(|each| each.capped_ert(puzzle, self.cost));
            let ert = geometric_mean(&erts.filter(|ert| !ert.is_nan()).collect_vec());
            ((puzzle, totals), ert)
        };
        let mut puzzles: Vec<_> = self.tried.par_iter().map(measure).collect();
        puzzles.sort_by(|((_, a), a_ert), ((_, b), b_ert)| {
            (b_ert.total_cmp(a_ert)).then(b.mean_fitness().total_cmp(&a.mean_fitness()))
        });
        puzzles.into_iter().map(|(puzzle, _)| puzzle).collect()
    }
}
