//! Which trials there are, which shard each belongs to, and its seed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::puzzles::PuzzleRecord;
use crate::spec::Design;

/// Seeds stay below this, so that spreadsheets and R keep them whole.
const SEED_BOUND: u64 = 1_000_000_000_000_000;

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
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| shard.is_valid())
            .ok_or("write I/N with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// One trial. The order of the fields is the order of the stored rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TrialId {
    pub setting: u32,
    pub puzzle: u32,
    /// From 1.
    pub replicate: u32,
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
        let offset =
            |name: &str| shard.map_or(0, |_| leading_bits(Sha256::new_with_prefix(name)) as u32);
        Self {
            trials: design.trials,
            shard,
            setting_offsets: design
                .settings
                .iter()
                .map(|setting| offset(&setting.label))
                .collect(),
            puzzle_offsets: puzzle_names.map(offset).collect(),
        }
    }

    /// The trials of all shards together.
    pub fn total(&self) -> u64 {
        u64::from(self.trials)
            * self.setting_offsets.len() as u64
            * self.puzzle_offsets.len() as u64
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
            let parts = [
                self.setting_offsets[trial.setting as usize],
                self.puzzle_offsets[trial.puzzle as usize],
                trial.replicate,
            ];
            parts.map(u64::from).iter().sum::<u64>() % u64::from(shard.count)
                == u64::from(shard.index - 1)
        })
    }
}

/// Some of a plan's trials, at one bit for each.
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

    /// Adds trials of which it has none.
    pub fn extend(&mut self, other: &Self) {
        self.len += other.len;
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word |= other;
        }
    }

    pub fn without(mut self, other: &Self) -> Self {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            self.len -= u64::from((*word & other).count_ones());
            *word &= !other;
        }
        self
    }
}

/// The seeds of one puzzle's trials. The bytes hashed are documented, and fixed for good.
pub(crate) struct Seeds(Sha256);

impl Seeds {
    pub fn new(master: u64, puzzle: &PuzzleRecord) -> Self {
        let content = puzzle.columns().join("\n");
        Self(Sha256::new_with_prefix(format!(
            "sudoku-bench\n{master}\n{content}\n"
        )))
    }

    pub fn of(&self, replicate: u32) -> u64 {
        leading_bits(self.0.clone().chain_update(format!("{replicate}\n"))) % SEED_BOUND
    }
}

fn leading_bits(hash: Sha256) -> u64 {
    hash.finalize()[..8]
        .iter()
        .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
