//! What an experiment asks for, as its manifest stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::study::Study;
use crate::budget::Budget;
use crate::search::Logging;

/// The most trials in one experiment.
pub(crate) const MAX_TRIALS: u64 = 100_000_000;

/// What an experiment asks for, with every default filled in, as its manifest stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    pub title: String,
    pub seed: u64,
    /// For each setting and puzzle.
    pub trials: u32,
    /// The inputs as the file names them; `puzzles.csv` holds what they contained.
    pub puzzles: Vec<String>,
    pub generate: Vec<Batch>,
    #[serde(rename = "box")]
    pub box_shape: Option<String>,
    pub alphabet: Option<String>,
    pub budget: Budget,
    pub log: Logging,
    pub rank_by: Cost,
    /// Whether reports set the results beside Perez and Marwala's.
    pub paper: bool,
    /// The label of the setting with which every other is compared.
    pub baseline: Option<String>,
    /// The attribute or feature by which puzzles are grouped.
    pub group_by: Option<String>,
    #[serde(default)]
    pub study: Study,
    #[serde(rename = "solvers")]
    pub settings: Vec<Setting>,
}

/// One solver with one value for each parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    /// Its unique name in results.
    pub label: String,
    /// The label without the swept values, which the settings of one sweep share.
    pub group: String,
    /// The parameters that its sweep varies.
    pub swept: Vec<String>,
    pub name: String,
    pub revision: u32,
    pub family: String,
    pub counts_evaluations: bool,
    pub parameters: BTreeMap<String, String>,
}

/// What the work of a trial is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Cost {
    /// Candidates scored, or nodes visited
    Evaluations,
    /// The CPU time of the trial's thread
    Seconds,
}

impl Cost {
    /// Evaluations, unless they mean different things for different methods.
    pub fn fair_to(settings: &[Setting]) -> Self {
        let comparable =
            |setting: &Setting| setting.counts_evaluations && setting.family == settings[0].family;
        if settings.iter().all(comparable) {
            Self::Evaluations
        } else {
            Self::Seconds
        }
    }
}

/// Some puzzles of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Batch {
    #[serde(rename = "box")]
    pub shape: String,
    pub givens: Option<usize>,
    pub percent: Option<f64>,
    pub unique: bool,
    pub singles: bool,
    pub count: u64,
    /// How many are made. The `count` that cost exact search the most nodes are kept.
    pub pool: u64,
    pub seed: u64,
}
