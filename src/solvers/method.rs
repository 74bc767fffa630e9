//! A solver as the registry knows it: what it is called, and how to set it up.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

use super::engine::Engine;
use super::stochastic::Stochastic;
use crate::puzzle::Puzzle;
use crate::search::{Parameter, ParameterError, Parameters, Solver};

type Build = dyn Fn(&mut Parameters) -> Arc<dyn Engine> + Send + Sync + RefUnwindSafe;

/// A registered method, before its parameters are set.
#[derive(Clone, Copy)]
pub struct Method {
    description: Description,
    build: &'static Build,
    is_compiled: bool,
}

/// Where a solver's code lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    #[default]
    Compiled,
    Function,
    Program,
    Answers,
}

/// A method with its parameters set.
pub(super) struct Built {
    pub engine: Arc<dyn Engine>,
    /// Whether singles are filled in first.
    pub propagate: bool,
    pub parameters: Vec<Parameter>,
}

/// What the constants of a [`Solver`] say, for a solver that is registered at run time.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    name: &'static str,
    about: &'static str,
    revision: u32,
    family: &'static str,
    fingerprint: Option<&'static str>,
    control: Option<&'static str>,
}

impl Description {
    /// A solver of revision 1 that is a family of its own.
    pub fn of(name: &str, about: &str) -> Self {
        let name = Self::intern(name);
        Self {
            name,
            about: Self::intern(about),
            revision: 1,
            family: name,
            control: None,
            fingerprint: None,
        }
    }

    /// The solver's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The same with another [`Solver::REVISION`].
    #[must_use]
    pub fn with_revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// The same with another [`Solver::FAMILY`].
    #[must_use]
    pub fn with_family(self, family: &str) -> Self {
        Self {
            family: Self::intern(family),
            ..self
        }
    }

    /// The same with a [`Solver::CONTROL`].
    #[must_use]
    pub fn with_control(self, control: &str) -> Self {
        Self {
            control: Some(Self::intern(control)),
            ..self
        }
    }

    /// The same with a hash of the solver's code. Resuming and merging refuse to mix two.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: &str) -> Self {
        Self {
            fingerprint: Some(Self::intern(fingerprint)),
            ..self
        }
    }

    /// A copy of `text` that lasts as long as the process, as the names and help of
    /// [`Parameters`] must. Equal texts share one copy.
    pub fn intern(text: &str) -> &'static str {
        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get(text).copied().unwrap_or_else(|| {
            let copy = &*text.to_owned().leak();
            kept.insert(copy);
            copy
        })
    }
}

impl Method {
    pub(super) fn new(description: Description, build: &'static Build) -> Self {
        Self {
            description,
            build,
            is_compiled: true,
        }
    }

    pub(super) fn of<T: Solver>() -> Self {
        let description = Description {
            name: T::NAME,
            about: T::ABOUT,
            revision: T::REVISION,
            family: T::FAMILY,
            control: T::CONTROL,
            fingerprint: None,
        };
        Self::new(description, &|parameters| {
            Arc::new(Stochastic::new(T::configure(parameters), parameters))
        })
    }

    pub(super) fn at_run_time(
        description: Description,
        build: impl Fn(&mut Parameters) -> Arc<dyn Engine> + Send + Sync + 'static,
    ) -> Self {
        let build = AssertUnwindSafe(build);
        let build = move |parameters: &mut Parameters| (*build)(parameters);
        Self {
            description,
            build: Box::leak(Box::new(build)),
            is_compiled: false,
        }
    }

    /// The same method, whose engine `wrap` makes from its own and its parameters.
    pub(super) fn wrapped(
        self,
        wrap: impl Fn(Arc<dyn Engine>, &[Parameter]) -> Arc<dyn Engine> + Send + Sync + 'static,
    ) -> Self {
        Self::at_run_time(self.description, move |parameters| {
            wrap((self.build)(parameters), parameters.declared())
        })
    }

    /// Its name on the command line and in experiment files.
    pub fn name(&self) -> &'static str {
        self.description.name
    }

    /// What it is, in one line.
    pub fn about(&self) -> &'static str {
        self.description.about
    }

    /// The version of its behaviour.
    pub fn revision(&self) -> u32 {
        self.description.revision
    }

    /// Methods of one family can be compared by their evaluations.
    pub fn family(&self) -> &'static str {
        self.description.family
    }

    /// The name of the control parameter in its samples, such as `temperature`.
    pub fn control(&self) -> Option<&'static str> {
        self.description.control
    }

    /// A hash of its code, if that lives outside the bench.
    pub fn fingerprint(&self) -> Option<&'static str> {
        self.description.fingerprint
    }

    /// Whether it is plain Rust that was compiled in, and not registered at run time.
    pub(crate) fn is_compiled(&self) -> bool {
        self.is_compiled
    }

    /// Its parameters, with their defaults as values.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.build(&[]).map_or(Vec::new(), |built| built.parameters)
    }

    /// Whether it takes this kind of puzzle with its defaults.
    pub(super) fn takes(&self, puzzle: &Puzzle) -> bool {
        self.build(&[])
            .is_ok_and(|built| built.engine.takes(puzzle))
    }

    pub(super) fn build(&self, settings: &[(&str, &str)]) -> Result<Built, ParameterError> {
        let settings = settings
            .iter()
            .map(|&(key, value)| (key.to_owned(), value.to_owned()));
        let mut parameters = Parameters::new(settings.collect());
        let engine = (self.build)(&mut parameters);
        let propagate = parameters.flag(
            "propagate",
            false,
            "Fill in naked and hidden singles first; their time counts",
        );
        Ok(Built {
            engine,
            propagate,
            parameters: parameters.finish(self.name())?,
        })
    }
}
