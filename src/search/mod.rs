//! What solvers share: the [`Solver`] trait, the [`Trial`] that scores and logs for them, the
//! representations and the fitness.
//!
//! The fitness of a grid is the number of digits missing from its rows, columns and boxes, so
//! 0 is solved and an empty cell leaves a digit missing in each of the three.

mod box_form;
mod fitness;
mod metropolis;
mod outcome;
mod parameters;
mod shape;
mod state;
mod tally;
#[cfg(test)]
pub(crate) mod testing;
mod trial;
mod vector_form;

pub use box_form::Swap;
pub use fitness::fitness;
pub use metropolis::{Chance, Metropolis};
pub use outcome::{Logging, Observation, Outcome, Sample, Stop, TracePoint};
pub(crate) use parameters::nearest;
pub use parameters::{Domain, Parameter, ParameterError, Parameters};
pub(crate) use shape::Nine;
pub use shape::Shape;
pub use state::State;
pub use trial::Trial;
pub use vector_form::VectorForm;

use crate::puzzle::BoxShape;

/// The [`Solver::FAMILY`] of methods that do little between scoring one candidate and the next,
/// as the paper's do.
pub const SAMPLING: &str = "sampling";

/// A search method: a struct of parameters that runs its own loop.
///
/// ```
/// use sudoku_bench::search::{Parameters, Shape, Solver, Stop, Trial};
///
/// struct Descent;
///
/// impl Solver for Descent {
///     const NAME: &str = "descent";
///     const ABOUT: &str = "Takes every swap that is no worse";
///
///     fn configure(_: &mut Parameters) -> Self {
///         Self
///     }
///
///     fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
///         let mut state = trial.random_state()?;
///         loop {
///             let (swap, _) = trial.propose();
///             // `?` leaves when the puzzle is solved or the budget is spent.
///             if trial.evaluate_swap(&state, swap)? <= 0 {
///                 state.apply(swap);
///             }
///             trial.next_iteration();
///         }
///     }
/// }
/// ```
pub trait Solver: Send + Sync + Sized + 'static {
    /// Its name on the command line and in experiment files.
    const NAME: &str;
    /// What it is, in one line.
    const ABOUT: &str;
    /// Raise this whenever a change alters what the solver does for some seed. Resuming and
    /// merging refuse to mix revisions.
    const REVISION: u32 = 1;
    /// Methods of one family pay about the same for an evaluation, and are ranked by
    /// evaluations; methods of different families are ranked by time. A method is a family of
    /// its own unless it says otherwise, as with [`SAMPLING`].
    const FAMILY: &str = Self::NAME;

    /// Declares each parameter and takes its value.
    fn configure(parameters: &mut Parameters) -> Self;

    /// Searches until the trial stops it, or returns `Ok` when its own schedule ends.
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop>;

    /// Roughly how many bytes a trial needs, if parameters can make that large. The bench
    /// refuses a setting that needs too many before it starts.
    fn memory(&self, _shape: BoxShape) -> u64 {
        0
    }
}
