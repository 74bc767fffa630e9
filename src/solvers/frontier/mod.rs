//! The methods for large grids, which work on each cell's candidates.

mod aco;
mod bp;
mod candidates;
mod tabu;

use super::Method;

pub(super) fn methods() -> Vec<Method> {
    vec![
        Method::of::<aco::Colony>(),
        Method::of::<tabu::Tabu>(),
        Method::of::<bp::Propagation>(),
    ]
}
