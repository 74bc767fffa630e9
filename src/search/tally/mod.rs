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

/// The tally for any puzzle in any form. Each part takes the constraints that it is quick at.
#[derive(Clone)]
pub struct General {
    units: Option<Units>,
    balanced: Option<BalancedLines>,
    sums: Option<Sums>,
    recounted: Option<Recounted>,
}

/// Does the same with each part that a tally has.
macro_rules! for_each_part {
    ($tally:ident.$borrow:ident(), $part:ident => $action:expr) => {
        for_each_part!($tally.$borrow(), $part => $action, units balanced sums recounted)
    };
    ($tally:ident.$borrow:ident(), $part:ident => $action:expr, $($field:ident)+) => {{
        $(if let Some($part) = $tally.$field.$borrow() {
            $action;
        })+
    }};
}

impl Tally for General {
    fn new(puzzle: &Puzzle, form: Form, grading: Grading) -> Self {
        let structure = puzzle.structure();
        let rules = structure.rules.iter();
        let mut rest = rules
            .flat_map(|rule| rule.constraints(&structure))
            .collect();
        let (units, balanced) = match structure.lines {
            Lines::EachOnce => (Some(Units::take(&structure, form, &mut rest)), None),
            Lines::Balanced { distinct } => (None, Some(BalancedLines::new(&structure, distinct))),
        };
        Self {
            units,
            balanced,
            sums: (grading == Grading::Flat)
                .then(|| Sums::take(&structure, &mut rest))
                .flatten(),
            recounted: (!rest.is_empty()).then(|| Recounted::new(&structure, rest, grading)),
        }
    }

    fn count(&mut self, grid: &[u8]) {
        for_each_part!(self.as_mut(), part => part.count(grid));
    }

    #[inline(always)]
    fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32 {
        let mut change = 0;
        for_each_part!(self.as_ref(), part => change += part.change(grid, cells));
        change
    }

    #[inline(always)]
    fn exchange(&mut self, grid: &[u8], cells: [usize; 2]) {
        for_each_part!(self.as_mut(), part => part.exchange(grid, cells));
    }

    #[inline]
    fn copy_from(&mut self, other: &Self) {
        fn copy<T>(own: &mut Option<T>, other: &Option<T>, copy_from: impl Fn(&mut T, &T)) {
            if let (Some(own), Some(other)) = (own, other) {
                copy_from(own, other);
            }
        }
        copy(&mut self.units, &other.units, Units::copy_from);
        copy(
            &mut self.balanced,
            &other.balanced,
            BalancedLines::copy_from,
        );
        copy(&mut self.sums, &other.sums, Sums::copy_from);
        copy(&mut self.recounted, &other.recounted, Recounted::copy_from);
    }
}
