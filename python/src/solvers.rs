//! Registering Python functions beside the built-in solvers, here or in worker processes.

use std::ffi::OsString;
use std::io::BufReader;
use std::num::NonZeroUsize;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use sudoku_bench::search::{Parameters, SAMPLING};
use sudoku_bench::solvers::remote::{self, Workers};
use sudoku_bench::solvers::{Description, Registry};

use crate::function::{Function, Value};
use crate::waiting::{Caller, Waiter};

/// The attributes of a `sudoku_bench.Solver`.
#[derive(FromPyObject)]
pub struct Declared {
    name: String,
    about: String,
    revision: u32,
    family: Option<String>,
    fingerprint: Option<String>,
    parameters: Vec<Keyword>,
    attempt: Py<PyAny>,
}

/// The attributes of a `Parameter` in `_parameters.py`.
#[derive(Clone, FromPyObject)]
struct Keyword {
    name: String,
    /// `bool`, `int`, `float` or `str`.
    kind: String,
    /// As `--set` would take it.
    default: Option<String>,
    options: Vec<String>,
}

/// The command, the variables and the first input of a worker process.
type Launch = (OsString, Vec<OsString>, Vec<(OsString, OsString)>, Vec<u8>);

/// The Python functions that an experiment may name.
#[pyclass(frozen)]
pub struct Solvers {
    functions: Vec<(Description, Vec<Keyword>, Arc<Py<PyAny>>)>,
    /// Without it they run in this process.
    launch: Option<Arc<Launch>>,
}

#[pymethods]
impl Solvers {
    #[new]
    fn new(declared: Vec<Declared>, launch: Option<Launch>) -> Self {
        let describe = |solver: Declared| {
            let description = Description::of(&solver.name, &solver.about)
                .with_revision(solver.revision)
                .with_family(solver.family.as_deref().unwrap_or(SAMPLING));
            let description = solver
                .fingerprint
                .map_or(description, |hash| description.with_fingerprint(&hash));
            (description, solver.parameters, Arc::new(solver.attempt))
        };
        Self {
            functions: declared.into_iter().map(describe).collect(),
            launch: launch.map(Arc::new),
        }
    }
}

impl Solvers {
    fn registry(&self, caller: &Caller, is_stuck: Option<&Arc<AtomicBool>>) -> Registry {
        self.functions.iter().fold(
            Registry::standard(),
            |registry, (description, keywords, attempt)| {
                let (keywords, attempt) = (keywords.clone(), Arc::downgrade(attempt));
                let (caller, is_stuck) = (caller.clone(), is_stuck.cloned());
                registry.with_search(*description, move |parameters| Function {
                    attempt: attempt.clone(),
                    keywords: keywords
                        .iter()
                        .map(|keyword| keyword.declare(parameters))
                        .collect(),
                    caller: caller.clone(),
                    is_stuck: is_stuck.clone(),
                })
            },
        )
    }

    /// Does work with every solver, and then ends the workers.
    pub fn with_registry<T>(
        &self,
        caller: &Caller,
        work: impl FnOnce(Registry) -> PyResult<T>,
    ) -> PyResult<T> {
        let registry = self.registry(caller, None);
        let Some(launch) = self.launch.clone() else {
            return work(registry);
        };
        let greeting = launch.3.clone();
        let command = move || {
            let (program, arguments, variables, _) = &*launch;
            let mut command = Command::new(program);
            command.args(arguments).envs(variables.iter().cloned());
            command
        };
        let workers = Workers::new(command, greeting, &caller.cancel);
        let names: Vec<_> = self
            .functions
            .iter()
            .map(|(description, ..)| description.name())
            .collect();
        let done = work(workers.serving(registry, &names));
        workers.failure().map_or(done, |failure| {
            Err(PyRuntimeError::new_err(format!(
                "{failure}\nWith threads=1 the solvers run in this process, and need no worker."
            )))
        })
    }
}

impl Keyword {
    fn declare(&self, parameters: &mut Parameters) -> (&'static str, Option<Value>) {
        let (name, help) = (Description::intern(&self.name), "A keyword of the function");
        let value = match (self.kind.as_str(), self.default.as_deref()) {
            _ if !self.options.is_empty() => {
                let options: Vec<_> = self
                    .options
                    .iter()
                    .map(|option| (Description::intern(option), option))
                    .collect();
                Some(Value::Text(parameters.choice(name, &options, help).clone()))
            }
            ("bool", default) => Some(Value::Flag(parameters.flag(
                name,
                default == Some("true"),
                help,
            ))),
            ("int", None) => parameters
                .whole_or_auto(name, 0..=usize::MAX, help)
                .map(|whole| Value::Whole(whole as i64)),
            ("int", Some(default)) => Some(Value::Whole(parameters.integer(
                name,
                default.parse().unwrap_or(0),
                help,
            ))),
            ("float", None) => parameters
                .real_or_auto(name, f64::NEG_INFINITY..=f64::INFINITY, help)
                .map(Value::Real),
            ("float", Some(default)) => Some(Value::Real(parameters.real(
                name,
                default.parse().unwrap_or(0.0),
                f64::NEG_INFINITY..=f64::INFINITY,
                help,
            ))),
            (_, None) => Some(parameters.text(name, "auto", help))
                .filter(|text| text != "auto")
                .map(Value::Text),
            (_, Some(default)) => Some(Value::Text(parameters.text(name, default, help))),
        };
        (name, value)
    }
}

/// Runs the trials that arrive on standard input. `redirect` is called once the standard streams
/// have been copied, to point them elsewhere.
#[pyfunction]
pub fn serve(py: Python<'_>, solvers: &Solvers, redirect: &Bound<PyAny>) -> PyResult<()> {
    let (input, output) = (os_pipe::dup_stdin()?, os_pipe::dup_stdout()?);
    redirect.call0()?;
    let (mut waiter, is_stuck) = (
        Waiter::new(Some(NonZeroUsize::MIN)),
        Arc::new(AtomicBool::new(false)),
    );
    let registry = solvers.registry(&waiter.caller(), Some(&is_stuck));
    waiter.compute(py, move || {
        Ok(remote::serve(
            &registry,
            BufReader::new(input),
            output,
            || !is_stuck.load(Ordering::Relaxed),
        )?)
    })
}
