//! Counts that the parameters of several solvers share.

use crate::search::Parameters;

/// The largest count that a parameter may ask for.
pub(super) const MAX_COUNT: usize = 1_000_000_000;

/// The number of proposals in a Markov chain: by default the square of the empty cells.
#[derive(Clone, Copy)]
pub(super) struct ChainLength(Option<usize>);

impl ChainLength {
    pub fn configure(parameters: &mut Parameters) -> Self {
        let help = "Proposals in a chain; auto is the square of the empty cells";
        Self(parameters.whole_or_auto("chain_length", 1..=MAX_COUNT, help))
    }

    pub fn given(self, free_cells: usize) -> usize {
        self.0.unwrap_or(free_cells * free_cells)
    }
}
