//! Races `sa` against the same annealer written for argmin, in time per move.
//!
//! argmin's annealer asks for a new candidate and then for its cost, so a fair implementation
//! copies an array, swaps two cells and rescores with bit masks. It allocates nothing, has no
//! observer and no timer, and uses argmin's default generator, which is cheaper than ChaCha8.
//! A second version goes further and carries the cost in the candidate, updating only the lines
//! that the swap touches.

use std::cell::RefCell;
use std::time::Instant;

use argmin::core::{CostFunction, Error, Executor, State};
use argmin::solver::simulatedannealing::{Anneal, SATempFunc, SimulatedAnnealing};
use sudoku_bench::budget::Budget;
use sudoku_bench::formats::{Input, ReadOptions, load};
use sudoku_bench::puzzle::{BoxShape, Puzzle};
use sudoku_bench::search::Logging;
use sudoku_bench::solvers::Registry;

const PUZZLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../experiments/puzzles/easy-34.txt");
const TEMPERATURE: f64 = 0.4;
const BUDGET: u64 = 500_000;

#[derive(Clone)]
struct Candidate {
    cells: [u8; 81],
    /// Kept up to date only by the incremental version.
    cost: u32,
}

struct Sudoku<const INCREMENTAL: bool> {
    /// The free cells of each box that has two or more.
    boxes: Vec<Vec<usize>>,
    rng: RefCell<fastrand::Rng>,
}

fn missing(cells: &[u8; 81], first: usize, step: usize) -> u32 {
    9 - (0..9).fold(0u32, |seen, place| seen | 1 << cells[first + step * place]).count_ones()
}

fn full_cost(cells: &[u8; 81]) -> u32 {
    (0..9).map(|line| missing(cells, 9 * line, 1) + missing(cells, line, 9)).sum()
}

impl<const INCREMENTAL: bool> CostFunction for Sudoku<INCREMENTAL> {
    type Param = Candidate;
    type Output = f64;

    fn cost(&self, candidate: &Candidate) -> Result<f64, Error> {
        Ok(if INCREMENTAL { candidate.cost } else { full_cost(&candidate.cells) }.into())
    }
}

impl<const INCREMENTAL: bool> Anneal for Sudoku<INCREMENTAL> {
    type Param = Candidate;
    type Output = Candidate;
    type Float = f64;

    fn anneal(&self, current: &Candidate, _: f64) -> Result<Candidate, Error> {
        let mut rng = self.rng.borrow_mut();
        let free = &self.boxes[rng.usize(..self.boxes.len())];
        let (first, second) = (rng.usize(..free.len()), rng.usize(..free.len() - 1));
        let pair = [free[first], free[second + usize::from(second >= first)]];
        let mut next = current.clone();
        next.cells.swap(pair[0], pair[1]);
        if INCREMENTAL {
            // A line that the two cells share counts twice, but does not change.
            let touched = |cells| pair.iter().map(|cell| missing(cells, cell / 9 * 9, 1) + missing(cells, cell % 9, 9)).sum::<u32>();
            next.cost = next.cost + touched(&next.cells) - touched(&current.cells);
        }
        Ok(next)
    }
}

/// The moves that one run makes.
fn with_argmin<const INCREMENTAL: bool>(puzzle: &Puzzle, seed: u64) -> Result<u64, Error> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut cells: [u8; 81] = puzzle.givens().cells().try_into()?;
    let mut boxes = Vec::new();
    for unit in (18..27).map(|unit| BoxShape::CLASSIC.unit_cells(unit)) {
        let mut digits: Vec<u8> = (1..=9).filter(|&digit| unit.clone().all(|cell| cells[cell] != digit)).collect();
        rng.shuffle(&mut digits);
        let free: Vec<_> = unit.filter(|&cell| cells[cell] == 0).collect();
        free.iter().zip(digits).for_each(|(&cell, digit)| cells[cell] = digit);
        boxes.extend((free.len() > 1).then_some(free));
    }
    let annealer = SimulatedAnnealing::new(TEMPERATURE)?.with_temp_func(SATempFunc::Exponential(1.0));
    let start = Candidate { cost: full_cost(&cells), cells };
    let executor = Executor::new(Sudoku::<INCREMENTAL> { boxes, rng: rng.into() }, annealer);
    let result = executor.configure(|state| state.param(start).max_iters(BUDGET).target_cost(0.0)).timer(false).run()?;
    Ok(result.state().get_iter())
}

fn main() -> Result<(), Error> {
    let puzzles = load(&[Input::Path(PUZZLES.into())], &ReadOptions::default())?;
    let sa = Registry::standard().configure("sa", &[("temperature", &TEMPERATURE.to_string()), ("cooling", "1")])?;
    let ours = |puzzle: &Puzzle, seed| Ok(sa.run(puzzle, seed, Budget::UNLIMITED.with_evaluations(BUDGET), Logging::TRACES).evaluations);
    type Run<'a> = &'a dyn Fn(&Puzzle, u64) -> Result<u64, Error>;
    let rivals: [(&str, Run); 3] = [("sa", &ours), ("argmin", &with_argmin::<false>), ("argmin, incremental cost", &with_argmin::<true>)];

    let mut costs = [const { Vec::new() }; 3];
    for round in 0..15 {
        for ((_, run), costs) in rivals.iter().zip(&mut costs) {
            let started = Instant::now();
            let runs = puzzles.iter().flat_map(|named| (0..5).map(move |seed| run(&named.puzzle, 5 * round + seed)));
            let moves = runs.sum::<Result<u64, _>>()?;
            costs.push(started.elapsed().as_secs_f64() * 1e9 / moves as f64);
        }
    }
    let medians = costs.map(|mut costs| *costs.select_nth_unstable_by(7, f64::total_cmp).1);
    for ((name, _), median) in rivals.iter().zip(medians) {
        println!("{name:26} {median:6.1} ns a move, {:4.1} times ours", median / medians[0]);
    }
    Ok(())
}
