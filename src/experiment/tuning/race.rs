//! Repeated successive halving.
//!
//! ```text
//! survivors = the starting setting
//! for each heat:
//!     field = survivors + new settings, drawn anywhere at first, then ever nearer the survivors
//!     until a few are left: give each the same trials, and drop the worse half
//! race the survivors, their mean and the starting setting down to one
//! ```

use super::space::{Point, Space};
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

/// What some trials came to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub trials: u64,
    pub solved: u64,
    pub cost: f64,
    pub best_fitness: f64,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.trials += other.trials;
        self.solved += other.solved;
        self.cost += other.cost;
        self.best_fitness += other.best_fitness;
    }

    /// The expected cost of a success.
    pub fn ert(&self) -> Option<f64> {
        (self.solved > 0).then(|| self.cost / self.solved as f64)
    }

    /// Lower is better. Settings that have solved nothing are told apart by how near they came.
    fn rank(&self) -> (f64, f64) {
        let nearness = if self.trials == 0 {
            f64::INFINITY
        } else {
            self.best_fitness / self.trials as f64
        };
        (self.ert().unwrap_or(f64::INFINITY), nearness)
    }
}

#[derive(Clone)]
pub(super) struct Entrant<S> {
    pub point: Point,
    pub solver: S,
    pub tally: Tally,
}

/// Where a race is run. `S` is a solver that is ready to run.
pub(super) trait Track<S> {
    type Error;

    /// The solver at a point, unless it refuses that combination.
    fn configure(&self, point: &Point) -> Option<S>;

    /// Gives every entrant the same new trials, and adds them to its tally.
    fn run(&mut self, field: &mut [Entrant<S>], trials: u64) -> Result<(), Self::Error>;
}

/// The winner after at most `budget` trials, and the starting setting with all its trials.
pub(super) fn race<S: Clone, T: Track<S>>(
    space: &Space,
    start: S,
    budget: u64,
    rng: &mut Rng,
    track: &mut T,
) -> Result<[Entrant<S>; 2], T::Error> {
    let start = Entrant {
        point: space.start(),
        solver: start,
        tally: Tally::default(),
    };
    let mut race = Race {
        field: vec![start],
        dropped: Vec::new(),
        left: budget,
        track,
    };
    let for_heats = budget - (budget as f64 * FINAL_SHARE) as u64;
    let heats = (for_heats / LEAST_HEAT).clamp(1, MAX_HEATS);
    for heat in 0..heats {
        let (trials, parents) = (for_heats / heats, race.points());
        let size = (trials / TRIALS_FOR_A_SETTING).clamp(2, MAX_FIELD);
        for _ in 0..size * ATTEMPTS {
            if race.field.len() as u64 >= size {
                break;
            }
            // The lower of two draws favours the better parents.
            let parent = &parents[rng.below(parents.len()).min(rng.below(parents.len()))];
            race.enter(match heat {
                0 if rng.chance(0.75) => space.anywhere(rng),
                _ => space.near(
                    parent,
                    FIRST_SPREAD * libm::pow(SHRINK, heat.saturating_sub(1) as f64),
                    rng,
                ),
            });
        }
        race.halve(trials, SURVIVORS.min(size as usize / 2))?;
        race.enter(space.middle(&race.points().iter().collect::<Vec<_>>()));
    }
    race.enter(space.start());
    race.halve(race.left, 1)?;
    let winner = race.field[0].clone();
    let mut all = race.field.into_iter().chain(race.dropped);
    let start = all.find(|entrant| entrant.point == space.start());
    Ok([winner, start.expect("every entrant is kept")])
}

struct Race<'a, S, T> {
    /// The best first, after a rung.
    field: Vec<Entrant<S>>,
    dropped: Vec<Entrant<S>>,
    left: u64,
    track: &'a mut T,
}

impl<S, T: Track<S>> Race<'_, S, T> {
    fn points(&self) -> Vec<Point> {
        self.field
            .iter()
            .map(|entrant| entrant.point.clone())
            .collect()
    }

    /// A setting that was dropped comes back with its trials.
    fn enter(&mut self, point: Point) {
        if let Some(index) = self
            .dropped
            .iter()
            .position(|entrant| entrant.point == point)
        {
            self.field.push(self.dropped.swap_remove(index));
        } else if self.field.iter().all(|entrant| entrant.point != point)
            && let Some(solver) = self.track.configure(&point)
        {
            let tally = Tally::default();
            self.field.push(Entrant {
                point,
                solver,
                tally,
            });
        }
    }

    /// Spends `trials` in rungs of equal cost, until `keep` entrants are left.
    fn halve(&mut self, trials: u64, keep: usize) -> Result<(), T::Error> {
        let end = self.left - trials.min(self.left);
        loop {
            let size = self.field.len();
            let rungs = size.div_ceil(keep).next_power_of_two().ilog2().max(1);
            let each = ((self.left - end) / u64::from(rungs) / size as u64).max(1);
            if each * size as u64 <= self.left - end {
                self.track.run(&mut self.field, each)?;
                self.left -= each * size as u64;
            }
            let order =
                |a: &Entrant<S>, b: &Entrant<S>| a.tally.rank().partial_cmp(&b.tally.rank());
            self.field
                .sort_by(|a, b| order(a, b).expect("no cost is NaN"));
            self.dropped
                .extend(self.field.drain(size.div_ceil(2).max(keep).min(size)..));
            if self.field.len() <= keep {
                return Ok(());
            }
        }
    }
}
