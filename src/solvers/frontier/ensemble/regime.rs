//! The constants that steer a replica. They were tuned together on generated puzzles.

/// How one replica behaves; or, with vectors for `T`, how each of them does.
#[derive(Clone, Copy)]
pub(super) struct Regime<T> {
    /// How much of a candidate's own claim its cell and its box discount, as in `bp`.
    pub tempering: T,
    /// The weight of leaving a cell empty.
    pub cell_slack: T,
    /// The weight of leaving a digit out of a box.
    pub box_slack: T,
    /// A candidate's odds, plus this, are what is reinforced.
    pub floor: T,
    /// How far a cell's own doubt lowers its reinforcement. Sure cells harden first.
    pub caution: T,
    /// How far a candidate's belief lowers its bias, which keeps hard cells from freezing.
    pub fatigue: T,
    /// How much of the old bias a sweep keeps, on a logarithmic scale.
    pub memory: T,
    /// The mean doubt that the thermostat aims at.
    pub target: T,
    /// How strongly the reinforcement follows the mean doubt at once.
    pub response: T,
    /// The most that the reinforcement's level moves in a sweep.
    pub gain: T,
    /// The reinforcement rises through a range this wide and drops back, `pace` times a sweep.
    pub swing: T,
    pub pace: T,
}

impl Regime<f32> {
    /// For puzzles with many solutions, any of which will do.
    pub const ROAMING: Self = Self {
        tempering: 0.974,
        cell_slack: 5e-5,
        box_slack: 1e-4,
        floor: 0.24,
        caution: 0.21,
        fatigue: 0.37,
        memory: 0.45,
        target: 0.13,
        response: 0.48,
        gain: 8e-4,
        swing: 0.22,
        pace: 0.21,
    };

    /// For puzzles whose few solutions are alike, so that the givens point at them faintly.
    pub const HOMING: Self = Self {
        tempering: 0.967,
        cell_slack: 3e-3,
        box_slack: 2e-5,
        floor: 0.18,
        caution: 0.17,
        fatigue: 0.27,
        memory: 0.49,
        target: 0.163,
        response: 0.31,
        gain: 6e-4,
        swing: 0.22,
        pace: 0.39,
    };

    /// For Latin squares, whose messages are all estimates.
    pub const LATIN: Self = Self {
        tempering: 0.98,
        cell_slack: 2e-5,
        box_slack: 1e-5,
        floor: 0.03,
        caution: 0.25,
        fatigue: 0.26,
        memory: 0.38,
        target: 0.134,
        response: 0.62,
        gain: 0.0015,
        swing: 0.2,
        pace: 0.21,
    };
}

impl<T> Regime<T> {
    /// Makes each constant from a function that reads it off a plain regime.
    pub fn gather(make: impl Fn(fn(&Regime<f32>) -> f32) -> T) -> Self {
        Self {
            tempering: make(|regime| regime.tempering),
            cell_slack: make(|regime| regime.cell_slack),
            box_slack: make(|regime| regime.box_slack),
            floor: make(|regime| regime.floor),
            caution: make(|regime| regime.caution),
            fatigue: make(|regime| regime.fatigue),
            memory: make(|regime| regime.memory),
            target: make(|regime| regime.target),
            response: make(|regime| regime.response),
            gain: make(|regime| regime.gain),
            swing: make(|regime| regime.swing),
            pace: make(|regime| regime.pace),
        }
    }
}
