//! The engine for the usual 9×9 grid.
//!
//! One source is compiled for each family of vector instructions, and the best that the processor
//! has is chosen at run time. All of them visit the same nodes.

mod board;
mod guess;
mod lanes;
mod rules;

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch};

use self::board::{Board, Cells, Digits};
use self::rules::Verdict;
use super::descent::{Order, Run, Visitor, stop_if};
use super::probes::{self, Engine};
use super::propagate;
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{Grid, Sudoku};

/// The guesses without a solution after which a grid goes to the propagating engine. A sparse grid
/// may fail for a reason in a few cells, which this engine would meet again under every guess
/// made elsewhere; the other is slower by the node but learns where to look.
const PATIENCE: u32 = 2000;
/// Enough for nearly every search of a grid with many solutions.
const SHORT_PATIENCE: u32 = 100;

pub(super) struct Nine<'a> {
    sudoku: &'a Sudoku,
    /// The givens and the fixed digits.
    fixed: Digits,
}

impl<'a> Nine<'a> {
    /// The engine for a puzzle with 3×3 boxes.
    #[inline]
    pub fn new(sudoku: &'a Sudoku) -> Self {
        let fixed = sudoku
            .givens()
            .cells()
            .try_into()
            .expect("a 9×9 has 81 cells");
        Self { sudoku, fixed }
    }

    /// The number of solutions, up to a limit of at least 1.
    #[inline]
    pub fn count(&self, limit: u64, meter: &mut Meter) -> Result<u64, Exhausted> {
        let mut found = 0;
        self.run(&self.fixed, PATIENCE, meter, &mut |_| {
            found += 1;
            stop_if(found == limit)
        })?;
        Ok(found)
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn search(&self, meter: &mut Meter, visit: Visitor<Grid>) -> Result<(), Exhausted> {
        self.run(&self.fixed, PATIENCE, meter, &mut |solution| {
            visit(&self.grid(solution))
        })
    }

    /// The smallest completion, and whether there are others.
    #[inline]
    pub fn smallest(&mut self, meter: &mut Meter) -> Result<Option<(Grid, bool)>, Exhausted> {
        // Most puzzles are unique, and one search for a second solution is cheaper than probes.
        let (mut witness, mut several) = (None, false);
        self.run(&self.fixed, PATIENCE, meter, &mut |solution| {
            several = witness.replace(self.grid(solution)).is_some();
            stop_if(several)
        })?;
        let witness = match witness {
            Some(witness) if several => witness,
            only => return Ok(only.map(|only| (only, false))),
        };
        // Where reading order meets little resistance, one descent saves a search for every cell.
        let mut first = None;
        descend(
            Level::new(),
            &self.fixed,
            Order::Reading,
            SHORT_PATIENCE,
            meter,
            &mut |solution| {
                first = Some(self.grid(solution));
                ControlFlow::Break(())
            },
        )?;
        let lowered = || probes::lower(self, self.sudoku.givens(), witness, meter);
        Ok(Some((first.map_or_else(lowered, Ok)?, true)))
    }

    fn first(
        &self,
        root: &Digits,
        patience: u32,
        meter: &mut Meter,
    ) -> Result<Option<Grid>, Exhausted> {
        let mut first = None;
        self.run(root, patience, meter, &mut |solution| {
            first = Some(self.grid(solution));
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    fn run(
        &self,
        root: &Digits,
        patience: u32,
        meter: &mut Meter,
        visit: Visitor<Board>,
    ) -> Result<(), Exhausted> {
        match descend(Level::new(), root, Order::Tightest, patience, meter, visit)? {
            Run::Finished => Ok(()),
            Run::Abandoned => {
                let sudoku = self.sudoku.with_givens(root);
                propagate::search(&sudoku.into(), meter, &mut |grid| {
                    visit(&Board::solved(grid.cells()))
                })
            }
        }
    }

    fn grid(&self, board: &Board) -> Grid {
        self.sudoku.givens().with_cells(&board.digits())
    }
}

impl Engine for Nine<'_> {
    fn witness(&mut self, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
        self.first(&self.fixed, PATIENCE, meter)
    }

    fn probe(
        &mut self,
        cell: usize,
        digit: u8,
        meter: &mut Meter,
    ) -> Result<Option<Grid>, Exhausted> {
        let mut root = self.fixed;
        root[cell] = digit;
        self.first(&root, SHORT_PATIENCE, meter)
    }

    fn fix(&mut self, cell: usize, digit: u8) {
        self.fixed[cell] = digit;
    }
}

/// The search, with the instructions of `level`.
fn descend(
    level: Level,
    root: &Digits,
    order: Order,
    patience: u32,
    meter: &mut Meter,
    visit: Visitor<Board>,
) -> Result<Run, Exhausted> {
    dispatch!(level, simd => depth_first(simd, root, order, patience, meter, visit))
}

/// The search itself. The root is one node and each guess is another.
#[inline(always)]
fn depth_first<S: Simd>(
    simd: S,
    root: &Digits,
    order: Order,
    patience: u32,
    meter: &mut Meter,
    visit: Visitor<Board>,
) -> Result<Run, Exhausted> {
    meter.tick()?;
    let mut patience = u64::from(patience);
    let mut cells = Cells::new(simd, root);
    let mut untried: Vec<Board> = Vec::new();
    loop {
        match cells.propagate(simd) {
            Verdict::Open if patience == 0 => return Ok(Run::Abandoned),
            Verdict::Open => {
                meter.tick()?;
                patience -= 1;
                // Easy puzzles never allocate, and others seldom do so twice.
                if untried.capacity() == 0 {
                    untried.reserve(48);
                }
                cells.split(simd, order, untried.push_mut(cells.store()));
                continue;
            }
            Verdict::Solved if visit(&cells.store()).is_break() => return Ok(Run::Finished),
            Verdict::Solved => patience = u64::MAX,
            Verdict::Contradiction => {}
        }
        match untried.pop() {
            Some(board) => cells = Cells::load(simd, &board),
            None => return Ok(Run::Finished),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::tests::random_grid;
    use crate::puzzle::BoxShape;
    use crate::rng::Rng;

    /// The first few solutions, the nodes that they took, and how the search ended.
    fn trace(
        search: impl Fn(&mut Meter, Visitor<Board>) -> Result<Run, Exhausted>,
    ) -> (Vec<[u8; 81]>, u64, Run) {
        let (mut meter, mut solutions) = (Meter::unlimited(), Vec::new());
        let run = search(&mut meter, &mut |board| {
            solutions.push(board.digits());
            stop_if(solutions.len() == 3)
        });
        (solutions, meter.used(), run.unwrap())
    }

    #[test]
    fn every_instruction_set_finds_the_same_solutions_in_the_same_nodes() {
        let mut rng = Rng::new(1);
        for givens in (0..40).cycle().take(120) {
            let sudoku = random_grid(BoxShape::CLASSIC, givens, &mut rng);
            let root = Nine::new(&sudoku).fixed;
            let order = [Order::Tightest, Order::Reading][rng.below(2)];
            let portable =
                trace(|meter, visit| descend(Level::baseline(), &root, order, 200, meter, visit));
            for level in crate::testing::levels() {
                let vector = trace(|meter, visit| descend(level, &root, order, 200, meter, visit));
                assert_eq!(vector, portable, "{level:?} on {}", sudoku.givens());
            }
        }
    }

    /// Reading order settles most sparse grids before any probe is made.
    #[test]
    fn probes_agree_with_the_other_engine() {
        let mut rng = Rng::new(3);
        for givens in (0..30).cycle().take(90) {
            let sudoku = random_grid(BoxShape::CLASSIC, givens, &mut rng);
            let meter = &mut Meter::unlimited();
            let probed = probes::smallest(&mut Nine::new(&sudoku), sudoku.givens(), meter);
            assert_eq!(
                probed,
                propagate::smallest(&sudoku.clone().into(), meter),
                "{}",
                sudoku.givens()
            );
        }
    }

    #[test]
    fn handing_over_to_the_other_engine_loses_and_repeats_nothing() {
        let mut rng = Rng::new(2);
        for _ in 0..50 {
            let sudoku = random_grid(BoxShape::CLASSIC, 30, &mut rng);
            let nine = Nine::new(&sudoku);
            let solutions = [0, 3, u32::MAX].map(|patience| {
                let mut all = Vec::new();
                let run = nine.run(
                    &nine.fixed,
                    patience,
                    &mut Meter::unlimited(),
                    &mut |board| {
                        all.push(board.digits());
                        ControlFlow::Continue(())
                    },
                );
                all.sort_unstable();
                run.map(|()| all)
            });
            assert!(
                solutions.iter().all(|all| *all == solutions[0]),
                "{}",
                sudoku.givens()
            );
        }
    }
}
