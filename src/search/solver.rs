//! The trait that a solver implements.

use super::form::Form;
use super::outcome::Stop;
use super::parameters::Parameters;
use super::shape::Shape;
use super::trial::Trial;
use crate::puzzle::{BoxShape, Puzzle};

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
    /// The name of what it reports as [`Observation::control`](crate::search::Observation::control),
    /// such as `temperature`. Figures put two controls on one axis only if their names are the same.
    const CONTROL: Option<&str> = None;

    /// Declares each parameter and takes its value.
    fn configure(parameters: &mut Parameters) -> Self;

    /// Searches until the trial stops it, or returns `Ok` when its own schedule ends.
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop>;

    /// Whether it can search this kind of puzzle. By default it takes only classic Sudoku.
    ///
    /// A solver that moves and scores only through its trial can return `true` for all. One that
    /// takes variants must not call [`Trial::sudoku`] or [`Shape::boxes`] on them.
    fn takes(&self, puzzle: &Puzzle) -> bool {
        puzzle.as_sudoku().is_some()
    }

    /// The form of the grids and swaps that its trial hands out.
    fn form(&self) -> Form {
        Form::Natural
    }

    /// Roughly how many bytes a trial needs, if parameters can make that large. The bench
    /// refuses a setting that needs too many before it starts. For a variant, `shape` is that of
    /// a Latin square with at least as many cells.
    fn memory(&self, _shape: BoxShape) -> u64 {
        0
    }
}

/// The loop of a solver, without its name and constants. Every [`Solver`] is one. Implement it for
/// a solver that is registered at run time, by
/// [`Registry::with_search`](crate::solvers::Registry::with_search).
pub trait Search: Send + Sync + 'static {
    /// As [`Solver::search`].
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop>;

    /// As [`Solver::takes`]: by default, only classic Sudoku.
    fn takes(&self, puzzle: &Puzzle) -> bool {
        puzzle.as_sudoku().is_some()
    }

    /// As [`Solver::form`].
    fn form(&self) -> Form {
        Form::Natural
    }

    /// As [`Solver::memory`].
    fn memory(&self, _shape: BoxShape) -> u64 {
        0
    }
}

impl<T: Solver> Search for T {
    #[inline]
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        Solver::search(self, trial)
    }

    fn takes(&self, puzzle: &Puzzle) -> bool {
        Solver::takes(self, puzzle)
    }

    fn form(&self) -> Form {
        Solver::form(self)
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        Solver::memory(self, shape)
    }
}
