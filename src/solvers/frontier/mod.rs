//! The methods for large grids, which work on each cell's candidates.

mod aco;
mod auto;
mod bp;
mod candidates;
mod repair;
mod tabu;

use super::Method;

pub(super) fn methods() -> Vec<Method> {
    vec![
        Method::of::<aco::Colony>(),
        Method::of::<tabu::Tabu>(),
        Method::of::<bp::BeliefPropagation>(),
        Method::of::<repair::Repair>(),
        auto::method(),
    ]
}
