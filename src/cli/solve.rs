//! `solve`: an answer for each puzzle.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};

use super::answer::Answer;
use super::input::InputArgs;
use super::limits::LimitArgs;
use super::solver_args::SettingArgs;
use super::stream::answer_all;
use super::{Status, note};
use crate::budget::{Exhausted, Meter};
use crate::exact;
use crate::formats::Layout;
use crate::puzzle::Puzzle;
use crate::search::Stop;
use crate::solvers::{Configured, Registry};

/// Solve each puzzle
///
/// Prints an answer for each puzzle, in order: the grid, `none` if it has no solution,
/// `unsolved` if the budget ran out, or `invalid` for a record that cannot be read.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sudoku-bench solve puzzles.txt\n  \
    sudoku-bench solve --solver sa --set temperature=0.4 --seed 7 puzzles.txt")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The method; `solvers` lists them. The default gives the smallest completion
    #[arg(long, value_name = "NAME", default_value = "exact")]
    solver: String,

    #[command(flatten)]
    settings: SettingArgs,

    /// The seed of each puzzle's trial; a stored trial's seed repeats that trial
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    limits: LimitArgs,

    /// Puzzles to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// How to print a grid [default: line, or grid for one puzzle on a terminal]
    #[arg(long)]
    format: Option<Layout>,

    /// Do not say what each solution cost a stochastic solver, or that puzzles had several
    #[arg(long)]
    quiet: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    let solver = args.settings.configure(registry, &args.solver)?;
    // `exact` is asked directly, since a trial does not tell whether there are other solutions.
    let is_exact = solver.is_complete() && args.solver == "exact";
    let several = AtomicU64::new(0);
    let status = answer_all(&args.input, args.threads, &|puzzle, answer| {
        if !is_exact {
            return args.try_with(&solver, puzzle, answer);
        }
        let found = args.limits.search(puzzle, |meter| match args.quiet {
            true => Ok(exact::smallest(puzzle, meter)?.map(|grid| (grid, false))),
            false => exact::smallest_of_several(puzzle, meter),
        });
        match found {
            Ok(Some((grid, has_others))) => {
                if has_others {
                    several.fetch_add(1, Ordering::Relaxed);
                }
                answer.grid(&grid, args.format);
            }
            Ok(None) => answer.none("none"),
            Err(limit) => answer.unsolved(format_args!(
                "{}, or try --solver auto, which finds some solution instead of the smallest",
                args.limits.explain(limit)
            )),
        }
    })?;
    if let count @ 1.. = several.into_inner() {
        let puzzles = if count == 1 { "puzzle" } else { "puzzles" };
        note(format_args!(
            "note: {count} {puzzles} had several solutions, and got the smallest; if a variant's rules are missing, name them with --kind"
        ));
    }
    Ok(status)
}

impl Args {
    fn try_with(&self, solver: &Configured, puzzle: &Puzzle, answer: &mut Answer) {
        if let Err(unfit) = solver.check(puzzle) {
            return answer.invalid(unfit);
        }
        let limits = self.limits.for_solver(solver);
        let outcome = solver.solve(puzzle, self.seed, Meter::new(limits.budget()));
        let (evaluations, iterations) = (outcome.evaluations, outcome.iterations);
        let spent = format_args!("{evaluations} evaluations, {iterations} iterations");
        let (name, best) = (&self.solver, outcome.best_fitness);
        let reason = match outcome.stop {
            Stop::Solved => {
                // `auto` is for answers, and a note would cost more than an easy one.
                if !self.quiet && !solver.is_complete() && name != "auto" {
                    answer.note("solved", spent);
                }
                return answer.grid(&outcome.grid, self.format);
            }
            Stop::Infeasible => return answer.none("none"),
            Stop::Evaluations => limits.explain(Exhausted::Evaluations),
            Stop::Seconds => limits.explain(Exhausted::Seconds),
            Stop::Finished => format!("the schedule of {name} ended; try another --seed"),
            Stop::Error => format!("{name} failed: {}", outcome.fault.unwrap_or_default()),
        };
        match solver.is_complete() {
            true => answer.unsolved(reason),
            false => answer.unsolved(format_args!("{reason} ({spent}, best fitness {best})")),
        }
    }
}
