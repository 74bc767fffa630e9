//! What an experiment asks for, as its manifest stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::study::Study;
use crate::budget::Budget;
use crate::puzzle::Kind;
use crate::search::Logging;
use crate::solvers::{Configured, Origin};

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
    pub kind: Option<Kind>,
    pub budget: Budget,
    pub log: Logging,
    pub rank_by: Cost,
    /// Whether the author chose that cost. If not, it also depends on who counted the trials.
    #[serde(default)]
    pub rank_by_is_given: bool,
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
    #[serde(default)]
    pub origin: Origin,
    /// Whether its author named that family, and so vouches for a count that is the solver's word.
    #[serde(default)]
    pub vouched: bool,
    /// Whether a trial that was run twice gave the same row, if that has been tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeats: Option<bool>,
    pub counts_evaluations: bool,
    /// What its control parameter is, such as `temperature`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<String>,
    pub parameters: BTreeMap<String, String>,
    /// The parameters that have their defaults.
    #[serde(default)]
    pub defaults: Vec<String>,
    /// For an outside program, its command as the experiment gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    /// For an outside program, the form in which it gets the puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// A hash of its code, if that lives outside the bench.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// For an outside program, the CPU time of a process that does nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_seconds: Option<f64>,
}

impl Setting {
    /// A setting that is not part of a sweep.
    pub fn of(label: &str, solver: &Configured) -> Self {
        let (method, parameters) = (solver.method(), solver.parameters().iter());
        let defaults = parameters
            .clone()
            .filter(|parameter| parameter.value == parameter.default);
        Self {
            label: label.to_owned(),
            group: label.to_owned(),
            swept: Vec::new(),
            name: method.name().to_owned(),
            revision: method.revision(),
            family: method.family().to_owned(),
            origin: match (solver.outside(), method.is_compiled()) {
                (Some(_), _) => Origin::Program,
                (None, true) => Origin::Compiled,
                (None, false) => Origin::Function,
            },
            vouched: method.is_compiled(),
            repeats: None,
            counts_evaluations: solver.counts_evaluations(),
            control: method.control().map(str::to_owned),
            parameters: parameters
                .map(|parameter| (parameter.name.to_owned(), parameter.value.clone()))
                .collect(),
            defaults: defaults
                .map(|parameter| parameter.name.to_owned())
                .collect(),
            command: solver.outside().map(|outside| outside.command.clone()),
            input: solver.outside().map(|outside| outside.input.clone()),
            fingerprint: method.fingerprint().map(str::to_owned),
            start_seconds: None,
        }
    }

    /// Whether it fills in singles first, which takes time but no evaluations.
    pub fn propagates(&self) -> bool {
        self.parameters
            .get("propagate")
            .is_some_and(|value| value == "true")
    }
}

/// What the work of a trial is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cost {
    /// Candidates scored, or nodes visited
    Evaluations,
    /// The CPU time of the trial
    Seconds,
}

impl Cost {
    /// Evaluations, unless they mean different things for different settings.
    pub(crate) fn fair_to(settings: &[Setting]) -> Self {
        let comparable = |setting: &Setting| {
            setting.counts_evaluations
                && setting.family == settings[0].family
                && setting.propagates() == settings[0].propagates()
        };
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
    #[serde(default)]
    pub kind: Kind,
    /// The side, where no shape of box is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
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
