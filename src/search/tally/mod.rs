//! The counts with which a swap is scored without looking at the whole grid.

mod balanced;
mod packed;
mod recounted;
mod sums;
mod units;

use self::balanced::BalancedLines;
pub(super) use self::packed::Packed;
use self::recounted::Recounted;
use self::sums::Sums;
use self::units::Units;
use super::form::Form;
use super::scoring::Grading;
use crate::puzzle::{Lines, Puzzle};

/// Follows a grid in a form, and scores the exchange of two cells of one group.
pub trait Tally: Clone + Send + Sync {
    /// A tally that has counted nothing yet. Its clones share its tables.
    fn new(puzzle: &Puzzle, form: Form, grading: Grading) -> Self;

    /// Counts a grid into a new tally.
    fn count(&mut self, grid: &[u8]);

    /// What the exchange would add to the fitness.
    fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32;

    /// Records an exchange that is about to be made in `grid`.
    fn exchange(&mut self, grid: &[u8], cells: [usize; 2]);

    /// Like `clone_from` for a tally of the same trial, but sure not to allocate.
    fn copy_from(&mut self, other: &Self);
}

/// The tally for any puzzle in any form.
#[derive(Clone)]
pub struct General {
    counted: Counts,
    /// The constraints that those counts leave out, if there are any.
    recounted: Option<Recounted>,
}

/// The constraints that a swap changes by a few additions.
#[derive(Clone)]
enum Counts {
    Units(Units),
    Caged(Units, Sums),
    Balanced(BalancedLines),
}

impl Tally for General {
    fn new(puzzle: &Puzzle, form: Form, grading: Grading) -> Self {
        let structure = puzzle.structure();
        let rules = structure.rules.iter();
        let mut rest = rules
            .flat_map(|rule| rule.constraints(&structure))
            .collect();
        let counted = match structure.lines {
            Lines::Balanced { distinct } => {
                Counts::Balanced(BalancedLines::new(&structure, distinct))
            }
            Lines::EachOnce => {
                let units = Units::take(&structure, form, &mut rest);
                let sums = (grading == Grading::Flat).then(|| Sums::take(&structure, &mut rest));
                match sums.flatten() {
                    Some(sums) => Counts::Caged(units, sums),
                    None => Counts::Units(units),
                }
            }
        };
        let recounted = (!rest.is_empty()).then(|| Recounted::new(&structure, rest, grading));
        Self { counted, recounted }
    }

    fn count(&mut self, grid: &[u8]) {
        match &mut self.counted {
            Counts::Units(units) => units.count(grid),
            Counts::Caged(units, sums) => {
                units.count(grid);
                sums.count(grid);
            }
            Counts::Balanced(lines) => lines.count(grid),
        }
        if let Some(recounted) = &mut self.recounted {
            recounted.count(grid);
        }
    }

    #[inline(always)]
    fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32 {
        let mut change = match &self.counted {
            Counts::Units(units) => units.change(grid, cells),
            Counts::Caged(units, sums) => units.change(grid, cells) + sums.change(grid, cells),
            Counts::Balanced(lines) => lines.change(grid, cells),
        };
        if let Some(recounted) = &self.recounted {
            // Recounting is slow anyway, so the registers go to the puzzles that need none.
            std::hint::cold_path();
            change += recounted.change(grid, cells);
        }
        change
    }

    #[inline(always)]
    fn exchange(&mut self, grid: &[u8], cells: [usize; 2]) {
        match &mut self.counted {
            Counts::Units(units) => units.exchange(grid, cells),
            Counts::Caged(units, sums) => {
                units.exchange(grid, cells);
                sums.exchange(grid, cells);
            }
            Counts::Balanced(lines) => lines.exchange(grid, cells),
        }
        if let Some(recounted) = &mut self.recounted {
            std::hint::cold_path();
            recounted.exchange(grid, cells);
        }
    }

    #[inline]
    fn copy_from(&mut self, other: &Self) {
        match (&mut self.counted, &other.counted) {
            (Counts::Units(units), Counts::Units(other)) => units.copy_from(other),
            (Counts::Caged(units, sums), Counts::Caged(other_units, other_sums)) => {
                units.copy_from(other_units);
                sums.copy_from(other_sums);
            }
            (Counts::Balanced(lines), Counts::Balanced(other)) => lines.copy_from(other),
            _ => panic!("the states are of different trials"),
        }
        if let Some((recounted, other)) = self.recounted.as_mut().zip(other.recounted.as_ref()) {
            recounted.copy_from(other);
        }
    }
}
