//! Seeded puzzles of any shape and kind.
//!
//! ```
//! use sudoku_bench::exact::generate::{Clues, Request};
//! use sudoku_bench::puzzle::BoxShape;
//!
//! let request = Request::new(BoxShape::CLASSIC, Clues::Givens(30)).with_unique(true);
//! let sudoku = request.puzzle(1, 0)?;
//! assert_eq!(sudoku.givens().filled(), 30);
//! # Ok::<(), sudoku_bench::exact::generate::GenerateError>(())
//! ```

pub(super) mod cover;
mod dig;
mod draw;
mod full;
mod request;
mod series;
#[cfg(test)]
mod tests;
mod variant;

pub use request::{Clues, GenerateError, Request};
pub use series::Series;

use super::descent::stop_if;
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{BoxShape, Kind, Puzzle};

/// Counts solutions up to a limit of 1 or 2, in nodes that no release changes if the puzzle has only units.
pub(crate) fn count(puzzle: &Puzzle, limit: u64, meter: &mut Meter) -> Result<u64, Exhausted> {
    let is_nine = puzzle.as_sudoku().is_some() && puzzle.box_shape() == Some(BoxShape::CLASSIC);
    if is_nine || puzzle.of_kind() > Kind::Jigsaw {
        return super::count(puzzle, limit, meter);
    }
    let mut found = 0;
    cover::search(puzzle, meter, &mut |_| {
        found += 1;
        stop_if(found == limit)
    })?;
    Ok(found)
}
