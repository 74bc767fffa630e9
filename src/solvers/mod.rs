//! The methods, one to a file, and the [`Registry`] that names them.

mod abc;
mod cga;
mod cga_vector;
mod clocks;
mod complete;
mod configured;
mod eda;
mod engine;
mod frontier;
mod ga;
mod genetic;
mod harmony;
mod hgasa;
mod method;
mod population;
mod program;
mod qsa;
mod registry;
pub mod remote;
mod rpso;
mod rpso_vector;
mod sa;
mod sqa;
mod stochastic;

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod golden;

pub use configured::{Configured, Unfit};
pub use method::{Description, Method};
pub(crate) use program::Program;
pub use registry::{ConfigureError, Registry};
pub use stochastic::Search;

use crate::search::Parameters;

impl Registry {
    /// Every method that the bench ships.
    pub fn standard() -> Self {
        Self::empty()
            .with::<cga::Cultural>()
            .with::<cga_vector::VectorGenetic>()
            .with::<rpso::BoxSwarm>()
            .with::<rpso_vector::VectorSwarm>()
            .with::<qsa::Tunnelling>()
            .with::<hgasa::Hybrid>()
            .with::<sa::Annealing>()
            .with::<sqa::PathIntegral>()
            .with::<ga::Genetic>()
            .with::<abc::BeeColony>()
            .with::<eda::Estimation>()
            .with::<harmony::HarmonySearch>()
            .with_all(frontier::methods())
            .with_all(complete::methods())
    }
}

/// The largest count that a parameter may ask for.
const MAX_COUNT: usize = 1_000_000_000;

/// The number of proposals in a Markov chain: by default the square of the empty cells.
#[derive(Clone, Copy)]
struct ChainLength(Option<usize>);

impl ChainLength {
    fn configure(parameters: &mut Parameters) -> Self {
        let help = "Proposals in a chain; auto is the square of the empty cells";
        Self(parameters.whole_or_auto("chain_length", 1..=MAX_COUNT, help))
    }

    fn given(self, free_cells: usize) -> usize {
        self.0.unwrap_or(free_cells * free_cells)
    }
}
