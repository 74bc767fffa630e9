//! Grids, puzzles and their rules.

mod any;
mod check;
mod constraint;
mod error;
mod flaw;
mod grid;
mod kind;
mod named;
mod rule;
mod shape;
mod singles;
mod structure;
mod sudoku;
mod variant;
mod word;

pub use any::Puzzle;
pub(crate) use constraint::transposed;
pub use constraint::{Condition, Constraint};
pub use error::PuzzleError;
pub(crate) use error::{Parsed, refuse};
pub use grid::Grid;
pub(crate) use grid::{BLANKS, Extent};
pub use kind::Kind;
pub(crate) use named::{Mark, Numbers};
pub use rule::Rule;
pub(crate) use rule::cell_name;
pub use shape::{BoxShape, MAX_SIDE};
pub(crate) use shape::{MIN_SIDE, neighbours};
pub use structure::{Lines, Structure};
pub use sudoku::Sudoku;
pub(crate) use variant::Size;
pub use variant::Variant;
pub(crate) use word::Word;
