//! How often each digit stands in each unit.

use std::sync::Arc;

use crate::puzzle::{Constraint, Structure};
use crate::search::form::Form;

/// Units come in families, such as the rows, in which no two share a cell. The cells that a family
/// leaves out belong to a spare unit. Its counts start here, so no digit is ever missing from it.
const SPARE_COUNT: u8 = 2;
/// The counts of this many fit the width of a start at side 100.
const MAX_FAMILIES: usize = 6;

/// For each cell, where the counts of its unit begin, in each of two families.
type Starts = [[u16; 2]];

/// A byte for each unit and digit. The form's own groups are left out, since no swap changes them.
#[derive(Clone)]
pub struct Units {
    counts: Vec<u8>,
    /// Every puzzle needs one pair of families, and only rules such as diagonals need more.
    starts: Arc<Starts>,
    more_starts: Arc<[Box<Starts>]>,
}

impl Units {
    /// The tally of the lines and regions, which also takes the units among `constraints` that fit.
    pub fn take(structure: &Structure, form: Form, constraints: &mut Vec<Constraint>) -> Self {
        let mut families = vec![
            structure.rows(),
            structure.columns(),
            structure.regions.clone(),
        ];
        families.remove(match form.within(structure) {
            Form::Rows => 0,
            Form::Columns => 1,
            Form::Natural => 2,
        });
        families.resize(MAX_FAMILIES, Vec::new());
        constraints.retain(|unit| {
            let is_apart = |cell: &usize| unit.cells().binary_search(cell).is_err();
            let has_room = |family: &&mut Vec<Vec<_>>| family.iter().flatten().all(is_apart);
            let family =
                (unit.is_unit(structure.digits)).then(|| families.iter_mut().find(has_room));
            (family
                .flatten()
                .map(|family| family.push(unit.cells().to_vec())))
            .is_none()
        });
        families.retain(|family| !family.is_empty());

        let digits = usize::from(structure.digits) + 1;
        let mut counts = Vec::new();
        let mut add_unit = |count: u8| {
            let start = u16::try_from(counts.len()).expect("the units of side 100 fit");
            counts.resize(counts.len() + digits, count);
            start
        };
        let mut pairs = families.chunks(2).map(|pair| {
            let spare = [add_unit(SPARE_COUNT), add_unit(SPARE_COUNT)];
            let mut starts = vec![spare; structure.width * structure.height];
            for (which, family) in pair.iter().enumerate() {
                for unit in family {
                    let start = add_unit(0);
                    unit.iter().for_each(|&cell| starts[cell][which] = start);
                }
            }
            starts.into_boxed_slice()
        });
        Self {
            starts: pairs.next().expect("rows or columns remain").into(),
            more_starts: pairs.collect(),
            counts,
        }
    }

    pub fn count(&mut self, grid: &[u8]) {
        let more = self.more_starts.iter().map(|starts| &**starts);
        for starts in std::iter::once(&*self.starts).chain(more) {
            for (starts, &digit) in starts.iter().zip(grid) {
                for &start in starts {
                    self.counts[usize::from(start) + usize::from(digit)] += 1;
                }
            }
        }
    }

    #[inline(always)]
    pub fn change(&self, grid: &[u8], cells: [usize; 2]) -> i32 {
        let mut change = change_in(&self.counts, &self.starts, grid, cells);
        for starts in self.more_starts.iter() {
            change += change_in(&self.counts, starts, grid, cells);
        }
        change
    }

    #[inline(always)]
    pub fn exchange(&mut self, grid: &[u8], cells: [usize; 2]) {
        exchange_in(&mut self.counts, &self.starts, grid, cells);
        for starts in self.more_starts.iter() {
            exchange_in(&mut self.counts, starts, grid, cells);
        }
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.counts.copy_from_slice(&other.counts);
    }
}

/// In each of the two families, the unit of each of the two cells.
#[inline(always)]
fn units_of(starts: &Starts, [first, second]: [usize; 2]) -> [[usize; 2]; 2] {
    let (first, second) = (starts[first], starts[second]);
    [
        [first[0].into(), second[0].into()],
        [first[1].into(), second[1].into()],
    ]
}

#[inline(always)]
fn change_in(counts: &[u8], starts: &Starts, grid: &[u8], cells: [usize; 2]) -> i32 {
    let (first, second) = (usize::from(grid[cells[0]]), usize::from(grid[cells[1]]));
    let replace = |unit: usize, old: usize, new: usize| {
        i32::from(counts[unit + old] == 1) - i32::from(counts[unit + new] == 0)
    };
    // An exchange within a unit leaves that unit as it was.
    let family = |[from, to]: [usize; 2]| {
        i32::from(from != to) * (replace(from, first, second) + replace(to, second, first))
    };
    let [one, other] = units_of(starts, cells);
    family(one) + family(other)
}

#[inline(always)]
fn exchange_in(counts: &mut [u8], starts: &Starts, grid: &[u8], cells: [usize; 2]) {
    let (first, second) = (usize::from(grid[cells[0]]), usize::from(grid[cells[1]]));
    for [from, to] in units_of(starts, cells) {
        counts[from + first] -= 1;
        counts[to + first] += 1;
        counts[to + second] -= 1;
        counts[from + second] += 1;
    }
}
