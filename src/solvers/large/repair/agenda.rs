//! The cells that need a move, each with its best one.
//!
//! As many cells have a *slot* as a word has bits, so that a set of them is one word. Any more wait their turn.

use super::filling::Filling;
use crate::puzzle::{Sudoku, Word};
use crate::rng::Rng;

/// What a move does to its cell's clashes, from the most wanted to the least.
#[derive(Clone, Copy)]
pub(super) enum Rank {
    /// It fills an empty cell, or ends three clashes.
    First,
    TwoFewer,
    /// From two or three clashes to one fewer.
    OneFewer,
    LastClashEnds,
    /// Sideways moves: the cell keeps three clashes, two or one. The worst cell goes first, since
    /// it has usually just moved uphill, and each digit that it tries may open a way down.
    KeepsThree,
    KeepsTwo,
    KeepsOne,
    OneToTwo,
    TwoToThree,
    OneToThree,
    /// Every other candidate is tabu.
    Stuck,
}

impl Rank {
    /// `before` is `None` for an empty cell, and otherwise at least 1. `after` is at most 3.
    #[inline(always)]
    pub fn of(before: Option<usize>, after: usize) -> Self {
        use Rank::*;
        const RANKS: [[Rank; 4]; 4] = [
            [First; 4],
            [LastClashEnds, KeepsOne, OneToTwo, OneToThree],
            [TwoFewer, OneFewer, KeepsTwo, TwoToThree],
            [First, TwoFewer, OneFewer, KeepsThree],
        ];
        RANKS[before.unwrap_or(0).min(3)][after]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Off,
    Waiting,
    Slot(u8),
}

#[derive(Clone, Copy)]
struct Entry<W> {
    cell: usize,
    rank: Rank,
    digits: W,
}

pub(super) struct Agenda<W> {
    entries: Vec<Entry<W>>,
    used: W,
    /// The slots whose best move must be found again.
    stale: W,
    by_rank: [W; Rank::Stuck as usize + 1],
    by_unit: Vec<W>,
    places: Vec<Place>,
    waiting: Vec<usize>,
}

impl<W: Word> Agenda<W> {
    /// Every empty cell waits, and they get their slots in reading order.
    pub fn new(sudoku: &Sudoku) -> Self {
        let cells = sudoku.givens().cells();
        let unused = Entry {
            cell: 0,
            rank: Rank::Stuck,
            digits: W::EMPTY,
        };
        Self {
            entries: vec![unused; W::BITS],
            used: W::EMPTY,
            stale: W::EMPTY,
            by_rank: [W::EMPTY; _],
            by_unit: vec![W::EMPTY; 3 * sudoku.shape().side()],
            places: vec![Place::Waiting; cells.len()],
            waiting: (0..cells.len())
                .rev()
                .filter(|&cell| cells[cell] == 0)
                .collect(),
        }
    }

    /// How many cells have a slot.
    pub fn len(&self) -> usize {
        self.used.len()
    }

    #[inline(always)]
    pub fn add(&mut self, cell: usize) {
        if self.places[cell] == Place::Off {
            self.places[cell] = Place::Waiting;
            self.waiting.push(cell);
        }
    }

    /// Notes that the best move of this cell may have changed.
    #[inline(always)]
    pub fn touch(&mut self, cell: usize) {
        if let Place::Slot(slot) = self.places[cell] {
            self.stale |= W::only(slot.into());
        }
    }

    /// The same for every cell of these units.
    #[inline(always)]
    pub fn touch_units(&mut self, units: [usize; 3]) {
        for unit in units {
            self.stale |= self.by_unit[unit];
        }
    }

    /// Asks `best_move` about each cell that is new or touched. `None` takes it off the agenda.
    #[inline(always)]
    pub fn review(&mut self, filling: &Filling<W>, best_move: impl Fn(usize) -> Option<(Rank, W)>) {
        self.admit(filling);
        while !self.stale.is_empty() {
            let index = self.stale.first();
            let (entry, slot) = (&mut self.entries[index], W::only(index));
            self.stale = self.stale.without_first();
            self.by_rank[entry.rank as usize] &= !slot;
            if let Some((rank, digits)) = best_move(entry.cell) {
                (entry.rank, entry.digits) = (rank, digits);
                self.by_rank[rank as usize] |= slot;
            } else {
                self.places[entry.cell] = Place::Off;
                self.used ^= slot;
                for unit in filling.units(entry.cell) {
                    self.by_unit[unit] ^= slot;
                }
            }
        }
    }

    /// Gives slots to waiting cells, but to only one empty cell, which the next move will fill.
    #[inline(always)]
    fn admit(&mut self, filling: &Filling<W>) {
        while self.used != !W::EMPTY
            && let Some(cell) = self.waiting.pop()
        {
            let index = (!self.used).first();
            let slot = W::only(index);
            self.entries[index].cell = cell;
            self.places[cell] = Place::Slot(index as u8);
            self.used |= slot;
            self.stale |= slot;
            for unit in filling.units(cell) {
                self.by_unit[unit] |= slot;
            }
            if filling.cells()[cell] == 0 {
                break;
            }
        }
    }

    /// A random cell of the first rank that has any, and its best digits. With `mixes`, all
    /// sideways moves rank alike: otherwise one cell with many could keep the turn for ever.
    #[inline(always)]
    pub fn choose(&self, mixes: bool, rng: &mut Rng) -> Option<(usize, W)> {
        const SIDEWAYS: [usize; 3] = [
            Rank::KeepsThree as usize,
            Rank::KeepsTwo as usize,
            Rank::KeepsOne as usize,
        ];
        let rank = self.by_rank[..Rank::Stuck as usize]
            .iter()
            .position(|slots| !slots.is_empty())?;
        let mut slots = self.by_rank[rank];
        if mixes && SIDEWAYS.contains(&rank) {
            slots = SIDEWAYS
                .iter()
                .fold(W::EMPTY, |all, &rank| all | self.by_rank[rank]);
        }
        for _ in 0..rng.below(slots.len()) {
            slots = slots.without_first();
        }
        let entry = self.entries[slots.first()];
        Some((entry.cell, entry.digits))
    }
}
