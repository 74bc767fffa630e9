//! Writing a tuning as scenarios for irace, which suits larger budgets.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::space::Dimension;
use super::tuner::{Tunable, Tuning};
use crate::formats::{Layout, puzzle_record};
use crate::search::Domain;
use crate::spec::Specification;

const RUNNER: &str = r#"#!/bin/sh
# Runs one trial of the solver in solver.toml. irace supplies the seed, puzzle and parameters.
exec "${SUDOKU_BENCH:-sudoku-bench}" tune trial solver.toml "$@" --cost "#;

impl Tuning<'_> {
    /// Makes a new folder in `folder` for each solver, in which `irace` can be run as it is, and
    /// returns them.
    pub fn write_irace_scenarios(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        for solver in &self.solvers {
            let dimensions = &solver.space.dimensions;
            let lines: String = dimensions.iter().map(parameter_line).try_collect()?;
            let parameters = lines + &precision(dimensions);
            let is_odd = |c: char| !c.is_alphanumeric() && c != '-';
            let name = solver.axes.label.replace(is_odd, "_");
            let mut path = folder.join(&name);
            if written.contains(&path) {
                path = folder.join(format!("{name}_{}", solver.table + 1));
            }
            let made = self.write_scenario(solver, &parameters, &path);
            made.map_err(|error| {
                let message = format!(
                    "cannot make {}: {error}; choose a new folder",
                    path.display()
                );
                io::Error::new(error.kind(), message)
            })?;
            written.push(path);
        }
        Ok(written)
    }

    fn write_scenario(&self, solver: &Tunable, parameters: &str, path: &Path) -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::create_dir(path)?;
        fs::create_dir(path.join("puzzles"))?;
        let write = |file: &str, text: &str| fs::write(path.join(file), text);
        let mut instances = String::new();
        for (number, named) in (1..).zip(&self.training) {
            let file = format!("puzzles/{number}.txt");
            let text = puzzle_record(&named.puzzle, Layout::Grid).map_err(io::Error::other)?;
            write(&file, &text)?;
            instances += &(file + "\n");
        }
        write("instances.txt", &instances)?;
        write("parameters.txt", parameters)?;

        let mut alone = Specification::default();
        alone.folder = Some(self.specification.home());
        alone.budget = self.specification.budget;
        alone.box_shape.clone_from(&self.specification.box_shape);
        alone.solvers = vec![solver.table_at(self.specification, &solver.space.start())];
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
            let names = dimensions.iter().map(|own| irace_name(&own.name)).join(" ");
            let values = solver.space.start().join(" ");
            write("start.txt", &format!("{names}\n{values}\n"))?;
            scenario += "configurationsFile = \"./start.txt\"\n";
        }
        write("scenario.txt", &scenario)?;

        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        options.write(true).create_new(true);
        let mut runner = options.open(path.join("target-runner"))?;
        writeln!(runner, "{RUNNER}{}", solver.cost)
    }
}

/// irace refuses a bound with more than four decimals, unless it is told how many to keep.
fn precision(dimensions: &[Dimension]) -> String {
    let ends = dimensions.iter().filter_map(Dimension::ends);
    let decimals = |end: f64| end.to_string().split('.').nth(1).map_or(0, str::len);
    match ends.flat_map(<[_; 2]>::from).map(decimals).max() {
        Some(most @ 5..) => format!("\n[global]\ndigits = {}\n", (most + 1).min(15)),
        _ => String::new(),
    }
}

fn irace_name(parameter: &str) -> String {
    parameter.replace(['-', '+'], "_")
}

fn plain(text: &str) -> io::Result<&str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.+-".contains(c);
    if text.is_empty() || !text.chars().all(is_plain) {
        return Err(io::Error::other(format!(
            "irace would hand {text:?} to a shell as it is; use only letters, digits and _ . + - in what is tuned"
        )));
    }
    Ok(text)
}

fn parameter_line(dimension: &Dimension) -> io::Result<String> {
    let name = plain(&dimension.name)?;
    let (low, high) = dimension.ends().unwrap_or_default();
    let is_logarithmic = dimension.is_logarithmic();
    let scale = if is_logarithmic { ",log" } else { "" };
    let domain = match &dimension.domain {
        Domain::Options(options) => {
            let options: Vec<_> = options.iter().map(|option| plain(option)).try_collect()?;
            format!("c (\"{}\")", options.join("\", \""))
        }
        Domain::Whole(_) => format!("i{scale} ({low}, {high})"),
        _ => format!("r{scale} ({low}, {high})"),
    };
    Ok(format!("{} \"--set {name}=\" {domain}\n", irace_name(name)))
}
