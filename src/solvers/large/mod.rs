//! The methods for large grids, which work on each cell's candidates.

mod aco;
mod auto;
mod bp;
mod candidates;
mod ensemble;
mod permanent;
mod repair;
mod tabu;
#[cfg(test)]
mod tests;

use crate::harness::Method;

pub(super) fn methods() -> Vec<Method> {
    vec![
        Method::of::<aco::Colony>(),
        Method::of::<tabu::Tabu>(),
        Method::of::<bp::BeliefPropagation>(),
        Method::of::<repair::Repair>(),
        Method::of::<ensemble::Ensemble>(),
        auto::method(),
    ]
}
