//! Checking a specification. Every mistake is found here, before any trial runs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::puzzles::Puzzles;
use crate::budget::Budget;
use crate::formats::NamedPuzzle;
use crate::harness::{Configured, Registry};
use crate::results::PuzzleRecord;
use crate::search::{MAX_SAMPLES, nearest};
use crate::spec::study::{Names, check_name};
use crate::spec::{
    Axes, Cost, Design, ExperimentError, Fault, MAX_TRIALS, Setting, Specification, must_be,
    require,
};

const DEFAULT_SEED: u64 = 1;
const DEFAULT_TRIALS: u32 = 20;
const MAX_SETTINGS: u64 = 10_000;
/// Only in a grid wider than this do the givens decide whether a solver fits in memory.
const SMALL_SIDE: usize = 36;

/// An experiment that has been checked, with its puzzles read and its solvers set up.
pub struct Experiment {
    pub(super) design: Design,
    /// One for each of the design's settings.
    pub(super) solvers: Vec<Configured>,
    pub(super) puzzles: Vec<NamedPuzzle>,
    /// Where its programs, functions and answers lie, if it has any.
    pub(super) home: Option<PathBuf>,
    warnings: Vec<String>,
}

impl Experiment {
    /// Reads and checks an experiment file.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, ExperimentError> {
        Self::new(&Specification::read(path)?, registry)
    }

    /// Checks a specification, and reads or makes its puzzles. It starts no outside program.
    pub fn new(
        specification: &Specification,
        registry: &Registry,
    ) -> Result<Self, ExperimentError> {
        check(specification, registry).map_err(|fault| specification.locate(fault))
    }

    /// What is allowed but may be a mistake, and what the reader passed over in the puzzle files.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn check(given: &Specification, registry: &Registry) -> Result<Experiment, Fault> {
    let (seed, budget) = (given.seed.unwrap_or(DEFAULT_SEED), given.budget);
    let trials = given.trials.unwrap_or(DEFAULT_TRIALS);
    must_be(trials > 0, "trials", "a whole number, 1 or more")?;
    check_budget(budget).map_err(|fault| fault.within("budget"))?;
    let sweeps = given.sweeps(registry)?;
    let mut puzzles = Puzzles::read(given, seed)?;
    check_size(&sweeps, puzzles.count(), trials)?;
    let (mut labels, mut warnings) = (HashSet::new(), Vec::new());
    let expand = |sweep| expand(sweep, budget, &mut labels, &mut warnings);
    let tables = Fault::in_each("solver", &sweeps, expand)?;
    // Making puzzles is slow, so it comes after every check that can do without them.
    puzzles.complete(given.group_by.as_deref())?;
    let is_sample = given.sample.is_some() || given.stored_puzzles.is_some();
    let check = |(_, solver): &(_, Configured)| {
        let answers = solver.engine.read_answers(&puzzles.named, is_sample);
        answers.map_err(|reason| Fault::at("answers", reason))?;
        check_fit(solver, &puzzles.named)
    };
    Fault::in_each("solver", &tables, |table| table.iter().try_for_each(check))?;
    let (settings, solvers): (Vec<_>, _) = tables.into_iter().flatten().unzip();

    let title = given.title.clone().unwrap_or_else(|| given.name());
    let batches = puzzles.batches.iter().flatten();
    let design = Design {
        title: title.replace(char::is_control, " "),
        seed,
        trials,
        puzzles: puzzles.sources,
        generate: batches.map(|batch| serde_json::json!(batch)).collect(),
        box_shape: puzzles.options.box_shape.map(|shape| shape.to_string()),
        alphabet: puzzles.options.alphabet.map(|digits| digits.to_string()),
        kind: puzzles.options.kind,
        budget,
        log: given.log,
        rank_by: given.rank_by.unwrap_or(Cost::fair_to(&settings)),
        rank_by_is_given: given.rank_by.is_some(),
        paper: given.paper,
        baseline: given.baseline.clone(),
        group_by: given.group_by.clone(),
        study: given.study(),
        settings,
    };
    check_names(&design, &puzzles.named)?;
    warnings.extend(puzzles.warnings);
    if let (Some(evaluations), Some(every)) = (budget.evaluations, given.log.sample_every)
        && evaluations / every > MAX_SAMPLES as u64
    {
        warnings.push(format!(
            "a trial keeps at most {MAX_SAMPLES} samples, so those of a long trial will be further apart than sample_every asks"
        ));
    }
    let has_files = design.settings.iter().any(Setting::has_files);
    Ok(Experiment {
        home: has_files.then(|| given.home()),
        design,
        solvers,
        puzzles: puzzles.named,
        warnings,
    })
}

fn check_budget(budget: Budget) -> Result<(), Fault> {
    if budget == Budget::UNLIMITED {
        return Err(Fault::new(
            "a trial needs a limit; give [budget] evaluations, seconds or both",
        ));
    }
    let has_any = budget.evaluations != Some(0);
    must_be(has_any, "evaluations", "a whole number, 1 or more")?;
    let is_time = (1e-6..=1e9).contains(&budget.seconds.unwrap_or(1.0));
    must_be(is_time, "seconds", "a number from 0.000001 to 1000000000")
}

fn check_size(sweeps: &[Axes], puzzles: u64, trials: u32) -> Result<(), Fault> {
    let settings = sweeps.iter().map(Axes::len).fold(0, u64::saturating_add);
    let total = settings.saturating_mul(puzzles * u64::from(trials));
    let message = format!(
        "{settings} solver settings × {puzzles} puzzles × {trials} trials is over the limit of 100 million trials; lower one of them"
    );
    require(total <= MAX_TRIALS, "trials", message)?;
    if settings <= MAX_SETTINGS {
        return Ok(());
    }
    let largest = sweeps.iter().map(Axes::len).position_max().unwrap_or(0);
    let message = format!(
        "{settings} solver settings is over the limit of {MAX_SETTINGS}; shorten the lists"
    );
    Err(Fault::at(largest, message).within("solver"))
}

/// The settings of a sweep, whose labels must not be among those of the earlier ones.
fn expand(
    sweep: &Axes,
    budget: Budget,
    labels: &mut HashSet<String>,
    warnings: &mut Vec<String>,
) -> Result<Vec<(Setting, Configured)>, Fault> {
    let settings = sweep.settings(warnings)?;
    for (Setting { label, name, .. }, solver) in &settings {
        if !labels.insert(label.clone()) {
            let advice = "remove one, or give it a label of its own";
            return Err(Fault::new(format!("{label:?} appears twice; {advice}")));
        }
        let fits = solver.engine.check_budget(budget);
        fits.map_err(|reason| Fault::new(format!("{name} {reason}")))?;
    }
    Ok(settings)
}

/// Refuses a solver that cannot take one of the puzzles.
pub(super) fn check_fit(solver: &Configured, puzzles: &[NamedPuzzle]) -> Result<(), Fault> {
    let mut last = None;
    for NamedPuzzle { name, puzzle, .. } in puzzles {
        let class = (puzzle.kind(), puzzle.box_shape(), puzzle.givens().width());
        if last.replace(class) != Some(class) || class.2 > SMALL_SIDE {
            let fits = solver.check(puzzle);
            fits.map_err(|unfit| Fault::new(format!("on puzzle {name}, {unfit}")))?;
        }
    }
    Ok(())
}

/// Checks the keys that name a setting, a puzzle or a group.
fn check_names(design: &Design, puzzles: &[NamedPuzzle]) -> Result<(), Fault> {
    let settings = design.settings.iter();
    if let Some(baseline) = &design.baseline {
        let labels = settings.clone().map(|own| own.label.as_str());
        check_name("baseline", "setting", baseline, &labels.collect_vec())?;
    }
    let groups = design.group_by.as_ref().map(|key| groups(key, puzzles));
    let groups = groups.transpose()?.unwrap_or_default();
    let labels = settings.flat_map(|own| [own.group.as_str(), &own.label]);
    design.study.check(&Names {
        solvers: labels.unique().collect(),
        puzzles: puzzles.iter().map(|named| named.name.as_str()).collect(),
        groups: groups.iter().map(String::as_str).collect(),
    })
}

/// The groups into which `group_by` puts the puzzles. It is a mistake if there are none.
fn groups(key: &str, puzzles: &[NamedPuzzle]) -> Result<Vec<String>, Fault> {
    let records = puzzles.iter().map(PuzzleRecord::new);
    let groups = records.clone().filter_map(|record| record.group(key));
    let groups = groups.sorted().dedup().collect_vec();
    if !groups.is_empty() {
        return Ok(groups);
    }
    let usual = ["folder", "batch", "givens", "side", "kind"].map(str::to_owned);
    let keys = records.flat_map(|record| record.attributes.into_keys());
    let keys = keys.chain(usual).filter(|other| other != key);
    let keys = keys.sorted().dedup().collect_vec();
    let advice = nearest(key, &keys.iter().map(String::as_str).collect_vec());
    let message = format!("no puzzle has a {key:?} to be grouped by; {advice}");
    Err(Fault::at("group_by", message))
}
