//! The settings of a results folder, best first. The other statistics start from this.

use std::collections::HashSet;

use rayon::prelude::*;

use super::friedman::Friedman;
use super::summary::{self, Standing, Totals};
use crate::results::{Cost, Results};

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
        let standing = |setting| summary::standing(results.trials_of(setting), design.seed);
        let standings = (0..design.settings.len()).into_par_iter().map(standing);
        let mut ranking: Vec<_> = standings.flatten().collect();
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
