//! How hard the beliefs are pushed towards one grid.
//!
//! With too little reinforcement the beliefs stay vague; with too much they freeze a few clashes
//! short. In between they hold a near-solution whose faults keep moving until they cancel. Where
//! that is differs from puzzle to puzzle, so a thermostat finds it from the fitness.

/// The most candidates to an open cell among the puzzles that the regimes were tuned on.
const USUAL_CHOICES: f32 = 13.0;
/// A lower floor would let the weights leave the range of `f32`.
const LEAST_FLOOR: f32 = 1e-3;

/// What one sweep runs under.
#[derive(Clone, Copy, Debug)]
pub(super) struct Controls {
    /// How much of a candidate's own claim its cell and its box discount: 1 is plain belief
    /// propagation and 0 is Sinkhorn scaling.
    pub tempering: f32,
    /// How much of a line's old message is kept, on a logarithmic scale.
    pub damping: f32,
    /// The weight of leaving a cell empty, or a digit out of a box.
    pub slack: f32,
    /// A candidate's bias is its odds, plus this, to the power `reinforcement`.
    pub floor: f32,
    pub reinforcement: f32,
}

/// A way of running the thermostat.
#[derive(Clone, Copy, Debug)]
pub(super) struct Regime {
    /// The reinforcement here is the level at which a round starts.
    pub controls: Controls,
    /// The largest lasting random bias.
    pub tilt: f32,
    /// The fitness to hold: this many, plus one for every `cells_per_fault` open cells.
    faults: f32,
    cells_per_fault: f32,
    /// The most that the level moves in a sweep.
    gain: f32,
    /// The reinforcement rises through a range this wide, centred on its level, and drops back
    /// once in every `period` sweeps. That shakes frozen faults loose.
    swing: f32,
    period: u64,
    /// Its rounds are longer by this many sweeps for each open cell.
    sweeps_per_cell: u64,
}

impl Regime {
    /// Damped and close to plain belief propagation, so that it follows faint evidence. It suits
    /// puzzles with few solutions.
    pub const CALM: Self = Self {
        controls: Controls {
            tempering: 0.975,
            damping: 0.4,
            slack: 2e-4,
            floor: 0.6,
            reinforcement: 0.0,
        },
        tilt: 0.0,
        faults: 20.0,
        cells_per_fault: 11.0,
        gain: 0.001,
        swing: 0.1,
        period: 10,
        sweeps_per_cell: 0,
    };

    /// Undamped and intolerant of faults, so that the last few roam widely. It suits puzzles with
    /// many solutions.
    pub const RESTLESS: Self = Self {
        controls: Controls {
            tempering: 0.94,
            damping: 0.0,
            slack: 2e-5,
            floor: 0.05,
            reinforcement: 0.0,
        },
        tilt: 0.0,
        faults: 20.0,
        cells_per_fault: 30.0,
        gain: 0.0015,
        swing: 0.16,
        period: 18,
        sweeps_per_cell: 1,
    };

    /// This regime for a puzzle with so many candidates to an open cell. On a sparse grid the
    /// odds are all tiny, so the floor must be lower for reinforcement to tell them apart, and the
    /// thermostat must be quicker. With hardly a given, only a random tilt makes them differ.
    pub fn for_choices(mut self, choices: f32) -> Self {
        let excess = (choices / USUAL_CHOICES).max(1.0);
        let squared = excess * excess;
        self.controls.floor = (self.controls.floor / (squared * squared)).max(LEAST_FLOOR);
        self.tilt = 0.5 * (excess - 1.0).min(1.0);
        self.gain *= excess.min(4.0);
        self
    }
}

/// Steers the reinforcement through one round.
pub(super) struct Thermostat {
    regime: Regime,
    target: f32,
    level: f32,
    sweeps: u64,
    has_shape: bool,
    sweeps_left: u64,
}

impl Thermostat {
    /// Within these, and with the swing, no weight leaves the range of `f32`.
    const LOWEST: f32 = -0.5;
    const HIGHEST: f32 = 2.0;
    /// Without this limit, even a random grid would meet the target of a small puzzle.
    const MOST_FAULTS_PER_CELL: f32 = 0.3;
    /// The beliefs have taken shape once the fitness is within this factor of the target.
    const SHAPED: f32 = 3.0;

    /// The `length` counts from when the beliefs take shape, since large and sparse grids need
    /// hundreds of sweeps for that.
    pub fn new(regime: Regime, open_cells: usize, length: u64) -> Self {
        let sweeps_left = length + regime.sweeps_per_cell * open_cells as u64;
        let open_cells = open_cells as f32;
        let target = regime.faults + open_cells / regime.cells_per_fault;
        Self {
            regime,
            target: target.min(Self::MOST_FAULTS_PER_CELL * open_cells),
            level: regime.controls.reinforcement,
            sweeps: 0,
            has_shape: false,
            sweeps_left,
        }
    }

    /// The controls for the next sweep, unless the round is over.
    pub fn controls(&self) -> Option<Controls> {
        let Regime { swing, period, .. } = self.regime;
        let phase = (self.sweeps % period) as f32 / period as f32;
        (self.sweeps_left > 0).then_some(Controls {
            reinforcement: self.level + swing * (phase - 0.5),
            ..self.regime.controls
        })
    }

    /// Takes in the fitness after a sweep.
    pub fn record(&mut self, fitness: u32) {
        let fitness = fitness as f32;
        let error = (fitness - self.target) / (fitness + self.target);
        self.level = (self.level + self.regime.gain * error).clamp(Self::LOWEST, Self::HIGHEST);
        self.sweeps += 1;
        self.has_shape |= fitness <= Self::SHAPED * self.target || self.level == Self::HIGHEST;
        self.sweeps_left -= u64::from(self.has_shape);
    }

    /// The reinforcement without its swing.
    pub fn level(&self) -> f32 {
        self.level
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_level_settles_where_the_fitness_meets_its_target() {
        for regime in [Regime::CALM, Regime::RESTLESS] {
            for balance in [-0.2, 0.4] {
                let mut thermostat = Thermostat::new(regime, 1000, 5000);
                for _ in 0..5000 {
                    let excess = 1000.0 * (balance - thermostat.level());
                    thermostat.record((thermostat.target + excess).max(1.0) as u32);
                }
                assert!((thermostat.level() - balance).abs() < 0.01);
            }
        }
    }

    #[test]
    fn a_round_waits_for_the_beliefs_to_take_shape_but_not_for_ever() {
        let sweeps_at = |fitness| {
            let mut thermostat = Thermostat::new(Regime::CALM, 1000, 10);
            let sweep = |_: &u32| {
                thermostat
                    .controls()
                    .map(|_| thermostat.record(fitness))
                    .is_some()
            };
            (0..5000).take_while(sweep).count()
        };
        assert_eq!(sweeps_at(50), 10);
        assert!((2000..2300).contains(&sweeps_at(3000)));
    }
}
