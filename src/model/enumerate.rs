//! Every solution of a model, each once and in constant memory.
//!
//! Blocking each solution with a clause slows a SAT solver to a crawl after some thousands. So a
//! plain depth-first search walks the model, which is quick where solutions are dense, and asks the
//! SAT solver the way at the start and whenever it has met only dead ends for a while.

use std::ops::ControlFlow;

use super::linear::Relation;
use super::{Literal, Model, Sat};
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
        let mut is_sound = (0..self.constraints().len()).all(|index| state.enforce(index));
        loop {
            meter.tick()?;
            if !(is_sound && state.propagate()) {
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
            is_sound = true;
        }
    }
}

/// What a constraint's sum can still be.
#[derive(Clone, Copy)]
struct Span {
    least: u32,
    most: u32,
    heaviest: u32,
}

/// A partial assignment, with what it leaves of each constraint.
struct State<'a> {
    model: &'a Model,
    /// For each variable, the constraints that it is in, and its term there.
    uses: Vec<Vec<(u32, Literal, u32)>>,
    spans: Vec<Span>,
    /// For each variable, the literal of it that is true.
    values: Vec<Option<Literal>>,
    trail: Vec<Literal>,
    /// How much of the trail has had its consequences drawn.
    propagated: usize,
}

impl<'a> State<'a> {
    fn new(model: &'a Model) -> Self {
        let mut uses = vec![Vec::new(); model.variables()];
        let mut spans = Vec::new();
        for (index, constraint) in (0..).zip(model.constraints()) {
            for &(literal, weight) in constraint.terms {
                uses[literal.variable()].push((index, literal, weight));
            }
            let weights = constraint.terms.iter().map(|&(_, weight)| weight);
            spans.push(Span {
                least: 0,
                most: weights.clone().sum(),
                heaviest: weights.max().unwrap_or(0),
            });
        }
        Self {
            model,
            uses,
            spans,
            values: vec![None; model.variables()],
            trail: Vec::new(),
            propagated: 0,
        }
    }

    fn value(&self, literal: Literal) -> Option<bool> {
        self.values[literal.variable()].map(|value| value == literal)
    }

    fn assign(&mut self, literal: Literal) {
        self.values[literal.variable()] = Some(literal);
        self.trail.push(literal);
        for &(index, term, weight) in &self.uses[literal.variable()] {
            let span = &mut self.spans[index as usize];
            if term == literal {
                span.least += weight;
            } else {
                span.most -= weight;
            }
        }
    }

    fn undo(&mut self, mark: usize) {
        self.propagated = mark;
        for literal in self.trail.drain(mark..) {
            self.values[literal.variable()] = None;
            for &(index, term, weight) in &self.uses[literal.variable()] {
                let span = &mut self.spans[index as usize];
                if term == literal {
                    span.least -= weight;
                } else {
                    span.most += weight;
                }
            }
        }
    }

    /// False if some constraint can no longer hold.
    fn propagate(&mut self) -> bool {
        while let Some(literal) = self.trail.get(self.propagated) {
            let variable = literal.variable();
            self.propagated += 1;
            for place in 0..self.uses[variable].len() {
                if !self.enforce(self.uses[variable][place].0 as usize) {
                    return false;
                }
            }
        }
        true
    }

    /// Assigns what one constraint forces; false if it can no longer hold.
    fn enforce(&mut self, index: usize) -> bool {
        let (constraint, span) = (self.model.constraint(index), self.spans[index]);
        let spare = match constraint.relation {
            Relation::AtMost => Some(u32::MAX),
            Relation::Exactly => span.most.checked_sub(constraint.bound),
        };
        let (Some(room), Some(spare)) = (constraint.bound.checked_sub(span.least), spare) else {
            return false;
        };
        if span.least < span.most && room.min(spare) < span.heaviest {
            for &(literal, weight) in constraint.terms {
                if self.value(literal).is_none() && weight > room.min(spare) {
                    self.assign(if weight > room { !literal } else { literal });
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
        let open = (0..self.model.board().cells()).filter(|&cell| self.spans[cell].least == 0);
        let is_open = |literal: &Literal| self.value(*literal).is_none();
        match open.min_by_key(|&cell| self.spans[cell].most) {
            Some(cell) => self
                .model
                .choices(cell)
                .map(|choice| choice.1)
                .find(is_open),
            None => (0..self.values.len()).map(Literal::positive).find(is_open),
        }
    }
}
