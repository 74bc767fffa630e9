//! Where to guess: where there are few choices for the conflicts that have been met there.
//!
//! Boussemart, Hemery, Lecoutre and Sais, "Boosting systematic search by weighting constraints", ECAI 2004.

use super::domains::Cell;
use super::network::Network;
use crate::puzzle::{MAX_SIDE, Word};

/// Each conflict weighs this much more than the one before, so old ones fade.
const GROWTH: f32 = 1.005;
/// Before any conflict, a rule on one cell would weigh this many. One on more cells says far less of each.
const RULE_WEIGHT: f32 = 40.0;

/// For each number of digits left in a cell, one over the square of the alternatives to a guess.
/// A settled cell has 0, which spares a branch.
static URGENCY: [f32; MAX_SIDE + 1] = {
    let (mut urgency, mut alternatives) = ([0.0; MAX_SIDE + 1], 1);
    while alternatives < MAX_SIDE {
        urgency[alternatives + 1] = 1.0 / (alternatives * alternatives) as f32;
        alternatives += 1;
    }
    urgency
};
/// A digit with two places in a unit ranks between a cell with two digits and one with three.
const TWO_PLACES: f32 = 0.5;

/// A cell, and a digit to try in it.
pub(super) type Guess = (Cell, u8);

pub(super) struct Guesser {
    /// The cells that were open before the first guess.
    open: Vec<Cell>,
    /// How much each cell is to blame for conflicts.
    weights: Vec<f32>,
    /// What the next conflict weighs.
    bump: f32,
    /// For each cell, the digit to try first, or 0.
    pub preferred: Vec<u8>,
}

impl Guesser {
    pub fn new<W: Word>(network: &Network<W>) -> Self {
        let cells = network.domains.all().len();
        let open = (0..cells as Cell).filter(|&cell| !network.domains.of(cell).is_single());
        let mut weights = vec![1.0; cells];
        for rule in network.rules() {
            let weight = RULE_WEIGHT / rule.len().pow(2) as f32;
            (rule.iter()).for_each(|&cell| weights[usize::from(cell)] += weight);
        }
        Self {
            open: open.collect(),
            weights,
            bump: 1.0,
            preferred: vec![0; cells],
        }
    }

    /// Half the blame goes to the last guess, and the cells of the rule that failed share the rest.
    pub fn blame(&mut self, guessed: Cell, culprits: &[Cell]) {
        self.weights[usize::from(guessed)] += self.bump;
        let share = self.bump / culprits.len() as f32;
        (culprits.iter()).for_each(|&cell| self.weights[usize::from(cell)] += share);
        self.bump *= GROWTH;
        // Before the weights overflow, they are scaled back.
        if self.bump > 1e18 {
            for weight in &mut self.weights {
                *weight = (*weight / self.bump).max(1e-18);
            }
            self.bump = 1.0;
        }
    }

    /// The least digit of the first open cell, which is not before `from`, unless the grid is full.
    pub fn first<W: Word>(&self, network: &Network<W>, from: Cell) -> Option<Guess> {
        let later = &self.open[self.open.partition_point(|&cell| cell < from)..];
        let &cell = (later.iter()).find(|&&cell| !network.domains.of(cell).is_single())?;
        Some((cell, network.domains.of(cell).first() as u8 + 1))
    }

    /// The guess with the most weight for its alternatives, unless the grid is full.
    pub fn tightest<W: Word>(&self, network: &Network<W>) -> Option<Guess> {
        let (mut best, mut best_score) = (None, 0.0);
        for &cell in &self.open {
            let score = self.weights[usize::from(cell)] * URGENCY[network.domains.of(cell).len()];
            if score > best_score {
                (best, best_score) = (Some(cell), score);
            }
        }
        let cell = best?;
        let (digits, preferred) = (network.domains.of(cell), self.preferred[usize::from(cell)]);
        if preferred > 0 && digits.has(usize::from(preferred) - 1) {
            return Some((cell, preferred));
        }
        let by_place = (digits.len() > 2).then(|| self.with_two_places(network, best_score));
        by_place.flatten().or_else(|| {
            // The digit that the fewest peers want leaves the most room for a solution.
            let rivals = |&digit: &usize| {
                let peers = network.peers(cell).iter();
                peers
                    .filter(|&&peer| network.domains.of(peer).has(digit))
                    .count()
            };
            Some((cell, digits.members().min_by_key(rivals)? as u8 + 1))
        })
    }

    /// The best guess at a digit with two places in a unit, if it beats this score.
    fn with_two_places<W: Word>(&self, network: &Network<W>, mut to_beat: f32) -> Option<Guess> {
        let mut best = None;
        for unit in network.units() {
            let [mut once, mut twice, mut thrice] = [W::EMPTY; 3];
            for &cell in unit {
                let own = network.domains.of(cell);
                thrice |= twice & own;
                twice |= once & own;
                once |= own;
            }
            for &cell in unit {
                let digits = network.domains.of(cell) & twice & !thrice;
                let score =
                    self.weights[usize::from(cell)] * TWO_PLACES * f32::from(!digits.is_empty());
                if score > to_beat {
                    (best, to_beat) = (Some((cell, digits.first() as u8 + 1)), score);
                }
            }
        }
        best
    }
}
