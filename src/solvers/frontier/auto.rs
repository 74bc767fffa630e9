//! Some solution as soon as possible, by whichever methods suit the puzzle.
//!
//! ```text
//! a variant, or a grid of side 9 or less: search exactly
//! fill in the singles
//! if the grid is sparse: repair it, for a while
//! repeat, twice as long each time:
//!     search exactly
//!     propagate beliefs
//! ```
//!
//! Every turn is measured in moves, sweeps or nodes and never in time, so a seed repeats its trial.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::bp::BeliefPropagation;
use super::candidates::{Candidates, fill_singles};
use super::repair::Repair;
use crate::budget::{Exhausted, Meter};
use crate::exact;
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Outcome, Parameters, Shape, Solver, Stop, Trial};
use crate::solvers::engine::{Engine, Start, bare_outcome};
use crate::solvers::method::{Description, Method};
use crate::solvers::stochastic::{Search, Stochastic};

/// Up to this side, an exact search is over before any other method is set up.
const SMALL_SIDE: usize = 9;

pub(super) fn method() -> Method {
    let about = "Some solution as fast as possible, for any size, density and kind";
    Method::new(Description::of("auto", about), &|_| {
        Arc::new(Auto(Stochastic(Turns {
            repair: with_defaults(),
            bp: with_defaults(),
        })))
    })
}

fn with_defaults<T: Solver>() -> T {
    T::configure(&mut Parameters::new(Vec::new()))
}

struct Auto(Stochastic<Turns>);

impl Engine for Auto {
    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn run(&self, puzzle: &Puzzle, mut start: Start) -> Outcome {
        if puzzle.as_sudoku().is_some() && puzzle.givens().width() > SMALL_SIDE {
            return self.0.run(puzzle, start);
        }
        let (solution, stop) = match first_solution(puzzle, &mut start.meter) {
            Ok(Some(grid)) => (Some(grid), Stop::Solved),
            Ok(None) => (None, Stop::Infeasible),
            Err(limit) => (None, limit.into()),
        };
        bare_outcome(puzzle, solution, stop, start.meter.used().max(1), None)
    }
}

fn first_solution(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    let mut first = None;
    exact::for_each_solution(puzzle, meter, |grid| {
        first = Some(grid.clone());
        ControlFlow::Break(())
    })?;
    Ok(first)
}

/// The methods that take turns on a large classic grid.
struct Turns {
    repair: Repair,
    bp: BeliefPropagation,
}

impl Search for Turns {
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let sudoku = fill_singles(trial)?;
        let open = sudoku.shape().cells() - sudoku.givens().filled();
        if 100 * open >= 62 * sudoku.shape().cells() {
            self.repair.run(trial, &sudoku, 200 * open as u64)?;
        }
        let candidates = Candidates::new(&sudoku);
        let puzzle = sudoku.into();
        let mut length = 1u64;
        loop {
            self.bp
                .run(trial, &candidates, length.saturating_mul(5000))?;
            search_exactly(trial, &puzzle, length.saturating_mul(1000))?;
            length = length.saturating_mul(2);
        }
    }
}

/// Gives the exact engines this many nodes to solve the puzzle or refute it.
fn search_exactly<S: Shape>(trial: &mut Trial<S>, puzzle: &Puzzle, nodes: u64) -> Result<(), Stop> {
    match trial
        .meter()
        .within(nodes, |meter| first_solution(puzzle, meter))?
    {
        Some(Some(solution)) => trial.evaluate(solution.cells()).map(drop),
        Some(None) => Err(Stop::Infeasible),
        None => Ok(()),
    }
}
