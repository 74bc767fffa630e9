//! Puzzles with other rules than the classic ones: how they are built and drawn.

mod draw;
pub(crate) mod error;
pub(crate) mod variant;
