//! The box form: full grids in which every box holds each digit once, and the swaps between them.

use super::{Chance, Shape};
use crate::puzzle::Sudoku;
use crate::rng::Rng;

/// An exchange of two free cells of one box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    cells: [u16; 2],
}

impl Swap {
    /// The two cells, as indices in reading order.
    #[inline(always)]
    pub fn cells(self) -> [usize; 2] {
        self.cells.map(usize::from)
    }

    /// Makes the exchange in a bare grid.
    #[inline(always)]
    pub fn apply_to(self, cells: &mut [u8]) {
        let [first, second] = self.cells();
        cells.swap(first, second);
    }
}

/// Room for proposals.
pub(super) struct Batch([(Swap, Chance); 128]);

impl Default for Batch {
    fn default() -> Self {
        Self([(Swap { cells: [0; 2] }, Chance(0)); 128])
    }
}

/// The free cells of one box, and the digits that its givens leave for them.
struct OpenBox {
    cells: Vec<usize>,
    digits: Vec<u8>,
}

/// Everything that can be done to a puzzle in the box form.
#[derive(Default)]
pub(super) struct BoxForm {
    boxes: Vec<OpenBox>,
    /// Every swap, box by box.
    swaps: Vec<Swap>,
    /// The start and length in `swaps` of each box with two or more free cells.
    spans: Vec<(u32, u32)>,
}

impl BoxForm {
    pub(super) fn new(sudoku: &Sudoku) -> Self {
        let (shape, givens) = (sudoku.shape(), sudoku.givens().cells());
        let mut form = Self::default();
        form.swaps.reserve(shape.cells() * shape.side() / 4);
        for unit in 2 * shape.side()..3 * shape.side() {
            let given = shape
                .unit_cells(unit)
                .fold(0u128, |set, cell| set | 1 << givens[cell]);
            let digits = (1..=shape.side() as u8)
                .filter(|digit| given >> digit & 1 == 0)
                .collect();
            let cells: Vec<_> = shape
                .unit_cells(unit)
                .filter(|&cell| givens[cell] == 0)
                .collect();
            let start = form.swaps.len();
            for (place, &first) in cells.iter().enumerate() {
                form.swaps.extend(cells[..place].iter().map(|&second| Swap {
                    cells: [first as u16, second as u16],
                }));
            }
            if cells.len() > 1 {
                form.spans
                    .push((start as u32, (form.swaps.len() - start) as u32));
            }
            form.boxes.push(OpenBox { cells, digits });
        }
        form
    }

    /// Whether any box has two free cells.
    pub(super) fn can_move(&self) -> bool {
        !self.spans.is_empty()
    }

    /// Deals each box's remaining digits at random to its free cells.
    pub(super) fn fill(&self, cells: &mut [u8], rng: &mut Rng) {
        for open in &self.boxes {
            for (place, (&cell, &digit)) in open.cells.iter().zip(&open.digits).enumerate() {
                cells[cell] = digit;
                cells.swap(cell, open.cells[rng.below(place + 1)]);
            }
        }
    }

    /// The random words that a proposal takes. A 9×9 has at most 324 swaps, so one word still
    /// has 23 bits for the decision.
    const fn words<S: Shape>() -> usize {
        if S::NINE { 1 } else { 2 }
    }

    /// A random swap in a random box, and bits with which to decide on it.
    #[inline(always)]
    pub(super) fn propose<S: Shape>(&self, rng: &mut Rng) -> (Swap, Chance) {
        let proposal = self.decode::<S>(rng.peek(Self::words::<S>()));
        rng.skip(Self::words::<S>());
        proposal
    }

    /// The next proposals, at least one and at most `limit`. Making many before scoring any keeps
    /// both loops short, so the processor overlaps their rounds and a wrong guess costs less.
    #[inline(never)]
    pub(super) fn propose_many<'a, S: Shape>(
        &self,
        rng: &mut Rng,
        limit: u64,
        batch: &'a mut Batch,
    ) -> &'a [(Swap, Chance)] {
        let words = rng
            .peek(Self::words::<S>())
            .chunks_exact(Self::words::<S>());
        let count = limit.min(words.len().min(batch.0.len()) as u64) as usize;
        for (proposal, words) in batch.0[..count].iter_mut().zip(words) {
            *proposal = self.decode::<S>(words);
        }
        rng.skip(count * Self::words::<S>());
        &batch.0[..count]
    }

    /// The proposal that some random words stand for.
    #[inline(always)]
    fn decode<S: Shape>(&self, words: &[u32]) -> (Swap, Chance) {
        // Multiplying by a bound puts a choice in the upper half of the product and leaves the
        // unused randomness in the lower.
        let split = |bits: u32, bound: u32| {
            let product = u64::from(bits) * u64::from(bound);
            ((product >> 32) as usize, product as u32)
        };
        let (which_box, bits) = split(words[0], self.spans.len() as u32);
        let span = self.spans.get(which_box);
        let &(start, len) = span.expect("a swap needs a grid from random_grid or random_state");
        let (which_swap, bits) = split(bits, len);
        (
            self.swaps[start as usize + which_swap],
            Chance(if S::NINE { bits } else { words[1] }),
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::puzzle::BoxShape;
    use crate::search::Nine;

    #[test]
    fn boxes_are_equally_likely_and_the_chance_is_independent_of_the_swap() {
        // Boxes with 0, 1, 2 and 3 free cells; the last five are full.
        let mut cells: Vec<u8> = (0..81)
            .map(|cell| (cell / 9 * 3 + cell / 27 + cell) % 9 + 1)
            .collect();
        for free in [3, 6, 7, 27, 28, 36] {
            cells[free] = 0;
        }
        let form = BoxForm::new(&Sudoku::new(BoxShape::CLASSIC, &cells).unwrap());
        let (mut rng, mut seen) = (Rng::new(1), HashMap::new());
        for _ in 0..120_000 {
            let (swap, chance) = form.propose::<Nine>(&mut rng);
            *seen.entry((swap.cells(), chance.0 >> 31)).or_insert(0.0) += 1.0;
        }
        assert_eq!(seen.len(), 8);
        for ((cells, _), count) in seen {
            let expected: f64 = if cells == [7, 6] { 30_000.0 } else { 10_000.0 };
            assert!(
                (count - expected).abs() < 4.0 * expected.sqrt(),
                "{cells:?}: {count}"
            );
        }
    }
}
