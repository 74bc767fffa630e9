//! The tally for any puzzle in any form.

use super::balanced::BalancedLines;
use super::cages::Cages;
use super::interface::Tally;
use super::units::Units;
use crate::puzzle::{Lines, Puzzle};
use crate::search::form::Form;

/// The tallies that a puzzle's rules call for.
#[derive(Clone)]
pub enum General {
    Units(Units),
    Caged(Units, Cages),
    Balanced(BalancedLines),
}

impl Tally for General {
    fn new(puzzle: &Puzzle, form: Form) -> Self {
        let structure = puzzle.structure();
        match structure.lines {
            Lines::Balanced { distinct } => {
                Self::Balanced(BalancedLines::new(&structure, distinct))
            }
            Lines::EachOnce if structure.cages.is_empty() => {
                Self::Units(Units::new(&structure, form))
            }
            Lines::EachOnce => Self::Caged(Units::new(&structure, form), Cages::new(structure)),
        }
    }

    fn count(&mut self, grid: &[u8]) {
        match self {
            Self::Units(units) => units.count(grid),
            Self::Caged(units, cages) => {
                units.count(grid);
                cages.count(grid);
            }
            Self::Balanced(lines) => lines.count(grid),
        }
    }

    #[inline(always)]
    fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32 {
        match self {
            Self::Units(units) => units.change(grid, cells),
            Self::Caged(units, cages) => units.change(grid, cells) + cages.change(grid, cells),
            Self::Balanced(lines) => lines.change(grid, cells),
        }
    }

    #[inline(always)]
    fn exchange(&mut self, grid: &[u8], cells: [usize; 2]) {
        match self {
            Self::Units(units) => units.exchange(grid, cells),
            Self::Caged(units, cages) => {
                units.exchange(grid, cells);
                cages.exchange(grid, cells);
            }
            Self::Balanced(lines) => lines.exchange(grid, cells),
        }
    }

    #[inline]
    fn copy_from(&mut self, other: &Self) {
        match (self, other) {
            (Self::Units(units), Self::Units(other)) => units.copy_from(other),
            (Self::Caged(units, cages), Self::Caged(other_units, other_cages)) => {
                units.copy_from(other_units);
                cages.copy_from(other_cages);
            }
            (Self::Balanced(lines), Self::Balanced(other)) => lines.copy_from(other),
            _ => panic!("the states are of different trials"),
        }
    }
}
