//! The depth-first search, with its restarts and its questions to the oracle.

use std::ops::ControlFlow;

use super::domains::{Cell, Filtered};
use super::guess::{Guess, Guesser};
use super::network::Network;
use super::oracle::{Answer, Oracle};
use crate::budget::{Exhausted, Meter};
use crate::exact::descent::{Order, Run, Visitor};
use crate::exact::probes::Engine;
use crate::puzzle::{Grid, Puzzle, Word};

/// The dead ends allowed before the first restart. Each run is allowed half as many again.
const FIRST_RUN: u64 = 64;
/// Up to this side, matchings below the root cost more time than they save.
const SMALL_SIDE: u8 = 9;

/// A digit that is being tried in a cell, or that has been tried and is now ruled out there.
#[derive(Clone, Copy)]
struct Step {
    /// The state before it.
    mark: usize,
    cell: Cell,
    digit: u8,
    is_placed: bool,
}

pub(super) struct Search<'a, W> {
    puzzle: &'a Puzzle,
    network: Network<W>,
    guesser: Guesser,
    pub oracle: Oracle,
    path: Vec<Step>,
    /// Whether matchings are in use. They wait for a dead end, and rest after each solution.
    is_thorough: bool,
}

impl<'a, W: Word> Search<'a, W> {
    /// `None` if the filters alone show that there is no solution.
    pub fn new(puzzle: &'a Puzzle) -> Option<Self> {
        let mut network = Network::new(puzzle).ok()?;
        network.propagate(0, true).ok()?;
        Some(Self {
            puzzle,
            guesser: Guesser::new(&network),
            network,
            oracle: Oracle::new(puzzle),
            path: Vec::new(),
            is_thorough: false,
        })
    }

    /// The first solution in some order, if the search finishes. It leaves the path as it was.
    pub fn first(
        &mut self,
        order: Order,
        meter: &mut Meter,
    ) -> Result<(Run, Option<Grid>), Exhausted> {
        let (depth, mut first) = (self.path.len(), None);
        let run = self.explore(order, meter, &mut |grid| {
            first = Some(grid.clone());
            ControlFlow::Break(())
        });
        self.back_to(depth);
        Ok((run?, first))
    }

    /// Shows `visit` each solution below the present path. It starts again from time to time until it
    /// has a solution, and never after, so none is visited twice.
    pub fn explore(
        &mut self,
        order: Order,
        meter: &mut Meter,
        visit: Visitor<Grid>,
    ) -> Result<Run, Exhausted> {
        let (depth, mut grid) = (self.path.len(), self.puzzle.givens().clone());
        let is_large = self.puzzle.extent().digits > SMALL_SIDE;
        // Reading order meets either little resistance or a great deal, so it gets one short run.
        let mut run_length = match order {
            Order::Tightest => FIRST_RUN,
            Order::Reading => FIRST_RUN + (grid.cells().len() - grid.filled()) as u64,
        };
        // The dead ends since the last restart, and since the last solution or question.
        let (mut in_run, mut in_a_row) = (0, 0);
        let (mut state, mut has_solution) = (Ok(()), false);
        loop {
            match state.map(|()| self.guess(order)) {
                Ok(Some((cell, digit))) => {
                    meter.tick()?;
                    state = self.take(cell, digit, true);
                    continue;
                }
                Ok(None) => {
                    (in_a_row, has_solution, self.is_thorough) = (0, true, false);
                    for (digit, set) in grid.cells_mut().iter_mut().zip(self.network.domains.all())
                    {
                        *digit = set.first() as u8 + 1;
                    }
                    if visit(&grid).is_break() {
                        return Ok(Run::Finished);
                    }
                }
                Err(_) => {
                    (in_run, in_a_row, self.is_thorough) = (in_run + 1, in_a_row + 1, is_large);
                    if let Some(step) = self.path.last() {
                        self.guesser.blame(step.cell, self.network.culprits());
                    }
                }
            }
            loop {
                let Some(next) = self.backtrack(depth) else {
                    return Ok(Run::Finished);
                };
                state = next;
                if state.is_err() {
                    break;
                } else if order == Order::Reading && in_run >= run_length {
                    return Ok(Run::Abandoned);
                }
                let is_stuck = order == Order::Tightest && in_a_row >= self.oracle.patience;
                if !has_solution && (in_run >= run_length || is_stuck) {
                    self.restart(depth);
                    (in_run, run_length) = (0, run_length + run_length / 2);
                }
                if !is_stuck {
                    break;
                } else if self.may_lead_on(meter)? {
                    in_a_row = 0;
                    break;
                }
            }
        }
    }

    fn guess(&self, order: Order) -> Option<Guess> {
        let last = self.path.last().map_or(0, |step| step.cell);
        match order {
            Order::Tightest => self.guesser.tightest(&self.network),
            Order::Reading => self.guesser.first(&self.network, last),
        }
    }

    fn take(&mut self, cell: Cell, digit: u8, is_placed: bool) -> Filtered {
        let (mark, only) = (self.network.domains.mark(), W::only(usize::from(digit) - 1));
        self.path.push(Step {
            mark,
            cell,
            digit,
            is_placed,
        });
        let kept = if is_placed { only } else { !only };
        self.network.keep(cell, kept, self.is_thorough)
    }

    /// Rules out the last digit that is being tried, unless there is none beyond `depth`.
    fn backtrack(&mut self, depth: usize) -> Option<Filtered> {
        let last = depth + self.path[depth..].iter().rposition(|step| step.is_placed)?;
        let step = self.path[last];
        self.back_to(last);
        Some(self.take(step.cell, step.digit, false))
    }

    /// Takes back every guess beyond `depth`, and keeps what was ruled out before the first.
    fn restart(&mut self, depth: usize) {
        if let Some(first) = self.path[depth..].iter().position(|step| step.is_placed) {
            self.back_to(depth + first);
        }
    }

    /// Takes back all but this many steps.
    fn back_to(&mut self, depth: usize) {
        if let Some(step) = self.path.get(depth) {
            self.network.domains.undo(step.mark);
        }
        self.path.truncate(depth);
    }

    /// False if the oracle finds that the path leads to no solution. If it finds one, the search
    /// will go straight there.
    fn may_lead_on(&mut self, meter: &mut Meter) -> Result<bool, Exhausted> {
        let domains = &self.network.domains;
        let root = || domains.at(self.path.first().map_or(domains.mark(), |step| step.mark));
        let choices = (self.path.iter()).map(|step| (step.cell, step.digit, step.is_placed));
        match self.oracle.ask(self.puzzle, root, choices, meter)? {
            Answer::NoSolution => return Ok(false),
            Answer::Solution(solution) => self.guesser.preferred.copy_from_slice(solution.cells()),
            Answer::Unknown => {}
        }
        Ok(true)
    }
}

impl<W: Word> Engine for Search<'_, W> {
    fn witness(&mut self, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
        let (_, witness) = self.first(Order::Tightest, meter)?;
        // The next one can keep much of it.
        if let Some(witness) = &witness {
            self.guesser.preferred.copy_from_slice(witness.cells());
        }
        Ok(witness)
    }

    fn probe(
        &mut self,
        cell: usize,
        digit: u8,
        meter: &mut Meter,
    ) -> Result<Option<Grid>, Exhausted> {
        if !(self.network.domains.of(cell as Cell)).has(usize::from(digit) - 1) {
            return Ok(None);
        }
        meter.tick()?;
        let found = match self.take(cell as Cell, digit, true) {
            Ok(()) => self.witness(meter),
            Err(_) => Ok(None),
        };
        self.back_to(0);
        found
    }

    fn fix(&mut self, cell: usize, digit: u8) {
        let fixed = (self.network).keep(cell as Cell, W::only(usize::from(digit) - 1), true);
        assert!(fixed.is_ok(), "a digit of a solution causes no conflict");
        self.oracle.fix(cell as Cell, digit);
    }
}
