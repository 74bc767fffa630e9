//! A SAT solver to ask when the search has met only dead ends for a long time.
//!
//! Filters see further than clauses at each node, but they learn nothing. On a large grid, clause
//! learning is sometimes far quicker at showing that a guess was wrong.

use super::domains::{Cell, digits};
use crate::budget::{Exhausted, Meter};
use crate::model::{Literal, Model, Sat};
use crate::puzzle::{Grid, Kind, Lines, Puzzle, Word};

/// With more candidates than this, a model is not worth its memory.
const MAX_CANDIDATES: usize = 50_000;

pub(super) enum Answer {
    Solution(Grid),
    NoSolution,
    Unknown,
}

pub(super) struct Oracle {
    /// Built when first needed, by when fixed digits may have made it small.
    sat: Option<Sat>,
    /// The dead ends in a row after which it is asked.
    pub patience: u64,
    /// The nodes that it then gets. Both double whenever those are too few.
    turn: u64,
}

impl Oracle {
    pub fn new(puzzle: &Puzzle) -> Self {
        let structure = puzzle.structure();
        let (patience, turn) = match puzzle.of_kind() {
            // On these it seldom wins, so it gets about a tenth of the time.
            _ if structure.lines == Lines::EachOnce && structure.digits <= 9 => (30_000, 500),
            Kind::Sudoku | Kind::Diagonal | Kind::Hyper | Kind::Jigsaw => (3_000, 1_500),
            _ => (300, 1_000),
        };
        Self {
            sat: None,
            patience,
            turn,
        }
    }

    /// Whether some solution has each of these digits in its cell, or has it not. `root` gives the
    /// digits that are left apart from those choices.
    pub fn ask<W: Word>(
        &mut self,
        puzzle: &Puzzle,
        root: impl FnOnce() -> Vec<W>,
        choices: impl Iterator<Item = (Cell, u8, bool)>,
        meter: &mut Meter,
    ) -> Result<Answer, Exhausted> {
        if self.sat.is_none() {
            self.sat = load(puzzle, &root(), meter)?;
        }
        let mut answer = None;
        if let Some(sat) = &mut self.sat {
            let literal = |(cell, digit, has)| match has {
                true => placement(sat, cell, digit),
                false => !placement(sat, cell, digit),
            };
            let assumed: Vec<_> = choices.map(literal).collect();
            answer = meter.within(self.turn, |meter| sat.solve(&assumed, meter))?;
        }
        Ok(match answer {
            Some(solution) => solution.map_or(Answer::NoSolution, Answer::Solution),
            None => {
                (self.patience, self.turn) = (2 * self.patience, 2 * self.turn);
                Answer::Unknown
            }
        })
    }

    /// Keeps a digit in a cell from now on.
    pub fn fix(&mut self, cell: Cell, digit: u8) {
        if let Some(sat) = &mut self.sat {
            sat.require([placement(sat, cell, digit)]);
        }
    }
}

fn load<W: Word>(puzzle: &Puzzle, sets: &[W], meter: &Meter) -> Result<Option<Sat>, Exhausted> {
    if sets.iter().map(|set| set.len()).sum::<usize>() > MAX_CANDIDATES {
        return Ok(None);
    }
    let known = puzzle.with_givens(&digits(sets));
    let mut sat = Sat::new(Model::new(&known, meter)?, meter)?;
    for (cell, set) in sets.iter().enumerate() {
        for (digit, literal) in sat.model().choices(cell) {
            if !set.has(usize::from(digit) - 1) {
                sat.require([!literal]);
            }
        }
    }
    Ok(Some(sat))
}

fn placement(sat: &Sat, cell: Cell, digit: u8) -> Literal {
    let placement = sat.model().placement(cell.into(), digit);
    placement.expect("the search only chooses digits that were left when the model was built")
}
