//! Every solution of a model, each once and in constant memory.
//!
//! Blocking each solution with a clause slows a SAT solver to a crawl after some thousands. So a
//! plain depth-first search walks the model, which is quick where solutions are dense, and asks the
//! SAT solver the way at the start and whenever it has met only dead ends for a while.

use std::ops::ControlFlow;

use super::linear::{Literal, Model, Relation};
use super::sat::Sat;
use crate::budget::{Exhausted, Meter};
use crate::puzzle::Grid;

/// The dead ends since the last solution after which the SAT solver is asked.
const PATIENCE: u32 = 64;

/// A decision, and the length of the trail before it.
struct Step {
    literal: Literal,
    mark: usize,
    is_second_try: bool,
}

impl Model {
    /// Shows each solution to `visit` until it breaks.
    pub(crate) fn for_each_solution(
        &self,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&Grid) -> ControlFlow<()>,
    ) -> Result<(), Exhausted> {
        let mut sat = Sat::new(self.clone(), meter)?;
        if sat.solve(&[], meter)?.is_none() {
            return Ok(());
        }
        let mut state = State::new(self);
        let mut path: Vec<Step> = Vec::new();
        let (mut dead_ends, mut is_guided) = (0, true);
        loop {
            meter.tick()?;
            if !state.propagate() {
                dead_ends += 1;
            } else if let Some(open) = state.branch() {
                let literal = if is_guided && !sat.is_true(open) {
                    !open
                } else {
                    open
                };
                path.push(Step {
                    literal,
                    mark: state.trail.len(),
                    is_second_try: false,
                });
                state.assign(literal);
                continue;
            } else if visit(&self.grid(|literal| state.value(literal) == Some(true))).is_break() {
                return Ok(());
            } else {
                dead_ends = 0;
            }
            is_guided = dead_ends >= PATIENCE;
            loop {
                while path.pop_if(|step| step.is_second_try).is_some() {}
                let Some(step) = path.last_mut() else {
                    return Ok(());
                };
                (step.literal, step.is_second_try) = (!step.literal, true);
                state.undo(step.mark);
                state.assign(step.literal);
                let assumed = || path.iter().map(|step| step.literal).collect::<Vec<_>>();
                if !is_guided || sat.solve(&assumed(), meter)?.is_some() {
                    break;
                }
            }
        }
    }
}

/// How far a sum is from its bound. An equation has two: one for its true terms, and one for its
/// false ones.
struct Slack {
    left: i64,
    heaviest: i64,
    constraint: usize,
    counts_true: bool,
}

/// A partial assignment, with what it leaves of each constraint.
struct State<'a> {
    model: &'a Model,
    slacks: Vec<Slack>,
    /// For each literal, the slacks that it uses up by being true, and by how much.
    costs: Vec<Vec<(u32, u32)>>,
    /// For each variable, the literal of it that is true.
    values: Vec<Option<Literal>>,
    trail: Vec<Literal>,
    /// The slacks that have become too small for some term, and are yet to be looked at.
    tight: Vec<usize>,
}

impl<'a> State<'a> {
    fn new(model: &'a Model) -> Self {
        let mut costs = vec![Vec::new(); 2 * model.variables()];
        let mut slacks = Vec::new();
        for (index, constraint) in model.constraints().enumerate() {
            let weights = constraint.terms.iter().map(|term| i64::from(term.1));
            let bound = i64::from(constraint.bound);
            let sides = [(true, bound), (false, weights.clone().sum::<i64>() - bound)];
            let is_equation = constraint.relation == Relation::Exactly;
            for &(counts_true, left) in &sides[..if is_equation { 2 } else { 1 }] {
                for &(literal, weight) in constraint.terms {
                    let costly = if counts_true { literal } else { !literal };
                    costs[costly.index()].push((slacks.len() as u32, weight));
                }
                slacks.push(Slack {
                    left,
                    heaviest: weights.clone().max().unwrap_or(0),
                    constraint: index,
                    counts_true,
                });
            }
        }
        Self {
            model,
            tight: (0..slacks.len()).collect(),
            slacks,
            costs,
            values: vec![None; model.variables()],
            trail: Vec::new(),
        }
    }

    fn value(&self, literal: Literal) -> Option<bool> {
        self.values[literal.variable()].map(|value| value == literal)
    }

    fn assign(&mut self, literal: Literal) {
        self.values[literal.variable()] = Some(literal);
        self.trail.push(literal);
        for &(index, weight) in &self.costs[literal.index()] {
            let slack = &mut self.slacks[index as usize];
            slack.left -= i64::from(weight);
            if slack.left < slack.heaviest {
                self.tight.push(index as usize);
            }
        }
    }

    fn undo(&mut self, mark: usize) {
        self.tight.clear();
        for literal in self.trail.drain(mark..) {
            self.values[literal.variable()] = None;
            for &(index, weight) in &self.costs[literal.index()] {
                self.slacks[index as usize].left += i64::from(weight);
            }
        }
    }

    /// Assigns what the constraints force; false if one of them can no longer hold.
    fn propagate(&mut self) -> bool {
        while let Some(index) = self.tight.pop() {
            let Slack {
                left,
                constraint,
                counts_true,
                ..
            } = self.slacks[index];
            if left < 0 {
                return false;
            }
            for &(literal, weight) in self.model.constraint(constraint).terms {
                if i64::from(weight) > left && self.value(literal).is_none() {
                    self.assign(if counts_true { !literal } else { literal });
                }
            }
        }
        true
    }

    /// A digit of the cell with the fewest left, or else any helper that is still open.
    fn branch(&self) -> Option<Literal> {
        if self.trail.len() == self.values.len() {
            return None;
        }
        // The cells' equations come first, with two slacks each.
        let open = (0..self.model.extent().cells()).filter(|&cell| self.slacks[2 * cell].left > 0);
        let is_open = |literal: &Literal| self.value(*literal).is_none();
        match open.min_by_key(|&cell| self.slacks[2 * cell + 1].left) {
            Some(cell) => self
                .model
                .choices(cell)
                .map(|choice| choice.1)
                .find(is_open),
            None => (0..self.values.len()).map(Literal::positive).find(is_open),
        }
    }
}
