//! Choosing swaps, and seeing where a grid is wrong. None of it costs an evaluation.

use itertools::Itertools;

use super::Trial;
use crate::search::shape::Shape;
use crate::search::state::State;
use crate::search::swaps::Swap;

/// Why two cells cannot be swapped, and which could be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SwapError(String);

impl<S: Shape> Trial<S> {
    /// The swap of two free cells of one group.
    #[inline]
    pub fn swap(&mut self, first: usize, second: usize) -> Result<Swap, SwapError> {
        self.prepare_form();
        let group = self.group_of(first);
        if first != second && group.is_some() && group == self.group_of(second) {
            Ok(Swap::of([first, second]))
        } else {
            Err(self.why_no_swap([first, second]))
        }
    }

    /// Every swap of the form, each with its lower cell first.
    pub fn swaps(&mut self) -> Vec<Swap> {
        self.swaps_around(&Vec::from_iter(0..self.shape.cells()))
    }

    /// The swaps that move any of these cells, each once. A given has none.
    ///
    /// # Panics
    ///
    /// If a cell lies outside the grid.
    pub fn swaps_around(&mut self, cells: &[usize]) -> Vec<Swap> {
        self.prepare_form();
        let (mut is_done, mut swaps) = (vec![false; self.shape.cells()], Vec::new());
        for &cell in cells {
            if !std::mem::replace(&mut is_done[cell], true) {
                let others = self.partners(cell).filter(|&other| !is_done[other]);
                swaps.extend(others.map(|other| Swap::of([cell.min(other), cell.max(other)])));
            }
        }
        swaps
    }

    /// The cells that repeat a digit in a unit or lie in a broken rule, givens too, in rising order.
    pub fn conflicts(&self, state: &State<S>) -> Vec<usize> {
        let clashes = self.scoring().clashes(state.cells());
        clashes.into_iter().positions(|clashes| clashes).collect()
    }

    /// What each of the puzzle's [constraints](crate::puzzle::Structure::constraints) adds to the
    /// fitness: first the rows, the columns and the boxes.
    pub fn faults(&self, state: &State<S>) -> Vec<u32> {
        self.scoring().faults(state.cells(), self.grading)
    }

    #[inline]
    fn group_of(&self, cell: usize) -> Option<u8> {
        *self.group_of.get(cell)?
    }

    /// The other free cells of a free cell's group.
    fn partners(&self, cell: usize) -> impl Iterator<Item = usize> {
        let group = |group| &self.groups[usize::from(group)].cells[..];
        let cells = self.group_of(cell).map_or(&[][..], group);
        cells.iter().copied().filter(move |&other| other != cell)
    }

    #[cold]
    fn why_no_swap(&self, cells: [usize; 2]) -> SwapError {
        let last = self.shape.cells() - 1;
        let allowed = |cell: usize| match self.partners(cell).join(", ") {
            _ if cell > last => format!("{cell} is outside the grid, whose cells are 0 to {last}"),
            _ if self.group_of(cell).is_none() => format!("{cell} holds a given"),
            none if none.is_empty() => format!("{cell} is the only free cell of its group"),
            others => format!("{cell} can swap with {others}"),
        };
        let reasons = cells.into_iter().dedup().map(allowed).join(", and cell ");
        SwapError(format!(
            "a swap takes two free cells of one group, but cell {reasons}"
        ))
    }
}
