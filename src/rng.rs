//! The bench's only source of randomness.

use rand::{Rng as _, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A seeded random generator: ChaCha8, with ranges and shuffles of our own, so that a seed
/// gives the same results whatever version of `rand` is in use.
///
/// ```
/// use sudoku_bench::rng::Rng;
///
/// let (mut one, mut other) = (Rng::new(7), Rng::new(7));
/// assert_eq!(one.below(100), other.below(100));
/// ```
#[derive(Clone, Debug)]
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// The generator whose key is `seed` in little-endian order, followed by zeros.
    pub fn new(seed: u64) -> Self {
        Self::with_stream(seed, 0)
    }

    /// One of many independent generators that share a seed.
    pub(crate) fn with_stream(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut chacha = ChaCha8Rng::from_seed(key);
        chacha.set_stream(stream);
        Self(chacha)
    }

    /// 32 random bits.
    #[inline(always)]
    pub fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`, each with a probability within 2⁻³² of `1 / bound`.
    /// `bound` must be between 1 and 2³².
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        debug_assert!((1..=1 << 32).contains(&(bound as u64)));
        ((u64::from(self.next_u32()) * bound as u64) >> 32) as usize
    }

    /// A number in `0..bound` other than `excluded`.
    #[inline]
    pub(crate) fn other_than(&mut self, excluded: usize, bound: usize) -> usize {
        let drawn = self.below(bound - 1);
        drawn + usize::from(drawn >= excluded)
    }

    /// Fills `words` with what [`Rng::next_u32`] would give, but faster.
    #[inline]
    pub(crate) fn fill(&mut self, words: &mut [u32]) {
        rand::RngExt::fill(&mut self.0, words);
    }

    /// A uniform number in `0.0..1.0`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_is_the_published_chacha8_keystream() {
        let bytes = Rng::new(0).next_u64().to_le_bytes();
        assert_eq!(bytes, [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]);
    }

    #[test]
    fn every_order_of_a_shuffle_is_equally_likely() {
        let mut rng = Rng::new(1);
        let mut seen = std::collections::BTreeMap::new();
        for _ in 0..60_000 {
            let mut items = [0, 1, 2];
            rng.shuffle(&mut items);
            *seen.entry(items).or_insert(0) += 1;
        }
        assert_eq!(seen.len(), 6);
        // Four standard deviations.
        assert!(
            seen.values().all(|count| (9_635..=10_365).contains(count)),
            "{seen:?}"
        );
    }
}
