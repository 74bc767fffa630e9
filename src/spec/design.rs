//! What an experiment asks for, as its manifest stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::study::Study;
use super::sweep::Sweep;
use super::value::Value;
use crate::budget::Budget;
use crate::harness::Origin;
use crate::puzzle::Kind;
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
    /// This and the next four tell a reader where the puzzles came from. The bench takes them
    /// from `puzzles.csv`.
    pub puzzles: Vec<String>,
    pub generate: Vec<serde_json::Value>,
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    /// Its unique name in results.
    pub label: String,
    /// The label without the swept values, which the settings of one sweep share.
    pub group: String,
    /// The parameters that its sweep varies.
    pub swept: Vec<String>,
    pub name: String,
    pub revision: u32,
    /// An earlier revision whose trials it takes over, once it has repeated every one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub may_resume: Option<u32>,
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
    /// For a function that the experiment's file names, its file and name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// For answers that were made elsewhere, their file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<String>,
    /// Where its files lie, if that is not the experiment's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_folder: Option<String>,
    /// In a shard, how a trial ended that every shard runs. Two versions would differ in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<String>,
    /// For a function, the versions of its language and of the packages that it uses.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub packages: BTreeMap<String, String>,
    /// A hash of a function's source, or of each file that a command names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hashes: BTreeMap<String, String>,
    /// For an outside program, the CPU time of a process that does nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_seconds: Option<f64>,
}

impl Setting {
    /// The `[[solver]]` table that makes this setting, and no other.
    pub fn table(&self) -> Sweep {
        let mut table = Sweep::of(&self.name);
        table.label = (self.group != self.name).then(|| self.group.clone());
        if let Some(words) = &self.command {
            let words = words.iter().cloned().map(Value::Text);
            table = table.with("command", Value::List(words.collect()));
        }
        for (key, text) in [
            ("input", &self.input),
            ("function", &self.function),
            ("answers", &self.answers),
            ("source_folder", &self.source_folder),
        ] {
            table
                .keys
                .extend(text.clone().map(|text| (key.to_owned(), Value::Text(text))));
        }
        for key in &self.swept {
            let value = Value::from_text(&self.parameters[key]);
            table = table.with(key, Value::List(vec![value]));
        }
        for (key, value) in &self.parameters {
            // A program's parameters have no defaults to fall back on.
            let has_default = self.command.is_none() || key == "propagate";
            let is_default = has_default && self.defaults.contains(key);
            if !is_default && !self.swept.contains(key) {
                table = table.with(key, Value::from_text(value));
            }
        }
        table
    }

    /// Whether its table names a program, a function or answers.
    pub fn has_files(&self) -> bool {
        self.command.is_some() || self.function.is_some() || self.answers.is_some()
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

/// Its name in an experiment.
impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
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
