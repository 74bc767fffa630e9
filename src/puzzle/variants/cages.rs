//! Cages: groups of cells that cover a square, each with a clue.

use std::fmt;

use super::text::number;
use super::{Parsed, refuse};
use crate::puzzle::Grid;
use crate::rng::Rng;

/// The largest side of a grid with cages. It bounds the size of the model.
pub(super) const MAX_SIDE: usize = 36;
/// The sizes that new cages aim for, each as often as it is listed.
const SIZES: [usize; 8] = [2, 2, 2, 3, 3, 3, 4, 4];
const LARGEST_DRAWN: usize = 5;

#[derive(Clone)]
pub(super) struct Cage<Clue> {
    pub clue: Clue,
    /// In reading order.
    pub cells: Vec<usize>,
}

impl<Clue> Cage<Clue> {
    pub fn digits<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = u8> + 'a {
        self.cells.iter().map(|&cell| grid.cells()[cell])
    }
}

/// Cages that hold every cell once, in the order of their first cells; or, before the generator
/// has drawn any, none.
#[derive(Clone)]
pub(super) struct Cages<Clue> {
    side: usize,
    cages: Vec<Cage<Clue>>,
}

/// A cell as the plain form writes it.
pub(super) fn cell_name(cell: usize, side: usize) -> String {
    format!("r{}c{}", cell / side + 1, cell % side + 1)
}

/// The cells above, below and beside `cell`.
pub(super) fn neighbours(cell: usize, side: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / side, cell % side);
    let around = [
        (row > 0).then(|| cell - side),
        (column > 0).then(|| cell - 1),
        (column + 1 < side).then_some(cell + 1),
        (row + 1 < side).then_some(cell + side),
    ];
    around.into_iter().flatten()
}

impl<Clue: Clone + fmt::Display> Cages<Clue> {
    pub fn none(side: usize) -> Self {
        let cages = Vec::new();
        Self { side, cages }
    }

    /// Refuses cages that overlap or leave a cell out.
    pub fn new(side: usize, mut cages: Vec<Cage<Clue>>) -> Parsed<Self> {
        let mut holders = vec![None; side * side];
        for (index, cage) in cages.iter().enumerate() {
            for &cell in &cage.cells {
                let Some(first) = holders[cell].replace(index) else {
                    continue;
                };
                let (cell, one, other) = (cell_name(cell, side), &cages[first].clue, &cage.clue);
                if first == index {
                    refuse!("the cage with the clue {one} lists {cell} twice");
                }
                refuse!("cages overlap: {cell} is in those with the clues {one} and {other}");
            }
        }
        let mut missing = (0..side * side).filter(|&cell| holders[cell].is_none());
        if let Some(cell) = missing.next() {
            let others = match missing.count() {
                0 => String::new(),
                more => format!(", and so are {more} more cells"),
            };
            let cell = cell_name(cell, side);
            refuse!("a cage is missing: {cell} is in no cage{others}");
        }
        cages.iter_mut().for_each(|cage| cage.cells.sort_unstable());
        cages.sort_by_key(|cage| cage.cells[0]);
        Ok(Self { side, cages })
    }

    /// Reads statements such as `12: r1c1 r1c2`. `read_clue` is also told the cage's cells.
    pub fn read(
        side: usize,
        statements: &[&str],
        read_clue: impl Fn(&str, &[usize]) -> Parsed<Clue>,
    ) -> Parsed<Self> {
        let cage = |statement: &&str| {
            let (clue, cells) = statement.split_at(statement.find(['r', 'R']).unwrap_or(0));
            let clue = clue.trim_end_matches([':', '=', ' ', '\t']);
            if clue.is_empty() {
                refuse!(
                    "{statement:?} is not a cage; write a clue and cells, as in `7: r1c1 r1c2`"
                );
            }
            let names = cells
                .split([' ', '\t', ','])
                .filter(|name| !name.is_empty());
            let cells = names.map(|name| read_cell(name, side));
            let cells = cells.collect::<Parsed<Vec<_>>>()?;
            let clue = read_clue(clue, &cells)?;
            Ok(Cage { clue, cells })
        };
        Self::new(side, statements.iter().map(cage).collect::<Parsed<_>>()?)
    }

    pub fn side(&self) -> usize {
        self.side
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cage<Clue>> {
        self.cages.iter()
    }

    /// New random cages, everywhere or in place of those that touch one cell. `may_join` says
    /// whether a cage can take one more cell.
    pub fn redrawn(
        &self,
        around: Option<usize>,
        rng: &mut Rng,
        may_join: impl Fn(&[usize], usize) -> bool,
        clue: impl Fn(&[usize], &mut Rng) -> Clue,
    ) -> Self {
        let side = self.side;
        let stays = |cage: &&Cage<Clue>| {
            around.is_some_and(|cell| {
                let mut near = neighbours(cell, side).chain([cell]);
                !near.any(|cell| cage.cells.contains(&cell))
            })
        };
        let mut cages: Vec<_> = self.iter().filter(stays).cloned().collect();
        let mut free = vec![true; side * side];
        for &cell in cages.iter().flat_map(|cage| &cage.cells) {
            free[cell] = false;
        }
        for cells in cut(side, free, rng, may_join) {
            let clue = clue(&cells, rng);
            cages.push(Cage { clue, cells });
        }
        Self::new(side, cages).expect("each free cell was put in one cage")
    }
}

fn read_cell(name: &str, side: usize) -> Parsed<usize> {
    let place = name
        .strip_prefix(['r', 'R'])
        .and_then(|place| place.split_once(['c', 'C']))
        .and_then(|(row, column)| Some([number::<usize>(row)?, number(column)?]));
    match place {
        Some(place) if place.iter().all(|line| (1..=side).contains(line)) => {
            Ok((place[0] - 1) * side + place[1] - 1)
        }
        _ => refuse!("{name:?} is not a cell of this grid; they run from r1c1 to r{side}c{side}"),
    }
}

/// Cuts the free cells into small connected groups, with as few lone cells as come easily.
fn cut(
    side: usize,
    mut free: Vec<bool>,
    rng: &mut Rng,
    may_join: impl Fn(&[usize], usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut seeds: Vec<usize> = (0..free.len()).collect();
    rng.shuffle(&mut seeds);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for seed in seeds {
        if !std::mem::take(&mut free[seed]) {
            continue;
        }
        let mut group = vec![seed];
        for _ in 1..SIZES[rng.below(SIZES.len())] {
            let border = group.iter().flat_map(|&cell| neighbours(cell, side));
            let border: Vec<_> = border
                .filter(|&cell| free[cell] && may_join(&group, cell))
                .collect();
            if !border.is_empty() {
                let next = border[rng.below(border.len())];
                free[next] = false;
                group.push(next);
            }
        }
        let hosts = groups.iter_mut().filter(|host| {
            group.len() == 1
                && host.len() < LARGEST_DRAWN
                && neighbours(seed, side).any(|cell| host.contains(&cell))
                && may_join(host, seed)
        });
        match hosts.min_by_key(|host| host.len()) {
            Some(host) => host.push(seed),
            None => groups.push(group),
        }
    }
    groups
}

impl<Clue: fmt::Display> fmt::Display for Cages<Clue> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cage in &self.cages {
            write!(f, "; {}:", cage.clue)?;
            for &cell in &cage.cells {
                write!(f, " {}", cell_name(cell, self.side))?;
            }
        }
        Ok(())
    }
}
