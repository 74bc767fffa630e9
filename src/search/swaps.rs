//! The swaps of a form, and how random ones are drawn.

use super::form::Group;
use super::metropolis::Chance;
use super::shape::Shape;
use crate::rng::Rng;

/// An exchange of two free cells of one group, from [`Trial::propose`](super::Trial::propose),
/// [`Trial::swap`](super::Trial::swap) or [`Trial::swaps`](super::Trial::swaps). Their order
/// makes no difference.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Swap {
    cells: [u16; 2],
}

impl Swap {
    /// The cells must be two free ones of one group.
    #[inline(always)]
    pub(crate) fn of(cells: [u16; 2]) -> Self {
        Self { cells }
    }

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

impl PartialEq for Swap {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells || self.cells == [other.cells[1], other.cells[0]]
    }
}

/// Room for proposals.
pub(super) struct Batch([(Swap, Chance); 128]);

impl Default for Batch {
    fn default() -> Self {
        Self([(Swap { cells: [0; 2] }, Chance(0)); 128])
    }
}

/// How a random swap finds its group. Within the group, every pair of cells is equally likely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Draw {
    /// Every group that can change is equally likely.
    #[default]
    ByGroup,
    /// Every free cell of those groups is equally likely, so larger groups are drawn more often.
    ByCell,
}

/// Every swap that can be made in a puzzle.
#[derive(Default)]
pub(super) struct Swaps {
    /// Group by group.
    swaps: Vec<Swap>,
    /// The start and length in `swaps` of each group, listed once for each chance that it has.
    spans: Vec<(u32, u32)>,
}

impl Swaps {
    pub(super) fn new(groups: &[Group], draw: Draw) -> Self {
        let pairs = |group: &Group| group.cells.len() * (group.cells.len() - 1) / 2;
        let groups = groups.iter().filter(|group| group.can_change());
        let mut swaps = Vec::with_capacity(groups.clone().map(pairs).sum());
        let mut spans = Vec::new();
        for group in groups {
            let chances = match draw {
                Draw::ByGroup => 1,
                Draw::ByCell => group.cells.len(),
            };
            spans.resize(
                spans.len() + chances,
                (swaps.len() as u32, pairs(group) as u32),
            );
            for (place, &first) in group.cells.iter().enumerate() {
                swaps.extend(group.cells[..place].iter().map(|&second| Swap {
                    cells: [first as u16, second as u16],
                }));
            }
        }
        Self { swaps, spans }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The random words that a proposal takes. Choosing a swap of a 9×9 uses at most 12 bits,
    /// so one word still has 20 for the decision.
    const fn words<S: Shape>() -> usize {
        if S::NINE { 1 } else { 2 }
    }

    /// A random swap in a random group, and bits with which to decide on it.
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

    /// Makes `count` random swaps in a bare grid: the ones that [`Swaps::propose`] would give.
    #[inline(always)]
    pub(super) fn apply_random<S: Shape>(&self, grid: &mut [u8], count: usize, rng: &mut Rng) {
        // Cells are read only once the places of earlier writes are known, so finding several
        // swaps before making any lets the processor overlap the finding.
        let mut swaps = [Swap { cells: [0; 2] }; 16];
        let mut left = count;
        while left > 0 {
            let made = left.min(swaps.len());
            let words = rng.words(made * Self::words::<S>());
            for (swap, words) in swaps.iter_mut().zip(words.chunks_exact(Self::words::<S>())) {
                *swap = self.decode::<S>(words).0;
            }
            swaps[..made].iter().for_each(|swap| swap.apply_to(grid));
            left -= made;
        }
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
        let (which_group, bits) = split(words[0], self.spans.len() as u32);
        let span = self.spans.get(which_group);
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
    use crate::puzzle::{BoxShape, Sudoku};
    use crate::search::{Form, Nine};

    #[test]
    fn boxes_or_cells_are_equally_likely_and_the_chance_is_independent_of_the_swap() {
        // Boxes with 0, 1, 2 and 3 free cells; the last five are full.
        let mut cells: Vec<u8> = (0..81)
            .map(|cell| (cell / 9 * 3 + cell / 27 + cell) % 9 + 1)
            .collect();
        for free in [3, 6, 7, 27, 28, 36] {
            cells[free] = 0;
        }
        let groups = Form::Natural.groups(&Sudoku::new(BoxShape::CLASSIC, &cells).unwrap().into());
        // How often the pair of the box of two should come with each half of the chances, and
        // how often each pair of the box of three.
        for (draw, expected) in [
            (Draw::ByGroup, [30_000.0, 10_000.0]),
            (Draw::ByCell, [24_000.0, 12_000.0]),
        ] {
            let (swaps, mut rng, mut seen) =
                (Swaps::new(&groups, draw), Rng::new(1), HashMap::new());
            for _ in 0..120_000 {
                let (swap, chance) = swaps.propose::<Nine>(&mut rng);
                *seen.entry((swap.cells(), chance.0 >> 31)).or_insert(0.0) += 1.0;
            }
            assert_eq!(seen.len(), 8);
            for ((cells, _), count) in seen {
                let expected: f64 = expected[usize::from(cells != [7, 6])];
                assert!(
                    (count - expected).abs() < 4.0 * expected.sqrt(),
                    "{cells:?}: {count}"
                );
            }
        }
    }
}
