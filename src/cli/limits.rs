//! The arguments that limit the work on one puzzle.

use crate::budget::{Budget, Exhausted, Meter};
use crate::puzzle::Puzzle;
use crate::solvers::Configured;

/// The time that a puzzle gets when no limit is given.
const DEFAULT_SECONDS: f64 = 60.0;
/// The nodes that an exact search of a small Sudoku visits before the clock is started.
const UNTIMED_NODES: u64 = 2048;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct LimitArgs {
    /// Give up on a puzzle after this many evaluations, or nodes of an exact search
    #[arg(long, value_name = "N", value_parser = evaluations)]
    max_evaluations: Option<u64>,

    /// Give up on a puzzle after this many seconds [default: 60, if there is no other limit]
    #[arg(long, value_name = "S", value_parser = seconds)]
    max_seconds: Option<f64>,
}

/// As in an experiment file, it may be written `500_000` or `1e6`.
fn evaluations(text: &str) -> Result<u64, &'static str> {
    let text = text.replace('_', "");
    let scientific = || {
        text.parse()
            .ok()
            .filter(|number: &f64| number.fract() == 0.0)
            .map(|number| number as u64)
    };
    text.parse()
        .ok()
        .or_else(scientific)
        .filter(|&count| count > 0)
        .ok_or("expected a whole number above 0")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds.ok_or("expected a number of seconds above 0")
}

impl LimitArgs {
    /// The limits as given, with no default.
    pub fn given(&self) -> Budget {
        Budget {
            evaluations: self.max_evaluations,
            seconds: self.max_seconds,
        }
    }

    /// These limits, less any that cannot stop the solver, so that the default takes its place.
    pub fn for_solver(self, solver: &Configured) -> Self {
        Self {
            max_evaluations: self.max_evaluations.filter(|_| solver.counts_evaluations()),
            ..self
        }
    }

    /// The budget of each puzzle.
    pub fn budget(&self) -> Budget {
        let default = self.max_evaluations.is_none().then_some(DEFAULT_SECONDS);
        Budget {
            evaluations: self.max_evaluations,
            seconds: self.max_seconds.or(default),
        }
    }

    /// Runs an exact search within the budget. Reading the clock would cost a tenth of an easy
    /// 9×9, so a small Sudoku first gets a short try without it.
    #[inline]
    pub fn search<T>(
        &self,
        puzzle: &Puzzle,
        search: impl Fn(&mut Meter) -> Result<T, Exhausted>,
    ) -> Result<T, Exhausted> {
        let budget = self.budget();
        let is_small = puzzle.as_sudoku().is_some() && puzzle.givens().width() <= 9;
        if is_small && budget.seconds.is_some() {
            let nodes = budget.evaluations.unwrap_or(u64::MAX).min(UNTIMED_NODES);
            let mut meter = Meter::new(Budget::UNLIMITED.with_evaluations(nodes));
            if let Ok(found) = search(&mut meter) {
                return Ok(found);
            }
        }
        search(&mut Meter::new(budget))
    }

    /// Says which limit ended a search, and how to raise it.
    pub fn explain(&self, exhausted: Exhausted) -> String {
        let budget = self.budget();
        match (exhausted, budget.seconds) {
            (Exhausted::Seconds, Some(seconds)) => {
                format!("stopped after {seconds} s; allow more with --max-seconds")
            }
            _ => format!("{exhausted}; allow more with --max-evaluations"),
        }
    }
}
