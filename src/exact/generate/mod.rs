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
