//! The swaps of a form, and how random ones are drawn.

use std::sync::Arc;

use super::form::Group;
use super::metropolis::Chance;
use super::shape::Shape;
use crate::rng::{MAX_WORDS, Rng, split};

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
    pub(crate) fn of(cells: [usize; 2]) -> Self {
        let cells = cells.map(|cell| cell as u16);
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

/// What fills the room for a proposal that is still to be drawn.
pub(super) const NO_PROPOSAL: (Swap, Chance) = (Swap { cells: [0; 2] }, Chance(0));

/// How a random swap finds its group. Within the group, every pair of cells is equally likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Draw {
    /// Every group that can change is equally likely.
    ByGroup,
    /// Every free cell of those groups is equally likely, so larger groups are drawn more often.
    ByCell,
}

/// Every swap that can be made in a puzzle.
#[derive(Default)]
pub(super) struct Swaps {
    /// Those of each group, which is listed once for each chance that it has.
    groups: Vec<Arc<[Swap]>>,
}

impl Swaps {
    pub(super) fn new(groups: &[Group], draw: Draw) -> Self {
        let mut listed = Vec::new();
        for Group { cells, .. } in groups.iter().filter(|group| group.can_change()) {
            let mut swaps = Vec::with_capacity(cells.len() * cells.len() / 2);
            for (place, &first) in cells.iter().enumerate() {
                swaps.extend(
                    cells[..place]
                        .iter()
                        .map(|&second| Swap::of([first, second])),
                );
            }
            let chances = match draw {
                Draw::ByGroup => 1,
                Draw::ByCell => cells.len(),
            };
            listed.extend(std::iter::repeat_n(swaps.into(), chances));
        }
        Self { groups: listed }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The random words that a proposal takes. Choosing a swap of a 9×9 uses at most 12 bits,
    /// so one word still has 20 for the decision.
    const fn words<S: Shape>() -> usize {
        if S::NINE { 1 } else { 2 }
    }

    /// A random swap in a random group, and bits with which to decide on it.
    #[inline(always)]
    pub(super) fn propose<S: Shape>(&self, rng: &mut Rng) -> (Swap, Chance) {
        self.decode::<S>(rng.words(Self::words::<S>()))
    }

    /// Puts the next proposals in `room`, as many as fit there and can be drawn at once.
    /// Drawing many before using any keeps both loops short, so the processor overlaps their
    /// rounds and a wrong guess costs less.
    #[inline(always)]
    pub(super) fn propose_many<'a, S: Shape>(
        &self,
        rng: &mut Rng,
        room: &'a mut [(Swap, Chance)],
    ) -> &'a [(Swap, Chance)] {
        let count = room.len().min(MAX_WORDS / Self::words::<S>());
        let words = rng
            .words(count * Self::words::<S>())
            .chunks_exact(Self::words::<S>());
        for (proposal, words) in room[..count].iter_mut().zip(words) {
            *proposal = self.decode::<S>(words);
        }
        &room[..count]
    }

    /// Makes `count` random swaps in a bare grid: the ones that [`Swaps::propose`] would give.
    #[inline(always)]
    pub(super) fn apply_random<S: Shape>(&self, grid: &mut [u8], count: usize, rng: &mut Rng) {
        let mut left = count;
        while left > 0 {
            let made = left.min(MAX_WORDS / Self::words::<S>());
            let words = rng.words(made * Self::words::<S>());
            for words in words.chunks_exact(Self::words::<S>()) {
                self.decode::<S>(words).0.apply_to(grid);
            }
            left -= made;
        }
    }

    /// The proposal that some random words stand for.
    #[inline(always)]
    fn decode<S: Shape>(&self, words: &[u32]) -> (Swap, Chance) {
        let (group, bits) = split(words[0], self.groups.len());
        let swaps = self.groups.get(group);
        let swaps = swaps.expect("a swap needs a grid from random_grid or random_state");
        let (swap, bits) = split(bits, swaps.len());
        (swaps[swap], Chance(if S::NINE { bits } else { words[1] }))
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
