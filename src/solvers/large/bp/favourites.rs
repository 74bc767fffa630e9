//! The grid that the beliefs point to. Few cells change in a sweep, so it is scored by its changes.

use super::lanes::LANES;
use crate::solvers::large::candidates::{Candidate, Candidates};

/// The vector of a cell that has not been read yet.
const UNREAD: i32 = -1;

pub(super) struct Favourites<'a> {
    /// The candidate in each slot of the cells' arrangement.
    in_slot: Vec<Option<&'a Candidate>>,
    strongest: Vec<[i32; LANES]>,
    cells: Vec<u8>,
    /// For each constraint, how many of its candidates are in the grid.
    holders: Vec<u8>,
    fitness: u32,
}

impl<'a> Favourites<'a> {
    /// `slots` says where each candidate lies among the `vectors` of the `groups` of cells.
    pub fn new(candidates: &'a Candidates, slots: &[usize], vectors: usize, groups: usize) -> Self {
        let mut in_slot = vec![None; vectors * LANES];
        for (candidate, &slot) in candidates.all.iter().zip(slots) {
            in_slot[slot] = Some(candidate);
        }
        Self {
            in_slot,
            strongest: vec![[UNREAD; LANES]; groups],
            cells: candidates.cells.clone(),
            holders: vec![0; candidates.constraints()],
            fitness: 3 * candidates.open.len() as u32,
        }
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Takes the vector of each cell's strongest candidate, and returns the grid's fitness.
    pub fn update(&mut self, strongest: &[[i32; LANES]]) -> u32 {
        for (old, new) in self.strongest.iter_mut().zip(strongest) {
            let differs = |lane| u32::from(old[lane] != new[lane]) << lane;
            let mut changed = (0..LANES).fold(0, |changed, lane| changed | differs(lane));
            while changed != 0 {
                let lane = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                if old[lane] != UNREAD
                    && let Some(left) = self.in_slot[old[lane] as usize * LANES + lane]
                {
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
        self.fitness
    }
}
