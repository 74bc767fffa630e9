//! Some solution as soon as possible, by whichever methods suit the puzzle.
//!
//! ```text
//! an empty grid: write down a pattern, and stop
//! a nearly empty 9×9: guess some cells, and search exactly, briefly
//! a variant, or a grid of side 9 or less: search exactly, and stop
//! fill in the singles
//! a grid of side 16 or less that is not sparse: search exactly, briefly
//! a sparse grid: `repair`, exact search and `bp` take turns, twice as long each time
//! any other: `bp` has one turn; then exact search and `ensemble` take turns, likewise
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
use crate::harness::Stochastic;
use crate::harness::{Description, Method};
use crate::harness::{Engine, Start, bare_outcome};
use crate::puzzle::{BoxShape, Grid, Puzzle, Sudoku};
use crate::search::{Outcome, Parameters, Restarts, Search, Shape, Solver, Stop, Trial};

/// Up to this side, an exact search is over before any other method is set up.
const SMALL_SIDE: usize = 9;
/// Up to this side, exact search seldom has to take back a guess. With a smaller share of the
/// cells given than `MIDDLING` it loses to `repair`.
const MIDDLE_SIDE: usize = 16;
const MIDDLING: f64 = 0.18;
/// With this share given or less, nearly any digits that do not clash lead to a solution.
const NEARLY_EMPTY: f64 = 0.13;
/// With fewer choices to a cell, no grid is sparse.
const FEW_CHOICES: f64 = 4.0;
/// `repair` beats belief propagation once an open cell can take this share of the digits. That is
/// below about 40% given, or 60% in a Latin square.
const SPARSE_SHARE: f64 = 0.28;
const SPARSE_LATIN_SHARE: f64 = 0.165;
/// With this many choices to a cell, or up to this side, `bp` usually finishes before `ensemble`
/// has hardened. Otherwise it either succeeds in `QUICK_SWEEPS` or is the slower.
const MANY_CHOICES: f64 = 7.7;
const MODEST_SIDE: usize = 36;
const QUICK_SWEEPS: u64 = 200;
/// With this share of its cells filled, a grid has few choices at any side.
const NEARLY_FULL: f64 = 0.8;
/// For each sweep of `ensemble`, exact search gets this many nodes, divided by the candidates.
/// That is about half the time at side 16, and a tenth or less from side 49, where it seldom wins.
const NODES_PER_SWEEP: u64 = 4000;

pub(super) fn method() -> Method {
    let about = "Some solution as fast as possible, for any size, density and kind";
    let description = Description::of("auto", about)
        .with_control("reinforcement")
        .with_revision(4);
    Method::new(description, &|_| {
        Arc::new(Auto(Stochastic(
            Turns {
                repair: with_defaults(),
                bp: with_defaults(),
                ensemble: with_defaults(),
            },
            Restarts::Never,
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
        let answer = match puzzle.as_sudoku() {
            None => first_solution(puzzle, meter),
            Some(sudoku) => match short_cut(sudoku, meter) {
                Err(limit) => Err(limit),
                Ok(Some(solution)) => Ok(Some(solution)),
                Ok(None) if sudoku.shape().side() <= SMALL_SIDE => first_solution(puzzle, meter),
                // Singles finish most dense grids in less time than a trial takes to set up.
                Ok(None) => match sudoku.with_singles() {
                    Some(rest) if rest.givens().cells().contains(&0) => {
                        match search_briefly(&rest, meter) {
                            Ok(None) => return self.0.run(&rest.into(), start),
                            answer => answer,
                        }
                    }
                    full => Ok(full.map(|full| full.givens().clone())),
                },
            },
        };
        let (solution, stop) = match answer {
            Ok(Some(grid)) => (Some(grid), Stop::Solved),
            Ok(None) => (None, Stop::Infeasible),
            Err(limit) => (None, limit.into()),
        };
        bare_outcome(puzzle, solution, stop, start.meter.used().max(1), None)
    }
}

/// A solution that takes next to no search, if the grid is empty or a nearly empty 9×9.
fn short_cut(sudoku: &Sudoku, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    let (shape, filled) = (sudoku.shape(), sudoku.givens().filled());
    if filled == 0 {
        Ok(Some(pattern(sudoku)))
    } else if shape == BoxShape::CLASSIC && filled as f64 <= NEARLY_EMPTY * 81.0 {
        let guessed = with_guesses(sudoku).into();
        let search = |meter: &mut Meter| first_solution(&guessed, meter);
        Ok(meter.within(brief_nodes(81 - filled), search)?.flatten())
    } else {
        Ok(None)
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
    // The plain backtracker is the quickest to set up.
    if share >= NEARLY_FULL
        && let Some(Some(solution)) =
            meter.within(nodes, |meter| exact::backtrack(sudoku, meter))?
    {
        return Ok(Some(solution));
    }
    let search = |meter: &mut Meter| first_solution(&sudoku.clone().into(), meter);
    Ok(meter.within(nodes, search)?.flatten())
}

/// Enough for exact search to fill the open cells a few times over.
fn brief_nodes(open_cells: usize) -> u64 {
    4 * open_cells as u64
}

/// A 9×9 with the boxes on its diagonal filled in. They share no row or column, so each is filled alone.
fn with_guesses(sudoku: &Sudoku) -> Sudoku {
    let (mut guessed, candidates) = (sudoku.clone(), sudoku.candidates());
    for corner in [0, 30, 60] {
        let cells = [0, 1, 2, 9, 10, 11, 18, 19, 20].map(|offset| corner + offset);
        fill(&mut guessed, &cells, &candidates, u128::MAX);
    }
    guessed
}

/// Gives each of these cells that is open another of the `unused` digits, if that can be done.
fn fill(sudoku: &mut Sudoku, cells: &[usize], candidates: &[u128], unused: u128) -> bool {
    let Some((&cell, rest)) = cells.split_first() else {
        return true;
    };
    let mut digits = candidates[cell] & unused;
    while digits != 0 {
        let index = digits.trailing_zeros();
        if fill(sudoku, rest, candidates, unused ^ 1 << index) {
            sudoku.give(cell, index as u8 + 1);
            return true;
        }
        digits &= digits - 1;
    }
    candidates[cell] == 0 && fill(sudoku, rest, candidates, unused)
}

/// Each row is the first one, rotated so that no column or box repeats a digit.
fn pattern(empty: &Sudoku) -> Grid {
    let (shape, mut grid) = (empty.shape(), empty.givens().clone());
    let twice: Vec<_> = (1..=shape.side() as u8)
        .cycle()
        .take(2 * shape.side())
        .collect();
    for (row, cells) in grid.cells_mut().chunks_exact_mut(shape.side()).enumerate() {
        let shift = row % shape.rows() * shape.columns() + row / shape.rows();
        cells.copy_from_slice(&twice[shift..][..shape.side()]);
    }
    grid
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
        self.choices >= FEW_CHOICES.max(share * self.side as f64)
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
        // Counting the candidates of a nearly full grid takes a third as long as solving it.
        if NEARLY_FULL * sudoku.shape().cells() as f64 <= sudoku.givens().filled() as f64 {
            return self.search_tight(trial, &sudoku, QUICK_SWEEPS);
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::exact::generate::{Clues, Request};
    use crate::search::Logging;
    use crate::solvers::Registry;

    #[test]
    fn a_nearly_empty_grid_is_solved_even_if_the_guesses_are_wrong() {
        let auto = Registry::standard().configure("auto", &[]).unwrap();
        let (request, mut wrong) = (Request::new(BoxShape::CLASSIC, Clues::Givens(10)), 0);
        for index in 0..300 {
            let sudoku = request.puzzle(1, index).unwrap();
            let guessed = exact::count(&with_guesses(&sudoku).into(), 1, &mut Meter::unlimited());
            wrong += usize::from(guessed == Ok(0));
            let outcome = auto.run(&sudoku.into(), 1, Budget::UNLIMITED, Logging::NONE);
            assert_eq!(outcome.stop, Stop::Solved, "{index}");
        }
        assert!((1..100).contains(&wrong), "{wrong}");
    }
}
