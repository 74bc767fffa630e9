//! Checking a specification. Every mistake is found here, before any trial runs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::puzzles::Puzzles;
use crate::budget::Budget;
use crate::formats::NamedPuzzle;
use crate::results::PuzzleRecord;
use crate::search::{MAX_SAMPLES, nearest};
use crate::solvers::{Configured, Registry};
use crate::spec::Axes;
use crate::spec::Specification;
use crate::spec::{Cost, Design, MAX_TRIALS, Setting};
use crate::spec::{ExperimentError, Fault};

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

fn check(specification: &Specification, registry: &Registry) -> Result<Experiment, Fault> {
    let seed = specification.seed.unwrap_or(DEFAULT_SEED);
    let trials = specification.trials.unwrap_or(DEFAULT_TRIALS);
    let (budget, log) = (specification.budget, specification.log);
    if trials == 0 {
        return Err(Fault::at(
            "trials",
            "trials must be a whole number, 1 or more",
        ));
    }
    check_budget(budget).map_err(|fault| fault.within("budget"))?;
    let sweeps = specification.read_sweeps(registry)?;
    let mut puzzles = Puzzles::read(specification, seed)?;
    check_size(&sweeps, puzzles.count(), trials)?;
    let mut warnings = Vec::new();
    let expanded = expand(&sweeps, budget, &mut warnings)?;
    puzzles.complete(specification.group_by.as_deref())?;
    for (table, _, solver) in &expanded {
        let is_sample = specification.sample.is_some() || specification.stored_puzzles.is_some();
        let answers = solver.read_answers(&puzzles.named, is_sample);
        (answers.map_err(|reason| Fault::at("answers", reason)))
            .and_then(|()| check_fit(solver, &puzzles.named))
            .map_err(|fault| fault.in_table("solver", *table))?;
    }
    let (settings, solvers): (Vec<_>, _) = expanded
        .into_iter()
        .map(|(_, setting, solver)| (setting, solver))
        .unzip();

    let title = specification
        .title
        .clone()
        .unwrap_or_else(|| specification.name());
    let design = Design {
        title: title.replace(char::is_control, " "),
        seed,
        trials,
        puzzles: puzzles.sources,
        generate: puzzles
            .batches
            .into_iter()
            .map(|(_, batch)| batch)
            .collect(),
        box_shape: puzzles.options.box_shape.map(|shape| shape.to_string()),
        alphabet: puzzles
            .options
            .alphabet
            .map(|alphabet| alphabet.to_string()),
        kind: puzzles.options.kind,
        budget,
        log,
        rank_by: specification
            .rank_by
            .unwrap_or_else(|| Cost::fair_to(&settings)),
        rank_by_is_given: specification.rank_by.is_some(),
        paper: specification.paper,
        baseline: specification.baseline.clone(),
        group_by: specification.group_by.clone(),
        study: specification.study(),
        settings,
    };
    check_names(&design, &puzzles.named)?;
    warnings.extend(puzzles.warnings);
    if let (Some(evaluations), Some(every)) = (budget.evaluations, log.sample_every)
        && evaluations / every > MAX_SAMPLES as u64
    {
        warnings.push(format!(
            "a trial keeps at most {MAX_SAMPLES} samples, so those of a long trial will be further apart than sample_every asks"
        ));
    }
    let has_files = design.settings.iter().any(Setting::has_files);
    Ok(Experiment {
        home: has_files.then(|| specification.home()),
        design,
        solvers,
        puzzles: puzzles.named,
        warnings,
    })
}

impl Specification {
    /// Its first solver with some parameters changed, or why the solver refuses those.
    #[cfg(feature = "cli")]
    pub(crate) fn first_solver_with(
        &self,
        changed: &[(&str, &str)],
        registry: &Registry,
    ) -> Result<Result<Configured, crate::solvers::ConfigureError>, ExperimentError> {
        let sweeps = self
            .read_sweeps(registry)
            .map_err(|fault| self.locate(fault))?;
        let kept = sweeps[0]
            .parameters
            .iter()
            .filter(|axis| changed.iter().all(|(key, _)| *key != axis.key));
        let values = kept
            .map(|axis| (axis.key, axis.values[0].as_str()))
            .chain(changed.iter().copied());
        Ok(sweeps[0].configure(&values.collect::<Vec<_>>()))
    }

    pub(super) fn read_sweeps<'a>(
        &'a self,
        registry: &'a Registry,
    ) -> Result<Vec<Axes<'a>>, Fault> {
        if self.solvers.is_empty() {
            return Err(Fault::at(
                "solver",
                "there is no solver; add a [[solver]] table with a name",
            ));
        }
        let (home, tables) = (self.home(), self.solvers.iter().enumerate());
        tables
            .map(|(index, sweep)| {
                sweep
                    .read(registry, &home)
                    .map_err(|fault| fault.in_table("solver", index))
            })
            .collect()
    }
}

fn check_budget(budget: Budget) -> Result<(), Fault> {
    if budget == Budget::UNLIMITED {
        Err(Fault::new(
            "a trial needs a limit; give [budget] evaluations, seconds or both",
        ))
    } else if budget.evaluations == Some(0) {
        Err(Fault::at(
            "evaluations",
            "evaluations must be a whole number, 1 or more",
        ))
    } else if budget
        .seconds
        .is_some_and(|seconds| !(1e-6..=1e9).contains(&seconds))
    {
        Err(Fault::at(
            "seconds",
            "seconds must be a number from 0.000001 to 1000000000",
        ))
    } else {
        Ok(())
    }
}

fn check_size(sweeps: &[Axes], puzzles: u64, trials: u32) -> Result<(), Fault> {
    let settings = sweeps.iter().map(Axes::len).fold(0, u64::saturating_add);
    if settings
        .saturating_mul(puzzles)
        .saturating_mul(trials.into())
        > MAX_TRIALS
    {
        let message = format!(
            "{settings} solver settings × {puzzles} puzzles × {trials} trials is over the limit of 100 million trials; lower one of them"
        );
        return Err(Fault::at("trials", message));
    }
    match (0..sweeps.len()).max_by_key(|&index| sweeps[index].len()) {
        Some(largest) if settings > MAX_SETTINGS => {
            let message = format!(
                "{settings} solver settings is over the limit of {MAX_SETTINGS}; shorten the lists"
            );
            Err(Fault::new(message).in_table("solver", largest))
        }
        _ => Ok(()),
    }
}

/// Every setting, with the number of its table.
fn expand(
    sweeps: &[Axes],
    budget: Budget,
    warnings: &mut Vec<String>,
) -> Result<Vec<(usize, Setting, Configured)>, Fault> {
    let (mut expanded, mut labels) = (Vec::new(), HashSet::new());
    for (table, sweep) in sweeps.iter().enumerate() {
        let in_table = |fault: Fault| fault.in_table("solver", table);
        for (setting, solver) in sweep.settings(warnings).map_err(in_table)? {
            if !labels.insert(setting.label.clone()) {
                let message = format!(
                    "{:?} appears twice; remove one, or give it a label of its own",
                    setting.label
                );
                return Err(in_table(Fault::new(message)));
            }
            solver
                .check_budget(budget)
                .map_err(|unfit| in_table(Fault::new(unfit)))?;
            expanded.push((table, setting, solver));
        }
    }
    Ok(expanded)
}

/// Refuses a solver that cannot take one of the puzzles.
pub(super) fn check_fit(solver: &Configured, puzzles: &[NamedPuzzle]) -> Result<(), Fault> {
    let mut last = None;
    for NamedPuzzle { name, puzzle, .. } in puzzles {
        let class = (puzzle.kind(), puzzle.box_shape(), puzzle.givens().width());
        if last.replace(class) != Some(class) || class.2 > SMALL_SIDE {
            solver
                .check(puzzle)
                .map_err(|unfit| Fault::new(format!("on puzzle {name}, {unfit}")))?;
        }
    }
    Ok(())
}

/// Checks the keys that name a setting, a puzzle or a group.
fn check_names(design: &Design, puzzles: &[NamedPuzzle]) -> Result<(), Fault> {
    let labels: Vec<_> = design
        .settings
        .iter()
        .map(|setting| setting.label.as_str())
        .collect();
    if let Some(baseline) = design
        .baseline
        .as_deref()
        .filter(|label| !labels.contains(label))
    {
        return Err(Fault::at(
            "baseline",
            format!(
                "there is no setting {baseline:?}; {}",
                nearest(baseline, &labels)
            ),
        ));
    }
    let records = puzzles.iter().map(PuzzleRecord::new);
    let mut groups = Vec::new();
    if let Some(key) = &design.group_by {
        groups = records
            .clone()
            .filter_map(|record| record.group(key))
            .sorted()
            .dedup()
            .collect_vec();
        if groups.is_empty() {
            let usual = ["folder", "batch", "givens", "side", "kind"].map(str::to_owned);
            let mut keys = records
                .flat_map(|record| record.attributes.into_keys())
                .chain(usual)
                .sorted()
                .dedup()
                .collect_vec();
            keys.retain(|other| other != key);
            let keys: Vec<_> = keys.iter().map(String::as_str).collect();
            return Err(Fault::at(
                "group_by",
                format!(
                    "no puzzle has a {key:?} to be grouped by; {}",
                    nearest(key, &keys)
                ),
            ));
        }
    }
    let names: Vec<_> = puzzles.iter().map(|named| named.name.as_str()).collect();
    let groups: Vec<_> = groups.iter().map(String::as_str).collect();
    let labels = design
        .settings
        .iter()
        .flat_map(|setting| [setting.group.as_str(), &setting.label]);
    let checked = design
        .study
        .check(&labels.collect::<Vec<_>>(), &names, &groups);
    checked.map_err(|fault| Fault::at(fault.key, fault.message).in_table(fault.table, fault.index))
}
