//! What a run would do.

use std::fmt;
use std::path::Path;

use super::checked::Experiment;
use super::runner::{RunError, RunOptions, counted};
use crate::results::check_room;

/// The size of a run. Its text also lists the settings, and the command of each outside program.
#[non_exhaustive]
pub struct Preview {
    /// The trials that the folder already holds.
    pub done: u64,
    /// The trials that a run would add.
    pub to_run: u64,
    lines: Vec<String>,
}

impl Experiment {
    /// Makes the checks that [`Experiment::run`] would, but writes nothing and starts no program.
    pub fn preview(&self, out: &Path, options: &RunOptions) -> Result<Preview, RunError> {
        let contents = options.pool()?.install(|| self.contents(out, options))?;
        check_room(out, &contents.manifest)?;
        let kept = contents.survey(out, options.keep())?;
        let (plan, budget) = (contents.plan(), self.design.budget);
        let done = kept.map_or(0, |kept| kept.trials.len);
        let to_run = plan.share() - done;
        let factors = [
            counted(plan.settings(), "solver setting"),
            counted(self.puzzles.len() as u64, "puzzle"),
            counted(self.design.trials.into(), "trial"),
        ];
        let mut lines = vec![format!("{} trials: {}", plan.total(), factors.join(" × "))];
        for (setting, solver) in self.design.settings.iter().zip(&self.solvers) {
            lines.push(match solver.engine.command_line(budget) {
                Some(command) => format!("  {}: {command}", setting.label),
                None => format!("  {}", setting.label),
            });
        }
        lines.extend(
            options
                .shard
                .map(|shard| format!("{} in shard {shard}", done + to_run)),
        );
        lines.push(format!(
            "{to_run} to run, {done} already in {}",
            out.display()
        ));
        let evaluations = budget.evaluations.map(|limit| limit as f64 * to_run as f64);
        lines.extend(evaluations.map(|most| format!("at most {most} evaluations")));
        let seconds = budget.seconds.map(|limit| (limit * to_run as f64).ceil());
        lines.extend(seconds.map(|most| format!("at most {most} s on one thread")));
        Ok(Preview {
            done,
            to_run,
            lines,
        })
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.lines.join("\n"))
    }
}
