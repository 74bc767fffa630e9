//! Statistics: pure functions from stored trials to numbers. Failed trials count in all of them.

mod claims;
mod comparison;
mod convergence;
mod friedman;
mod interval;
mod mann_whitney;
mod samples;
mod summary;

use std::collections::HashSet;

use rayon::prelude::*;

pub(crate) use claims::{Claim, Finding, PAPER, Reading, Runs};
pub(crate) use comparison::{Comparison, Lead};
pub(crate) use convergence::{Convergence, FitnessCurves};
pub(crate) use friedman::Friedman;
pub(crate) use interval::{Interval, quantile, sorted};
pub(crate) use samples::{MeanSample, mean_samples};
pub(crate) use summary::{Spread, Summary, Totals};

use crate::results::{Cost, Results};

/// The level of every test.
pub(crate) const ALPHA: f64 = 0.05;

/// What one setting did.
pub(crate) struct Standing {
    /// An index into the design's settings.
    pub setting: usize,
    pub overall: Summary,
    /// Intervals from resampling the puzzles, if there are several.
    pub over_puzzles: Option<Spread>,
    /// For each puzzle on which it has trials, in order, that puzzle's index and summary.
    pub by_puzzle: Vec<(usize, Summary)>,
}

impl Standing {
    pub fn on(&self, puzzle: usize) -> Option<&Summary> {
        let place = self
            .by_puzzle
            .binary_search_by_key(&puzzle, |&(puzzle, _)| puzzle)
            .ok()?;
        Some(&self.by_puzzle[place].1)
    }
}

/// The statistics of a results folder.
pub(crate) struct Analysis<'a> {
    pub results: &'a Results,
    pub cost: Cost,
    /// The settings that have trials, best first: by ERT, and then by mean best fitness.
    pub ranking: Vec<Standing>,
    /// For each puzzle, whether it repeats an earlier one. A copy gets the same seeds and so the
    /// same trials, which tests across puzzles must not count twice.
    pub is_copy: Vec<bool>,
}

impl<'a> Analysis<'a> {
    pub fn new(results: &'a Results, cost: Cost) -> Self {
        let design = results.design();
        let settings = (0..design.settings.len()).into_par_iter();
        let mut ranking: Vec<_> = settings
            .filter_map(|setting| summary::standing(results.trials_of(setting), design.seed))
            .collect();
        ranking.sort_by(|a, b| {
            let key = |standing: &Standing| {
                [
                    standing.overall.totals.ert(cost),
                    standing.overall.totals.mean_fitness(),
                ]
            };
            let ([a, a_fitness], [b, b_fitness]) = (key(a), key(b));
            a.total_cmp(&b).then(a_fitness.total_cmp(&b_fitness))
        });
        let mut seen = HashSet::new();
        let is_copy = results
            .puzzles()
            .iter()
            .map(|puzzle| !seen.insert(puzzle.content()))
            .collect();
        Self {
            results,
            cost,
            ranking,
            is_copy,
        }
    }

    pub fn label(&self, standing: &Standing) -> &'a str {
        self.results.label(standing.setting)
    }

    /// The standings in the order of the experiment file.
    pub fn in_file_order(&self) -> Vec<&Standing> {
        let mut standings: Vec<_> = self.ranking.iter().collect();
        standings.sort_by_key(|standing| standing.setting);
        standings
    }

    /// Friedman's test of the ranked settings by ERT, on the puzzles that all of them have run.
    pub fn friedman(&self) -> Option<Friedman> {
        let block = |puzzle| {
            self.ranking
                .iter()
                .map(|standing| Some(standing.on(puzzle)?.totals.ert(self.cost)))
                .collect()
        };
        Friedman::test(
            &(0..self.results.puzzles().len())
                .filter(|&puzzle| !self.is_copy[puzzle])
                .filter_map(block)
                .collect::<Vec<_>>(),
        )
    }

    /// Each puzzle that has trials and the totals of all settings on it, hardest first.
    pub fn puzzles_by_difficulty(&self) -> Vec<(usize, Totals)> {
        let totals = |puzzle| {
            self.ranking
                .iter()
                .filter_map(|standing| Some(standing.on(puzzle)?.totals))
                .sum::<Totals>()
        };
        let mut puzzles: Vec<_> = (0..self.results.puzzles().len())
            .map(|puzzle| (puzzle, totals(puzzle)))
            .collect();
        puzzles.retain(|(_, totals)| totals.trials > 0);
        puzzles.sort_by(|(_, a), (_, b)| b.ert(self.cost).total_cmp(&a.ert(self.cost)));
        puzzles
    }
}
