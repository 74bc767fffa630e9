//! Representations: how a grid is cut into groups of cells for the operators to work on.

use crate::puzzle::BoxShape;
use crate::rng::Rng;
use crate::search::{Form, Group, Parameters, Shape, Trial};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::solvers) enum Representation {
    /// Each box keeps its digits; in a puzzle without boxes, each region or else each row.
    Box,
    /// Each row keeps its digits.
    Row,
    /// Each free cell is a group of its own, and may hold any digit.
    Vector,
}

impl Representation {
    pub fn configure(parameters: &mut Parameters) -> Self {
        parameters.choice(
            "representation",
            &[
                ("box", Self::Box),
                ("row", Self::Row),
                ("vector", Self::Vector),
            ],
            "Whether each box keeps its digits, or each row, or nothing does",
        )
    }

    /// The form that the trial must have.
    pub fn form(self) -> Form {
        match self {
            Self::Box | Self::Vector => Form::Natural,
            Self::Row => Form::Rows,
        }
    }
}

/// A representation, applied to one puzzle.
pub(in crate::solvers) struct Encoding {
    /// In the vector form each has one cell, and more digits than it can hold at once.
    pub groups: Vec<Group>,
    /// The groups that can be filled in more than one way.
    pub movable: Vec<Group>,
    /// The index of each free cell's group.
    pub group_of: Vec<u16>,
    pub boxes: Option<BoxShape>,
    /// The candidates of each cell, if a permutation must keep to them.
    candidates: Option<Vec<u128>>,
}

impl Encoding {
    pub fn new<S: Shape>(
        representation: Representation,
        keeps_to_candidates: bool,
        trial: &mut Trial<S>,
    ) -> Self {
        let mut candidates = keeps_to_candidates.then(|| trial.puzzle().candidates());
        let groups = match representation {
            Representation::Box | Representation::Row => trial.groups(),
            Representation::Vector => single_cells(trial, candidates.take()),
        };
        let mut group_of = vec![0; trial.shape().cells()];
        for (index, group) in (0..).zip(&groups) {
            group.cells.iter().for_each(|&cell| group_of[cell] = index);
        }
        Self {
            movable: groups
                .iter()
                .filter(|group| group.can_change())
                .cloned()
                .collect(),
            groups,
            group_of,
            boxes: trial.puzzle().box_shape(),
            candidates,
        }
    }

    #[inline]
    pub fn keeps_to_candidates(&self) -> bool {
        self.candidates.is_some()
    }

    /// Whether an operator may put the digit in the cell.
    #[inline]
    pub fn allows(&self, cell: usize, digit: u8) -> bool {
        (self.candidates.as_ref()).is_none_or(|candidates| candidates[cell] >> (digit - 1) & 1 == 1)
    }

    /// Deals every group afresh.
    pub fn fill(&self, grid: &mut [u8], rng: &mut Rng) {
        for group in &self.groups {
            self.deal(group, grid, rng);
        }
    }

    /// Gives the cells of a group its digits at random.
    #[inline]
    pub fn deal(&self, group: &Group, grid: &mut [u8], rng: &mut Rng) {
        if let [cell] = group.cells[..] {
            grid[cell] = group.digits[rng.below(group.digits.len())];
        } else {
            group.fill(grid, rng);
            if self.keeps_to_candidates() {
                self.move_to_candidates(&group.cells, grid);
            }
        }
    }

    /// Rearranges the digits of some cells so that each is allowed, by bipartite matching. If
    /// that cannot be done the puzzle has no solution, and they stay as they are.
    fn move_to_candidates(&self, cells: &[usize], grid: &mut [u8]) {
        let digits: Vec<_> = cells.iter().map(|&cell| grid[cell]).collect();
        let mut holders = vec![None; digits.len()];
        if (cells.iter()).all(|&cell| self.find_digit(cell, &digits, &mut holders, &mut 0)) {
            for (cell, digit) in holders.into_iter().flatten().zip(digits) {
                grid[cell] = digit;
            }
        }
    }

    /// Makes the cell the holder of a digit, taking it from a cell that can find another.
    fn find_digit(
        &self,
        cell: usize,
        digits: &[u8],
        holders: &mut [Option<usize>],
        tried: &mut u128,
    ) -> bool {
        (0..digits.len()).any(|index| {
            if *tried >> index & 1 == 1 || !self.allows(cell, digits[index]) {
                return false;
            }
            *tried |= 1 << index;
            let is_free =
                holders[index].is_none_or(|holder| self.find_digit(holder, digits, holders, tried));
            if is_free {
                holders[index] = Some(cell);
            }
            is_free
        })
    }
}

/// A group for each free cell, with its candidates, or with every digit if it has none.
fn single_cells<S: Shape>(trial: &Trial<S>, candidates: Option<Vec<u128>>) -> Vec<Group> {
    let group = |cell: usize| {
        let allowed = (candidates.as_ref().map(|all| all[cell])).filter(|&digits| digits != 0);
        let digits = (1..=trial.shape().digits() as u8)
            .filter(|digit| allowed.is_none_or(|allowed| allowed >> (digit - 1) & 1 == 1));
        Group {
            cells: vec![cell],
            digits: digits.collect(),
        }
    };
    let givens = trial.puzzle().givens().cells();
    (0..givens.len())
        .filter(|&cell| givens[cell] == 0)
        .map(group)
        .collect()
}
