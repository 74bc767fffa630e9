//! What two results folders have in common.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::provenance::Provenance;
use super::side::Side;
use crate::results::{Limits, Results, TrialRecord};

/// An old folder and a new one. Each pair here is in that order.
pub(crate) struct Versions<'a> {
    pub folders: [&'a Results; 2],
    /// The index of each shared puzzle in each folder. Names do not matter, and copies count once.
    pub puzzles: Vec<[usize; 2]>,
    /// Those of the settings that have the same label. If just one is left over in each folder, it
    /// is taken to have been renamed.
    pub settings: Vec<[usize; 2]>,
    /// Both get the higher cap, or a lower budget would make failing cheaper.
    limits: Limits,
}

impl<'a> Versions<'a> {
    pub fn new(folders: [&'a Results; 2]) -> Self {
        let puzzles = matched(folders.map(|it| it.puzzles().iter().map(|each| each.content())));
        let mut settings = matched(folders.map(Results::labels));
        let [old, new] = [0, 1].map(|side| {
            let taken: HashSet<_> = settings.iter().map(|pair| pair[side]).collect();
            let left_over = (0..folders[side].labels().count()).filter(|at| !taken.contains(at));
            left_over.exactly_one().ok()
        });
        settings.extend(old.zip(new).map(<[_; 2]>::from));
        let [old, new] = folders.map(|it| Limits::new(it.design().budget, it.trials().iter()));
        Self {
            folders,
            puzzles,
            settings,
            limits: old.max(new),
        }
    }

    /// The trials that a setting has in common with its counterpart.
    pub fn sides(&self, settings: [usize; 2]) -> [Side<'a>; 2] {
        // A trial's seed follows from the master seed, its puzzle and its replicate.
        let share_seeds = self.folders[0].design().seed == self.folders[1].design().seed;
        [0, 1].map(|side| {
            let mut trials = Vec::new();
            for (puzzle, shared) in self.puzzles.iter().zip(0..) {
                let on = |side: usize| self.folders[side].trials_on(settings[side], puzzle[side]);
                let others: HashSet<_> = on(1 - side).iter().map(TrialRecord::replicate).collect();
                let has_twin = |it: &&TrialRecord| !share_seeds || others.contains(&it.replicate());
                // An ERT from fewer trials tends to be lower, so both sides get as many.
                let matched = on(side).iter().filter(has_twin).take(others.len());
                trials.extend(matched.map(|trial| trial.on_puzzle(shared)));
            }
            let mut provenance = Provenance::of(self.folders[side], settings[side]);
            provenance.run = Some(side);
            Side::new(vec![provenance], trials.into(), self.limits)
        })
    }
}

/// The first place in each list of every item that both have.
fn matched<T: Eq + std::hash::Hash>([old, new]: [impl Iterator<Item = T>; 2]) -> Vec<[usize; 2]> {
    let mut places: HashMap<_, _> = new.zip(0..).collect_vec().into_iter().rev().collect();
    let pair = |(at, item)| Some([at, places.remove(&item)?]);
    old.enumerate().filter_map(pair).collect()
}
