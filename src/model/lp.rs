//! The back ends on microlp: integer programming, and the LP relaxation.

use std::time::Duration;

use microlp::{
    ComparisonOp, OptimizationDirection, Problem, ResumeOptions, SolveOptions, SolveOutcome,
    TerminationReason, Variable,
};

use super::deadline;
use super::error::ModelError;
use super::linear::{Literal, Model, Relation};
use super::sat::Sat;
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{Grid, Puzzle};

pub(crate) const MAX_VARIABLES: usize = 100_000;
/// Well above the solver's own tolerance, and well below any fraction that a vertex holds.
const TOLERANCE: f64 = 1e-6;

/// Some solution by branch and bound, or `None` if there is none. It cannot count its work: the
/// whole solve is one evaluation, and only a time limit ends it early.
pub fn solve_ilp(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, ModelError> {
    meter.tick()?;
    let model = Model::new(puzzle, meter)?.within(MAX_VARIABLES)?;
    let point = minimise(&model, Problem::add_binary_var, &[], meter)?;
    Ok(point.map(|point| model.grid(|literal| point[literal.variable()] > 0.5)))
}

/// What the model says once its variables may be fractions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Relaxation {
    /// The digits that every fractional point agrees on; the other cells are blank.
    Decides(Grid),
    /// There is no point at all, which proves that the puzzle has no solution.
    Infeasible,
    /// The puzzle has no solution, but the relaxation has fractional points.
    OnlyFractional,
}

pub(crate) fn relax(puzzle: &Puzzle, meter: &mut Meter) -> Result<Relaxation, ModelError> {
    let mut sat = Sat::new(Model::new(puzzle, meter)?.within(MAX_VARIABLES)?, meter)?;
    let Some(mut decided) = sat.solve(&[], meter)? else {
        return Ok(match minimise(sat.model(), add_fraction, &[], meter)? {
            Some(_) => Relaxation::OnlyFractional,
            None => Relaxation::Infeasible,
        });
    };
    // An integral vertex proves nothing. Push away from the solution instead, and again from the
    // part of it that stayed, until all that is left stays.
    let model = sat.model();
    loop {
        let cells = decided.cells().iter().copied().enumerate();
        let standing: Vec<_> = cells.filter(|&(_, digit)| digit != 0).collect();
        let literals = model.literals(standing.iter().copied());
        let point = minimise(model, add_fraction, &literals, meter)?
            .ok_or_else(|| ModelError::Numerical("it missed a known solution".into()))?;
        for (&(cell, _), literal) in standing.iter().zip(literals) {
            if point[literal.variable()] < 1.0 - TOLERANCE {
                decided.cells_mut()[cell] = 0;
            }
        }
        if decided.filled() == standing.len() {
            return Ok(Relaxation::Decides(decided));
        }
    }
}

fn add_fraction(problem: &mut Problem, cost: f64) -> Variable {
    problem.add_var(cost, (0.0, 1.0))
}

/// The value of each variable where the sum of `costly` is least; `None` if there is no point.
fn minimise(
    model: &Model,
    add_variable: fn(&mut Problem, f64) -> Variable,
    costly: &[Literal],
    meter: &mut Meter,
) -> Result<Option<Vec<f64>>, ModelError> {
    let mut costs = vec![0.0; model.variables];
    for literal in costly {
        costs[literal.variable()] = 1.0;
    }
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let add = |cost| add_variable(&mut problem, cost);
    let variables: Vec<_> = costs.into_iter().map(add).collect();
    for constraint in &model.constraints {
        let sum = constraint.coefficients();
        let sum = sum.map(|(variable, weight)| (variables[variable], weight as f64));
        let comparison = match constraint.relation {
            Relation::AtMost => ComparisonOp::Le,
            Relation::Exactly => ComparisonOp::Eq,
        };
        problem.add_constraint(sum, comparison, constraint.right_side() as f64);
    }
    meter.check_clock()?;
    // microlp reads its clock once in a thousand pivots, which may be seconds apart.
    match deadline::enforce(meter, move |time_left| solve(&problem, time_left))? {
        Ok(outcome) => match outcome.solution() {
            Some(point) if outcome.is_optimal() || costly.is_empty() => Ok(Some(
                variables.iter().map(|&one| point.var_value(one)).collect(),
            )),
            _ => Err(Exhausted::Seconds.into()),
        },
        Err(microlp::Error::Infeasible) => Ok(None),
        Err(error) => Err(ModelError::Numerical(error.to_string())),
    }
}

/// microlp knows only the wall clock, so on a busy machine it is resumed while CPU time is left.
fn solve(
    problem: &Problem,
    time_left: &dyn Fn() -> Option<Duration>,
) -> Result<SolveOutcome, microlp::Error> {
    let (mut options, mut again) = (SolveOptions::default(), ResumeOptions::default());
    options.time_limit = time_left();
    let mut outcome = problem.solve_with(options)?;
    while outcome.termination_reason() == TerminationReason::TimeLimit
        && time_left() > Some(Duration::ZERO)
    {
        again.time_limit = time_left();
        outcome = outcome.resume_with(again.clone())?;
    }
    Ok(outcome)
}
