//! The methods, one to a file, and the [`Registry`] that names them.

mod abc;
mod cga;
mod cga_vector;
mod complete;
mod eda;
mod ga;
mod harmony;
mod hgasa;
mod large;
mod local;
mod qsa;
mod rpso;
mod rpso_vector;
mod sa;
mod sqa;
mod swap_tabu;

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod golden;

pub use crate::harness::{ConfigureError, Configured, Description, Method, Registry, Unfit};
pub use crate::search::Search;
pub use local::LocalSearch;

impl Registry {
    /// Every method that the bench ships.
    pub fn standard() -> Self {
        Self::empty()
            .with::<cga::Cultural>()
            .with::<cga_vector::VectorGenetic>()
            .with::<rpso::BoxSwarm>()
            .with::<rpso_vector::VectorSwarm>()
            .with::<qsa::QuantumAnnealing>()
            .with::<hgasa::Hybrid>()
            .with::<sa::Annealing>()
            .with::<sqa::PathIntegral>()
            .with::<swap_tabu::SwapTabu>()
            .with::<ga::Genetic>()
            .with::<abc::BeeColony>()
            .with::<eda::Estimation>()
            .with::<harmony::HarmonySearch>()
            .with_all(large::methods())
            .with_all(complete::methods())
    }
}
