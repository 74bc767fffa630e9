//! Making and checking the outcome of a trial, whatever ran it.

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
    Outcome {
        stop,
        best_fitness: if solution.is_some() {
            0
        } else {
            fitness_of_givens(puzzle)
        },
        grid: solution.unwrap_or_else(|| puzzle.givens().clone()),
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

pub(super) fn fitness_of_givens(puzzle: &Puzzle) -> u32 {
    fitness_of(puzzle, puzzle.givens().cells())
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
    // Nothing that it reported can be trusted.
    outcome.grid = puzzle.givens().clone();
    outcome.best_fitness = fitness_of_givens(puzzle);
    outcome.trace.clear();
}

/// Makes the trace run from the first evaluation to the trial's end.
pub(super) fn close_trace(puzzle: &Puzzle, outcome: &mut Outcome) {
    let Outcome {
        evaluations,
        iterations,
        seconds,
        best_fitness,
        ..
    } = *outcome;
    // A solver may have paid for work of its own before it showed any grid.
    let first = outcome
        .trace
        .first()
        .map_or((evaluations, best_fitness), |first| {
            (first.evaluations, first.best_fitness)
        });
    if first.0 > 1 {
        let best_fitness = fitness_of_givens(puzzle).max(first.1);
        outcome.trace.insert(
            0,
            TracePoint {
                evaluations: 1,
                iterations: 0,
                seconds: 0.0,
                best_fitness,
            },
        );
    }
    outcome.trace.pop_if(|last| last.evaluations == evaluations);
    outcome.trace.push(TracePoint {
        evaluations,
        iterations,
        seconds,
        best_fitness,
    });
}
