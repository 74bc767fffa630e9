//! Solvers by name.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::configured::Configured;
use super::method::{Description, Method};
use crate::search::{ParameterError, Parameters, Search, Solver, nearest};

/// The methods that commands and experiments can name.
///
/// ```
/// use sudoku_bench::budget::Budget;
/// use sudoku_bench::puzzle::Sudoku;
/// use sudoku_bench::search::{Logging, Stop};
/// use sudoku_bench::solvers::Registry;
///
/// let solver = Registry::standard().configure("sa", &[("temperature", "0.3")])?;
/// let puzzle = "1.../..1./2.../...1".parse::<Sudoku>()?.into();
/// let budget = Budget::UNLIMITED.with_evaluations(10_000);
/// let outcome = solver.run(&puzzle, 1, budget, Logging::TRACES);
/// assert_eq!(outcome.stop, Stop::Solved);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    methods: Arc<Vec<Method>>,
    loader: Option<Arc<Loader>>,
}

type Loader = dyn Fn(&str, &Path, &str) -> Result<Method, String> + Send + Sync;

/// Why a solver cannot be set up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigureError {
    /// No method has that name.
    #[error("there is no solver {name:?}; {advice}")]
    #[non_exhaustive]
    UnknownSolver {
        /// The name asked for.
        name: String,
        /// The nearest name, and the rest.
        advice: String,
    },
    /// A setting is bad.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
}

impl Registry {
    pub(crate) fn empty() -> Self {
        Self {
            methods: Arc::default(),
            loader: None,
        }
    }

    /// This registry with one more solver, which replaces any of the same name. So a method
    /// that a later version ships can never displace yours.
    #[must_use]
    pub fn with<T: Solver>(self) -> Self {
        self.with_all([Method::of::<T>()])
    }

    /// This registry with one more solver that is known only at run time, such as a function of
    /// another language. `configure` declares its parameters and makes its search.
    #[must_use]
    pub fn with_search<T: Search>(
        self,
        description: Description,
        configure: impl Fn(&mut Parameters) -> T + Send + Sync + 'static,
    ) -> Self {
        self.with_all([Method::of_search(description, None, configure)])
    }

    /// This registry with the means to load an experiment's `function = "file.py:name"`. `load`
    /// takes the solver's name, the file and the function's name.
    #[must_use]
    pub fn with_loader(
        mut self,
        load: impl Fn(&str, &Path, &str) -> Result<Method, String> + Send + Sync + 'static,
    ) -> Self {
        self.loader = Some(Arc::new(load));
        self
    }

    /// The solver `name`, from a reference such as `mine.py:anneal` whose path starts in `home`.
    pub(crate) fn load(&self, name: &str, home: &Path, reference: &str) -> Result<Method, String> {
        let (file, function) = (reference.rsplit_once(':'))
            .ok_or("function must be a file and a name, as in \"mine.py:anneal\"")?;
        let load = self.loader.as_ref().ok_or(
            "this program has no Python; use the sudoku-bench command that `pip install` gives",
        )?;
        load(name, &home.join(file), function)
    }

    /// This registry with these methods, which replace any of the same names.
    #[must_use]
    pub fn with_all(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        let own = Arc::make_mut(&mut self.methods);
        for method in methods {
            own.retain(|other| other.name() != method.name());
            own.push(method);
        }
        self
    }

    /// Every method, in the order of registration.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// The method with this name.
    pub fn find(&self, name: &str) -> Result<&Method, ConfigureError> {
        let found = self.methods.iter().find(|method| method.name() == name);
        found.ok_or_else(|| ConfigureError::UnknownSolver {
            name: name.to_owned(),
            advice: nearest(name, &self.methods.iter().map(Method::name).collect_vec()),
        })
    }

    /// The named method with these `(parameter, value)` settings, and defaults for the rest.
    pub fn configure(
        &self,
        name: &str,
        settings: &[(&str, &str)],
    ) -> Result<Configured, ConfigureError> {
        Ok(self.set_up(self.find(name)?, settings)?)
    }

    /// A method, registered or not, with these settings.
    pub(crate) fn set_up(
        &self,
        method: &Method,
        settings: &[(&str, &str)],
    ) -> Result<Configured, ParameterError> {
        let mut solver = method.configure(settings)?;
        solver.others = self.methods.clone();
        Ok(solver)
    }
}
