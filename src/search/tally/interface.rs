//! What every tally does.

use crate::puzzle::Puzzle;
use crate::search::form::Form;

/// Follows a grid in a form, and scores the exchange of two cells of one group.
pub trait Tally: Clone + Send + Sync {
    /// A tally that has counted nothing yet. Its clones share its tables.
    fn new(puzzle: &Puzzle, form: Form) -> Self;

    /// Counts a grid into a new tally.
    fn count(&mut self, grid: &[u8]);

    /// What the exchange would add to the fitness.
    fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32;

    /// Records an exchange that is about to be made in `grid`.
    fn exchange(&mut self, grid: &[u8], cells: [usize; 2]);

    /// Like `clone_from` for a tally of the same trial, but sure not to allocate.
    fn copy_from(&mut self, other: &Self);
}
