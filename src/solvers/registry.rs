//! Solvers by name.

use std::sync::Arc;

use super::complete::Complete;
use super::configured::{Configured, Engine, Stochastic};
use crate::search::{Parameter, ParameterError, Parameters, Solver, nearest};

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
    methods: Vec<Method>,
}

/// A registered method, before its parameters are set.
#[derive(Clone, Copy)]
pub struct Method {
    name: &'static str,
    about: &'static str,
    revision: u32,
    family: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Stochastic(fn(&mut Parameters) -> Arc<dyn Stochastic>),
    Complete(&'static Complete),
}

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
    pub(super) fn empty() -> Self {
        Self {
            methods: Vec::new(),
        }
    }

    /// This registry with one more solver, which replaces any of the same name. So a method
    /// that a later version ships can never displace yours.
    #[must_use]
    pub fn with<T: Solver>(mut self) -> Self {
        let kind = Kind::Stochastic(|parameters| Arc::new(T::configure(parameters)));
        self.methods.retain(|method| method.name != T::NAME);
        self.methods.push(Method {
            name: T::NAME,
            about: T::ABOUT,
            revision: T::REVISION,
            family: T::FAMILY,
            kind,
        });
        self
    }

    pub(super) fn with_complete(mut self, methods: &'static [Complete]) -> Self {
        self.methods.extend(methods.iter().map(|method| Method {
            name: method.name,
            about: method.about,
            revision: method.revision,
            family: method.name,
            kind: Kind::Complete(method),
        }));
        self
    }

    /// Every method, in the order of registration.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// The method with this name.
    pub fn find(&self, name: &str) -> Result<&Method, ConfigureError> {
        self.methods
            .iter()
            .find(|method| method.name == name)
            .ok_or_else(|| {
                let names: Vec<_> = self.methods.iter().map(Method::name).collect();
                ConfigureError::UnknownSolver {
                    name: name.to_owned(),
                    advice: nearest(name, &names),
                }
            })
    }

    /// The named method with these `(parameter, value)` settings, and defaults for the rest.
    pub fn configure(
        &self,
        name: &str,
        settings: &[(&str, &str)],
    ) -> Result<Configured, ConfigureError> {
        Ok(self.find(name)?.configure(settings)?)
    }
}

impl Method {
    /// Its name on the command line and in experiment files.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in one line.
    pub fn about(&self) -> &'static str {
        self.about
    }

    /// The version of its behaviour.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Methods of one family can be compared by their evaluations.
    pub fn family(&self) -> &'static str {
        self.family
    }

    /// Its parameters, with their defaults as values.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.configure(&[])
            .expect("no settings, so no bad settings")
            .parameters
    }

    fn configure(&self, settings: &[(&str, &str)]) -> Result<Configured, ParameterError> {
        let settings = settings
            .iter()
            .map(|&(key, value)| (key.to_owned(), value.to_owned()));
        let mut parameters = Parameters::new(settings.collect());
        let engine = match self.kind {
            Kind::Stochastic(configure) => Engine::Stochastic(configure(&mut parameters)),
            Kind::Complete(method) => Engine::Complete(method),
        };
        let propagate = parameters.flag(
            "propagate",
            false,
            "Fill in naked and hidden singles first; their time counts",
        );
        Ok(Configured {
            method: *self,
            parameters: parameters.finish(self.name)?,
            propagate,
            engine,
        })
    }
}
