//! What a run would do.

use std::fmt;
use std::path::{Path, PathBuf};

use super::checked::Experiment;
use super::runner::{RunError, RunOptions};
use crate::results::Shard;

/// The size of a run. Its text also lists the settings, and the command of each outside program.
#[non_exhaustive]
pub struct Preview<'a> {
    /// The trials that the folder already holds.
    pub done: u64,
    /// The trials that a run would add.
    pub to_run: u64,
    experiment: &'a Experiment,
    shard: Option<Shard>,
    out: PathBuf,
}

impl Experiment {
    /// Makes the checks that [`Experiment::run`] would, but writes nothing and starts no program.
    pub fn preview(&self, out: &Path, options: &RunOptions) -> Result<Preview<'_>, RunError> {
        let contents = options.pool()?.install(|| self.contents(out, options))?;
        let done = contents.count_resumable(out, options.keep())?;
        Ok(Preview {
            done,
            to_run: contents.plan().share() - done,
            experiment: self,
            shard: options.shard,
            out: out.to_owned(),
        })
    }
}

impl fmt::Display for Preview<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Experiment {
            design,
            solvers,
            puzzles,
            ..
        } = self.experiment;
        let factors = [
            (solvers.len(), "solver setting"),
            (puzzles.len(), "puzzle"),
            (design.trials as usize, "trial"),
        ];
        let total: usize = factors.iter().map(|(count, _)| count).product();
        let factors = factors
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        writeln!(f, "{total} trials: {}", factors.join(" × "))?;
        for (setting, solver) in design.settings.iter().zip(solvers) {
            match solver.command_line(design.budget) {
                Some(command) => writeln!(f, "  {}: {command}", setting.label)?,
                None => writeln!(f, "  {}", setting.label)?,
            }
        }
        if let Some(shard) = self.shard {
            writeln!(f, "{} in shard {shard}", self.done + self.to_run)?;
        }
        writeln!(
            f,
            "{} to run, {} already in {}",
            self.to_run,
            self.done,
            self.out.display()
        )?;
        if let Some(limit) = design.budget.evaluations {
            writeln!(
                f,
                "at most {} evaluations",
                limit as f64 * self.to_run as f64
            )?;
        }
        if let Some(limit) = design.budget.seconds {
            writeln!(
                f,
                "at most {:.0} s on one thread",
                (limit * self.to_run as f64).ceil()
            )?;
        }
        Ok(())
    }
}
