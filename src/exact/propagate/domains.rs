//! The digits that each cell may still hold, and the trail by which changes are taken back.

use crate::puzzle::Word;

/// Cells are stored narrow, so that more of a network stays in the cache.
pub(super) type Cell = u16;

/// Some rule can no longer be met.
pub(super) struct Conflict;

pub(super) type Filtered<T = ()> = Result<T, Conflict>;

/// A set for each cell, never empty, in which member `d - 1` is digit `d`.
pub(super) struct Domains<W> {
    sets: Vec<W>,
    /// Each cell that has been narrowed, with what it held before.
    trail: Vec<(Cell, W)>,
    /// The cells that have come down to one digit, which their peers have yet to lose.
    pub settled: Vec<Cell>,
}

impl<W: Word> Domains<W> {
    pub fn new(sets: Vec<W>) -> Self {
        Self {
            sets,
            trail: Vec::new(),
            settled: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn of(&self, cell: Cell) -> W {
        self.sets[usize::from(cell)]
    }

    pub fn all(&self) -> &[W] {
        &self.sets
    }

    /// Takes every digit but `kept` from a cell.
    #[inline(always)]
    pub fn keep(&mut self, cell: Cell, kept: W) -> Filtered {
        let old = self.of(cell);
        let new = old & kept;
        if new == old {
            return Ok(());
        } else if new.is_empty() {
            return Err(Conflict);
        }
        self.sets[usize::from(cell)] = new;
        self.trail.push((cell, old));
        if new.is_single() {
            self.settled.push(cell);
        }
        Ok(())
    }

    /// Takes some digits from each of these cells.
    #[inline(always)]
    pub fn remove(&mut self, cells: &[Cell], digits: W) -> Filtered {
        // Which cells have them cannot be predicted, so those are first found without a branch.
        for cells in cells.chunks(64) {
            let holds = |&cell: &Cell| !(self.of(cell) & digits).is_empty();
            let holders = (cells.iter()).rfold(0, |bits, cell| bits << 1 | u64::from(holds(cell)));
            for place in holders.members() {
                self.keep(cells[place], !digits)?;
            }
        }
        Ok(())
    }

    /// A state to return to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn changed_since(&self, mark: usize) -> impl Iterator<Item = Cell> {
        self.trail[mark..].iter().map(|&(cell, _)| cell)
    }

    /// Every set as it was at `mark`.
    pub fn at(&self, mark: usize) -> Vec<W> {
        let mut sets = self.sets.clone();
        for &(cell, old) in self.trail[mark..].iter().rev() {
            sets[usize::from(cell)] = old;
        }
        sets
    }

    pub fn undo(&mut self, mark: usize) {
        self.settled.clear();
        for (cell, old) in self.trail.drain(mark..).rev() {
            self.sets[usize::from(cell)] = old;
        }
    }
}

/// The digit of each set that has just one, and 0 for the others.
pub(super) fn digits<W: Word>(sets: &[W]) -> Vec<u8> {
    let digit = |set: &W| (set.first() as u8 + 1) * u8::from(set.is_single());
    sets.iter().map(digit).collect()
}
