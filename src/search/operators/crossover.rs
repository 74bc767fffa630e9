//! Crossover: how a child is made from two parents.

use std::str::FromStr;

use itertools::{Itertools, izip};

use super::encoding::{Encoding, Representation};
use crate::puzzle::{MAX_SIDE, Puzzle};
use crate::rng::Rng;
use crate::search::Form;
use crate::search::parameters::{ParameterError, Parameters, named};

/// The grids of a mother and a father.
pub type Parents<'a> = [&'a [u8]; 2];

/// Writes a child of the parents.
pub type Cross = fn(&Encoding, Parents, &mut [u8], &mut Rng);

/// A way of crossing two parents. Parse one from its name, such as `"pmx"`.
#[derive(Clone, Copy)]
pub struct Crossover {
    pub(super) name: &'static str,
    /// How each child of one pair of parents is made.
    pub children: &'static [Cross],
    pub(super) needs: Needs,
}

/// What a crossover needs if it is to make sense.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    Nothing,
    /// It reorders the digits within a group.
    Permutations,
    /// It cuts between boxes, so no group may lie in two of them.
    Boxes,
}

pub(super) const CROSSOVERS: [Crossover; 8] = [
    Crossover::new("uniform", &[uniform], Needs::Nothing),
    Crossover::new("one-point", &[one_point], Needs::Nothing),
    Crossover::new("none", &[none], Needs::Nothing),
    Crossover::new("bands-stacks", &[best_bands, best_stacks], Needs::Boxes),
    Crossover::new("pmx", &[partially_matched], Needs::Permutations),
    Crossover::new("cycle", &[all_cycles], Needs::Permutations),
    Crossover::new("one-cycle", &[one_cycle], Needs::Permutations),
    Crossover::new("sorting", &[sorting], Needs::Permutations),
];

impl Crossover {
    const fn new(name: &'static str, children: &'static [Cross], needs: Needs) -> Self {
        Self {
            name,
            children,
            needs,
        }
    }

    /// Declares `crossover`, and refuses one that does not suit the representation.
    pub fn configure(parameters: &mut Parameters, representation: Representation) -> Self {
        let help = "How a child is made from two parents";
        let crossover =
            parameters.choice("crossover", &CROSSOVERS.map(|one| (one.name, one)), help);
        let reason = match (crossover.needs, representation) {
            (Needs::Permutations, Representation::Vector) => {
                "reorders permutations, and representation = vector has none; use box or row"
            }
            (Needs::Boxes, Representation::Row) => {
                "would cut the rows of representation = row apart; use box or vector"
            }
            _ => return crossover,
        };
        let name = crossover.name;
        parameters.refuse("crossover", format!("crossover = {name} {reason}"));
        crossover
    }

    /// Refuses a puzzle or a form whose groups it would cut apart.
    pub fn check(self, puzzle: &Puzzle, form: Form) -> Result<(), ParameterError> {
        if self.needs != Needs::Boxes || (puzzle.box_shape().is_some() && form == Form::Natural) {
            return Ok(());
        }
        let others = CROSSOVERS.iter().filter(|other| other.needs != self.needs);
        let (name, others) = (self.name, others.map(|other| other.name).join(", "));
        let message =
            format!("{name} needs a puzzle with boxes, in the box form; these do not: {others}");
        Err(ParameterError::new("crossover", message))
    }
}

impl FromStr for Crossover {
    type Err = ParameterError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        named("crossover", name, &CROSSOVERS.map(|one| (one.name, one)))
    }
}

/// A copy of the mother.
pub fn none(_: &Encoding, [mother, _]: Parents, child: &mut [u8], _: &mut Rng) {
    child.copy_from_slice(mother);
}

/// The groups before a random point are the mother's, and the rest the father's.
#[inline(always)]
pub fn one_point(encoding: &Encoding, parents: Parents, child: &mut [u8], rng: &mut Rng) {
    let point = 1 + rng.below(encoding.groups.len().max(2) - 1);
    cut_at(point, encoding, parents, child);
}

/// One-point crossover that takes `point` groups from the mother.
#[inline(always)]
pub(crate) fn cut_at(point: usize, encoding: &Encoding, parents: Parents, child: &mut [u8]) {
    // With a mask in place of a branch, the compiler moves many cells at once.
    let (cells, mask) = (child.len(), encoding.mask_of_first(point));
    let sources = izip!(&parents[0][..cells], &parents[1][..cells], &mask[..cells]);
    for (digit, (mother, father, from_mother)) in child.iter_mut().zip(sources) {
        *digit = mother & from_mother | father & !from_mother;
    }
}

/// Each group comes whole from either parent.
fn uniform(encoding: &Encoding, parents: Parents, child: &mut [u8], rng: &mut Rng) {
    child.copy_from_slice(parents[0]);
    for groups in encoding.movable.chunks(u32::BITS as usize) {
        let coins = rng.next_u32();
        for (index, group) in groups.iter().enumerate() {
            let parent = parents[(coins >> index & 1) as usize];
            for &cell in &group.cells {
                child[cell] = parent[cell];
            }
        }
    }
}

/// Each band comes from the parent whose rows hold more different digits there.
fn best_bands(encoding: &Encoding, parents: Parents, child: &mut [u8], _: &mut Rng) {
    best_strips(encoding, true, parents, child);
}

/// Each stack comes from the parent whose columns hold more different digits there.
fn best_stacks(encoding: &Encoding, parents: Parents, child: &mut [u8], _: &mut Rng) {
    best_strips(encoding, false, parents, child);
}

/// Takes each band or stack from the better parent, or in a tie from the mother.
#[inline(always)]
fn best_strips(encoding: &Encoding, are_bands: bool, parents: Parents, child: &mut [u8]) {
    let boxes = encoding.boxes.expect("the crossover was checked");
    let side = boxes.side();
    let (thickness, across, along) = match are_bands {
        true => (boxes.rows(), side, 1),
        false => (boxes.columns(), 1, side),
    };
    let cells_of = |line: usize| (0..side).map(move |place| line * across + place * along);
    for first in (0..side).step_by(thickness) {
        let lines = first..first + thickness;
        let different = |grid: &[u8]| -> u32 {
            let digits = |line| cells_of(line).fold(0u128, |set, cell| set | 1 << grid[cell]);
            lines.clone().map(|line| digits(line).count_ones()).sum()
        };
        let parent = parents[usize::from(different(parents[1]) > different(parents[0]))];
        (lines.flat_map(cells_of)).for_each(|cell| child[cell] = parent[cell]);
    }
}

/// PMX: a random stretch of each group takes the father's digits, by swaps.
fn partially_matched(encoding: &Encoding, parents: Parents, child: &mut [u8], rng: &mut Rng) {
    within_groups(encoding, parents, child, |ours, theirs| {
        let ends = [rng.below(ours.len()), rng.below(ours.len())];
        for place in ends[0].min(ends[1])..=ends[0].max(ends[1]) {
            agree_by_swap(ours, theirs, place);
        }
    });
}

/// At each place in turn, a random parent swaps so as to agree with the other, until they meet.
fn sorting(encoding: &Encoding, parents: Parents, child: &mut [u8], rng: &mut Rng) {
    within_groups(encoding, parents, child, |ours, theirs| {
        meet(ours, theirs, agree_by_swap, rng);
    });
}

/// Each cycle of each group comes from either parent.
fn all_cycles(encoding: &Encoding, parents: Parents, child: &mut [u8], rng: &mut Rng) {
    within_groups(encoding, parents, child, |ours, theirs| {
        meet(ours, theirs, agree_by_cycle, rng);
    });
}

/// In each group, the cycle through a random place where the parents differ is the father's.
fn one_cycle(encoding: &Encoding, parents: Parents, child: &mut [u8], rng: &mut Rng) {
    within_groups(encoding, parents, child, |ours, theirs| {
        let mut differing = (0..ours.len()).filter(|&place| ours[place] != theirs[place]);
        if let Some(place) = differing.nth(rng.below(differing.clone().count())) {
            agree_by_cycle(ours, theirs, place);
        }
    });
}

/// Lets `cross` reorder a copy of the mother's digits, given the father's, in each group where
/// they differ. A result that leaves the candidates is dropped.
fn within_groups(
    encoding: &Encoding,
    [mother, father]: Parents,
    child: &mut [u8],
    mut cross: impl FnMut(&mut [u8], &mut [u8]),
) {
    child.copy_from_slice(mother);
    let (mut ours, mut theirs) = ([0; MAX_SIDE], [0; MAX_SIDE]);
    for cells in encoding.movable.iter().map(|group| &group.cells) {
        let (ours, theirs) = (&mut ours[..cells.len()], &mut theirs[..cells.len()]);
        let mut differ = false;
        for (place, &cell) in cells.iter().enumerate() {
            (ours[place], theirs[place]) = (mother[cell], father[cell]);
            differ |= mother[cell] != father[cell];
        }
        if differ {
            cross(ours, theirs);
            let crossed = || cells.iter().zip(&*ours);
            if crossed().all(|(&cell, &digit)| encoding.allows(cell, digit)) {
                crossed().for_each(|(&cell, &digit)| child[cell] = digit);
            }
        }
    }
}

/// Wherever two orders of the same digits differ, makes a random one agree with the other.
fn meet(
    ours: &mut [u8],
    theirs: &mut [u8],
    agree: impl Fn(&mut [u8], &[u8], usize),
    rng: &mut Rng,
) {
    for place in 0..ours.len() {
        if ours[place] != theirs[place] {
            match rng.below(2) {
                0 => agree(ours, theirs, place),
                _ => agree(theirs, ours, place),
            }
        }
    }
}

/// Swaps the model's digit into `place`. A Takuzu row repeats its digits, so the digit is fetched
/// from a place where it does not already agree with the model.
fn agree_by_swap(digits: &mut [u8], model: &[u8], place: usize) {
    let is_spare = |&from: &usize| digits[from] == model[place] && digits[from] != model[from];
    if digits[place] != model[place]
        && let Some(from) = (0..digits.len()).find(is_spare)
    {
        digits.swap(place, from);
    }
}

/// Sends the digit at `place` to where the model has it, and so on until the cycle closes.
fn agree_by_cycle(digits: &mut [u8], model: &[u8], place: usize) {
    while digits[place] != model[place]
        && let Some(to) =
            (0..digits.len()).find(|&to| model[to] == digits[place] && model[to] != digits[to])
    {
        digits.swap(place, to);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swapping_in_a_stretch_is_the_textbook_pmx() {
        // Goldberg and Lingle's example, with the stretch from the fourth place to the sixth.
        let mut child = [9, 8, 4, 5, 6, 7, 1, 3, 2, 10];
        (3..6).for_each(|place| agree_by_swap(&mut child, &[8, 7, 1, 2, 3, 10, 9, 5, 4, 6], place));
        assert_eq!(child, [9, 8, 4, 2, 3, 10, 1, 6, 5, 7]);
    }

    #[test]
    fn a_cycle_is_taken_whole_and_alone() {
        let mut child = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        agree_by_cycle(&mut child, &[9, 3, 7, 8, 2, 6, 5, 1, 4], 0);
        assert_eq!(child, [9, 2, 3, 8, 5, 6, 7, 1, 4]);
    }
}
