//! The search with which the generator tests grids: depth-first, over an exact cover.
//!
//! The generator gives each test a limit in nodes, so these nodes decide which puzzle a seed names.
//! They must never change, which is why the generator does not use the engine that solves.
//!
//! It branches on the need with the fewest candidates for the conflicts it has caused, and starts
//! again from time to time until it has a solution. It also tries reading order once, checking at
//! each node that the needs can still be paired off.

mod matching;
mod matrix;

use std::ops::Range;

use self::matching::Matchings;
use self::matrix::{Candidate, Conflict, Mark, Matrix, Need};
use crate::budget::{Exhausted, Meter};
use crate::exact::descent::{Order, Run, Visitor};
use crate::puzzle::{Grid, Puzzle};

/// The conflicts allowed before the first restart. Each run is allowed half as many again.
const FIRST_RUN: u64 = 32;

struct Cover {
    matrix: Matrix,
    /// One more than the conflicts at each need.
    weights: Vec<u32>,
    matchings: Matchings,
    /// The givens, over which each solution is written.
    grid: Grid,
}

/// Shows each solution to `visit` until it breaks.
pub(in crate::exact) fn search(
    puzzle: &Puzzle,
    meter: &mut Meter,
    visit: Visitor<Grid>,
) -> Result<(), Exhausted> {
    meter.tick()?;
    let Some(mut cover) = Cover::new(puzzle) else {
        return Ok(());
    };
    // Reading order gets its one try when the other has had about as much work.
    let patience = 2 * FIRST_RUN + cover.blanks();
    if cover.restart(FIRST_RUN..patience, meter, visit)? == Run::Abandoned
        && cover.run_in_reading_order(meter, visit)? == Run::Abandoned
    {
        cover.restart(patience..u64::MAX, meter, visit)?;
    }
    Ok(())
}

impl Cover {
    /// `None` if singles alone show that there is no solution.
    fn new(puzzle: &Puzzle) -> Option<Self> {
        let matrix = Matrix::new(puzzle)?;
        Some(Self {
            weights: vec![1; matrix.need_count()],
            grid: puzzle.givens().clone(),
            matchings: Matchings::default(),
            matrix,
        })
    }

    /// About how many cells are blank: each leaves four needs open, or more in a variant.
    fn blanks(&self) -> u64 {
        self.matrix.open_needs().len() as u64 / 4
    }

    /// Runs the search with ever more conflicts allowed, within a range, until a run finishes.
    fn restart(
        &mut self,
        mut conflicts: Range<u64>,
        meter: &mut Meter,
        visit: Visitor<Grid>,
    ) -> Result<Run, Exhausted> {
        while !conflicts.is_empty() {
            if self.run(Order::Tightest, conflicts.start, meter, visit)? == Run::Finished
                || self.matchings.check(&self.matrix).is_err()
            {
                return Ok(Run::Finished);
            }
            conflicts.start += conflicts.start / 2;
        }
        Ok(Run::Abandoned)
    }

    /// This order either meets little resistance or a great deal, so it gets one short run.
    fn run_in_reading_order(
        &mut self,
        meter: &mut Meter,
        visit: Visitor<Grid>,
    ) -> Result<Run, Exhausted> {
        self.run(Order::Reading, FIRST_RUN + 2 * self.blanks(), meter, visit)
    }

    /// One depth-first search, which leaves the matrix as it found it. Once it has a solution it
    /// is never abandoned, so no solution is visited twice.
    fn run(
        &mut self,
        mut order: Order,
        mut conflicts: u64,
        meter: &mut Meter,
        visit: Visitor<Grid>,
    ) -> Result<Run, Exhausted> {
        let root = self.matrix.mark();
        let mut guesses: Vec<(Mark, Candidate)> = Vec::new();
        let (mut step, mut has_failed) = (Ok(()), false);
        let outcome = loop {
            // Pairing off costs many nodes' time, so it waits until there is trouble.
            if order == Order::Reading && has_failed {
                step = step.and_then(|()| self.matchings.check(&self.matrix));
            }
            match step.map(|()| self.guess(order)) {
                Ok(Some(candidate)) => {
                    if let Err(limit) = meter.tick() {
                        break Err(limit);
                    }
                    guesses.push((self.matrix.mark(), candidate));
                    step = self.matrix.choose(candidate);
                    continue;
                }
                Ok(None) => {
                    (order, conflicts) = (Order::Tightest, u64::MAX);
                    self.matrix.fill(self.grid.cells_mut());
                    if visit(&self.grid).is_break() {
                        break Ok(Run::Finished);
                    }
                }
                Err(Conflict(need)) => {
                    let weight = &mut self.weights[need as usize];
                    *weight = weight.saturating_add(1);
                    conflicts -= 1;
                    has_failed = true;
                }
            }
            let Some((mark, candidate)) = guesses.pop() else {
                break Ok(Run::Finished);
            };
            if conflicts == 0 {
                break Ok(Run::Abandoned);
            }
            self.matrix.undo(mark);
            step = self.matrix.exclude(candidate);
        };
        self.matrix.undo(root);
        outcome
    }

    /// The candidate to try next, or `None` if the grid is full.
    fn guess(&self, order: Order) -> Option<Candidate> {
        let matrix = &self.matrix;
        match order {
            Order::Reading => matrix.candidates(*matrix.open_needs().iter().min()?).next(),
            Order::Tightest => {
                // The candidate with the fewest rivals leaves the most room for a solution.
                let rivals = |&candidate: &Candidate| -> u32 {
                    let needs = matrix.needs_of(candidate).into_iter();
                    needs.map(|need| u32::from(matrix.size(need))).sum()
                };
                matrix.candidates(self.tightest()?).min_by_key(rivals)
            }
        }
    }

    /// The open need with the least size for its weight.
    fn tightest(&self) -> Option<Need> {
        let (mut best, mut best_size, mut best_weight) = (None, 1, 0);
        for &need in self.matrix.open_needs() {
            let size = u64::from(self.matrix.size(need));
            let weight = u64::from(self.weights[need as usize]);
            if size * best_weight < best_size * weight {
                (best, best_size, best_weight) = (Some(need), size, weight);
            }
        }
        best
    }
}
