//! The Metropolis acceptance rule, without an exponential in the inner loop.

use super::parameters::{MAX_COUNT, Parameters};

/// The most that a swap changes the fitness of a classic puzzle: a digit in each of four units.
pub(crate) const SMALL_CHANGE: i32 = 4;

/// Random bits with which to decide on one move.
#[derive(Clone, Copy, Debug)]
pub struct Chance(pub(super) u32);

impl Chance {
    /// Fresh bits, for a move that did not come from [`Trial::propose`](crate::search::Trial::propose).
    #[inline]
    pub fn draw(rng: &mut crate::rng::Rng) -> Self {
        Self(rng.next_u32())
    }

    /// The threshold that a chance is below with probability `min(1, exp(-cost))`.
    pub(crate) fn threshold(cost: f64) -> u64 {
        // libm gives the same bits on every platform; the system's `exp` does not.
        (libm::exp(-cost).min(1.0) * (1u64 << 32) as f64) as u64
    }

    #[inline(always)]
    pub(crate) fn is_below(self, threshold: u64) -> bool {
        u64::from(self.0) < threshold
    }
}

/// Accepts a move that is no worse, and a worse one with probability `exp(-change / temperature)`.
#[derive(Clone, Debug)]
pub struct Metropolis {
    temperature: f64,
    /// For each small change, at its lowest four bits.
    thresholds: [u64; 16],
}

impl Metropolis {
    /// The rule at one temperature. At 0 it never accepts a worse move.
    pub fn at(temperature: f64) -> Self {
        let mut thresholds = [u64::MAX; 16];
        for change in 1..=SMALL_CHANGE {
            thresholds[change as usize] = threshold(change, temperature);
        }
        Self {
            temperature,
            thresholds,
        }
    }

    /// Whether to make a move that adds `change` to the fitness.
    #[inline(always)]
    pub fn accepts(&self, change: i32, chance: Chance) -> bool {
        // A larger change is less likely still, so the table turns nearly all of those down.
        self.accepts_small(change.clamp(0, SMALL_CHANGE), chance)
            && (change <= SMALL_CHANGE || chance.is_below(threshold(change, self.temperature)))
    }

    /// The same for a change no larger than [`SMALL_CHANGE`], up or down.
    #[inline(always)]
    pub(super) fn accepts_small(&self, change: i32, chance: Chance) -> bool {
        chance.is_below(self.thresholds[change as usize % 16])
    }
}

/// The number of proposals in a Markov chain: by default the square of the empty cells.
#[derive(Clone, Copy, Debug)]
pub struct ChainLength(Option<usize>);

impl ChainLength {
    /// Declares `chain_length`.
    pub fn configure(parameters: &mut Parameters) -> Self {
        let help = "Proposals in a chain; auto is the square of the empty cells";
        Self(parameters.whole_or_auto("chain_length", 1..=MAX_COUNT, help))
    }

    /// The length for a puzzle with this many empty cells.
    pub fn given(self, free_cells: usize) -> usize {
        self.0.unwrap_or(free_cells * free_cells)
    }
}

/// For a change above 0. At a temperature of 0 or below its cost is infinite.
#[cold]
fn threshold(change: i32, temperature: f64) -> u64 {
    Chance::threshold(f64::from(change) / temperature.max(f64::MIN_POSITIVE))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn acceptance_rates_follow_the_boltzmann_factor() {
        const DRAWS: f64 = 40_000.0;
        let mut rng = Rng::new(1);
        for temperature in [0.0, 0.4, 1.0, 5.0] {
            let metropolis = Metropolis::at(temperature);
            for change in [-15, -4, -1, 0, 1, 2, 3, 4, 5, 7, 16] {
                let accepted = (0..DRAWS as u32)
                    .filter(|_| metropolis.accepts(change, Chance::draw(&mut rng)));
                let rate = accepted.count() as f64 / DRAWS;
                let expected = if change <= 0 {
                    1.0
                } else {
                    (-f64::from(change) / temperature).exp()
                };
                let deviation = (expected * (1.0 - expected) / DRAWS).sqrt();
                assert!(
                    (rate - expected).abs() <= 4.0 * deviation,
                    "{change} at {temperature}: {rate}"
                );
            }
        }
    }
}
