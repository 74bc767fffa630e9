//! The SAT back end, on batsat.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, Theory, TheoryArg, Var, lbool};

use super::cnf;
use super::error::ModelError;
use super::linear::{Literal, Model};
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{Grid, Puzzle};
use crate::rng::Rng;

/// About 300 MB of clauses. Only classic grids above side 72 with hardly a given have more.
pub(crate) const MAX_VARIABLES: usize = 400_000;
const CLAUSES_BETWEEN_CLOCKS: u32 = 4096;

/// Some solution by clause learning, or `None` if there is none. One evaluation is one node of
/// the search: the root, or a decision.
pub fn solve_sat(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, ModelError> {
    meter.tick()?;
    let model = Model::new(puzzle, meter)?.within(MAX_VARIABLES)?;
    Ok(Sat::new(model, meter)?.solve(&[], meter)?)
}

/// A model loaded into a solver, which keeps what it learns from one question to the next.
pub(crate) struct Sat {
    model: Model,
    solver: Solver<Halt>,
}

impl Sat {
    /// Only the meter's clock is consulted.
    pub fn new(model: Model, meter: &Meter) -> Result<Self, Exhausted> {
        Self::load(model, SolverOpts::default(), meter)
    }

    /// A solver that guesses at random, and so finds a random solution.
    pub fn shuffled(model: Model, rng: &mut Rng) -> Self {
        let options = SolverOpts {
            // batsat's generator works modulo 2³¹ − 1, and would stay at 0.
            random_seed: (1 + rng.below(1 << 30)) as f64,
            rnd_init_act: true,
            rnd_pol: true,
            ..SolverOpts::default()
        };
        Self::load(model, options, &Meter::unlimited()).expect("there is no limit to reach")
    }

    fn load(model: Model, options: SolverOpts, meter: &Meter) -> Result<Self, Exhausted> {
        // Placing one of many digits settles far more than ruling it out, so that is the guess.
        let places = model.extent.digits > 2 && !options.rnd_pol;
        let guess = if places { lbool::TRUE } else { lbool::UNDEF };
        let mut solver = Solver::new(options, Halt::default());
        for _ in 0..model.variables {
            solver.new_var(guess, true);
        }
        let (mut clause, mut clauses) = (Vec::new(), 0u32);
        cnf::encode(&model, cnf::PAIRWISE_LIMIT, |literals| {
            clause.clear();
            for &literal in literals {
                solver.var_of_int(literal.variable() as u32);
                clause.push(to_lit(literal));
            }
            solver.add_clause_reuse(&mut clause);
            clauses += 1;
            if clauses.is_multiple_of(CLAUSES_BETWEEN_CLOCKS) {
                meter.check_clock()?;
            }
            Ok(())
        })?;
        Ok(Self { model, solver })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// From now on, one of these must be true.
    pub fn require(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let mut clause = literals.into_iter().map(to_lit).collect();
        self.solver.add_clause_reuse(&mut clause);
    }

    /// Some solution in which all of `assumed` are true.
    pub fn solve(
        &mut self,
        assumed: &[Literal],
        meter: &mut Meter,
    ) -> Result<Option<Grid>, Exhausted> {
        let assumed: Vec<_> = assumed.iter().copied().map(to_lit).collect();
        let halt = self.solver.cb().clone();
        let mut nodes = Nodes {
            meter,
            halt: &halt,
            levels: 0,
            uncounted: assumed.len(),
        };
        let answer = self.solver.solve_limited_th(&mut nodes, &assumed);
        let is_true = |literal| self.solver.value_lit(to_lit(literal)) == lbool::TRUE;
        match halt.0.take() {
            Some(limit) => Err(limit),
            None => Ok((answer == lbool::TRUE).then(|| self.model.grid(is_true))),
        }
    }
}

fn to_lit(literal: Literal) -> Lit {
    let variable = Var::unsafe_from_idx(literal.variable() as u32);
    Lit::new(variable, literal.is_positive())
}

/// The limit that was reached, where both the solver and [`Nodes`] can see it.
#[derive(Clone, Default)]
struct Halt(Rc<Cell<Option<Exhausted>>>);

impl Callbacks for Halt {
    fn stop(&self) -> bool {
        self.0.get().is_some()
    }
}

/// Counts decisions. batsat reports them only to a theory, so this is one that deduces nothing.
struct Nodes<'a> {
    meter: &'a mut Meter,
    halt: &'a Halt,
    levels: usize,
    /// The first levels are assumptions, not choices.
    uncounted: usize,
}

impl Theory for Nodes<'_> {
    fn create_level(&mut self) {
        self.levels += 1;
        if self.levels > self.uncounted {
            // Nodes differ too much in cost for the meter's own spacing of clock readings.
            if let Err(limit) = self.meter.check_clock().and_then(|()| self.meter.tick()) {
                self.halt.0.set(Some(limit));
            }
        }
    }

    fn pop_levels(&mut self, levels: usize) {
        self.levels -= levels;
    }

    fn n_levels(&self) -> usize {
        self.levels
    }

    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("this theory propagates nothing")
    }
}
