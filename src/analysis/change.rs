//! What changed between two results folders.

use std::collections::{HashMap, HashSet};

use super::contrast::Contrast;
use super::side::{Provenance, Side, count_alike};
use crate::results::{Cost, Limits, Results, TrialRecord};

/// One setting in the old folder and in the new.
pub(crate) struct Change<'a> {
    /// Its index in each folder.
    pub settings: [usize; 2],
    sides: [Side<'a>; 2],
}

impl Change<'_> {
    /// The new against the old, as one of `tests` such questions.
    pub fn contrast(&self, cost: Cost, tests: usize) -> Contrast {
        let [old, new] = &self.sides;
        Contrast::new([new, old], cost.into(), tests)
    }

    /// Whether each trial ended alike in both, after the same evaluations.
    pub fn is_same(&self) -> bool {
        let ending = |trial: &TrialRecord| (trial.stop, trial.evaluations, trial.best_fitness);
        let [old, new] = self
            .sides
            .each_ref()
            .map(|side| side.trials.iter().map(ending));
        old.eq(new)
    }

    pub fn counts_alike(&self) -> bool {
        count_alike(self.sides.iter().flat_map(|side| &side.settings))
    }
}

/// An old folder and a new one, on the puzzles that both have.
pub(crate) struct Versions<'a> {
    pub folders: [&'a Results; 2],
    /// The index of each shared puzzle in each folder. Names do not matter, and copies count once.
    pub puzzles: Vec<[usize; 2]>,
    /// Both get the higher cap, or a lower budget would make failing cheaper.
    limits: Limits,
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
        let [old, new] =
            folders.map(|results| Limits::new(results.design().budget, results.trials().iter()));
        Self {
            folders,
            puzzles: shared.collect(),
            limits: old.max(new),
        }
    }

    /// A trial's seed follows from the master seed, its puzzle and its replicate.
    fn share_seeds(&self) -> bool {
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
    pub fn change(&self, settings: [usize; 2]) -> Option<Change<'a>> {
        let mut sides: [Vec<TrialRecord>; 2] = Default::default();
        for (shared, puzzle) in self.puzzles.iter().enumerate() {
            let trials =
                [0, 1].map(|side| self.folders[side].trials_on(settings[side], puzzle[side]));
            for side in [0, 1] {
                let others: HashSet<_> = trials[1 - side]
                    .iter()
                    .map(TrialRecord::replicate)
                    .collect();
                let is_matched = |trial: &&TrialRecord| {
                    !self.share_seeds() || others.contains(&trial.replicate())
                };
                // An ERT from fewer trials tends to be lower, so both sides get as many.
                let matched = trials[side].iter().filter(is_matched).take(others.len());
                sides[side].extend(matched.map(|trial| trial.on_puzzle(shared as u32)));
            }
        }
        let sides = [0, 1].map(|side| {
            let mut provenance = Provenance::of(self.folders[side], settings[side]);
            provenance.run = Some(side);
            Side::new(
                vec![provenance],
                std::mem::take(&mut sides[side]),
                self.limits,
            )
        });
        (!sides[0].trials.is_empty()).then_some(Change { settings, sides })
    }
}
