//! The list of the solvers that the bench ships.

use super::{
    abc, cga, cga_vector, complete, eda, ga, harmony, hgasa, large, qsa, rpso, rpso_vector, sa,
    sqa, swap_tabu,
};
use crate::harness::Registry;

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
