//! Path-integral quantum annealing, which the paper's QSA is not.
//!
//! R. Martoňák, G. E. Santoro and E. Tosatti, *Quantum annealing by the path-integral Monte Carlo
//! method: The two-dimensional random Ising model*, Phys. Rev. B 66, 094203 (2002),
//! doi:10.1103/PhysRevB.66.094203. We know it at second hand; the use of swaps is ours.
//!
//! Replicas of the grid lie on a ring. A swap costs its change in fitness over the temperature,
//! less the coupling for each agreement that it gains with the two neighbouring replicas.
//!
//! ```text
//! start each replica from a random grid
//! repeat:
//!     for chain_length proposals, to each replica in turn:
//!         make a random swap with probability min(1, exp(-cost))
//!     field *= cooling, which tightens the coupling
//!     if the field is below final_field, restore it
//! ```

use crate::puzzle::{BoxShape, Puzzle};
use crate::search::operators::population;
use crate::search::{
    ChainLength, Chance, Parameters, SAMPLING, SMALL_CHANGE, Shape, Solver, State, Stop, Swap,
    Trial,
};

pub(super) struct PathIntegral {
    replicas: usize,
    temperature: f64,
    field: f64,
    final_field: f64,
    cooling: f64,
    chain_length: ChainLength,
}

impl Solver for PathIntegral {
    const NAME: &str = "sqa";
    const ABOUT: &str =
        "Path-integral quantum annealing: a ring of replicas, coupled ever more tightly";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("field");

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            replicas: parameters.tuned(2.0..=32.0).whole(
                "population",
                4,
                2..=10_000,
                "Trotter replicas on the ring",
            ),
            temperature: parameters.tuned(0.1..=1.5).real(
                "temperature",
                0.45,
                0.001..=1000.0,
                "Temperature of each replica: the system's times the replicas",
            ),
            field: parameters.tuned(0.1..=5.0).real(
                "field",
                1.0,
                0.001..=1000.0,
                "Transverse field at the start of an anneal",
            ),
            final_field: parameters.tuned(0.01..=1.0).real(
                "final_field",
                0.2,
                0.001..=1000.0,
                "The field below which the anneal begins again",
            ),
            cooling: parameters.tuned(0.5..=1.0).real(
                "cooling",
                0.95,
                0.0..=1.0,
                "Factor on the field after each chain",
            ),
            chain_length: ChainLength::configure(parameters),
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let length = self.chain_length.given(trial.free_cells());
        let mut ring = (0..self.replicas)
            .map(|_| trial.random_state())
            .collect::<Result<Vec<_>, _>>()?;
        let mut field = self.field;
        loop {
            let rule = Acceptance::new(self.temperature, field);
            for _ in 0..length.div_ceil(self.replicas) {
                let members = ring.iter().map(|state| (state.cells(), state.fitness()));
                trial.observe_population(members, Some(field));
                for index in 0..ring.len() {
                    let (swap, chance) = trial.propose();
                    let change = trial.evaluate_swap(&ring[index], swap)?;
                    if rule.accepts(change, agreement_gained(&ring, index, swap), chance) {
                        ring[index].apply(swap);
                    }
                }
                trial.next_iteration();
            }
            field *= self.cooling;
            if field < self.final_field {
                field = self.field;
                trial.next_restart();
            }
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.replicas, 8, shape)
    }
}

/// How many more cells of its two neighbours a replica would match after the swap.
#[inline(always)]
fn agreement_gained<S: Shape>(ring: &[State<S>], index: usize, swap: Swap) -> i32 {
    let before = index.checked_sub(1).unwrap_or(ring.len() - 1);
    let after = if index + 1 < ring.len() { index + 1 } else { 0 };
    let ([first, second], own) = (swap.cells(), ring[index].cells());
    let gained = |neighbour: &[u8]| {
        let matches = |cell: usize, digit_of: usize| i32::from(neighbour[cell] == own[digit_of]);
        matches(first, second) + matches(second, first)
            - matches(first, first)
            - matches(second, second)
    };
    gained(ring[before].cells()) + gained(ring[after].cells())
}

/// A swap changes two cells, each of which has a counterpart in two neighbours.
const MOST_GAINED: i32 = 4;

/// The rule that accepts a swap, at one temperature and field.
struct Acceptance {
    temperature: f64,
    coupling: f64,
    /// By small change in fitness and then by agreement gained, each from its least.
    thresholds: [[u64; 2 * MOST_GAINED as usize + 1]; 2 * SMALL_CHANGE as usize + 1],
}

impl Acceptance {
    fn new(temperature: f64, field: f64) -> Self {
        let mut rule = Self {
            temperature,
            // The Suzuki–Trotter weight of a disagreement is tanh(field / temperature).
            coupling: -libm::log(libm::tanh(field / temperature)),
            thresholds: Default::default(),
        };
        rule.thresholds = std::array::from_fn(|change| {
            std::array::from_fn(|gained| {
                rule.threshold(change as i32 - SMALL_CHANGE, gained as i32 - MOST_GAINED)
            })
        });
        rule
    }

    #[inline(always)]
    fn accepts(&self, change: i32, gained: i32, chance: Chance) -> bool {
        // Only a variant's swaps can fall outside the table.
        match self.thresholds.get((change + SMALL_CHANGE) as usize) {
            Some(by_gain) => chance.is_below(by_gain[(gained + MOST_GAINED) as usize]),
            None => chance.is_below(self.threshold(change, gained)),
        }
    }

    #[cold]
    fn threshold(&self, change: i32, gained: i32) -> u64 {
        Chance::threshold(f64::from(change) / self.temperature - self.coupling * f64::from(gained))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn acceptance_rates_follow_the_path_integral_weight() {
        let (rule, mut rng) = (Acceptance::new(2.0, 1.0), Rng::new(1));
        for (change, gained) in [
            (0, 0),
            (-1, -4),
            (0, -1),
            (1, 0),
            (1, 2),
            (2, 4),
            (1, 3),
            (5, 4),
            (-5, -4),
        ] {
            let expected = ((-0.5 * f64::from(change)).exp() / 0.5f64.tanh().powi(gained)).min(1.0);
            let accepted = (0..40_000)
                .filter(|_| rule.accepts(change, gained, Chance::draw(&mut rng)))
                .count();
            assert!(
                (accepted as f64 / 40_000.0 - expected).abs() < 0.01,
                "{change}, {gained}: {accepted}"
            );
        }
    }
}
