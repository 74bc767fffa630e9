//! A box-form grid that is scored incrementally.

use super::tally::Tally;
use super::{Shape, Swap};

/// A grid in the box form, with the counts that score a [`Swap`] in a few instructions.
/// Get one from [`Trial::random_state`](super::Trial::random_state).
pub struct State<S: Shape> {
    cells: S::Cells,
    tally: S::Tally,
    fitness: u32,
}

impl<S: Shape> State<S> {
    /// `fitness` must be the score of `cells`.
    pub(crate) fn new(shape: S, cells: S::Cells, fitness: u32) -> Self {
        Self {
            tally: Tally::of(shape.boxes(), cells.as_ref()),
            cells,
            fitness,
        }
    }

    /// The grid in reading order.
    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        self.cells.as_ref()
    }

    /// The digits missing from its rows and columns.
    #[inline(always)]
    pub fn fitness(&self) -> u32 {
        self.fitness
    }

    /// Makes the swap.
    #[inline(always)]
    pub fn apply(&mut self, swap: Swap) {
        self.fitness = self.fitness.wrapping_add_signed(self.change(swap));
        self.tally.exchange(swap.cells(), self.digits(swap));
        swap.apply_to(self.cells.as_mut());
    }

    /// What the swap would add to the fitness. Only the trial may ask, so that it is counted.
    #[inline(always)]
    pub(super) fn change(&self, swap: Swap) -> i32 {
        self.tally.change(swap.cells(), self.digits(swap))
    }

    #[inline(always)]
    fn digits(&self, swap: Swap) -> [u8; 2] {
        let [first, second] = swap.cells();
        [self.cells()[first], self.cells()[second]]
    }
}

// By hand, because the derived `clone_from` would allocate.
impl<S: Shape> Clone for State<S> {
    fn clone(&self) -> Self {
        Self {
            cells: self.cells.clone(),
            tally: self.tally.clone(),
            fitness: self.fitness,
        }
    }

    /// `source` must be of the same trial.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.tally.copy_from(&source.tally);
        self.fitness = source.fitness;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::puzzle::{BoxShape, Sudoku};
    use crate::rng::Rng;
    use crate::search::Nine;
    use crate::search::box_form::BoxForm;
    use crate::search::testing::{boxes_are_whole, pattern_puzzle, recount};

    fn wander<S: Shape>(shape: S, sudoku: &Sudoku, seed: u64) {
        let (form, mut rng, boxes) = (BoxForm::new(sudoku), Rng::new(seed), shape.boxes());
        let mut cells = shape.copy(sudoku.givens().cells());
        form.fill(cells.as_mut(), &mut rng);
        let mut state = State::new(shape, cells.clone(), recount(boxes, cells.as_ref()));
        for (swap, _) in (0..40)
            .filter(|_| form.can_move())
            .map(|_| form.propose::<S>(&mut rng))
        {
            let predicted = state.fitness().wrapping_add_signed(state.change(swap));
            state.apply(swap);
            assert_eq!(
                [predicted, state.fitness()],
                [recount(boxes, state.cells()); 2]
            );
            assert!(boxes_are_whole(boxes, state.cells()));
            assert!(
                sudoku
                    .givens()
                    .with_cells(state.cells())
                    .extends(sudoku.givens())
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn swaps_keep_boxes_and_givens_and_their_scores_equal_a_recount(
            rows in 1..5usize, columns in 4..6usize, percent in 0..100usize, seed: u64,
        ) {
            for shape in [BoxShape::new(rows, columns).unwrap(), BoxShape::new(columns, rows).unwrap()] {
                wander(shape, &pattern_puzzle(shape, percent, seed), seed);
            }
            wander(Nine, &pattern_puzzle(BoxShape::CLASSIC, percent, seed), seed);
        }
    }

    #[test]
    fn the_largest_grid_scores_correctly() {
        let shape = BoxShape::new(10, 10).unwrap();
        wander(shape, &pattern_puzzle(shape, 50, 1), 1);
    }
}
