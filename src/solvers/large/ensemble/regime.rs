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
    /// How far a belief above its recent mean raises the bias, which lets a change be tried out.
    pub persistence: T,
    /// The share of the newest belief in that mean.
    pub recency: T,
    /// The power to which the correction for swaps is raised.
    pub swapping: T,
    /// The most that a candidate's odds count for in a swap.
    pub swap_odds: T,
    /// How much of the old bias a sweep keeps, on a logarithmic scale.
    pub memory: T,
    /// The mean doubt that the thermostat aims at.
    pub target: T,
    /// How strongly the reinforcement follows the mean doubt at once.
    pub response: T,
    /// The most that the reinforcement's level moves in a round. A longer round therefore hardens
    /// more slowly, and ends up nearer to a solution.
    pub gain: T,
    /// The reinforcement rises through a range this wide and drops back, `pace` times a sweep.
    pub swing: T,
    pub pace: T,
}

impl Regime<f32> {
    /// For puzzles with many solutions, any of which will do. It is hardly worse on the others.
    pub const ROAMING: Self = Self {
        tempering: 0.91,
        cell_slack: 2e-4,
        box_slack: 1.2e-5,
        floor: 1.1,
        caution: 0.13,
        fatigue: 0.125,
        persistence: 0.115,
        recency: 0.21,
        swapping: 0.27,
        swap_odds: 3.5,
        memory: 0.42,
        target: 0.125,
        response: 0.67,
        gain: 1.3,
        swing: 0.04,
        pace: 0.45,
    };

    /// For puzzles whose few solutions are alike, so that the givens point at them faintly.
    pub const HOMING: Self = Self {
        tempering: 0.934,
        cell_slack: 6e-3,
        box_slack: 5e-5,
        floor: 0.53,
        caution: 0.14,
        fatigue: 0.15,
        persistence: 0.13,
        recency: 0.11,
        swapping: 0.35,
        swap_odds: 2.2,
        memory: 0.36,
        target: 0.14,
        response: 0.75,
        gain: 1.0,
        swing: 0.15,
        pace: 0.41,
    };

    /// For Latin squares, whose messages are all estimates.
    pub const LATIN: Self = Self {
        tempering: 0.98,
        cell_slack: 2e-5,
        box_slack: 1e-5,
        floor: 0.03,
        caution: 0.25,
        fatigue: 0.26,
        persistence: 0.0,
        recency: 0.0,
        swapping: 0.0,
        swap_odds: 0.0,
        memory: 0.38,
        target: 0.134,
        response: 0.62,
        gain: 1.5,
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
            persistence: make(|regime| regime.persistence),
            recency: make(|regime| regime.recency),
            swapping: make(|regime| regime.swapping),
            swap_odds: make(|regime| regime.swap_odds),
            memory: make(|regime| regime.memory),
            target: make(|regime| regime.target),
            response: make(|regime| regime.response),
            gain: make(|regime| regime.gain),
            swing: make(|regime| regime.swing),
            pace: make(|regime| regime.pace),
        }
    }
}
