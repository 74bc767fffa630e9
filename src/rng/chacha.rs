//! The keystream of ChaCha8, with a block in each lane of a vector.
//!
//! Drawing numbers is much of a solver's time. `rand_chacha` gives the same words, which a test
//! checks, but makes only four blocks at once.

use fearless_simd::{Level, dispatch, prelude::*};

const BLOCK_WORDS: usize = 16;
/// The words that are made at once: a block for each lane of the widest vectors.
pub(super) const BATCH: usize = 16 * BLOCK_WORDS;

const ROUNDS: usize = 8;
/// "expand 32-byte k", with which every block begins.
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];
const KEY: usize = 4;
const COUNTER: usize = 12;
const STREAM: usize = 14;

#[derive(Clone, Debug)]
pub(super) struct Keystream {
    level: Level,
    seed: u64,
    stream: u64,
    next_block: u64,
}

impl Keystream {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self {
            level: Level::new(),
            seed,
            stream,
            next_block: 0,
        }
    }

    /// Writes the next words.
    pub fn fill(&mut self, words: &mut [u32; BATCH]) {
        dispatch!(self.level, simd => self.fill_with(simd, words));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, words: &mut [u32; BATCH]) {
        let lanes = S::u32s::LEN;
        for blocks in words.chunks_exact_mut(lanes * BLOCK_WORDS) {
            let mut input = [S::u32s::splat(simd, 0); BLOCK_WORDS];
            for (word, constant) in input.iter_mut().zip(CONSTANTS) {
                *word += constant;
            }
            for (at, number) in [
                (KEY, self.seed),
                (COUNTER, self.next_block),
                (STREAM, self.stream),
            ] {
                input[at] += number as u32;
                input[at + 1] += (number >> 32) as u32;
            }
            // The first block is a multiple of the lanes, so this never carries.
            input[COUNTER] += S::u32s::from_fn(simd, |lane| lane as u32);
            self.next_block += lanes as u64;
            let output = transpose::<S>(scramble::<S>(input));
            for (vector, words) in output.iter().zip(blocks.chunks_exact_mut(lanes)) {
                vector.store_slice(words);
            }
        }
    }
}

/// Each word of a block, for as many blocks as there are lanes.
type Blocks<S> = [<S as Simd>::u32s; BLOCK_WORDS];

#[inline(always)]
fn scramble<S: Simd>(input: Blocks<S>) -> Blocks<S> {
    let mut state = input;
    for _ in 0..ROUNDS / 2 {
        quarter_round::<S>(&mut state, [0, 4, 8, 12]);
        quarter_round::<S>(&mut state, [1, 5, 9, 13]);
        quarter_round::<S>(&mut state, [2, 6, 10, 14]);
        quarter_round::<S>(&mut state, [3, 7, 11, 15]);
        quarter_round::<S>(&mut state, [0, 5, 10, 15]);
        quarter_round::<S>(&mut state, [1, 6, 11, 12]);
        quarter_round::<S>(&mut state, [2, 7, 8, 13]);
        quarter_round::<S>(&mut state, [3, 4, 9, 14]);
    }
    for (word, first) in state.iter_mut().zip(input) {
        *word += first;
    }
    state
}

#[inline(always)]
fn quarter_round<S: Simd>(state: &mut Blocks<S>, [a, b, c, d]: [usize; 4]) {
    for (sum, added, mixed, bits) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)] {
        state[sum] += state[added];
        let word = state[mixed] ^ state[sum];
        state[mixed] = word << bits | word >> (32 - bits);
    }
}

/// Puts the blocks one after another. Four perfect shuffles do that to sixteen vectors of any width.
#[inline(always)]
fn transpose<S: Simd>(mut vectors: Blocks<S>) -> Blocks<S> {
    for _ in 0..BLOCK_WORDS.ilog2() {
        let old = vectors;
        for at in 0..BLOCK_WORDS / 2 {
            (vectors[2 * at], vectors[2 * at + 1]) = old[at].interleave(old[at + BLOCK_WORDS / 2]);
        }
    }
    vectors
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::testing::levels;

    #[test]
    fn every_instruction_set_gives_the_words_of_rand_chacha() {
        let before_a_carry = (1 << 32) - 16;
        let cases = [(1, 0, 0), (u64::MAX - 6, 5 << 40 | 9, before_a_carry)];
        for (seed, stream, next_block) in cases {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&u64::to_le_bytes(seed));
            for level in levels() {
                let mut theirs = ChaCha8Rng::from_seed(key);
                theirs.set_stream(stream);
                theirs.set_word_pos(u128::from(next_block) * BLOCK_WORDS as u128);
                let mut ours = Keystream {
                    level,
                    seed,
                    stream,
                    next_block,
                };
                for _ in 0..3 {
                    let (mut made, mut expected) = ([0; BATCH], [0u32; BATCH]);
                    ours.fill(&mut made);
                    theirs.fill(&mut expected);
                    assert_eq!(made, expected);
                }
            }
        }
    }
}
