//! A full grid of candidates, with the cost of every move kept up to date.

use std::ops::Range;

use crate::solvers::large::candidates::{Candidates, Members};

/// The candidates scored at once. Tables by candidate have this many spare entries at the end.
pub(super) const LANES: usize = 8;

/// Two cells *clash* when they share a unit and hold the same digit. A pair of cells weighs 1
/// until [`Clashes::add_weight`] makes it heavier.
pub(super) struct Clashes<'a> {
    candidates: &'a Candidates,
    members: Members,
    /// For each candidate, its row and column.
    places: Vec<[u8; 2]>,
    cells: Vec<u8>,
    /// For each open cell, the candidate that it holds.
    held: Vec<u32>,
    is_held: Vec<bool>,
    /// For each candidate, the weight of the clashes that it has, or would have if held.
    costs: Vec<i32>,
    /// For each candidate, its rivals in pairs that weigh more than 1, and by how much.
    heavy_rivals: Vec<Vec<(u32, i32)>>,
    /// For each constraint, how many of its candidates are held.
    holders: Vec<u8>,
    clashing: Vec<u16>,
    place_in_clashing: Vec<u16>,
    pairs: u32,
    fitness: u32,
}

impl<'a> Clashes<'a> {
    /// The open cells are empty until [`Clashes::load`] fills them.
    pub fn new(candidates: &'a Candidates) -> Self {
        let (side, cells) = (candidates.shape.side() as u16, candidates.cells.len());
        let all = &candidates.all;
        let place = |cell: u16| [(cell / side) as u8, (cell % side) as u8];
        Self {
            candidates,
            members: candidates.members(),
            places: all.iter().map(|candidate| place(candidate.cell)).collect(),
            cells: candidates.cells.clone(),
            held: vec![0; cells],
            is_held: vec![false; all.len()],
            costs: vec![0; all.len() + LANES],
            heavy_rivals: vec![Vec::new(); all.len()],
            holders: vec![0; candidates.constraints()],
            clashing: Vec::new(),
            place_in_clashing: vec![0; cells],
            pairs: 0,
            fitness: 3 * candidates.open.len() as u32,
        }
    }

    /// Becomes `cells`, a grid in which every open cell holds one of its candidates.
    pub fn load(&mut self, cells: &[u8]) {
        for (index, candidate) in self.candidates.all.iter().enumerate() {
            if cells[usize::from(candidate.cell)] == candidate.digit && !self.is_held[index] {
                self.take(index, |_| {});
            }
        }
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The candidates of a cell.
    pub fn options(&self, cell: usize) -> Range<usize> {
        self.candidates.of_cell(cell)
    }

    /// The candidate that an open cell holds.
    pub fn held(&self, cell: usize) -> usize {
        self.held[cell] as usize
    }

    /// For each candidate, the weight of the clashes that it has, or would have if held.
    pub fn costs(&self) -> &[i32] {
        &self.costs
    }

    /// The bench's fitness of the grid.
    pub fn fitness(&self) -> u32 {
        self.fitness
    }

    /// How many pairs of cells clash, whatever their weights.
    pub fn pairs(&self) -> u32 {
        self.pairs
    }

    /// The cells that clash with some peer.
    pub fn clashing(&self) -> &[u16] {
        &self.clashing
    }

    /// Puts a candidate in its cell, and calls `hit` with each cell that it then clashes with.
    #[inline]
    pub fn take(&mut self, choice: usize, hit: impl FnMut(usize)) {
        let candidate = self.candidates.all[choice];
        let cell = usize::from(candidate.cell);
        if self.cells[cell] != 0 {
            self.count::<-1>(self.held(cell), |_| {});
        }
        (self.cells[cell], self.held[cell]) = (candidate.digit, choice as u32);
        self.count::<1>(choice, hit);
    }

    /// Adds 1 to the weight of each clashing pair for which `chosen` says so.
    pub fn add_weight(&mut self, mut chosen: impl FnMut() -> bool) {
        let shape = self.candidates.shape;
        let clashing: Vec<_> = self
            .clashing
            .iter()
            .map(|&cell| usize::from(cell))
            .collect();
        for (before, &cell) in clashing.iter().enumerate() {
            let units = shape.units_of(cell);
            for &other in &clashing[..before] {
                let is_peer = || {
                    shape
                        .units_of(other)
                        .iter()
                        .any(|unit| units.contains(unit))
                };
                if self.cells[cell] == self.cells[other] && is_peer() && chosen() {
                    self.add_weight_from(cell, other);
                    self.add_weight_from(other, cell);
                }
            }
        }
    }

    fn add_weight_from(&mut self, cell: usize, peer: usize) {
        let Candidates { all, .. } = self.candidates;
        for own in self.candidates.of_cell(cell) {
            let mut rivals = self.candidates.of_cell(peer);
            if let Some(rival) = rivals.find(|&rival| all[rival].digit == all[own].digit) {
                self.costs[rival] += i32::from(self.is_held[own]);
                let heavy = &mut self.heavy_rivals[own];
                match heavy.iter_mut().find(|(known, _)| *known == rival as u32) {
                    Some((_, extra)) => *extra += 1,
                    None => heavy.push((rival as u32, 1)),
                }
            }
        }
    }

    /// Makes every pair weigh 1 again.
    pub fn reset_weights(&mut self) {
        for (heavy, &is_held) in self.heavy_rivals.iter_mut().zip(&self.is_held) {
            for (rival, extra) in heavy.drain(..) {
                self.costs[rival as usize] -= extra * i32::from(is_held);
            }
        }
    }

    /// Counts a candidate in (`SIGN` 1) or out (`SIGN` -1), calling `hit` with each clash.
    #[inline]
    fn count<const SIGN: i32>(&mut self, own: usize, mut hit: impl FnMut(usize)) {
        let all = &self.candidates.all;
        let [row, column] = self.places[own];
        // A held candidate clashes exactly when its cost is above zero.
        let mut toggle = |cell: u16| {
            let (clashing, places) = (&mut self.clashing, &mut self.place_in_clashing);
            if SIGN > 0 {
                places[usize::from(cell)] = clashing.len() as u16;
                clashing.push(cell);
            } else {
                let place = places[usize::from(cell)];
                places[usize::from(clashing[clashing.len() - 1])] = place;
                clashing.swap_remove(usize::from(place));
            }
        };
        let costs = &mut self.costs[..];
        let count_extras = |costs: &mut [i32]| {
            for &(rival, extra) in &self.heavy_rivals[own] {
                costs[rival as usize] += SIGN * extra;
            }
        };
        // The loop below tells that a cell starts or stops clashing by its cost passing zero.
        // So extra weights are taken off before that loop, and put on after it.
        if SIGN < 0 {
            count_extras(costs);
        }
        self.is_held[own] = false;
        for kind in 0..3 {
            let constraint = usize::from(all[own].constraints[kind]);
            for rival in self.members.of(constraint) {
                // A rival that shares the box and a line is counted with the line.
                let counts = match kind {
                    2 => (self.places[rival][0] != row) & (self.places[rival][1] != column),
                    _ => rival != own,
                };
                costs[rival] += SIGN * i32::from(counts);
                if counts & self.is_held[rival] {
                    self.pairs = self.pairs.wrapping_add_signed(SIGN);
                    if costs[rival] == SIGN.max(0) {
                        toggle(all[rival].cell);
                    }
                    hit(usize::from(all[rival].cell));
                }
            }
            let holders = &mut self.holders[constraint];
            self.fitness -= u32::from(*holders == 0);
            *holders = holders.wrapping_add_signed(SIGN as i8);
            self.fitness += u32::from(*holders == 0);
        }
        if SIGN > 0 {
            count_extras(costs);
        }
        self.is_held[own] = SIGN > 0;
        if costs[own] > 0 {
            toggle(all[own].cell);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::rng::Rng;
    use crate::search::testing::{pattern_puzzle, recount};

    #[test]
    fn costs_equal_a_recount_after_any_moves_and_weights() {
        let mut rng = Rng::new(1);
        for shape in ["3x3", "2x3", "4x2", "1x5", "5x1"] {
            let shape = shape.parse().unwrap();
            let candidates = Candidates::new(&pattern_puzzle(shape, 25, 1));
            let mut clashes = Clashes::new(&candidates);
            clashes.load(&candidates.random_grid(&mut rng));
            let holders = |cells: &[u8], cell: usize, digit: u8| -> Vec<usize> {
                let units = shape.units_of(cell);
                let shares = |peer| shape.units_of(peer).iter().any(|unit| units.contains(unit));
                (0..cells.len())
                    .filter(|&peer| peer != cell && cells[peer] == digit && shares(peer))
                    .collect()
            };
            let mut extra = HashMap::new();
            for step in 0..150 {
                let choice = rng.below(candidates.all.len());
                let moved = candidates.all[choice];
                let (cell, mut hit) = (usize::from(moved.cell), Vec::new());
                clashes.take(choice, |peer| hit.push(peer));
                let cells = clashes.cells().to_vec();
                hit.sort_unstable();
                assert_eq!(hit, holders(&cells, cell, moved.digit));
                if step == 100 {
                    clashes.reset_weights();
                    extra.clear();
                } else if step % 20 == 0 {
                    clashes.add_weight(|| true);
                    for &cell in &candidates.open {
                        for peer in holders(&cells, cell, cells[cell]) {
                            *extra.entry((cell, peer)).or_insert(0) += 1;
                        }
                    }
                }

                let mut ends = 0;
                for (candidate, &cost) in candidates.all.iter().zip(clashes.costs()) {
                    let (cell, digit) = (usize::from(candidate.cell), candidate.digit);
                    let peers = holders(&cells, cell, digit);
                    let weight = |&peer| 1 + extra.get(&(cell, peer)).unwrap_or(&0);
                    assert_eq!(cost, peers.iter().map(weight).sum::<i32>());
                    if digit == cells[cell] {
                        assert_eq!(clashes.clashing().contains(&candidate.cell), cost > 0);
                        ends += peers.len() as u32;
                    }
                }
                assert_eq!(2 * clashes.pairs(), ends);
                assert_eq!(clashes.fitness(), recount(shape, &cells));
            }
        }
    }
}
