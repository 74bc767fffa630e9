//! The state of belief propagation, and the grid that it points to.

use fearless_simd::{Level, Simd, dispatch};

use super::layout::{LANES, Lanes, Layouts, Slot};
use super::passes::{Boxes, Cells, Lines, Settings};
use crate::rng::Rng;
use crate::solvers::candidates::{Candidate, Candidates, Family};

pub(super) struct Beliefs<'a, I> {
    level: Level,
    boxes: Boxes<I>,
    rows: Lines<I>,
    columns: Lines<I>,
    cells: Cells<I>,
    /// As the boxes arrange them.
    shares: Vec<Lanes>,
    /// As the cells arrange them between sweeps, and as the rows do within one.
    weights: Vec<Lanes>,
    column_weights: Vec<Lanes>,
    reading: Reading<'a>,
}

impl<'a, I: Slot> Beliefs<'a, I> {
    /// Beliefs that are ready to sweep once they have been [`reset`](Self::reset).
    pub fn new(candidates: &'a Candidates, layouts: &Layouts, level: Level) -> Self {
        let Layouts {
            rows,
            columns,
            boxes,
            ..
        } = layouts;
        let table = || vec![[0.0; LANES]; layouts.vectors().max(I::ROOM)];
        Self {
            level,
            boxes: Boxes::new(layouts),
            rows: Lines::new(candidates, Family::Row, [rows, boxes, boxes]),
            columns: Lines::new(candidates, Family::Column, [columns, rows, boxes]),
            cells: Cells::new(layouts),
            shares: table(),
            weights: table(),
            column_weights: table(),
            reading: Reading::new(candidates, layouts),
        }
    }

    /// Forgets everything, and draws small random biases.
    pub fn reset(&mut self, rng: &mut Rng) {
        self.boxes.reset();
        self.rows.reset();
        self.columns.reset();
        self.cells.reset(rng, &mut self.weights);
    }

    /// Updates every message once, and returns the fitness of the new [`grid`](Self::grid).
    pub fn sweep(&mut self, settings: Settings) -> u32 {
        dispatch!(self.level, simd => self.pass_messages(simd, settings));
        self.reading.update(&self.cells.strongest);
        self.reading.fitness
    }

    /// The grid with each cell's strongest candidate.
    pub fn grid(&self) -> &[u8] {
        &self.reading.cells
    }

    #[inline(always)]
    fn pass_messages<S: Simd>(&mut self, simd: S, settings: Settings) {
        let weights = self.weights.as_flattened();
        self.boxes
            .pass(simd, settings.slack, weights, &mut self.shares);
        let shares = self.shares.as_flattened();
        self.rows
            .pass(simd, settings, (None, shares), &mut self.weights);
        let input = (Some(self.weights.as_flattened()), shares);
        self.columns
            .pass(simd, settings, input, &mut self.column_weights);
        let input = (self.column_weights.as_flattened(), shares);
        self.cells.pass(simd, settings, input, &mut self.weights);
    }
}

/// The grid of strongest candidates. Few of them change in a sweep, so it is scored by its changes.
struct Reading<'a> {
    /// The candidate in each slot of the cells' arrangement.
    in_slot: Vec<Option<&'a Candidate>>,
    strongest: Vec<[i32; LANES]>,
    cells: Vec<u8>,
    /// For each constraint, how many of its candidates are in the grid.
    holders: Vec<u8>,
    fitness: u32,
}

impl<'a> Reading<'a> {
    fn new(candidates: &'a Candidates, layouts: &Layouts) -> Self {
        let mut in_slot = vec![None; layouts.cells.vectors * LANES];
        for (candidate, &slot) in candidates.all.iter().zip(&layouts.cells.slots) {
            in_slot[slot as usize] = Some(candidate);
        }
        Self {
            in_slot,
            strongest: vec![[0; LANES]; layouts.cells.groups.len()],
            cells: candidates.cells.clone(),
            holders: vec![0; candidates.constraints()],
            fitness: 3 * candidates.open.len() as u32,
        }
    }

    fn update(&mut self, strongest: &[[i32; LANES]]) {
        for (old, new) in self.strongest.iter_mut().zip(strongest) {
            let differs = |lane| u32::from(old[lane] != new[lane]) << lane;
            let mut changed = (0..LANES).fold(0, |changed, lane| changed | differs(lane));
            while changed != 0 {
                let lane = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                if let Some(left) = self.in_slot[old[lane] as usize * LANES + lane] {
                    for &constraint in &left.constraints[..3] {
                        let holders = &mut self.holders[usize::from(constraint)];
                        *holders -= 1;
                        self.fitness += u32::from(*holders == 0);
                    }
                }
                if let Some(taken) = self.in_slot[new[lane] as usize * LANES + lane] {
                    self.cells[usize::from(taken.cell)] = taken.digit;
                    for &constraint in &taken.constraints[..3] {
                        let holders = &mut self.holders[usize::from(constraint)];
                        self.fitness -= u32::from(*holders == 0);
                        *holders += 1;
                    }
                }
            }
            *old = *new;
        }
    }
}
