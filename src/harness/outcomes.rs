//! Making and checking the outcome of a trial, whatever ran it.

use super::engine::Task;
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Counted, Outcome, Stop, TracePoint, fitness_of};

/// The outcome of a trial that has either a solution or nothing better than the givens.
pub(crate) fn bare_outcome(
    puzzle: &Puzzle,
    solution: Option<Grid>,
    stop: Stop,
    nodes: u64,
    fault: Option<String>,
) -> Outcome {
    let (best_fitness, grid) = match solution {
        Some(grid) => (0, grid),
        None => (fitness_of_givens(puzzle), puzzle.givens().clone()),
    };
    Outcome {
        stop,
        best_fitness,
        grid,
        evaluations: nodes,
        iterations: nodes,
        seconds: 0.0,
        cpu_seconds: 0.0,
        trace: Vec::new(),
        samples: Vec::new(),
        counted: Counted::Bench,
        metrics: Default::default(),
        setup_seconds: None,
        fault,
        frames: Vec::new(),
    }
}

/// The outcome of a trial that ended before its search began.
pub(super) fn failure(puzzle: &Puzzle, stop: Stop, fault: Option<String>) -> Outcome {
    bare_outcome(puzzle, None, stop, 1, fault)
}

/// The outcome of a trial that the bench did not watch, before anything is known of it.
pub(super) fn unseen(puzzle: &Puzzle) -> Outcome {
    Outcome {
        counted: Counted::None,
        iterations: 0,
        ..failure(puzzle, Stop::Finished, None)
    }
}

/// Ends the run for a reason that is no fault of the solver, so that no row blames it.
pub(super) fn abort(puzzle: &Puzzle, task: Task<'_>, reason: String) -> Outcome {
    task.cancel.inspect(|cancel| cancel.abort(&reason));
    failure(puzzle, Stop::Error, Some(reason))
}

fn fitness_of_givens(puzzle: &Puzzle) -> u32 {
    fitness_of(puzzle, puzzle.givens().cells())
}

/// Leaves a trial with nothing better than the givens.
pub(super) fn forget_grid(puzzle: &Puzzle, outcome: &mut Outcome) {
    outcome.grid = puzzle.givens().clone();
    outcome.best_fitness = fitness_of_givens(puzzle);
    outcome.trace.clear();
}

/// Makes an error of a trial whose grid does not bear it out.
pub(super) fn check_outcome(puzzle: &Puzzle, outcome: &mut Outcome) {
    let grid = &outcome.grid;
    let is_digit = |&digit: &u8| usize::from(digit) <= grid.width();
    let fault = match outcome.stop {
        Stop::Solved if puzzle.is_solved_by(grid) => return,
        Stop::Solved => "it claimed a false solution",
        _ if !grid.extends(puzzle.givens()) => "it changed a given",
        _ if !grid.cells().iter().all(is_digit) => "it used a digit out of range",
        _ => return,
    };
    outcome.stop = Stop::Error;
    outcome.fault.get_or_insert_with(|| fault.to_owned());
    forget_grid(puzzle, outcome);
}

/// Makes the trace run from the first evaluation to where the trial now stands.
pub(super) fn close_trace(puzzle: &Puzzle, outcome: &mut Outcome) {
    let end = TracePoint {
        evaluations: outcome.evaluations,
        iterations: outcome.iterations,
        seconds: outcome.seconds,
        best_fitness: outcome.best_fitness,
    };
    let trace = &mut outcome.trace;
    trace.pop_if(|last| last.evaluations == end.evaluations);
    trace.push(end);
    // A solver may have paid for work of its own before it showed any grid.
    if trace[0].evaluations > 1 {
        let start = TracePoint {
            evaluations: 1,
            iterations: 0,
            seconds: 0.0,
            best_fitness: fitness_of_givens(puzzle).max(trace[0].best_fitness),
        };
        trace.insert(0, start);
    }
}
