//! Some solution as soon as possible, by whichever methods suit the puzzle.
//!
//! ```text
//! a variant, or a grid of side 9 or less: search exactly, and stop
//! fill in the singles
//! a grid of side 16 or less that is not sparse: search exactly, briefly
//! a sparse grid: `repair`, exact search and `bp` take turns, twice as long each time
//! any other: past side 36, the exact engine deduces what it can; `bp` has one turn;
//!     then exact search and `ensemble` take turns, likewise
//! ```
//!
//! Every turn is measured in moves, sweeps or nodes and never in time, so a seed repeats its trial.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::bp::BeliefPropagation;
use super::candidates::{Candidates, is_latin};
use super::ensemble::Ensemble;
use super::repair::Repair;
use crate::budget::{Exhausted, Meter};
use crate::exact;
use crate::harness::{Description, Engine, Method, Start, Stochastic, bare_outcome};
use crate::puzzle::{Grid, Puzzle, Sudoku};
use crate::search::{Grading, Outcome, Parameters, Restarts, Search, Shape, Solver, Stop, Trial};

/// Up to this side, an exact search is over before any other method is set up.
const SMALL_SIDE: usize = 9;
/// Up to this side, exact search seldom has to take back a guess. With a smaller share of the
/// cells given than `MIDDLING` it loses to `repair`.
const MIDDLE_SIDE: usize = 16;
const MIDDLING: f64 = 0.18;
/// `repair` beats belief propagation once an open cell has `SPARE_CHOICES` more than this share of
/// the digits. That is below about 42% given, or 60% in a Latin square.
const SPARSE_SHARE: f64 = 0.215;
const SPARSE_LATIN_SHARE: f64 = 0.135;
const SPARE_CHOICES: f64 = 1.5;
/// With this many choices to a cell, or up to this side, `bp` usually finishes before `ensemble`
/// has hardened. Otherwise it either succeeds in `QUICK_SWEEPS` or is the slower.
const MANY_CHOICES: f64 = 7.7;
const MODEST_SIDE: usize = 36;
const QUICK_SWEEPS: u64 = 200;
/// For each sweep of `ensemble`, exact search gets this many nodes, divided by the candidates.
/// That is about half the time at side 16, and a tenth or less from side 49, where it seldom wins.
const NODES_PER_SWEEP: u64 = 1000;

pub(super) fn method() -> Method {
    let about = "Some solution as fast as possible, for any size, density and kind";
    let description = Description::of("auto", about)
        .with_control("reinforcement")
        .with_revision(6);
    Method::new(description, &|_| {
        Arc::new(Auto(Stochastic(
            Turns {
                repair: with_defaults(),
                bp: with_defaults(),
                ensemble: with_defaults(),
            },
            Restarts::Never,
            Grading::Flat,
        )))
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
        let meter = &mut start.meter;
        let large = puzzle
            .as_sudoku()
            .filter(|sudoku| sudoku.shape().side() > SMALL_SIDE);
        let answer = match large.map(Sudoku::with_singles) {
            None => first_solution(puzzle, meter),
            Some(Some(rest)) if rest.givens().cells().contains(&0) => {
                match search_briefly(&rest, meter) {
                    Ok(None) => return self.0.run(&rest.into(), start),
                    answer => answer,
                }
            }
            Some(full) => Ok(full.map(|full| full.givens().clone())),
        };
        let (solution, stop) = match answer {
            Ok(Some(grid)) => (Some(grid), Stop::Solved),
            Ok(None) => (None, Stop::Infeasible),
            Err(limit) => (None, limit.into()),
        };
        bare_outcome(puzzle, solution, stop, start.meter.used().max(1), None)
    }
}

/// A solution that a brief exact search finds, if the grid is of middle size and not sparse.
fn search_briefly(sudoku: &Sudoku, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    let (shape, filled) = (sudoku.shape(), sudoku.givens().filled());
    let (share, nodes) = (
        filled as f64 / shape.cells() as f64,
        brief_nodes(shape.cells() - filled),
    );
    if shape.side() > MIDDLE_SIDE || share < MIDDLING {
        return Ok(None);
    }
    let search = |meter: &mut Meter| first_solution(&sudoku.clone().into(), meter);
    Ok(meter.within(nodes, search)?.flatten())
}

/// Enough for exact search to fill the open cells a few times over.
fn brief_nodes(open_cells: usize) -> u64 {
    4 * open_cells as u64
}

fn first_solution(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    let mut first = None;
    exact::for_each_solution(puzzle, meter, |grid| {
        first = Some(grid.clone());
        ControlFlow::Break(())
    })?;
    Ok(first)
}

/// The methods that take turns on a large classic grid that has no singles left.
struct Turns {
    repair: Repair,
    bp: BeliefPropagation,
    ensemble: Ensemble,
}

/// What the choice of methods rests on.
struct Features {
    side: usize,
    is_latin: bool,
    open_cells: u64,
    /// The mean number of candidates of an open cell.
    choices: f64,
}

impl Features {
    fn of(sudoku: &Sudoku) -> Self {
        let shape = sudoku.shape();
        let open_cells = (shape.cells() - sudoku.givens().filled()) as u64;
        let candidates: u32 = sudoku.candidates().into_iter().map(u128::count_ones).sum();
        Self {
            side: shape.side(),
            is_latin: is_latin(shape),
            open_cells,
            choices: f64::from(candidates) / open_cells as f64,
        }
    }

    fn is_sparse(&self) -> bool {
        let share = if self.is_latin {
            SPARSE_LATIN_SHARE
        } else {
            SPARSE_SHARE
        };
        self.choices >= SPARE_CHOICES + share * self.side as f64
    }

    /// A few times what `bp` usually needs where solutions are plentiful.
    fn sweeps(&self) -> u64 {
        1000 + 2 * self.open_cells
    }

    /// The turn that `bp` gets on a tight grid. On a Latin square `ensemble` is the quicker even
    /// where solutions are plentiful.
    fn first_sweeps(&self) -> u64 {
        match (self.choices >= MANY_CHOICES || self.side <= MODEST_SIDE) && !self.is_latin {
            true => self.sweeps(),
            false => QUICK_SWEEPS,
        }
    }

    /// Moves of `repair` that take about as long as `bp` would need.
    fn moves(&self) -> u64 {
        self.open_cells * (self.side * self.side) as u64 / 4
    }
}

impl Search for Turns {
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let sudoku = trial.sudoku().clone();
        trial.evaluate(sudoku.givens().cells())?;
        let features = Features::of(&sudoku);
        match features.is_sparse() {
            true => self.search_sparse(trial, &sudoku, &features),
            false => self.search_tight(trial, &sudoku, features.first_sweeps()),
        }
    }
}

impl Turns {
    fn search_sparse<S: Shape>(
        &self,
        trial: &mut Trial<S>,
        sudoku: &Sudoku,
        features: &Features,
    ) -> Result<(), Stop> {
        for turn in 0.. {
            let longer = |first: u64| first.saturating_mul(2u64.saturating_pow(turn));
            self.repair.run(trial, sudoku, longer(features.moves()))?;
            search_exactly(
                trial,
                sudoku,
                longer(brief_nodes(features.open_cells as usize)),
            )?;
            self.bp
                .run(trial, &Candidates::new(sudoku), longer(features.sweeps()))?;
        }
        Ok(())
    }

    fn search_tight<S: Shape>(
        &self,
        trial: &mut Trial<S>,
        sudoku: &Sudoku,
        sweeps: u64,
    ) -> Result<(), Stop> {
        // People set giants to be solved by deduction, which takes no longer than a few sweeps.
        if sudoku.shape().side() > MODEST_SIDE {
            search_exactly(trial, sudoku, 1)?;
        }
        let (shape, candidates) = (sudoku.shape(), Candidates::new(sudoku));
        self.bp.run(trial, &candidates, sweeps)?;
        let search_after = |trial: &mut Trial<S>, sweeps: u64| {
            let nodes = sweeps.saturating_mul(NODES_PER_SWEEP) / candidates.all.len() as u64;
            search_exactly(trial, sudoku, nodes)
        };
        search_after(trial, QUICK_SWEEPS)?;
        // `ensemble` was tuned on square boxes and Latin squares, and can stall on other shapes.
        let is_oblong = !is_latin(shape) && shape.rows() != shape.columns();
        self.ensemble.run(trial, &candidates, |trial, sweeps| {
            if is_oblong {
                self.bp.run(trial, &candidates, sweeps)?;
            }
            search_after(trial, sweeps)
        })
    }
}

/// Gives the exact engines this many nodes to solve the puzzle or refute it.
fn search_exactly<S: Shape>(trial: &mut Trial<S>, sudoku: &Sudoku, nodes: u64) -> Result<(), Stop> {
    let puzzle = sudoku.clone().into();
    match trial
        .meter()
        .within(nodes, |meter| first_solution(&puzzle, meter))?
    {
        Some(Some(solution)) => trial.evaluate(solution.cells()).map(drop),
        Some(None) => Err(Stop::Infeasible),
        None => Ok(()),
    }
}
