//! The engine for the usual 9×9 grid.
//!
//! One source is compiled for each family of vector instructions, and the best that the processor
//! has is chosen at run time. All of them visit the same nodes.

mod board;
mod counter;
mod guess;
mod lanes;
mod rules;

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch};

use self::board::{Board, Cells, Digits};
use self::counter::Counter;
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

/// What a search does with its solutions.
enum Goal<'a> {
    Visit(Visitor<'a, Board>),
    Count(&'a mut Counter),
}

impl Goal<'_> {
    #[inline(always)]
    fn accept(&mut self, solution: &Board) -> ControlFlow<()> {
        match self {
            Goal::Visit(visit) => visit(solution),
            Goal::Count(counter) => counter.add(1),
        }
    }
}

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
        let mut counter = Counter::new(limit);
        self.run(&self.fixed, PATIENCE, meter, Goal::Count(&mut counter))?;
        Ok(counter.count())
    }

    /// Shows each solution to `visit` until it breaks.
    pub fn search(&self, meter: &mut Meter, visit: Visitor<Grid>) -> Result<(), Exhausted> {
        let goal = Goal::Visit(&mut |solution| visit(&self.grid(solution)));
        self.run(&self.fixed, PATIENCE, meter, goal)
    }

    /// The smallest completion, and whether there are others.
    #[inline]
    pub fn smallest(&mut self, meter: &mut Meter) -> Result<Option<(Grid, bool)>, Exhausted> {
        // Most puzzles are unique, and one search for a second solution is cheaper than probes.
        let (mut witness, mut several) = (None, false);
        let goal = Goal::Visit(&mut |solution| {
            several = witness.replace(self.grid(solution)).is_some();
            stop_if(several)
        });
        self.run(&self.fixed, PATIENCE, meter, goal)?;
        let witness = match witness {
            Some(witness) if several => witness,
            only => return Ok(only.map(|only| (only, false))),
        };
        // Where reading order meets little resistance, one descent saves a search for every cell.
        let mut first = None;
        let goal = &mut Goal::Visit(&mut |solution| {
            first = Some(self.grid(solution));
            ControlFlow::Break(())
        });
        let (level, root) = (Level::new(), &self.fixed);
        descend(level, root, Order::Reading, SHORT_PATIENCE, meter, goal)?;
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
        let goal = Goal::Visit(&mut |solution| {
            first = Some(self.grid(solution));
            ControlFlow::Break(())
        });
        self.run(root, patience, meter, goal)?;
        Ok(first)
    }

    fn run(
        &self,
        root: &Digits,
        patience: u32,
        meter: &mut Meter,
        mut goal: Goal,
    ) -> Result<(), Exhausted> {
        let (level, goal) = (Level::new(), &mut goal);
        match descend(level, root, Order::Tightest, patience, meter, goal)? {
            Run::Finished => Ok(()),
            Run::Abandoned => {
                let sudoku = self.sudoku.with_givens(root);
                propagate::search(&sudoku.into(), meter, &mut |grid| {
                    goal.accept(&Board::solved(grid.cells()))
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
    goal: &mut Goal,
) -> Result<Run, Exhausted> {
    dispatch!(level, simd => depth_first(simd, root, order, patience, meter, goal))
}

/// The search itself. The root is one node and each guess is another.
#[inline(always)]
fn depth_first<S: Simd>(
    simd: S,
    root: &Digits,
    order: Order,
    patience: u32,
    meter: &mut Meter,
    goal: &mut Goal,
) -> Result<Run, Exhausted> {
    meter.tick()?;
    let mut patience = u64::from(patience);
    let mut cells = Cells::new(simd, root);
    let mut untried: Vec<Board> = Vec::new();
    loop {
        let flow = match cells.propagate(simd) {
            Verdict::Open if patience == 0 => return Ok(Run::Abandoned),
            Verdict::Open
                if let Goal::Count(counter) = goal
                    && let Some(count) = counter.recall(&cells, untried.len()) =>
            {
                counter.add(count)
            }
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
            Verdict::Solved => {
                patience = u64::MAX;
                goal.accept(&cells.store())
            }
            Verdict::Contradiction => ControlFlow::Continue(()),
        };
        if let Goal::Count(counter) = goal {
            counter.finish(untried.len());
        }
        match untried.pop() {
            Some(board) if flow.is_continue() => cells = Cells::load(simd, &board),
            _ => return Ok(Run::Finished),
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
        search: impl Fn(&mut Meter, &mut Goal) -> Result<Run, Exhausted>,
    ) -> (Vec<[u8; 81]>, u64, Run) {
        let (mut meter, mut solutions) = (Meter::unlimited(), Vec::new());
        let goal = &mut Goal::Visit(&mut |board| {
            solutions.push(board.digits());
            stop_if(solutions.len() == 3)
        });
        let run = search(&mut meter, goal);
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
                trace(|meter, goal| descend(Level::baseline(), &root, order, 200, meter, goal));
            for level in crate::testing::levels() {
                let vector = trace(|meter, goal| descend(level, &root, order, 200, meter, goal));
                assert_eq!(vector, portable, "{level:?} on {}", sudoku.givens());
            }
        }
    }

    #[test]
    fn remembered_counts_equal_those_of_the_other_engine_in_fewer_nodes() {
        let (mut rng, mut most) = (Rng::new(4), (0, 0));
        for givens in (24..30).cycle().take(60) {
            let sudoku = random_grid(BoxShape::CLASSIC, givens, &mut rng);
            let (limit, mut visited) = (1 + rng.below(5000) as u64, 0);
            let visit = &mut |_: &Grid| {
                visited += 1;
                stop_if(visited == limit)
            };
            propagate::search(&sudoku.clone().into(), &mut Meter::unlimited(), visit).unwrap();
            let meter = &mut Meter::unlimited();
            assert_eq!(Nine::new(&sudoku).count(limit, meter), Ok(visited));
            most = most.max((visited, meter.used()));
        }
        let (solutions, nodes) = most;
        assert!(solutions > 1000 && nodes < solutions, "{most:?}");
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
                let goal = Goal::Visit(&mut |board| {
                    all.push(board.digits());
                    ControlFlow::Continue(())
                });
                let run = nine.run(&nine.fixed, patience, &mut Meter::unlimited(), goal);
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
