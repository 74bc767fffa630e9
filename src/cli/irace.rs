//! `irace`: the target runner that the irace tuner calls for each run.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::{Context, ensure};

use super::input::NotationArgs;
use super::limits::LimitArgs;
use super::solver_args::SettingArgs;
use super::{Status, note, print};
use crate::budget::Budget;
use crate::formats::{self, Input, ReadOptions};
use crate::results::Cost;
use crate::search::{Logging, Stop};
use crate::solvers::{Configured, Registry};

/// A failure costs this many budgets, as in the usual PAR10 score.
const PENALTY: f64 = 10.0;
const LEAST_TIME: f64 = 1e-9;
const DEFAULT_EVALUATIONS: u64 = 500_000;

/// Run one trial for the irace tuner and print its cost
///
/// A failed trial costs ten times the budget, and a little more for each point of its best
/// fitness. An instance with several puzzles costs their mean. With no limit given, a trial
/// gets 500,000 evaluations.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sudoku-bench irace 1 1 42 puzzle.txt --solver sa --set cooling=0.95"
)]
pub(super) struct Args {
    #[command(flatten)]
    trial: TrialArgs,

    /// The solver to tune
    #[arg(long, value_name = "NAME", default_value = "sa")]
    solver: String,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    notation: NotationArgs,
}

#[derive(clap::Args)]
pub(super) struct TrialArgs {
    /// irace's name for the configuration; not used
    config_id: String,

    /// irace's name for the instance; not used
    instance_id: String,

    /// The seed of the trial
    seed: u64,

    /// A file, a folder or a typed puzzle
    instance: OsString,

    /// irace's cap on this run, in the unit of the cost
    bound: Option<f64>,

    #[command(flatten)]
    pub settings: SettingArgs,

    /// What to minimise
    #[arg(long, default_value = "evaluations")]
    cost: Cost,

    /// Print the time after the cost, as irace's capping and maxTime need. It is in CPU seconds,
    /// or in the unit of the bound if there is one
    #[arg(long)]
    pub time: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    let solver = args.trial.settings.configure(registry, &args.solver)?;
    args.trial
        .run(&solver, args.limits.given(), &args.notation.options())
}

/// irace reads standard error as part of the cost, and gives up at anything but a number.
pub(super) fn warn_a_person(warning: &str) {
    if io::stderr().is_terminal() {
        note(format_args!("warning: {warning}"));
    }
}

impl TrialArgs {
    pub fn run(
        &self,
        solver: &Configured,
        budget: Budget,
        options: &ReadOptions,
    ) -> anyhow::Result<Status> {
        let name = solver.method().name();
        ensure!(
            self.cost == Cost::Seconds || solver.counts_evaluations(),
            "{name} cannot count evaluations; use --cost seconds"
        );
        let (budget, limit) = self.capped(budget)?;
        let puzzles = formats::load(&[Input::from_argument(&self.instance)], options)?;
        let (mut total, mut time) = (0.0, 0.0);
        for named in &puzzles {
            let puzzle = &named.puzzle;
            solver.check(puzzle).with_context(|| named.name.clone())?;
            let outcome = solver.run(puzzle, self.seed, budget, Logging::NONE);
            let spent = match self.cost {
                Cost::Evaluations => outcome.evaluations as f64,
                Cost::Seconds => outcome.cpu_seconds,
            };
            // The fitness lets a tuner tell near misses from hopeless settings.
            let distance = f64::from(outcome.best_fitness) / puzzle.givens().cells().len() as f64;
            total += match outcome.stop {
                Stop::Solved => spent,
                _ => limit * (PENALTY + distance),
            };
            time += self.bound.map_or(outcome.cpu_seconds, |_| spent);
            if let Some(fault) = outcome.fault {
                warn_a_person(&format!("{name} failed: {fault}"));
            }
        }
        let [cost, time] = [total, time].map(|sum| sum / puzzles.len() as f64);
        // irace refuses a time of 0, and one that overruns its bound.
        let time = time.max(LEAST_TIME).min(self.bound.unwrap_or(f64::MAX));
        print(match self.time {
            true => format!("{cost} {time}\n"),
            false => format!("{cost}\n"),
        })?;
        Ok(Status::Done)
    }

    /// The budget under irace's bound, and its limit on the cost.
    fn capped(&self, budget: Budget) -> anyhow::Result<(Budget, f64)> {
        let bound = self.bound;
        ensure!(bound.is_none_or(|it| it > 0.0), "the bound must be above 0");
        if self.cost == Cost::Evaluations {
            let bound = bound.map(|bound| bound.ceil() as u64);
            let limit = budget.evaluations.into_iter().chain(bound).min();
            let limit = limit.unwrap_or(DEFAULT_EVALUATIONS);
            return Ok((budget.with_evaluations(limit), limit as f64));
        }
        let advice = "--cost seconds needs --max-seconds, which sets the price of a failure";
        let limit = budget.seconds.into_iter().chain(bound).reduce(f64::min);
        let limit = limit.context(advice)?;
        Ok((budget.with_seconds(limit), limit))
    }
}
