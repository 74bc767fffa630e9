//! Which trials there are, and which shard each belongs to.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::spec::Design;

/// One of several jobs that share an experiment. It is read from text such as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    pub(crate) fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        let [index, count] = [index, count].map(|number| number.parse().unwrap_or(0));
        let shard = Some(Self { index, count }).filter(|shard| shard.is_valid());
        shard.ok_or("write I/N with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// One trial. The order of the fields is the order of the stored rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TrialId {
    pub setting: u32,
    pub puzzle: u32,
    /// From 1.
    pub replicate: u32,
}

impl TrialId {
    pub const FIRST: Self = Self {
        setting: 0,
        puzzle: 0,
        replicate: 1,
    };
}

/// Every trial of an experiment.
pub(crate) struct Plan {
    trials: u32,
    shard: Option<Shard>,
    /// Hashes of labels and names. Sharding by these, and not by position, keeps each trial in
    /// its shard when the experiment grows.
    setting_offsets: Vec<u32>,
    puzzle_offsets: Vec<u32>,
}

impl Plan {
    pub fn new<'a>(
        design: &Design,
        puzzle_names: impl Iterator<Item = &'a str>,
        shard: Option<Shard>,
    ) -> Self {
        let offset = |name: &str| shard.map_or(0, |_| hash_of(name) as u32);
        let labels = design.settings.iter().map(|setting| setting.label.as_str());
        Self {
            trials: design.trials,
            shard,
            setting_offsets: labels.map(offset).collect(),
            puzzle_offsets: puzzle_names.map(offset).collect(),
        }
    }

    /// The trials of all shards together.
    pub fn total(&self) -> u64 {
        u64::from(self.trials) * self.settings() * self.puzzle_offsets.len() as u64
    }

    /// The trials of this shard.
    pub fn share(&self) -> u64 {
        match self.shard {
            None => self.total(),
            Some(_) => (0..self.total())
                .filter(|&turn| self.includes(self.trial(turn)))
                .count() as u64,
        }
    }

    pub fn settings(&self) -> u64 {
        self.setting_offsets.len() as u64
    }

    /// Trial number `turn`. A round gives every setting one trial, on one puzzle with one seed,
    /// and the rounds go through all the puzzles before the next replicate.
    pub fn trial(&self, turn: u64) -> TrialId {
        let (round, puzzles) = (turn / self.settings(), self.puzzle_offsets.len() as u64);
        TrialId {
            setting: (turn % self.settings()) as u32,
            puzzle: (round % puzzles) as u32,
            replicate: (round / puzzles) as u32 + 1,
        }
    }

    pub fn includes(&self, trial: TrialId) -> bool {
        self.shard.is_none_or(|shard| {
            let setting = u64::from(self.setting_offsets[trial.setting as usize]);
            let puzzle = u64::from(self.puzzle_offsets[trial.puzzle as usize]);
            let sum = setting + puzzle + u64::from(trial.replicate);
            sum % u64::from(shard.count) == u64::from(shard.index - 1)
        })
    }
}

/// Some of a plan's trials, at one bit for each.
#[derive(Clone)]
pub(crate) struct TrialSet {
    settings: usize,
    puzzles: usize,
    words: Vec<u64>,
    pub len: u64,
}

impl TrialSet {
    pub fn empty(plan: &Plan) -> Self {
        Self {
            settings: plan.setting_offsets.len(),
            puzzles: plan.puzzle_offsets.len(),
            words: vec![0; plan.total().div_ceil(64) as usize],
            len: 0,
        }
    }

    /// The word that holds a trial, and its bit there.
    fn place(&self, trial: TrialId) -> (usize, u64) {
        let round = (trial.replicate as usize - 1) * self.puzzles + trial.puzzle as usize;
        let turn = round * self.settings + trial.setting as usize;
        (turn / 64, 1 << (turn % 64))
    }

    pub fn contains(&self, trial: TrialId) -> bool {
        let (word, bit) = self.place(trial);
        self.words[word] & bit != 0
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, trial: TrialId) -> bool {
        let ((word, bit), is_new) = (self.place(trial), !self.contains(trial));
        self.words[word] |= bit;
        self.len += u64::from(is_new);
        is_new
    }
}

/// The first 64 bits of a text's SHA-256.
pub(super) fn hash_of(text: &str) -> u64 {
    u64::from_be_bytes(Sha256::digest(text).as_chunks().0[0])
}
