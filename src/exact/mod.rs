//! Ground truth: the smallest completion, counting and listing solutions, and new puzzles.
//!
//! Every search pays its [`Meter`] one evaluation for each node, and visits the same nodes on
//! every machine.
//!
//! ```
//! use sudoku_bench::budget::Meter;
//! use sudoku_bench::exact;
//! use sudoku_bench::puzzle::{Puzzle, Sudoku};
//!
//! let empty = Puzzle::from("..../..../..../....".parse::<Sudoku>()?);
//! let smallest = exact::smallest(&empty, &mut Meter::unlimited())?;
//! assert_eq!(smallest, Some("1234/3412/2143/4321".parse()?));
//! assert_eq!(exact::count(&empty, 1000, &mut Meter::unlimited())?, 288);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backtrack;
mod cover;
pub mod generate;
mod learning;
mod nine;
mod probes;
pub(crate) mod queens;
mod relay;
mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use backtrack::backtrack;

use self::nine::Nine;
use crate::budget::{Budget, Exhausted, Meter};
use crate::puzzle::{BoxShape, Grid, Puzzle, Sudoku};

/// The least solution, read row by row, or `None` if there is no solution.
pub fn smallest(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    match puzzle {
        Puzzle::Sudoku(sudoku) if is_classic(sudoku) => Nine::new(sudoku).smallest(meter),
        Puzzle::Sudoku(sudoku) => cover::smallest(sudoku, meter),
        Puzzle::Variant(_) => learning::smallest(puzzle, meter),
    }
}

/// The number of solutions, or `limit` if there are that many or more.
pub fn count(puzzle: &Puzzle, limit: u64, meter: &mut Meter) -> Result<u64, Exhausted> {
    match puzzle {
        _ if limit == 0 => Ok(0),
        // Looking for symmetry would slow the common case, the check of uniqueness.
        Puzzle::Sudoku(sudoku) if limit > 2 => symmetry::count(sudoku, limit, meter),
        _ => count_each(puzzle, limit, meter),
    }
}

/// Counts by visiting every solution, up to a limit of at least 1.
fn count_each(puzzle: &Puzzle, limit: u64, meter: &mut Meter) -> Result<u64, Exhausted> {
    if let Some(sudoku) = puzzle.as_sudoku().filter(|sudoku| is_classic(sudoku)) {
        return Nine::new(sudoku).count(limit, meter);
    }
    let mut found = 0;
    for_each_solution(puzzle, meter, |_| {
        found += 1;
        stop_if(found == limit)
    })?;
    Ok(found)
}

/// Shows each solution to `visit`, once and in no particular order, until it breaks.
pub fn for_each_solution(
    puzzle: &Puzzle,
    meter: &mut Meter,
    mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
) -> Result<(), Exhausted> {
    match puzzle {
        Puzzle::Sudoku(sudoku) if is_classic(sudoku) => Nine::new(sudoku).search(meter, &mut visit),
        Puzzle::Sudoku(sudoku) => relay::search(sudoku, meter, &mut visit),
        Puzzle::Variant(_) => learning::search(puzzle, meter, &mut visit),
    }
}

fn is_classic(sudoku: &Sudoku) -> bool {
    sudoku.shape() == BoxShape::CLASSIC
}

/// What an engine shows its solutions to.
type Visitor<'a, T> = &'a mut dyn FnMut(&T) -> ControlFlow<()>;

/// How a search picks its next guess.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    /// Where there are the fewest choices.
    Tightest,
    /// The least digit of the first blank, so that the first solution is the smallest.
    Reading,
}

/// How one depth-first search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Run {
    /// It visited every solution, or was told to stop.
    Finished,
    /// It ran out of patience before it found any solution.
    Abandoned,
}

fn stop_if(done: bool) -> ControlFlow<()> {
    if done {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

/// What is known of a puzzle's solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    NoSolution,
    Unique(Grid),
    /// With the smallest, if it was found within the limit.
    Several(Option<Grid>),
    Unknown,
}

/// What about a second's search can tell. The limit is in nodes, so the answer is repeatable.
pub(crate) fn ground_truth(puzzle: &Puzzle) -> Truth {
    // A node's cost grows with the number of cells.
    // Clause learning, on which the variants depend, has dearer nodes than search.
    let work = match puzzle {
        Puzzle::Sudoku(_) => 20_000_000,
        Puzzle::Variant(_) => 3_000_000,
    };
    let nodes = work / puzzle.givens().cells().len() as u64;
    let meter = || Meter::new(Budget::UNLIMITED.with_evaluations(nodes));
    let mut solutions = Vec::new();
    let search = for_each_solution(puzzle, &mut meter(), |grid| {
        solutions.push(grid.clone());
        stop_if(solutions.len() == 2)
    });
    match (search, solutions.len()) {
        (Err(_), _) => Truth::Unknown,
        (Ok(()), 0) => Truth::NoSolution,
        (Ok(()), 1) => Truth::Unique(solutions.remove(0)),
        (Ok(()), _) => Truth::Several(smallest(puzzle, &mut meter()).ok().flatten()),
    }
}
