//! Search and clause learning in turns, for puzzles whose only rules are units.
//!
//! Search is quicker where solutions are plentiful and the model is large. Learning is far
//! quicker at showing that a tight grid has no completion, which most hard probes ask.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::cover::{self, Cover};
use super::descent::Visitor;
use super::learning;
use super::probes::{self, Engine};
use crate::budget::{Exhausted, Meter};
use crate::model::{Model, Sat};
use crate::puzzle::{Grid, Puzzle};

/// With at most this many candidates, learning soon pays for its dearer nodes.
const TIGHT: u32 = 6_000;
/// With more than this, it never did on the grids measured.
const LOOSE: u32 = 20_000;
/// Below this side the search alone is always quick on a classic grid.
const LEAST_SIDE: usize = 16;

/// The nodes that the search gets for one question: on a tight grid before and after the solver
/// has been built, and on a loose one, where it only now and then loses its way.
const FIRST_TURN: u64 = 1_000;
const LATER_TURN: u64 = 100;
const LOOSE_TURN: u64 = 20_000;
/// A search that finds this many solutions in its turn is doing well enough.
const PLENTY: usize = 50;

fn candidates(puzzle: &Puzzle) -> u32 {
    puzzle.candidates().into_iter().map(u128::count_ones).sum()
}

/// An engine that asks a search first, and a SAT solver what the search is slow to answer.
struct Relay<Search> {
    search: Search,
    /// The givens and the fixed digits.
    fixed: Puzzle,
    /// Those of `fixed`, counted again in each new row.
    candidates: u32,
    row: usize,
    /// Built when first needed, by when the fixed digits may have made it small.
    sat: Option<Sat>,
}

impl<Search: Engine> Relay<Search> {
    /// `search` must have been built from `puzzle`.
    pub fn new(search: Search, puzzle: &Puzzle) -> Self {
        Self {
            search,
            fixed: puzzle.clone(),
            candidates: candidates(puzzle),
            row: 0,
            sat: None,
        }
    }

    fn ask(
        &mut self,
        meter: &mut Meter,
        question: impl Fn(&mut dyn Engine, &mut Meter) -> Result<Option<Grid>, Exhausted>,
    ) -> Result<Option<Grid>, Exhausted> {
        let turn = match self.candidates {
            0..=TIGHT if self.sat.is_some() => LATER_TURN,
            0..=TIGHT => FIRST_TURN,
            candidates if candidates <= LOOSE => LOOSE_TURN,
            _ => return question(&mut self.search, meter),
        };
        if let Some(answer) = meter.within(turn, |meter| question(&mut self.search, meter))? {
            return Ok(answer);
        }
        let sat = match self.sat.take() {
            Some(sat) => sat,
            None => Sat::new(Model::new(&self.fixed, meter)?, meter)?,
        };
        question(self.sat.insert(sat), meter)
    }
}

impl<Search: Engine> Engine for Relay<Search> {
    fn witness(&mut self, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
        self.ask(meter, |engine, meter| engine.witness(meter))
    }

    fn probe(
        &mut self,
        cell: usize,
        digit: u8,
        meter: &mut Meter,
    ) -> Result<Option<Grid>, Exhausted> {
        self.ask(meter, |engine, meter| engine.probe(cell, digit, meter))
    }

    fn fix(&mut self, cell: usize, digit: u8) {
        self.search.fix(cell, digit);
        let mut cells = self.fixed.givens().cells().to_vec();
        cells[cell] = digit;
        self.fixed = self.fixed.with_givens(&cells);
        let row = cell / self.fixed.givens().width();
        if row != self.row {
            (self.row, self.candidates) = (row, candidates(&self.fixed));
        }
        if let Some(sat) = &mut self.sat {
            sat.fix(cell, digit);
        }
    }
}

/// The smallest completion.
pub(super) fn smallest(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    meter.tick()?;
    let Some(mut cover) = Cover::new(puzzle) else {
        return Ok(None);
    };
    // Where reading order meets little resistance, one descent saves a search for every cell.
    match cover.descend(meter)? {
        Some(first) => Ok(first),
        None => probes::smallest(&mut Relay::new(cover, puzzle), puzzle.givens(), meter),
    }
}

/// Shows each solution to `visit` until it breaks.
pub(super) fn search(
    puzzle: &Puzzle,
    meter: &mut Meter,
    visit: Visitor<Grid>,
) -> Result<(), Exhausted> {
    let is_small = puzzle.as_sudoku().is_some() && puzzle.givens().width() < LEAST_SIDE;
    if is_small || candidates(puzzle) > TIGHT {
        return cover::search(puzzle, meter, visit);
    }
    hand_over_after(2 * FIRST_TURN, puzzle, meter, visit)
}

fn hand_over_after(
    nodes: u64,
    puzzle: &Puzzle,
    meter: &mut Meter,
    visit: Visitor<Grid>,
) -> Result<(), Exhausted> {
    let mut seen = HashSet::new();
    let turn = meter.within(nodes, |meter| {
        cover::search(puzzle, meter, &mut |grid| {
            seen.insert(grid.clone());
            visit(grid)
        })
    })?;
    let mut visit_new = |grid: &Grid| {
        if seen.contains(grid) {
            ControlFlow::Continue(())
        } else {
            visit(grid)
        }
    };
    match turn {
        Some(()) => Ok(()),
        None if seen.len() >= PLENTY => cover::search(puzzle, meter, &mut visit_new),
        None => learning::search(puzzle, meter, &mut visit_new),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::generate::{Clues, Request};
    use crate::exact::tests::random_grid;
    use crate::puzzle::BoxShape;
    use crate::rng::Rng;

    /// A search that spends every node it is given and finds nothing.
    struct Lost;

    impl Engine for Lost {
        fn witness(&mut self, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
            loop {
                meter.tick()?;
            }
        }

        fn probe(&mut self, _: usize, _: u8, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
            self.witness(meter)
        }

        fn fix(&mut self, _: usize, _: u8) {}
    }

    fn generated(index: u64) -> Puzzle {
        let request = Request::new(BoxShape::CLASSIC, Clues::Givens(25));
        request.puzzle(1, index).unwrap().into()
    }

    #[test]
    fn learning_takes_over_and_agrees_with_backtracking() {
        for index in 0..20 {
            let sudoku = generated(index);
            let mut relay = Relay::new(Lost, &sudoku);
            assert_eq!(
                probes::smallest(&mut relay, sudoku.givens(), &mut Meter::unlimited()),
                crate::exact::backtrack(sudoku.as_sudoku().unwrap(), &mut Meter::unlimited())
            );
        }
    }

    /// Reading order settles most small grids before any probe is made.
    #[test]
    fn probes_agree_with_reading_order() {
        let mut rng = Rng::new(1);
        for (boxes, givens) in [("2x3", 6), ("3x3", 15), ("3x4", 40), ("1x8", 20)] {
            for _ in 0..25 {
                let sudoku = random_grid(boxes.parse::<BoxShape>().unwrap(), givens, &mut rng);
                let puzzle = Puzzle::from(sudoku);
                let meter = &mut Meter::unlimited();
                let probed = Cover::new(&puzzle).and_then(|mut cover| {
                    probes::smallest(&mut cover, puzzle.givens(), meter).unwrap()
                });
                assert_eq!(Ok(probed), smallest(&puzzle, meter), "{}", puzzle.givens());
            }
        }
    }

    #[test]
    fn no_solution_is_lost_or_repeated_in_the_handover() {
        let sudoku = Puzzle::Sudoku("123456/456123/2.1.../....../....../......".parse().unwrap());
        let solutions = |nodes| {
            let mut grids = Vec::new();
            let mut keep = |grid: &Grid| {
                grids.push(grid.clone());
                ControlFlow::Continue(())
            };
            hand_over_after(nodes, &sudoku, &mut Meter::unlimited(), &mut keep).unwrap();
            grids.sort();
            grids
        };
        let by_search = solutions(u64::MAX);
        assert!(by_search.len() > 2 * PLENTY, "{}", by_search.len());
        // Before any solution, after a few, and after plenty.
        for nodes in [0, 30, by_search.len() as u64 - 1] {
            assert_eq!(solutions(nodes), by_search, "{nodes}");
        }
    }
}
