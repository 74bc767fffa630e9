//! A list of swaps, and drawing a random part of one.

use crate::rng::Rng;
use crate::search::Swap;

/// Swaps, in the order in which they were made.
pub type Velocity = Vec<Swap>;

/// The swaps that are decided on at once. Few velocities are longer, so the processor seldom has
/// to guess where one ends.
const BLOCK: usize = 8;

/// A probability, in the form that decides exactly as [`Rng::chance`] does, but on whole numbers.
#[derive(Clone, Copy)]
pub struct Probability(u64);

impl Probability {
    pub fn of(probability: f64) -> Self {
        Self((probability * (1u64 << 53) as f64).ceil() as u64)
    }

    #[inline(always)]
    pub fn happens(self, rng: &mut Rng) -> bool {
        self.decide(rng.words(2))
    }

    /// Calls `take` on each swap with this probability.
    #[inline(always)]
    pub fn for_some(self, velocity: &[Swap], rng: &mut Rng, mut take: impl FnMut(Swap)) {
        for block in velocity.chunks(BLOCK) {
            let words = &rng.peek(2 * BLOCK)[..2 * BLOCK];
            let mut chosen = 0u32;
            for place in 0..BLOCK {
                chosen |= u32::from(self.decide(&words[2 * place..])) << place;
            }
            chosen &= (1 << block.len()) - 1;
            rng.skip(2 * block.len());
            while chosen != 0 {
                take(block[chosen.trailing_zeros() as usize]);
                chosen &= chosen - 1;
            }
        }
    }

    #[inline(always)]
    fn decide(self, words: &[u32]) -> bool {
        (u64::from(words[0]) | u64::from(words[1]) << 32) >> 11 < self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probability_decides_as_a_plain_chance_does() {
        let (mut plain, mut fast) = (Rng::new(1), Rng::new(1));
        for (length, probability) in (0..60).zip([0.0, 0.1, 0.5, 0.9, 1.0].into_iter().cycle()) {
            let (mut expected, mut taken): (Velocity, _) = (
                (0..length).map(|cell| Swap::of([cell, cell + 1])).collect(),
                Vec::new(),
            );
            Probability::of(probability).for_some(&expected, &mut fast, |swap| taken.push(swap));
            expected.retain(|_| plain.chance(probability));
            assert_eq!(taken, expected);
            assert_eq!(
                Probability::of(probability).happens(&mut fast),
                plain.chance(probability)
            );
        }
    }
}
