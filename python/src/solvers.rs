//! Registering Python functions beside the built-in solvers, here or in worker processes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::BufReader;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use sudoku_bench::harness::{self, Description, Method, Registry, Workers};
use sudoku_bench::search::{Form, Parameters};

use crate::errors::exception;
use crate::function::{Function, Value};
use crate::waiting::{Caller, Waiter};

/// The attributes of a `Registered` in `_solver.py`.
#[derive(FromPyObject)]
pub struct Declared {
    name: String,
    about: String,
    revision: u32,
    family: Option<String>,
    form: Option<String>,
    fingerprint: Option<String>,
    packages: BTreeMap<String, String>,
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

/// A function's description, keywords and form, and what runs a trial of it.
type Registered = (Description, Vec<Keyword>, Form, Arc<Py<PyAny>>);

/// The Python functions that an experiment may name.
#[pyclass(frozen)]
pub struct Solvers {
    functions: Vec<Registered>,
    launch: Option<Arc<Launch>>,
    /// Whether their trials run in this process. Workers then only check that those repeat.
    is_here: bool,
}

#[pymethods]
impl Solvers {
    #[new]
    fn new(declared: Vec<Declared>, launch: Option<Launch>, is_here: bool) -> PyResult<Self> {
        let describe = |solver: Declared| {
            let mut description =
                Description::of_function(&solver.name, &solver.about, solver.packages)
                    .with_revision(solver.revision);
            if let Some(family) = solver.family {
                description = description.with_family(&family);
            }
            if let Some(hash) = solver.fingerprint {
                description = description.with_fingerprint(&hash);
            }
            let form = solver.form.map_or(Ok(Form::Natural), |form| form.parse());
            Ok((
                description,
                solver.parameters,
                form.map_err(exception)?,
                Arc::new(solver.attempt),
            ))
        };
        Ok(Self {
            functions: declared
                .into_iter()
                .map(describe)
                .collect::<PyResult<_>>()?,
            launch: launch.map(Arc::new),
            is_here,
        })
    }
}

impl Solvers {
    /// The built-in solvers, these, and the means to load those that an experiment's file names.
    /// Its workers end when it is dropped.
    pub fn registry(&self, caller: &Caller) -> Registry {
        let loading = caller.clone();
        let load = move |name: &str, file: &Path, function: &str| {
            let loaded = Python::attach(|py| {
                let load = py.import("sudoku_bench._places")?.getattr("loaded")?;
                let loaded = load.call1((name, file, function))?;
                Ok(loaded
                    .cast::<Self>()?
                    .get()
                    .methods(&loading, None)
                    .remove(0))
            });
            loaded.map_err(|error: PyErr| error.to_string())
        };
        let registry = Registry::standard().with_loader(load);
        registry.with_all(self.methods(caller, None))
    }

    fn methods(&self, caller: &Caller, is_stuck: Option<&Arc<AtomicBool>>) -> Vec<Method> {
        let workers = self.launch.clone().map(|launch| self.workers(launch));
        let method = |(description, keywords, form, attempt): Registered| {
            let (caller, is_stuck) = (caller.clone(), is_stuck.cloned());
            Method::of_search(description, workers.clone(), move |parameters| Function {
                attempt: attempt.clone(),
                keywords: (keywords.iter().map(|keyword| keyword.declare(parameters))).collect(),
                form,
                caller: caller.clone(),
                is_stuck: is_stuck.clone(),
            })
        };
        self.functions.iter().cloned().map(method).collect()
    }

    fn workers(&self, launch: Arc<Launch>) -> Workers {
        let greeting = launch.3.clone();
        let command = move || {
            let (program, arguments, variables, _) = &*launch;
            let mut command = Command::new(program);
            command.args(arguments).envs(variables.iter().cloned());
            command
        };
        match self.is_here {
            true => Workers::new(command, greeting).only_to_check(),
            false => Workers::new(command, greeting),
        }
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
    let registry =
        Registry::standard().with_all(solvers.methods(&waiter.caller(), Some(&is_stuck)));
    waiter.compute(py, move || {
        Ok(harness::serve(
            &registry,
            BufReader::new(input),
            output,
            || !is_stuck.load(Ordering::Relaxed),
        )?)
    })
}
