//! What an experiment asks for, as its manifest stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::study::Study;
use super::sweep::Sweep;
use super::value::Value;
use crate::budget::Budget;
use crate::harness::{Configured, Origin};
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
    /// A setting that is not part of a sweep.
    pub fn of(label: &str, solver: &Configured) -> Self {
        let (method, parameters) = (solver.method(), solver.parameters().iter());
        let description = &method.description;
        let defaults = parameters
            .clone()
            .filter(|parameter| parameter.value == parameter.default);
        Self {
            label: label.to_owned(),
            group: label.to_owned(),
            swept: Vec::new(),
            name: method.name().to_owned(),
            revision: method.revision(),
            may_resume: description.may_resume,
            family: method.family().to_owned(),
            origin: method.origin(),
            vouched: description.is_vouched,
            repeats: None,
            counts_evaluations: solver.counts_evaluations(),
            control: method.control().map(str::to_owned),
            parameters: parameters
                .map(|parameter| (parameter.name.to_owned(), parameter.value.clone()))
                .collect(),
            defaults: defaults
                .map(|parameter| parameter.name.to_owned())
                .collect(),
            command: description.command.clone(),
            input: description.input.clone(),
            function: description.function.clone(),
            answers: description.answers.clone(),
            packages: description.packages.clone(),
            source_folder: None,
            probe: None,
            hashes: BTreeMap::new(),
            start_seconds: None,
        }
    }

    /// The `[[solver]]` table that makes this setting, and no other.
    pub fn table(&self) -> Sweep {
        let mut table = Sweep::of(&self.name);
        table.label = (self.group != self.name).then(|| self.group.clone());
        let text = |text: &String| Value::Text(text.clone());
        let command = self.command.as_ref();
        let sources = [
            (
                "command",
                command.map(|words| Value::List(words.iter().map(text).collect())),
            ),
            ("input", self.input.as_ref().map(text)),
            ("function", self.function.as_ref().map(text)),
            ("answers", self.answers.as_ref().map(text)),
            ("source_folder", self.source_folder.as_ref().map(text)),
        ];
        let sources = sources
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let value = |key: &String| Value::from_text(&self.parameters[key]);
        let swept = self
            .swept
            .iter()
            .map(|key| (key.clone(), Value::List(vec![value(key)])));
        // A program's parameters have no defaults to fall back on.
        let is_default =
            |key: &String| self.defaults.contains(key) && (command.is_none() || key == "propagate");
        let others = self
            .parameters
            .keys()
            .filter(|key| !self.swept.contains(key) && !is_default(key));
        table.keys = sources
            .chain(swept)
            .chain(others.map(|key| (key.clone(), value(key))))
            .collect();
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
