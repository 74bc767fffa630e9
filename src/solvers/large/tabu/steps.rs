//! The moves of the tabu search.

use super::choice::{Allowed, Chooser};
use super::clashes::{Clashes, LANES};
use crate::rng::Rng;
use crate::search::{Shape, Stop, Trial};
use crate::solvers::large::candidates::Candidates;

/// Steps of best-move search once the cheap moves are going round in circles.
const THOROUGH_STEPS: u32 = 100;
/// The random part of a tenure is below this.
const TENURE_SPREAD: usize = 10;
/// A held candidate is no move, so it is tabu for ever.
const HELD: i32 = i32::MAX;
/// The count of steps starts again here, well before it could overflow.
const LAST_STEP: i32 = 1 << 30;

/// A tabu search that can be started again and again from given grids.
pub(in crate::solvers) struct Stepper<'a> {
    candidates: &'a Candidates,
    pub(super) clashes: Clashes<'a>,
    step: i32,
    /// For each candidate, the first step at which it may be taken again.
    tabu_until: Vec<i32>,
    /// For each cell, whether a peer has clashed with it since its last turn.
    eligible: Vec<bool>,
    /// For each candidate, the last era in which its cell was stuck on it. Starting a new era
    /// clears all these marks at once.
    stuck_in: Vec<u64>,
    era: u64,
    thorough_steps: u32,
    /// The change in weighted cost that would equal the round's best so far; never above 0.
    record: i32,
    chooser: Chooser,
    best: Vec<u8>,
}

impl<'a> Stepper<'a> {
    pub fn new(candidates: &'a Candidates) -> Self {
        let cells = candidates.cells.len();
        Self {
            candidates,
            clashes: Clashes::new(candidates),
            step: 0,
            tabu_until: vec![0; candidates.all.len() + LANES],
            eligible: vec![true; cells],
            stuck_in: vec![0; candidates.all.len()],
            era: 0,
            thorough_steps: 0,
            record: 0,
            chooser: Chooser::new(candidates.all.len()),
            best: candidates.cells.clone(),
        }
    }

    /// The last grid of the latest round that had its fewest clashing pairs.
    pub fn best(&self) -> &[u8] {
        &self.best
    }

    /// Walks from `start`, a grid in which every open cell holds one of its candidates, and
    /// returns the fewest clashing pairs seen. Each step is one evaluation, after which
    /// `after_step` gets the fitness.
    pub fn round<S: Shape>(
        &mut self,
        trial: &mut Trial<S>,
        start: &[u8],
        steps: u64,
        mut after_step: impl FnMut(&mut Trial<S>, u32),
    ) -> Result<u32, Stop> {
        self.begin(start);
        let mut fewest = self.clashes.pairs();
        for _ in 0..steps {
            if let Some((choice, change)) = self.choose(trial.rng()) {
                self.take(choice, change, trial.rng());
                if self.clashes.pairs() <= fewest {
                    fewest = self.clashes.pairs();
                    self.best.copy_from_slice(self.clashes.cells());
                }
            }
            self.step += 1;
            if self.step == LAST_STEP {
                self.forget_tabus();
            }
            trial.evaluate_known(self.clashes.fitness(), self.clashes.cells())?;
            after_step(trial, self.clashes.fitness());
        }
        Ok(fewest)
    }

    fn begin(&mut self, start: &[u8]) {
        self.clashes.load(start);
        self.best.copy_from_slice(start);
        self.forget_tabus();
        self.eligible.fill(true);
        self.era += 1;
        (self.thorough_steps, self.record) = (0, 0);
    }

    fn forget_tabus(&mut self) {
        self.step = 0;
        self.tabu_until.fill(0);
        for &cell in &self.candidates.open {
            self.tabu_until[self.clashes.held(cell)] = HELD;
        }
    }

    /// The next move, as a candidate and the change in cost; `None` if this step makes none.
    #[inline]
    fn choose(&mut self, rng: &mut Rng) -> Option<(usize, i32)> {
        let (clashes, chooser) = (&self.clashes, &mut self.chooser);
        let allowed = Allowed {
            tabu_until: &self.tabu_until,
            step: self.step,
            record: self.record,
        };
        if self.thorough_steps > 0 {
            self.thorough_steps -= 1;
            return chooser.best_move(clashes, clashes.clashing(), allowed, rng);
        }
        let Some(cell) = chooser.worst_cell(clashes, &self.eligible, rng) else {
            self.turn_thorough();
            return None;
        };
        let found = chooser.best_move(clashes, &[cell], allowed, rng);
        let found = found.filter(|&(_, change)| change <= 0);
        if found.is_none() {
            self.eligible[usize::from(cell)] = false;
            let mark = &mut self.stuck_in[clashes.held(cell.into())];
            if std::mem::replace(mark, self.era) == self.era {
                self.turn_thorough();
            }
        }
        found
    }

    fn turn_thorough(&mut self) {
        self.thorough_steps = THOROUGH_STEPS;
        self.era += 1;
    }

    #[inline]
    fn take(&mut self, choice: usize, change: i32, rng: &mut Rng) {
        let cell = usize::from(self.candidates.all[choice].cell);
        let left = self.clashes.held(cell);
        self.clashes.take(choice, |peer| self.eligible[peer] = true);
        self.eligible[cell] = false;
        let tenure = rng.below(TENURE_SPREAD) + self.clashes.clashing().len() * 3 / 5;
        self.tabu_until[left] = self.step + 1 + tenure as i32;
        self.tabu_until[choice] = HELD;
        self.record = (self.record - change).min(0);
    }
}
