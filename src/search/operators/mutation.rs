//! Mutation: the random changes made to a child.

use std::str::FromStr;

use super::encoding::{Encoding, Representation};
use crate::rng::Rng;
use crate::search::parameters::{ParameterError, Parameters, named};
use crate::search::{Group, Shape, Trial};

/// A random change to one group of a grid. Parse one from its name, such as `"swap"`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Two of its cells exchange their digits.
    Swap,
    /// It is filled afresh.
    Reshuffle,
    /// It stays as it is.
    None,
}

pub(super) const MOVES: [(&str, Move); 3] = [
    ("swap", Move::Swap),
    ("reshuffle", Move::Reshuffle),
    ("none", Move::None),
];

impl Move {
    #[inline(always)]
    pub(super) fn make(self, encoding: &Encoding, group: &Group, grid: &mut [u8], rng: &mut Rng) {
        match self {
            Self::Swap => swap(encoding, &group.cells, grid, rng),
            Self::Reshuffle => encoding.deal(group, grid, rng),
            Self::None => {}
        }
    }

    /// Makes the move `times` times, each in a random group. The encoding must have a movable group.
    #[inline(always)]
    pub fn apply<S: Shape>(
        self,
        times: usize,
        encoding: &Encoding,
        grid: &mut [u8],
        trial: &mut Trial<S>,
    ) {
        // The trial has a table of the same swaps, which is much faster to draw from.
        if self == Self::Swap && !encoding.keeps_to_candidates() && trial.can_swap() {
            return trial.apply_random_swaps(grid, times);
        }
        let (groups, rng) = (&encoding.movable, trial.rng());
        for _ in 0..times {
            self.make(encoding, &groups[rng.below(groups.len())], grid, rng);
        }
    }
}

impl FromStr for Move {
    type Err = ParameterError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        named("mutation", name, &MOVES)
    }
}

/// A move, and how often it is made.
pub struct Mutation {
    change: Move,
    rate: f64,
    /// Whether the rate is that of each group, and not of the child.
    is_for_each_group: bool,
    least_moves: usize,
    moves_per_fitness: f64,
}

impl Mutation {
    /// Declares its parameters, and refuses a move that does not suit the representation.
    pub fn configure(parameters: &mut Parameters, representation: Representation) -> Self {
        let is_vector = representation == Representation::Vector;
        let usual = if is_vector {
            Move::Reshuffle
        } else {
            Move::Swap
        };
        let options = [&[("auto", usual)][..], &MOVES].concat();
        let change = parameters.choice(
            "mutation",
            &options,
            "How a group is changed; auto is swap, or reshuffle in the vector form",
        );
        if is_vector && change == Move::Swap {
            let reason = "needs permutations, and representation = vector has none; use reshuffle";
            parameters.refuse("mutation", format!("mutation = swap {reason}"));
        }
        Self {
            change,
            rate: parameters.tuned(0.1..=1.0).real(
                "mutation_rate",
                1.0,
                0.0..=1.0,
                "The probability of a mutation",
            ),
            is_for_each_group: parameters.choice(
                "mutation_per",
                &[("child", false), ("group", true)],
                "Whether that is the probability for a child, or for each of its groups",
            ),
            least_moves: parameters.whole("mutations", 1, 1..=10_000, "Moves in a mutation"),
            moves_per_fitness: parameters.real(
                "mutations_per_fitness",
                0.0,
                0.0..=10.0,
                "Raises the moves to this many for each point of the best fitness, as in cga",
            ),
        }
    }

    /// The moves in a mutation while the best fitness is `best`.
    pub fn moves(&self, best: u32) -> usize {
        let adaptive = (f64::from(best) * self.moves_per_fitness).ceil() as usize;
        adaptive.max(self.least_moves)
    }

    /// Perhaps mutates the child. The encoding must have a movable group.
    #[inline(always)]
    pub fn apply<S: Shape>(
        &self,
        moves: usize,
        encoding: &Encoding,
        child: &mut [u8],
        trial: &mut Trial<S>,
    ) {
        if self.is_for_each_group {
            let rng = trial.rng();
            for group in &encoding.movable {
                if rng.happens(self.rate) {
                    (0..moves).for_each(|_| self.change.make(encoding, group, child, rng));
                }
            }
        } else if trial.rng().happens(self.rate) {
            self.change.apply(moves, encoding, child, trial);
        }
    }
}

/// If it must keep to the candidates, it makes one of the swaps that do, if there is any.
fn swap(encoding: &Encoding, cells: &[usize], grid: &mut [u8], rng: &mut Rng) {
    if !encoding.keeps_to_candidates() {
        let first = rng.below(cells.len());
        return grid.swap(cells[first], cells[rng.other_than(first, cells.len())]);
    }
    let mut allowed = (cells.iter().enumerate())
        .flat_map(|(place, &first)| cells[..place].iter().map(move |&second| (first, second)))
        .filter(|&(a, b)| encoding.allows(a, grid[b]) && encoding.allows(b, grid[a]));
    if let Some((first, second)) = allowed.nth(rng.below(allowed.clone().count().max(1))) {
        grid.swap(first, second);
    }
}
