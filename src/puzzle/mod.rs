//! Grids, puzzles and their rules.

mod any;
mod check;
mod constraint;
pub(crate) mod error;
mod extent;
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
pub use error::VariantError;
pub(crate) use extent::Extent;
pub use grid::{Grid, GridError};
pub use kind::{Kind, KindError};
pub(crate) use named::{Mark, Numbers};
pub use rule::Rule;
pub(crate) use rule::cell_name;
pub use shape::{BoxShape, MAX_SIDE, ShapeError};
pub(crate) use shape::{MIN_SIDE, neighbours};
pub use structure::{Lines, Structure};
pub use sudoku::{Clash, Sudoku};
pub(crate) use variant::Size;
pub use variant::Variant;
pub(crate) use word::Word;
