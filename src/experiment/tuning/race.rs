//! Repeated successive halving.
//!
//! ```text
//! survivors = the starting setting
//! for each heat:
//!     field = the start + survivors + new settings, drawn anywhere at first, then ever nearer the survivors
//!     until a few are left: give each the same trials, and drop the worse half of the new
//! race the survivors, their mean and the start down to one
//! ```
//!
//! Puzzles differ more than settings do, so entrants are compared only on the trials of the
//! present heat, which all of them have run.

use itertools::Itertools;

use super::space::Point;
use super::training::{Entrant, Training};
use crate::experiment::runner::RunError;
use crate::rng::Rng;

const MAX_HEATS: u64 = 5;
/// A heat of fewer trials could not tell its settings apart.
const LEAST_HEAT: u64 = 50;
/// The share of the trials that is kept for the final.
const FINAL_SHARE: f64 = 0.2;
/// A heat has one setting for this many of its trials.
const TRIALS_FOR_A_SETTING: u64 = 8;
const MAX_FIELD: u64 = 256;
const SURVIVORS: usize = 5;
/// How far the second heat's settings lie from their parents, as a share of each range.
const FIRST_SPREAD: f64 = 0.25;
const SHRINK: f64 = 0.7;
/// Draws for each setting wanted, since some are refused by the solver or already there.
const ATTEMPTS: u64 = 50;

/// The winner after at most `budget` trials, and the starting setting, with their trials in the final.
pub(super) fn race(training: &mut Training) -> Result<[Entrant; 2], RunError> {
    let (space, budget) = (&training.solver.space, training.tuning.trials.into());
    let rng = &mut Rng::new(training.tuning.seed);
    let mut race = Race {
        field: Vec::new(),
        start: space.start(),
        left: budget,
        training,
    };
    let for_heats = budget - (budget as f64 * FINAL_SHARE) as u64;
    let heats = (for_heats / LEAST_HEAT).clamp(1, MAX_HEATS);
    let mut parents = vec![space.start()];
    for heat in 0..heats {
        let trials = for_heats / heats;
        let size = (trials / TRIALS_FOR_A_SETTING).clamp(2, MAX_FIELD);
        race.open(&parents);
        let seeded = race.points();
        for _ in 0..size * ATTEMPTS {
            if race.field.len() as u64 >= size {
                break;
            }
            // The lower of two draws favours the better parents.
            let parent = &parents[rng.below(parents.len()).min(rng.below(parents.len()))];
            let spread = FIRST_SPREAD * libm::pow(SHRINK, heat.saturating_sub(1) as f64);
            race.enter(match heat {
                0 if rng.chance(0.75) => space.anywhere(rng),
                _ => space.near(parent, spread, rng),
            });
        }
        let keep = SURVIVORS.min(size as usize / 2);
        race.halve(trials, keep, &seeded)?;
        parents = race.points().into_iter().take(keep).collect();
        parents.push(space.middle(&parents));
    }
    race.open(&parents);
    race.halve(race.left, 1, &[space.start()])?;
    Ok([race.field[0].clone(), race.start().clone()])
}

struct Race<'a, 'b> {
    /// The best first, after a rung. The starting setting is always among them.
    field: Vec<Entrant>,
    start: Point,
    left: u64,
    training: &'a mut Training<'b>,
}

impl Race<'_, '_> {
    fn points(&self) -> Vec<Point> {
        self.field.iter().map(|it| it.point.clone()).collect()
    }

    fn start(&self) -> &Entrant {
        let start = self.field.iter().find(|it| it.point == self.start);
        start.expect("the start was checked, and is never dropped")
    }

    /// Begins a heat. The start comes first, so that it wins a tie.
    fn open(&mut self, survivors: &[Point]) {
        self.field.clear();
        self.enter(self.start.clone());
        survivors.iter().for_each(|point| self.enter(point.clone()));
    }

    fn enter(&mut self, point: Point) {
        if self.field.iter().all(|entrant| entrant.point != point) {
            self.field.extend(self.training.entrant(point));
        }
    }

    /// Spends `trials` in rungs of equal cost, until the best `keep` are known. The `seeded` stay
    /// to the end, since the first rungs are too short to overturn what they have shown.
    fn halve(&mut self, trials: u64, keep: usize, seeded: &[Point]) -> Result<(), RunError> {
        let end = self.left - trials.min(self.left);
        loop {
            let (size, new) = (self.field.len() as u64, self.field.len() - seeded.len());
            let rungs = new.div_ceil(keep).next_power_of_two().ilog2().max(1);
            let each = ((self.left - end) / u64::from(rungs) / size).max(1);
            if each * size <= self.left - end {
                self.training.run(&mut self.field, each)?;
                self.left -= each * size;
                self.rank();
            }
            if rungs == 1 {
                return Ok(());
            }
            let mut places = 0..new.div_ceil(2);
            (self.field)
                .retain(|entrant| seeded.contains(&entrant.point) || places.next().is_some());
        }
    }

    /// No gain in cost makes up for solving fewer than the start. Settings that have solved
    /// nothing are told apart by how near they came.
    fn rank(&mut self) {
        let limits = self.training.limits(&self.field);
        let least = limits.totals(&self.start().trials).solved;
        let keyed = self.field.drain(..).map(|entrant| {
            let totals = limits.totals(&entrant.trials);
            let typical = self.training.typical(&entrant, limits);
            let merit = (totals.solved < least, typical, totals.mean_fitness());
            (merit, entrant)
        });
        let ranked = keyed.sorted_by(|(a, _), (b, _)| a.partial_cmp(b).expect("no cost is NaN"));
        self.field = ranked.map(|(_, entrant)| entrant).collect();
    }
}
