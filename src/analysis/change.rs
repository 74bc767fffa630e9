//! What changed between two results folders.

use std::collections::{HashMap, HashSet};

use super::ratio::{Attempt, ErtRatio};
use super::summary::Totals;
use crate::results::{Cost, Results, TrialRecord};

/// One setting in the old folder and in the new.
pub(crate) struct Change {
    /// Its index in each folder.
    pub settings: [usize; 2],
    pub totals: [Totals; 2],
    /// The new ERT over the old, in evaluations and in time.
    ratios: [ErtRatio; 2],
    /// Whether each trial ended alike in both, after the same evaluations.
    pub is_same: bool,
}

impl Change {
    pub fn ratio(&self, cost: Cost) -> &ErtRatio {
        &self.ratios[usize::from(cost == Cost::Seconds)]
    }
}

/// An old folder and a new one, on the puzzles that both have.
pub(crate) struct Versions<'a> {
    pub folders: [&'a Results; 2],
    /// The index of each shared puzzle in each folder. Names do not matter, and copies count once.
    pub puzzles: Vec<[usize; 2]>,
}

impl<'a> Versions<'a> {
    pub fn new(folders: [&'a Results; 2]) -> Self {
        let [old, new] = folders.map(|results| results.puzzles().iter().enumerate());
        let mut unmatched: HashMap<_, _> = new
            .rev()
            .map(|(index, puzzle)| (puzzle.content(), index))
            .collect();
        let shared =
            old.filter_map(|(index, puzzle)| Some([index, unmatched.remove(&puzzle.content())?]));
        Self {
            folders,
            puzzles: shared.collect(),
        }
    }

    /// A trial's seed follows from the master seed, its puzzle and its replicate.
    pub fn share_seeds(&self) -> bool {
        self.folders[0].design().seed == self.folders[1].design().seed
    }

    /// The settings that have the same label. If just one is left over in each folder, it is
    /// taken to have been renamed.
    pub fn matched_settings(&self) -> Vec<[usize; 2]> {
        let [old, new] = self.folders.map(|results| &results.design().settings);
        let mut unmatched: HashMap<_, _> =
            new.iter().map(|setting| &setting.label).zip(0..).collect();
        let (mut matched, mut left_over) = (Vec::new(), Vec::new());
        for (index, setting) in old.iter().enumerate() {
            match unmatched.remove(&setting.label) {
                Some(other) => matched.push([index, other]),
                None => left_over.push(index),
            }
        }
        if let ([old], [new]) = (
            &left_over[..],
            &unmatched.into_values().collect::<Vec<_>>()[..],
        ) {
            matched.push([*old, *new]);
        }
        matched
    }

    /// `None` if the two have run nothing in common.
    pub fn change(&self, settings: [usize; 2]) -> Option<Change> {
        let mut sides: [Vec<(usize, TrialRecord)>; 2] = Default::default();
        for (shared, puzzle) in self.puzzles.iter().enumerate() {
            let trials =
                [0, 1].map(|side| self.folders[side].trials_on(settings[side], puzzle[side]));
            for side in [0, 1] {
                let others: HashSet<_> = trials[1 - side]
                    .iter()
                    .map(TrialRecord::replicate)
                    .collect();
                let is_matched = |trial: &&TrialRecord| match self.share_seeds() {
                    true => others.contains(&trial.replicate()),
                    false => !others.is_empty(),
                };
                sides[side].extend(
                    trials[side]
                        .iter()
                        .filter(is_matched)
                        .map(|&trial| (shared, trial)),
                );
            }
        }
        let [old, new] = &sides;
        let ratio = |cost: Cost| {
            let attempt = |(puzzle, trial): &(usize, TrialRecord)| Attempt {
                puzzle: *puzzle,
                ..Attempt::of(trial, cost.of(trial))
            };
            ErtRatio::new([new, old].map(|side| side.iter().map(attempt).collect()))
        };
        let ending =
            |(_, trial): &(usize, TrialRecord)| (trial.stop, trial.evaluations, trial.best_fitness);
        (!old.is_empty()).then(|| Change {
            settings,
            totals: [old, new].map(|side| side.iter().map(|(_, trial)| Totals::from(trial)).sum()),
            ratios: [Cost::Evaluations, Cost::Seconds].map(ratio),
            is_same: old.iter().map(ending).eq(new.iter().map(ending)),
        })
    }
}
