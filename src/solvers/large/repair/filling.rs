//! A grid that is being filled, with the digits of each unit as a set.

use crate::puzzle::{Sudoku, Word};

/// A cell lies in five *zones*: its row, column and box, and the parts of its row and of its
/// column that are inside the box. The last two let a peer that shares both a line and the box
/// count as one clash.
///
/// The givens are left out of every zone, since a cell takes only candidates.
pub(super) struct Filling<W> {
    side: usize,
    cells: Vec<u8>,
    zones: Vec<[u16; 5]>,
    present: Vec<W>,
    /// For each zone and digit, how many cells hold the digit.
    counts: Vec<u8>,
    /// For each unit and digit, the exclusive or of those cells: the cell itself if it is alone.
    holders: Vec<u16>,
    fitness: u32,
}

impl<W: Word> Filling<W> {
    /// The givens must not clash.
    pub fn new(sudoku: &Sudoku) -> Self {
        let shape = sudoku.shape();
        let (side, stacks, bands) = (shape.side(), shape.rows(), shape.columns());
        let stack_of: Vec<_> = (0..side).map(|column| column / shape.columns()).collect();
        let mut zones = Vec::with_capacity(shape.cells());
        for row in 0..side {
            let band = row / shape.rows();
            zones.extend(stack_of.iter().enumerate().map(|(column, stack)| {
                let block = 2 * side + band * stacks + stack;
                let row_part = (3 + stack) * side + row;
                let column_part = (3 + stacks + band) * side + column;
                [row, side + column, block, row_part, column_part].map(|zone| zone as u16)
            }));
        }
        let zone_count = (3 + stacks + bands) * side;
        Self {
            side,
            cells: sudoku.givens().cells().to_vec(),
            zones,
            present: vec![W::EMPTY; zone_count],
            counts: vec![0; zone_count * (side + 1)],
            holders: vec![0; 3 * side * (side + 1)],
            fitness: 3 * (shape.cells() - sudoku.givens().filled()) as u32,
        }
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The bench's fitness of the grid.
    pub fn fitness(&self) -> u32 {
        self.fitness
    }

    /// The row, column and box of a cell.
    #[inline(always)]
    pub fn units(&self, cell: usize) -> [usize; 3] {
        let [row, column, block, ..] = self.zones[cell];
        [row, column, block].map(usize::from)
    }

    #[inline(always)]
    fn index(&self, zone: u16, digit: u8) -> usize {
        usize::from(zone) * (self.side + 1) + usize::from(digit)
    }

    /// How many peers hold the digit of an open cell; `None` if it is empty.
    #[inline(always)]
    pub fn clashes(&self, cell: usize) -> Option<usize> {
        let digit = self.cells[cell];
        let [row, column, block, row_part, column_part] = self.zones[cell];
        let count = |zone| usize::from(self.counts[self.index(zone, digit)]);
        let holders = count(row) + count(column) + count(block);
        let peers = holders - count(row_part) - count(column_part);
        (digit != 0).then(|| peers - 1)
    }

    /// The digits that stand in none, in at most one and in at most two of these places: the
    /// cell's row, its column, and the rest of its box.
    #[inline(always)]
    pub fn digits_by_clashes(&self, cell: usize) -> [W; 3] {
        let [row, column, block, row_part, column_part] = self.zones[cell];
        let present = |zone: u16| self.present[usize::from(zone)];
        let (row, column) = (present(row), present(column));
        let rest = present(block) & !(present(row_part) | present(column_part));
        [
            !(row | column | rest),
            !(row & column | (row | column) & rest),
            !(row & column & rest),
        ]
    }

    /// Puts a digit in an open cell and returns the one that it held, or 0. It calls `hit` with
    /// each peer that was the digit's only holder in a unit.
    #[inline(always)]
    pub fn put(&mut self, cell: usize, digit: u8, mut hit: impl FnMut(usize)) -> u8 {
        let left = std::mem::replace(&mut self.cells[cell], digit);
        for (kind, zone) in self.zones[cell].into_iter().enumerate() {
            let (is_unit, old, new) = (kind < 3, self.index(zone, left), self.index(zone, digit));
            let present = &mut self.present[usize::from(zone)];
            if left != 0 {
                self.counts[old] -= 1;
                *present ^= W::only_if(left.into(), self.counts[old] == 0);
                if is_unit {
                    self.fitness += u32::from(self.counts[old] == 0);
                    self.holders[old] ^= cell as u16;
                }
            }
            if is_unit {
                if self.counts[new] == 1 {
                    hit(self.holders[new].into());
                }
                self.fitness -= u32::from(self.counts[new] == 0);
                self.holders[new] ^= cell as u16;
            }
            self.counts[new] += 1;
            *present |= W::only(digit.into());
        }
        left
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;
    use crate::search::testing::{pattern_puzzle, recount};

    #[test]
    fn clashes_and_fitness_equal_a_recount_after_any_moves() {
        let mut rng = Rng::new(1);
        for shape in ["3x3", "2x3", "4x2", "1x5", "5x1"] {
            let shape = shape.parse().unwrap();
            let sudoku = pattern_puzzle(shape, 25, 1);
            let (mut filling, candidates) = (Filling::<u64>::new(&sudoku), sudoku.candidates());
            let open: Vec<_> = (0..shape.cells())
                .filter(|&cell| candidates[cell] != 0)
                .collect();
            for _ in 0..300 {
                let cell = open[rng.below(open.len())];
                let digit = 1 + candidates[cell].first_from(rng.below(shape.side())) as u8;
                let (was_free, mut hit) = (filling.digits_by_clashes(cell)[0], Vec::new());
                let left = filling.put(cell, digit, |peer| hit.push(peer));

                let (cells, units) = (filling.cells(), shape.units_of(cell));
                let shares = |peer| shape.units_of(peer).iter().any(|unit| units.contains(unit));
                let clashing: Vec<_> = (0..cells.len())
                    .filter(|&peer| peer != cell && cells[peer] == digit && shares(peer))
                    .collect();
                assert_eq!(filling.clashes(cell), Some(clashing.len()));
                assert_eq!(filling.fitness(), recount(shape, cells));
                assert_eq!(
                    was_free >> digit & 1 == 1,
                    clashing.is_empty() && left != digit
                );
                assert!(hit.iter().all(|peer| clashing.contains(peer)));
                for peer in clashing {
                    assert!(hit.contains(&peer) || filling.clashes(peer) > Some(1));
                }
            }
        }
    }
}
