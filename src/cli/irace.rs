//! `irace`: the target runner that the irace tuner calls for each run.

use std::ffi::OsString;

use anyhow::{Context, ensure};

use super::input::NotationArgs;
use super::limits::LimitArgs;
use super::solver_args::SettingArgs;
use super::{Status, note, print};
use crate::formats::{self, Input};
use crate::results::Cost;
use crate::search::{Logging, Stop};
use crate::solvers::Registry;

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

    /// The method to tune
    #[arg(long, value_name = "NAME", default_value = "sa")]
    solver: String,

    #[command(flatten)]
    settings: SettingArgs,

    /// What to minimise
    #[arg(long, default_value = "evaluations")]
    cost: Cost,

    /// Print the time after the cost, as irace's capping and maxTime need. It is in CPU seconds,
    /// or in the unit of the bound if there is one
    #[arg(long)]
    time: bool,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    notation: NotationArgs,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    let solver = args.settings.configure(registry, &args.solver)?;
    ensure!(
        args.bound.is_none_or(|bound| bound > 0.0),
        "the bound must be above 0"
    );
    ensure!(
        args.cost == Cost::Seconds || solver.counts_evaluations(),
        "{} cannot count evaluations; use --cost seconds",
        args.solver
    );
    let mut budget = args.limits.given();
    let limit =
        match args.cost {
            Cost::Evaluations => {
                let limits = budget
                    .evaluations
                    .into_iter()
                    .chain(args.bound.map(|bound| bound.ceil() as u64));
                *budget
                    .evaluations
                    .insert(limits.min().unwrap_or(DEFAULT_EVALUATIONS)) as f64
            }
            Cost::Seconds => {
                let limit = budget
                    .seconds
                    .into_iter()
                    .chain(args.bound)
                    .reduce(f64::min);
                *budget.seconds.insert(limit.context(
                    "--cost seconds needs --max-seconds, which sets the price of a failure",
                )?)
            }
        };

    let puzzles = formats::load(
        &[Input::from_argument(&args.instance)],
        &args.notation.options(),
    )?;
    let (mut total, mut time) = (0.0, 0.0);
    for named in &puzzles {
        solver
            .check(&named.puzzle)
            .with_context(|| named.name.clone())?;
        let outcome = solver.run(&named.puzzle, args.seed, budget, Logging::NONE);
        total += match (outcome.stop, args.cost) {
            (Stop::Solved, Cost::Evaluations) => outcome.evaluations as f64,
            (Stop::Solved, Cost::Seconds) => outcome.cpu_seconds,
            // The fitness lets a tuner tell near misses from hopeless settings.
            _ => {
                limit
                    * (PENALTY
                        + f64::from(outcome.best_fitness)
                            / named.puzzle.givens().cells().len() as f64)
            }
        };
        time += match (args.bound, args.cost) {
            (Some(_), Cost::Evaluations) => outcome.evaluations as f64,
            _ => outcome.cpu_seconds,
        };
        outcome
            .fault
            .inspect(|fault| note(format_args!("warning: {} failed: {fault}", args.solver)));
    }
    let [cost, time] = [total, time].map(|sum| sum / puzzles.len() as f64);
    // irace refuses a time of 0, and one that overruns its bound.
    let time = time
        .max(LEAST_TIME)
        .min(args.bound.unwrap_or(f64::INFINITY));
    print(if args.time {
        format!("{cost} {time}\n")
    } else {
        format!("{cost}\n")
    })?;
    Ok(Status::Done)
}
