//! The bench's only source of randomness.

use std::convert::Infallible;

use rand::{RngExt, SeedableRng, TryRng};
use rand_chacha::ChaCha8Rng;

/// The words that are drawn from the cipher at once.
const BATCH: usize = 256;
/// The most words that can be taken at once.
pub(crate) const MAX_WORDS: usize = 128;

/// A seeded random generator: ChaCha8, with ranges and shuffles of our own, so that a seed
/// gives the same results on every machine and in every release. It implements
/// [`rand::Rng`], so rand's distributions can draw from it too.
///
/// ```
/// use sudoku_bench::rng::Rng;
///
/// let (mut one, mut other) = (Rng::new(7), Rng::new(7));
/// assert_eq!(one.below(100), other.below(100));
/// ```
#[derive(Clone, Debug)]
pub struct Rng {
    chacha: ChaCha8Rng,
    /// The stream's next words, where a hot loop can read them with no check for each.
    /// What was left of the last batch lies just before the newest.
    buffer: [u32; MAX_WORDS + BATCH],
    used: usize,
}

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
        Self {
            chacha,
            buffer: [0; MAX_WORDS + BATCH],
            used: MAX_WORDS + BATCH,
        }
    }

    /// 32 random bits.
    #[inline(always)]
    pub fn next_u32(&mut self) -> u32 {
        let word = self.peek(1)[0];
        self.skip(1);
        word
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        let words = self.words(2);
        u64::from(words[0]) | u64::from(words[1]) << 32
    }

    /// At least `least` of the words that [`Rng::next_u32`] will give next.
    #[inline(always)]
    pub(crate) fn peek(&mut self, least: usize) -> &[u32] {
        if self.used > self.buffer.len() - least {
            self.refill();
            // This subtracts a batch, in a way that lets the compiler drop the checks of bounds.
            self.used %= BATCH;
        }
        &self.buffer[self.used..]
    }

    /// The next `count` words at once, which spares a check for each. At most [`MAX_WORDS`].
    #[inline(always)]
    pub(crate) fn words(&mut self, count: usize) -> &[u32] {
        self.peek(count);
        self.skip(count);
        &self.buffer[self.used - count..self.used]
    }

    /// Uses up words that [`Rng::peek`] has shown.
    #[inline(always)]
    pub(crate) fn skip(&mut self, words: usize) {
        self.used += words;
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.buffer.copy_within(BATCH.., 0);
        self.chacha.fill(&mut self.buffer[MAX_WORDS..]);
    }

    /// A number in `0..bound`, each with a probability within 2⁻³² of `1 / bound`.
    /// `bound` must be between 1 and 2³².
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        scale(self.next_u32(), bound)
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
        let (first, rest) = words.split_at_mut(words.len().min(self.buffer.len() - self.used));
        first.copy_from_slice(&self.buffer[self.used..][..first.len()]);
        self.skip(first.len());
        self.chacha.fill(rest);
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

    /// As [`Rng::chance`], but to 32 bits, and with no draw for what is certain.
    #[inline(always)]
    pub(crate) fn happens(&mut self, probability: f64) -> bool {
        probability >= 1.0 || f64::from(self.next_u32()) < probability * (1u64 << 32) as f64
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.next_u32())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.next_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand::rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

/// A number in `0..bound` from one word, and the bits that are left over for another choice.
#[inline(always)]
pub(crate) fn split(word: u32, bound: usize) -> (usize, u32) {
    debug_assert!(bound as u64 <= 1 << 32);
    let product = u64::from(word) * bound as u64;
    ((product >> 32) as usize, product as u32)
}

/// What [`Rng::below`] makes of one word.
#[inline(always)]
pub(crate) fn scale(word: u32, bound: usize) -> usize {
    split(word, bound).0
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
    fn every_way_of_drawing_follows_one_stream() {
        let (mut plain, mut mixed) = (Rng::new(1), Rng::new(1));
        for round in 0..400 {
            let mut words = vec![0; round];
            mixed.fill(&mut words);
            words.push(mixed.next_u32());
            words.extend(&mixed.peek(2)[..2]);
            mixed.skip(2);
            words.extend(mixed.words(round.min(MAX_WORDS)));
            assert!(words.into_iter().all(|word| word == plain.next_u32()));
        }
    }

    #[test]
    fn rands_distributions_draw_from_the_same_stream() {
        let (mut ours, mut theirs) = (Rng::new(0), ChaCha8Rng::from_seed([0; 32]));
        for _ in 0..1000 {
            assert_eq!(ours.random_range(0.0..5.0), theirs.random_range(0.0..5.0));
        }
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
