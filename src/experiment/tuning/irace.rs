//! Writing a tuning as scenarios for irace, which suits larger budgets.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::space::Dimension;
use super::tuner::{Tunable, Tuning};
use crate::formats::{Layout, puzzle_record};
use crate::results::Cost;
use crate::search::Domain;
use crate::spec::Specification;

/// Why a scenario cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScenarioError {
    /// A folder is in the way, or cannot be written.
    #[error("cannot make {}; choose a new folder", .0.display())]
    Write(PathBuf, #[source] io::Error),
    /// A name or value has characters that a shell would act on.
    #[error(
        "irace would hand {0:?} to a shell as it is; use only letters, digits and _ . + - in what is tuned"
    )]
    NotPlain(String),
}

const RUNNER: &str = r#"#!/bin/sh
# Runs one trial of the solver in solver.toml. irace supplies the seed, puzzle and parameters.
exec "${SUDOKU_BENCH:-sudoku-bench}" tune trial solver.toml "$@" --cost "#;

impl Tuning<'_> {
    /// Makes a new folder in `folder` for each solver, in which `irace` can be run as it is, and
    /// returns them.
    pub fn write_irace_scenarios(&self, folder: &Path) -> Result<Vec<PathBuf>, ScenarioError> {
        let mut written = Vec::new();
        for solver in &self.solvers {
            let dimensions = solver.space.dimensions.iter();
            let parameters = dimensions
                .map(parameter_line)
                .collect::<Result<String, _>>()?
                + &precision(&solver.space.dimensions);
            let name = solver
                .axes
                .label
                .replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
            let mut path = folder.join(&name);
            if written.contains(&path) {
                path = folder.join(format!("{name}_{}", solver.table + 1));
            }
            let made = fs::create_dir_all(folder)
                .and_then(|()| self.write_scenario(solver, &parameters, &path));
            made.map_err(|error| ScenarioError::Write(path.clone(), error))?;
            written.push(path);
        }
        Ok(written)
    }

    fn write_scenario(
        &self,
        solver: &Tunable<'_>,
        parameters: &str,
        path: &Path,
    ) -> io::Result<()> {
        fs::create_dir(path)?;
        fs::create_dir(path.join("puzzles"))?;
        let mut instances = String::new();
        for (number, named) in (1..).zip(&self.training) {
            let file = format!("puzzles/{number}.txt");
            fs::write(
                path.join(&file),
                puzzle_record(&named.puzzle, Layout::Grid).map_err(io::Error::other)?,
            )?;
            instances += &(file + "\n");
        }
        fs::write(path.join("instances.txt"), instances)?;
        fs::write(path.join("parameters.txt"), parameters)?;

        let mut alone = Specification::default();
        alone.folder = Some(self.specification.home());
        alone.budget = self.specification.budget;
        alone.box_shape.clone_from(&self.specification.box_shape);
        let table = &self.specification.solvers[solver.table];
        alone.solvers = vec![solver.table_at(table, &solver.space.start())];
        alone.write(&path.join("solver.toml"))?;

        let mut scenario = format!(
            "# Run irace in this folder, with sudoku-bench on the PATH.\n\
            parameterFile = \"./parameters.txt\"\ntargetRunner = \"./target-runner\"\n\
            trainInstancesDir = \"\"\ntrainInstancesFile = \"./instances.txt\"\n\
            maxExperiments = {}\nseed = {}\n",
            self.trials,
            self.seed % (1 << 31)
        );
        let dimensions = &solver.space.dimensions;
        // irace refuses a starting setting that lies outside the domains.
        if dimensions.iter().all(Dimension::starts_within) {
            let names: Vec<_> = dimensions
                .iter()
                .map(|dimension| irace_name(&dimension.name))
                .collect();
            let values: Vec<_> = dimensions
                .iter()
                .map(|dimension| dimension.start.as_str())
                .collect();
            fs::write(
                path.join("start.txt"),
                format!("{}\n{}\n", names.join(" "), values.join(" ")),
            )?;
            scenario += "configurationsFile = \"./start.txt\"\n";
        }
        fs::write(path.join("scenario.txt"), scenario)?;

        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        let mut runner = options
            .write(true)
            .create_new(true)
            .open(path.join("target-runner"))?;
        let cost = match solver.cost {
            Cost::Evaluations => "evaluations",
            Cost::Seconds => "seconds",
        };
        writeln!(runner, "{RUNNER}{cost}")
    }
}

/// irace refuses a bound with more than four decimals, unless it is told how many to keep.
fn precision(dimensions: &[Dimension]) -> String {
    let ends = dimensions.iter().filter_map(Dimension::ends);
    let decimals = |end: f64| {
        end.to_string()
            .split_once('.')
            .map_or(0, |(_, part)| part.len())
    };
    match ends
        .map(|(low, high)| decimals(low).max(decimals(high)))
        .max()
    {
        Some(most @ 5..) => format!("\n[global]\ndigits = {}\n", (most + 1).min(15)),
        _ => String::new(),
    }
}

fn irace_name(parameter: &str) -> String {
    parameter.replace(['-', '+'], "_")
}

fn plain(text: &str) -> Result<&str, ScenarioError> {
    let is_plain = !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.+-".contains(c));
    is_plain
        .then_some(text)
        .ok_or_else(|| ScenarioError::NotPlain(text.to_owned()))
}

fn parameter_line(dimension: &Dimension) -> Result<String, ScenarioError> {
    let (name, (low, high)) = (
        plain(&dimension.name)?,
        dimension.ends().unwrap_or_default(),
    );
    let scale = if dimension.is_logarithmic() {
        ",log"
    } else {
        ""
    };
    let domain = match &dimension.domain {
        Domain::Options(options) => {
            let options = options
                .iter()
                .map(|option| Ok(format!("\"{}\"", plain(option)?)));
            format!("c ({})", options.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Domain::Whole(_) => format!("i{scale} ({low}, {high})"),
        _ => format!("r{scale} ({low}, {high})"),
    };
    Ok(format!("{} \"--set {name}=\" {domain}\n", irace_name(name)))
}
