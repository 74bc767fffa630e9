//! Random cages and jigsaw regions, for the generator.

use super::variant::{Variant, neighbours};
use crate::puzzle::grid::Grid;
use crate::puzzle::kind::Kind;
use crate::puzzle::structure::{Cage, Operation};
use crate::rng::Rng;

/// The sizes that new cages aim for, each as often as it is listed.
const SIZES: [usize; 8] = [2, 2, 2, 3, 3, 3, 4, 4];
/// A lone cell joins a cage only up to this size, since larger cages say little.
const LARGEST_DRAWN: usize = 5;

impl Variant {
    /// This puzzle with new random cages that `solution` satisfies: everywhere, or in place of
    /// those that touch one cell. `None` for a kind that has no cages.
    pub(crate) fn redrawn(
        &self,
        solution: &Grid,
        around: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Self> {
        let distinct = match self.0.kind {
            Kind::Killer => true,
            Kind::Calcudoku => false,
            _ => return None,
        };
        let (side, digits) = (solution.width(), solution.cells());
        let stays = |cage: &&Cage| {
            around.is_some_and(|cell| {
                let mut near = neighbours(cell, side).chain([cell]);
                !near.any(|cell| cage.cells.contains(&cell))
            })
        };
        let mut cages: Vec<_> = self
            .0
            .structure
            .cages
            .iter()
            .filter(stays)
            .cloned()
            .collect();
        let mut free = vec![true; side * side];
        for &cell in cages.iter().flat_map(|cage| &cage.cells) {
            free[cell] = false;
        }
        let may_join = |cage: &[usize], cell: usize| {
            !distinct || cage.iter().all(|&other| digits[other] != digits[cell])
        };
        for cells in cut(side, free, rng, may_join) {
            let held: Vec<u128> = cells.iter().map(|&cell| digits[cell].into()).collect();
            let (operation, target) = match distinct {
                true => (Operation::Sum, held.iter().sum()),
                false => random_clue(&held, rng),
            };
            cages.push(Cage {
                cells,
                target,
                operation,
                distinct,
            });
        }
        let redrawn = self.clone().with_cages(cages);
        Some(redrawn.expect("each free cell was put in one cage"))
    }

    /// This jigsaw after two neighbouring regions have traded a cell each, if a random try leaves
    /// both in one piece.
    pub(crate) fn with_cells_traded(&self, rng: &mut Rng) -> Option<Self> {
        let (side, regions) = (self.0.structure.width, &self.0.structure.regions);
        let (one, other) = (rng.below(side), rng.below(side));
        let mut pick = |from: usize, to: usize| {
            let touches =
                |&cell: &usize| neighbours(cell, side).any(|next| regions[to].contains(&next));
            let border: Vec<_> = (0..side)
                .filter(|&place| touches(&regions[from][place]))
                .collect();
            (from != to && !border.is_empty()).then(|| border[rng.below(border.len())])
        };
        let (given, taken) = (pick(one, other)?, pick(other, one)?);
        let mut traded = regions.clone();
        (traded[one][given], traded[other][taken]) = (regions[other][taken], regions[one][given]);
        if !is_connected(&traded[one], side) || !is_connected(&traded[other], side) {
            return None;
        }
        traded.iter_mut().for_each(|region| region.sort_unstable());
        traded.sort_by(Ord::cmp);
        self.clone().with_regions(traded).ok()
    }
}

fn is_connected(cells: &[usize], side: usize) -> bool {
    let (mut unreached, mut pending) = (cells[1..].to_vec(), vec![cells[0]]);
    while let Some(cell) = pending.pop() {
        pending.extend(unreached.extract_if(.., |other| {
            neighbours(cell, side).any(|next| next == *other)
        }));
    }
    unreached.is_empty()
}

/// A true clue for these digits. Pairs lean to the operations that only they can have.
fn random_clue(digits: &[u128], rng: &mut Rng) -> (Operation, u128) {
    match *digits {
        [only] => (Operation::Sum, only),
        [one, other] if one.max(other).is_multiple_of(one.min(other)) && rng.chance(0.6) => {
            (Operation::Quotient, one.max(other) / one.min(other))
        }
        [one, other] if rng.chance(0.4) => (Operation::Difference, one.abs_diff(other)),
        _ if rng.chance(0.5) => (Operation::Product, digits.iter().product()),
        _ => (Operation::Sum, digits.iter().sum()),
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
