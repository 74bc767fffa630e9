//! Grids, puzzles and their rules.

mod any;
mod check;
mod extent;
mod grid;
mod kind;
mod rule;
mod shape;
mod singles;
mod structure;
mod sudoku;
pub(crate) mod variants;
mod word;

pub use any::Puzzle;
pub(crate) use extent::Extent;
pub use grid::{Grid, GridError};
pub use kind::{Kind, KindError};
pub(crate) use rule::{Contents, Rule};
pub(crate) use shape::MIN_SIDE;
pub use shape::{BoxShape, MAX_SIDE, ShapeError};
pub use structure::{Cage, Lines, Operation, Structure};
pub use sudoku::{Clash, Sudoku};
pub use variants::error::VariantError;
pub use variants::variant::Variant;
pub(crate) use word::Word;
