//! A puzzle of units as an exact cover, with propagation and undoing.
//!
//! A *candidate* is a digit that a blank may hold. It meets four *needs*: its cell's, and that of
//! its row, column and region for the digit. On a diagonal or in a window it meets *extra* needs
//! too. A solution meets every need exactly once.

use smallvec::SmallVec;

use crate::puzzle::Puzzle;

/// An index into the candidates, which are in reading order and then by ascending digit.
pub(super) type Candidate = u32;
/// An index into the needs. Those of the blanks come first, in reading order.
pub(super) type Need = u32;

/// A cell lies on two diagonals and in one window at most.
type Extras = SmallVec<[u32; 3]>;

/// The units of each cell, numbered as by `Structure::units`.
struct Units {
    /// Its row, column and region.
    main: Vec<[usize; 3]>,
    /// Empty if the puzzle has no other units.
    extra: Vec<Extras>,
    count: usize,
}

impl Units {
    fn of(puzzle: &Puzzle) -> Self {
        let side = puzzle.givens().width();
        if let Some(sudoku) = puzzle.as_sudoku() {
            let mut main = Vec::with_capacity(side * side);
            sudoku.shape().for_each_cell(|_, units| main.push(units));
            return Self {
                main,
                extra: Vec::new(),
                count: 3 * side,
            };
        }
        let units = puzzle.structure().units();
        let (mut main, mut extra) = (vec![[0; 3]; side * side], Vec::new());
        for (unit, cells) in units.iter().enumerate() {
            if unit < 3 * side {
                cells
                    .iter()
                    .for_each(|&cell| main[cell][unit / side] = unit);
            } else {
                extra.resize(side * side, Extras::new());
                cells.iter().for_each(|&cell| extra[cell].push(unit as u32));
            }
        }
        Self {
            main,
            extra,
            count: units.len(),
        }
    }
}

/// One entry of a list that is either complete or empty.
fn extras(lists: &[Extras], index: usize) -> &[u32] {
    lists.get(index).map_or(&[], |list| list)
}

/// A state to which the matrix can return.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    removed: usize,
    chosen: usize,
    open: usize,
}

/// The need that was left without a candidate.
pub(super) struct Conflict(pub Need);

pub(super) struct Matrix {
    placements: Vec<(u16, u8)>,
    needs_of: Vec<[Need; 4]>,
    /// The extra needs of each candidate; empty if the puzzle has none.
    extras_of: Vec<Extras>,
    /// How many cells are not given.
    blanks: usize,
    /// Need `n` has the candidates `members[starts[n]..starts[n + 1]]`, dead ones included.
    members: Vec<Candidate>,
    starts: Vec<u32>,
    alive: Vec<bool>,
    /// Living candidates of each need. A chosen candidate stays alive.
    sizes: Vec<u8>,
    /// Every need, the `open` unmet ones first, and where each is in that list.
    order: Vec<Need>,
    places: Vec<u32>,
    open: usize,
    removed: Vec<Candidate>,
    chosen: Vec<Candidate>,
    /// Needs that were down to one candidate when last touched.
    forced: Vec<Need>,
}

impl Matrix {
    /// The matrix with its singles already placed, or `None` if those show a contradiction.
    pub fn new(puzzle: &Puzzle) -> Option<Self> {
        let (units, givens) = (Units::of(puzzle), puzzle.givens().cells());
        let side = puzzle.givens().width();
        let blanks = givens.iter().filter(|&&digit| digit == 0).count();

        const MET: Need = Need::MAX;
        let mut unit_needs = vec![0; units.count * side];
        for (cell, &digit) in givens.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            let mut is_new = |unit: usize| {
                let need = &mut unit_needs[unit * side + usize::from(digit) - 1];
                std::mem::replace(need, MET) != MET
            };
            let mut extra = extras(&units.extra, cell).iter();
            let [row, column, block] = units.main[cell];
            if !(is_new(row) & is_new(column) & is_new(block))
                || !extra.all(|&unit| is_new(unit as usize))
            {
                return None;
            }
        }
        let mut need_count = blanks;
        for need in &mut unit_needs {
            let is_open = *need != MET;
            *need |= need_count as Need;
            need_count += usize::from(is_open);
        }

        let masks = puzzle.candidates();
        let count = masks.iter().map(|mask| mask.count_ones() as usize).sum();
        let (mut placements, mut needs_of) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let (mut sizes, mut extras_of) = (vec![0u8; need_count], Vec::new());
        let blank_cells = (0..givens.len()).filter(|&cell| givens[cell] == 0);
        for (cell, cell_need) in blank_cells.zip(0..) {
            let mut digits = masks[cell];
            while digits != 0 {
                let digit = digits.trailing_zeros() as usize;
                digits &= digits - 1;
                let need_in = |kind: usize| unit_needs[units.main[cell][kind] * side + digit];
                let needs = [cell_need, need_in(0), need_in(1), need_in(2)];
                needs.iter().for_each(|&need| sizes[need as usize] += 1);
                placements.push((cell as u16, digit as u8 + 1));
                needs_of.push(needs);
                if let Some(extra) = units.extra.get(cell) {
                    let need = |&unit: &u32| unit_needs[unit as usize * side + digit];
                    let needs: Extras = extra.iter().map(need).collect();
                    needs.iter().for_each(|&need| sizes[need as usize] += 1);
                    extras_of.push(needs);
                }
            }
        }
        if sizes.contains(&0) {
            return None;
        }

        // Each start is first its need's end, and moves down as the members are filled in.
        let mut starts = Vec::with_capacity(sizes.len() + 1);
        let mut total = 0;
        for &size in sizes.iter().chain(&[0]) {
            total += u32::from(size);
            starts.push(total);
        }
        let mut members = vec![0; total as usize];
        for (candidate, needs) in needs_of.iter().enumerate().rev() {
            let mut join = |&need: &Need| {
                starts[need as usize] -= 1;
                members[starts[need as usize] as usize] = candidate as Candidate;
            };
            needs.iter().for_each(&mut join);
            extras(&extras_of, candidate).iter().for_each(join);
        }

        let order: Vec<Need> = (0..sizes.len() as Need).collect();
        let forced = order.iter().filter(|&&need| sizes[need as usize] == 1);
        let mut matrix = Self {
            alive: vec![true; placements.len()],
            forced: forced.copied().collect(),
            places: order.clone(),
            open: order.len(),
            removed: Vec::with_capacity(count),
            chosen: Vec::with_capacity(blanks),
            placements,
            needs_of,
            extras_of,
            blanks,
            members,
            starts,
            sizes,
            order,
        };
        matrix.propagate().ok().map(|()| matrix)
    }

    pub fn need_count(&self) -> usize {
        self.sizes.len()
    }

    /// The needs still unmet. Each has two candidates or more.
    pub fn open_needs(&self) -> &[Need] {
        &self.order[..self.open]
    }

    pub fn is_open(&self, need: Need) -> bool {
        (self.places[need as usize] as usize) < self.open
    }

    /// Its place among a candidate's needs: 0 for a cell, then 1 to 3 for a row, column or region.
    /// An extra need is of kind 4.
    pub fn kind(&self, need: Need) -> usize {
        (1..=4)
            .filter(|kind| need as usize >= kind * self.blanks)
            .count()
    }

    pub fn is_alive(&self, candidate: Candidate) -> bool {
        self.alive[candidate as usize]
    }

    pub fn size(&self, need: Need) -> u8 {
        self.sizes[need as usize]
    }

    /// The living candidates of a need, least first.
    pub fn candidates(&self, need: Need) -> impl Iterator<Item = Candidate> {
        let members = self.members[self.span(need)].iter().copied();
        members.filter(|&candidate| self.alive[candidate as usize])
    }

    pub fn needs_of(&self, candidate: Candidate) -> [Need; 4] {
        self.needs_of[candidate as usize]
    }

    /// The cell and digit of a candidate.
    pub fn placement(&self, candidate: Candidate) -> (usize, u8) {
        let (cell, digit) = self.placements[candidate as usize];
        (cell.into(), digit)
    }

    /// Writes the chosen digits into a grid's cells.
    pub fn fill(&self, cells: &mut [u8]) {
        for &candidate in &self.chosen {
            let (cell, digit) = self.placement(candidate);
            cells[cell] = digit;
        }
    }

    /// Places a living candidate and the singles that follow.
    pub fn choose(&mut self, candidate: Candidate) -> Result<(), Conflict> {
        if self.is_open(self.needs_of(candidate)[0]) {
            self.place(candidate)?;
        }
        self.propagate()
    }

    /// Rules out a living candidate and places the singles that follow.
    pub fn exclude(&mut self, candidate: Candidate) -> Result<(), Conflict> {
        self.remove(candidate)?;
        self.propagate()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            removed: self.removed.len(),
            chosen: self.chosen.len(),
            open: self.open,
        }
    }

    /// Takes back everything since `mark`, a conflict included.
    pub fn undo(&mut self, mark: Mark) {
        for candidate in self.removed.drain(mark.removed..) {
            self.alive[candidate as usize] = true;
            for need in self.needs_of[candidate as usize] {
                self.sizes[need as usize] += 1;
            }
            for &need in extras(&self.extras_of, candidate as usize) {
                self.sizes[need as usize] += 1;
            }
        }
        self.chosen.truncate(mark.chosen);
        self.open = mark.open;
        self.forced.clear();
    }

    fn span(&self, need: Need) -> std::ops::Range<usize> {
        self.starts[need as usize] as usize..self.starts[need as usize + 1] as usize
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(need) = self.forced.pop() {
            if self.is_open(need) {
                let only = self.candidates(need).next().ok_or(Conflict(need))?;
                self.place(only)?;
            }
        }
        Ok(())
    }

    fn place(&mut self, candidate: Candidate) -> Result<(), Conflict> {
        self.chosen.push(candidate);
        for need in self.needs_of(candidate) {
            self.meet(need, candidate)?;
        }
        for index in 0..extras(&self.extras_of, candidate as usize).len() {
            self.meet(self.extras_of[candidate as usize][index], candidate)?;
        }
        Ok(())
    }

    /// Closes a need, and removes its other candidates.
    #[inline(always)]
    fn meet(&mut self, need: Need, candidate: Candidate) -> Result<(), Conflict> {
        self.close(need);
        let mut index = self.starts[need as usize] as usize;
        while self.size(need) > 1 {
            let rival = self.members[index];
            if self.alive[rival as usize] && rival != candidate {
                self.remove(rival)?;
            }
            index += 1;
        }
        Ok(())
    }

    fn close(&mut self, need: Need) {
        self.open -= 1;
        let (place, last) = (self.places[need as usize], self.order[self.open]);
        self.order.swap(place as usize, self.open);
        self.places.swap(need as usize, last as usize);
    }

    #[inline]
    fn remove(&mut self, candidate: Candidate) -> Result<(), Conflict> {
        self.alive[candidate as usize] = false;
        self.removed.push(candidate);
        let mut outcome = Ok(());
        // Every size must fall even after a conflict, since `undo` raises them all.
        let mut shrink = |need: Need| {
            let size = &mut self.sizes[need as usize];
            *size -= 1;
            match *size {
                0 => outcome = Err(Conflict(need)),
                1 => self.forced.push(need),
                _ => {}
            }
        };
        for need in self.needs_of[candidate as usize] {
            shrink(need);
        }
        for &need in extras(&self.extras_of, candidate as usize) {
            shrink(need);
        }
        outcome
    }
}
