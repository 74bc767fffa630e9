//! The box form: full grids in which every box holds each digit once, and the swaps between them.

use super::{Chance, Shape};
use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;

/// An exchange of two free cells of one box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    pub(super) cells: [u16; 2],
    /// Where the counts of each cell's row and column begin: see [`Lines`].
    pub(super) lines: [[u16; 2]; 2],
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

/// The layout of a table with a count for each digit in each row and column.
///
/// A swap within a line leaves that line as it was. Such a swap is pointed at a spare line
/// whose counts are too high to matter, so that scoring needs no branch.
#[derive(Clone, Copy)]
pub(super) struct Lines(pub(super) BoxShape);

impl Lines {
    fn start(self, line: usize) -> usize {
        line * (self.0.side() + 1)
    }

    /// Where the counts of a cell's row and column begin.
    #[inline]
    pub(super) fn through(self, cell: usize) -> [usize; 2] {
        let side = self.0.side();
        [self.start(cell / side), self.start(side + cell % side)]
    }

    pub(super) fn spare(self) -> std::ops::Range<usize> {
        self.start(2 * self.0.side())..self.start(2 * self.0.side() + 1)
    }

    fn swap(self, first: usize, second: usize) -> Swap {
        let (from, to) = (self.through(first), self.through(second));
        let lines = [0, 1].map(|way| {
            let pair = if from[way] == to[way] {
                [self.spare().start; 2]
            } else {
                [from[way], to[way]]
            };
            pair.map(|start| start as u16)
        });
        Swap {
            cells: [first as u16, second as u16],
            lines,
        }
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
                form.swaps.extend(
                    cells[..place]
                        .iter()
                        .map(|&second| Lines(shape).swap(first, second)),
                );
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

    /// A random swap in a random box, and bits with which to decide on it. `None` if there is none.
    #[inline(always)]
    pub(super) fn propose<S: Shape>(&self, rng: &mut Rng) -> Option<(Swap, Chance)> {
        // Multiplying by a bound puts a choice in the upper half of the product and leaves the
        // unused randomness in the lower. A 9×9 has at most 324 swaps, so 23 bits remain.
        let split = |bits: u32, bound: u32| {
            let product = u64::from(bits) * u64::from(bound);
            ((product >> 32) as usize, product as u32)
        };
        let (which_box, bits) = split(rng.next_u32(), self.spans.len() as u32);
        let &(start, len) = self.spans.get(which_box)?;
        let (which_swap, bits) = split(bits, len);
        let chance = Chance(if S::NINE { bits } else { rng.next_u32() });
        Some((self.swaps[start as usize + which_swap], chance))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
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
            let (swap, chance) = form.propose::<Nine>(&mut rng).unwrap();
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
