//! The built-in solvers that can start from a given grid.

use super::{cga, hgasa, qsa, rpso, sa, sqa, swap_tabu};
use crate::search::{self, ParameterError, Parameters, Shape, Solver, Stop, Trial, nearest};

/// A built-in solver with its parameters set, for [`Trial::improve`] to run. One that keeps a
/// population starts with copies of the given state.
///
/// ```
/// use sudoku_bench::puzzle::Sudoku;
/// use sudoku_bench::search::{Form, Problem};
/// use sudoku_bench::solvers::LocalSearch;
///
/// let puzzle = "1.../..1./2.../...1".parse::<Sudoku>()?.into();
/// let mut trial = Problem::new(puzzle, Form::Rows)?.trial(1);
/// let annealing = LocalSearch::new("sa", &[("temperature", "0.3")])?;
/// let state = trial.random_state().unwrap();
/// assert_eq!(trial.improve(&state, &annealing, 10_000).unwrap().fitness(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LocalSearch(Choice);

/// A search is generic over its shape, and so cannot be a trait object.
enum Choice {
    Sa(sa::Annealing),
    SwapTabu(swap_tabu::SwapTabu),
    Qsa(qsa::QuantumAnnealing),
    Sqa(sqa::PathIntegral),
    Hgasa(hgasa::Hybrid),
    Cga(cga::Cultural),
    Rpso(rpso::BoxSwarm),
}

type Configure = fn(&mut Parameters) -> Choice;

const CHOICES: [(&str, Configure); 7] = [
    ("sa", |set| Choice::Sa(Solver::configure(set))),
    ("swap-tabu", |set| Choice::SwapTabu(Solver::configure(set))),
    ("qsa", |set| Choice::Qsa(Solver::configure(set))),
    ("sqa", |set| Choice::Sqa(Solver::configure(set))),
    ("hgasa", |set| Choice::Hgasa(Solver::configure(set))),
    ("cga", |set| Choice::Cga(Solver::configure(set))),
    ("rpso", |set| Choice::Rpso(Solver::configure(set))),
];

impl LocalSearch {
    /// The named solver with these `(parameter, value)` settings, and defaults for the rest.
    pub fn new(name: &str, settings: &[(&str, &str)]) -> Result<Self, ParameterError> {
        let Some((_, configure)) = CHOICES.iter().find(|choice| choice.0 == name) else {
            let advice = nearest(name, &CHOICES.map(|choice| choice.0));
            let message = format!("{name:?} is no solver that can start from a grid; {advice}");
            return Err(ParameterError::new("name", message));
        };
        let pairs = settings
            .iter()
            .map(|&(key, value)| (key.into(), value.into()));
        let mut parameters = Parameters::new(pairs.collect());
        let choice = configure(&mut parameters);
        if settings.iter().any(|setting| setting.0 == "representation") {
            let reason = "a local search works in its caller's form, and takes no representation";
            parameters.reject("representation", reason);
        }
        parameters.finish(name).map(|_| Self(choice))
    }

    /// Declares `local_search`, which is `none` or one of these solvers with its defaults.
    pub fn configure(parameters: &mut Parameters) -> Option<Self> {
        let mut options = vec![("none", None)];
        options.extend(CHOICES.map(|(name, configure)| (name, Some(configure))));
        let help = "The solver that improves each new individual, with its own defaults";
        let configure = parameters.choice("local_search", &options, help)?;
        Some(Self(configure(&mut Parameters::new(Vec::new()))))
    }
}

impl search::Search for LocalSearch {
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        match &self.0 {
            Choice::Sa(solver) => Solver::search(solver, trial),
            Choice::SwapTabu(solver) => Solver::search(solver, trial),
            Choice::Qsa(solver) => Solver::search(solver, trial),
            Choice::Sqa(solver) => Solver::search(solver, trial),
            Choice::Hgasa(solver) => Solver::search(solver, trial),
            Choice::Cga(solver) => Solver::search(solver, trial),
            Choice::Rpso(solver) => Solver::search(solver, trial),
        }
    }
}
