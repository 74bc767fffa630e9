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
mod descent;
mod dispatch;
pub mod generate;
mod nine;
mod probes;
mod propagate;
#[cfg(feature = "cli")]
pub(crate) mod queens;
mod symmetry;
#[cfg(test)]
mod tests;

pub use backtrack::backtrack;
#[cfg(feature = "cli")]
pub(crate) use dispatch::smallest_of_several;
pub use dispatch::{for_each_solution, smallest};

use self::dispatch::{count_each, first_two};
use crate::budget::{Budget, Exhausted, Meter};
use crate::puzzle::{Grid, Puzzle};

/// The number of solutions, or `limit` if there are that many or more.
pub fn count(puzzle: &Puzzle, limit: u64, meter: &mut Meter) -> Result<u64, Exhausted> {
    match limit {
        0 => Ok(0),
        // Looking for symmetry would slow the common case, the check of uniqueness.
        1 | 2 => count_each(puzzle, limit, meter),
        _ => symmetry::count(puzzle, limit, meter),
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
    let nodes = 20_000_000 / puzzle.givens().cells().len() as u64;
    let meter = || Meter::new(Budget::UNLIMITED.with_evaluations(nodes));
    match first_two(puzzle, &mut meter()).as_deref() {
        Err(_) => Truth::Unknown,
        Ok([]) => Truth::NoSolution,
        Ok([only]) => Truth::Unique(only.clone()),
        Ok(_) => Truth::Several(smallest(puzzle, &mut meter()).ok().flatten()),
    }
}
