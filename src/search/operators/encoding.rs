//! Representations: how a grid is cut into groups of cells for the operators to work on.

use crate::puzzle::BoxShape;
use crate::rng::Rng;
use crate::search::{Form, Group, Parameters, Shape, Trial, VectorForm};

/// Which cells an operator treats together.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Representation {
    /// Each box keeps its digits; in a puzzle without boxes, each region or else each row.
    Box,
    /// Each row keeps its digits.
    Row,
    /// Each free cell is a group of its own, and may hold any digit.
    Vector,
}

impl Representation {
    /// Declares `representation`.
    pub fn configure(parameters: &mut Parameters) -> Self {
        let options = [
            ("box", Self::Box),
            ("row", Self::Row),
            ("vector", Self::Vector),
        ];
        let help = "Whether each box keeps its digits, or each row, or nothing does";
        parameters.choice("representation", &options, help)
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
pub struct Encoding {
    /// In the vector form each has one cell, and more digits than it can hold at once.
    pub groups: Vec<Group>,
    /// The groups that can be filled in more than one way.
    pub movable: Vec<Group>,
    /// For each number of groups, where its mask starts in `masks`.
    mask_starts: Vec<usize>,
    masks: Vec<u8>,
    pub(super) boxes: Option<BoxShape>,
    /// The candidates of each cell, if a permutation must keep to them.
    candidates: Option<Vec<u128>>,
}

impl Encoding {
    /// The groups are those of the trial's form, unless the representation is the vector.
    pub fn new<S: Shape>(
        representation: Representation,
        keeps_to_candidates: bool,
        trial: &mut Trial<S>,
    ) -> Self {
        let is_vector = representation == Representation::Vector;
        let candidates = (keeps_to_candidates && !is_vector).then(|| trial.puzzle().candidates());
        let groups = match representation {
            Representation::Box | Representation::Row => trial.groups(),
            Representation::Vector if keeps_to_candidates => {
                VectorForm::of_candidates(trial.puzzle()).groups
            }
            Representation::Vector => VectorForm::of(trial.puzzle()).groups,
        };
        let (masks, mask_starts) = masks(&groups, trial.shape().cells());
        let movable = groups.iter().filter(|group| group.can_change());
        Self {
            movable: movable.cloned().collect(),
            groups,
            mask_starts,
            masks,
            boxes: trial.puzzle().box_shape(),
            candidates,
        }
    }

    /// A byte for each cell, and perhaps more. Of the free cells, those of the first `groups`
    /// groups have all their bits set, and the others none.
    #[inline(always)]
    pub(super) fn mask_of_first(&self, groups: usize) -> &[u8] {
        &self.masks[self.mask_starts[groups]..]
    }

    #[inline]
    pub(super) fn keeps_to_candidates(&self) -> bool {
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
    #[inline(always)]
    pub fn deal(&self, group: &Group, grid: &mut [u8], rng: &mut Rng) {
        match group.cells[..] {
            [cell] => grid[cell] = group.digits[rng.below(group.digits.len())],
            _ => self.shuffle(group, grid, rng),
        }
    }

    /// Deals the digits, and then rearranges them so that each is allowed, by bipartite matching.
    /// If that cannot be done the puzzle has no solution, and they stay as they are.
    fn shuffle(&self, group: &Group, grid: &mut [u8], rng: &mut Rng) {
        group.fill(grid, rng);
        if !self.keeps_to_candidates() {
            return;
        }
        let cells = &group.cells;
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

/// The masks of the first 0, 1, 2 and so on of the groups, and where each starts.
fn masks(groups: &[Group], cells: usize) -> (Vec<u8>, Vec<usize>) {
    if groups.iter().all(|group| group.cells.len() == 1)
        && groups.is_sorted_by_key(|group| group.cells[0])
    {
        // The vector form has too many groups for a mask each, but they come in reading order,
        // so one run of set bytes followed by clear ones holds every mask.
        let ends = groups.iter().map(|group| group.cells[0]).chain([cells]);
        let masks = [vec![u8::MAX; cells], vec![0; cells]].concat();
        return (masks, ends.map(|end| cells - end).collect());
    }
    let (mut mask, mut masks, mut starts) = (vec![0; cells], vec![0; cells], vec![0]);
    for group in groups {
        group.cells.iter().for_each(|&cell| mask[cell] = u8::MAX);
        starts.push(masks.len());
        masks.extend(&mask);
    }
    (masks, starts)
}
