//! A solver as the registry knows it: what it is called, and how to set it up.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::configured::Configured;
use super::engine::Engine;
use super::stochastic::Stochastic;
use super::workers::Workers;
use crate::search::{Parameter, ParameterError, Parameters, SAMPLING, Search, Solver};

type Build = dyn Fn(&mut Parameters) -> Arc<dyn Engine> + Send + Sync;

/// A registered method, before its parameters are set.
#[derive(Clone)]
pub struct Method {
    pub(crate) description: Arc<Description>,
    build: Arc<Build>,
    pub(super) workers: Option<Workers>,
}

/// Where a solver's code lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    #[default]
    Compiled,
    Function,
    Program,
    Answers,
}

impl Origin {
    /// Whether its search runs in the bench's process, on the bench's clocks.
    pub fn runs_here(self) -> bool {
        matches!(self, Self::Compiled | Self::Function)
    }
}

/// What the constants of a [`Solver`] say, for a solver that is registered at run time.
#[derive(Clone, Debug, Default)]
pub struct Description {
    name: &'static str,
    about: &'static str,
    revision: u32,
    family: &'static str,
    control: Option<&'static str>,
    origin: Origin,
    /// An earlier revision whose rows it still gives on some puzzles.
    pub(crate) may_resume: Option<u32>,
    /// Whether its author named its family.
    pub(crate) is_vouched: bool,
    pub(super) has_process: bool,
    pub(super) fingerprint: Option<String>,
    pub(crate) packages: BTreeMap<String, String>,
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
            ..Self::default()
        }
    }

    /// A function of another language, with the versions of that language and of the packages
    /// that it uses. It has its process to itself, and is charged for all that the process does.
    /// It is in the family [`SAMPLING`] for as long as the bench does its counting.
    pub fn of_function(name: &str, about: &str, packages: BTreeMap<String, String>) -> Self {
        Self {
            family: SAMPLING,
            has_process: true,
            packages,
            ..Self::of(name, about)
        }
    }

    /// The same with another [`Solver::REVISION`].
    #[must_use]
    pub fn with_revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// The same, which may resume a folder of that earlier revision if it repeats every row there.
    pub(crate) fn resuming(mut self, revision: u32) -> Self {
        self.may_resume = Some(revision);
        self
    }

    /// The same with another [`Solver::FAMILY`].
    #[must_use]
    pub fn with_family(mut self, family: &str) -> Self {
        (self.family, self.is_vouched) = (Self::intern(family), true);
        self
    }

    /// The same with a [`Solver::CONTROL`].
    #[must_use]
    pub fn with_control(mut self, control: &str) -> Self {
        self.control = Some(Self::intern(control));
        self
    }

    /// The same with a hash of the solver's source, for when running its trials again cannot
    /// show whether it has changed.
    #[must_use]
    pub fn with_fingerprint(mut self, fingerprint: &str) -> Self {
        self.fingerprint = Some(fingerprint.to_owned());
        self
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
    pub(crate) fn new(description: Description, build: &'static Build) -> Self {
        Self::with_origin(Origin::Compiled, description, build)
    }

    pub(super) fn with_origin(
        origin: Origin,
        mut description: Description,
        build: impl Fn(&mut Parameters) -> Arc<dyn Engine> + Send + Sync + 'static,
    ) -> Self {
        description.origin = origin;
        description.is_vouched |= origin == Origin::Compiled;
        Self {
            description: Arc::new(description),
            build: Arc::new(build),
            workers: None,
        }
    }

    pub(crate) fn of<T: Solver>() -> Self {
        let description = Description {
            revision: T::REVISION,
            family: T::FAMILY,
            control: T::CONTROL,
            ..Description::of(T::NAME, T::ABOUT)
        };
        Self::new(description, &|parameters| {
            Arc::new(Stochastic::new(T::configure(parameters), parameters))
        })
    }

    /// A solver that is known only at run time. `configure` declares its parameters and makes its
    /// search. Its trials run in `workers`, if it has any.
    pub fn of_search<T: Search>(
        description: Description,
        workers: Option<Workers>,
        configure: impl Fn(&mut Parameters) -> T + Send + Sync + 'static,
    ) -> Self {
        let method = Self::with_origin(Origin::Function, description, move |parameters| {
            Arc::new(Stochastic::new(configure(parameters), parameters))
        });
        Self { workers, ..method }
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

    pub(crate) fn origin(&self) -> Origin {
        self.description.origin
    }

    /// Its parameters, with their defaults as values.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.configure(&[])
            .map_or(Vec::new(), |solver| solver.parameters)
    }

    /// It with these `(parameter, value)` settings, and defaults for the rest.
    pub(super) fn configure(
        &self,
        settings: &[(&str, &str)],
    ) -> Result<Configured, ParameterError> {
        let owned = |&(key, value): &(&str, &str)| (key.to_owned(), value.to_owned());
        let mut parameters = Parameters::new(settings.iter().map(owned).collect());
        let help = "Fill in naked and hidden singles first; their time counts";
        Ok(Configured {
            engine: (self.build)(&mut parameters),
            propagate: parameters.flag("propagate", false, help),
            parameters: parameters.finish(self.name())?,
            method: self.clone(),
            others: Arc::default(),
        })
    }
}
